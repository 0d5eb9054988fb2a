"""The titles, tables and notes on a sheet of cells."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ibid.document import Finding, Locator, finding
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, is_amount, placed_table, rows_of
from ibid.ingest.formats.flow import text_draft
from ibid.ingest.formats.parting import tables_in
from ibid.ingest.formats.rows import Row, Rows, has_amounts, is_line, is_missing, is_name, is_period, reaches_beyond
from ibid.ingest.tables.names import MAX_HEADER_ROWS
from ibid.ingest.tables.patterns import NOTE
from ibid.ingest.tables.units import is_unit_line

# A table has a cell at every place, so one long row among many short ones would cost the square of the file's size.
MAX_PLACES_PER_CELL = 25
SMALL_TABLE = 20_000  # places, which take half a second however empty they are


def sheet_drafts(cells: list[Placed]) -> Iterator[Draft | Finding]:
    for rows in tables_in(rows_of(cells)):
        yield from _drafts(rows)


def _drafts(rows: Rows) -> Iterator[Draft | Finding]:
    start = next((index for index, row in enumerate(rows) if not is_line(row)), len(rows))
    # A merged cell that leaves out the labels' column heads the columns under it.
    while (
        0 < start < len(rows)
        and (over := rows[start - 1][0]).colspan > 1
        and over.column > min(row[0].column for row in rows[start : start + 3])
    ):
        start -= 1
    stop = len(rows)
    while (
        stop > start + 1
        and len(last := rows[stop - 1]) == 1
        and (
            NOTE.match(last[0].text)
            or not any(map(str.isalnum, last[0].text))
            or last[0].row > rows[stop - 2][0].row + 1
        )
    ):
        stop -= 1
    stop = stop if stop > start + 1 else start
    yield from map(_line, rows[:start])
    if stop > start:
        yield from _table(rows[start:stop])
    yield from map(_line, rows[stop:])


def _table(rows: Rows) -> Iterator[Draft | Finding]:
    sparse = _sparse_columns(rows)
    kept = [part for row in rows if (part := [cell for cell in row if cell.column not in sparse])]
    if cells := [cell for row in kept for cell in row]:
        yield placed_table(cells, _span(cells), _header_rows(kept))
    if sparse:
        yield from _overflow(rows, sparse)


def _sparse_columns(rows: Rows) -> set[int]:
    """The columns that must stay out of a large table which they would leave almost empty."""
    filled = Counter(cell.column for row in rows for cell in row)
    if len(rows) * len(filled) <= max(SMALL_TABLE, MAX_PLACES_PER_CELL * filled.total()):
        return set()
    return {column for column, count in filled.items() if MAX_PLACES_PER_CELL * count < len(rows)}


def _overflow(rows: Rows, sparse: set[int]) -> Iterator[Draft | Finding]:
    """The cells of those columns as text, each after its row's label and its column's name."""
    names = {} if has_amounts(rows[0]) else {cell.column: f"{cell.text}: " for cell in rows[0]}
    places = []
    for row in rows:
        if any(cell.column in sparse for cell in row):
            cells = [cell for cell in row if cell is row[0] or cell.column in sparse]
            texts = [cell.text if row is rows[0] else names.get(cell.column, "") + cell.text for cell in cells]
            places.append(_span(cells))
            yield text_draft("text", " | ".join(texts), places[-1])
    message = (
        f"{len(sparse):,} columns are empty in almost every row, so their cells follow the table as text, starting "
        f"with {places[0].describe()}. Check whether a row has lost its line breaks."
    )
    yield finding("sparse-columns", "warn", message)


def _header_rows(rows: Rows) -> int | None:
    """The rows that have words where the figures come later, or None where the rule for all tables does as well."""
    first = next((index for index, row in enumerate(rows) if has_amounts(row)), 0)
    figures = {cell.column for cell in rows[first] if is_amount(cell)}
    if first and _has_failed(rows[0], figures):
        return 0
    if not 2 <= first <= MAX_HEADER_ROWS:
        return 1 if first > 1 and _is_record(rows[1], rows[0], figures) else None
    count = next((index for index in range(1, first) if _is_record(rows[index], rows[index - 1], figures)), first)
    if count == first and not any(cell.column in figures and is_name(cell) for cell in rows[count - 1]):
        return None
    for upper, lower in pairwise(rows[:count]):
        if reaches_beyond(lower, upper):
            _reach(upper, lower, figures)
    return count


def _has_failed(row: Row, figures: set[int]) -> bool:
    """Whether it is a record with errors or placeholders for its figures."""
    cells = [cell for cell in row if cell.column in figures]
    return any(map(is_missing, cells)) and not any(map(is_name, cells))


def _is_record(row: Row, above: Row, figures: set[int]) -> bool:
    """Whether a row without amounts is a record all the same, and not the next row of a header."""
    if _has_failed(row, figures):
        return True
    # In a header of two rows, the lower divides a name or has no label, or one of them gives periods or units.
    is_divided = len({cell.text for cell in above}) < len(above) or any(cell.colspan > 1 for cell in above)
    is_labelled = len(row) > 1 and row[0].column == above[0].column and row[0].column not in figures
    qualifies = any(
        is_period(cell) or is_unit_line(cell.text) or cell.text.startswith(("(", "（"))
        for cell in [*above, *row]
        if cell.column in figures
    )
    return is_labelled and not (reaches_beyond(row, above) or is_divided or qualifies)


def _reach(upper: Row, lower: Row, figures: set[int]) -> None:
    """Without merged cells, a name reaches right to the next. Periods set flush right over their figures reach left."""
    named, starts = {cell.column for cell in lower}, {cell.column for cell in upper}
    over = [cell for cell in upper if cell.column >= min(figures)]
    if over and min(figures) < over[0].column and over[-1].column == lower[-1].column and all(map(is_period, over)):
        left = min(figures)
        for cell in over:
            end = cell.column + cell.colspan
            if cell.rowspan == cell.colspan == 1:
                cell.column, cell.colspan = left, end - left
            left = end
        return
    for cell in upper:
        while cell.column in named and (beside := cell.column + cell.colspan) in named and beside not in starts:
            cell.colspan += 1


def _line(row: Row) -> Draft:
    return text_draft("text", ("\n" if is_line(row) else " | ").join(cell.text for cell in row), _span(row))


def _span(cells: list[Placed]) -> Locator:
    return Locator.spanning([cell.locator for cell in cells if cell.locator])
