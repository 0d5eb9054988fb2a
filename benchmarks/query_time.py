"""A warm query's CPU time beside another checkout's, in one run. Each has its own base of the same files."""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

# It reads a question a line, and answers with the seconds of its own process. PostgreSQL's are not counted.
ASKER = """
import json, sys, time
from ibid import KnowledgeBase
with KnowledgeBase(sys.argv[1]) as base:
    base.search("warm up")
    for line in sys.stdin:
        start = time.process_time()
        base.search(json.loads(line)["question"])
        print(time.process_time() - start, flush=True)
"""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("questions", type=Path)
    options.add_argument("base", type=Path)
    options.add_argument("other_checkout", type=Path)
    options.add_argument("other_base", type=Path)
    given = options.parse_args()
    sides = {"this": (Path(__file__).parents[1], given.base), "other": (given.other_checkout, given.other_base)}
    lines, spent = given.questions.read_text("utf-8").splitlines(), dict.fromkeys(sides, 0.0)
    with ExitStack() as running:
        askers = {
            side: running.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", "-c", ASKER, str(base)],
                    env=os.environ | {"PYTHONPATH": str(checkout), "PYTHONUTF8": "1"},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                )
            )
            for side, (checkout, base) in sides.items()
        }
        for line in lines:  # in turns, so that both meet the same load
            for side, asker in askers.items():
                assert asker.stdin and asker.stdout
                print(line, file=asker.stdin, flush=True)
                spent[side] += float(asker.stdout.readline())
    means = {side: round(seconds / len(lines), 3) for side, seconds in spent.items()}
    print(json.dumps({"questions": len(lines), **means, "ratio": round(spent["this"] / spent["other"], 2)}))


if __name__ == "__main__":
    main()
