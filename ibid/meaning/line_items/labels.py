"""Which items a row may be, by its label and its groups alone."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ibid.meaning.items import Item, ItemNames
from ibid.meaning.names import Key, Reading, cleaned, key_of, readings, without_total
from ibid.text import HAN

LABELS_KEPT = 1 << 14

_BETWEEN_HAN = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")
_NET = re.compile(r"\bnet\b|净[额值]$")
# A row under one of these is not the item that its own label names.
_ANOTHER_MEASURE = re.compile(
    r"\b(?:nongaap|nonifrs|adjusted|pro forma|discontinued|held for sale|variable interest|vies?|growth|percent\w*)\b"
    r"|\b(?:from )?continuing operation$|%|经调整|调整前|扣除非经常|增长|增速|成长|同比|占"
)
_ASIDE = re.compile(r"\(([^()]*)\)")
# Unlike "Revenue (Europe)", these leave a row the whole organisation's.
_HARMLESS_ASIDE = re.compile(
    r"(?:in |per |[$€£¥%/\"x ,.-]|\b(?:loss(?:es)?|income|earnings|deficit|benefit|expense|used|provided|by"
    r"|millions?|thousands?|billions?"
    r"|dollars?|cents|shares?|usd|eur|gbp|rmb|us|hk|m|mn|bn|000|times|days|ebitda?|eps|ro[ae]|pe|pb|nim|fcf|gaap|reported|basic|diluted)\b"
    r"|人民币|[百千万亿美港]*元|[股倍次天人]|合并|母公司|口径|年化|最新|全面|摊薄|加权|平均|损失|亏损|或股[东本](?:权益)?|归属于公司普通股股东的净利润)*"
)
_DESCRIBES_ADJUSTMENTS = re.compile(r"\badjustment|\breconcil")


class Way(IntEnum):
    """How a label was found to be an item's. The best comes first."""

    PREFERRED = 0
    NAME = 1
    WORDS = 2
    PATTERN = 3


class Fit(NamedTuple):
    """Of two rows, the one with the lesser `rank` is the item."""

    way: Way
    place: int  # of the pattern in its list
    is_a_part: bool  # and not a total
    is_gross: bool
    is_opposite: bool  # its label names only the opposite: a loss
    is_named: bool  # by one of the names or by `words`, and not just by a pattern

    @property
    def rank(self) -> tuple[int, int, bool, bool]:
        return self.way, self.place, self.is_a_part, self.is_gross


class RowLabels:
    def __init__(self, names: ItemNames) -> None:
        self._names = names
        self._patterns = [
            (name, way, place, re.compile(pattern))
            for name, item in names.items.items()
            for way, patterns in ((Way.PREFERRED, item.prefer), (Way.PATTERN, item.rows))
            for place, pattern in enumerate(patterns)
        ]
        self._worded = {name: list(map(re.compile, item.words)) for name, item in names.items.items() if item.words}
        self._unless = {name: _any_word(item.unless) for name, item in names.items.items() if item.unless}
        self.items_of = lru_cache(LABELS_KEPT)(self._items_of)

    def _items_of(self, label: str, group: str) -> dict[str, Fit]:
        own, groups = readings(label), [name for name in group.split(" / ") if name]
        if not own:
            return {}
        innermost = groups[-1] if groups else ""
        said = words_in(own[0].key)
        in_groups = " ".join([*(words_in(key_of(name)) for name in groups[-2:]), said])

        named = self._named(own) | self._named(_with_groups(own, groups))
        if _ANOTHER_MEASURE.search(text := words_in(key_of(innermost))) and not _DESCRIBES_ADJUSTMENTS.search(text):
            return {}
        ways = dict.fromkeys(named, (Way.NAME, 0))
        for name, patterns in self._worded.items():
            if all(pattern.search(in_groups) for pattern in patterns) and not self._is_barred(name, in_groups):
                ways.setdefault(name, (Way.WORDS, 0))
        is_named = set(ways) if all(map(_HARMLESS_ASIDE.fullmatch, _ASIDE.findall(cleaned(label)))) else set()
        texts = {words_in(reading.key) for reading in own}
        for name, way, place, pattern in self._patterns:
            if any(map(pattern.fullmatch, texts)) and not self._is_barred(name, said):
                ways[name] = min(ways.get(name, (way, place)), (way, place))

        is_a_part, is_gross = without_total(label) == key_of(label), not _NET.search(said)
        is_two_way = any(reading.direction for reading in own)
        return {
            name: Fit(*ways[name], is_a_part, is_gross, not is_two_way and named.get(name) == -1, name in is_named)
            for name in _without_leftovers(ways, self._names.items)
            if not _is_under(self._names.items[name].not_under, innermost)
        }

    def _named(self, some: tuple[Reading, ...]) -> dict[str, int]:
        return {name: way for reading in reversed(some) for name, way in self._names.printed(reading.key).items()}

    def _is_barred(self, name: str, text: str) -> bool:
        return name in self._unless and bool(self._unless[name].search(text))


@lru_cache(maxsize=8)
def row_labels(names: ItemNames) -> RowLabels:
    return RowLabels(names)


def words_in(key: Key) -> str:
    """What the patterns of the items' files are matched against."""
    return _BETWEEN_HAN.sub("", " ".join(key))


def _with_groups(own: tuple[Reading, ...], groups: list[str]) -> tuple[Reading, ...]:
    """ "Diluted" under "Earnings per share", and "Total" under "Inventories"."""
    outer = readings(groups[-1]) if groups else ()
    if own[0].key in (("total",), ("合", "计"), ("小", "计")):
        return outer
    return tuple(Reading(key) for one in outer for inner in own for key in (one.key + inner.key, inner.key + one.key))


def _without_leftovers(ways: dict[str, tuple[Way, int]], items: dict[str, Item]) -> list[str]:
    return [name for name in ways if not items[name].leftover] or list(ways)


def _is_under(pattern: str | None, group: str) -> bool:
    return bool(pattern and re.search(pattern, words_in(key_of(group))))


def _any_word(words: list[str]) -> re.Pattern[str]:
    spelled = (words_in(key_of(word)) for word in words)
    return re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in spelled))
