"""The periods that people ask for, in an organisation's own calendar."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from ibid.document import Calendar, Period
from ibid.errors import UsageError
from ibid.meaning.periods import Mention, mention_in, period_ending, resolve, without_periods
from ibid.meaning.periods.resolving import CALENDAR_YEARS
from ibid.meaning.periods.years import DRIFT, UNEVEN, is_month_end, month_end, shifted
from ibid.text import fold

MAX_YEARS = 100  # in a range

_RANGE = re.compile(r"(?:fy ?)?(?P<first>\d{4})年? ?(?:\.\.|-|~|to|至|到) ?(?:fy ?)?(?P<last>\d{4})(?:年度?)?")
_TRAILING = re.compile(r"\b(?:ttm|ltm|trailing(?: (?:twelve|12) months| year)?)\b|(?:最近|过去|滚动)(?:十二|12)个月")
_LATEST = re.compile(r"(?:latest|most recent|最新|最近)")
_FILLER = re.compile(r"\b(?:for|the|of|in|to|at|on|year|period)\b|[的度]|[\W_]")


class Span(NamedTuple):
    """A period whose last day may be some days off, as where years are counted in weeks."""

    end: date
    months: int

    def earlier(self, months: int) -> "Span":
        return Span(shifted(self.end, -months), self.months)

    def is_near(self, day: date) -> bool:
        return abs((day - self.end).days) <= UNEVEN

    def is_same(self, other: "Span") -> bool:
        return self.months == other.months and abs((other.end - self.end).days) <= DRIFT


@dataclass(frozen=True)
class Asked:
    text: str
    mention: Mention = Mention()  # noqa: RUF009 - it is frozen
    is_trailing: bool = False  # the twelve months that end with it

    @property
    def day(self) -> date | None:
        """A date names whatever ends on it."""
        is_bare = len(self.mention.dates) == 1 and not (
            self.mention.spans or self.is_trailing or self.mention.whole_month
        )
        return min(self.mention.dates) if is_bare else None

    def span(self, calendar: Calendar, printed: list[Period]) -> Span | None:
        """As the reports themselves call their periods, or else by the calendar."""
        in_any_year = self._by_calendar(CALENDAR_YEARS)
        if in_any_year and not (self.mention.dates or self.mention.days):
            name = labelled(in_any_year, CALENDAR_YEARS, forecast=False).label
            if same := next((one for one in printed if one.label.removesuffix("E") == name), None):
                return Span(same.end, in_any_year.months)
        return self._by_calendar(calendar)

    def _by_calendar(self, calendar: Calendar) -> Span | None:
        loose = _by_months(calendar)
        mention = replace(self.mention, fiscal=False) if not calendar.year_end else self.mention
        if self.is_trailing or mention.closing or mention.as_of:
            period = resolve(mention, loose, balance=True)
            return Span(period.end, 12 if self.is_trailing else 0) if period else None
        period = resolve(mention, loose, balance=False) or resolve(mention, loose, balance=True)
        return Span(period.end, period.months) if period else None


def periods_asked(texts: list[str]) -> list[Asked]:
    return [one for text in texts for one in _asked(text)]


def labelled(span: Span, calendar: Calendar, *, forecast: bool) -> Period:
    period = period_ending(span.end, span.months, calendar, forecast=forecast)
    if not period.label.startswith("FY") and is_month_end(span.end):
        period = period_ending(span.end, span.months, _by_months(calendar), forecast=forecast)
    return period.but(label=f"TTM to {span.end}") if period.label.startswith("12M") else period


def _asked(text: str) -> list[Asked]:
    folded = fold(text)
    if years := _RANGE.fullmatch(folded):
        first, last = sorted([int(years["first"]), int(years["last"])])
        if last - first >= MAX_YEARS:
            raise UsageError(f"The range {text!r} has more than {MAX_YEARS} years.")
        return [one for year in range(first, last + 1) for one in _asked(str(year))]
    rest, trailing = _TRAILING.subn(" ", folded)
    rest, latest = _LATEST.subn(" ", rest)
    mention = mention_in(rest)
    is_one = len(mention.all_dates) <= 1 and len(mention.quarters) <= 1 and (mention.dates or len(mention.years) == 1)
    if _FILLER.sub("", without_periods(rest)) or not (is_one or (not mention and (trailing or latest))):
        raise UsageError(
            f"{text!r} is not one period. Write 2024, 2020..2024, Q3 2024, H1 2024, 2024-09-30, "
            "TTM Q3 2024, TTM or latest."
        )
    return [Asked(text, mention, bool(trailing))]


def _by_months(calendar: Calendar) -> Calendar:
    """So that a year of 52 or 53 weeks is found without its last day being known."""
    if not calendar.ends or not calendar.year_end:
        return calendar
    middle = calendar.year_end - timedelta(DRIFT + 5)
    return calendar.but(year_end=month_end(middle.year, middle.month), ends=[])
