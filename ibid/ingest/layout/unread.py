"""Lines of writing that OCR got little or nothing out of.

The model passes over letters that are not in its dictionary, and is sure of the digits and marks that remain.
"""

import re
from dataclasses import dataclass

import cv2
import numpy as np

from ibid.models.ocr import OcrLine
from ibid.pdf.page import Underread
from ibid.text import is_wide

MIN_HEIGHT, MAX_HEIGHT = 12, 160  # pixels of a line of writing
MIN_LENGTH = 6  # heights; shorter marks are too easily parts of a picture
MIN_FILL, MAX_FILL = 0.08, 0.55  # of a line's box is ink
MIN_STROKES = 1.2  # that its middle crosses, in each height of its length
MAX_STRIPED = 0.5  # the share of its inked columns that are inked from top to bottom, as in a bar code

# Strokes are counted along the middle of a line, so neither its font's width nor its spacing matters.
LETTER_STROKES, WIDE_STROKES = 2.0, 3.0  # of an average letter, and of a Chinese character
MIN_READ = 0.5  # of a line's strokes belong to characters that were read; lines that are read whole give about 1
MAX_UNREAD = 0.15  # of the strokes of all lines
MIN_UNREAD = 30  # strokes, which is about three words
MIN_LOST_LINE = 50  # strokes, which is about five words
MAX_GREEK = 0.3  # of the letters; the dictionary has those of formulas, and drops the others from Greek words
MIN_GREEK = 20  # letters

_GREEK = re.compile("[α-ω]")


@dataclass(frozen=True)
class InkLine:
    strokes: float
    read: float  # how many of them the characters that OCR found in it account for


def underread(ink: np.ndarray, read: list[OcrLine]) -> Underread | None:
    """How much of the writing in a picture gave far less text than its ink implies."""
    letters = "".join(character.text for line in read for character in line.characters if character.text.isalpha())
    if len(_GREEK.findall(letters)) >= max(MIN_GREEK, MAX_GREEK * len(letters)):
        return "much"
    lines = _ink_lines(ink, read)
    unread = [line.strokes for line in lines if line.read < MIN_READ * line.strokes]
    if sum(unread) >= max(MIN_UNREAD, MAX_UNREAD * sum(line.strokes for line in lines)):
        return "much"
    return "a line" if max(unread, default=0) >= MIN_LOST_LINE else None


def _ink_lines(ink: np.ndarray, read: list[OcrLine]) -> list[InkLine]:
    # Without rules, frames and specks, what remains is joined across the spaces between words.
    _, labels, marks, _ = cv2.connectedComponentsWithStats(ink)
    widths, heights = marks[:, cv2.CC_STAT_WIDTH], marks[:, cv2.CC_STAT_HEIGHT]
    is_letter = (heights >= MIN_HEIGHT / 2) & (heights <= MAX_HEIGHT) & (widths < 12 * heights)
    is_letter[0] = False
    if not is_letter.any():
        return []
    letters = is_letter[labels].astype(np.uint8)
    space = int(1.5 * np.median(heights[is_letter]))
    joined = cv2.morphologyEx(letters, cv2.MORPH_CLOSE, np.ones((1, space), np.uint8))

    lines = []
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if MIN_HEIGHT <= height <= MAX_HEIGHT and _is_writing(patch := letters[y : y + height, x : x + width]):
            found = [
                character.text
                for line in read
                if line.box[1] < y + height / 2 < line.box[3]
                for character in line.characters
                if character.text != " " and x - height < character.x0 < x + width
            ]
            lines.append(
                InkLine(_strokes(patch), sum(WIDE_STROKES if is_wide(text) else LETTER_STROKES for text in found))
            )
    return lines


def _strokes(patch: np.ndarray) -> float:
    middle = patch[len(patch) // 3 : 2 * len(patch) // 3]
    return int(np.count_nonzero(middle[:, 1:] > middle[:, :-1])) / len(middle)


def _is_writing(patch: np.ndarray) -> bool:
    height, width = patch.shape
    columns = patch.mean(axis=0)
    return bool(
        width >= MIN_LENGTH * height
        and MIN_FILL < patch.mean() < MAX_FILL
        and _strokes(patch) > MIN_STROKES * width / height
        and np.mean(columns[columns > 0] > 0.9) < MAX_STRIPED
    )
