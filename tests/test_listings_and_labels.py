"""Listings, scraps that are read as text, and bold labels that are no headings."""

import pytest

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.ingest.layout.code import looks_like_code
from ibid.ingest.layout.survey import survey
from ibid.ingest.layout.unordered import unordered
from tests.support import HEIGHT, Pdf

PROMPT = [
    "Reply with little more than your minimum estimate",
    "Q: Which mill will make the most flour this winter",
    "A: The old mill",
    "Q: Which town will buy all that flour from them",
    "A: The new town",
]


@pytest.fixture
def parsed(parse, write):
    return lambda pdf: parse(write("file.pdf", pdf.bytes()))


def set_in(font, pdf, y, size=8):
    pdf.canvas.setFont(font, size)
    for number, line in enumerate(PROMPT):
        pdf.canvas.drawString(55, HEIGHT - y - 1.25 * size * number, line)
    return pdf


def of_type(document, kind):
    return [block.text for block in document.blocks if block.type == kind]


def block(x, y, text, height=10, confidence=None):
    return Draft("text", [Line(text, text, (x, y, x + 80, y + height), 10, False, confidence)])


def signs(drafts):
    return " ".join(fault for _, fault in unordered(drafts))


def test_a_monospace_listing_is_kept_line_by_line(parsed):
    pdf = set_in("Courier", Pdf().prose(100), 200).prose(300)
    assert of_type(parsed(pdf), "code") == ["\n".join(PROMPT)]


def test_proportional_type_is_no_listing(parsed):
    assert of_type(parsed(set_in("Helvetica", Pdf().prose(100), 200).prose(300)), "code") == []


def test_a_typewritten_page_is_no_listing(parsed):
    assert of_type(parsed(set_in("Courier", Pdf(), 200, size=12)), "code") == []


def test_pseudocode_looks_like_code():
    assert looks_like_code(["total ← 0", "for each item in the list do", "add it", "end for"])


@pytest.mark.parametrize(("right", "is_marked"), [("AB1{}", True), ("1{}", False)])
def test_rows_of_names_and_codes_are_marked_but_not_entries_and_their_pages(right, is_marked):
    rows = [part for n in range(9) for part in (block(50, 20 * n, "Harbour"), block(200, 20 * n, right.format(n)))]
    assert ("table" in signs(rows)) is is_marked


def test_rows_of_three_with_a_scrap_in_the_middle_are_marked():
    cells = ("Jane Doe", "54", "Head of the northern division")
    assert "table" in signs([block(100 * x, 40 * y, text) for y in range(4) for x, text in enumerate(cells)])


@pytest.mark.parametrize(("numbers", "is_marked"), [(range(1, 13), False), ([1, 7, 8, 2, 3, 9, 10, 4, 5, 6], True)])
def test_a_key_is_marked_when_it_is_out_of_order(numbers, is_marked):
    entries = [block(50, 20 * y, f"{number} Harbour........B2") for y, number in enumerate(numbers)]
    assert ("key" in signs(entries)) is is_marked


def test_a_pictured_diagram_that_is_read_from_side_to_side_is_marked():
    boxes = [block(x, y, "Send the form", 30, 0.9) for x, y in ((300, 0), (50, 10), (300, 50), (50, 60))]
    assert "diagram" in signs([*boxes, block(50, 300, "Real text")])


def test_a_handle_is_no_heading(parsed):
    pdf = Pdf().text(55, 80, "Results", 14, bold=True).prose(100).text(55, 200, "@millers", 14, bold=True).prose(220)
    assert of_type(parsed(pdf), "heading") == ["Results"]


def test_a_callout_that_ends_its_column_is_no_heading():
    def bold(x, y, text):
        return Draft("title", [Line(text, text, (x, y, x + 80, y + 12), 12, True)], page=1)

    drafts = [bold(50, 600, "ORDERS EVERY"), bold(50, 616, "SINGLE DAY"), bold(200, 70, "Results")]
    paragraphs = survey([DraftPage(None, drafts, None)], set())
    assert [paragraph.is_no_heading for paragraph in paragraphs.values()] == [True, True, False]
