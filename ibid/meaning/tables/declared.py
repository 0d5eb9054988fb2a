"""What a file declares about a number, against what is read from the words around it."""

from datetime import timedelta
from decimal import Decimal

from ibid.document import Calendar, Declared, Period
from ibid.meaning.periods import period_ending
from ibid.meaning.periods.years import UNEVEN, months_between
from ibid.meaning.tables.amounts import Counted
from ibid.text.quantities import FRACTIONS
from ibid.text.units import whole_unit


def counted_as_declared(declared: Declared, read: Counted) -> Counted:
    """A tag says all of a number. A spreadsheet's format may say no more than that it shows thousands."""
    if declared.concept:
        factor = Decimal(10) ** (declared.power or 0)
        agrees = (read.factor, read.currency) == (factor, declared.currency)
        return read if agrees else Counted(declared.unit, int(factor) or None, factor, declared.currency)
    currency = declared.currency or read.currency
    # Thousands that are shown in thousands are millions, which is what the heading over them says.
    if declared.power is None or (not declared.unit and (read.scale or 1) > 1):
        return read._replace(currency=currency)
    unit = whole_unit(declared.unit or "")
    measure = unit.measure if unit else None
    if measure in FRACTIONS:
        return Counted(declared.unit, None, FRACTIONS[measure])
    return Counted(declared.unit, 10**declared.power, Decimal(10) ** declared.power, None if measure else currency)


def period_as_declared(declared: Declared, read: Period | None, calendar: Calendar) -> Period | None:
    if not declared.end:
        return read
    if not declared.start:
        return period_ending(declared.end, 0, calendar)
    months = months_between(declared.start - timedelta(1), declared.end, UNEVEN)
    return period_ending(declared.end, months, calendar) if months else None
