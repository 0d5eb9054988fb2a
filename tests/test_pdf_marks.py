"""What a page shows, where its text layer says otherwise: strikes, white text and tall fonts."""

import re

import pytest
from PIL import Image
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.support import HEIGHT, Pdf, body, texts
from tests.typeset import amended, white


@pytest.fixture
def read(parse, write):
    return lambda pdf: parse(write("a.pdf", pdf if isinstance(pdf, bytes) else pdf.bytes()), parser="native")


@pytest.mark.parametrize("drawn_as", ["line", "bar", "double"])
def test_struck_words_are_marked_and_kept_apart_from_their_replacement(read, drawn_as):
    pdf = amended(Pdf(), 60, 200, "The toll is |30|45 and ships |may not| must wait.", drawn_as)
    assert body(read(pdf)) == "The toll is ~~30~~45 and ships ~~may not~~ must wait."


def test_a_strike_annotation_marks_its_words(read):
    pdf = Pdf().text(60, 200, "3045 dollars")
    left, right, top, bottom = 60, 60 + stringWidth("30", "Helvetica", 10), HEIGHT - 191, HEIGHT - 202
    quad = PDFArray([left, top, right, top, left, bottom, right, bottom])
    entries = {"Subtype": PDFName("StrikeOut"), "Rect": PDFArray([left, bottom, right, top]), "QuadPoints": quad}
    pdf.canvas._addAnnotation(PDFDictionary(entries))
    assert body(read(pdf)) == "~~30~~45 dollars"


@pytest.mark.parametrize(
    ("printed", "text", "value"), [("|12|15", "~~12~~15", 15), ("|12| 15", "~~12~~ 15", 15), ("|12|", "~~12~~", None)]
)
def test_a_cells_value_never_comes_from_struck_digits(read, printed, text, value):
    pdf = Pdf().grid(200, ["Service|Unit|Fee", "Lifting|hour|", "Storage|day|80"])
    cell = read(amended(pdf, 374, 242, printed)).tables[0].rows[1][2]
    assert (cell.text, cell.value) == (text, value)


def test_a_struck_amount_stays_in_its_column_of_a_table_without_rules(read):
    pdf = Pdf().rows(200, ["|2023|2024", "Lifting|1,100|", "Storage|2,100|2,200", "Water|3,100|3,200"], size=10)
    assert texts(read(amended(pdf, 397, 215, "|1,200| 1,500")).tables[0])[1] == "Lifting|1,100|~~1,200~~ 1,500"


@pytest.mark.parametrize(
    "points",
    [
        pytest.param([(100, 201.5), (122, 201.5)], id="underline"),
        pytest.param([(100, 191), (122, 191)], id="overline"),
        pytest.param([(60, 197), (300, 197)], id="grid line"),
        pytest.param([(80, 230), (100, 197), (122, 197), (150, 160)], id="curve of a chart"),
    ],
)
def test_other_lines_are_no_strikes(read, points):
    pdf = Pdf().text(100, 200, "Fees")
    path = pdf.canvas.beginPath()
    for index, (x, y) in enumerate(points):
        (path.lineTo if index else path.moveTo)(x, HEIGHT - y)
    pdf.canvas.drawPath(path)
    assert body(read(pdf)) == "Fees"


def test_white_text_beside_a_tables_rule_stays_out(read):
    pdf = Pdf().grid(200, ["Town|Count|People", "Aby||206", "Bol||310"])
    assert texts(read(white(pdf, 220.5, 259, "1")).tables[0])[1] == "Aby||206"


def test_white_text_whose_tails_cut_a_rule_stays_out(read):
    pdf = Pdf().prose(100)
    pdf.canvas.line(50, HEIGHT - 201.5, 300, HEIGHT - 201.5)
    assert "Shipping" not in body(read(white(pdf, 60, 200, "Shipping")))


def test_white_digits_that_pad_a_number_stay_out(read):
    pdf = white(Pdf(), 100, 200, "99").text(100 + stringWidth("99", "Helvetica", 10), 200, "12 ships")
    assert body(read(pdf)) == "12 ships"


def test_white_text_on_a_dark_fill_stays(read):
    pdf = Pdf()
    pdf.canvas.rect(50, HEIGHT - 205, 200, 20, fill=1)
    assert body(read(white(pdf, 60, 200, "Fees for 1 year"))) == "Fees for 1 year"


def test_white_text_on_a_picture_stays(read):
    pdf = Pdf().prose(100).picture(Image.new("L", (50, 50), 90), 50, 180, 200, 40)
    assert "Fees for 1 year" in body(read(white(pdf, 60, 200, "Fees for 1 year")))


def test_text_over_a_white_copy_of_itself_stays(read):
    assert body(read(white(Pdf(), 60, 200, "North Quay").text(60, 200, "North Quay"))) == "North Quay"


def test_a_font_that_claims_great_height_keeps_its_lines_in_order(read):
    lines = ["甲 Each pump is run for an hour before it is packed,", "and the result is kept for ten years 乙"]
    content = Pdf(pageCompression=0).text(60, 200, lines[0]).text(60, 213, lines[1]).bytes()
    tall = re.sub(rb"/Descent -[\d.]+", b"/Descent -2463", re.sub(rb"/Ascent [\d.]+", b"/Ascent 3117", content))
    assert body(read(tall)).split() == " ".join(lines).split()


@pytest.mark.parametrize("typed", ["750", "62"])
def test_a_number_that_was_painted_over_gives_way_to_the_one_typed_on_top(read, typed):
    pdf = Pdf().text(60, 100, "The price is").text(120, 100, "500")
    pdf.canvas.setFillGray(1)
    pdf.canvas.rect(118, HEIGHT - 104, 24, 14, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    assert body(read(pdf.text(120, 100, typed))) == f"The price is {typed}"


def test_a_number_under_a_highlighter_stays(read):
    pdf = Pdf().text(60, 100, "The price is 500")
    pdf.canvas.setFillColorRGB(1, 1, 0, alpha=0.5)
    pdf.canvas.rect(110, HEIGHT - 104, 30, 14, stroke=0, fill=1)
    assert body(read(pdf)) == "The price is 500"
