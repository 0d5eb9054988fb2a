"""Rules that touch each other, and the rooms that they enclose."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ibid.document import Box
from ibid.pdf.geometry import Rule, Word

REACH = 3.0  # points by which a rule may stop short of the one it meets
MIN_CELL = 4.5  # points; rules closer than this are one double rule
MIN_DRAWN = 0.6  # of a cell's side, for a rule to close it


class Span(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int


Held = dict[Span, list[Word]]


@dataclass(frozen=True)
class Lattice:
    """It may be open at its sides, and at the page break."""

    across: list[Rule]
    down: list[Rule]

    @cached_property
    def xs(self) -> list[float]:
        return _edges(self.down, self.across)

    @cached_property
    def ys(self) -> list[float]:
        return _edges(self.across, self.down)

    @property
    def box(self) -> Box:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]

    def plus(self, across: list[Rule], down: list[Rule]) -> "Lattice":
        return Lattice(self.across + across, self.down + down) if across or down else self

    def room(self, span: Span) -> Box:
        xs, ys = self.xs, self.ys
        return xs[span.column], ys[span.row], xs[span.column + span.columns], ys[span.row + span.rows]

    def held(self, words: list[Word]) -> Held:
        """The words in each room that has some."""
        held: Held = defaultdict(list)
        box = self.box
        for word in words:
            if word.is_in(box):
                held[self.owners[_place(self.ys, word.y), _place(self.xs, word.x)]].append(word)
        return dict(held)

    @cached_property
    def owners(self) -> dict[tuple[int, int], Span]:
        """For each place, the rectangle without inner rules that it belongs to."""
        above, left = _drawn(self.across, self.ys, self.xs), _drawn(self.down, self.xs, self.ys)
        owners: dict[tuple[int, int], Span] = {}
        height, width = len(self.ys) - 1, len(self.xs) - 1
        for row in range(height):
            for column in range(width):
                if (row, column) in owners:
                    continue
                stop = column + 1
                while stop < width and not left[stop][row] and (row, stop) not in owners:
                    stop += 1
                end = row + 1
                while end < height and not any([*above[end][column:stop], *(r[end] for r in left[column + 1 : stop])]):
                    end += 1
                span = Span(row, column, end - row, stop - column)
                owners.update({(r, c): span for r in range(row, end) for c in range(column, stop)})
        return owners


def find_lattices(horizontals: list[Rule], verticals: list[Rule]) -> list[Lattice]:
    if not horizontals or not verticals:
        return []
    h, v = np.array(horizontals)[:, None, :], np.array(verticals)[None, :, :]
    touch = (v[..., 0] >= h[..., 1] - REACH) & (v[..., 0] <= h[..., 2] + REACH)
    touch &= (h[..., 0] >= v[..., 1] - REACH) & (h[..., 0] <= v[..., 2] + REACH)
    lattices, left = [], touch.any(axis=0)
    while left.any():
        down = np.arange(len(verticals)) == left.argmax()
        while (grown := touch[across := touch[:, down].any(axis=1)].any(axis=0)).sum() > down.sum():
            down = grown
        left &= ~down
        lattices.append(
            Lattice([horizontals[i] for i in np.flatnonzero(across)], [verticals[i] for i in np.flatnonzero(down)])
        )
    return [lattice for lattice in lattices if len(lattice.xs) > 1 and len(lattice.ys) > 1]


def _place(edges: list[float], at: float) -> int:
    return min(bisect_right(edges, at), len(edges) - 1) - 1


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    edges: list[float] = []
    for at in sorted(rule.at for rule in rules):
        if not edges or at - edges[-1] >= MIN_CELL:
            edges.append(at)
    low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [low] * (edges[0] - low > 2 * MIN_CELL) + edges + [high] * (high - edges[-1] > 2 * MIN_CELL)


def _drawn(rules: list[Rule], levels: list[float], stops: list[float]) -> list[list[bool]]:
    """For each level and each stretch between stops, whether a rule runs there."""
    drawn = [[False] * (len(stops) - 1) for _ in levels]
    for rule in rules:
        level = drawn[max(bisect_right(levels, rule.at + 0.01) - 1, 0)]
        for index, (start, end) in enumerate(pairwise(stops)):
            level[index] |= min(rule.end, end) - max(rule.start, start) > MIN_DRAWN * (end - start)
    return drawn
