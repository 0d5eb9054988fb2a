from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.meaning.claims import Claim, Judge
from ibid.meaning.items import ItemNames

YES, NO, UNKNOWN = "confirmed", "contradicted", "cannot_tell"

REPORT = """# Annual report

For the fiscal year ended December 31, 2024

## Statement of income

(In millions of US dollars, except per share amounts)

| Year ended December 31 | 2024 | 2023 |
|---|---|---|
| Net sales | $ 3,699 | $ 3,412 |
| Cost of sales | (2,101) | (1,987) |
| Licence fees | 90 | 85 |
| Operating income (loss) | (577) | 214 |
| Net income | (431) | 166 |
| Non-GAAP net income | 312 | 298 |
| Asia excluding China | 845 | 790 |
| Item 11 | 47 | 41 |
| Royalties per share | 1.21 | 1.17 |
| Gross margin | 43.2% | 41.8% |
| Exchange loss (gain) | 63 | (58) |
| Income tax expense | (29) | 35 |
| Depreciation and amortization | 152 | 149 |
| Gain on sale of land | (17) | (11) |
| Segment profit | (23) | 19 |
| Old levy | ~~733~~ 738 | 701 |

## Statement of cash flows

(In millions of US dollars)

| Year ended December 31 | 2024 | 2023 |
|---|---|---|
| Purchases of property, plant and equipment | (1,146) | (982) |
| Proceeds from borrowings | 655 | 600 |
| Proceeds from disposals | 71 | 64 |
| Net cash provided by (used in) financing activities | (250) | 125 |

## Balance sheet

(In millions of US dollars)

| As of December 31 | 2024 | 2023 |
|---|---|---|
| Non-current assets | 7,310 | 7,025 |
| Property and equipment | 9,940 | 9,100 |
| Property and equipment — net | 4,260 | 4,010 |
| Inventories | | |
| Parts | 315 | 300 |
| Total inventories | 315 | 300 |
| Total liabilities | 5,118 | 4,870 |

## Other matters

The group has 12,500 employees. A grant of $64 million came in, a fee of R$5 million and a fine of CHF 3 million.
The plant made 1 234 567 pumps. The dose is .5 mg, and the lamp draws 8 mW. The valve is non-compliant.
The rent is ~~$4,400~~ $4,700 a month, and ~~pets are allowed~~. Orders decreased 6.5%. It paid $2.75 per share.
"""
CHINESE = """# 某公司2024年年度报告

## 主要会计数据

单位：万元 币种：人民币

| 项目 | 本报告期 | 上年同期 | 本期比上年同期增减(%) |
|---|---|---|---|
| 一、营业收入 | 86,430.12 | 87,488.73 | -1.21 |
| 归属于上市公司股东的净利润 | 9,120.55 | 8,011.40 | 13.84 |
| 扣除非经常性损益后的净利润 | 7,310.20 | 6,900.00 | 5.94 |
| 投资收益（损失以“－”号填列） | -412.30 | 210.00 | |

## 其他

子公司净资产为负3.2亿元，项目投资1亿2000万元。独立董事不同意该议案。
"""
OTHERS = {
    "quarters": """# Quarterly report

Form 10-Q. For the quarterly period ended September 30, 2024

(In thousands of US dollars)

| | Three months ended September 30, 2024 | Nine months ended September 30, 2024 |
|---|---|---|
| Revenue | 4,120 | 11,870 |
""",
    "no unit": "| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 4,120 | 3,870 |\n| Shares | 34.9 | 35.2 |\n",
    "by year": "(In millions of euros)\n\n|Year|Revenue|Cost|\n|---|---|---|\n|2023|410|300|\n|2024|455|320|\n",
    "german": "Der Umsatz und das Ergebnis für das Jahr: 384.000 Euro, oder 1,125 Prozent mehr.",
    "unsettled": "A: 384.000 kg; B: 1,125 kg",
    "segments": """(In millions of US dollars)

| | 2024 | 2023 |
|---|---|---|
| North: | | |
| Net sales | 1,210 | 1,100 |
| South: | | |
| Net sales | 2,330 | 2,200 |
| Non-GAAP: | | |
| Net income | 510 | 480 |
""",
    "regions": "|Item|Eastern Europe|Asia excluding China|Latin America total|\n|-|-|-|-|\n|Sales|410|455|981|\n",
    "side by side": "|Income|2024|2023|Assets|2024|2023|\n|-|-|-|-|-|-|\n|Sales|410|455|Cash|71|64|\n",
    "opening": "|Item|2024|2023|\n|-|-|-|\n|Balance at beginning of year|410|355|\n|Balance at end of year|470|410|\n",
    "datasheet": "| Part | Dose (mg) | State |\n|---|---|---|\n| A1 | 5 | non-compliant |\n| A2 | 50 | compliant |\n",
}


@pytest.fixture(scope="module")
def judge(parse, tmp_path_factory):
    folder, items, judges = tmp_path_factory.mktemp("claims"), ItemNames(), {}
    for name, text in {"en": REPORT, "zh": CHINESE, **OTHERS}.items():
        (path := folder / f"{name}.md").write_text(text, "utf-8")
        judges[name] = Judge(parse(path), items)
    return lambda name, quote, row=None, column=None: judges[name].judge(Claim(quote, None, row, column))


@pytest.mark.parametrize(
    ("document", "quote", "row", "verdict"),
    [
        ("en", "7,310", "Current assets", UNKNOWN),
        ("en", "7,310", "noncurrent assets", YES),
        ("en", "312", "GAAP net income", UNKNOWN),
        ("en", "312", "Net income", NO),
        ("en", "845", "China", UNKNOWN),
        ("en", "845", "Asia", UNKNOWN),
        ("en", "47", "Item 1", UNKNOWN),
        ("en", "1.21", "Royalties", UNKNOWN),
        ("en", "655", "Proceeds", UNKNOWN),
        ("en", "4,260", "net PP&E", YES),
        ("en", "9,940", "net PP&E", NO),
        ("en", "9,940", "PP&E", UNKNOWN),
        ("en", "166", "归母净利润", UNKNOWN),
        ("zh", "9,120.55", "net income", YES),
        ("en", "315", "inventory", YES),
        ("en", "152", "Depreciation", UNKNOWN),
        ("en", "1,146", "Purchases", YES),
        ("en", "1,146", "capex", YES),
        ("en", "3,699", "Revenues", YES),
        ("en", "3,699", "营业收入", YES),
        ("zh", "7,310.20", "净利润", UNKNOWN),
        ("zh", "7,310.20", "归母净利润", NO),
        ("zh", "7,310.20", "扣非净利润", YES),
        ("zh", "9,120.55", "归母净利润", YES),
        ("zh", "86,430.12", "营收", YES),
        ("side by side", "71", "Sales", NO),
        ("side by side", "71", "Cash", YES),
        ("segments", "1,210", "Net sales", YES),
        ("segments", "1,210", "North net sales", YES),
        ("segments", "1,210", "South net sales", NO),
        ("segments", "1,210", "Revenues", UNKNOWN),
        ("segments", "510", "Net income", UNKNOWN),
        ("segments", "510", "Non-GAAP net income", YES),
    ],
)
def test_a_row_is_found_by_its_label_or_a_usual_name_and_never_past_a_qualifier(judge, document, quote, row, verdict):
    assert judge(document, quote, row).verdict == verdict


@pytest.mark.parametrize(
    ("document", "quote", "row", "column", "verdict"),
    [
        ("en", "3,699", "Net sales", "FY2024", YES),
        ("en", "3,699", "Net sales", "year ended 31 December 2024", YES),
        ("en", "3,699", "Net sales", "FY2023", NO),
        ("en", "3,699", "Net sales", "Q4 2024", UNKNOWN),
        ("en", "3,699", "Net sales", "2024E", UNKNOWN),
        ("en", "5,118", "Total liabilities", "2024-12-31", YES),
        ("zh", "8.64亿元", "营业收入", "FY2024", YES),
        ("zh", "8.64亿元", "营业收入", "2023年", NO),
        ("zh", "8.75亿元", "营业收入", "上年同期", YES),
        ("quarters", "$4.12 million", "Revenue", "Q3 2024", YES),
        ("quarters", "$11.87 million", "Revenue", "Q3 2024", NO),
        ("quarters", "$11.87 million", "Revenue", "9M 2024", YES),
        ("quarters", "$11.87 million", "Revenue", "FY2024", UNKNOWN),
        ("quarters", "$11.87 million", "Revenue", "2024", UNKNOWN),
        ("opening", "410", "Balance at beginning of year", "FY2024", YES),
        ("opening", "410", "Balance at beginning of year", "December 31, 2024", UNKNOWN),
        ("opening", "410", "Balance at beginning of year", "FY2023", NO),
        ("regions", "410", "Sales", "Europe", UNKNOWN),
        ("regions", "455", "Sales", "China", UNKNOWN),
        ("regions", "455", "Sales", "Asia", UNKNOWN),
        ("regions", "981", "Sales", "Latin America", YES),
        ("regions", "00981", "Sales", None, UNKNOWN),
        ("zh", "下降1.21%", "营业收入", "同比", YES),
        ("by year", "€455 million", "Revenue", "FY2024", YES),
        ("by year", "€455 million", "FY2024", "Revenue", YES),
        ("by year", "€410 million", "Revenue", "2024", NO),
    ],
)
def test_a_column_is_compared_as_a_period_or_by_its_whole_words(judge, document, quote, row, column, verdict):
    assert judge(document, quote, row, column).verdict == verdict


@pytest.mark.parametrize(
    ("document", "quote", "verdict"),
    [
        ("en", "90", YES),
        ("en", "$90 million", YES),
        ("en", "$90", NO),
        ("en", "$64", NO),
        ("en", "$3,699", UNKNOWN),
        ("en", "$12.5 billion", UNKNOWN),
        ("en", "12,500 employees", YES),
        ("en", "12,500 shares", NO),
        ("en", "$2,024 million", UNKNOWN),
        ("en", "US$5 million", NO),
        ("en", "R$5 million", YES),
        ("en", "US$3 million", NO),
        ("en", "€3,699 million", NO),
        ("en", "3,699 million US dollars", YES),
        ("en", "3,699 million Canadian dollars", NO),
        ("en", "3.7B", YES),
        ("en", "about $3.7bn", YES),
        ("en", "$3.6 billion", UNKNOWN),
        ("en", "$64.2 million", UNKNOWN),
        ("en", "43.2 per cent", YES),
        ("en", "43%", YES),
        ("en", "4,320 basis points", YES),
        ("en", "43.2 percentage points", NO),
        ("en", "234", UNKNOWN),
        ("en", "1,234,567", YES),
        ("en", "5 mg", UNKNOWN),
        ("en", "0.5 mg", YES),
        ("en", "0.5 g", NO),
        ("en", "8 MW", NO),
        ("en", "$2.75 per share", YES),
        ("en", "$4,700 per share", UNKNOWN),
        ("zh", "2000万元", UNKNOWN),
        ("zh", "1.2亿元", YES),
        ("zh", "8.64亿美元", NO),
        ("no unit", "4,120", YES),
        ("no unit", "4,120 million", UNKNOWN),
        ("no unit", "4,120 thousand", UNKNOWN),
        ("no unit", "34.9 shares", UNKNOWN),
        ("no unit", "$4,120", UNKNOWN),
        ("german", "384.000", YES),
        ("german", "384,000", YES),
        ("german", "384", UNKNOWN),
        ("german", "1.125%", YES),
        ("german", "0,384 Mio. Euro", YES),
        ("german", "€384 thousand", YES),
        ("german", "€384", UNKNOWN),
        ("german", "1,125%", YES),
        ("unsettled", "384 kg", UNKNOWN),
        ("unsettled", "1125 kg", UNKNOWN),
        ("datasheet", "5 mg", YES),
        ("datasheet", "5 g", NO),
    ],
)
def test_a_number_is_confirmed_only_with_its_scale_unit_and_currency(judge, document, quote, verdict):
    assert judge(document, quote).verdict == verdict


@pytest.mark.parametrize(
    ("document", "quote", "row", "verdict"),
    [
        ("en", "+577", None, NO),
        ("en", "577", None, YES),
        ("en", "$577 million", "Operating income (loss)", NO),
        ("en", "$577 million", "Operating income", NO),
        ("en", "-$577 million", "Operating income", YES),
        ("en", "$577 million", "Operating loss", YES),
        ("en", "$214 million", "Operating loss", NO),
        ("en", "$431 million", "Net income", NO),
        ("en", "$431 million", "Net loss", YES),
        ("en", "$166 million", "Net loss", NO),
        ("en", "loss of $431 million", "Net income", YES),
        ("en", "$2,101 million", "Cost of sales", YES),
        ("en", "$250 million", "Net cash used in financing activities", YES),
        ("en", "$250 million", "Net cash provided by financing activities", NO),
        ("en", "$125 million", "Net cash used in financing activities", NO),
        ("en", "-$3,699 million", "Net sales", NO),
        ("en", "$63 million", "Exchange gain", NO),
        ("en", "$58 million", "Exchange loss", NO),
        ("en", "$58 million", "Exchange gain", YES),
        ("en", "$29 million", "Income tax expense", UNKNOWN),
        ("en", "$17 million", "Gain on sale of land", YES),
        ("en", "$23 million", "Segment profit", UNKNOWN),
        ("en", "-6.5%", None, YES),
        ("en", "up 6.5%", None, NO),
        ("zh", "3.2亿元", None, NO),
        ("zh", "-3.2亿元", None, YES),
        ("zh", "下降1.21%", "营业收入", YES),
        ("zh", "增长1.21%", "营业收入", NO),
        ("zh", "1.21%", "营业收入", NO),
        ("zh", "412.30万元", "投资收益", NO),
    ],
)
def test_a_loss_is_no_income_but_an_outflow_needs_no_sign(judge, document, quote, row, verdict):
    assert judge(document, quote, row).verdict == verdict


@pytest.mark.parametrize(
    ("document", "quote", "verdict"),
    [
        ("en", "is non-compliant", YES),
        ("en", "compliant", NO),
        ("en", "A grant of $64", NO),
        ("en", "$5 million and a fine", NO),
        ("en", "567 pumps", NO),
        ("en", "5 mg, and the lamp", NO),
        ("en", "Item 1", UNKNOWN),
        ("en", "pets are allowed", NO),
        ("en", "The rent is $4,400", NO),
        ("en", "The rent is $4,700 a month", YES),
        ("en", "$4,400", UNKNOWN),
        ("en", "733", UNKNOWN),
        ("en", "738", YES),
        ("zh", "同意", NO),
        ("zh", "不同意该议案", YES),
        ("zh", "3.2亿元，项目投资", NO),
        ("zh", "2000万元。独立董事", NO),
    ],
)
def test_words_are_confirmed_only_where_they_stand_whole(judge, document, quote, verdict):
    assert judge(document, quote).verdict == verdict


def test_words_in_a_cell_are_contradicted_by_what_stands_there(judge):
    verdicts = [judge("datasheet", "compliant", part, "State").verdict for part in ("A1", "A2")]
    assert verdicts == [NO, YES]


def test_a_contradiction_shows_what_stands_there(judge):
    judgement = judge("en", "$3,412 million", "Revenues", "FY2024")
    assert judgement.nearest.text == "$ 3,699"
    assert judgement.message == "There stands $ 3,699 (In millions of US dollars, USD, FY2024)."


def test_a_doubt_says_why(judge):
    assert "unit is not known" in judge("no unit", "4,120 million", "Revenue").message


@given(st.integers(1, 99_999), st.sampled_from(["thousand", "million", "billion"]))
def test_of_all_amounts_only_the_printed_one_is_confirmed(judge, thousandths, scale):
    number = Decimal(thousandths).scaleb(-3)
    verdict = judge("en", f"${number} {scale}", "Net sales", "2024").verdict
    assert (verdict == YES) == ((thousandths, scale) == (3699, "billion"))


@given(
    st.text(min_size=1).filter(lambda text: any(c.isalnum() and c.isascii() for c in text) and "~" not in text),
    st.text(),
    st.text(),
)
def test_any_claim_gets_a_verdict(judge, quote, row, column):
    assert judge("en", quote, row, column).verdict in (YES, NO, UNKNOWN)
