"""Which words belong to a picture or chart, and which only stand on it or near it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from ibid.document import Box, area, overlap, union
from ibid.ingest.drafts import Draft, Line, lines_of
from ibid.ingest.layout.furniture import MARGIN
from ibid.ingest.layout.numbering import is_list_item
from ibid.ingest.layout.order import BACKGROUND, is_prose
from ibid.ingest.layout.paragraphs import paragraphs
from ibid.ingest.layout.placing import insert_in_order
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.patterns import FIGURE_CAPTION, NOTE, Kind, kind_of
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.geometry import Frame, Shade, Word, box_of, group_lines
from ibid.pdf.page import NativePage
from ibid.text import fold, weight

MIN_PICTURE = 80 * 72 / 150  # points that are 80 pixels in a saved picture; anything smaller is an ornament
MAX_LABEL_WEIGHT = 16  # a longer paragraph on a picture is text that happens to have a background
LABEL_REACH = 20  # points around a chart in which its axis labels and legend stand
MIN_BACKGROUND_WORDS = 20  # of other blocks, on a picture that is their background
MAX_LABEL_LINE = 8  # weight, inside a chart
MAX_AXIS_LABEL = 4  # the same, around one
CELLS = 200  # along a page, for finding what lies together
# The least that makes a drawn figure.
MIN_MARKS = 2
MIN_LABELS = 5
MIN_NUMBERS = 3
MIN_DRAWN = 0.4  # of its width or height

Finder = Callable[[NativePage, list[Word], list[Box]], list[Box]]


def labelled_drawings(page: NativePage, words: list[Word], taken: list[Box]) -> list[Box]:
    """Charts and diagrams that the parser took for text: bars, curves or arrows among scattered labels.

    `words` are those in no table or picture, and `taken` are the boxes of those.
    """
    marks = marks_of(page)
    if len(marks) < MIN_MARKS or len(words) < MIN_LABELS:
        return []
    blocks = [(box_of(paragraph), lines_of(paragraph)) for paragraph in paragraphs(words)]
    labels, walls = [], list(taken)
    for box, lines in blocks:
        light = sum(weight(line.text) for line in lines) < MAX_LABEL_WEIGHT and not is_list_item(lines[0].text)
        if _is_label(lines, MAX_AXIS_LABEL) or (light and _is_label(lines, MAX_LABEL_LINE)):
            labels.append((box, lines))
        else:
            walls.append(box)
    if len(labels) < MIN_LABELS:
        return []
    marks = [mark for mark in marks if not any(max(overlap(mark, wall), overlap(wall, mark)) > 0.5 for wall in walls)]
    figures = []
    for members in clusters([*(box for box, _ in labels), *marks], walls, page.frame):
        own = [labels[index] for index in members if index < len(labels)]
        drawn = [marks[index - len(labels)] for index in members if index >= len(labels)]
        numbers = sum(kind_of(line.text) is not Kind.TEXT for _, lines in own for line in lines)
        if len(own) < MIN_LABELS or len(drawn) < MIN_MARKS or numbers < MIN_NUMBERS:
            continue
        box = union([*drawn, *(box for box, _ in own)])
        ink = union(drawn)
        spread = max((ink[2] - ink[0]) / (box[2] - box[0]), (ink[3] - ink[1]) / (box[3] - box[1]))
        if spread > MIN_DRAWN and not any(overlap(wall, box) > 0.5 for wall in taken):
            figures.append(box)
    return outermost(figures)


def marks_of(page: NativePage) -> list[Box]:
    """What a page draws besides rules and shading."""
    return [*_bars(page.shades), *page.slopes, *page.curves]


def _bars(shades: tuple[Shade, ...]) -> list[Box]:
    """Bars are as thick as each other, and differ in length. Shaded cells repeat both, or lie in a row and a column."""
    spans = {box: ((round(box[0]), round(box[2])), (round(box[1]), round(box[3]))) for box, _ in shades}
    sizes = {box: (round(box[2] - box[0]), round(box[3] - box[1])) for box in spans}
    columns, rows = (Counter(span[axis] for span in spans.values()) for axis in (0, 1))
    widths, heights = (Counter(size[axis] for size in sizes.values()) for axis in (0, 1))
    alike = Counter(sizes.values())

    def is_bar(box: Box) -> bool:
        (column, row), (width, height) = spans[box], sizes[box]
        is_cell = alike[width, height] > 1 or (columns[column] > 1 and rows[row] > 1)
        return not is_cell and max(widths[width], heights[height]) > 1

    return list(filter(is_bar, spans))


def _is_label(lines: list[Line], heaviest: float) -> bool:
    first = lines[0].text
    named = FIGURE_CAPTION.match(first) or (NOTE.match(first) and ":" in fold(first))
    phrases = (phrase for line in lines for phrase in split_phrases(line.words) if phrase.kind is Kind.TEXT)
    return not named and all(weight(phrase.text) < heaviest for phrase in phrases)


def clusters(boxes: list[Box], walls: list[Box], frame: Frame) -> list[list[int]]:
    """The indices of the boxes that lie within reach of each other, with no wall between."""
    step = max(frame.width, frame.height) / CELLS
    cells = np.zeros((CELLS + 1, CELLS + 1), np.uint8)

    def cell(at: float) -> int:
        return min(max(round(at / step), 0), CELLS)

    for value, reach, some in ((1, LABEL_REACH, boxes), (0, step, walls), (1, 0, boxes)):
        for x0, top, x1, bottom in some:
            cells[cell(top - reach) : cell(bottom + reach) + 1, cell(x0 - reach) : cell(x1 + reach) + 1] = value
    component = cv2.connectedComponents(cells)[1]
    members = defaultdict(list)
    for index, box in enumerate(boxes):
        members[component[cell(box[1]), cell(box[0])]].append(index)
    return list(members.values())


def outermost(pictures: list[Box]) -> list[Box]:
    largest = sorted(pictures, key=area, reverse=True)[:50]
    return [box for index, box in enumerate(largest) if not any(overlap(box, other) > 0.8 for other in largest[:index])]


def is_figure(box: Box, grids: list[Grid]) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= MIN_PICTURE and sum(overlap(box, grid.box) for grid in grids) < 0.5


def is_logo(box: Box, frame: Frame | None) -> bool:
    """It lies wholly in the top or bottom margin."""
    return frame is not None and (box[3] < MARGIN * frame.height or box[1] > (1 - MARGIN) * frame.height)


def is_shaded_table(box: Box, page: NativePage) -> bool:
    """The flash tier takes striped rows for a picture. But nothing is drawn there, and figures end flush in them."""
    if any(overlap(picture, box) > 0 for picture in page.pictures):
        return False
    if sum(overlap(mark, box) > 0.5 for mark in marks_of(page)) >= MIN_MARKS:
        return False
    rows = group_lines(word for word in page.words if box[1] < word.y < box[3])
    ends = [row[-1] for row in rows if len(row) > 1 and any(word.is_in(box) for word in row)]
    flush = Counter(round(word.x1 / word.size) for word in ends if kind_of(word.text) is Kind.AMOUNT)
    shaded = any(overlap(shade.box, box) > 0.5 for shade in page.shades)
    return max(flush.values(), default=0) >= (1 if shaded else MIN_NUMBERS)


def labels_among(words: list[Word], within: list[Word]) -> set[Word] | None:
    """Which of a picture's words are its labels. None if it is no picture, but a panel of text.

    `within` are all the words in its box, with those that the parser gave to other blocks.
    """
    if len(within) - len(words) > max(len(words), MIN_BACKGROUND_WORDS):
        return set()
    blocks = paragraphs(words)
    values = [block for block in blocks if all(kind_of(word.text) is not Kind.TEXT for word in block)]
    # A bar chart names its bars to the left of its values, at any length.
    axis = min(block[0].x0 for block in values) if len(values) > MIN_NUMBERS else float("-inf")
    prose = {word for block in blocks if _is_running_text(block) and box_of(block)[2] > axis for word in block}
    mostly = sum(len(word.text) for word in prose) > 0.6 * sum(len(word.text) for word in words)
    return None if mostly else set(words) - prose


def with_drawn_figures(
    page: NativePage, parsed: list[Draft], loose: list[Word], tables: list[Draft], find: Finder
) -> tuple[list[Draft], list[Word]]:
    """The parser's blocks and the loose words, after the figures that it missed have taken their labels."""
    written = [draft for draft in parsed if draft.kind not in ("image", "furniture")]
    words = [*loose, *(word for draft in written for word in draft.words)]
    taken = [draft.box for draft in (*parsed, *tables) if draft.kind in ("image", "table")]
    figures = []
    for box in find(page, words, taken):
        if (labels := labels_among(inside := [word for word in words if word.is_in(box)], inside)) is not None:
            figures.append(
                Draft("image", lines_of(list(filter(labels.__contains__, inside))), page.number, page.frame, box)
            )
            words = [word for word in words if word not in labels]
    gone = {word for figure in figures for word in figure.words}
    kept = []
    for draft in parsed:
        if gone.isdisjoint(draft.words):
            kept.append(draft)
        elif rest := [word for word in draft.words if word not in gone]:
            kept.append(replace(draft, lines=lines_of(rest)))
    return insert_in_order(kept, figures), [word for word in loose if word not in gone]


def _is_running_text(paragraph: list[Word]) -> bool:
    text = " ".join(word.text for word in paragraph)
    gaps = [b.x0 - a.x1 > 1.2 * a.size for line in group_lines(paragraph) for a, b in pairwise(line)]
    wordy = sum(map(str.isalpha, text)) > 0.5 * len(text) and sum(gaps) <= 1
    return wordy and weight(text) * max(paragraph[0].size / 9, 1) ** 2 > MAX_LABEL_WEIGHT


def with_labels_in_charts(drafts: list[Draft]) -> list[Draft]:
    """A parser often draws a chart's box around the plot alone."""
    drafts = [replace(draft) if draft.kind == "image" else draft for draft in drafts]
    prose = [draft.box for draft in drafts if is_prose(draft)]
    reaches = {
        draft: (x0 - LABEL_REACH, top - LABEL_REACH, x1 + LABEL_REACH, bottom + LABEL_REACH)
        for draft in drafts
        if draft.kind == "image" and not is_logo(draft.box, draft.frame)
        if not any(overlap(box, draft.box) > BACKGROUND for box in prose)
        for x0, top, x1, bottom in [draft.box]
    }
    kept = []
    for draft in drafts:
        label = draft.kind == "text" and _is_label(draft.lines, MAX_AXIS_LABEL)
        near = [chart for chart, reach in reaches.items() if overlap(draft.box, reach) > 0.6] if label else []
        if near:
            chart = near[-1] if near[-1].box[0] > draft.box[2] else near[0]  # labels stand before what they name
            chart.lines = lines_of(chart.words + draft.words)
            chart.area = union([chart.box, draft.box])
        else:
            kept.append(draft)
    return kept
