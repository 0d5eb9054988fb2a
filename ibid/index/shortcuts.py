"""What lets a search pass most of a segment's postings by: how much a term can add on each page, at most.

A term's postings are read whole if it is rare. A frequent one has a row of bounds with a place for every page, which
is summed many times faster, and a row of counts with a place for every chunk, which is looked up without a search.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ibid.index.postings import Postings

K1, B = 1.2, 0.75
STEPS = 63  # in which a bound is kept; so few, that a weighted sum of many fits 16 bits
FREQUENT = 1 / 32  # of the chunks
FEW = 64  # postings, for which no row is worth its room
RARE = -1  # in place of a row


@dataclass(frozen=True)
class Shortcuts:
    bounds: NDArray[np.uint8]  # for each of the pages' postings
    rows: NDArray[np.int32]  # for each term, and for a place past the last
    page_bounds: NDArray[np.uint8]  # row after row
    chunk_counts: NDArray[np.uint8]

    @classmethod
    def of(cls, chunks: Postings, pages: Postings) -> Self:
        holders = np.diff(chunks.starts)
        is_frequent = holders >= max(FREQUENT * len(chunks.lengths), FEW)
        is_frequent[chunks.starts.searchsorted(np.flatnonzero(chunks.counts > 255), "right") - 1] = False
        rows = np.append(np.where(is_frequent, np.cumsum(is_frequent) - 1, RARE), RARE).astype(np.int32)
        bounds = _bounds(chunks, pages)
        return cls(bounds, rows, _in_rows(pages, bounds, is_frequent), _in_rows(chunks, chunks.counts, is_frequent))

    def arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]


def damping(lengths: NDArray[Any], mean: float) -> NDArray[np.float64]:
    """What each length adds to the divisor of a count."""
    return K1 * (1 - B + B * lengths / mean)


def mean_length(postings: Postings) -> float:
    return max(int(postings.lengths.sum()), 1) / max(len(postings.lengths), 1)


def chunks_part(in_chunks: NDArray[Any], of_chunks: Any, on_pages: NDArray[Any], of_pages: Any) -> NDArray[np.float64]:
    """How much of a term's bound is its best chunk's, and not its page's: as in a score, by how rare it is in each."""
    among_chunks, among_pages = (
        1 + np.log((count + 1) / np.maximum(holders, 1))
        for holders, count in ((in_chunks, of_chunks), (on_pages, of_pages))
    )
    return among_chunks / (among_chunks + among_pages)


def _bounds(chunks: Postings, pages: Postings) -> NDArray[np.uint8]:
    """Between a term's share on a page and in that page's best chunk, by the segment's own lengths; rounded up."""
    if not len(chunks.chunks):
        return np.zeros(0, np.uint8)
    on_page = _shares(pages)
    in_chunk = np.maximum.reduceat(_shares(chunks), chunks.firsts_on_pages(chunks.page_of_chunks()[chunks.chunks]))
    part = chunks_part(np.diff(chunks.starts), len(chunks.lengths), np.diff(pages.starts), len(pages.lengths))
    on_page += np.repeat(part.astype(np.float32), np.diff(pages.starts)) * (in_chunk - on_page)
    return np.ceil(STEPS * on_page).astype(np.uint8)


def _shares(postings: Postings) -> NDArray[np.float32]:
    counts = postings.counts.astype(np.float32)
    return counts / (counts + damping(postings.lengths, mean_length(postings)).astype(np.float32)[postings.chunks])


def _in_rows(postings: Postings, values: NDArray[Any], is_frequent: NDArray[np.bool_]) -> NDArray[np.uint8]:
    rows = np.zeros((int(is_frequent.sum()), len(postings.lengths)), np.uint8)
    for row, term in zip(rows, np.flatnonzero(is_frequent).tolist(), strict=True):
        span = slice(postings.starts[term], postings.starts[term + 1])
        row[postings.chunks[span]] = values[span]
    return rows.ravel()
