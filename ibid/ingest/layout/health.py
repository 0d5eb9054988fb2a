"""Whether a page's text layer can be believed, and which parts of the page need OCR."""

import re
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from ibid.document import Box, TextLayer, area, union
from ibid.pdf.geometry import Word, box_of, group_lines
from ibid.pdf.page import NativePage
from ibid.pdf.sight import Grey
from ibid.text import HAN

BROKEN_SHARE = 0.3  # of a page's characters in rubbish lines; beyond it none of the page is believed
BROKEN_LINES = 3  # a font that fails in several lines fails in others too, less visibly
MAX_SIGNS = 2  # kinds of bullet or check box in one block
MIN_BODY = 40  # characters; a page with fewer has no more than a header or a watermark

# How many characters' worth of writing a picture must show to be read. The labels of a chart stay below the last.
WRITING_ON_EMPTY_PAGE = 5
WRITING_IN_LARGE_PICTURE = 40
WRITING_IN_ANY_PICTURE = 330
WRITING_IN_STRIPS = 10
MAX_STRIP = 50  # points; a picture of one line of text is lower
STRIP_GAP = 3  # points between the strips of one title or scan
LARGE_PICTURE = 0.38  # of the page

_NEVER_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")
_PRIVATE_RUN = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]{3,}")
# Founder's typesetting system codes bold and italic Latin letters as these Chinese characters.
_LOOK_ALIKE = re.compile("[犃-狕]")
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(r"[A-Za-z]{5,}")
_VOWEL = re.compile("[aeiouyAEIOUY]")


@dataclass(frozen=True)
class Health:
    layer: TextLayer
    trusted: list[Word]
    to_read: list[Box]  # by OCR, less whatever the trusted words cover


def rubbish(text: str) -> int:
    """How many of the characters cannot be what the page shows."""
    if text.isascii() and text.isprintable():
        return 0
    rare = [c for c in _HAN.findall(text) if not _is_in_use(c)]
    # A rare character is a name; many are a wrong map.
    wrong = len(rare) if len(rare) > max(2, 0.2 * len(text)) else sum(bool(_LOOK_ALIKE.match(c)) for c in rare)
    private = sum(len(run) for run in _PRIVATE_RUN.findall(text) if len(set(run)) > max(2, 0.5 * len(run)))
    # Bullets and check boxes often have no code. They stand alone, and are of one or two kinds.
    alone = [word for word in re.split(r"[ \t\n]", text) if _NEVER_TEXT.fullmatch(word)]
    signs = len(alone) if len(set(alone)) <= MAX_SIGNS else 0
    return wrong + private + len(_NEVER_TEXT.findall(text)) - signs


def is_gibberish(text: str) -> bool:
    """Whether Latin text was put through a wrong map: every language has vowels in most of its words."""
    words = {word for word in _LATIN_WORD.findall(text) if not re.fullmatch("[A-Fa-f]+", word)}
    return len(words) >= 20 and sum(not _VOWEL.search(word) for word in words) > 0.2 * len(words)


def assess(page: NativePage) -> Health:
    whole = 0.0, 0.0, page.frame.width, page.frame.height
    lines = group_lines(page.words)
    bad = [line for line in lines if _is_rubbish(line)]
    total = sum(len(word.text) for word in page.words)
    spoilt = len(bad) >= BROKEN_LINES or sum(len(word.text) for line in bad for word in line) > BROKEN_SHARE * total
    if spoilt or is_gibberish(" ".join(word.text for word in page.words)):
        return Health("broken", [], [whole])
    distrusted = {word for line in bad for word in line}
    trusted = [word for word in page.words if word not in distrusted]
    to_read = [_padded(box_of(line), 0.4 * line[0].size) for line in bad]

    if page.backdrop is not None:
        writing = _writing(page.backdrop, page.frame.width)
        body = sum(len(word.text) for word in trusted if 0.1 < word.y / page.frame.height < 0.9)
        amount = sum(count for _, count in writing)
        if body < MIN_BODY and amount >= WRITING_ON_EMPTY_PAGE:
            layered = sum(len(word.text) for word in page.hidden) >= MIN_BODY
            return Health("broken" if layered else "mixed" if body else "none", trusted, [whole])
        for region in _regions(page.pictures, [box for box, _ in writing]):
            amount = sum(count for box, count in writing if _contains(region, box))
            large = area(region) > LARGE_PICTURE * area(whole)
            enough = amount >= (WRITING_IN_LARGE_PICTURE if large else WRITING_IN_ANY_PICTURE)
            if enough or (amount >= WRITING_IN_STRIPS and _is_pictured_text(region, page, writing)):
                to_read.append(region)
    return Health("mixed" if to_read else "healthy" if trusted or page.slanted else "none", trusted, to_read)


def _is_pictured_text(region: Box, page: NativePage, writing: list[tuple[Box, float]]) -> bool:
    """Word prints text with effects, as titles often are, as strips of picture. A logo stands in the margin."""
    heights = [box[3] - box[1] for box in page.pictures if _contains(region, box)]
    in_body = 0.1 < (region[1] + region[3]) / 2 / page.frame.height < 0.9
    if not (heights and max(heights) <= MAX_STRIP and in_body) or any(word.is_in(region) for word in page.words):
        return False
    return sum(box[2] - box[0] for box, _ in writing if _contains(region, box)) > 0.6 * (region[2] - region[0])


def _is_rubbish(line: list[Word]) -> bool:
    text = "".join(word.text for word in line)
    # One odd glyph on its own is a bullet or a tick.
    count = rubbish(text) + sum(len(word.text) for word in line if word.garbled and len(word.text) > 1)
    return count >= 3 or (count >= 2 and count > 0.15 * len(text))


@cache
def _is_in_use(character: str) -> bool:
    """In the simplified standard set, or among the frequent traditional characters."""
    return (
        bool(character.encode("gb2312", "ignore")) or b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
    )


def _writing(backdrop: Grey, width: float) -> list[tuple[Box, float]]:
    """Marks shaped like a word or a line of text, each with about the number of its characters."""
    edges = cv2.morphologyEx(np.ascontiguousarray(backdrop), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    marks = (edges > 28).astype(np.uint8)
    for shape in ((1, 36), (36, 1)):
        marks &= 1 - cv2.morphologyEx((edges > 28).astype(np.uint8), cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    points = width / backdrop.shape[1]
    best: list[tuple[Box, float]] = []
    for sideways in (False, True):
        joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((5, 1) if sideways else (1, 5), np.uint8))
        found = []
        for x, y, w, h, pixels in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
            along, across = (h, w) if sideways else (w, h)
            if 4 <= across <= 60 and along >= 1.5 * across and pixels > 0.4 * w * h:
                found.append(((x * points, y * points, (x + w) * points, (y + h) * points), 1.3 * along / across))
        best = max(best, found, key=lambda marks: sum(count for _, count in marks))
    return best


def _regions(pictures: list[Box], writing: list[Box]) -> list[Box]:
    """Pictures, with the strips of one scan put together, and the writing outside them that is drawn as shapes."""
    regions: list[Box] = []
    for picture in sorted(pictures, key=lambda box: (box[1], box[0])):
        touching = [r for r in regions if area(_shared(_padded(r, STRIP_GAP), picture)) > 0]
        regions = [r for r in regions if r not in touching] + [union([picture, *touching])]
    drawn = [box for box in writing if not any(_contains(region, box) for region in regions)]
    return regions + ([_padded(union(drawn), 4)] if len(drawn) > 30 else [])


def _shared(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _contains(region: Box, box: Box) -> bool:
    return region[0] <= (box[0] + box[2]) / 2 <= region[2] and region[1] <= (box[1] + box[3]) / 2 <= region[3]


def _padded(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
