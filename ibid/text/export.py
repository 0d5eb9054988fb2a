"""A table as records, CSV or xlsx. A document's text never becomes a formula."""

import csv
import io
import re
from collections import Counter
from typing import Any

from ibid.document import Cell, Table
from ibid.text.digits import COMMA, POINT
from ibid.text.numbers import Amount, amount, without_note

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_PERCENT = "%"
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


def to_csv(table: Table) -> str:
    def field(cell: Cell) -> str:
        if found := _amount(cell):
            return f"{found.value:f}" + (_PERCENT if found.unit == _PERCENT else "")
        return _inert(cell.text)

    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    if table.header_rows:
        writer.writerow(map(_inert, table.columns))
    writer.writerows(map(field, row) for row in table.rows[table.header_rows :])
    return buffer.getvalue()


def _inert(text: str) -> str:
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def to_xlsx(table: Table, source: str) -> bytes:
    """The table on one sheet, where it comes from on another, and what each number means on a third."""
    import xlsxwriter

    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(table.id), book.add_format({"bold": True})
        formats: dict[str, Any] = {}
        for column, name in enumerate(table.columns if table.header_rows else ()):
            sheet.write_string(0, column, name, bold)
        for row, cells in enumerate(table.rows[table.header_rows :], int(bool(table.header_rows))):
            for column, cell in enumerate(cells):
                found = _amount(cell)
                if found and len(found.value.as_tuple().digits) <= 15:  # all that a spreadsheet keeps
                    places = -int(found.value.as_tuple().exponent)
                    percent = found.unit == _PERCENT
                    pattern = (
                        ("#,##0" if "," in cell.text else "0")
                        + ("." + "0" * places if places else "")
                        + _PERCENT * percent
                    )
                    formats[pattern] = formats.get(pattern) or book.add_format({"num_format": pattern})
                    sheet.write_number(
                        row, column, float(found.value / 100 if percent else found.value), formats[pattern]
                    )
                elif cell.text:
                    sheet.write_string(row, column, cell.text)
        sheet.autofit()
        about = book.add_worksheet("source")
        facts = {
            "document": source,
            "pages": ", ".join(map(str, table.pages)),
            "caption": table.caption,
            "unit": table.unit,
            "currency": table.currency,
        }
        for row, (key, value) in enumerate([*facts.items(), *(("footnote", note) for note in table.footnotes)]):
            about.write_string(row, 0, key, bold)
            about.write_string(row, 1, value or "")
        about.autofit()
        _write_numbers(book.add_worksheet("numbers"), table, bold)
    return buffer.getvalue()


def _write_numbers(sheet: Any, table: Table, bold: Any) -> None:
    names = ["row", "column", "text", "amount", "currency", "period", "end", "months", "url"]
    sheet.write_row(0, 0, names, bold)
    numbers = (
        (row, name, cell)
        for row in table.rows
        for name, cell in zip(table.columns, row, strict=True)
        if cell.value is not None
    )
    for line, (row, name, cell) in enumerate(numbers, 1):
        period = [cell.period.label, str(cell.period.end), cell.period.months] if cell.period else [None] * 3
        for column, field in enumerate([row[0].text, name, cell.text, cell.amount, cell.currency, *period, cell.url]):
            if isinstance(field, str):
                sheet.write_string(line, column, field)
            elif field is not None:
                sheet.write_number(line, column, field)
