"""A text's words with their places, for finding names in it. Each Chinese character is a word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ibid.text import HAN, fold

_RUN = re.compile(rf"(?P<han>[{HAN}]+)|(?:[^\W_{HAN}⁰¹²³⁴-⁹][\u0300-\u036f]*)+|[&＆]")
_ACCENT = re.compile("[\u0300-\u036f]")


class Word(NamedTuple):
    key: str  # folded, and without accents
    start: int  # in the text as given
    stop: int


def words_of(text: str) -> list[Word]:
    words = []
    for run in _RUN.finditer(text):
        if run["han"]:
            whole = fold(run[0])  # a traditional character's simple form depends on its neighbours
            keys = whole if len(whole) == len(run[0]) else map(fold, run[0])
            words += [Word(key, place, place + 1) for place, key in enumerate(keys, run.start())]
        else:
            words.append(Word(_key(run[0]), *run.span()))
    return words


def spelling(name: str) -> str:
    """A name's words run together, so that "Coca-Cola", "COCA COLA" and "CocaCola" are one."""
    return "".join(word.key for word in words_of(name))


def folded_in_place(text: str) -> str:
    """Folded as far as that leaves each character where it is."""
    if text.isascii():
        return text.lower()
    return "".join(own if len(own := _folded(character)) == 1 else character for character in text)


def blanked(text: str, spans: Iterable[tuple[int, int]], mark: str = " ") -> str:
    """With a mark for each character of these spans, so that all else stays where it is."""
    characters = list(text)
    for start, stop in spans:
        characters[start:stop] = mark * (stop - start)
    return "".join(characters)


_folded = lru_cache(maxsize=1 << 14)(fold)


@lru_cache(maxsize=1 << 14)
def _key(word: str) -> str:
    key = _ACCENT.sub("", unicodedata.normalize("NFD", fold(word)))
    return "&" if key == "and" else key
