"""What a document is taken to be, by its cover and its file's name."""

import pytest

from ibid.meaning.facts import facts_as_listed
from ibid.meaning.facts.kinds import built_in_kinds
from ibid.meaning.interpreting import meaning_of
from tests.support import Pdf

REGULATOR = "UNITED STATES SECURITIES AND EXCHANGE COMMISSION"
LABEL = "(Exact name of registrant as specified in its charter)"
ANNUAL = [REGULATOR, "FORM 10-K", "For the fiscal year ended December 31, 2023"]
CURRENT = [REGULATOR, "FORM 8-K", "Date of Report (Date of earliest event reported): July 1, 2022 (June 30, 2022)"]
PROSE = "Northwind Valve Works, Inc. makes valves, and Northwind Valve Works, Inc. sells them."
HEADLINE = "Northwind Reports Second Quarter 2022 Results; Raises Outlook for 2023"


@pytest.fixture
def facts(parse, write):
    def of(*paragraphs, name="001.md"):
        read = meaning_of(parse(write("a.md", "\n\n".join(paragraphs)))).facts
        return facts_as_listed(read, name, {}, built_in_kinds())

    return of


def only(facts, *keys):
    return tuple(facts.get(key) for key in keys)


def test_a_chinese_report_is_known_by_its_cover(parse, samples):
    read = facts_as_listed(meaning_of(parse(samples["zh"])).facts, "001.pdf", {}, built_in_kinds())
    expected = ("示例电气股份有限公司", ["示例电气"], "FY2024", "annual report")
    assert only(read, "organisation", "aliases", "period", "kind") == expected


def test_a_year_that_ends_a_sentence_does_not_begin_a_name(facts):
    cover = "Form 10-K. For the fiscal year ended December 31, 2023. Northwind Valve Works, Inc. (NASDAQ: NVW)"
    assert facts("# Annual Report 2023", cover, PROSE)["organisation"] == "Northwind Valve Works, Inc."


def test_a_quarterly_filing_has_the_quarter_of_its_fiscal_year(parse, write):
    pdf = Pdf()
    cover = [REGULATOR, "FORM 10-Q", "For the quarterly period ended December 31, 2023", "NORTHWIND VALVE WORKS, INC."]
    text = [LABEL, "Our stock trades under the symbol NVW.", *["Sales rose in the six months ended December 31."] * 3]
    for number, line in enumerate(cover + text):
        pdf.text(80, 150 + 40 * number, line)
    read = facts_as_listed(meaning_of(parse(write("a.pdf", pdf.bytes()))).facts, "001.pdf", {}, built_in_kinds())
    assert only(read, "period", "kind", "form", "ticker") == ("FY2024 Q2", "interim report", "10-Q", "NVW")


@pytest.mark.parametrize(
    "name",
    [
        ["NORTHWIND VALVE WORKS, INC.", LABEL, "Emerging growth company", "☐"],
        ["NORTHWIND VALVE WORKS, INC.", "☒", LABEL],
        ["þ NORTHWIND VALVE WORKS, INC.", LABEL],
        ["Smaller reporting company", LABEL, "NORTHWIND VALVE WORKS, INC."],
        ["ORTHWIND VALVE WORKS, INC.", LABEL],
        ["N ORTHWIND V ALVE W ORKS, I NC.", LABEL],
        ["Commission File Number 1-234 Northwind Valve Works, Inc .", LABEL],
        ["Northwind Valve Works, Inc.", "New York Stock Exchange, Inc."],
    ],
)
def test_a_registrant_has_its_whole_name_as_the_text_spells_it(facts, name):
    assert facts(*ANNUAL, *name, PROSE)["organisation"] == "Northwind Valve Works, Inc."


@pytest.mark.parametrize("above", ["☐", "x", "Emerging growth company", "Large accelerated filer"])
def test_a_cover_whose_name_is_a_picture_has_no_organisation(facts, above):
    assert "organisation" not in facts(*ANNUAL, above, LABEL, "We are an emerging growth company.")


def test_a_current_report_has_a_day_and_no_fiscal_period(facts):
    read = facts(*CURRENT, "Northwind Valve Works, Inc.", LABEL, "Item 5.02 Departure of Directors")
    assert only(read, "kind", "date", "year", "period") == ("current report", "2022-07-01", "2022", None)


@pytest.mark.parametrize(
    ("item", "kind"), [("Item 2.02 Results of Operations", "earnings release"), ("Item 1.01 A Loan", "current report")]
)
def test_a_current_report_that_only_hands_in_results_is_an_earnings_release(facts, item, kind):
    assert facts(*CURRENT, "Northwind Inc.", LABEL, item, "Exhibit 99.1", HEADLINE)["kind"] == kind


def test_a_release_that_mentions_a_form_is_an_earnings_release_of_its_own_quarter(facts):
    notice = "Form 8-K furnished to the Securities and Exchange Commission."
    read = facts(HEADLINE, "Northwind Corporation (NYSE: NVW) sold more.", notice, name="northwind-8k-2022.pdf")
    expected = ("earnings release", "FY2022 Q2", "Northwind Corporation", "NVW")
    assert only(read, "kind", "period", "organisation", "ticker") == expected


@pytest.mark.parametrize(
    ("cover", "period"),
    [
        (["Northwind plc", "Annual Report and Accounts 2023"], "FY2023"),
        (["2023", "Annual", "Report", "Northwind plc"], "FY2023"),
        (["Northwind plc", "Annual Report 2022-23"], "FY2023"),
        (["Northwind plc", "Half-year report 2023"], "FY2023 Q2"),
        (["Northwind plc", "Interim report Q3 2023"], "FY2023 Q3"),
        (["示例电气股份有限公司", "2023 年半年度报告"], "FY2023 Q2"),
        (["示例电气股份有限公司2023年第三季度报告"], "FY2023 Q3"),
        (["示例电气股份有限公司", "二〇二三年年度报告"], "FY2023"),
        (["示例电气股份有限公司", "2023中期报告"], "FY2023 Q2"),
    ],
)
def test_a_title_gives_the_period(facts, cover, period):
    assert facts(*cover)["period"] == period


@pytest.mark.parametrize(
    ("cover", "name"),
    [
        (["# Annual Report Readability and Earnings", "We read the annual report of Acme Inc. for 2019."], "p.pdf"),
        (["# How to read an annual report", "A prospectus has a price target."], "annual_leave.pdf"),
        (["# Most Are Critical of His Co nduct"], "earnings_quality.pdf"),
        (["# Limited Warranty", "Made by Acme Ltd."], "model_2080.pdf"),
        (["# Training plan", "Run far."], "10k.pdf"),
        (["# A Study of Valves"], "2007.12345v1.pdf"),
        (["# Pump manual"], "pump 2010 series manual.pdf"),
        (["# Acme to Report Third Quarter Results on Monday"], "a.pdf"),
        (["# 如何阅读公司的年报", "本文以示例电气股份有限公司为例。"], "a.pdf"),
        (["# 水泵使用说明书", "制造商：示例电气股份有限公司"], "a.pdf"),
    ],
)
def test_a_manual_or_paper_gets_no_organisation_kind_or_year(facts, cover, name):
    assert set(facts(*cover, name=name)) == {"title"}


def test_a_form_gives_its_values_as_aliases_and_none_of_its_labels(facts):
    form = """| 股票简称 | 示例电气 | 股票代码 | 600000 |
|---|---|---|---|
| 公司的中文简称 | | | |
| 公司的外文名称（如有） | Example Electric Co., Ltd. | | |
| 公司的外文名称缩写 | 无 | | |
| 公司的法定代表人 | 张三 | 邮政编码 | 518000 |"""
    read = facts("示例电气股份有限公司", "2023年年度报告", form)
    assert only(read, "aliases", "ticker") == (["示例电气", "Example Electric", "Example Electric Co., Ltd."], "600000")


def test_an_english_name_under_the_chinese_one_is_an_alias(facts):
    read = facts("示例电气股份有限公司", "Example Electric Co., Ltd.", "2023年年度报告")
    assert "Example Electric" in read["aliases"]


def test_a_prospectus_is_not_its_sponsors(facts):
    read = facts("保荐人：样例证券股份有限公司", "示例电气股份有限公司", "首次公开发行股票招股说明书")
    assert only(read, "kind", "organisation") == ("prospectus", "示例电气股份有限公司")


def test_a_broker_report_has_its_company_its_publisher_and_the_year_of_its_date(facts):
    text = "示例电气的收入增长。我们看好示例电气。示例电气于2024年12月31日投产。"
    cover = ["证券研究报告", "2025年5月11日", "季报点评示例电气（600000.SH）", text, "资料来源：样例证券研究所"]
    read = facts(*cover, name="示例电气2024年年报点评.pdf")
    expected = ("research", "示例电气", "600000", "样例证券", "2025-05-11", "2025", None)
    assert only(read, "kind", "organisation", "ticker", "publisher", "date", "year", "period") == expected


def test_a_report_on_an_industry_is_no_companys(facts):
    read = facts("证券研究报告", "# 电网投资加快", "推荐标的：示例电气（600000.SH）、样例电缆（600001.SH）。")
    assert only(read, "kind", "organisation", "ticker") == ("research", None, None)


@pytest.mark.parametrize(("title", "company"), [("# Northwind Inc. (NVW.N)", "Northwind Inc."), ("# Valves", None)])
def test_an_english_broker_report_is_not_the_brokers_own(facts, title, company):
    read = facts(title, "Equity Research", "May 3, 2024", "Sample Brokers LLC", "Sample Brokers LLC makes a market.")
    assert only(read, "kind", "organisation", "year") == ("research", company, "2024")


def test_a_standard_has_the_year_of_its_edition(facts):
    read = facts("中华人民共和国国家标准", "GB/T 99999—2020", "2020-04-28发布 2021-01-01实施")
    assert only(read, "standard", "year", "date", "period") == ("GB/T 99999-2020", "2020", "2020-04-28", None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ACME_2023Q2_10Q.pdf", ("interim report", "2023", "FY2023 Q2", ["ACME"])),
        ("Acme annual report 2021.pdf", ("annual report", "2021", "FY2021", ["Acme"])),
        ("acme-10-k-2025-02-27.pdf", ("annual report", None, None, ["acme"])),
        ("示例电气2023年半年报.pdf", ("interim report", "2023", "FY2023 Q2", ["示例电气"])),
        ("budget FY24.xlsx", (None, "2024", "FY2024", None)),
        ("handbook_2020.pdf", (None, "2020", None, None)),
    ],
)
def test_a_files_name_says_what_its_pages_leave_open(facts, name, expected):
    assert only(facts("Some text.", name=name), "kind", "year", "period", "aliases") == expected


@pytest.mark.parametrize(("name", "aliases"), [("retail-2024.pdf", []), ("example-2024.pdf", ["example"])])
def test_a_topic_in_a_file_s_name_is_no_alias(name, aliases):
    read = {"organisation": "Example Pumps, Inc.", "kind": "annual report"}
    assert facts_as_listed(read, name, {}, built_in_kinds()).get("aliases", []) == aliases
