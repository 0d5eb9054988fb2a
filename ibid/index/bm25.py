"""BM25 over the chunks of a release, and over its pages, with the release's own statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ibid.index.postings import Postings, term_id

K1, B = 1.2, 0.75

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Scored:
    chunks: Scores
    pages: Scores  # for each chunk, the score of its page
    matched: Scores  # for each chunk, the weight and rarity of the terms that it has, however often
    rarity: dict[str, float]  # each term's inverse document frequency


class Bm25:
    """Chunks are numbered through all the segments."""

    def __init__(self, segments: Sequence[Postings]) -> None:
        self._segments = segments
        self._offsets = np.cumsum([0, *(len(segment.lengths) for segment in segments)])
        self.sizes, self.lengths, self.page_numbers = (
            np.concatenate([np.zeros(0, np.int32), *(getattr(segment, name) for segment in segments)])
            for name in ("sizes", "lengths", "pages")
        )
        self.starts = np.cumsum([0, *self.sizes])
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.page = (
            np.cumsum(np.diff(self.page_numbers, prepend=0).astype(bool) | np.diff(self.owner, prepend=-1).astype(bool))
            - 1
        )
        self._page_lengths = np.bincount(self.page, self.lengths)

    def holders(self, term: str) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
        found = [segment.find(term_id(term)) for segment in self._segments]
        chunks = [
            np.zeros(0, np.int64),
            *(own + offset for (own, _), offset in zip(found, self._offsets, strict=False)),
        ]
        return np.concatenate(chunks), np.concatenate([np.zeros(0, np.uint16), *(counts for _, counts in found)])

    def score(self, weights: Mapping[str, float], among: Mask) -> Scored:
        """Only the chunks `among` exist, for the statistics too."""
        by_chunk, by_page, rarity = np.zeros(len(self.lengths)), np.zeros(len(self._page_lengths)), {}
        matched = np.zeros(len(self.lengths))
        count = max(int(among.sum()), 1)
        page_count = max(int(np.count_nonzero(np.diff(self.page[among], prepend=-1))), 1)
        total = max(int(self.lengths[among].sum()), 1)
        for term, weight in sorted(weights.items()):
            holders, times = self.holders(term)
            chunks, counts = holders[kept := among[holders]], times[kept].astype(np.float64)
            rarity[term] = _idf(count, len(chunks))
            if len(chunks):
                matched[chunks] += weight * rarity[term]
                by_chunk[chunks] += weight * rarity[term] * _saturated(counts, self.lengths[chunks] * (count / total))
                firsts = np.flatnonzero(np.diff(self.page[chunks], prepend=-1))
                pages = self.page[chunks[firsts]]
                relative = self._page_lengths[pages] * (page_count / total)
                by_page[pages] += (
                    weight * _idf(page_count, len(pages)) * _saturated(np.add.reduceat(counts, firsts), relative)
                )
        return Scored(by_chunk, by_page[self.page], matched, rarity)


def _idf(total: int, holders: int) -> float:
    # Unlike Okapi's, it stays above 0 for a term that half of the chunks have.
    return float(np.log((total + 1) / max(holders, 1)))


def _saturated(counts: Scores, relative_length: Scores) -> Scores:
    return counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_length))
