"""Which row is which item: statements as companies print them, with the traps that they have."""

import pytest

from ibid.meaning.interpreting import meaning_of
from ibid.meaning.items import ItemNames
from ibid.meaning.line_items.formulas import formula_of

HEAD = "# Example Corp.\n\n2024 Annual Report, for the fiscal year ended December 31, 2024\n\n"
YEARS = "(In millions of dollars, except per share amounts)|2024|2023"


def table(title, *rows, header=YEARS):
    width = header.count("|") + 1
    lines = [header, "|".join(["---"] * width), *(row + "|" * (width - 1 - row.count("|")) for row in rows)]
    return f"## {title}\n\n" + "".join(f"|{line}|\n" for line in lines) + "\n"


def income(*rows, **options):
    return table("Consolidated Statements of Income", *rows, **options)


def balance(*rows):
    return table("Consolidated Balance Sheets", *rows)


def cash_flow(*rows):
    return table("Consolidated Statements of Cash Flows", "Net cash provided by operating activities|90|80", *rows)


PLAIN = income(
    "Net sales|$ 1,000|$ 900",
    "Cost of sales|600|550",
    "Operating income|200|150",
    "Income before income taxes|190|140",
    "Income taxes|40|30",
    "Net income|$ 150|$ 110",
    "Diluted earnings per share|$ 1.50|$ 1.10",
)
MILLION = 10**6


@pytest.fixture
def ledgers(parse, write):
    return lambda text: meaning_of(parse(write("report.md", HEAD + text))).ledgers


@pytest.fixture
def read(ledgers):
    def amounts(text, year=2024, of_parent=False, ledger=0):
        found = ledgers(text)[ledger]
        return {
            item: "doubted" if one.doubt else one.amount
            for item, figures in found.figures.items()
            for one in figures
            if found.periods[one.period].end.year == year and one.of_parent == of_parent
        }

    return amounts


CASES = {
    "the total line is the revenue": (
        income("Net sales|$ 950|$ 860", "Membership fees|50|40", "Total revenues|1,000|900", "Net income|9|8"),
        {"revenue": 1000, "operating_revenue": 950},
    ),
    "a bare total has its group's name": (
        income(
            "Net sales and revenues:",
            "Net sales|$ 950|$ 860",
            "Finance income|50|40",
            "Total|1,000|900",
            "Net income|9|8",
        ),
        {"revenue": 1000},
    ),
    "a part of the costs is not the cost of sales": (
        income("Revenues|$ 1,000|$ 900", "Cost of products sold|100|90", "Cost of services|500|400", "Net income|9|8"),
        {"cost_of_revenue": "doubted"},
    ),
    "costs in brackets are positive": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Cost of sales|(600)|(550)",
            "Profit before tax|190|140",
            "Taxation|(40)|(30)",
            "Profit for the year|150|110",
        ),
        {"cost_of_revenue": 600, "income_tax": 40},
    ),
    "a tax in brackets among positive costs is a cost if the sum says so": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Cost of sales|600|550",
            "Income before income taxes|190|140",
            "Provision for income taxes|(40)|(30)",
            "Net income|150|110",
        ),
        {"income_tax": 40},
    ),
    "and a benefit if it says that": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Cost of sales|600|550",
            "Income before income taxes|190|140",
            "Provision for income taxes|(40)|(30)",
            "Net income|230|170",
        ),
        {"income_tax": -40},
    ),
    "a loss without its minus is negative": (
        income("Revenue|$ 10|$ 9", "Cost of revenue|6|5", "Operating loss|20|15", "Net loss|21|16"),
        {"operating_income": -20, "net_income": -21},
    ),
    "net income is the parent's share": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Net income|150|110",
            "Less: net income attributable to noncontrolling interests|(10)|(5)",
            "Example net income|140|105",
            "Preferred dividends|4|4",
            "Net income available to common stockholders|136|101",
        ),
        {"net_profit": 150, "minority_interest_income": 10, "net_income": 140},
    ),
    "also where it is called just that, below the minorities": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Consolidated net income|150|110",
            "Noncontrolling interests|10|5",
            "Net income|140|105",
        ),
        {"net_profit": 150, "net_income": 140},
    ),
    "preferred dividends are part of it": (
        income("Revenue|$ 1,000|$ 900", "Net income|150|110", "Net income applicable to common stockholders|136|101"),
        {"net_income": 150},
    ),
    "discontinued operations are not the result": (
        income(
            "Revenue|$ 1,000|$ 900",
            "Income tax expense|40|30",
            "Discontinued operations:",
            "Revenue|70|60",
            "Income tax expense|4|3",
            "Net income|150|110",
        ),
        {"revenue": 1000, "income_tax": 40, "net_income": 150},
    ),
    "gross property is not net": (
        balance(
            "Cash and cash equivalents|$ 5|$ 4",
            "Property and equipment|80|70",
            "Less accumulated depreciation|(30)|(25)",
            "Total assets|55|49",
        ),
        {"net_property_plant_and_equipment": "doubted"},
    ),
    "equity before the minorities is the parent's": (
        balance(
            "Total assets|$ 100|$ 90",
            "Total liabilities|60|55",
            "Total stockholders' equity|35|31",
            "Noncontrolling interests|5|4",
            "Total equity|40|35",
        ),
        {"parent_equity": 35, "equity": 40},
    ),
    "and so is equity behind them, if the sum says so": (
        balance(
            "Total assets|$ 100|$ 90", "Total liabilities|60|55", "Minority interests|5|4", "Shareholders' equity|35|31"
        ),
        {"parent_equity": 35, "equity": None},
    ),
    "a change in inventories is no inventory": (
        cash_flow(
            "Inventories|(7)|3",
            "Income taxes|2|1",
            "Capital expenditures|(30)|(20)",
            "Repurchases of common stock|—|(9)",
        ),
        {"inventory": None, "income_tax": None, "capex": 30, "share_repurchases": 0},
    ),
    "a buyback with its excise tax is one": (
        cash_flow("Repurchases of common stock and excise tax|(3)|(2)"),
        {"share_repurchases": 3},
    ),
    "shares withheld for tax are no buyback": (
        cash_flow("Purchases of common stock for tax withholding|(3)|(2)"),
        {"share_repurchases": None},
    ),
    "a segment's table does not speak for the whole": (
        table("Pumps", "Net sales|$ 400|$ 350", "Research and development|20|18") + PLAIN,
        {"revenue": 1000, "research_and_development": None},
    ),
    "a table that agrees does": (
        PLAIN + table("Costs", "Net sales|$ 1,000|$ 900", "Research and development|20|18"),
        {"research_and_development": 20},
    ),
    "a subsidiary's statement is the smaller one": (
        income("Revenue|$ 300|$ 200", "Cost of sales|1|1", "Operating income|2|1", "Income taxes|1|1", "Net income|1|1")
        + PLAIN,
        {"revenue": 1000, "net_income": 150},
    ),
    "a statement is known without its title": (
        PLAIN.replace("Consolidated Statements of Income", "How we did") + table("Pumps", "Net sales|$ 400|$ 350"),
        {"revenue": 1000},
    ),
    "shares take the scale that profit per share bears out": (
        PLAIN + table("Note 3", "Weighted average diluted shares outstanding|100.0|100.0"),
        {"shares_diluted": 100},
    ),
    "and no other": (
        PLAIN + table("Note 3", "Net income|$ 150|$ 110", "Weighted average diluted shares outstanding|4.0|4.0"),
        {"shares_diluted": "doubted"},
    ),
    "the parent's share is what the minorities leave, whatever it is called": (
        income(
            "Revenue|$ 900|$ 800",
            "Profit for the year|150|110",
            "Attributable to:",
            "Example holders|140|105",
            "Non-controlling interests|10|5",
        ),
        {"net_income": 140},
    ),
    "a benefit is negative without a sum to show it": (
        income(
            "Revenue|$ 900|$ 800",
            "Benefit from income taxes|26|20",
            "Interest expense (income), net|(6)|20",
            "Net income|9|8",
        ),
        {"income_tax": -26, "interest_expense": -6},
    ),
    "liabilities in brackets are positive, and net assets include the minorities": (
        balance(
            "Total assets|$ 100|$ 90",
            "Long-term borrowings|(50)|(45)",
            "Total liabilities|(60)|(55)",
            "Net assets|40|35",
            "Shareholders' equity|35|31",
            "Non-controlling interests|5|4",
            "Total equity|40|35",
        ),
        {"long_term_debt": 50, "total_liabilities": 60, "parent_equity": 35},
    ),
    "no row of debt is passed over": (
        balance(
            "Total assets|$ 100|$ 90",
            "Current portion of term loan|2|2",
            "Long-term debt|9|8",
            "Convertible notes, net|5|5",
            "Total liabilities|60|55",
        ),
        {"other_debt": "doubted"},
    ),
    "cash before interest and tax is a subtotal": (
        table(
            "Consolidated Statements of Cash Flows",
            "Cash flow from operating activities|$ 90|$ 80",
            "Interest paid|(9)|(8)",
        ),
        {"operating_cash_flow": "doubted"},
    ),
    "equipment for leasing is not the capital expenditure": (
        cash_flow(
            "Capital expenditures – excluding equipment leased to others|(30)|(20)",
            "Expenditures for equipment leased to others|(9)|(8)",
        ),
        {"capex": 30},
    ),
    "a balance sheet that does not balance is doubted": (
        balance("Total current assets|$ 30|$ 20", "Total assets|100|90", "Total liabilities and equity|110|90"),
        {"total_assets": "doubted"},
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_the_right_row_is_taken(read, text, expected):
    found = read(text)
    in_base_units = {item: value * MILLION if isinstance(value, int) else value for item, value in expected.items()}
    assert {item: found.get(item) for item in expected} == in_base_units


def test_earnings_per_share_are_not_those_of_continuing_operations(read):
    rows = ["Diluted earnings per share:", "Continuing operations|$ 1.40|$ 1.00", "Net earnings|$ 1.50|$ 1.10"]
    assert read(income("Revenue|$ 1,000|$ 900", "Net earnings|150|110", *rows))["eps_diluted"] == 1.5


def test_a_summary_adds_the_earlier_years_of_the_rows_that_agree(read):
    rows = ["Net sales|$ 1,000|$ 900|$ 800", "Operating income|230|170|120"]
    earlier = read(table("Selected Financial Data", *rows, header=YEARS + "|2022") + PLAIN, year=2022)
    assert earlier == {"revenue": 800 * MILLION, "operating_revenue": 800 * MILLION}


def test_a_translation_for_convenience_is_a_ledger_of_its_own(read):
    header = "(In millions)|2023 RMB|2024 RMB|2024 US$"
    text = income("Revenue|6,300|7,000|1,000", "Cost of revenue|70|140|20", "Net income|630|700|100", header=header)
    assert [read(text, ledger=ledger)["revenue"] for ledger in (0, 1)] == [7000 * MILLION, 1000 * MILLION]


CHINESE = "项目（单位：百万元）|附注|2024年度|2023年度"
GROUP = table(
    "合并利润表",
    "一、营业总收入||1,010|905",
    "其中：营业收入|七、61|1,000|900",
    "其中：营业成本|七、61|600|550",
    "财务费用||-18|-30",
    "信用减值损失（损失以“-”号填列）||-7|2",
    "五、净利润（净亏损以“－”号填列）||150|110",
    "1.归属于母公司股东的净利润||140|105",
    "2.少数股东损益||10|5",
    header=CHINESE,
) + table("母公司利润表", "一、营业收入||300|200", "四、净利润||30|20", header=CHINESE)


def test_a_chinese_statement_has_its_own_signs_and_totals(read):
    expected = {"revenue": 1010, "operating_revenue": 1000, "finance_costs": -18, "credit_losses": 7, "net_income": 140}
    assert {item: read(GROUP)[item] / MILLION for item in expected} == expected


def test_the_parent_s_statement_stays_apart(read):
    assert read(GROUP, of_parent=True)["revenue"] == 300 * MILLION


def test_the_group_and_the_parent_side_by_side(read):
    header = "项目（单位：百万元）|2024年度 合并|2024年度 母公司"
    text = table("合并及母公司利润表", "一、营业收入|300|200", "四、净利润|30|20", header=header)
    assert [read(text, of_parent=own)["revenue"] / MILLION for own in (False, True)] == [300, 200]


def test_a_ratio_of_the_parent_in_a_summary_is_the_parent_s(read):
    text = table("主要财务指标", "资产负债率（母公司）|45%|40%", header="项目|2024年|2023年")
    assert (read(text), read(text, of_parent=True)) == ({}, {"liabilities_to_assets": 0.45})


@pytest.mark.parametrize(
    ("words", "rating", "prices"),
    [
        ("给予129.48元目标价，维持“买入”评级。", "买入", [(129.48, "CNY")]),
        ("上调港股目标价至63港币（前值：32港币），A股目标价119元，重申增持评级。", "增持", [(63, "HKD"), (119, "CNY")]),
        ("维持行业“中性”评级。目标价对应30倍PE。", None, []),
        ("We maintain our Buy rating with a target price of $45 (previous target price $40).", "Buy", [(45, "USD")]),
    ],
)
def test_a_broker_s_opinion(parse, write, words, rating, prices):
    text = f"# 示例电气\n\n证券研究报告\n\n分析师 执业证书 盈利预测\n\n{words}\n"
    opinion = meaning_of(parse(write("note.md", text))).ledgers[0].opinion
    assert (opinion.rating, [price[:2] for price in opinion.target_prices]) == (rating, prices)


def test_the_items_files_name_only_items_that_exist():
    items = ItemNames().items
    used = {name for item in items.values() for text in item.formula for name in formula_of(text).names}
    used |= {name for item in items.values() for name in (*item.kinds, *(item.beside or ()))}
    assert used - {"days"} <= items.keys()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "Net sales and R&D rose, and the net loss fell.",
            [("operating_revenue", 1), ("research_and_development", 1), ("net_income", -1)],
        ),
        ("扣非归母净利润和經營活動現金流", [("recurring_net_income", 1), ("operating_cash_flow", 1)]),
        ("gross margin; operating. Income", [("gross_margin", 1)]),
    ],
)
def test_items_are_found_in_a_sentence(text, found):
    assert [(one.item, one.direction) for one in ItemNames().mentioned(text)] == found


def test_an_english_note_has_its_broker_and_rating(parse, write):
    text = "# Example Corp. (EXC)\n\nSample Securities | Equity Research | 14 February 2025\n\nRating: Buy."
    meaning = meaning_of(parse(write("note.md", text)))
    assert (meaning.facts["publisher"], meaning.ledgers[0].opinion.rating) == ("Sample Securities", "Buy")
