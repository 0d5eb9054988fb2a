"""A table as it stands on one page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ibid.document import Box, Declared, Locator, union
from ibid.pdf.geometry import Word, box_of, group_lines, line_text
from ibid.text import line_joint, normalise
from ibid.text.numbers import amount, is_wrapped_number

FILLED_MARGIN = 1.55  # ems of a cell left free by a line that had to wrap: its padding and less than one character
_LEADER = re.compile(r"(?<=\S) ?(?:\. ?){4,}")


@dataclass(slots=True)
class GridCell:
    box: Box
    raw: str = ""
    text: str = ""
    rowspan: int = 1
    colspan: int = 1
    covered: bool = False  # by another cell's span
    filled: bool = False  # its last line has no room for more
    bold: bool = False
    indent: float = 0
    end: float = 0  # where its text stops
    confidence: float | None = None
    locator: Locator | None = None
    declared: Declared | None = None


@dataclass(slots=True, eq=False)
class Grid:
    rows: list[list[GridCell]]
    edges: list[float]  # of the columns, one more than there are
    ruled: bool
    header_rows: int | None = None  # where the geometry has told
    words: list[Word] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return union(cell.box for row in self.rows for cell in row)


def make_cell(words: Sequence[Word], room: Box, *, rowspan: int = 1, colspan: int = 1) -> GridCell:
    if not words:
        return GridCell(room, rowspan=rowspan, colspan=colspan)
    lines = group_lines(words)
    texts = [line_text(line) for line in lines]
    filled = [fills(line, room) for line in lines]
    text = texts[0]
    for index, line in enumerate(texts[1:]):
        text += cell_joint(text, line, filled=filled[index]) + line
    confidences = [word.confidence for word in words if word.confidence is not None]
    return GridCell(
        box=union([room, box_of(words)]),
        raw="\n".join(texts),
        text=normalise(_LEADER.sub(" ", text)),
        rowspan=rowspan,
        colspan=colspan,
        filled=filled[-1],
        bold=all(word.bold for word in words if not word.script),
        indent=lines[0][0].x0 - room[0],
        end=max(word.x1 for word in words),
        confidence=min(confidences, default=None),
    )


def fills(line: Sequence[Word], room: Box) -> bool:
    size = line[-1].size
    free_right, free_left = room[2] - line[-1].x1, line[0].x0 - room[0]
    return free_right < FILLED_MARGIN * size and free_left < max(FILLED_MARGIN * size, 0.25 * (room[2] - room[0]))


def cell_joint(before: str, after: str, *, filled: bool) -> str:
    """What stands between two lines of a cell. Two numbers always stay two."""
    if is_wrapped_number(before, after, filled=filled):
        return ""
    return " " if amount(after) and amount(before) else line_joint(before, after)


def spread(cells: dict[tuple[int, int], GridCell], xs: Sequence[float], ys: Sequence[float]) -> list[list[GridCell]]:
    """A full grid: an empty cell for every place that is blank or under a span."""
    rows = [[GridCell((xs[c], ys[r], xs[c + 1], ys[r + 1])) for c in range(len(xs) - 1)] for r in range(len(ys) - 1)]
    for (row, column), cell in cells.items():
        for covered in rows[row : row + cell.rowspan]:
            for other in covered[column : column + cell.colspan]:
                other.covered = True
    for (row, column), cell in cells.items():
        rows[row][column] = cell
    return rows
