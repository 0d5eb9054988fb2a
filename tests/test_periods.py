"""Periods as headers and people write them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.document import Calendar, Period
from ibid.meaning.periods import names, period_ending, period_in


def calendar(year_end, year, reporting=None, months=12, ends=()):
    bare = Calendar(year_end=year_end, year=year, ends=list(ends))
    return bare.but(reporting=period_ending(date.fromisoformat(reporting or year_end), months, bare))


ANNUAL = calendar("2024-12-31", 2024)
INTERIM = calendar("2023-12-31", 2023, "2024-06-30", 6)
JUNE = calendar("2024-06-30", 2024)
WEEKS = calendar("2025-02-02", 2024, ends=["2023-01-29", "2024-01-28", "2025-02-02"])


def said(text, within, **options):
    period = period_in(text, within, **options)
    return period and f"{period.end} {period.months} {period.label}"


@pytest.mark.parametrize(
    ("text", "within", "expected"),
    [
        ("FY2024", ANNUAL, "2024-12-31 12 FY2024"),
        ("2024年度", ANNUAL, "2024-12-31 12 FY2024"),
        ("二〇二三年十二月三十一日", ANNUAL, "2023-12-31 0 FY2023"),
        ("Q3 2024", ANNUAL, "2024-09-30 3 FY2024 Q3"),
        ("3Q24", ANNUAL, "2024-09-30 3 FY2024 Q3"),
        ("24Q3", ANNUAL, "2024-09-30 3 FY2024 Q3"),
        ("third quarter of 2024", ANNUAL, "2024-09-30 3 FY2024 Q3"),
        ("2024年第三季度", ANNUAL, "2024-09-30 3 FY2024 Q3"),
        ("2024年前三季度", ANNUAL, "2024-09-30 9 FY2024 9M"),
        ("9M24", ANNUAL, "2024-09-30 9 FY2024 9M"),
        ("1H25", ANNUAL, "2025-06-30 6 FY2025 H1"),
        ("2024年1-6月", ANNUAL, "2024-06-30 6 FY2024 H1"),
        ("2024年1月1日至2024年3月31日", ANNUAL, "2024-03-31 3 FY2024 Q1"),
        ("第二季度 (4-6月份)", ANNUAL, "2024-06-30 3 FY2024 Q2"),
        ("2025E", ANNUAL, "2025-12-31 12 FY2025E"),
        ("2023A", ANNUAL, "2023-12-31 12 FY2023"),
        ("three months ended June 30, 2024", ANNUAL, "2024-06-30 3 FY2024 Q2"),
        ("Nine Months Ended / March 31, / 2024", JUNE, "2024-03-31 9 FY2024 9M"),
        ("Q1 FY25", JUNE, "2024-09-30 3 FY2025 Q1"),
        ("2023", JUNE, "2023-06-30 12 FY2023"),
        ("本报告期", INTERIM, "2024-06-30 6 FY2024 H1"),
        ("上年同期", INTERIM, "2023-06-30 6 FY2023 H1"),
        ("期末余额", INTERIM, "2024-06-30 0 FY2024 Q2"),
        ("期初余额", INTERIM, "2023-12-31 0 FY2023"),
        ("上年度末", INTERIM, "2023-12-31 0 FY2023"),
        ("2023年末", ANNUAL, "2023-12-31 0 FY2023"),
        ("Balance at January 1, 2024", ANNUAL, "2023-12-31 0 FY2023"),
        ("31.12.2023", ANNUAL, "2023-12-31 0 FY2023"),
        ("fiscal 2023", WEEKS, "2024-01-28 12 FY2023"),
        ("53 weeks ended February 2, 2025", WEEKS, "2025-02-02 12 FY2024"),
        ("2019", None, "2019-12-31 12 FY2019"),
    ],
)
def test_a_period_is_read_against_its_document_s_calendar(text, within, expected):
    assert said(text, within) == expected


@pytest.mark.parametrize(
    ("text", "within"),
    [
        ("FY2024", None),
        ("本期", None),
        ("2024 vs. 2023", ANNUAL),
        ("本期比上年同期增减", ANNUAL),
        ("three and six months ended June 30, 2024", INTERIM),
        ("3/4/2024", ANNUAL),
        ("2007-08", ANNUAL),
        ("2014 Stock Plan", ANNUAL),
        ("February 30, 2024", ANNUAL),
        ("fiscal 2019", WEEKS),
        ("$2,024", ANNUAL),
    ],
)
def test_words_that_do_not_settle_a_period_give_none(text, within):
    assert said(text, within) is None


def test_only_a_forecast_is_marked_as_one():
    dumped = [period_in(text, ANNUAL).model_dump(mode="json") for text in ("2024", "2025E")]
    assert dumped == [
        {"end": "2024-12-31", "months": 12, "label": "FY2024"},
        {"end": "2025-12-31", "months": 12, "label": "FY2025E", "forecast": True},
    ]


@pytest.mark.parametrize(
    ("text", "end", "months", "expected"),
    [
        ("FY2024", "2024-12-31", 12, True),
        ("2024", "2024-12-31", 0, True),
        ("本报告期", "2024-12-31", 12, True),
        ("December 31, 2024", "2024-12-31", 3, True),
        ("2024", "2024-12-31", 3, False),
        ("2023", "2024-12-31", 12, False),
        ("2024E", "2024-12-31", 12, False),
        ("Total", "2024-12-31", 12, None),
    ],
)
def test_words_name_a_period_or_another_or_none(text, end, months, expected):
    assert names(text, Period(end=end, months=months, label=""), ANNUAL) is expected


@given(st.integers(1990, 2040), st.sampled_from([(3, 1), (3, 2), (3, 3), (3, 4), (6, 2), (6, 4), (9, 3), (12, 4)]))
def test_a_label_reads_back_as_its_period(year, part):
    months, quarter = part
    period = period_ending(period_in(f"Q{quarter} {year}", JUNE).end, months, JUNE)
    assert period_in(period.label, JUNE) == period


@given(st.text("0123456789 /.-年月日至QHFYE末初", max_size=24))
def test_no_text_makes_the_parser_fail(text):
    period = period_in(text, INTERIM)
    assert period is None or period.months >= 0
