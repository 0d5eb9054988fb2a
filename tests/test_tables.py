import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibid.ingest.tables.unruled import unruled_grids
from ibid.pdf.geometry import Word
from ibid.text.export import records, to_csv, to_xlsx
from tests.support import HEIGHT, Pdf, texts, words_in


@pytest.fixture
def tables(parse, write):
    return lambda pdf, **options: parse(write("a.pdf", pdf.bytes()), **options).tables


@pytest.mark.parametrize("parser", ["mineru", "native"])
def test_a_borderless_statement_has_cells_with_values_units_and_boxes(parse, samples, parser):
    income, cash = parse(samples["en"], parser=parser).tables
    assert (cash.label, cash.scope, cash.caption) == (
        "cash_flow",
        "consolidated",
        "Consolidated Statements of Cash Flows",
    )
    assert cash.columns == ["(In millions)", "2024", "2023", "2022"]
    capex = cash.rows[6][1]
    assert (capex.text, capex.value, capex.scale, capex.currency, capex.group) == (
        "(1,146)",
        -1146,
        10**6,
        "USD",
        "Investing activities",
    )
    assert words_in(samples["en"], capex.page, capex.bbox).strip() == "(1,146)"
    assert (cash.rows[7][2].text, cash.rows[7][2].raw, cash.rows[7][2].value) == ("", "—", None)
    assert (income.rows[-1][1].value, income.rows[-1][1].scale) == (6.43, 1)


def test_signs_and_footnote_marks_are_not_columns(tables):
    pdf = Pdf().rows(
        200, ["|2024|2023", "Sales|5,363|4,869", "Costs|(1,577|(1,373", "Margin|22.4|20.1"], rights=(400, 500)
    )
    for x in (345, 445):
        pdf.text(x, 215, "$", 9).text(x + 56, 230, ")", 9).text(x + 58, 245, "%", 9)
    pdf.text(400.5, 211.5, "(1)", 5.5).text(60, 262, "(1) Restated.", 7)
    (table,) = tables(pdf)
    assert [[cell.value for cell in row[1:]] for row in table.rows[1:]] == [[5363, 4869], [-1577, -1373], [22.4, 20.1]]
    assert table.rows[3][1].unit == "%" and table.rows[1][1].raw == "$ 5,363⁽¹⁾"
    assert table.footnotes == ["(1) Restated."]


def test_a_header_of_two_rows_gives_each_column_its_full_name(tables):
    pdf = Pdf().text(55, 160, "Sales by segment were as follows (in thousands):")
    pdf.text(300, 185, "Three Months Ended", 9, align="centre").text(455, 185, "Six Months Ended", 9, align="centre")
    for left in (240, 395):
        pdf.canvas.line(left, HEIGHT - 189, left + 125, HEIGHT - 189)
    pdf.rows(
        200,
        ["|2024|2023|2024|2023", "Water|1,200|1,100|2,300|2,150", "Mining|800|760|1,590|1,500"],
        rights=(290, 360, 445, 515),
    )
    (table,) = tables(pdf)
    assert table.columns[1:] == [
        f"{months} Months Ended / {year}" for months in ("Three", "Six") for year in (2024, 2023)
    ]
    assert table.rows[0][1].colspan == 2 and table.scale == 1000
    assert table.text_before.endswith("(in thousands):")


def test_a_label_that_wraps_stays_one_row(tables):
    rows = [
        "|2024|2023",
        "Net income|900|800",
        "Proceeds from the sale of businesses, net of",
        "  cash sold|1,200|1,150",
        "Other:",
        "  Fees|10|12",
    ]
    (table,) = tables(Pdf().rows(200, rows, step=12))
    assert texts(table)[2:] == [
        "Proceeds from the sale of businesses, net of cash sold|1,200|1,150",
        "Other:||",
        "Fees|10|12",
    ]


def test_tables_side_by_side_stay_two(tables):
    years = "|2024A|2025E|2026E"
    left = [
        f"资产负债表{years}",
        "货币资金|6,215|6,364|5,800",
        "存货|2,736|2,958|3,275",
        "应付账款|711|874|943",
        "资产总计|47,787|49,161|52,153",
    ]
    right = [
        f"利润表{years}",
        "营业收入|6,322|8,030|9,333",
        "营业成本|5,104|6,582|7,444",
        "所得税|63|130|93",
        "净利润|1,125|730|834",
    ]
    found = tables(Pdf().rows(200, left, (190, 240, 290), left=50).rows(200, right, (440, 490, 540), left=293))
    assert [texts(table) for table in found] == [left, right]
    assert [table.label for table in found] == ["balance_sheet", "income_statement"]


def test_unit_and_currency_change_inside_a_table(tables):
    rows = [
        "港股指标|2023|2024",
        "营业收入（百万美元）|6,322|8,030",
        "增长率（%）|(13.1)|27.0",
        "A股指标",
        "净利润（百万人民币）|4,823|3,699",
        "P/B|4.8|4.6",
    ]
    (table,) = tables(Pdf().rows(200, rows))
    cells = [table.rows[index][1] for index in (1, 2, 4, 5)]
    assert [(c.scale, c.currency, c.group) for c in cells] == [
        (10**6, "USD", None),
        (None, None, None),
        (10**6, "CNY", "A股指标"),
        (None, None, "A股指标"),
    ]


def test_prose_and_contents_are_not_tables(tables):
    pdf = Pdf().text(55, 100, "Contents", 14)
    for number, title in enumerate(
        ["Business", "Risk Factors", "Properties", "Legal Proceedings", "Market", "Exhibits"]
    ):
        pdf.rows(130 + 15 * number, [f"Item {number + 1}. {title}|{3 + 7 * number}"], rights=(520,))
    pdf.page()
    for number in range(8):
        pdf.text(
            55,
            100 + 13 * number,
            f"Sales were $1,2{number}0 million, 4.{number}% above 2023, and costs were $9{number}0 million, "
            f"$88{number} million and",
        )
    assert tables(pdf) == []


def test_fragments_join_and_each_row_keeps_its_page(parse, samples):
    sheet = parse(samples["zh"]).tables[1]
    assert (sheet.label, sheet.unit, sheet.currency, sheet.pages) == ("balance_sheet", "元", "CNY", [4, 5])
    assert len(sheet.rows) == 35 and sum(row[0].text == "项目" for row in sheet.rows) == 1
    total = sheet.rows[-1][1]
    assert total.page == 5 and words_in(samples["zh"], 5, total.bbox).strip() == total.text


def test_a_row_that_the_page_break_cuts_is_joined(tables):
    first = ["项目|本期|上期", "营业收入|1,000.00|900.00", "归属于上市公司股东的扣除非经常|320.50|280.25"]
    (table,) = tables(Pdf().grid(690, first).page().grid(60, ["性损益的净利润||", "总资产|5,000.00|4,800.00"]))
    assert texts(table)[2:] == [
        "归属于上市公司股东的扣除非经常性损益的净利润|320.50|280.25",
        "总资产|5,000.00|4,800.00",
    ]
    assert (table.rows[2][0].page, table.rows[2][0].rest.page, table.rows[3][0].page) == (1, 2, 2)


def test_a_column_that_is_blank_on_the_next_page_keeps_its_place(tables):
    pdf = Pdf().rows(740, ["|2024|2023|2022", "Cash|1,100|1,050|990", "Debt|2,200|2,100|1,980"]).page()
    (table,) = tables(pdf.rows(70, ["Leases|3,300||2,900", "Pensions|4,400||4,100", "Other|5,500||5,200"]))
    assert texts(table)[3] == "Leases|3,300||2,900"


@pytest.mark.parametrize(
    "second",
    [
        lambda pdf: pdf.text(60, 70, "2、管理费用").grid(90, ["项目|本期|上期", "折旧|5.00|4.00", "租金|7.00|6.00"]),
        lambda pdf: pdf.grid(60, ["项目|2022年|2021年", "工资|5.00|4.00", "差旅|7.00|6.00"]),
        lambda pdf: pdf.page().grid(60, ["折旧|5.00|4.00", "租金|7.00|6.00"]),
    ],
    ids=["a heading between", "another header", "a page between"],
)
def test_different_tables_with_equal_columns_stay_apart(tables, second):
    assert len(tables(second(Pdf().grid(690, ["项目|本期|上期", "工资|1.00|2.00", "差旅|3.00|4.00"]).page()))) == 2


def test_a_table_never_joins_across_a_page_that_was_left_out(tables):
    rows = ["工资|1.00|2.00", "差旅|3.00|4.00"]
    pdf = Pdf().grid(690, ["项目|本期|上期", *rows]).page().grid(60, rows * 12).page().grid(60, rows)
    assert [table.pages for table in tables(pdf, pages=(1, 3))] == [[1], [3]]


def test_dirty_and_wrapped_numbers_are_repaired_and_kept_raw(tables):
    rows = ["项目|金额|备注", "收入|170, 899, 152,276. 34|1, 2, 3", "成本|1,516,034,2\\46.28|100\\200"]
    (table,) = tables(Pdf().grid(200, rows))
    assert texts(table)[1:] == ["收入|170,899,152,276.34|1, 2, 3", "成本|1,516,034,246.28|100 200"]
    assert (table.rows[1][1].raw, table.rows[1][1].value) == ("170, 899, 152,276. 34", 170899152276.34)


@pytest.mark.parametrize(("total", "warned"), [("3,600", False), ("3,601", False), ("3,900", True)])
def test_a_total_that_does_not_foot_is_a_warning_that_names_the_cell(parse, write, total, warned):
    rows = ["|2024|2023", "Water|1,100|1,000", "Mining|1,200|1,100", "Energy|1,300|1,200", f"Total|{total}|3,300"]
    findings = parse(write("a.pdf", Pdf().rows(200, rows).bytes())).findings
    expected = "Table t1, row 5 (Total), column 2 (2024): the total is 3,900, but the rows above add up to 3,600."
    assert [(finding.severity, finding.message) for finding in findings] == [("warn", expected)] * warned


def test_a_column_of_balances_is_not_footed(parse, write):
    rows = ["Period|Shares|Left to buy", "January|1,100|9,000", "February|1,200|8,000", "Total|2,300|8,000"]
    assert not parse(write("a.pdf", Pdf().rows(200, rows).bytes())).findings


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.integers(-(10**8), 10**8).filter(lambda n: not 1979 < n < 2050), min_size=3, max_size=3),
        min_size=2,
        max_size=12,
    )
)
def test_any_grid_of_amounts_comes_back_cell_for_cell(values):
    rows = [[f"Item{chr(97 + n)}", *(f"{v:,}" if v >= 0 else f"({-v:,})" for v in row)] for n, row in enumerate(values)]
    words = [
        Word(text, right - 5 * len(text), 100 + 14 * n, right, 110 + 14 * n, 9)
        for n, row in enumerate(rows)
        for text, right in zip(row, (90, 300, 380, 460), strict=True)
    ]
    (grid,) = unruled_grids(words, [], [])
    assert [[cell.text for cell in row] for row in grid.rows] == rows


def test_exports_have_numbers_as_numbers_and_formulas_as_text(parse, write):
    (table,) = parse(
        write("a.md", "| Item | =Year |\n|---|---|\n| =1+1 | (1,577) |\n| Rate | 12.5% |\n| Code | 00981 |\n")
    ).tables
    assert records(table) == [
        {"Item": "=1+1", "=Year": -1577},
        {"Item": "Rate", "=Year": 12.5},
        {"Item": "Code", "=Year": "00981"},
    ]
    assert list(csv.reader(io.StringIO(to_csv(table)))) == [
        ["Item", "'=Year"],
        ["'=1+1", "-1577"],
        ["Rate", "12.5%"],
        ["Code", "00981"],
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(table, "a.md"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-1577, "n")]
    assert (sheet["B3"].value, sheet["B3"].number_format) == (0.125, "0.0%")
