"""BM25 over the chunks of a release, and over its pages, with the release's own statistics.

A question's terms have about as many postings as the release has chunks. They are scored one segment at a time, so
that the work stays in the processor's cache.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.index.postings import Postings, term_id
from ibid.index.segments import Segment

K1, B = 1.2, 0.75
AUDIENCES_KEPT = 4  # sets of visible texts, whose statistics are kept

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Scored:
    chunks: Scores  # 0 without any of the terms
    peaks: Scores  # of each text, its best chunk's
    rarity: dict[str, float]  # each term's inverse document frequency


class _Level:
    """Chunks or pages, numbered through all the segments."""

    def __init__(self, segments: Sequence[Postings]) -> None:
        self.segments = segments
        self.offsets: list[int] = np.cumsum([0, *(len(segment.lengths) for segment in segments)]).tolist()
        self.sizes = _joined(segment.sizes for segment in segments)
        self._statistics = lru_cache(AUDIENCES_KEPT)(self._measure)

    def _measure(self, visible: bytes) -> tuple[Mask, int, Scores]:
        """Which exist, how many, and what each one's length adds to the divisor of a count."""
        among = np.repeat(np.frombuffer(visible, bool), self.sizes)
        lengths = _joined(segment.lengths for segment in self.segments)
        count, total = max(int(among.sum()), 1), max(int(lengths[among].sum()), 1)
        return among, count, np.where(among, K1 * (1 - B + B * lengths * (count / total)), np.inf)

    def prepare(self, terms: Numbers, visible: Mask) -> "_Query":
        among, count, damping = self._statistics(visible.tobytes())
        spans = [segment.spans(terms) for segment in self.segments]
        holders = np.zeros(len(terms))
        for segment, found, start in zip(self.segments, spans, self.offsets, strict=False):
            own = among[start : start + len(segment.lengths)]
            if own.all():
                holders += [span.stop - span.start for span in found]
            elif own.any():
                holders += [np.count_nonzero(own.take(segment.chunks[span])) for span in found]
        # Unlike Okapi's, this rarity stays above 0 for a term that half of the chunks have.
        return _Query(self, spans, np.log((count + 1) / np.maximum(holders, 1)), damping)


@dataclass(frozen=True)
class _Query:
    level: _Level
    spans: list[list[slice]]  # in each segment, of each term
    rarity: Scores
    damping: Scores

    def score(self, index: int, weights: Scores) -> Scores:
        segment, spans = self.level.segments[index], self.spans[index]
        holders = np.concatenate([segment.chunks[span] for span in spans], dtype=np.intp)
        shares = np.concatenate([segment.counts[span] for span in spans], dtype=np.float64)
        divisors = self.damping[self.level.offsets[index] :].take(holders)
        divisors += shares
        shares /= divisors
        shares *= np.repeat(weights * self.rarity * (K1 + 1), [span.stop - span.start for span in spans])
        return np.bincount(holders, shares, len(segment.lengths)).astype(np.float64, copy=False)


class Bm25:
    """Texts, chunks and pages are numbered through all the segments. A text is a chunk set."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments  # which keeps them open for the next release
        self._chunks, self._pages = _Level([s.chunks for s in segments]), _Level([s.pages for s in segments])
        self._page_in_segment = [segment.page_of_chunks for segment in segments]
        self._first_texts = np.cumsum([0, *(len(segment.chunks.sizes) for segment in segments)])
        self.sizes = self._chunks.sizes
        self.starts = np.append(0, np.cumsum(self.sizes))
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def page_of(self, chunk: int) -> int:
        index, own = self._locate(chunk)
        return int(self._page_in_segment[index][own]) + self._pages.offsets[index]

    def page_number(self, chunk: int) -> int:
        """Within its document."""
        index, own = self._locate(chunk)
        return int(self._chunks.segments[index].pages[own])

    def score(self, weights: Mapping[str, float], visible: Mask, wanted: Mask, page_share: float) -> Scored:
        """Only the `visible` texts exist, for the statistics too. Those not `wanted` may be left at 0."""
        terms = sorted(weights)
        factors = np.array([weights[term] for term in terms], np.float64)
        chunks, pages = (level.prepare(_ids(terms), visible) for level in (self._chunks, self._pages))
        scores, peaks = np.zeros(len(self.owner)), np.zeros(len(self.sizes))
        for index in self._segments_with(wanted) if terms else ():
            own = chunks.score(index, factors)
            mixed = scores[self._chunks.offsets[index] : self._chunks.offsets[index + 1]]
            np.take(page_share * pages.score(index, factors), self._page_in_segment[index], out=mixed, mode="clip")
            mixed *= own > 0
            mixed += (1 - page_share) * own
            texts = np.flatnonzero(self._chunks.segments[index].sizes) + self._first_texts[index]
            peaks[texts] = np.maximum.reduceat(mixed, self.starts[texts] - self._chunks.offsets[index])
        return Scored(scores, peaks, dict(zip(terms, chunks.rarity.tolist(), strict=True)))

    def holders(self, term: str, texts: Mask) -> Numbers:
        """The chunks of these texts that have the term, in order."""
        ids, level = _ids([term]), self._chunks
        found = _joined(
            level.segments[index].chunks[level.segments[index].spans(ids)[0]] + level.offsets[index]
            for index in self._segments_with(texts)
        )
        return found[texts[self.owner[found]]]

    def occurring(self, terms: Iterable[str], texts: Mask) -> set[str]:
        """Those of the terms that one of these texts has."""
        sought, found = list(terms), set()
        for index in self._segments_with(texts):
            segment, owners = self._chunks.segments[index], self.owner[self._chunks.offsets[index] :]
            found |= {
                term
                for term, span in zip(sought, segment.spans(_ids(sought)), strict=True)
                if span.stop > span.start and texts[owners[segment.chunks[span]]].any()
            }
            if not (sought := [term for term in sought if term not in found]):
                break
        return found

    def terms_in(self, chunk: int, terms: Sequence[str]) -> list[str]:
        index, number = self._locate(chunk)
        segment, own = self._chunks.segments[index], np.int32(number)
        lists = (segment.chunks[span] for span in segment.spans(_ids(terms)))
        return [
            term
            for term, holders in zip(terms, lists, strict=True)
            if (place := holders.searchsorted(own)) < len(holders) and holders[place] == own
        ]

    def chunks_of(self, texts: Mask) -> Numbers:
        sizes = self.sizes[texts]
        return np.repeat(self.starts[:-1][texts] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())

    def _locate(self, chunk: int) -> tuple[int, int]:
        """Its segment, and its number there."""
        index = bisect_right(self._chunks.offsets, chunk) - 1
        return index, chunk - self._chunks.offsets[index]

    def _segments_with(self, texts: Mask) -> list[int]:
        return np.flatnonzero(np.logical_or.reduceat(texts, self._first_texts[:-1])).tolist()


def _ids(terms: Sequence[str]) -> Numbers:
    return np.array(list(map(term_id, terms)), np.int64)


def _joined(arrays: Iterable[NDArray[Any]]) -> Numbers:
    return np.concatenate([np.zeros(0, np.int64), *arrays])
