"""Cutting a line into what could be cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ibid.ingest.tables.patterns import DASH, Kind, kind_of
from ibid.pdf.geometry import WORD_GAP, Rule, Word, line_text
from ibid.text import is_wide
from ibid.text.numbers import CURRENCY_SIGN

CELL_GAP = 0.85  # ems; a stretched space in justified prose is less
NUMBER_GAP = 0.55  # ems between a label and a number that ends the line or is followed by others
GROUP_GAP = 0.4  # ems; no more than a space stands between the groups of 1 234 567
MAX_SIGN_GAP = 14  # ems between a currency sign at the left of its column and its number

_OPENER = re.compile(rf"\(?(?:{CURRENCY_SIGN}) ?\(?|\(")
_CLOSER = re.compile(r"\)|%|\)%|%\)|\)?(?:bps|pts?|pp)|\([a-z]\)")
_LEADER = re.compile(r"[.·…]{4,}|…+")
_STARTS_NUMBER = re.compile(rf"[(+\-−–]*(?:{CURRENCY_SIGN})?[(\-]?\.?\d|[-–—]+$|(?i:n/?[am]$)")
_LEADING_GROUPS = re.compile(rf"[(+\-−–]?(?:{CURRENCY_SIGN})? ?\d{{1,3}}(?: \d{{3}})*")
_LAST_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?[)%]?")
_WIDE_UNITS = tuple("年月日号万亿千百元股个倍天次人家项片吨米％）、，。")


@dataclass(slots=True, eq=False)
class Phrase:
    words: list[Word]
    text: str
    kind: Kind
    x0: float  # of the number itself, where a currency sign stands apart from it
    x1: float
    top: float
    bottom: float
    size: float

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if not word.script)


def phrase_of(words: list[Word]) -> Phrase:
    text = line_text(words)
    kind = kind_of(text)
    core = words
    if kind is not Kind.TEXT and len(words) > 1:
        core = [w for w in words if not (w.script or _OPENER.fullmatch(w.text) or _CLOSER.fullmatch(w.text))] or words
    return Phrase(words, text, kind, core[0].x0, core[-1].x1, core[0].top, core[0].bottom, core[0].size)


def underline(phrase: Phrase, rules: list[Rule]) -> Rule | None:
    found = [r for r in rules if phrase.y < r.at < phrase.bottom + 0.8 * phrase.size and r.start < phrase.x < r.end]
    return min(found, default=None)


def split_phrases(line: list[Word]) -> list[Phrase]:
    gaps = [(right.x0 - left.x1) / max(left.size, right.size) for left, right in pairwise(line)]
    phrases: list[Phrase] = []
    start = 0
    for index, gap in enumerate(gaps, 1):
        # Most gaps are plain spaces between two words of prose.
        if (
            gap < NUMBER_GAP
            and line[index].text[0].isalpha()
            and line[index - 1].text[-1].isalpha()
            and index - start > 1
        ):
            continue
        after = gaps[index] if index < len(gaps) else None
        in_run = bool(phrases) and phrases[-1].kind is not Kind.TEXT
        if _starts_phrase(line[start:index], line[index], gap, after, in_run=in_run):
            phrases.append(phrase_of(line[start:index]))
            start = index
    return [*phrases, phrase_of(line[start:])]


def _starts_phrase(current: list[Word], word: Word, gap: float, gap_after: float | None, *, in_run: bool) -> bool:
    if word.script or _LEADER.fullmatch(word.text):
        return gap > 2 * CELL_GAP
    if word.struck != current[-1].struck and gap < NUMBER_GAP:
        return False  # a replacement stands beside what it replaces
    text = line_text(current) if len(current) < 7 else ""
    if _OPENER.fullmatch(text):
        return gap > MAX_SIGN_GAP or not (_STARTS_NUMBER.match(word.text) or word.text == "(" or gap < CELL_GAP)
    kind = kind_of(text) if text else Kind.TEXT
    if (
        _CLOSER.fullmatch(word.text)
        and kind is not Kind.YEAR
        and text
        and (kind is not Kind.TEXT or text[-1].isdigit())
    ):
        return gap > 3 * CELL_GAP
    if gap > CELL_GAP:
        return True
    if word.text == "€" and kind is Kind.AMOUNT and gap < GROUP_GAP and (gap_after is None or gap_after > CELL_GAP):
        return False  # on the Continent it follows its number
    if _OPENER.fullmatch(word.text):
        return gap > WORD_GAP and (kind is not Kind.TEXT or (gap_after or 0) > NUMBER_GAP or gap > NUMBER_GAP)
    if _STARTS_NUMBER.match(word.text):
        if kind is Kind.TEXT:
            dirty = current[-1].text[-1] in ",." and current[-1].text[-2:-1].isdigit()
            return not dirty and (
                bool(_LEADER.search(current[-1].text)) or (gap > NUMBER_GAP and (gap_after or 1) > NUMBER_GAP)
            )
        a_range = DASH.fullmatch(word.text) and gap < NUMBER_GAP and (gap_after or 1) < NUMBER_GAP
        # Groups of digits with one space between them are a telephone number or a code.
        grouped = word.spaced and gap < NUMBER_GAP and word.text.isdigit() and current[-1].text.strip("+()").isdigit()
        thousands = gap < GROUP_GAP and _LEADING_GROUPS.fullmatch(text) and _LAST_GROUP.fullmatch(word.text)
        in_a_label = "%" in word.text and max(gap, gap_after or 1) < GROUP_GAP  # $750 3.5% notes
        return gap > WORD_GAP and not (a_range or grouped or thousands or in_a_label)
    # The label of the next table can touch the last number of this one.
    return in_run and kind in (Kind.AMOUNT, Kind.YEAR) and _is_label(word, gap)


def _is_label(word: Word, gap: float) -> bool:
    if is_wide(word.text[0]):
        return not word.text.startswith(_WIDE_UNITS) or len(word.text) > 4
    return gap > WORD_GAP and word.text[0].isupper() and len(word.text) > 2
