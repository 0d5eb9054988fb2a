"""What belongs to a drawn table but stands outside its rules: a header above, labels before, totals below."""

from bisect import bisect_right

from ibid.ingest.tables.lattice import MIN_CELL, Held, Lattice
from ibid.ingest.tables.names import repeating_blocks
from ibid.ingest.tables.patterns import CAPTION, Kind, kind_of
from ibid.ingest.tables.phrases import Phrase, split_phrases
from ibid.ingest.tables.stacks import merge_intervals
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, Word, group_lines, line_text

MAX_HEADER_GAP = 1.0  # ems between the top rule and a name above it, and between that name's lines
MAX_HEADER_LINES = 4
MAX_LABEL_GAP = 15  # ems between the longest label and the table
MIN_LABELLED = 0.8  # of the rows with figures
MAX_FOOT_GAP = 20  # points between a table and a row that is drawn apart from it
MIN_SHARED_EDGES = 0.8


def with_feet(lattices: list[Lattice], words: list[Word]) -> list[Lattice]:
    """Join each row that is drawn on its own, such as one of totals, to the table right above it."""
    joined: list[Lattice] = []
    for lattice in sorted(lattices, key=lambda lattice: lattice.ys[0]):
        host = next((other for other in joined if _is_foot(lattice, other, words)), None)
        if host:
            top, bottom = lattice.box[1::2]
            # Its outer cells may be open where the table's are closed.
            outer = [x for x in host.xs if not lattice.xs[0] - MIN_CELL < x < lattice.xs[-1] + MIN_CELL]
            joined[joined.index(host)] = host.plus(
                [*lattice.across, Rule(top, host.xs[0], host.xs[-1])],
                lattice.down + [Rule(x, top, bottom) for x in outer],
            )
        else:
            joined.append(lattice)
    return joined


def _is_foot(row: Lattice, table: Lattice, words: list[Word]) -> bool:
    left, _, right, bottom = table.box
    if len(row.ys) != 2 or len(row.xs) < 4 or not 0 < row.ys[0] - bottom < MAX_FOOT_GAP:
        return False
    shared = sum(any(abs(x - other) < MIN_CELL for other in table.xs) for x in row.xs)
    between = any(word.is_in((left, bottom, right, row.ys[0])) for word in words)
    return shared == len(row.xs) and shared >= MIN_SHARED_EDGES * len(table.xs) and not between


def with_labels(lattice: Lattice, held: Held, free: list[Word]) -> Lattice:
    """Add a column for the labels that stand before rows which begin with a figure."""
    left, top, _, bottom = lattice.box
    rows = [span.row for span, words in held.items() if span.column == 0 and _kind(words) is Kind.AMOUNT]
    if len(rows) < 2 or 2 * len(rows) < sum(span.column == 0 for span in held):
        return lattice
    lines = group_lines(word for word in free if word.x1 < left + 1 and top < word.y < bottom and not word.turned)
    labels = [split_phrases(line)[-1] for line in lines]
    if not labels:
        return lattice
    start, end = merge_intervals([(label.x0, label.x1) for label in labels])[-1]
    labels = [label for label in labels if label.x0 >= start]
    labelled = {bisect_right(lattice.ys, label.y) - 1 for label in labels if label.kind is not Kind.AMOUNT}
    # A column of prose beside the table has lines that its rules would cut.
    cut = any(
        label.top + 0.2 * label.size < y < label.bottom - 0.2 * label.size for label in labels for y in lattice.ys
    )
    if cut or left - end > MAX_LABEL_GAP * labels[0].size or len(labelled & set(rows)) < MIN_LABELLED * len(rows):
        return lattice
    first_row = lattice.ys[min(rows)]
    across = [Rule(y, start - 1, left) for y in lattice.ys if y >= first_row]
    return lattice.plus(across, [Rule(start - 1, top, bottom), Rule(left, top, bottom)])


def with_header(lattice: Lattice, held: Held, free: list[Word]) -> Lattice:
    """Add a row for the names above the top rule: of columns that have none, or of groups that would be alike."""
    left, top, right, _ = lattice.box
    above = [word for word in free if left < word.x < right and top - 8 * word.size < word.y < top]
    lines = _lines_upwards([split_phrases(line) for line in group_lines(w for w in above if not w.turned)], top)
    first = {span.column: line_text(group_lines(words)[0]) for span, words in held.items() if span.row == 0}
    names = [first.get(column, "") for column in range(len(lattice.xs) - 1)]
    if not lines:
        return lattice
    if any(kind_of(name) is Kind.AMOUNT for name in names[1:]):
        lines, edges = _column_names(lines, lattice.xs), lattice.xs
    else:
        lines, edges = lines[:1], _group_edges(lines[0], names, lattice.xs)
    if not lines or not edges:
        return lattice
    ceiling = min(phrase.top for phrase in lines[-1]) - 1
    return lattice.plus([Rule(ceiling, left, right), Rule(top, left, right)], [Rule(x, ceiling, top) for x in edges])


def _kind(words: list[Word]) -> Kind:
    return kind_of(" ".join(map(line_text, group_lines(words))))


def _lines_upwards(lines: list[list[Phrase]], floor: float) -> list[list[Phrase]]:
    found = []
    for line in reversed(lines[-MAX_HEADER_LINES:]):
        about_table = any(CAPTION.match(phrase.text) or is_unit_line(phrase.text) for phrase in line)
        if about_table or floor - line[0].bottom > MAX_HEADER_GAP * line[0].size:
            break
        found.append(line)
        floor = line[0].top
    return found


def _column_names(lines: list[list[Phrase]], xs: list[float]) -> list[list[Phrase]]:
    """The lines whose phrases each keep to one column, if they name most of them."""
    kept: list[list[Phrase]] = []
    named = set()
    for line in lines:
        homes = [(bisect_right(xs, phrase.x0 + 2), bisect_right(xs, phrase.x1 - 2)) for phrase in line]
        if any(first != last for first, last in homes) or any(phrase.kind is Kind.AMOUNT for phrase in line):
            break
        if kept and len(line) == 1 and homes[0][0] == 1:
            break  # a title
        kept.append(line)
        named.update(homes)
    return kept if len(named) >= max(2, len(xs) - 2) else []


def _group_edges(line: list[Phrase], names: list[str], xs: list[float]) -> list[float]:
    blocks = repeating_blocks(names)
    over = [[phrase for phrase in line if xs[block.start] < phrase.x < xs[block.stop]] for block in blocks]
    if not blocks or any(len(phrases) != 1 for phrases in over):
        return []
    inner = {xs[column] for block in blocks for column in block[1:]}

    return [x for x in xs if x not in inner]
