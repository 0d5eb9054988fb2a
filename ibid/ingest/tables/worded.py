"""Tables of text without a lattice: short entries that start level with each other, under a header."""

from bisect import bisect_right
from itertools import pairwise, starmap
from statistics import median

from ibid.ingest.tables.columns import midway_edges
from ibid.ingest.tables.entries import entry_rows
from ibid.ingest.tables.grid import Grid, GridCell, make_cell, spread
from ibid.ingest.tables.patterns import CAPTION, FIGURE_CAPTION, NOTE, Kind
from ibid.ingest.tables.phrases import Phrase, split_phrases, underline
from ibid.ingest.tables.stacks import Interval, Line, merge_intervals
from ibid.pdf.geometry import Rule, Shade, Word, group_lines, merge_rules
from ibid.text import is_wide, weight

MAX_NAME_WEIGHT = 9
MAX_HEADER_LINES = 3
MAX_HEADER_BANDS = 2  # of one grey on a page
MAX_BLANK = 2.6  # ems between two rows
MIN_CORRIDOR = 0.6  # ems that stay white between two columns
MIN_ROWS = 2  # under a header that a rule or shading sets off; one more under one that is only bold
MIN_LEVEL_ROWS = 0.7  # share of the rows that have two cells or more
MAX_KEY_WEIGHT = 20  # of the usual entry in the column with the shortest; with more, they are columns of prose
MIN_FILLED = 0.8  # share of the cells, where nothing is drawn
MAX_RUN_ON = 0.2  # share of the cells of a column
MAX_CROWDED = 0.1  # share of the rows
MAX_LARGER = 1.35  # times the size of the header, for the entries; larger is the next heading


def worded_grids(words: list[Word], horizontals: list[Rule], shades: tuple[Shade, ...]) -> list[Grid]:
    lines = [split_phrases(line) for line in group_lines(word for word in words if not word.turned)]
    rules = horizontals + _shade_edges(shades)
    # Every second row may be shaded, which makes none of them a header.
    levels: dict[int, list[Interval]] = {}
    for box, grey in shades:
        levels.setdefault(grey, []).append((box[1], box[3]))
    rare = {grey for grey, bands in levels.items() if len(merge_intervals(bands)) <= MAX_HEADER_BANDS}
    setting_off = horizontals + _shade_edges(tuple(shade for shade in shades if shade.grey in rare))
    grids: list[Grid] = []
    taken: set[Word] = set()
    for index, line in enumerate(lines):
        free = [phrase for phrase in line if phrase.words[0] not in taken]
        for names, lane, framed in _headers(free, setting_off) if len(free) > 1 else ():
            above = [p for p in (lines[index - 1] if index else []) if p.x1 > lane[0] and p.x0 < lane[1]]
            begun = bool(above) and all(_begins_a_name(phrase, names) for phrase in above)
            if not begun and len(above) > 1 and names[0].top - above[0].bottom < names[0].size:
                continue  # a table does not start in its middle
            below = [[p for p in other if p.x1 > lane[0] and p.x0 < lane[1]] for other in lines[index + 1 :]]
            if grid := _build(names, above * begun, list(filter(None, below)), lane, rules, framed=framed):
                grids.append(grid)
                taken.update(grid.words)
    return grids


def _shade_edges(shades: tuple[Shade, ...]) -> list[Rule]:
    edges = [Rule(y, box[0], box[2]) for box, _ in shades for y in box[1::2]]
    return merge_rules(edges, gap=4)


def _headers(line: Line, rules: list[Rule]) -> list[tuple[Line, Interval, bool]]:
    """What could be a header on this line: its names, the width of its table, and whether a rule sets it off."""
    size = line[0].size
    under = [r for r in rules if line[0].y < r.at < line[0].bottom + (MAX_HEADER_LINES - 0.5) * size]
    found: list[tuple[Line, Interval, bool]] = []
    for floor in sorted(under, key=lambda rule: rule.start - rule.end):
        over = [r for r in rules if line[0].top - 1.5 * size < r.at < line[0].y and _takes_in(r, floor)]
        rule = min(over, key=lambda r: r.start, default=floor)
        names = [phrase for phrase in line if phrase.x0 > rule.start - size and phrase.x1 < rule.end + size]
        new = all(rule.start >= lane[1] or rule.end <= lane[0] for _, lane, _ in found)
        if new and _are_names(names) and (over or all(name.bold for name in names)):
            found.append((names, (rule.start - size, rule.end + size), True))
    if not found and _are_names(line) and all(name.bold for name in line):
        found.append((line, (line[0].x0 - 3 * size, float("inf")), all(underline(name, rules) for name in line)))
    return found


def _takes_in(top: Rule, under: Rule) -> bool:
    """The rule under a header may leave out the first column."""
    return top.start < under.start + 3 and abs(top.end - under.end) < 3


def _are_names(phrases: Line) -> bool:
    short = all(weight(p.text) <= MAX_NAME_WEIGHT and p.kind is not Kind.AMOUNT for p in phrases)
    worded = sum(any(map(str.isalpha, p.text)) and len(p.text) > 1 for p in phrases)
    return short and worded > 1 and not (CAPTION.match(phrases[0].text) or FIGURE_CAPTION.match(phrases[0].text))


def _begins_a_name(phrase: Phrase, names: Line) -> bool:
    """Whether it is the first line of a name that is taller than the others."""
    close = (
        names[0].y - phrase.y < 1.3 * phrase.size and phrase.bold == names[0].bold and phrase.size < 1.1 * names[0].size
    )
    under = sum(name.x0 < phrase.x1 and name.x1 > phrase.x0 for name in names)
    return close and under <= 1 and phrase.x0 > names[0].x1 and weight(phrase.text) <= MAX_NAME_WEIGHT


def _build(
    names: Line, begun: Line, below: list[Line], lane: Interval, rules: list[Rule], *, framed: bool
) -> Grid | None:
    across = [r.at for r in rules if r.start < names[0].x and r.end > names[-1].x and r.end < lane[1] + names[0].size]
    lines, cores = _keeping_to_columns(names, below, across)
    if framed:
        near = names[0].bottom + MAX_HEADER_LINES * names[0].size
        rule = underline(names[-1], rules)
        floor = rule.at if rule else min((y for y in across if names[0].y < y < near), default=names[0].bottom)
        header_lines = sum(line[0].y < floor for line in lines)
        lines = _above_closing_rule(lines, [y for y in across if y > floor + names[0].size])
    else:
        header_lines = next((n for n, line in enumerate(lines) if not all(p.bold for p in line)), len(lines))
    body = lines[header_lines:]
    if len(cores) < 2 or len(body) < MIN_ROWS or header_lines > MAX_HEADER_LINES or not (header_lines or begun):
        return None
    rows = [[phrase for line in [begun, *lines[:header_lines]] for phrase in line], *entry_rows(body, cores, across)]
    xs = midway_edges(cores)
    ys = [*(min(phrase.top for phrase in row) for row in rows), max(phrase.bottom for phrase in rows[-1])]
    # Two entries on one line of a cell are columns that the header does not show.
    if sum(len({_column(phrase, xs) for phrase in line}) < len(line) for line in body) > MAX_CROWDED * len(rows):
        return None
    cells: dict[tuple[int, int], GridCell] = {}
    for number, row in enumerate(rows):
        held: dict[int, list[Word]] = {}
        for phrase in row:
            held.setdefault(_column(phrase, xs), []).extend(phrase.words)
        for column, own in held.items():
            cells[number, column] = make_cell(own, (xs[column], ys[number], xs[column + 1], ys[number + 1]))
    words = [word for row in rows for phrase in row for word in phrase.words]
    grid = Grid(spread(cells, xs, ys), xs, ruled=False, header_rows=1, words=words)
    return grid if _is_convincing(grid, framed=framed) else None


def _column(phrase: Phrase, xs: list[float]) -> int:
    return min(max(bisect_right(xs, phrase.x0 + 1) - 1, 0), len(xs) - 2)


def _keeping_to_columns(names: Line, below: list[Line], across: list[float]) -> tuple[list[Line], list[Interval]]:
    """The lines from the header down that leave the white between its columns free, and those columns."""
    size = names[0].size
    lines, cores = [names], [(name.x0, name.x1) for name in names]
    spanning: list[Line] = []
    for line in below:
        above = (spanning or lines)[-1][0]
        ruled = any(above.y < y < line[0].y for y in across)
        far = line[0].top - above.bottom > MAX_BLANK * size * (1 + ruled)
        largest = 1.1 * max(lines[1][0].size, size) if len(lines) > 1 else MAX_LARGER * size
        about = CAPTION.match(line[0].text) or FIGURE_CAPTION.match(line[0].text)
        if far or about or (len(line) == 1 and NOTE.match(line[0].text)) or line[0].size > largest:
            break
        grown = merge_intervals([*cores, *((p.x0, p.x1) for p in line)], MIN_CORRIDOR * size)
        if all(sum(start <= name.x <= end for name in names) <= 1 for start, end in grown):
            lines, cores, spanning = [*lines, *spanning, line], grown, []
        elif len(line) == 1 and not spanning and (line[0].bold or ruled) and weight(line[0].text) < MAX_KEY_WEIGHT:
            spanning = [line]
        else:
            break
    return lines, _named_columns(cores, names)


def _named_columns(cores: list[Interval], names: Line) -> list[Interval]:
    """A name that is centred over short entries misses them, and is their column all the same."""
    columns = list(cores)
    for name in names:
        index = columns.index(core) if (core := (name.x0, name.x1)) in columns else 0
        if index and not any(columns[index - 1][0] <= other.x <= columns[index - 1][1] for other in names):
            columns[index - 1 : index + 1] = [(columns[index - 1][0], name.x1)]
    return columns


def _above_closing_rule(lines: list[Line], below_header: list[float]) -> list[Line]:
    """After the last rule comes a last row at most; a line on its own there is a note."""
    closing = max((y for y in below_header if y < lines[-1][0].y), default=None)
    if closing is None or any(lines[-1][0].y < y < lines[-1][0].bottom + 2 * lines[-1][0].size for y in below_header):
        return lines
    first_after = next(line for line in lines if line[0].y > closing)
    return lines if len(first_after) > 1 else [line for line in lines if line[0].y < closing]


def _is_convincing(grid: Grid, *, framed: bool) -> bool:
    body = grid.rows[1:]
    level = sum(sum(bool(cell.text) for cell in row) > 1 for row in body)
    columns = [cells for column in zip(*body, strict=True) if (cells := [cell for cell in column if cell.text])]
    if level < max(MIN_ROWS + (not framed), MIN_LEVEL_ROWS * len(body)) or len(columns) < 2:
        return False
    keyed = min(median(weight(cell.text) for cell in cells) for cells in columns) <= MAX_KEY_WEIGHT
    full = sum(map(len, columns)) >= MIN_FILLED * len(body) * len(columns)
    # A directory sets each name in bold, as it does the first.
    headed_again = any(sum(cell.bold for cell in row) > 1 and all(c.bold for c in row if c.text) for row in body[:-1])
    return (
        keyed
        and (framed or full)
        and not headed_again
        and not any(map(_is_prose, columns))
        and not _are_lists(body, columns)
    )


def _is_prose(column: list[GridCell]) -> bool:
    """Whether sentences run on from one cell into the next."""
    capitalised, edge = any(cell.text[0].isupper() for cell in column), max(cell.end for cell in column)

    def runs_on(above: GridCell, below: GridCell) -> bool:
        if is_wide(below.text[0]):
            return (
                weight(above.text) > 15 and above.end > edge - 5 and "，" in above.text and above.text[-1] not in "。；"
            )
        return capitalised and weight(above.text) > 4 and below.text[0].islower() and above.text[-1] not in ".!?)"

    return sum(starmap(runs_on, pairwise(column))) > MAX_RUN_ON * len(column)


def _are_lists(body: list[list[GridCell]], columns: list[list[GridCell]]) -> bool:
    """Lists side by side have bullets, leaders or subheadings, each of its own."""
    bulleted = all(not column[0].text[0].isalnum() for column in columns)
    led = sum("...." in cell.raw for row in body for cell in row) > len(body) / 2
    subheaded = sum(0 < sum(cell.bold for cell in column) < len(column) / 2 for column in columns) > 1 and any(
        len({cell.bold for cell in row if cell.text}) > 1 for row in body
    )
    return bulleted or led or subheaded
