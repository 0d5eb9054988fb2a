"""The words of a text, spelled so that typesetting makes no difference."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ibid.text import HAN, RAISED, fold

_LETTER = rf"[^\W\d_{HAN}{RAISED}\u3040-\u30ff]"
_BULLETS = "•●◼■◆◇▪▫◦⚫➢►▶"
_IN_A_WORD = rf"(?<={_LETTER}{{2}})[-‐‑]\s*(?={_LETTER}{{2}})"  # a hyphen that a line's end may have put there
_WORD = re.compile(
    r"第[一二三四五六七八九十百千零〇]+[章节条款]"
    rf"|⁽[{RAISED}]+?⁾"
    r"|(?:\b[A-Z]\.)?\d+(?:[.,]\d+)*%?"
    rf"|{_LETTER}+(?:(?:['’]|{_IN_A_WORD}){_LETTER}+)*"
    rf"|[^\s{_BULLETS}]"
)
_UNSPELLED = re.compile(rf"{_IN_A_WORD}|[{_BULLETS}]|(?<![\d ]) +| +(?![\d ])")
_NOTE_MARK = re.compile(f"⁽[{RAISED}]+?⁾")  # which a parser may not see is raised
_FIGURE = re.compile(r"\d")


class _Plain(dict[int, str]):
    """As `fold`, but capitals stay: a mW is no MW."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character) if character.isupper() else fold(character)
        self[code] = " " if character.isspace() else plain
        return self[code]


_PLAIN = _Plain()


class Word(NamedTuple):
    key: str
    printed: str  # with the space before it
    unit: int  # which of the compared paragraphs or rows it is in
    start: int  # in that one's text

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.search(self.key))


def key_of(text: str) -> str:
    """Equal for texts that differ only in spaces, hyphenation, bullets, width or the shape of quotation marks."""
    text = _NOTE_MARK.sub(lambda mark: unicodedata.normalize("NFKC", mark[0]), text) if "⁽" in text else text
    return _UNSPELLED.sub("", " ".join(text.translate(_PLAIN).split()))


def words_of(texts: Iterable[str]) -> list[Word]:
    """Each Chinese character is one."""
    words = []
    for unit, text in enumerate(texts):
        stop = 0
        for match in _WORD.finditer(text):
            word, start = match[0], match.start()
            gap = " " if start > stop or (unit and not stop) else ""
            words.append(Word(word if word.isascii() and word.isalnum() else key_of(word), gap + word, unit, start))
            stop = match.end()
    return words


def printed(words: Sequence[Word]) -> str:
    return "".join(word.printed for word in words)


def vocabulary_of(text: str) -> list[str]:
    """Its words and figures in lower case, without punctuation."""
    return [word for word in _WORD.findall(text.lower()) if word[-1].isalnum() or len(word) > 1]


def features_of(text: str) -> frozenset[str]:
    """What a text is known by: its figures, and its pairs of words without them, since figures change most."""
    words = vocabulary_of(text)
    worded = [word for word in words if not word[0].isdigit()]
    pairs = [f"{first} {second}" for first, second in pairwise(worded)]
    return frozenset([*(pairs or worded), *(word for word in words if word[0].isdigit())])


def likeness(a: frozenset[str], b: frozenset[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(a & b) / (len(a) + len(b) or 1)
