"""Splits a file of questions into a half to tune on and a half to report, which share no document or company."""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

HALVES = ("tuning", "held-out")


def company_of(document: str) -> str:
    """The files are called 3M_2018_10K.pdf or 688981_中芯国际_2024.pdf."""
    return re.sub(r"^\d{6}_", "", document).partition("_")[0]


def halves(path: Path, *, by_company: bool) -> dict[str, list[dict[str, Any]]]:
    """The largest group first, each goes to the half that has fewer questions so far."""
    groups = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        question = json.loads(line)
        groups[company_of(question["document"]) if by_company else question["document"]].append(question)
    split: dict[str, list[dict[str, Any]]] = {half: [] for half in HALVES}
    for name in sorted(groups, key=lambda name: (-len(groups[name]), name)):
        min(split.values(), key=len).extend(groups[name])
    return split


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("questions", type=Path)
    options.add_argument("folder", type=Path, help="gets tuning.jsonl and held-out.jsonl")
    options.add_argument("--by-company", action="store_true")
    given = options.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for half, questions in halves(given.questions, by_company=given.by_company).items():
        (given.folder / f"{half}.jsonl").write_text("".join(json.dumps(one) + "\n" for one in questions))
        print(f"{half}: {len(questions)} questions on {len({one['document'] for one in questions})} documents")


if __name__ == "__main__":
    main()
