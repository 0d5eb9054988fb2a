"""Is 1.234 about one, or about a thousand? A run of digits under its document's convention."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ibid.text.number_words import LANGUAGE_WORDS

MAX_LENGTH = 40  # characters; a longer run is a code
MAJORITY = 3  # times as much evidence for one convention as for the other settles it
_TOO_REGULAR = 5  # numbers such as 3.597, with no other decimals beside them
_ENOUGH = 2000  # numbers or words, after which more of a document changes nothing

_GAPS = " \u00a0\u2009\u202f"
_APOSTROPHES = r"[1-9]\d{0,2}(?:['’]\d{3})+"
_SPACED = rf"[1-9]\d{{0,2}}(?:[{_GAPS}]\d{{3}})+"
_INDIAN = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_WITH_POINT = rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}})+|{_INDIAN}|{_APOSTROPHES}|{_SPACED}|\d+)(?:\.\d+)?|\.\d+"
_WITH_COMMA = rf"(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|{_APOSTROPHES}|{_SPACED}|\d+)(?:,\d+)?"
DIGITS = rf"{_SPACED},\d+|{_WITH_POINT}|{_WITH_COMMA}"
"""Every spelling, of either convention."""

_POINT, _COMMA = re.compile(_WITH_POINT), re.compile(_WITH_COMMA)
_WITHOUT_GROUPS = str.maketrans("", "", f",'’{_GAPS}")
_SWAPPED = str.maketrans(".,", ",.")
_RUN = re.compile(rf"(?<![\d.,])(?:{_SPACED}(?:[.,]\d+)?(?!\d)|\d+(?:[.,'’]\d+)+)(?P<percent> ?%)?")
_EURO_BEHIND = r"(?<=\.\d{3} )€(?! ?\d)"  # 384.000 € is Continental, and €384.000 may be anything
_WORD = re.compile(rf"[^\W\d_]+|[$£¥]|{_EURO_BEHIND}")
_POINT_SCRIPTS = re.compile("[$£¥\u3040-\u9fff\uac00-\ud7af]")


@dataclass(frozen=True, slots=True)
class Convention:
    """How a document writes its numbers."""

    decimal: Literal[".", ","] | None = "."  # None where the document does not settle it
    spaced: bool = False  # whether it parts thousands with spaces, so that 12 345 is one number


POINT, COMMA, UNSETTLED = Convention("."), Convention(",", spaced=True), Convention(None)


def read_digits(digits: str, convention: Convention) -> tuple[Decimal, bool] | None:
    """The value, and whether it is ambiguous: 1,125 where the mark is not settled, 12 345 where it may be two."""
    if len(digits) > MAX_LENGTH:
        return None
    if digits.isdecimal():
        return Decimal(digits), False
    with_point, with_comma = bool(_POINT.fullmatch(digits)), bool(_COMMA.fullmatch(digits))
    spaced = " " in digits
    if with_comma and not with_point and convention.decimal == "." and not (spaced or {".", ","} <= set(digits)):
        return None  # there, 1,2 is a list and 10.100.200 a code
    if not (with_point or with_comma):
        return None
    as_comma = with_comma and (convention.decimal == "," or not with_point)
    value = Decimal((digits.translate(_SWAPPED) if as_comma else digits).translate(_WITHOUT_GROUPS))
    either_mark = with_point and with_comma and convention.decimal is None and ("." in digits or "," in digits)
    return value, either_mark or (spaced and not convention.spaced and " 0" not in digits)


def convention_of(texts: Iterable[str]) -> Convention:
    """What a document's cells and paragraphs show: first its unmistakable numbers, then the others and its language."""
    sure, likely, language, grouping = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for text in texts:
        if language.total() < _ENOUGH:
            language.update(filter(None, map(_language_mark, _WORD.findall(text.lower()))))
        for run in _RUN.finditer(text):
            digits = run[0].rstrip(" %")
            grouping[_grouping(digits)] += 1
            if mark := _only_mark(digits):
                # 5.2 may be a clause and 1,2 a list. 5.2% and 1,234.5 are neither.
                unmistakable = run["percent"] or {".", ","} <= set(digits) or digits.count(",") > 1 or "'" in digits
                numbers_a_heading = run.start() == 0 and text[run.end() :].lstrip()[:1].isupper()
                if unmistakable:
                    sure[mark] += 1
                elif not numbers_a_heading:
                    likely[mark] += 1
        if sure.total() > _ENOUGH:
            break
    decimal = _leader(sure) if sure else _agreed(_leader(likely), _leader(language), likely)
    if decimal == "." and not (sure or likely or grouping[","]) and grouping["."] >= _TOO_REGULAR:
        decimal = None  # English from the Continent: every point has three digits after it, and no 0.5 is among them
    return Convention(decimal, spaced=grouping["spaces"] > grouping[","] + grouping["."] + grouping["'"])


def _language_mark(word: str) -> str | None:
    if word in LANGUAGE_WORDS["point"] or _POINT_SCRIPTS.match(word):
        return "."
    return "," if word in LANGUAGE_WORDS["comma"] or word == "€" else None


def _grouping(digits: str) -> str:
    if any(gap in digits for gap in _GAPS):
        return "" if re.fullmatch(r"\d{3}(?: [1-9]\d\d)+", digits) else "spaces"  # 100 200 is as likely two numbers
    grouped = re.match(r"[1-9]\d{0,2}([,.'’])\d{3}(?!\d)", digits)
    return grouped[1].replace("’", "'") if grouped else ""


def _only_mark(digits: str) -> str | None:
    """The decimal mark, where the spelling fits only one."""
    with_point, with_comma = bool(_POINT.fullmatch(digits)), bool(_COMMA.fullmatch(digits))
    return None if with_point == with_comma else "." if with_point else ","


def _leader(votes: Counter[str]) -> Literal[".", ","] | None:
    return "." if votes["."] > MAJORITY * votes[","] else "," if votes[","] > MAJORITY * votes["."] else None


def _agreed(
    by_numbers: Literal[".", ","] | None, by_language: Literal[".", ","] | None, likely: Counter[str]
) -> Literal[".", ","] | None:
    if by_numbers and by_language and by_numbers != by_language:
        return by_numbers if likely[by_numbers] > MAJORITY**2 else by_language if likely.total() < MAJORITY else None
    return by_numbers or by_language
