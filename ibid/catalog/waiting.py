"""Parsed files that are in no release yet: held, or added with --no-release."""

from collections.abc import Iterable
from typing import Literal, get_args

from ibid.catalog.manifest import Parsed
from ibid.catalog.queries import Queries, as_json
from ibid.document import Data
from ibid.store.database import Connection

State = Literal["waiting", "absent", "released"]
_sql = Queries(__name__)


class WaitingFile(Data):
    """One whose file is `absent`, or that a review has `released`, is kept since it may have to wait again."""

    path: str
    parsed: Parsed
    state: State = "waiting"
    released_in: int | None = None


def at(connection: Connection, paths: Iterable[str]) -> dict[str, WaitingFile]:
    return {file.path: file for file in _sql.rows(connection, WaitingFile, "at", paths=list(paths))}


def queue(connection: Connection) -> dict[str, WaitingFile]:
    return {file.path: file for file in _sql.rows(connection, WaitingFile, "in_states", states=["waiting"])}


def every(connection: Connection) -> list[WaitingFile]:
    return _sql.rows(connection, WaitingFile, "in_states", states=list(get_args(State)))


def save(connection: Connection, changed: Iterable[WaitingFile]) -> None:
    _sql.run_each(connection, "save", (dict(file) | {"parsed": as_json(file.parsed)} for file in changed))


def drop(connection: Connection, paths: Iterable[str]) -> None:
    _sql.run(connection, "drop", paths=list(paths))


def drop_beyond_rollback(connection: Connection) -> None:
    """Those that were released when no kept release had been made yet."""
    _sql.run(connection, "drop_beyond_rollback")
