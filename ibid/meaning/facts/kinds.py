"""Kinds of document, by data/kinds.toml and a base's own file. Covers, file names, questions and filters all use it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import field_validator

from ibid.document import Data
from ibid.text import fold, has_han
from ibid.text.labels import checked_patterns


class Kind(Data):
    names: list[str] = []
    forms: list[str] = []
    asked_as: list[str] = []
    headlines: list[str] = []
    marks: list[str] = []
    covers: Literal["year", "part of a year", "date"] | None = None

    @field_validator("headlines")
    @classmethod
    def _compile(cls, patterns: list[str]) -> list[str]:
        return checked_patterns(patterns)

    def plus(self, own: "Kind") -> "Kind":
        lists = {name: value + getattr(own, name) for name, value in self if isinstance(value, list)}
        return Kind(**lists, covers=own.covers or self.covers)


class KindsFile(Data):
    kinds: dict[str, Kind] = {}


@dataclass(frozen=True)
class Named:
    """A place in a folded text that names a kind."""

    kind: str
    start: int
    stop: int
    form: str  # as it is properly written, if the words are a form's number


class Kinds:
    def __init__(self, own: KindsFile | None = None) -> None:
        self.all = dict(_built_in().kinds)
        for name, kind in own.kinds.items() if own else ():
            self.all[fold(name)] = self.all.get(fold(name), Kind()).plus(kind)
        self._forms = {_key(form): form for kind in self.all.values() for form in kind.forms}
        printed = {word: name for name, kind in self.all.items() for word in (*kind.names, *kind.forms)}
        asked = {word: name for name, kind in self.all.items() for word in kind.asked_as} | printed
        self._printed, self._asked = _any_of(printed), _any_of(asked)
        self._kinds = {_key(word): name for word, name in (*asked.items(), *zip(self.all, self.all, strict=True))}

    def called(self, words: str) -> str:
        """The kind of which these words are a name, or else the words, folded."""
        key = _key(fold(words).removeprefix("form "))
        return self._kinds.get(key) or self._kinds.get(key.removesuffix("s")) or fold(words)

    def form_called(self, words: str) -> str:
        return self._forms.get(_key(fold(words).removeprefix("form ")), "")

    def covers(self, kind: str) -> str | None:
        return self.all[kind].covers if kind in self.all else None

    def printed_in(self, folded: str) -> list[Named]:
        return list(self._found(self._printed, folded))

    def asked_in(self, folded: str) -> list[Named]:
        return list(self._found(self._asked, folded))

    def _found(self, pattern: re.Pattern[str], folded: str) -> Iterator[Named]:
        for match in pattern.finditer(folded):
            key = _key(match["name"])
            yield Named(self._kinds[key], *match.span(), self._forms.get(key, ""))


def without_forms(folded: str, named: list[Named]) -> str:
    """Before periods are read, since the 10 of "Q2 10-Q" is no year."""
    for one in named:
        if one.form:
            folded = folded[: one.start] + " " * (one.stop - one.start) + folded[one.stop :]
    return folded


@cache
def built_in_kinds() -> Kinds:
    return Kinds()


@cache
def _built_in() -> KindsFile:
    return KindsFile.model_validate(tomllib.loads(files("ibid").joinpath("data/kinds.toml").read_text("utf-8")))


def _key(words: str) -> str:
    return re.sub(r"[ _-]", "", fold(words))


def _any_of(names: dict[str, str]) -> re.Pattern[str]:
    """The longest comes first, so that 半年报 is no 年报. Words may be joined in any way, or be in the plural."""

    def spelled(name: str) -> str:
        pattern = "[ _-]?".join(map(re.escape, re.split(r"[ _-]", name)))
        if has_han(name):
            return pattern
        before = r"(?<![\d$.,])" if name[0].isdigit() else ""
        after = r"(?![\d.]?\d)" if name[-1].isdigit() else ""
        return rf"(?<![a-z]){before}{pattern}(?=s?(?![a-z])){after}"

    longest_first = sorted(filter(_key, map(fold, names)), key=len, reverse=True)
    return re.compile(f"(?P<name>{'|'.join(map(spelled, longest_first))})")
