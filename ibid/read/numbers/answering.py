"""One item of one organisation, in each period that is asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ibid.meaning.line_items.books import AbsentError, Book
from ibid.meaning.line_items.numbers import Missing, Number
from ibid.meaning.line_items.series import Series
from ibid.meaning.line_items.terms import UnknownError
from ibid.meaning.line_items.timeline import Asked, Span
from ibid.meaning.line_items.wanted import Wanted, similar
from ibid.read.numbers.citing import Citing
from ibid.read.numbers.shelves import Shelf

PERIODS_SHOWN = 8
MAX_CONTEXTS = 40  # rows and columns of one label


class _Failure(NamedTuple):
    book: Book
    span: Span
    error: UnknownError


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
        series = [Series(book, self._wanted) for book in (own, *brokers) if book.reports]
        every: list[Asked | None] = [*self._periods] or [None]
        for asked in every:
            numbers, failures = self._tried(series, asked)
            yield from sorted(self._as_asked(numbers, asked), key=_in_order)
            if not numbers:
                yield self._missing(asked.text if asked else None, self._why_not(failures, series))
            elif not asked:  # among all periods, one that is printed and cannot be given must not just be left out
                doubted = (one for one in failures if one.book is own and not isinstance(one.error, AbsentError))
                yield from (self._missing(own.label(one.span), str(one.error)) for one in doubted)

    def _tried(self, series: list[Series], asked: Asked | None) -> tuple[list[Number], list[_Failure]]:
        """The past comes from the organisation, or else from the newest broker. Each broker's forecast stands."""
        numbers: list[Number] = []
        failures = []
        wants_forecasts = asked and asked.mention.forecast
        for one, span in [(each, own) for each in series for own in each.spans(asked)]:
            try:
                number = self._citing.number(one.term(span), one.book, span)
            except UnknownError as error:
                failures.append(_Failure(one.book, span, error))
                continue
            if number.basis == "forecast" or not (wants_forecasts or _has_period(numbers, number)):
                numbers.append(number)
        return numbers, failures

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
        documents = dict.fromkeys(report.document for report in shelf.reports)
        found = [(one, document) for document in documents for one in shelf.found(document, label)]
        settled = [(one, document) for one, document in found if one.cell.amount is not None]
        contexts = list(dict.fromkeys(one.context for one, _ in settled if one.cell.period))
        if not found:
            hint = similar(label, shelf.shelves.vocabulary.item_names)
            yield self._missing(None, f"It is no known item, and no row has this label. {hint}".strip())
        elif len(contexts) > MAX_CONTEXTS:
            yield self._missing(None, f"{len(contexts)} rows and columns have this label. Add its group's name.")
        elif contexts:
            yield from self._in_contexts(contexts)
        elif settled:
            yield from (self._missing(asked.text, "Its row has no periods.") for asked in self._periods)
        if not self._periods:
            yield from (self._citing.of_cell(*pair) for pair in settled if not pair[0].cell.period)
        if not contexts:
            unsettled = [pair for pair in found if pair[0].cell.amount is None][:PERIODS_SHOWN]
            yield from (self._missing(None, self._citing.unsettled(*pair)) for pair in unsettled)

    def _in_contexts(self, contexts: list[str]) -> Iterator[Number | Missing]:
        """Each row or column of one label is a series of its own. A period is missing only if all lack it."""
        shelf = self._shelf
        numbers: dict[object, Number] = {}
        gaps: dict[str | None, list[Missing]] = defaultdict(list)
        for context in contexts:
            own, *brokers = (shelf.book(list(book.reports), context) for book in (shelf.own, *shelf.brokers))
            for one in self._in_books(own, brokers):
                if isinstance(one, Number):  # many tables repeat a figure
                    numbers.setdefault((one.period, one.amount, one.publisher), one.but(context=context or None))
                else:
                    gaps[one.period].append(one)
        yield from self._citing.flagged_if_several(list(numbers.values()))
        yield from (some[0] for some in gaps.values() if len(some) == len(contexts))

    def _why_not(self, failures: list[_Failure], series: list[Series]) -> str:
        if telling := [one.error for one in failures if not isinstance(one.error, AbsentError)]:
            return str(telling[0])
        known = {one.book.label(span): span for one in series for span in one.known}
        if not known and self._shelf.shelves.of_parent:
            return "No table of the parent company alone has it."
        last = sorted(known, key=lambda label: known[label])[-PERIODS_SHOWN:]
        others = f" It is known for {'…, ' * (len(known) > len(last))}{', '.join(last)}." if known else ""
        return (str(failures[-1].error) if failures else "No statement or summary has it.") + others

    def _missing(self, period: str | None, reason: str) -> Missing:
        organisation = self._shelf.organisation or next((entry.name for entry in self._shelf.entries), None)
        return Missing(item=self._wanted.text, organisation=organisation, period=period, reason=reason)


def _has_period(numbers: list[Number], number: Number) -> bool:
    assert number.period
    span = Span(number.period.end, number.period.months)
    actual = (one.period for one in numbers if one.period and one.basis != "forecast")
    return any(span.is_same(Span(period.end, period.months)) for period in actual)


def _in_order(number: Number) -> tuple[object, ...]:
    assert number.period
    return number.period.end, number.period.months, number.basis == "forecast", number.date or ""
