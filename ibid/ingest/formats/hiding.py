"""What a workbook does not show. What a reader can unhide is kept and marked; the rest is left out."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from ibid.document import Finding, finding
from ibid.ingest.formats.cells import Placed
from ibid.text.hidden import hidden_lines, hidden_sheet

ADDRESSES_NAMED = 5

_SECTION_END = re.compile(r'"[^"]*"|[\\_*].|(;)')
_PRINTS_NOTHING = re.compile(r'(?:\s|"\s*"|\\\s|_.|\*\s|\[(?![$]|[hms]+\])[^\]]*\])*', re.I)


@dataclass(frozen=True, slots=True)
class Hidden:
    """What a sheet hides. Rows and columns count from 0."""

    sheet: bool
    rows: Set[int]
    columns: Set[int]

    def findings(self, name: str, cells: list[Placed]) -> Iterator[Finding]:
        if self.sheet:
            yield hidden_sheet(name)
            return
        # A merged cell shows as long as any part of it does.
        if rows := {cell.row + 1 for cell in cells if _all_in(self.rows, cell.row, cell.rowspan)}:
            yield hidden_lines(name, "row", rows)
        if columns := {cell.column + 1 for cell in cells if _all_in(self.columns, cell.column, cell.colspan)}:
            yield hidden_lines(name, "column", columns)


def _all_in(hidden: Set[int], start: int, count: int) -> bool:
    return all(number in hidden for number in range(start, start + count))


def is_blanked(value: object, number_format: str) -> bool:
    """Whether a format such as `;;;` shows nothing for the value. Its sections are: positive; negative; zero; text."""
    if ";" not in number_format:
        return False
    sections = _SECTION_END.sub(lambda match: "\0" if match[1] else match[0], number_format).split("\0")
    blank = [bool(_PRINTS_NOTHING.fullmatch(section)) for section in sections]
    if isinstance(value, str | bool):
        return len(blank) > 3 and blank[3]
    # A zero that is not printed is only tidiness, and under conditions the sections are not chosen by sign.
    if not isinstance(value, int | float) or value == 0 or re.search(r"\[[<>=]", number_format):
        return all(blank[:3])
    return blank[1 if value < 0 and len(blank) > 1 else 0]


def blanked_cells(sheet: str, addresses: list[str]) -> Finding:
    named = ", ".join(addresses[:ADDRESSES_NAMED]) + (" and more" if len(addresses) > ADDRESSES_NAMED else "")
    message = (
        f"{len(addresses):,} cell(s) of sheet {sheet} have a number format that shows nothing, and were left out: "
        f"{named}. If they matter, give them another format."
    )
    return finding("left-out", "warn", message)


def very_hidden_sheet(sheet: str) -> Finding:
    message = f"Sheet {sheet} is very hidden, so Excel does not list it, and was left out. If it matters, show it."
    return finding("left-out", "warn", message)
