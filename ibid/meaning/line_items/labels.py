"""Which items a row may be, by its label and its groups alone."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ibid.meaning.items import ItemNames
from ibid.meaning.names import Key, Reading, cleaned, key_of, readings, without_total
from ibid.text import HAN

LABELS_KEPT = 1 << 14

_BETWEEN_HAN = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")
_NET = re.compile(r"\bnet\b|净[额值]$")
_TOTALS = (("total",), ("合", "计"), ("小", "计"))
# A row under one of these is not the item that its own label names.
_ANOTHER_MEASURE = re.compile(
    r"\b(?:nongaap|nonifrs|pro forma|growth|percent\w*)\b|^(?:as )?adjusted\b"
    r"|%|经调整|调整前|扣除非经常|增长|增速|成长|同比|占比|比例"
)
# Nor under these, but for the results and totals over which such a group tends to run on.
_SET_APART = re.compile(r"\b(?:discontinued|held for sale|variable interest|vies?)\b")
_ENDS_A_GROUP = re.compile(r"total\b|(?:consolidated )?net (?:income|earning|loss)|.*noncontrolling interest")
_DETAIL = re.compile(
    r" (?:net of|including|inclusive of|excluding equipment) .*"
)  # in which `unless` is not looked for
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
    PLACE = 4  # beside the minorities' share; a sum must bear it out


class Fit(NamedTuple):
    """Of two rows, the one with the lesser `rank` is the item."""

    way: Way
    place: int  # of the pattern in its list
    is_a_part: bool  # and not a total
    is_gross: bool
    is_opposite: bool  # its label names only the opposite: a loss
    is_named: bool  # by one of the names or by `words`, and not just by a pattern

    @property
    def rank(self) -> tuple[int, ...]:
        """A total comes before a part even where the part has the very name: "Net sales" above "Total revenues"."""
        first = (0, self.place) if self.way is Way.PREFERRED else (1, 0)
        return *first, self.is_a_part, self.way, self.place, self.is_gross


BY_ITS_PLACE = Fit(Way.PLACE, 0, is_a_part=True, is_gross=True, is_opposite=False, is_named=False)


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
        groups = [name for name in group.split(" / ") if name]
        innermost = groups[-1] if groups else ""
        is_bare_total = key_of(label) in _TOTALS
        own = readings(f"total {innermost}") + readings(innermost) if is_bare_total and innermost else readings(label)
        if not own:
            return {}
        said, above = words_in(own[0].key), words_in(key_of(innermost))
        is_set_apart = bool(_SET_APART.search(above)) and not _DESCRIBES_ADJUSTMENTS.search(above)
        if _ANOTHER_MEASURE.search(above) or (is_set_apart and (is_bare_total or not _ENDS_A_GROUP.match(said))):
            return {}

        named = self._named(own) | self._named(_with_group(own, innermost))
        ways = self._by_words(said, groups) | dict.fromkeys(named, (Way.NAME, 0))
        is_plain = not is_set_apart and all(map(_HARMLESS_ASIDE.fullmatch, _ASIDE.findall(cleaned(label))))
        is_named = set(ways) if is_plain else set()
        texts = {words_in(reading.key) for reading in own}
        for name, way, place, pattern in self._patterns:
            if any(map(pattern.fullmatch, texts)) and not self._is_barred(name, said):
                ways[name] = min(ways.get(name, (way, place)), (way, place))

        is_a_part, is_gross = not is_bare_total and without_total(label) == key_of(label), not _NET.search(said)
        is_two_way = any(reading.direction for reading in own)
        return {
            name: Fit(way, place, is_a_part, is_gross, not is_two_way and named.get(name) == -1, name in is_named)
            for name, (way, place) in ways.items()
            if not _is_under(self._names.items[name].not_under, innermost)
        }

    def _by_words(self, said: str, groups: list[str]) -> dict[str, tuple[Way, int]]:
        """A group can run on too far, so a label that needs less of it comes first."""
        with_groups = " ".join([*(words_in(key_of(name)) for name in groups[-2:]), said])
        found = {}
        for name, patterns in self._worded.items():
            needed = [pattern for pattern in patterns if not pattern.search(said)]
            text = with_groups if needed else said
            if all(pattern.search(text) for pattern in needed) and not self._is_barred(name, text):
                found[name] = (Way.WORDS, int(patterns[0] in needed))
        return found

    def _named(self, some: tuple[Reading, ...]) -> dict[str, int]:
        return {name: way for reading in reversed(some) for name, way in self._names.printed(reading.key).items()}

    def _is_barred(self, name: str, text: str) -> bool:
        return name in self._unless and bool(self._unless[name].search(_DETAIL.sub("", text)))


@lru_cache(maxsize=8)
def row_labels(names: ItemNames) -> RowLabels:
    return RowLabels(names)


def words_in(key: Key) -> str:
    """What the patterns of the items' files are matched against."""
    return _BETWEEN_HAN.sub("", " ".join(key))


def _with_group(own: tuple[Reading, ...], group: str) -> tuple[Reading, ...]:
    """ "Diluted" under "Earnings per share"."""
    pairs = ((outer.key, inner.key) for outer in readings(group) for inner in own)
    return tuple(Reading(key) for outer, inner in pairs for key in (outer + inner, inner + outer))


def _is_under(pattern: str | None, group: str) -> bool:
    return bool(pattern and re.search(pattern, words_in(key_of(group))))


def _any_word(words: list[str]) -> re.Pattern[str]:
    spelled = (words_in(key_of(word)) for word in words)
    return re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in spelled))
