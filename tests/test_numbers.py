"""`get_numbers` across an organisation's reports, and the numbers with which a search leads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid import KnowledgeBase
from ibid.errors import UsageError
from ibid.meaning.items import ItemNames
from ibid.meaning.line_items.wanted import wanted_by
from tests.support import InProcess
from tests.test_line_items import MILLION, table

UNIT = "(In millions of dollars, except per share amounts)"


def annual(year, sales, inventory, name="Example Corp."):
    header = f"{UNIT}|{year}|{year - 1}"
    rows = [f"Net sales|$ {sales[0]:,}|$ {sales[1]:,}", "Cost of sales|600|500", "Net income|150|(10)"]
    return (
        f"# {name}\n\n{year} Annual Report, for the fiscal year ended December 31, {year}\n\n"
        + table("Consolidated Statements of Income", *rows, "Diluted earnings per share|$ 1.50|$ (0.10)", header=header)
        + table(
            "Consolidated Balance Sheets",
            "Inventories|$ {}|$ {}".format(*inventory),
            "Total assets|900|800",
            "Total current liabilities|9|8",
            header=header,
        )
        + table(
            "By product",
            "Pumps|$ 400|$ 300",
            f"Seals|{sales[0] - 400}|{sales[1] - 300}",
            f"Total net sales|{sales[0]:,}|{sales[1]:,}",
            header=header,
        )
        + table("Net sales by region", "North|$ 250|$ 200", "South|1|1", header=header)
        + table("Profit by product", "Pumps|$ 40|$ 30", "Seals|1|1", "Total operating income|41|31", header=header)
    )


def nine_months(year, sales):
    header = f"{UNIT}|Nine months ended September 30, {year}|Nine months ended September 30, {year - 1}"
    rows = [f"Net sales|$ {sales[0]}|$ {sales[1]}", "Net income|90|80", "Diluted earnings per share|$ 0.90|$ 0.80"]
    cover = f"# Example Corp.\n\nQuarterly Report for the quarterly period ended September 30, {year}\n\n"
    return cover + table("Consolidated Statements of Income", *rows, header=header)


def research(unit, profit):
    rows = ["营业收入|1,000|1,200|1,400", f"归母净利润|{profit}|180|200"]
    forecast = table("盈利预测", *rows, header=f"单位：{unit}|2024A|2025E|2026E")
    return f"# 研究\n\n证券研究报告\n\n分析师 执业证书\n\n维持“买入”评级，目标价12.5元。\n\n{forecast}"


FILES = {
    "2023.md": annual(2023, (950, 800), (100, 60)),
    "2024.md": annual(2024, (1000, 900), (140, 100)),  # which restates the year before
    "q3.md": nine_months(2025, (830, 700)),
    "sheet.md": "# Pump P7\n\n|Parameter|Min|Max|\n|---|---|---|\n|Supply voltage|1.8 V|3.6 V|\n|Range|5 to 9 V|n/a|\n",
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("numbers")

    def add(name, text, **options):
        (folder / name).write_text(text, "utf-8")
        assert base.add(folder / name, **options).complete

    with KnowledgeBase(folder / "base", create=True, models=models, workers=InProcess) as base:
        for name, text in FILES.items():
            add(name, text)
        add("secret.md", annual(2024, (7000, 6000), (1, 1), "Hidden Corp."), collections=["board"])
        for publisher, unit, profit in (("甲证券", "百万美元", 150), ("乙证券", "百万美元", 190)):
            facts = {"organisation": "Example Corp.", "publisher": publisher, "date": "2025-05-11"}
            add(f"{publisher}.md", research(unit, profit), facts=facts)
        yield base


def ask(base, item, *periods, **options):
    return base.get_numbers([item], organisations=["Example"], periods=list(periods) or None, **options)


@pytest.mark.parametrize(
    ("item", "period", "amount", "basis"),
    [
        ("revenue", "2024", 1000 * MILLION, "reported"),
        ("营收", "FY22", 800 * MILLION, "reported"),
        ("inventory", "2024-12-31", 140 * MILLION, "reported"),
        ("eps", "2024", 1.5, "reported"),
        ("gross_margin", "2024", 0.4, "derived"),
        ("cost of sales / average(inventory)", "2024", 5, "derived"),
        ("growth(revenue)", "2023", 0.1875, "derived"),  # both years from the report that has both
        ("mean(inventory, 3)", "2024", 100 * MILLION, "derived"),
        ("revenue", "Q4 2024", 300 * MILLION, "derived"),
        ("revenue", "TTM", 1130 * MILLION, "derived"),
        ("revenue", "latest", 830 * MILLION, "reported"),
        ("North revenue", "2024", 250 * MILLION, "reported"),
        ("Pumps revenue", "2024", 400 * MILLION, "reported"),
        ('"Pumps revenue" / revenue', "2024", 0.4, "derived"),
    ],
)
def test_one_number(reports, item, period, amount, basis):
    assert [(one.amount, one.basis) for one in ask(reports, item, period).numbers] == [(amount, basis)]


@pytest.mark.parametrize(
    ("item", "period", "reason"),
    [
        ("revenue", "2019", "known for FY2022"),
        ("capex", "2024", "No document has capex"),
        ("eps_diluted", "Q4 2024", "No document has"),  # a sum per share is no difference of others
        ("growth(net_income)", "2024", "not positive"),
        ("eps", "Q4 2024", "not derived"),
        ("revenue + eps", "2024", "different kinds"),
        ("revenue / (inventory - inventory)", "2024", "divide by zero"),
        ('"Pumps" / revenue', "2024", "Several rows"),
        ("revenu", "2024", "Did you mean revenue"),
    ],
)
def test_what_cannot_be_given_is_missing_with_its_reason(reports, item, period, reason):
    answer = ask(reports, item, period)
    assert answer.numbers == []
    assert reason in answer.missing[0].reason


def test_the_newest_report_s_figure_is_given_with_the_older_beside_it(reports):
    (number,) = ask(reports, "revenue", "2023").numbers
    figures = [(one.amount, one.sources[0].document.name) for one in (number, *number.also_reported)]
    assert figures == [(900 * MILLION, "2024.md"), (950 * MILLION, "2023.md")]


def test_growth_across_a_restatement_has_a_warning(reports):
    assert "not be comparable" in ask(reports, "cagr(revenue, 2)", "2024").numbers[0].warnings[0]


def test_a_source_s_url_shows_its_cell(reports):
    (number,) = ask(reports, "inventory", "2022").numbers
    assert "| Inventories | $ 60 |" in reports.get_hit(number.sources[0].url).text


def test_a_calculation_gives_the_amount_from_its_inputs(reports):
    (number,) = ask(reports, "days_inventory - 1", "2024").numbers
    assert eval(number.calculation, {one.name: one.amount for one in number.inputs}) == pytest.approx(number.amount)


def test_forecasts_come_by_publisher_with_rating_and_target(reports):
    found = {
        (one.publisher, one.basis, one.date, one.rating, one.target_price[0].amount)
        for one in ask(reports, "revenue", "2026").numbers
    }
    assert found == {(name, "forecast", "2025-05-11", "买入", 12.5) for name in ("甲证券", "乙证券")}


def test_a_forecast_of_something_else_under_the_same_name_has_a_warning(reports):
    assert [one.publisher for one in ask(reports, "net_income", "2025E").numbers if one.warnings] == ["乙证券"]


def test_rows_of_one_label_are_told_apart(reports):
    found = {one.context: one.amount / MILLION for one in ask(reports, "Pumps", "2024").numbers}
    assert found == {"Total net sales": 400, "Total operating income": 40}


def test_a_datasheet_s_parameter_has_no_period(reports):
    answer = reports.get_numbers(["supply voltage", "range"], documents=["sheet.md"])
    assert [(one.context, one.amount, one.unit, one.period) for one in answer.numbers] == [
        ("Min", 1.8, "V", None),
        ("Max", 3.6, "V", None),
    ]
    assert "“5 to 9 V”" in answer.missing[0].reason


def test_another_collection_s_organisation_is_like_one_that_does_not_exist(reports):
    public = reports.restricted_to(["default"])
    hidden, absent = (public.get_numbers(["revenue"], organisations=[name]) for name in ("Hidden", "Absent"))
    assert hidden.missing[0].reason == absent.missing[0].reason
    assert "Hidden" not in public.get_numbers(["revenue"]).model_dump_json()


def test_a_datasheet_is_not_missing_a_revenue_unless_it_is_named(reports):
    assert reports.get_numbers(["revenue"]).missing == []
    assert reports.get_numbers(["revenue"], documents=["sheet.md"]).missing[0].organisation == "sheet.md"


def test_an_earlier_release_has_its_own_figures(reports):
    assert ask(reports, "revenue", "2023", release="r1").numbers[0].amount == 950 * MILLION


def test_pages_add_up_to_the_whole(reports):
    whole, numbers, missing, offset = reports.get_numbers(["revenue", "capex"]), [], [], 0
    while offset is not None:
        page = reports.get_numbers(["revenue", "capex"], offset=offset, budget=900)
        numbers, missing, offset = numbers + page.numbers, missing + page.missing, page.next_offset
    assert (numbers, missing) == (whole.numbers, whole.missing)


@pytest.mark.parametrize(
    "formula",
    [
        "revenue ** 99",
        "__import__('os')",
        "revenue.real * 2",
        "mean(revenue, 999)",
        "capx / net_income",
        "1 + 1",
        "revenue +",
        "prior(revenue",
    ],
)
def test_a_formula_that_cannot_be_read_is_refused(reports, formula):
    with pytest.raises(UsageError, match="formula"):
        ask(reports, formula)


def test_a_period_that_cannot_be_read_is_refused(reports):
    with pytest.raises(UsageError, match="not one period"):
        ask(reports, "revenue", "last spring")


NAMES = ItemNames()


@given(st.lists(st.sampled_from(["revenue", "prior", "mean", "days", "2", '"a"', "'", *"+-*/(),"]), max_size=9))
def test_any_text_is_understood_or_refused_in_words(parts):
    try:
        assert wanted_by(" ".join(parts), NAMES).kind in ("item", "formula", "label")
    except UsageError as error:
        assert "formula" in str(error)


def test_a_base_s_own_item_is_read_after_a_build(quick, write):
    quick.add(write("2024.md", FILES["2024.md"].replace("Cost of sales", "Drilling outlay")))
    own = '[items.drilling]\nnames = ["drilling outlay"]\nstatements = ["income_statement"]\n'
    (quick.folder / "items.toml").write_text(
        own + '[items.share]\nformula = "drilling / revenue"\nmeasure = "fraction"'
    )
    quick.build()
    assert [one.amount for one in ask(quick, "share", "2024").numbers] == [0.6]


@pytest.mark.parametrize(
    ("question", "amounts"),
    [
        ("What was Example's revenue in FY2024 (in USD millions)? Use the income statement.", [1000]),
        ("Example 2024年末的存货是多少？", [140]),
        ("Example inventories 2022-2024", [60, 100, 140]),
        ("How did Example's inventories change from 2023 to 2024?", [0.4 / MILLION, 100, 140]),
        ("甲证券预测Example 2026年的营收", [1400]),
        ("What was Example's Pumps revenue in 2024?", []),
        ("In Europe, what was Example's revenue in 2024?", []),
        ("Why did Example's revenue rise in 2024?", []),
        ("What was Absent's revenue in 2024?", []),
    ],
)
def test_a_search_leads_with_the_item_only_if_nothing_narrows_it(reports, question, amounts):
    assert [one.amount / MILLION for one in reports.search(question, k=1, rerank=False).numbers] == amounts
