"""Line items by their usual names: ibid's own, extended by a base's items.toml. data/items/README.md has the fields."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import field_validator

from ibid.document import Data
from ibid.meaning.facts.words import Word, words_of
from ibid.meaning.names import Key, key_of, singular, without_total
from ibid.text.labels import checked_patterns

Measure = Literal["money", "per share", "shares", "count", "fraction", "times", "days"]

_OF_A_SHARE = ("ordinary", "equity")
_GAINS = {"income", "earning", "profit"}
_SILENT = ("the", "&", "的")
_WITHIN_A_NAME = re.compile(r"[ \xa0,、'’&/\-‐‑–]{0,3}")


class Item(Data):
    names: list[str] = []
    opposite: list[str] = []
    asked: list[str] = []
    printed: list[str] = []
    unless: list[str] = []
    kinds: list[str] = []
    flow: Literal["out", "net"] | None = None
    may_reverse: bool = False
    measure: Measure = "money"
    statements: list[str] = []
    balance: bool = False
    formula: list[str] = []
    beside: list[str] | None = None
    near: str | None = None
    prefer: list[str] = []
    rows: list[str] = []
    words: list[str] = []
    not_under: str | None = None
    parts: list[str] = []
    less: list[str] = []
    leftover: bool = False

    @field_validator("prefer", "rows", "words", "parts", "less")
    @classmethod
    def _compile_all(cls, patterns: list[str]) -> list[str]:
        return checked_patterns(patterns)

    @field_validator("not_under")
    @classmethod
    def _compile(cls, pattern: str | None) -> str | None:
        return pattern and checked_patterns([pattern])[0]

    @field_validator("formula", mode="before")
    @classmethod
    def _as_list(cls, formula: object) -> object:
        return [formula] if isinstance(formula, str) else formula

    @property
    def is_balance(self) -> bool:
        return self.balance or self.statements[:1] == ["balance_sheet"]

    def extended(self, other: "Item") -> "Item":
        """By the fields in which `other` differs from an empty item."""
        changed = other.model_dump(exclude_defaults=True)
        joined = {name: getattr(self, name) + value for name, value in changed.items() if name in _ADDED_TO}
        return self.but(**changed | joined | {"formula": other.formula + self.formula})


_ADDED_TO = (
    "names",
    "opposite",
    "asked",
    "printed",
    "unless",
    "kinds",
    "statements",
    "prefer",
    "rows",
    "parts",
    "less",
)


class Check(Data):
    holds: str
    doubts: list[str]


class Items(Data):
    items: dict[str, Item] = {}
    checks: list[Check] = []


class Mentioned(NamedTuple):
    """Words of a text that name an item. The direction is -1 where they name its opposite: a net loss."""

    start: int
    stop: int
    item: str
    direction: int


class ItemNames:
    """Finds the items that a name means, each with 1, or with -1 where the name is its opposite: a net loss."""

    def __init__(self, own: Items | None = None) -> None:
        self.items, self.checks = dict(_built_in().items), _built_in().checks + (own.checks if own else [])
        for name, item in own.items.items() if own else ():
            self.items[name] = self.items.get(name, Item()).extended(item)
        self._named: dict[Key, dict[str, int]] = defaultdict(dict)
        self._asked: dict[Key, dict[str, int]] = defaultdict(dict)
        self._patterns: list[tuple[re.Pattern[str], str]] = []
        for name, item in self.items.items():
            for text in item.names:
                self._add(text, name, 1)
            for text in item.opposite:
                self._add(text, name, -1)
            for text in item.asked:
                self._asked[_in_any_order(key_of(text))][name] = 1
            self._patterns += [(_pattern(label, item.unless), name) for label in item.printed]

    def asked(self, key: Key) -> dict[str, int]:
        return self._named.get(_in_any_order(key), {}) | self._asked.get(_in_any_order(key), {})

    def printed(self, key: Key) -> dict[str, int]:
        text = " ".join(key)
        fitting = {name: 1 for pattern, name in self._patterns if pattern.fullmatch(text)}
        return fitting | self._named.get(_in_any_order(key), {}) | self._run_together.get("".join(key), {})

    def meant(self, name: str) -> str | None:
        """The one item that a person means by an id or a name."""
        if (as_id := name.strip().lower()) in self.items:
            return as_id
        found = self._spoken.get(_spelled(name))
        if found:
            return found[0]
        return next(iter(self.asked(key_of(name))), None)

    def mentioned(self, text: str) -> list[Mentioned]:
        """In the text's order. Of names that overlap, the first and longest counts."""
        words, found = words_of(text), list[Mentioned]()
        for first, word in enumerate(words):
            if word.key not in _SILENT and not (found and word.start < found[-1].stop):
                found += list(self._starting_at(first, words, text))[-1:]
        return found

    def _starting_at(self, first: int, words: list[Word], text: str) -> Iterator[Mentioned]:
        spelled: Key = ()
        for last in range(first, len(words)):
            if last > first and not _WITHIN_A_NAME.fullmatch(text, words[last - 1].stop, words[last].start):
                return
            if words[last].key not in _SILENT:
                spelled += (singular(words[last].key),)
                if spelled not in self._beginnings:
                    return
                if found := self._spoken.get(spelled):
                    yield Mentioned(words[first].start, words[last].stop, *found)

    @cached_property
    def _spoken(self) -> dict[Key, tuple[str, int]]:
        """For each name, the item that has it among `asked`, or else lists it earliest."""
        claims = [
            (place, _spelled(text), name, direction)
            for name, item in self.items.items()
            for texts, first, direction in (
                (item.asked, -len(item.asked), 1),
                (item.names, 0, 1),
                (item.opposite, 0, -1),
            )
            for place, text in enumerate(texts, first)
        ]
        spoken: dict[Key, tuple[str, int]] = {}
        for _, spelled, name, direction in sorted(claims, key=lambda claim: claim[0]):
            spoken.setdefault(spelled, (name, direction))
            if self.items[name].flow == "net" and (loss := _as_loss(spelled)):
                spoken.setdefault(loss, (name, -direction))
        for spelled, found in list(spoken.items()):
            spoken.setdefault(("total", *spelled), found)
        return spoken

    @cached_property
    def _beginnings(self) -> set[Key]:
        return {spelled[:length] for spelled in self._spoken for length in range(1, len(spelled) + 1)}

    @cached_property
    def _run_together(self) -> dict[str, dict[str, int]]:
        """Tight capitals can lose their space: TOTALASSETS."""
        return {"".join(key): items for key, items in self._named.items() if key[:1] == ("total",)}

    def _add(self, text: str, name: str, direction: int) -> None:
        # A total may be asked for with or without that word, but "assets" alone are not the total assets.
        keys = [key_of(text)] if without_total(text) != key_of(text) else [key_of(text), key_of(f"total {text}")]
        for key in keys:
            self._named[_in_any_order(key)][name] = direction
            if self.items[name].flow == "net" and (loss := _as_loss(key)):
                self._named[_in_any_order(loss)][name] = -direction


def _spelled(name: str) -> Key:
    return tuple(singular(word.key) for word in words_of(name) if word.key not in _SILENT)


def _as_loss(key: Key) -> Key | None:
    if key[-2:] == tuple("利润"):
        return (*key[:-2], *"亏损")
    gain = next((index for index, word in enumerate(key) if word in _GAINS), None)
    return None if gain is None else (*key[:gain], "loss", *key[gain + 1 :])


def _in_any_order(key: Key) -> Key:
    """So that "Diluted" under "Earnings per common share" is "diluted earnings per share"."""
    if "share" not in key or "per" not in key:
        return key
    of_share = range(key.index("per"), len(key))  # "equity per share" keeps its equity
    kept = (word for at, word in enumerate(key) if word != "common" and not (at in of_share and word in _OF_A_SHARE))
    return tuple(sorted(kept))


def _pattern(label: str, unless: list[str]) -> re.Pattern[str]:
    forbidden = "|".join(re.escape(" ".join(key_of(word))) for word in unless) or "(?!)"
    parts = (re.escape(" ".join(key_of(part))) for part in label.split("*"))
    return re.compile(rf"(?!.*\b(?:{forbidden})\b)" + r"\b.*\b".join(parts))


@cache
def _built_in() -> Items:
    sources = sorted(
        (file for file in files("ibid").joinpath("data/items").iterdir() if file.name.endswith(".toml")), key=str
    )
    parts = [Items.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in sources]
    return Items(
        items={name: item for part in parts for name, item in part.items.items()},
        checks=[check for part in parts for check in part.checks],
    )


@cache
def built_in_items() -> ItemNames:
    return ItemNames()
