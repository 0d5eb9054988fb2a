"""How often a company is found by its name in a script that its documents never print, and how often another is."""

import argparse
import re
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.halves import HALVES
from ibid import KnowledgeBase
from ibid.meaning.facts.organisations import Organisations
from ibid.search.naming.translating import by_sound_and_meaning, by_spelling


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("base", type=Path, help="any base with the embedder to measure")
    options.add_argument("--half", choices=HALVES, default="held-out")
    given = options.parse_args()
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["pairs"]
    pairs = [pair.split(":") for pair in re.split("[;\n]", listed.strip())][HALVES.index(given.half) :: 2]
    with KnowledgeBase(given.base) as base:
        embedder = base.parts.models.embedder(base.readers.at(None).config.profile.embedder)

        def found(name: str, among: list[str]) -> list[str]:
            known = Organisations({other: {"organisation": other} for other in among})
            return [one.name for one in by_spelling(name, known) or by_sound_and_meaning(name, known, embedder)]

        for direction, asked in (("asked in Chinese", pairs), ("asked in Latin letters", [one[::-1] for one in pairs])):
            counts, names = Counter[str](), [stated for _, stated in asked]
            for name, stated in asked:
                there = found(name, names)
                counts["right" if there == [stated] else "wrong" if there else "not found"] += 1
                counts["taken for another when hidden"] += bool(found(name, [one for one in names if one != stated]))
            print(direction, f"({len(asked)})", dict(counts))


if __name__ == "__main__":
    main()
