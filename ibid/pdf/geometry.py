"""Words, lines and rules, in points, on a page turned so that its text reads upright."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ibid.document import STRIKE, Box, union
from ibid.pdf.bidi import has_right_to_left, reordered
from ibid.text import is_wide

# Gaps, in ems. Word processors pad Latin text inside Chinese by a quarter of an em; that is no space.
WORD_GAP = 0.16
WIDE_WORD_GAP = 0.6


@dataclass(slots=True, eq=False)
class Word:
    text: str  # from left to right as printed, in Arabic and Hebrew too
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    bold: bool = False
    spaced: bool = False  # a space character stands before it
    script: bool = False  # raised or lowered; its box is that of its line
    garbled: bool = False  # a narrow character's code on a glyph as square as a Chinese one
    turned: bool = False  # it runs in another direction than the page's text
    struck: bool = False
    confidence: float | None = None  # set for words from OCR

    @property
    def box(self) -> Box:
        return self.x0, self.top, self.x1, self.bottom

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def is_in(self, box: Box, margin: float = 0) -> bool:
        return box[0] - margin <= self.x <= box[2] + margin and box[1] - margin <= self.y <= box[3] + margin


class Rule(NamedTuple):
    """A horizontal line at height `at` from `start` to `end`, or a vertical one with the axes swapped."""

    at: float
    start: float
    end: float


class Shade(NamedTuple):
    """A filled rectangle."""

    box: Box
    grey: int  # of 255


@dataclass(frozen=True, slots=True)
class Frame:
    """The displayed page, and how many quarter turns clockwise its text is from upright."""

    display_width: float
    display_height: float
    turns: int = 0
    skew: float = 0  # degrees clockwise by which a scan is crooked, after those turns

    @property
    def width(self) -> float:
        return self.display_height if self.turns % 2 else self.display_width

    @property
    def height(self) -> float:
        return self.display_width if self.turns % 2 else self.display_height

    def to_display(self, box: Box) -> Box:
        """A box in this frame as fractions of the displayed page."""
        if self.skew:
            box = self._tilt(box, self.skew)
        fractions = box[0] / self.width, box[1] / self.height, box[2] / self.width, box[3] / self.height
        x0, y0, x1, y1 = (round(min(max(edge, 0.0), 1.0), 4) for edge in _turn(fractions, self.turns))
        return x0, y0, x1, y1

    def from_display(self, fractions: Box) -> Box:
        x0, y0, x1, y1 = _turn(fractions, -self.turns % 4)
        box = x0 * self.width, y0 * self.height, x1 * self.width, y1 * self.height
        return self._tilt(box, -self.skew) if self.skew else box

    def from_points(self, box: Box) -> Box:
        """A box in points on the displayed page, in this frame."""
        width, height = self.display_width, self.display_height
        return self.from_display((box[0] / width, box[1] / height, box[2] / width, box[3] / height))

    def _tilt(self, box: Box, degrees: float) -> Box:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        cx, cy = self.width / 2, self.height / 2
        corners = [(x - cx, y - cy) for x in box[::2] for y in box[1::2]]
        return union((cx + x * cos - y * sin, cy + x * sin + y * cos) * 2 for x, y in corners)


def _turn(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = 1 - box[3], box[0], 1 - box[1], box[2]
    return box


def box_of(words: Iterable[Word]) -> Box:
    return union((word.x0, word.top, word.x1, word.bottom) for word in words)


def group_lines(words: Iterable[Word]) -> list[list[Word]]:
    """Lines from top to bottom, each from left to right."""
    lines: list[list[Word]] = []
    first: Word | None = None
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        if first and not (word.turned or first.turned) and word.y - first.y < 0.45 * max(first.size, word.size):
            lines[-1].append(word)
        else:
            lines.append([first := word])
    return [sorted(line, key=lambda word: word.x0) for line in lines]


def is_mostly_right_to_left(words: Sequence[Word]) -> bool:
    backward = sum(has_right_to_left(word.text) for word in words)
    return backward > 0 and 2 * backward >= sum(any(map(str.isalpha, word.text)) for word in words)


def line_text(words: Sequence[Word]) -> str:
    """The words of one line in reading order, with what is struck out marked as in Markdown."""
    return reordered(printed_text(words))


def printed_text(words: Sequence[Word]) -> str:
    """The same from left to right."""
    parts = []
    for index, word in enumerate(words):
        if index and _apart(words[index - 1], word):
            parts.append(" ")
        if word.struck:
            opens, closes = (
                not (index and words[index - 1].struck),
                index + 1 == len(words) or not words[index + 1].struck,
            )
            parts.append(STRIKE * opens + word.text + STRIKE * closes)
        else:
            parts.append(word.text)
    return "".join(parts)


def _apart(left: Word, right: Word) -> bool:
    gap = (right.x0 - left.x1) / max(left.size, right.size)
    if right.spaced:
        return True
    if is_wide(left.text[-1]) or is_wide(right.text[0]):
        return gap > WIDE_WORD_GAP
    return gap > (2 * WORD_GAP if right.script else WORD_GAP)


def merge_rules(rules: Iterable[Rule], tolerance: float = 1.6, gap: float = 2.5) -> list[Rule]:
    """Join the pieces and doubles that one line is drawn as."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at <= tolerance:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    merged: list[Rule] = []
    for level in levels:
        pieces = sorted(level, key=lambda rule: rule.start)
        merged.append(pieces[0])
        for rule in pieces[1:]:
            last = merged[-1]
            if rule.start <= last.end + gap:
                merged[-1] = Rule(last.at, last.start, max(last.end, rule.end))
            else:
                merged.append(rule)
    return merged
