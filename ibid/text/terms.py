"""The terms that BM25 counts."""

import re
import threading

import rjieba
import Stemmer

from ibid.text import HAN, fold

ANALYSER_VERSION = 1

_LETTER = rf"[^\W\d_{HAN}]"
_TOKEN = re.compile(rf"(?P<han>[{HAN}]+)|[^\W_{HAN}]+(?:(?:[._/&^-]|(?<=\d),(?=\d))[^\W_{HAN}]+)*")
_PIECE = re.compile(rf"{_LETTER}+|\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_local = threading.local()


def terms(text: str) -> list[str]:
    """Chinese words and character pairs, English stems, and identifiers both whole and in their pieces."""
    found: list[str] = []
    stem = _stemmer().stemWord
    for token in _TOKEN.finditer(_POSSESSIVE.sub("", fold(text))):
        word = token[0]
        if token["han"]:
            found += [part for part in rjieba.cut(word, False) if len(part) != 2]
            found += [word[i : i + 2] for i in range(len(word) - 1)]
        elif word.isalpha():
            found.append(stem(word))
        else:
            pieces = [piece.replace(",", "") for piece in _PIECE.findall(word)]
            found += [stem(piece) if piece.isalpha() else piece for piece in pieces]
            if len(pieces) > 1:
                found.append(re.sub("[-_/&]", "", word))
    return found


def _stemmer() -> Stemmer.Stemmer:
    # A Stemmer keeps state, so threads cannot share one.
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return _local.stemmer
