"""A table's rows of figures, each with one cell for a period, and with the items that its label may mean."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from ibid.document import Cell, Period
from ibid.meaning.items import Measure
from ibid.meaning.line_items.labels import BY_ITS_PLACE, Fit, RowLabels
from ibid.meaning.names import cleaned
from ibid.meaning.periods import without_periods
from ibid.meaning.record import Sense, TableMeaning
from ibid.meaning.tables.amounts import PER_SHARE
from ibid.meaning.tables.lines import Line
from ibid.meaning.tables.sums import parts_of
from ibid.text.units import SHARES

LARGEST_PER_SHARE = 10**6
LARGEST_MULTIPLE = 10**5
ROWS_FROM_THE_MINORITIES = 2  # within which the parent's share stands, whatever it is called

_NIL = re.compile(r"[$€£¥]? ?[-–—−]{1,2}")
_BLANKS = re.compile(r"(?i)(?: (?:[$€£¥/]|n/?[am]|不适用))+$")  # cells before its first number
_NOTES_COLUMN = re.compile(r"(?i)(?:notes?|附注)(?: no\.?|.{0,2})$")
_OF_PARENT = re.compile(r"(?i)[(（](?:母公司|parent(?: company)?)(?:口径|报表)?[)）]")
# What a column's name may say besides its period, and still be the whole organisation's figure.
_HARMLESS = re.compile(
    r"\b(?:for|the|of|and|in|at|on|to|as|end(?:ed|ing)?|periods?|years?|fiscal|weeks?|\d\d|(?:un)?audited"
    r"|re(?:stated|cast|vised)|new|actual|estimates?|total|consolidated|group|parent|company|amounts?|dollars?"
    r"|millions?|thousands?|billions?|except|per|share|data|notes?|usd|eur|gbp|rmb|us|hk|m|k|mn|bn|000)\b"
    r"|[未经]*审计|[经已]?重述|[调重][整述]后|合[并计]数?|本集团|母公司数?|本行|本公司|人民币|[百千万亿美港]*元|发生额|[余金]额|[于止内数]|[\W_]"
)
_NEEDS_ITS_GROUP = re.compile(r"total|basic|diluted|basic and diluted|term debt|[合小]计|基本|稀释|摊薄")
_AS_IT_WAS = re.compile(r"\b(?:previous(?:ly)?(?! year| period)|originally|old)\b|[调重][整述]前|前值|原预测")


class When(NamedTuple):
    end: date
    months: int
    of_parent: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """A number in a row."""

    column: int
    amount: Decimal
    step: Decimal
    sense: Sense
    period: Period
    cell: Cell
    heading: str  # what its column's name says besides the period; mostly nothing
    has_assumed_scale: bool = False  # shares in a table that gives a scale only to money; an identity must bear it out


@dataclass(eq=False)
class Row:
    index: int
    label: str
    group: str
    items: dict[str, Fit]
    entries: list[Entry] = field(repr=False)
    of_parent: bool  # by its table
    line: Line = field(repr=False)
    lines: list[Line] = field(repr=False)  # of its table

    @property
    def shown(self) -> str:
        """Its label, with its group where it says little without."""
        group = self.group.rpartition(" / ")[2]
        return f"{group} / {self.label}" if group and _NEEDS_ITS_GROUP.fullmatch(cleaned(self.label)) else self.label

    @property
    def is_sum_of_rows_above(self) -> bool:
        return len(parts_of(self.lines, self.lines.index(self.line))) > 1

    def amount_in(self, other: Entry) -> Decimal | None:
        """In the column and the unit of another row's entry."""
        number = self.line.numbers.get(other.column)
        return number.value * other.sense.factor if number and other.sense.factor else None

    def by_period(self, measure: Measure, *, is_balance: bool, table_scale: int | None) -> dict[When, Entry]:
        """Only periods that have one figure of this measure, or one that is the total of several."""
        found: dict[When, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if _is_measured_in(entry, measure, table_scale) and (is_balance or entry.period.months):
                of_parent = entry.sense.scope == "parent" if entry.sense.scope else self.of_parent
                found[When(entry.period.end, 0 if is_balance else entry.period.months, of_parent)].append(entry)
        has_one_heading = len({entry.heading for entries in found.values() for entry in entries}) == 1
        chosen = {when: [e for e in entries if has_one_heading or not e.heading] for when, entries in found.items()}
        return {when: entries[0] for when, entries in chosen.items() if len({entry.amount for entry in entries}) == 1}


class Rows:
    """Of one table."""

    def __init__(self, lines: list[Line], meaning: TableMeaning, labels: RowLabels) -> None:
        self._lines, self._meaning, self._labels = lines, meaning, labels

    def read(self) -> Iterator[Row]:
        labelled = list(self._labelled())
        of_minorities = {line.index for line, *_, items in labelled if "minority_interest_income" in items}
        for line, columns, label, group, items in labelled:
            if any(0 < abs(line.index - other) <= ROWS_FROM_THE_MINORITIES for other in of_minorities):
                items = {"net_income": BY_ITS_PLACE} | items
            entries = list(self._entries(line, columns)) if items else []
            of_parent = self._meaning.about.scope == "parent" or bool(_OF_PARENT.search(label))
            yield Row(line.index, label, group, items, entries, of_parent, line, self._lines)

    def _labelled(self) -> Iterator[tuple[Line, range, str, str, dict[str, Fit]]]:
        above = ""
        for line in self._lines:
            for label, columns in self._panels(line):
                group = line.group if columns.start == 0 else ""
                if not label and (group or above):  # a total that only its line and its place mark
                    label, group = "Total", group or above
                yield line, columns, label, group, self._labels.items_of(label, group)
            above = line.group if line.label else ""

    @cached_property
    def _senses(self) -> dict[tuple[int, int], Sense]:
        return {(row, column): self._meaning.senses[sense] for row, column, _, sense in self._meaning.numbers}

    def _panels(self, line: Line) -> list[tuple[str, range]]:
        """Where two tables stand side by side, words come between numbers, and the columns' names start again."""
        names = line.headings.columns
        starts = [
            column
            for column in range(2, len(names) - 1)
            if names[column + 1] and names[column + 1] in names[1:column] and names[column] not in names[1:column]
            if column not in line.numbers and any(map(str.isalpha, line.cells[column].text))
        ]
        has_notes = len(names) > 1 and _NOTES_COLUMN.search(names[1])
        labels = [
            line.cells[0].text if starts or has_notes else _BLANKS.sub("", line.label),
            *(line.cells[c].text for c in starts),
        ]
        return list(zip(labels, map(range, [0, *starts], [*starts, len(names)]), strict=True))

    def _entries(self, line: Line, columns: range) -> Iterator[Entry]:
        for column in columns[1:]:
            cell, name = line.cells[column], line.headings.columns[column]
            number = line.numbers.get(column)
            sense = self._senses[line.index, column] if number else self._of_nil(line, column)
            if not sense or not sense.period or _AS_IT_WAS.search(name.lower()):
                continue
            is_assumed = sense.factor is None and sense.unit == SHARES
            factor = Decimal(self._meaning.about.scale or 1) if is_assumed else sense.factor
            if factor is not None:
                value, step = (number.value, number.step) if number else (Decimal(0), Decimal(1))
                yield Entry(
                    column, value * factor, step * factor, sense, sense.period, cell, heading_of(name), is_assumed
                )

    def _of_nil(self, line: Line, column: int) -> Sense | None:
        """A dash is a zero in the unit of its row, and in the period of its column."""
        if not _NIL.fullmatch(line.cells[column].raw or ""):
            return None
        others = (one for one in self._lines if one.headings is line.headings and column in one.numbers)
        beside = [self._senses[line.index, own] for own in line.numbers if self._senses[line.index, own].period]
        nearest = min(others, key=lambda one: abs(one.index - line.index), default=None)
        if not nearest or not beside or len({(sense.unit, sense.factor) for sense in beside}) > 1:
            return None
        below = self._senses[nearest.index, column]
        is_alike = below.period and beside[0].period and bool(below.period.months) == bool(beside[0].period.months)
        return beside[0].but(period=below.period, scope=below.scope) if is_alike else None


@lru_cache(maxsize=4096)
def heading_of(name: str) -> str:
    """What a column's name says besides its period and its unit."""
    return _HARMLESS.sub("", without_periods(cleaned(name)).replace("as adjusted", "restated"))


def _is_measured_in(entry: Entry, measure: Measure, table_scale: int | None) -> bool:
    sense = entry.sense
    is_fraction = sense.factor is not None and sense.factor < 1 and not sense.currency
    if measure == "fraction" or is_fraction:
        return measure == "fraction" and is_fraction
    if measure == "money":
        is_unscaled = (table_scale or 1) > 1 and (sense.scale or 1) == 1
        return sense.unit not in (SHARES, PER_SHARE, "x") and not is_unscaled
    if measure == "shares":
        return sense.unit == SHARES or (not sense.currency and ((sense.scale or 1) > 1 or "股" in (sense.unit or "")))
    is_small = abs(entry.amount) < (LARGEST_PER_SHARE if measure == "per share" else LARGEST_MULTIPLE)
    if measure == "count":
        return not sense.currency
    return (
        is_small and (sense.scale or 1) == 1 and sense.unit != SHARES and (measure == "per share" or not sense.currency)
    )
