"""What the fonts of a workbook's cell do to its text: they strike it out, raise it or draw other signs."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from openpyxl.cell.rich_text import CellRichText, TextBlock

from ibid.document import STRIKE
from ibid.ingest.formats.symbols import in_font
from ibid.text import as_script

_XLS_SCRIPTS = {1: "superscript", 2: "subscript"}  # by xlrd's Font.escapement
_NORMAL_WEIGHT = 400


class Font(NamedTuple):
    name: str | None = None
    bold: bool = False
    struck: bool = False
    script: str | None = None


Run = tuple[str, Font]


def xlsx_font(font: Any) -> Font:
    """Of a cell or of a run, which name their typeface differently."""
    return Font(
        getattr(font, "rFont", None) or getattr(font, "name", None), bool(font.b), bool(font.strike), font.vertAlign
    )


def xls_font(font: Any) -> Font:
    return Font(font.name, font.weight > _NORMAL_WEIGHT, bool(font.struck_out), _XLS_SCRIPTS.get(font.escapement))


def xlsx_runs(value: object, own: Font) -> Iterator[Run]:
    """A cell in one font has none."""
    for part in value if isinstance(value, CellRichText) else ():
        yield (part.text, xlsx_font(part.font)) if isinstance(part, TextBlock) else (part, own)


def xls_runs(text: str, own: Font, changes: list[tuple[int, Font]]) -> Iterator[Run]:
    """`changes` are the offsets at which another font begins."""
    for (start, font), (end, _) in pairwise([(0, own), *changes, (len(text), own)]):
        yield text[start:end], font


def as_shown(runs: Iterable[Run]) -> str:
    written = [(text, font) for text, font in runs if text]
    # A cell that is raised as a whole is only set small.
    has_baseline = any(font.script in (None, "baseline") for _, font in written)
    pieces = []
    for text, font in written:
        piece = in_font(text, font.name)
        if (mark := piece.strip()) and has_baseline and font.script in _XLS_SCRIPTS.values():
            piece = piece.replace(mark, as_script(mark, raised=font.script == "superscript"))
        pieces.append(STRIKE + piece + STRIKE if font.struck and piece.strip() else piece)
    return "".join(pieces)
