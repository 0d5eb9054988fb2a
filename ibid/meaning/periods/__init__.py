"""The one parser of periods, for headers, covers, questions and claims.

`mention_in` reads what a text says, which is often only a part: a year, "three months ended", 上年同期. `resolve`
makes a whole `Period` of that with a document's `Calendar`, or none. `period_in` does both; `names` compares.
"""

from ibid.document import Calendar, Period
from ibid.meaning.periods.grammar import mention_in, spans_of_periods, without_periods
from ibid.meaning.periods.mentions import Mention
from ibid.meaning.periods.resolving import period_ending, resolve
from ibid.meaning.periods.years import fiscal_year_of

__all__ = [
    "Mention", "fiscal_year_of", "mention_in", "names", "period_ending", "period_in", "resolve", "spans_of_periods",
    "without_periods",
]  # fmt: skip


def period_in(text: str, calendar: Calendar | None, *, balance: bool | None = None) -> Period | None:
    """With `balance`, the last day of what the text names. Without it, a bare date is a balance and a year is not."""
    mention = mention_in(text)
    if balance is None:
        balance = mention.is_balance or (bool(mention.dates) and not mention.spans and not mention.ended)
    return resolve(mention, calendar or Calendar(), balance=balance)


def names(text: str, period: Period, calendar: Calendar | None) -> bool | None:
    """Whether a person's words mean this period, or None if they leave that open.

    FY2024 names that year and the balance at its end, and none of its quarters. A date names whatever ends on it.
    """
    mention, calendar = mention_in(text), calendar or Calendar()
    if mention.forecast and not period.forecast:
        return False
    if not calendar.year_end and period.label.startswith("FY"):
        calendar = calendar.but(year_end=period.end.replace(month=12, day=31), year=period.end.year)
    if len(mention.dates) == 1 and not mention.spans:
        last_day = resolve(mention, calendar, balance=True)
        return last_day.end == period.end if last_day else None
    meant = resolve(mention, calendar, balance=period.months == 0)
    return (meant.end, meant.months) == (period.end, period.months) if meant else None
