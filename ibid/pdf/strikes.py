"""Struck-out text. A strike runs through the middle of its letters, and starts and stops where they do."""

import ctypes
from itertools import compress, pairwise

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ibid.document import Box
from ibid.pdf.geometry import Frame, Rule, Word, merge_rules
from ibid.pdf.glyphs import Flags, Glyphs, upright

# In ems above the baseline. Underlines are below the first, and overlines and the rules between rows above the second.
MIN_RISE, MAX_RISE = 0.15, 0.52
MAX_OVERHANG = 0.6  # ems; a space at the end is struck too
MAX_SHORTFALL = 0.2  # ems of the first or last letter that a strike leaves out
MIN_COVER = 0.55  # of a strike's length is letters; the rest is spaces and tabs
DASH_GAP = 5.0  # points between the dashes of one line
TOUCH = 1.0  # points


def find_strikes(glyphs: Glyphs, frame: Frame, strokes: list[Rule], verticals: list[Rule]) -> tuple[Flags, list[Rule]]:
    """Which of the glyphs, all upright in `frame`, are struck, and by which of the level strokes."""
    struck = np.zeros(len(glyphs), bool)
    pen, baseline = upright(glyphs.origin, frame).T
    highest, lowest = baseline - MAX_RISE * glyphs.size, baseline - MIN_RISE * glyphs.size
    heights = [rule.at for rule in strokes]
    crossing = np.searchsorted(np.sort(highest), heights) > np.searchsorted(np.sort(lowest), heights)
    if not crossing.any():
        return struck, []

    end = upright(glyphs.loose, frame)[:, :, 0].max(axis=1)
    middle = (pen + end) / 2
    strikes: list[Rule] = []
    for dashes in _dashed_lines(merge_rules(compress(strokes, crossing))):
        crossed = [(highest < r.at) & (r.at <= lowest) & (r.start < middle) & (middle < r.end) for r in dashes]
        fitting = (
            under.any() and _fits(rule, pen[under], end[under], glyphs.size[under].max())
            for rule, under in zip(dashes, crossed, strict=True)
        )
        if all(fitting) and not any(_is_framed(rule, verticals) for rule in dashes):
            under = np.logical_or.reduce(crossed)
            # Arrows and long dashes are put together from a sign and a line.
            if any(chr(code).isalnum() for code in glyphs.code[under].tolist()):
                struck |= under
                strikes += dashes
    return struck, strikes


def without_strikes(horizontals: list[Rule], strikes: list[Rule], words: list[Word]) -> list[Rule]:
    """The lines that may be a table's. One that crosses only hidden text has struck nothing out."""
    seen = [s for s in strikes if any(w.struck and w.top < s.at < w.bottom and s.start < w.x < s.end for w in words)]
    return [
        rule
        for rule in horizontals
        if not any(
            abs(rule.at - s.at) < 2 * TOUCH and s.start - TOUCH < rule.start < rule.end < s.end + TOUCH for s in seen
        )
    ]


def struck_by_annotations(page: pdfium.PdfPage, to_display: pdfium.PdfMatrix, glyphs: Glyphs) -> Flags:
    """The glyphs that were struck out in a PDF editor, which every viewer shows so."""
    struck = np.zeros(len(glyphs), bool)
    for x0, top, x1, bottom in _strike_annotations(page, to_display):
        x, y = glyphs.ink.mean(axis=1).T
        struck |= (x0 < x) & (x < x1) & (top < y) & (y < bottom)
    return struck


def _strike_annotations(page: pdfium.PdfPage, to_display: pdfium.PdfMatrix) -> list[Box]:
    boxes = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT and not (
            raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
        ):
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, ctypes.byref(quad := raw.FS_QUADPOINTSF()))
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                boxes.append(to_display.on_rect(min(xs), min(ys), max(xs), max(ys)))
        raw.FPDFPage_CloseAnnot(annotation)
    return boxes


def _dashed_lines(rules: list[Rule]) -> list[list[Rule]]:
    """The rules, with the dashes of one line together: one of them may fit a letter by chance."""
    ordered = sorted(rules, key=lambda rule: (round(rule.at, 1), rule.start))
    lines = [[ordered[0]]]
    for left, right in pairwise(ordered):
        if abs(right.at - left.at) > TOUCH or not 0 < right.start - left.end < DASH_GAP:
            lines.append([])
        lines[-1].append(right)
    return lines


def _fits(rule: Rule, starts: np.ndarray, ends: np.ndarray, size: float) -> bool:
    overhangs = (starts.min() - rule.start) / size, (rule.end - ends.max()) / size
    covered = (ends - starts).sum() >= MIN_COVER * (rule.end - rule.start)
    # The line of a chart may be about as long as a label on it, but is not flush with it.
    return bool(covered and -MAX_SHORTFALL < min(overhangs) < MAX_SHORTFALL and max(overhangs) < MAX_OVERHANG)


def _is_framed(rule: Rule, verticals: list[Rule]) -> bool:
    """Whether both its ends meet upright lines, as the edge of a cell or a bar does."""
    level = [other.at for other in verticals if other.start - TOUCH < rule.at < other.end + TOUCH]
    return all(any(abs(at - end) < TOUCH for at in level) for end in (rule.start, rule.end))
