"""TeX draws an accent as a glyph of its own, over or under its letter."""

import unicodedata
from dataclasses import replace

import numpy as np

from ibid.pdf.geometry import Frame
from ibid.pdf.glyphs import Glyphs, upright

MAX_RISE = 0.35  # ems by which an accent is lifted over a capital
_COMBINING = dict(
    zip(
        map(ord, "`´ˆ˜¯˘˙¨˚˝ˇ¸"),
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)


def with_accents(glyphs: Glyphs, frame: Frame) -> Glyphs:
    """Each such pair as the one character that it shows."""
    is_accent = np.isin(glyphs.code, list(_COMBINING))
    if not is_accent.any():
        return glyphs
    ink, baseline = np.sort(upright(glyphs.ink, frame)[:, :, 0]), upright(glyphs.origin, frame)[:, 1]
    code, keep = glyphs.code.copy(), np.ones(len(glyphs), bool)
    spaced, parted = glyphs.spaced.copy(), glyphs.parted.copy()
    for accent in np.flatnonzero(is_accent).tolist():
        middle, level = ink[accent].mean(), np.abs(baseline - baseline[accent]) < MAX_RISE * glyphs.size[accent]
        for letter in np.flatnonzero(level & ~is_accent & (ink[:, 0] < middle) & (middle < ink[:, 1]))[:1].tolist():
            whole = unicodedata.normalize("NFC", chr(code[letter]).replace("ı", "i") + _COMBINING[int(code[accent])])
            if len(whole) == 1:
                code[letter], keep[accent] = ord(whole), False
                parted[letter : letter + 2] = spaced[letter : letter + 2]  # PDFium guesses spaces around it
                if letter == accent + 1:  # it starts where its accent did
                    spaced[letter], parted[letter] = spaced[accent], parted[accent]
    return replace(glyphs, code=code, spaced=spaced, parted=parted)[keep]
