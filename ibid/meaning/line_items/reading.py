"""From a document's tables to its ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ibid.document import Calendar, Document, Period, Table
from ibid.meaning.items import ItemNames
from ibid.meaning.line_items.agreement import Agreement, Taken
from ibid.meaning.line_items.choosing import candidates_in, chosen_of
from ibid.meaning.line_items.formulas import value_of
from ibid.meaning.line_items.labels import row_labels
from ibid.meaning.line_items.ledger import Figure, Ledger
from ibid.meaning.line_items.minorities import with_minorities_settled
from ibid.meaning.line_items.opinions import opinion_of
from ibid.meaning.line_items.rows import Entry, Row, Rows, When
from ibid.meaning.line_items.signs import signed
from ibid.meaning.line_items.statements import ANCHORS, Read
from ibid.meaning.notes.rows import notes_of_table
from ibid.meaning.periods import period_ending
from ibid.meaning.record import About, Meaning, plain_number
from ibid.meaning.tables.lines import Line
from ibid.text import shorten

MAX_ROWS = 500  # a longer table is a list of records
MAX_LABEL = 80  # characters that are kept


class _Table(NamedTuple):
    table: Table
    place: int
    about: About
    rows: list[Row]


def ledgers_of(document: Document, meaning: Meaning, lines: list[list[Line]], names: ItemNames) -> list[Ledger]:
    """At least one. `lines` are those of each table.

    A report on two listings, or with a translation for convenience, has its statements twice, and they must not meet.
    """
    tables = list(_tables(document, meaning, lines, names))
    currencies = _currencies(tables)
    ledgers = []
    for currency in currencies or [""]:
        own = [_in_currency(table, currency, currencies) for table in tables]
        taken = Agreement([_read(table, names) for table in own], names.items).taken
        ledgers.append(_ledger(taken, document, meaning.calendar, names))
    is_research = meaning.facts.get("kind") == "research"
    return [ledgers[0].but(opinion=opinion_of(document) if is_research else None), *ledgers[1:]]


def _ledger(taken: dict[str, dict[When, Taken]], document: Document, calendar: Calendar, names: ItemNames) -> Ledger:
    doubts = _doubts(taken, names)
    warnings = {(one.page, one.bbox): one.message for one in document.findings if one.bbox and not one.accepted}
    notes = cache(lambda place: notes_of_table(document, document.tables[place]))
    periods: dict[Period, int] = {}
    figures: dict[str, list[Figure]] = defaultdict(list)
    for name in sorted(taken):
        for when, one in sorted(taken[name].items()):
            candidate, entry, cell = one.candidate, one.candidate.entry, one.candidate.entry.cell
            unsure = "OCR is unsure of its digits." if cell.doubtful else None
            figure = Figure(
                period=periods.setdefault(_period(when, entry.period, calendar), len(periods)),
                amount=plain_number(candidate.amount),
                step=float(entry.step),
                currency=entry.sense.currency,
                of_parent=when.of_parent,
                standing=one.standing,
                table=one.read.table.id,
                row=candidate.row.index,
                column=entry.column,
                page=cell.page,
                label=shorten(candidate.row.shown, MAX_LABEL),
                text=cell.text or cell.raw or "",
                doubt=candidate.doubt or doubts.get((name, when)) or unsure,
                note=", ".join(link.reference for link in notes(one.read.place).get(candidate.row.index, ())) or None,
                warning=warnings.get((cell.page, cell.bbox)) if cell.bbox else None,
            )
            figures[name].append(figure)
    return Ledger(periods=list(periods), figures=figures)


def _tables(document: Document, meaning: Meaning, lines: list[list[Line]], names: ItemNames) -> Iterator[_Table]:
    for place, (table, own, its_lines) in enumerate(zip(document.tables, meaning.tables, lines, strict=True)):
        if len(its_lines) <= MAX_ROWS and any(sense.period for sense in own.senses):
            yield _Table(table, place, own.about, list(Rows(its_lines, own, row_labels(names)).read()))


def _currencies(tables: list[_Table]) -> list[str]:
    """Those of its statements, the commonest first."""
    counts = Counter(
        entry.sense.currency
        for table in tables
        if table.about.label in ANCHORS and table.about.scope != "investee"
        for row in table.rows
        if not row.items.keys().isdisjoint(ANCHORS[table.about.label])
        for entry in row.entries
        if entry.sense.currency
    )
    return [currency for currency, _ in counts.most_common()]


def _in_currency(table: _Table, currency: str, currencies: list[str]) -> _Table:
    """A ratio, and a sum in a third currency, go with the first of the table's."""
    if len(currencies) < 2:
        return table
    used = {entry.sense.currency for row in table.rows for entry in row.entries}
    first = next((one for one in currencies if one in used), currencies[0])

    def is_in_it(entry: Entry) -> bool:
        return currency == (entry.sense.currency if entry.sense.currency in currencies else first)

    return table._replace(rows=[replace(row, entries=list(filter(is_in_it, row.entries))) for row in table.rows])


def _read(table: _Table, names: ItemNames) -> Read:
    rows, items = table.rows, names.items
    chosen = {
        when: signed(chosen_of(with_minorities_settled(candidates), rows, items), rows, items)
        for when, candidates in candidates_in(rows, items, table.about.scale).items()
    }
    return Read(table.table, table.place, table.about, chosen)


def _period(when: When, printed: Period, calendar: Calendar) -> Period:
    """A summary has balances under the name of their year."""
    if when.months == printed.months:
        return printed
    return period_ending(when.end, when.months, calendar, forecast=printed.forecast)


def _doubts(taken: dict[str, dict[When, Taken]], names: ItemNames) -> dict[tuple[str, When], str]:
    by_period: dict[When, dict[str, float]] = defaultdict(dict)
    for name, figures in taken.items():
        for when, one in figures.items():
            if not one.candidate.doubt:
                by_period[when][name] = float(one.candidate.amount)
    doubts = {
        (name, when): "The page does not state its scale."
        for name, figures in taken.items()
        for when, one in figures.items()
        if one.candidate.entry.has_assumed_scale
    }
    verdicts = [
        (when, check, value_of(check.holds, amounts)) for when, amounts in by_period.items() for check in names.checks
    ]
    for when, check, verdict in verdicts:
        if verdict and len(check.doubts) == 1:
            doubts.pop((check.doubts[0], when), None)
    return doubts | {
        (name, when): f"It fails the check {check.holds}, with {_as_read(check.doubts, by_period[when])}."
        for when, check, verdict in verdicts
        if verdict is False
        for name in check.doubts
    }


def _as_read(items: list[str], amounts: dict[str, float]) -> str:
    return " and ".join(f"{item} = {amounts[item]:,.15g}" for item in items if item in amounts)
