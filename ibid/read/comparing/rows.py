"""Two tables, compared by their rows and, where the columns can be told, cell by cell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from ibid.read.comparing.alignment import Match, align
from ibid.read.comparing.marking import Edit, Marked, added, as_printed, removed
from ibid.read.comparing.units import Row
from ibid.read.comparing.words import key_of

Excuse = Callable[[Marked, Edit], bool]
Figures = list[tuple[str, str]]  # before and after
Columns = list[tuple[int | None, int | None]]  # each one's place in the old table and in the new

MAX_WHOLE = 200  # characters of a cell that is shown whole


class _Reworded(NamedTuple):
    text: str
    figures: Figures


@dataclass(frozen=True)
class RowChange:
    kind: Literal["added", "removed", "reworded", "moved", "unchanged"]
    text: str
    old: Row | None
    new: Row | None
    figures: Figures = field(default_factory=list)

    @property
    def is_header(self) -> bool:
        return all(row.is_header for row in (self.old, self.new) if row)


def row_changes(old: Sequence[Row], new: Sequence[Row], is_excused: Excuse) -> list[RowChange]:
    """With the rows that have not changed."""
    columns = cache(_columns)
    changes = []
    for match in _aligned(old, new):
        before, after = next(iter(match.old), None), next(iter(match.new), None)
        if before and after:
            shared = columns(tuple(before.table.columns), tuple(after.table.columns))
            if reworded := _marked(match, shared, is_excused):
                changes.append(RowChange("reworded", reworded.text, before, after, reworded.figures))
            elif match.moved:
                changes.append(RowChange("moved", f"(moved) {as_printed(_line(after))}", before, after))
            else:
                changes.append(RowChange("unchanged", as_printed(_line(after)), before, after))
        elif before:
            changes.append(RowChange("removed", removed(_line(before)) if new else _line(before), before, None))
        elif after:
            changes.append(RowChange("added", added(_line(after)) if old else _line(after), None, after))
    return changes


def _aligned(old: Sequence[Row], new: Sequence[Row]) -> list[Match[Row]]:
    """Two tables' headers belong together, however they differ, unless one's is a plain row of the other."""
    first, second = (next((i for i, row in enumerate(rows) if _names_columns(row)), None) for rows in (old, new))
    if first is None or second is None:
        return align(old, new)
    banners, bodies = align(old[:first], new[:second]), align(old[first + 1 :], new[second + 1 :])
    return [*banners, Match([old[first]], [new[second]]), *bodies]


def _names_columns(row: Row) -> bool:
    return row.cells is row.table.columns


def _line(row: Row) -> str:
    return " | ".join(row.cells)


def _marked(match: Match[Row], columns: Columns, is_excused: Excuse) -> _Reworded | None:
    """None if nothing has changed."""
    (old, *_), (new, *_) = match.old, match.new
    is_a_grid = all(
        len(side) == 1 and len(side[0].cells) == len(side[0].table.columns) for side in (match.old, match.new)
    )
    if not is_a_grid or (old.key == new.key and len(old.cells) != len(new.cells)):  # the parser cut it otherwise
        marked = Marked([row.text for row in match.old], [row.text for row in match.new], is_excused)
        return _Reworded(marked.text(whole=True), marked.figures(marked.edits)) if marked.edits else None
    pairs = [("" if i is None else old.cells[i], "" if j is None else new.cells[j]) for i, j in columns]
    cells = [_cell(before, after, is_excused) for before, after in pairs]
    if not any(cells):
        return None
    texts = (cell.text if cell else as_printed(after) for cell, (_, after) in zip(cells, pairs, strict=True))
    return _Reworded(" | ".join(texts), [pair for cell in cells if cell for pair in cell.figures])


def _cell(old: str, new: str, is_excused: Excuse) -> _Reworded | None:
    if old == new:
        return None
    if not any(map(str.isalpha, old + new)):  # a figure is read with its sign and brackets
        figures = [(old, new)] * all(any(map(str.isdigit, side)) for side in (old, new))
        return _Reworded(removed(old) + added(new), figures) if key_of(old) != key_of(new) else None
    marked = Marked([old], [new], is_excused)
    return _Reworded(marked.text(whole=len(new) <= MAX_WHOLE), marked.figures(marked.edits)) if marked.edits else None


def _columns(old: tuple[str, ...], new: tuple[str, ...]) -> Columns:
    """By name, so that last year's column meets last year's; and the rest by their place."""
    before, after = [key_of(name).casefold() for name in old], [key_of(name).casefold() for name in new]
    times = Counter(before), Counter(after)
    places = {name: i for i, name in enumerate(before) if times[0][name] == times[1][name] == 1}
    partner = {j: places[name] for j, name in enumerate(after) if name in places}
    taken = set(partner.values())
    old_rest, new_rest = (
        [i for i in range(len(old)) if i not in taken],
        [j for j in range(len(new)) if j not in partner],
    )
    partner |= {j: j for j in set(new_rest).intersection(old_rest)}
    taken = set(partner.values())
    return [*((partner.get(j), j) for j in range(len(new))), *((i, None) for i in range(len(old)) if i not in taken)]
