"""Counting in months and fiscal years, which may be made of whole weeks."""

from calendar import monthrange
from datetime import date, timedelta

from ibid.document import Calendar

WEEKS_IN_A_MONTH = 52 / 12
DAYS_IN_A_MONTH = 365.25 / 12
DRIFT = 10  # days by which a year of 52 or 53 weeks can end before or after its anniversary
UNEVEN = 24  # the same for a quarter, where quarters have 12, 12, 12 and 16 weeks


def month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def day_in(year: int, month: int, day: int) -> date | None:
    """Day 0 is the month's last."""
    last = month_end(year, month)
    return last.replace(day=day or last.day) if day <= last.day else None


def is_month_end(day: date) -> bool:
    return (day + timedelta(1)).day == 1


def shifted(day: date, months: int) -> date:
    """A month's last day stays one."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last if is_month_end(day) else last.replace(day=min(day.day, last.day))


def months_between(before: date, after: date, slack: int = DRIFT) -> int | None:
    """If that is a whole number, give or take `slack` days."""
    days = (after - before).days
    months = round(days / DAYS_IN_A_MONTH)
    return months if abs(days - months * DAYS_IN_A_MONTH) <= slack else None


def moved(day: date, months: int, calendar: Calendar) -> date | None:
    """The end of the period so many months later. Where years are counted in weeks, only one that is printed."""
    about = shifted(day, months)
    if not calendar.ends or not months:
        return about
    nearest = min(calendar.ends, key=lambda end: abs(end - about))
    return nearest if abs((nearest - about).days) <= (UNEVEN if months % 12 else DRIFT) else None


def quarter_end(year: int, quarter: int, calendar: Calendar) -> date | None:
    if not calendar.year_end or not calendar.year:
        return None
    return moved(calendar.year_end, 12 * (year - calendar.year) + 3 * (quarter - 4), calendar)


def fiscal_year_of(day: date, calendar: Calendar) -> tuple[int, int] | None:
    """The fiscal year and the quarter that end on this day."""
    if not calendar.year_end or not calendar.year:
        return None
    days = (day - calendar.year_end).days
    quarters = round(days / (3 * DAYS_IN_A_MONTH))
    slack = 0 if not calendar.ends else UNEVEN if quarters % 4 else DRIFT
    if abs((day - shifted(calendar.year_end, 3 * quarters)).days) > slack:
        return None
    years, quarter = divmod(quarters - 1, 4)
    return calendar.year + years + 1, quarter + 1
