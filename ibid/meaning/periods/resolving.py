"""From what a text says about time to a whole period, or to none."""

from datetime import date, timedelta

from ibid.document import Calendar, Period
from ibid.meaning.periods.mentions import Mention
from ibid.meaning.periods.years import fiscal_year_of, moved, quarter_end

CALENDAR_YEARS = Calendar(year_end=date(2000, 12, 31), year=2000)


def resolve(mention: Mention, calendar: Calendar, *, balance: bool) -> Period | None:
    """With `balance`, the period's last day. Words for its start or its end make it a balance in any case."""
    if not calendar.year_end and not mention.fiscal and mention.years and not mention.days:
        calendar = CALENDAR_YEARS  # a bare year, in a document that knows no other kind
    end, months = _end_and_length(mention, calendar)
    if not end or (mention.opening and mention.closing):
        return None
    if mention.opening and (months or not mention.dates):
        end = moved(end, -months, calendar) if months else None
    elif (balance or mention.is_balance) and _is_first_day(end, calendar):
        end -= timedelta(1)
    if balance or mention.opening or mention.closing:
        months = 0
    if not end or months is None:
        return None
    return period_ending(end, months, calendar, forecast=mention.forecast)


def period_ending(end: date, months: int, calendar: Calendar, *, forecast: bool = False) -> Period:
    if not calendar.year_end and months == 12 and end.month == 12:
        calendar = CALENDAR_YEARS
    year, quarter = fiscal_year_of(end, calendar) or (None, 0)
    parts = {(12, 4): "", (0, 4): "", (6, 2): " H1", (6, 4): " H2", (9, 3): " 9M"}
    part = parts.get((months, quarter), f" Q{quarter}" if months in (0, 3) else None)
    if year and part is not None:
        label = f"FY{year}{part}" + "E" * forecast
    else:
        label = (f"{months}M to {end}" if months else str(end)) + " E" * forecast
    return Period(end=end, months=months, label=label, forecast=forecast)


def _is_first_day(day: date, calendar: Calendar) -> bool:
    """A balance at the start of that day is the one at the end of the day before."""
    return day - timedelta(1) in calendar.ends if calendar.ends else day.day == 1


def _end_and_length(mention: Mention, calendar: Calendar) -> tuple[date | None, int | None]:
    named = mention.dates, mention.days, mention.years, mention.quarters
    if any(len(choices) > 1 for choices in named):
        return None, None
    span = min(mention.spans) if len(mention.spans) == 1 else None
    if mention.quarters and 12 in mention.spans and len(mention.spans) == 2:  # a quarter under its year's heading
        year = min(mention.years, default=None)
        if len(mention.all_dates) == 1:
            year, _ = fiscal_year_of(min(mention.all_dates), calendar) or (None, None)
        return quarter_end(year, min(mention.quarters), calendar) if year else None, min(mention.spans)
    if mention.dates or (mention.days and mention.years):
        end = _day(mention, calendar)
        return end, span if mention.spans or not end else _unstated_length(end, mention, calendar)
    if mention.years:
        if mention.quarters:
            return quarter_end(min(mention.years), min(mention.quarters), calendar), span
        return _in_year(min(mention.years), mention, span, calendar)
    return _relative(mention, span, calendar)


def _day(mention: Mention, calendar: Calendar) -> date | None:
    if mention.dates:
        (day,) = mention.dates
        # "December 31, 2024 and 2023" names two days. In "fiscal 2024, ended February 2, 2025" the year is a name.
        year = fiscal_year_of(day, calendar)
        agree = mention.years <= {day.year, year and year[0]} and mention.days <= {(day.month, day.day)}
        return day if agree else None
    return min(mention.all_dates, default=None)


def _unstated_length(end: date, mention: Mention, calendar: Calendar) -> int | None:
    _, quarter = fiscal_year_of(end, calendar) or (None, None)
    in_interim_report = calendar.reporting and calendar.reporting.months != 12
    if mention.whole_month and not mention.fiscal:
        return None if quarter == 4 else 1  # brokers head a fiscal year with its last month
    if quarter == 4 and (mention.fiscal or (calendar.reporting and not in_interim_report)):
        return 12
    return 3 if quarter == 1 and in_interim_report else None


def _in_year(year: int, mention: Mention, span: int | None, calendar: Calendar) -> tuple[date | None, int | None]:
    if span == 12 or not (mention.spans or mention.ended):
        return quarter_end(year, 4, calendar), 12
    # "Three months" over "2024" are those with which the reporting period ends.
    reporting = calendar.reporting
    ending = reporting and fiscal_year_of(reporting.end, calendar)
    if not reporting or not ending or (span or 0) > reporting.months or (reporting.months == 12 and mention.spans):
        return None, None
    return quarter_end(year, ending[1], calendar), span if mention.spans else reporting.months


def _relative(mention: Mention, span: int | None, calendar: Calendar) -> tuple[date | None, int | None]:
    reporting = calendar.reporting
    is_relative = mention.years_back or mention.opening or mention.closing or mention.quarters
    if not reporting or not is_relative or len(mention.years_back) > 1:
        return None, None
    back = min(mention.years_back, default=0)
    year, _ = fiscal_year_of(reporting.end, calendar) or (None, None)
    if mention.quarters:
        return quarter_end(year - back, min(mention.quarters), calendar) if year else None, span
    return moved(reporting.end, -12 * back, calendar), span if mention.spans else reporting.months
