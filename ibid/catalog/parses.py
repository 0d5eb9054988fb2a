"""Finished parses, before any correction, by the hash of all that went into them. Equal files share them."""

from collections.abc import Iterable

from ibid.catalog.queries import Queries
from ibid.store.database import Connection

_sql = Queries(__name__)


def canonicals(connection: Connection, keys: Iterable[str]) -> list[str]:
    return _sql.values(connection, "canonicals", keys=list(keys))


def save(connection: Connection, key: str, source: str, canonical: str) -> None:
    _sql.run(connection, "save", key=key, source=source, canonical=canonical)


def drop_all_but(connection: Connection, keys: Iterable[str]) -> None:
    _sql.run(connection, "drop_all_but", keys=list(keys))
