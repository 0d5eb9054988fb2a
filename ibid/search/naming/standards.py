"""Where a text names a standard by its number."""

import re
from dataclasses import dataclass

from ibid.meaning.facts.standards import edition_of, standard_spans, standards_in
from ibid.meaning.facts.words import folded_in_place

_WORD_AND_YEAR = re.compile(r"(?:(?!EN)[A-Za-z]{2}) ?(?:19|20)\d\d")  # "en 2024" is French, and EN 1993 a standard
_AFTER_A_NUMBER = re.compile(r"\d ?$")


@dataclass(frozen=True)
class Cited:
    start: int
    stop: int
    series: str
    year: int | None


def cited_in(text: str) -> list[Cited]:
    folded = folded_in_place(text)
    return [
        Cited(start, stop, *edition_of(name))
        for (start, stop), (printed, name) in zip(standard_spans(folded), standards_in(folded), strict=True)
        if not _WORD_AND_YEAR.fullmatch(text, start, stop)
        if not (printed.startswith("gb ") and _AFTER_A_NUMBER.search(text, max(start - 2, 0), start))  # 8 GB 2400 MHz
    ]
