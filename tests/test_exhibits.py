"""Charts and tables between two rules, and lists that a parser misreads."""

import pytest

from ibid.ingest.drafts import Region
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import assess
from ibid.pdf.files import open_pdf
from ibid.pdf.page import read_page
from tests.support import HEIGHT, Pdf, body, texts

TITLE = "Most members walk to work"
ROWS = ["Region|Walk|Ride", "North|1,200|300", "South|2,400|700", "East|3,100|900", "West|1,700|200"]


@pytest.fixture
def read(write):
    """A page, with the regions that a parser is to have found on it."""

    def fused(pdf, *regions):
        with open_pdf(write("page.pdf", pdf.bytes())) as opened:
            page = read_page(opened, 1)
        given = [Region(kind=kind, bbox=page.frame.to_display(box)) for kind, box in regions]
        return fuse(page, assess(page), given, lambda _: "picture")

    return fused


def lines(page, *kinds):
    return [line.text for draft in page.drafts if not kinds or draft.kind in kinds for line in draft.lines]


def framed(*, beside=True):
    pdf = Pdf()
    for number in range(14 * beside):
        pdf.text(60, 130 + 15 * number, "the panel met in the spring and went on", 10)
    for y in (120, 330):
        pdf.canvas.line(250, HEIGHT - y, 540, HEIGHT - y)
    pdf.text(250, 138, TITLE, 13, bold=True).text(250, 153, "Share of members who say so", 9)
    return pdf.text(250, 305, "Source: A survey of members.", 8).text(250, 320, "THE INSTITUTE", 8, bold=True)


def with_bars(pdf):
    pdf.text(370, 180, "Walk", 9, bold=True).text(440, 180, "Ride", 9, bold=True)
    for y, name, left, right in ((200, "North", 54, 43), (240, "South", 38, 61)):
        for grey, x, width in ((0.6, 420 - 2 * left, 2 * left), (0.8, 420, 1.8 * right)):
            pdf.canvas.setFillGray(grey)
            pdf.canvas.rect(x, HEIGHT - y - 20, width, 20, stroke=0, fill=1)
        pdf.canvas.setFillGray(0)
        pdf.text(265, y + 13, name, 9).text(375, y + 13, f"{left}%", 9).text(445, y + 13, f"{right}%", 9)
    return pdf


def test_a_chart_between_rules_is_one_picture_with_all_its_labels(read):
    assert lines(read(with_bars(framed())), "image") == ["Walk Ride", "North 54% 43%", "South 38% 61%"]


def test_its_title_and_notes_stay_with_it(read):
    kinds = [draft.kind for draft in read(with_bars(framed())).drafts]
    assert kinds == ["text", "caption", "footnote", "image", "footnote", "footnote"]


def test_a_table_between_rules_takes_neither_the_text_beside_it_nor_its_subtitle(parse, write):
    pdf = framed().rows(175, ROWS, rights=(420, 520), left=250)
    (table,) = parse(write("file.pdf", pdf.bytes())).tables
    assert texts(table) == ROWS


def test_its_title_is_its_caption(parse, write):
    pdf = framed().rows(175, ROWS, rights=(420, 520), left=250)
    assert parse(write("file.pdf", pdf.bytes())).tables[0].caption == TITLE


def test_its_title_heads_no_section(read):
    pdf = framed().rows(175, ROWS, rights=(420, 520), left=250)
    assert lines(read(pdf, ("title", (250, 125, 540, 141))), "title") == []


def test_the_title_of_a_table_with_no_text_beside_it_stays_a_heading(read):
    pdf = framed(beside=False).rows(175, ROWS, rights=(420, 520), left=250)
    assert lines(read(pdf, ("title", (250, 125, 540, 141))), "title") == [TITLE]


def test_its_subtitle_is_no_heading(read):
    pdf = framed(beside=False).rows(175, ROWS, rights=(420, 520), left=250)
    assert lines(read(pdf, ("title", (250, 125, 540, 141)), ("title", (250, 144, 540, 156))), "title") == [TITLE]


def test_columns_between_rules_that_make_no_table_have_a_finding(read):
    pdf = framed()
    for number, name in enumerate(("Age", "Region", "Party", "Income", "School")):
        pdf.text(250, 180 + 20 * number, name, 9).text(400, 180 + 20 * number, "Census", 9)
    assert [found.gate for found in read(pdf).findings] == ["table-structure"]


def test_a_list_item_at_the_head_of_a_page_is_no_running_header(read):
    pdf = Pdf().text(60, 50, "• How do firms set their prices?").prose(100)
    assert lines(read(pdf, ("furniture", (55, 38, 300, 54)), ("text", (50, 88, 560, 145))), "furniture") == []


def test_a_name_in_a_list_of_credits_is_no_title(read):
    pdf = Pdf().text(60, 200, "Ann Lee, Design Director").text(60, 214, "Bo Marsh, Senior Editor")
    assert lines(read(pdf, ("title", (55, 190, 300, 203)), ("text", (55, 204, 300, 217))), "title") == []


def test_two_lists_with_leaders_side_by_side_are_not_read_across(read):
    pdf = Pdf()
    for number, name in enumerate(("Museum", "Harbour", "Market", "Garden")):
        pdf.text(200, 200 + 12 * number, f"{name}....................D{number}", align="right")
        pdf.text(204, 200 + 12 * number, f"Old {name}....................A{number}")
    assert [line.count("....D") + line.count("....A") for line in lines(read(pdf))] == [1] * 8


def test_an_entry_ends_with_its_square_of_the_map(read):
    pdf = Pdf()
    for number, name in enumerate(("Museum", "Harbour", "Market", "Garden")):
        pdf.text(200, 200 + 12 * number, f"{name}....................D{number}", align="right")
        pdf.text(204, 200 + 12 * number, "Shopping in the Old Town")
    assert lines(read(pdf)).count("Shopping in the Old Town") == 4


def test_a_bold_lead_that_ends_in_mid_word_is_no_heading(parse, write):
    pdf = Pdf().prose(100).text(55, 180, "The Harbour, the Old Town, the Hills, the Islands and the North-", bold=True)
    pdf.text(55, 193, "west Ann has lived in the city for twenty years and has written on it.").prose(230)
    assert [block.text for block in parse(write("file.pdf", pdf.bytes())).blocks if block.type == "heading"] == []


def test_grey_text_that_is_covered_and_printed_again_is_read(parse, write):
    pdf = Pdf().prose(100)
    pdf.canvas.setFillGray(0.6)
    pdf.text(60, 200, "Moderate")
    pdf.canvas.setFillGray(1)
    pdf.canvas.rect(55, HEIGHT - 205, 80, 20, stroke=0, fill=1)
    pdf.canvas.setFillGray(0.6)
    pdf.text(60, 200, "Moderate")
    assert body(parse(write("file.pdf", pdf.bytes()))).count("Moderate") == 1
