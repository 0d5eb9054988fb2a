"""Documents with the meaning that a release gave them. It is stored, so a newer ibid cannot change a release."""

import zlib
from functools import lru_cache

from pydantic import ValidationError

from ibid.catalog import chunks
from ibid.catalog.manifest import Config, Entry
from ibid.document import Document
from ibid.errors import StoreError
from ibid.index.indexer import Indexer
from ibid.meaning.facts import facts_as_listed
from ibid.meaning.record import Meaning
from ibid.meaning.tables import meaning_of
from ibid.releases.canonicals import DOCUMENTS_KEPT_OPEN, Canonicals
from ibid.store.database import Database


class Meanings:
    def __init__(self, database: Database, canonicals: Canonicals) -> None:
        self._database, self._canonicals = database, canonicals
        self._cached = lru_cache(DOCUMENTS_KEPT_OPEN)(self._read)

    def document(self, canonical: str, config: Config) -> Document:
        if not config.meaning:
            return self._canonicals.cached(canonical)
        return self._cached(canonical, config.chunk_set(canonical))

    def _read(self, canonical: str, key: str) -> Document:
        if not (meaning := stored_meaning(self._database, key)):
            raise StoreError("The document's meaning is missing or damaged. `ibid release verify` says what to do.")
        return meaning.of_all(self._canonicals.read(canonical))


def with_facts(entry: Entry, indexer: Indexer) -> Entry:
    """As a new release lists it, once it is indexed."""
    canonical, vocabulary = entry.content.canonical, indexer.vocabulary
    stored = stored_meaning(indexer.database, indexer.config.chunk_set(canonical))
    meaning = stored or meaning_of(indexer.load(canonical), vocabulary)
    return entry.but(read_facts=facts_as_listed(meaning.facts, entry.name, entry.set_facts, vocabulary.kinds))


def stored_meaning(database: Database, key: str) -> Meaning | None:
    with database.connection() as connection:
        stored = chunks.meaning(connection, key)
    try:
        return Meaning.from_bytes(stored) if stored else None
    except (zlib.error, ValidationError):
        return None
