"""What a table's rows, columns and titles each say about time, before they are put together."""

import re
from dataclasses import replace
from datetime import date
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from ibid.document import Calendar, Period
from ibid.meaning.periods import Mention, fiscal_year_of, mention_in, period_ending, resolve
from ibid.meaning.periods.years import UNEVEN, is_month_end, months_between
from ibid.meaning.tables.context import Context
from ibid.meaning.tables.lines import Line, is_only_period, plain
from ibid.meaning.tables.names import bare_name

NOTHING = Mention()
CURRENT = Mention(years_back=frozenset([0]))
_YEAR_BEFORE = Mention(years_back=frozenset([1]))
_YEAR_TO_DATE = replace(CURRENT, ended=True)
MIN_QUARTERS = 3  # side by side; two days may be an interim report's and its year's end
_PRINCIPAL = re.compile(r"\b(?:principal|face|par) (?:amount|value)(?! (?:issued|re))")
_NOT_ITS_TIME = re.compile(
    r"\b(?:due|matur|expir|issued (?:on|in)|dated|effective|through|until|after|before|included in)|到期"
)
_NAMES_MATURITY = re.compile(r"\bmaturit(?:y|ies)$")
_NAMES_EVENTS = re.compile(r"\b(?:date|maturity|due)s?$|日期|到期日")


class Roll(NamedTuple):
    """Of a row or a column that stands between an opening and a closing balance."""

    rolling: bool = False
    period: Period | None = None  # if both are dated


def said_above(context: Context) -> Mention:
    titles = [of_title(title) for title in context.titles]
    if len({mention.years for mention in titles if mention.years and not mention.dates and not mention.spans}) > 1:
        return NOTHING  # they are the pieces of a header
    lead = mention_in(context.lead)
    if "respectively" in context.lead and len(lead.all_dates) == 1 and context.lead.count("as of") > 1:
        lead = NOTHING  # "as of the date of the sale and as of December 31, 2024, respectively"
    as_of = lead.as_of or (lead.closing and not lead.opening)
    return reduce(Mention.under, [*titles, replace(lead, opening=False, closing=False, as_of=as_of)], NOTHING)


def of_title(text: str) -> Mention:
    """In a title, a bare year may be part of a name: 2014 Stock Plan."""
    mention = of_heading(text)
    is_explicit = mention.dates or mention.days or mention.spans or mention.ended or mention.fiscal or mention.closing
    if is_explicit or is_only_period(text) or (mention.years and re.search(r"\d{4} ?年", text)):
        return mention
    current = mention.years_back == {0} and not mention.years
    return Mention(
        forecast=mention.forecast, as_of=mention.as_of, years_back=mention.years_back if current else frozenset()
    )


def of_heading(text: str) -> Mention:
    mention = mention_in(plain(text))
    if mention.dates and mention.spans and not mention.ended and not mention.quarters:
        return Mention(dates=mention.dates, as_of=True)  # 2023年度 / 2023年1月1日
    return mention


def of_columns(names: tuple[str, ...], outer: Mention) -> list[Mention]:
    mentions = _beside_their_year(_beside_year_to_date([NOTHING, *map(of_heading, names[1:])]))
    return _with_principal(_dated(_shared(_lone(_centred(mentions))), outer), names)


def opening_under(mention: Mention, outer: Mention, calendar: Calendar) -> Mention:
    """期初余额 under a balance sheet's date is at the start of that day's year."""
    if mention != Mention(opening=True) or len(outer.dates) != 1 or outer.spans or outer.ended:
        return mention
    (day,) = outer.dates
    year, _ = fiscal_year_of(day, calendar) or (day.year, None)
    return replace(mention, years=frozenset([year]), spans=frozenset([12]))


def relative_to(mention: Mention, outer: Mention) -> Mention:
    """上期 and 上年年末 under a title with a date, where no cover says which the reporting period is."""
    years = outer.years | {day.year for day in outer.dates}
    if len(mention.years_back) != 1 or len(years) != 1 or mention.years or mention.dates:
        return mention
    year, own = min(years) - min(mention.years_back), replace(mention, years_back=frozenset())
    if own.quarters:
        return replace(own, years=frozenset([year]))
    days = outer.days | {(day.month, day.day) for day in outer.dates}
    return own.under(replace(outer, years=frozenset([year]), days=days, dates=frozenset()))


def in_quarterly_series(mentions: list[Mention]) -> set[Mention]:
    """The columns that are headed by nothing but the last days of several quarters."""
    days = {m for m in mentions if (m.days or m.dates) and not (m.spans or m.as_of or m.whole_month)}
    months = {month for m in days for month, _ in m.days} | {day.month for m in days for day in m.dates}
    return days if len(months) >= MIN_QUARTERS else set()


def empty_opening(lines: list[Line]) -> Mention:
    """An opening balance of nil has no numbers, and so was taken for a band over the rows."""
    band = lines[0].band if lines else ""
    return mention_in(band) if plain(band).startswith("balance") and not band.endswith(":") else NOTHING


def of_rows(lines: list[Line]) -> list[Mention]:
    """A day without a year opens a run of rows or closes it: "Balance at June 30" may do either."""
    mentions = [_of_row(line) for line in lines]
    last_with = {mention.days: place for place, mention in enumerate(mentions) if mention.days}
    is_open = False
    for place, mention in enumerate(mentions):
        if mention.days and not (mention.is_anchored or mention.ended or mention.opening or mention.closing):
            opening = min(mention.days)[1] == 1 or (not is_open and last_with[mention.days] > place)
            mentions[place] = replace(mention, opening=opening, closing=not opening)
        is_open = mentions[place].opening or (is_open and not mentions[place].closing)
    return mentions


def of_due_year(name: str) -> Mention:
    """The year of "2026" or "2026 benefit payments", and not that of "Notes due 2026" or "2026 Notes"."""
    mention = mention_in(name)
    is_payment = re.match(r"(?:fiscal )?\d{4}\b.*\bpayments$", plain(name))
    return (
        mention
        if not mention.quarters and (is_payment or is_only_period(re.sub(r"\(.*\)", "", name.rpartition(" / ")[2])))
        else NOTHING
    )


def rolls(mentions: list[Mention], calendar: Calendar) -> list[Roll]:
    found = [Roll()] * len(mentions)
    edges = [place for place, m in enumerate(mentions) if m.opening or m.closing or (m.dates and not m.ended)]
    for first, last in pairwise(edges):
        before, after = mentions[first], mentions[last]
        start, end = _day_of(before, calendar), _day_of(after, calendar)
        months = months_between(start, end, UNEVEN if calendar.ends else 3) if start and end else None
        period = period_ending(end, months, calendar) if end and months and 0 < months <= 12 else None
        opens = before.opening or not before.closing or bool(before.years_back)
        undated = not (start and end) and opens and not after.opening
        found[first + 1 : last] = [Roll(bool(period) or undated, period)] * (last - first - 1)
    return found


def _day_of(mention: Mention, calendar: Calendar) -> date | None:
    period = resolve(mention, calendar, balance=True) if mention.dates or mention.years else None
    return period.end if period else None


def _of_row(line: Line) -> Mention:
    """A label's words about time count only where they say when its numbers are."""
    label = plain(line.when or (line.cells[0].text if line.cells[0].text and 0 not in line.numbers else line.label))
    mention = mention_in(label)
    if not mention or (mention.dates and _is_an_event(line, mention)):
        return NOTHING
    if is_only_period(label):
        return mention
    if _NOT_ITS_TIME.search(label) and not re.search(r"\bbalances?\b", label):
        return NOTHING
    if mention.opening or mention.closing:
        return NOTHING if mention.opening and mention.closing else mention
    if mention.ended and mention.dates:
        return mention
    if (mention.dates or mention.days) and not mention.whole_month:
        return replace(mention, as_of=True)
    if mention.years and label.startswith("balance"):
        return replace(mention, closing=True)
    return CURRENT if mention.years_back == {0} and not label.isascii() else NOTHING


def _is_an_event(line: Line, mention: Mention) -> bool:
    """Under "Date" a row's day is when something happened, and under "Maturity" so are its two days."""
    over_label = line.headings.columns[: min(line.numbers.keys() - {0}, default=1)]
    heading = _NAMES_MATURITY if mention.ended else _NAMES_EVENTS
    return any(heading.search(bare_name(name)) for name in over_label)


def _beside_their_year(mentions: list[Mention]) -> list[Mention]:
    """Quarters without a year are those of the one whole year that stands beside them."""
    years = [mention for mention in mentions if mention.is_anchored]
    if len(years) != 1 or years[0].quarters or years[0].dates or years[0].days:
        return mentions
    return [replace(m, years=years[0].years) if m.quarters else m for m in mentions]


def _beside_year_to_date(mentions: list[Mention]) -> list[Mention]:
    """Before a column 年初至报告期末, 本报告期 and its 上年同期 are the quarter alone."""
    if _YEAR_TO_DATE not in mentions:
        return mentions
    first, quarter = mentions.index(_YEAR_TO_DATE), Mention(spans=frozenset([3]), ended=True)
    alone = [m | quarter if m in (CURRENT, _YEAR_BEFORE) else m for m in mentions[:first]]
    return [*alone, *(replace(m, ended=True) if m == _YEAR_BEFORE else m for m in mentions[first:])]


def _with_principal(mentions: list[Mention], names: tuple[str, ...]) -> list[Mention]:
    """Beside a debt's balances at some dates, its principal is what is owed at the last of them."""
    days = [day for mention in mentions if not mention.ended for day in mention.all_dates]
    if not days:
        return mentions
    latest = Mention(dates=frozenset([max(days)]), as_of=True)
    return [latest if not m and _PRINCIPAL.search(plain(name)) else m for m, name in zip(mentions, names, strict=True)]


def _centred(mentions: list[Mention]) -> list[Mention]:
    """A table's only period, set over its middle columns, heads them all."""
    named = [place for place, mention in enumerate(mentions) if mention.years or mention.dates]
    is_in_the_middle = named and named[0] > 1 and named[-1] < len(mentions) - 1
    if (
        not is_in_the_middle
        or len({mentions[place] for place in named}) > 1
        or any(m.opening or m.closing for m in mentions)
    ):
        return mentions
    return [NOTHING, *(mention if mention.is_anchored else mentions[named[0]] for mention in mentions[1:])]


def _lone(mentions: list[Mention]) -> list[Mention]:
    """Beside columns that all say 本期, or all say 期末, the others are of that time too."""
    said = {mention for mention in mentions if mention}
    if said not in ({CURRENT}, {Mention(closing=True)}):
        return mentions
    return [NOTHING, *[said.pop()] * (len(mentions) - 1)]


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


def _heads_comparatives(outer: Mention, bare: list[Mention]) -> bool:
    """Under "six months ended 31 December 2024", 2024 and 2023 are that day's years, whatever the fiscal year is."""
    if not (bare and outer.ended and len(outer.all_dates) == 1 and outer.spans and outer.spans <= {3, 6, 9}):
        return False
    (day,) = outer.all_dates
    return is_month_end(day) and day.year == max(min(mention.years) for mention in bare)


def _dated(mentions: list[Mention], outer: Mention) -> list[Mention]:
    """Years under "as of June 28, 2025 and September 28, 2024" stand for those days."""
    by_year = {day.year: frozenset([(day.month, day.day)]) for day in outer.all_dates}
    bare = [m for m in mentions if len(m.years) == 1 and not (m.dates or m.days or m.quarters or m.fiscal)]
    if _heads_comparatives(outer, bare):
        return [replace(m, days=by_year[max(by_year)]) if m in bare else m for m in mentions]
    if not outer.dates or len(by_year) < len(outer.all_dates) or not all(m.years <= by_year.keys() for m in bare):
        return mentions
    return [replace(mention, days=by_year[min(mention.years)]) if mention in bare else mention for mention in mentions]
