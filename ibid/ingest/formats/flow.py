"""Drafts for formats that flow instead of having pages."""

from collections.abc import Sequence

import lxml.html

from ibid.document import Locator
from ibid.ingest.drafts import Draft, RegionKind, Title
from ibid.ingest.numbering import number_of
from ibid.ingest.tables.grid import Grid, GridCell, spread
from ibid.ingest.tables.markup import markup_cells
from ibid.text import normalise, printable

NOWHERE = (0.0, 0.0, 0.0, 0.0)


def text_draft(kind: RegionKind, raw: str, locator: Locator | None, text: str | None = None) -> Draft:
    shown = raw if text is None else text
    return Draft(kind, locator=locator, raw=raw, text=printable(shown) if kind == "code" else normalise(shown))


def heading_draft(raw: str, level: int, locator: Locator | None, text: str | None = None) -> Draft:
    draft = text_draft("title", raw, locator, text)
    number = number_of(draft.text)
    draft.title = Title(draft.text, number.label if number else None, level) if draft.text else None
    return draft


def flow_cell(raw: str, locator: Locator | None = None, rowspan: int = 1, colspan: int = 1) -> GridCell:
    return GridCell(NOWHERE, raw, normalise(" ".join(raw.split())), rowspan, colspan, locator=locator)


def table_draft(rows: Sequence[list[GridCell]], header_rows: int | None, locator: Locator | None) -> Draft:
    width = max(map(len, rows))
    full = [row + [flow_cell("") for _ in range(width - len(row))] for row in rows]
    return Draft("table", locator=locator, area=NOWHERE, grid=Grid(full, [0.0] * (width + 1), True, header_rows))


def html_table(table: lxml.html.HtmlElement, locator: Locator | None) -> Draft | None:
    cells = markup_cells(table)
    if not cells:
        return None
    for element in table.xpath(".//br | .//p | .//div | .//td//td"):
        element.tail = " " + (element.tail or "")
    placed = {(c.row, c.column): flow_cell(c.element.text_content().strip(), None, c.rowspan, c.colspan) for c in cells}
    height, width = max(c.row + c.rowspan for c in cells), max(c.column + c.colspan for c in cells)
    return table_draft(spread(placed, [0.0] * (width + 1), [0.0] * (height + 1)), None, locator)
