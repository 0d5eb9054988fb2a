"""A release's postings, merged for searching and cached in files that releases and processes share."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ibid.catalog import chunks
from ibid.catalog.manifest import Config
from ibid.catalog.releases import Release
from ibid.document import digest
from ibid.errors import StoreError
from ibid.index.postings import Postings
from ibid.index.shortcuts import Shortcuts, mean_length
from ibid.store.blobs import replacing
from ibid.store.database import Database

# A changed document has its segment rebuilt, which at either limit takes about a second. A search waits for
# memory in each segment, so more and smaller ones would slow it.
MAX_SETS = 512
MAX_BYTES = 128 << 20  # of stored postings
NEWEST_SETS = 16  # in the segment that the next new document joins, so that adding one is quick
VERSIONS_KEPT = 4  # of each segment
LAYOUT = 3  # of a segment's file: the length of each array, and then the arrays, each padded to whole words
WORD = 8
_OF_POSTINGS = ("<i8", "<i8", "<i4", "<u2", "<i4", "<i4", "<i4")
_TYPES = [np.dtype(kind) for kind in (*_OF_POSTINGS, *_OF_POSTINGS, "u1", "<i4", "u1", "u1")]


@dataclass(frozen=True, eq=False)
class Segment:
    chunks: Postings
    pages: Postings
    shortcuts: Shortcuts

    @classmethod
    def of(cls, chunks: Postings) -> Self:
        pages = chunks.by_page()
        return cls(chunks, pages, Shortcuts.of(chunks, pages))

    @cached_property
    def page_of_chunks(self) -> NDArray[np.int32]:
        return self.chunks.page_of_chunks()

    @cached_property
    def page_sizes(self) -> NDArray[np.int64]:
        """In chunks."""
        return np.bincount(self.page_of_chunks)

    @cached_property
    def mean_lengths(self) -> tuple[float, float]:
        return mean_length(self.chunks), mean_length(self.pages)

    @cached_property
    def page_bounds(self) -> NDArray[np.uint8]:
        """A row for each frequent term."""
        return self.shortcuts.page_bounds.reshape(-1, max(len(self.pages.lengths), 1))

    def pieces(self) -> Iterator[bytes]:
        arrays = [*self.chunks.arrays().values(), *self.pages.arrays().values(), *self.shortcuts.arrays()]
        yield np.array(list(map(len, arrays)), "<i8").tobytes()
        for array, kind in zip(arrays, _TYPES, strict=True):
            yield (content := array.astype(kind, copy=False).tobytes())
            yield bytes(-len(content) % WORD)

    @classmethod
    def mapped(cls, path: Path) -> Self:
        content, start = np.memmap(path, mode="r"), WORD * len(_TYPES)
        arrays: list[NDArray[Any]] = []
        for length, kind in zip(np.frombuffer(content, "<i8", len(_TYPES)).tolist(), _TYPES, strict=True):
            arrays.append(array := np.frombuffer(content, kind, length, start))
            start += array.nbytes + -array.nbytes % WORD
        size = len(_OF_POSTINGS)
        return cls(Postings(*arrays[:size]), Postings(*arrays[size : 2 * size]), Shortcuts(*arrays[2 * size :]))


# A map keeps its file open, so the releases that are open share theirs.
_open: WeakValueDictionary[Path, Segment] = WeakValueDictionary()


@dataclass(frozen=True)
class CachedSegment:
    path: Path
    chunk_sets: list[int]

    def open(self, database: Database) -> Segment:
        with suppress(OSError, ValueError, OverflowError):
            return _open.get(self.path) or _open.setdefault(self.path, Segment.mapped(self.path))
        built = self._build(database)
        with suppress(OSError):  # such as a full disk; the search has what it needs
            with replacing(self.path) as file:
                file.writelines(built.pieces())
            built = _open[self.path] = Segment.mapped(self.path)
            for old in sorted(self.path.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[VERSIONS_KEPT:]:
                old.unlink()
        return built

    def clear_if_damaged(self, database: Database) -> bool:
        if damaged := self.path.exists() and self.path.read_bytes() != b"".join(self._build(database).pieces()):
            _open.pop(self.path, None)
            self.path.unlink()
        return damaged

    def _build(self, database: Database) -> Segment:
        with database.connection() as connection:
            rows = chunks.postings(connection, self.chunk_sets)
        if len(rows) < len(self.chunk_sets):
            raise StoreError("The release has just been pruned, or is damaged. Try again, then `ibid release verify`.")
        return Segment.of(Postings.merge([Postings.from_bytes(content) for content in rows]))


Blocks = dict[tuple[bool, tuple[int, ...]], list[CachedSegment]]
"""The segments of each range of MAX_SETS ids, by whether it is the last and by its chunk sets."""


def segments_of(release: Release, database: Database, cache: Path) -> list[CachedSegment]:
    canonicals = {listing.chunk_set: listing.entry.content.canonical for listing in release.listings.values()}
    blocks = blocks_of(sorted(canonicals), canonicals.__getitem__, release.config, database, cache, {})
    return [segment for block in blocks.values() for segment in block]


def blocks_of(
    chunk_sets: list[int],
    canonical: Callable[[int], str],
    config: Config,
    database: Database,
    cache: Path,
    known: Blocks,
) -> Blocks:
    """`chunk_sets` are in order. The blocks that are `known` from another release are not worked out again."""

    def block(members: list[int], first: int, newest: int | None) -> list[CachedSegment]:
        with database.connection() as connection:
            sizes = chunks.postings_sizes(connection, members)
        return [
            CachedSegment(
                cache / f"from-{start}" / digest(LAYOUT, config.chunk_set(""), own, list(map(canonical, own)))[:24], own
            )
            for start, own in halved(members, first, MAX_SETS, sizes, newest)
        ]

    blocks: Blocks = {}
    start = 0
    while start < len(chunk_sets):
        first = chunk_sets[start] // MAX_SETS * MAX_SETS
        stop = bisect_left(chunk_sets, first + MAX_SETS, start)
        members, is_last = chunk_sets[start:stop], stop == len(chunk_sets)
        key = is_last, tuple(members)
        blocks[key] = known.get(key) or block(members, first, members[-1] if is_last else None)
        start = stop
    return blocks


def halved(
    members: list[int], first: int, width: int, sizes: Mapping[int, int], newest: int | None
) -> Iterator[tuple[int, list[int]]]:
    """Ranges of ids that do not depend on what lies outside them, so that a change touches only its own."""
    is_heavy = sum(sizes.get(member, 0) for member in members) > MAX_BYTES
    if len(members) > 1 and (is_heavy or (newest in members and width > NEWEST_SETS)):
        cut = bisect_left(members, middle := first + width // 2)
        yield from halved(members[:cut], first, width // 2, sizes, newest)
        yield from halved(members[cut:], middle, width // 2, sizes, newest)
    elif members:
        yield first, members
