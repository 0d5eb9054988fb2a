"""A document's fiscal year and reporting period, from its cover and the headers of its tables."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

from ibid.document import Calendar, Document
from ibid.meaning.periods.grammar import mention_in
from ibid.meaning.periods.mentions import Mention
from ibid.meaning.periods.resolving import period_ending
from ibid.meaning.periods.years import DRIFT, is_month_end, months_between, shifted
from ibid.text import fold, has_han

COVER_BLOCKS = 60
TITLE_LENGTH = 600  # characters of the cover in which a release names its quarter
BALANCE_ROWS = 100  # of each table, that are searched for dated balances
QUARTER = timedelta(weeks=13)
MAX_TEXT = 1_500_000  # characters that are searched for the ends of periods
LAST_MONTH_NAMED_EARLIER = 3  # a year that ends by March may be named after the one in which it began
_ENDED = re.compile(
    r"(?i)\b(?:[\w-]+[ -](?:month|week)s?|years?|quarters?)(?: periods?)?,? (?:which |that )?end(?:ed|ing|s):? (?:on )?"
    r"(?:[a-z]{3,9}\.? \d\d?, ?\d{4}|\d\d? [a-z]{3,9},? \d{4})|截至.{8,14}日止(?:年度|[三六九]个月)"
)
_YEARLESS = re.compile(r"\b(?:six|nine) months ended [a-z]{3,9} \d\d?\b")
_COVER = re.compile(
    r"for the (?:fiscal |financial )?(?P<kind>year|quarterly period|quarter|period) ended:? ?(?P<day>.{6,22})"
)
_CHINESE_TITLE = re.compile(
    r"(?m)(?:\d{4}|[二〇○零一三四五六七八九]{4}) ?年? ?"
    r"(?:年度|半年度|中期|第?[一三]季度)(?:财务)?报告(?:全文|摘要|正文)?$"
)
_UNEVEN_QUARTERS = re.compile(r"(?i)\b(?:1[26]|twelve|sixteen)[ -]weeks?\b")
_FISCAL_YEAR = re.compile(r"(?i)\b(?:fiscal(?: year)? |fy ?)(20\d\d|\d\d)\b")

Ending = tuple[date, int]  # a period's last day, and its months


def calendar_of(document: Document) -> Calendar:
    prose = [block.text for block in document.blocks if not block.table]
    text = "\n".join(prose)[:MAX_TEXT]
    cover = "\n".join(map(fold, "\n".join(prose[:COVER_BLOCKS]).split("\n")))
    headers = list(_headers(document))
    in_headers = Counter(ending for mention in headers for ending in _endings(mention))
    endings = in_headers + Counter(e for match in _ENDED.finditer(text) for e in _endings(mention_in(match[0])))

    # In a Chinese prospectus, 报告期 is three years.
    reported = _on_cover(cover, endings) or (None if has_han(cover) else _latest(in_headers))
    year_end = _year_end(reported, endings, headers, cover)
    if not year_end:
        return _in_china(headers) if has_han(cover) and not reported else _by_balances(headers)
    printed = {end for end, _ in endings} | {
        day for mention in headers if len(mention.dates) == 1 for day in mention.dates
    }
    in_weeks = _is_in_weeks(year_end, reported, endings)
    ends = sorted(_in_step(printed | {year_end}, reported[0] if reported else year_end)) if in_weeks else []
    calendar = Calendar(
        year_end=year_end,
        year=_name_of_year(year_end, reported, text, headers),
        ends=ends if _UNEVEN_QUARTERS.search(text) else _with_quarters(ends),
    )
    return calendar.but(reporting=period_ending(*reported, calendar)) if reported else calendar


def _in_china(headers: list[Mention]) -> Calendar:
    """There the fiscal year is the calendar's by law. A report that speaks of fiscal years means another."""
    years = [year for mention in headers if not mention.forecast for year in mention.years]
    if not years or any(mention.fiscal for mention in headers):
        return Calendar()
    return Calendar(year_end=date(max(years), 12, 31), year=max(years))


def _by_balances(headers: list[Mention]) -> Calendar:
    """Where every dated column is a December 31, and there are several, years end then."""
    days = {day for mention in headers for day in mention.all_dates}
    if len(days) < 2 or any((day.month, day.day) != (12, 31) for day in days):
        return Calendar()
    return Calendar(year_end=max(days), year=max(days).year)


def _headers(document: Document) -> Iterator[Mention]:
    """Of each column, and of each row that gives a balance at a date."""
    for table in document.tables:
        above = " ".join(cell.text for row in table.rows[: table.header_rows] for cell in row[:1])
        outer = mention_in(above)
        yield from (mention.under(outer) for name in table.columns[1:] if (mention := mention_in(name)))
        labels = (row[0].text for row in table.rows[:BALANCE_ROWS] if row[0].text.lower().startswith("balance"))
        yield from map(mention_in, labels)


def _endings(mention: Mention) -> Iterator[Ending]:
    if len(mention.spans) == 1 and (months := min(mention.spans)) in (3, 6, 8, 9, 12) and not mention.forecast:
        yield from ((day, months) for day in mention.dates or mention.all_dates)


def _on_cover(cover: str, endings: Counter[Ending]) -> Ending | None:
    if title := _CHINESE_TITLE.search(cover):
        mention = mention_in(title[0].replace("中期", "半年度"))
        quarter = min(mention.quarters, default=4)
        years = [ending for ending in endings if ending[1] == 12 and ending[0].year in mention.years]
        if years and quarter == 4:
            return max(years, key=endings.__getitem__)
        if mention.years and not any(months == 12 and end.month != 12 for end, months in endings):
            return shifted(date(min(mention.years), 12, 31), 3 * quarter - 12), 3 * quarter
    found = _COVER.search(" ".join(cover.split()))
    days = mention_in(found["day"]).dates if found else None
    if (
        not found
        or not days
        or not re.search(r"form (?:10-[kq]|[24]0-f)\b|(?:annual|interim|quarterly) report", cover[: found.start()])
    ):
        return None
    if found["kind"] == "year":
        return min(days), 12
    last = min(days)
    yearless = (said for said in map(mention_in, _YEARLESS.findall(cover)) if (last.month, last.day) in said.days)
    spans = {months for end, months in endings if end in days}.union(*(said.spans for said in yearless))
    return last, max(spans - {12}, default=3)


def _latest(in_headers: Counter[Ending]) -> Ending | None:
    """Without a cover, the last period that several columns are about."""
    by_day: Counter[date] = Counter()
    for (end, _), count in in_headers.items():
        by_day[end] += count
    if not by_day:
        return None
    last = max(day for day, count in by_day.items() if 4 * count >= max(by_day.values()))
    spans = Counter({months: count for (end, months), count in in_headers.items() if end == last})
    # The last twelve months stand beside the year to date in some ratios.
    return last, max(spans.keys() - {12} if spans.keys() & {6, 8, 9} else spans)


def _year_end(reported: Ending | None, endings: Counter[Ending], headers: list[Mention], cover: str) -> date | None:
    """Of the reporting year if that is whole, and else of the one before."""
    years = Counter({end: count for (end, months), count in endings.items() if months == 12})
    if not reported:
        return years.most_common(1)[0][0] if years else None
    last, months = reported
    if months == 12:
        return last
    printed = Counter(day for mention in headers for day in mention.dates) + years
    if months == 3 and not _COVER.search(cover) and not has_han(cover):
        # A lone quarter may be any of the four.
        earlier = [end for end, _ in years.most_common() if months_between(end, last) in (3, 6, 9)]
        quarters = mention_in(cover[:TITLE_LENGTH]).quarters
        if earlier or len(quarters) != 1:
            return earlier[0] if earlier else None
        months = 3 * min(quarters)
    about = shifted(last, -9 if months == 8 else -months)
    near = [
        day for day, _ in printed.most_common() if abs((day - about).days) <= (DRIFT if months == 12 else 3 * DRIFT)
    ]
    return about if about in near and is_month_end(last) else near[0] if near else about


def _is_in_weeks(year_end: date, reported: Ending | None, endings: Counter[Ending]) -> bool:
    last = reported[0] if reported else year_end
    a_year_before = [end for end, _ in endings if months_between(end, last) == 12]
    uneven = bool(a_year_before) and shifted(last, -12) not in a_year_before
    return uneven or not is_month_end(last) or not is_month_end(year_end)


def _in_step(days: set[date], last: date) -> set[date]:
    """Periods of whole weeks all end on one day of the week. A year may still end with a month."""
    return {day for day in days if day.weekday() == last.weekday() or (day.month, day.day) == (12, 31)} | {last}


def _with_quarters(ends: list[date]) -> list[date]:
    """Where a whole number of quarters lies between two ends, each of them has thirteen weeks."""
    between = (
        earlier + QUARTER * step
        for earlier, later in pairwise(ends)
        if not (later - earlier) % QUARTER and later - earlier <= 4 * QUARTER
        for step in range((later - earlier) // QUARTER)
    )
    return sorted({*ends, *between})


def _name_of_year(year_end: date, reported: Ending | None, text: str, headers: list[Mention]) -> int | None:
    if year_end.month == 1 and year_end.day <= DRIFT:
        return year_end.year - 1
    if year_end.month > LAST_MONTH_NAMED_EARLIER:
        return year_end.year
    # The newest year that a report often names is its own.
    named = Counter(int(year) % 100 for year in _FISCAL_YEAR.findall(text))
    undated = (mention.years for mention in headers if not mention.days and not mention.dates)
    named.update(min(years) % 100 for years in undated if len(years) == 1)  # 2023-24 takes no side
    own = year_end.year + 1 if reported and reported[1] != 12 else year_end.year
    if year_end.month < LAST_MONTH_NAMED_EARLIER and not (named[own % 100] or named[(own - 1) % 100]):
        return None
    is_named_earlier = named[own % 100] < 0.5 * named[(own - 1) % 100]
    return year_end.year - is_named_earlier
