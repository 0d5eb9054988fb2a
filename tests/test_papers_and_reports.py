"""Captions, headers, headings and records as papers and reports set them."""

import pytest

from ibid.ingest.drafts import Region
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import assess
from ibid.ingest.tables.margins import check_margins
from ibid.ingest.tables.unruled import unruled_grids
from ibid.ingest.tables.worded import worded_grids
from ibid.pdf.files import open_pdf
from ibid.pdf.geometry import Rule, Word
from ibid.pdf.page import read_page
from tests.support import HEIGHT, Pdf

ROWS = ["Alder|10.5|11.5|12.5", "Birch|20.5|21.5|22.5", "Cedar|30.5|31.5|32.5"]
TABLE = ["Tree|Low|Middle|High", *ROWS]
LINE = "The wind blows over the slopes for most of a year"


@pytest.fixture
def read(parse, write):
    return lambda pdf: parse(write("a.pdf", pdf.bytes()), parser="native")


@pytest.fixture
def fused(write):
    """The page's blocks, with a parser that gave these kinds and boxes, in this order."""

    def read(pdf, *found):
        with open_pdf(write("page.pdf", pdf.bytes())) as opened:
            page = read_page(opened, 1)
        regions = [Region(kind=kind, bbox=page.frame.to_display(box)) for kind, box in found]
        return fuse(page, assess(page), regions, lambda _: "picture").drafts

    return read


def ruled(pdf, levels, left=55, right=525):
    for y in levels:
        pdf.canvas.line(left, HEIGHT - y, right, HEIGHT - y)
    return pdf


def messages(document):
    return " ".join(finding.message for finding in document.findings)


def test_a_caption_between_tables_is_the_upper_ones_when_the_lower_has_its_own_under_it(read):
    pdf = Pdf().grid(100, TABLE, (60, 180, 300, 420, 520), 20).text(60, 202, "Table 1: Heights.")
    pdf.grid(212, TABLE, (60, 180, 300, 420, 520), 20).text(60, 314, "Table 2: Widths.")
    assert [table.caption for table in read(pdf).tables] == ["Table 1: Heights.", "Table 2: Widths."]


def test_a_name_half_way_up_a_header_shows_that_the_lower_ones_are_a_group(read):
    pdf = Pdf().text(288, 200, "Site", 9, align="centre").text(440, 206, "Overall", 9, align="right")
    pdf.text(60, 206, "Tree", 9).rows(212, ["|East|West|Core"], (250, 298, 346))
    pdf.rows(230, [f"{row}|40.5" for row in ROWS], (250, 298, 346, 440))
    assert read(pdf).tables[0].columns == ["Tree", "Site / East", "Site / West", "Site / Core", "Overall"]


def test_labels_inside_the_rules_that_are_in_no_cell_are_a_finding(read):
    pdf = Pdf().rows(200, ["Tree|Low|Middle|High", *ROWS, "Elm|1.5|2.5|3.5", *ROWS, "Fir|4.5|5.5|6.5"], left=170)
    pdf.text(60, 237, "Hardwood", 9).text(60, 297, "Softwood", 9)
    assert "such as 'Hardwood'" in messages(read(ruled(pdf, (189, 204, 265, 326))))


def test_a_table_that_starts_with_the_rest_of_a_row_has_no_header_and_a_finding(read):
    rest = "\\".join([LINE.lower()] * 8)
    document = read(Pdf().grid(60, [f"||{rest}", "2.|Birch|It is felled."], (60, 100, 200, 520), 110))
    assert document.tables[0].header_rows == 0
    assert "the rest of one on the page before" in messages(document)


@pytest.mark.parametrize(("name", "doubted"), [("10.5\\20.5", True), ("2020.12.31", False), ("0.5 to 1.5", False)])
def test_several_figures_as_a_columns_name_are_a_finding(read, name, doubted):
    document = read(Pdf().grid(200, [f"Tree|{name}|High", "Alder|1.5|2.5", "Birch|3.5|4.5"]))
    assert ("run into the header" in messages(document)) == doubted


def test_names_of_very_unlike_sizes_across_a_rule_are_no_table():
    words = [Word("Large", 50, 283, 250, 440, 150), Word("Small", 400, 318, 470, 340, 22)]
    words += [Word("line", 400, y, 470, y + 22, 22) for y in (360, 402, 444)]
    rules = [Rule(y, 0, 595) for y in (264, 350, 595)]
    assert worded_grids(words, rules, ()) == []


def test_a_numbered_heading_keeps_the_line_that_hangs_under_its_title(fused):
    pdf = Pdf().text(55, 200, "2.3", 11, bold=True).text(80, 200, "Growth on the Northern", 11, bold=True)
    pdf.text(80, 213, "Slopes", 11, bold=True).prose(235)
    heading, _ = fused(
        pdf, ("title", (55, 190, 300, 203)), ("text", (55, 204, 300, 216)), ("text", (50, 225, 560, 280))
    )
    assert (heading.kind, len(heading.lines)) == ("title", 2)


def test_a_bold_sentence_is_no_heading_where_a_parser_cuts_off_its_last_line(fused):
    pdf = Pdf()
    for number, line in enumerate([LINE, LINE.lower(), "(Northern Slopes) Order 2014."]):
        pdf.text(55, 200 + 13 * number, line, bold=True)
    drafts = fused(pdf, ("title", (50, 190, 400, 216)), ("text", (50, 217, 400, 230)))
    assert [(draft.kind, len(draft.lines)) for draft in drafts] == [("text", 3)]


def test_a_table_at_the_head_of_the_second_column_is_read_after_the_first(fused):
    pdf = Pdf().prose(100).rows(175, TABLE, (430, 480, 530), left=320)
    for x, top in ((55, 185), (320, 260)):
        for number in range(10):
            pdf.text(x, top + 13 * number, f"{LINE}.", 9)
    drafts = fused(pdf, ("text", (50, 90, 560, 145)), ("text", (50, 175, 290, 310)), ("text", (315, 250, 560, 385)))
    assert [draft.kind for draft in drafts] == ["text", "text", "table", "text"]


def test_records_under_the_same_row_of_names_are_read_one_by_one(fused):
    pdf, found = Pdf(), []
    for x, name in ((55, "Activity"), (320, "Rule")):
        for y, tree in ((200, "Alder"), (320, "Birch")):
            pdf.text(x, y, name, 14).text(x, y + 25, f"{tree}: {LINE}", 9)
            for step in (36, 47, 58):
                pdf.text(x, y + step, f"{LINE.lower()}.", 9)
            found += [("title", (x, y - 14, x + 240, y + 4)), ("text", (x, y + 15, x + 240, y + 62))]
    openings = [draft.lines[0].text.split()[0] for draft in fused(pdf, *found)]
    assert openings == ["Activity", "Alder:", "Rule", "Alder:", "Activity", "Birch:", "Rule", "Birch:"]


def test_item_numbers_without_their_text_are_a_finding(read):
    pdf = Pdf().prose(100)
    for number in (1, 2, 3):
        pdf.text(55, 200 + 40 * number, f"{number}.")
    assert "3 bullets or item numbers are parted" in messages(read(pdf.prose(400)))


def test_rows_of_words_under_the_headers_rule_are_not_part_of_its_names(read):
    pdf = Pdf().text(60, 200, "Trait", 9, bold=True)
    for x, name in ((380, "Alder"), (450, "Birch"), (520, "Cedar")):
        pdf.text(x, 200, name, 9, bold=True, align="right")
    pdf.rows(216, ["Soil|Wet|Dry|Thin", "Leaf|Round|Oval|Needle", "Height|1.5|2.5|3.5", "Width|4.5|5.5|6.5"], step=12)
    (table,) = read(ruled(pdf, (189, 205, 258))).tables
    assert [row[1].text for row in table.rows] == ["Alder", "Wet", "Round", "1.5", "4.5"]


def test_a_side_menu_is_a_list_that_starts_no_section(read):
    pdf = Pdf()
    for number, entry in enumerate(["Home", "News", "Trees", "Soils", "Maps", "Tips", "Tools", "Help", "Jobs", "Shop"]):
        pdf.text(40, 105 + 21 * number, entry, 8, bold=True)
    for top in (100, 175, 250):
        for number in range(3):
            pdf.text(200, top + 12 * number, f"{LINE}, and then it stops.")
    assert [block.type for block in read(pdf).blocks if "Shop" in block.text] == ["list"]


def test_a_sentence_that_runs_out_of_a_tables_last_row_is_a_finding(write):
    pdf = Pdf().rows(200, [*TABLE, f"{LINE} and over the|4.5|5.5|6.5"]).text(60, 271, "valley under them.", 9)
    with open_pdf(write("page.pdf", pdf.bytes())) as opened:
        page = read_page(opened, 1)
    rest = [word for word in page.words if word.y > 264]
    grids = unruled_grids([word for word in page.words if word not in rest], [], [])
    (found,) = check_margins(page, grids, rest)
    assert "goes on with 'valley under them.'" in found.message


def test_a_short_word_among_slightly_spaced_capitals_keeps_its_spaces(read):
    pdf, x = Pdf().prose(300), 55
    for letter, gap in zip("TREEONHILL", (0.5, 0.5, 0.1, 3.7, 0.65, 3.0, 0.5, 0.5, 0.5, 0), strict=True):
        pdf.text(x, 200, letter)
        x += pdf.canvas.stringWidth(letter, "Helvetica", 10) + gap
    assert read(pdf).blocks[0].text == "TREE ON HILL"
