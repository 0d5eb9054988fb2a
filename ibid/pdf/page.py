"""One page as a reader sees it: visible words, rules, pictures and ink."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from ibid.document import Box, union
from ibid.pdf.bidi import reordered
from ibid.pdf.drawings import read_drawings
from ibid.pdf.forms import filled_fields
from ibid.pdf.geometry import (
    Frame,
    Rule,
    Shade,
    Word,
    box_of,
    group_lines,
    is_mostly_right_to_left,
    merge_rules,
    printed_text,
)
from ibid.pdf.glyphs import Glyphs, display_matrix, read_glyphs
from ibid.pdf.sight import Grey, Sight, is_painted
from ibid.pdf.strikes import find_strikes, struck_by_annotations, without_strikes
from ibid.pdf.vertical import DOWNWARDS, turn_columns
from ibid.pdf.words import build_words
from ibid.text import join_lines

MAX_SLANT = 0.06  # quarter turns
SLANTED = -1
FIELD_SIZE = 10.0
MAX_COLUMN_GAP = 1.5  # ems between the columns of one passage of vertical text

Underread = Literal["much", "a line"]


@dataclass
class NativePage:
    """Everything is in the coordinates of `frame`."""

    number: int
    frame: Frame
    words: list[Word]
    horizontals: list[Rule]
    verticals: list[Rule]
    pictures: list[Box]
    slanted: list[Word]  # watermarks, and the labels of some charts
    hidden: list[Word]  # in the text layer, but not to be seen
    backdrop: Grey | None  # the page without its text, where it has pictures or shapes that could be writing
    blank: bool
    shades: tuple[Shade, ...] = ()
    slopes: tuple[Box, ...] = ()  # strokes that are neither level nor upright
    curves: tuple[Box, ...] = ()  # filled shapes other than one rectangle
    paths: int = 0  # how many shapes it draws
    underread: Underread | None = None  # where OCR gave far less text than its lines of ink imply
    illegible: bool = False  # OCR is unsure of most of it
    vertical: bool = False  # most of its text is set in columns, which are the lines of `frame`

    @property
    def runs_rightwards(self) -> bool:
        return not (self.vertical or is_mostly_right_to_left(self.words))


def read_page(pdf: pdfium.PdfDocument, number: int) -> NativePage:
    with closing(pdf[number - 1]) as page:
        return _read(page, number)


def read_text(pdf: pdfium.PdfDocument, number: int) -> NativePage:
    """The words of a page that is too much to draw. Some of them may be hidden."""
    with closing(pdf[number - 1]) as page:
        text = page.get_textpage()
        turn_columns(glyphs := read_glyphs(text, display_matrix(page)), [])
        turns = _turns(glyphs)
        frame = _frame(page, turns)
        words = []
        for turn in np.unique(turns[turns != SLANTED]).tolist():
            own = replace(frame, turns=turn)
            painted = [word for word, index in build_words(glyphs[turns == turn], own, []) if is_painted(text, index)]
            words += painted if own == frame else _turned(painted, own, frame, in_columns=False)
    return NativePage(number, frame, words, [], [], [], slanted=[], hidden=[], backdrop=None, blank=False)


def _turns(glyphs: Glyphs) -> NDArray[np.intp]:
    """By how many quarter turns each glyph is turned."""
    nearest = np.round(glyphs.angle)
    return np.where(np.abs(glyphs.angle - nearest) <= MAX_SLANT, nearest.astype(int) % 4, SLANTED)


def _frame(page: pdfium.PdfPage, turns: NDArray[np.intp]) -> Frame:
    return Frame(page.get_width(), page.get_height(), int(np.bincount(turns[turns != SLANTED], minlength=1).argmax()))


def _read(page: pdfium.PdfPage, number: int) -> NativePage:
    to_display, text = display_matrix(page), page.get_textpage()
    glyphs, drawings = read_glyphs(text, to_display), read_drawings(page, to_display)
    has_columns = turn_columns(glyphs, drawings.lines)
    turns = _turns(glyphs)
    frame = _frame(page, turns)

    lines = {box: frame.from_points(box) for box in drawings.lines}
    horizontals = merge_rules(_level(lines.values()))
    verticals = merge_rules(Rule((b[0] + b[2]) / 2, b[1], b[3]) for b in lines.values() if b[2] - b[0] <= b[3] - b[1])
    sight = Sight(page, text, drawings)
    camouflaged = sight.camouflaged(glyphs) | sight.covered(glyphs)
    level = (turns == frame.turns) & ~camouflaged
    strokes = _level(lines[box] for box in drawings.strokes)
    glyphs.struck[level], strikes = find_strikes(glyphs[level], frame, strokes, verticals)
    glyphs.struck |= struck_by_annotations(page, to_display, glyphs)

    words: list[Word] = []
    hidden: list[Word] = []
    for turn in np.unique(turns[turns != SLANTED]).tolist():
        own = replace(frame, turns=turn)
        built = build_words(glyphs[(turns == turn) & ~camouflaged], own, verticals if own == frame else [])
        seen, unseen = sight.sort(built, own)
        words += seen if own == frame else _turned(seen, own, frame, in_columns=has_columns and turn == DOWNWARDS)
        hidden += unseen + [word for word, _ in build_words(glyphs[(turns == turn) & camouflaged], own, [])]
    return NativePage(
        number=number,
        frame=frame,
        words=words
        + [word for label, box in filled_fields(page, to_display) for word in _typed(label, frame.from_points(box))],
        horizontals=without_strikes(horizontals, strikes, words),
        verticals=verticals,
        pictures=[frame.from_points(box) for box in drawings.pictures],
        slanted=[
            Word(reordered(label), *frame.from_points(box), size, turned=True)
            for label, box, size in _runs(glyphs[(turns == SLANTED) & ~camouflaged])
        ],
        hidden=hidden,
        backdrop=None if sight.backdrop is None else np.rot90(sight.backdrop, frame.turns),
        blank=sight.blank,
        shades=tuple(Shade(frame.from_points(box), grey) for box, grey in drawings.shades),
        slopes=tuple(map(frame.from_points, drawings.slopes)),
        curves=tuple(map(frame.from_points, drawings.curves)),
        paths=drawings.paths,
        vertical=has_columns and frame.turns == DOWNWARDS,
    )


def _level(lines: Iterable[Box]) -> list[Rule]:
    return [Rule((b[1] + b[3]) / 2, b[0], b[2]) for b in lines if b[2] - b[0] > b[3] - b[1]]


def _typed(value: str, box: Box) -> list[Word]:
    """A form field's value, as one word for each of its lines."""
    lines = [line.strip() for line in value.splitlines() if line.strip()]
    step = (box[3] - box[1]) / max(len(lines), 1)
    size = max(min(step, FIELD_SIZE), 1)
    return [
        Word(reordered(line), box[0], box[1] + n * step, box[2], box[1] + (n + 1) * step, size, spaced=True)
        for n, line in enumerate(lines)
    ]


def _turned(words: list[Word], own: Frame, frame: Frame, *, in_columns: bool) -> list[Word]:
    """Each stretch of sideways text as one word, and likewise each passage that is set in columns."""
    stretches: list[list[Word]] = []
    for line in group_lines(words):
        for index, word in enumerate(line):
            if not index or word.x0 - line[index - 1].x1 > word.size:
                stretches.append([])
            stretches[-1].append(word)
    passages: list[list[list[Word]]] = []
    for stretch in stretches:
        before = next((passage for passage in passages if _follows(stretch, passage[-1])), None) if in_columns else None
        if before:
            before.append(stretch)
        else:
            passages.append([stretch])
    return [
        Word(
            join_lines(map(printed_text, passage)),
            *frame.from_display(own.to_display(union(map(box_of, passage)))),
            passage[0][0].size,
            turned=True,
        )
        for passage in passages
    ]


def _follows(line: list[Word], above: list[Word]) -> bool:
    a, b = box_of(above), box_of(line)
    return b[0] < a[2] and a[0] < b[2] and b[1] - a[3] < MAX_COLUMN_GAP * line[0].size


def _runs(glyphs: Glyphs) -> list[tuple[str, Box, float]]:
    if not len(glyphs):
        return []
    jumps = np.hypot(*np.diff(glyphs.origin, axis=0).T) > 2 * glyphs.size[1:]
    runs = []
    for members in np.split(np.arange(len(glyphs)), np.flatnonzero(jumps) + 1):
        run = glyphs[members]
        (x0, y0), (x1, y1) = run.ink.min(axis=(0, 1)).tolist(), run.ink.max(axis=(0, 1)).tolist()
        text = "".join(
            " " * spaced + chr(code) for spaced, code in zip(run.spaced.tolist(), run.code.tolist(), strict=True)
        )
        runs.append((text.strip(), (x0, y0, x1, y1), float(run.size[0])))
    return runs
