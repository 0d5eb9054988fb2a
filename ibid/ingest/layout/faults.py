"""What speaks against a reading of a page, from its language and its typesetting."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile

import numpy as np

from ibid.document import Box, union
from ibid.ingest.drafts import Draft
from ibid.ingest.layout.lines import PrintedLine, printed_lines
from ibid.ingest.layout.mending import WRITTEN, with_sentences_whole
from ibid.ingest.layout.order import LEVEL, is_prose, rows_of
from ibid.ingest.layout.paragraphs import LABEL_WIDTH, MAX_PITCH, SHORT_LINE, Stack, is_left_open, runs_on, stacks
from ibid.ingest.layout.prose import FINISHED, starts_mid_sentence
from ibid.pdf.geometry import Word, box_of
from ibid.text import is_wide, weight

CROWDED_ROW = 3  # blocks side by side
SCRAP_WEIGHT = 6
MAX_INDENT = 8  # ems, of a list or a listing
_ITEM_MARKER = re.compile(r"[•●▪]|\d{1,2}\.")


class Typesetting:
    """The lines of a page's text, and which stand under which. Every reading is held against them."""

    def __init__(self, words: list[Word], paragraphs: list[list[Word]]) -> None:
        self._openings = {paragraph[0] for paragraph in paragraphs}
        self._lines = printed_lines(words)
        self._stacks = stacks(self._lines)

    def faults(self, reading: list[Draft]) -> list[Box]:
        """Where the reading goes wrong."""
        written = [draft for draft in reading if draft.lines and draft.kind not in ("image", "furniture", "code")]
        place = {word: number for number, word in enumerate(word for draft in written for word in draft.words)}
        flow = [draft for draft in reading if draft.kind in (*WRITTEN, "table") and draft.kind != "footnote"]
        return [
            *self._cut_lines(place),
            *self._broken_sentences(place),
            *_steps_back(flow),
            *_interleaved(flow),
            *_stray_endings([d for d in with_sentences_whole(written) if d.kind not in ("footnote", "caption")]),
        ]

    def _cut_lines(self, place: dict[Word, int]) -> Iterator[Box]:
        for line in self._lines:
            places = [place[word] for word in line.words if word in place]
            if places and max(places) - min(places) >= len(places):
                yield box_of(line.words)

    def _broken_sentences(self, place: dict[Word, int]) -> Iterator[Box]:
        """A sentence goes on in the line below, and the reading goes elsewhere."""
        for stack in self._stacks:
            for above, below in pairwise(stack):
                end, start = place.get(above.words[-1]), place.get(below.words[0])
                if end is None or start is None or start == end + 1:
                    continue
                named = is_left_open(above) and below.words[0] not in self._openings
                if named or _is_one_sentence(above, below, stack):
                    yield box_of(above.words + below.words)


def scattered(drafts: list[Draft]) -> list[Box]:
    """Scraps of text whose places mean something that no order can tell: cells of no table, labels of no figure.

    Two in a row are no such thing: an entry and its page, or a term and its meaning, are read across.
    """
    blocks = [draft for draft in drafts if draft.kind in WRITTEN]
    margin = min((draft.box[0] for draft in blocks), default=0)
    crowded = [d for row in rows_of(blocks) for d in row if len(row) >= CROWDED_ROW or _is_adrift(d, margin)]
    return [draft.box for draft in crowded if sum(weight(line.text) for line in draft.lines) < SCRAP_WEIGHT]


def lone_markers(drafts: list[Draft]) -> list[Box]:
    """The lines of blocks that are nothing but bullets or item numbers."""
    blocks = [d for d in drafts if d.kind in WRITTEN and all(_ITEM_MARKER.fullmatch(line.text) for line in d.lines)]
    return [line.box for draft in blocks for line in draft.lines]


def _is_adrift(draft: Draft, margin: float) -> bool:
    """A scan does not tell where its diagrams are, so their labels lie about singly."""
    line = draft.lines[0]
    return line.confidence is not None and line.box[0] - margin > MAX_INDENT * line.size and not line.text.isdecimal()


def _is_one_sentence(above: PrintedLine, below: PrintedLine, stack: Stack) -> bool:
    if above.ems < LABEL_WIDTH:
        return False
    if is_wide(above.text[-1]):  # Chinese has no small letters, but it fills its lines
        full = above.x1 > max(line.x1 for line in stack) - SHORT_LINE * above.size
        return full and "，" in above.text + below.text and not FINISHED.search(above.text[-4:])
    return runs_on(above, below)


def _steps_back(flow: list[Draft]) -> Iterator[Box]:
    """A block is read after one that stands under it."""
    boxes = [draft.box for draft in flow]
    x0, top, x1, _ = np.array(boxes).reshape(-1, 4).T
    for index, box in enumerate(boxes):
        shared = np.minimum(x1[:index], box[2]) - np.maximum(x0[:index], box[0])
        narrower = np.minimum(x1[:index] - x0[:index], box[2] - box[0])
        if ((top[:index] > box[3] - LEVEL) & (top[:index] > box[1] + LEVEL) & (shared > 0.5 * narrower)).any():
            yield box


def _interleaved(flow: list[Draft]) -> Iterator[Box]:
    """The reading leaves a column for the one beside it, and comes back to where it left."""
    boxes = [draft.box for draft in flow]
    for index, (box, following) in enumerate(pairwise(boxes)):
        beside = following[0] >= box[2] or following[2] <= box[0]
        if not (flow[index].lines and beside) or abs(following[1] - box[1]) < LEVEL:
            continue
        away = list(takewhile(partial(_in_other_column, box), boxes[index + 1 :]))
        if index + 1 + len(away) == len(boxes):
            continue
        back = boxes[index + 1 + len(away)]
        under_both = back[0] < following[2] and following[0] < back[2]
        next_row = any(abs(other[1] - back[1]) < LEVEL for other in away) and not is_prose(flow[index + 1])
        if under_both or back[1] < box[3] - LEVEL:
            continue
        next_line = back[1] - box[3] < MAX_PITCH * flow[index].lines[-1].size
        overtaken = following[3] < box[1] and any(other[3] > back[1] + LEVEL for other in away)
        if overtaken or (next_line and not next_row and (is_prose(flow[index]) or flow[index].kind == "title")):
            yield union([box, back])


def _stray_endings(written: list[Draft]) -> Iterator[Box]:
    """A paragraph starts in the middle of a sentence, and the one before it has ended its own."""
    for before, after in pairwise(written):
        ended = before.kind in WRITTEN and before.lines[-1].text.endswith(".")
        if ended and is_prose(after) and starts_mid_sentence(after.lines[0].text) and after.box[1] < before.box[3]:
            yield after.box


def _in_other_column(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) <= 0.5 * min(a[2] - a[0], b[2] - b[0])
