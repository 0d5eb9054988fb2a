"""Each number's period: from its row, its column, a band above it, and what is said over the table."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache, reduce

from ibid.document import Calendar, Period
from ibid.meaning.periods import Mention, fiscal_year_of, mention_in, period_ending, resolve
from ibid.meaning.periods.years import UNEVEN, months_between
from ibid.meaning.tables.amounts import bare_name
from ibid.meaning.tables.context import Context
from ibid.meaning.tables.lines import Headings, Line, is_only_period, plain
from ibid.meaning.unit_words import Words

FLOW_STATEMENTS = ("income_statement", "comprehensive_income", "cash_flow")
MIN_FUTURE_YEARS = 3  # in a schedule of what falls due
_COMPARES = re.compile(r"[比较].*[增减变]|同比|环比|\b(?:vs|versus|compared|yoy|qoq|y/y|q/q)\b")
_CHANGE = re.compile(r"\b(?:change|increase|decrease|growth|variance)\b|增减|变动[比幅率]|增[长幅速]")
_NOT_ITS_TIME = re.compile(r"\b(?:due|matur|expir|issued (?:on|in)|dated|effective|through|until|after|before)|到期")
_LATER = re.compile(r"\b(?:thereafter|beyond|later|remainder|remaining)\b|\bafter (?:fiscal )?20|以后年度|及以后")
_DURING = re.compile(r"\b(?:for|during|in) (?:the )?(?:fiscal )?(?:years? )?(?:19|20)\d\d")
_NOTHING = Mention()
_BALANCE, _FLOW = True, False


class Times:
    """For the numbers of one table."""

    def __init__(
        self, lines: list[Line], context: Context, label: str | None, calendar: Calendar, words: Words
    ) -> None:
        self._calendar, self._words, self._label = calendar, words, label
        self._said = _said_above(context)
        self._rows = [_of_row(line) for line in lines]
        self._rolls = _rolled(self._rows, calendar)
        self._columns = lru_cache(8)(self._read_columns)
        self._period = lru_cache(1024)(self._resolve)
        self._leaning = self._lean(lines, context)
        self._due_in_rows = self._is_schedule(self._rows, [line.label for line in lines])

    def of_line(self, number: int, line: Line) -> dict[int, Period | None]:
        """`number` is its place among the lines."""
        row, (rolling, between) = self._rows[number], self._rolls[number]
        name = bare_name(line.label)
        timing = _FLOW if rolling else self._timing(name)
        if timing is None and line.group and self._label != "balance_sheet":
            timing = self._timing(bare_name(line.group.rpartition(" / ")[2]))
        if timing is _BALANCE and self._label == "cash_flow" and "cash" not in name and "现金" not in name:
            timing = None  # there, it is the change in that balance
        band = mention_in(line.band)
        columns = self._columns(line.headings)
        return {
            column: self._period(row, between, timing, band, *columns[column]) if columns[column] else None
            for column in line.numbers
        }

    def _timing(self, name: str) -> bool | None:
        return _BALANCE if self._words.says("balance", name) else _FLOW if self._words.says("flow", name) else None

    def _read_columns(self, headings: Headings) -> list[tuple[Mention, Mention, bool | None] | tuple[()]]:
        """For each: its own words, those over the table, and whether its name makes it a balance. Or nothing."""
        outer = _of_heading(headings.stub, strict=True).under(self._said)
        names = [plain(name) for name in headings.columns]
        mentions = _shared([_NOTHING, *map(_of_heading, headings.columns[1:])])
        mentions = _dated(mentions, outer)
        if self._due_in_rows or self._is_schedule(mentions, names):
            at_date = self._balance_sheet_date(outer)
            own = [mention if mention.is_anchored and not self._is_future(mention) else at_date for mention in mentions]
            return [(replace(mention, closing=True), _NOTHING, _BALANCE) for mention in own]
        found: list[tuple[Mention, Mention, bool | None] | tuple[()]] = []
        for name, mention, (rolling, between) in zip(names, mentions, _rolled(mentions, self._calendar), strict=True):
            is_comparison = _COMPARES.search(name) or (_CHANGE.search(name) and not (mention.is_anchored or rolling))
            if is_comparison and not (mention.years or mention.dates):
                found.append(())
            elif between and not mention.dates:
                found.append((Mention(dates=frozenset([between.end]), spans=frozenset([between.months])), outer, _FLOW))
            else:
                found.append((mention, outer, _FLOW if rolling else self._timing(bare_name(name.rpartition(" / ")[2]))))
        return found

    def _resolve(
        self, row: Mention, between: Period | None, row_timing: bool | None, band: Mention,
        column: Mention, outer: Mention, column_timing: bool | None,
    ) -> Period | None:  # fmt: skip
        heading = column.under(band).under(outer) if column.is_anchored or not band else band.under(column).under(outer)
        if column.years_back and not (column.years or column.dates) and band.is_anchored:
            heading = replace(column, years_back=frozenset()).under(band)
        if self._due_in_rows or len(row.all_dates) > 1 or (self._label == "balance_sheet" and column.is_anchored):
            row = _NOTHING
        if row.dates and (row.ended or not heading.ended or row.as_of):
            own = row if row.ended or row.as_of else row.under(heading)
            return self._checked(resolve(own, self._calendar, balance=not (own.ended or own.spans)), heading)
        if row.days and not row.is_anchored and not row.ended:
            return self._on_day(row, heading)
        if row.opening or row.closing:
            return self._at_edge(row, heading)
        if between and not column.is_anchored:
            return between
        if row.years and column.is_anchored and (row.years != column.years or column.dates):
            return None
        mention = row.under(heading) if row.is_anchored and not (row.years_back and heading.is_anchored) else heading
        if row.quarters and not row.is_anchored:
            mention = row.under(heading)
        timing = row_timing if row_timing is not None else column_timing
        if row.years_back and timing is None:
            timing = _FLOW
        balance = self._is_balance(mention, column, timing)
        if balance is None:
            return None
        if not balance and mention.as_of:
            mention = replace(mention, as_of=False)
        return self._checked(resolve(mention, self._calendar, balance=balance), mention, outer)

    def _is_balance(self, mention: Mention, column: Mention, timing: bool | None) -> bool | None:
        if column.opening or column.closing or self._label == "balance_sheet":
            return True
        if timing is not None:
            return timing
        if self._label in FLOW_STATEMENTS or column.ended or column.spans - {12}:
            return False
        if column.as_of or (column.dates and not column.whole_month and not mention.ended):
            return True
        if mention.as_of and mention.ended:
            return self._leaning
        if mention.ended or mention.spans:
            return False
        if mention.as_of or mention.dates or mention.days:
            return True
        if mention.years_back:
            return False
        if mention.fiscal and not self._leaning:
            return False
        return self._leaning

    def _lean(self, lines: list[Line], context: Context) -> bool | None:
        """Whether a table that is headed only by years is one of balances."""
        if _DURING.search(plain(context.lead)):
            return False
        names = [plain(f"{line.group} {line.label}") for line in lines[:60]]
        names += [plain(text) for text in (*context.titles[:2], context.lead)] * 2
        balance, flow = (sum(self._words.says(like, name) for name in names) for like in ("like_balance", "like_flow"))
        if balance > 2 * flow:
            return True
        # Reports give balances for two years, and flows for three.
        years = {year for line in lines[:1] for name in line.headings.columns for year in mention_in(name).years}
        return False if flow >= max(balance, 1) or len(years) > 2 or not self._calendar.reporting else None

    def _at_edge(self, row: Mention, heading: Mention) -> Period | None:
        """A row such as "Balance at beginning of year" or 上年年末余额, under the period of its column."""
        if row.years or not heading.is_anchored:
            return resolve(row.under(heading), self._calendar, balance=True)
        opening = row.opening or (1 in row.years_back and not heading.closing)
        whole = resolve(replace(heading, opening=False, closing=False, as_of=False), self._calendar, balance=False)
        if heading.opening or not opening:
            return resolve(heading, self._calendar, balance=True)
        if not whole:
            return None
        stretch = Mention(dates=frozenset([whole.end]), spans=frozenset([whole.months]), opening=True)
        return resolve(replace(stretch, forecast=whole.forecast), self._calendar, balance=True)

    def _on_day(self, row: Mention, heading: Mention) -> Period | None:
        """ "Balance at January 1" is the start of its column's period, and "Balance at June 30" may be either end."""
        ends = [self._at_edge(Mention(**{edge: True}), heading) for edge in ("opening", "closing")]  # type: ignore[arg-type]
        fitting = [
            period
            for period in filter(None, ends)
            if any((day.month, day.day) in row.days for day in (period.end, period.end + timedelta(1)))
        ]
        if len(fitting) == 2:
            return fitting[0] if row.opening or min(row.days)[1] == 1 else fitting[1] if row.closing else None
        return fitting[0] if fitting else None

    def _checked(self, period: Period | None, *said: Mention) -> Period | None:
        """A report has no figures for a period that has not ended, unless as a forecast."""
        reporting = self._calendar.reporting
        if not period or period.forecast or not reporting or period.end <= reporting.end or period.months == 0:
            return period
        if any(mention.forecast for mention in said):
            return period_ending(period.end, period.months, self._calendar, forecast=True)
        return None

    def _is_future(self, mention: Mention) -> bool:
        reporting = self._calendar.reporting
        now = reporting and fiscal_year_of(reporting.end, self._calendar)
        years = mention.years or {day.year for day in mention.dates}
        return bool(now and years and not mention.forecast and (min(years), 4) > now)

    def _is_schedule(self, mentions: list[Mention], names: list[str]) -> bool:
        future = sum(self._is_future(mention) and not mention.dates and not mention.quarters for mention in mentions)
        return future >= MIN_FUTURE_YEARS or (future > 0 and any(_LATER.search(plain(name)) for name in names))

    def _balance_sheet_date(self, outer: Mention) -> Mention:
        assert self._calendar.reporting
        days = {day for day in outer.dates if day <= self._calendar.reporting.end}
        return Mention(dates=frozenset(days or [self._calendar.reporting.end]))


def _said_above(context: Context) -> Mention:
    titles = [_of_heading(title, strict=True) for title in context.titles]
    if len({mention.years for mention in titles if mention.years and not mention.dates and not mention.spans}) > 1:
        return _NOTHING  # they are the pieces of a header
    return reduce(Mention.under, [*titles, _of_lead(context.lead)], _NOTHING)


def _of_lead(sentence: str) -> Mention:
    mention = mention_in(sentence)
    return replace(
        mention, opening=False, closing=False, as_of=mention.as_of or (mention.closing and not mention.opening)
    )


def _of_heading(text: str, *, strict: bool = False) -> Mention:
    """`strict` is for a title, in which a bare year may be part of a name: 2014 Stock Plan."""
    mention = mention_in(plain(text))
    if (
        strict
        and not is_only_period(text)
        and not (mention.dates or mention.days or mention.spans or mention.ended or mention.fiscal)
    ):
        return Mention(forecast=mention.forecast, as_of=mention.as_of)
    if mention.dates and mention.spans and not mention.ended and not mention.quarters:
        return Mention(dates=mention.dates, as_of=True)  # 2023年度 / 2023年1月1日
    return mention


def _of_row(line: Line) -> Mention:
    """A label's words about time count only where they say when its numbers are."""
    label = plain(line.when or line.label)
    mention = mention_in(label)
    if not mention or is_only_period(label):
        return mention
    if _NOT_ITS_TIME.search(label) and not re.search(r"\bbalances?\b", label):
        return _NOTHING
    if mention.opening or mention.closing:
        return _NOTHING if mention.opening and mention.closing else mention
    if mention.ended and mention.dates:
        return mention
    if (mention.dates or mention.days) and not mention.whole_month:
        return replace(mention, as_of=True)
    if mention.years and re.match("balance", label):
        return replace(mention, closing=True)
    return Mention(years_back=mention.years_back) if mention.years_back == {0} and not label.isascii() else _NOTHING


def _shared(mentions: list[Mention]) -> list[Mention]:
    """Words that head several columns may have been given to only one: "Years ended", "June 30,"."""
    spans = {mention.spans for mention in mentions if mention.ended}
    days = {mention.days for mention in mentions if mention.days}
    if len(spans) > 1:
        unsettled = Mention(spans=frozenset().union(*spans), ended=True)
        return [m.under(unsettled) if m.years and not (m.spans or m.quarters or m.fiscal) else m for m in mentions]
    common = Mention(
        spans=min(spans, default=frozenset()), ended=bool(spans), days=min(days) if len(days) == 1 else frozenset()
    )
    return [mention.under(common) if mention.is_anchored else mention for mention in mentions]


def _dated(mentions: list[Mention], outer: Mention) -> list[Mention]:
    """Years under "as of June 28, 2025 and September 28, 2024" stand for those days."""
    by_year = {day.year: day for day in outer.all_dates}
    bare = [m for m in mentions if len(m.years) == 1 and not (m.dates or m.days or m.quarters or m.fiscal)]
    if not outer.dates or len(by_year) < len(outer.all_dates) or not all(m.years <= by_year.keys() for m in bare):
        return mentions
    return [
        replace(m, days=frozenset((d.month, d.day) for d in [by_year[min(m.years)]])) if m in bare else m
        for m in mentions
    ]


def _rolled(mentions: list[Mention], calendar: Calendar) -> list[tuple[bool, Period | None]]:
    """For each row or column, whether it stands between an opening and a closing balance, and the period if dated."""
    found: list[tuple[bool, Period | None]] = [(False, None)] * len(mentions)
    edges = [i for i, m in enumerate(mentions) if m.opening or m.closing or ((m.dates or m.days) and not m.ended)]
    for first, last in zip(edges, edges[1:], strict=False):
        before, after = mentions[first], mentions[last]
        start, end = (_day_of(mention, calendar) for mention in (before, after))
        months = months_between(start, end, UNEVEN if calendar.ends else 1) if start and end else None
        between = period_ending(end, months, calendar) if end and months and 0 < months <= 12 else None
        undated = (
            not (start and end)
            and not after.opening
            and (before.opening or not before.closing or bool(before.years_back))
        )
        found[first + 1 : last] = [(bool(between) or undated, between)] * (last - first - 1)
    return found


def _day_of(mention: Mention, calendar: Calendar) -> date | None:
    period = resolve(mention, calendar, balance=True) if mention.dates or mention.years else None
    return period.end if period else None
