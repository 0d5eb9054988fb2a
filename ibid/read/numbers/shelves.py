"""Each organisation's documents, as books: one of its own reports, and one for each broker's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ibid.catalog.manifest import Entry
from ibid.document import listed
from ibid.meaning.line_items.books import Book, Report
from ibid.meaning.line_items.by_label import Found, LabelledRows
from ibid.meaning.line_items.terms import Reported, UnknownError
from ibid.read.reader import Reader, Readers

MAX_OPENED = 60  # documents in one answer, to look for a row's label; items need none to be opened
NAMES_SHOWN = 12


class Shelves:
    def __init__(self, readers: Readers, reader: Reader, documents: list[str], *, of_parent: bool) -> None:
        self.readers, self.reader, self.of_parent = readers, reader, of_parent
        self.vocabulary = readers.releases.vocabulary(reader.config)
        self._allowed = {reader.entry(name).id for name in documents} if documents else None
        self._opened: set[str] = set()

    def of(self, organisations: list[str]) -> Iterator["Shelf"]:
        """Without names, all. A document of no organisation then stands by itself."""
        known = self.reader.organisations
        if not organisations:
            named = (self._shelf(one.name, one.documents) for one in known.all)
            alone = (self._shelf(None, frozenset([one])) for one in sorted(self.reader.ids) if not known.of(one))
            yield from (shelf for some in (named, alone) for shelf in some if shelf.entries)
        seen = set()
        for name in organisations:
            found = known.called(name)
            if len(found) > 1:
                yield Shelf(self, name, [], f"It could be {' or '.join(one.name for one in found[:NAMES_SHOWN])}.")
            elif not found and (similar := known.partly_called(name)[:NAMES_SHOWN]):
                yield Shelf(
                    self, name, [], f"None has just this name. Did you mean {' or '.join(one.name for one in similar)}?"
                )
            elif not found:
                others = [one.name for one in known.all[:NAMES_SHOWN]] + ["…"] * (len(known.all) > NAMES_SHOWN)
                yield Shelf(
                    self, name, [], f"No document is of this organisation. There are: {'; '.join(others) or 'none'}."
                )
            elif found[0] not in seen:
                seen.add(found[0])
                yield self._shelf(found[0].name, found[0].documents)

    def rows_of(self, document: str) -> LabelledRows:
        if document not in self._opened and len(self._opened) >= MAX_OPENED:
            raise UnknownError(
                f"A row's label is looked for in at most {MAX_OPENED} documents. "
                "Name fewer organisations, or some documents."
            )
        self._opened.add(document)
        return LabelledRows(self.reader.open(document)[1], self.vocabulary.item_names)

    def _shelf(self, name: str | None, documents: frozenset[str]) -> "Shelf":
        ids = documents if self._allowed is None else documents & self._allowed
        # Of equal files, one is enough.
        entries = {entry.content.canonical: entry for entry in map(self.reader.entry, sorted(ids, reverse=True))}
        return Shelf(
            self,
            name,
            list(entries.values()),
            None if entries else "None of the named documents is of this organisation.",
        )


@dataclass(eq=False)
class Shelf:
    shelves: Shelves
    organisation: str | None
    entries: list[Entry]
    why_empty: str | None = None

    def __post_init__(self) -> None:
        self.by_id = {entry.id: entry for entry in self.entries}
        self._rows: dict[str, LabelledRows] = {}
        self._found: dict[tuple[str, str], list[Found]] = {}

    @cached_property
    def reports(self) -> list[Report]:
        """The newest first."""
        meanings, config = self.shelves.readers.meanings, self.shelves.reader.config
        by_document = [meanings.reports(entry, config) for entry in self.entries]
        return [
            report for some in sorted(by_document, key=lambda some: self._age(some[0]), reverse=True) for report in some
        ]

    @cached_property
    def own(self) -> Book:
        return self.book([report for report in self.reports if not self.is_research(report.document)])

    @cached_property
    def brokers(self) -> list[Book]:
        return [self.book([report]) for report in self.reports if self.is_research(report.document)]

    def book(self, reports: list[Report], context: str | None = None) -> Book:
        """With a `context`, a label means the row that has it."""

        def rows(report: Report, label: str) -> list[Reported]:
            found = [one for one in self.found(report.document, label) if context in (None, one.context)]
            return _figures(found, label, report.document)

        return Book(reports, self.shelves.vocabulary.item_names.items, rows, of_parent=self.shelves.of_parent)

    def found(self, document: str, label: str) -> list[Found]:
        if (document, label) not in self._found:
            if document not in self._rows:
                self._rows[document] = self.shelves.rows_of(document)
            found = self._rows[document].named(label)
            self._found[document, label] = [one for one in found if one.figure.of_parent == self.shelves.of_parent]
        return self._found[document, label]

    def is_research(self, document: str) -> bool:
        return document in self._research

    @cached_property
    def _research(self) -> set[str]:
        kinds = self.shelves.vocabulary.kinds
        return {one for one in self.by_id if kinds.called(self.fact(one, "kind") or "") == "research"}

    def fact(self, document: str, key: str) -> str | None:
        return next(iter(listed(self.by_id[document].facts, key)), None)

    def _age(self, report: Report) -> tuple[str, bool, int, str]:
        """A year's report comes after the release of its results, and an amendment after both."""
        last = max((str(period.end) for period in report.ledger.periods if not period.forecast), default="")
        entry, kind = self.by_id[report.document], self.fact(report.document, "kind")
        is_amended = (self.fact(report.document, "form") or "").endswith("/A")
        return self.fact(report.document, "date") or last, kind != "earnings release", is_amended, entry.name


def _figures(found: list[Found], label: str, document: str) -> list[Reported]:
    """One for each period. Where a label has several, money comes before shares of it."""
    usable = [one for one in found if one.cell.period and one.cell.amount is not None]
    usable = [one for one in usable if one.cell.currency] or usable
    figures: dict[tuple[object, int], Reported] = {}
    for one in usable:
        assert one.cell.period
        first = figures.setdefault(
            (one.cell.period.end, one.cell.period.months), Reported(label, one.cell.period, one.figure, document)
        )
        if first.figure.amount != one.figure.amount:
            doubt = "Several rows have this label. Ask for it alone to see them, and add its group or its total's name."
            figures[one.cell.period.end, one.cell.period.months] = Reported(
                label, first.period, first.figure._replace(doubt=doubt), document
            )
    return list(figures.values())
