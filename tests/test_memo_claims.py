"""What a text is taken to claim. No document is needed for that."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.meaning.items import ItemNames
from ibid.meaning.matching.terms import Naming
from ibid.meaning.memos import Names, Subject, claims_in
from ibid.meaning.memos.lexicon import ROLES

NAMES = Names(
    lambda text: [(*found.span(), [Subject(found[0], frozenset())]) for found in re.finditer("Acme|Borea|示例", text)],
    lambda text: [(*found.span(), found[0]) for found in re.finditer("样本证券", text)],
    Naming(ItemNames()).spans,
)


def claims(text):
    return list(claims_in(text, NAMES))


def when(meant):
    said = meant.said
    parts = [*said.years, *said.dates, *(f"Q{quarter}" for quarter in said.quarters), meant.shift]
    return " ".join(str(part) for part in parts if part)


def readings(text):
    """Each as "whose, what, when", and for a change its direction and from when."""
    found = []
    for claim in claims(text):
        measure = claim.measure
        name = " ".join(filter(None, [measure.name, measure.per_share, measure.share_of and f"/ {measure.share_of}"]))
        change = f" {'=+-'[claim.move.direction]} since {when(claim.move.since)}" if claim.is_change else ""
        found.append(f"{claim.subject.name if claim.subject else '?'}, {name}, {when(claim.when)}{change}")
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme's revenue was $3.9 billion in fiscal 2024.", ["Acme, revenue, 2024"]),
        ("Acme had a good 2024. Revenue was $3.9 billion.", ["Acme, Revenue, 2024"]),
        ("# Acme\n\n## FY2024\n\n- **Revenue:** $3.9B", ["Acme, Revenue, 2024"]),
        ("In 2024 Acme's sales grew. They\nwere as planned, and revenue\nwas $3.9 billion.", ["Acme, revenue, 2024"]),
        (
            "In 2024 Acme's revenue rose 2% to $3.9 billion, up from $3.8 billion a year earlier.",
            ["Acme, revenue, 2024 + since 2024 year_before", "Acme, revenue, 2024", "Acme, revenue, 2024 year_before"],
        ),
        ("Acme's revenue went from $3bn in 2021 to $4bn in 2024.", ["Acme, revenue, 2021", "Acme, revenue, 2024"]),
        ("Between 2021 and 2024, Acme's revenue fell 8%.", ["Acme, revenue, 2024 - since 2021"]),
        ("Acme saw a 2% increase in revenue in 2024.", ["Acme, revenue, 2024 + since 2024 unstated"]),
        (
            "Acme's 2024 revenue grew 2%, after falling 3% in 2023.",
            ["Acme, revenue, 2024 + since 2024 unstated", "Acme, revenue, 2023 - since 2023 unstated"],
        ),
        (
            "Acme's Q3 2025 revenue was up 10% year-over-year and 1% sequentially.",
            [
                "Acme, revenue, 2025 Q3 + since 2025 Q3 year_before",
                "Acme, revenue, 2025 Q3 + since 2025 Q3 quarter_before",
            ],
        ),
        (
            "Acme's revenue was $9bn in the third quarter of 2025, against $8bn in the same period of 2024.",
            ["Acme, revenue, 2025 Q3", "Acme, revenue, 2024 Q3"],
        ),
        (
            "Acme's revenue was $3bn and $4bn in 2023 and 2024, respectively.",
            ["Acme, revenue, 2023", "Acme, revenue, 2024"],
        ),
        ("Acme and Borea had 2024 sales of $3bn and $4bn, respectively.", ["Acme, sales, 2024", "Borea, sales, 2024"]),
        ("Acme's 2024 capex and R&D were $3bn and $4bn, respectively.", ["Acme, capex, 2024", "Acme, R&D, 2024"]),
        ("Acme's 2024 sales were $3bn, versus $4bn for Borea.", ["Acme, sales, 2024", "Borea, sales, 2024"]),
        (
            "Acme reported net income of $1bn on revenue of $4bn in 2024.",
            ["Acme, net income, 2024", "Acme, revenue, 2024"],
        ),
        (
            "Acme's 2024 net income was $1bn, or $6.08 per diluted share, down from $6.13.",
            [
                "Acme, net income, 2024",
                "Acme, net income per diluted share, 2024",
                "Acme, net income per diluted share, 2024 unstated",
            ],
        ),
        ("In 2024 Acme spent $3bn on R&D, or 8% of sales.", ["Acme, R&D, 2024", "Acme, R&D / sales, 2024"]),
        ("Acme 2024 revenue: $3bn → $4bn", ["Acme, revenue, 2024 unstated", "Acme, revenue, 2024"]),
        (
            "Acme's 2024 sales were $4bn (2023:\n$3bn). Capex was $1bn.",
            ["Acme, sales, 2024", "Acme, sales, 2023", "Acme, Capex, 2024"],
        ),
        ("Acme's 2024 gross margin was the highlight, reaching 46%.", ["Acme, gross margin, 2024"]),
        (
            "示例\n\n| 年度 | 营收 | 同比 |\n|-|-|-|\n| 2024 | 58亿元 | 2% |",
            ["示例, 营收, 2024", "示例, 营收, 2024 = since 2024 year_before"],
        ),
        (
            "Acme's 2024 EPS was $4.90, 20 cents below the prior year's $5.10.",
            ["Acme, EPS, 2024", "Acme, EPS, 2024 - since 2024 unstated", "Acme, EPS, 2024 year_before"],
        ),
        ("Acme:\n(a) Total assets at end-2024 were $9bn.", ["Acme, Total assets, 2024"]),
        ("示例2024年Q1至Q2营收依次为4亿和5亿元。", ["示例, 营收, 2024 Q1", "示例, 营收, 2024 Q2"]),
        ("Acme's 2024 gross margin of 88% is among the best.", ["Acme, gross margin, 2024"]),
        ("Acme's 2024 revenue of $1bn was in cloud.", ["Acme, revenue cloud, 2024"]),
        (
            "Acme's net income in Q3 2025 was $2bn, against $1bn, or $1.40 a share, a year earlier.",
            [
                "Acme, net income, 2025 Q3",
                "Acme, net income, 2025 Q3 year_before",
                "Acme, net income a share, 2025 Q3 year_before",
            ],
        ),
        ("Acme's adjusted net income was $1bn in 2024.", ["Acme, adjusted net income, 2024"]),
        ("Acme's Greater Asia revenue was $1bn in 2024.", ["Acme, Greater Asia revenue, 2024"]),
        (
            "示例2024年实现营业收入57.8亿元，同比下降7.7%。",
            ["示例, 营业收入, 2024", "示例, 营业收入, 2024 - since 2024 year_before"],
        ),
        ("示例2022-2024年营收分别为4/5/6亿元。", ["示例, 营收, 2022", "示例, 营收, 2023", "示例, 营收, 2024"]),
        ("示例24年毛利率由2023年的21.9%降至18.6%。", ["示例, 毛利率, 2023", "示例, 毛利率, 2024"]),
        ("2024年示例的成本收入比27.7%。", ["示例, 成本收入比, 2024"]),
        ("示例2024年研发费用占营业收入的比例为9.4%。", ["示例, 研发费用 / 营业收入, 2024"]),
        (
            "Acme\n\n| | 2023 | 2024 | Change |\n|---|---|---|---|\n"
            "| Revenue | 38 | 39 | 2.6% |\n| % of total assets | 7% | | |",
            [
                "Acme, Revenue, 2023",
                "Acme, Revenue, 2024",
                "Acme, Revenue, 2024 = since 2023",
                "Acme, Revenue / total assets, 2023",
            ],
        ),
        ("| Company | Year | Revenue |\n|---|---|---|\n| Borea | FY2024 | $4bn |", ["Borea, Revenue, 2024"]),
        ("Acme's revenue by year:\n\n- 2023: $3bn\n- 2024: $4bn", ["Acme, revenue, 2023", "Acme, revenue, 2024"]),
    ],
)
def test_whose_what_and_when(text, expected):
    assert readings(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "See Note 7 on page 48 of the 10-K for 2024, filed on February 3, 2025.",
        "1. First\n2) Second\n(3) Third",
        "## 3.1 Results for Q3 FY25 and 1H24",
        "The A100 and the 12-inch line use 5G [2].",
        "详见第12页附注44及表3，披露于2025年3月28日。",
        "```\nrevenue = 391\n```",
        "It was ~~$5 billion~~ unknown: https://example.com/2024/391",
    ],
)
def test_numbers_that_claim_nothing(text):
    assert claims(text) == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Acme's 2024 revenue was not $4bn.", "negation"),
        ("If demand had held, Acme's 2024 revenue was to be $4bn.", "condition"),
        ("Was Acme's 2024 revenue $4bn?", "asked"),
        ("Excluding a charge, Acme's 2024 net income was $1bn.", "not the reported"),
        ("Acme's 2024 EPS was $6.75, on an adjusted basis.", "qualified"),
        ("Acme's 2024 revenue was $4bn, by our estimate.", "qualified"),
        ("Acme's 2024 revenue was $4-5 billion.", "range"),
        ("Acme and Borea had 2024 revenue of $7bn.", "Several organisations"),
        ("Acme's revenue growth fell to 2% in 2024.", "rate of growth"),
        ("## Acme's non-GAAP results\n\nNet income was $1bn in 2024.", "not the reported"),
        ("假设示例2024年营收为58亿元。", "condition"),
    ],
)
def test_what_is_not_stated_as_a_fact_has_its_reason(text, reason):
    assert reason in claims(text)[0].doubt


@pytest.mark.parametrize(
    ("words", "hedge"),
    [
        ("about $4bn", "about"),
        ("just over $4bn", "more_than"),
        ("nearly $4bn", "nearly"),
        ("no more than $4bn", "at_most"),
        ("近40亿元", "nearly"),
        ("40多亿元", "more_than"),
        ("40亿元左右", "about"),
        ("不低于40亿元", "at_least"),
    ],
)
def test_hedges(words, hedge):
    assert claims(f"Acme revenue {words}")[0].hedge == hedge


def test_a_heading_in_months_ends_the_year_to_date_before_it():
    text = "Acme's sales in the first nine months of 2025 were good.\n\n## By region (three months)\n\n- Asia: $4bn"
    assert claims(text)[0].when.said.spans == {3}


def test_a_full_stop_ends_a_sentence_before_chinese_too():
    assert readings("Acme's sales were $4bn in 2024. 示例2023年营收58亿元。") == [
        "Acme, sales, 2024",
        "示例, 营收, 2023",
    ]


def test_a_period_holds_again_once_it_is_named():
    text = "Acme did well in 2024. Over the summer, sales were $1bn. In 2024 sales were $4bn. Capex was $1bn."
    assert [bool(claim.doubt) for claim in claims(text)] == [True, False, False]


def test_a_conjunction_does_not_lend_one_number_the_scale_of_the_next():
    assert claims("EPS was $6.08 and $94 billion of net income.")[0].stated.factor == 1


def test_brackets_are_a_minus_in_a_cell_only():
    values = [claim.stated.value for claim in claims("Revenue ($4bn)\n\n| | 2024 |\n|-|-|\n| EPS | (1.5) |")]
    assert values == [4, Decimal("-1.5")]


def test_a_broker_is_the_source_of_the_forecast_after_it():
    (claim,) = claims("样本证券预计示例2025年营收为70亿元。")
    assert (claim.publisher, claim.is_forecast) == ("样本证券", True)


def test_each_claim_has_its_own_part_of_the_sentence():
    text = "Acme's revenue rose 2% to $3.9 billion, and **net income** was $1bn."
    assert [text[slice(*claim.span)] for claim in claims(text)] == [
        "Acme's revenue rose 2%",
        "to $3.9 billion",
        "net income** was $1bn.",
    ]


WORDS = ["Acme", "示例", "revenue", "净利润", "2024", "Q3", "FY23", "2022-2024年", "Widget"]
PIECES = [*sorted(ROLES), *WORDS, "\n", "\n\n", "\n- ", "\n# ", "|", "**", ".", "。", "İ", "ﬁ", "²"]
NUMBERS = ["5%", "$3.9 billion", "-2", "(7)", "1,234.5", "3个百分点", "40多亿元", "+8 bps", "3.7M"]


@given(
    st.lists(st.sampled_from(PIECES) | st.sampled_from(NUMBERS) | st.sampled_from([*",|\n()", "and"]), max_size=30),
    st.sampled_from(["", " "]),
)
def test_claims_come_in_order_and_hold_their_numbers_whatever_the_text(pieces, gap):
    edges = [place for claim in claims(gap.join(pieces)) for place in (claim.span[0], *claim.number, claim.span[1])]
    assert edges == sorted(edges)
