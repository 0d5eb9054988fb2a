"""A document's year, quarter, period and date. The reading is all by meaning/periods."""

import re
from datetime import date

from ibid.document import Calendar, Facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.titles import Title
from ibid.meaning.periods import fiscal_year_of, mention_in, without_periods
from ibid.meaning.periods.calendars import LAST_MONTH_NAMED_EARLIER
from ibid.meaning.periods.years import shifted
from ibid.text import fold

MAX_DATE_LINE = 80  # characters
MAX_BESIDE_A_DATE = 24  # characters of a label or a place
_DATED = re.compile(
    r"(?:date of report|date of this prospectus|prospectus dated|签署日期?|报告日期|发布日期)(?=(.{0,90}))"
)
_OTHER_DAY = re.compile(r"价|截[至止]|数据|上市|发行|申购|《|\b(?:price|close|as of|ended|ending)")
_SPLIT_YEAR = re.compile(r"(?<![\w-])(?=(?:19|20)\d\d[/-](?:20)?\d\d(?![\d/-]))")
_CHINESE_SPLIT_YEAR = re.compile(r"(二[零〇○]).{2} ?[/╱∕至] ?(?:二[零〇○](?=..年))?(.{2}年)")  # named after its end


def period_label(year: str, quarter: str) -> str:
    return f"FY{year} Q{quarter}" if quarter else f"FY{year}"


def times_of(front: Front, title: Title, covers: str | None, calendar: Calendar) -> Facts:
    if covers == "date":
        day = _day_of_issue(front)
        return {"date": day.isoformat(), "year": str(day.year)} if day else {}
    return _reported(title, calendar, whole_year=covers == "year") if covers else {}


def _reported(title: Title, calendar: Calendar, *, whole_year: bool) -> Facts:
    """What the title calls its period comes first. The calendar has the rest, if it is about the same period."""
    said = mention_in(_SPLIT_YEAR.sub("fy", _CHINESE_SPLIT_YEAR.sub(r"\1\2", title.words)).replace("中期", "半年度"))
    year = min(said.years) if len(said.years) == 1 else None
    to_date = max((months // 3 for months in said.spans if months in (6, 9, 12)), default=None)
    quarter = 4 if whole_year else max(said.quarters, default=to_date)
    end = calendar.reporting.end if calendar.reporting else None
    if not end and len(said.dates) == 1 and said.ended and len(said.spans) == 1 and to_date:
        end = min(said.dates)  # "for the six months ended 30 September 2024" says when the year ends, too
        year_end = shifted(end, 12 - 3 * to_date)
        if not calendar.year_end and year_end.month >= LAST_MONTH_NAMED_EARLIER:
            calendar = Calendar(year_end=year_end, year=year_end.year)
    in_calendar = fiscal_year_of(end, calendar) if end else None
    if in_calendar and year in (None, in_calendar[0]) and quarter in (None, in_calendar[1]):
        year, quarter = in_calendar
    elif year or quarter not in (None, 4) or in_calendar:
        end = None
    facts: Facts = {"date": end.isoformat() if end else ""}
    return facts | {"year": str(year), "quarter": "" if whole_year else str(quarter or "")} if year else facts


def _day_of_issue(front: Front) -> date | None:
    """The one that is labelled so, or else the latest that stands by itself on the cover."""
    for labelled in _DATED.finditer(fold(front.text)):
        if day := first_day(labelled[1]):
            return day
    pieces = (piece for line in front.cover_lines for piece in re.split(r"[|│]", fold(line)))
    alone = (
        first_day(piece)
        for piece in pieces
        if len(piece) <= MAX_DATE_LINE
        and len(without_periods(piece)) <= MAX_BESIDE_A_DATE
        and not _OTHER_DAY.search(piece)
    )
    return max(filter(None, alone), default=None)


def first_day(text: str) -> date | None:
    """The first whole date in a short text."""
    for year in re.finditer(r"(?:19|20)\d\d(?: ?[年./-] ?\d\d? ?[月./-] ?\d\d?)?|[一二三十]日", text):
        said = mention_in(text[: year.end()])
        if len(said.dates) == 1 and not said.whole_month:
            return min(said.dates)
    return None
