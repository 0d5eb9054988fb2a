"""Where one table on a sheet ends and the next begins."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ibid.ingest.formats.cells import Placed, is_amount
from ibid.ingest.formats.rows import Row, Rows, has_amounts, is_line, is_name, is_period, reaches_beyond
from ibid.ingest.tables.names import MAX_HEADER_ROWS
from ibid.ingest.tables.patterns import Kind, kind_of

SAMPLE_CELLS = 200  # of a column, to tell whether it holds figures


@dataclass(slots=True)
class _Above:
    """The table that has been seen so far."""

    rows: Rows = field(default_factory=list)
    columns: set[int] = field(default_factory=set)
    figures: set[int] = field(default_factory=set)  # the columns with amounts
    header: dict[int, str] = field(default_factory=dict)  # the first row, unless that is a record

    def add(self, row: Row) -> None:
        if not self.rows and not has_amounts(row):
            self.header = _texts(row)
        self.rows.append(row)
        self.columns.update(cell.column for cell in row)
        self.figures.update(cell.column for cell in row if cell.column not in self.figures and is_amount(cell))


def tables_in(rows: Rows) -> Iterator[Rows]:
    """Each with the lines of text around it."""
    for stacked in _one_under_another(rows):
        yield from _side_by_side(stacked)


def _one_under_another(rows: Rows) -> Iterator[Rows]:
    indices = [index for index, row in enumerate(rows) if not is_line(row)]
    start, above = 0, _Above()
    for position, index in enumerate(indices):
        if (above.figures or len(above.rows) > 1) and not has_amounts(rows[index]):
            after = indices[position - 1] + 1
            gap = next((i for i in range(after, index + 1) if rows[i][0].row > rows[i - 1][0].row + 1), None)
            ahead = [rows[i] for i in indices[position : position + MAX_HEADER_ROWS + 1]]
            if len(ahead) > 1 and _starts_table(above, ahead, spaced=gap is not None, titled=after < index):
                yield rows[start : gap or after]
                start, above = gap or after, _Above()
        above.add(rows[index])
    yield rows[start:]


def _starts_table(above: _Above, ahead: Rows, *, spaced: bool, titled: bool) -> bool:
    """Whether the first row ahead, which has no amounts, is a header. Empty rows alone part nothing."""
    first, second = ahead[:2]
    if _texts(first) == above.header:
        return True
    figures = _named_figures(ahead)
    is_bold = _is_bold(first) and not _is_bold(second) and not _is_bold(above.rows[-1])
    if not spaced:
        return bool(figures) and _interrupts(first, above, stands_out=is_bold or (titled and len(figures) > 1))
    # One figure under a word shows little where there were none before: lists of properties go on like that.
    new_columns = _texts(first).keys() - above.columns
    return (
        bool(figures and (above.figures or len(figures) > 1 or new_columns))
        or (is_bold and len(first) >= len(second))
        or (len(above.figures) > 1 and _names_all(first, above.figures))
        or len(new_columns) > 1
    )


def _named_figures(rows: Rows) -> set[int]:
    """The columns that have figures right under a name, if the rows begin with a header."""
    header = list(takewhile(lambda row: not has_amounts(row), rows))
    # Rows that all fill the same columns are records.
    is_staggered = len(header) == 1 or any(reaches_beyond(lower, upper) for upper, lower in pairwise(header))
    if len(header) == len(rows) or not is_staggered:
        return set()
    named = {cell.column for row in header for cell in row if is_name(cell)}
    return {cell.column for cell in rows[len(header)] if cell.column in named and is_amount(cell)}


def _interrupts(row: Row, above: _Above, *, stands_out: bool) -> bool:
    """With no empty row above it, a header must differ from a record that has words or years for its figures."""
    names = [cell for cell in row if cell.column in above.figures and is_name(cell)]
    if not names:
        return False
    has_same_corner = row[0].column == min(above.columns) and above.header.get(row[0].column) == row[0].text
    are_words = all(kind_of(cell.text) is Kind.TEXT for cell in names)
    are_periods = len(names) > 1 and all(map(is_period, names)) and (are_words or len(names) == len(row))
    return has_same_corner or (_names_all(row, above.figures) and (are_periods or (are_words and stands_out)))


def _names_all(row: Row, columns: set[int]) -> bool:
    """Whether it gives each of the columns a name of its own."""
    return len({cell.text for cell in row if cell.column in columns and is_name(cell)}) == len(columns)


def _texts(row: Row) -> dict[int, str]:
    return {cell.column: cell.text for cell in row}


def _is_bold(row: Row) -> bool:
    return all(cell.bold for cell in row)


def _side_by_side(rows: Rows) -> Iterator[Rows]:
    """An empty column parts two tables where figures end at its left, and labels with figures begin at its right."""
    columns: dict[int, list[Placed]] = defaultdict(list)
    for cell in (cell for row in rows if len(row) > 1 for cell in row):
        columns[cell.column].append(cell)

    def numeric(column: int) -> bool:
        sample = columns.get(column, [])[:SAMPLE_CELLS]
        return 2 * sum(map(is_amount, sample)) >= max(len(sample), 1)

    cuts = [b for a, b in pairwise(sorted(columns)) if b > a + 1 and numeric(a) and not numeric(b) and numeric(b + 1)]
    parts: list[dict[int, Row]] = [defaultdict(list) for _ in range(len(cuts) + 1)]
    for cell in (cell for row in rows for cell in row):
        parts[bisect_right(cuts, cell.column)][cell.row].append(cell)
    return (list(part.values()) for part in parts)
