"""One embedder's vectors, each stored once under the hash of its exact input."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector
from psycopg import sql

from ibid.errors import ModelError
from ibid.store.database import Connection, Database, queries, run

MAX_DIMENSIONS = 4000  # of a halfvec under HNSW
FEW_DOCUMENTS = 8
MAX_BREADTH = 1000  # the largest hnsw.ef_search

Neighbour = tuple[int, int, float]  # chunk set, ordinal, similarity


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class VectorTable:
    database: Database
    embedder: int
    dimensions: int

    @classmethod
    def find(cls, database: Database, key: str) -> Self | None:
        rows = database.run("embedder", key=key)
        return cls(database, *rows[0]) if rows else None

    @classmethod
    def create(cls, database: Database, key: str, dimensions: int) -> Self:
        if dimensions > MAX_DIMENSIONS:
            raise ModelError(
                f"The embedder gives {dimensions} dimensions, and pgvector indexes at most {MAX_DIMENSIONS}. "
                "Choose another."
            )
        with database.transaction() as connection:
            for (embedder,) in run(connection, "save_embedder", key=key, dimensions=dimensions):
                for step in ("create_vectors", "index_vectors"):
                    connection.execute(cls(database, embedder, dimensions).query(step))
            return cls(database, *run(connection, "embedder", key=key)[0])

    @property
    def name(self) -> str:
        return f"vectors_{self.embedder}"

    def known(self, keys: Sequence[int]) -> set[int]:
        with self.database.connection() as connection:
            return {key for (key,) in self._run(connection, "known_vectors", keys=list(keys))}

    def save(self, keys: Sequence[int], vectors: NDArray[np.float32]) -> None:
        if vectors.shape[1] != self.dimensions:
            raise ModelError(
                f"The embedder now gives {vectors.shape[1]} dimensions instead of {self.dimensions}. Give the "
                "new model a name or revision of its own."
            )
        # In the order of their keys, so that two writers cannot deadlock.
        rows = [
            {"key": keys[i], "embedding": HalfVector(vectors[i])}
            for i in sorted(range(len(keys)), key=keys.__getitem__)
        ]
        with self.database.transaction() as connection, connection.cursor() as cursor:
            cursor.executemany(self.query("save_vector"), rows)

    def link(self, chunk_set: int, windows: Sequence[tuple[int, int]]) -> None:
        """Record each chunk's vectors, as (ordinal, key), and with that the chunk set as complete."""
        with self.database.transaction() as connection:
            if run(connection, "mark_embedded", embedder=self.embedder, chunk_set=chunk_set):
                ordinals, keys = [ordinal for ordinal, _ in windows], [key for _, key in windows]
                run(
                    connection,
                    "save_windows",
                    embedder=self.embedder,
                    chunk_set=chunk_set,
                    ordinals=ordinals,
                    vectors=keys,
                )

    def windows(self, chunk_set: int) -> list[tuple[int, int, bool | None]]:
        """Each window's ordinal and key, and whether its vector is sound; None where that is missing."""
        with self.database.connection() as connection:
            return self._run(connection, "windows_of_set", chunk_set=chunk_set)

    def of_set(self, chunk_set: int) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float16]]:
        """Its windows' ordinals, keys and vectors."""
        with self.database.connection() as connection:
            rows = self._run(connection, "vectors_of_set", chunk_set=chunk_set)
        ordinals, keys = (np.array([row[field] for row in rows], np.int64) for field in (0, 1))
        return ordinals, keys, np.array([row[2].to_numpy() for row in rows], np.float16).reshape(-1, self.dimensions)

    def drop_unused(self, connection: Connection) -> None:
        connection.execute(self.query("drop_unused_vectors"), {"embedder": self.embedder})

    def nearest(
        self, query: NDArray[np.float32], chunk_sets: Sequence[int], limit: int, *, exact: bool
    ) -> list[Neighbour]:
        if len(query) != self.dimensions:
            raise ModelError(
                f"The embedder now gives {len(query)} dimensions, but the release was built with {self.dimensions}."
            )
        parameters = {"query": HalfVector(query), "chunk_sets": list(chunk_sets), "limit": limit}
        with self.database.connection() if exact else self.database.transaction() as connection:
            if not exact:
                run(connection, "prefer_hnsw", breadth=str(min(max(2 * limit, 200), MAX_BREADTH)))
            scan = "nearest_among_few" if len(chunk_sets) <= FEW_DOCUMENTS else "nearest_exactly"
            rows = self._run(connection, scan if exact else "nearest_by_hnsw", **parameters)
        return [(chunk_set, ordinal, -distance) for chunk_set, ordinal, distance in rows if distance is not None]

    def _run(self, connection: Connection, query: str, /, **parameters: Any) -> list[Any]:
        # Never prepared: the right plan depends on how many chunk sets there are.
        return connection.execute(self.query(query), parameters | {"embedder": self.embedder}, prepare=False).fetchall()

    def query(self, name: str) -> sql.Composed:
        return sql.SQL(queries()[name]).format(vectors=sql.Identifier(self.name), dimensions=self.dimensions)
