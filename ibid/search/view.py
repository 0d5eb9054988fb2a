"""A release, opened for searching."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibid.catalog.manifest import Entry
from ibid.catalog.releases import Release
from ibid.document import digest
from ibid.errors import StoreError
from ibid.index.bm25 import Bm25, Mask
from ibid.index.chunks import Chunk
from ibid.index.segments import segments_of
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.routing import Router
from ibid.store.database import Database
from ibid.store.vectors import Scan, VectorTable

MAX_EXACT = 25_000  # chunks, with about twice as many vectors; beyond it HNSW is quicker
FEW = 0.2  # of the chunks; up to it, looking their vectors up is quicker than reading all


class View:
    """Documents are numbered in the order of their chunk sets, and chunks through all documents."""

    def __init__(self, release: Release, vocabulary: Vocabulary, database: Database, cache: Path) -> None:
        self.release, self.vocabulary, self._database = release, vocabulary, database
        self.entries: list[Entry] = sorted(release.entries.values(), key=lambda entry: release.chunk_sets[entry.id])
        self.chunk_sets = np.array([release.chunk_sets[entry.id] for entry in self.entries], np.int64)
        self._position = {chunk_set: index for index, chunk_set in enumerate(self.chunk_sets.tolist())}
        self.bm25 = Bm25([segment.open(database) for segment in segments_of(release, database, cache)])
        self.router = Router(self.entries)
        by_content = np.argsort(np.argsort([entry.content.sha256 for entry in self.entries]))
        ordinals = np.arange(len(self.bm25.owner)) - self.bm25.starts[self.bm25.owner]
        self.tie_break = by_content[self.bm25.owner].astype(np.int64) << 32 | ordinals

    @cached_property
    def vectors(self) -> VectorTable | None:
        return VectorTable.find(self._database, self.release.config.profile.embedder.key)

    def entry_of(self, chunk: int) -> Entry:
        return self.entries[self.bm25.owner[chunk]]

    def ordinal(self, chunk: int) -> int:
        return int(chunk - self.bm25.starts[self.bm25.owner[chunk]])

    def hit_id(self, chunk: int) -> str:
        """It names the document, the chunk, and what they were made from, so it means the same in every release."""
        entry = self.entry_of(chunk)
        return f"{entry.id}-{self.ordinal(chunk)}-{digest(entry.content.canonical, self.release.config.chunker)[:6]}"

    def chunk_named(self, hit: str) -> int | None:
        document, ordinal, _ = [*hit.split("-"), "", ""][:3]
        if document not in self.release.entries or not (ordinal.isdecimal() and len(ordinal) < 10):
            return None
        chunk = int(self.bm25.starts[self._position[self.release.chunk_sets[document]]]) + int(ordinal)
        return chunk if chunk < len(self.bm25.owner) and self.hit_id(chunk) == hit else None

    def documents(self, names: Iterable[str]) -> Mask:
        chosen = np.zeros(len(self.entries), bool)
        chosen[[self._position[self.release.chunk_sets[name]] for name in names]] = True
        return chosen

    def everything(self) -> Mask:
        return np.ones(len(self.entries), bool)

    def chunks(self, numbers: Sequence[int]) -> dict[int, Chunk]:
        sets = self.chunk_sets[self.bm25.owner[list(numbers)]].tolist()
        rows = self._database.run("chunks", chunk_sets=sets, ordinals=[self.ordinal(number) for number in numbers])
        if len(rows) < len(numbers):
            raise StoreError(f"Chunks of {self.release.name} are missing from the database. Run `ibid release verify`.")
        return {self._number(chunk_set, ordinal): Chunk.model_validate_json(data) for chunk_set, ordinal, data in rows}

    def nearest(self, query: NDArray[np.float32], documents: Mask, limit: int) -> dict[int, float]:
        """The chunks with the windows nearest to the query, and their similarity."""
        sets = self.chunk_sets[documents]
        if not self.vectors or not len(sets):
            return {}
        count = self.bm25.sizes[documents].sum()
        exactly: Scan = "among_few" if count <= FEW * len(self.bm25.owner) else "exactly"
        found = self.vectors.nearest(query, sets, limit, "by_hnsw") if count > MAX_EXACT else []
        if len(found) < limit:
            found = self.vectors.nearest(query, sets, limit, exactly)
        return {
            self._number(chunk_set, ordinal): score
            for chunk_set, ordinal, score in sorted(found, key=lambda row: row[2])
        }

    def _number(self, chunk_set: int, ordinal: int) -> int:
        return int(self.bm25.starts[self._position[chunk_set]]) + ordinal
