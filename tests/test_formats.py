import csv
import datetime
import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.errors import BadFileError, TooLargeError
from ibid.ingest.formats.delimited import read_delimited
from ibid.settings import Settings
from tests import offices
from tests.support import body, texts

TABLE = ["|".join(row) for row in offices.ROWS]
FILES = offices.every_format()
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(parse, write, name):
    document = parse(write(name.upper(), FILES[name]))
    (table,) = document.tables
    assert (texts(table), table.header_rows, table.rows[2][2].value, document.findings) == (TABLE, 1, -20, [])
    assert (document.parser and document.parser.tier) == (None if name in ("a.md", "a.rst", "a.tex") else "flash")


def test_a_mixed_folder_is_synced_searched_and_cited(base, write):
    for name, content in FILES.items():
        folder = write(name, content).parent
    write("~$a.docx", b"lock"), write("a.dwg", b"drawing")
    report = base.sync(folder)
    assert report.complete and [file.path[-5:] for file in report.files if file.status == "skipped"] == ["a.dwg"]
    hits = {name: base.search_document(name, "华东 2024", rerank=False).hits[0] for name in FILES}
    assert all("| 华东 | 1200 | 1100 |" in hit.text and hit.page is None for hit in hits.values())
    assert {name: hits[name].locator.describe() for name in ("a.pptx", "a.xlsx", "a.csv", "a.docx", "a.html")} == {
        "a.pptx": "slide 2",
        "a.xlsx": "sheet Sales, B4:D5",
        "a.csv": "lines 2-3",
        "a.docx": "at “Sales”, paragraph 2",
        "a.html": "lines 5-6, at “Sales”, paragraph 2",
    }
    assert base.verify_quote("a.xlsx", None, "350.5", row="Overseas", column="2024").matches[0].locator.cells == "C5"


def test_word_keeps_its_superscripts_and_list_numbers(parse, write):
    text = body(parse(write("a.docx", offices.word())))
    assert "per m²" in text and "2. Bill it" in text


@pytest.mark.parametrize(
    "content",
    [
        offices.lines(",", "\r\n").encode("utf-8-sig"),
        offices.lines("\t").encode("utf-16"),
        ("各地区销售情况统计表\n\n" + offices.lines(",")).encode("gbk"),
        offices.lines(";").replace("350.5", "350,5"),
        "sep=|\n" + offices.lines("|"),
        "Sales, by region\n;;\n" + offices.lines(";", ";;\n\n") + "\nExported on Monday\n",
        offices.lines(", "),
        offices.lines(",").replace("-20", "20-").replace("350.5", "3.505E+02"),
    ],
)
def test_a_csv_file_as_people_save_it_gives_the_clean_table(parse, write, content):
    document = parse(write("a.csv", content))
    assert [texts(table) for table in document.tables] == [TABLE] and not document.findings


@given(
    st.lists(st.tuples(st.text('ab,;"\n中', max_size=6), st.integers(3000, 10**9)), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, separator):
    rows = [["Item", "Count"], *([f"x{label}x", str(count)] for label, count in rows)]
    csv.writer(written := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    (draft,) = read_delimited(written.getvalue())
    assert [[cell.raw for cell in row] for row in draft.grid.rows] == rows


def test_a_header_of_two_rows_names_each_column_without_merged_cells(parse, write):
    (table,) = parse(write("a.csv", "Item,Sales,,Costs,\n,Home,Abroad,Home,Abroad\nPumps,1,2,3,4\n")).tables
    assert table.columns == ["Item", "Sales / Home", "Sales / Abroad", "Costs / Home", "Costs / Abroad"]


def test_a_workbooks_text_box_is_not_dropped_silently(parse, write):
    content = offices.workbook(
        lambda book: [sheet := book.add_worksheet(), sheet.write("A1", "x"), sheet.insert_textbox("B2", "Draft")]
    )
    assert [finding.gate for finding in parse(write("a.xlsx", content)).findings] == ["outside-cells"]


def test_a_workbook_without_calculation_settings_opens(parse, write):
    archive = zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"]))
    parts = {name: re.sub(rb"<calcPr[^>]*>", b"", archive.read(name)) for name in archive.namelist()}
    assert texts(parse(write("a.xlsx", offices.zipped(parts))).tables[0]) == TABLE


def test_a_number_that_can_be_read_two_ways_is_settled_by_the_others_or_held(parse, write):
    assert parse(write("a.csv", "Item;Mass\nBolt;1,234\nNut;0,5\n")).tables[0].rows[1][1].value == 1.234
    assert parse(write("a.csv", 'Item,Mass\nBolt,"1,234"\nNut,5\n')).tables[0].rows[1][1].value == 1234
    typed = offices.workbook(
        lambda book: [
            sheet := book.add_worksheet(),
            sheet.write_row("A1", ["Bolt", "1,234"]),
            sheet.write_row("A2", ["Nut", "0,5"]),
        ]
    )
    assert parse(write("a.xlsx", typed)).tables[0].rows[0][1].value == 1.234
    assert parse(write("a.csv", 'Item,Sizes,Mass\nBolt,"1,2",1.250\nNut,"3,4",2\n')).holds
    assert body(parse(write("a.csv", "Mass\n1,5\n20,25\n"))) == "Mass\n1.5\n20.25"
    assert "line 2, 1,234 may have" in parse(write("a.csv", "Item;Mass\nBolt;1,234\nNut;5\n")).holds[0].message


def test_a_sheet_keeps_what_its_formats_mean_and_its_tables_apart(parse, write):
    def fill(book):
        sheet = book.add_worksheet("利润")
        sheet.write_column("A1", ["合并利润表", "单位：万元", "项目", "营业收入", "合计"])
        sheet.write_column("B3", ["2024年", 1234.5, "=SUM(B4)"])
        sheet.write_row("A8", ["代码", "占比", "日期"])
        for place, value, pattern in [
            ("A9", 42, "000000"),
            ("B9", 0.123, "0.0%"),
            ("C9", datetime.date(2024, 1, 2), "d/m/yy"),
        ]:
            sheet.write(place, value, book.add_format({"num_format": pattern}))
        sheet.write("XFD1048576", "far")

    document = parse(write("a.xlsx", offices.workbook(fill)))
    first, second = document.tables
    assert (first.caption, first.rows[1][1].scale) == ("合并利润表", 10_000)
    assert texts(first)[2] == "合计|=SUM(B4)" and "利润!B5" in document.findings[0].message
    assert texts(second)[1] == "000042|12.3%|2024-01-02" and document.blocks[-1].locator.cells == "XFD1048576"


def test_a_filing_in_html_gives_real_tables_and_sections(parse, write):
    page = """<html><body><div style="display:none"><ix:header>0001 iso4217</ix:header></div>
    <div><span style="font-weight:700">Item 8. Financial Statements and Supplementary Data.</span></div>
    <table><tr><td></td><td>&#8226;</td><td>A bullet that a table
    lays out.</td></tr></table><p>Consolidated Statements of Cash Flows</p>
    <table><tr><td width=1><td><td><td><td><td><td><td></tr>
    <tr><td><td colspan=7>Years ended December 31</tr>
    <tr><td>(In millions)<td colspan=3>2024<td>&nbsp;<td colspan=3>2023</tr>
    <tr><td>Net income<td>$<td>2,058<td><td><td>$<td>(84<td>)</tr>
    <tr><td>Purchases<sup>(1)</sup><td colspan=2>(1,146<td>)<td><td colspan=2>&#8212;<td></tr>
    <tr><td>Margin<td><td>16.5<td>%<td><td><td>3.1<td>%</tr></table></body></html><p>After the end.</p>"""
    document = parse(write("a.htm", page))
    (table,) = document.tables
    assert [[cell.value for cell in row] for row in table.rows[2:]] == [
        [None, 2058, -84],
        [None, -1146, None],
        [None, 16.5, 3.1],
    ]
    assert (table.columns[2], table.scale) == ("Years ended December 31 / 2023", 10**6)
    assert table.caption == "Consolidated Statements of Cash Flows"
    assert document.sections[0].title.startswith("Item 8") and "iso4217" not in body(document)
    assert "• A bullet that a table lays out." in body(document) and "After the end." in body(document)


def test_markup_reads_no_other_file_and_loses_no_text(parse, write):
    secret = write("secret.txt", "swordfish")
    text = body(parse(write("a.rst", f"Top\n===\n\n.. include:: {secret}\n\n.. versionadded:: 2\n   The valve.\n")))
    assert "swordfish" not in text and "The valve." in text
    document = parse(write("a.tex", "\\section{Top}\nUp 5\\% % a remark\nin m$^2$.\n\\input{secret.txt}\n"))
    assert body(document) == "Top\nUp 5% in m²." and "secret.txt" in document.findings[0].message


def test_figures_in_macros_units_and_footnotes_are_kept(parse, write):
    source = r"\newcommand{\runs}{120} Of \runs{} runs at \SI{5}{\kilo\volt}."
    assert body(parse(write("a.tex", source))) == "Of 120 runs at 5 kilo volt."
    assert body(parse(write("a.md", "Sales[^1]\n\n[^1]: 2024"))) == "Sales[^1]\n[^1]: 2024"


def test_a_books_missing_chapter_is_a_finding(parse, write):
    assert "part 2" in parse(write("a.epub", offices.epub("<p>One.</p>", None))).findings[0].message


def test_a_table_exported_as_html_called_xls_is_read(parse, write):
    assert texts(parse(write("a.xls", offices.HTML)).tables[0]) == TABLE


@pytest.mark.parametrize(
    ("name", "content", "error", "said"),
    [
        ("a.docx", offices.word()[:2000], BadFileError, "cut short"),
        ("a.docx", offices.slides(), BadFileError, "true extension"),
        ("a.xlsx", offices.zipped({"xl/workbook.xml": "<"}), BadFileError, "cannot be read as xlsx"),
        ("a.csv", offices.old_workbook(), BadFileError, "true extension"),
        ("a.tsv", 'a\tb\n"pipe\t1\nvalve 2"\t3\n', BadFileError, "line 2 runs on"),
        ("a.csv", 'a,b\n1,"2\n3,4\n', BadFileError, "line 2 never closes"),
        ("a.docx", offices.zipped({"word/document.xml": " " * (3 << 20)}), TooLargeError, "unpacks to 3 MB"),
        ("a.html", "<div>" * 5000 + "deep", TooLargeError, "nested"),
        ("a.html", "<table><tr>" + "<td>a" * 3000 + "<tr><td>1<td>2" * 1000, TooLargeError, "cells"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_bad_file_is_refused_with_its_cause(parse, write, name, content, error, said):
    with pytest.raises(error, match=said):
        parse(write(name, content), settings=Settings(max_unpacked_mb=2))


def test_a_caption_leaves_out_the_sentence_that_runs_into_it(parse, write):
    (table,) = parse(write("a.md", "竞争可能加剧。分地区销售简表\n\n" + FILES["a.md"].partition("\n\n")[2])).tables
    assert (table.caption, table.text_before) == ("分地区销售简表", "竞争可能加剧。")


def _word(paragraphs, **parts):
    archive = zipfile.ZipFile(io.BytesIO(FILES["a.docx"]))
    written = {
        f"word/{name}.xml": f'<{name} xmlns="{WORD}" xmlns:w="{WORD}">{xml}</{name}>'
        for name, xml in {"document": f"<body>{paragraphs}</body>", **parts}.items()
    }
    return offices.zipped({name: archive.read(name) for name in archive.namelist()} | written)


def test_word_keeps_its_clause_numbers_and_footnotes(parse, write):
    levels = "".join(
        f'<lvl w:ilvl="{depth}"><start w:val="{start}"/><numFmt w:val="{form}"/><lvlText w:val="{label}"/></lvl>'
        for depth, (start, form, label) in enumerate([(10, "chineseCounting", "第%1条"), (1, "lowerRoman", "(%2)")])
    )
    clauses = "".join(
        f'<p><pPr><numPr><ilvl w:val="{depth}"/><numId w:val="1"/></numPr></pPr><r><t>{text}</t></r></p>'
        for depth, text in [(0, "价款"), (1, "a"), (1, "b"), (0, "交付"), (1, "c")]
    )
    content = _word(
        clauses + '<p><r><t>Fee</t></r><r><footnoteReference w:id="7"/></r></p>',
        numbering=f'<abstractNum w:abstractNumId="1">{levels}</abstractNum>'
        '<num w:numId="1"><abstractNumId w:val="1"/></num>',
        footnotes='<footnote w:id="7"><p><r><t>Without VAT.</t></r></p></footnote>',
    )
    assert body(parse(write("a.docx", content))).split("\n") == [
        *("第十条 价款", "(i) a", "(ii) b", "第十一条 交付", "(i) c"),
        *("Fee⁽¹⁾", "⁽¹⁾ Without VAT."),
    ]


def test_a_word_table_keeps_its_sums_columns_and_struck_figures(parse, write):
    def row(*cells, skipped=0):
        written = "".join(f"<tc><p>{c if c[0] == '<' else f'<r><t>{c}</t></r>'}</p></tc>" for c in cells)
        return f'<tr><trPr><gridBefore w:val="{skipped}"/></trPr>{written}</tr>'

    rows = (
        row("2024", "2023", skipped=1)
        + row("Sales", "<r><rPr><strike/></rPr><t>30</t></r><r><t>40</t></r>", "<r><noBreakHyphen/><t>5</t></r>")
        + row("Total", '<fldSimple w:instr="=SUM(ABOVE)"><r><t>40</t></r></fldSimple>', "-5")
    )
    (table,) = parse(write("a.docx", _word(f"<tbl><tblGrid>{'<gridCol/>' * 3}</tblGrid>{rows}</tbl>"))).tables
    assert texts(table) == ["|2024|2023", "Sales|~~30~~40|-5", "Total|40|-5"]


@pytest.mark.parametrize(
    "rows",
    [
        "<form><tr><td>Item<td>2024</tr><tr><td>Loss<td>(12)</tr></form>",
        "<td>Item<td>2024<tr><td>Loss<td>(12)",
        "<tr><th><h3>Item</h3><th><h3>2024</h3><tr><td>Loss<td>(12)",
        "<tr><td>Item<td>2024<tr><td><table><tr><td>&nbsp;<td>Loss</table><td>(12)",
        "<tr><td>Item<td colspan=2>2024<tr><td>Loss<td>(12<td>)<sup>(a)</sup>",
    ],
)
def test_an_untidy_html_table_keeps_its_cells(parse, write, rows):
    (table,) = parse(write("a.html", f"<table>{rows}</table>")).tables
    assert (texts(table), table.rows[1][1].value) == (["Item|2024", "Loss|(12)"], -12)


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("a.html", "<p>Now <del>90</del>80", "Now ~~90~~80"),
        ("a.html", '<p>Up <span style="position:relative;margin-top:-2px">350</span>', "Up 350"),
        ("a.html", '<p><span style="display:inline-block;width:3em">(a)</span>25 days.', "(a) 25 days."),
        ("a.md", "Take 2*3 and 4*5, *twice*.", "Take 2*3 and 4*5, twice."),
        ("a.rst", "Up 10\\ [1]_.\n\n.. [1] Net.", "Up 10¹."),
        ("a.csv", "Town,Code\nBeijing,010-\n", "010-"),
        ("a.tex", r"See \url{http://a.b/c%20d} or \verb|5%| or \href{http://x}{this}.", "c%20d or 5% or this."),
        ("a.tex", r"\textless 5 \texttt{kg} at \EUR{7} \begin{comment}old\end{comment}each", "< 5 kg at €7 each"),
    ],
)
def test_markup_does_not_change_a_number_or_lose_a_word(parse, write, name, content, shown):
    assert shown in body(parse(write(name, content)))


def test_a_latex_table_keeps_its_layout_out_of_its_numbers(parse, write):
    source = r"""\resizebox{\textwidth}{!}{\begin{tabular}{lrr}{\bf Item} & \makecell{Q1\\2024} & Q2\\
    \rowcolor{gray} A & \phantom{1}8 & \cellcolor{red!20}9\\ \addlinespace[2pt]
    \begin{tabular}{c}B\\net\end{tabular} & $1{,}200$ & $\mathbf{4.5}$\\
    \end{tabular}}"""
    assert texts(parse(write("a.tex", source)).tables[0]) == ["Item|Q1 2024|Q2", "A|8|9", "B net|1,200|4.5"]


def test_a_workbook_keeps_chinese_dates_units_currencies_and_hours(parse, write):
    cases = [(45292, 31), (12.5, '0.0"万元"'), (123456, '0!.0,"万"'), (5, '"NT$"0'), (1.5, "[h]:mm")]

    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", list("abcde"))
        for column, (value, pattern) in enumerate(cases):
            sheet.write(1, column, value, book.add_format({"num_format": pattern}))

    (table,) = parse(write("a.xlsx", offices.workbook(fill))).tables
    assert texts(table)[1] == "2024-01-01|12.5万元|12.3456|NT$5|36:00:00"
    assert table.rows[1][2].amount == 123456


def test_word_leaves_out_hidden_text(parse, write):
    runs = '<r><t>Limit 1</t></r><r><rPr><vanish/></rPr><t>99</t></r><r><rPr><vanish w:val="0"/></rPr><t>6 bar</t></r>'
    assert body(parse(write("a.docx", _word(f"<p>{runs}</p>")))) == "Limit 16 bar"


@pytest.mark.parametrize(
    ("attributes", "markers"),
    [("type=a start=3", "c d"), ("style='list-style-type: upper-roman'", "I II"), ("reversed", "2 1")],
)
def test_an_html_list_is_numbered_as_a_browser_shows_it(parse, write, attributes, markers):
    text = body(parse(write("a.html", f"<ol {attributes}><li>Drain it.<li>Dry it.</ol>")))
    assert [line.split(".")[0] for line in text.splitlines()] == markers.split()


def test_a_markdown_row_keeps_the_cells_that_its_header_lacks(parse, write):
    (table,) = parse(write("a.md", "> |Item|2024|\n> |-|-|\n> |a\\|b|1|\n> |Valves|2|**3**|")).tables
    assert texts(table) == ["Item|2024|", "a|b|1|", "Valves|2|3"]


def test_a_terminals_colour_codes_are_no_part_of_a_number(parse, write):
    (table,) = parse(write("a.csv", "Region,Sales\nNorth,\x1b[32m125\x1b[0m\n" + "South,98\n" * 40)).tables
    assert table.rows[1][1].value == 125
