"""Which words of the text layer can be seen. Others are unpainted, clipped, covered or white on white."""

import ctypes
import re
from collections import deque
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ibid.document import Box, area, overlap
from ibid.pdf.drawings import Drawings, fill_tones
from ibid.pdf.geometry import Frame, Word
from ibid.pdf.glyphs import Flags, Glyphs, address, bare
from ibid.pdf.pictures import render

Grey = NDArray[np.uint8]

DPI = 72
MIN_CONTRAST = 10  # grey levels
MIN_SIZE = 1.6  # points; templates hide their field names at 1
MIN_UNCLIPPED = 0.35  # of a word's height
MIN_PICTURES = 0.02  # of the page; less is a logo
STRIP_ASPECT = 8
MIN_OUTLINES = 25
MIN_PALE = 190  # grey level; paper and the shading of cells are paler
MAX_COVERS = 2000  # a page with more boxes is a drawing, and a correction is among the last
MAX_NICK = 2  # pixels
GLANCE = 12  # pixels
# Chinese headings are set in Hei. TeX's bold faces are called Medi, BX and TB.
_BOLD_NAME = re.compile(
    rb"(?i)bold|black|heavy|demi|simhei|fzht|-medi(?!um)|(?:cm|sf)(?:ss)?bx|(?:libertine|biolinum)[ot]b|"
    + "黑体".encode("gbk")
)

_text_object = bare(raw.FPDFText_GetTextObject)
_render_mode = bare(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int)
_font = bare(raw.FPDFTextObj_GetFont)
_set_active = bare(raw.FPDFPageObj_SetIsActive, ctypes.c_int)


class Sight:
    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage, drawings: Drawings) -> None:
        self._page, self._text, self._drawings = page, address(text), drawings
        self._bold_fonts: dict[int, bool] = {}
        self._picture = self._ink = self._without([])
        self.blank = int(np.ptp(self._ink)) < MIN_CONTRAST
        self.backdrop: Grey | None = None
        pictured = sum(map(area, drawings.pictures)) > MIN_PICTURES * page.get_width() * page.get_height()
        pictured |= any(_is_strip(box, page.get_height()) for box in drawings.pictures)
        if pictured or drawings.outlines >= MIN_OUTLINES:
            # Ink under a word may be a scan's, so what counts is the ink that the text itself adds.
            self.backdrop = self._without(drawings.texts) if drawings.texts else self._picture
            self._ink = _difference(self._picture, self.backdrop)

    def camouflaged(self, glyphs: Glyphs) -> Flags:
        """The glyphs in the colour of what is behind them. The ink of a rule or word next to them is not theirs."""
        hidden = np.zeros(len(glyphs), bool)
        texts = self._drawings.texts
        tones = fill_tones(texts)
        pale = {texts[n]: tones[n] for n in np.flatnonzero(tones >= MIN_PALE).tolist()}
        if not pale:
            return hidden
        items = list(map(_text_object, repeat(self._text), glyphs.index.tolist()))
        chosen = np.flatnonzero([item in pale for item in items])
        scale = self._picture.shape[1] / self._page.get_width()
        suspects = []
        # A word is hidden or seen as a whole, also where a picture behind it has pale spots.
        for word in np.split(chosen, np.flatnonzero(np.diff(glyphs.index[chosen]) > 1) + 1) if len(chosen) else ():
            corners = (glyphs.ink[word].reshape(-1, 2) * scale).astype(int).clip(min=0)
            (x0, y0), (x1, y1) = corners.min(axis=0), corners.max(axis=0)
            place = np.s_[y0 : y1 + 1, x0 : x1 + 1]
            pixels = self._picture[place]
            if pixels.size and np.mean(np.abs(pixels - pale[items[word[0]]]) < MIN_CONTRAST) > 0.5:
                suspects.append((word, place))
        if suspects:
            # PDFium leaves a second print out of the text layer, so dark text on a white halo is there as the halo.
            reprints = set(texts).difference(items)
            added = _difference(self._picture, self._without([*pale, *reprints]))
            for word, place in suspects:
                hidden[word] = _is_a_nick(added[place] >= MIN_CONTRAST)
        return hidden

    def covered(self, glyphs: Glyphs) -> Flags:
        """The glyphs that a box was painted over. An editor types its correction on top, so their place has ink."""
        hidden = np.zeros(len(glyphs), bool)
        covers = self._drawings.covers[-MAX_COVERS:]
        if not covers or not len(glyphs):
            return hidden
        order = {item: number for number, item in enumerate(self._drawings.texts)}
        items = list(map(_text_object, repeat(self._text), glyphs.index.tolist()))
        drawn = np.array([order.get(item, len(order)) for item in items])
        x, y = glyphs.ink.mean(axis=1).T
        for (x0, y0, x1, y1), texts_before in covers:
            hidden |= (drawn < texts_before) & (x > x0) & (x < x1) & (y > y0) & (y < y1)
        if not hidden.any():
            return hidden
        # A highlighter's box lets the text through.
        added = _difference(self._picture, self._without(list({items[n] for n in np.flatnonzero(hidden)})))
        scale = self._picture.shape[1] / self._page.get_width()
        on_top = ~hidden
        reprints = list(set(order).difference(items))
        reprinted = _difference(self._picture, self._without(reprints) if reprints else self._picture)
        for n in np.flatnonzero(hidden):
            (x0, y0), (x1, y1) = np.sort((glyphs.ink[n] * scale).astype(int).clip(min=0), axis=0)[[0, -1]]
            place = np.s_[y0 : y1 + 1, x0 : x1 + 1]
            replaced = (on_top & (np.hypot(x - x[n], y - y[n]) < 0.4 * glyphs.size[n])).any()
            # PDFium leaves out a character that is typed over the same one, so this one stands for it.
            dark = self._picture[place].size > 0 and np.ptp(self._picture[place]) > 127
            retyped = not replaced and (dark or (reprinted[place] >= MIN_CONTRAST).any())
            hidden[n] = not (retyped or (added[place] >= MIN_CONTRAST).any())
        return hidden

    def sort(self, words: list[tuple[Word, int]], frame: Frame) -> tuple[list[Word], list[Word]]:
        """The visible words and the hidden ones. Each comes with its index in the text layer, and gets its weight."""
        ink = np.rot90(self._ink, frame.turns)
        scale = ink.shape[1] / frame.width
        seen: list[Word] = []
        unseen: list[Word] = []
        clips: dict[Box, Box] = {}
        for word, index in words:
            item = _text_object(self._text, index)
            mode = _render_mode(item)
            pixels = ink[
                max(int(word.top * scale), 0) : max(int(word.bottom * scale) + 2, 0),
                max(int(word.x0 * scale), 0) : max(int(word.x1 * scale) + 1, 0),
            ].tobytes()
            visible = (
                mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
                and word.size >= MIN_SIZE
                and _has_contrast(pixels, MIN_CONTRAST if len(word.text) > 1 else 1)
            )
            for clip in self._drawings.clips(item) if visible else ():
                if clip not in clips:
                    clips[clip] = frame.from_points(clip)
                x0, top, x1, bottom = clips[clip]
                visible &= word.x0 < x1 and word.x1 > x0
                visible &= overlap((0, word.top, 1, word.bottom), (0, top, 1, bottom)) > MIN_UNCLIPPED
            word.bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or self._is_bold(_font(item))
            (seen if visible else unseen).append(word)
        return seen, unseen

    def _without(self, objects: list[int]) -> Grey:
        deque(map(_set_active, objects, repeat(0)), maxlen=0)
        picture = np.array(render(self._page, dpi=DPI, grey=True))
        deque(map(_set_active, objects, repeat(1)), maxlen=0)
        return picture

    def _is_bold(self, font: int) -> bool:
        if font not in self._bold_fonts:
            name = ctypes.create_string_buffer(256)
            raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), name, len(name))
            self._bold_fonts[font] = is_bold_name(name.value)
        return self._bold_fonts[font]


def is_bold_name(font: bytes) -> bool:
    return bool(_BOLD_NAME.search(font))


def is_painted(text: pdfium.PdfTextPage, index: int) -> bool:
    """All that can be told of a character's visibility without drawing the page."""
    return bool(_render_mode(_text_object(address(text), index)) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _has_contrast(pixels: bytes, least: int) -> bool:
    """A few pixels from the middle nearly always show it."""
    middle = len(pixels) // 2
    return any(part and max(part) - min(part) >= least for part in (pixels[middle : middle + GLANCE], pixels))


def _is_a_nick(changed: Flags) -> bool:
    """Whether a word changes no more of its box than a rule that it happens to touch."""
    columns, rows = changed.any(axis=0), changed.any(axis=1)
    return not rows.any() or any(lines.sum() <= MAX_NICK < lines.size / 2 for lines in (columns, rows))


def _difference(a: Grey, b: Grey) -> Grey:
    return np.maximum(a, b) - np.minimum(a, b)


def _is_strip(picture: Box, page_height: float) -> bool:
    """Shaped and placed like a line of text."""
    x0, top, x1, bottom = picture
    return x1 - x0 > STRIP_ASPECT * (bottom - top) and 0.1 < top / page_height < 0.9
