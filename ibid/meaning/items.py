"""Line items by their usual names: ibid's own, extended by a base's items.toml."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Literal

from ibid.document import Data
from ibid.meaning.names import Key, key_of, without_total

_LISTS = ("names", "opposite", "asked", "printed", "unless", "kinds")
_OF_A_SHARE = ("ordinary", "equity")
_GAINS = {"income", "earning", "profit"}


class Item(Data):
    names: list[str] = []
    opposite: list[str] = []
    asked: list[str] = []
    printed: list[str] = []
    unless: list[str] = []
    kinds: list[str] = []
    flow: Literal["out", "net"] | None = None

    def extended(self, other: "Item") -> "Item":
        lists = {name: getattr(self, name) + getattr(other, name) for name in _LISTS}
        return Item(**lists, flow=other.flow or self.flow)


class Items(Data):
    items: dict[str, Item] = {}


class ItemNames:
    """Finds the items that a name means, each with 1, or with -1 where the name is its opposite: a net loss."""

    def __init__(self, own: Items | None = None) -> None:
        self.items = dict(_built_in().items)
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
        return fitting | self._named.get(_in_any_order(key), {})

    def _add(self, text: str, name: str, direction: int) -> None:
        # A total may be asked for with or without that word, but "assets" alone are not the total assets.
        keys = [key_of(text)] if without_total(text) != key_of(text) else [key_of(text), key_of(f"total {text}")]
        for key in keys:
            self._named[_in_any_order(key)][name] = direction
            if self.items[name].flow == "net" and (loss := _as_loss(key)):
                self._named[_in_any_order(loss)][name] = -direction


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
    return Items.model_validate(tomllib.loads(files("ibid").joinpath("data/items.toml").read_text("utf-8")))
