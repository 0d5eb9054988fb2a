"""Ways of setting text that `Pdf` does not have."""

from reportlab.pdfbase.pdfmetrics import stringWidth

from ibid.demo.typesetting import chinese_font
from tests.support import HEIGHT


def amended(pdf, x, y, text, drawn_as="line"):
    """Every second part between bars is struck out."""
    pdf.text(x, y, text.replace("|", "")).canvas.setLineWidth(0.5)
    for index, part in enumerate(text.split("|")):
        width = stringWidth(part, "Helvetica", 10)
        if index % 2 and drawn_as == "bar":
            pdf.canvas.rect(x, HEIGHT - y + 2.5, width, 0.6, stroke=0, fill=1)
        elif index % 2:
            for rise in (2, 4) if drawn_as == "double" else (3,):
                pdf.canvas.line(x, HEIGHT - y + rise, x + width, HEIGHT - y + rise)
        x += width
    return pdf


def white(pdf, x, y, text):
    pdf.canvas.setFillGray(1)
    pdf.text(x, y, text).canvas.setFillGray(0)
    return pdf


def in_columns(pdf, right, top, columns, size=12):
    for across, column in enumerate(columns):
        for down, character in enumerate(column):
            pdf.canvas.setFont("Helvetica" if character.isascii() else chinese_font(), size)
            pdf.canvas.drawString(right - 1.7 * size * across, HEIGHT - top - 1.05 * size * down, character)
    return pdf


def with_glyphs(*lines):
    """Lines flush right, each a sequence of glyphs from left to right. A glyph is the text that its font maps it to.

    The machine need not have a font of the script: all are drawn as Courier's letters.
    """
    glyphs = sorted({glyph for line in lines for glyph in line} - {" "})
    codes = {glyph: 0x41 + number for number, glyph in enumerate(glyphs)} | {" ": 0x20}
    pairs = " ".join(f"<{code:02X}> <{glyph.encode('utf-16-be').hex()}>" for glyph, code in codes.items())
    to_unicode = f"1 begincodespacerange <00> <FF> endcodespacerange {len(codes)} beginbfchar {pairs} endbfchar"
    content = " ".join(
        f"BT /F 10 Tf {500 - 6 * len(line)} {600 - 13 * row} Td <{bytes(map(codes.get, line)).hex()}> Tj ET"
        for row, line in enumerate(lines)
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream" for stream in (content, to_unicode)),
    ]
    numbered = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def with_shapes(pdf, count):
    for number in range(count):
        pdf.canvas.rect(60 + number % 200 * 2, 100 + number // 200 * 2, 1.5, 1.5, stroke=0, fill=1)
    return pdf
