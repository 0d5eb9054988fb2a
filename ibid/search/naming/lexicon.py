"""What is known of words before any document is read: data/naming.toml, and a dictionary of English."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ibid.text import has_han
from ibid.text.terms import stems
from ibid.text.word_classes import english


class Words:
    """Some English words in any inflection, and some Chinese ones."""

    def __init__(self, words: Iterable[str]) -> None:
        words = set(words)
        self.english = frozenset(word for word in words if not has_han(word))
        self.chinese = frozenset(words - self.english)
        self.stems = frozenset(stems(" ".join(self.english)))
        self.pattern = re.compile("|".join(sorted(self.chinese, key=lambda word: (-len(word), word))) or "(?!)")

    def __contains__(self, word: str) -> bool:
        return word in self.chinese or "".join(stems(word)) in self.stems

    def __or__(self, other: "Words") -> "Words":
        return Words(self.english | self.chinese | other.english | other.chinese)

    def are_in(self, folded: str) -> bool:
        return not self.stems.isdisjoint(stems(folded)) or self.pattern.search(folded) is not None


@dataclass(frozen=True)
class Lexicon:
    """The lists of data/naming.toml, which says what each is for."""

    figures: Words
    foreign_figures: Words
    affairs: Words
    qualifiers: Words
    parts: Words
    trades: Words
    kinds: Words
    asking: Words
    doing: Words
    opining: Words
    ahead: Words
    outsiders: Words
    places: Words
    same_trades: list[tuple[str, str]]
    topics: Words  # the figures, the affairs and their qualifiers


@cache
def lexicon() -> Lexicon:
    listed = tomllib.loads(files("ibid").joinpath("data/naming.toml").read_text("utf-8"))
    trades = listed.pop("same_trades").split()
    lists = {name: Words(words.split()) for name, words in listed.items()}
    topics = lists["figures"] | lists["affairs"] | lists["qualifiers"]
    return Lexicon(**lists, same_trades=list(zip(trades[::2], trades[1::2], strict=True)), topics=topics)


def is_common(word: str) -> bool:
    """Whether English has this word in small letters."""
    return word in english()


def is_proper(word: str) -> bool:
    """Whether English has this word with a capital. "Shell" is both."""
    return word.title() in english()
