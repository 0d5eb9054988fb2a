"""What a file declares about a number comes before what is read from the words around it."""

from datetime import timedelta
from decimal import Decimal

from ibid.document import Calendar, Declared, Period
from ibid.meaning.periods import period_ending
from ibid.meaning.periods.years import UNEVEN, months_between
from ibid.meaning.tables.amounts import Counted


def as_declared(
    declared: Declared, read: Counted, period: Period | None, calendar: Calendar
) -> tuple[Counted, Period | None]:
    if declared.power is not None:
        factor = Decimal(10) ** declared.power
        scale = int(factor) if declared.power >= 0 else None
        # A tag says all of a number. A spreadsheet's format says how it is scaled, and perhaps no more.
        currency = declared.currency or (None if declared.concept else read.currency)
        unit = read.unit if read.factor == factor and currency == read.currency else declared.unit
        read = Counted(unit, scale, factor, currency)
    if declared.end:
        months = months_between(declared.start - timedelta(1), declared.end, UNEVEN) if declared.start else 0
        is_whole = months is not None and (months > 0 or not declared.start)
        period = period_ending(declared.end, months or 0, calendar) if is_whole else None
    return read, period
