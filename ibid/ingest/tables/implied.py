"""The rules that a drawn table leaves out, because its words stand so that a reader needs none."""

from itertools import pairwise
from math import inf
from statistics import median

from ibid.document import Box, overlap
from ibid.ingest.tables.entries import entry_rows
from ibid.ingest.tables.grid import fills
from ibid.ingest.tables.lattice import MIN_CELL, Lattice, Span
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.phrases import Phrase, split_phrases
from ibid.ingest.tables.rows import is_unfinished
from ibid.ingest.tables.stacks import Line, merge_intervals
from ibid.pdf.geometry import Rule, Shade, Word, box_of, group_lines, line_text
from ibid.text import is_wide
from ibid.text.numbers import is_wrapped_number

MIN_CORRIDOR = 0.6  # ems that stay white between two columns
MIN_PAIRS = 3  # lines with two figures side by side, where no header tells of two columns
ENTRY_GAP = 1.5  # ems
MAX_ENTRY_LINES = 3
MIN_ENTRIES = 3
PARAGRAPH_STEP = 1.5  # times the pitch of the lines within a paragraph
LEVEL = 0.4  # ems by which the lines of one row may differ in height
_FIGURES = (Kind.AMOUNT, Kind.MEASURE, Kind.BLANK)

Held = dict[Span, list[Word]]


def implied_columns(lattice: Lattice, held: Held) -> list[Rule]:
    """MIN, TYP and MAX often share one drawn column."""
    rules = []
    for column, width in {(span.column, span.columns) for span in held}:
        spans = sorted(span for span in held if (span.column, span.columns) == (column, width))
        cells = [[_phrases(line) for line in group_lines(w for w in held[span] if not w.turned)] for span in spans]
        left, right = lattice.xs[column], lattice.xs[column + width]
        for x in _corridors(cells):
            if all(abs(x - drawn) > MIN_CELL for drawn in lattice.xs):
                rules += _down(x, (left, right), lattice, held)
    return rules


def _phrases(line: list[Word]) -> list[Phrase]:
    """Chinese spaces out a short name to fill its cell, which is no second column."""
    phrases = split_phrases(line)
    return [] if all(len(phrase.text) == 1 and is_wide(phrase.text) for phrase in phrases) else phrases


def _corridors(cells: list[list[Line]]) -> list[float]:
    """The middles of the white strips that part a drawn column into several."""
    lines = [line for cell in cells for line in cell]
    parted = [line for line in lines if len(line) > 1]
    if not parted:
        return []
    # Justification stretches the spaces of a name too, but not on its last line.
    names = next((cell[-1] for cell in cells[:3] if cell and len(cell[-1]) > 1 and not _has_amount(cell[-1])), [])
    figures = [phrase for line in lines if line is not names for phrase in line if phrase.kind in _FIGURES]
    others = sum(len(line) for line in lines if line is not names) - len(figures)
    pairs = [line for line in parted if sum(p.kind is Kind.AMOUNT and not _is_aside(p, line) for p in line) > 1]
    if len(figures) <= others or not (names or len(pairs) >= MIN_PAIRS):
        return []
    # The lines that have several parts set the columns. A figure alone may be centred across them.
    size = parted[0][0].size
    cores = merge_intervals([_extent(phrase) for line in [names, *pairs] for phrase in line], MIN_CORRIDOR * size)
    for start, end in map(_extent, figures):
        touched = [core for core in cores if start < core[1] and end > core[0]]
        if len(touched) == 1:
            cores[cores.index(touched[0])] = min(start, touched[0][0]), max(end, touched[0][1])
    return [(end + start) / 2 for (_, end), (start, _) in pairwise(cores) if start > end]


def _extent(phrase: Phrase) -> tuple[float, float]:
    return phrase.words[0].x0, phrase.words[-1].x1


def _has_amount(line: list[Phrase]) -> bool:
    return any(phrase.kind is Kind.AMOUNT for phrase in line)


def _is_aside(phrase: Phrase, line: list[Phrase]) -> bool:
    """As the share in `12 (3.4%)`."""
    return len(line) == 2 and phrase is line[1] and phrase.text[0] in "([（" and line[0].text[0] not in "([（"


def _down(x: float, between: tuple[float, float], lattice: Lattice, held: Held) -> list[Rule]:
    """A rule at `x` through each room of that column in which no phrase crosses it."""
    rules = []
    for span in set(lattice.owners.values()):
        left, top, right, bottom = lattice.room(span)
        if (left, right) == between:
            extents = [_extent(phrase) for line in group_lines(held.get(span, [])) for phrase in split_phrases(line)]
            if not any(start < x < end for start, end in extents):
                rules.append(Rule(x, top, bottom))
    return rules


def rules_over_short_walls(lattice: Lattice) -> list[Rule]:
    """In a header, the rules between a group's columns stop under its name, where no rule need be drawn."""
    top, bottom = lattice.ys[:2]
    whole = [lattice.xs[0], *sorted(r.at for r in lattice.down if r.start < top + MIN_CELL), lattice.xs[-1]]
    short = [rule for rule in lattice.down if top + 2 * MIN_CELL < rule.start < bottom - 2 * MIN_CELL]
    return [
        Rule(rule.start, left, right) for rule in short for left, right in pairwise(whole) if left < rule.at < right
    ]


def parted_rooms(lattice: Lattice, held: Held) -> Lattice:
    """A room across several columns may hold an entry for each, or for each group of them, or those under a name."""
    across, down = [], []
    for span, words in held.items():
        lines = [_phrases(line) for line in group_lines(words)] if span.columns > 1 else []
        if not lines or len(lines) > MAX_ENTRY_LINES or not all(lines) or any(word.turned for word in words):
            continue
        left, top, right, bottom = lattice.room(span)
        inner = lattice.xs[span.column + 1 : span.column + span.columns]
        if len(lines[-1]) > 1 and (walls := _walls(lines, inner, ENTRY_GAP)):
            down += [Rule(x, top, bottom) for x in walls]
        elif len(lines) > 1 and len(lines[-2]) == 1 and _walls(lines[-1:], inner, MIN_CORRIDOR) == inner:
            under_name = (lines[-2][0].bottom + lines[-1][0].top) / 2
            across.append(Rule(under_name, left, right))
            down += [Rule(x, under_name, bottom) for x in inner]
    return lattice.plus(across, down)


def _walls(lines: list[Line], edges: list[float], min_gap: float) -> list[float]:
    """The edge in each gap between the entries, if every gap has one."""
    entries = merge_intervals([_extent(phrase) for line in lines for phrase in line], min_gap * lines[0][0].size)
    walls = [
        min((x for x in edges if end < x < start), key=lambda x: abs(x - (end + start) / 2), default=0)
        for (_, end), (start, _) in pairwise(entries)
    ]
    return walls if all(walls) else []


def shaded_rows(lattice: Lattice, held: Held, shades: tuple[Shade, ...]) -> list[Rule]:
    """A header's shading can end where no rule is drawn. In one cell alone, it only marks a line."""
    inside = [shade for shade in shades if overlap(shade.box, lattice.box) > 0.5]
    edges: dict[int, list[float]] = {}
    for span, words in held.items() if inside else ():
        lines = group_lines(words)
        if len(lines) > 1 and span.rows == 1:
            behind = [next((shade for shade in reversed(inside) if line[0].is_in(shade.box)), None) for line in lines]
            if behind[0] and behind[0].grey != (behind[-1] and behind[-1].grey):
                last = sum(bool(shade and shade.grey == behind[0].grey) for shade in behind) - 1
                edges.setdefault(span.row, []).append((box_of(lines[last])[3] + box_of(lines[last + 1])[1]) / 2)
    return [Rule(median(ys), lattice.xs[0], lattice.xs[-1]) for ys in edges.values() if len(ys) > 1]


def implied_rows(lattice: Lattice, held: Held) -> list[Rule]:
    """Where a drawn row holds several printed ones, each with its label."""
    rows: dict[int, dict[Span, list[list[Word]]]] = {}
    for span, words in held.items():
        if span.rows == 1:
            rows.setdefault(span.row, {})[span] = group_lines(words)
    rules = []
    for cells in rows.values():
        stacks = [lines for span, lines in cells.items() if _is_stack(lines, lattice.room(span))]
        first = min(cells, key=lambda span: span.column)
        whole = []
        if not stacks:
            cuts = _between_paragraphs(list(cells.values()), cells[first])
            if first.row == len(rows) - 1 == 1 and len(cells[first]) >= MIN_ENTRIES:
                cuts = _between_entries(lattice, cells) or cuts
        elif len(cells[first]) >= max(map(len, stacks)):
            cuts = _between_labels(cells[first], lattice.room(first), stacks)
        else:
            cuts = _between_figures(stacks, list(cells.values()))
            whole = [span for span, lines in cells.items() if not _keeps_to(lines, stacks)]
        if not cuts:
            continue
        for span in {owner for (row, _), owner in lattice.owners.items() if row == first.row and owner.rows == 1}:
            left, _, right, _ = lattice.room(span)
            rules += [Rule(y, left, right) for y in cuts if span not in whole]
    return rules


def _is_stack(lines: list[list[Word]], room: Box) -> bool:
    """Whether a cell's lines are numbers, and not one number that was wrapped."""
    if len(lines) < 2:
        return False
    texts = [line_text(line) for line in lines]
    kinds = [kind_of(text) for text in texts]
    if Kind.AMOUNT not in kinds or any(kind not in (Kind.AMOUNT, Kind.BLANK) for kind in kinds):
        return False
    return not any(
        is_wrapped_number(above, below, filled=fills(line, room))
        for (above, below), line in zip(pairwise(texts), lines, strict=False)
    )


def _is_level(line: list[Word], stacks: list[list[list[Word]]]) -> bool:
    return any(abs(other[0].y - line[0].y) < LEVEL * line[0].size for stack in stacks for other in stack)


def _between_paragraphs(cells: list[list[list[Word]]], labels: list[list[Word]]) -> list[float]:
    """In a table of text: where white runs across the row, and below it a label and every entry start level."""
    if len(cells) < 2 or len(labels) < 2:
        return []
    lines = group_lines(word for cell in cells for line in cell for word in line)
    longest = max(cells, key=len)
    pitch = min(below[0].y - above[0].y for above, below in pairwise(longest))
    cuts = [
        (box_of(above)[3] + box_of(below)[1]) / 2
        for above, below in pairwise(lines)
        if below[0].y - above[0].y > PARAGRAPH_STEP * pitch and all(_is_level(below, [cell]) for cell in cells)
    ]
    # A label of two paragraphs can be level with another by chance, but then it has more lines than its row needs.
    return (
        cuts
        if all(sum(a < line[0].y < b for line in labels) <= MAX_ENTRY_LINES for a, b in pairwise([0, *cuts, inf]))
        else []
    )


def _between_labels(labels: list[list[Word]], room: Box, stacks: list[list[list[Word]]]) -> list[float]:
    """Every line of the labels is a row, unless it continues in the next."""
    return [
        (above[0].y + below[0].y) / 2
        for above, below in pairwise(labels)
        if not _runs_on(above, below, room) or (_is_level(above, stacks) and _is_level(below, stacks))
    ]


def _runs_on(above: list[Word], below: list[Word], room: Box) -> bool:
    continued = below[0].text[0].islower() and not above[0].text[0].islower()
    return fills(above, room) or continued or is_unfinished(line_text(above))


def _between_entries(lattice: Lattice, cells: dict[Span, list[list[Word]]]) -> list[float]:
    """The rows of a table of text that draws its columns, and no rule but that under its header."""
    lines = [split_phrases(line) for line in group_lines(w for cell in cells.values() for line in cell for w in line)]
    rooms = [lattice.room(span) for span in sorted(cells)]
    rows = entry_rows(lines, [(room[0], room[2]) for room in rooms], [])
    full = all(any(room[0] < phrase.x < room[2] for phrase in row) for row in rows for room in rooms[:2])
    if len(rows) < MIN_ENTRIES or len(rooms) < 2 or not full:
        return []
    pitch = min(below[0].y - above[0].y for above, below in pairwise(max(cells.values(), key=len)))
    gaps = [(max(p.y for p in above), min(p.y for p in below)) for above, below in pairwise(rows)]
    # With no more white between rows than between lines, a wrapped name could pass for several.
    wrapped = any(fills(line, rooms[0]) for line in cells[min(cells)] if is_wide(line[-1].text[-1]))
    return [] if wrapped and any(b - a < 1.1 * pitch for a, b in gaps) else [(a + b) / 2 for a, b in gaps]


def _between_figures(stacks: list[list[list[Word]]], cells: list[list[list[Word]]]) -> list[float]:
    """One label over several rows. A figure in brackets under another is its error or share, and no row."""
    tallest = max(stacks, key=len)
    worded = [lines for lines in cells if all(any(map(str.isalpha, line_text(line))) for line in lines)]
    alike = sum(len(lines) == len(tallest) and _keeps_to(lines, [tallest]) for lines in [*stacks, *worded])
    asides = all(line[0].text[0] in "([（" for stack in stacks for line in stack[1::2])
    if alike < 2 or asides:
        return []
    return [(box_of(above)[3] + box_of(below)[1]) / 2 for above, below in pairwise(tallest)]


def _keeps_to(lines: list[list[Word]], stacks: list[list[list[Word]]]) -> bool:
    """Whether a cell has a line for each row of figures, or is itself a figure of one."""
    counted = len(lines) >= max(map(len, stacks)) or lines in stacks or kind_of(line_text(lines[0])) in _FIGURES
    return counted and all(_is_level(line, stacks) for line in lines)
