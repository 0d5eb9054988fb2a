"""How often some terms stand in a few chunks of one segment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid.index.bm25 import Found, Numbers
from ibid.index.segments import Segment
from ibid.index.shortcuts import RARE


class LookUp:
    """The rare terms' postings are read once, for all the chunks that a search comes to ask for."""

    def __init__(self, segment: Segment, found: Found, place: int) -> None:
        self._segment = segment
        rows, starts, stops = found.rows[place], found.chunk_starts[place], found.chunk_stops[place]
        self._frequent = (rows != RARE).nonzero()[0]
        self._row_starts = rows[self._frequent, None] * len(segment.chunks.lengths)

        self._rare = ((rows == RARE) & (stops > starts)).nonzero()[0]
        starts, stops, holders = starts[self._rare], stops[self._rare], segment.chunks.chunks
        lists = [holders[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
        self._holders = np.concatenate(lists or [holders[:0]], dtype=np.intp)  # list after list
        self._ends = (stops - starts).cumsum()
        self._shifts = stops - self._ends  # from a place among those to one in the segment

    def fill(self, counts: NDArray[Any], chunks: Numbers) -> None:
        """`counts` has a row for each term, and a column for each of the segment's `chunks`, which are in order."""
        counts[self._frequent] = self._segment.shortcuts.chunk_counts.take(self._row_starts + chunks)
        is_asked = np.zeros(len(self._segment.chunks.lengths), bool)
        is_asked[chunks] = True
        held = is_asked.take(self._holders).nonzero()[0]
        lists, columns = self._ends.searchsorted(held, "right"), chunks.searchsorted(self._holders[held])
        counts[self._rare[lists], columns] = self._segment.chunks.counts.take(held + self._shifts[lists])
