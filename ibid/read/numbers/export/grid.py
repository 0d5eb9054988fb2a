"""Where each number stands: organisations and items down, periods across."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ibid.document import Period
from ibid.meaning.line_items.numbers import Missing, Number

UNDATED = "No period"
_PARTS = ["Q1", "Q2", "H1", "Q3", "9M", "Q4", "H2"]  # of a fiscal year, in the order in which they end
_FISCAL = re.compile(rf"FY(?P<year>\d{{4}})(?: (?P<part>{'|'.join(_PARTS)}))?E?")


class Series(NamedTuple):
    """What the numbers of one row have in common."""

    organisation: str
    item: str
    detail: str = ""  # whose forecast it is, or which of several rows with one label
    currency: str | None = None
    unit: str | None = None


@dataclass
class Row:
    series: Series
    numbers: dict[str, Number] = field(default_factory=dict)  # by their periods' labels


@dataclass
class Block:
    """One organisation's rows."""

    organisation: str
    rows: list[Row]

    def ends(self, label: str) -> list[date]:
        """One label is another day for each organisation."""
        numbers = (row.numbers.get(label) for row in self.rows)
        return sorted({number.period.end for number in numbers if number and number.period})


class Grid:
    def __init__(self, numbers: Sequence[Number], missing: Iterable[Missing] = ()) -> None:
        """An item of which nothing was found gets an empty row, so that it is not overlooked."""
        rows: dict[str, dict[Series, list[Row]]] = defaultdict(dict)
        for number in numbers:
            series, label = _series_of(number), label_of(number.period)
            alike = rows[series.organisation].setdefault(series, [])
            if not (row := next((row for row in alike if label not in row.numbers), None)):
                alike.append(row := Row(series))
            row.numbers[label] = number
        found = {(series.organisation, series.item) for own in rows.values() for series in own}
        for gap in missing:
            series = Series(gap.organisation or "", gap.item)
            if (series.organisation, series.item) not in found:
                rows[series.organisation][series] = [Row(series)]
        self.blocks = [Block(name, [row for alike in own.values() for row in alike]) for name, own in rows.items()]
        self.labels = list(dict.fromkeys(map(label_of, sorted({one.period for one in numbers}, key=_in_order))))

    def lines(self) -> Iterator[tuple[int, Block | Row]]:
        """Each organisation's heading and then its rows, counted from 1, since the periods stand in line 0."""
        lines: list[Block | Row] = []
        for block in self.blocks:
            lines += [block, *block.rows]
        return enumerate(lines, 1)


def label_of(period: Period | None) -> str:
    return period.label if period else UNDATED


def owner_of(number: Number) -> str:
    return number.organisation or number.sources[0].document.name


def inputs_of(number: Number) -> dict[str, Number]:
    """By their names in its calculation, each as the printed number that it is."""
    return {
        one.name: Number(
            **one.model_dump(include={"item", "period", "amount", "currency", "unit"}),
            **number.model_dump(include={"organisation", "publisher", "date", "context"}),
            basis="forecast" if one.period.forecast else "reported",
            sources=[source],
        )
        for one, source in zip(number.inputs or (), number.sources, strict=False)
    }


def _series_of(number: Number) -> Series:
    # A broker may forecast in two currencies, whose ratios must not share a row either.
    behind = next((one.currency for one in number.inputs or () if one.currency), None)
    worked_from = f"from {behind}" if behind and number.publisher and not number.currency else None
    detail = ", ".join(filter(None, [number.context, number.publisher, number.date, worked_from]))
    return Series(owner_of(number), number.item, detail, number.currency, number.unit)


def _in_order(period: Period | None) -> tuple[int, int, int, str]:
    """Whole years, their parts, other periods, and none. Fiscal ones go by name, since calendars differ."""
    if not period:
        return 3, 0, 0, ""
    if not (fiscal := _FISCAL.fullmatch(period.label)):
        return 2, period.end.toordinal(), period.months, period.label
    if fiscal["part"]:
        return 1, int(fiscal["year"]), _PARTS.index(fiscal["part"]), period.label
    return 0, int(fiscal["year"]), 0, period.label
