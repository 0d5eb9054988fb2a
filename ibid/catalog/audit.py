"""Who changed what."""

from datetime import datetime

from ibid.catalog.queries import Queries
from ibid.document import Data, Facts
from ibid.store.database import Connection
from ibid.text import printable

_sql = Queries(__name__)


class AuditRecord(Data):
    at: datetime
    actor: str
    action: str
    detail: str


def record(connection: Connection, actor: str, action: str, detail: str) -> None:
    _sql.run(connection, "record", actor=actor, action=action, detail=printable(detail))


def record_facts(connection: Connection, actor: str, document: str, facts: Facts) -> None:
    """The only record with a document's own values, in the form that `erase_facts` finds."""
    record(connection, actor, "set", f"{document} {facts}")


def erase_facts(connection: Connection, document: str) -> None:
    _sql.run(connection, "erase_facts", document=document)


def newest(connection: Connection, limit: int) -> list[AuditRecord]:
    return _sql.rows(connection, AuditRecord, "newest", limit=limit)
