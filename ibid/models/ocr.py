"""Reading a picture of text with RapidOCR, whose Chinese and English weights come in its wheel."""

import math
from functools import cache
from importlib.metadata import version
from statistics import median
from typing import Any

import numpy as np
from PIL import Image

from ibid.document import Box, Data

OCR_VERSION = f"rapidocr {version('rapidocr')}/1"
DETECTION_SIDE = 1600  # pixels; enough for 5-point figures on A4
SURVEY_SIDE = 800
MIN_SKEW = 0.25  # degrees
MIN_UPRIGHT_CONFIDENCE = 0.75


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
    reading = Reading(turns=turns, skew=skew, lines=_read(straighten(picture, turns, skew)))
    if not upright and reading.lines and _confidence(reading) < MIN_UPRIGHT_CONFIDENCE:
        flipped = Reading(turns=turns + 2, skew=skew, lines=_read(straighten(picture, turns + 2, skew)))
        return max(reading, flipped, key=_confidence)
    return reading


def _confidence(reading: Reading) -> float:
    scores = [character.confidence for line in reading.lines for character in line.characters]
    return sum(scores) / max(len(scores), 1)


def _survey(picture: Image.Image) -> tuple[int, float]:
    small = picture.copy()
    small.thumbnail((SURVEY_SIDE, SURVEY_SIDE))
    boxes = _engine()(np.array(small), use_det=True, use_cls=False, use_rec=False).boxes
    sides = [
        sorted((box[1] - box[0], box[3] - box[0]), key=lambda side: -math.hypot(*side))
        for box in ([] if boxes is None else boxes)
    ]
    long = [along for along, across in sides if math.hypot(*along) > 4 * math.hypot(*across)]
    sideways = sum(abs(dy) for _, dy in long) > 2 * sum(abs(dx) for dx, _ in long)
    angles = [
        (math.degrees(math.atan2(dy, dx)) + 45) % 90 - 45 for dx, dy in long if math.hypot(dx, dy) > SURVEY_SIDE / 5
    ]
    skew = round(median(angles), 2) if len(angles) >= 3 else 0.0
    return int(sideways), skew if abs(skew) >= MIN_SKEW else 0.0


def _read(picture: Image.Image) -> list[OcrLine]:
    result = _engine()(np.array(picture), use_det=True, use_cls=False, use_rec=True)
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
            characters.append(Character(text=character, x0=left, x1=right, confidence=round(float(score), 3)))
        lines.append(OcrLine(box=(x0, y0, x1, y1), characters=characters))
    return lines


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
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
