"""How much a Chinese name sounds like one in Latin letters, as 维罗纳 does like Verona."""

import re
from functools import lru_cache

_VOWELS = "aeiou"
_ALIKE = ("bp", "dt", "gk", "sz", "fv", "vw", "lr", "mn", "fh", "kh", "sh", "ei", "ou", "ae", "ao", "uw")
_ENGLISH = [
    ("ph", "f"), ("ck|q|c(?![eiyh])", "k"), ("[sc]h|c|th", "s"), ("x", "ks"), ("j|g(?=[ei].)", "z"), ("ng", "n"),
    ("y|ee", "i"), ("oo", "u"), (r"(.)\1", r"\1"),
]  # fmt: skip
_PINYIN = [
    ("^(?:sh|ch|x|q|c)", "s"),
    ("^(?:zh|j)", "z"),
    ("ng$", "n"),
    ("^yi?(?=[ai])|^y(?=i)", ""),
    ("y", "i"),
    ("^er$", "l"),
]
# What it costs to change or to leave out a sound, against 1 for a consonant that becomes a different one.
LIKE, OTHER_VOWEL, VOWEL, WEAK_CONSONANT = 0.25, 0.4, 0.25, 0.6


@lru_cache(maxsize=1 << 14)
def syllables(name: str) -> tuple[str, ...]:
    from pypinyin import lazy_pinyin  # its tables take a fifth of a second to load

    return tuple(lazy_pinyin(name))


def likeness(chinese: str, latin: str) -> float:
    """1 for the same sounds, and 0 or less for others."""
    first = "".join(_respelled(syllable, _PINYIN) for syllable in syllables(chinese))
    second = _respelled(re.sub("[^a-z]", "", latin.lower()), _ENGLISH)
    if not first or not second or _change(first[0], second[0]) > OTHER_VOWEL:
        return 0
    costs = [sum(map(_omission, second[:length])) for length in range(len(second) + 1)]
    for sound in first:
        before, costs = costs, [costs[0] + _omission(sound)]
        for place, other in enumerate(second):
            changed = before[place] + _change(sound, other)
            costs.append(min(changed, before[place + 1] + _omission(sound), costs[-1] + _omission(other)))
    return 1 - 2 * costs[-1] / sum(map(_omission, first + second))


def _respelled(word: str, rules: list[tuple[str, str]]) -> str:
    for pattern, sound in rules:
        word = re.sub(pattern, sound, word)
    return word


def _omission(sound: str) -> float:
    return VOWEL if sound in _VOWELS else WEAK_CONSONANT if sound in "rnlhw" else 1


@lru_cache(maxsize=1024)
def _change(one: str, other: str) -> float:
    if one == other:
        return 0
    if one + other in _ALIKE or other + one in _ALIKE:
        return LIKE / 2 if one in _VOWELS else LIKE
    return OTHER_VOWEL if one in _VOWELS and other in _VOWELS else 1.5
