"""All the tables of one page."""

from ibid.document import Box, overlap
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.markup import grid_from_markup
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.ruled import ruled_grids
from ibid.ingest.tables.unruled import unruled_grids
from ibid.pdf.page import NativePage

MIN_SHARE = 0.6  # of a parser's table that the geometry must explain, or else the parser's structure is tried


def find_tables(page: NativePage, parsed: list[tuple[Box, str]], pictures: list[Box]) -> list[Grid]:
    """`parsed` are the parser's tables with their HTML, and `pictures` what it took for charts and images."""

    def is_table(grid: Grid) -> bool:
        filled = [sum(bool(cell.text) for cell in row) for row in grid.rows]
        if any(overlap(grid.box, picture) > 0.5 for picture in pictures):
            # Axis labels and legends line up too, and diagrams have boxes; but they have no full, labelled rows.
            labelled = [
                row
                for row, count in zip(grid.rows, filled, strict=True)
                if count >= 3 and kind_of(row[0].text) is Kind.TEXT and row[0].text
            ]
            return len(labelled) >= max(3, 0.5 * len(grid.rows))
        hinted = any(overlap(grid.box, box) > 0.5 for box, _ in parsed)
        at_page_break = grid.box[1] < 0.15 * page.frame.height or grid.box[3] > 0.85 * page.frame.height
        return (
            not grid.ruled
            or hinted
            or sum(count >= 2 for count in filled) >= 2
            or (at_page_break and len(grid.edges) > 3)
            or max(filled) >= 3
        )

    grids = [grid for grid in ruled_grids(page.words, page.horizontals, page.verticals) if is_table(grid)]
    taken = {word for grid in grids for word in grid.words}
    free = [word for word in page.words if word not in taken]
    unruled = [grid for grid in unruled_grids(free, page.horizontals) if is_table(grid)]
    for box, html in parsed:
        inside = [word for word in free if word.is_in(box, 1)]
        members = set(inside)
        rivals = [grid for grid in unruled if not members.isdisjoint(grid.words)]
        explained = sum(len(grid.words) for grid in rivals)
        contained = all(members.issuperset(grid.words) for grid in rivals)
        if contained and explained < MIN_SHARE * len(inside) and (grid := grid_from_markup(html, inside)):
            unruled = [other for other in unruled if other not in rivals] + [grid]
    return grids + unruled
