"""From characters to words: spaces by geometry, raised and lowered text, overprinting."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ibid.pdf.accents import with_accents
from ibid.pdf.geometry import WORD_GAP, Frame, Rule, Word
from ibid.pdf.glyphs import Flags, Floats, Glyphs, upright
from ibid.pdf.right_to_left import LAM, in_printed_order, is_right_to_left
from ibid.text import as_script

ASCENT, DESCENT = 0.85, 0.2  # of the size; fonts' own figures are too often wrong
MAX_SCRIPT_SIZE = 0.87  # of the neighbour's
DROP_CAP = 1.9  # times the size of its text, at least
MAX_SCRIPT_LENGTH = 12
MAX_NOTE_GAP = 1.7  # ems
_NOTE_MARK = re.compile(r"\(\d\d?\)")
MAX_INK_HEIGHT = 1.2  # of the size, for most characters of a font
MIN_TRACKING, MAX_TRACKING = 0.06, 0.5  # ems between the letters of a word that is spaced out
SHEARED = -0.25  # ems; the boxes of letters that are slanted to look italic overlap by more
TIGHT = -0.015  # ems between letters that are drawn together
MIN_SHRUNK, MIN_ALIKE = 0.13, 3  # ems, and such spaces in one line
NARROW_SPACE = 0.09  # ems
MIN_TRACKED = 3  # such gaps in a row

_LETTERS = np.array([chr(code).isalpha() for code in range(0x530)] + [False])  # Latin, Greek and Cyrillic
_NARROW = np.array([chr(code) not in "@%&+MWQOGCD" for code in range(128)])
_FULL_WIDTH_LATIN = [code for code in range(0xFF01, 0xFF5F) if chr(code).isalnum() or chr(code) in "．＿／"]
_MARKS = np.array([chr(code) in ".,:;()[]@" for code in range(128)])


def build_words(glyphs: Glyphs, frame: Frame, verticals: list[Rule]) -> list[tuple[Word, int]]:
    """The words that read upright in `frame`, each with the text layer's index of its first character."""
    if not len(glyphs):
        return []
    glyphs = in_printed_order(with_accents(glyphs[_first_prints(glyphs)], frame), frame)
    ink, loose, origin = (upright(points, frame) for points in (glyphs.ink, glyphs.loose, glyphs.origin))
    baseline, code = origin[:, 1], glyphs.code
    size = _sizes(glyphs.size, np.ptp(loose[:, :, 1], axis=1), np.ptp(ink[:, :, 1], axis=1))
    wide = (code >= 0x2E80) & ~np.isin(code, _FULL_WIDTH_LATIN) & ((code < 0xFB00) | (code > 0xFB06))
    wide &= ~is_right_to_left(glyphs)
    x0, x1 = _cells(
        np.sort(ink[:, :, 0]), origin[:, 0], loose[:, :, 0].max(axis=1), size, wide, _MARKS[code.clip(max=127)]
    )

    em = np.maximum(size[1:], size[:-1])
    middle = (x0 + x1) / 2
    # An f or an italic letter leans over the space after it, so there PDFium knows better than the gap.
    leans = ~wide & (code > ord("9")) & (ink[:, :, 0].max(axis=1) > x1 - 0.01)
    gaps = (x0[1:] - x1[:-1]) / em
    leans[1:] |= (gaps < SHEARED) & (code[1:] > ord("9")) & ~wide[1:]
    tracking = _tracking(gaps, code, glyphs.spaced)
    spaces = glyphs.spaced | (glyphs.parted & np.concatenate(([False], leans[:-1] & ~wide[1:] & (tracking == 0))))
    shrunk = _shrunk_spaces(gaps, baseline[1:], glyphs.parted[1:] & ~wide[1:] & ~wide[:-1] & (code[1:] > ord("9")))
    spaces[1:] |= (_narrow_spaces(gaps, code) | shrunk) & (tracking == 0)
    breaks = (
        spaces[1:]
        | (gaps - tracking > WORD_GAP)
        | (x0[1:] < x0[:-1] - 0.3 * em)
        | (np.abs(np.diff(baseline)) > 0.2 * em)
        | (np.abs(np.diff(size)) > 0.1 * em)
        | (wide[1:] != wide[:-1])
        | (glyphs.struck[1:] != glyphs.struck[:-1])
    )
    for rule in verticals:
        level = (baseline[1:] > rule.start) & (baseline[1:] < rule.end)
        breaks |= level & (middle[:-1] < rule.at) & (middle[1:] >= rule.at)

    starts = np.concatenate(([0], np.flatnonzero(breaks) + 1))
    text = code.astype("<u4").tobytes().decode("utf-32-le")
    sizes, base = size[starts], np.maximum.reduceat(baseline, starts)
    words = list(
        map(
            Word,
            [text[start:stop] for start, stop in zip(starts.tolist(), [*starts[1:].tolist(), len(text)], strict=True)],
            np.minimum.reduceat(x0, starts).tolist(),
            (base - ASCENT * sizes).tolist(),
            np.maximum.reduceat(x1, starts).tolist(),
            (base + DESCENT * sizes).tolist(),
            sizes.tolist(),
        )
    )
    square = (
        (np.ptp(ink, axis=1).min(axis=1) > 0.78 * size) & (code < 0x250) & (code != 0xD7) & _NARROW[code.clip(max=127)]
    )
    garbled = np.logical_or.reduceat(square, starts).tolist()
    for word, *traits in zip(words, spaces[starts].tolist(), garbled, glyphs.struck[starts].tolist(), strict=True):
        word.spaced, word.garbled, word.struck = traits
    _shrink_drop_caps(words)
    _mark_scripts(words)
    _mark_stray_scripts(words, usual_size := float(np.median(size)))
    _mark_notes_beside_figures(words, usual_size)
    return list(zip(words, glyphs.index[starts].tolist(), strict=True))


def _tracking(gaps: Floats, code: NDArray[np.uint32], spaced: Flags) -> Floats:
    """How far letters are spaced out around each gap, in ems. A space is what exceeds that."""
    letter = _LETTERS[code.clip(max=len(_LETTERS) - 1)]
    loose = letter[1:] & letter[:-1] & ~spaced[1:] & (gaps > MIN_TRACKING) & (gaps < MAX_TRACKING)
    tracking = np.zeros(len(gaps))
    bounds = np.flatnonzero(np.diff(loose, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in bounds[bounds[:, 1] - bounds[:, 0] >= MIN_TRACKED].tolist():
        run = gaps[start:stop]
        # Around a short word, most of the gaps may be spaces.
        even = np.count_nonzero(np.abs(run - np.median(run)) < MIN_TRACKING) >= MIN_TRACKED
        tracking[start:stop] = np.median(run) if even else run.min()
    # A short word among such words is spaced out as they are.
    for start, stop in bounds[bounds[:, 1] - bounds[:, 0] < MIN_TRACKED].tolist():
        tracking[start:stop] = tracking[max(start - 2, 0) : stop + 2].max()
    return tracking


def _wider_neighbour(gaps: Floats) -> Floats:
    return np.maximum(np.append(0, gaps[:-1]), np.append(gaps[1:], 0))[: len(gaps)]


def _narrow_spaces(gaps: Floats, code: NDArray[np.uint32]) -> Flags:
    """Spaces shrink where letters are set tight, and in a crowded line, where a capital or a comma shows them."""
    letter = _LETTERS[code.clip(max=len(_LETTERS) - 1)]
    around = _wider_neighbour(gaps)
    tight = letter[:-1] & (around < TIGHT)
    small, capital = ((code >= ord(first)) & (code <= ord(last)) for first, last in ("az", "AZ"))
    shown = ((small[:-1] & capital[1:]) | (code[:-1] == ord(","))) & (around < MIN_TRACKING)
    return (gaps > NARROW_SPACE) & letter[1:] & (tight | shown)


def _shrunk_spaces(gaps: Floats, baseline: Floats, guessed: Flags) -> Flags:
    """Justification shrinks all the spaces of a line alike. Kerning does not repeat so."""
    narrow = guessed & (gaps > MIN_SHRUNK) & (gaps <= WORD_GAP) & (_wider_neighbour(gaps) < MIN_TRACKING)
    places = np.column_stack((baseline[narrow].round(), (gaps[narrow] * 50).round()))
    _, kind, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    narrow[narrow] = counts[kind.ravel()] >= MIN_ALIKE
    return narrow


def _sizes(stated: Floats, line_height: Floats, ink_height: Floats) -> Floats:
    """Type 3 fonts and some others have their own unit, so a stated size is checked against the room it takes."""
    size = stated.round(2)
    for value in np.unique(size):
        same = stated.round(2) == value
        height = np.percentile(line_height[same], 60, method="nearest")
        # A font that has tall mathematical signs claims their room for every letter, so the ink must agree.
        larger = height >= 3 * value and np.percentile(ink_height[same], 60) > MAX_INK_HEIGHT * value
        if height >= 3 and (larger or height <= 0.6 * value):
            size[same] = height / 1.1
    return np.maximum(size, 0.1)


def _cells(ink: Floats, pen: Floats, end: Floats, size: Floats, wide: Flags, marks: Flags) -> tuple[Floats, Floats]:
    """Where each character's room starts and ends."""
    end = np.maximum(end, pen)
    advance = np.append(np.diff(pen), np.inf)
    padded = ~wide & (end - pen > 0.9 * size) & (ink[:, 1] - ink[:, 0] < 0.8 * size)
    if np.count_nonzero(padded & (advance > 0) & (advance < 0.75 * size)) < max(0.3 * np.count_nonzero(padded), 2):
        return pen, end
    # Chinese typesetting systems centre each Latin letter in a full em and overlap the ems, without any spaces.
    centre = ink.mean(axis=1)
    half = np.maximum((ink[:, 1] - ink[:, 0]) / 2 + np.where(marks, 0.28, 0.03) * size, 0.2 * size)
    return np.where(padded, centre - half, pen), np.where(padded, centre + half, end)


def _first_prints(glyphs: Glyphs) -> Flags:
    """False for a character printed again over itself, as poor man's bold and shadows do."""
    keep = np.ones(len(glyphs), bool)
    order = np.lexsort((glyphs.origin[:, 0], np.round(glyphs.origin[:, 1] / 4), glyphs.code))
    # Twins lie next to each other in one of two offset bandings of the page.
    for sort in (order, np.lexsort((glyphs.origin[:, 0], np.floor(glyphs.origin[:, 1] / 4), glyphs.code))):
        a, b = sort[:-1], sort[1:]
        near = np.abs(glyphs.origin[a] - glyphs.origin[b]).max(axis=1) < 0.1 * glyphs.size[a]
        # The two letters of an ff ligature share one place, as do the two lams of an Arabic one.
        doubles = (glyphs.code[a] == ord("f")) | (glyphs.code[a] == LAM)
        ligature = doubles & (np.abs(glyphs.index[a] - glyphs.index[b]) == 1)
        keep[np.maximum(a, b)[near & (glyphs.code[a] == glyphs.code[b]) & ~ligature]] = False
    return keep


def _shrink_drop_caps(words: list[Word]) -> None:
    """An initial that is several lines tall belongs to the first of them."""
    for initial, rest in pairwise(words):
        if len(initial.text) > 1 or not initial.text.isalpha() or initial.size < DROP_CAP * rest.size:
            continue
        beside = -0.5 * rest.size < rest.x0 - initial.x1 < 1.5 * rest.size
        if beside and rest.text[0].isalpha() and initial.top < rest.y and rest.bottom < initial.bottom - rest.size:
            initial.top, initial.bottom, initial.size = rest.top, rest.bottom, rest.size
            if not (rest.spaced or rest.text.istitle()):
                initial.x1 = rest.x0


def _mark_scripts(words: list[Word]) -> None:
    """Rewrite small text that is raised or lowered against the word it touches."""
    host: Word | None = None
    for index, word in enumerate(words):
        if host is None or not _set_as_script(word, host, word.x0 - words[index - 1].x1):
            following = words[index + 1] if index + 1 < len(words) else None
            # A footnote starts with its mark.
            leads = (
                following and following.bottom > word.bottom and _set_as_script(word, following, following.x0 - word.x1)
            )
            host = None if leads else word


def _mark_stray_scripts(words: list[Word], usual_size: float) -> None:
    """Some programs draw all the footnote marks of a page last, away from their words in the text layer."""
    small = [word for word in words if word.size < 0.75 * usual_size and len(word.text) <= 4]
    if small:
        x1, bottom = np.array([(word.x1, word.bottom) for word in words]).T
        for word in small:
            touching = np.flatnonzero(
                (np.abs(x1 - word.x0) < 0.3 * usual_size)
                & (np.abs(bottom - word.bottom - 0.4 * usual_size) < 0.3 * usual_size)
            )
            if len(touching):
                _set_as_script(word, words[touching[0]], word.x0 - x1[touching[0]])


def _mark_notes_beside_figures(words: list[Word], usual_size: float) -> None:
    """In a table, the mark of a footnote often has a narrow column of its own. In brackets it looks like a loss."""
    largest = MAX_SCRIPT_SIZE * usual_size
    for mark in [word for word in words if word.size < largest and _NOTE_MARK.fullmatch(word.text)]:
        before = (
            word
            for word in words
            if mark.size < MAX_SCRIPT_SIZE * word.size
            and 0.1 * word.size < word.bottom - mark.bottom < 0.8 * word.size
            and 0 < mark.x0 - word.x1 < MAX_NOTE_GAP * word.size
        )
        if figure := next(before, None):
            mark.text, mark.script = as_script(mark.text, raised=True), True
            mark.top, mark.bottom, mark.size = figure.top, figure.bottom, figure.size


def _set_as_script(word: Word, host: Word, gap: float) -> bool:
    if word.size > MAX_SCRIPT_SIZE * host.size or len(word.text) > MAX_SCRIPT_LENGTH:
        return False
    rise = (host.bottom - DESCENT * host.size - word.bottom + DESCENT * word.size) / host.size
    # Some fonts stand above their baseline, so a tiny index after a letter need not be any lower.
    index = word.size < 0.62 * host.size and host.text[-1].isascii() and host.text[-1].isalpha()
    if not (
        -0.5 * host.size < gap < 0.6 * host.size and (0.15 < rise < 0.7 or -0.45 < rise < (0.05 if index else -0.07))
    ):
        return False
    word.text, word.script = as_script(word.text, raised=rise > 0.15), True
    word.top, word.bottom, word.size = host.top, host.bottom, host.size
    return True
