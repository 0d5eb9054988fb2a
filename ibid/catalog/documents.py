"""What is true of a document whichever release is active. A row stays for ever, so no id is given twice."""

from collections.abc import Iterable, Mapping

from psycopg.types.json import Jsonb

from ibid.catalog.queries import Queries
from ibid.document import Data
from ibid.store.database import Connection

_sql = Queries(__name__)


Losses = dict[str, int]
"""For each collection that has lost a document, the newest release at the time. Bundles carry these to servers."""


class DocumentRecord(Data):
    id: str
    collections: list[str] = []  # that have it today
    version: int = 0  # the highest so far; 0 if a server knows only its losses
    sha256: str = ""  # of that version
    losses: Losses = {}


class AccessChange(Data):
    """A document's collections before and after a command."""

    document: str
    name: str
    before: list[str]
    after: list[str]
    why: str
    restore: str | None = None  # if it is left with none: the command that gives it some

    def __str__(self) -> str:
        return f"{self.name} ({self.document}): {in_words(self.before)} -> {in_words(self.after)}, by {self.why}"


def in_words(collections: Iterable[str] | None) -> str:
    """One whose name has a comma must not look like two."""
    return ", ".join(repr(name) if "," in name else name for name in collections or ()) or "no collection"


def records(connection: Connection, ids: Iterable[str]) -> dict[str, DocumentRecord]:
    return {record.id: record for record in _sql.rows(connection, DocumentRecord, "records", ids=list(ids))}


def save(connection: Connection, changed: Iterable[DocumentRecord]) -> None:
    _sql.run_each(connection, "save", (dict(record) | {"losses": Jsonb(record.losses)} for record in changed))


def losses(connection: Connection) -> dict[str, Losses]:
    return dict(_sql.run(connection, "losses"))


def narrow(connection: Connection, allowed: Mapping[str, Iterable[str]]) -> None:
    """Take each document from all but its allowed collections, in every release and for good."""
    lists = Jsonb({document: list(names) for document, names in allowed.items()})
    if narrowed := _sql.values(connection, "narrow", allowed=lists, ids=list(allowed)):
        _sql.run(connection, "count_narrowing", ids=narrowed)
