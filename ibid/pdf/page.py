"""One page as a reader sees it: visible words, rules, pictures and ink."""

from dataclasses import dataclass, replace

import numpy as np
import pypdfium2 as pdfium

from ibid.document import Box
from ibid.pdf.drawings import read_drawings
from ibid.pdf.forms import filled_fields
from ibid.pdf.geometry import Frame, Rule, Word, box_of, group_lines, line_text, merge_rules
from ibid.pdf.glyphs import Glyphs, display_matrix, read_glyphs
from ibid.pdf.sight import Grey, Sight
from ibid.pdf.words import build_words

MAX_SLANT = 0.06  # quarter turns
FIELD_SIZE = 10.0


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


def read_page(pdf: pdfium.PdfDocument, number: int) -> NativePage:
    page = pdf[number - 1]
    try:
        return _read(page, number)
    finally:
        page.close()


def _read(page: pdfium.PdfPage, number: int) -> NativePage:
    to_display, text = display_matrix(page), page.get_textpage()
    glyphs, drawings = read_glyphs(text, to_display), read_drawings(page, to_display)
    turns = np.round(glyphs.angle).astype(int) % 4
    straight = np.abs(glyphs.angle - np.round(glyphs.angle)) <= MAX_SLANT
    frame = Frame(page.get_width(), page.get_height(), int(np.bincount(turns[straight], minlength=1).argmax()))

    lines = [frame.from_points(box) for box in drawings.lines]
    horizontals = merge_rules(Rule((b[1] + b[3]) / 2, b[0], b[2]) for b in lines if b[2] - b[0] > b[3] - b[1])
    verticals = merge_rules(Rule((b[0] + b[2]) / 2, b[1], b[3]) for b in lines if b[2] - b[0] <= b[3] - b[1])
    sight = Sight(page, text, drawings)

    words: list[Word] = []
    hidden: list[Word] = []
    for turn in np.unique(turns[straight]).tolist():
        own = replace(frame, turns=turn)
        built = build_words(glyphs[straight & (turns == turn)], own, verticals if own == frame else [])
        seen, unseen = sight.sort(built, own)
        words += seen if own == frame else _turned(seen, own, frame)
        hidden += unseen
    return NativePage(
        number=number,
        frame=frame,
        words=words
        + [word for label, box in filled_fields(page, to_display) for word in _typed(label, frame.from_points(box))],
        horizontals=horizontals,
        verticals=verticals,
        pictures=[frame.from_points(box) for box in drawings.pictures],
        slanted=[
            Word(label, *frame.from_points(box), size, turned=True) for label, box, size in _runs(glyphs[~straight])
        ],
        hidden=hidden,
        backdrop=None if sight.backdrop is None else np.rot90(sight.backdrop, frame.turns),
        blank=sight.blank,
    )


def _typed(value: str, box: Box) -> list[Word]:
    """A form field's value, as one word for each of its lines."""
    lines = [line.strip() for line in value.splitlines() if line.strip()]
    step = (box[3] - box[1]) / max(len(lines), 1)
    size = max(min(step, FIELD_SIZE), 1)
    return [
        Word(line, box[0], box[1] + n * step, box[2], box[1] + (n + 1) * step, size, spaced=True)
        for n, line in enumerate(lines)
    ]


def _turned(words: list[Word], own: Frame, frame: Frame) -> list[Word]:
    """Each stretch of sideways text as one word."""
    stretches: list[list[Word]] = []
    for line in group_lines(words):
        for index, word in enumerate(line):
            if not index or word.x0 - line[index - 1].x1 > word.size:
                stretches.append([])
            stretches[-1].append(word)
    return [
        Word(line_text(run), *frame.from_display(own.to_display(box_of(run))), run[0].size, turned=True)
        for run in stretches
    ]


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
