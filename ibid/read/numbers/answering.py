"""One item of one organisation, in each period that is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ibid.meaning.line_items.books import AbsentError, Book
from ibid.meaning.line_items.formulas import formula_of
from ibid.meaning.line_items.numbers import Missing, Number
from ibid.meaning.line_items.terms import Term, UnknownError
from ibid.meaning.line_items.timeline import Asked, Span, labelled
from ibid.meaning.line_items.wanted import Wanted, similar
from ibid.read.numbers.citing import Citing
from ibid.read.numbers.shelves import Shelf

PERIODS_SHOWN = 8
MAX_CONTEXTS = 40  # rows and columns of one label


class Answering:
    def __init__(self, shelf: Shelf, wanted: Wanted, periods: list[Asked]) -> None:
        self._shelf, self._wanted, self._periods = shelf, wanted, periods
        self._citing = Citing(shelf, wanted)

    def results(self) -> Iterable[Number | Missing]:
        if self._shelf.why_empty:
            return [self._missing(None, self._shelf.why_empty)]
        try:
            if self._wanted.name == "target_price":
                return self._citing.target_prices() or [self._missing(None, "No broker's report states one.")]
            if self._wanted.kind == "label":
                return list(self._of_label())
            return list(self._in_books(self._shelf.own, self._shelf.brokers))
        except UnknownError as error:
            return [self._missing(None, str(error))]

    def _in_books(self, own: Book, brokers: list[Book]) -> Iterator[Number | Missing]:
        """The past comes from the organisation, or else from the newest broker. Each broker's forecast stands."""
        series = [_Series(book, self._wanted) for book in (own, *brokers) if book.reports]
        every: list[Asked | None] = [*self._periods] or [None]
        for asked in every:
            numbers: list[Number] = []
            reasons: list[UnknownError] = []
            for one in series:
                for span in one.spans(asked):
                    try:
                        number = self._citing.number(one.term(span), one.book, span)
                    except UnknownError as error:
                        reasons.append(error)
                        if one.book is own and not isinstance(error, AbsentError) and not asked:
                            yield self._missing(labelled(span, own.calendar, forecast=False).label, str(error))
                        continue
                    is_unwanted = asked and asked.mention.forecast and number.basis != "forecast"
                    if not is_unwanted and (number.basis == "forecast" or not _has_period(numbers, number)):
                        numbers.append(number)
            yield from sorted(self._as_asked(numbers, asked), key=_in_order)
            if not numbers:
                yield self._missing(asked.text if asked else None, self._why_not(reasons, series))

    @staticmethod
    def _as_asked(numbers: list[Number], asked: Asked | None) -> list[Number]:
        """A year that has been reported is no longer a forecast, unless that is asked for; nor is the latest one."""
        actual = [one for one in numbers if one.basis != "forecast"]
        if asked and not asked.mention.is_anchored and actual:
            last = max(one.period.end for one in actual if one.period)
            return [one for one in actual if one.period and one.period.end == last]
        return actual if asked and actual else numbers

    def _of_label(self) -> Iterator[Number | Missing]:
        shelf, label = self._shelf, self._wanted.name
        reports = {report.document: report for report in shelf.reports}.values()
        found = [(report, one) for report in reports for one in shelf.found(report.document, label)]
        if not found:
            names = shelf.shelves.vocabulary.item_names
            yield self._missing(
                None, f"It is no known item, and no row has this label. {similar(label, names)}".strip()
            )
            return
        contexts = list(
            dict.fromkeys(one.context for _, one in found if one.cell.period and one.cell.amount is not None)
        )
        numbers: dict[object, Number] = {}
        gaps: list[Missing] = []
        for context in contexts[:MAX_CONTEXTS]:
            own = shelf.book(list(shelf.own.reports), context)
            for one in self._in_books(own, [shelf.book(list(book.reports), context) for book in shelf.brokers]):
                if isinstance(one, Number):  # many tables repeat a figure
                    numbers.setdefault((one.period, one.amount, one.publisher), one.but(context=context or None))
                else:
                    gaps.append(one)
        undated = [
            (report.document, one) for report, one in found if not one.cell.period and not (self._periods and contexts)
        ]
        stated = [
            self._citing.of_cell(one, document)
            for document, one in undated
            if one.cell.amount is not None and not self._periods
        ]
        yield from self._citing.flagged_if_several(list(numbers.values()))
        yield from stated
        for asked in self._periods:
            if sum(gap.period == asked.text for gap in gaps) == len(contexts[:MAX_CONTEXTS]):
                yield next(
                    (gap for gap in gaps if gap.period == asked.text),
                    self._missing(asked.text, "Its row has no periods."),
                )
        unsettled = [self._citing.unsettled(one, report.document) for report, one in found if one.cell.amount is None]
        if unsettled and (not numbers or not any(one.cell.period for _, one in found)):
            yield from (self._missing(None, reason) for reason in unsettled[:PERIODS_SHOWN])
        if len(contexts) > MAX_CONTEXTS:
            yield self._missing(
                None, f"{len(contexts)} rows and columns have this label. Add its group or its total's name."
            )

    def _why_not(self, reasons: list[UnknownError], series: list["_Series"]) -> str:
        telling = [reason for reason in reasons if not isinstance(reason, AbsentError)]
        if telling:
            return str(telling[0])
        known = {one.book.label(span): span for one in series for span in one.that_work()}
        if not known and self._shelf.shelves.of_parent:
            return "No table of the parent company alone has it."
        last = sorted(known, key=lambda label: known[label])[-PERIODS_SHOWN:]
        others = f" It is known for {'…, ' * (len(known) > len(last))}{', '.join(last)}." if known else ""
        return (str(reasons[0]) if reasons else "No statement or summary has it.") + others

    def _missing(self, period: str | None, reason: str) -> Missing:
        organisation = self._shelf.organisation or next((entry.name for entry in self._shelf.entries), None)
        return Missing(item=self._wanted.text, organisation=organisation, period=period, reason=reason)


@dataclass
class _Series:
    """An item or a formula in one book."""

    book: Book
    wanted: Wanted

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return formula_of(self.wanted.name).names if self.wanted.kind == "formula" else (self.wanted.name,)

    @cached_property
    def _is_balance(self) -> bool:
        return all(map(self.book.is_balance, self._names))

    @cached_property
    def _printed(self) -> list[Span]:
        """Those for which it, or one of its inputs, is printed."""
        periods = {period for name in self._names for period in self.book.periods(name)}
        if not self._is_balance and not any(period.months for period in periods):  # an average of balances
            periods = {
                period.but(months=12) for period in periods if period.label[-1].isdigit() and "Q" not in period.label
            }
        spans = sorted({Span(one.end, one.months) for one in periods if self._is_balance == (not one.months)})
        return [span for span in spans if not any(span < other and span.is_same(other) for other in spans)]

    def spans(self, asked: Asked | None) -> list[Span]:
        if not asked:
            return self._printed
        if asked.day:
            return [span for span in self._printed if span.is_same(Span(asked.day, span.months))]
        if not asked.mention.is_anchored:
            return self._latest(asked)
        span = asked.span(self.book.calendar)
        return [Span(span.end, 0 if self._is_balance else span.months or 12)] if span else []

    def _latest(self, asked: Asked) -> list[Span]:
        """All that end on the last day that has been reported on, or all that are forecast."""
        spans = [span for span in self.that_work() if self.book.is_forecast(span) == asked.mention.forecast]
        last = [span for span in spans if asked.mention.forecast or span.end == spans[-1].end]
        return [Span(last[0].end, 12)] if last and asked.is_trailing and not self._is_balance else last

    def term(self, span: Span) -> Term:
        if self.wanted.kind == "formula":
            return self.book.worked_out(self.wanted.name, span)
        return self.book.term(self.wanted.name, span)

    def that_work(self) -> Iterator[Span]:
        for span in self._printed:
            try:
                self.term(span)
            except UnknownError:
                continue
            yield span


def _has_period(numbers: list[Number], number: Number) -> bool:
    assert number.period
    span = Span(number.period.end, number.period.months)
    actual = (one.period for one in numbers if one.period and one.basis != "forecast")
    return any(span.is_same(Span(period.end, period.months)) for period in actual)


def _in_order(number: Number) -> tuple[object, ...]:
    assert number.period
    return number.period.end, number.period.months, number.basis == "forecast", number.date or ""
