"""CSV and TSV, with the line of every row, which MinerU does not give."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ibid.document import Finding, Locator
from ibid.errors import BadFileError
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed
from ibid.ingest.formats.flow import check_cells
from ibid.ingest.formats.sheets import sheet_drafts
from ibid.ingest.formats.spellings import respell_numbers

SAMPLE_ROWS = 200
# Under a header without a separator, the comma of 1,5 is a decimal mark.
_ONE_COLUMN = re.compile(r"\s*+[^,;|\t\n]++(?:\n++-?\d++(?:,\d++)?)++\s*")


def read_delimited(text: str) -> Iterator[Draft | Finding]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))  # the whole process's, so it is only raised
    stated = re.match(r'(?i)"?sep=(.)"?\n', text)  # Excel's own hint
    text = "\n" + text[stated.end() :] if stated else text
    separator = stated[1] if stated else max("\t;,|", key=lambda candidate: _fit(text, candidate))
    if not stated and _ONE_COLUMN.fullmatch(text):
        separator = ";"
    reader, cells, line = (
        csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=separator != "\t"),
        [],
        0,
    )
    for row, fields in enumerate(reader):
        if fields and fields[-1].endswith("\n\0"):  # the mark at the end was swallowed
            raise BadFileError(
                f"the quotation mark that opens in line {line + 1} never closes. Close or remove it.",
                "open-quotation",
                line=line + 1,
            )
        if separator == "\t" and any("\t" in field and "\n" in field for field in fields):
            raise BadFileError(
                f"a quotation mark in line {line + 1} runs on into the next row. Close or remove it.",
                "open-quotation",
                line=line + 1,
            )
        place, line = Locator(lines=(line + 1, reader.line_num)), reader.line_num
        cells += [
            Placed(row, column, _unwrapped(field), locator=place)
            for column, field in enumerate(fields)
            if field.replace("\0", "").strip()
        ]
        check_cells(len(cells))
    yield from respell_numbers(cells, separator)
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
