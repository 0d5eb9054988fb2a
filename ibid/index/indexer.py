"""Giving documents their chunks, terms and vectors. What exists is reused, so it can be cut off anywhere."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from ibid.document import Document
from ibid.index.chunks import Chunk, chunk_document
from ibid.index.manifest import Config
from ibid.index.postings import Postings
from ibid.index.vocabulary import Vocabulary
from ibid.index.windows import windows_of
from ibid.models.loading import Models
from ibid.settings import Progress
from ibid.store.database import Database, queries, run
from ibid.store.vectors import VectorTable, key_of

BATCH = 64  # windows that are embedded and stored together
DOCUMENTS_AT_ONCE = 2  # so that the cores embed one while the other is chunked or stored


@dataclass
class Indexer:
    database: Database
    models: Models
    config: Config
    vocabulary: Vocabulary
    load: Callable[[str], Document]
    progress: Progress
    embedded: int = 0  # how many windows it has had to embed
    _claimed: set[int] = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _stopped: bool = False

    def ensure(self, canonicals: Iterable[str]) -> dict[str, int]:
        """The chunk set of each canonical document, complete with its vectors."""
        keys = {self.config.chunk_set(canonical): canonical for canonical in canonicals}
        rows = self.database.run("chunk_sets", keys=list(keys), embedder=self.config.profile.embedder.key)
        done = {keys[key]: chunk_set for key, chunk_set, complete in rows if complete}
        missing = [canonical for canonical in keys.values() if canonical not in done]
        if missing:
            self.progress("Indexing documents", 0, len(missing))
            with ThreadPoolExecutor(DOCUMENTS_AT_ONCE) as threads:
                try:
                    indexed = list(threads.map(self._index, missing))
                except BaseException:
                    self._stopped = True
                    raise
            # A window that two documents share is embedded for one of them, so both are complete only now.
            for canonical, (chunk_set, windows) in zip(missing, indexed, strict=True):
                if table := VectorTable.find(self.database, self.config.profile.embedder.key):
                    table.link(chunk_set, windows)
                done[canonical] = chunk_set
        return done

    def _index(self, canonical: str) -> tuple[int, list[tuple[int, int]]]:
        chunks = chunk_document(self.load(canonical), self.vocabulary.labels)
        chunk_set = save_chunks(self.database, self.config.chunk_set(canonical), canonical, chunks)
        model = self.config.profile.embedder
        embedder = self.models.embedder(model, bulk=True)
        windows = [
            (ordinal, key_of(text), text)
            for ordinal, chunk in enumerate(chunks)
            for text in windows_of(chunk, embedder)
        ]
        texts = {key: text for _, key, text in windows}
        table = VectorTable.find(self.database, model.key)
        known = table.known(list(texts)) if table else set()
        with self._lock:
            keys = [key for key in texts if key not in known and key not in self._claimed]
            self._claimed.update(keys)
            self.embedded += len(keys)
        self.progress("Embedding", 0, len(keys))
        for start in range(0, len(keys), BATCH):
            if self._stopped:
                break
            batch = keys[start : start + BATCH]
            vectors = embedder.embed([texts[key] for key in batch])
            table = table or VectorTable.create(self.database, model.key, vectors.shape[1])
            table.save(batch, vectors)
            self.progress("Embedding", len(batch), 0)
        self.progress("Indexing documents", 1, 0)
        return chunk_set, [(ordinal, key) for ordinal, key, _ in windows]


def save_chunks(database: Database, key: str, canonical: str, chunks: list[Chunk]) -> int:
    postings = Postings.of(chunks).to_bytes()
    with database.transaction() as connection:
        for (chunk_set,) in run(connection, "save_chunk_set", key=key, canonical=canonical, postings=postings):
            with connection.cursor().copy(queries()["copy_chunks"]) as copy:
                for ordinal, chunk in enumerate(chunks):
                    copy.write_row((chunk_set, ordinal, chunk.model_dump_json(exclude_none=True)))
        return run(connection, "chunk_sets", keys=[key], embedder="")[0][1]
