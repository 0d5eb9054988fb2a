"""Just enough typesetting for the samples."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from ibid.pdf.fonts import cjk_font
from ibid.text import has_han

BODY_SIZE = 10.5


@cache
def chinese_font() -> str:
    pdfmetrics.registerFont(TTFont("Chinese", str(cjk_font())))
    return "Chinese"


def paragraph(text: str, size: float = BODY_SIZE, *, align: int = 0) -> Paragraph:
    large, chinese = size > BODY_SIZE, has_han(text)
    font = chinese_font() if chinese else "Helvetica-Bold" if large else "Helvetica"
    style = ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.55 * size, alignment=align, wordWrap="CJK" if chinese else None
    )
    style.spaceBefore, style.spaceAfter, style.keepWithNext = 12 * large, 7, large
    return Paragraph(escape(text), style)


def table(rows: Sequence[str], widths: Sequence[float], *, ruled: bool, repeat_header: bool = True) -> Table:
    """Cells are separated by |. Without rules there is only a line under the header, as in an American statement."""
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), chinese_font() if has_han("".join(rows)) else "Helvetica", 9),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("GRID", (0, 0), (-1, -1), 0.5, "black") if ruled else ("LINEBELOW", (1, 0), (-1, 0), 0.5, "black"),
    ]
    return Table(
        [row.split("|") for row in rows],
        widths,
        rowHeights=21 if ruled else 16,
        style=style,
        repeatRows=int(repeat_header),
        spaceAfter=10,
    )


def write_pdf(path: Path, header: str, story: list[Any]) -> None:
    def decorate(canvas: Any, _: Any) -> None:
        canvas.setFont(chinese_font() if has_han(header) else "Helvetica", 8)
        canvas.drawCentredString(A4[0] / 2, A4[1] - 36, header)
        canvas.drawCentredString(A4[0] / 2, 32, str(canvas.getPageNumber()))

    # Invariant: the same bytes each time, so that a second demo parses nothing.
    SimpleDocTemplate(str(path), pagesize=A4, invariant=True).build(story, onLaterPages=decorate)
