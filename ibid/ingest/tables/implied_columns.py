"""The columns that a drawn table does not draw, because its words stand so that a reader needs no rule."""

from itertools import pairwise

from ibid.ingest.tables.lattice import MIN_CELL, Held, Lattice
from ibid.ingest.tables.patterns import Kind
from ibid.ingest.tables.phrases import Phrase, split_phrases
from ibid.ingest.tables.stacks import Line, merge_intervals
from ibid.pdf.geometry import Rule, Word, group_lines
from ibid.text import is_wide

MIN_CORRIDOR = 0.6  # ems that stay white between two columns
MIN_PAIRS = 3  # lines with two figures side by side, where no header tells of two columns
ENTRY_GAP = 1.5  # ems
MAX_ENTRY_LINES = 3
_FIGURES = (Kind.AMOUNT, Kind.MEASURE, Kind.BLANK)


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
