"""Statements and claims as they are written in London, Mumbai, Hong Kong and Tokyo, and by brokers."""

import httpx
import pytest

from ibid.meaning.claims import Claim, Judge
from ibid.meaning.facts import facts_as_listed
from ibid.meaning.facts.kinds import built_in_kinds
from ibid.meaning.interpreting import meaning_of
from ibid.meaning.items import ItemNames
from tests.support import serving
from tests.test_cell_meaning import cells, table

YES, NO, UNKNOWN = "confirmed", "contradicted", "cannot_tell"
TO_MARCH = "# Annual Report 2024\n\nFor the year ended 31 March 2024"


@pytest.fixture
def read(parse, write):
    return lambda *parts: parse(write("a.md", "\n\n".join(parts)))


@pytest.mark.parametrize(
    ("rows", "text", "meant"),
    [
        (["£m|2024", "Sales|904", "Customers|5,120"], "5,120", (None, None)),
        (["单位:百万元|2024", "营业收入|904", "会员|320"], "320", (None, None)),
        (["£m|2024", "Customers|60", "Suppliers|40", "Total|100"], "60", (60_000_000, "GBP")),
        (["£m|2024", "Receivables from customers|60"], "60", (60_000_000, "GBP")),
        (["£m|2024", "Stores|700", "Online|200", "Total|900"], "700", (None, None)),
        (["(単位:百万円)|2024年3月期", "売上高|904", "店舗数|120"], "120", (120, None)),
        (["€m|2024E", "EBITDA|90.5", "EBITDA margin|21.5"], "21.5", (None, None)),
        (["€m|2024E", "EBITDA|90.5", "Net debt/EBITDA|1.2"], "1.2", (1.2, None)),
        (["单位:百万元|2024E", "营业收入|904", "(+/-)|5.1"], "5.1", (None, None)),
        (["€m|2024E", "Sales|904", "EPS (c)|45.2"], "45.2", (None, "EUR")),
        (["£m|2024E", "Sales|904", "DPS (p)|12.0"], "12.0", (0.12, "GBP")),
        (["£m|2024", "Sales|904", "Earnings per share|12.3"], "12.3", (None, "GBP")),
        (["£m|2024", "Sales|904", "Earnings per share|(4.2)p"], "(4.2)p", (-0.042, "GBP")),
        (["|2024 A$m", "Sales|904", "Dividend (cents per share)|12.0"], "12.0", (0.12, "AUD")),
        (["|2024 HK$'000", "Sales|904", "Loss per share|HK cents", "Basic|(1.23)"], "(1.23)", (-0.0123, "HKD")),
        (["(Rs. in crore)|Note No.|2024", "Sales|21|904"], "21", (None, None)),
        (["(₹ Cr)|2024", "Sales|904"], "904", (9_040_000_000, "INR")),
        (["SEKm|2024", "Sales|904"], "904", (904_000_000, "SEK")),
        (["RM'000|2024", "Sales|904"], "904", (904_000, "MYR")),
    ],
)
def test_a_number_has_its_own_amount_and_currency_or_none(read, rows, text, meant):
    cell = cells(read(table(*rows)))[text]
    assert (cell.amount, cell.currency) == meant


@pytest.mark.parametrize(
    ("above", "rows", "meant"),
    [
        ("", ["Year to June (€m)|2023A|2024E", "Sales|11|12"], "2023-06-30 12"),
        ("", ["Y/E Mar (Rs mn)|FY24|FY25E", "Sales|11|12"], "2024-03-31 12"),
        ("", ["JPY bn|FY3/25E|FY3/26E", "Sales|11|12"], "2025-03-31 12"),
        ("", ["€m|06/24E|06/25E", "Sales|11|12"], "2024-06-30 12"),
        ("", ["€m|Year to 30 June 2024|Half year to 31 Dec 2024", "Sales|11|12"], "2024-06-30 12"),
        (TO_MARCH, ["£m|2023/24|2022/23", "Sales|11|12"], "2024-03-31 12"),
        (TO_MARCH, ["£m|2023|Acquired|Other|2024", "Retail|11|5|(2)|14"], "2023-03-31 0"),
        (TO_MARCH, ["£m|2023|Acquired|Other|2024", "Retail|5|11|(2)|14"], "2024-03-31 12"),
        (TO_MARCH, ["£m|2023|Volume|Price|2024", "Sales|11|5|(2)|14"], "2023-03-31 12"),
    ],
)
def test_a_year_need_not_end_in_december(read, above, rows, meant):
    period = cells(read(above, table(*rows)))["11"].period
    assert f"{period.end} {period.months}" == meant


def test_years_under_a_half_year_s_last_day_are_that_day_s(read):
    whole = table("€m|Six months ended 31 December 2024|Year ended 30 June 2024", "Sales|71|130")
    document = read("## For the six months ended 31 December 2024", table("€m|2024|2023", "Sales|11|12"), "## B", whole)
    assert str(cells(document)["11"].period.end) == "2024-12-31"


def test_a_column_of_two_years_does_not_name_the_fiscal_year_after_its_start(read):
    results = table("|Half year ended 30.09.2024|Year ended 31.03.2024", "Sales|11|12")
    assert cells(read(results, "## Exports", table("|2023-24|2022-23", "Sales|5|4")))["11"].period.label == "FY2025 H1"


REPORT = [
    TO_MARCH,
    table(
        "£m|Notes|2024|2025E|YoY",
        "Revenue from operations|7|904|950|-1.21%",
        "Finance costs||(12)|(13)|",
        "Exceptional items||(57)|(3)|",
        "Net debt/(cash)||(35)|(90)|",
        "期內（虧損）╱溢利||(44)|6|",
        "Earnings per ordinary share:||||",
        "Basic||12.5p|13.5p|",
        "Diluted||12.3p|13.3p|",
    ),
    "Sales crossed Rs 1.2 lakh crore, and capex was Rs. 450 cr. The dividend is 52 cents. 同比增长5%，环比下降3.3%。",
]


@pytest.mark.parametrize(
    ("quote", "row", "column", "verdict"),
    [
        ("£57 million", None, None, UNKNOWN),
        ("-£57 million", None, None, YES),
        ("57", None, None, YES),
        ("£12 million", None, None, YES),
        ("£35m", "net debt", "2024", NO),
        ("£35m", "net cash", "2024", YES),
        ("£44m", "期内溢利", "2024", NO),
        ("£44m", "期内亏损", "2024", YES),
        ("7", "revenue", None, NO),
        ("£904m", "revenue", "2023/24", YES),
        ("£950m", "revenue", "2025A", UNKNOWN),
        ("同比下降1.21%", "revenue", None, YES),
        ("up 1.21% yoy", "revenue", None, NO),
        ("环比下降1.21%", "revenue", None, UNKNOWN),
        ("环比下降3.3%", None, None, YES),
        ("同比下降3.3%", None, None, UNKNOWN),
        ("12.3 pence", "diluted EPS", "2024", YES),
        ("12.3p", "EPS", "2024", YES),
        ("12.5p", "diluted EPS", "2024", NO),
        ("£12.3", "diluted EPS", "2024", NO),
        ("Rs 1.2 lakh", None, None, NO),
        ("Rs 450 crore", None, None, YES),
        ("Rs 450", None, None, NO),
        ("$0.52", None, None, YES),
        ("52p", None, None, NO),
    ],
)
def test_a_claim_is_confirmed_only_if_it_is_true(read, quote, row, column, verdict):
    assert Judge(read(*REPORT), ItemNames()).judge(Claim(quote, None, row, column)).verdict == verdict


def test_a_sentence_of_one_s_own_is_told_how_to_check_its_figure(read):
    judgement = Judge(read(*REPORT), ItemNames()).judge(Claim("Revenue was £904m in FY2024", None, None, None))
    assert "give it alone" in judgement.message


@pytest.mark.parametrize(
    ("cover", "key", "value"),
    [
        (["# Brack plc", "Preliminary results for the year ended 31 March 2024"], "kind", "earnings release"),
        (["# Brack plc", "Interim results for the six months ended 30 September 2024"], "period", "FY2025 Q2"),
        (["# 海灣控股有限公司", "二零二三╱二四年年報"], "year", "2024"),
        (["# Bay Holdings Limited", "(Stock Code: 1234)", "INTERIM REPORT 2024"], "ticker", "1234"),
        (["# Brack Corp (BRC)", "Equity Research", "Price target $45"], "ticker", "BRC"),
    ],
)
def test_a_cover_gives_its_facts(read, cover, key, value):
    assert facts_as_listed(meaning_of(read(*cover)).facts, "001.md", {}, built_in_kinds())[key] == value


def test_a_company_with_two_spellings_is_listed_once(quick, write, tmp_path):
    names = ["Brack Works, Inc.", "Brack Works Incorporated", "Bay Mills Ltd."]
    quick.add([write(f"{at}.md", f"# {name}\n\n# Annual Report 202{at}") for at, name in enumerate(names)])
    headers = {"Authorization": f"Bearer {quick.create_token('t')}"}
    with serving(quick.folder, tmp_path / "log") as url:
        listed = httpx.get(f"{url}/v1/organisations", headers=headers).json()
    assert listed == ["Bay Mills Ltd.", "Brack Works Incorporated"]
