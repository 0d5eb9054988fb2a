"""Every character of a page, as arrays. One C call for each character and property, with no Python loop."""

import ctypes
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ibid.pdf.geometry import Frame

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def bare(function: Any, result: Any = ctypes.c_void_p) -> Callable[..., Any]:
    """A PDFium function that takes and returns addresses as integers: several times faster to call."""
    arguments = [ctypes.c_int if kind is ctypes.c_int else ctypes.c_void_p for kind in function.argtypes]
    # These calls are too short to be worth giving up the interpreter's lock for, as CFUNCTYPE would.
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)


def address(handle: Any) -> int:
    return ctypes.cast(handle.raw, ctypes.c_void_p).value or 0


_unicode = bare(raw.FPDFText_GetUnicode, ctypes.c_uint)
_font_size = bare(raw.FPDFText_GetFontSize, ctypes.c_double)
_ink_box = bare(raw.FPDFText_GetCharBox, ctypes.c_int)
_loose_box = bare(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_origin = bare(raw.FPDFText_GetCharOrigin, ctypes.c_int)
_matrix = bare(raw.FPDFText_GetMatrix, ctypes.c_int)
_font_name = bare(raw.FPDFText_GetFontInfo, ctypes.c_ulong)

PRIVATE_START, WINGDINGS_START = 0xE000, 0xF000
MATH_AXIS = 0.25  # ems above the baseline
_OPERATORS = str.maketrans("PXQYRZ", "∑∑∏∏∫∫")
_OPERATOR_FONT = re.compile(rb"(?i)cmex\d|mathextension")
_PICTURE_FONT = re.compile(rb"(?i)wingdings|webdings|dingbats")


@dataclass(slots=True)
class Glyphs:
    """Printed characters in the order of the text layer. Coordinates are points on the displayed page."""

    index: NDArray[np.intp]
    code: NDArray[np.uint32]
    ink: Floats  # two opposite corners
    loose: Floats
    origin: Floats
    size: Floats
    angle: Floats  # quarter turns clockwise
    spaced: Flags  # a space stands before it
    parted: Flags  # that, or PDFium guesses one
    struck: Flags

    def __getitem__(self, chosen: NDArray[Any]) -> "Glyphs":
        return Glyphs(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.code)


def display_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    """From PDF space to the displayed page: cropped, rotated, origin top left."""
    left, bottom, right, top = page.get_bbox()
    return pdfium.PdfMatrix(
        *{
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[page.get_rotation()]
    )


def transform(points: Floats, matrix: pdfium.PdfMatrix) -> Floats:
    a, b, c, d, e, f = matrix.get()
    return points @ np.array([[a, b], [c, d]]) + (e, f)


def upright(points: Floats, frame: Frame) -> Floats:
    """Points of the displayed page, in this frame."""
    x, y = points[..., 0], points[..., 1]
    width, height = frame.display_width, frame.display_height
    return np.stack([(x, y), (y, width - x), (width - x, height - y), (height - y, x)][frame.turns], axis=-1)


def read_glyphs(text: pdfium.PdfTextPage, to_display: pdfium.PdfMatrix) -> Glyphs:
    handle = address(text)
    count = max(text.count_chars(), 0)
    codes = np.fromiter(map(_unicode, repeat(handle), range(count)), np.uint32, count)
    # PDFium gives a character outside the basic plane as two halves, and a hyphen at the end of a line as 2.
    high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[high] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF)
    codes[high + 1] = 0x200B
    codes[(codes == 2) | (codes == 0xFFFE) | (codes == 0xAD)] = ord("-")
    codes[(codes >> 11 == 0x1B) | (codes > 0x10FFFF)] = 0xFFFD

    space = np.isin(codes, (9, 32, 0xA0, 0x3000, 0x202F)) | ((codes >= 0x2000) & (codes <= 0x200A))
    printed = np.flatnonzero(~space & ~np.isin(codes, (10, 13, 0x200B, 0xFEFF)))
    indices = printed.tolist()
    _recode_dingbats(codes, space | np.isin(codes, (10, 13)), handle)
    operators = _recode_operators(codes, handle)

    loose_all = _fetch(_loose_box, handle, list(range(count)), np.float32, 4, struct=True)
    # The spaces that PDFium guesses have no width. Gaps are judged later, from the geometry.
    real_space = space & ((loose_all[:, 0] != loose_all[:, 2]) | (loose_all[:, 1] != loose_all[:, 3]))
    ink = _fetch(_ink_box, handle, indices, np.float64, 4)[:, [0, 2, 1, 3]]
    matrix = _fetch(_matrix, handle, indices, np.float32, 6, struct=True)
    origin = _fetch(_origin, handle, indices, np.float64, 2)
    size = np.fromiter(map(_font_size, repeat(handle), indices), np.float64, len(indices))

    direction = transform(matrix[:, :2], to_display) - to_display.get()[4:]
    direction *= np.where(size < 0, -1, 1)[:, None]
    height = np.abs(matrix[:, 0] * matrix[:, 3] - matrix[:, 1] * matrix[:, 2]) / np.maximum(
        np.hypot(*direction.T), 1e-9
    )
    glyphs = Glyphs(
        index=printed,
        code=codes[printed],
        ink=transform(ink.reshape(-1, 2, 2), to_display),
        loose=transform(loose_all[printed].reshape(-1, 2, 2), to_display),
        origin=transform(origin, to_display),
        size=np.abs(size) * height,
        angle=np.arctan2(direction[:, 1], direction[:, 0]) / (np.pi / 2) % 4,
        spaced=np.concatenate(([False], real_space))[printed],
        parted=np.concatenate(([False], space))[printed],
        struck=np.zeros(len(printed), bool),
    )
    # They hang from their origin, and are centred on the formula's line.
    hanging = np.isin(printed, operators)
    glyphs.origin[hanging, 1] = glyphs.ink[hanging, :, 1].mean(axis=1) + MATH_AXIS * glyphs.size[hanging]
    return glyphs


def _recode_operators(codes: NDArray[np.uint32], handle: int) -> list[int]:
    """TeX's large signs for sums, products and integrals have the codes of letters. Gives their places."""
    found = []
    for index in np.flatnonzero(np.isin(codes, list(_OPERATORS))).tolist():
        if _OPERATOR_FONT.search(_font_of(handle, index)):
            codes[index] = _OPERATORS[int(codes[index])]
            found.append(index)
    return found


def _recode_dingbats(codes: NDArray[np.uint32], white: Flags, handle: int) -> None:
    """A lone sign of a picture font is not the letter whose code it has. Word puts those in the private-use area."""
    alone = ~white & np.append(True, white[:-1]) & np.append(white[1:], True)
    for index in np.flatnonzero(alone[: len(codes)] & (codes < 0x100)).tolist():
        if font := _PICTURE_FONT.search(_font_of(handle, index)):
            codes[index] += WINGDINGS_START if font[0].lower() == b"wingdings" else PRIVATE_START


def _font_of(handle: int, index: int) -> bytes:
    """The name of a character's font. PDFium gives none that is longer than the buffer."""
    name = ctypes.create_string_buffer(128)
    length = _font_name(handle, index, ctypes.addressof(name), len(name), None)
    return name.raw[:length] if length <= len(name) else b""


def _fetch(
    function: Callable[..., int], handle: int, indices: list[int], kind: type, width: int, *, struct: bool = False
) -> Floats:
    """Let PDFium write `width` numbers for each character straight into an array."""
    out: NDArray[Any] = np.zeros((len(indices), width), kind)
    start, step = out.ctypes.data, out.itemsize * width
    targets = [range(start + n * out.itemsize, start + out.nbytes, step) for n in range(1 if struct else width)]
    deque(map(function, repeat(handle), indices, *targets), maxlen=0)
    return np.nan_to_num(out.astype(np.float64), posinf=0, neginf=0)
