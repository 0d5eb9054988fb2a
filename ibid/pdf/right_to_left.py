"""The glyphs of lines with Arabic or Hebrew, from left to right as they are printed.

PDFium has reordered them by guesses of its own, which differ with the program that made the file.
"""

import unicodedata

import numpy as np

from ibid.pdf.bidi import CLOSING, OPENING, RIGHT_TO_LEFT
from ibid.pdf.geometry import WORD_GAP, Frame
from ibid.pdf.glyphs import Flags, Glyphs, upright

LINE_STEP = 0.6  # ems between two baselines; a superscript is less
MIN_SPACE = 0.12  # ems
LAM, ALEFS = 0x644, (0x622, 0x623, 0x625, 0x627)

_EDGES = [edge for first, last in RIGHT_TO_LEFT for edge in (first, last + 1)]


def is_right_to_left(glyphs: Glyphs) -> Flags:
    return np.searchsorted(_EDGES, glyphs.code, side="right") % 2 == 1


def in_printed_order(glyphs: Glyphs, frame: Frame) -> Glyphs:
    """The glyphs are all upright in `frame`. A vowel mark comes to the left of its letter, so it is read after it."""
    backward = is_right_to_left(glyphs)
    if not backward.any():
        return glyphs
    marks = backward & np.array([unicodedata.category(chr(code)) == "Mn" for code in glyphs.code.tolist()])
    if not (backward & ~marks).any():
        return glyphs
    hosts = _hosts(glyphs, marks, backward & ~marks)
    pen, baseline = upright(glyphs.origin[hosts], frame).T
    line = np.concatenate(([0], np.cumsum(np.abs(np.diff(baseline)) > LINE_STEP * glyphs.size[1:])))
    affected = np.isin(line, line[backward])

    position = np.arange(len(glyphs))
    in_ligature = np.where(backward & _in_reading_order(glyphs), -position, position)
    order = np.lexsort((in_ligature, ~marks, np.where(affected, pen, position), line))
    ordered = glyphs[hosts[order]]
    ordered.code, ordered.index = glyphs.code[order], glyphs.index[order]
    # A space stands between two glyphs if it did so in the text layer, whichever came first there.
    neighbours = np.abs(np.diff(order)) == 1
    spaced = np.concatenate(([False], neighbours & glyphs.spaced[np.maximum(order[1:], order[:-1])]))
    # PDFium also moves spaces to where there is no room for one.
    ends = upright(ordered.loose, frame)[:, :, 0].max(axis=1)
    spaced[1:] &= pen[order][1:] - ends[:-1] > MIN_SPACE * ordered.size[1:]
    ordered.spaced = np.where(affected, spaced, ordered.spaced)
    ordered.parted = np.where(affected, spaced, ordered.parted)
    _face_brackets(ordered, frame, affected)
    return ordered


def _hosts(glyphs: Glyphs, marks: Flags, letters: Flags) -> np.ndarray:
    """For each mark the letter that it stands over or under, and for any other glyph itself."""
    hosts, candidates = np.arange(len(glyphs)), np.flatnonzero(letters)
    centres = glyphs.ink.mean(axis=1)
    for mark in np.flatnonzero(marks):
        near = candidates[max((at := int(np.searchsorted(candidates, mark))) - 2, 0) : at + 2]
        hosts[mark] = near[np.hypot(*((centres[near] - centres[mark]) * (1, 0.2)).T).argmin()]
    return hosts


def _in_reading_order(glyphs: Glyphs) -> Flags:
    """The letters of those ligatures that PDFium has not reversed.

    It leaves alone one that the file spells out, and gives each letter a box of its own. It reverses the others, unless
    the font has one code for each. Lam-alef tells which, as there is no alef-lam.
    """
    joined = (glyphs.origin[1:] == glyphs.origin[:-1]).all(axis=1)
    spelt_out = (glyphs.loose[1:] != glyphs.loose[:-1]).any(axis=(1, 2))
    lam, alef = glyphs.code == LAM, np.isin(glyphs.code, ALEFS)
    lam_alef, alef_lam = joined & lam[:-1] & alef[1:], joined & alef[:-1] & lam[1:]
    usual = (lam_alef & ~spelt_out).sum() > (alef_lam & ~spelt_out).sum()
    pairs = joined & ~alef_lam & (lam_alef | spelt_out | usual)
    return np.append(pairs, False) | np.insert(pairs, 0, False)


def _face_brackets(glyphs: Glyphs, frame: Frame, affected: Flags) -> None:
    """Both the file and PDFium may have mirrored a bracket's code. As printed, it faces the word that it touches."""
    starts, ends = upright(glyphs.origin, frame)[:, 0], upright(glyphs.loose, frame)[:, :, 0].max(axis=1)
    text = "".join(map(chr, glyphs.code.tolist()))

    def pull(left: int, right: int, neighbour: int) -> int:
        if left < 0 or right == len(text) or glyphs.spaced[right] or starts[right] < starts[left]:
            return 0
        return 0 if starts[right] - ends[left] > WORD_GAP * glyphs.size[left] else 1 + text[neighbour].isalnum()

    for at in np.flatnonzero(affected & np.isin(glyphs.code, list(map(ord, OPENING + CLOSING)))).tolist():
        pair = (OPENING + CLOSING).index(text[at]) % len(OPENING)
        if balance := pull(at, at + 1, at + 1) - pull(at - 1, at, at - 1):
            glyphs.code[at] = ord((OPENING if balance > 0 else CLOSING)[pair])
