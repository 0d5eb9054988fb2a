"""Logical tables: the fragments on consecutive pages, put together."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from ibid.document import Place
from ibid.ingest.drafts import Draft
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.tables.grid import Grid, GridCell, cell_joint
from ibid.ingest.tables.names import count_header_rows, has_amounts
from ibid.ingest.tables.patterns import CONTINUED, PERIOD, Kind, kind_of
from ibid.ingest.tables.units import is_unit_line
from ibid.text import squeeze, weight
from ibid.text.numbers import is_wrapped_number

EDGE_TOLERANCE = 0.02  # of the table's width
HIGHEST_END = 0.75  # of the page; a table that ends above it was not cut by the page
MAX_SIDE_BY_SIDE = 4
LEVEL = 20  # points between the tops of tables that stand side by side
LOWEST_START = 0.35  # of the page; a continuation starts above it


@dataclass(slots=True)
class Row:
    cells: list[GridCell]
    draft: Draft
    rests: dict[int, Place] = field(default_factory=dict)


@dataclass(slots=True)
class Joined:
    drafts: list[Draft]
    rows: list[Row]
    header_rows: int
    edges: list[float]
    titles: set[str]  # the lines above it, which later pages may print again


def join_tables(drafts: list[Draft]) -> list[Joined]:
    tables: list[Joined] = []
    between: list[Draft] = []
    for draft in drafts:
        if draft.grid is None:
            between += [draft] if draft.kind not in ("furniture", "footnote") else []
            continue
        if not (tables and _extend(_last_in_lane(tables, draft), draft, between)):
            rows = [Row(cells, draft) for cells in draft.grid.rows]
            titles = {squeeze(line.text) for above in between[-5:] for line in above.lines}
            tables.append(Joined([draft], rows, count_header_rows(draft.grid), draft.grid.edges, titles))
        between = []
    return tables


def _last_in_lane(tables: list[Joined], draft: Draft) -> Joined:
    """Of tables that stand side by side on the page before, each continues on its own side."""
    if not draft.page:
        return tables[-1]
    ends = [
        (table, d.box) for table in tables[-MAX_SIDE_BY_SIDE:] for d in table.drafts[-2:] if d.page == draft.page - 1
    ]
    level = [(table, box) for table, box in ends if abs(box[1] - ends[-1][1][1]) < LEVEL]
    middle = (draft.box[0] + draft.box[2]) / 2
    return next((table for table, box in level if len(level) > 1 and box[0] < middle < box[2]), tables[-1])


def _extend(table: Joined, draft: Draft, between: list[Draft]) -> bool:
    """Add the draft's rows to the table if they continue it."""
    last, grid = table.drafts[-1], draft.grid
    if not (grid and last.grid and last.page and draft.frame and draft.page == last.page + 1):
        return False
    announced = any(
        CONTINUED.search(line.text) for other in between if other.page == draft.page for line in other.lines
    )
    # A statement that says it continues may have had its standing note at the foot of the page before.
    lines = [
        line.text
        for other in between
        if other.page == draft.page or not announced or other.title
        for line in other.lines
    ]
    if draft.box[1] > LOWEST_START * draft.frame.height or any(
        other.kind == "image" or (other.title and other.title.number) for other in between
    ):
        return False
    if not all(CONTINUED.search(text) or is_unit_line(text) or squeeze(text) in table.titles for text in lines):
        return False
    places = _places(table, grid)
    if places is None:
        return False
    rows = [_widen(row, places, table.edges) for row in grid.rows]
    repeated = _repeated_header(table, rows)
    if not repeated and _has_own_header(table, grid, rows):
        return False
    # The same labels over again are the next period's table, under the same header.
    labels = [
        [row[0].text for row in part if row[0].text][:3]
        for part in ([r.cells for r in table.rows[table.header_rows :]], rows[repeated:])
    ]
    if (lines and not announced and not repeated) or (
        repeated and not announced and len(labels[0]) == 3 and labels[0] == labels[1]
    ):
        return False

    rows = rows[repeated:]
    if rows and grid.ruled and _is_rest_of(table.rows[-1].cells, rows[0]):
        _mend(table.rows[-1], rows.pop(0), draft)
    if table.header_rows == len(table.rows) and not repeated and grid.ruled:
        table.header_rows += (
            count_header_rows(grid) if not any(map(has_amounts, rows[:1])) and not rows[0][0].text else 0
        )
    table.drafts.append(draft)
    table.rows += [Row(cells, draft) for cells in rows]
    return True


def _places(table: Joined, grid: Grid) -> list[int] | None:
    """For each column edge of the fragment, the edge of the table that it is."""
    old, new = table.edges, grid.edges
    first = table.drafts[0].grid
    assert first
    if len(new) > len(old):
        return None
    width = old[-1] - old[0]
    if grid.ruled and first.ruled:
        # Facing pages can have different margins.
        for shift in (0, old[0] - new[0]):
            places = [min(range(len(old)), key=lambda i: abs(old[i] - shift - edge)) for edge in new]
            if all(abs(old[i] - shift - edge) < EDGE_TOLERANCE * width for i, edge in zip(places, new, strict=True)):
                return (
                    places if len(set(places)) == len(places) and (places[0], places[-1]) == (0, len(old) - 1) else None
                )
    if len(new) == len(old):
        same_header = _repeated_header(table, grid.rows) > 0
        near = not grid.ruled and all(
            abs(a - b) < 4 * EDGE_TOLERANCE * width for a, b in zip(old[2:], new[2:], strict=True)
        )
        return list(range(len(old))) if same_header or near or _has_like_columns(table, grid) else None
    if grid.ruled or first.ruled:
        return None
    # A column that is blank on this page was not seen. The others are known by where their content ends.
    ends = [max((row[c].end for row in grid.rows if row[c].text), default=new[c + 1]) for c in range(1, len(new) - 1)]
    homes = [next((i for i, (a, b) in enumerate(pairwise(old)) if a < end - 2 <= b), None) for end in ends]
    starts = [0, *(home for home in homes if home)]
    return [*starts, len(old) - 1] if len(starts) == len(new) - 1 and starts == sorted(set(starts)) else None


def _has_like_columns(table: Joined, grid: Grid) -> bool:
    """Whether labels and figures stand in the same columns. Their widths often follow each page's own content."""

    def numeric(rows: list[list[GridCell]]) -> list[bool]:
        return [any(kind_of(cell.text) is Kind.AMOUNT for cell in column) for column in zip(*rows, strict=True)][1:]

    before = numeric([row.cells for row in table.rows[table.header_rows :]])
    last = table.drafts[-1]
    assert last.frame
    ran_out = last.box[3] > HIGHEST_END * last.frame.height
    return ran_out and sum(before) > 1 and before[-2:] == numeric(grid.rows)[-2:] == [True, True]


def _widen(row: list[GridCell], places: list[int], edges: list[float]) -> list[GridCell]:
    if len(places) == len(edges):
        return row
    top, bottom = min(cell.box[1] for cell in row), max(cell.box[3] for cell in row)
    wide = [GridCell((left, top, right, bottom)) for left, right in pairwise(edges)]
    for column, cell in enumerate(row):
        spanned = cell.colspan > 1 or (
            cell.box[2] > edges[places[column + 1]] - 2 and kind_of(cell.text) is Kind.TEXT and column > 0
        )
        wide[places[column]] = replace(cell, colspan=places[column + cell.colspan] - places[column] if spanned else 1)
    return wide


def _repeated_header(table: Joined, rows: list[list[GridCell]]) -> int:
    """How many of the rows print the table's header again."""

    def columns(part: list[list[GridCell]]) -> list[str]:
        return [squeeze(CONTINUED.sub("", "".join(cell.text for cell in column))) for column in zip(*part, strict=True)]

    header = [row.cells for row in table.rows[: table.header_rows]]
    for count in range(min(len(header), len(rows)), 0, -1):
        if any(columns(rows[:count])) and columns(rows[:count]) in (columns(header[:count]), columns(header[-count:])):
            return count
    return 0


def _has_own_header(table: Joined, grid: Grid, rows: list[list[GridCell]]) -> bool:
    if grid.header_rows is not None:
        return grid.header_rows > 0
    first, body = rows[0], [row.cells for row in table.rows[table.header_rows :]]
    if has_amounts(first) or not body or _is_rest_of(body[-1], first):
        return False
    numeric = [
        c
        for c in range(1, len(first))
        if 2 * sum(kind_of(row[c].text) is Kind.AMOUNT for row in body)
        >= max(sum(bool(row[c].text) for row in body), 1)
    ]
    named = [c for c in numeric if first[c].text and kind_of(first[c].text) in (Kind.TEXT, Kind.YEAR)]
    if numeric:
        return len(named) > len(numeric) / 2 or any(PERIOD.search(first[c].text) for c in named)
    return (
        all(cell.bold for cell in first if cell.text)
        and not all(cell.bold for cell in body[-1] if cell.text)
        and all(c.text for c in first)
    )


def _is_rest_of(above: list[GridCell], below: list[GridCell]) -> bool:
    """Whether the first row of a page is what did not fit of the last row of the page before."""
    pairs = [(a, b) for a, b in zip(above, below, strict=True) if b.text]
    both = [(a, b) for a, b in pairs if a.text]
    if not both or (len(both) == len(below) and not any(kind_of(b.text) is Kind.AMOUNT for _, b in both)):
        return False
    for a, b in both:
        if kind_of(b.text) in (Kind.AMOUNT, Kind.BLANK) and kind_of(a.text) in (Kind.AMOUNT, Kind.BLANK):
            if not is_wrapped_number(a.text, b.text, filled=a.filled):
                return False
        elif below[0].text and (
            not a.filled or b.text.endswith(("：", ":")) or (number_of(b.text) and weight(b.text) > 3)
        ):
            return False
    return any(a.filled for a, _ in both)


def _mend(row: Row, rest: list[GridCell], draft: Draft) -> None:
    row.cells = list(row.cells)
    for column, (cell, more) in enumerate(zip(row.cells, rest, strict=True)):
        box = draft.shown(more.box)
        if more.text and draft.page and box:
            text = cell.text + cell_joint(cell.text, more.text, filled=cell.filled) + more.text
            row.cells[column] = replace(cell, text=text, raw=f"{cell.raw}\n{more.raw}".strip(), filled=more.filled)
            row.rests[column] = Place(page=draft.page, bbox=box)
