"""Cells with their places, as a table: without the rows and columns that only space them out."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from ibid.document import Declared, Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.flow import check_cells, flow_cell, table_draft
from ibid.ingest.tables.grid import spread
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.text.numbers import CURRENCY_SIGN

_OPENS = re.compile(rf"\(?(?:{CURRENCY_SIGN})\(?")
_CLOSES = re.compile(r"(\)\s*%?|%\s*\)?)\s*(?:[*†‡⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈᵉᶠᵍ]*|\^\S+)")  # maybe with the mark of a note


@dataclass(slots=True)
class Placed:
    """A cell with text. Rows and columns count from 0."""

    row: int
    column: int
    text: str
    rowspan: int = 1
    colspan: int = 1
    locator: Locator | None = None
    raw: str | None = None  # where it is not the text
    bold: bool = False
    declared: Declared | None = None


def rows_of(cells: Iterable[Placed]) -> list[list[Placed]]:
    return [list(row) for _, row in groupby(cells, lambda cell: cell.row)]


def is_amount(cell: Placed) -> bool:
    return kind_of(cell.text) is Kind.AMOUNT


def with_signs_joined(row: list[Placed]) -> list[Placed]:
    """Filings set `$`, `)` and `%` in cells of their own, so that the digits line up."""
    joined: list[Placed] = []
    for cell in row:
        last = joined[-1] if joined else None
        closer = _CLOSES.fullmatch(cell.text)
        split = last and last.column + last.colspan == cell.column and (closer or _OPENS.fullmatch(last.text))
        rest = closer[1] if closer else cell.text
        if last and split and {kind_of(last.text + rest + end) for end in ("", ")")} != {Kind.TEXT}:
            last.text, last.colspan = last.text + cell.text, last.colspan + cell.colspan
            last.declared = last.declared or cell.declared
        else:
            joined.append(cell)
    return joined


def placed_table(cells: list[Placed], locator: Locator | None, header_rows: int | None = None) -> Draft:
    rows = sorted({cell.row for cell in cells})
    columns = _needed({(cell.column, cell.column + cell.colspan) for cell in cells})
    check_cells(len(rows) * len(columns))
    placed = {}
    for cell in cells:
        row, column = bisect_left(rows, cell.row), bisect_left(columns, cell.column)
        spans = (
            bisect_left(rows, cell.row + cell.rowspan) - row,
            bisect_left(columns, cell.column + cell.colspan) - column,
        )
        placed[row, column] = made = flow_cell(cell.text, cell.locator, *spans)
        made.raw, made.declared = cell.raw or made.raw, cell.declared
    return table_draft(spread(placed, [0.0] * (len(columns) + 1), [0.0] * (len(rows) + 1)), header_rows, locator)


def _needed(spans: set[tuple[int, int]]) -> list[int]:
    """The fewest columns such that every cell lies in one."""
    columns: list[int] = []
    for start, stop in sorted(spans, key=lambda span: span[1]):
        if not columns or columns[-1] < start:
            columns.append(stop - 1)
    return columns
