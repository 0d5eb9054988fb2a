"""Releases. Each is stored as its difference from its parent, the release that it was made from."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from pydantic import field_validator

from ibid.catalog.manifest import MANIFEST_FORMAT, Config, Entry
from ibid.catalog.queries import Queries, as_json
from ibid.document import Data, listed
from ibid.errors import NotFoundError, StoreError, UsageError
from ibid.meaning.facts.organisations import Organisations
from ibid.store.database import Connection
from ibid.text import fold

AUDIENCES_KEPT = 32  # whose organisations a release remembers

_sql = Queries(__name__)


class Header(Data):
    number: int
    parent: int | None
    hash: str
    config: Config
    documents: int
    note: str
    author: str | None  # none where the audit log of an earlier ibid does not say
    created_at: datetime

    @field_validator("config", mode="before")
    @classmethod
    def _of_a_known_format(cls, config: dict[str, Any]) -> dict[str, Any]:
        if (found := config.get("format")) not in range(1, MANIFEST_FORMAT + 1):
            raise StoreError(f"A release has the manifest format {found}, from a newer ibid. Upgrade ibid.")
        return config


@dataclass(frozen=True, slots=True)
class Listing:
    entry: Entry
    hash: str  # of the entry
    chunk_set: int
    readers: frozenset[str]  # the collections that had it when the release was made, and have not lost it since


class KeptVersion(Data):
    """A document as one release lists it."""

    release: int
    config: Config
    entry: Entry
    readers: list[str]


class Row(NamedTuple):
    """A listing as it is stored, which is cheap to read."""

    entry: int
    readers: list[str]


Difference = Mapping[str, Listing | None]
"""By document, what a release lists in place of what its parent does."""


@dataclass(frozen=True, eq=False)
class Release:
    """Only its listings' readers ever change, and they only become fewer."""

    number: int
    hash: str
    config: Config
    listings: dict[str, Listing]  # by document
    narrowings: int  # of the base, when the readers were read

    @property
    def name(self) -> str:
        return f"r{self.number}"

    @property
    def entries(self) -> list[Entry]:
        return [listing.entry for listing in self.listings.values()]

    @cached_property
    def by_collection(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for document, listing in self.listings.items():
            for collection in listing.readers:
                found.setdefault(collection, set()).add(document)
        return found

    @cached_property
    def by_fact(self) -> dict[str, dict[str, set[str]]]:
        """For each key that a filter can name and each of its values, folded, the documents that have it."""
        found: dict[str, dict[str, set[str]]] = {}
        for entry in self.entries:
            facts = entry.filterable
            for key in facts:
                for value in listed(facts, key):
                    found.setdefault(key, {}).setdefault(fold(value), set()).add(entry.id)
        return found

    def organisations(self, documents: Collection[str]) -> Organisations:
        """Those of these documents, as if there were no others."""
        return self._organisations(None if len(documents) == len(self.listings) else frozenset(documents))

    @cached_property
    def _organisations(self) -> Callable[[frozenset[str] | None], Organisations]:
        listings = self.listings

        @lru_cache(AUDIENCES_KEPT)
        def of(documents: frozenset[str] | None) -> Organisations:
            return Organisations(
                {one: listings[one].entry.facts for one in (listings if documents is None else documents)}
            )

        return of


def number_of(name: str) -> int:
    if not (found := re.fullmatch(r"[rR]?([0-9]{1,9})", name.strip())):
        raise UsageError(
            f"{name!r} is not the name of a release. They are called r1, r2 and so on.", "no-release", release=name
        )
    return int(found[1])


def headers(connection: Connection) -> list[Header]:
    return _sql.rows(connection, Header, "headers", id=None)


def header(connection: Connection, number: int) -> Header:
    for found in _sql.rows(connection, Header, "headers", id=number):
        return found
    raise NotFoundError(
        f"There is no release r{number}. `ibid release list` shows those that are kept.",
        "no-release",
        release=f"r{number}",
    )


def with_difference(listings: Mapping[str, Listing], difference: Difference) -> dict[str, Listing]:
    changed = dict(listings)
    for document, listing in difference.items():
        if listing:
            changed[document] = listing
        else:
            changed.pop(document, None)
    return changed


def load(connection: Connection, number: int, narrowings: int, loaded: Mapping[int, Release]) -> Release:
    """In a snapshot, or under the publishing lock. Of a `loaded` ancestor only the narrowed readers are read again."""
    own, line = header(connection, number), _lineage(connection, number, loaded)
    start = loaded.get(line[-1])
    difference = {
        document: Listing(Entry.model_validate_json(data), hashed, chunk_set, frozenset(readers)) if data else None
        for document, hashed, data, chunk_set, readers in _sql.run(
            connection, "listings", releases=line[:-1] if start else line
        )
    }
    listings = with_difference(start.listings if start else {}, difference)
    if not start:  # in the manifest's order, so that the next release's hash has little to sort
        listings = dict(sorted(listings.items(), key=lambda item: item[1].hash))
    if start and start.narrowings != narrowings:
        narrowed = _sql.values(connection, "narrowed_since", since=start.narrowings)
        whole_line = _lineage(connection, number, ())
        for document, readers in _sql.run(connection, "readers", documents=narrowed, releases=whole_line):
            if document in listings:
                listings[document] = replace(listings[document], readers=frozenset(readers))
    return Release(number, own.hash, own.config, listings, narrowings)


def save(
    connection: Connection, release: Release, parent: Release | None, difference: Difference, note: str, author: str
) -> int:
    new_entries = (
        {"hash": new.hash, "document": document, "version": new.entry.version, "data": as_json(new.entry)}
        for document, new in difference.items()
        if new
    )
    _sql.run_each(connection, "save_entry", new_entries)
    (number,) = _sql.values(
        connection,
        "save_release",
        parent=parent and parent.number,
        hash=release.hash,
        config=as_json(release.config),
        documents=len(release.listings),
        note=note,
        author=author,
    )
    rows = (
        {
            "release": number,
            "document": document,
            "hash": new and new.hash,
            "chunk_set": new and new.chunk_set,
            "readers": sorted(new.readers) if new else [],
        }
        for document, new in difference.items()
    )
    _sql.run_each(connection, "save_listing", rows)
    return int(number)


def activate(connection: Connection, number: int) -> None:
    _sql.run(connection, "activate", release=number)


def roll_back(connection: Connection) -> None:
    _sql.run(connection, "roll_back")


def active_before(connection: Connection) -> int | None:
    """The release that a rollback goes to."""
    return next(iter(_sql.values(connection, "active_before")), None)


def rows_around(connection: Connection, numbers: Collection[int]) -> dict[int, dict[str, Row | None]]:
    """By release and document, all rows of the documents that these releases have rows for. None takes one out."""
    rows: dict[int, dict[str, Row | None]] = defaultdict(dict)
    for release, document, entry, readers in _sql.run(connection, "rows_around", releases=list(numbers)):
        rows[release][document] = None if entry is None else Row(entry, readers)
    return rows


def entries(connection: Connection, ids: Collection[int]) -> dict[int, Entry]:
    return {key: Entry.model_validate_json(data) for key, data in _sql.run(connection, "entries", ids=list(ids))}


def first_readers(connection: Connection, number: int, document: str) -> list[str]:
    """The collections that a document was listed with, whether or not they have lost it since."""
    return sorted(
        _sql.values(connection, "first_readers", document=document, releases=_lineage(connection, number, ()))[0]
    )


def disown(connection: Connection, document: str, taken: Collection[str]) -> None:
    """Collections that a switch has taken back no longer count among its first readers, unless there are no others."""
    _sql.run(connection, "disown", document=document, taken=list(taken))


def kept_entries(connection: Connection) -> list[Entry]:
    """Those of all kept releases, the oldest first."""
    return [Entry.model_validate_json(data) for data in _sql.values(connection, "kept_entries")]


def versions_of(connection: Connection, document: str) -> list[KeptVersion]:
    """From each kept release that lists it otherwise than its parent does, the newest first."""
    return _sql.rows(connection, KeptVersion, "versions_of", document=document)


def that_list(connection: Connection, document: str) -> list[int]:
    own = dict(_sql.run(connection, "rows_of", document=document))
    lists: dict[int | None, bool] = {None: False}
    for release in headers(connection):
        lists[release.number] = own.get(release.number, lists[release.parent])
    return [number for number, listing in lists.items() if number and listing]


def sizes_within(connection: Connection, collections: Collection[str]) -> dict[int, int]:
    """How many documents these collections read in each release."""
    rows: dict[int, dict[str, bool]] = defaultdict(dict)
    for release, document, is_read in _sql.run(connection, "rows_within", collections=list(collections)):
        rows[release][document] = is_read
    kept, sizes = headers(connection), {}
    last_child = {release.parent: release.number for release in kept}
    read: dict[int | None, set[str]] = {None: set()}
    for release in kept:
        # The last child takes its parent's set over, so that a long line of releases copies nothing.
        is_last = last_child[release.parent] == release.number
        own = read[release.number] = read.pop(release.parent) if is_last else set(read[release.parent])
        own.difference_update(rows[release.number])
        own.update(document for document, is_read in rows[release.number].items() if is_read)
        sizes[release.number] = len(own)
    return sizes


def drop(connection: Connection, numbers: Collection[int]) -> None:
    """Each release that stays takes over the rows of its dropped ancestors."""
    parents, dropped = {release.number: release.parent for release in headers(connection)}, set(numbers)
    for heir in parents.keys() - dropped:
        ancestors, parent = [], parents[heir]
        while parent is not None and parent in dropped:
            ancestors.append(parent)
            parent = parents[parent]
        if ancestors:
            _sql.run(connection, "inherit", heir=heir, ancestors=ancestors)
            _sql.run(connection, "set_parent", release=heir, parent=parent)
    _sql.run(connection, "drop", ids=list(dropped))
    _sql.run(connection, "drop_unlisted")


def _lineage(connection: Connection, number: int, known: Collection[int]) -> list[int]:
    return _sql.values(connection, "lineage", release=number, known=list(known))
