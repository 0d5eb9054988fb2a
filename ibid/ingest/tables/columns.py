"""The columns of a table without rules."""

from dataclasses import dataclass
from itertools import pairwise

from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.phrases import Phrase
from ibid.ingest.tables.stacks import Interval, Line, merge_intervals
from ibid.pdf.geometry import Word


@dataclass(frozen=True, slots=True)
class Columns:
    cores: list[Interval]  # the width that each column's content takes, from left to right
    numeric: list[Interval]  # those of them that hold the values

    @property
    def label_end(self) -> float:
        """Where the first column ends if it is one of labels, and otherwise where it starts."""
        return self.cores[0][0] if self.cores[0] in self.numeric else self.cores[0][1]

    def edges(self, left: float, right: float, values: list[Phrase]) -> list[float]:
        """Between the columns, and before the currency signs that stand apart from their numbers."""
        inner = []
        for (_, end), (start, stop) in pairwise(self.cores):
            first = min((value.words[0].x0 for value in values if start <= value.x <= stop), default=start)
            inner.append(max((end + first) / 2, first - 3 * values[0].size, min(end, start)))
        return [left, *inner, right]

    def touched(self, x0: float, x1: float) -> list[int]:
        return [index for index, (start, end) in enumerate(self.cores) if x0 < end and x1 > start]

    def nearest(self, x0: float, x1: float) -> int:
        return max(range(len(self.cores)), key=lambda i: min(x1, self.cores[i][1]) - max(x0, self.cores[i][0]))

    def in_labels(self, phrase: Phrase) -> bool:
        return phrase.x0 < self.label_end and phrase.x0 < self.cores[1][0]

    def in_stub(self, phrase: Phrase) -> bool:
        """Whether a phrase of the header stands over the labels."""
        at_start = phrase.x0 < self.cores[0][0] + 2 * phrase.size
        return self.in_labels(phrase) and (phrase.x < self.label_end or at_start)

    def place(self, phrase: Phrase, row: list[Phrase]) -> list[tuple[int, list[Word]]]:
        """The column of each part of a phrase. A long label can run up to the number after it."""
        if phrase.kind is not Kind.TEXT or not self.in_labels(phrase):
            return [(self.nearest(phrase.x0, phrase.x1), phrase.words)]
        last = phrase.words[-1]
        column = self.nearest(last.x0, last.x1)
        start, end = self.cores[column]
        vacant = not any(other is not phrase and other.x0 < end and other.x1 > start for other in row)
        if (
            column
            and len(phrase.words) > 1
            and vacant
            and kind_of(last.text) is Kind.AMOUNT
            and abs(last.x1 - end) < last.size
        ):
            return [(0, phrase.words[:-1]), (column, [last])]
        return [(0, phrase.words)]

    def with_headed(self, header: list[Line]) -> "Columns":
        """Add the columns that have a name and nothing in them."""
        if not header:
            return self
        line = header[-1]
        homes = [self.nearest(phrase.x0, phrase.x1) for phrase in line]
        blank = [
            (phrase.x0, phrase.x1)
            for phrase, home in zip(line, homes, strict=True)
            if phrase.x0 > self.label_end
            and not self.touched(phrase.x0, phrase.x1)
            and any(other is not phrase and home in self.touched(other.x0, other.x1) for other in line)
        ]
        return Columns(sorted(self.cores + blank), self.numeric)


def midway_edges(cores: list[Interval]) -> list[float]:
    return [cores[0][0], *((end + start) / 2 for (_, end), (start, _) in pairwise(cores)), cores[-1][1]]


def find_columns(valued: list[Line], values: set[Phrase]) -> Columns:
    rows = [[phrase for phrase in line if phrase in values] for line in valued]
    numeric = _value_columns(rows)
    size = rows[0][0].size
    texts = [phrase for line in valued for phrase in line if phrase not in values]
    clear = [
        (phrase.x0, phrase.x1)
        for phrase in texts
        if not any(phrase.x0 < end and phrase.x1 > start for start, end in numeric)
    ]
    worded = merge_intervals(clear, 0.5 * size)
    if not any(start < numeric[0][0] for start, _ in worded) and (
        long := [p.x0 for p in texts if p.x0 < numeric[0][0] - 3 * size]
    ):
        worded.append((min(long), numeric[0][0] - size))
    cores = sorted(worded + numeric)
    # Short labels at different indents never share a line, as two columns would.
    while (
        len(cores) > 2
        and cores[1] not in numeric
        and cores[0] not in numeric
        and not _share_a_line(cores[0], cores[1], valued)
    ):
        cores[:2] = [(cores[0][0], cores[1][1])]
    return Columns(cores, numeric)


def _value_columns(rows: list[list[Phrase]]) -> list[Interval]:
    """The fullest rows set the columns. A later value widens one, but never joins two."""
    columns: list[Interval] = []
    ordered = sorted(rows, key=len, reverse=True)
    for blanks in (False, True):
        for row in ordered:
            for value in row:
                if (value.kind is Kind.BLANK) != blanks:
                    continue
                taken = [c for c in columns if any(o is not value and c[0] <= o.x <= c[1] for o in row)]
                touched = [c for c in columns if value.x0 < c[1] and value.x1 > c[0]]
                # Dashes are often centred, and so miss the digits of their column.
                slack = (3.5 if blanks else 0.6) * value.size
                near = [c for c in columns if c not in taken and value.x0 < c[1] + slack and value.x1 > c[0] - slack]
                if len(touched) == 1 and touched[0] not in taken:
                    columns[columns.index(touched[0])] = min(touched[0][0], value.x0), max(touched[0][1], value.x1)
                elif not touched and not near:
                    columns.append((value.x0, value.x1))
    return sorted(columns)


def _share_a_line(a: Interval, b: Interval, lines: list[Line]) -> bool:
    shared = sum(all(any(start <= p.x <= end for p in line) for start, end in (a, b)) for line in lines)
    return shared > 0.15 * len(lines)
