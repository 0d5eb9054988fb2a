"""One small table in every format, written as each format's own programs write it."""

import io
import zipfile
from email.message import EmailMessage

import docx
import pptx
import xlsxwriter
import xlwt

ROWS = [["Region", "2024", "2023"], ["华东", "1200", "1100"], ["Overseas", "350.5", "-20"]]
HTML = "<h1>Sales</h1>\n<p>By region.</p>\n<table>\n{}</table>".format(
    "".join("<tr>{}</tr>\n".format("".join(f"<td>{cell}</td>" for cell in row)) for row in ROWS)
)


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def _filled(table):
    for r, row in enumerate(ROWS):
        for c, text in enumerate(row):
            table.cell(r, c).text = text


def word():
    document = docx.Document()
    document.add_heading("Sales", 1)
    document.add_paragraph("By region, per m").add_run("2").font.superscript = True
    _filled(document.add_table(3, 3))
    for item in ("Ship it", "Bill it"):
        document.add_paragraph(item, style="List Number")
    return saved(document.save)


def slides():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Sales"
    _filled(slide.shapes.add_table(3, 3, 0, 2_000_000, 6_000_000, 2_000_000).table)
    return saved(deck.save)


def workbook(fill):
    def save(buffer):
        with xlsxwriter.Workbook(buffer, {"strings_to_numbers": True}) as book:
            fill(book)

    return saved(save)


def _on_the_second_sheet(book):
    book.add_worksheet("Cover").write("A1", "Internal")
    sheet = book.add_worksheet("Sales")
    for number, row in enumerate(ROWS, 2):
        sheet.write_row(number, 1, row)


def old_workbook():
    sheet = (book := xlwt.Workbook()).add_sheet("Sales")
    for r, row in enumerate(ROWS):
        for c, text in enumerate(row):
            sheet.write(r, c, float(text) if c else text)
    return saved(book.save)


def zipped(parts):
    def save(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)

    return saved(save)


def epub(*chapters):
    names = [f"c{number}" for number in range(len(chapters))]
    items = "".join(f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="3.0"><metadata/>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"{name}.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{chapter}</body></html>'
                for name, chapter in zip(names, chapters, strict=True)
                if chapter
            },
        }
    )


def web_archive():
    (message := EmailMessage()).set_content(HTML, subtype="html", cte="quoted-printable")
    return message.as_bytes()


def lines(separator, end="\n"):
    return "".join(separator.join(row) + end for row in ROWS)


def every_format():
    listed = "".join(f"   {'*' if not c else ' '} - {text}\n" for row in ROWS for c, text in enumerate(row))
    rich = r"{\rtf1 Sales\par" + "".join(
        r"\trowd\cellx1000\cellx2000\cellx3000"
        + "".join(r"\intbl " + "".join(rf"\u{ord(c)}?" for c in text) + r"\cell" for text in row)
        + r"\row"
        for row in ROWS
    )
    return {
        "a.docx": word(),
        "a.rtf": rich + "}",
        "a.pptx": slides(),
        "a.xlsx": workbook(_on_the_second_sheet),
        "a.xls": old_workbook(),
        "a.csv": lines(","),
        "a.tsv": lines("\t"),
        "a.html": HTML,
        "a.mhtml": web_archive(),
        "a.epub": epub(HTML),
        "a.md": "# Sales\n\n" + lines("|").replace("\n", "\n-|-|-\n", 1),
        "a.rst": "Sales\n=====\n\n.. list-table::\n\n" + listed,
        "a.tex": "\\section{Sales}\n\\begin{tabular}{lrr}\n" + lines(" & ", "\\\\ \\hline\n") + "\\end{tabular}\n",
    }
