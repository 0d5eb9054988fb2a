"""Labels that stand inside a table's rules, and in none of its cells."""

from collections.abc import Iterator

from ibid.document import Finding, finding
from ibid.ingest.tables.grid import Grid
from ibid.pdf.geometry import Word, box_of, group_lines, line_text
from ibid.pdf.page import NativePage
from ibid.text import shorten

MIN_RULES = 3  # that run over both the table and the labels
MIN_LABELS = 2
REACH = 6  # points by which a table's rules may miss its box


def check_margins(page: NativePage, grids: list[Grid], free: list[Word]) -> Iterator[Finding]:
    """The name of a group of rows is centred beside them, on no row's line, and is easily left out."""
    for grid in grids:
        _, top, right, bottom = grid.box
        left = min((word.x0 for word in grid.words), default=grid.box[0])
        rules = [
            rule
            for rule in page.horizontals
            if top - REACH < rule.at < bottom + REACH and rule.start < left - REACH and rule.end > right - REACH
        ]
        if len(rules) < MIN_RULES:
            continue
        levels = [rule.at for rule in rules]
        margin = max(rule.start for rule in rules), max(min(levels), top), left, min(max(levels), bottom)
        labels = [word for word in free if word.is_in(margin)]
        if len(lines := group_lines(labels)) >= MIN_LABELS:
            message = (
                f"Labels at the left of a table, such as {shorten(line_text(lines[0]), 40)!r}, are in none of its "
                "cells. They are kept as text; check against the page which rows they name."
            )
            yield finding("table-structure", "warn", message, page.number, page.frame.to_display(box_of(labels)))
