"""Tables that were found as one, because they stand side by side or on top of each other."""

from dataclasses import replace

from ibid.ingest.tables.grid import Grid, GridCell
from ibid.ingest.tables.names import column_names, count_header_rows
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.text import squeeze

MIN_ROWS = 3  # on each side, for a seam to show
MIN_DISTINCT = 0.6  # of a column of labels; a column of text inside one table repeats itself: Fixed, Fixed, Floating
MIN_NUMERIC = 0.8  # of the filled cells of a column of figures
MIN_UNHEADED_COLUMNS = 2  # of figures on each side, where no header tells


def parted(grid: Grid) -> list[Grid]:
    if column := _seam(grid):
        return [*parted(_columns(grid, 0, column)), *parted(_columns(grid, column, len(grid.edges) - 1))]
    if row := _second_header(grid):
        return [_rows(grid, 0, row), *parted(_rows(grid, row, len(grid.rows)))]
    return [grid]


def _seam(grid: Grid) -> int | None:
    """The column with which a second table starts, so that a row's label does not hold for the figures after it."""
    header_rows, width = count_header_rows(grid), len(grid.edges) - 1
    names = [squeeze(name) for name in column_names(grid.rows[:header_rows], width)]
    columns = [[row[c].text for row in grid.rows[header_rows:] if row[c].text] for c in range(width)]
    numeric = [_is_numeric(texts) for texts in columns]
    for column in range(2, width - 1):
        if any(row[c].colspan > column - c for row in grid.rows for c in range(column)):
            continue
        count = min(column, width - column)
        if count != column or len(columns[column]) < MIN_ROWS or not any(numeric[1:column]):
            continue
        figures, again = slice(1, column), slice(column + 1, 2 * column)
        if _counts_on(columns[0], columns[column]) and names[figures] == names[again]:
            return column
        if not _are_labels(columns[column]) or not _are_labels(columns[0]):
            continue
        if header_rows and any(names[figures]):
            if names[figures] == names[again]:
                return column
        elif numeric[figures] == numeric[again] and sum(numeric[figures]) >= MIN_UNHEADED_COLUMNS:
            return column
    return None


def _is_numeric(texts: list[str]) -> bool:
    return bool(texts) and sum(kind_of(text) is not Kind.TEXT for text in texts) >= MIN_NUMERIC * len(texts)


def _are_labels(texts: list[str]) -> bool:
    worded = sum(kind_of(text) is not Kind.AMOUNT for text in texts) > len(texts) / 2
    return worded and len(set(texts)) > MIN_DISTINCT * len(texts)


def _counts_on(left: list[str], right: list[str]) -> bool:
    """Whether the rows are numbered down one column and then down the other."""
    numbers = [int(text) for text in left + right if text.isdecimal() and len(text) < 9]
    return len(numbers) == len(left + right) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _second_header(grid: Grid) -> int | None:
    """The row that names the same periods again, under a title of its own."""
    header_rows = count_header_rows(grid)
    if header_rows != 1:
        return None
    title, *names = (cell.text for cell in grid.rows[0])
    if sum(kind_of(name) is Kind.YEAR for name in names) < 2:
        return None
    for index, row in enumerate(grid.rows[2:-1], 2):
        if row[0].text not in ("", title) and [cell.text for cell in row[1:]] == names:
            return index
    return None


def _columns(grid: Grid, start: int, stop: int) -> Grid:
    rows = [row[start:stop] for row in grid.rows]
    # Where one side is the shorter, or has a gap, the other gives it empty rows.
    kept = [index for index, row in enumerate(rows) if any(cell.text or cell.covered for cell in row)]
    header_rows = grid.header_rows and sum(index < grid.header_rows for index in kept)
    return _part(grid, [rows[index] for index in kept], grid.edges[start : stop + 1], header_rows)


def _rows(grid: Grid, start: int, stop: int) -> Grid:
    return _part(grid, grid.rows[start:stop], grid.edges, 1)


def _part(grid: Grid, rows: list[list[GridCell]], edges: list[float], header_rows: int | None) -> Grid:
    part = replace(grid, rows=rows, edges=edges, header_rows=header_rows)
    box = part.box
    return replace(part, words=[word for word in grid.words if word.is_in(box)])
