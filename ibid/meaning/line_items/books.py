"""What some documents of one organisation say together: the newest figure, the others beside it, and what follows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, cached_property, partial
from itertools import combinations
from typing import NamedTuple

from ibid.document import Calendar, Period
from ibid.meaning.items import Item
from ibid.meaning.line_items.formulas import formula_of
from ibid.meaning.line_items.ledger import Ledger, Standing, agree
from ibid.meaning.line_items.statements import ANCHORS
from ibid.meaning.line_items.terms import Reported, Sign, Term, UnknownError
from ibid.meaning.line_items.timeline import Asked, Span, labelled
from ibid.meaning.periods.years import DRIFT, UNEVEN

QUARTERS = (3, 6, 9)  # months
NEAR = timedelta(UNEVEN)


class AbsentError(UnknownError):
    """No document has it, so that another way to it may be tried."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True, eq=False)
class Report:
    """A document's ledger."""

    document: str
    calendar: Calendar
    ledger: Ledger


RowFinder = Callable[[Report, str], list[Reported]]
"""The figures of a document's one row with this label."""


class Book:
    def __init__(self, reports: Sequence[Report], items: dict[str, Item], rows: RowFinder, *, of_parent: bool) -> None:
        """The newest report comes first."""
        self.reports, self._items, self._rows, self._of_parent = reports, items, rows, of_parent
        self._figures: dict[str, dict[int, list[Reported]]] = {}
        self._deriving: set[str] = set()
        self.label, self.span_of = cache(self._label), cache(self._span_of)

    @cached_property
    def calendar(self) -> Calendar:
        """An annual report knows it best."""
        known = [report.calendar for report in self.reports if report.calendar.year_end]
        annual = (one for one in known if one.reporting and one.reporting.months == 12)
        return next(annual, None) or next(iter(known), Calendar())

    @cached_property
    def printed_periods(self) -> list[Period]:
        return list(dict.fromkeys(one for report in self.reports for one in report.ledger.periods))

    def restated_between(self, inputs: list[Reported]) -> list[str]:
        """The items that they take from several reports, which differ in a period that both have."""
        restated = []
        for item in dict.fromkeys(one.item for one in inputs):
            documents = {one.document for one in inputs if one.item == item}
            figures = [one for one in self._all(item) if one.document in documents] if len(documents) > 1 else []
            if any(one.period == other.period and not _same(one, other) for one, other in combinations(figures, 2)):
                restated.append(item)
        return restated

    def periods(self, name: str) -> set[Period]:
        """In which it is printed, or an input of it is."""
        return {
            one.period for own in self._inputs_of(name, set()) for some in self._by_length(own).values() for one in some
        }

    def _span_of(self, asked: Asked) -> Span | None:
        return asked.span(self.calendar, self.printed_periods)

    def _label(self, span: Span) -> str:
        printed = next((one for one in self.printed_periods if span.is_same(Span(one.end, one.months))), None)
        return (printed or labelled(span, self.calendar, forecast=self.is_forecast(span))).label

    def is_forecast(self, span: Span) -> bool:
        """Whether all that the reports have for that day is."""
        periods = [one for one in self.printed_periods if span.is_near(one.end)]
        return bool(periods) and all(one.forecast for one in periods)

    def is_balance(self, name: str) -> bool:
        if item := self._items.get(name):
            return item.is_balance
        return name != "days" and set(self._by_length(name)) == {0}

    def term(self, name: str, span: Span) -> Term:
        """Of an item or a row: as it is printed, or else as it follows from others."""
        span = Span(span.end, 0) if self.is_balance(name) else span
        item = self._items.get(name)
        if reported := self.reported(name, span):
            return Term.of(reported, item.measure if item else "money" if reported.figure.currency else "count")
        reasons: list[UnknownError] = []
        for way in self._ways_to(name, item, span):
            try:
                return way()
            except UnknownError as error:
                reasons.append(error)
        if telling := [reason for reason in reasons if not isinstance(reason, AbsentError)]:
            raise telling[0]
        lacking = reasons[0].name if reasons and isinstance(reasons[0], AbsentError) else None
        nor = f", nor {lacking}, from which it would follow" if lacking not in (None, name) else ""
        never = (
            " It is not derived from other periods." if item and item.measure != "money" and span.months % 12 else ""
        )
        raise AbsentError(f"No document has {name} for {self.label(span)}{nor}.{never}", lacking or name)

    def worked_out(self, formula: str, span: Span) -> Term:
        """From one report if any has all the inputs, since a restatement changes several years at once."""
        at = formula_of(formula).at
        for book in (book for book in self._single_reports if book._reaches(span)):
            with suppress(UnknownError):
                term = at(book, span)
                return replace(term, inputs=tuple(map(self._with_others, term.inputs)), formula=formula)
        return replace(at(self, span), formula=formula)

    def lacks(self, name: str, span: Span) -> bool:
        item = self._items.get(name)
        span = Span(span.end, 0) if self.is_balance(name) else span
        anchors = ANCHORS.get(item.statements[0], ()) if item and item.statements else ()
        in_statement = (
            one.figure.standing is Standing.STATEMENT for anchor in anchors for one in self._at(anchor, span)
        )
        return any(in_statement) and not self._at(name, span)

    def reported(self, name: str, span: Span) -> Reported | None:
        """The newest report's figure, from the best table that has that same figure."""
        found = self._at(name, span)
        sure = [one for one in found if one.figure.standing is not Standing.UNCHECKED] or found
        if not sure:
            return None
        if doubt := sure[0].figure.doubt:
            raise UnknownError(
                f"{name} is in doubt, on page {sure[0].figure.page}. {doubt}" if sure[0].figure.page else doubt
            )
        same = [one for one in sure if _same(one, sure[0]) and not one.figure.doubt]
        best = min(same, key=lambda one: (one.figure.step, one.figure.standing))
        return _beside(best, found)

    def _reaches(self, span: Span) -> bool:
        first, last = self._extent
        return first - NEAR <= span.end <= last + NEAR

    @cached_property
    def _extent(self) -> tuple[date, date]:
        ends = [one.end for one in self.printed_periods]
        return (min(ends), max(ends)) if ends else (date.min + NEAR, date.max - NEAR)

    def _with_others(self, one: Reported) -> Reported:
        return _beside(one, self._at(one.item, Span(one.period.end, one.period.months)))

    def _ways_to(self, name: str, item: Item | None, span: Span) -> Iterator[Callable[[], Term]]:
        if item and name not in self._deriving:
            yield from (partial(self._by_formula, name, formula, span) for formula in item.formula)
        is_additive = item.measure == "money" if item else any(one.figure.currency for one in self._all(name))
        if is_additive and span.months and (term := self._from_other_periods(name, span)):
            yield lambda: term

    def _by_formula(self, name: str, formula: str, span: Span) -> Term:
        self._deriving.add(name)
        try:
            return self.term(formula, span) if formula in self._items else self.worked_out(formula, span)
        finally:
            self._deriving.discard(name)

    def _from_other_periods(self, name: str, span: Span) -> Term | None:
        lengths = self._by_length(name).keys()
        for plan in (plan for plan in _plans(span.months) if all(part.months in lengths for part in plan)):
            found = [self.reported(name, Span(span.earlier(part.months_back).end, part.months)) for part in plan]
            if all(found):
                total, formula = Term.constant(0), ""
                for part, one in zip(plan, filter(None, found), strict=True):
                    total = total.combined(part.sign, Term.of(one, "money"))
                    formula += f" {part.sign} {name}[{one.period.label}]"
                return replace(total, formula=formula.removeprefix(" + "))
        return None

    @cached_property
    def _single_reports(self) -> list["Book"]:
        several = self.reports if len(self.reports) > 1 else []
        books = [Book([report], self._items, self._rows, of_parent=self._of_parent) for report in several]
        for book in books:
            book._deriving = self._deriving
        return books

    def _inputs_of(self, name: str, seen: set[str]) -> Iterator[str]:
        if name not in seen and name != "days":
            seen.add(name)
            yield name
            for formula in self._items[name].formula if name in self._items else ():
                for inner in formula_of(formula).names:
                    yield from self._inputs_of(inner, seen)

    def _at(self, name: str, span: Span) -> list[Reported]:
        first, last = span.end - NEAR, span.end + NEAR
        near = [one for one in self._by_length(name).get(span.months, ()) if first <= one.period.end <= last]
        if len(ends := {one.period.end for one in near}) < 2:
            return near
        nearest = min(ends, key=lambda end: abs(end - span.end))
        return [one for one in near if abs((one.period.end - nearest).days) <= DRIFT]

    def _all(self, name: str) -> Iterator[Reported]:
        return (one for some in self._by_length(name).values() for one in some)

    def _by_length(self, name: str) -> dict[int, list[Reported]]:
        if name not in self._figures:
            found = defaultdict(list)
            for report in self.reports:
                for one in self._of_item(report, name) if name in self._items else self._rows(report, name):
                    if one.figure.of_parent == self._of_parent:
                        found[one.period.months].append(one)
            self._figures[name] = dict(found)
        return self._figures[name]

    @staticmethod
    def _of_item(report: Report, name: str) -> list[Reported]:
        periods = report.ledger.periods
        return [
            Reported(name, periods[one.period], one, report.document) for one in report.ledger.figures.get(name, ())
        ]


class _Part(NamedTuple):
    sign: Sign
    months_back: int  # from the end of the whole to its own
    months: int


@cache
def _plans(length: int) -> list[list[_Part]]:
    """A fourth quarter is the year less nine months. A trailing year is a year, plus and less a part of one."""
    differences = [[_Part("+", 0, length + more), _Part("-", length, more)] for more in QUARTERS if length + more <= 12]
    sums = [[_Part("+", 0, last), _Part("+", last, length - last)] for last in QUARTERS if last < length]
    trailing = [[_Part("+", 0, last), _Part("+", last, 12), _Part("-", 12, last)] for last in QUARTERS if length == 12]
    quarters = [[_Part("+", back, 3) for back in range(0, length, 3)]] if length in (9, 12) else []
    return differences + sums + trailing + quarters


def _beside(one: Reported, found: list[Reported]) -> Reported:
    """With those of them that differ from it and are not in doubt."""
    others = tuple(other for other in found if not _same(one, other) and not other.figure.doubt)
    return one if others == one.others else replace(one, others=others)


def _same(one: Reported, other: Reported) -> bool:
    first, second = one.figure, other.figure
    is_in_one_currency = first.currency == second.currency or not (first.currency and second.currency)
    return is_in_one_currency and agree(first.amount, first.step, second.amount, second.step)
