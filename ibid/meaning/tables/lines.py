"""A table as its reader takes it: each row of numbers with its label, and the headings that stand over it there."""

import re
from dataclasses import dataclass, field, replace

from ibid.document import Cell, Table
from ibid.meaning.periods import mention_in, without_periods
from ibid.meaning.unit_words import Words
from ibid.text import RAISED, fold, has_han
from ibid.text.digits import Convention
from ibid.text.numbers import without_note
from ibid.text.quantities import Quantity, quantity
from ibid.text.units import CENTS, Stated, whole_unit

MAX_NUMBER_LENGTH = 48  # characters
MAX_LABEL_LENGTH = 300
MAX_HEADING_LENGTH = 40
ROWS_THAT_TELL = 60  # what kind of table it is
_STARTS_LIKE_ONE = re.compile(r"\D{0,7}\d")  # room for a sign and a currency
_CODE = re.compile(r"0\d+|\d{16,}|\d{4}-\d\d-\d\d")
YEAR = re.compile(r"(?:19[5-9]|20\d)\d")
_MARKS = re.compile(rf"[{RAISED}]+|\^\{{[^}}]*\}}|(?<=\S) ?\((?:\d|[a-z]|注\d?)\)$")
_FILLER = re.compile(
    r"\b(?:for|the|of|and|in|unaudited|audited|restated|actual|continued)\b|未经审计|经?重述|[于止的]|[\W_]"
)
_UNIT_COLUMN = re.compile(r"(?:units?|(?:计量)?单位)$")
_PERIOD_COLUMN = re.compile(r"(?:(?:fiscal )?(?:year|quarter|period)|年份|年度|期间|报告期|季度)$")


@dataclass(frozen=True, slots=True)
class Headings:
    """The header that is in force. Rows that share one share the object."""

    stub: str
    columns: tuple[str, ...]


@dataclass(slots=True)
class Line:
    index: int
    label: str
    group: str
    headings: Headings
    numbers: dict[int, Quantity]  # by column
    cells: list[Cell] = field(repr=False)
    opens: bool  # it is the first under a header or a label of its own
    band: str = ""  # the last row above that names nothing but a period
    when: str = ""  # its cell in a column of periods
    unit: Stated | None = None  # from a column of units, or wrapped into the row below
    section_unit: Stated | None = None  # from a row of its own above


def lines_of(table: Table, convention: Convention, words: Words) -> list[Line]:
    headings = _headings(table)
    unit_columns = [c for c, name in enumerate(table.columns) if _UNIT_COLUMN.match(fold(name))]
    period_columns = [
        c for c, name in enumerate(table.columns) if _PERIOD_COLUMN.match(fold(name)) or _has_years(table, c)
    ]
    lines: list[Line] = []
    wrapped: set[str] = set()
    with_unit = ""  # a heading in the body that has a unit of its own over the columns
    band, heading, section_unit, opens, in_header = "", "", None, True, True
    for index, row in enumerate(table.rows[table.header_rows :], table.header_rows):
        numbers = {column: found for column, cell in enumerate(row) if (found := _number(cell.text, convention))}
        if _is_header(row, numbers, headings, words) or (not numbers and _names_other_columns(row, headings, words)):
            headings, opens, in_header, band = _with_row(headings, row, added=in_header), True, True, ""
            with_unit = ""
            continue
        label = _label(row, numbers)
        if numbers.keys() - {0} or (numbers and not YEAR.fullmatch(row[0].text)):
            groups = [name for name in (with_unit or row[0].group or heading).split(" / ") if name not in wrapped]
            line = Line(index, label, " / ".join(groups), headings, numbers, row, opens, band)
            line.when = " ".join(row[column].text for column in period_columns if column)
            line.unit = whole_unit(" ".join(row[column].text for column in unit_columns)) if unit_columns else None
            line.section_unit = section_unit
            lines.append(line)
            opens = in_header = False
            continue
        if is_only_period(row[0].text) or _ends_with_period(row[0].text):
            band = row[0].text
        if own := _heading_with_unit(row):
            with_unit, opens = own, True
        elif row[0].text and not any(cell.text for cell in row[1:]):
            with_unit = ""
            unit = whole_unit(row[0].text) if row[0].text[0] in "([（" else None
            if unit and not opens and has_han(unit.text):
                lines[-1].unit = unit  # the end of the label above
                wrapped.add(row[0].text)
                continue
            stated = words.stated_in(row[0].text)
            if stated and (unit or (stated.leading and row[0].text[0] in "([（")):
                section_unit = stated
            heading, opens = row[0].text if row[0].text.endswith((":", "：")) or stated else "", True
    return lines


def plain(name: str) -> str:
    """Folded, and without marks of footnotes."""
    return fold(_MARKS.sub("", name)).strip(": ")


def is_only_period(text: str) -> bool:
    return bool(mention_in(text)) and not _FILLER.sub("", without_periods(_MARKS.sub("", text)))


def _heading_with_unit(row: list[Cell]) -> str:
    """Such as "Earnings per share | HK cents | HK cents"."""
    beside = {cell.text for cell in row[1:] if cell.text}
    unit = whole_unit(beside.pop()) if len(beside) == 1 and row[0].text else None
    return f"{row[0].text} ({unit.text})" if unit and (unit.currencies or unit.measure == CENTS) else ""


def _has_years(table: Table, column: int) -> bool:
    """A column without a heading that holds nothing but years says when each row is."""
    if table.columns[column]:
        return False
    texts = [row[column].text for row in table.rows[table.header_rows :][:ROWS_THAT_TELL] if row[column].text]
    return 0 < 2 * len(set(texts)) <= len(texts) and all(
        map(YEAR.fullmatch, texts)
    )  # years of maturity would not repeat so


def _ends_with_period(text: str) -> bool:
    mention = mention_in(text)
    return bool(mention.dates) and (mention.as_of or mention.ended)


def _number(text: str, convention: Convention) -> Quantity | None:
    if len(text) > MAX_NUMBER_LENGTH or not _STARTS_LIKE_ONE.match(text) or _CODE.fullmatch(text):
        return None
    found = quantity(without_note(text), convention)
    is_date = found and found.unit in ("years", "months", "days") and mention_in(text).is_anchored
    return None if is_date else found


def _label(row: list[Cell], numbers: dict[int, Quantity]) -> str:
    """The words before its first number, or after a running number."""
    first = min(numbers.keys() - {0}, default=len(row))
    texts = [cell.text for cell in row[:first] if cell.text]
    is_numbered = 0 in numbers and len(texts) > 1
    return " ".join(dict.fromkeys(texts[is_numbered:]))[:MAX_LABEL_LENGTH]


def _headings(table: Table) -> Headings:
    header = [cell for row in table.rows[: table.header_rows] for cell in row]
    banners = [cell.text for cell in header if cell.text and not any(cell.text in name for name in table.columns)]
    return Headings(" ".join(dict.fromkeys([*banners, table.columns[0]])), tuple(table.columns))


def _is_header(row: list[Cell], numbers: dict[int, Quantity], headings: Headings, words: Words) -> bool:
    """A row of periods or of units in the body, as where a second table follows without a gap."""
    if any(not YEAR.fullmatch(row[column].text) for column in numbers):
        return False
    names = [cell.text for cell in row[1:] if cell.text]
    timed = sum(bool(mention.is_anchored or mention.spans or mention.closing) for mention in map(mention_in, names))
    if not names or not (timed or all(map(whole_unit, names))):
        return False
    stub = row[0].text
    repeats = all(name in " ".join(headings.columns) for name in names) and len(names) > 1
    is_corner = not stub or stub in headings.stub or is_only_period(stub) or bool(words.stated_in(stub))
    return (is_corner or repeats) and (2 * timed >= len(names) or not timed or not stub)


def _names_other_columns(row: list[Cell], headings: Headings, words: Words) -> bool:
    """A form has several lists in one frame, each under a header of its own."""
    names = [cell.text for cell in row[1:] if cell.text]
    if not names or max(map(len, names)) > MAX_HEADING_LENGTH:
        return False
    is_new = any(cell.text not in name for cell, name in zip(row[1:], headings.columns[1:], strict=True))
    is_dated = any(mention_in(name).years or mention_in(name).dates for name in headings.columns)
    counted = sum(words.kind(plain(name)) not in (None, "label") or bool(words.stated_in(name)) for name in names)
    return is_new and not is_dated and 2 * counted >= len(names)


def _with_row(headings: Headings, row: list[Cell], *, added: bool) -> Headings:
    """`added` to the header right above, or else in its place."""
    names = [""] * len(row)
    for column, cell in enumerate(row):
        for covered in range(column, min(column + (cell.colspan or 1), len(row))) if cell.text else ():
            names[covered] = cell.text
    if added:
        joined = (" / ".join(filter(None, pair)) for pair in zip(headings.columns, names, strict=True))
        return Headings(f"{headings.stub} {names[0]}".strip(), tuple(joined))
    return replace(headings, stub=names[0], columns=tuple(names))
