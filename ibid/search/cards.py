"""The documents' facts, arranged so that routing a question need not visit each document."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from ibid.catalog.manifest import Entry
from ibid.document import Facts, listed
from ibid.index.bm25 import Mask, Numbers, Scores
from ibid.meaning.facts.kinds import built_in_kinds
from ibid.meaning.facts.standards import edition_of
from ibid.text import fold
from ibid.text.terms import terms

Key = TypeVar("Key", bound=Hashable)


class Card:
    """A document's facts, ready for matching."""

    def __init__(self, file_name: str, facts: Facts) -> None:
        def first(key: str) -> str:
            return next(iter(listed(facts, key)), "")

        self.publishers = {fold(name) for name in listed(facts, "publisher")}
        self.kind, self.date, self.standard = built_in_kinds().called(first("kind")), first("date"), first("standard")
        self.series, self.edition = edition_of(self.standard)
        year = re.search(r"\d{4}", first("year") or first("period") or self.date)
        quarter = re.search(r"(?i)(?<=q)[1-4]|^[1-4]$", first("quarter") or first("period"))
        self.year, self.quarter = (int(found[0]) if found else None for found in (year, quarter))
        self.time = _time(self.date, self.year, self.quarter)
        title = terms(f"{first('title')} {file_name.rpartition('.')[0]}")
        self.title = {term for term in title if len(term) > 1 and not term.isdigit()}


def _time(day: str, year: int | None, quarter: int | None) -> float:
    """In years. Without a date, a period is taken to end as the calendar's does."""
    if parts := re.match(r"(\d{4})-(\d\d)-(\d\d)", day):
        return int(parts[1]) + (int(parts[2]) - 1 + int(parts[3]) / 31) / 12
    return np.nan if year is None else year + (quarter or 4) / 4


class Holders(dict[Key, list[int]]):
    """For each value of a fact, the documents that have it."""

    def plus(self, cards: Iterable[tuple[int, Card]], values: Callable[[Card], Iterable[Key]]) -> "Holders[Key]":
        found = defaultdict(list)
        for index, card in cards:
            for value in values(card):
                found[value].append(index)
        grown = Holders(self)
        grown.update((value, self.get(value, []) + more) for value, more in found.items())
        return grown

    def among(self, documents: Mask, values: Iterable[Key]) -> Mask:
        chosen = np.zeros(len(documents), bool)
        chosen[[index for value in values for index in self.get(value, ())]] = True
        return chosen & documents


@dataclass(frozen=True)
class Cards:
    """They only grow, so that the next release can start from these. A mask says which of them exist."""

    all: list[Card] = field(default_factory=list)
    publishers: Holders[str] = field(default_factory=Holders)
    series: Holders[str] = field(default_factory=Holders)
    families: Holders[str] = field(default_factory=Holders)
    dates: Holders[str] = field(default_factory=Holders)
    years: Holders[int | None] = field(default_factory=Holders)
    titles: Holders[str] = field(default_factory=Holders)
    times: Scores = field(default_factory=lambda: np.zeros(0))
    # Cards of one sort fit a question's period and kind equally well.
    sorts: dict[Hashable, tuple[int, Card]] = field(default_factory=dict)
    sort: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))

    def plus(self, entries: Sequence[Entry]) -> "Cards":
        cards = [Card(entry.name, entry.facts) for entry in entries]
        new, sorts = list(enumerate(cards, len(self.all))), dict(self.sorts)
        sort = [sorts.setdefault((c.year, c.quarter, c.kind, bool(c.series)), (len(sorts), c))[0] for c in cards]
        return Cards(
            all=self.all + cards,
            publishers=self.publishers.plus(new, lambda card: card.publishers),
            series=self.series.plus(new, lambda card: filter(None, [card.series])),
            families=self.families.plus(new, lambda card: {card.series, card.series.partition(".")[0]}),
            dates=self.dates.plus(new, lambda card: [card.date]),
            years=self.years.plus(new, lambda card: [card.year]),
            titles=self.titles.plus(new, lambda card: card.title),
            times=np.append(self.times, [card.time for card in cards]),
            sorts=sorts,
            sort=np.append(self.sort, np.array(sort, np.int64)),
        )

    @property
    def samples(self) -> list[Card]:
        """One of each sort."""
        return [card for _, card in self.sorts.values()]

    def of(self, documents: Mask) -> list[Card]:
        return [self.all[index] for index in np.flatnonzero(documents)]

    def sorts_among(self, documents: Mask) -> list[Card]:
        """A card for each period and kind that these documents have."""
        samples = self.samples
        return [samples[sort] for sort in np.unique(self.sort[documents])]

    def of_kinds(self, is_wanted: Callable[[str], bool]) -> Mask:
        return np.array([is_wanted(card.kind) for card in self.samples], bool)[self.sort]

    def titled(self, words: Sequence[str], among: Mask) -> Mask:
        """The documents with all these terms in their title or file name."""
        return np.logical_and.reduce([among & bool(words), *(self.titles.among(among, [word]) for word in words)])

    def editions(self, series: str, year: int | None, among: Mask) -> Mask:
        """The documents that are this standard or a part of it, in this year's edition if one is named."""
        found = self.families.among(among, [series])
        others = [index for index in np.flatnonzero(found) if year and self.all[index].edition not in (year, None)]
        found[others] = False
        return found
