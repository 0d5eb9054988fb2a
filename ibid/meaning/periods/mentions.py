"""What a text says about time, before any calendar is applied."""

from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from ibid.meaning.periods.years import day_in


@dataclass(frozen=True, slots=True)
class Mention:
    """Each set has all that the text names, so that more than one means that it leaves the choice open."""

    dates: frozenset[date] = frozenset()
    days: frozenset[tuple[int, int]] = frozenset()  # month and day, without a year; day 0 is the month's last
    years: frozenset[int] = frozenset()
    quarters: frozenset[int] = frozenset()  # of the fiscal year: the one with which the period ends
    spans: frozenset[int] = frozenset()  # in months
    years_back: frozenset[int] = frozenset()  # from the reporting period: 0 for 本期, 1 for 上年同期
    fiscal: bool = False
    forecast: bool = False
    ended: bool = False  # a stretch of time, whether or not its length is given
    as_of: bool = False
    opening: bool = False
    closing: bool = False
    whole_month: bool = False  # a month is named without a day

    def __bool__(self) -> bool:
        return self != _NOTHING

    def __or__(self, other: "Mention") -> "Mention":
        return Mention(*(getattr(self, name) | getattr(other, name) for name in _FIELDS))

    @property
    def is_anchored(self) -> bool:
        """Whether it says which year."""
        return bool(self.dates or self.years or self.years_back)

    @property
    def all_dates(self) -> frozenset[date]:
        """With those that a day and some years make: "December 31, 2024 and 2023"."""
        days = self.days | {(day.month, day.day) for day in self.dates}
        made = (day_in(year, *min(days)) for year in self.years) if len(days) == 1 else ()
        return self.dates.union(filter(None, made))

    @property
    def is_balance(self) -> bool:
        return self.opening or self.closing or (self.as_of and not self.spans and not self.ended)

    def under(self, outer: "Mention") -> "Mention":
        """With what it leaves out taken from a text above it: "2024" under "Three months ended June 30"."""
        if not self:
            return outer
        taken: dict[str, Any] = {"fiscal": self.fiscal or outer.fiscal}
        if not (self.spans or self.ended or self.as_of):
            taken |= {"spans": outer.spans, "ended": outer.ended, "as_of": outer.as_of}
            taken["quarters"] = self.quarters or outer.quarters
        if not self.is_anchored:
            own_end = self.days or self.quarters
            taken |= {"years": outer.years, "years_back": outer.years_back, "forecast": self.forecast or outer.forecast}
            taken |= {"years": outer.years or frozenset(d.year for d in outer.dates)} if self.days else {}
            taken |= {} if own_end else {"dates": outer.dates, "days": outer.days, "whole_month": outer.whole_month}
        elif self.years and not (self.dates or self.days or self.quarters):
            # A fiscal year is named after its end, unless that is in January or February.
            ends_late = outer.spans == {12} and all(month > 2 and not day for month, day in outer.days)
            taken |= {"days": outer.days} if not self.fiscal or (ends_late and not self.spans) else {}
        return replace(self, **taken)


_NOTHING = Mention()
_FIELDS = [field.name for field in fields(Mention)]
