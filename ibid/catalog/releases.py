"""Reading, publishing and switching releases."""

import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from psycopg.types.json import Jsonb

from ibid.catalog.manifest import MANIFEST_FORMAT, Config, Entries, Entry, manifest_hash
from ibid.document import Data, digest, listed
from ibid.errors import NotFoundError, StoreError, UsageError
from ibid.store.database import PUBLISHING_LOCK, Connection, Database, run
from ibid.text import fold


class ReleaseInfo(Data):
    name: str
    hash: str
    active: bool
    created_at: datetime
    note: str
    documents: int
    config: Config


@dataclass(frozen=True, eq=False)
class Release:
    number: int
    hash: str
    config: Config
    entries: Entries
    entry_hashes: dict[str, str]
    chunk_sets: dict[str, int]  # all three by document id

    @property
    def name(self) -> str:
        return f"r{self.number}"

    @cached_property
    def by_fact(self) -> dict[str, dict[str, set[str]]]:
        """For each key that a filter can name and each of its values, folded, the documents that have it."""
        found: dict[str, dict[str, set[str]]] = {}
        for name, entry in self.entries.items():
            facts = entry.facts | {"id": name, "name": entry.name, "format": entry.content.format}
            for key in facts:
                for value in listed(facts, key):
                    found.setdefault(key, {}).setdefault(fold(value), set()).add(name)
        return found


def number_of(name: str) -> int:
    if not (found := re.fullmatch(r"[rR]?([0-9]{1,9})", name.strip())):
        raise UsageError(f"{name!r} is not the name of a release. They are called r1, r2 and so on.")
    return int(found[1])


def active_number(connection: Connection) -> int | None:
    return next((number for (number,) in run(connection, "active_release")), None)


def list_releases(connection: Connection) -> list[ReleaseInfo]:
    active = active_number(connection)
    return [
        ReleaseInfo(
            name=f"r{number}",
            hash=hashed,
            active=number == active,
            created_at=at,
            note=note,
            documents=count,
            config=_config(config),
        )
        for number, hashed, config, count, note, at in run(connection, "releases", id=None)
    ]


def load_release(connection: Connection, number: int, known: MutableMapping[str, Entry]) -> Release:
    """`known` has entries by their hashes. They are not read again, and the others are added to it."""
    stored = run(connection, "release_entries", release=number)
    entries = {hashed: entry for hashed, _ in stored if (entry := known.get(hashed))}
    for hashed, data in run(connection, "entries", hashes=[hashed for hashed, _ in stored if hashed not in entries]):
        entries[hashed] = known[hashed] = Entry.model_validate_json(data)
    # Last, since it shows that no prune has taken any of the rest.
    if not (rows := run(connection, "releases", id=number)) or len(entries) < len(stored):
        raise NotFoundError(f"There is no release r{number}. `ibid release list` shows those that are kept.")
    ordered = sorted((entries[hashed].id, hashed, chunk_set) for hashed, chunk_set in stored)
    return Release(
        number=number,
        hash=rows[0][1],
        config=_config(rows[0][2]),
        entries={name: entries[hashed] for name, hashed, _ in ordered},
        entry_hashes={name: hashed for name, hashed, _ in ordered},
        chunk_sets={name: chunk_set for name, _, chunk_set in ordered},
    )


def _config(data: dict[str, object]) -> Config:
    if data.get("format") != MANIFEST_FORMAT:
        raise StoreError(f"A release has the manifest format {data.get('format')}, from a newer ibid. Upgrade ibid.")
    return Config.model_validate(data)


@dataclass(frozen=True)
class Publisher:
    """One transaction, under the lock that all changes of the active release take."""

    connection: Connection
    active: Release | None

    def latest(self, document: str) -> Entry | None:
        return next(
            (Entry.model_validate(data) for (data,) in run(self.connection, "latest_version", document=document)), None
        )

    def draft(self, config: Config, entries: Entries, chunk_sets: Mapping[str, int]) -> Release:
        """The release that these entries would be. `chunk_sets` is by canonical document."""
        old = self.active
        hashes = {
            name: old.entry_hashes[name] if old and old.entries.get(name) is entry else digest(entry)
            for name, entry in entries.items()
        }
        sets = {name: chunk_sets[entry.content.canonical] for name, entry in entries.items()}
        return Release(0, manifest_hash(config, hashes.values()), config, entries, hashes, sets)

    def save(self, release: Release, note: str) -> int:
        known = set(self.active.entry_hashes.values()) if self.active else set()
        for name, entry in release.entries.items():
            if release.entry_hashes[name] not in known:
                data = Jsonb(entry.model_dump(mode="json", exclude_none=True))
                run(
                    self.connection,
                    "save_entry",
                    hash=release.entry_hashes[name],
                    document=name,
                    version=entry.version,
                    data=data,
                )
        config = Jsonb(release.config.model_dump(mode="json", exclude_none=True))
        ((number,),) = run(
            self.connection, "save_release", hash=release.hash, config=config, documents=len(release.entries), note=note
        )
        hashes, sets = (
            [values[name] for name in release.entries] for values in (release.entry_hashes, release.chunk_sets)
        )
        run(self.connection, "fill_release", release=number, hashes=hashes, chunk_sets=sets)
        return number

    def activate(self, number: int) -> None:
        if not self.active or self.active.number != number:
            run(self.connection, "activate", release=number)

    def roll_back(self) -> int:
        if not run(self.connection, "roll_back") or (number := active_number(self.connection)) is None:
            raise NotFoundError(
                "No release was active before this one. `ibid release activate` takes any that `ibid release "
                "list` shows."
            )
        return number


@contextmanager
def publishing(database: Database, load: Callable[[int], Release]) -> Iterator[Publisher]:
    with database.reusing(), database.transaction() as connection:
        run(connection, "lock", lock=PUBLISHING_LOCK)
        number = active_number(connection)
        yield Publisher(connection, load(number) if number else None)
        database.check_lock()
