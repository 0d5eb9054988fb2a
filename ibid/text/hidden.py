"""Findings about what a workbook or a presentation hides, and which places they concern.

A finding has no field for cells, so its message names them, and only this module writes and reads that message.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from ibid.document import Finding, Locator, finding

GATE = "hidden"
MAX_RUNS = 60  # that a message lists; a filter can hide thousands, and every hit carries the message

Axis = Literal["row", "column"]
Run = tuple[int, int]  # the first and the last, from 1

_MESSAGE = re.compile(r"Hidden in the workbook: (?:(?:some of )?(row|column)s? ([\dA-Z, -]+) of )?sheet (.*)\.", re.S)
_SLIDE = re.compile(r"Hidden in the presentation: slide (\d+)\.")
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")


def hidden_sheet(sheet: str) -> Finding:
    return finding(GATE, "warn", f"Hidden in the workbook: sheet {sheet}.")


def hidden_slide(number: int) -> Finding:
    return finding(GATE, "warn", f"Hidden in the presentation: slide {number}.")


def hidden_lines(sheet: str, axis: Axis, numbers: Iterable[int]) -> Finding:
    """Rows or columns, which count from 1."""
    runs: list[Run] = []
    for number in sorted(numbers):
        runs.append((runs.pop()[0] if runs and runs[-1][1] == number - 1 else number, number))
    what = f"{axis}s" if runs[0][0] < runs[-1][1] else axis
    if len(runs) > MAX_RUNS:
        what, runs = f"some of {what}", [(runs[0][0], runs[-1][1])]
    name = str if axis == "row" else _column_name
    listed = ", ".join(name(first) if first == last else f"{name(first)}-{name(last)}" for first, last in runs)
    return finding(GATE, "warn", f"Hidden in the workbook: {what} {listed} of sheet {sheet}.")


def is_hidden_at(found: Finding, places: Sequence[Locator]) -> bool:
    """Whether the finding says that something at one of these places is hidden."""
    if found.gate != GATE:
        return False
    if slide := _SLIDE.fullmatch(found.message):
        return any(place.slide == int(slide[1]) for place in places)
    said = _MESSAGE.fullmatch(found.message)
    if not said:
        return False
    axis, listed, sheet = said.groups()
    on_sheet = [place for place in places if place.sheet == sheet]
    if not axis or not on_sheet:
        return bool(on_sheet)
    runs = [_run(run.split("-")) for run in listed.split(", ")]
    spans = {
        _run([row if axis == "row" else column for column, row in _ADDRESS.findall(place.cells)])
        for place in on_sheet
        if place.cells
    }
    return any(first <= end and start <= last for start, end in spans for first, last in runs)


def _run(names: list[str]) -> Run:
    numbers = [int(name) if name.isdecimal() else _column_number(name) for name in names]
    return min(numbers), max(numbers)


def _column_name(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_column_name(before) if before else "") + chr(ord("A") + last)


def _column_number(name: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(name)))
