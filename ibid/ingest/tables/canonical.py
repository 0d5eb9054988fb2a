"""A joined table as a canonical one: its column names, and its cells with their places and row groups."""

from typing import Any

from ibid.document import Cell, Fragment, Table
from ibid.ingest.drafts import Draft
from ibid.ingest.tables.grid import GridCell
from ibid.ingest.tables.join import Joined, Row
from ibid.ingest.tables.names import column_names
from ibid.ingest.tables.patterns import DASH, TOTAL, Kind, kind_of, without_mark
from ibid.ingest.tables.surroundings import Surroundings
from ibid.text import fold
from ibid.text.numbers import repair_in_cell, without_note


def build_table(name: str, joined: Joined, around: Surroundings, blocks: dict[Draft, str]) -> Table:
    grid = [row.cells for row in joined.rows]
    header, body = grid[: joined.header_rows], grid[joined.header_rows :]
    columns = column_names(header, len(grid[0]))
    numeric = [_mostly_amounts([row[column] for row in body]) for column in range(len(columns))]
    rows = [
        [_cell(row, column, row.cells[column].text) for column in range(len(columns))]
        for row in joined.rows[: len(header)]
    ]
    for row, group in zip(joined.rows[len(header) :], _groups(body), strict=True):
        cells = []
        for column, cell in enumerate(row.cells):
            text = repair_in_cell(_printed(cell.text), among_amounts=numeric[column])
            cells.append(_cell(row, column, "" if DASH.fullmatch(text) else text, group))
        rows.append(cells)

    fragments, start = [], 0
    for draft in joined.drafts:
        stop = start + sum(row.draft is draft for row in joined.rows)
        fragments.append(
            Fragment(block=blocks[draft], page=draft.page, bbox=draft.shown(draft.box), start=start, stop=stop)
        )
        start = stop
    return Table(
        id=name,
        caption=around.caption,
        pages=[draft.page for draft in joined.drafts if draft.page],
        header_rows=len(header),
        columns=columns,
        rows=rows,
        fragments=fragments,
        footnotes=around.footnotes,
        text_before=around.text_before,
    )


def _printed(text: str) -> str:
    """A footnote's raised digit stays with its number. A mark in brackets, which looks like a loss, is in `raw`."""
    bare = without_mark(text)
    return text if bare == without_note(text) else bare


def _cell(row: Row, column: int, text: str, group: str | None = None) -> Cell:
    cell = row.cells[column]
    details: dict[str, Any] = {
        "group": group,
        "raw": cell.raw if cell.raw != text else None,
        "page": row.draft.page,
        "bbox": row.draft.shown(cell.box),
        "rest": row.rests.get(column),
        "declared": cell.declared,
        "locator": cell.locator,
        "rowspan": cell.rowspan if cell.rowspan > 1 else None,
        "colspan": cell.colspan if cell.colspan > 1 else None,
        "origin": "ocr" if cell.confidence is not None else None,
        "confidence": cell.confidence,
    }
    # pydantic keeps the names of the fields that were given, which for a million cells is half their memory.
    return Cell(text=text, **{name: value for name, value in details.items() if value is not None})


def _mostly_amounts(cells: list[GridCell]) -> bool:
    kinds = [kind_of(cell.text) for cell in cells if cell.text]
    return kinds.count(Kind.AMOUNT) > 0 and 2 * (kinds.count(Kind.AMOUNT) + kinds.count(Kind.BLANK)) >= len(kinds)


def _groups(body: list[list[GridCell]]) -> list[str | None]:
    """For each row, the label that it stands under: a row of its own above, or a cell that spans down beside it."""
    groups: list[str | None] = []
    open_groups: list[GridCell] = []
    spanning, until = "", 0
    # Chinese statements list every item of the form, so a row without figures is mostly just empty.
    sparse = sum(_is_label_only(row) and not _announces(row[0]) for row in body) > max(0.25 * len(body), 4)
    for index, row in enumerate(body):
        first = row[0]
        if first.rowspan > 1:
            spanning, until = first.text, index + first.rowspan
        heads = _is_label_only(row) and index + 1 < len(body) and (_announces(first) or not sparse)
        while open_groups and first.text and _closes(open_groups[-1], first, body[index - 1][0], heads=heads):
            open_groups.pop()
        names = [group.text.rstrip(":： ") for group in open_groups] + [spanning] * (index < until)
        groups.append(" / ".join(filter(None, names)) or None)
        if heads:
            open_groups.append(first)
        elif (
            open_groups
            and TOTAL.search(first.text)
            and (
                len(open_groups) > 1 or fold(open_groups[-1].text).strip(":") in fold(first.text) or len(first.text) < 9
            )
        ):
            open_groups.pop()
    return groups


def _is_label_only(row: list[GridCell]) -> bool:
    return bool(row[0].text) and len(row) > 1 and not any(cell.text for cell in row[1:])


def _announces(cell: GridCell) -> bool:
    return cell.text.endswith((":", "：")) or cell.bold or cell.colspan > 1 or cell.text.isupper()


def _closes(group: GridCell, cell: GridCell, previous: GridCell, *, heads: bool) -> bool:
    if heads:
        return cell.indent <= group.indent + 2 and (cell.bold or not group.bold) and previous is not group
    return cell.indent <= group.indent + 2 < previous.indent and not TOTAL.search(cell.text) and not group.bold
