"""Each number's period: from its row, its column, a band above it, and what is said over the table."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

from ibid.document import Calendar, Period
from ibid.meaning.periods import Mention, fiscal_year_of, mention_in, period_ending, resolve
from ibid.meaning.tables import axes
from ibid.meaning.tables.axes import CURRENT, NOTHING, Roll
from ibid.meaning.tables.context import Context
from ibid.meaning.tables.lines import ROWS_THAT_TELL, Headings, Line, is_only_period, plain
from ibid.meaning.tables.names import CHANGE, bare_name
from ibid.meaning.tables.sums import rolled_years
from ibid.meaning.tables.timing import Timing
from ibid.meaning.unit_words import Words

FLOW_STATEMENTS = ("income_statement", "comprehensive_income", "cash_flow")
MIN_FUTURE_YEARS = 3  # in a schedule of what falls due
_COMPARES = re.compile(r"[比较].*[增减变]|同比|环比|\b(?:vs|versus|compared|yoy|qoq|y/y|q/q)\b")
_LATER = re.compile(r"\b(?:thereafter|beyond|later|remainder|remaining)\b|\bafter (?:fiscal )?20|以后年度|及以后")
_SPLIT_YEAR = re.compile(r"20\d\d[/-]\d\d(?!\d)")
_QUARTERLY = re.compile(r"\bquarter(?:s|ly)\b")


class _Axis(NamedTuple):
    """A row or a column."""

    mention: Mention
    roll: Roll = Roll()
    balance: bool | None = None  # where its name says whether it is a balance or a flow
    leaning: bool | None = None  # the same, where it only suggests it
    usually_balance: bool = False
    in_series: bool = False  # it is headed by the last day of a quarter, beside those of others


class Times:
    """For the numbers of one table."""

    def __init__(
        self, lines: list[Line], context: Context, label: str | None, calendar: Calendar, words: Words
    ) -> None:
        self._calendar, self._label = calendar, label
        self._timing = Timing(lines, context, label, calendar, words)
        self._is_quarterly = any(_QUARTERLY.search(plain(text)) for text in (*context.titles, context.lead))
        self._above = axes.said_above(context)
        self._rows = axes.of_rows(lines)
        self._rolls = axes.rolls([axes.empty_opening(lines), *self._rows], calendar)[1:]
        self._rolled = {line.headings: rolled_years(line) for line in lines[:ROWS_THAT_TELL] if line.opens}
        self._columns = lru_cache(8)(self._read_columns)
        self._period = lru_cache(1024)(self._resolve)
        self._is_due_by_row = self._is_schedule([line.label for line in lines[:ROWS_THAT_TELL]])

    def of_line(self, place: int, line: Line) -> dict[int, Period | None]:
        """`place` is its number among the lines."""
        roll = self._rolls[place]
        balance = False if roll.rolling else self._timing.of_row(line)
        mention = self._rows[place]
        if mention.years and mention_in(line.group).forecast:
            mention = replace(mention, forecast=True)
        leaning = self._timing.suggests([plain(line.group) if line.label.isascii() else bare_name(line.label)])
        row = _Axis(mention, roll, balance, leaning, usually_balance=self._timing.is_usually_balance(line))
        band = mention_in(line.band or next(filter(is_only_period, line.group.split(" / ")), ""))
        outer, columns = self._columns(line.headings)
        return {
            place: self._period(row, column, band, outer) if (column := columns[place]) else None
            for place in line.numbers
        }

    def _read_columns(self, headings: Headings) -> tuple[Mention, list[_Axis | None]]:
        """What stands over them all, and each column. One that compares two periods has none."""
        outer = axes.of_title(headings.stub).under(self._above)
        names = [plain(name) for name in headings.columns]
        mentions = axes.of_columns(headings.columns, outer)
        mentions = [self._as_fiscal_year(name, mention) for name, mention in zip(names, mentions, strict=True)]
        balances = self._rolled.get(headings, ())
        mentions = [replace(m, closing=True) if place in balances else m for place, m in enumerate(mentions)]
        mentions = [axes.opening_under(mention, outer, self._calendar) for mention in mentions]
        if not self._calendar.reporting:
            mentions = [axes.relative_to(mention, outer) for mention in mentions]
        if self._is_due_by_row or self._is_schedule(names):
            at_date = self._balance_sheet_date(outer)
            own = [mention if mention.is_anchored and not self._is_future(mention) else at_date for mention in mentions]
            return NOTHING, [_Axis(replace(mention, closing=True)) for mention in own]
        compares = [
            bool(_COMPARES.search(name) and not (mention.years or mention.dates))
            for name, mention in zip(names, mentions, strict=True)
        ]
        if any(compares) and not any(m.is_anchored for m, other in zip(mentions, compares, strict=True) if not other):
            outer = outer if outer.is_anchored else outer.under(CURRENT)  # 营业收入 beside 比上年增减
        series = axes.in_quarterly_series(mentions)
        columns: list[_Axis | None] = []
        for name, mention, roll, compared in zip(
            names, mentions, axes.rolls(mentions, self._calendar), compares, strict=True
        ):
            parts = [bare_name(part) for part in reversed(name.split(" / "))]
            balance = next((said for part in parts if (said := self._timing.says(part)) is not None), None)
            is_change = compared or (CHANGE.search(name) and not (mention.is_anchored or roll.rolling))
            axis = _Axis(mention, roll, False if roll.rolling else balance, self._timing.suggests([name]))
            columns.append(None if is_change else axis._replace(in_series=mention in series))
        return outer, columns

    def _as_fiscal_year(self, name: str, mention: Mention) -> Mention:
        """2023-24 is the fiscal year that spans both, where years do so and that one has ended."""
        end, last = self._calendar.year_end, max(mention.years, default=0)
        if not (end and end.month < 12 and self._calendar.year == end.year and _SPLIT_YEAR.search(name)):
            return mention
        has_ended = mention.years == {last - 1, last} and last <= end.year
        return replace(mention, years=frozenset([last]), fiscal=True) if has_ended else mention

    def _resolve(self, row: _Axis, column: _Axis, band: Mention, outer: Mention) -> Period | None:
        if column.roll.period and not column.mention.dates:
            return column.roll.period
        heading = _stacked(column.mention, band, outer)
        own = self._own_words(row.mention, column.mention)
        if own.dates and (own.ended or own.as_of or not heading.ended):
            dated = own if own.ended or own.as_of else own.under(heading)
            return self._checked(resolve(dated, self._calendar, balance=not (dated.ended or dated.spans)), own, heading)
        if own.opening or own.closing:
            return self._at_edge(own, heading)
        if row.roll.period and not column.mention.is_anchored:
            return row.roll.period
        if own.years and column.mention.is_anchored and (own.years != column.mention.years or column.mention.dates):
            return None
        is_nearer = own.quarters or (own.is_anchored and not (own.years_back and heading.is_anchored))
        mention = own.under(heading) if is_nearer else heading
        if (row.roll.rolling or column.roll.rolling) and not mention.is_anchored:
            mention = mention.under(CURRENT)
        balance = self._is_balance(mention, row._replace(mention=own), column)
        if balance is None:
            return None
        if column.in_series and not balance and not mention.spans:
            if not self._is_quarterly:
                return None  # it may as well be the year to that day
            mention = replace(mention, spans=frozenset([3]))
        period = resolve(replace(mention, as_of=mention.as_of and balance), self._calendar, balance=balance)
        return self._checked(period, own | column.mention | band, outer)

    def _own_words(self, row: Mention, column: Mention) -> Mention:
        """Those of a row, unless they are when something falls due, or only describe it."""
        describes = len(row.all_dates) > 1 or (self._label == "balance_sheet" and column.is_anchored)
        reporting = self._calendar.reporting
        falls_due = reporting and row.dates and not (row.ended or row.as_of) and min(row.dates) > reporting.end
        return NOTHING if self._is_due_by_row or describes or falls_due else row

    def _is_balance(self, mention: Mention, row: _Axis, column: _Axis) -> bool | None:
        """`mention` is all that is said of its time. The surest sign comes first."""
        own, leaning = column.mention, self._timing.leaning
        if own.opening or own.closing or self._label == "balance_sheet":
            return True
        if row.roll.rolling:
            return False
        heads_flows = self._timing.has_only_flows or (column.in_series and self._is_quarterly and not leaning)
        is_at_date = own.as_of or bool(own.dates and not (own.whole_month or mention.ended or heads_flows))
        # In a table of balances, "Depreciation" is the deferred tax on it.
        among_balances = (is_at_date or leaning or (mention.as_of and row.leaning)) and not (
            mention.ended or self._label
        )
        for said in (column.balance, row.balance):
            if said or (said is False and not among_balances):
                return said
        if self._label in FLOW_STATEMENTS or own.ended or row.mention.years_back:
            return False
        if own.spans - {12}:
            return row.usually_balance
        if is_at_date:
            return True
        if mention.ended and mention.as_of:
            return leaning
        if mention.ended or mention.spans:
            return False
        if mention.as_of or mention.closing or mention.dates or mention.days:
            return bool(mention.as_of or mention.closing or row.usually_balance or not heads_flows)
        return self._is_balance_by_names(mention, row, column)

    def _is_balance_by_names(self, mention: Mention, row: _Axis, column: _Axis) -> bool | None:
        """Where nothing but a year, or 本期, says when."""
        if column.mention.years_back and row.leaning and column.leaning is None:
            return None  # 本期金额 of a payable may be its balance
        if column.leaning is not None:
            return column.leaning
        leaning = row.usually_balance or self._timing.leaning
        return False if leaning is None and (mention.fiscal or mention.years_back or row.mention.years) else leaning

    def _at_edge(self, row: Mention, heading: Mention) -> Period | None:
        """A row such as "Balance at January 1" or 上年年末余额, under the period of its column."""
        if row.years or not heading.is_anchored:
            return resolve(row.under(heading), self._calendar, balance=True)
        opening = row.opening or (1 in row.years_back and not heading.closing)
        first, second = (self._edge(heading, opening=which) for which in (opening, not opening))
        if not row.days:
            return first
        return next((period for period in (first, second) if period and _is_on(period, row.days)), None)

    def _edge(self, heading: Mention, *, opening: bool) -> Period | None:
        if heading.opening or not opening:
            return resolve(heading, self._calendar, balance=True)
        whole = resolve(replace(heading, closing=False, as_of=False), self._calendar, balance=False)
        if not whole:
            return None
        stretch = Mention(dates=frozenset([whole.end]), spans=frozenset([whole.months]), opening=True)
        return resolve(replace(stretch, forecast=whole.forecast), self._calendar, balance=True)

    def _checked(self, period: Period | None, own: Mention, outer: Mention) -> Period | None:
        if not period or period.months == 0:
            return period
        # "For the year" over the table does not make a year of a row "May 2022".
        ending = fiscal_year_of(period.end, self._calendar)
        if period.months == 12 and self._calendar.year and not (ending and ending[1] == 4) and 12 not in own.spans:
            return period if outer.all_dates and period.end in outer.all_dates else None
        # A report has no figures for a period that has not ended, unless as a forecast.
        reporting = self._calendar.reporting
        if period.forecast or not reporting or period.end <= reporting.end:
            return period
        return period_ending(period.end, period.months, self._calendar, forecast=True) if outer.forecast else None

    def _is_future(self, mention: Mention) -> bool:
        reporting = self._calendar.reporting
        now = reporting and fiscal_year_of(reporting.end, self._calendar)
        if not reporting or not now or mention.forecast:
            return False
        return min(mention.dates) > reporting.end if mention.dates else (max(mention.years, default=0), 4) > now

    def _is_schedule(self, names: list[str]) -> bool:
        """Whether these rows or columns are the years in which something falls due."""
        if not self._calendar.reporting:
            return False
        years = [m for name in names if (m := axes.of_due_year(name))]
        future = sum(self._is_future(mention) for mention in years if mention.ended or not mention.dates)
        return future >= MIN_FUTURE_YEARS or (future > 0 and any(_LATER.search(plain(name)) for name in names))

    def _balance_sheet_date(self, outer: Mention) -> Mention:
        assert self._calendar.reporting
        days = {day for day in outer.dates if day <= self._calendar.reporting.end}
        return Mention(dates=frozenset(days or [self._calendar.reporting.end]))


def _is_on(balance: Period, days: frozenset[tuple[int, int]]) -> bool:
    return any((day.month, day.day) in days for day in (balance.end, balance.end + timedelta(1)))


def _stacked(column: Mention, band: Mention, outer: Mention) -> Mention:
    """A column's words under those of its band and its table."""
    if band.is_anchored and not (column.years or column.dates):  # 本年增加 under 2023年 is that year's
        column = replace(column, years_back=frozenset())
    return column.under(band).under(outer)
