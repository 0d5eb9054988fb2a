"""Which rows may a total sum? The readings of a list of rows, by their labels and by their arithmetic."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ibid.text.numbers import Amount

FLOAT_NOISE = Decimal("1e-12")  # of a total: a spreadsheet's sums are binary fractions

_DETAIL = re.compile(r"\W*(?:其中|of which|o/w|thereof|including|incl\.|davon|di cui|dont\b|memo\b)")
_SUBTRACTED = re.compile(r"减|less\b|deduct\b|minus\b")
_NO_PART = re.compile(r"\baverage\b|\bper\b|\bpercent|\bmargin\b|\b(?:rate|ratio)s?\b|%|平均|每股|率|占比|比例")
_NUMBERING = re.compile(r"\d+(?:\.\d+)*(?![\d,])")


@dataclass(frozen=True, slots=True)
class Line:
    """A row with figures."""

    row: int
    label: str  # folded
    amounts: dict[int, Amount]  # by column
    subtracted: bool = False

    def value(self, column: int) -> Decimal:
        value = self.amounts[column].value if column in self.amounts else Decimal(0)
        return -abs(value) if self.subtracted else value

    @property
    def is_irregular(self) -> bool:
        """Whether its label says that it is not simply added."""
        return bool(_DETAIL.match(self.label) or _SUBTRACTED.match(self.label))


class Sum:
    """Some lines added up in the columns of a total, with what rounding may have cost."""

    def __init__(self, total: Line, parts: Iterable[Line] = ()) -> None:
        self.total = total
        self.values = {column: Decimal(0) for column, amount in total.amounts.items() if amount.value}
        self.slack = {c: total.amounts[c].step / 2 + abs(total.value(c)) * FLOAT_NOISE for c in self.values}
        for part in parts:
            self.add(part)

    def add(self, part: Line) -> None:
        for column in self.values.keys() & part.amounts.keys():
            self.values[column] += part.value(column)
            self.slack[column] += part.amounts[column].step / 2

    def gap(self, column: int) -> Decimal:
        return abs(self.values[column] - self.total.value(column))

    @property
    def wrong(self) -> list[int]:
        return [column for column in self.values if self.gap(column) > self.slack[column]]


def readings(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The parts that these lines may be, the plainest reading first."""
    yield list(lines)
    signed = [replace(line, subtracted=bool(_SUBTRACTED.match(line.label))) for line in lines]
    for kept in (signed, [line for line in signed if not _NO_PART.search(line.label)], list(lines)):
        yield [line for line in kept if not _DETAIL.match(line.label)]
        yield _without_detail_runs(kept)
    outer = _without_subitems(lines)
    yield outer
    yield _without_summed(outer)
    yield _without_summed(outer[::-1])[::-1]  # a sum may also stand above its parts


def _without_detail_runs(lines: Sequence[Line]) -> list[Line]:
    """Only the first of several details says "of which". The others follow for as long as they fit in their whole."""
    kept: list[Line] = []
    details: list[Line] = []
    for line in lines:
        if kept and (_DETAIL.match(line.label) or (details and _fit_in(kept[-1], [*details, line]))):
            details.append(line)
        else:
            kept.append(line)
            details = []
    return kept


def _fit_in(whole: Line, details: list[Line]) -> bool:
    added = Sum(whole, details)
    return all(abs(value) <= abs(whole.value(c)) + added.slack[c] for c, value in added.values.items())


def _without_subitems(lines: Sequence[Line]) -> list[Line]:
    """1.1 and 1.2 are in 1."""
    numbers = [match[0] if (match := _NUMBERING.match(line.label)) else "" for line in lines]
    present = set(numbers) - {""}
    return [line for line, number in zip(lines, numbers, strict=True) if number.rpartition(".")[0] not in present]


def _without_summed(lines: Sequence[Line]) -> list[Line]:
    """A line that is the sum of those before it stands for them, though it is not called a total."""
    kept: list[Line] = []
    for line in lines:
        added = Sum(line)
        for start in reversed(range(len(kept)) if added.values else ()):
            added.add(kept[start])
            if not added.wrong:
                del kept[start:]
                break
        kept.append(line)
    return kept
