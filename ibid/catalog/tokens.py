"""Tokens and sign-in links, of which only hashes are stored."""

from datetime import datetime, timedelta
from typing import Literal

from ibid.catalog.queries import Queries
from ibid.document import Data
from ibid.store.database import Connection

Scope = Literal["read", "write", "admin"]
_sql = Queries(__name__)


class Token(Data):
    name: str
    scope: Scope
    collections: list[str] | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


def save(
    connection: Connection,
    name: str,
    hashed: str,
    scope: Scope,
    collections: list[str] | None,
    lifetime: timedelta | None,
) -> bool:
    """False if the name is taken."""
    return bool(
        _sql.run(connection, "save", name=name, hash=hashed, scope=scope, collections=collections, lifetime=lifetime)
    )


def valid(connection: Connection, hashed: str) -> Token | None:
    return next(iter(_sql.rows(connection, Token, "valid", hash=hashed)), None)


def every(connection: Connection) -> list[Token]:
    return _sql.rows(connection, Token, "every")


def revoke(connection: Connection, name: str) -> bool:
    return bool(_sql.run(connection, "revoke", name=name))


def save_sign_in(connection: Connection, hashed: str, lifetime: timedelta) -> None:
    _sql.run(connection, "save_sign_in", hash=hashed, lifetime=lifetime)


def spend_sign_in(connection: Connection, hashed: str) -> bool:
    return bool(_sql.run(connection, "spend_sign_in", hash=hashed))
