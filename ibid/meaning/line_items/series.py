"""An item or a formula in one book: for which periods it is known, and which of them are asked for."""

from dataclasses import dataclass
from functools import cached_property

from ibid.meaning.line_items.books import Book
from ibid.meaning.line_items.formulas import formula_of
from ibid.meaning.line_items.terms import Term, UnknownError
from ibid.meaning.line_items.timeline import Asked, Span
from ibid.meaning.line_items.wanted import Wanted


@dataclass
class Series:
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
        span = self.book.span_of(asked)
        return [Span(span.end, 0 if self._is_balance else span.months or 12)] if span else []

    def _latest(self, asked: Asked) -> list[Span]:
        """All that end on the last day that has been reported on, or all that are forecast."""
        spans = [span for span in self.known if self.book.is_forecast(span) == asked.mention.forecast]
        last = [span for span in spans if asked.mention.forecast or span.end == spans[-1].end]
        return [Span(last[0].end, 12)] if last and asked.is_trailing and not self._is_balance else last

    def term(self, span: Span) -> Term:
        if self.wanted.kind == "formula":
            return self.book.worked_out(self.wanted.name, span)
        return self.book.term(self.wanted.name, span)

    @cached_property
    def known(self) -> list[Span]:
        """For which it can be given."""
        return [span for span in self._printed if self._works(span)]

    def _works(self, span: Span) -> bool:
        try:
            self.term(span)
        except UnknownError:
            return False
        return True
