"""Findings, and what people decide about them."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from ibid.base.core import find_entry, is_path_of
from ibid.base.merging import Merging
from ibid.base.reading import Reading
from ibid.base.releasing import Published
from ibid.catalog.manifest import Addition, Entries, Entry
from ibid.catalog.releases import Publisher
from ibid.document import Block, Correction, Data, Document, Finding, Review, Table, digest
from ibid.errors import UsageError
from ibid.ingest.review import accept, correct
from ibid.meaning.facts import read_facts
from ibid.store.database import Connection
from ibid.text import printable


class DocumentFindings(Data):
    document: str  # the id, or the path of a file that is in no release
    name: str
    held: bool
    findings: list[Finding]
    corrections: list[Correction]


class ReviewPage(Data):
    blocks: list[Block]
    tables: list[Table]


class Reviewed(Published):
    holds: int  # findings that still keep the file out


class Reviewing(Merging, Reading):
    def findings(self, document: str | None = None) -> list[DocumentFindings]:
        """Held files first. An empty list of findings says that the gates passed, not that a person has looked."""
        active = self._active()
        with self._database.connection() as connection:
            if document:
                items = [self._under_review(document, connection, self._visible(active) if active else [])]
            else:
                items = [
                    *(addition for _, addition in self._pending(connection)),
                    *(self._visible(active) if active else []),
                ]
        return [
            DocumentFindings(
                document=item.id if isinstance(item, Entry) else self._handle(item),
                name=item.name,
                held=bool(item.content.holds),
                findings=(parsed := self._canonical(item.content.canonical)).findings,
                corrections=parsed.corrections,
            )
            for item in items
            if document or item.content.holds or item.content.warnings or item.content.reviews
        ]

    def correct(
        self,
        document: str,
        target: str,
        text: str,
        *,
        reason: str,
        row: int | None = None,
        column: int | None = None,
        by: str | None = None,
    ) -> Reviewed:
        """Give a block new text, or the cell of a table at `row` and `column`, which count from 1."""
        if (row is None) != (column is None):
            raise UsageError("A cell needs both its row and its column.")
        review, cell = _review(by or self.actor, reason), None if row is None or column is None else (row, column)
        return self._revise(document, lambda parsed: correct(parsed, target, cell, text, review), "correct")

    def accept(self, document: str, findings: Sequence[str], *, reason: str, by: str | None = None) -> Reviewed:
        """Pass findings. A held file is published once no finding holds it."""
        review = _review(by or self.actor, reason)
        return self._revise(
            document,
            lambda parsed: accept(parsed, [findings] if isinstance(findings, str) else list(findings), review),
            "accept",
        )

    def review_page(self, document: str, page: int | None) -> ReviewPage:
        """The blocks and tables of a page, also of a file that is held."""
        parsed = self._canonical(self._reviewed(document).content.canonical)
        tables = [table for table in parsed.tables if page in (fragment.page for fragment in table.fragments)]
        return ReviewPage(blocks=[block for block in parsed.blocks if block.page == page], tables=tables)

    def review_image(self, document: str, page: int) -> bytes:
        return self._picture(self._reviewed(document), {page: []})

    def _handle(self, waiting: Addition) -> str:
        """The server's paths are not for a token that is limited to some collections."""
        return waiting.path if self._collections is None else "w" + digest(waiting.path)[:10]

    def _reviewed(self, document: str) -> Addition | Entry:
        active = self._active()
        with self._database.connection() as connection:
            return self._under_review(document, connection, self._visible(active) if active else [])

    def _under_review(self, document: str, connection: Connection, entries: list[Entry]) -> Addition | Entry:
        """A name means the waiting version of a file where there is one; an id always means the published one."""
        waiting = [
            addition
            for _, addition in self._pending(connection)
            if document in (addition.name, self._handle(addition)) or is_path_of(document, addition.path)
        ]
        if len(waiting) > 1:
            raise UsageError(
                f"{len(waiting)} waiting files are called {document!r}. Use one of: "
                f"{', '.join(map(self._handle, waiting))}."
            )
        return (
            waiting[0]
            if waiting
            else find_entry(document, entries, "the active release", paths=self._collections is None)
        )

    def _revise(self, document: str, revise: Callable[[Document], Document], note: str) -> Reviewed:
        holds = 0

        def change(entries: Entries, publisher: Publisher) -> Entries:
            nonlocal holds
            item = self._under_review(
                document, publisher.connection, self._visible(publisher.active) if publisher.active else []
            )
            self._check_may_change(self._collections_of([item], publisher.connection)[0])
            self._audit(publisher.connection, note, item.name)
            revised = revise(self._canonical(item.content.canonical))
            update = {"content": self._stored(revised, item.content), "read_facts": read_facts(revised, item.name)}
            holds = len(revised.holds)
            if isinstance(item, Entry):
                if holds:
                    raise UsageError(f"With that text a gate would hold the document: {revised.holds[0].message}")
                return entries | {item.id: item.model_copy(update=update)}
            if holds or not item.content.holds:  # a staged file stays staged
                self._set_aside(publisher.connection, item.model_copy(update=update))
                return entries
            return self._merge(entries, publisher, [item.model_copy(update=update)])

        published = self._publish(change, note)
        return Reviewed(**published.model_dump(), holds=holds)


def _review(by: str, reason: str) -> Review:
    if not printable(reason).strip():
        raise UsageError("Give a reason: it is recorded with the change.")
    return Review(by=printable(by), at=datetime.now(UTC).isoformat(timespec="seconds"), reason=printable(reason))
