"""Word and PowerPoint files are read as they are shown."""

import re

import pytest

from tests import word_files as files
from tests.offices import zipped
from tests.support import body, texts
from tests.word_files import (
    chart,
    check_box,
    control,
    drawn,
    font,
    form_field,
    numbers,
    own_format,
    paragraph,
    run,
    series,
    shape,
    slide,
    style,
    table,
    text_box,
    word,
)

HIDE, SHOW = "<w:vanish/>", '<w:vanish w:val="0"/>'
STYLES = (
    style("Secret", "character", HIDE)
    + style("Guidance", "paragraph", HIDE)
    + style("Hint", "paragraph", based_on="Guidance")
    + style("Twice", "paragraph", HIDE, based_on="Guidance")
    + style("Answer", "paragraph", SHOW, based_on="Guidance")
    + style("Loop", "paragraph", based_on="Loop")
    + style("Workings", "table", HIDE)
    + style("Greek", "character", font("Symbol"))
    + style("Formula", "paragraph", font("Symbol"))
    + style("Lemma", "paragraph", based_on="Formula")
)
SECRET = '<w:rStyle w:val="Secret"/>'
LOADS = table(["Axle", "Load"], ["Front", "640"])
LOAD_ROWS = ["Axle|Load", "Front|640"]
SHARES = series(numbers([0.25, 0.625], "0.0%"))
SHARE_ROWS = ["|Share", "North|25%", "South|62.5%"]
NUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'


def numbering(form, label, properties=""):
    return (
        f'<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="{form}"/><w:lvlText w:val="{label}"/>'
        f'<w:rPr>{properties}</w:rPr></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    )


def gates(document):
    return [finding.gate for finding in document.findings]


def tables(document):
    return [texts(found) for found in document.tables]


@pytest.fixture
def read(parse, write):
    return lambda content: parse(write("a.docx" if b"word/document" in content else "a.pptx", content))


@pytest.fixture(params=[files.word_with, files.slide_with], ids=["docx", "pptx"])
def read_figure(request, read):
    return lambda figure: read(request.param(figure))


BOXES = {
    "ticked control": (check_box(1, run("☒")), "☒"),
    "clear control": (check_box(0, run("☐")), "☐"),
    "control with only a state": (check_box("true", ""), "☒"),
    "control in Wingdings": (check_box(1, '<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>'), "☑"),
    "ticked field": (form_field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
    "field ticked by default": (form_field('<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒"),
    "cleared field": (form_field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"),
    "emoji": (f"<w:r>{files.alternatives('', '<w:t>✅</w:t>')}</w:r>", "✅"),
}


@pytest.mark.parametrize(("box", "sign"), BOXES.values(), ids=BOXES)
def test_a_check_box_in_a_paragraph_keeps_its_state(read, box, sign):
    assert body(read(word(paragraph(box, " Sealed")))) == f"{sign} Sealed"


@pytest.mark.parametrize(("box", "sign"), BOXES.values(), ids=BOXES)
def test_a_check_box_in_a_table_keeps_its_state(read, box, sign):
    content = word(table(["Part", "State"], ["Hatch", paragraph(box, " Sealed")]))
    assert tables(read(content)) == [["Part|State", f"Hatch|{sign} Sealed"]]


def test_a_check_box_that_is_a_whole_cell_keeps_its_column(read):
    cell = f"<w:tc>{paragraph('☒')}</w:tc>"
    content = word(table(["Part", "Yes", "No"], ["Hatch", "☒", "☐"]).replace(cell, check_box(1, cell)))
    assert tables(read(content)) == [["Part|Yes|No", "Hatch|☒|☐"]]


def test_a_check_box_that_shows_another_state_than_it_stores_is_a_finding(read):
    assert gates(read(word(paragraph(check_box(1, run("☐")), " Sealed")))) == ["check-box-state"]


def test_a_drop_down_field_gives_its_chosen_entry(read):
    entries = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="low"/><w:listEntry w:val="high"/></w:ddList>'
    assert body(read(word(paragraph("Risk: ", form_field(entries, "FORMDROPDOWN"))))) == "Risk: high"


def test_a_bullet_that_is_a_box_is_kept(read):
    bullets = numbering("bullet", "\uf0fe", font("Wingdings"))
    assert body(read(word(paragraph("Sealed", properties=NUMBERED), numbering=bullets))) == "☑ Sealed"


def test_a_slides_bullet_that_is_a_cross_is_kept(read):
    item = '<a:p><a:pPr><a:buFont typeface="Wingdings"/><a:buChar char="û"/></a:pPr><a:r><a:t>Sealed</a:t></a:r></a:p>'
    assert body(read(slide(shape(item)))) == "✗ Sealed"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (paragraph("5 ", run("m", font("Symbol")), "m"), "5 μm"),
        (paragraph(run("\uf0b3", font("Symbol")), " 5"), "≥ 5"),
        (paragraph(run("£ 5", font("SymbolMT"))), "≤ 5"),
        (paragraph("5 k", run("W", '<w:rStyle w:val="Greek"/>')), "5 kΩ"),
        (paragraph("a", run(" rays", font("Arial")), style="Lemma"), "α rays"),
        (paragraph(run("rays", '<w:rFonts w:asciiTheme="minorHAnsi"/>'), style="Formula"), "rays"),
        (paragraph(run("5 mm", '<w:rFonts w:eastAsia="Symbol" w:cs="Symbol"/>')), "5 mm"),
        (paragraph(run("5 mm", font("Segoe UI Symbol"))), "5 mm"),
        (paragraph(run("μ 米", font("Symbol"))), "μ 米"),
        (paragraph('<w:r><w:sym w:font="Symbol" w:char="F044"/></w:r>', "T"), "ΔT"),
        (paragraph(run("üûþý¨", font("Wingdings"))), "✓✗☑☒☐"),
        (paragraph(run("PO", font("Wingdings 2"))), "✓✗"),
    ],
    ids=lambda value: "" if value.startswith("<") else value,
)
def test_words_characters_are_those_that_their_font_draws(read, written, shown):
    assert body(read(word(written, styles=STYLES))) == shown


def test_a_symbol_in_a_footnote_is_read(read):
    note = f'<w:footnote w:id="2">{paragraph("In ", run("m", font("Symbol")), "g.")}</w:footnote>'
    content = word(paragraph("Dose", '<w:r><w:footnoteReference w:id="2"/></w:r>'), footnotes=note)
    assert body(read(content)) == "Dose⁽¹⁾\n⁽¹⁾ In μg."


@pytest.mark.parametrize("sign", [run("\uf041", font("Marks")), '<w:r><w:sym w:font="Marks" w:char="0041"/></w:r>'])
def test_a_sign_of_an_unknown_font_is_a_finding(read, sign):
    assert "unknown-symbol" in gates(read(word(paragraph("The hatch is marked ", sign))))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (shape(drawn("m", '<a:latin typeface="Symbol"/>')), "μ"),
        (shape(drawn("\uf0b3 5 mm", '<a:sym typeface="Symbol"/>')), "≥ 5 mm"),
        (shape(drawn("\uf0fb", '<a:sym typeface="Wingdings"/>')), "✗"),
        (shape(drawn("a"), list_style='<a:lvl1pPr><a:defRPr><a:latin typeface="Symbol"/></a:defRPr></a:lvl1pPr>'), "α"),
    ],
    ids=lambda value: "" if value.startswith("<") else value,
)
def test_a_slides_characters_are_those_that_their_font_draws(read, written, shown):
    assert body(read(slide(written))) == shown


def test_a_placeholder_has_the_font_of_its_master(read):
    content = slide(shape(drawn("W"), placeholder='<p:ph type="title"/>'))
    assert body(read(files.edited(content, "ppt/slideMasters/slideMaster1.xml", "+mj-lt", "Symbol"))) == "Ω"


def test_a_shape_that_is_stored_beside_a_picture_of_it_is_read(read):
    assert (
        body(read(slide(files.alternatives(shape(drawn("The area grows.")), shape(drawn(" ")))))) == "The area grows."
    )


HIDDEN = {
    "directly": paragraph(run("draft", HIDE)),
    "character style": paragraph(run("draft", SECRET)),
    "paragraph style": paragraph("draft", style="Guidance"),
    "inherited": paragraph("draft", style="Hint"),
    "stated and inherited": paragraph("draft", style="Twice"),
    "directly and by a style": paragraph(run("draft", HIDE), style="Guidance"),
    "table style": table(["draft", "1"], ["draft", "2"], style="Workings"),
    "in a text box": paragraph(text_box(paragraph("draft", style="Guidance"))),
    "a whole text box": paragraph(text_box(paragraph("draft")), style="Guidance"),
    "equation": paragraph("<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>", style="Guidance"),
    "form field": paragraph(form_field("<w:checkBox/>", properties=SECRET)),
    "with its number": paragraph("draft", style="Guidance", properties=NUMBERED),
}


@pytest.mark.parametrize("hidden", HIDDEN.values(), ids=HIDDEN)
def test_hidden_text_is_left_out(read, hidden):
    content = word(paragraph("Final.") + hidden, styles=STYLES, numbering=numbering("decimal", "%1."))
    assert body(read(content)) == "Final."


@pytest.mark.parametrize("hidden", HIDDEN.values(), ids=HIDDEN)
def test_hidden_text_is_a_finding(read, hidden):
    assert gates(read(word(paragraph("Final.") + hidden, styles=STYLES))) == ["left-out"]


SHOWN = {
    "switched off directly": paragraph(run("Final.", SHOW), style="Guidance"),
    "switched off in a link": paragraph(f'<w:hyperlink w:anchor="end">{run("Final.", SHOW)}</w:hyperlink>'),
    "switched off by a nearer style": paragraph("Final.", style="Answer"),
    "toggled by two styles": paragraph(run("Final.", SECRET), style="Guidance"),
    "only the paragraph mark": paragraph("Final.", properties=f"<w:rPr>{HIDE}</w:rPr>"),
    "style based on itself": paragraph("Final.", style="Loop"),
}


@pytest.mark.parametrize("shown", SHOWN.values(), ids=SHOWN)
def test_text_that_word_shows_is_not_taken_for_hidden(read, shown):
    assert body(read(word(shown, styles=STYLES))) == "Final."


def test_the_footnote_of_hidden_text_is_left_out(read):
    reference = f'<w:r><w:rPr>{SECRET}</w:rPr><w:footnoteReference w:id="2"/></w:r>'
    note = f'<w:footnote w:id="2">{paragraph("draft")}</w:footnote>'
    assert body(read(word(paragraph("Final.", reference), styles=STYLES, footnotes=note))) == "Final."


def test_text_is_hidden_in_the_strict_form_of_the_format_too(read):
    parts = files.parts_of(word(paragraph("Final.", run("draft", SECRET)), styles=STYLES))
    usual, strict = files.NAMESPACES["w"].encode(), b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    assert body(read(zipped({name: xml.replace(usual, strict) for name, xml in parts.items()}))) == "Final."


HOLDERS = {
    "text box": paragraph(text_box(LOADS)),
    "text box in a text box": paragraph(text_box(paragraph(text_box(LOADS)))),
    "content control": control(LOADS),
    "frame of one cell": table([LOADS]),
    "text box in a frame": table([paragraph(text_box(LOADS))]),
    "two columns of a page": table(["The loads are low.", LOADS]),
}


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_a_table_inside_something_else_is_read_once_as_a_table(read, holder):
    assert tables(read(word(holder))) == [LOAD_ROWS]


def test_text_boxes_follow_their_paragraph_in_order(read):
    anchor = paragraph("Anchor.", text_box(paragraph("One.") + paragraph("Two.")), text_box(paragraph("One.")))
    assert body(read(word(anchor + paragraph("End.")))).split() == ["Anchor.", "One.", "Two.", "One.", "End."]


def test_a_numbered_paragraph_in_a_text_box_is_counted_once(read):
    written = paragraph(text_box(paragraph("Lift", properties=NUMBERED))) + paragraph("Turn", properties=NUMBERED)
    assert body(read(word(written, numbering=numbering("decimal", "%1)")))) == "1) Lift\n2) Turn"


def test_a_deleted_text_box_stays_out(read):
    assert body(read(word(paragraph("Final.", f"<w:del>{text_box(paragraph('draft'))}</w:del>")))) == "Final."


FLEET = table(["Vehicle", "Weight"], ["Van", LOADS + paragraph("")], ["Cart", "90"])


def test_a_table_around_another_keeps_its_rows(read):
    assert tables(read(word(FLEET))) == [["Vehicle|Weight", "Van|[inset 1]", "Cart|90"], LOAD_ROWS]


def test_a_nested_table_is_named_after_its_row(read):
    assert read(word(FLEET)).tables[1].caption == "[inset 1] Van"


def test_tables_side_by_side_are_named_after_the_cells_above_them(read):
    document = read(word(table(["Van", "Cart"], [LOADS, LOADS])))
    assert [found.caption for found in document.tables[1:]] == ["[inset 1] Van", "[inset 2] Cart"]


def test_tables_nested_three_deep_all_keep_their_rows(read):
    document = read(word(table(["Depot", "Fleet"], ["East", FLEET])))
    assert [rows[1] for rows in tables(document)] == ["East|[inset 1]", "Van|[inset 2]", "Front|640"]


def test_a_nested_table_of_one_row_stays_in_its_cell(read):
    content = word(table(["Part", "Sealed"], ["Hatch", table(["☒ Yes", "☐ No"])]))
    assert tables(read(content)) == [["Part|Sealed", "Hatch|☒ Yes ☐ No"]]


def test_a_heading_style_in_a_cell_does_not_flatten_its_table(read):
    assert tables(read(word(table([paragraph("Axle", style="Heading2"), "Load"], ["Front", "640"])))) == [LOAD_ROWS]


def test_smartart_is_read_in_its_place_in_the_order_of_its_outline(read_figure):
    words = {"3": "Stores", "2": "Works", "1": "Board", "4": "Audit"}
    figure = files.diagram(words, [("0", "4", 1), ("1", "3", 1), ("1", "2", 0), ("0", "1", 0)])
    assert body(read_figure(figure)).split("\n") == ["Before.", "• Board", "◦ Works", "◦ Stores", "• Audit", "After."]


def test_smartart_whose_links_form_a_circle_is_read_once(read_figure):
    figure = files.diagram({"1": "Plan", "2": "Act"}, [("0", "1", 0), ("1", "2", 0), ("2", "1", 0)])
    assert body(read_figure(figure)).count("Plan") == 1


def test_a_charts_title_is_its_tables_caption(read_figure):
    figure = chart(SHARES, heading=files.title("Market by region"), value_axis=files.title("Of all sales"))
    assert read_figure(figure).tables[0].caption == "Market by region"


def test_the_title_of_a_value_axis_gives_the_unit(read_figure):
    figure = chart(series(numbers([4, 7]), name="Sales"), value_axis=files.title("(USD in millions)"))
    assert read_figure(figure).tables[0].rows[1][1].scale == 1_000_000


PLAIN = numbers([0.25, 0.625])
SHOWS_VALUES = '<c:showVal val="1"/>'
PER_CENT = {
    "cells": chart(SHARES),
    "labels": chart(series(PLAIN, labels=own_format("0%") + SHOWS_VALUES)),
    "labels of the plot": chart(series(PLAIN) + f"<c:dLbls>{own_format('0%')}{SHOWS_VALUES}</c:dLbls>"),
    "axis": chart(series(PLAIN), value_axis=own_format("0%")),
}


@pytest.mark.parametrize("figure", PER_CENT.values(), ids=PER_CENT)
def test_a_charts_numbers_have_the_format_that_it_shows(read_figure, figure):
    assert tables(read_figure(figure)) == [SHARE_ROWS]


COUNTS = numbers([30, 90])
OF_SHARES = {
    "stacked to 100%": chart('<c:grouping val="percentStacked"/>' + series(COUNTS), value_axis=own_format("0%")),
    "pie": chart(series(COUNTS, labels=own_format("0%") + SHOWS_VALUES + '<c:showPercent val="1"/>'), kind="pieChart"),
}


@pytest.mark.parametrize("figure", OF_SHARES.values(), ids=OF_SHARES)
def test_the_format_of_shares_that_a_chart_works_out_is_not_put_on_its_values(read_figure, figure):
    assert tables(read_figure(figure)) == [["|Share", "North|30", "South|90"]]


def test_a_gap_in_a_series_leaves_the_other_values_in_their_rows(read_figure):
    assert tables(read_figure(chart(series(numbers([None, 7]))))) == [["|Share", "North|", "South|7"]]


def test_a_charts_dates_are_dates(read_figure):
    figure = chart(series(COUNTS, categories=numbers([45292, 45323], "mmm\\-yy")))
    assert tables(read_figure(figure)) == [["|Share", "2024-01-01|30", "2024-02-01|90"]]


def test_an_outer_category_names_every_row_that_it_spans(read_figure):
    levels = f"<c:lvl>{files.points(['Q1', 'Q2'])}</c:lvl><c:lvl>{files.points(['East'])}</c:lvl>"
    categories = f"<c:multiLvlStrRef><c:multiLvlStrCache>{levels}</c:multiLvlStrCache></c:multiLvlStrRef>"
    assert tables(read_figure(chart(series(COUNTS, categories=categories))))[0][2] == "East|Q2|90"


def test_scattered_series_keep_their_own_x_values(read_figure):
    plotted = [series(COUNTS, categories=numbers(xs), tags=("xVal", "yVal")) for xs in ([1, 2], [5, 6])]
    assert [rows[1] for rows in tables(read_figure(chart("".join(plotted), kind="scatterChart")))] == ["1|30", "5|30"]


def test_a_waterfall_chart_is_read(read_figure):
    assert tables(read_figure(files.waterfall())) == [["|Growth", "Price|4%", "Volume|-1%"]]


def test_a_chart_in_a_cell_follows_its_table(read):
    figure = chart(SHARES)
    content = word(table(["Product", "Market"], ["Vans", paragraph(files.figure_run(figure))]), figure=figure)
    assert tables(read(content)) == [["Product|Market", "Vans|[inset 1]"], SHARE_ROWS]


def test_a_chart_is_cited_by_its_slide(read):
    assert {block.locator.slide for block in read(files.slide_with(chart(SHARES))).blocks} == {1}


DOUBTFUL = {
    "unread-figure": chart(series("<c:numRef><c:f>Sheet1!B2:B3</c:f></c:numRef>")),
    "chart-scale": chart(series(COUNTS), value_axis='<c:dispUnits><c:builtInUnit val="millions"/></c:dispUnits>'),
    "chart-labels": chart(series(COUNTS, labels=f"<c:dLbl><c:tx><c:rich>{drawn('est.')}</c:rich></c:tx></c:dLbl>")),
}


@pytest.mark.parametrize(("gate", "figure"), DOUBTFUL.items(), ids=DOUBTFUL)
def test_what_a_chart_shows_and_is_not_read_is_a_finding(read_figure, gate, figure):
    assert gates(read_figure(figure)) == [gate]


def test_a_figure_whose_part_is_missing_is_a_finding(read):
    assert gates(read(word(paragraph("Final.", files.figure_run(files.diagram({}, [])))))) == ["unread-figure"]


def test_a_chart_without_a_copy_of_its_data_is_read_from_its_workbook(read):
    content, name = files.slide_with_a_workbook()
    parts = files.parts_of(content)
    parts[name] = re.sub(rb"(?s)<c:numCache>.*?</c:numCache>", b"", parts[name])
    assert tables(read(zipped(parts))) == [["|Share", "North|0.25", "South|0.75"]]


def test_an_embedded_workbook_is_a_finding(read):
    embedded = '<w:r><w:object><o:OLEObject Type="Embed" ProgID="Excel.Sheet.12"/></w:object></w:r>'
    assert gates(read(word(paragraph("See the sheet.", embedded)))) == ["embedded-object"]


def test_an_entity_in_a_figure_reads_no_other_file(read, write):
    declared = f'<!DOCTYPE d [<!ENTITY secret SYSTEM "{write("secret.txt", "swordfish").as_uri()}">]>'
    figure = files.diagram({"1": "Plan &secret;"}, [])
    content = word(paragraph(files.figure_run(files.diagram({}, []))), figure=declared + figure)
    assert body(read(content)) == "• Plan"
