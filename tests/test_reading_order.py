import random
import textwrap

import pytest
from PIL import Image

from ibid.ingest.drafts import Region
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import assess, rubbish
from ibid.ingest.parsers.mineru import LocalMinerU
from ibid.pdf.files import open_pdf
from ibid.pdf.page import read_page
from tests.support import HEIGHT, PROSE, WIDTH, Pdf, body, rasterised

NAMES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy"]


def sentence(name):
    return (
        f"{name} grows slowly on the northern slopes, where the soil is thin and the wind blows for most of the year."
    )


def paragraph(pdf, x, y, text, letters=44, size=10, indent=0):
    """Sets the text ragged right, and gives the height of the line after it."""
    for number, line in enumerate(textwrap.wrap(text, letters)):
        pdf.text(x + (indent if number else 0), y, line, size)
        y += 1.2 * size
    return y


def column(pdf, x, y, names, letters=44, **options):
    for name in names:
        y = paragraph(pdf, x, y, sentence(name), letters, **options) + 8
    return y


def blocks(document, kind="text"):
    return [block.text for block in document.blocks if block.type == kind]


def gates(document):
    return [finding.gate for finding in document.findings]


@pytest.fixture
def own(parse, write):
    return lambda pdf: parse(write("page.pdf", pdf.bytes()), parser="native")


@pytest.fixture
def fused(write):
    """The page as read with a parser that gave these boxes, in this order."""

    def read(pdf, *boxes, kinds=()):
        with open_pdf(write("page.pdf", pdf.bytes())) as opened:
            page = read_page(opened, 1)
        regions = [Region(kind="text", bbox=page.frame.to_display(box)) for box in boxes]
        regions[: len(kinds)] = [r.model_copy(update={"kind": k}) for r, k in zip(regions, kinds, strict=False)]
        return fuse(page, assess(page), regions, lambda _: "picture")

    return read


def openings(page):
    return [draft.lines[0].text.split()[0] for draft in page.drafts if draft.lines]


@pytest.mark.parametrize("seed", range(8))
def test_columns_are_read_down_whatever_their_number_and_baselines(own, seed):
    chance, pdf = random.Random(seed), Pdf()
    count = chance.choice([2, 3])
    for number in range(count):
        top = 150 + number * chance.uniform(5, 9)
        column(pdf, 50 + number * 500 / count, top, NAMES[3 * number : 3 * number + 3], 96 // count)
    assert blocks(own(pdf)) == [sentence(name) for name in NAMES[: 3 * count]]


def test_a_caption_across_the_columns_parts_those_above_from_those_below(own):
    pdf = Pdf().text(50, 260, f"Figure 1. {PROSE}", 9)
    for x, y, names in [(50, 150, NAMES[:2]), (300, 156, NAMES[2:4]), (50, 290, NAMES[4:6]), (300, 296, NAMES[6:8])]:
        column(pdf, x, y, names)
    assert [text.split()[0] for text in blocks(own(pdf))] == [*NAMES[:4], "Figure", *NAMES[4:8]]


def test_a_hanging_indent_does_not_close_the_gutter(own):
    pdf = Pdf()
    column(pdf, 50, 150, NAMES[:2], 52, indent=10)
    column(pdf, 305, 150, NAMES[2:4], 52, indent=10)
    assert blocks(own(pdf)) == [sentence(name) for name in NAMES[:4]]


def test_a_paragraph_that_wraps_around_a_sidebar_stays_whole(own):
    pdf = Pdf().text(50, 150, PROSE).text(50, 162, PROSE.lower())
    paragraph(pdf, 50, 174, sentence("and alder"))
    paragraph(pdf, 330, 180, sentence("Birch"), size=8)
    assert blocks(own(pdf)) == [f"{PROSE} {PROSE.lower()} {sentence('and alder')}", sentence("Birch")]


def test_terms_are_read_across_to_their_meanings(own):
    pdf = Pdf()
    for number, name in enumerate(NAMES[:2]):
        paragraph(pdf.text(50, 150 + 50 * number, f"Tree {name}"), 200, 150 + 50 * number, sentence(name))
    assert " ".join(body(own(pdf)).split()) == " ".join(f"Tree {name} {sentence(name)}" for name in NAMES[:2])


def test_a_footnote_does_not_cut_the_sentence_that_runs_into_the_next_column(own):
    pdf = Pdf().text(50, 720, "1 Measured in the spring.", 7)
    for number in range(3):
        pdf.text(50, 660 + 12 * number, "the survey of the valley and of its slopes goes on")
    paragraph(pdf, 310, 660, sentence("until the alder"))
    assert [text.split()[0] for text in blocks(own(pdf))] == ["the", "until", "1"]


def two_columns():
    pdf = Pdf()
    column(pdf, 50, 150, NAMES[:2])
    column(pdf, 300, 160, NAMES[2:4])
    return pdf, [(45, 140, 290, 180), (45, 184, 290, 224), (295, 150, 550, 190), (295, 194, 550, 234)]


def test_a_parser_that_interleaves_columns_gives_way(fused):
    pdf, (first, second, third, fourth) = two_columns()
    page = fused(pdf, first, third, second, fourth)
    assert openings(page) == NAMES[:4]
    assert page.page.parser.name == "native"


def test_a_parser_that_reads_across_the_gutter_gives_way(fused):
    assert openings(fused(two_columns()[0], (45, 140, 550, 234))) == NAMES[:4]


def test_a_parser_that_reads_well_is_kept_without_a_finding(fused):
    pdf, boxes = two_columns()
    page = fused(pdf, *boxes)
    assert page.page.parser is None
    assert page.findings == []


def test_a_paragraph_that_the_parser_cut_in_mid_sentence_is_one_block(fused):
    page = fused(Pdf().text(50, 150, PROSE).text(50, 162, "and adjourned."), (45, 140, 590, 153), (45, 154, 590, 166))
    assert len(page.drafts) == 1


def test_scraps_that_no_order_explains_give_a_warning(own):
    chance, pdf = random.Random(1), Pdf()
    for row in range(6):
        for place in range(3):
            pdf.text(50 + 170 * place + chance.uniform(0, 120), 150 + 70 * row, chance.choice(NAMES))
    assert "reading-order" in gates(own(pdf))


def test_a_chart_drawn_as_shapes_keeps_its_labels(own):
    pdf = Pdf().prose(100)
    for number, value in enumerate([62, 48, 35]):
        pdf.canvas.rect(130, HEIGHT - 224 - 30 * number, 3 * value, 18, stroke=0, fill=1)
        pdf.text(90, 220 + 30 * number, NAMES[number]).text(135 + 3 * value, 220 + 30 * number, str(value))
    assert blocks(own(pdf), "image") == ["Alder 62\nBirch 48\nCedar 35"]


def test_a_short_text_on_the_pages_background_is_no_label_of_it(fused):
    pdf = Pdf().picture(Image.new("RGB", (90, 90), "ivory"), 0, 0, WIDTH, HEIGHT).prose(150).text(60, 400, "Ask us")
    page = fused(pdf, (0, 0, WIDTH, HEIGHT), (50, 140, 590, 195), kinds=["image"])
    assert [draft.lines[0].text for draft in page.drafts if draft.kind == "text"] == [PROSE, "Ask us"]


@pytest.mark.parametrize("figures", [["1,25", "1,12"], ["125", "112"], ["2019"]])
def test_figures_in_the_last_row_are_no_page_numbers(own, figures):
    pdf = Pdf().prose(100).rows(790, ["|".join(["Earnings per share", *figures])])
    assert blocks(own(pdf), "furniture") == []


def test_a_number_alone_at_the_foot_is_a_page_number(own):
    assert blocks(own(Pdf().prose(100).text(290, 800, "17")), "furniture") == ["17"]


def test_a_line_at_the_top_of_a_lone_page_is_content(parse, write):
    pdf = Pdf().text(55, 30, "Invoice 4711 of 3 March", 8).prose(200)
    assert "Invoice 4711" in body(parse(write("page.pdf", pdf.bytes())))


def test_a_header_that_changes_beside_the_page_number_is_furniture(own):
    pdf = Pdf()
    for number, name in enumerate(NAMES[:3], 1):
        pdf.text(55, 40, name, 9).text(530, 40, str(number), 9).prose(150).page()
    assert blocks(own(pdf), "furniture") == ["Alder", "1", "Birch", "2", "Cedar", "3"]


@pytest.fixture
def asked(monkeypatch):
    """The pages that flash is given."""
    numbers = []
    monkeypatch.setattr(LocalMinerU, "regions", lambda _, __, pages: numbers.extend(pages) or [[] for _ in pages])
    return numbers


def test_flash_is_spared_a_plain_page_and_given_the_others(parse, write, asked):
    pdf = Pdf().prose(150).page().prose(150).rows(260, ["Sales|10|20", "Costs|4|5", "Profit|6|15"]).page()
    column(pdf, 50, 150, NAMES[:2])
    column(pdf, 300, 160, NAMES[2:4])
    pdf.page().prose(150).text(200, 260, "y = a + b")
    document = parse(write("report.pdf", pdf.bytes()), tier="flash")
    assert asked == [1, 3, 4]
    assert document.pages[1].parser.name == "native"


def test_a_tick_is_no_formula_for_flash_to_find(parse, write, asked):
    pdf = Pdf().prose(150).page().prose(150).text(55, 260, "□适用 √不适用")
    pdf.page().prose(150).text(55, 260, "标准误差为σ/√n")
    parse(write("report.pdf", pdf.bytes()), tier="flash")
    assert asked == [1, 3]


def test_a_scan_is_not_given_to_flash(parse, write, asked):
    scan = rasterised(Pdf().prose(150, 1).bytes())
    document = parse(write("scan.pdf", Pdf().picture(scan, 0, 0, WIDTH, HEIGHT).bytes()), tier="flash")
    assert document.blocks[0].origin == "ocr"
    assert asked == []


def test_a_chinese_paragraph_is_whole_where_it_is_spaced_wider_than_the_lines_before_it(own):
    sentence = "本公司出于战略目的而计划长期持有这些投资，" * 4 + "因此不再出售。"
    pdf = Pdf().text(55, 150, "其他说明：", 10).text(55, 163, "无变动。", 10)
    for line, start in enumerate(range(0, len(sentence), 40)):
        pdf.text(55, 176 + 21 * line, sentence[start : start + 40], 10)
    assert sentence in blocks(own(pdf), "text")


def test_a_capitalised_line_above_a_paragraph_is_a_heading_without_a_parser(own):
    pdf = Pdf().prose(150).text(55, 225, "Income Taxes").prose(245)
    assert blocks(own(pdf), "heading") == ["Income Taxes"]


def test_letter_spacing_does_not_split_words(own):
    pdf = Pdf().prose(200)
    pdf.canvas.drawString(55, HEIGHT - 150, "ANNUAL REVIEW OF SALES", charSpace=2.4)
    assert body(own(pdf)).startswith("ANNUAL REVIEW OF SALES")


@pytest.mark.parametrize(
    ("printed", "read"),
    [("Changes in Equit y", "Changes in Equity"), ("Terms as set out", "Terms as set out"), ("a rise", "a rise")],
)
def test_a_split_word_is_closed_up_only_where_its_pieces_are_no_words(own, printed, read):
    usual = "Claims arise on equity as each asset is set aside."
    pdf = Pdf().text(55, 150, usual).text(55, 200, usual).text(55, 250, printed)
    assert body(own(pdf)).endswith(read)


def test_check_boxes_without_a_code_are_no_rubbish():
    assert rubbish("\x84 Yes\n\x84 No\n\x84 Perhaps\n\x84 Never") == 0


def test_words_without_codes_are_rubbish():
    assert rubbish("\x84\x85\x86 \x87\x88") == 5


def test_a_drop_cap_starts_its_word(own):
    pdf = Pdf().text(50, 174, "T", 44)
    paragraph(pdf, 80, 150, sentence("he alder"))
    assert blocks(own(pdf)) == [sentence("The alder")]


def test_an_accent_drawn_apart_is_put_on_its_letter(own):
    pdf = Pdf().text(55, 150, "Herr Muller wrote the report.").text(86.6, 150, "¨")
    assert body(own(pdf)) == "Herr Müller wrote the report."


def test_a_sentence_is_whole_where_its_line_widens_before_a_name(fused):
    pdf = Pdf().text(50, 186, f"Alder. {PROSE}")
    for number in range(3):
        pdf.text(50, 150 + 12 * number, "the survey of the valley goes on to the")
    paragraph(pdf, 330, 140, sentence("Birch"), size=8)
    page = fused(pdf, (45, 140, 290, 178), (325, 130, 590, 170), (45, 179, 590, 190))
    assert page.drafts[openings(page).index("the")].lines[-1].text.startswith("Alder.")


def test_a_title_printed_as_a_strip_of_picture_is_read(own):
    strip = rasterised(Pdf().text(55, 120, "Trade between the regions grew", 16, bold=True).bytes(), dpi=288)
    pdf = Pdf().picture(strip.crop((200, 410, 1240, 505)), 50, 102, 260, 24).prose(160)
    assert blocks(own(pdf), "heading") == ["Trade between the regions grew"]


def test_striped_rows_that_the_parser_took_for_a_picture_are_none(fused):
    pdf = Pdf().prose(100).rows(200, ["Cash|132", "Stock|140", "Loans|272", "Goodwill|193"])
    assert "image" not in [draft.kind for draft in fused(pdf, (50, 185, 400, 255), kinds=["image"]).drafts]


def test_loosely_justified_columns_part_at_a_gutter_as_narrow_as_their_spaces(own):
    pdf = Pdf()
    for left, name in ((60, "Gorse"), (219, "Heather")):
        for row, line in enumerate(textwrap.wrap(f"{sentence(name)} {sentence(name)}", 27)):
            spaces = (150 - pdf.canvas.stringWidth(line, "Helvetica", 10)) / max(line.count(" "), 1)
            pdf.canvas.setFont("Helvetica", 10)
            pdf.canvas.drawString(left, HEIGHT - 100 - 12 * row, line, wordSpace=min(spaces, 11))
    assert " ".join(body(own(pdf)).split()) == " ".join(map(sentence, ["Gorse", "Gorse", "Heather", "Heather"]))
