"""A name that is no item is a row's label: a segment, a product, a datasheet's parameter."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from ibid.document import Cell, Document, Table
from ibid.meaning.claims.evidence import Evidence
from ibid.meaning.claims.rows import Label, Rows, timeless
from ibid.meaning.facts.words import blanked
from ibid.meaning.items import ItemNames
from ibid.meaning.line_items.labels import row_labels
from ibid.meaning.line_items.ledger import Figure, Standing
from ibid.meaning.line_items.rows import heading_of
from ibid.meaning.names import QUALIFIER, cleaned, key_of, readings, without_total
from ibid.meaning.periods import without_periods
from ibid.meaning.tables.amounts import PER_SHARE
from ibid.text import shorten
from ibid.text.units import SHARES, stated_in, whole_unit

ROWS_TO_A_TOTAL = 25
MAX_CONTEXT = 80  # characters of each of its parts
_JOINING = {"of", "from", "in", "for", "segment", "division", "business", "region", "分部", "业务", "板块", "地区"}


@dataclass(frozen=True)
class Found:
    """A cell in a row of that name."""

    cell: Cell
    figure: Figure  # whose amount is 0 where the cell has none
    context: str  # tells it from the other rows and columns of that name


class LabelledRows:
    """Of one document, which must have its meaning."""

    def __init__(self, document: Document, names: ItemNames) -> None:
        self._document, self._names = document, names
        self._rows = Rows(Evidence(document), names)

    def named(self, name: str) -> list[Found]:
        labels = [each.label for each in self._rows.named(name, None) if not each.doubt or not each.label.group]
        found = [one for label in labels for one in self._cells(label)] or list(self._of_a_part(name))
        return _told_apart(found, self._tables)

    @cached_property
    def _tables(self) -> dict[str, Table]:
        return {table.id: table for table in self._document.tables}

    def _of_a_part(self, name: str) -> Iterator[Found]:
        """ "Pumps revenue" is the row "Pumps" of a table of revenue, or the row "Revenue" in a column "Pumps"."""
        if len(mentions := self._names.mentioned(name)) != 1:
            return
        ((start, stop, item, _),) = mentions
        part = " ".join(word for word in blanked(name, [(start, stop)]).split() if word.lower() not in _JOINING)
        items = {item, *self._names.asked(key_of(name[start:stop]))}
        is_fraction = self._names.items[item].measure == "fraction"
        for each in self._rows.named(part, None) if key_of(part) else ():
            whole = _whole_of(each.label)
            about = [whole] if whole else _said_above(_table_of(each.label))
            of_item = any(self._mentions_one_of(text, items) for text in about)
            for one in self._cells(each.label):
                column = one.figure.column
                heading = _table_of(each.label).columns[column]
                if (of_item and not heading_of(heading)) or self._is_one_of(_words_of(heading), items):
                    yield from [replace(one, context="")] * (is_fraction == (one.figure.unit == "fraction"))
        for each in self._rows.named(name[start:stop], None) if key_of(part) else ():
            table = _table_of(each.label)
            is_its_table = _is_called(table.caption or "", part)
            for one in self._cells(each.label):
                heading = table.columns[one.figure.column]
                if _is_called(_words_of(heading), part) or (is_its_table and not heading_of(heading)):
                    yield from [replace(one, context="")] * (is_fraction == (one.figure.unit == "fraction"))

    def _is_one_of(self, label: str, items: set[str]) -> bool:
        return bool(label) and not items.isdisjoint(row_labels(self._names).items_of(label, ""))

    def _mentions_one_of(self, text: str, items: set[str]) -> bool:
        """And no other item: "Revenue by region", but not "Cost of revenue" or "Revenue and gross profit"."""
        spans = [(one.start, one.stop) for one in self._names.mentioned(text)]
        are_its_names = bool(spans) and all(self._is_one_of(text[start:stop], items) for start, stop in spans)
        return self._is_one_of(text, items) or (are_its_names and not QUALIFIER.search(blanked(text, spans).lower()))

    def _cells(self, label: Label) -> Iterator[Found]:
        table, index = _table_of(label), label.row.row
        if table.scope == "investee":
            return
        whole, has_numbers = _whole_of(label), any(cell.value is not None for cell in table.rows[index])
        for column in label.columns[1:]:
            cell, heading = table.rows[index][column], table.columns[column]
            if (has_numbers and cell.text in label.texts) or not any(map(str.isdigit, cell.text)):
                continue
            figure = Figure(
                period=0,
                amount=cell.amount or 0,
                step=_step_of(cell),
                currency=cell.currency,
                of_parent=(cell.scope or table.scope) == "parent",
                standing=Standing.NOTE,
                table=table.id,
                row=index,
                column=column,
                page=cell.page,
                label=shorten(label.text, MAX_CONTEXT),
                text=cell.text,
                doubt="OCR is unsure of its digits." if cell.doubtful else None,
                unit=_unit_of(cell),
            )
            own = (_words_of(heading) if cell.period else heading) if heading_of(heading) or not cell.period else ""
            yield Found(cell, figure, " / ".join(shorten(text, MAX_CONTEXT) for text in (whole, own) if text))


def _table_of(label: Label) -> Table:
    assert label.row.table
    return label.row.table


def _whole_of(label: Label) -> str:
    """What a row is part of: its group, or the total below it."""
    if label.group:
        return label.group.rpartition(" / ")[2]
    if without_total(label.text) != key_of(label.text):
        return ""
    below = (row[label.columns.start].text for row in _table_of(label).rows[label.row.row + 1 :][:ROWS_TO_A_TOTAL])
    return next((text for text in below if without_total(text) not in ((), key_of(text))), "")


def _said_above(table: Table) -> list[str]:
    return [table.caption or "", (table.text_before or "").rpartition(". ")[2]]


def _words_of(heading: str) -> str:
    """A column's name without its period."""
    parts = [part for part in heading.split(" / ") if timeless(part) and heading_of(part)]
    return " / ".join(part if without_periods(part) == cleaned(part) else without_periods(part) for part in parts)


def _is_called(text: str, name: str) -> bool:
    return any(reading.key == key_of(name) for part in text.split(" / ") for reading in readings(part))


def _unit_of(cell: Cell) -> str | None:
    """Of its amount, which is no longer in thousands or in per cent."""
    if cell.value and cell.amount and abs(cell.amount) < abs(cell.value) and not cell.currency:
        return "fraction"
    if cell.unit in (PER_SHARE, SHARES):
        return cell.unit
    stated = stated_in(cell.unit or "") or whole_unit(cell.unit or "")
    if cell.currency or (cell.scale or 1) == 1:
        return None if cell.currency else cell.unit
    return stated.measure if stated else None


def _step_of(cell: Cell) -> float:
    if not (cell.value and cell.amount):
        return 1
    return float(Decimal(1).scaleb(int(Decimal(str(cell.value)).as_tuple().exponent))) * abs(cell.amount / cell.value)


def _told_apart(found: list[Found], tables: dict[str, Table]) -> list[Found]:
    """Where two tables have different figures under one context, each is named by its table too."""
    amounts = defaultdict(set)
    for one in found:
        amounts[one.context, one.cell.period, one.figure.of_parent].add(one.cell.amount)
    unclear = {context for (context, *_), some in amounts.items() if len(some) > 1}

    def with_its_table(one: Found) -> Found:
        table = tables[one.figure.table]
        title = shorten(table.caption or table.text_before or f"table {table.id}", MAX_CONTEXT)
        return replace(one, context=" / ".join(filter(None, [title, one.context])))

    return [with_its_table(one) if one.context in unclear else one for one in found]
