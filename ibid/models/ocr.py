"""Reading a picture of text with RapidOCR, whose Chinese and English weights come in its wheel."""

import math
from functools import cache
from importlib.metadata import version
from statistics import median
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import Image, ImageDraw

from ibid.document import Box, Data

if TYPE_CHECKING:
    from ibid.models.ocr_engine import Corners, Engine, Recognised

OCR_VERSION = f"rapidocr {version('rapidocr')}/4"
MIN_SKEW = 0.25  # degrees
MAX_SLIGHT_SKEW = 2  # degrees; the lines of a more crooked picture are found again once it is straight
MIN_ASPECT = 4  # of a line whose direction is plain
MIN_LONG_LINE = 0.2  # of the picture's longer side
SAMPLE_LINES = 2
GLANCE = 10  # heights of a line, which mostly show that it is the right way up
PLAINLY_LEGIBLE = 0.95  # mean confidence; lines that are upside down get 0.75 at most
MIN_LETTERS = 8  # different ones, since a few look alike both ways up
MAX_SECOND_LOOKS = 12
SURE = 0.8  # the confidence that a leftover mark needs to count as text


class Character(Data):
    text: str
    x0: float
    x1: float
    confidence: float


class OcrLine(Data):
    box: Box
    characters: list[Character]


class Reading(Data):
    """Pixels are those of the picture after `straighten(picture, turns, skew)`."""

    turns: int
    skew: float
    lines: list[OcrLine]


def straighten(picture: Image.Image, turns: int, skew: float) -> Image.Image:
    picture = picture.rotate(90 * turns, expand=True)
    return picture.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white") if skew else picture


def read_picture(picture: Image.Image, *, upright: bool) -> Reading:
    """Unless it is known to be upright, find out first how the grey picture lies."""
    found = _engine().find_lines(np.array(picture))
    turns, skew = (0, 0.0) if upright else _survey(picture, found)
    straight = straighten(picture, turns, skew)
    if turns or abs(skew) > MAX_SLIGHT_SKEW:
        found = _engine().find_lines(np.array(straight))
    elif skew:
        found = _straightened(found, picture, skew)
    return Reading(turns=turns, skew=skew, lines=_read(straight, found))


def _survey(picture: Image.Image, found: "Corners") -> tuple[int, float]:
    """How the picture lies, from the direction of its lines and from which way up the longest can be read."""
    lines = []
    for box in found:
        across, along = sorted((box[1] - box[0], box[3] - box[0]), key=lambda side: math.hypot(*side))
        if math.hypot(*along) > MIN_ASPECT * math.hypot(*across):
            lines.append((math.hypot(*along), *along, box))
    sideways = int(sum(abs(dy) for _, _, dy, _ in lines) > 2 * sum(abs(dx) for _, dx, _, _ in lines))
    long = MIN_LONG_LINE * max(picture.size)
    angles = [(math.degrees(math.atan2(dy, dx)) + 45) % 90 - 45 for length, dx, dy, _ in lines if length > long]
    skew = round(median(angles), 2) if len(angles) >= 3 else 0.0
    skew = skew if abs(skew) >= MIN_SKEW else 0.0

    longest = sorted(lines, key=lambda line: -line[0])[:SAMPLE_LINES]
    samples = [picture.crop((*np.min(box, axis=0), *np.max(box, axis=0))) for *_, box in longest]
    return sideways + 2 * _are_upside_down([straighten(sample, sideways, skew) for sample in samples]), skew


def _are_upside_down(samples: list[Image.Image]) -> bool:
    def read(sample: Image.Image) -> "Recognised":
        width, height = sample.size
        whole = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        return _engine().read_line(np.array(sample), whole)

    def legibility(sample: Image.Image) -> float:
        line = read(sample)
        return line.confidence**4 * len(line.text)

    for sample in samples:
        start = read(sample.crop((0, 0, min(sample.width, GLANCE * sample.height), sample.height)))
        if start.confidence >= PLAINLY_LEGIBLE and len(set(filter(str.isalpha, start.text))) >= MIN_LETTERS:
            return False
    return sum(legibility(sample.rotate(180)) for sample in samples) > sum(map(legibility, samples))


def _straightened(found: "Corners", picture: Image.Image, skew: float) -> "Corners":
    """Where `straighten` takes these corners."""
    turn = cv2.getRotationMatrix2D((picture.width / 2, picture.height / 2), skew, 1)
    corners: Corners = cv2.transform(found, turn).round()
    return corners


def _read(picture: Image.Image, found: "Corners") -> list[OcrLine]:
    """The detector overlooks a short line with much white around it, so what it leaves is looked at closely."""
    lines = _read_lines(np.array(picture), found, 0, 0)
    rest = picture.copy()
    for line in lines:
        ImageDraw.Draw(rest).rectangle(line.box, fill="white")
    ink = cv2.morphologyEx((np.array(rest) < 128).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 41), np.uint8))
    marks = [
        mark
        for mark in cv2.connectedComponentsWithStats(ink)[2][1:].tolist()
        if 16 <= mark[3] <= 120 and mark[2] >= mark[3] / 2
    ]
    for x, y, width, height, _ in sorted(marks, key=lambda mark: -mark[4])[:MAX_SECOND_LOOKS]:
        part = (
            max(x - height, 0),
            max(y - height // 2, 0),
            min(x + width + height, rest.width),
            min(y + 3 * height // 2, rest.height),
        )
        close_up = np.array(rest.crop(part))
        for line in _read_lines(close_up, _engine().find_lines(close_up), *part[:2]):
            if min(character.confidence for character in line.characters) > SURE:
                lines.append(line)
                ImageDraw.Draw(rest).rectangle(line.box, fill="white")
    return lines


def _read_lines(pixels: np.ndarray, found: "Corners", dx: int, dy: int) -> list[OcrLine]:
    """The pixels are those of the picture from `dx` and `dy` on."""
    lines = []
    for corners in found:
        read = _engine().read_line(pixels, corners)
        characters, places = [], iter(read.places)
        for character in read.text:
            left, right, score = (0, 0, 1) if character.isspace() else next(places)
            text = " " if character.isspace() else character
            characters.append(Character(text=text, x0=left + dx, x1=right + dx, confidence=round(score, 3)))
        if characters:
            (x0, y0), (x1, y1) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
            lines.append(OcrLine(box=(x0 + dx, y0 + dy, x1 + dx, y1 + dy), characters=characters))
    return lines


@cache
def _engine() -> "Engine":
    from ibid.models.ocr_engine import Engine  # it takes a second, and most files need none

    return Engine()
