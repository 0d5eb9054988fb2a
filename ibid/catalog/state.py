"""What there is only one of in a base."""

from typing import Any

from psycopg.types.json import Jsonb

from ibid.catalog.queries import Queries
from ibid.document import Data
from ibid.store.database import Connection

_sql = Queries(__name__)


class State(Data):
    id: str
    parser: dict[str, Any] | None  # which the first `add` pinned
    active: int | None
    last_release: int
    narrowings: int  # how often documents have lost readers
    rules_noted: bool  # false only just after migration 5, while places do not know what their rules say
    fed: bool  # by bundles
    fed_release: int  # the highest number that their releases had


def read(connection: Connection) -> State:
    return _sql.rows(connection, State, "state")[0]


def pin_parser(connection: Connection, parser: dict[str, Any], *, again: bool) -> None:
    _sql.run(connection, "pin_parser", parser=Jsonb(parser), again=again)


def mark_fed(connection: Connection, release: int) -> None:
    _sql.run(connection, "mark_fed", release=release)


def mark_rules_noted(connection: Connection) -> None:
    _sql.run(connection, "mark_rules_noted")


def is_unused(connection: Connection) -> bool:
    return bool(_sql.values(connection, "is_unused")[0])


def rewrite_tables(connection: Connection) -> None:
    """Deleted rows stay in PostgreSQL's files until these are written anew."""
    _sql.run(connection, "rewrite_tables")
