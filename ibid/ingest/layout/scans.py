"""Words and rules for the parts of a page that have no text layer to believe."""

import hashlib
from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from ibid.document import Box, digest
from ibid.ingest.layout.doubts import ReadWord, is_illegible, weigh
from ibid.ingest.layout.health import Health
from ibid.ingest.layout.unread import underread
from ibid.models.ocr import OCR_VERSION, Character, OcrLine, Reading, read_picture, straighten
from ibid.pdf.geometry import Frame, Rule, Word, merge_rules
from ibid.pdf.page import NativePage
from ibid.pdf.pictures import render
from ibid.store.cache import Cache
from ibid.text import is_wide

DPI = 200
MAX_SIDE = 2600  # pixels; some scanners give a page one point for each pixel
MIN_RULE = 0.022  # of the page's longer side: more than any stroke of a character
SPECK_CONFIDENCE = 0.5
MIN_CHARACTERS = 3  # OCR finds one or two in any photograph


def with_ocr(pdf: pdfium.PdfDocument, page: NativePage, health: Health, cache: Cache, source: str) -> NativePage:
    """The page with its trusted words, and those that OCR reads in the rest."""
    old = page.frame
    picture = render(pdf[page.number - 1], dpi=min(DPI, 72 * MAX_SIDE / max(old.width, old.height)), grey=True)
    picture = _only(picture.rotate(90 * old.turns, expand=True), health, old)
    upright = health.layer == "mixed"
    key = digest("ocr", OCR_VERSION, upright, hashlib.sha256(picture.tobytes()).hexdigest())
    reading = cache.get_or_make(source, key, Reading, lambda: read_picture(picture, upright=upright))

    frame = replace(old, turns=(old.turns + reading.turns) % 4, skew=reading.skew)
    picture = straighten(picture, reading.turns, reading.skew)
    points = frame.width / picture.width
    ink = cv2.adaptiveThreshold(np.array(picture), 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 18)
    horizontals, verticals = _rules(ink, points), _rules(ink.T, points)
    lines = [_words(line, points, verticals) for line in reading.lines]
    weigh(lines)
    words = [item.word for line in lines for item in line]
    page = replace(page, underread=underread(ink, reading.lines), illegible=is_illegible(lines))
    if sum(len(word.text) for word in words) < MIN_CHARACTERS and health.layer == "none":
        return page
    # What is left of the text layer on a scan is a header or a watermark, which need not lie as the scan does.
    kept = health.trusted if frame == old else [_moved(word, old, frame) for word in health.trusted]
    drawn = frame == old and health.layer != "none"
    return replace(
        page,
        frame=frame,
        words=kept + words,
        horizontals=merge_rules(horizontals + (page.horizontals if drawn else [])),
        verticals=merge_rules(verticals + (page.verticals if drawn else [])),
        slanted=[_moved(word, old, frame) for word in page.slanted],
    )


def _moved(word: Word, old: Frame, new: Frame) -> Word:
    x0, top, x1, bottom = new.from_display(old.to_display(word.box))
    return replace(word, x0=x0, top=top, x1=x1, bottom=bottom, turned=word.turned or old.turns != new.turns)


def _only(picture: Image.Image, health: Health, frame: Frame) -> Image.Image:
    """The picture with everything white that needs no reading."""

    def pixels(box: Box) -> list[float]:
        return [edge * picture.width / frame.width for edge in box]

    mask = Image.new("1", picture.size)
    pen = ImageDraw.Draw(mask)
    for box in health.to_read:
        pen.rectangle(pixels(box), fill=1)
    for word in health.trusted:
        pen.rectangle(pixels(word.box), fill=0)
    return Image.composite(picture, Image.new("L", picture.size, "white"), mask)


def _rules(ink: np.ndarray, points: float) -> list[Rule]:
    length = int(MIN_RULE * max(ink.shape))
    thick = cv2.dilate(np.ascontiguousarray(ink), np.ones((2, 1), np.uint8))
    lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))
    return merge_rules(
        (
            Rule((y + h / 2) * points, x * points, (x + w) * points)
            for x, y, w, h, pixels in cv2.connectedComponentsWithStats(lines)[2][1:].tolist()
            if pixels / w < length / 5
        ),
        tolerance=7 * points,
        gap=16 * points,
    )


def _words(line: OcrLine, points: float, verticals: list[Rule]) -> list[ReadWord]:
    x0, top, x1, bottom = (edge * points for edge in line.box)
    printed = [character for character in line.characters if character.text != " "]
    text = "".join(character.text for character in printed)
    if len(text) <= 2 and max(character.confidence for character in printed) < SPECK_CONFIDENCE:
        return []
    if len(text) > 1 and bottom - top > 1.5 * (x1 - x0):
        return [ReadWord(Word(text, x0, top, x1, bottom, x1 - x0, turned=True), printed)]
    # The detector's box has a margin around the letters.
    size, middle = 0.72 * (bottom - top), (top + bottom) / 2
    walls = [rule.at / points for rule in verticals if rule.start < middle < rule.end and x0 < rule.at < x1]

    def piece(character: Character) -> tuple[bool, bool, int]:
        return (
            character.text == " ",
            is_wide(character.text),
            sum(wall < (character.x0 + character.x1) / 2 for wall in walls),
        )

    words: list[ReadWord] = []
    spaced = False
    for (blank, *_), group in groupby(line.characters, piece):
        run = list(group)
        if not blank:
            left, right = run[0].x0 * points, run[-1].x1 * points
            # The places of characters are rough, so only a gap that is plainly wide counts as one.
            last = words[-1].word if words else None
            if last and left - last.x1 < 0.8 * size and not any(last.x < wall * points < left + size for wall in walls):
                left = last.x1 + (0.25 * size if spaced else 0)
            word = Word(
                "".join(c.text for c in run), left, middle - size / 2, max(right, left + 0.1), middle + size / 2, size
            )
            word.spaced = spaced
            words.append(ReadWord(word, run))
        spaced = blank
    return words
