"""Which rows of a grid are its header, and the full name that they give each column."""

from itertools import groupby

from ibid.document import Table
from ibid.ingest.tables.grid import Grid, GridCell
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.units import is_unit_line
from ibid.text import weight

MAX_HEADER_ROWS = 5
MAX_NAME_WEIGHT = 60


def count_header_rows(grid: Grid) -> int:
    if grid.header_rows is not None:
        return grid.header_rows
    rows = grid.rows
    first_data = next((index for index, row in enumerate(rows) if has_amounts(row)), None)
    if first_data == 0 or _is_record(rows[0]) or _is_keyed_by_bold(rows):
        return 0
    count = 1
    while count < min(first_data or len(rows), MAX_HEADER_ROWS, len(rows)):
        above, row = rows[count - 1], rows[count]
        hangs_down = first_data is not None and any(
            cell.rowspan > count - top for top in range(count) for cell in rows[top]
        )
        divides = any(
            cell.colspan > 1 and sum(bool(c.text) for c in row[i : i + cell.colspan]) > 1
            for i, cell in enumerate(above)
        )
        unlabelled = first_data is not None and not row[0].text and sum(bool(cell.text) for cell in row) > 1
        dated = sum(kind_of(cell.text) is Kind.YEAR for cell in row) > 1
        if _is_record(row) or not (hangs_down or divides or unlabelled or dated):
            break
        count += 1
    return count if count < len(rows) or first_data is None else len(rows)


def has_amounts(row: list[GridCell]) -> bool:
    kinds = [kind_of(cell.text) for cell in row]
    return Kind.AMOUNT in kinds and kinds.count(Kind.YEAR) < 2


def _is_record(row: list[GridCell]) -> bool:
    """Whether it has a paragraph in a cell beside others, which no header has. One in the first may be a title."""
    filled = [cell.text for cell in row if cell.text]
    beside_others = len(filled) > 1 or not row[0].text
    return beside_others and max(map(weight, filled), default=0) > MAX_NAME_WEIGHT


def _is_keyed_by_bold(rows: list[list[GridCell]]) -> bool:
    """Whether the names stand down the first column, in bold, each beside its value."""
    return (
        len(rows[0]) == 2 and len(rows) > 1 and all(key.bold and value.text and not value.bold for key, value in rows)
    )


def column_names(header: list[list[GridCell]], width: int) -> list[str]:
    names: list[list[str]] = [[] for _ in range(width)]
    for row in header:
        for column, cell in enumerate(row):
            banner = cell.colspan > 1 and (cell.colspan == width or is_unit_line(cell.text)) and len(header) > 1
            for name in names[column : column + cell.colspan] if cell.text and not banner else ():
                name.append(cell.text)
    return [" / ".join(part for part, _ in groupby(name)) for name in names]


def renamed_columns(table: Table) -> list[str]:
    """The column names, after a cell of the header has changed."""
    header = [
        [GridCell((0, 0, 0, 0), text=cell.text, colspan=cell.colspan or 1) for cell in row]
        for row in table.rows[: table.header_rows]
    ]
    return column_names(header, len(table.columns))


def repeating_blocks(names: list[str]) -> list[range]:
    """The longest stretch of columns in which the same few names come again and again, cut into its blocks."""
    best: list[range] = []
    for size in range(2, len(names) // 2 + 1):
        for start in range(len(names) - 2 * size + 1):
            block = names[start : start + size]
            count = 1
            while names[start + count * size : start + (count + 1) * size] == block:
                count += 1
            if count > 1 and all(block) and len(set(block)) == size and count * size > sum(map(len, best)):
                best = [range(start + n * size, start + (n + 1) * size) for n in range(count)]
    return best
