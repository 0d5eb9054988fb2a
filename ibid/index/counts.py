"""How often a question's terms stand in some chunks, on their pages and in their texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ibid.index.bm25 import Bm25, Numbers, Scores
from ibid.index.postings import Postings, term_id


@dataclass(frozen=True)
class Counts:
    """A row for each term, and a column for each chunk."""

    in_chunk: Scores
    on_page: Scores
    holders: Scores  # how many chunks of its text have the term
    chunk_lengths: Scores
    page_lengths: Scores

    @classmethod
    def of(cls, bm25: Bm25, terms: Sequence[str], chunks: Numbers) -> Self:
        """The chunks are in order."""
        ids, shape = np.array(list(map(term_id, terms)), np.int64), (len(terms), len(chunks))
        counts = cls(np.zeros(shape), np.zeros(shape), np.zeros(shape), np.zeros(len(chunks)), np.zeros(len(chunks)))
        start = 0
        for segment in bm25.segments:
            stop = start + len(segment.chunks.lengths)
            columns = slice(*chunks.searchsorted([start, stop]))
            if len(own := chunks[columns] - start):
                texts, pages = bm25.owner[chunks[columns]], segment.page_of_chunks[own]
                at, after, first, last = _places(
                    segment.chunks, ids, own, own + 1, bm25.starts[texts] - start, bm25.starts[texts + 1] - start
                )
                counts.in_chunk[:, columns] = _between(segment.chunks, at, after)
                counts.on_page[:, columns] = _between(segment.pages, *_places(segment.pages, ids, pages, pages + 1))
                counts.holders[:, columns] = last - first
                counts.chunk_lengths[columns] = segment.chunks.lengths[own]
                counts.page_lengths[columns] = segment.pages.lengths[pages]
            start = stop
        return counts


def _places(postings: Postings, ids: Numbers, *sought: NDArray[Any]) -> list[Numbers]:
    """Where each of the chunks that are sought is or would be, among each term's postings."""
    needles = np.concatenate(sought).astype(postings.chunks.dtype)  # or else NumPy converts all the postings
    places = np.zeros((len(ids), len(needles)), np.int64)
    for row, span in enumerate(postings.spans(ids)):
        if span.stop > span.start:
            places[row] = postings.chunks[span].searchsorted(needles) + span.start
    return np.hsplit(places, len(sought))


def _between(postings: Postings, at: Numbers, after: Numbers) -> Scores:
    counts, held = np.zeros(at.shape), after > at
    counts[held] = postings.counts[at[held]]
    return counts
