"""A table as records, CSV or xlsx. A document's text never becomes a formula."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ibid.document import Cell, Table
from ibid.text.digits import COMMA, POINT
from ibid.text.numbers import Amount, amount, without_note
from ibid.text.workbook import Sheet, Workbook

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_PERCENT = "%"
_DIGITS_KEPT = 15  # of a number in a spreadsheet
# With its country's code, a telephone number has 8 to 15 digits. An amount as long would have them grouped,
# and one that is grouped by spaces, as +34 612 345 678 is, seldom has both a plus and 11 digits.
_TELEPHONE = re.compile(r"[+＋] ?\d{8,15}|[+＋](?:\s?\d){11,15}")


def unique_columns(table: Table) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, column in enumerate(table.columns, 1):
        name = column or f"column {number}"
        while seen[name]:
            name = f"{name} ({number})"
        seen[name] += 1
        names.append(name)
    return names


def records(table: Table) -> list[dict[str, Any]]:
    """One for each row of the body: numbers as numbers, and None for an empty cell."""
    names = unique_columns(table)
    return [dict(zip(names, map(_plain, row), strict=True)) for row in table.rows[table.header_rows :]]


def _plain(cell: Cell) -> int | float | str | None:
    return cell.value if _amount(cell) else cell.text or None


def _amount(cell: Cell) -> Amount | None:
    """The cell's value with its printed decimals. One with words of its own, as 12.5万元, stays text."""
    if cell.value is None or _TELEPHONE.fullmatch(cell.text):
        return None
    readings = (amount(without_note(cell.text), convention) for convention in (POINT, COMMA))
    return next((found for found in readings if found and found.number == cell.value), None)


def to_csv(table: Table, *, links: bool = False) -> str:
    """With `links`, the urls of each column's numbers stand in a column of their own, after all the others."""

    def field(cell: Cell) -> str:
        if found := _amount(cell):
            return f"{found.value:f}" + (_PERCENT if found.unit == _PERCENT else "")
        return inert(cell.text)

    body, names = table.rows[table.header_rows :], unique_columns(table)
    linked = [column for column in range(len(names)) if links and any(_link(row[column]) for row in body)]
    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    if table.header_rows:
        writer.writerow(map(inert, [*table.columns, *(f"{names[column]} url" for column in linked)]))
    writer.writerows([*map(field, row), *(_link(row[column]) for column in linked)] for row in body)
    return buffer.getvalue()


def _link(cell: Cell) -> str | None:
    return None if cell.value is None else cell.url


def inert(text: str) -> str:
    """As a CSV file has it, so that no spreadsheet takes it for a formula."""
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def to_xlsx(table: Table, source: str, warnings: Sequence[str] = ()) -> bytes:
    """The table on one sheet, where it comes from on another, and what each number means on a third."""
    with Workbook() as book:
        _write_table(grid := book.sheet(table.id), table)
        if grid.unlinked:
            warnings = [*warnings, f"A sheet holds no link for {grid.unlinked:,} numbers. `numbers` has their urls."]
        _write_source(book.sheet("source"), table, source, warnings)
        _write_numbers(book.sheet("numbers"), table)
    return book.content


def _write_table(sheet: Sheet, table: Table) -> None:
    if table.header_rows:
        sheet.write_row(0, [*table.columns], bold=True)
        sheet.freeze(1)
    for row, cells in enumerate(table.rows[table.header_rows :], int(bool(table.header_rows))):
        for column, cell in enumerate(cells):
            found = _amount(cell)
            if found and len(found.value.as_tuple().digits) <= _DIGITS_KEPT:
                value = float(found.value / 100 if found.unit == _PERCENT else found.value)
                sheet.write(row, column, value, url=cell.url, num_format=_as_printed(found, cell.text))
            else:
                sheet.write(row, column, cell.text, url=_link(cell))
    sheet.fit_columns()


def _as_printed(number: Amount, text: str) -> str:
    places = -int(number.value.as_tuple().exponent)
    whole, decimals = "#,##0" if "," in text else "0", "." + "0" * places if places > 0 else ""
    return whole + decimals + _PERCENT * (number.unit == _PERCENT)


def _write_source(sheet: Sheet, table: Table, source: str, warnings: Sequence[str]) -> None:
    facts = [
        ("document", source),
        ("pages", ", ".join(map(str, table.pages))),
        ("caption", table.caption),
        ("unit", table.unit),
        ("currency", table.currency),
        *(("footnote", note) for note in table.footnotes),
        *(("warning", warning) for warning in warnings),
    ]
    for row, (key, value) in enumerate(facts):
        sheet.write(row, 0, key, bold=True)
        sheet.write(row, 1, value)
    sheet.fit_columns()


def _write_numbers(sheet: Sheet, table: Table) -> None:
    sheet.write_row(0, ["row", "column", "text", "amount", "currency", "period", "end", "months", "url"], bold=True)
    numbers = (
        (row, name, cell)
        for row in table.rows
        for name, cell in zip(table.columns, row, strict=True)
        if cell.value is not None
    )
    for line, (row, name, cell) in enumerate(numbers, 1):
        period = cell.period
        when = (period.label, str(period.end), period.months) if period else (None, None, None)
        sheet.write_row(line, [row[0].text, name, cell.text, cell.amount, cell.currency, *when, cell.url])
