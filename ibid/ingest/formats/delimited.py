"""CSV and TSV, with the line of every row, which MinerU does not give."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ibid.document import Finding, Locator, finding
from ibid.errors import BadFileError
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed
from ibid.ingest.formats.flow import check_cells
from ibid.ingest.formats.sheets import sheet_drafts

SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+−(\s$€£¥]*(\d(?:[\d.,'’\u00a0\u202f ]*\d)?)[)%\s€]*")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[.'’\u00a0\u202f ]\d{3})+|\d+)(?:,\d+)?")
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:[,'’\u00a0\u202f ]\d{3})+|\d+)(?:\.\d+)?")


def read_delimited(text: str) -> Iterator[Draft | Finding]:
    csv.field_size_limit(len(text) + 1)
    stated = re.match(r'(?i)"?sep=(.)"?\n', text)  # Excel's own hint
    text = "\n" + text[stated.end() :] if stated else text
    separator = stated[1] if stated else max("\t;,|", key=lambda candidate: _fit(text, candidate))
    reader, cells, line = (
        csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=separator != "\t"),
        [],
        0,
    )
    for row, fields in enumerate(reader):
        if fields and fields[-1].endswith("\n\0"):  # the mark at the end was swallowed
            raise BadFileError(f"the quotation mark that opens in line {line + 1} never closes. Close or remove it.")
        place, line = Locator(lines=(line + 1, reader.line_num)), reader.line_num
        cells += [
            Placed(row, column, _unwrapped(field), locator=place)
            for column, field in enumerate(fields)
            if field.replace("\0", "").strip()
        ]
        check_cells(len(cells))
    yield from _settle_decimal_marks(cells, separator)
    yield from sheet_drafts(cells)


def _fit(text: str, separator: str) -> int:
    """How many rows have the usual number of fields. csv.Sniffer is misled by a title, and by commas in numbers."""
    rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator)
    widths = Counter(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)


def _unwrapped(field: str) -> str:
    """Exports write ="007" to keep Excel from dropping the zeros."""
    field = field.strip()
    return field[2:-1] if field.startswith('="') and field.endswith('"') else field


def _settle_decimal_marks(cells: list[Placed], separator: str) -> Iterator[Finding]:
    """1.234,5 becomes 1234.5. What 1,234 is, the other numbers of its column say, or else those of the file."""
    numbers = [
        (cell, match[1]) for cell in cells if not cell.text.isdecimal() and (match := _NUMBER.fullmatch(cell.text))
    ]
    marks: dict[int | None, set[str]] = {None: set()}
    for cell, digits in numbers:
        comma, point = bool(_WITH_COMMA.fullmatch(digits)), bool(_WITH_POINT.fullmatch(digits))
        if comma != point:
            for scope in (cell.column, None):
                marks.setdefault(scope, set()).add("," if comma else ".")
    doubted = set()
    for cell, digits in numbers:
        known = marks.get(cell.column) or marks[None] or ({".", ","} if separator == ";" else {"."})
        # In a file of commas, 1,5 alone in its column is as likely a list.
        if known == {","} and _WITH_COMMA.fullmatch(digits) and (separator != "," or marks[None] == {","}):
            cell.raw, cell.text = cell.text, cell.text.replace(digits, re.sub(r"[^\d,]", "", digits).replace(",", "."))
        elif len(known) > 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) and cell.column not in doubted:
            doubted.add(cell.column)
            assert cell.locator
            message = (
                f"In {cell.locator.describe()}, {digits} may have a decimal mark or a thousands mark, and the "
                "file does "
                "not show which. Save it with decimal points and no thousands marks, or accept that a point is decimal."
            )
            yield finding("decimal-mark", "hold", message)
        elif _WITH_POINT.fullmatch(digits) and "." in digits and (plain := re.sub(r"[^\d.,]", "", digits)) != digits:
            cell.raw, cell.text = cell.text, cell.text.replace(digits, plain)
