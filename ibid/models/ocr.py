"""Reading a picture of text with RapidOCR, whose Chinese and English weights come in its wheel."""

import math
from functools import cache, partial
from importlib.metadata import version
from statistics import median
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw

from ibid.document import Box, Data

OCR_VERSION = f"rapidocr {version('rapidocr')}/2"
DETECTION_SIDE = 1600  # pixels; enough for 5-point figures on A4
SURVEY_SIDE = 800
MIN_SKEW = 0.25  # degrees
SAMPLE_LINES = 2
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
    """Unless it is known to be upright, find out first how the picture lies."""
    turns, skew = (0, 0.0) if upright else _survey(picture)
    return Reading(turns=turns, skew=skew, lines=_read(straighten(picture, turns, skew)))


def _survey(picture: Image.Image) -> tuple[int, float]:
    """How the picture lies, from the direction of its lines and from which way up the longest can be read."""
    small = picture.copy()
    small.thumbnail((SURVEY_SIDE, SURVEY_SIDE))
    boxes = getattr(_engine()(np.array(small), use_det=True, use_cls=False, use_rec=False), "boxes", None)
    lines = []
    for box in () if boxes is None else boxes:
        across, along = sorted((box[1] - box[0], box[3] - box[0]), key=lambda side: math.hypot(*side))
        if math.hypot(*along) > 4 * math.hypot(*across):
            lines.append((math.hypot(*along), *along, box * (picture.width / small.width)))
    sideways = int(sum(abs(dy) for _, _, dy, _ in lines) > 2 * sum(abs(dx) for _, dx, _, _ in lines))
    angles = [
        (math.degrees(math.atan2(dy, dx)) + 45) % 90 - 45 for length, dx, dy, _ in lines if length > SURVEY_SIDE / 5
    ]
    skew = round(median(angles), 2) if len(angles) >= 3 else 0.0
    skew = skew if abs(skew) >= MIN_SKEW else 0.0

    def legibility(turns: int) -> float:
        crops = [
            picture.crop((*np.min(box, axis=0), *np.max(box, axis=0)))
            for *_, box in sorted(lines, key=lambda line: -line[0])[:SAMPLE_LINES]
        ]
        results = [
            _engine()(np.array(straighten(crop, turns, skew)), use_det=False, use_cls=False, use_rec=True)
            for crop in crops
        ]
        return sum(result.scores[0] ** 4 * len(result.txts[0]) for result in results if getattr(result, "txts", None))

    return sideways + 2 * (legibility(sideways + 2) > legibility(sideways)), skew


def _read(picture: Image.Image) -> list[OcrLine]:
    """The detector overlooks a short line with much white around it, so what it leaves is looked at closely."""
    lines = _read_part(picture, (0, 0, picture.width, picture.height))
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
        for line in _read_part(rest, part):
            if min(character.confidence for character in line.characters) > SURE:
                lines.append(line)
                ImageDraw.Draw(rest).rectangle(line.box, fill="white")
    return lines


def _read_part(picture: Image.Image, part: tuple[int, int, int, int]) -> list[OcrLine]:
    dx, dy = part[:2]
    result = _engine()(np.array(picture.crop(part)), use_det=True, use_cls=False, use_rec=True)
    # RapidOCR leaves spaces out of the character boxes, and drops the boxes of some lines without saying which.
    boxed = list(getattr(result, "word_results", None) or ())
    lines = []
    for index, text in enumerate(getattr(result, "txts", None) or ()):
        (x0, y0), (x1, y1) = result.boxes[index].min(axis=0).tolist(), result.boxes[index].max(axis=0).tolist()
        printed = text.replace(" ", "")
        match = next((b for b in boxed if b and isinstance(b[0], tuple) and "".join(c[0] for c in b) == printed), None)
        if match:
            boxed.remove(match)
            places = [(min(x for x, _ in corners), max(x for x, _ in corners), score) for _, score, corners in match]
        else:
            step = (x1 - x0) / len(printed)
            places = [(x0 + n * step, x0 + (n + 1) * step, result.scores[index]) for n in range(len(printed))]
        characters, remaining = [], iter(places)
        for character in text:
            left, right, score = (0, 0, 1) if character == " " else next(remaining)
            characters.append(Character(text=character, x0=left + dx, x1=right + dx, confidence=round(float(score), 3)))
        lines.append(OcrLine(box=(x0 + dx, y0 + dy, x1 + dx, y1 + dy), characters=characters))
    return lines


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.text_score": 0.0,  # a doubtful line is reported, not dropped
            "Global.max_side_len": 6000,
            "Global.return_word_box": True,
            "Global.return_single_char_box": True,
            "Det.limit_type": "max",
            "Det.limit_side_len": DETECTION_SIDE,
            "Det.max_candidates": 5000,
            # One line a call, hardly padded: most lines are short cells.
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, 48, 96],
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # there is a worker for each core
        }
    )
    engine.cal_rec_boxes = partial(_without_spaces, engine.cal_rec_boxes)
    return engine


def _without_spaces(place_characters: Any, crops: Any, boxes: Any, result: Any, *options: Any) -> Any:
    """RapidOCR pairs the characters but for spaces with the confidences of all, which shifts them at each space."""
    for text, line in zip(result.txts or (), result.word_results or (), strict=False):
        if len(line.confs) == len(text):
            line.confs = [score for character, score in zip(text, line.confs, strict=True) if not character.isspace()]
    return place_characters(crops, boxes, result, *options)
