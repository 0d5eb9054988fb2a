"""Which rows does a claim name? By their label, by a usual name, or by opening words that leave no doubt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from ibid.document import Table
from ibid.meaning.claims.evidence import Evidence, Spot
from ibid.meaning.items import ItemNames
from ibid.meaning.names import QUALIFIER, Key, Reading, cleaned, key_of, readings, without_total
from ibid.meaning.periods import mention_in, names, period_in, without_periods
from ibid.text import has_han

ROWS_THAT_SHOW_PANELS = 50
LABEL_CELLS = 4  # at the start of a row, each of which may name it
MIN_CHINESE_OPENING = 4  # characters, since nothing shows where a word ends

_PREPOSITIONS = frozenset(["of", "for", "from", "on", "to", "in"])
_AROUND_PERIODS = re.compile(r"\b(?:for|of|in|at|on|to|ended|period|year|unaudited)\b|发生额|[余金]额|[于止内数]")
ANOTHER_BASIS = re.compile(r"(?i)non-?gaap|non-?ifrs|\badjusted\b(?! cost)|pro ?forma|扣除非经常|经调整|调整前")


class Closeness(IntEnum):
    LABEL = 0
    SHORTER = 1  # the label without its asides, or without "total"
    USUAL = 2
    OPENING = 3


@dataclass(frozen=True, slots=True)
class Label:
    """What names some cells of a row: all of them, or those of one of two tables that stand side by side."""

    row: Spot
    columns: range
    texts: tuple[str, ...]  # the whole label first, and then each of its cells
    group: str = ""

    @property
    def text(self) -> str:
        return self.texts[0] if self.texts else ""


@dataclass(frozen=True, slots=True)
class Named:
    label: Label
    closeness: Closeness
    direction: int = 0  # 1 or -1 where the claim names one side of "income (loss)", or the opposite of the label
    doubt: str | None = None


class Rows:
    """A document's rows by their names."""

    def __init__(self, evidence: Evidence, items: ItemNames) -> None:
        self._evidence, self._items = evidence, items
        self._panels: dict[str, list[range]] = {}

    def label_at(self, spot: Spot) -> Label:
        return next(label for label in self._labels(spot) if spot.columns[-1] in label.columns)

    def named(self, name: str, page: int | None) -> list[Named]:
        """In each table, the rows that come closest."""
        key = key_of(name)
        found = [each for each in self._by_key.get(key, []) if _is_on(each.label, page)]
        if not found:  # where a row is called "Total sales", the other sales are not meant
            shorter = self._by_key.get(without_total(name), [])
            found = [replace(each, closeness=Closeness.SHORTER) for each in shorter if _is_on(each.label, page)]
        items = self._items.asked(key) or self._items.asked(without_total(name))
        is_total = without_total(name) != key and any(each.closeness == Closeness.LABEL for each in found)
        for item, direction in items.items():
            usual = [each for each in self._by_item.get(item, []) if _is_on(each.label, page)]
            usual = [each for each in usual if not is_total or without_total(each.label.text) != without_total(name)]
            found += [_as_asked(each, direction) for each in usual]
        if not found and is_period(name):
            found = [each for each in self._in_period(name) if _is_on(each.label, page)]
        elif not found and not items:
            found = self._opened_by(key, page)
        closest = _closest(found) or [each for item in items for each in self._of_kinds(item, items[item], page)]
        return [_on_its_basis(each, name) for each in closest]

    def _of_kinds(self, item: str, direction: int, page: int | None) -> Iterator[Named]:
        """Earnings per share are the basic and the diluted ones alike."""
        for kind in self._items.items[item].kinds:
            rows = self._by_item.get(kind, [])
            yield from _closest([_as_asked(each, direction) for each in rows if _is_on(each.label, page)])

    def flow(self, name: str) -> str | None:
        """Of the line item that it names."""
        return next((self._items.items[item].flow for item in self._items.asked(key_of(name))), None)

    def _in_period(self, name: str) -> Iterator[Named]:
        calendar = self._evidence.document.calendar
        for label in self._all:
            period = period_in(label.text, calendar) if is_period(label.text) else None
            if period and names(name, period, calendar):
                yield Named(label, Closeness.LABEL)

    @cached_property
    def _all(self) -> list[Label]:
        body = (row for row in self._evidence.rows if row.table and row.row >= row.table.header_rows)
        return [label for row in body for label in self._labels(row) if label.texts and not _is_heading(label)]

    @cached_property
    def _by_key(self) -> dict[Key, list[Named]]:
        index: dict[Key, list[Named]] = defaultdict(list)
        for label in self._all:
            for reading in _readings(label):
                closeness = Closeness.LABEL if reading.whole else Closeness.SHORTER
                index[reading.key].append(Named(label, closeness, reading.direction))
        return index

    @cached_property
    def _by_item(self) -> dict[str, list[Named]]:
        """Here the direction is 1 where a positive figure is the item, and -1 where it is its opposite."""
        index: dict[str, list[Named]] = defaultdict(list)
        for key, rows in self._by_key.items():
            for item, direction in self._items.printed(key).items():
                index[item] += [Named(row.label, Closeness.USUAL, direction * (row.direction or 1)) for row in rows]
        return index

    def _opened_by(self, key: Key, page: int | None) -> list[Named]:
        if not key or (has_han(key[-1]) and len(key) < MIN_CHINESE_OPENING):
            return []
        longer = (each.label for own, rows in self._by_key.items() if own[: len(key)] == key for each in rows)
        keyed = [(key_of(label.text), label) for label in longer if _is_on(label, page)]
        opened = [(own[len(key) :], label) for own, label in keyed if own[: len(key)] == key]
        if len({rest for rest, _ in opened}) > 1:
            return [
                Named(label, Closeness.OPENING, doubt="Several rows begin with these words.") for _, label in opened
            ]
        return [Named(label, Closeness.OPENING) for rest, label in opened if self._only_describes(key, rest)]

    def _only_describes(self, key: Key, rest: Key) -> bool:
        """Whether the rest of a label says more of the same thing, as "of equipment" does, and "per share" does not."""
        if not rest or rest[0][0].isdigit() or (key in self._by_key and rest[0] != "of"):
            return False
        if has_han(rest[0]):
            return rest[-2:] == tuple("现金") and not QUALIFIER.search("".join(rest))  # 购买商品 … 支付的现金
        return not _PREPOSITIONS.isdisjoint((*key, rest[0])) and not QUALIFIER.search(" ".join(rest))

    def _labels(self, spot: Spot) -> list[Label]:
        assert spot.table
        if spot.table.id not in self._panels:
            self._panels[spot.table.id] = _panels(spot.table)
        cells, labels = spot.table.rows[spot.row], []
        for panel in self._panels[spot.table.id]:
            first = next((column for column in panel[1:] if cells[column].value is not None), panel.stop)
            texts = [cell.text for cell in cells[panel.start : first][:LABEL_CELLS] if cell.text]
            every = dict.fromkeys([" ".join(texts), *texts]) if texts else {}
            labels.append(Label(spot, panel, tuple(every), "" if panel.start else cells[0].group or ""))
        return labels


def is_period(text: str) -> bool:
    return bool(mention_in(text).is_anchored) and not timeless(text)


def timeless(text: str) -> Key:
    """Its words that are not about time."""
    if not mention_in(text):
        return key_of(text)
    return key_of(_AROUND_PERIODS.sub(" ", without_periods(cleaned(text))))


def _panels(table: Table) -> list[range]:
    """A column of words, after which the headings start again, opens a second table."""
    body, titles = table.rows[table.header_rows :][:ROWS_THAT_SHOW_PANELS], table.columns
    starts = [0] + [
        column
        for column in range(2, len(titles) - 1)
        if titles[column + 1] and titles[column + 1] in titles[1:column]
        and any(row[column + 1].value is not None for row in body)
        and 2 * sum(row[column].value is None and any(map(str.isalpha, row[column].text)) for row in body) > len(body)
    ]  # fmt: skip
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(titles)], strict=True)]


def _readings(label: Label) -> list[Reading]:
    """Of the label, and of it with each of the groups above it, before or behind."""
    own = [reading for text in label.texts for reading in readings(text)]
    found = list(own)
    for group in dict.fromkeys([*label.group.split(" / "), label.group]) if label.group else ():
        for outer in readings(group):
            for inner in own:
                whole, direction = outer.whole and inner.whole, inner.direction or outer.direction
                found += [Reading(key, direction, whole) for key in (outer.key + inner.key, inner.key + outer.key)]
            if own and own[0].key in (("total",), ("合", "计"), ("小", "计")):
                found.append(outer._replace(whole=False))
    return list({reading.key: reading for reading in reversed(found)}.values())


def _as_asked(found: Named, direction: int) -> Named:
    return replace(found, direction=found.direction * direction)


def _closest(found: list[Named]) -> list[Named]:
    by_table: dict[str, dict[tuple[int, int], Named]] = defaultdict(dict)
    for each in sorted(found, key=lambda each: each.closeness):
        rows = by_table[each.label.row.table.id if each.label.row.table else ""]
        if not rows or next(iter(rows.values())).closeness == each.closeness:
            rows.setdefault((each.label.row.row, each.label.columns.start), each)
    return [each for rows in by_table.values() for each in _with_doubts(list(rows.values()))]


def _with_doubts(rows: list[Named]) -> list[Named]:
    """A name that is not the label must fit one row of a table, or one that is the total of the others."""
    if rows[0].closeness == Closeness.LABEL or len({(each.label.text, each.label.group) for each in rows}) == 1:
        return rows
    totals = [each for each in rows if without_total(each.label.text) != key_of(each.label.text)]
    ungrouped = [each for each in rows if not each.label.group]
    meant = next((some for some in (totals, ungrouped) if len(some) == 1), [])
    doubt = "Several rows of the table go by that name."
    return [each if meant and each is meant[0] else replace(each, doubt=each.doubt or doubt) for each in rows]


def _on_its_basis(found: Named, name: str) -> Named:
    """Under "Non-GAAP", "Net income" is not the net income."""
    basis = ANOTHER_BASIS.match(found.label.group.rpartition(" / ")[2])
    is_named = ANOTHER_BASIS.search(name) or ANOTHER_BASIS.search(found.label.text)
    return replace(found, doubt=f"That row stands under “{found.label.group}”.") if basis and not is_named else found


def _is_heading(label: Label) -> bool:
    """A row "Inventories" with nothing beside it must not hide "Total inventories" below."""
    beside = replace(label.row, columns=tuple(label.columns[1:])).cells
    return bool(beside) and not any(cell.text for cell in beside)


def _is_on(label: Label, page: int | None) -> bool:
    return page is None or replace(label.row, columns=tuple(label.columns)).is_on(page)
