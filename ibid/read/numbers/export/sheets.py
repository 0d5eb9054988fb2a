"""The workbook: the grid, the inputs that are not in it, the sources, what is missing, and how to read it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ibid.meaning.line_items.numbers import Missing, Number, Numbers, Source
from ibid.read.numbers.export.grid import Block, Grid, Row, inputs_of, label_of, owner_of
from ibid.read.numbers.export.lists import cautions, opinion
from ibid.text.workbook import LINK_COLOUR, MAX_FORMULA, Field, Sheet, Workbook, address

HEADINGS = ["Organisation", "Item", "Detail", "Currency", "Unit"]
LARGE = 100_000  # from here on, decimals are kept and not shown
SMALL = 0.01

_HEADER: dict[str, Any] = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3864"}
_BAND: dict[str, Any] = {"bg_color": "#E7ECF4"}
_FORECAST: dict[str, Any] = {"italic": True, "bg_color": "#E2F0D9"}
_RESTATED: dict[str, Any] = {"bg_color": "#FFF2CC"}
_WARNED: dict[str, Any] = {"bg_color": "#FBE0D5"}
_LEGEND: list[tuple[str, str, dict[str, Any]]] = [
    ("Blue", "As printed. Click it to see its cell on the page.", {"font_color": LINK_COLOUR}),
    ("Black", "A formula over printed numbers, on the sheet numbers or else on the sheet inputs.", {}),
    ("Forecast", "An estimate, by the publisher named under Detail.", _FORECAST),
    ("Restated", "Other reports have another figure. This is the newest; its note gives the others.", _RESTATED),
    ("Warning", "Read its note before you use it.", _WARNED),
]
_PATTERNS = {
    **dict.fromkeys(["fraction", "%"], "0.00%"),
    **dict.fromkeys(["times", "days"], "#,##0.00"),
    "per share": "#,##0.00##",
    "ratio": "#,##0.0000",
}

_INPUT = re.compile(r"x\d+")
_ARITHMETIC = re.compile(r"(?:x\d|abs\(|\de|[-+*/^().\d ])+")


class _Place(NamedTuple):
    sheet: str
    cell: str

    def seen_from(self, sheet: str) -> str:
        return self.cell if sheet == self.sheet else f"{self.sheet}!{self.cell}"


def to_xlsx(found: Numbers, scope: str) -> bytes:
    grids = {"numbers": Grid(found.numbers, found.missing)}
    if hidden := _inputs_not_among(found.numbers):
        grids["inputs"] = Grid(hidden)
    placed = [placement for name, grid in grids.items() for placement in _placed(name, grid)]
    printed = {_identity(number): place for place, number in placed if not number.inputs}
    with Workbook() as book:
        sheets = [_GridSheet(book.sheet(name), name, grid, printed).written() for name, grid in grids.items()]
        _write_sources(sources := book.sheet("sources"), placed)
        _write_missing(book.sheet("missing"), found.missing)
        unlinked = sum(sheet.unlinked for sheet in (*sheets, sources))
        _write_about(book.sheet("about"), found, scope, unlinked)
    return book.content


def _identity(printed: Number) -> tuple[str, float]:
    """By its cell, not by item and period: a formula may rest on an older report than the figure that is shown."""
    return printed.sources[0].url, printed.amount


def _inputs_not_among(numbers: list[Number]) -> list[Number]:
    shown = {_identity(number) for number in numbers if not number.inputs}
    inputs = {_identity(one): one for number in numbers for one in inputs_of(number).values()}
    return [one for identity, one in inputs.items() if identity not in shown]


def _placed(name: str, grid: Grid) -> Iterator[tuple[_Place, Number]]:
    for line, row in grid.lines():
        for column, label in enumerate(grid.labels, len(HEADINGS)):
            if isinstance(row, Row) and label in row.numbers:
                yield _Place(name, address(line, column)), row.numbers[label]


class _GridSheet(NamedTuple):
    sheet: Sheet
    name: str
    grid: Grid
    printed: dict[tuple[str, float], _Place]

    def written(self) -> Sheet:
        self.sheet.write_row(0, [*HEADINGS], **_HEADER)
        for column, label in enumerate(self.grid.labels, len(HEADINGS)):
            self.sheet.write(0, column, label, align="right", **_HEADER)
        for line, part in self.grid.lines():
            if isinstance(part, Block):
                self._heading(line, part)
            else:
                self._row(line, part)
        self.sheet.freeze(1, HEADINGS.index("Detail"))
        self.sheet.fit_columns()
        return self.sheet

    def _heading(self, line: int, block: Block) -> None:
        self.sheet.shade(line, **_BAND)
        self.sheet.write(line, 0, block.organisation, bold=True, **_BAND)
        self.sheet.write(line, 1, "Period ends", **_BAND)
        for column, label in enumerate(self.grid.labels, len(HEADINGS)):
            self.sheet.write(line, column, ", ".join(map(str, block.ends(label))), align="right", **_BAND)

    def _row(self, line: int, row: Row) -> None:
        self.sheet.write_row(line, [*row.series])
        if not row.numbers:
            self.sheet.write(line, HEADINGS.index("Detail"), "Not found: see missing", **_WARNED)
        for column, label in enumerate(self.grid.labels, len(HEADINGS)):
            if label in row.numbers:
                self._number(line, column, row.numbers[label])

    def _number(self, line: int, column: int, number: Number) -> None:
        notes, style = cautions(number), _style(number)
        if not number.inputs:
            self.sheet.write(line, column, number.amount, url=number.sources[0].url, **style)
        elif formula := self._formula(number):
            self.sheet.write_formula(line, column, formula, number.amount, **style)
        else:
            self.sheet.write(line, column, number.amount, **style | _WARNED)
            notes.append("A cell cannot hold its formula, so this is only the result. See sources.")
        if notes:
            self.sheet.note(line, column, "\n".join(notes))

    def _formula(self, number: Number) -> str | None:
        """Nothing but arithmetic gets into one."""
        if not number.calculation or not _ARITHMETIC.fullmatch(number.calculation):
            return None
        cells = {name: self.printed[_identity(one)].seen_from(self.name) for name, one in inputs_of(number).items()}
        arithmetic = number.calculation.replace(" ", "").replace("abs", "ABS")
        formula = "=" + _INPUT.sub(lambda name: cells[name[0]], arithmetic)
        return formula if len(formula) <= MAX_FORMULA else None


def _style(number: Number) -> dict[str, Any]:
    style = {"num_format": _pattern(number)}
    if number.basis == "forecast":
        style |= _FORECAST
    if number.also_reported:
        style |= _RESTATED
    if number.warnings:
        style |= _WARNED
    return style


def _pattern(number: Number) -> str:
    size = abs(number.amount)
    if 0 < size < (SMALL / 100 if number.unit in _PATTERNS else SMALL):  # it would show as nought
        return "General"
    return _PATTERNS.get(number.unit or "") or ("#,##0" if size >= LARGE or size == int(size) else "#,##0.00##")


def _write_sources(sheet: Sheet, placed: list[tuple[_Place, Number]]) -> None:
    about_number = ["Cell", "Organisation", "Item", "Period", "Basis", "Amount", "Currency", "Formula"]
    sheet.write_row(0, [*about_number, "Document", "Page", "Table", "Row", "As printed", "Link", "Notes"], **_HEADER)
    line = 0
    for place, number in placed:
        notes = " ".join([*cautions(number), opinion(number)]).strip()
        for basis, amount, currency, source in _readings(number):
            line += 1
            what: list[Field] = [place.seen_from(""), owner_of(number), number.item, label_of(number.period), basis]
            where: list[Field] = [source.document.name, source.page, source.table, source.row, source.text]
            sheet.write_row(line, [*what, None, currency, number.formula, *where, None, notes])
            sheet.write(line, len(what), amount, num_format=_pattern(number))
            sheet.write(line, len(about_number) + len(where), source.url, url=source.url)
    sheet.freeze(1)
    sheet.fit_columns()


def _readings(number: Number) -> Iterator[tuple[str, float, str | None, Source]]:
    """A derived number has a line for each input's cell."""
    for source in number.sources:
        yield number.basis, number.amount, number.currency, source
    for other in number.also_reported:
        for source in other.sources:
            yield "also reported", other.amount, other.currency, source


def _write_missing(sheet: Sheet, missing: list[Missing]) -> None:
    sheet.write_row(0, ["Organisation", "Item", "Period", "Reason"], **_HEADER)
    for line, gap in enumerate(missing, 1):
        sheet.write_row(line, [gap.organisation, gap.item, gap.period, gap.reason])
    sheet.freeze(1)
    sheet.fit_columns()


def _write_about(sheet: Sheet, found: Numbers, scope: str, unlinked: int) -> None:
    facts = [
        ("Release", found.release),
        ("Scope", "The parent company alone" if scope == "parent" else "Consolidated"),
        ("Amounts", "In whole units of their currency, not in thousands or millions. No currency is converted."),
        ("Signs", "Costs and outflows are positive. Profits and net cash flows have their sign."),
        ("Periods", "Each organisation's own fiscal ones. The days on which they end stand beside its name."),
        ("Empty cells", "Not known, which is not nought."),
    ]
    if unlinked:
        facts.append(("Links", f"The sheets hold no link for {unlinked:,} cells. The sheet sources has every url."))
    lines = [*((name, text, {"bold": True}) for name, text in facts), *_LEGEND]
    for line, (name, text, style) in enumerate(lines):
        sheet.write(line, 0, name, **style)
        sheet.write(line, 1, text)
    sheet.fit_columns()
