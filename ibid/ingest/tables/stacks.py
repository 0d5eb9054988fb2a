"""Finding the numeric heart of tables without rules: amounts that stand under each other."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ibid.ingest.tables.patterns import CAPTION, ENDS_SENTENCE, PERIOD, Kind
from ibid.ingest.tables.phrases import Phrase
from ibid.text import is_wide
from ibid.text.numbers import amount

MAX_BLANK = 3.4  # ems of white between two lines of one table
PAGE_NUMBER_GAP = 1.5  # ems of white above a number that stands alone
MAX_TEXT_LINES = 9  # between two rows with amounts
MIN_RISING = 3
MIN_COUNTED = 4  # columns; fewer could be a row that happens to hold 1, 2 and 3
_COLUMN_NUMBER = re.compile(r"[(（]?(\d\d?)[)）]?(?: ?=.*)?")
_INTRODUCES = re.compile(r"(?i)as follows|the following|如下|^(?:资料|数据)?来源|^sources?:")

Line = list[Phrase]
Interval = tuple[float, float]


@dataclass(slots=True, eq=False)
class Run:
    """Values next to each other on a line, and the text just before them."""

    values: list[Phrase]
    label: Phrase | None
    line: int


@dataclass(slots=True, eq=False)
class Stack:
    runs: list[Run] = field(default_factory=list)
    columns: list[Interval] = field(default_factory=list)
    left: float = float("inf")  # where its labels start

    def add(self, run: Run) -> None:
        self.runs.append(run)
        self.columns = merge_intervals([*self.columns, *((value.x0, value.x1) for value in run.values)])
        self.left = min(self.left, run.label.x0 if run.label else run.values[0].x0)

    @property
    def x0(self) -> float:
        return self.columns[0][0]

    @property
    def x1(self) -> float:
        return self.columns[-1][1]

    @property
    def lines(self) -> set[int]:
        return {run.line for run in self.runs}

    @property
    def values(self) -> list[Phrase]:
        return [value for run in self.runs for value in run.values]


@dataclass(frozen=True, slots=True)
class Gutter:
    """Where one of two tables that stand side by side ends."""

    x: float
    top: float
    bottom: float

    def parts(self, left: Phrase, right: Phrase) -> bool:
        return self.top <= left.y <= self.bottom and left.x < self.x < right.x


def merge_intervals(intervals: list[Interval], gap: float = 0) -> list[Interval]:
    merged: list[Interval] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1] + gap:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def find_gutters(lines: list[Line]) -> list[Gutter]:
    """Side-by-side tables show as lines of label, values, label, values."""
    seams: list[tuple[Phrase, Phrase]] = []
    for line in lines:
        groups = [list(group) for _, group in groupby(line, lambda phrase: phrase.kind is Kind.TEXT)]
        for before, text, after in zip(groups, groups[1:], groups[2:], strict=False):
            worded = text[0].kind is Kind.TEXT and len(text) == 1 and not PERIOD.search(text[0].text)
            if worded and len(before) == len(after) >= 2 and before is not groups[0]:
                seams.append((before[-1], text[0]))
    gutters = []
    for start, end in merge_intervals([(value.x0, value.x1) for value, _ in seams]):
        found = [(value, label) for value, label in seams if start <= value.x <= end]
        # A column of text inside one table repeats itself: Fixed, Fixed, Floating.
        if len(found) >= 3 and len({label.text for _, label in found}) > 0.6 * len(found):
            reach = 8 * found[0][0].size
            gutters.append(Gutter(end, found[0][0].top - reach, found[-1][0].bottom + reach))
    return gutters


def find_stacks(lines: list[Line], gutters: list[Gutter]) -> list[Stack]:
    stacks: list[Stack] = []
    for number, line in enumerate(lines):
        for run in [] if counts_columns(line) else _runs(line, number, gutters):
            hosts = [stack for stack in stacks if _continues(stack, run, lines)]
            if not hosts:
                stacks.append(Stack())
            host = hosts[0] if hosts else stacks[-1]
            for other in hosts[1:]:
                _absorb(host, other, stacks)
            host.add(run)
    # A column of text parts the values of one table into two stacks.
    for left in sorted(stacks, key=lambda stack: -stack.x0):
        for right in sorted(stacks, key=lambda stack: stack.x0):
            if left in stacks and right is not left and _share_rows(left, right, lines, gutters):
                _absorb(left, right, stacks)
    return stacks


def counts_columns(line: Line) -> bool:
    """Whether it is the line of a header that numbers the columns: (1) (2) (3), or 1, 2, 3=1+2."""
    if len(line) < MIN_COUNTED:
        return False
    marks = [_COLUMN_NUMBER.fullmatch(phrase.text) for phrase in line]
    numbers = [int(mark[1]) for mark in marks if mark]
    # Chinese forms give the column of labels a word or a letter.
    return (
        all(marks[1:])
        and bool(marks[0] or is_wide(line[0].text[0]))
        and len(numbers) >= MIN_COUNTED
        and numbers == list(range(1, len(numbers) + 1))
    )


def rises(phrases: list[Phrase]) -> bool:
    """Whether each of several numbers is larger than the one before, as sizes and classes are."""
    numbers = [found.value for phrase in phrases if (found := amount(phrase.text))]
    return len(numbers) >= MIN_RISING and all(a < b for a, b in pairwise(numbers))


def _absorb(host: Stack, other: Stack, stacks: list[Stack]) -> None:
    for run in other.runs:
        host.add(run)
    host.runs.sort(key=lambda run: run.line)
    stacks.remove(other)


def _runs(line: Line, number: int, gutters: list[Gutter]) -> list[Run]:
    runs: list[Run] = []
    for index, phrase in enumerate(line):
        before = line[index - 1] if index else None
        if before and any(gutter.parts(before, phrase) for gutter in gutters):
            before = None
        if phrase.kind is Kind.TEXT or (before is None and _is_year_label(line[index:])):
            continue
        if runs and runs[-1].values[-1] is before:
            runs[-1].values.append(phrase)
        else:
            runs.append(Run([phrase], before, number))
    return [run for run in runs if _has_figures(run, line)]


def _is_year_label(line: Line) -> bool:
    return line[0].kind in (Kind.YEAR, Kind.MEASURE) and len(line) > 1 and line[1].kind in (Kind.AMOUNT, Kind.BLANK)


def _has_figures(run: Run, line: Line) -> bool:
    kinds = [value.kind for value in run.values]
    if kinds.count(Kind.YEAR) >= max(2, 0.7 * len(kinds)):
        return False
    # Among the names of a header, N/A is one of them.
    among_names = len(kinds) == 1 and sum(phrase.kind is Kind.TEXT for phrase in line) > 3
    rates = any(value.kind is Kind.MEASURE and "%" in value.text for value in run.values)
    return Kind.AMOUNT in kinds or (run.label is not None and (rates or set(kinds) == {Kind.BLANK}) and not among_names)


def _continues(stack: Stack, run: Run, lines: list[Line]) -> bool:
    last = stack.runs[-1]
    size = last.values[0].size
    if run.line - last.line > 4 * MAX_TEXT_LINES or not 0.75 < run.values[0].size / size < 1.33:
        return False
    aligned = [
        any(value.x0 < end + slack and value.x1 > start - slack for start, end in stack.columns)
        for value in run.values
        for slack in [2 * size if value.kind is Kind.BLANK else 0]
    ]
    if sum(aligned) < min(len(aligned), len(stack.columns)) / 2:
        return False
    left = min(stack.left, run.label.x0) if run.label else stack.left
    between = [
        found
        for line in lines[last.line + 1 : run.line]
        if (found := [phrase for phrase in line if phrase.x1 > left and phrase.x0 < stack.x1 + size])
    ]
    steps = [last.values[0], *(line[0] for line in between), run.values[0]]
    blanks = [(below.top - above.bottom) / size for above, below in pairwise(steps)]
    if len(between) > MAX_TEXT_LINES or max(blanks) > MAX_BLANK:
        return False
    lone = run.label is None and len(run.values) == 1 and run.values[0].text.isdecimal()
    if lone and len(stack.columns) > 2 and blanks[-1] > PAGE_NUMBER_GAP:
        return False
    crossing = [p for line in between for p in line if p.x0 < stack.x0 - 3 * size and p.x1 > stack.columns[0][1]]
    if len(crossing) > 2 or (
        crossing and any(ENDS_SENTENCE.search(p.text) for p in [*crossing, *(line[0] for line in between)])
    ):
        return False
    first = stack.runs[0]
    if (
        between
        and run.label
        and first.label
        and run.label.text == first.label.text
        and rises(first.values)
        and rises(run.values)
    ):
        return False  # a header of numbers again
    if any(_INTRODUCES.search(line[0].text) for line in between):
        return False
    return not any(_heads_new_table(line, stack, max(blanks[: n + 1])) for n, line in enumerate(between))


def _heads_new_table(line: Line, stack: Stack, blank_above: float) -> bool:
    if CAPTION.match(line[0].text):
        return True
    size = line[0].size
    over = [
        phrase
        for phrase in line
        if phrase.kind in (Kind.TEXT, Kind.YEAR)
        and phrase.x0 > stack.left + size
        # A name is centred in its column, and the figures stand at its right.
        and any(phrase.x0 < end and phrase.x1 > start - 4 * size for start, end in stack.columns)
        and phrase.x > stack.x0 - 5 * size
    ]
    if not over or 2 * len(over) < min(len(stack.columns), 6):
        return False
    dated = any(phrase.kind is Kind.YEAR or PERIOD.search(phrase.text) for phrase in over)
    return dated or blank_above > 1.0 or all(phrase.bold for phrase in over)


def _share_rows(left: Stack, right: Stack, lines: list[Line], gutters: list[Gutter]) -> bool:
    if right.x0 < left.x0 or any(gutter.parts(left.runs[0].values[-1], right.runs[0].values[0]) for gutter in gutters):
        return False
    levels = {run.line: run.values[0] for run in left.runs}
    shared = {
        run.line
        for run in right.runs
        if (value := levels.get(run.line)) and abs(value.y - run.values[0].y) < 0.2 * value.size
    }
    fewer, more = sorted((len(left.lines), len(right.lines)))
    if len(shared) < 0.75 * fewer:
        return False
    between = [p for number in shared for p in lines[number] if left.x1 < p.x < right.x0 and p.kind is Kind.TEXT]
    if any(
        gutter.x > left.x0 and gutter.parts(left.runs[0].values[0], phrase) for gutter in gutters for phrase in between
    ):
        return False
    return not between or (len(shared) >= 0.5 * more and len(between) <= 4 * len(shared))
