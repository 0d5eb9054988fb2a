"""Writing a workbook within a spreadsheet's limits. Text stays text, and nothing is cut off in silence."""

import io
from typing import Any, Self

from rich.cells import cell_len

from ibid.errors import UsageError

# Excel's limits.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767  # characters in a cell
MAX_LINKS = 65_530  # on a sheet
MAX_URL = 2_079
MAX_FORMULA = 8_192

CUT = " […cut: a cell holds no more]"
WIDEST_COLUMN = 60  # characters
NOTE_SIZE = {"width": 420, "height": 140}  # pixels
LINK_COLOUR = "#0B4FBF"

Field = str | int | float | None


def address(row: int, column: int) -> str:
    """Such as B3."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    return str(xl_rowcol_to_cell(row, column))


class Workbook:
    """Its `content` is there after its `with` block."""

    def __init__(self) -> None:
        import xlsxwriter

        self._buffer = io.BytesIO()
        self._book = xlsxwriter.Workbook(self._buffer, {"in_memory": True})
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._book.close()

    @property
    def content(self) -> bytes:
        return self._buffer.getvalue()

    def sheet(self, name: str) -> "Sheet":
        return Sheet(self, self._book.add_worksheet(name))

    def format(self, style: dict[str, Any]) -> Any:
        """A style has XlsxWriter's properties."""
        if (key := tuple(sorted(style.items()))) not in self._formats:
            self._formats[key] = self._book.add_format(style)
        return self._formats[key]


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self, book: Workbook, sheet: Any) -> None:
        self._book, self._sheet, self._links = book, sheet, 0
        self._widths: dict[int, int] = {}
        self.unlinked = 0  # cells whose link it could not hold

    def write(self, row: int, column: int, value: Field, *, url: str | None = None, **style: Any) -> None:
        if value is None or value == "":
            return
        self._make_room(row, column, value)
        if url and self._link(row, column, url):  # the value is written over the link's own text
            style = {"font_color": LINK_COLOUR} | style
        if isinstance(value, str):
            self._text(row, column, value, self._book.format(style))
        else:
            self._sheet.write_number(row, column, value, self._book.format(style))

    def write_row(self, row: int, values: list[Field], **style: Any) -> None:
        for column, value in enumerate(values):
            self.write(row, column, value, **style)

    def write_formula(self, row: int, column: int, formula: str, result: float, **style: Any) -> None:
        """The result is for the programs that do not calculate."""
        self._make_room(row, column, result)
        self._sheet.write_formula(row, column, formula, self._book.format(style), result)

    def note(self, row: int, column: int, text: str) -> None:
        self._sheet.write_comment(row, column, _within_limit(text), NOTE_SIZE)

    def shade(self, row: int, **style: Any) -> None:
        self._sheet.set_row(row, None, self._book.format(style))

    def fit_columns(self) -> None:
        """XlsxWriter's own way overlooks a number's separators, and then the sheet shows ####."""
        for column, width in self._widths.items():
            self._sheet.set_column(column, column, min(width + 2, WIDEST_COLUMN))

    def freeze(self, rows: int, columns: int = 0) -> None:
        self._sheet.freeze_panes(rows, columns)

    def _text(self, row: int, column: int, text: str, form: Any) -> None:
        text = _within_limit(text)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
            self._sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], form)
        else:
            self._sheet.write_string(row, column, text, form)

    def _link(self, row: int, column: int, url: str) -> bool:
        if self._links >= MAX_LINKS or len(url) > MAX_URL or not url.startswith(("http://", "https://")):
            self.unlinked += 1
            return False
        self._sheet.write_url(row, column, url)
        self._links += 1
        return True

    def _make_room(self, row: int, column: int, value: str | float) -> None:
        if row >= MAX_ROWS or column >= MAX_COLUMNS:
            raise UsageError(
                f"A workbook's sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this needs more. "
                "Ask for CSV."
            )
        shown = value[:WIDEST_COLUMN] if isinstance(value, str) else f"{value:,.4f}" if value % 1 else f"{value:,.2f}"
        self._widths[column] = max(self._widths.get(column, 0), cell_len(shown))


def _within_limit(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - len(CUT)] + CUT
