"""Strikes, scripts, symbol fonts and hiding, in Office files and web pages."""

import docx
import pptx
import pytest
import xlwt
from docx.enum.style import WD_STYLE_TYPE

from ibid.text.export import records
from tests.offices import saved, workbook
from tests.support import body, texts


def fee_cell(parse, write, fill):
    def sheet_of(book):
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Item", "Pump", "Valve"])
        sheet.write_column(0, 1, ["Fee", None, 7])
        fill(sheet, book.add_format)

    return parse(write("a.xlsx", workbook(sheet_of))).tables[0].rows[1][1]


def test_a_struck_run_of_a_cell_does_not_join_its_replacement(parse, write):
    cell = fee_cell(
        parse, write, lambda sheet, font: sheet.write_rich_string("B2", font({"font_strikeout": 1}), "40", "55")
    )
    assert (cell.text, cell.value) == ("~~40~~55", 55)


def test_a_struck_number_gives_its_cell_no_value(parse, write):
    cell = fee_cell(parse, write, lambda sheet, font: sheet.write("B2", 40, font({"font_strikeout": 1})))
    assert (cell.text, cell.value) == ("~~40~~", None)


@pytest.mark.parametrize(
    ("before", "font", "run", "text"),
    [
        ("5 m", {"font_script": 1}, "2", "5 m²"),
        ("Net", {"font_script": 1}, " (c)", "Net ⁽ᶜ⁾"),
        ("5 k", {"font_name": "Symbol"}, "W", "5 kΩ"),
        ("a", {"bold": 1}, " b", "a b"),
    ],
)
def test_a_run_of_a_cell_is_read_as_its_font_shows_it(parse, write, before, font, run, text):
    assert (
        fee_cell(parse, write, lambda sheet, made: sheet.write_rich_string("B2", before, made(font), run)).text == text
    )


def test_a_raised_mark_does_not_join_its_number(parse, write):
    cell = fee_cell(
        parse, write, lambda sheet, font: sheet.write_rich_string("B2", "120", font({"font_script": 1}), "1")
    )
    assert cell.value == 120


def test_a_cell_in_wingdings_is_its_sign(parse, write):
    assert (
        fee_cell(parse, write, lambda sheet, font: sheet.write("B2", "ü", font({"font_name": "Wingdings"}))).text == "✓"
    )


def test_an_old_workbook_keeps_its_strikes(parse, write):
    sheet = (book := xlwt.Workbook()).add_sheet("Fees")
    for row, label in enumerate(["Item", "Pump", "Valve"]):
        sheet.write(row, 0, label)
    sheet.write(0, 1, "Fee")
    sheet.write_rich_text(1, 1, [("40", xlwt.easyfont("struck_out on")), ("55", xlwt.easyfont(""))])
    sheet.write(2, 1, 7, xlwt.easyxf("font: struck_out on"))
    assert texts(parse(write("a.xls", saved(book.save))).tables[0])[1:] == ["Pump|~~40~~55", "Valve|~~7~~"]


@pytest.mark.parametrize("in_table", [False, True])
@pytest.mark.parametrize("by_style", [False, True])
@pytest.mark.parametrize(
    ("effect", "text"), [("strike", "No ~~4~~5"), ("double_strike", "No ~~4~~5"), ("superscript", "No ⁴5")]
)
def test_a_struck_or_raised_run_in_word_does_not_join_the_next(parse, write, in_table, by_style, effect, text):
    document = docx.Document()
    if in_table:
        table = document.add_table(2, 2)
        table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 0).text = "Item", "Berth", "Pump"
    paragraph = table.cell(1, 1).paragraphs[0] if in_table else document.add_paragraph()
    _, run, _ = map(paragraph.add_run, ("No ", "4", "5"))
    if by_style:
        run.style = document.styles.add_style("Marked", WD_STYLE_TYPE.CHARACTER)
    setattr((run.style if by_style else run).font, effect, True)
    read = parse(write("a.docx", saved(document.save)))
    assert (read.tables[0].rows[1][1].text if in_table else body(read)) == text


def test_a_raised_mark_on_a_slide_does_not_join_its_number(parse, write):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[6])
    paragraph = slide.shapes.add_textbox(0, 0, 900_000, 900_000).text_frame.paragraphs[0]
    paragraph.add_run().text = "Total 120"
    (mark := paragraph.add_run()).text = "1"
    mark.font._element.set("baseline", "30000")
    assert body(parse(write("a.pptx", saved(deck.save)))) == "Total 120¹"


@pytest.fixture
def slide_with_hidden_shape(parse, write):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[6])
    for text, hidden in (("Kept", "0"), ("Draft", "1")):
        box = slide.shapes.add_textbox(0, 0, 900_000, 900_000)
        box.text = text
        box.element.nvSpPr.cNvPr.set("hidden", hidden)
    return parse(write("a.pptx", saved(deck.save)))


def test_a_hidden_shape_is_left_out(slide_with_hidden_shape):
    assert body(slide_with_hidden_shape) == "Kept"


def test_a_hidden_shape_is_a_finding(slide_with_hidden_shape):
    assert [finding.gate for finding in slide_with_hidden_shape.findings] == ["left-out"]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<style>.old{text-decoration:line-through}</style><p><span class=old>12</span>15", "~~12~~15"),
        ("<style>del{text-decoration:line-through}</style><p><del><s>1</s><b>2</b></del>15", "~~12~~15"),
        ("<p>30 <font face=Symbol>m</font>m", "30 μm"),
        ("<p><span style=\"font-family:'Wingdings 2', serif\">R</span> Yes", "☑ Yes"),
        ("<p style='font-family:Symbol'>m<span style='font:7pt Arial'>m</span>", "μm"),
        ("<p><font face=Symbol>&nbsp;</font>500", "500"),
        ("<p><input type=checkbox checked>Yes <input type=checkbox>No", "☒ Yes ☐ No"),
        ("<p>Kept<span style='opacity:0'>Draft</span>", "Kept"),
        ("<p style='opacity:0.5'>Kept", "Kept"),
        ("<p style='opacity:0;animation:appear 1s forwards'>Kept", "Kept"),
        ("<p style='font-size:0px'>Draft<b style='font-size:2em'>Draft</b><b style='font-size:9pt'>Kept</b>", "Kept"),
    ],
)
def test_a_web_page_is_read_as_its_styles_show_it(parse, write, page, text):
    assert body(parse(write("a.html", page))) == text


def test_a_struck_row_is_marked_in_each_cell(parse, write):
    page = "<table><tr><th>Item<th>Fee<tr style='text-decoration:line-through'><td>Pump<td>40<tr><td>Valve<td>55"
    assert texts(parse(write("a.html", page)).tables[0])[1:] == ["~~Pump~~|~~40~~", "Valve|55"]


def test_hidden_html_in_markdown_is_a_finding(parse, write):
    document = parse(write("a.md", "Kept\n\n<p hidden>Draft</p>\n"))
    assert [finding.gate for finding in document.findings] == ["left-out"]


def test_a_telephone_number_in_groups_of_three_is_exported_as_text(parse, write):
    table = parse(write("a.csv", "Name,Phone,Change\nAna,+34 612 345 678,+12 345 678\nLuz,,+1 000 000\n")).tables[0]
    assert records(table)[0] == {"Name": "Ana", "Phone": "+34 612 345 678", "Change": 12_345_678}
