"""Tables without a full lattice of rules, rebuilt from where their words stand."""

import re
from itertools import pairwise

from ibid.document import Box
from ibid.ingest.tables.columns import Columns, find_columns
from ibid.ingest.tables.grid import Grid, GridCell, make_cell, spread
from ibid.ingest.tables.header import header_cells, header_lines, rows_of_words, turned_names
from ibid.ingest.tables.numbered import is_header_of_numbers
from ibid.ingest.tables.passages import find_passages, foreign_to
from ibid.ingest.tables.patterns import NOTE, TYPED_RULE, Kind
from ibid.ingest.tables.phrases import Phrase, split_phrases
from ibid.ingest.tables.rows import group_rows, leading_labels, trailing_lines
from ibid.ingest.tables.stacks import Gutter, Interval, Line, Stack, find_gutters, find_stacks, merge_intervals
from ibid.pdf.geometry import Rule, Word, group_lines
from ibid.text import weight

PAGE_TOP = 110  # points
MIN_FALLS = 2
MAX_NAME_HEIGHT = 4  # ems above the first figures
MIN_BARE_COLUMNS, MIN_BARE_ROWS = 3, 5  # of numbers with no label and no header; the ticks of charts make fewer
PROSE_WEIGHT = 13  # of a line of running text, even in a narrow column
_FIGURE = re.compile(r"\d[,.]\d|[$%€£¥)]|\d{4}")


def unruled_grids(words: list[Word], horizontals: list[Rule], walls: list[Rule]) -> list[Grid]:
    """`walls` are the upright rules."""
    typed = [word for word in words if TYPED_RULE.fullmatch(word.text)]
    rules = horizontals + [Rule(word.y, word.x0, word.x1) for word in typed]
    upright = [word for word in words if not word.turned and not TYPED_RULE.fullmatch(word.text)]
    lines = [split_phrases(line) for line in group_lines(upright)]
    gutters = find_gutters(lines)
    stacks = [stack for stack in find_stacks(lines, gutters) if _is_tabular(stack)]
    free = dict.fromkeys([*(phrase for line in lines for phrase in line), *turned_names(words)])  # an ordered set
    passages = find_passages(lines) if stacks else []
    grids = []
    for stack in sorted(stacks, key=lambda stack: -len(stack.values)):
        if sum(value in free for value in stack.values) < len(stack.values):
            continue
        others = {value for other in stacks if other is not stack and len(other.lines) > 1 for value in other.values}
        prose = foreign_to(stack, passages)
        left, right = _extent(stack, list(free), others | prose, gutters, rules)
        lane = _lines([p for p in free if p.x1 > left + 1 and p.x0 < right - 1 and p not in prose])
        if grid := _build(stack, _between_neighbours(lane, stack, others), (left, right), rules, walls):
            grid.words += [word for word in typed if word.is_in(grid.box, word.size)]
            grids.append(grid)
            taken = set(grid.words)
            free = {phrase: None for phrase in free if phrase.words[0] not in taken}
    return grids


def _between_neighbours(lane: list[Line], stack: Stack, others: set[Phrase]) -> list[Line]:
    """The lines that lie below the rows of the table above and above those of the one below."""
    top, bottom = stack.runs[0].values[0].top, stack.runs[-1].values[0].bottom
    levels = [phrase.y for line in lane for phrase in line if phrase in others]
    low = max((y + 1 for y in levels if y < top), default=float("-inf"))
    high = min((y - 1 for y in levels if y > bottom), default=float("inf"))
    return [line for line in lane if low < line[0].y < high]


def _is_tabular(stack: Stack) -> bool:
    amounts = [value.text for value in stack.values if value.kind is Kind.AMOUNT or "%" in value.text]
    if not amounts:
        return False
    if len(stack.columns) > 1:
        return max(len(run.values) for run in stack.runs) > 1 or len(stack.lines) > 1
    # One column of small whole numbers that never fall is a list of contents.
    pages = [int(text) for text in amounts if text.isdecimal()]
    if sum(a > b for a, b in pairwise(pages)) >= max(MIN_FALLS, 0.25 * len(pages)):
        return True
    figures = sum(bool(_FIGURE.search(text)) and not NOTE.fullmatch(text) for text in amounts)
    return len(stack.lines) >= 2 and figures >= max(1, 0.2 * len(amounts))


def _lines(phrases: list[Phrase]) -> list[Line]:
    lines: list[Line] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        if lines and phrase.y - lines[-1][0].y < 0.4 * max(phrase.size, lines[-1][0].size):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.x0) for line in lines]


def _extent(
    stack: Stack, phrases: list[Phrase], others: set[Phrase], gutters: list[Gutter], rules: list[Rule]
) -> tuple[float, float]:
    """How far the table reaches to each side: over its labels and columns of text, but not into a neighbour."""
    values = stack.values
    size, top, bottom = values[0].size, min(v.top for v in values), max(v.bottom for v in values)
    beside = [phrase for phrase in phrases if top - 0.6 * size < phrase.y < bottom + 0.6 * size]
    walls = [g.x for g in gutters if g.top < bottom and g.bottom > top]
    walls += [p.x1 if p.x < stack.x0 else p.x0 for p in beside if p in others and not stack.x0 <= p.x <= stack.x1]
    low = max((x for x in walls if x < stack.x0), default=float("-inf"))
    high = min((x + 0.01 for x in walls if x >= stack.x1 - size), default=float("inf"))
    own = [
        r
        for r in rules
        if top - 4 * size < r.at < bottom + 2 * size and r.start < stack.x0 - 3 * size and r.end > stack.x1 - size
    ]
    levels = sorted({round(value.y) for value in values})

    names = [p for p in phrases if top - MAX_NAME_HEIGHT * size < p.y < top and p.x1 > stack.x0 and p.x0 < stack.x1]

    def is_named(start: float, end: float) -> bool:
        """Whether the header's last line runs on over that stretch."""
        last = max(names, key=lambda name: name.y, default=None)
        level = [p for p in phrases if last and abs(p.y - last.y) < 0.2 * size and p.bold == last.bold]
        return sum(p in names for p in level) > 1 and any(
            p.x0 < end and p.x1 > start and p not in names and weight(p.text) < PROSE_WEIGHT for p in level
        )

    def belongs(start: float, end: float) -> bool:
        column = [phrase for phrase in beside if start <= phrase.x0 <= end]
        level = sum(any(abs(phrase.y - y) < 0.3 * size for phrase in column) for y in levels)
        off = sum(all(abs(phrase.y - y) >= 0.3 * size for y in levels) for phrase in column)
        if (
            own
            and not any(rule.start - size < (start + end) / 2 < rule.end + size for rule in own)
            and (off or level < max(len(levels) - 1, 2))
        ):
            return False
        prose = sum(weight(phrase.text) > PROSE_WEIGHT and phrase.x1 > end - 2 * size for phrase in column) > 0.6 * len(
            column
        )
        if not off and not prose and is_named(start, end):
            return True
        starts_with_table = min(phrase.top for phrase in column) > top - size
        return (
            level >= 0.5 * len(levels)
            and starts_with_table
            and not (prose and (off or not own))
            and (bool(own) or off <= 2 * level)
        )

    labels = {run.label for run in stack.runs}
    before = [p for p in beside if low < p.x and p.x0 < stack.x0 - 0.5 * size and (p.x1 < stack.x0 or p in labels)]
    left = stack.x0
    for start, end in reversed(merge_intervals([(p.words[0].x0, p.x1) for p in before if p not in values], 0.3 * size)):
        named = sum(start <= label.x0 <= end for label in labels if label)
        # Up to the labels everything belongs, such as references to notes. Beyond them a column has to fit.
        labelled = sum(label.x0 >= left for label in labels if label) >= 0.4 * len(stack.lines)
        if labelled and not belongs(start, end) and not (named and start > left - 3 * size):
            break
        if labelled or named or belongs(start, end):
            left = start
    right = stack.x1
    after = [phrase for phrase in beside if stack.x1 < phrase.x0 and phrase.x < high]
    for start, end in merge_intervals([(phrase.x0, phrase.x1) for phrase in after], 0.3 * size):
        if not belongs(start, end):
            break
        right = end
    # Headers are wider than the figures under them, and can stand over a column that is blank.
    outside = [p.x0 for p in after if p.x0 >= right]
    reach = max((rule.end for rule in own), default=right + 2 * size)
    return max(left - size, low), min(max(right + size, reach), high, *outside)


def _build(stack: Stack, lane: list[Line], extent: Interval, rules: list[Rule], walls: list[Rule]) -> Grid | None:
    values = set(stack.values)
    valued = [index for index, line in enumerate(lane) if any(phrase in values for phrase in line)]
    if not valued:
        return None
    above = lane[valued[0] - 1] if valued[0] else []
    numbered = len(valued) > 2 and is_header_of_numbers(above, lane[valued[0]], lane[valued[1]], rules)
    valued = valued[numbered:]
    first, last = valued[0], valued[-1]
    columns = find_columns([lane[index] for index in valued], values)
    if len(columns.cores) < 2:
        return None
    labels = leading_labels(lane[:first], lane[first], columns, rules)
    header = header_lines(
        lane[: first - len(labels)], lane[first - len(labels)], columns, extent, rules, numbers=numbered
    )
    if not header:
        labels = labels[-1:] if labels and _belongs_to_first_row(labels[-1], lane[first]) else []
    worded = rows_of_words(header, lane[first], columns, rules)
    header = header[: len(header) - len(worded)]
    body = [*worded, *labels, *lane[first : last + 1], *trailing_lines(lane[last], lane[last + 1 :], columns)]
    if not _is_convincing(stack, [lane[index] for index in valued], header, columns):
        return None

    columns = columns.with_headed(header)
    rows = group_rows(body, values, columns, rules)
    words = [word for line in (*header, *body) for phrase in line for word in phrase.words]
    xs = columns.edges(min(word.x0 for word in words), max(word.x1 for word in words), stack.values)
    cells, ys = header_cells(header, columns, xs, rules, walls)
    header_rows = len(ys)
    ys += [min(phrase.top for phrase in row) for row in rows]
    ys.append(max(phrase.bottom for phrase in rows[-1]))
    for number, row in enumerate(rows, header_rows):
        bottom = max(phrase.bottom for phrase in row)
        cells |= _row_cells(row, number, columns, xs, (ys[number], bottom))
    return Grid(spread(cells, xs, ys), xs, ruled=False, header_rows=header_rows, words=words)


def _belongs_to_first_row(line: Line, first: Line) -> bool:
    text = line[0].text
    unlabelled = first[0].kind is not Kind.TEXT
    return unlabelled or first[0].text[0].islower() or (text.endswith((":", "：")) and weight(text) < 9)


def _is_convincing(stack: Stack, valued: list[Line], header: list[Line], columns: Columns) -> bool:
    """Whether this is a table, and not prose, a numbered list or the labels of a chart."""
    labelled = sum(line[0].x0 < stack.x0 and line[0] not in stack.values for line in valued)
    widest = max(len(run.values) for run in stack.runs)
    if len(valued) == 1:
        # The last row of a statement can be all that the page break left of it.
        figures = all(re.search(r"\d[,.]\d", value.text) for value in stack.values)
        left_over = labelled and figures and valued[0][0].top < PAGE_TOP
        return widest >= 2 and bool(left_over or any(len(line) >= widest for line in header))
    if len(stack.columns) == 1:
        gaps = [b.x0 - a.x1 for line in valued for a, b in pairwise(line) if b in stack.values]
        enough = len(valued) >= (2 if header else 3)
        return enough and labelled >= 0.6 * len(valued) and max(gaps, default=0) > 2 * valued[0][0].size
    dense = len(stack.values) >= 0.45 * len(valued) * len(columns.numeric)
    if labelled >= 0.5 * len(valued) and (dense or header):
        return True
    if header:
        return dense and max(map(len, header[-2:])) >= widest - 1
    full = sum(len(line) == len(columns.cores) for line in valued)
    return len(columns.cores) >= MIN_BARE_COLUMNS and full >= max(MIN_BARE_ROWS, 0.75 * len(valued))


def _row_cells(
    row: list[Phrase], number: int, columns: Columns, xs: list[float], band: tuple[float, float]
) -> dict[tuple[int, int], GridCell]:
    held: dict[int, list[Word]] = {}
    for phrase in row:
        for column, words in columns.place(phrase, row):
            held.setdefault(column, []).extend(words)
    cells = {}
    for column, words in held.items():
        room: Box = xs[column], band[0], xs[column + 1], band[1]
        cells[number, column] = make_cell(words, room)
    return cells
