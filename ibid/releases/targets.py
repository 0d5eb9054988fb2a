"""What a name means to a change: a published document, a file that waits or has failed, or one that has left."""

from collections.abc import Iterable
from dataclasses import dataclass

from ibid.access import names
from ibid.access.policy import Principal
from ibid.catalog import documents, places, waiting
from ibid.catalog.manifest import Entry, Parsed
from ibid.catalog.places import FilePlace
from ibid.catalog.releases import Release, number_of
from ibid.catalog.waiting import WaitingFile
from ibid.document import digest
from ibid.errors import ConflictError, NotFoundError
from ibid.releases.versions import next_version
from ibid.store.database import Connection


@dataclass(frozen=True)
class Unpublished:
    """A place, as something to be named."""

    id: str
    name: str
    paths: list[str]
    place: FilePlace

    @classmethod
    def of(cls, place: FilePlace, key: str) -> "Unpublished":
        return cls(key, place.name, [place.path], place)


@dataclass(frozen=True)
class Target:
    entry: Entry | None  # the published version
    places: list[FilePlace]
    waiting: WaitingFile | None  # a name means this where there is one, and an id always means the published version

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else self.places[0].name

    def under_review(self) -> Parsed:
        if self.waiting:
            return self.waiting.parsed
        if self.entry:
            return Parsed.of(self.entry)
        raise NotFoundError(
            f"{self.name} has not been parsed, so there is nothing to review. See the base's status.",
            "not-parsed",
            name=self.name,
        )

    def version(self, connection: Connection) -> int | None:
        """That of the waiting file is the one that it will get."""
        if not self.waiting:
            return self.entry.version if self.entry else None
        document = self.places[0].document or ""
        record = documents.records(connection, [document]).get(document)
        return next_version(record, self.entry, self.waiting.parsed.content)


@dataclass(frozen=True)
class Expected:
    """What a writer has seen. A change is refused if that is no longer so."""

    release: str | None = None
    version: int | None = None
    parse: str | None = None
    revision: str | None = None

    def check_release(self, active: Release | None) -> None:
        if self.release is not None and number_of(self.release) != (active and active.number):
            now = active.name if active else "none"
            raise ConflictError(
                f"The active release is {now} now, and not {self.release}. Look at it again.",
                "release-changed",
                release=now,
            )

    def check_revision(self, active: Release | None, target: Target) -> None:
        listing = active.listings.get(target.entry.id) if active and target.entry else None
        if self.revision is not None and self.revision != (listing and revision_of(listing.entry, listing.readers)):
            raise ConflictError(
                f"The file, facts or collections of {target.name} have changed meanwhile. Look at it again.",
                "revision-changed",
                name=target.name,
            )

    def check(self, connection: Connection, target: Target) -> None:
        if self.version is not None and self.version != (version := target.version(connection)):
            raise ConflictError(
                f"{target.name} has version {version} now, and not {self.version}. Look at it again.",
                "version-changed",
                name=target.name,
                version=version or 0,
            )
        if self.parse is not None and self.parse != target.under_review().content.parse:
            raise ConflictError(
                f"{target.name} has been replaced or parsed again meanwhile. Look at it again.",
                "parse-changed",
                name=target.name,
            )


def revision_of(entry: Entry, readers: Iterable[str]) -> str:
    """It changes with a document's file, facts or collections, and not with any other document."""
    return digest(entry.content.sha256, entry.facts, sorted(readers))[:16]


def find_target(
    connection: Connection, principal: Principal, active: Release | None, given: str, *, or_gone: bool = False
) -> Target:
    """With `or_gone`, a name that nothing else has may be that of a document that was removed or is absent."""
    listings = active.listings if active else {}
    if (listing := listings.get(given)) and principal.may_read(listing.readers):
        return Target(listing.entry, list(places.at(connection, documents=[given]).values()), None)

    published = [listings[document].entry for document in principal.readable(active)] if active else []
    unsettled = [
        Unpublished.of(place, names.handle(principal, place.path))
        for place in places.unsettled(connection)
        if principal.may_read(place.collections)
    ]
    candidates: list[Entry | Unpublished] = [*published, *unsettled]
    found = names.called(given, principal, candidates)
    if or_gone and not found:
        found += names.called(given, principal, _gone(connection, principal, given))
    # A document's published version and its next one are one thing.
    distinct = {item.id if isinstance(item, Entry) else item.place.document or item.id: item for item in found[::-1]}
    if not distinct:
        raise names.not_found(given, "the active release")
    if len(distinct) > 1:
        raise names.ambiguous(given, principal, list(distinct.values()))
    (key,) = distinct
    entry = listing.entry if (listing := listings.get(key)) and principal.may_read(listing.readers) else None
    meant = [item.place for item in found if isinstance(item, Unpublished)]
    queued = [file for file in waiting.at(connection, (p.path for p in meant)).values() if file.state == "waiting"]
    if len(queued) > 1:
        raise names.ambiguous(given, principal, [item for item in found if isinstance(item, Unpublished)])
    if queued:
        return Target(entry, [place for place in meant if place.path == queued[0].path], queued[0])
    own = list(places.at(connection, documents=[key]).values()) or meant
    by_path = [place for place in own if principal.unrestricted and names.is_path_of(given, place.path)]
    return Target(entry, by_path if by_path and entry and given != entry.name else own, None)


def _gone(connection: Connection, principal: Principal, given: str) -> list[Unpublished]:
    return [
        Unpublished.of(place, place.document or names.handle(principal, place.path))
        for place in places.called(connection, names.as_stored(given))
        if principal.may_read(place.collections)
    ]
