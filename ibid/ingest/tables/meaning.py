"""A joined table as a canonical one: column names, values, units, row groups and a label."""

import re
from dataclasses import dataclass
from typing import Any

from ibid.document import Cell, Fragment, Table
from ibid.ingest.drafts import Draft
from ibid.ingest.tables.grid import GridCell
from ibid.ingest.tables.join import Joined, Row
from ibid.ingest.tables.names import column_names
from ibid.ingest.tables.patterns import DASH, TOTAL, Kind, kind_of, without_mark
from ibid.ingest.tables.surroundings import Surroundings
from ibid.ingest.tables.units import Unit, is_unit_line, unit_in
from ibid.text import fold
from ibid.text.labels import built_in_labels
from ibid.text.numbers import Amount, amount, repair_in_cell
from ibid.text.quantities import currency_in

# What these words name is not counted in the table's unit of money.
_PER_SHARE = re.compile(
    r"\bper (?:\w+ ){0,3}(?:share|unit)|\b(?:eps|dps|bvps)\b|每股|(?:exercise|share|stock) price|price per"
    r"|grant[- ]date fair value|股价|收盘价|目标价"
)
_PERCENT = re.compile(r"%|\bpercent|百分比")
_RATIO = re.compile(
    r"(?<![汇效])率|占比|比例|倍|\bratio\b|\b(?:p/?[ebs]|roe|roa|roic|ev/ebitda)\b|\(x\)|\byears?\)|in years"
    r"|\blife\b|附注|^notes?$|序号|^no\.$|人数|数量|天数|number of|\bdays\b"
)
_SHARES = re.compile(r"^(?:[\w-]+ ){0,5}shares\b(?! (?:re|is))|股数")


@dataclass(frozen=True, slots=True)
class _Hint:
    """What a name says about the numbers that it stands over or before."""

    unit: Unit | None = None
    per_share: bool = False
    shares: bool = False


def build_table(name: str, joined: Joined, around: Surroundings, blocks: dict[Draft, str]) -> Table:
    grid = [row.cells for row in joined.rows]
    header, body = grid[: joined.header_rows], grid[joined.header_rows :]
    columns = column_names(header, len(grid[0]))
    stub = [row[0].text for row in header]
    banners = [cell.text for row in header for cell in row if is_unit_line(cell.text)]
    unit = next(filter(None, map(unit_in, [*stub, *banners])), None) or around.unit or Unit()
    if unit.scale and not unit.currency:
        signs = (found.sign for row in body for cell in row if (found := amount(cell.text)) and found.sign)
        unit = Unit(unit.text, unit.scale, currency_in(next(signs, "")))

    numeric = [_mostly_amounts([row[column] for row in body]) for column in range(len(columns))]
    signed = [
        next((a.sign for row in body if (a := amount(row[c].text)) and a.sign), None) for c in range(len(columns))
    ]
    column_hints = [_hint(column) for column in columns]
    rows = [
        [_cell(row, column, row.cells[column].text) for column in range(len(columns))]
        for row in joined.rows[: len(header)]
    ]
    for row, group in zip(joined.rows[len(header) :], _groups(body), strict=True):
        words = " ".join(cell.text for cell, is_number in zip(row.cells, numeric, strict=True) if not is_number)
        own, outer = _hint(words), _hint(group or "")
        cells = []
        for column, cell in enumerate(row.cells):
            text = repair_in_cell(without_mark(cell.text), among_amounts=numeric[column])
            details: dict[str, Any] = {"group": group}
            if (found := amount(text)) and (column or numeric[0]) and not re.fullmatch(r"0\d+|\d{16,}", text):
                counted = _unit_of(found, [own, column_hints[column], outer], unit, signed[column])
                details |= {
                    "value": found.number,
                    "unit": counted.text,
                    "scale": counted.scale,
                    "currency": counted.currency,
                }
            cells.append(_cell(row, column, "" if DASH.fullmatch(text) else text, **details))
        rows.append(cells)

    fragments, start = [], 0
    for draft in joined.drafts:
        stop = start + sum(row.draft is draft for row in joined.rows)
        fragments.append(
            Fragment(block=blocks[draft], page=draft.page, bbox=draft.shown(draft.box), start=start, stop=stop)
        )
        start = stop
    titles = [*filter(None, [around.caption]), *stub, *around.titles]
    label, title = built_in_labels().of_table(titles, [row[0].text for row in body], columns)
    scope = built_in_labels().scope(" ".join([title, *columns[1:2]])) if label else None
    return Table(
        id=name,
        caption=around.caption or title or None,
        unit=unit.text,
        scale=unit.scale,
        currency=unit.currency,
        label=label,
        scope=scope,
        pages=[draft.page for draft in joined.drafts if draft.page],
        header_rows=len(header),
        columns=columns,
        rows=rows,
        fragments=fragments,
        footnotes=around.footnotes,
        text_before=around.text_before,
    )


def _cell(row: Row, column: int, text: str, **details: Any) -> Cell:
    cell = row.cells[column]
    details |= {
        "raw": cell.raw if cell.raw != text else None,
        "page": row.draft.page,
        "bbox": row.draft.shown(cell.box),
        "rest": row.rests.get(column),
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


def _hint(name: str) -> _Hint:
    folded = fold(name)
    if _PER_SHARE.search(folded) and not re.search("except|shares used|^weighted.average (?:\\w+ ){0,4}shares", folded):
        return _Hint(unit_in(name), per_share=True)
    unit = unit_in(name) or (Unit("%") if _PERCENT.search(folded) and not re.search(r"\d ?%", folded) else None)
    return _Hint(unit or (Unit() if _RATIO.search(folded) else None), shares=bool(_SHARES.search(folded)))


def _unit_of(found: Amount, hints: list[_Hint], table: Unit, column_sign: str | None) -> Unit:
    """The cell's own sign first, then its row, its column, its group and the table."""
    if found.unit:
        return Unit(found.unit)
    stated = [hint.unit for hint in hints if hint.unit]
    unit = next((unit for unit in stated if unit.text == "%"), stated[0] if stated else table)
    if found.sign and not unit.scale:
        unit = table
    currency = (
        currency_in(found.sign or "") or unit.currency or (currency_in(column_sign or "") if unit is table else None)
    )
    if found.sign == "$" and unit.currency not in (None, "CNY"):
        currency = unit.currency  # a bare $ is whichever dollar the table names
    if hints[0].shares or hints[1].shares or (hints[2].shares and not hints[0].per_share):
        # "In millions, except share data" is common, and the exception is not always printed where it is seen.
        return (
            unit
            if unit is not table
            else Unit(None, None, currency_in(found.sign or ""))
            if not found.sign
            else Unit(table.text, table.scale, currency)
        )
    if (
        any(hint.per_share for hint in hints)
        and not any(hint.per_share and hint.unit for hint in hints)
        and unit.text != "%"
    ):
        return Unit("per share", 1, currency)
    return Unit(unit.text, unit.scale, currency)
