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
