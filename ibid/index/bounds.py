"""For each page, a score that none of its chunks exceeds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.index.bm25 import Audience, Bm25, Found, Scores
from ibid.index.shortcuts import RARE, STEPS, chunks_part

Bounds = NDArray[np.float32]

ROUNDING = 1.001  # more than bounds lose by being summed in 32 bits
_ROOM = np.iinfo(np.uint16).max // STEPS  # for the sum of the whole numbers by which rows are weighed


def page_bounds(bm25: Bm25, audience: Audience, found: Found, in_chunk: Scores, on_page: Scores) -> Bounds:
    """`in_chunk` and `on_page` are what each term adds to a score with a share of 1."""
    bounds = np.zeros(bm25.first_pages[-1], np.float32)
    steps = _worth_of_a_step(bm25, audience, found, in_chunk, on_page)
    _put_frequent(bounds, bm25, found, steps)
    _add_rare(bounds, bm25, found, steps)
    return bounds


def _worth_of_a_step(bm25: Bm25, audience: Audience, found: Found, in_chunk: Scores, on_page: Scores) -> Scores:
    """For each segment and term, at most. A share grows no faster than the mean length by which it is damped."""
    stretch = np.maximum(audience.mean_lengths / bm25.mean_lengths[found.segments], 1)
    part = chunks_part(
        found.chunk_stops - found.chunk_starts,
        np.diff(bm25.first_chunks)[found.segments, None],
        found.page_stops - found.page_starts,
        np.diff(bm25.first_pages)[found.segments, None],
    )
    return np.maximum(in_chunk * stretch[:, :1] / part, on_page * stretch[:, 1:] / (1 - part)) * (ROUNDING / STEPS)


def _put_frequent(bounds: Bounds, bm25: Bm25, found: Found, steps: Scores) -> None:
    """Whole numbers are summed several times faster. They are rounded up, so that a bound stays one."""
    is_frequent = found.rows != RARE
    counts, steps = is_frequent.sum(axis=1), steps * is_frequent
    units = np.maximum(steps.sum(axis=1), 1e-30) / np.maximum(_ROOM - counts, 1)
    kind = np.uint16 if counts.max(initial=0) < _ROOM else np.uint32
    factors, rows = np.ceil(steps / units[:, None]).astype(kind)[is_frequent], found.rows[is_frequent]
    ends = np.cumsum(counts).tolist()
    for number, unit, start, stop in zip(found.segments, units.astype(np.float32), [0, *ends], ends, strict=False):
        if stop > start:
            held = bm25.segments[number].page_bounds.take(rows[start:stop], axis=0).astype(kind)
            held *= factors[start:stop, None]
            own = bounds[bm25.first_pages[number] : bm25.first_pages[number + 1]]
            np.multiply(np.add.reduce(held, axis=0, dtype=kind), unit, out=own)


def _add_rare(bounds: Bounds, bm25: Bm25, found: Found, steps: Scores) -> None:
    places, terms = np.nonzero((found.rows == RARE) & (found.page_stops > found.page_starts))
    if not len(places):
        return
    numbers = np.array(found.segments)[places]
    starts, stops = found.page_starts[places, terms], found.page_stops[places, terms]
    spans = list(zip(numbers.tolist(), map(slice, starts.tolist(), stops.tolist()), strict=True))

    def gathered(arrays: list[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([arrays[number][span] for number, span in spans])

    pages = np.repeat(bm25.first_pages[numbers], stops - starts)
    pages += gathered([segment.pages.chunks for segment in bm25.segments])
    gains = np.repeat(steps[places, terms].astype(np.float32), stops - starts)
    gains *= gathered([segment.shortcuts.bounds for segment in bm25.segments])
    np.add.at(bounds, pages, gains)
