"""The titles, tables and notes on a sheet of cells."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ibid.document import Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, is_amount, placed_table, rows_of
from ibid.ingest.formats.flow import text_draft
from ibid.ingest.tables.join import MAX_HEADER_ROWS
from ibid.ingest.tables.patterns import NOTE, Kind, kind_of
from ibid.ingest.tables.units import is_unit_line

Rows = list[list[Placed]]


def sheet_drafts(cells: list[Placed]) -> Iterator[Draft]:
    for stacked in _one_under_another(rows_of(cells)):
        for rows in _side_by_side(stacked):
            yield from _drafts(rows)


def _one_under_another(rows: Rows) -> Iterator[Rows]:
    """Empty rows part two tables only where a new header follows figures."""
    start, figures = 0, set[int]()
    for index, row in enumerate(rows):
        if figures and row[0].row > rows[index - 1][0].row + 1:
            first, second = [*(ahead for ahead in rows[index : index + 6] if not _is_line(ahead)), [], []][:2]
            named = any(cell.column in figures for cell in first) and not any(map(is_amount, first))
            if named and any(map(is_amount, second)):
                yield rows[start:index]
                start, figures = index, set()
        figures |= {cell.column for cell in row if cell.column not in figures and is_amount(cell)}
    yield rows[start:]


def _side_by_side(rows: Rows) -> Iterator[Rows]:
    """An empty column parts two tables where figures end at its left, and labels with figures begin at its right."""
    columns: dict[int, list[Placed]] = defaultdict(list)
    for cell in (cell for row in rows if len(row) > 1 for cell in row):
        columns[cell.column].append(cell)

    def numeric(column: int) -> bool:
        sample = columns.get(column, [])[:200]
        return 2 * sum(map(is_amount, sample)) >= max(len(sample), 1)

    cuts = [b for a, b in pairwise(sorted(columns)) if b > a + 1 and numeric(a) and not numeric(b) and numeric(b + 1)]
    for left, right in pairwise([0, *cuts, float("inf")]):
        yield [part for row in rows if (part := [cell for cell in row if left <= cell.column < right])]


def _is_line(row: list[Placed]) -> bool:
    """A title, or the line under it that names who made the table and in which unit."""
    return len(row) == 1 or (
        len(row) <= 3 and all(is_unit_line(cell.text) or "：" in cell.text or ": " in cell.text for cell in row)
    )


def _drafts(rows: Rows) -> Iterator[Draft]:
    start = next((index for index, row in enumerate(rows) if not _is_line(row)), len(rows))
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
    if cells := [cell for row in rows[start:stop] for cell in row]:
        yield placed_table(cells, _span(cells), _header_rows(rows[start:stop]))
    yield from map(_line, rows[stop:])


def _header_rows(rows: Rows) -> int | None:
    """The rows that have words where the figures come later. In the upper ones, a name reaches to the next."""
    count = next((index for index, row in enumerate(rows[: MAX_HEADER_ROWS + 1]) if any(map(is_amount, row))), 0)
    figures = {cell.column for cell in rows[count] if is_amount(cell)}
    if count < 2 or not any(
        cell.column in figures and kind_of(cell.text) is not Kind.BLANK for cell in rows[count - 1]
    ):
        return None
    for upper, lower in pairwise(rows[:count]):
        named, starts = {cell.column for cell in lower}, {cell.column for cell in upper}
        for cell in upper if len(lower) > len(upper) else ():
            while cell.column in named and (beside := cell.column + cell.colspan) in named and beside not in starts:
                cell.colspan += 1
    return count


def _line(row: list[Placed]) -> Draft:
    return text_draft("text", ("\n" if _is_line(row) else " | ").join(cell.text for cell in row), _span(row))


def _span(cells: list[Placed]) -> Locator:
    return Locator.spanning([cell.locator for cell in cells if cell.locator])
