"""Chinese and Japanese that is set in columns: upright characters, read downwards and from the right.

That is the layout of a page that was turned clockwise, so such glyphs are given the geometry of turned ones.
"""

from itertools import pairwise

import numpy as np

from ibid.document import Box
from ibid.pdf.glyphs import Flags, Glyphs

DOWNWARDS = 1.0  # the angle of text that runs down the page
FIRST_WIDE = 0x2E80
EM_TOP = 0.88  # of a Chinese character's square stands above the baseline
MIN_COLUMN = 5  # characters
MIN_UNORDERED_COLUMN = 7  # the same, where their order does not tell

# In ems.
MIN_STEP, MAX_STEP = 0.8, 1.6  # from one character to the next below it
MAX_BLANK = 2.4  # the same, across a space
ALIGNED = 0.2
MAX_SWAY = 0.75  # punctuation and digits stand beside the column's axis
MAX_COLUMN_PITCH = 3.2


def turn_columns(glyphs: Glyphs, lines: list[Box]) -> bool:
    """Change the glyphs that are set in columns, and say whether there are any. `lines` are those the page draws."""
    columns = _vertical_columns(glyphs, lines)
    for column in columns:
        _turn(glyphs, column)
    return bool(columns)


def _vertical_columns(glyphs: Glyphs, lines: list[Box]) -> list[np.ndarray]:
    wide = (glyphs.code >= FIRST_WIDE) & _is_upright(glyphs)
    em = np.maximum(glyphs.size[1:], 0.1)
    across, down = np.diff(glyphs.origin, axis=0).T / em
    stacked = wide[1:] & wide[:-1] & (np.abs(across) < ALIGNED) & (down > MIN_STEP) & (down < MAX_STEP)
    if stacked.sum() < MIN_COLUMN:
        return []

    beside = (np.abs(down) < ALIGNED) & (across > 0) & (across < MAX_STEP)
    below = (np.abs(across) < MAX_SWAY) & (down > 0) & (down < MAX_BLANK)
    # A short number lies across its column, in one character's square.
    linked = below | (beside & ~wide[1:] & ~wide[:-1] & (across < MAX_SWAY))
    in_row = np.append(beside, False) | np.insert(beside, 0, False)
    runs = np.split(np.arange(len(glyphs)), np.flatnonzero(~linked) + 1)
    columns = [run for run in runs if (wide[run] & ~in_row[run]).sum() > in_row[run].sum() / 2]

    def is_long(column: np.ndarray) -> bool:
        return bool(stacked[column[:-1]].sum() >= MIN_COLUMN - 1)

    blocks = [columns[:1]]
    for before, column in pairwise(columns):
        if not _are_one_passage(glyphs[before], glyphs[column], lines):
            blocks.append([])
        blocks[-1].append(column)
    prose = [column for block in blocks if len(block) > 1 and any(map(is_long, block)) for column in block]
    # On a page of such prose, a title that stands apart is a column too.
    return columns if 2 * sum(map(len, prose)) > len(glyphs) else prose


def _are_one_passage(first: Glyphs, second: Glyphs, lines: list[Box]) -> bool:
    """Narrow cells of a table stack their characters too, but they are short or ruled, and follow rightwards."""
    (x, y), (next_x, next_y), size = first.origin[0], second.origin[0], first.size[0]
    level = next_y <= first.origin[-1, 1] + size and y <= second.origin[-1, 1] + size
    if not (level and MIN_STEP * size < abs(next_x - x) < MAX_COLUMN_PITCH * size):
        return False
    if next_x < x:
        return True
    # PDFium sorts columns from the left where each is drawn in one piece.
    ruled = any(x < x0 and x1 < next_x + size / 2 and top < y < bottom for x0, top, x1, bottom in lines)
    return not ruled and max(len(first), len(second)) >= MIN_UNORDERED_COLUMN


def _is_upright(glyphs: Glyphs) -> Flags:
    return np.round(glyphs.angle) % 4 == 0


def _turn(glyphs: Glyphs, column: np.ndarray) -> None:
    """Latin words and brackets in a column lie on their side already."""
    members = glyphs[column]
    standing, wide, size = _is_upright(members), members.code >= FIRST_WIDE, members.size
    x, y = members.origin.T
    left = np.median(x[standing & wide])
    top = np.where(standing, y - EM_TOP * size + np.where(wide, 0, np.maximum(x - left, 0)), y)
    step = np.append(np.diff(top), np.inf)
    bottom = top + np.where((step > 0) & (step < MAX_STEP * size), step, size)
    turned = column[standing]
    glyphs.origin[turned] = np.stack([left + (1 - EM_TOP) * size, top], axis=1)[standing]
    glyphs.loose[turned] = np.stack([np.full_like(top, left), top, left + size, bottom], axis=1).reshape(-1, 2, 2)[
        standing
    ]
    glyphs.angle[turned], glyphs.parted[turned] = DOWNWARDS, glyphs.spaced[turned]
