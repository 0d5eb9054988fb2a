"""The terms that BM25 counts."""

import re
import threading
from functools import lru_cache
from itertools import pairwise

import rjieba
import Stemmer

from ibid.text import HAN, fold, has_han

ANALYSER_VERSION = 1

_LETTER = rf"[^\W\d_{HAN}]"
_TOKEN = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:(?:[._/&^-]|(?<=\d),(?=\d))[^\W_{HAN}]+)*")
_PIECE = re.compile(rf"{_LETTER}+|\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*")
_POSSESSIVE = re.compile(r"'s\b")
_WORD_RUN = re.compile(r"[a-z]+(?: [a-z]+)+")
STOP_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "any",
        "are",
        "as",
        "at",
        "be",
        "been",
        "by",
        "did",
        "do",
        "does",
        "for",
        "from",
        "had",
        "has",
        "have",
        "how",
        "if",
        "in",
        "is",
        "it",
        "its",
        "of",
        "on",
        "or",
        "that",
        "the",
        "their",
        "there",
        "these",
        "this",
        "those",
        "to",
        "was",
        "were",
        "what",
        "when",
        "where",
        "which",
        "who",
        "whom",
        "why",
        "will",
        "with",
        "would",
        "you",
        "your",
    ]
)
_local = threading.local()


def terms(text: str) -> list[str]:
    """Chinese words and character pairs, English stems, and identifiers both whole and in their pieces."""
    return [term for token in _TOKEN.findall(_POSSESSIVE.sub("", fold(text))) for term in _terms_of(token)]


@lru_cache(maxsize=1 << 16)
def _terms_of(token: str) -> list[str]:
    if has_han(token):
        words = [word for word in rjieba.cut(token, False) if len(word) != 2]
        return words + [token[i : i + 2] for i in range(len(token) - 1)]
    if token.isalpha():
        return [_stemmer().stemWord(token)]
    pieces = [piece.replace(",", "") for piece in _PIECE.findall(token)]
    whole = [re.sub("[-_/&]", "", token)] if len(pieces) > 1 else []
    return [_stemmer().stemWord(piece) if piece.isalpha() else piece for piece in pieces] + whole


def _stemmer() -> Stemmer.Stemmer:
    # A Stemmer keeps state, so threads cannot share one.
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return _local.stemmer


def phrases(text: str) -> list[str]:
    """Pairs of neighbouring English words: `total current liabilities` says more than its words do apart."""
    stem = _stemmer().stemWord
    runs = [[stem(word) for word in run.split() if word not in STOP_WORDS] for run in _WORD_RUN.findall(text.lower())]
    return [f"{first}+{second}" for run in runs for first, second in pairwise(run)]


def stems(text: str) -> list[str]:
    """The stems of the Latin words in order, for finding a phrase however it is inflected."""
    return _stemmer().stemWords(re.findall(r"[a-z0-9]+(?:&[a-z0-9]+)*", _POSSESSIVE.sub("", fold(text))))
