"""What a row of a sheet is: a line of text, a record, or names for the columns."""

import re

from ibid.ingest.formats.cells import Placed, is_amount
from ibid.ingest.tables.patterns import PERIOD, Kind, is_date, kind_of
from ibid.ingest.tables.units import is_unit_line

Row = list[Placed]
Rows = list[Row]

# #N/A, #DIV/0! and ####, also as other languages and LibreOffice write them into a CSV file.
_ERROR = re.compile(r"#\S+[!?]|#(?:N/?[AVDB]|Н/Д|GETTING_DATA|#+)|Err:\d{3}")
_PLACEHOLDER = re.compile(r"(?i)tb[acd]|pending|unknown|none|null|nan|\?+|待定|暂无|未知|无")
_MONTH = re.compile(
    r"(?i)\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|[QH][1-4]|FY|to)\b"
)


def is_line(row: Row) -> bool:
    """A title, or the line under it that names who made the table and in which unit."""
    return len(row) == 1 or (
        len(row) <= 3 and all(is_unit_line(cell.text) or "：" in cell.text or ": " in cell.text for cell in row)
    )


def has_amounts(row: Row) -> bool:
    return any(map(is_amount, row))


def reaches_beyond(row: Row, other: Row) -> bool:
    """Whether it has a cell in a column where the other has none."""
    return not {cell.column for cell in row} <= {cell.column for cell in other}


def is_missing(cell: Placed) -> bool:
    """Whether it stands for a figure that could not be had."""
    return bool(_ERROR.fullmatch(cell.text) or _PLACEHOLDER.fullmatch(cell.text))


def is_name(cell: Placed) -> bool:
    """Whether it could name a column, as a figure, a dash or a formula's error cannot."""
    return kind_of(cell.text) not in (Kind.AMOUNT, Kind.BLANK) and not is_missing(cell)


def is_period(cell: Placed) -> bool:
    text = " ".join(cell.text.split())
    return kind_of(text) is Kind.YEAR or bool(PERIOD.search(text) and is_date(_MONTH.sub("", text)))
