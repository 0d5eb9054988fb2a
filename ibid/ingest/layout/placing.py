"""Completing a parser's order with the blocks that it lacks."""

from ibid.document import Box
from ibid.ingest.drafts import Draft
from ibid.ingest.layout.order import LEVEL, rows_of

LINE = 14  # points


def insert_in_order(ordered: list[Draft], drafts: list[Draft]) -> list[Draft]:
    """Add drafts to a parser's order, which is kept."""
    result, boxes = list(ordered), [draft.box for draft in ordered]
    for draft in sorted(drafts, key=lambda draft: draft.box[1]):
        position = _position(draft.box, boxes)
        result.insert(position, draft)
        boxes.insert(position, draft.box)
    return result


def top_down(ordered: list[Draft]) -> list[Draft]:
    """On a page with one column the order is that of the lines, whatever a parser made of it."""
    tall = [box for box in (draft.box for draft in ordered) if box[3] - box[1] > 2 * LINE]
    if any(a[2] <= b[0] and min(a[3], b[3]) - max(a[1], b[1]) > LINE for a in tall for b in tall):
        return ordered
    return [draft for row in rows_of(ordered) for draft in row]


def _position(box: Box, boxes: list[Box]) -> int:
    """After what stands right above it or before it on its line, or else before what stands below."""
    x0, top, x1, bottom = box
    middle = top + min(bottom - top, 10) / 2
    beside = [i for i, b in enumerate(boxes) if b[2] <= x0 + 1 and max(abs(b[1] - top), abs(b[3] - bottom)) < LEVEL]
    lane = [i for i, b in enumerate(boxes) if b[0] < x1 and b[2] > x0]
    if beside:
        return max(beside, key=lambda i: boxes[i][2]) + 1
    if above := [i for i in lane if boxes[i][1] < middle]:
        over = max(above, key=lambda i: (round(boxes[i][1]), i))
        under = min((i for i in lane if boxes[i][1] >= middle), key=lambda i: boxes[i][1], default=over)
        # Under what spans the columns, the head of a later one is read after the earlier ones.
        left = boxes[over][0]
        earlier = [b for b in boxes[over + 1 : under] if b[2] <= min(x0, boxes[under][0]) and b[2] > left]
        return under if earlier else over + 1
    return min(lane, key=lambda i: boxes[i][1], default=sum(b[1] < middle for b in boxes))
