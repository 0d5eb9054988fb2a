"""Paragraphs and reading order from geometry alone: for scans, and for words that the parser left out."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import TypeVar

from ibid.document import Box
from ibid.ingest.tables.stacks import merge_intervals
from ibid.pdf.geometry import Word, box_of, group_lines, is_mostly_right_to_left
from ibid.text import weight

T = TypeVar("T")

COLUMN_GAP = 0.9  # ems that stay white through several lines
SIDE_GAP = 4.0  # ems between two things that only happen to share a line
SHORT_LINE = 2.5  # ems left free by a line that ends its paragraph


def paragraphs(words: list[Word]) -> list[list[Word]]:
    """The words in paragraphs, in reading order."""
    found = [paragraph for column in _columns([w for w in words if not w.turned]) for paragraph in _paragraphs(column)]
    return found + [[word] for word in words if word.turned]


def _columns(words: list[Word]) -> list[list[Word]]:
    """Cut between columns of prose where there are some, and otherwise across at the widest white band."""
    if not words:
        return []
    size = median(word.size for word in words)
    for _, end in merge_intervals([(word.x0, word.x1) for word in words], COLUMN_GAP * size)[:-1]:
        left, right = [word for word in words if word.x1 <= end], [word for word in words if word.x1 > end]
        if _is_prose(left) and _is_prose(right):
            first, second = (right, left) if is_mostly_right_to_left(words) else (left, right)
            return _columns(first) + _columns(second)
    bands = merge_intervals([(word.top, word.bottom) for word in words], 0.8 * size)
    if len(bands) == 1:
        return [words]
    cut = max(pairwise(bands), key=lambda pair: pair[1][0] - pair[0][1])[0][1]
    return _columns([word for word in words if word.y < cut]) + _columns([word for word in words if word.y >= cut])


def _is_prose(words: list[Word]) -> bool:
    lines = group_lines(words)
    return len(lines) >= 3 and median(weight(" ".join(word.text for word in line)) for line in lines) >= 6


def _paragraphs(words: list[Word]) -> list[list[Word]]:
    lines = [piece for line in group_lines(words) for piece in _pieces(line)]
    backwards = is_mostly_right_to_left(words)

    def extent(line: list[Word]) -> tuple[float, float]:
        """Where it starts and ends, in the direction of reading."""
        x0, _, x1, _ = box_of(line)
        return (-x1, -x0) if backwards else (x0, x1)

    start, end = extent(words)
    found = [list(lines[0])]
    for above, below in pairwise(lines):
        a, b, size = extent(above), extent(below), above[0].size
        first = below[-1 if backwards else 0]
        needed = min(first.x1 - first.x0, 6 * size) if backwards or first.text.isascii() else 0
        runs_on = (
            0 < below[0].y - above[0].y < 2.3 * size
            and 0.8 < below[0].size / size < 1.25
            and a[1] + needed > end - SHORT_LINE * size
            and end - start > 12 * size
            and (b[0] < a[0] + 1.2 * size or len(found[-1]) == len(above))
            and all(word.bold for word in above) == all(word.bold for word in below)
        )
        if not runs_on:
            found.append([])
        found[-1] += below
    return found


def _pieces(line: list[Word]) -> list[list[Word]]:
    pieces = [[line[0]]]
    for left, right in pairwise(line):
        if right.x0 - left.x1 > SIDE_GAP * left.size:
            pieces.append([])
        pieces[-1].append(right)
    return pieces


def insert_in_order(ordered: list[T], item: T, box: Callable[[T], Box]) -> None:
    """Put an item after what stands right above it or before it on its line, or else before what stands below."""
    x0, top, x1, bottom = box(item)
    middle = top + min(bottom - top, 10) / 2
    boxes = [box(other) for other in ordered]
    beside = [i for i, b in enumerate(boxes) if b[2] <= x0 + 1 and abs(b[1] - top) < 4 and abs(b[3] - bottom) < 4]
    lane = [i for i, b in enumerate(boxes) if b[0] < x1 and b[2] > x0]
    above = [i for i in lane if boxes[i][1] < middle]
    below = [i for i in lane if boxes[i][1] >= middle]
    if beside:
        position = max(beside, key=lambda i: boxes[i][2]) + 1
    elif above:
        position = max(above, key=lambda i: (round(boxes[i][1]), i)) + 1
    elif below:
        position = min(below, key=lambda i: boxes[i][1])
    else:
        position = sum(b[1] < middle for b in boxes)
    ordered.insert(position, item)


def top_down(ordered: list[T], box: Callable[[T], Box]) -> list[T]:
    """On a page with one column the order is that of the lines, whatever a parser made of it."""
    boxes = [box(item) for item in ordered]
    tall = [b for b in boxes if b[3] - b[1] > 28]
    if any(a[2] <= b[0] and min(a[3], b[3]) - max(a[1], b[1]) > 14 for a in tall for b in tall):
        return ordered
    rows: list[list[T]] = []
    for item in sorted(ordered, key=lambda item: box(item)[1]):
        if not rows or box(item)[1] - box(rows[-1][0])[1] > 4:
            rows.append([])
        rows[-1].append(item)
    return [item for row in rows for item in sorted(row, key=lambda item: box(item)[0])]
