"""Which of OCR's doubts could mislead a reader: those about a number, and about a stretch of prose.

OCR is unsure of most bullets, dots and logos. A word that cannot mislead is given no less than `DOUBTFUL`, so that
no finding, hit or quote is marked for it.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ibid.document import DOUBTFUL
from ibid.ingest.layout.health import MIN_BODY
from ibid.models.ocr import Character
from ibid.pdf.geometry import Word
from ibid.text import weight

UNREADABLE = 0.55  # mean of each word's least confidence; clean scans give 0.9
EVEN_ODDS = 0.5
MIN_PROSE_WEIGHT = 3  # of a line's letters: about two words
MIN_UNSURE_LETTERS, UNSURE_SHARE = 3, 0.1  # of a line; with fewer its words can still be made out
MIN_NUMBERS = 3  # on a page where a lone digit is a figure, and not a speck or a logo

_OF_A_NUMBER = re.compile(r"\w|(?<=\d)[.,:/](?=\d)|^[-−](?=\d)")
_GROUPED = {mark: re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}(?:[.,]\d{{3}})*[{mark}]\d{{3}}(?![\d%])") for mark in ".,"}
_DECIMAL = {mark: re.compile(rf"\d[{mark}]\d\d?(?![\d.,])") for mark in ".,"}


@dataclass(frozen=True, slots=True)
class ReadWord:
    word: Word
    characters: Sequence[Character]

    @property
    def least(self) -> float:
        return min(character.confidence for character in self.characters)


def weigh(lines: list[list[ReadWord]]) -> None:
    """Give each word of a page its confidence."""
    read = [item for line in lines for item in line]
    for item in read:
        item.word.confidence = item.least
    if is_illegible(lines):
        return
    numbers = [item.word for item in read if _has_digit(item.word)]
    misplaced = _GROUPED[mark] if (mark := _decimal_mark(numbers)) else None
    for line in lines:
        is_garbled = _is_garbled(line)
        for item in line:
            word, is_speck = item.word, _is_speck(line) and len(numbers) < MIN_NUMBERS
            if _has_digit(word) and not is_speck:
                is_ambiguous = misplaced and misplaced.search(word.text)
                word.confidence = min(_of_number(item), EVEN_ODDS if is_ambiguous else 1)
            elif not (is_garbled and any(map(str.isalpha, word.text))):
                word.confidence = max(item.least, DOUBTFUL)


def is_illegible(lines: list[list[ReadWord]]) -> bool:
    scores = [item.least for line in lines for item in line for _ in item.characters]
    return len(scores) >= MIN_BODY and fmean(scores) < UNREADABLE


def _has_digit(word: Word) -> bool:
    return any(map(str.isdigit, word.text))


def _is_speck(line: list[ReadWord]) -> bool:
    return sum(len(item.word.text) for item in line) == 1


def _of_number(item: ReadWord) -> float:
    """A number is right only if all of it is. The dots that lead to it and the brackets around it are not of it."""
    places = (match.start() for match in _OF_A_NUMBER.finditer(item.word.text))
    return round(math.prod(item.characters[place].confidence for place in places), 3)


def _decimal_mark(numbers: list[Word]) -> str | None:
    """That of a page which groups thousands with the other. OCR takes a blurred comma for a point, and is sure."""
    text = " ".join(word.text for word in numbers)
    decimal, grouping = ",." if len(_DECIMAL[","].findall(text)) > len(_DECIMAL["."].findall(text)) else ".,"
    return decimal if _GROUPED[grouping].search(text) else None


def _is_garbled(line: list[ReadWord]) -> bool:
    letters = [character for item in line for character in item.characters if character.text.isalpha()]
    unsure = sum(letter.confidence < DOUBTFUL for letter in letters)
    is_prose = weight("".join(letter.text for letter in letters)) >= MIN_PROSE_WEIGHT
    return is_prose and unsure >= max(MIN_UNSURE_LETTERS, UNSURE_SHARE * len(letters))
