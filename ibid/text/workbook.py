"""Writing a workbook within a spreadsheet's limits. Text stays text, and nothing is cut off in silence."""

import io
from typing import Any, Self

from ibid.errors import UsageError

# Excel's limits.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767  # characters in a cell
MAX_LINKS = 65_530  # on a sheet
MAX_URL = 2_079

CUT = " […cut: a cell holds no more]"
WIDEST_COLUMN = 480  # pixels
LINK_COLOUR = "#0B4FBF"

Field = str | int | float | None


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
        self.unlinked = 0  # cells whose link it could not hold

    def write(self, row: int, column: int, value: Field, *, url: str | None = None, **style: Any) -> None:
        if value is None or value == "":
            return
        self._check(row, column)
        if url and self._link(row, column, url):  # the value is written over the link's own text
            style = {"font_color": LINK_COLOUR} | style
        if isinstance(value, str):
            self._text(row, column, value, self._book.format(style))
        else:
            self._sheet.write_number(row, column, value, self._book.format(style))

    def write_row(self, row: int, values: list[Field], **style: Any) -> None:
        for column, value in enumerate(values):
            self.write(row, column, value, **style)

    def fit_columns(self) -> None:
        self._sheet.autofit(WIDEST_COLUMN)

    def freeze(self, rows: int, columns: int = 0) -> None:
        self._sheet.freeze_panes(rows, columns)

    def _text(self, row: int, column: int, text: str, form: Any) -> None:
        if len(text) > MAX_TEXT:
            text = text[: MAX_TEXT - len(CUT)] + CUT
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

    def _check(self, row: int, column: int) -> None:
        if row >= MAX_ROWS or column >= MAX_COLUMNS:
            raise UsageError(
                f"A workbook's sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this needs more. "
                "Ask for CSV."
            )
