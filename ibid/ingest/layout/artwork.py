"""Where a page really has pictures. A parser without models frames whole forms, and passes over drawings."""

from dataclasses import replace
from itertools import pairwise

from ibid.document import Box, area, overlap, union
from ibid.ingest.layout.figures import MIN_PICTURE, clusters, is_logo, marks_of
from ibid.pdf.geometry import Word, group_lines
from ibid.pdf.page import NativePage

WHOLE_PAGE = 0.8  # of its area
MIN_ARTWORK = 0.5  # of a picture that fills the page; with less it is the page's text and all
MIN_SHAPES = 20  # that lie together in a drawing
MAX_DASH = 12  # points
MIN_OF_PANEL = 0.2  # of a shaded panel that a drawing covers, for the two to be one picture
MAX_WORDED = 0.08  # of a drawing's area under words; with more the shapes are ornaments of a text
MIN_TEXT = 8  # words with letters, in a frame of text
MARGIN = 4  # points around a drawing
# An icon in a line, in ems.
MIN_ICON, MAX_ICON = 0.7, 4.0
ICON_SPACE = 1.0


def is_page_form(box: Box, page: NativePage) -> bool:
    """Whether a picture is no more than the object in which the whole page is drawn."""
    if area(box) < WHOLE_PAGE * page.frame.width * page.frame.height or any(word.confidence for word in page.words):
        return False
    return sum(map(area, (*page.pictures, *_drawings(page, 1)))) < MIN_ARTWORK * area(box)


def cropped_to_artwork(box: Box, page: NativePage, words: list[Word], tables: list[Box]) -> Box | None:
    """A picture without the table beside it. None for a frame of text. `words` are those in no table."""
    held = [table for table in tables if overlap(table, box) > 0.5]
    marks = [*page.curves, *page.slopes] if held else marks_of(page)  # the stripes of a table can pass for bars
    drawn = [
        shape
        for shape in (*page.pictures, *marks)
        if max(overlap(shape, box), overlap(box, shape)) > 0.5 and not any(overlap(shape, t) > 0.5 for t in held)
    ]
    if drawn:
        beside = held and not any(overlap(table, union(drawn)) for table in held)
        return _padded(union(drawn)) if beside else box
    inside = [word for word in words if word.is_in(box)]
    worded = sum(any(map(str.isalpha, word.text)) for word in inside)
    return None if held or worded >= max(MIN_TEXT, len(inside) / 2) else box


def unseen_drawings(page: NativePage, words: list[Word], taken: list[Box]) -> list[Box]:
    """Maps, and charts whose lettering is drawn too. `taken` are the page's pictures and tables."""
    if len(page.curves) + len(page.slopes) < MIN_SHAPES or any(word.confidence for word in words):
        return []
    return [
        box
        for box in _drawings(page, MIN_SHAPES)
        if min(box[2] - box[0], box[3] - box[1]) >= MIN_PICTURE and not is_logo(box, page.frame)
        if not any(max(overlap(box, other), overlap(other, box)) > 0.3 for other in taken)
        if _is_bare(box, words)
    ]


def over_icons(words: list[Word], page: NativePage) -> list[Word]:
    """The words, with each one before an icon in its sentence made to reach over it, so that the line stays whole."""
    drawn = (*page.pictures, *page.curves, *page.slopes, *(shade.box for shade in page.shades))
    shapes = [box for box in drawn if box[3] - box[1] < MIN_PICTURE]
    widened: dict[Word, Word] = {}
    for line in group_lines(words) if shapes else ():
        for index, (left, right) in enumerate(pairwise(line)):
            size = left.size
            follows = index and (left.x0 - line[index - 1].x1 < 1.5 * size or line[index - 1] in widened)
            in_sentence = follows and any(map(str.isalpha, left.text))
            if not in_sentence or not MIN_ICON * size < right.x0 - left.x1 < (MAX_ICON + ICON_SPACE) * size:
                continue
            between = [
                b for b in shapes if left.x1 - 1 < b[0] and b[2] < right.x0 + 1 and abs(b[3] - left.y) < 2 * size
            ]
            x0, top, x1, bottom = union(between) if between else (left.x1, 0, left.x1, 0)
            if bottom - top > size and max(x0 - left.x1, right.x0 - x1) < ICON_SPACE * size:
                widened[left] = replace(left, x1=right.x0 - size / 3)
    return [widened.get(word, word) for word in words]


def _drawings(page: NativePage, least: int) -> list[Box]:
    # A coastline is mostly strokes that are too short to have a slope.
    shapes = [*page.curves, *page.slopes]
    shapes += [(r.start, r.at, r.end, r.at) for r in page.horizontals if r.end - r.start < MAX_DASH]
    shapes += [(r.at, r.start, r.at, r.end) for r in page.verticals if r.end - r.start < MAX_DASH]
    groups = [group for group in clusters(shapes, [], page.frame) if len(group) >= least]
    return _merged([_with_panel(union(shapes[index] for index in group), page) for group in groups])


def _with_panel(box: Box, page: NativePage) -> Box:
    panels = [s.box for s in page.shades if overlap(box, s.box) > 0.9 and overlap(s.box, box) > MIN_OF_PANEL]
    return min((panel for panel in panels if _is_bare(panel, page.words)), key=area, default=_padded(box))


def _is_bare(box: Box, words: list[Word]) -> bool:
    return sum(area(word.box) for word in words if word.is_in(box)) < MAX_WORDED * area(box)


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in sorted(boxes, key=area, reverse=True):
        touching = [other for other in merged if overlap(box, other)]
        merged = [*(other for other in merged if other not in touching), union([box, *touching])]
    return merged


def _padded(box: Box) -> Box:
    return box[0] - MARGIN, box[1] - MARGIN, box[2] + MARGIN, box[3] + MARGIN
