"""The postings of a release, over its chunks and over its pages, with each audience's own statistics."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.index.postings import Postings, term_id
from ibid.index.segments import Segment
from ibid.index.shortcuts import RARE, damping

AUDIENCES_KEPT = 4  # sets of visible texts, whose statistics are kept
TERMS_KEPT = 8192  # with their places, and for each audience with the numbers of their holders

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Found:
    """Where some terms' postings lie: a row for each segment, and a column for each term."""

    segments: list[int]
    ids: Numbers
    chunk_starts: Numbers
    chunk_stops: Numbers
    page_starts: Numbers
    page_stops: Numbers
    rows: Numbers  # of the shortcuts

    def only(self, segments: list[int], terms: Mask) -> "Found":
        tables = self.chunk_starts, self.chunk_stops, self.page_starts, self.page_stops, self.rows
        return Found(segments, self.ids[terms], *(table[segments][:, terms] for table in tables))


class Audience:
    """The statistics of the texts that somebody sees."""

    def __init__(self, segments: Sequence[Segment], visible: Mask) -> None:
        self._levels = [
            _Level([one.chunks for one in segments], visible),
            _Level([one.pages for one in segments], visible),
        ]
        self.chunk_damping, self.page_damping = (level.damping for level in self._levels)
        self.mean_lengths = np.array([level.mean_length for level in self._levels])

    def rarities(self, found: Found) -> tuple[Scores, Scores]:
        """Each term's inverse frequency among the chunks, and among the pages."""
        chunks, pages = self._levels
        return (
            chunks.rarity(found.ids, found.chunk_starts, found.chunk_stops),
            pages.rarity(found.ids, found.page_starts, found.page_stops),
        )


class _Level:
    """Chunks or pages."""

    def __init__(self, segments: Sequence[Postings], visible: Mask) -> None:
        among = np.repeat(visible, _joined(segment.sizes for segment in segments))
        lengths = _joined(segment.lengths for segment in segments)
        self._count = max(int(among.sum()), 1)
        self.mean_length = max(int(lengths[among].sum()), 1) / self._count
        self.damping = np.where(among, damping(lengths, self.mean_length), np.inf)

        seen = np.split(among, np.cumsum([len(segment.lengths) for segment in segments]))[:-1]
        self._is_whole = np.array([own.all() for own in seen], bool)
        self._in_part = [(n, segments[n].chunks, own) for n, own in enumerate(seen) if own.any() and not own.all()]
        self._counted: dict[int, int] = {}  # in the segments that are seen in part, which takes reading their postings

    def rarity(self, ids: Numbers, starts: Numbers, stops: Numbers) -> Scores:
        holders = (stops - starts)[self._is_whole].sum(axis=0)
        if self._in_part:
            holders += np.array(list(map(self._holders_in_part, ids.tolist(), starts.T, stops.T)), np.int64)
        # Unlike Okapi's, this rarity stays above 0 for a term that half of the chunks have.
        return np.log((self._count + 1) / np.maximum(holders, 1))

    def _holders_in_part(self, term: int, starts: Numbers, stops: Numbers) -> int:
        if (count := self._counted.get(term)) is None:
            if len(self._counted) >= TERMS_KEPT:
                self._counted.clear()
            spans = list(map(slice, starts.tolist(), stops.tolist()))
            lists = ((own, holders[spans[n]]) for n, holders, own in self._in_part if spans[n].stop > spans[n].start)
            count = self._counted[term] = sum(int(np.count_nonzero(own.take(holders))) for own, holders in lists)
        return count


class Bm25:
    """Texts, chunks and pages are numbered through all the segments. A text is a chunk set."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments  # which keeps them open for the next release
        self.first_chunks = np.cumsum([0, *(len(segment.chunks.lengths) for segment in segments)])
        self.first_pages = np.cumsum([0, *(len(segment.pages.lengths) for segment in segments)])
        self._offsets: list[int] = self.first_chunks.tolist()
        self._first_texts = np.cumsum([0, *(len(segment.chunks.sizes) for segment in segments)])
        self.sizes = _joined(segment.chunks.sizes for segment in segments)  # of each text, in chunks
        self.page_counts = _joined(segment.pages.sizes for segment in segments)
        self.starts = np.append(0, np.cumsum(self.sizes))
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)
        page_sizes = _joined(segment.page_sizes for segment in segments)
        self.page_starts = np.append(0, np.cumsum(page_sizes))
        self.page = np.repeat(np.arange(len(page_sizes), dtype=np.int32), page_sizes)  # of each chunk
        self.mean_lengths = np.array([segment.mean_lengths for segment in segments]).reshape(-1, 2)
        self._places: dict[int, Numbers] = {}  # of the terms that were last asked for
        self._audiences = lru_cache(AUDIENCES_KEPT)(lambda visible: Audience(segments, np.frombuffer(visible, bool)))

    def audience(self, visible: Mask) -> Audience:
        return self._audiences(visible.tobytes())

    def find(self, terms: Sequence[str]) -> Found:
        """Finding a term in every segment takes longer than reading a rare one's postings, so it is remembered."""
        ids = list(map(term_id, terms))
        places = {term: self._places.get(term) for term in ids}
        if new := [term for term, known in places.items() if known is None]:
            if len(self._places) >= TERMS_KEPT:
                self._places.clear()
            found = dict(zip(new, self._look_up(np.array(new, np.int64)), strict=True))
            places |= found
            self._places |= found
        tables = np.array([places[term] for term in ids], np.int64).reshape(len(ids), 5, len(self.segments))
        return Found(list(range(len(self.segments))), np.array(ids, np.int64), *tables.transpose(1, 2, 0))

    def _look_up(self, ids: Numbers) -> Numbers:
        """For each term, the five tables of `Found`, each with a place for every segment."""
        count, sought = len(ids), np.concatenate([ids, ids + 1])  # its postings end where the next term's begin
        chunks, pages, rows = np.zeros((3, len(self.segments), 2 * count), np.int64)
        for number, segment in enumerate(self.segments):
            places = segment.chunks.terms.searchsorted(sought)
            chunks[number], pages[number] = segment.chunks.starts.take(places), segment.pages.starts.take(places)
            rows[number] = segment.shortcuts.rows.take(places)
        held = np.where(chunks[:, count:] > chunks[:, :count], rows[:, :count], RARE)
        return np.array([*np.hsplit(chunks, 2), *np.hsplit(pages, 2), held]).transpose(2, 0, 1)

    def page_of(self, chunk: int) -> int:
        return int(self.page[chunk])

    def page_number(self, chunk: int) -> int:
        """Within its document."""
        index, own = self._locate(chunk)
        return int(self.segments[index].chunks.pages[own])

    def holders(self, term: str, texts: Mask) -> Numbers:
        """The chunks of these texts that have the term, in order."""
        found = _joined(own + self._offsets[number] for _, number, own in self._lists([term], texts))
        return found[texts[self.owner[found]]]

    def occurring(self, terms: Iterable[str], texts: Mask) -> set[str]:
        """Those of the terms that one of these texts has."""
        found: set[str] = set()
        for term, number, own in self._lists(list(terms), texts):
            if term not in found and texts[self.owner[self._offsets[number] :][own]].any():
                found.add(term)
        return found

    def _lists(self, terms: Sequence[str], texts: Mask) -> Iterator[tuple[str, int, NDArray[np.int32]]]:
        """Each term's holders in each segment that has some of these texts, with the segment's number."""
        found, segments = self.find(terms), self.segments_with(texts)
        starts, stops = found.chunk_starts[segments], found.chunk_stops[segments]
        for place, column in np.argwhere(stops > starts).tolist():
            holders = self.segments[segments[place]].chunks.chunks[starts[place, column] : stops[place, column]]
            yield terms[column], segments[place], holders

    def chunks_of(self, texts: Mask) -> Numbers:
        return ranges(self.starts[:-1][texts], self.starts[1:][texts])

    def _locate(self, chunk: int) -> tuple[int, int]:
        """Its segment, and its number there."""
        index = bisect_right(self._offsets, chunk) - 1
        return index, chunk - self._offsets[index]

    def segments_with(self, texts: Mask) -> list[int]:
        return np.flatnonzero(np.logical_or.reduceat(texts, self._first_texts[:-1])).tolist()


def ranges(starts: Numbers, stops: Numbers) -> Numbers:
    """The numbers from each start up to its stop."""
    sizes = stops - starts
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def _ids(terms: Sequence[str]) -> Numbers:
    return np.array(list(map(term_id, terms)), np.int64)


def _joined(arrays: Iterable[NDArray[Any]]) -> Numbers:
    return np.concatenate([np.zeros(0, np.int64), *arrays])
