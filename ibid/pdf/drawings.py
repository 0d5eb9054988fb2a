"""The rules and pictures that a page draws."""

import ctypes
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ibid.document import Box
from ibid.pdf.glyphs import address, bare

MAX_RULE_WIDTH = 3.2  # points; wider is shading
MAX_RULE_LIGHTNESS = 225  # of 255; lighter slivers are the seams of shading
MAX_SHADE_LIGHTNESS = 250  # of 255; lighter is paper
MAX_SHADE_SEGMENTS = 500
MAX_GRID_SEGMENTS = 4000  # a longer path is a map or a curve

_page_object = bare(raw.FPDFPage_GetObject)
_form_object = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_ulong)(
    ctypes.cast(raw.FPDFFormObj_GetObject, ctypes.c_void_p).value or 0
)
_form_size = bare(raw.FPDFFormObj_CountObjects, ctypes.c_int)
_kind = bare(raw.FPDFPageObj_GetType, ctypes.c_int)
_bounds = bare(raw.FPDFPageObj_GetBounds, ctypes.c_int)
_matrix = bare(raw.FPDFPageObj_GetMatrix, ctypes.c_int)
_draw_mode = bare(raw.FPDFPath_GetDrawMode, ctypes.c_int)
_fill_colour = bare(raw.FPDFPageObj_GetFillColor, ctypes.c_int)
_stroke_colour = bare(raw.FPDFPageObj_GetStrokeColor, ctypes.c_int)
_segment_count = bare(raw.FPDFPath_CountSegments, ctypes.c_int)
_segment = bare(raw.FPDFPath_GetPathSegment)
_segment_kind = bare(raw.FPDFPathSegment_GetType, ctypes.c_int)
_segment_point = bare(raw.FPDFPathSegment_GetPoint, ctypes.c_int)
_clip = bare(raw.FPDFPageObj_GetClipPath)
_clip_count = bare(raw.FPDFClipPath_CountPaths, ctypes.c_int)
_clip_length = bare(raw.FPDFClipPath_CountPathSegments, ctypes.c_int)
_clip_segment = bare(raw.FPDFClipPath_GetPathSegment)

# PDFium writes its answers here. Callers hold the lock of open_pdf.
_floats, _integers = (ctypes.c_float * 6)(), (ctypes.c_uint * 4)()
_FLOATS = [ctypes.addressof(_floats) + 4 * n for n in range(4)]
_INTEGERS = [ctypes.addressof(_integers) + 4 * n for n in range(4)]


@dataclass
class Drawings:
    """Boxes are in points on the displayed page."""

    to_display: pdfium.PdfMatrix
    lines: list[Box] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)  # those of the lines that are no part of a curve or an outline
    shades: list[tuple[Box, int]] = field(default_factory=list)  # filled rectangles, each with its grey of 255
    slopes: list[Box] = field(default_factory=list)  # strokes that are neither level nor upright, as those of a graph
    covers: list[tuple[Box, int]] = field(
        default_factory=list
    )  # filled rectangles, with how many texts were drawn before
    pictures: list[Box] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)  # the addresses of the text objects
    curves: list[Box] = field(default_factory=list)  # filled shapes other than one rectangle, as bars and slices
    paths: int = 0
    outlines: int = 0  # filled shapes, such as letters that were converted to curves
    _nested: dict[int, pdfium.PdfMatrix] = field(default_factory=dict)
    _clips: dict[int, Box] = field(default_factory=dict)

    def clips(self, text_object: int) -> list[Box]:
        """The boxes outside which this text is not drawn."""
        clip, boxes = _clip(text_object), []
        for path in range(_clip_count(clip) if clip else 0):
            key = _clip_segment(clip, path, 0)  # objects under one clip share its points
            if key and key not in self._clips:
                points = [_point(_clip_segment(clip, path, n)) for n in range(_clip_length(clip, path))]
                self._clips[key] = _extent(points, self._nested.get(text_object, self.to_display))
            if key:
                boxes.append(self._clips[key])
        return boxes

    def _read(self, objects: list[int], matrix: pdfium.PdfMatrix) -> None:
        for item, kind in zip(objects, map(_kind, objects), strict=True):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(item)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self.paths += 1
                self._read_path(item, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                box = _box(item, matrix)
                (self.lines if _is_thin(box) else self.pictures).append(box)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = _own_matrix(item).multiply(matrix)
                children = list(map(_form_object, repeat(item), range(_form_size(item))))
                self._nested.update(dict.fromkeys(children, inner))
                self._read(children, inner)

    def _read_path(self, path: int, matrix: pdfium.PdfMatrix) -> None:
        _draw_mode(path, *_INTEGERS[:2])
        filled, stroked = _integers[:2]
        count = _segment_count(path)
        if filled and count <= MAX_SHADE_SEGMENTS:
            tone = _grey(path, _fill_colour)
            boxes = [box for box in _rectangles(path, count, matrix) if not _is_sliver(box)]
            self.covers += [(box, len(self.texts)) for box in boxes if self.texts]
            self.shades += [(box, tone) for box in boxes if tone <= MAX_SHADE_LIGHTNESS]
        if _grey(path, _stroke_colour if stroked else _fill_colour) > MAX_RULE_LIGHTNESS:
            return
        if count <= 5 and not stroked:
            if _is_thin(box := _box(path, matrix)):
                self.lines.append(box)
                self.strokes.append(box)
            return
        if count > MAX_GRID_SEGMENTS or (not stroked and _is_curved(path, count)):
            self.outlines += 1 + count // 20
            self.curves.append(_box(path, matrix))
            return
        matrix = _own_matrix(path).multiply(matrix)
        outlines = _outlines(path, count)
        pieces = [list(edge) for outline in outlines for edge in pairwise(outline)] if stroked else outlines
        extents = [_extent(piece, matrix) for piece in pieces if len(piece) > 1]
        lines = [box for box in extents if _is_thin(box)]
        self.lines += lines
        self.curves += [box for box in extents if not stroked and not _is_sliver(box)]
        self.slopes += [box for box in extents if stroked and not _is_sliver(box)]
        if lines and all(_is_straight(outline, matrix) for outline in outlines):
            self.strokes += lines


def read_drawings(page: pdfium.PdfPage, to_display: pdfium.PdfMatrix) -> Drawings:
    drawings = Drawings(to_display)
    objects = map(_page_object, repeat(address(page)), range(raw.FPDFPage_CountObjects(page)))
    drawings._read(list(objects), to_display)
    return drawings


def fill_tones(objects: list[int]) -> NDArray[np.float64]:
    """The grey, of 255, that each object is filled with."""
    colours = np.zeros((len(objects), 4), np.uint32)
    start = colours.ctypes.data
    channels = [range(start + n * colours.itemsize, start + colours.nbytes, colours.strides[0] or 1) for n in range(4)]
    deque(map(_fill_colour, objects, *channels), maxlen=0)
    return colours[:, :3] @ np.array([0.3, 0.59, 0.11])


def _grey(path: int, colour_of: Callable[..., int]) -> int:
    """Of 255. What is all but transparent counts as white."""
    colour_of(path, *_INTEGERS)
    red, green, blue, alpha = _integers
    return 255 if alpha < 40 else round(0.3 * red + 0.59 * green + 0.11 * blue)


def _outlines(path: int, count: int) -> list[list[tuple[float, float]]]:
    outlines: list[list[tuple[float, float]]] = []
    for segment in map(_segment, repeat(path), range(count)):
        if _segment_kind(segment) != raw.FPDF_SEGMENT_LINETO or not outlines:
            outlines.append([])
        outlines[-1].append(_point(segment))
    return outlines


def _rectangles(path: int, count: int, matrix: pdfium.PdfMatrix) -> list[Box]:
    """A chart draws all the bars of a series as one path."""
    if count <= 5:
        return [_box(path, matrix)]
    if _is_curved(path, count):
        return []
    matrix = _own_matrix(path).multiply(matrix)
    outlines = _outlines(path, count)
    return [
        _extent(points, matrix) for points in outlines if all(len(set(axis)) == 2 for axis in zip(*points, strict=True))
    ]


def _is_sliver(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= MAX_RULE_WIDTH


def _is_thin(box: Box) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    return _is_sliver(box) and max(width, height) > 2 * min(width, height)


def _is_straight(outline: list[tuple[float, float]], matrix: pdfium.PdfMatrix) -> bool:
    """Whether it is one level or upright line, or a thin rectangle."""
    if len(outline) == 2:
        return outline[0][0] == outline[1][0] or outline[0][1] == outline[1][1]
    return len(outline) >= 4 and len({y for _, y in outline}) == 2 and _is_thin(_extent(outline, matrix))


def _is_curved(path: int, count: int) -> bool:
    return raw.FPDF_SEGMENT_BEZIERTO in map(_segment_kind, map(_segment, repeat(path), range(count)))


def _point(segment: int) -> tuple[float, float]:
    _segment_point(segment, *_FLOATS[:2])
    return _floats[0], _floats[1]


def _own_matrix(item: int) -> pdfium.PdfMatrix:
    _matrix(item, _FLOATS[0])
    return pdfium.PdfMatrix(*_floats)


def _box(item: int, matrix: pdfium.PdfMatrix) -> Box:
    _bounds(item, *_FLOATS)
    return matrix.on_rect(*_floats[:4])


def _extent(points: list[tuple[float, float]], matrix: pdfium.PdfMatrix) -> Box:
    xs, ys = zip(*points, strict=True)
    return matrix.on_rect(min(xs), min(ys), max(xs), max(ys))
