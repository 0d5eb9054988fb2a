"""From a term to a number in an answer: its sources, its publisher, and what a reader should be warned of."""

import re
from collections import Counter
from typing import Any

from ibid.document import Period
from ibid.meaning.line_items.books import Book
from ibid.meaning.line_items.by_label import Found
from ibid.meaning.line_items.ledger import Figure, Standing, agree
from ibid.meaning.line_items.numbers import DocumentName, Input, Number, Price, Reading, Source
from ibid.meaning.line_items.terms import Reported, Term, UnknownError
from ibid.meaning.line_items.timeline import Span, labelled
from ibid.meaning.line_items.wanted import Wanted
from ibid.meaning.line_items.wording import source_in_words
from ibid.meaning.record import plain_number
from ibid.read.numbers.shelves import Shelf

DIGITS = 10  # significant ones, of a quotient
SAME_DEFINITION = 0.02  # a broker's figure for a past year is this near to the organisation's own

_RATE_OF_GROWTH = re.compile(r"(?:growth|cagr)\(")
_UNCHECKED = "Its document has no financial statements, so nothing shows that this is the whole organisation's figure."
_OTHERWISE = "This publisher's {} for {} is not the organisation's own, so it may mean something else."
_TWO_BASES = "Its inputs come from reports that disagree about {} in another period, so they may not be comparable."
_SEVERAL = "Several rows or columns have this label; `context` says which this is."


class Citing:
    def __init__(self, shelf: Shelf, wanted: Wanted) -> None:
        self._shelf, self._wanted = shelf, wanted
        self._items = shelf.shelves.vocabulary.item_names.items

    def number(self, term: Term, book: Book, span: Span) -> Number:
        if not term.inputs:
            raise UnknownError("None of its inputs is reported.")
        first = term.inputs[0]
        is_forecast = any(one.period.forecast for one in term.inputs)
        is_printed = (
            term.calculation == "{}" and not term.formula and span.is_same(Span(first.period.end, first.period.months))
        )
        inputs = list(dict.fromkeys(term.inputs))
        fields: dict[str, Any] = {
            "item": self._wanted.text,
            "organisation": self._shelf.organisation,
            "period": first.period if is_printed else self._period(term, book, span, is_forecast),
            "amount": first.figure.amount if is_printed else _rounded(term),
            "currency": first.figure.currency if is_printed else term.currency,
            "unit": self._unit(term),
            "basis": "forecast" if is_forecast else "reported" if is_printed else "derived",
            "sources": [self._source(one.figure, one.document) for one in inputs],
            "warnings": self._warnings(inputs, book, is_printed) or None,
        }
        if is_printed:
            fields["also_reported"] = self._others(first)
        else:
            names = {one: f"x{place}" for place, one in enumerate(inputs, 1)}
            fields["formula"] = term.formula or self._wanted.name
            fields["calculation"] = term.calculation.format(*(names[one] for one in term.inputs))
            fields["inputs"] = [self._input(one, name) for one, name in names.items()]
        return Number(**fields, **self._opinion(first.document))

    def of_cell(self, found: Found, document: str) -> Number:
        """One without a period, as in a datasheet."""
        cell = found.cell
        assert cell.amount is not None
        return Number(
            item=self._wanted.text,
            organisation=self._shelf.organisation,
            period=None,
            amount=cell.amount,
            currency=cell.currency,
            unit=found.figure.unit,
            basis="reported",
            sources=[self._source(found.figure, document)],
            context=found.context or None,
            warnings=[found.figure.doubt] if found.figure.doubt else None,
        )

    def unsettled(self, found: Found, document: str) -> str:
        source = self._source(found.figure, document)
        where = ", ".join(filter(None, [source_in_words(source), found.context]))
        return f"“{source.text}” ({where}) is not one number in a known unit. See {source.url}"

    def target_prices(self) -> list[Number]:
        readers, numbers = self._shelf.shelves.readers, []
        for report in self._shelf.reports:
            entry = self._shelf.by_id[report.document]
            for amount, currency, words in report.ledger.opinion.target_prices if report.ledger.opinion else ():
                url = readers.words_url(entry, words.block, words.start, words.stop)
                document = DocumentName(id=entry.id, name=entry.name)
                source = Source(document=document, page=words.page, table=None, row="", text=words.text, url=url)
                numbers.append(
                    Number(
                        item=self._wanted.text,
                        organisation=self._shelf.organisation,
                        period=None,
                        amount=amount,
                        currency=currency,
                        unit="per share",
                        basis="forecast",
                        sources=[source],
                        **self._opinion(entry.id),
                    )
                )
        return numbers

    @staticmethod
    def flagged_if_several(numbers: list[Number]) -> list[Number]:
        counts = Counter((one.period, one.publisher) for one in numbers)
        return [
            one.but(warnings=[*(one.warnings or ()), _SEVERAL]) if counts[one.period, one.publisher] > 1 else one
            for one in numbers
        ]

    def _source(self, figure: Figure, document: str) -> Source:
        entry = self._shelf.by_id[document]
        return Source(
            document=DocumentName(id=entry.id, name=entry.name),
            page=figure.page,
            table=figure.table,
            row=figure.label,
            text=figure.text,
            url=self._shelf.shelves.readers.cell_url(entry, figure.table, figure.row + 1, figure.column + 1),
            note=figure.note,
        )

    def _others(self, reported: Reported) -> list[Reading]:
        sources: dict[tuple[float, str | None], list[Source]] = {}
        for other in reported.others:
            sources.setdefault((other.figure.amount, other.figure.currency), []).append(
                self._source(other.figure, other.document)
            )
        return [Reading(amount=amount, currency=currency, sources=some) for (amount, currency), some in sources.items()]

    def _input(self, one: Reported, name: str) -> Input:
        return Input(
            name=name,
            item=one.item,
            period=one.period,
            amount=one.figure.amount,
            currency=one.figure.currency,
            unit=self._unit_of(one),
        )

    @staticmethod
    def _period(term: Term, book: Book, span: Span, is_forecast: bool) -> Period:
        """With the last day that its inputs print."""
        end = next((one.period.end for one in term.inputs if span.is_near(one.period.end)), span.end)
        same = (one.period for one in term.inputs if (one.period.end, one.period.months) == (end, span.months))
        return next(same, None) or labelled(Span(end, span.months), book.calendar, forecast=is_forecast)

    def _unit(self, term: Term) -> str | None:
        if self._wanted.kind == "item":
            measure = self._items[self._wanted.name].measure
            return None if measure in ("money", "count") else measure
        if self._wanted.kind == "label":
            return term.inputs[0].figure.unit
        if _RATE_OF_GROWTH.match(self._wanted.name) and term.calculation.endswith(" - 1"):
            return "fraction"
        if term.dimension == (0, 0):
            units = {self._unit_of(one) for one in term.inputs}
            return units.pop() if "/" not in term.calculation and len(units) == 1 else "ratio"
        return None if term.measure == "money" else term.measure

    def _unit_of(self, one: Reported) -> str | None:
        measure = self._items[one.item].measure if one.item in self._items else one.figure.unit
        return None if measure in ("money", "count") else measure

    def _opinion(self, document: str) -> dict[str, Any]:
        shelf = self._shelf
        if not shelf.is_research(document):
            return {}
        opinion = next(report.ledger.opinion for report in shelf.reports if report.document == document)
        prices = [Price(amount=one.amount, currency=one.currency) for one in opinion.target_prices] if opinion else []
        return {
            "publisher": shelf.fact(document, "publisher") or shelf.by_id[document].name,
            "date": shelf.fact(document, "date"),
            "rating": opinion and opinion.rating,
            "target_price": prices or None,
        }

    def _warnings(self, inputs: list[Reported], book: Book, is_printed: bool) -> list[str]:
        warnings = [one.figure.warning for one in inputs]
        warnings += [_UNCHECKED for one in inputs if one.figure.standing is Standing.UNCHECKED]
        if not is_printed:
            warnings += [
                f"Other reports have another {one.item} for {one.period.label}." for one in inputs if one.others
            ]
            warnings += [_TWO_BASES.format(item) for item in book.restated_between(inputs)]
        if self._shelf.is_research(inputs[0].document):
            warnings += [
                self._if_defined_otherwise(item, book) for item in {one.item for one in inputs} & self._items.keys()
            ]
        return list(dict.fromkeys(filter(None, warnings)))

    def _if_defined_otherwise(self, item: str, broker: Book) -> str | None:
        """A broker's "net profit" may be the parent's share. Its figure for a past year shows that."""
        past = [period for period in broker.periods(item) if not period.forecast]
        for period in sorted(past, key=lambda period: period.end)[-1:]:
            span = Span(period.end, period.months)
            try:
                theirs, own = broker.reported(item, span), self._shelf.own.reported(item, span)
            except UnknownError:
                return None
            if theirs and own and theirs.figure.currency == own.figure.currency:
                step = max(theirs.figure.step, SAME_DEFINITION * abs(own.figure.amount))
                if not agree(theirs.figure.amount, step, own.figure.amount, 0):
                    return _OTHERWISE.format(item, period.label)
        return None


def _rounded(term: Term) -> int | float:
    amount = plain_number(term.amount)
    return amount if isinstance(amount, int) or term.measure == "money" else float(f"{amount:.{DIGITS}g}")
