"""Chunk sets: the chunks of one canonical document as JSON, with their postings and its meaning."""

from collections.abc import Iterable, Sequence

from ibid.catalog.queries import Queries
from ibid.store.database import Connection

_sql = Queries(__name__)


def complete_sets(connection: Connection, keys: Iterable[str], embedder: str) -> dict[str, int]:
    """By key, the ids of those that have all their vectors."""
    rows = _sql.run(connection, "chunk_sets", keys=list(keys), embedder=embedder)
    return {key: chunk_set for key, chunk_set, complete in rows if complete}


def save_set(
    connection: Connection, key: str, canonical: str, postings: bytes, meaning: bytes | None, chunks: Iterable[str]
) -> int:
    """In a transaction. A set that exists is left as it is."""
    for chunk_set in _sql.values(
        connection, "save_chunk_set", key=key, canonical=canonical, postings=postings, meaning=meaning
    ):
        with connection.cursor().copy(_sql.text["copy_chunks"]) as copy:
            for ordinal, chunk in enumerate(chunks):
                copy.write_row((chunk_set, ordinal, chunk))
    return int(_sql.values(connection, "chunk_set", key=key)[0])


def meaning(connection: Connection, key: str) -> bytes | None:
    return next((content for (content,) in connection.execute(_sql.text["meaning"], {"key": key}, binary=True)), None)


def postings(connection: Connection, chunk_sets: Sequence[int]) -> list[bytes]:
    """In the order of their ids."""
    return [content for (content,) in connection.execute(_sql.text["postings"], {"ids": chunk_sets}, binary=True)]


def postings_sizes(connection: Connection, chunk_sets: Sequence[int]) -> dict[int, int]:
    return dict(_sql.run(connection, "postings_sizes", ids=chunk_sets))


def some(connection: Connection, chunk_sets: Sequence[int], ordinals: Sequence[int]) -> dict[tuple[int, int], str]:
    """By chunk set and ordinal."""
    rows = _sql.run(connection, "chunks", chunk_sets=chunk_sets, ordinals=ordinals)
    return {(chunk_set, ordinal): data for chunk_set, ordinal, data in rows}


def of_set(connection: Connection, chunk_set: int) -> list[str]:
    return _sql.values(connection, "chunks_of_set", chunk_set=chunk_set)


def drop_unlisted(connection: Connection, spared_canonicals: Iterable[str]) -> None:
    _sql.run(connection, "drop_unlisted", spared=list(spared_canonicals))
