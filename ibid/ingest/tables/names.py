"""The full name of each column, from the header cells that stand over it."""

from itertools import groupby

from ibid.document import Table
from ibid.ingest.tables.grid import GridCell
from ibid.ingest.tables.units import is_unit_line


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
