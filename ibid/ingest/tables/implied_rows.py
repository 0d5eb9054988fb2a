"""The rows that a drawn table does not draw."""

from itertools import pairwise
from math import inf
from statistics import median

from ibid.document import Box, overlap
from ibid.ingest.tables.entries import entry_rows
from ibid.ingest.tables.grid import fills
from ibid.ingest.tables.lattice import Held, Lattice, Span
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.ingest.tables.phrases import split_phrases
from ibid.ingest.tables.rows import is_unfinished
from ibid.pdf.geometry import Rule, Shade, Word, box_of, group_lines, line_text
from ibid.text import is_wide
from ibid.text.numbers import is_wrapped_number

MIN_ENTRIES = 3
PARAGRAPH_STEP = 1.5  # times the pitch of the lines within a paragraph
LEVEL = 0.4  # ems by which the lines of one row may differ in height
MAX_LABEL_LINES = 3
INDENT = 0.5  # ems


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
        stacks = stacks or [lines for lines in cells.values() if _are_of_cases(lines, list(cells.values()))]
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


def _are_of_cases(lines: list[list[Word]], cells: list[list[list[Word]]]) -> bool:
    """Whether each line is a figure beside a case of its own, however they would read together."""
    figures = len(lines) > 1 and all(kind_of(line_text(line)) is not Kind.TEXT for line in lines)
    return figures and any(_lists_cases(cell, lines) for cell in cells)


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
        if all(sum(a < line[0].y < b for line in labels) <= MAX_LABEL_LINES for a, b in pairwise([0, *cuts, inf]))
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
    longest = max(cells.values(), key=len)
    pitch = min(below[0].y - above[0].y for above, below in pairwise(longest))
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


def _lists_cases(lines: list[list[Word]], stack: list[list[Word]]) -> bool:
    """Whether a label has an indented line under it for each of the figures, as for each model of a part."""
    head, cases = lines[: -len(stack)], lines[-len(stack) :]
    return bool(head) and all(
        _is_level(case, [stack]) and case[0].x0 > head[0][0].x0 + INDENT * case[0].size and not case[0].text.islower()
        for case in cases
    )


def _keeps_to(lines: list[list[Word]], stacks: list[list[list[Word]]]) -> bool:
    """Whether a cell has a line for each row of figures, or is itself a figure of one."""
    if _lists_cases(lines, max(stacks, key=len)):
        return True
    counted = len(lines) >= max(map(len, stacks)) or lines in stacks or kind_of(line_text(lines[0])) is not Kind.TEXT
    return counted and all(_is_level(line, stacks) for line in lines)
