"""What numbers mean in small files and in the odd corners of reports, and what is then confirmed of them."""

import io

import openpyxl
import pytest

from ibid.meaning.claims import Claim, Judge
from ibid.meaning.items import ItemNames
from tests.test_cell_meaning import ANNUAL, cells, table

MILLIONS = "(in millions of dollars)"
YEARS = "Item|2024|2023"
SALES = "Sales|$1,250|$1,100"


@pytest.fixture
def read(parse, write):
    return lambda *parts: parse(write("a.md", "\n\n".join(parts)))


@pytest.mark.parametrize(
    ("parts", "text", "amount", "currency"),
    [
        ([MILLIONS, table("Average number of employees|2024|2023", "Sales|50|45", "Total|50|45")], "50", 50, None),
        ([table("(Millions)|Employees as of June 30, 2024|Sales", "Asia|18,000|$182")], "18,000", 18000, None),
        ([MILLIONS, table(YEARS, SALES, "Average value of shares granted, per share|$138|$134")], "$138", 138, "USD"),
        (
            [table("(in millions)|2024|2023", SALES), "Debt", table("(continued)|2024|2023", "Notes|$97|$98")],
            "$97",
            97e6,
            "USD",
        ),
        ([MILLIONS, table(YEARS, SALES, "Boats delivered|480|410")], "480", 480, None),
        ([MILLIONS, table(YEARS, SALES, "Tax rate|21|22")], "21", None, None),
        ([MILLIONS, table(YEARS, SALES, "Margin|20.5|20.8")], "20.5", None, None),
        ([MILLIONS, table(YEARS, SALES, "Tax rate|21.0%|22.0%", "Net margin|3.6|6.0")], "3.6", 0.036, None),
        (
            [MILLIONS, table(YEARS, SALES, "Earnings per share|$6.29|$5.10", "Legal costs|0.65|0.1")],
            "0.65",
            0.65,
            "USD",
        ),
        (
            [MILLIONS, table("Item|2024|Increase|Increase ", "Sales|$9,734|490|4.8", "Fees|618|20|3.3")],
            "4.8",
            None,
            None,
        ),
        ([MILLIONS, table("Item|2024|Basis Pt Chg", "Earnings|23.6%|90")], "90", 0.009, None),
        (
            ["(in millions, except shares, in thousands)", table(YEARS, SALES, "Shares repurchased|12|9")],
            "12",
            12000,
            None,
        ),
        (
            ["($ and shares in millions)", table(YEARS, SALES, "Basic shares|58.8|57.0", "Less: unvested|0.4|0.3")],
            "0.4",
            400000,
            None,
        ),
        (
            ["(in thousands)", table("Item|Foreign currency|Total", "Opening|$42|$43", "Other|27|28")],
            "27",
            27000,
            "USD",
        ),
        (["(shares in thousands)", table("Item|Equity awards|Total", "Granted|3,638|4,000")], "3,638", 3638000, None),
        (["Amounts in € m", table(YEARS, "Sales|1,200|1,000")], "1,200", 12 * 10**8, "EUR"),
        ([table("in Tsd. EUR|2024|2023", "Umsatz|384.000|350.500", "Mitarbeiter|1.250|1.190")], "1.250", 1250, None),
        (
            [table("in Tsd. EUR|2024|2023", "Umsatz|384.000|350.500", "Ergebnis je Aktie|1,125|0,98")],
            "1,125",
            1.125,
            "EUR",
        ),
        ([table("(in migliaia di euro)|2024|2023", "Ricavi|384.000|350.500")], "384.000", 384 * 10**6, "EUR"),
        (
            ["（単位：百万円）", table("科目|2024年3月期|2023年3月期", "営業利益|△1,234|567")],
            "△1,234",
            -1234 * 10**6,
            "JPY",
        ),
        (["单位：万元", table("项目|2024年|2023年", "营业收入|1,200|1,000", "在职员工|350|320")], "350", 350, None),
        ([table("Product|Price|Stock", "Rope|$7|25")], "$7", 7, "USD"),
        ([table("year|revenue_usd_m|margin_pct", "2024|3699|43.2")], "3699", 3699 * 10**6, "USD"),
        ([table("year|revenue_usd_m|margin_pct", "2024|3699|43.2")], "43.2", 0.432, None),
        ([table(YEARS, SALES)], "$1,250", None, "USD"),
    ],
)
def test_a_number_is_not_given_a_scale_or_currency_that_is_not_its_own(read, parts, text, amount, currency):
    cell = cells(read(*parts))[text]
    assert (cell.amount, cell.currency) == (amount, currency)


def test_a_euro_sign_behind_three_digits_shows_that_the_point_parts_thousands(read):
    assert cells(read(table("Position|2024", "Miete|384.000 €", "Strom|12.500 €")))["384.000 €"].value == 384000


def test_a_german_csv_s_decimals_are_not_read_a_second_time(parse, write):
    document = parse(write("a.csv", "Artikel;Betrag;Anzahl\nSchraube;1,125;384.000\nMutter;0,75;1.200\n"))
    assert [cell.value for cell in document.tables[0].rows[1][1:]] == [1.125, 384000]


def test_a_workbook_s_numbers_do_not_depend_on_the_language_of_its_words(parse, write):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("Jahr", "Umsatz", "Betrag"), ("Summe", 1250, 1.125)]:
        book.active.append(row)
    book.active["B2"].number_format = "#,##0"
    book.save(content)
    document = parse(write("a.xlsx", content.getvalue()))
    assert [cell.value for cell in document.tables[0].rows[1][1:]] == [1250, 1.125]


QUARTERS = table("|June 30|March 31|December 31|September 30", "2024||||", "Revenues|$32|$29|$27|$26")
THIRD_QUARTER = [
    "# 某某港务股份有限公司2024年第三季度报告",
    table("项目|本报告期|上年同期|年初至报告期末|上年同期", "营业收入|300|250|900|800"),
]
INTERIM = ["# 资产负债表", "2024年6月30日", table("项目|期末余额|期初余额", "货币资金|300|250", "资产总计|900|800")]
DEBT = table("|Principal amount|June 30, 2024|June 30, 2023", "Notes due 2031|$1,000|$990|$988")


@pytest.mark.parametrize(
    ("parts", "text", "period"),
    [
        ([table(YEARS, SALES, "Non-current assets|51|49")], "51", "2024-12-31 0"),
        ([table(YEARS, SALES, "Inventories|51|49")], "51", "2024-12-31 0"),
        (["Changes in cash", table(YEARS, "Net income|90|80", "Inventories|(51)|49")], "(51)", "2024-12-31 12"),
        ([table("Item|Q1 2024|Q2 2024", SALES, "Cash|7|8")], "7", "2024-03-31 0"),
        ([table("Item|31.03.2024|31.03.2023", "Sales|1,200|1,100", "Wages|300|250")], "300", None),
        ([table("科目|2024年3月期|2023年3月期", "売上高|1,234|567")], "1,234", "2024-03-31 12"),
        (THIRD_QUARTER, "300", "2024-09-30 3"),
        (THIRD_QUARTER, "250", "2023-09-30 3"),
        (THIRD_QUARTER, "900", "2024-09-30 9"),
        (THIRD_QUARTER, "800", "2023-09-30 9"),
        (INTERIM, "250", "2023-12-31 0"),
        (["# 某某港务股份有限公司2024年半年度报告", *INTERIM], "250", "2023-12-31 0"),
        (["# 利润表", "2024年度", table("项目|本期金额|上期金额", "营业收入|300|250")], "250", "2023-12-31 12"),
        ([ANNUAL, "# Quarterly data", QUARTERS], "$32", "2024-06-30 3"),
        ([ANNUAL, "# Other data", QUARTERS], "$32", None),
        ([ANNUAL, table("|Quarter / 1st|Quarter / 2nd|Fiscal 2023", "Sales|$8|$9|$39")], "$8", "2022-09-30 3"),
        ([ANNUAL, table("|Annual / 2024|Annual / 2023", "Fair value|$41.59|$23.51")], "$41.59", "2024-06-30 12"),
        ([ANNUAL, DEBT], "$1,000", "2024-06-30 0"),
        (
            [ANNUAL, table("Years ended June 30|2024|2023", "Tugs|30|20", "Docks|4|5", "Total backlog|34|25")],
            "30",
            "2024-06-30 0",
        ),
        (
            [ANNUAL, table("Years ended June 30|2024|2023", "Tugs|30|20", "Docks|4|5", "Total assets|99|98")],
            "30",
            "2024-06-30 12",
        ),
        ([ANNUAL, table("Property and equipment|2024|2023|2022", "Asia|54|48|43")], "54", "2024-06-30 0"),
        (
            [
                ANNUAL,
                table("|Home|Abroad", "Balance at June 30, 2023||", "Charges|14|5", "Balance at June 30, 2024|9|4"),
            ],
            "14",
            "2024-06-30 12",
        ),
        ([ANNUAL, table("|Four quarters ended March 31, 2024", "Sales|$14")], "$14", "2024-03-31 12"),
        (
            [ANNUAL, table("Maturity|As of June 30, 2024", "May 1, 2001 through April 30, 2030|$14")],
            "$14",
            "2024-06-30 0",
        ),
        (
            [
                ANNUAL,
                "Assets as of the sale and as of June 30, 2024, respectively, were:",
                table("|Sold|Held", "Land|$7|$2"),
            ],
            "$7",
            None,
        ),
        (
            [
                ANNUAL,
                table("||Three months ended March 31 / Sales", "Tugs|2024|71", "|2023|72", "Docks|2024|73", "|2023|74"),
            ],
            "72",
            "2023-03-31 3",
        ),
    ],
)
def test_a_period_is_the_one_that_a_reader_would_give(read, parts, text, period):
    found = cells(read(*parts))[text].period
    assert (found and f"{found.end} {found.months}") == period


CLAIMED = [
    MILLIONS,
    table(
        "|December 31, 2024|December 31, 2023",
        "Total assets|$3,699|$3,100",
        "Stores|42|40",
        "Customers|3,400|3,100",
        "Quota in %|31.1|30.0",
    ),
    table(YEARS, "Net income (loss)|$(577)|$412"),
    "The quay is 250 m long.",
]


@pytest.mark.parametrize(
    ("quote", "row", "column", "verdict"),
    [
        ("42 stores", None, "2024", "confirmed"),
        ("40 stores", None, "2024", "cannot_tell"),
        ("3,400 customers", "Customers", "2024", "cannot_tell"),
        ("3,699m", "Total assets", "FY2024", "confirmed"),
        ("3,699m", "Total assets", "FY2023", "contradicted"),
        ("a loss of $577 million", "Net income", "2024", "confirmed"),
        ("a loss of $412 million", "Net income", "2023", "contradicted"),
        ("31.1%", "Quota", "2024", "confirmed"),
        ("250 million", None, None, "contradicted"),
    ],
)
def test_claims_in_everyday_words_are_judged(read, quote, row, column, verdict):
    assert Judge(read(*CLAIMED), ItemNames()).judge(Claim(quote, None, row, column)).verdict == verdict


def test_a_yen_sign_is_confirmed_in_a_document_that_has_no_yuan(read):
    document = read("（単位：百万円）", table("科目|2024年3月期", "売上高|1,234"))
    assert Judge(document, ItemNames()).judge(Claim("¥1,234 million", None, None, None)).verdict == "confirmed"
