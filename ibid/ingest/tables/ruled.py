"""Tables whose cells are drawn."""

from itertools import pairwise

from ibid.document import Box
from ibid.ingest.tables.grid import Grid, GridCell, make_cell, spread
from ibid.ingest.tables.implied_columns import implied_columns, parted_rooms, rules_over_short_walls
from ibid.ingest.tables.implied_rows import implied_rows, shaded_rows
from ibid.ingest.tables.lattice import MIN_CELL, Held, Lattice, Span, find_lattices
from ibid.ingest.tables.outskirts import with_feet, with_header, with_labels
from ibid.ingest.tables.patterns import CAPTION, NOTE, Kind
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.geometry import Word, group_lines, line_text
from ibid.pdf.page import NativePage

MAX_RULES = 1500  # more are a drawing
MIN_CROWDED = 4  # amounts beside another in their cell, for the rules to be no more than a frame
CROWDED_SHARE = 0.3
MAX_SHIFT = 0.3  # of a cell's width, by which a column's edge may move from one row to the next
MIN_BLANK_COLUMN = 1.2  # ems

Piece = tuple[Box, list[Word]]


def ruled_grids(page: NativePage) -> list[Grid]:
    verticals = [rule for rule in page.verticals if rule.end - rule.start > MIN_CELL]
    if len(page.horizontals) + len(verticals) > MAX_RULES:
        return []
    words, grids = page.words, []
    lattices = with_feet(find_lattices(page.horizontals, verticals), words)
    # Inner lattices first, so that a frame around the page does not take a table's words.
    for lattice in sorted(lattices, key=lambda lattice: max(rule.end - rule.start for rule in lattice.down)):
        if grid := _grid(lattice, words, page, lattices):
            grids.append(grid)
            taken = set(grid.words)
            words = [word for word in words if word not in taken]
    return grids


def _grid(drawn: Lattice, words: list[Word], page: NativePage, lattices: list[Lattice]) -> Grid | None:
    held = drawn.held(words)
    if len(drawn.xs) < 3 or len({span.column for span in held}) < (2 if len(drawn.ys) > 3 else 1):
        return None
    if _lacks_columns(held) and not _has_drawn_rows(held):
        return None
    lattice = drawn.plus(rules_over_short_walls(drawn), implied_columns(drawn, held))
    if _lacks_columns(held := lattice.held(words)):
        return None
    lattice = parted_rooms(lattice, held)
    # A frame around the page encloses the table's surroundings too.
    others = [other.box for other in lattices if not _encloses(other.box, drawn.box)]
    free = [word for word in words if not any(word.is_in(box) for box in others)]
    lattice = with_labels(lattice, lattice.held(words), free)
    lattice = with_header(lattice, lattice.held(words), free)
    lattice = lattice.plus(shaded_rows(lattice, lattice.held(words), page.shades), [])
    lattice = lattice.plus(implied_rows(lattice, lattice.held(words)), [])
    held = lattice.held(words)
    about = _caption_and_notes(lattice, held)
    return _compact([(lattice.room(span), held.get(span, [])) for span in set(lattice.owners.values()) - about])


def _encloses(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def _amounts_by_line(words: list[Word]) -> list[tuple[int, bool]]:
    """For each line of a cell, how many amounts it has, and whether one stands apart from what is before it."""
    if not any(word.text[-1].isdigit() or word.text[-1] in ")%" for word in words):
        return []
    return [
        (
            sum(phrase.kind is Kind.AMOUNT for phrase in phrases),
            any(b.x0 - a.x1 > a.size and b.kind is Kind.AMOUNT for a, b in pairwise(phrases)),
        )
        for phrases in map(split_phrases, group_lines(words))
    ]


def _lacks_columns(held: Held) -> bool:
    """Whether amounts stand side by side within cells: then the rules frame columns, and do not separate them."""
    lines = [line for words in held.values() for line in _amounts_by_line(words)]
    crowded = sum(count for count, apart in lines if apart)
    return crowded >= MIN_CROWDED and crowded > CROWDED_SHARE * sum(count for count, _ in lines)


def _has_drawn_rows(held: Held) -> bool:
    """Whether most lines of figures have a cell to themselves."""
    counts = [sum(count > 0 for count, _ in _amounts_by_line(words)) for words in held.values()]
    return 2 * counts.count(1) > sum(counts)


def _caption_and_notes(lattice: Lattice, held: Held) -> set[Span]:
    """The rooms at the top and the foot in which a table's frame holds text about the table."""
    rooms = sorted(held)
    across = {span for span in rooms if span.columns == len(lattice.xs) - 1}
    about = set()
    if rooms[0] in across and CAPTION.match(line_text(group_lines(held[rooms[0]])[0])):
        about.add(rooms[0])
    for span in reversed(rooms):
        if span not in across or not any(NOTE.match(line_text(line)) for line in group_lines(held[span])):
            break
        about.add(span)
    return about


def _compact(pieces: list[Piece]) -> Grid | None:
    """Build the grid without the slivers that misaligned rules leave, and without rows that are wholly empty."""
    words = [word for _, held in pieces for word in held]
    if not words:
        return None
    size = sorted(word.size for word in words)[len(words) // 2]
    edge = _shifted_edges({(room[0], room[2]) for room, _ in pieces})
    xs = _needed({(edge[room[0]], edge[room[2]], bool(held)) for room, held in pieces}, MIN_BLANK_COLUMN * size)
    ys = _needed({(room[1], room[3], bool(held)) for room, held in pieces}, float("inf"))
    placed: dict[tuple[int, int], GridCell] = {}
    for room, held in pieces:
        columns = [i for i, x in enumerate(xs[:-1]) if edge[room[0]] <= x < edge[room[2]]]
        rows = [i for i, y in enumerate(ys[:-1]) if room[1] <= y < room[3]]
        if columns and rows:
            placed[rows[0], columns[0]] = make_cell(held, room, rowspan=len(rows), colspan=len(columns))
    return Grid(spread(placed, xs, ys), xs, ruled=True, words=words) if len(xs) > 2 else None


def _shifted_edges(extents: set[tuple[float, float]]) -> dict[float, float]:
    """For each edge, the one that it stands for. Two close edges with no cell between them are one that moves."""
    edges = sorted({x for extent in extents for x in extent})
    same = {edges[0]: edges[0]}
    for before, x in pairwise(edges):
        first = same[before]
        apart = any(first <= start and end == x for start, end in extents)
        narrowest = min(end - start for start, end in extents if {start, end} & {before, x})
        same[x] = x if apart or x - first > MAX_SHIFT * narrowest else first
    return same


def _needed(extents: set[tuple[float, float, bool]], wide: float) -> list[float]:
    """The edges at which some text starts, or a blank column wider than `wide` does."""
    starts = {start for start, end, has_text in extents if has_text or end - start > wide}
    return [*sorted(starts), max(end for _, end, _ in extents)]
