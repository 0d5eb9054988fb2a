"""All the tables of one page."""

from ibid.document import Box
from ibid.ingest.tables.evidence import is_table
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.markup import grid_from_markup
from ibid.ingest.tables.names import count_header_rows
from ibid.ingest.tables.parting import parted
from ibid.ingest.tables.ruled import ruled_grids
from ibid.ingest.tables.unruled import unruled_grids
from ibid.ingest.tables.worded import worded_grids
from ibid.pdf.page import NativePage

PAGE_TOP = 0.15  # of the page; a table that starts above it may have its header on the page before
HEADER_REACH = 120  # points
MIN_SHARE = 0.6  # of a table's words that its figures must explain, or else another reading of it is taken
MIN_SHARE_OF_WIDER = 0.9  # the same, where that reading has more columns


def find_tables(page: NativePage, parsed: list[tuple[Box, str]], pictures: list[Box]) -> list[Grid]:
    """`parsed` are the parser's tables with their HTML, and `pictures` what it took for charts and images."""

    def tables_among(grids: list[Grid | None] | list[Grid]) -> list[Grid]:
        return [grid for grid in grids if grid and is_table(grid, page, [box for box, _ in parsed], pictures)]

    ruled = [grid for grid in tables_among(ruled_grids(page)) if not _is_boxed_part(grid, page)]
    taken = {word for grid in ruled for word in grid.words}
    free = [word for word in page.words if word not in taken]
    unruled = tables_among(unruled_grids(free, page.horizontals, page.verticals))
    rivals = tables_among(worded_grids(free, page.horizontals, page.shades))
    rivals += tables_among([grid_from_markup(html, [w for w in free if w.is_in(box, 1)]) for box, html in parsed])
    for rival in rivals:
        unruled = _with_better(rival, unruled)
    return [part for grid in ruled + unruled for part in parted(grid)]


def _is_boxed_part(grid: Grid, page: NativePage) -> bool:
    """Whether the rules enclose only some rows of a table, whose figures go on outside them under a header."""
    left, top, right, bottom = grid.box
    if count_header_rows(grid) or top < PAGE_TOP * page.frame.height:
        return False
    around = [word for word in page.words if word.is_in((left, top - HEADER_REACH, right, bottom), 5)]
    return any(
        whole.header_rows and len(whole.edges) >= len(grid.edges) and set(whole.words).issuperset(grid.words)
        for whole in unruled_grids(around, page.horizontals, page.verticals)
    )


def _with_better(rival: Grid, grids: list[Grid]) -> list[Grid]:
    """Let a rival replace the grids within it, if they explain too little of it."""
    words = set(rival.words)
    within = [grid for grid in grids if not words.isdisjoint(grid.words)]
    explained = sum(len(grid.words) for grid in within)
    wider = all(len(grid.edges) < len(rival.edges) for grid in within)
    if explained < (MIN_SHARE_OF_WIDER if wider else MIN_SHARE) * len(words) and all(
        words.issuperset(grid.words) for grid in within
    ):
        return [*(grid for grid in grids if grid not in within), rival]
    return grids
