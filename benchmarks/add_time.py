"""The CPU time of `ibid add` in this checkout against another's, on the same files. It needs Linux."""

import argparse
import ctypes
import json
import os
import resource
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

THIS_CHECKOUT = Path(__file__).resolve().parents[1]
PR_SET_CHILD_SUBREAPER = 36


def cpu_seconds_of_children() -> float:
    """Of all that have been started, once they have ended."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed_add(checkout: Path, files: list[Path]) -> dict[str, float]:
    """Into a new base, with that checkout's default models."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # root runs PostgreSQL as another user
        before = cpu_seconds_of_children()
        done = subprocess.run(
            [sys.executable, "-P", "-m", "ibid", "add", *files, "--base", Path(scratch, "base"), "--json"],
            env=os.environ | {"PYTHONPATH": str(checkout)},
            stdout=subprocess.PIPE,
            check=False,
        )
        seconds = cpu_seconds_of_children() - before
    report = json.loads(done.stdout)
    published = sum(file["status"] == "added" for file in report["files"])
    return {"cpu_seconds": round(seconds, 1), "published": published, "embedded": report["embedded"]}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("other", type=Path, help="from `git worktree add --detach FOLDER COMMIT`")
    options.add_argument("files", type=Path, nargs="+")
    given = options.parse_args()
    # PostgreSQL leaves the process that starts it. This makes it a child of this one, so that its time counts.
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "PostgreSQL's time cannot be counted")
    checkouts = {"other": given.other.resolve(), "this": THIS_CHECKOUT}
    with tempfile.TemporaryDirectory() as scratch:
        (note := Path(scratch, "note.md")).write_text("# A note\n\nAdding it fetches and exports the models.")
        for checkout in checkouts.values():
            timed_add(checkout, [note])
    results = {name: timed_add(checkout, given.files) for name, checkout in checkouts.items()}
    ratio = results["this"]["cpu_seconds"] / results["other"]["cpu_seconds"]
    print(json.dumps(results | {"ratio": round(ratio, 3)}))


if __name__ == "__main__":
    main()
