import io

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from ibid.pdf.pictures import pages_with_boxes
from tests.support import HEIGHT, Pdf, body, rasterised, words_in
from tests.typeset import with_glyphs


def test_blocks_have_types_boxes_and_three_texts(parse, samples):
    document = parse(samples["en"])
    assert (document.parser.name, document.parser.tier) == ("mineru", "flash")
    block = next(block for block in document.blocks if "31,400" in block.text)
    assert (block.type, block.page, block.origin) == ("text", 2, "native")
    assert "\n" in block.raw and "\n" not in block.text and block.search.startswith("example pumps designs")
    assert words_in(samples["en"], 2, block.bbox).split() == block.text.split()


def test_running_headers_and_page_numbers_are_furniture(parse, samples):
    furniture = [(b.page, b.text) for b in parse(samples["zh"]).blocks if b.type == "furniture"]
    assert furniture == [
        (page, text) for page in range(2, 6) for text in ("示例电气股份有限公司2024年年度报告", str(page))
    ]


def test_headings_nest_by_their_numbers(parse, samples):
    paths = [[section.title for section in path] for path in parse(samples["zh"]).section_paths().values()]
    assert ["第二节 管理层讨论与分析", "二、风险因素"] in paths
    paths = [[section.number for section in path] for path in parse(samples["standard"]).section_paths().values()]
    assert ["5", "5.2", "5.2.1"] in paths and ["5", "5.3"] in paths


def test_numbered_headings_in_the_bodys_font_are_cut_from_the_text(parse, write):
    pdf = Pdf()
    lines = [
        "一、公司业务",
        "（一）主要产品",
        "公司生产的互感器用于电网、铁路和风电场，报告期内销量稳定增长，市场份额继续保持领先水平。",
        "（二）经营模式",
        "以销定产。",
        "二、行业情况",
        "风险提示：原材料涨价；竞争加剧。",
    ]
    for number, line in enumerate(lines):
        pdf.text(60, 150 + 15 * number, line)
    sections = parse(write("a.pdf", pdf.bytes())).sections
    assert [(s.level, s.title) for s in sections] == [
        (1, "一、公司业务"),
        (2, "（一）主要产品"),
        (2, "（二）经营模式"),
        (1, "二、行业情况"),
        (2, "风险提示"),
    ]


def test_bookmarks_make_headings_of_plain_lines(parse, write):
    pdf = Pdf().text(55, 120, "Our approach").prose(150).text(55, 240, "Water first").prose(270)
    for key, title, level in (("a", "Our approach", 0), ("b", "Water first", 1)):
        pdf.canvas.bookmarkPage(key)
        pdf.canvas.addOutlineEntry(title, key, level)
    assert [(s.level, s.title) for s in parse(write("a.pdf", pdf.bytes())).sections] == [
        (1, "Our approach"),
        (2, "Water first"),
    ]


def test_raised_and_lowered_text_stays_so(parse, write):
    pdf = Pdf().prose(100)
    text = pdf.canvas.beginText(55, HEIGHT - 200)
    for part, size, rise in (
        ("Fewer than 2", 10, 0),
        ("64", 6, 4),
        (" bits of CO", 10, 0),
        ("2", 6, -2),
        (" cost $1,200", 10, 0),
        ("3", 6, 4),
    ):
        text.setFont("Helvetica", size)
        text.setRise(rise)
        text.textOut(part)
    pdf.canvas.drawText(text)
    assert "Fewer than 2⁶⁴ bits of CO₂ cost $1,200³" in body(parse(write("a.pdf", pdf.bytes())))


def test_words_get_the_spaces_that_the_layer_lacks(parse, write):
    pdf, x = Pdf().prose(100), 55
    for word in ("Current", "transformers", "of", "class", "0.2"):
        pdf.text(x, 200, word)
        x += pdf.canvas.stringWidth(word, "Helvetica", 10) + 2.6
    assert "Current transformers of class 0.2" in body(parse(write("a.pdf", pdf.bytes())))


def test_text_that_cannot_be_seen_stays_out(parse, write):
    pdf = Pdf().prose(100).text(55, 320, "[Tiny_Field]", 1).text(55, 360, "Painted over")
    pdf.canvas.setFillGray(1)
    pdf.canvas.rect(50, HEIGHT - 365, 200, 20, stroke=0, fill=1)
    pdf.text(55, 200, "[White_Field]")
    pdf.canvas.setFillGray(0)
    pdf.canvas.rect(50, HEIGHT - 405, 200, 20, stroke=0, fill=1)
    pdf.canvas.setFillGray(1)
    pdf.text(55, 400, "White on black")
    pdf.canvas.setFillGray(0)
    path = pdf.canvas.beginPath()
    path.rect(50, HEIGHT - 92, 400, 1)
    pdf.canvas.clipPath(path, stroke=0)
    pdf.text(55, 100, "[Clipped_Field]")
    text = "".join(block.text for block in parse(write("a.pdf", pdf.bytes())).blocks)
    assert "Field" not in text and "Painted" not in text and "White on black" in text


def test_overprinted_characters_count_once(parse, write):
    pdf = Pdf().prose(100)
    for offset in (0, 0.3, 0.6):
        for number, character in enumerate("培训课程1100"):
            pdf.text(55 + 11 * min(number, 4) + 5.6 * max(number - 4, 0) + offset, 200 + offset, character)
    assert body(parse(write("a.pdf", pdf.bytes()))).replace(" ", "").endswith("培训课程1100")


def test_a_watermark_stays_out_of_the_text(parse, write):
    pdf = Pdf().prose(380, 8)
    pdf.canvas.translate(200, 330)
    pdf.canvas.rotate(40)
    pdf.canvas.setFillGray(0.8)
    pdf.text(0, HEIGHT, "CONFIDENTIAL", 40)
    document = parse(write("a.pdf", pdf.bytes()))
    assert [block.type for block in document.blocks if "CONFIDENTIAL" in block.text] == ["furniture"]
    assert body(document).count("The board met four times") == 7


def test_filled_form_fields_are_read(parse, write):
    pdf = Pdf().text(55, 200, "Supplier").text(55, 240, "Approved")
    pdf.canvas.acroForm.textfield(name="who", x=130, y=HEIGHT - 205, width=150, height=16, value="North Foundry")
    pdf.canvas.acroForm.checkbox(name="ok", x=130, y=HEIGHT - 243, size=12, checked=True)
    text = body(parse(write("a.pdf", pdf.bytes())))
    assert "North Foundry" in text and "☑" in text


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_is_on_its_words_on_a_rotated_and_cropped_page(parse, write, rotation):
    pdf = pdfium.PdfDocument(Pdf().text(300, 200, "Findable words").bytes())
    pdf[0].set_cropbox(100, 300, 560, 800)
    pdf[0].set_rotation(rotation)
    pdf.save(buffer := io.BytesIO())
    path = write("a.pdf", buffer.getvalue())
    (block,) = parse(path).blocks
    ink = np.array(rasterised(path)) < 128
    height, width = ink.shape
    x0, y0, x1, y1 = block.bbox
    assert block.text == "Findable words" and (x1 - x0) * (y1 - y0) < 0.01
    assert ink[int(y0 * height) : int(y1 * height) + 1, int(x0 * width) : int(x1 * width) + 1].sum() > 0.97 * ink.sum()


def test_chinese_without_an_embedded_font_is_read_and_drawn(parse, write):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    pdf = Pdf()
    pdf.canvas.setFont("STSong-Light", 14)
    pdf.canvas.drawString(60, 600, "营业收入同比增长")
    path = write("a.pdf", pdf.bytes())
    assert body(parse(path)) == "营业收入同比增长"
    assert (np.array(Image.open(io.BytesIO(pages_with_boxes(path, {1: []}, dpi=72)))) < 128).any()


def test_a_picture_is_a_file_with_its_caption_and_ornaments_and_copies_are_not(parse, write, stores):
    chart = Image.new("RGB", (300, 200), "white")
    ImageDraw.Draw(chart).pieslice((60, 10, 240, 190), 30, 300, fill="navy")
    pdf = Pdf().prose(100).picture(chart, 100, 200, 300, 200).text(100, 418, "Figure 1: Sales by region")
    pdf.picture(chart, 450, 500, 24, 16).page().prose(100).picture(chart, 100, 200, 300, 200)
    (picture,) = [block for block in parse(write("a.pdf", pdf.bytes())).blocks if block.type == "image"]
    assert (picture.page, picture.caption) == (1, "Figure 1: Sales by region")
    assert Image.open(io.BytesIO(stores[0].read(picture.image))).width > 400


def test_lists_and_code_survive(parse, write):
    pdf = (
        Pdf().prose(100).text(60, 180, "• Check the seals every week").text(60, 195, "• Replace the bearing every year")
    )
    pdf.canvas.setFont("Courier", 9)
    for number, line in enumerate(["struct {", "    uint8 major;", "    uint8 minor;", "} Version;"]):
        pdf.canvas.drawString(70, HEIGHT - 260 - 12 * number, line)
    document = parse(write("a.pdf", pdf.bytes()))
    assert "Replace the bearing" in " ".join(block.text for block in document.blocks if block.type == "list")
    assert "struct {\nuint8 major;\nuint8 minor;\n} Version;" in body(document)


@pytest.mark.parametrize("parser", ["mineru", "native"])
def test_two_columns_are_read_one_after_the_other(parse, write, parser):
    pdf = Pdf()
    for left, side in ((55, "left"), (310, "right")):
        for line in range(12):
            pdf.text(left, 150 + 13 * line, f"this is the {side} column and it runs on and on for")
    document = parse(write("a.pdf", pdf.bytes()), parser=parser)
    assert body(document).rindex("left") < body(document).index("right")
    assert not document.tables


def test_a_blank_page_is_no_fault(parse, write):
    document = parse(write("a.pdf", Pdf().prose(100).page().page().prose(100).bytes()))
    assert [page.blank for page in document.pages] == [False, True, False] and not document.findings


def test_a_sum_in_the_font_of_tex_is_no_letter(parse, write):
    pdf = with_glyphs([*"abcdefghijklmnopqrstuvwx"]).replace(b"/Courier/ToUnicode 6 0 R", b"/CMEX10")
    assert body(parse(write("a.pdf", pdf), parser="native")).count("∑") == 2
