"""Excel. MinerU skips hidden sheets, gives no addresses and shows 12.3% as 0.123, so workbooks are read here."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import openpyxl
import xlrd
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import from_excel

from ibid.document import Finding, Locator, finding
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cell_fonts import Font, Run, as_shown, xls_font, xls_runs, xlsx_font, xlsx_runs
from ibid.ingest.formats.cells import Placed
from ibid.ingest.formats.flow import check_cells, heading_draft
from ibid.ingest.formats.hiding import Hidden, blanked_cells, is_blanked, very_hidden_sheet
from ibid.ingest.formats.number_formats import Format, read_format
from ibid.ingest.formats.sheets import sheet_drafts
from ibid.ingest.formats.spellings import respell_numbers

# Built-in formats of Chinese Excel, such as 2024年1月1日, which openpyxl takes for General.
_EASTERN_DATES = {*range(27, 37), *range(50, 59)}
_LAST_COLUMN = 16_384
_LAST_DAY = 2_958_465  # 9999-12-31
_XLS_HIDDEN, _XLS_VERY_HIDDEN = 1, 2  # xlrd's Sheet.visibility


class Stored(NamedTuple):
    value: object
    number_format: str
    font: Font
    runs: tuple[Run, ...]  # of a text in several fonts


Values = dict[tuple[int, int], Stored]
Spans = dict[tuple[int, int], tuple[int, int]]


def read_xlsx(content: bytes) -> Iterator[Draft | Finding]:
    formulas = _formulas(content)
    book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False, rich_text=True)
    fonts = [xlsx_font(font) for font in book._fonts]
    # iter_rows would create every cell up to the farthest one that somebody once formatted.
    stored = {(sheet.title, *place): cell for sheet in book.worksheets for place, cell in sheet._cells.items()}
    # Programs that write formulas without calculating them store no result, or 0 for them all.
    blind = (
        book.calculation
        and book.calculation.fullCalcOnLoad
        and all(stored[place].value in (0, None) for place in formulas)
    )
    uncalculated = {
        place for place in formulas if blind or (stored[place].value, stored[place].data_type) == (None, "n")
    }
    for sheet in book.worksheets:
        if sheet.sheet_state == "veryHidden":
            yield very_hidden_sheet(sheet.title)
            continue
        values = {
            (row - 1, column - 1): Stored(
                formulas[place] if (place := (sheet.title, row, column)) in uncalculated else _value(cell, book.epoch),
                cell.number_format,
                font := fonts[cell._style.fontId] if cell.has_style else Font(),
                tuple(xlsx_runs(cell.value, font)),
            )
            for (row, column), cell in sheet._cells.items()
        }
        spans = {(r.min_row - 1, r.min_col - 1): (r.size["rows"], r.size["columns"]) for r in sheet.merged_cells.ranges}
        yield from _sheet(sheet.title, values, spans, _hidden_in_xlsx(sheet))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        drawings = [name for name in archive.namelist() if name.startswith("xl/drawings/drawing")]
        if any(b"<a:t>" in archive.read(name) for name in drawings) or any(cell.comment for cell in stored.values()):
            yield finding(
                "outside-cells", "warn", "Its comments or text boxes were not read. Put what matters into cells."
            )
    if uncalculated:
        name, row, column = min(uncalculated)
        message = (
            f"{len(uncalculated)} formula(s) have no stored result and stand as text, such as "
            f"{name}!{get_column_letter(column)}{row}. Open the workbook in Excel and save it."
        )
        yield finding("uncalculated", "warn", message)


def _hidden_in_xlsx(sheet: Any) -> Hidden:
    rows = {number - 1 for number, row in sheet.row_dimensions.items() if row.hidden or row.height == 0}
    # One entry stands for a whole run of like columns.
    runs = [run for run in sheet.column_dimensions.values() if run.hidden or run.width == 0]
    columns = {column for run in runs for column in range(run.min - 1, min(run.max, _LAST_COLUMN))}
    return Hidden(sheet.sheet_state == "hidden", rows, columns)


def _value(cell: Any, epoch: datetime) -> object:
    if isinstance(cell.value, CellRichText):
        return str(cell.value)
    dated = cell.data_type == "n" and cell.has_style and cell._style.numFmtId in _EASTERN_DATES
    return from_excel(cell.value, epoch) if dated and 0 < (cell.value or 0) <= _LAST_DAY else cell.value


def _formulas(content: bytes) -> dict[tuple[str, int, int], str]:
    found: dict[tuple[str, int, int], str] = {}
    count = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "veryHidden":
            continue
        sheet.reset_dimensions()  # some programs write wrong ones
        for row in sheet.iter_rows():
            filled = [cell for cell in row if cell.value is not None]
            check_cells(count := count + len(filled))
            found |= {
                (sheet.title, c.row, c.column): str(getattr(c.value, "text", c.value))
                for c in filled
                if c.data_type == "f"
            }
    return found


def read_xls(content: bytes) -> Iterator[Draft | Finding]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    fonts = [xls_font(font) for font in book.font_list]

    def stored(cell: Any, font_changes: list[tuple[int, int]]) -> Stored:
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(value, book.datemode)
            value = value.time() if cell.value < 1 else value
        elif cell.ctype in (xlrd.XL_CELL_BOOLEAN, xlrd.XL_CELL_ERROR):
            value = bool(value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else xlrd.error_text_from_code[value]
        style = book.xf_list[cell.xf_index]
        font, changes = fonts[style.font_index], [(offset, fonts[index]) for offset, index in font_changes]
        runs = tuple(xls_runs(value, font, changes)) if changes else ()
        return Stored(value, book.format_map[style.format_key].format_str or "", font, runs)

    for sheet in book.sheets():
        if sheet.visibility == _XLS_VERY_HIDDEN:
            yield very_hidden_sheet(sheet.name)
            continue
        values = {
            (row, column): stored(cell, sheet.rich_text_runlist_map.get((row, column), []))
            for row in range(sheet.nrows)
            for column, cell in enumerate(sheet.row(row))
            if cell.value != ""
        }
        spans = {(r0, c0): (r1 - r0, c1 - c0) for r0, r1, c0, c1 in sheet.merged_cells}
        yield from _sheet(sheet.name, values, spans, _hidden_in_xls(sheet))


def _hidden_in_xls(sheet: Any) -> Hidden:
    rows = {number for number, row in sheet.rowinfo_map.items() if row.hidden}
    columns = {number for number, column in sheet.colinfo_map.items() if column.hidden or column.width == 0}
    return Hidden(sheet.visibility == _XLS_HIDDEN, rows, columns)


def _sheet(name: str, values: Values, spans: Spans, hidden: Hidden) -> Iterator[Draft | Finding]:
    cells, blanked = [], []
    for (row, column), stored in sorted(values.items()):
        shift, declared = read_format(stored.number_format) if type(stored.value) in (int, float) else Format()
        if not (text := shown(stored.value, stored.number_format, shift).strip()):
            continue
        address = f"{get_column_letter(column + 1)}{row + 1}"
        if is_blanked(stored.value, stored.number_format):
            blanked.append(address)
        else:
            rowspan, colspan = spans.get((row, column), (1, 1))
            place, text = Locator(sheet=name, cells=address), as_shown(stored.runs or [(text, stored.font)]).strip()
            cells.append(Placed(row, column, text, rowspan, colspan, place, bold=stored.font.bold, declared=declared))
    if blanked:
        yield blanked_cells(name, blanked)
    yield from respell_numbers([cell for cell in cells if isinstance(values[cell.row, cell.column].value, str)])
    if cells:
        yield from hidden.findings(name, cells)
        yield heading_draft(name, 1, Locator(sheet=name))
        yield from sheet_drafts(cells)


def shown(value: object, number_format: str, shift: int = 0) -> str:
    """A value with the meaning that its format gives it, and all its stored digits, `shift` places to the right."""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel's own precision
    number = number.scaleb(-shift).normalize() if shift else number
    pattern = re.sub(
        r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", lambda match: match[1] or "", number_format.split(";")[0]
    )
    if "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        return f"{number.scaleb(2):f}%"
    if re.fullmatch("00+", pattern) and number == int(number):
        return f"{int(number):0{len(pattern)}}"
    sign = re.search(r"[A-Z]{0,2}\$|[¥￥€£]", re.sub(r'["\\]', "", pattern))
    # A unit counts only where the format shows the stored number, and not its thousands or ten thousands.
    unit = re.fullmatch(r'[^0#]*[#,]*[0#](?:\.[0#]+)?[\\ ]*" ?([万亿千百]+美?元|[万亿]|倍)"[\\ ]*', pattern)
    after = "%" if "%" in pattern else unit[1] if unit else ""
    return f"{sign[0] if sign else ''}{number:{',' if '#,#' in pattern else ''}f}{after}"
