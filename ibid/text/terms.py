"""The terms that BM25 counts."""

import re
import threading
import unicodedata
from collections.abc import Container
from functools import lru_cache
from itertools import pairwise

import rjieba
import Stemmer

from ibid.text import HAN, fold, has_han
from ibid.text.languages import ENGLISH, FUNCTION_WORDS, splits

ANALYSER_VERSION = 2

_LETTER = rf"[^\W\d_{HAN}]"
_TOKEN = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:(?:[._/&^-]|(?<=\d),(?=\d))[^\W_{HAN}]+)*")
_PIECE = re.compile(rf"{_LETTER}+|\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*")
_POSSESSIVE = re.compile(r"'s\b")
_WORD_RUN = re.compile(rf"{_LETTER}+(?: {_LETTER}+)+")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
STOP_WORDS = FUNCTION_WORDS[ENGLISH]
_local = threading.local()


def tokens(text: str) -> list[str]:
    """Folded words, identifiers, numbers and runs of Chinese."""
    return _TOKEN.findall(_POSSESSIVE.sub("", fold(text)))


def terms(text: str, language: str = ENGLISH) -> list[str]:
    """Chinese words and character pairs, the stems of other words, and identifiers both whole and in their pieces."""
    return [term for token in tokens(text) for term in terms_of(token, language)]


@lru_cache(maxsize=1 << 16)
def terms_of(token: str, language: str) -> list[str]:
    """As many in each language."""
    if has_han(token):
        words = [word for word in chinese_words(token) if len(word) != 2]
        return words + [token[i : i + 2] for i in range(len(token) - 1)]
    if token.isalpha():
        return [stem(token, language)]
    pieces = [piece.replace(",", "") for piece in _PIECE.findall(token)]
    whole = [re.sub("[-_/&]", "", token)] if len(pieces) > 1 else []
    return [stem(piece, language) if piece.isalpha() else piece for piece in pieces] + whole


def chinese_words(token: str) -> list[str]:
    return rjieba.cut(token, False)


@lru_cache(maxsize=1 << 16)
def stem(word: str, language: str) -> str:
    """Other languages lose their accents, which people leave out, and which set cognates apart."""
    found = _stemmer(language).stemWord(word)
    if language == ENGLISH or found.isascii():
        return found
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", found)))


def _stemmer(language: str) -> Stemmer.Stemmer:
    # A Stemmer keeps state, so threads cannot share one.
    if not hasattr(_local, language):
        setattr(_local, language, Stemmer.Stemmer(language))
    return getattr(_local, language)


def compound_parts(word: str, language: str, known: Container[str]) -> list[str]:
    """The stems of a compound's parts, if both are `known` as words of their own."""
    for halves in splits(word, language):
        parts = [stem(half, language) for half in halves]
        if all(part in known for part in parts) and FUNCTION_WORDS[language].isdisjoint(halves):
            return parts
    return []


def phrases(text: str, language: str = ENGLISH) -> list[str]:
    """Pairs of neighbouring words: `total current liabilities` says more than its words do apart."""
    silent = FUNCTION_WORDS[language]
    runs = (
        [stem(word, language) for word in run.split() if word not in silent]
        for run in _WORD_RUN.findall(text.casefold())
    )
    return [f"{first}+{second}" for run in runs for first, second in pairwise(run)]


def stems(text: str) -> list[str]:
    """The stems of the Latin words in order, for finding a phrase however it is inflected."""
    return _stemmer(ENGLISH).stemWords(re.findall(r"[a-z0-9]+(?:&[a-z0-9]+)*", _POSSESSIVE.sub("", fold(text))))
