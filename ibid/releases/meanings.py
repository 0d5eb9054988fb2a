"""Documents with the meaning that a release gave them. It is stored, so a newer ibid cannot change a release."""

import zlib
from functools import lru_cache

from pydantic import BaseModel, ValidationError

from ibid.catalog import chunks
from ibid.catalog.manifest import Config, Entry
from ibid.document import Calendar, Document
from ibid.errors import StoreError
from ibid.index.indexer import Indexer
from ibid.meaning.facts import facts_as_listed
from ibid.meaning.interpreting import meaning_of
from ibid.meaning.line_items.books import Report
from ibid.meaning.line_items.ledger import Ledger
from ibid.meaning.record import Meaning
from ibid.meaning.vocabulary import Vocabulary
from ibid.releases.canonicals import DOCUMENTS_KEPT_OPEN, Canonicals
from ibid.store.database import Database

FIRST_WITH_LINE_ITEMS = 5  # version of the meaning
LEDGERS_KEPT_OPEN = 256  # of some hundred kB each
_DAMAGED = "The document's meaning is missing or damaged. `ibid release verify` says what to do."


class _LineItems(BaseModel):
    """Only this part of a meaning."""

    calendar: Calendar
    ledgers: list[Ledger] = []


class Meanings:
    def __init__(self, database: Database, canonicals: Canonicals) -> None:
        self._database, self._canonicals = database, canonicals
        self._cached = lru_cache(DOCUMENTS_KEPT_OPEN)(self._read)
        self._items = lru_cache(LEDGERS_KEPT_OPEN)(self._read_items)
        self._anew = lru_cache(LEDGERS_KEPT_OPEN)(self._work_out_items)

    def document(self, canonical: str, config: Config) -> Document:
        if not config.meaning:
            return self._canonicals.cached(canonical)
        return self._cached(canonical, config.chunk_set(canonical))

    def reports(self, entry: Entry, config: Config) -> list[Report]:
        """Its line items, which are read many times quicker than the document."""
        canonical = entry.content.canonical
        found = (
            self._items(config.chunk_set(canonical))
            if keeps_line_items(config)
            else self._anew(canonical, config.vocabulary)
        )
        return [Report(entry.id, found.calendar, ledger) for ledger in found.ledgers]

    def _work_out_items(self, canonical: str, vocabulary: str) -> _LineItems:
        """For a release from before there were any."""
        own = Vocabulary.model_validate_json(self._canonicals.blobs.read(vocabulary))
        meaning = meaning_of(self._canonicals.cached(canonical), own)
        return _LineItems(calendar=meaning.calendar, ledgers=meaning.ledgers)

    def _read_items(self, key: str) -> _LineItems:
        with self._database.connection() as connection:
            stored = chunks.meaning(connection, key)
        try:
            return _LineItems.model_validate_json(zlib.decompress(stored or b""))
        except (zlib.error, ValidationError):
            raise StoreError(_DAMAGED) from None

    def _read(self, canonical: str, key: str) -> Document:
        if not (meaning := stored_meaning(self._database, key)):
            raise StoreError(_DAMAGED)
        return meaning.of_all(self._canonicals.read(canonical))


def keeps_line_items(config: Config) -> bool:
    return (config.meaning or 0) >= FIRST_WITH_LINE_ITEMS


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
