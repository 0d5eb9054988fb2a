"""Findings for a table whose numbers lack a column of their own, with a name of its own."""

import re
from collections.abc import Iterator
from itertools import combinations

from ibid.document import Cell, Finding, Table, finding
from ibid.ingest.tables.names import MAX_NAME_WEIGHT
from ibid.ingest.tables.patterns import PERIOD, Kind, kind_of
from ibid.text import shorten, weight

MAX_COLUMNS_NAMED = 6  # in a message
_DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+(?![\d.])")
_WORD_OR_DASH = re.compile(r"[^\W\d]|[-–—~～<>≤≥/]")


def check_columns(table: Table) -> Iterator[Finding]:
    """For tables whose structure was inferred from a page."""
    body = table.rows[table.header_rows :]
    figures = {
        column: {index for index, row in enumerate(body) if kind_of(row[column].text) is Kind.AMOUNT}
        # Under a header, a first column of numbers only counts the rows.
        for column in range(1 if table.header_rows else 0, len(table.columns))
        if _is_numeric([row[column] for row in body])
    }
    # A lone column of figures is told by the label before it.
    in_a_run = [column for column in figures if column - 1 in figures or column + 1 in figures]
    unnamed = [column for column in in_a_run if not table.columns[column]]
    twins = [
        pair
        for pair in combinations(in_a_run, 2)
        if table.columns[pair[0]] == table.columns[pair[1]] != ""
        and figures[pair[0]] & figures[pair[1]]
        and not _are_told_apart(table, *pair)
    ]
    crowded = [
        row[column] for column in range(1, len(table.columns)) for row in body if _has_several_numbers(row[column].text)
    ]
    swallowed = [cell for row in table.rows[: table.header_rows] for cell in row if _holds_figures(cell.text)]
    faults = []
    if swallowed:
        faults.append(f"rows seem to have run into the header, as in {shorten(swallowed[0].text, 40)!r}")
    if _starts_mid_row(table):
        faults.append("the first row seems to be the rest of one on the page before, whose header was not taken over")
    if unnamed:
        faults.append(f"no name was found for column {_listed(unnamed)}")
    if twins:
        faults.append(f"columns {_listed(list(twins[0]))} are both called {shorten(table.columns[twins[0][0]], 40)!r}")
    if crowded:
        faults.append(f"{len(crowded)} cell(s) hold several numbers, such as {shorten(crowded[0].text, 40)!r}")
    if faults:
        page = crowded[0].page if len(faults) == 1 and crowded else table.fragments[0].page
        part = next(fragment for fragment in table.fragments if fragment.page == page)
        message = f"In table {table.id}, {'; '.join(faults)}. Check its numbers against the page."
        yield finding("table-structure", "warn", message, part.page, part.bbox, part.block)


def _is_numeric(cells: list[Cell]) -> bool:
    kinds = [kind_of(cell.text) for cell in cells if cell.text]
    return Kind.AMOUNT in kinds and 2 * kinds.count(Kind.TEXT) < len(kinds)


def _are_told_apart(table: Table, left: int, right: int) -> bool:
    """As printed, a change follows what changed, and an amount and its percentage share a name."""
    names, body = table.columns, table.rows[table.header_rows :]
    if right == left + 1:
        return len({any("%" in row[column].text for row in body) for column in (left, right)}) == 2
    before = [
        next((name for name in reversed(names[1:column]) if names.count(name) == 1), None) for column in (left, right)
    ]
    return None not in before and before[0] != before[1] and not PERIOD.search(names[left])


def _has_several_numbers(text: str) -> bool:
    """A share or error in brackets belongs to its number, and digits in groups are a code or a telephone number."""
    parts = text.replace("$ ", "$").split(" ")
    if len(parts) < 2 or kind_of(text) is not Kind.TEXT or any(kind_of(part) is not Kind.AMOUNT for part in parts):
        return False
    aside = len(parts) == 2 and parts[1][0] in "([（" and parts[0][0] not in "([（"
    listed = any(part.endswith(",") for part in parts)
    grouped = len(parts) > 2 and all(part.strip("+()").isdecimal() for part in parts) and text[0] in "+(0"
    return not (aside or listed or grouped)


def _starts_mid_row(table: Table) -> bool:
    first = table.rows[0]
    runs_on = any(cell.text[:1].islower() and weight(cell.text) > MAX_NAME_WEIGHT for cell in first)
    return not table.header_rows and not first[0].text and runs_on


def _holds_figures(name: str) -> bool:
    """Whether a column's name is several decimal numbers and no word. A range has a dash or a word between its ends."""
    return len(_DECIMAL.findall(name)) > 1 and not _WORD_OR_DASH.search(name)


def _listed(columns: list[int]) -> str:
    numbers = [str(column + 1) for column in columns]
    return ", ".join(numbers[:MAX_COLUMNS_NAMED]) + (" and more" if len(numbers) > MAX_COLUMNS_NAMED else "")
