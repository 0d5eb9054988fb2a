"""Whether a grid is a table. Charts, diagrams and justified prose line up too, but explain their page badly."""

import re
from collections import Counter
from itertools import combinations, pairwise

from ibid.document import Box, area, overlap, union
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.pdf.geometry import Shade, Word, box_of, group_lines
from ibid.pdf.page import NativePage
from ibid.text.numbers import amount

SAME_EDGE = 1.0  # points
MAX_SHADES = 600  # in one table; more are the pixels of a heat map
MAX_ENDS = 5  # places at which shading ends, for each edge of a column
CHART_REACH = 6  # ems
BAR_REACH = 2.5  # ems from a bar to its figure
MIN_COLUMN_HEIGHT = 2.5  # ems of an upright bar
MIN_SLOPE = 2  # ems that a stroke of a graph spans; ticks and arrows in cells are smaller
MAX_CHART_TEXT = 0.35  # of a chart's box that its grid lines make into cells with text
MAX_CUT_WORDS = 0.1  # share of a drawn table's words that one of its rules may run through
MAX_COVERED = 0.6  # share of a drawn table's places that spans may cover
MAX_TALL = 0.1  # share of a sparse table's cells that span rows
MIN_WRITTEN = 0.25  # share of its places; with fewer it is sparse
FOOT = 0.9  # of the page's height
FOOTER_GAP = 3  # ems
MIN_TICKS = 4
MIN_MAP_LABELS = 4  # that run aslant
MIN_MAP_SHAPES = 12
MAX_SPACE = 2.5  # ems to which justification stretches a space
MIN_CELLS_FILLED = 0.6  # for a table inside what the parser took for a picture
_LEADER = re.compile(r"(?:[.…] ?){4}")
_REFERENCE = re.compile(r"[A-Z]?\d{0,3}|.*[a-z].*")


def is_table(grid: Grid, page: NativePage, parsed: list[Box], pictures: list[Box]) -> bool:
    """`parsed` and `pictures` are where the layout parser saw tables and images."""
    if _is_map(grid, page) or _is_chart(grid, page) or _is_justified_prose(grid) or _is_index(grid):
        return False
    if grid.ruled and _is_line_drawing(grid, page):
        return False
    filled = [sum(bool(cell.text) for cell in row) for row in grid.rows]
    if any(overlap(grid.box, picture) > 0.5 and not _is_only_shading(picture, grid, page) for picture in pictures):
        return _has_labelled_rows(grid, filled) or (grid.ruled and _is_regular(grid))
    if _is_footer(grid, page):
        return False
    if not grid.ruled or any(overlap(grid.box, box) > 0.5 for box in parsed):
        return True
    at_page_break = grid.box[1] < 0.15 * page.frame.height or grid.box[3] > 0.85 * page.frame.height
    one_full_row = max(filled) >= 3 and len(filled) > 1
    return sum(count >= 2 for count in filled) >= 2 or one_full_row or (at_page_break and len(grid.edges) > 3)


def _is_only_shading(picture: Box, grid: Grid, page: NativePage) -> bool:
    """The flash tier takes striped rows for a picture. Nothing else is drawn there, and the table has its header."""
    drawn = any(overlap(mark, picture) > 0 for mark in (*page.pictures, *page.slopes, *page.curves))
    labelled = any(map(str.isalpha, grid.rows[-1][0].text))
    return not drawn and labelled and bool(grid.header_rows)


def _is_footer(grid: Grid, page: NativePage) -> bool:
    """One ruled line at the foot of the page, far from all else. A table's lone first row follows its caption."""
    top = grid.box[1]
    if len(grid.rows) > 1 or top < FOOT * page.frame.height:
        return False
    return not any(top - FOOTER_GAP * word.size < word.bottom < top for word in page.words)


def _has_labelled_rows(grid: Grid, filled: list[int]) -> bool:
    labelled = sum(
        count >= 3 and bool(row[0].text) and kind_of(row[0].text) is Kind.TEXT
        for row, count in zip(grid.rows, filled, strict=True)
    )
    return labelled >= max(3, 0.5 * len(grid.rows))


def _is_regular(grid: Grid) -> bool:
    """Whether most cells of a drawn grid are its own and filled. The boxes of a diagram leave room between them."""
    cells = [cell for row in grid.rows for cell in row]
    figures = sum(kind_of(cell.text) is Kind.AMOUNT for cell in cells)
    filled = sum(bool(cell.text) for cell in cells) >= MIN_CELLS_FILLED * len(cells)
    labelled = sum(bool(row[0].text) for row in grid.rows) >= 0.6 * len(grid.rows)
    return len(grid.rows) >= 3 and (filled or (labelled and figures >= len(grid.rows)))


def _is_map(grid: Grid, page: NativePage) -> bool:
    """Its squares are a lattice, and its numbered places line up along its streets."""
    box, size = grid.box, grid.words[0].size
    labels = {word.text for word in page.slanted if word.is_in(box)}  # a watermark repeats one text
    large = [b for b in (*page.curves, *page.slopes) if min(b[2] - b[0], b[3] - b[1]) > MIN_SLOPE * size]
    shapes = sum(overlap(shape, box) > 0.5 for shape in large)
    return len(labels) >= MIN_MAP_LABELS or shapes > max(MIN_MAP_SHAPES, 2 * len(grid.rows))


def _is_index(grid: Grid) -> bool:
    """Leaders that each run to one page number or grid square make a list, however many stand side by side."""
    ends = [row[c + 1 :] for row in grid.rows for c, cell in enumerate(row) if _LEADER.search(cell.raw)]
    plain = [all(_REFERENCE.fullmatch(cell.text) for cell in rest[:1]) for rest in ends]
    figures = any(len(rest) > 1 and all(kind_of(cell.text) is Kind.AMOUNT for cell in rest[:2]) for rest in ends)
    return not grid.ruled and 2 * len(ends) > len(grid.rows) and all(plain) and not figures


def _is_chart(grid: Grid, page: NativePage) -> bool:
    box, size = grid.box, grid.words[0].size
    slight = len(grid.rows) <= 2
    if _is_axes(grid):
        return True
    if grid.ruled and not slight and _is_full_of_text(grid):
        return False
    # The figures of a chart are often found in part.
    reach = CHART_REACH * size if slight or not grid.ruled else 0
    around = box[0], box[1] - reach, box[2], box[3] + reach
    strokes = [*page.slopes, *(page.curves if slight else ())]
    slopes = [s for s in strokes if overlap(s, around) > 0.3 and max(s[2] - s[0], s[3] - s[1]) > MIN_SLOPE * size]
    shades = _own_shades([shade for shade in page.shades if overlap(shade.box, around) > 0.3], grid.words)
    marks = [*slopes, *_level_bars(shades, grid), *_upright_bars(shades, grid.words)]
    if grid.ruled and not slight:
        return len(marks) >= 2
    # A table may draw a bar or a graph in one of its columns.
    figures = [word for word in grid.words if kind_of(word.text) is not Kind.TEXT]
    marked = sum(any(word.is_in(mark, BAR_REACH * size) for mark in marks) for word in figures)
    return len(marks) >= 2 and marked >= 0.5 * len(figures) > 0


def _is_full_of_text(grid: Grid) -> bool:
    worded = sum(area(cell.box) for row in grid.rows for cell in row if cell.text)
    labelled = any(any(map(str.isalpha, row[0].text)) for row in grid.rows)
    return labelled and worded > MAX_CHART_TEXT * area(grid.box)


def _is_axes(grid: Grid) -> bool:
    """Whether its figures mostly fall in equal steps, as the ticks of an axis do, in rows without labels."""
    columns = [
        [found.value for cell in column if (found := amount(cell.text))] for column in zip(*grid.rows, strict=True)
    ]
    steps = [Counter(a - b for a, b in pairwise(numbers)).most_common(1) for numbers in columns]
    ticks = sum(count + 1 for commonest in steps for step, count in commonest if step > 0 and count + 1 >= MIN_TICKS)
    labelled = sum(any(map(str.isalpha, row[0].text)) for row in grid.rows)
    return ticks > 0.6 * sum(map(len, columns)) and 2 * labelled < len(grid.rows)


def _own_shades(shades: list[Shade], words: list[Word]) -> list[Box]:
    """Shading of one grey that touches is one shape, as that of a row's cells. A mark that just fits words is none."""
    shapes: list[Shade] = []
    for box, grey in sorted(shades) if len(shades) <= MAX_SHADES else ():
        for index, (other, other_grey) in enumerate(shapes):
            within = other[1] - SAME_EDGE < box[1] and box[3] < other[3] + SAME_EDGE
            level = abs(box[1] - other[1]) < SAME_EDGE and abs(box[3] - other[3]) < SAME_EDGE
            if grey == other_grey and ((level and box[0] < other[2] + SAME_EDGE) or (within and box[2] < other[2])):
                shapes[index] = Shade(union([box, other]), grey)
                break
        else:
            shapes.append(Shade(box, grey))

    def hugs_words(box: Box) -> bool:
        on_it = [word for word in words if word.is_in(box)]
        return bool(on_it) and box[2] - box[0] < box_of(on_it)[2] - box_of(on_it)[0] + 0.5 * on_it[0].size

    return [box for box, _ in shapes if not hugs_words(box)]


def _level_bars(shades: list[Box], grid: Grid) -> list[Box]:
    """Bars end each at its own place. The shading of a table's rows ends where that of other rows does."""

    def ends_alone(box: Box) -> bool:
        others = [x for other in shades if other[1] >= box[3] - 1 or other[3] <= box[1] + 1 for x in other[::2]]
        return any(all(abs(x - other) > SAME_EDGE for other in others) for x in box[::2])

    def shades_a_row(box: Box) -> bool:
        level = [other for other in shades if abs(other[1] - box[1]) < SAME_EDGE]
        start, _, end, _ = union(level)
        return start < grid.edges[0] + grid.words[0].size and end - start > 0.9 * (grid.edges[-1] - grid.edges[0])

    short = [box for box in shades if not shades_a_row(box)]
    if len({round(x) for box in short for x in box[::2]}) > MAX_ENDS * len(grid.edges):
        return short
    loners = list(filter(ends_alone, short))
    # Bars are as thick as each other, and have white between them.
    paired = [
        (a, b)
        for a, b in combinations(sorted(loners, key=lambda box: box[1]), 2)
        if abs((a[3] - a[1]) - (b[3] - b[1])) < SAME_EDGE and b[1] - a[3] > SAME_EDGE
    ]
    return list({box for pair in paired for box in pair}) if 3 * len(loners) >= len(shades) else []


def _upright_bars(shades: list[Box], words: list[Word]) -> list[Box]:
    """A bar has one figure on it, and the shading of a column all the column's."""
    tall = sorted(box for box in shades if box[3] - box[1] > MIN_COLUMN_HEIGHT * words[0].size)
    tall = [box for box in tall if sum(word.is_in(box) for word in words) <= 1]
    paired = [
        (a, b)
        for a, b in combinations(tall, 2)
        if abs((a[2] - a[0]) - (b[2] - b[0])) < SAME_EDGE
        and abs(a[3] - b[3]) < SAME_EDGE < abs(a[1] - b[1])
        and b[0] - a[2] > SAME_EDGE
    ]
    return list({box for pair in paired for box in pair})


def _is_line_drawing(grid: Grid, page: NativePage) -> bool:
    """The leaders on a map run through its labels, and the strokes of large letters look like rules to OCR."""
    rules = [rule for rule in page.horizontals if grid.box[1] - 1 < rule.at < grid.box[3] + 1]
    cut = sum(
        any(abs(rule.at - word.y) < 0.2 * word.size and rule.start < word.x < rule.end for rule in rules)
        for word in grid.words
        if not word.turned
    )
    cells = [cell for row in grid.rows for cell in row]
    figures = any(kind_of(cell.text) is Kind.AMOUNT for cell in cells)
    letters = len(grid.rows) == 1 and grid.words[0].confidence is not None and not figures
    shapeless = sum(cell.covered for cell in cells) > MAX_COVERED * len(cells) and not grid.rows[0][0].text
    own = [cell for cell in cells if not cell.covered]
    # The boxes and wires of a diagram make cells of all shapes, and few of its labels are figures.
    spanning = sum(cell.rowspan > 1 for cell in own) > MAX_TALL * len(own)
    sparse = sum(bool(cell.text) for cell in cells) < MIN_WRITTEN * len(cells)
    wired = (
        spanning
        and sparse
        and not grid.rows[0][-1].text
        and sum(kind_of(c.text) is Kind.AMOUNT for c in own) < len(grid.rows)
    )
    return letters or shapeless or wired or cut > MAX_CUT_WORDS * len(grid.words)


def _is_justified_prose(grid: Grid) -> bool:
    """Whether the gaps between its cells are only stretched spaces, as wide as all others on their line."""
    if grid.ruled:
        return False
    lines = [line for line in group_lines(grid.words) if len(line) > 1]
    stretched = 0
    for line in lines:
        gaps = [(right.x0 - left.x1) / left.size for left, right in pairwise(line)]
        wordy = len(line) > 3 and sum(any(map(str.isalpha, word.text)) for word in line) > 1
        stretched += wordy and max(gaps) < MAX_SPACE and max(gaps) - min(gaps) < 0.1
    return bool(lines) and stretched >= 0.75 * len(lines)
