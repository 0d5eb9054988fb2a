"""Reading order from geometry: down each column, and across what spans columns or stands in rows."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median
from typing import TypeVar

from ibid.document import Box, overlap, union
from ibid.ingest.drafts import Draft
from ibid.ingest.layout.numbering import is_list_item
from ibid.ingest.layout.prose import is_cut_off, starts_mid_sentence
from ibid.text import weight

LEVEL = 4  # points between the tops of blocks that stand in one row
TOUCH = 2  # points by which the boxes of neighbours may overlap
SECTION_GAP = 2.5  # ems of white across all columns, after which they start again
PROSE_WEIGHT = 14  # of a paragraph; a label is lighter
PAIRED = 0.75  # of the blocks on one side of a gap, that are level with one on the other
MIN_ROWS = 3
BACKGROUND = 0.8  # of a block's box that lies on a picture which is its background
MAX_DEPTH = 40  # of columns within columns


@dataclass(frozen=True, slots=True, eq=False)
class _Item:
    draft: Draft
    box: Box

    @property
    def is_prose(self) -> bool:
        return is_prose(self.draft)


Placed = TypeVar("Placed", Draft, _Item)


def is_prose(draft: Draft) -> bool:
    wordy = draft.kind not in ("image", "formula", "code") and len(draft.lines) > 1
    return wordy and sum(weight(line.text) for line in draft.lines) > PROSE_WEIGHT


def in_reading_order(drafts: list[Draft], *, backwards: bool = False) -> list[Draft]:
    """`backwards` is for writing that runs from right to left."""
    boxes = {draft: draft.box for draft in drafts}
    texts = [box for draft, box in boxes.items() if draft.kind != "image"]
    backgrounds = [d for d in drafts if d.kind == "image" and any(overlap(b, boxes[d]) > BACKGROUND for b in texts)]
    for draft in backgrounds:
        del boxes[draft]
    items = [_Item(draft, _unwrapped(draft, boxes)) for draft in boxes]
    if backwards:
        items = [_Item(item.draft, (-item.box[2], item.box[1], -item.box[0], item.box[3])) for item in items]
    em = median([line.size for draft in drafts for line in draft.lines] or [10])
    ordered = [item.draft for item in _ordered(items, em, MAX_DEPTH)]
    for draft in backgrounds:
        first = next((n for n, other in enumerate(ordered) if overlap(other.box, draft.box) > BACKGROUND), 0)
        ordered.insert(first, draft)
    return ordered


def stand_abreast(drafts: list[Draft]) -> bool:
    """Whether any two blocks are side by side."""
    return any(len(band) > 1 for band in _runs([_Item(draft, draft.box) for draft in drafts], axis=1))


def _unwrapped(draft: Draft, boxes: dict[Draft, Box]) -> Box:
    """A paragraph that wraps around something stands where its full lines do."""
    box = boxes[draft]
    if not is_prose(draft):
        return box
    intruders = [other for key, other in boxes.items() if key is not draft and _meet(box, other)]

    def is_full(line: Box) -> bool:
        return not any(_meet((box[0], line[1], box[2], line[3]), other) for other in intruders)

    lines = [line.box for line in draft.lines]
    full = list(takewhile(is_full, lines)) or list(takewhile(is_full, reversed(lines)))
    x0, top, x1, bottom = union(full) if full else box
    if len(full) == len(lines) > 2:  # one overlong line does not close the gutter
        x1 = sorted(line[2] for line in lines)[-2]
    return x0, top, x1, bottom


def _meet(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) > TOUCH and min(a[3], b[3]) - max(a[1], b[1]) > TOUCH


def _ordered(items: list[_Item], em: float, depth: int) -> list[_Item]:
    if len(items) < 2 or not depth:
        return _by_rows(items)
    parts = _sections(_runs(items, axis=1), em)
    if len(parts) == 1:
        parts = _columns(items) or _runs(items, axis=1)
    if len(parts) == 1:
        parts = _rows(items) or _runs(items, axis=0)
    if len(parts) == 1:
        parts = _around_widest(items)
    return [item for part in parts for item in _ordered(part, em, depth - 1)]


def _runs(items: list[_Item], axis: int) -> list[list[_Item]]:
    """The groups that white parts all the way: lanes along axis 0, and bands along axis 1."""
    runs: list[list[_Item]] = []
    end = float("-inf")
    for item in sorted(items, key=lambda item: item.box[axis]):
        if item.box[axis] > end - TOUCH:
            runs.append([])
        runs[-1].append(item)
        end = max(end, item.box[axis + 2])
    return runs


def _sections(bands: list[list[_Item]], em: float) -> list[list[_Item]]:
    """Bands stay together for as long as a gutter runs through them."""
    sections: list[list[_Item]] = []
    start = 0
    while start < len(bands):
        stop, section = start + 1, list(bands[start])
        while stop < len(bands) and _goes_on(section, bands[stop], em):
            section += bands[stop]
            stop += 1
        if start + 1 < stop < len(bands) and _heads(bands[stop - 1], bands[stop - 2], bands[stop]):
            stop -= 1
        section = [item for band in bands[start:stop] for item in band]
        while sections and _tops_later_column(sections[-1], section, em):
            section = sections.pop() + section
        sections.append(section)
        start = stop
    return sections


def _tops_later_column(above: list[_Item], section: list[_Item], em: float) -> bool:
    """A sidebar or a second column may start higher than the first."""
    lanes, box = _runs(section, axis=0), _extent(above)
    close = _extent(section)[1] - box[3] < SECTION_GAP * em
    return close and len(lanes) > 1 and abs(box[0] - _extent(lanes[-1])[0]) < em and len(_runs(above, axis=0)) == 1


def _goes_on(section: list[_Item], band: list[_Item], em: float) -> bool:
    lanes = _runs(section + band, axis=0)
    if len(lanes) == 1:
        return False
    gutter = max(_extent(right)[0] - _extent(left)[2] for left, right in pairwise(lanes))
    white = _extent(band)[1] - _extent(section)[3]
    return white < max(SECTION_GAP * em, gutter) or any(_finishes(item, section) for item in band)


def _finishes(item: _Item, section: list[_Item]) -> bool:
    """Whether it finishes the sentence of the block above it."""
    lane = [other for other in section if other.box[0] < item.box[2] and item.box[0] < other.box[2]]
    above = max(lane, key=lambda other: other.box[3], default=None)
    opening = item.draft.lines[0].text if item.is_prose else ""
    return bool(above and above.is_prose and is_cut_off(above.draft) and starts_mid_sentence(opening))


def _heads(band: list[_Item], before: list[_Item], after: list[_Item]) -> bool:
    """A line under the columns that is nearer to what follows is its heading."""
    box = _extent(band)
    return len(band) == 1 and not band[0].is_prose and _extent(after)[1] - box[3] < box[1] - _extent(before)[3]


def _columns(items: list[_Item]) -> list[list[_Item]] | None:
    """The two sides of the widest gap that does not run through rows."""
    lanes = _runs(items, axis=0)
    cuts = sorted(range(1, len(lanes)), key=lambda n: _extent(lanes[n - 1])[2] - _extent(lanes[n])[0])
    cut = next((n for n in cuts if _abreast(lanes[n - 1], lanes[n]) and not _are_rows(lanes[n - 1], lanes[n])), None)
    return [[item for lane in side for item in lane] for side in (lanes[:cut], lanes[cut:])] if cut else None


def _abreast(left: list[_Item], right: list[_Item]) -> bool:
    """Not so a date on the right, between lines on the left."""
    return len(_runs(left + right, axis=1)) < len(_runs(left, axis=1)) + len(_runs(right, axis=1))


def _are_rows(left: list[_Item], right: list[_Item]) -> bool:
    """Labels beside what they name, or cells. Columns of prose are level only by chance."""
    if all(_is_list(side) for side in (left, right)) or all(item.is_prose for item in (*left, *right)):
        return False
    shares = _level_share(left, right), _level_share(right, left)
    if min(shares) >= PAIRED and min(len(left), len(right)) >= MIN_ROWS:
        return True
    widths = [_extent(side)[2] - _extent(side)[0] for side in (left, right)]
    return any(
        share >= PAIRED and width < 0.6 * max(widths) and not any(item.is_prose for item in side)
        for side, share, width in zip((left, right), shares, widths, strict=True)
    )


def _is_list(items: list[_Item]) -> bool:
    return 2 * sum(bool(item.draft.lines) and is_list_item(item.draft.lines[0].text) for item in items) > len(items)


def _level_share(items: list[_Item], others: list[_Item]) -> float:
    tops = [*sorted(other.box[1] for other in others), float("inf")]
    return sum(tops[bisect_left(tops, item.box[1] - LEVEL)] <= item.box[1] + LEVEL for item in items) / len(items)


def _rows(items: list[_Item]) -> list[list[_Item]] | None:
    """Rows so tight that no white parts them."""
    ordered = _by_rows(items)
    return [[item] for item in ordered] if len(_runs(items, axis=0)) > 1 else None


def _around_widest(items: list[_Item]) -> list[list[_Item]]:
    """Where no white runs through, what spans the most parts the rest."""
    widest = max(items, key=lambda item: item.box[2] - item.box[0])
    before = [item for item in items if item is not widest and item.box[1] < widest.box[1]]
    after = [item for item in items if item is not widest and item.box[1] >= widest.box[1]]
    return [before, [widest], after]


def _by_rows(items: list[_Item]) -> list[_Item]:
    return [item for row in rows_of(items) for item in row]


def rows_of(blocks: list[Placed]) -> list[list[Placed]]:
    """The blocks whose tops are level, each row from the left."""
    rows: list[list[Placed]] = []
    for block in sorted(blocks, key=lambda block: block.box[1]):
        if not rows or block.box[1] - rows[-1][0].box[1] > LEVEL:
            rows.append([])
        rows[-1].append(block)
    return [sorted(row, key=lambda block: block.box[0]) for row in rows]


def _extent(items: list[_Item]) -> Box:
    return union(item.box for item in items)
