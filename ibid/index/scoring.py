"""One question's BM25 scores, worked out only where they can matter.

Each page gets a bound, which none of its chunks' scores exceeds. Pages are then scored in the order of their bounds,
until no other can reach the best so far. The result is that of scoring every posting.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.index.bm25 import Bm25, Mask, Numbers, Scores, ranges
from ibid.index.bounds import Bounds, page_bounds
from ibid.index.looking_up import LookUp
from ibid.index.postings import MAX_COUNT
from ibid.index.shortcuts import K1

FIRST_ROUND, GROWTH = 2, 8  # times as many as are asked for, and as in the round before
MAX_CELLS = 1 << 22  # of terms by chunks, at a time
_BLOCK = 64


class Scoring:
    """Only the `visible` texts exist, for the statistics too. Only chunks of the `wanted` ones may be asked for.

    A chunk's score is its own and, with `page_share`, its page's. It is 0 if the chunk has none of the terms.
    """

    def __init__(
        self, bm25: Bm25, weights: Mapping[str, float], visible: Mask, wanted: Mask, page_share: float
    ) -> None:
        terms = sorted(weights)
        self._bm25, self._audience, found = bm25, bm25.audience(visible), bm25.find(terms)
        among_chunks, among_pages = self._audience.rarities(found)
        self.rarity: dict[str, float] = dict(zip(terms, among_chunks.tolist(), strict=True))

        segments = bm25.segments_with(wanted)
        is_held = (found.chunk_stops - found.chunk_starts)[segments].sum(axis=0) > 0
        self._found = found.only(segments, is_held)
        factors = (K1 + 1) * np.array([weights[term] for term in terms], np.float64)
        self._in_chunk = ((1 - page_share) * factors * among_chunks)[is_held]
        self._on_page = (page_share * factors * among_pages)[is_held]
        self._chunks, self._scores = np.zeros(0, np.int64), np.zeros(0)  # those scored so far, in order
        self._is_scored = np.zeros(bm25.first_pages[-1], bool)
        self._look_ups: dict[int, LookUp] = {}  # by segment

    def of(self, chunks: Numbers) -> Scores:
        pages = self._bm25.page[chunks]
        if len(new := np.unique(pages[~self._is_scored[pages]])):
            self._score(new.astype(np.int64))
        return self._scores[self._chunks.searchsorted(chunks)]

    def leading(self, weights: Scores, count: int) -> Numbers:
        """Chunks, among which are the best `count` and all that equal them, where each text has a weight."""

        def values(pages: Numbers) -> Scores:
            chunks = self._chunks_on(pages)
            return weights[self._bm25.owner[chunks]] * self.of(chunks)

        bounds = np.repeat(weights.astype(np.float32), self._bm25.page_counts)
        bounds *= self.bounds
        return self._chunks_on(_contenders(bounds, values, count))

    def leading_among(self, chunks: Numbers, least: Scores, gain: Scores, count: int) -> Numbers:
        """The same among these chunks, each worth `least` and `gain` times its score. It gives places in `chunks`."""
        bounds = least + gain * self.bounds[self._bm25.page[chunks]]
        return _contenders(bounds, lambda some: least[some] + gain[some] * self.of(chunks[some]), count)

    @cached_property
    def bounds(self) -> Bounds:
        return page_bounds(self._bm25, self._audience, self._found, self._in_chunk, self._on_page)

    def _score(self, pages: Numbers) -> None:
        """`pages` are new, and in order."""
        self._is_scored[pages] = True
        cells = np.cumsum(self._sizes_of(pages)) * len(self._in_chunk)
        parts = map(self._scores_on, np.split(pages, np.flatnonzero(np.diff(cells // MAX_CELLS)) + 1))
        chunks, scores = np.append(self._chunks, self._chunks_on(pages)), np.concatenate([self._scores, *parts])
        order = np.argsort(chunks, kind="stable")
        self._chunks, self._scores = chunks[order], scores[order]

    def _scores_on(self, pages: Numbers) -> Scores:
        """Terms are summed in their order, so that a score's last bit does not depend on how it was reached."""
        chunks, page_of = self._chunks_on(pages), np.repeat(np.arange(len(pages)), self._sizes_of(pages))
        table = self._counts(chunks).ravel()
        cells = np.flatnonzero(table != 0)
        terms, holders = np.divmod(cells, len(chunks))
        counts = table[cells].astype(np.float64)
        shares = counts / (self._audience.chunk_damping[chunks][holders] + counts)
        own = np.bincount(holders, shares * self._in_chunk[terms], len(chunks))
        has_any = np.bincount(holders, shares, len(chunks)) > 0

        firsts = np.flatnonzero(np.diff(terms * len(pages) + page_of[holders], prepend=-1))
        counts, holders = np.minimum(np.add.reduceat(counts, firsts), MAX_COUNT), page_of[holders[firsts]]
        shares = counts / (self._audience.page_damping[pages][holders] + counts)
        theirs = np.bincount(holders, shares * self._on_page[terms[firsts]], len(pages))
        return np.add(own, has_any * theirs[page_of], dtype=np.float64)

    def _counts(self, chunks: Numbers) -> NDArray[np.uint16]:
        """A row for each term, and a column for each of these chunks, which are in order."""
        bm25, found = self._bm25, self._found
        counts = np.zeros((len(self._in_chunk), len(chunks)), np.uint16)
        edges = chunks.searchsorted(bm25.first_chunks).tolist()
        for place, number in enumerate(found.segments):
            if (columns := slice(edges[number], edges[number + 1])).stop > columns.start:
                if number not in self._look_ups:
                    self._look_ups[number] = LookUp(bm25.segments[number], found, place)
                self._look_ups[number].fill(counts[:, columns], chunks[columns] - bm25.first_chunks[number])
        return counts

    def _sizes_of(self, pages: Numbers) -> Numbers:
        return self._bm25.page_starts[pages + 1] - self._bm25.page_starts[pages]

    def _chunks_on(self, pages: Numbers) -> Numbers:
        return ranges(self._bm25.page_starts[pages], self._bm25.page_starts[pages + 1])


def _contenders(bounds: NDArray[Any], values: Callable[[Numbers], Scores], count: int) -> Numbers:
    """The places that may hold one of the `count` best values above 0, in order. A place may hold several."""
    size, best, least = FIRST_ROUND * count, np.zeros(0), np.finfo(bounds.dtype).tiny
    seen, floor = [np.zeros(0, np.int64)], max(_reached_by(bounds, size), least)
    places = np.flatnonzero(bounds >= floor)
    while len(places):
        seen.append(places)
        best = np.sort(np.append(best, values(places)))[-count:]
        least = max(bounds.dtype.type(best[0]), least) if len(best) == count else least
        if least >= floor:
            break
        places, size = np.flatnonzero((bounds >= least) & (bounds < floor)), size * GROWTH
        floor = max(_reached_by(bounds[places], size), least)
        places = places[bounds[places] >= floor]
    return np.sort(np.concatenate(seen))


def _reached_by(values: NDArray[Any], count: int) -> Any:
    """A value that `count` of these reach, or a few more; or 0 if there are not so many."""
    if len(values) > _BLOCK * count:  # each block's peak is a value of its own
        values = values[: len(values) // _BLOCK * _BLOCK].reshape(_BLOCK, -1).max(axis=0)
    return np.partition(values, -count)[-count] if len(values) > count else 0
