"""The documents' facts, arranged so that routing a question need not visit each document."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ibid.catalog.manifest import Entry
from ibid.document import Facts, listed
from ibid.index.bm25 import Mask
from ibid.meaning.facts import short_forms
from ibid.meaning.facts.standards import edition_of
from ibid.text import fold, has_han
from ibid.text.terms import terms

Key = TypeVar("Key", bound=Hashable)


class Card:
    """A document's facts, ready for matching."""

    def __init__(self, file_name: str, facts: Facts) -> None:
        def first(key: str) -> str:
            return next(iter(listed(facts, key)), "")

        names = listed(facts, "organisation", "aliases", "ticker")
        self.names = {*names, *(short for name in listed(facts, "organisation") for short in short_forms(name))}
        self.identity = {fold(name) for name in names if len(name) > 2}
        self.tickers = set(listed(facts, "ticker")) - set(listed(facts, "aliases"))
        self.publishers = {fold(name) for name in listed(facts, "publisher")}
        self.kind, self.date, self.standard = fold(first("kind")), first("date"), first("standard")
        self.series, self.edition = edition_of(self.standard)
        year = re.search(r"\d{4}", first("year") or first("period") or self.date)
        quarter = re.search(r"(?i)(?<=q)[1-4]|^[1-4]$", first("quarter") or first("period"))
        self.year, self.quarter = (int(found[0]) if found else None for found in (year, quarter))
        title = terms(f"{first('title')} {file_name.rpartition('.')[0]}")
        self.title = {term for term in title if len(term) > 1 and not term.isdigit()}


@lru_cache(maxsize=1 << 16)  # the next release has nearly the same
def _card(file_name: str, facts: str) -> Card:
    return Card(file_name, json.loads(facts))


class Holders(dict[Key, list[int]]):
    """For each value of a fact, the documents that have it."""

    def __init__(self, cards: Sequence[Card], values: Callable[[Card], Iterable[Key]]) -> None:
        found = defaultdict(list)
        for index, card in enumerate(cards):
            for value in values(card):
                found[value].append(index)
        super().__init__(found)

    def among(self, documents: Mask, values: Iterable[Key]) -> Mask:
        chosen = np.zeros(len(documents), bool)
        chosen[[index for value in values for index in self.get(value, ())]] = True
        return chosen & documents


class Cards:
    def __init__(self, entries: Sequence[Entry]) -> None:
        cards = self.all = [_card(entry.name, json.dumps(entry.facts)) for entry in entries]
        self.names = Holders(cards, lambda card: card.names)
        self.identities = Holders(cards, lambda card: card.identity)
        self.tickers = Holders(cards, lambda card: card.tickers)
        self.publishers = Holders(cards, lambda card: card.publishers)
        self.series = Holders(cards, lambda card: filter(None, [card.series]))
        self.families = Holders(cards, lambda card: {card.series, card.series.partition(".")[0]})
        self.dates = Holders(cards, lambda card: [card.date])
        self.years = Holders(cards, lambda card: [card.year])
        self.titles = Holders(cards, lambda card: card.title)
        self._spellings = [(name, _spelling(fold(name))) for name in self.names]
        # Cards of one sort fit a question's period and kind equally well.
        sorts = Holders(cards, lambda card: [(card.year, card.quarter, card.kind, bool(card.series))])
        self.samples, self.sort = [cards[members[0]] for members in sorts.values()], np.zeros(len(cards), int)
        for sort, members in enumerate(sorts.values()):
            self.sort[members] = sort

    def of(self, documents: Mask) -> list[Card]:
        return [self.all[index] for index in np.flatnonzero(documents)]

    def names_in(self, folded: str) -> list[str]:
        """The names whose letters stand in this text, which is less than that it mentions them."""
        letters = _letters(folded)
        return [name for name, spelling in self._spellings if spelling in letters or spelling in folded]


def _spelling(name: str) -> str:
    return name if has_han(name) else _letters(name)


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9&]", "", text)
