"""Tables that come as HTML."""

from dataclasses import dataclass

import lxml.html

from ibid.document import Box
from ibid.ingest.tables.grid import Grid, GridCell, make_cell, spread
from ibid.pdf.geometry import Word, box_of, group_lines
from ibid.text import squeeze

MAX_COLSPAN = 1000  # as in the HTML standard


@dataclass(frozen=True, slots=True)
class MarkupCell:
    row: int
    column: int
    rowspan: int
    colspan: int
    element: lxml.html.HtmlElement


def markup_cells(table: lxml.html.HtmlElement) -> list[MarkupCell]:
    """The cells of a table with their places in its grid. A nested table stays inside its cell."""
    rows = table.xpath("./tr | ./*[self::thead or self::tbody or self::tfoot]/tr")
    cells = []
    busy_until: dict[int, int] = {}
    for row, element in enumerate(rows):
        column = 0
        for cell in element.xpath("./td | ./th"):
            while busy_until.get(column, 0) > row:
                column += 1
            rowspan, colspan = _span(cell.get("rowspan"), len(rows) - row), _span(cell.get("colspan"), MAX_COLSPAN)
            cells.append(MarkupCell(row, column, rowspan, colspan, cell))
            busy_until.update(dict.fromkeys(range(column, column + colspan), row + rowspan))
            column += colspan
    return cells


def _span(attribute: str | None, limit: int) -> int:
    return min(max(int(attribute), 1), limit) if attribute and attribute.isdecimal() and len(attribute) < 9 else 1


def grid_from_markup(html: str, words: list[Word]) -> Grid | None:
    """A parser's table with the page's own words in its cells, or None unless every word finds its cell."""
    tables = lxml.html.fromstring(html).xpath("//table")
    cells = markup_cells(tables[0]) if tables else []
    left = [(word, _letters(word.text)) for line in group_lines(words) for word in line]
    held: dict[MarkupCell, list[Word]] = {}
    for cell in cells:
        if wanted := _letters(cell.element.text_content()):
            held[cell] = _spell(wanted, left)
            if not held[cell]:
                return None
    for word, letters in left:
        if letters or not held:
            return None
        min(held.values(), key=lambda others: min(abs(w.x - word.x) + 5 * abs(w.y - word.y) for w in others)).append(
            word
        )
    columns, rows = sorted({cell.column for cell in held}), sorted({cell.row for cell in held})
    if len(columns) < 2 or len(rows) < 2:
        return None
    whole = box_of(words)
    xs = [min(w.x0 for cell, own in held.items() if cell.column == column for w in own) for column in columns] + [
        whole[2]
    ]
    ys = [min(w.top for cell, own in held.items() if cell.row == row for w in own) for row in rows] + [whole[3]]
    if xs != sorted(xs) or ys != sorted(ys):
        return None
    placed: dict[tuple[int, int], GridCell] = {}
    for cell, own in held.items():
        row, column = rows.index(cell.row), columns.index(cell.column)
        rowspan = sum(cell.row <= other < cell.row + cell.rowspan for other in rows)
        colspan = sum(cell.column <= other < cell.column + cell.colspan for other in columns)
        room: Box = xs[column], ys[row], xs[column + colspan], ys[row + rowspan]
        placed[row, column] = make_cell(own, room, rowspan=rowspan, colspan=colspan)
    return Grid(spread(placed, xs, ys), xs, ruled=False, words=words)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, squeeze(text)))


def _spell(wanted: str, left: list[tuple[Word, str]]) -> list[Word]:
    """Take from `left` the first words that spell `wanted`, each after or under the one before."""
    for start, (first, letters) in enumerate(left[:60]):
        if not letters or not wanted.startswith(letters):
            continue
        taken, done, right = [start], len(letters), first.x1
        for index in range(start + 1, len(left)):
            word, letters = left[index]
            last = left[taken[-1]][0]
            if done == len(wanted) or word.top > last.bottom + 2 * last.size:
                break
            adjacent = (
                word.x0 - last.x1 < 3 * last.size
                if word.y < last.bottom
                else word.x0 < right and word.x1 > first.x0 - 9 * last.size
            )
            if letters and adjacent and wanted.startswith(letters, done):
                taken.append(index)
                done, right = done + len(letters), max(right, word.x1)
        if done == len(wanted):
            return [left.pop(index)[0] for index in reversed(taken)]
    return []
