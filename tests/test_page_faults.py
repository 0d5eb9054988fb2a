"""Pictures, captions, lists and spaces on ordinary pages."""

import random

import pytest

from ibid.ingest.drafts import Draft, DraftPage, Line, Region
from ibid.ingest.layout.faults import scattered
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import assess
from ibid.ingest.layout.split_words import mend_split_words
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.files import open_pdf
from ibid.pdf.page import read_page
from ibid.pdf.sight import is_bold_name
from tests.support import HEIGHT, WIDTH, Pdf, body, texts

ROWS = ["Region|Sales|Costs", "North|1,200|300", "South|2,400|700"]
SENTENCE = "the panel met in the spring and went through each item"


@pytest.fixture
def read(write):
    """A page, with the regions that a parser is to have found on it."""

    def fused(pdf, *regions):
        with open_pdf(write("page.pdf", pdf.bytes())) as opened:
            page = read_page(opened, 1)
        given = [Region(kind=kind, bbox=page.frame.to_display(box)) for kind, box in regions]
        return fuse(page, assess(page), given, lambda _: "picture").drafts

    return fused


@pytest.fixture
def parsed(parse, write):
    return lambda pdf: parse(write("file.pdf", pdf.bytes()))


def lines(drafts, *kinds):
    return [line.text for draft in drafts if not kinds or draft.kind in kinds for line in draft.lines]


def scribble(pdf, x, y, side=120):
    chance = random.Random(1)
    for _ in range(60):
        left, top = x + chance.uniform(0, side), y + chance.uniform(0, side)
        pdf.canvas.line(left, HEIGHT - top, left + 9, HEIGHT - top - 7)
    return pdf


def column(pdf, x, y, count=4):
    for number in range(count):
        pdf.text(x, y + 13 * number, SENTENCE, 9)
    return pdf


def test_text_is_no_part_of_a_picture_that_is_the_whole_page(read):
    pdf = scribble(Pdf().text(60, 80, "Harbour districts", 14).text(60, 110, "Northern quay"), 300, 400)
    assert lines(read(pdf, ("image", (0, 0, WIDTH, HEIGHT))), "text", "title") == ["Harbour districts", "Northern quay"]


def test_a_frame_of_text_is_no_picture(read):
    pdf = Pdf()
    for number, text in enumerate(["First question", "Is it so?", "Second question", "Is it not so?"]):
        pdf.text(70, 120 + 30 * number, text)
    pdf.canvas.rect(60, HEIGHT - 230, 200, 130)
    assert "image" not in [draft.kind for draft in read(pdf, ("image", (60, 100, 260, 230)))]


def test_a_heading_over_a_table_stays_out_of_the_drawing_beside_them(read):
    pdf = scribble(Pdf().text(60, 190, "Sales by region", bold=True).grid(200, ROWS, (60, 140, 220, 300)), 400, 200, 80)
    assert lines(read(pdf, ("image", (55, 175, 500, 300))), "text", "title") == ["Sales by region"]


def test_a_drawing_without_any_text_is_kept_as_a_picture(read):
    assert [draft.kind for draft in read(scribble(Pdf().prose(100), 200, 300))] == ["text", "image"]


def test_an_icon_does_not_cut_its_sentence(read):
    pdf = Pdf().text(150, 100, "To save the file, touch", align="right").text(182, 100, "and wait for the tone.")
    pdf.canvas.circle(166, HEIGHT - 96, 9, stroke=0, fill=1)
    assert lines(read(pdf)) == ["To save the file, touch and wait for the tone."]


def test_figures_that_touch_on_a_chart_stay_two(read):
    pdf = scribble(Pdf(), 200, 300).text(250, 350, "14").text(210, 390, "61").text(250, 350, "5", align="right")
    assert lines(read(pdf, ("image", (195, 295, 335, 435)))) == ["5 14", "61"]


def test_the_title_of_a_framed_chart_is_its_caption(read):
    pdf = scribble(Pdf().text(200, 270, "Fewer ships call", bold=True), 200, 300)
    for y in (255, 460):
        pdf.canvas.line(195, HEIGHT - y, 340, HEIGHT - y)
    drafts = read(pdf, ("title", (198, 260, 330, 274)), ("image", (195, 295, 335, 435)))
    assert lines(drafts, "caption") == ["Fewer ships call"]


def test_a_figure_does_not_part_a_heading_from_its_text(read):
    pdf = scribble(column(Pdf().text(60, 300, "Meetings", bold=True), 60, 318), 380, 290)
    drafts = read(pdf, ("title", (58, 290, 150, 304)), ("image", (375, 285, 515, 425)), ("text", (58, 308, 300, 362)))
    assert [draft.kind for draft in drafts] == ["image", "title", "text"]


def test_a_bold_item_of_a_list_is_no_heading(parsed):
    document = parsed(Pdf().prose(100).text(55, 180, "• Working in pairs", bold=True).prose(200))
    assert document.sections == []


def test_a_small_o_is_a_bullet(parsed):
    document = parsed(Pdf().prose(100).text(75, 180, "o Read the brief.").text(75, 200, "o Write a reply."))
    assert [block.text for block in document.blocks if block.type == "list"] == [
        "o Read the brief.",
        "o Write a reply.",
    ]


def test_a_bold_lead_that_fills_its_line_is_no_heading(parsed):
    lead = "Checks on the quality of the answers and on agreement. To"
    pdf = Pdf().prose(100).text(55, 180, lead, bold=True).text(55, 193, f"ensure it, {SENTENCE}.")
    assert parsed(pdf).sections == []


@pytest.mark.parametrize(
    ("name", "bold"),
    [(b"NimbusRomNo9L-Medi", True), (b"CMBX12", True), (b"LinLibertineTB", True), (b"Roboto-Medium", False)],
)
def test_the_bold_faces_of_tex_are_known(name, bold):
    assert is_bold_name(name) == bold


def test_a_caption_under_its_table_is_not_that_of_the_next(parsed):
    pdf = Pdf().prose(80).grid(150, ROWS).text(60, 254, "Table 1: Sales of the first year.")
    pdf.grid(275, ROWS).text(60, 379, "Table 2: Sales of the second year.")
    assert [table.caption[:7] for table in parsed(pdf).tables] == ["Table 1", "Table 2"]


def test_a_caption_keeps_all_its_lines(parsed):
    first, second = f"Table 4. Sales and costs by region, as they stood when {SENTENCE}", "of the accounts."
    pdf = Pdf().text(60, 128, first).text(60, 140, second).grid(150, ROWS)
    assert parsed(pdf).tables[0].caption == f"{first} {second}"


def test_each_case_under_a_label_has_the_row_of_its_figures(parsed):
    pdf = Pdf().grid(100, ["Code|Limit|Min|Max", "T1|Hold time|\\13\\23|\\50\\60"], (60, 120, 300, 400, 500), step=45)
    pdf.text(136, 169, "Model A").text(136, 181, "Model B")
    assert texts(parsed(pdf).tables[0])[1:] == ["T1|Hold time Model A|13|50", "|Model B|23|60"]


def test_a_last_row_of_figures_with_words_stays_in_its_table(parsed):
    rows = ["Group|Size|Error", "All|2,500|2.7", "Men|1,200|3.9", "Women|1,300|3.7", "Half|At least 600|About 5.2"]
    assert texts(parsed(Pdf().rows(100, rows, rights=(300, 420))).tables[0])[-1] == rows[-1]


def test_a_ruled_footer_is_no_table(parsed):
    pdf = Pdf().prose(100).grid(HEIGHT - 50, ["Harbour report|2007|5"], (300, 440, 490, 520), step=16)
    assert parsed(pdf).tables == []


def test_a_page_number_below_a_wide_margin_is_furniture(parsed):
    pdf = Pdf()
    for number in range(11, 15):
        pdf.text(300, 150, str(number)).prose(180, lines=number - 7).page()
    assert "13" not in body(parsed(pdf))


def test_tight_letters_keep_their_narrow_spaces(read):
    pdf, x = Pdf(), 60
    pdf.canvas.setFont("Helvetica", 20)
    for word in ("Our", "reasons"):
        pdf.canvas.drawString(x, 600, word, charSpace=-0.6)
        x += pdf.canvas.stringWidth(word) - 0.6 * (len(word) - 1) + 2.6
    assert lines(read(pdf)) == ["Our reasons"]


def test_a_word_that_is_slanted_to_look_italic_keeps_its_space(read):
    pdf = Pdf()
    text = pdf.canvas.beginText()
    text.setFont("Helvetica", 14)
    text.setTextTransform(1, 0, 0.33, 1, 60, 600)
    text.textOut("Jones")
    pdf.canvas.drawText(text)
    pdf.text(60 + pdf.canvas.stringWidth("Jones ", "Helvetica", 14), HEIGHT - 600, "could not", 14)
    assert lines(read(pdf)) == ["Jones could not"]


def test_the_shrunk_spaces_of_a_crowded_line_are_kept(read):
    pdf, words = Pdf(), ["we", "have", "made", "one", "change"]
    spaced = " -155 ".join(f"({word})" for word in words)
    pdf.text(60, 100, "Findings").canvas.setFont("Times-Roman", 11)
    pdf.canvas.addLiteral(f"BT /F2 11 Tf 60 600 Td [{spaced}] TJ ET")
    assert lines(read(pdf))[1] == "we have made one change"


def block(text, x=0, y=0, confidence=None):
    return Draft("text", [Line(text, text, (x, y, x + 40, y + 10), 10, bold=False, confidence=confidence)])


def test_a_word_that_ocr_split_is_closed_up_by_the_real_text():
    title = block("M ost G overnm ents act", confidence=0.9)
    mend_split_words([DraftPage(None, [title, block("most governments act")], None)])
    assert title.lines[0].text == "Most Governments act"


def test_labels_that_lie_about_in_a_scan_are_scraps():
    labels = [block("CLOCK", 200 + 7 * number, 100 + 20 * number, 0.9) for number in range(5)]
    assert len(scattered([block("Timing", 50, 50, 0.9), *labels])) == 5


def test_the_boxes_and_wires_of_a_diagram_are_no_table(read):
    pdf = Pdf()
    pdf.canvas.rect(100, HEIGHT - 440, 360, 240)
    for step, label in enumerate(["CLOCK", "LATCH", "PORT", "BUS", "RAM", "ROM"]):
        x, y = 100 + 60 * step, 200 + 40 * step
        pdf.canvas.rect(x, HEIGHT - y - 40, 60, 40)
        pdf.canvas.line(x, HEIGHT - 200, x, HEIGHT - 440)
        pdf.text(x + 5, y + 22, label)
    pdf.text(105, 382, "READY").text(345, 222, "HOLD")
    assert "table" not in [draft.kind for draft in read(pdf)]


def test_a_japanese_unit_line_is_known():
    assert is_unit_line("(単位：百万円)")
