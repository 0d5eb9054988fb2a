"""Findings for a table whose edges were drawn wrongly: text in it that is in no cell, or a cell that runs out of it."""

from collections.abc import Iterator

from ibid.document import Finding, finding
from ibid.ingest.tables.grid import Grid
from ibid.pdf.geometry import Rule, Word, box_of, group_lines, line_text
from ibid.pdf.page import NativePage
from ibid.text import shorten, weight

MIN_RULES = 3  # that run over both the table and the labels
MIN_LABELS = 2
MIN_INSIDE = 3  # words
REACH = 6  # points by which a table's rules may miss its box
LINE_GAP = 0.5  # ems between two lines of a paragraph, at most
PROSE_WEIGHT = 10  # of a line of running text


def check_margins(page: NativePage, grids: list[Grid], free: list[Word]) -> Iterator[Finding]:
    """`free` are the words in no table."""
    for grid in grids:
        if words := _labels_beside(grid, free, page.horizontals) or _left_inside(grid, free):
            fault = "Labels of a table, such as {!r}, are in none of its cells. They are kept as text"
        elif words := _rest_of_sentence(grid, free):
            fault = "The last row of a table seems to be running text, which goes on with {!r}"
        else:
            continue
        message = f"{fault.format(shorten(line_text(group_lines(words)[0]), 40))}. Check the table against the page."
        yield finding("table-structure", "warn", message, page.number, page.frame.to_display(box_of(words)))


def _labels_beside(grid: Grid, free: list[Word], horizontals: list[Rule]) -> list[Word]:
    """The name of a group of rows is centred beside them, on no row's line, and is easily left out."""
    _, top, right, bottom = grid.box
    left = min((word.x0 for word in grid.words), default=grid.box[0])
    level = [rule for rule in horizontals if top - REACH < rule.at < bottom + REACH]
    rules = [rule for rule in level if rule.start < left - REACH and rule.end > right - REACH]
    if len(rules) < MIN_RULES:
        return []
    levels = [rule.at for rule in rules]
    margin = max(rule.start for rule in rules), max(min(levels), top), left, min(max(levels), bottom)
    labels = [word for word in free if word.is_in(margin)]
    return labels if len(group_lines(labels)) >= MIN_LABELS else []


def _left_inside(grid: Grid, free: list[Word]) -> list[Word]:
    inside = [word for word in free if word.is_in(grid.box) and any(map(str.isalpha, word.text))]
    return inside if len(inside) >= MIN_INSIDE else []


def _rest_of_sentence(grid: Grid, free: list[Word]) -> list[Word]:
    """The line right under a table without rules, where it goes on with the sentence in its last row."""
    last, (left, _, _, bottom) = grid.rows[-1][0], grid.box
    if grid.ruled or weight(last.text) < PROSE_WEIGHT or not last.text[-1].isalpha():
        return []
    under = [word for word in free if left <= word.x <= last.end and -1 < word.top - bottom < LINE_GAP * word.size]
    return under if under and min(under, key=lambda word: word.x0).text.islower() else []
