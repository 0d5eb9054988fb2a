"""Tables whose cells are drawn."""

from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise

import numpy as np

from ibid.document import Box
from ibid.ingest.tables.grid import Grid, GridCell, fills, make_cell, spread
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.geometry import Rule, Word, group_lines, line_text
from ibid.text.numbers import is_wrapped_number

REACH = 3.0  # points by which a rule may stop short of the one it meets
MIN_CELL = 4.5  # points; rules closer than this are one double rule
MAX_RULES = 1500  # more are a drawing

Span = tuple[int, int, int, int]  # first row, first column, rows, columns


def ruled_grids(words: list[Word], horizontals: list[Rule], verticals: list[Rule]) -> list[Grid]:
    verticals = [rule for rule in verticals if rule.end - rule.start > MIN_CELL]
    if not verticals or len(horizontals) + len(verticals) > MAX_RULES:
        return []
    grids = []
    # Inner lattices first, so that a frame around the page does not take a table's words.
    for across, down in sorted(
        _lattices(horizontals, verticals), key=lambda rules: max(r.end - r.start for r in rules[1])
    ):
        if grid := _grid(words, across, down):
            grids.append(grid)
            taken = set(grid.words)
            words = [word for word in words if word not in taken]
    return grids


def _lattices(horizontals: list[Rule], verticals: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """Sets of rules that touch each other."""
    if not horizontals:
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
            ([horizontals[i] for i in np.flatnonzero(across)], [verticals[i] for i in np.flatnonzero(down)])
        )
    return lattices


def _grid(words: list[Word], across: list[Rule], down: list[Rule]) -> Grid | None:
    # A table may be open at its sides, and at the page break.
    xs = _edges([rule.at for rule in down], min(r.start for r in across), max(r.end for r in across))
    ys = _edges([rule.at for rule in across], min(r.start for r in down), max(r.end for r in down))
    if len(xs) < 3 or len(ys) < 2:
        return None
    inside = [word for word in words if word.is_in((xs[0], ys[0], xs[-1], ys[-1]))]
    owner = _spans(xs, ys, across, down)
    held: dict[Span, list[Word]] = defaultdict(list)
    for word in inside:
        held[
            owner[min(bisect_right(ys, word.y), len(ys) - 1) - 1, min(bisect_right(xs, word.x), len(xs) - 1) - 1]
        ].append(word)
    spans = set(owner.values())
    rooms = {span: (xs[span[1]], ys[span[0]], xs[span[1] + span[3]], ys[span[0] + span[2]]) for span in spans}
    if len({span[1] for span in held}) < (2 if len(ys) > 3 else 1) or _lacks_columns(held):
        return None

    cuts = {y for row in range(len(ys) - 1) for y in _unruled_rows(row, held, rooms)}
    pieces: list[tuple[Box, list[Word]]] = []
    for span in spans:
        x0, top, x1, bottom = rooms[span]
        inner = sorted(y for y in cuts if top < y < bottom) if span[2] == 1 else []
        for y0, y1 in pairwise([top, *inner, bottom]):
            pieces.append(((x0, y0, x1, y1), [word for word in held.get(span, ()) if not inner or y0 <= word.y < y1]))
    return _compact(pieces, inside)


def _edges(drawn: list[float], low: float, high: float) -> list[float]:
    edges: list[float] = []
    for at in sorted(drawn):
        if not edges or at - edges[-1] >= MIN_CELL:
            edges.append(at)
    return [low] * (edges[0] - low > 2 * MIN_CELL) + edges + [high] * (high - edges[-1] > 2 * MIN_CELL)


def _spans(xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]) -> dict[tuple[int, int], Span]:
    """For each place of the lattice, the rectangle without inner rules that it belongs to."""
    below, right = _drawn(across, ys, xs), _drawn(down, xs, ys)
    owner: dict[tuple[int, int], Span] = {}
    height, width = len(ys) - 1, len(xs) - 1
    for row in range(height):
        for column in range(width):
            if (row, column) in owner:
                continue
            stop = column + 1
            while stop < width and not right[stop][row] and (row, stop) not in owner:
                stop += 1
            end = row + 1
            while (
                end < height and not any(below[end][column:stop]) and not any(r[end] for r in right[column + 1 : stop])
            ):
                end += 1
            span = row, column, end - row, stop - column
            owner.update({(r, c): span for r in range(row, end) for c in range(column, stop)})
    return owner


def _drawn(rules: list[Rule], levels: list[float], stops: list[float]) -> list[list[bool]]:
    """For each level and each stretch between stops, whether a rule runs there."""
    drawn = [[False] * (len(stops) - 1) for _ in levels]
    for rule in rules:
        level = drawn[max(bisect_right(levels, rule.at + 0.01) - 1, 0)]
        for index, (start, end) in enumerate(pairwise(stops)):
            level[index] |= min(rule.end, end) - max(rule.start, start) > 0.6 * (end - start)
    return drawn


def _lacks_columns(held: dict[Span, list[Word]]) -> bool:
    """Whether amounts stand side by side within cells: then the rules frame columns, and do not separate them."""
    crowded = amounts = 0
    for words in held.values():
        for line in (
            group_lines(words) if any(word.text[-1].isdigit() or word.text[-1] in ")%" for word in words) else ()
        ):
            phrases = split_phrases(line) if len(line) > 1 else []
            count = (
                sum(phrase.kind is Kind.AMOUNT for phrase in phrases)
                if phrases
                else kind_of(line[0].text) is Kind.AMOUNT
            )
            apart = any(b.x0 - a.x1 > a.size and b.kind is Kind.AMOUNT for a, b in pairwise(phrases))
            amounts += count
            crowded += count if apart else 0
    return crowded >= 4 and crowded > 0.3 * amounts


def _unruled_rows(row: int, held: dict[Span, list[Word]], rooms: dict[Span, Box]) -> list[float]:
    """Where to cut a drawn row that holds several printed ones, each with its label and amounts."""
    cells = {span: group_lines(words) for span, words in held.items() if span[0] == row and span[2] == 1}
    stacks = []
    for span, lines in cells.items():
        if len(lines) > 1:
            texts = [line_text(line) for line in lines]
            wrapped = any(
                is_wrapped_number(a, b, filled=fills(line, rooms[span]))
                for (a, b), line in zip(pairwise(texts), lines, strict=False)
            )
            kinds = [kind_of(text) for text in texts]
            if not wrapped and Kind.AMOUNT in kinds and all(kind in (Kind.AMOUNT, Kind.BLANK) for kind in kinds):
                stacks.append(lines)
    if not stacks:
        return []
    labels = cells[min(cells, key=lambda span: span[1])]
    if len(labels) < max(map(len, stacks)):
        return []
    # Every line of the labels is a row, unless it continues in the next.
    room = rooms[min(cells, key=lambda span: span[1])]
    levels = [line[0].y for stack in stacks for line in stack]
    return [
        (above[0].y + below[0].y) / 2
        for above, below in pairwise(labels)
        if not fills(above, room)
        or all(any(abs(y - line[0].y) < 0.4 * line[0].size for y in levels) for line in (above, below))
    ]


def _compact(pieces: list[tuple[Box, list[Word]]], words: list[Word]) -> Grid | None:
    """Build the grid without the slivers that misaligned rules leave, and without rows that are wholly empty."""
    size = sorted(word.size for word in words)[len(words) // 2]
    xs = _needed({(room[0], room[2], bool(held)) for room, held in pieces}, 1.2 * size)
    ys = _needed({(room[1], room[3], bool(held)) for room, held in pieces}, float("inf"))
    placed: dict[tuple[int, int], GridCell] = {}
    for room, held in pieces:
        columns = [i for i, x in enumerate(xs[:-1]) if room[0] <= x < room[2]]
        rows = [i for i, y in enumerate(ys[:-1]) if room[1] <= y < room[3]]
        if columns and rows:
            placed[rows[0], columns[0]] = make_cell(held, room, rowspan=len(rows), colspan=len(columns))
    return Grid(spread(placed, xs, ys), xs, ruled=True, words=words) if len(xs) > 2 else None


def _needed(extents: set[tuple[float, float, bool]], wide: float) -> list[float]:
    """The edges at which some text starts, or a blank column wider than `wide` does."""
    starts = {start for start, end, has_text in extents if has_text or end - start > wide}
    return [*sorted(starts), max(end for _, end, _ in extents)]
