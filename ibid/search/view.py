"""A release, opened for searching."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, repeat
from operator import is_not
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.catalog import chunks as stored
from ibid.catalog.manifest import Config, Content, Entry
from ibid.catalog.releases import Listing, Release
from ibid.document import digest
from ibid.errors import StoreError
from ibid.index.bm25 import Bm25, Mask, Numbers, Scores
from ibid.index.chunks import Chunk
from ibid.index.segments import Blocks, blocks_of
from ibid.meaning.facts.organisations import Organisations
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.cards import Cards
from ibid.search.routing import Router
from ibid.store.database import Database
from ibid.store.vectors import Scan, VectorTable

MAX_EXACT = 25_000  # chunks, with about twice as many vectors; beyond it HNSW is quicker
FEW = 0.2  # of the chunks; up to it, looking their vectors up is quicker than reading all
_COLUMNS = np.dtype([("chunk_set", np.int64), ("content", np.int64), ("id", np.int64), ("listed", np.bool_)])


@dataclass(frozen=True)
class _Numbering:
    """Documents keep their numbers from one release to the next, so that opening it costs only what has changed."""

    listings: dict[str, Listing] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)  # by number, with those that are no longer listed
    columns: NDArray[Any] = field(default_factory=lambda: np.zeros(0, _COLUMNS))
    cards: Cards = field(default_factory=Cards)

    def after(self, listings: dict[str, Listing]) -> "_Numbering":
        if len(self.entries) > 2 * len(listings):  # mostly what is no longer listed
            return _Numbering().after(listings)
        old = self.listings
        # A release keeps its parent's order and objects, so nearly all are told to be the same without a look-up.
        others = compress(listings.values(), map(is_not, listings.values(), chain(old.values(), repeat(None))))
        new = [one for one in others if not (known := old.get(one.entry.id)) or _identity(known) != _identity(one)]
        rows = [(one.chunk_set, _order(one.entry.content.sha256), _order(one.entry.id[1:]), True) for one in new]
        columns, numbers = np.append(self.columns, np.array(rows, _COLUMNS)), dict(self.numbers)
        replaced = [one.entry.id for one in new if one.entry.id in old]
        removed = old.keys() - listings.keys() if len(old) + len(new) - len(replaced) > len(listings) else ()
        columns["listed"][[numbers.pop(document) for document in (*replaced, *removed)]] = False
        entries = [one.entry for one in new]
        numbers.update((entry.id, number) for number, entry in enumerate(entries, len(self.entries)))
        return _Numbering(listings, numbers, self.entries + entries, columns, self.cards.plus(entries))


def _identity(listing: Listing) -> tuple[str, int]:
    return listing.hash, listing.chunk_set


def _order(hexadecimal: str) -> int:
    return int(hexadecimal[:15], 16)


def hit_pin(content: Content, config: Config) -> str:
    return digest(content.canonical, config.chunker)[:6]


class View:
    """Questions are routed among documents, and ranked among texts: the chunk sets, which equal files share.

    Texts are numbered in the order of their ids, and chunks through all texts.
    """

    def __init__(
        self, release: Release, vocabulary: Vocabulary, database: Database, cache: Path, other: "View | None" = None
    ) -> None:
        """What it has in common with an `other` view is taken over."""
        self.release, self.vocabulary, self._database = release, vocabulary, database
        self._numbering: _Numbering = (other._numbering if other else _Numbering()).after(release.listings)
        self.entries, self._columns = self._numbering.entries, self._numbering.columns
        self.cards = self._numbering.cards
        self.router = Router(self.cards, vocabulary.kinds, self.documents, self.owners)

        listed = np.flatnonzero(self._columns["listed"])
        self.chunk_sets, first, texts = np.unique(
            self._columns["chunk_set"][listed], return_index=True, return_inverse=True
        )
        self._holders = listed[first]  # a document of each text
        self.text_of = np.zeros(len(self.entries), np.int64)
        self.text_of[listed] = texts
        self._twins = listed[np.bincount(texts)[texts] > 1]

        def canonical(chunk_set: int) -> str:
            return self.entries[self._holders[self.chunk_sets.searchsorted(chunk_set)]].content.canonical

        known = other._blocks if other else {}
        self._blocks: Blocks = blocks_of(self.chunk_sets.tolist(), canonical, release.config, database, cache, known)
        self.bm25 = Bm25([segment.open(database) for block in self._blocks.values() for segment in block])

    @cached_property
    def vectors(self) -> VectorTable | None:
        return VectorTable.find(self._database, self.release.config.profile.embedder.key)

    def everything(self) -> Mask:
        return self._columns["listed"].copy()

    def documents(self, ids: Iterable[str]) -> Mask:
        chosen = np.zeros(len(self.entries), bool)
        chosen[[self._numbering.numbers[document] for document in ids]] = True
        return chosen

    def organisations(self, documents: Mask) -> Organisations:
        if np.count_nonzero(documents) == len(self.release.listings):
            return self.release.organisations(self.release.listings)
        return self.release.organisations([self.entries[number].id for number in np.flatnonzero(documents).tolist()])

    def owners(self, documents: Mask) -> Numbers:
        """For each of these documents a number for its organisation, or 0."""
        owners = np.zeros(len(self.entries), np.int64)
        for number, organisation in enumerate(self.organisations(documents).all, 1):
            owners[[self._numbering.numbers[document] for document in organisation.documents]] = number
        return owners

    def texts(self, documents: Mask) -> Mask:
        chosen = np.zeros(len(self.chunk_sets), bool)
        chosen[self.text_of[documents]] = True
        return chosen

    def best_holders(self, documents: Mask, weights: Scores) -> Numbers:
        """For each text of these documents, the one of them with the most weight."""
        holders, twins = self._holders.copy(), self._twins[documents[self._twins]]
        ranked = twins[np.lexsort((self._columns["id"][twins], -weights[twins]))]
        texts, best = np.unique(self.text_of[ranked], return_index=True)
        holders[texts] = ranked[best]
        return holders

    def tie_break(self, chunks: int | Numbers) -> Any:
        """An order that depends on the files' bytes, and not on when they were added."""
        return self._tie_offsets[self.bm25.owner[chunks]] + chunks

    @cached_property
    def _tie_offsets(self) -> Numbers:
        by_content = np.argsort(np.argsort(self._columns["content"][self._holders], kind="stable"))
        return (by_content.astype(np.int64) << 32) - self.bm25.starts[:-1]

    def ordinal(self, chunk: int) -> int:
        return int(chunk - self.bm25.starts[self.bm25.owner[chunk]])

    def hit_id(self, entry: Entry, chunk: int) -> str:
        """It names the document, the chunk, and what they were made from, so it means the same in every release."""
        return f"{entry.id}-{self.ordinal(chunk)}-{hit_pin(entry.content, self.release.config)}"

    def chunk_named(self, entry: Entry, hit: str) -> int | None:
        _, ordinal, _ = [*hit.split("-"), "", ""][:3]
        text = self.text_of[self._numbering.numbers[entry.id]]
        if not (ordinal.isdecimal() and len(ordinal) < 10 and int(ordinal) < self.bm25.sizes[text]):
            return None
        chunk = int(self.bm25.starts[text]) + int(ordinal)
        return chunk if self.hit_id(entry, chunk) == hit else None

    def chunks(self, numbers: Sequence[int]) -> dict[int, Chunk]:
        sets = self.chunk_sets[self.bm25.owner[list(numbers)]].tolist()
        ordinals = [self.ordinal(number) for number in numbers]
        with self._database.connection() as connection:
            rows = stored.some(connection, sets, ordinals)
        if len(rows) < len(numbers):
            raise StoreError(f"Chunks of {self.release.name} are missing from the database. Run `ibid release verify`.")
        return {
            number: Chunk.model_validate_json(rows[chunk_set, ordinal])
            for number, chunk_set, ordinal in zip(numbers, sets, ordinals, strict=True)
        }

    def nearest(self, query: NDArray[np.float32], texts: Mask, limit: int) -> dict[int, float]:
        """The chunks with the windows nearest to the query, and their similarity."""
        sets = self.chunk_sets[texts]
        if not self.vectors or not len(sets):
            return {}
        count = self.bm25.sizes[texts].sum()
        exactly: Scan = "among_few" if count <= FEW * len(self.bm25.owner) else "exactly"
        found = self.vectors.nearest(query, sets, limit, "by_hnsw") if count > MAX_EXACT else []
        if len(found) < limit:
            found = self.vectors.nearest(query, sets, limit, exactly)
        return {
            self.number(chunk_set, ordinal): score
            for chunk_set, ordinal, score in sorted(found, key=lambda row: row[2])
        }

    def number(self, chunk_set: int, ordinal: int) -> int:
        return int(self.bm25.starts[self.chunk_sets.searchsorted(chunk_set)]) + ordinal
