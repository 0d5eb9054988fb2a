"""How often a search says that a company or a standard is not in the base: when it is hidden, and when it is there.

With a corpus's questions, each company or standard is hidden in turn. With `--own`, missing.toml gives questions in
other styles, each with what it should get.
"""

import argparse
import json
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from benchmarks.halves import HALVES, company_of, halves
from ibid import KnowledgeBase
from ibid.index.bm25 import Mask
from ibid.read.reader import Reader
from ibid.search.gaps import gaps_of
from ibid.search.naming.names import names_in

Marks = Callable[[str, Mask], list[str]]


def marks_of(reader: Reader) -> Marks:
    def marks(question: str, visible: Mask) -> list[str]:
        return gaps_of(question, names_in(question, reader.view, visible), reader.view, visible, visible).names

    return marks


def share(results: Iterable[tuple[bool, str]], *, show: bool | None) -> str:
    """`show` prints the cases with that result."""
    listed = list(results)
    for result, case in listed:
        if result is show:
            print("   ", case)
    return f"{sum(result for result, _ in listed)} of {len(listed)}"


def hiding(reader: Reader, questions: list[dict[str, Any]], given: argparse.Namespace) -> dict[str, str]:
    marks, everything = marks_of(reader), reader.visible
    subject = company_of if given.hide == "company" else str

    def without(document: str) -> Mask:
        own = (entry.id for entry in reader.entries if subject(entry.name) == subject(document))
        return everything & ~reader.view.documents(own)

    def asked(one: dict[str, Any]) -> str:
        """Few of the questions on standards name theirs, so each gets its number."""
        number = reader.entry(one["document"]).facts.get("standard", "") if given.hide == "standard" else ""
        return f"{number} {one['question']}".strip()

    figures = {}
    for name, cased in (("as written", str), ("in small letters", str.lower), ("in capitals", str.upper)):
        texts = [(cased(asked(one)), one["document"]) for one in questions]
        there = ((bool(found := marks(text, everything)), f"{found} {text}") for text, _ in texts)
        figures[f"{name}, there"] = share(there, show=given.misses or None)
        if given.hide:
            hidden = ((bool(marks(text, without(document))), text) for text, document in texts)
            figures[f"{name}, hidden"] = share(hidden, show=False if given.misses else None)
    return figures


def own(reader: Reader, cases: list[list[str]], *, misses: bool) -> dict[str, str]:
    marks = marks_of(reader)
    found = [(marks(question, reader.visible), expected, question) for question, *expected in cases]
    lacking = ((bool(got), f"{question}") for got, expected, question in found if expected)
    exact = ((got == expected, f"{got} {question}") for got, expected, question in found if expected and got)
    there = ((bool(got), f"{got} {question}") for got, expected, question in found if not expected)
    return {
        "lacking, marked": share(lacking, show=False if misses else None),
        "of those, with exactly the right words": share(exact, show=False if misses else None),
        "there, marked": share(there, show=misses or None),
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("base", type=Path)
    options.add_argument("questions", type=Path, nargs="?")
    options.add_argument("--own", choices=["filings", "zh", "standards"], help="the corpus that the base has")
    options.add_argument("--hide", choices=["company", "standard"])
    options.add_argument("--half", choices=HALVES, default="held-out")
    options.add_argument("--misses", action="store_true", help="print the questions that go wrong")
    given = options.parse_args()
    with KnowledgeBase(given.base) as base:
        reader = base.readers.at(None)
        if given.questions:
            questions = halves(given.questions, by_company=given.hide == "company")[given.half]
            print(json.dumps(hiding(reader, questions, given), indent=1))
        if given.own:
            cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[given.own][given.half]
            print(json.dumps(own(reader, cases, misses=given.misses), indent=1))


if __name__ == "__main__":
    main()
