"""What the documents have for one thing, period by period, and which of those periods a text means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from ibid.document import Period
from ibid.meaning.memos.claims import Hedge, Shift, When
from ibid.meaning.periods import Mention, mention_in
from ibid.meaning.periods.years import UNEVEN, day_in, months_between
from ibid.text.quantities import FRACTIONS

NEAR_DAYS = 6  # people date a year of 52 weeks by its month's end


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """One figure."""

    amount: Decimal  # in base units
    slack: Decimal  # by which the true amount may differ, since what is printed is rounded
    period: Period | None
    sources: tuple[object, ...]
    currency: str | None = None
    unit: str | None = None
    digits: Decimal | None = None  # as printed, without sign or scale
    bound: Hedge | None = None  # of a limit
    doubt: str | None = None  # why it can confirm nothing but its digits
    note: str | None = None
    is_firm: bool = True  # false where people work it out in several ways, so that it cannot contradict
    earlier: tuple["Known", ...] = ()  # what older reports gave instead
    restatements: int | None = 0  # of its series, since its report; None where its inputs lie on both sides of one

    @property
    def is_fraction(self) -> bool:
        return self.unit in FRACTIONS


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    figures: tuple[Known, ...]
    is_outflow: bool = False  # it may be quoted with a minus or without
    more_is_better: bool = False
    per_share: bool = False
    of_changes: bool = False  # its figures are changes on the year before
    is_timeless: bool = False  # from a document that reports on no period, such as a datasheet
    is_firm: bool = True  # it is surely what the claim means, so that it can contradict

    def at(self, when: When, *, forecast: bool) -> list[Known]:
        """Where the words do not say which year, the latest."""
        figures = [each for each in self.figures if bool(each.period and each.period.forecast) <= forecast]
        fitting = [each for each in figures if each.period and fits(when.said, each.period)]
        if not (when.said.years or when.said.dates):
            fitting = [*_latest(fitting), *(each for each in figures if not (each.period or when.said))]
        if any(each.period and each.period.months == 12 for each in fitting) and when.said:
            fitting = [each for each in fitting if each.period and each.period.months in (0, 12)]
        return [before for each in fitting for before in self.before(each, when.shift)] if when.shift else fitting

    def before(self, later: Known, shift: Shift) -> list[Known]:
        """Where it is unstated, that is the year before, and for a balance the last year's end too."""
        if not (now := later.period):
            return []
        alike = [each for each in self.figures if each.period and each.period.months == now.months]

        def back(months: Sequence[int], *, to_year_end: bool = False) -> list[Known]:
            return [
                each
                for each in alike
                if each.period and each.currency == later.currency
                and months_between(each.period.end, now.end, UNEVEN) in months
                and not (to_year_end and _quarter(each.period) != 4)
            ]  # fmt: skip

        year_end = back((3, 6, 9, 12), to_year_end=True) if not now.months else []
        if shift == "unstated":
            return list(dict.fromkeys([*back([12]), *year_end]))
        return {"year_before": back([12]), "quarter_before": back([now.months or 3]), "year_end_before": year_end}[
            shift
        ]

    def negated(self) -> "Series":
        """A loss is an income with the other sign."""

        def turned(known: Known) -> Known:
            return replace(known, amount=-known.amount, earlier=tuple(map(turned, known.earlier)))

        return replace(
            self,
            name=f"{self.name}, as a loss",
            figures=tuple(map(turned, self.figures)),
            is_outflow=True,
            more_is_better=False,
        )

    def over(self, whole: "Series") -> "Series":
        shares = (
            Known(
                part.amount / total.amount,
                (part.slack + total.slack * abs(part.amount / total.amount)) / abs(total.amount),
                part.period,
                (*part.sources, *total.sources),
                unit="%",
                doubt=part.doubt or total.doubt,
                is_firm=part.is_firm and total.is_firm,
                restatements=part.restatements if part.restatements == total.restatements else None,
            )
            for part in self.figures
            for total in whole.figures
            if part.period and part.period == total.period and part.currency == total.currency and total.amount
            if not (part.is_fraction or total.is_fraction)
        )
        return Series(f"{self.name} / {whole.name}", tuple(shares), is_firm=self.is_firm and whole.is_firm)


def fits(said: Mention, period: Period) -> bool:
    """A bare year is the fiscal one, or its last day."""
    if (said.forecast and not period.forecast) or len(said.years) > 1 or len(said.dates) > 1:
        return False
    if period.months and said.spans and period.months not in said.spans:
        return False
    if said.dates:
        in_quarter = not said.quarters or _quarter(period) in said.quarters
        return _is_near(min(said.dates), period.end, whole_month=said.whole_month) and in_quarter
    if said.days:
        month, day = min(said.days)
        named = day_in(period.end.year, month, day)
        year = _year(period) if said.fiscal else period.end.year
        return bool(named and _is_near(named, period.end, whole_month=not day)) and said.years <= {year}
    if not said:
        return True
    span = min(said.spans, default=12)
    quarter = min(said.quarters, default=span // 3 if span > 3 else 4 if not said.spans else 0)
    if said.opening:
        return not period.months and {(_year(period) or 0) + 1} == said.years and _quarter(period) == 4
    if not said.years and not said.quarters and said.spans:
        return bool(period.months) or span == 12
    return said.years <= {_year(period)} and _quarter(period) == quarter and period.months in (0, span)


def _latest(figures: list[Known]) -> Iterator[Known]:
    """Of all, and of the whole years."""
    whole_years = [
        each for each in figures if each.period and _quarter(each.period) == 4 and each.period.months in (0, 12)
    ]
    for some in (whole_years, [each for each in figures if each not in whole_years]):
        last = max(
            (each.period.end for each in figures if each.period and (each in some or some is not whole_years)),
            default=None,
        )
        yield from (each for each in some if each.period and each.period.end == last)


def _is_near(named: date, end: date, *, whole_month: bool) -> bool:
    return abs((named - end).days) <= NEAR_DAYS or (whole_month and (named.year, named.month) == (end.year, end.month))


def _year(period: Period) -> int | None:
    if period.label.startswith("FY"):
        return int(period.label[2:6])
    return period.end.year if (period.end.month, period.end.day) == (12, 31) else None


def _quarter(period: Period) -> int | None:
    if period.label.startswith("FY"):
        part = period.label[6:].strip("E ")
        return min(mention_in(f"{part} 2000").quarters, default=4)
    return 4 if _year(period) else None
