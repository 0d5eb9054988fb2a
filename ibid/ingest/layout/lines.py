"""A page's printed lines: words on one baseline, parted where a gutter runs between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from ibid.pdf.geometry import Word, line_text

# Distances, in ems.
GUTTER = 0.7  # that stay white through several lines
STYLE_GAP = 1.0  # between words of different sizes or baselines that belong to different things
SIDE_GAP = 4.0  # between two things that only happen to share a line
MARKER_GAP = 7.0  # after a bullet or number in the margin
SAME_LINE = 0.45
ALIGNED = 0.15
ALIGNED_IN_SCAN = 0.5
INDENT = 2.5  # by which a column's lines may start behind its edge
LONE_GAP = 1.5  # between two phrases, in a line whose other spaces are ordinary
CLEAR_GAP = 1.8  # wider than any space

WIDER_THAN_SPACE = 1.3  # times a line's usual space
EDGE_LINES = 3  # that start at a column's edge; one more if some are indented
FIRM_EDGE_LINES = 6
PHRASE = 3  # words
BAND = 4  # points; rows are looked up by their height in such steps

MARKER = re.compile(
    r"(?i)[^\w\s]|[(（\[]?(?:\d{1,2}(?:\.\d+)*|[a-z](?:\.\d+)*|[ivx]+|[一二三四五六七八九十]+)[.、)）\]]?|\[\d{3}\]|\d{3}\."
    r"|(?:item|note) \d+[a-c]?\.?|[⁰-⁾¹²³]+"
)
_TO_PAGE = re.compile(r"\.{4} ?(?:\d{1,3}|\([^()]+\))$")
_TO_SQUARE = re.compile(r"\.{3} ?[A-Z]\d\d?$")  # of a map
_ENTRY = re.compile(r"[^.]*[A-Za-z]{3}[^.]*\.{4}")


@dataclass(slots=True, eq=False)
class PrintedLine:
    words: list[Word]
    text: str
    x0: float
    x1: float
    y: float
    size: float
    bold: bool
    scanned: bool

    @classmethod
    def of(cls, words: list[Word]) -> Self:
        main = max(words, key=lambda word: len(word.text))
        x0, x1 = words[0].x0, max(word.x1 for word in words)
        bold = all(word.bold for word in words if len(word.text) > 1) and main.bold
        return cls(words, line_text(words), x0, x1, main.y, main.size, bold, main.confidence is not None)

    @property
    def ems(self) -> float:
        return (self.x1 - self.x0) / self.size


class _Edge(NamedTuple):
    """Where the lines of a column start, and between which heights nothing crosses the white before them."""

    x: float
    top: float
    bottom: float
    firm: bool  # so many start there that the white is no river of loose spaces


def printed_lines(words: list[Word]) -> list[PrintedLine]:
    """From top to bottom. Sideways words are left out."""
    rows = _rows([word for word in words if not word.turned])
    edges = list(_column_edges(rows))
    lines = [PrintedLine.of(piece) for row in rows for piece in _pieces(row, edges)]
    return sorted(lines, key=lambda line: (line.y, line.x0))


def _rows(words: list[Word]) -> list[list[Word]]:
    """Each word follows its neighbour on the left, so columns need not share their baselines."""
    rows: list[list[Word]] = []
    ending_at: dict[int, list[int]] = defaultdict(list)
    for word in sorted(words, key=lambda word: word.x0):
        y, reach = word.y, SAME_LINE * word.size + 1
        bands = range(int((y - reach) // BAND), int((y + reach) // BAND) + 1)
        near = [index for band in bands for index in ending_at[band] if _can_follow(rows[index], word)]
        if near:
            index = max(near, key=lambda index: rows[index][-1].x1 - 2 * abs(rows[index][-1].y - y))
            ending_at[int(rows[index][-1].y // BAND)].remove(index)
            rows[index].append(word)
        else:
            index = len(rows)
            rows.append([word])
        ending_at[int(y // BAND)].append(index)
    return rows


def _can_follow(row: list[Word], word: Word) -> bool:
    last = row[-1]
    size = max(last.size, word.size)
    gap, shift = (word.x0 - max(other.x1 for other in row[-2:])) / size, abs(word.y - last.y) / size
    if shift >= SAME_LINE or gap > MARKER_GAP:
        return False
    if gap <= STYLE_GAP or _is_marker(row):
        return True
    alike = word.confidence is not None or (shift < ALIGNED and min(last.size, word.size) > 0.9 * size)
    return gap <= SIDE_GAP and (alike or _is_marker([word]))


def _is_marker(words: list[Word]) -> bool:
    return len(words) <= 3 and bool(MARKER.fullmatch(line_text(words)))


def _column_edges(rows: list[list[Word]]) -> Iterator[_Edge]:
    after_gaps = [b for row in rows for a, b in pairwise(row) if b.x0 - a.x1 >= GUTTER * b.size]
    if not after_gaps:
        return
    starts = [*after_gaps, *(row[0] for row in rows)]
    x0, x1, y = np.array([(word.x0, word.x1, word.y) for row in rows for word in row]).T
    start_x, start_y = np.array([(word.x0, word.y) for word in starts]).T
    for aligned in _aligned(starts):
        x, size = aligned[0].x0, min(word.size for word in aligned)
        crossing = (x0 < x - ALIGNED * size) & (x1 > x - GUTTER * size)
        walls = np.concatenate(([-np.inf], np.sort(y[crossing]), [np.inf]))
        indented = start_y[(start_x >= x) & (start_x < x + INDENT * size)]
        nearby = np.bincount(walls.searchsorted(indented), minlength=len(walls))
        for below, flush in Counter(walls.searchsorted([word.y for word in aligned]).tolist()).items():
            if flush >= EDGE_LINES or nearby[below] > EDGE_LINES:
                yield _Edge(x, walls[below - 1], walls[below], flush >= FIRM_EDGE_LINES)


def _aligned(starts: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    for word in sorted(starts, key=lambda word: word.x0):
        tolerance = (ALIGNED if word.confidence is None else ALIGNED_IN_SCAN) * word.size
        if not groups or word.x0 - groups[-1][0].x0 > tolerance:
            groups.append([])
        groups[-1].append(word)
    return groups


def _pieces(row: list[Word], edges: list[_Edge]) -> list[list[Word]]:
    ends = accumulate((word.x1 for word in row), max)
    gaps = [(word.x0 - end) / word.size for word, end in zip(row[1:], ends, strict=False)]
    wide = sum(gap >= GUTTER for gap in gaps)
    # Spaces are as wide as a gutter in typewriter type, and in lines that are justified loosely.
    narrowest = min(max(GUTTER, WIDER_THAN_SPACE * median(gaps or [0])), CLEAR_GAP)
    is_led = any("..." in word.text for word in row)
    pieces = [[row[0]]]
    for index, (left, right) in enumerate(pairwise(row), 1):
        gap = gaps[index - 1]
        at_gutter = gap >= GUTTER and any(
            left.x1 < edge.x <= right.x0 and edge.top < right.y < edge.bottom and (edge.firm or gap >= narrowest)
            for edge in edges
        )
        between_phrases = gap >= LONE_GAP and wide == 1 and min(index, len(row) - index) >= PHRASE
        between_entries = is_led and _ends_entry(line_text(row[:index]), line_text(row[index:]))
        if (at_gutter or between_phrases or between_entries) and not _leads_on(pieces[-1]):
            pieces.append([])
        pieces[-1].append(right)
    return pieces


def _ends_entry(before: str, after: str) -> bool:
    """Lists with leaders may stand a space apart. A number after leaders could be an amount, with more to follow."""
    return bool(_TO_SQUARE.search(before) or (_TO_PAGE.search(before) and _ENTRY.match(after)))


def _leads_on(words: list[Word]) -> bool:
    """A marker belongs to what follows it, and dots lead to an entry's page."""
    return _is_marker(words) or "".join(word.text for word in words[-3:]).endswith(("...", "…"))
