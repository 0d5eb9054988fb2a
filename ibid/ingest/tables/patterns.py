"""What the text of a cell, or of a line near a table, can be."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from ibid.document import STRIKE
from ibid.text import RAISED
from ibid.text.digits import UNSETTLED
from ibid.text.numbers import CURRENCY_SIGN, amount, repair_in_cell, without_struck


class Kind(Enum):
    TEXT = auto()
    AMOUNT = auto()
    YEAR = auto()  # also 2025E and 1Q25; 2024 alone can still be an amount
    BLANK = auto()  # a dash, or n/a
    MEASURE = auto()  # a range, or a number with a word: 3.5 years


_MARK = re.compile(rf"(?<=[\d)%—–-])\s*(?:[{RAISED}*†‡#]+|\^\{{[^}}]*\}}|\^\w|\([a-z]\)|[（(]注\d*[)）])+$")
DASH = re.compile(rf"(?:{CURRENCY_SIGN})?\s*[-‐‑‒–—―−－]{{1,4}}\s*%?")
_NOT_GIVEN = re.compile(r"(?i)n[/.]?[am]\.?|\*{1,3}|[/†‡#…]|\.{2,3}|\((?-i:NA|[DSXZ])\)|不适用|nil|flat")
_YEAR = re.compile(
    r"(?:FY ?)?(?:19[89]|20[0-4])\d ?[AEFP]?|(?:FY)?\d\d[AEF]|FY\d\d|[1-4][QH]\d\dE?|(?:20)?\d\d[QH][1-4]E?"
)
_NUMBER = rf"[(<>≥≤~≈+\-−\s]*(?:{CURRENCY_SIGN})?[(\s]*\d[\d,.]*\s*[)%]*"
_SPREAD = re.compile(rf"(?:{_NUMBER})?\s*±{_NUMBER}|[<>≥≤~≈]{_NUMBER}|{_NUMBER}(?:[-–—~～]|to){_NUMBER}(?<=%)")
_MEASURE = re.compile(
    rf"(?i){_NUMBER}(?:\s*(?:[-–—~～/]|to)\s*{_NUMBER})?\s*"
    r"(?:years?|yrs?\.?|months?|days?|[mb]illion|[mbk]n?|[万亿千]?[元股]?|[天次倍])"
)
PERIOD = re.compile(
    r"(?i)(?<![\d,.])(?:19[89]|20[0-4])\d(?![\d,.]\d)|\b(?:months|years?|weeks|quarters?) ended|\bfiscal\b|\bas of\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?\b|[本上][期年]|[期年][初末]"
)
CAPTION = re.compile(r"(?i)(?:附?图?表|table|exhibit|schedule)\s*[A-Z]?[.\-]?\s*\d")
FIGURE_CAPTION = re.compile(r"(?i)(?:图表?|fig(?:ure|\.)|chart|exhibit)\s*[A-Z]?[.\-]?\s*\d")
CONTINUED = re.compile(r"(?i)[(（]\s*(?:续表?|continued|cont'?d\.?)\s*[)）]|^续上?表|[-–—,]\s*continued$")
NOTE = re.compile(
    rf"(?i)[{RAISED}*†‡]|\^|[(（]?(?:\d\d?|[a-z])[)）]|(?:附?注\s*\d*|说明|(?:资料|数据)?来源|notes?|sources?)\s*[:：]"
)
ENDS_SENTENCE = re.compile(r"(?<!\b[A-Z])(?<!Inc|Ltd)\.$|。$")
TYPED_RULE = re.compile(r"[-=_—─]{12,}")
TOTAL = re.compile(r"(?i)^(?:sub-?)?totals?\b|\btotal$|[合总小]\s*计")


def is_date(text: str) -> bool:
    rest = re.sub(
        r"(?i)\b(?:for|the|at|and|end(?:ed|ing)|three|six|nine|unaudited)\b|[年月日度止至]", "", PERIOD.sub("", text)
    )
    return not any(map(str.isalpha, rest))


def is_unclosed(text: str) -> bool:
    return sum(map(text.count, "(（")) > sum(map(text.count, ")）"))


def without_mark(text: str) -> str:
    """A number without its footnote mark. Any other text, 10³ among it, comes back as it is."""
    bare = _MARK.sub("", text)
    power = bare.isdigit() and len(bare) <= 2 and text[len(bare) :][:1] in tuple("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ")
    return bare if bare != text and not power and (amount(bare) or DASH.fullmatch(bare)) else text


@lru_cache(maxsize=8192)
def kind_of(text: str) -> Kind:
    if len(text) > 48:
        return Kind.TEXT
    # A number that is struck out and not replaced still stands in a column of numbers.
    text = without_mark(without_struck(text) or text.replace(STRIKE, ""))
    if _YEAR.fullmatch(unicodedata.normalize("NFKC", text.rstrip(RAISED))):
        return Kind.YEAR
    if amount(text := repair_in_cell(text, among_amounts=False)) or amount(text, UNSETTLED):
        return Kind.AMOUNT
    if DASH.fullmatch(text) or _NOT_GIVEN.fullmatch(text):
        return Kind.BLANK
    return (
        Kind.MEASURE if text[-1:] not in ",." and (_MEASURE.fullmatch(text) or _SPREAD.fullmatch(text)) else Kind.TEXT
    )
