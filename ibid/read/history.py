"""Who has changed what: the files of each release, and the versions of a document."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Annotated, NamedTuple

from pydantic import Field

from ibid.access import names
from ibid.access.policy import Principal
from ibid.catalog import places, releases, state, waiting
from ibid.catalog.manifest import DocumentRef, Entry
from ibid.catalog.releases import Header, Row
from ibid.document import Data
from ibid.read.answers import Paged
from ibid.read.listing import aspects
from ibid.read.operations import Doc, Offset, operation
from ibid.read.reader import Readers
from ibid.releases.targets import revision_of

FILES_NAMED = 20  # of each release; its diff has them all


class ChangedFile(Data):
    document: str
    name: str
    version: int
    what: list[str] = Field(description="added, removed, or what a diff says")


class ReleaseChanges(Data):
    name: str
    parent: str | None = Field(description="The kept release that it was made from")
    active: bool
    created_at: datetime
    author: str | None = Field(description="Null where it has changed nothing that the caller reads")
    files: list[ChangedFile] = Field(description=f"The first {FILES_NAMED}")
    file_count: int


class History(Paged):
    releases: list[ReleaseChanges]
    active: str | None
    rollback_to: str | None


class Version(Data):
    version: int
    name: str
    pages: int
    release: str = Field(description="The newest that lists it anew, which has its last corrections")
    created_at: datetime = Field(description="Of the first kept release that has it")
    author: str | None


class Versions(Data):
    document: DocumentRef
    collections: list[str]
    set_facts: list[str] = Field(description="The facts that a person has set")
    may_change: bool
    revision: str | None = Field(description="For `expected_revision`; null for those who may not change it")
    versions: list[Version] = Field(description="Those that are kept, the newest first")
    waiting: str | None = Field(description="If a next version waits: what the review routes take as its `document`")


class _Step(NamedTuple):
    """What a release does to a document, as far as the principal reads it."""

    before: Row | None
    after: Row | None


@operation("GET /history", for_agents=False)
def get_history(readers: Readers, *, offset: Offset = 0, limit: Annotated[int, Field(ge=1, le=200)] = 30) -> History:
    """The kept releases, the newest first, each with its author and the files that it has changed."""
    principal = readers.principal
    with readers.home.database.snapshot() as connection:
        kept = releases.headers(connection)[::-1]
        shown = kept[offset : offset + limit]
        rows = releases.rows_around(connection, [release.number for release in shown])
        parents = {release.number: release.parent for release in kept}
        steps = {release.number: list(_steps(release.number, parents, rows, principal)) for release in shown}
        named = {row.entry for own in steps.values() for step in own[:FILES_NAMED] for row in step if row}
        entries = releases.entries(connection, named)
        active, before = state.read(connection).active, releases.active_before(connection)

    def described(release: Header) -> ReleaseChanges:
        own = steps[release.number]
        return ReleaseChanges(
            name=f"r{release.number}",
            parent=_name(release.parent),
            active=release.number == active,
            created_at=release.created_at,
            author=release.author if own or principal.unrestricted else None,
            files=sorted((_file(step, entries) for step in own[:FILES_NAMED]), key=lambda file: file.name),
            file_count=len(own),
        )

    return History(
        releases=list(map(described, shown)),
        active=_name(active),
        rollback_to=_name(before),
        next_offset=offset + limit if offset + limit < len(kept) else None,
    )


@operation("GET /documents/{document}/versions", for_agents=False)
def list_versions(readers: Readers, document: Doc) -> Versions:
    """A document's versions, and what the caller needs to know in order to change it."""
    principal, reader = readers.principal, readers.at(None)
    entry = reader.entry(document)
    with readers.home.database.snapshot() as connection:
        listings = [one for one in releases.versions_of(connection, entry.id) if principal.may_read(one.readers)]
        headers = {release.number: release for release in releases.headers(connection)}
        own = places.at(connection, documents=[entry.id])
        queued = [path for path, file in waiting.at(connection, own).items() if file.state == "waiting"]
    first = {one.entry.version: headers[one.release] for one in listings}
    last = {one.entry.version: one for one in reversed(listings)}
    its_readers = reader.readers_of(entry)
    may_change = principal.scope != "read" and all(principal.may_change(place, its_readers) for place in own.values())
    may_change = may_change and bool(own)  # a base that is fed by bundles has no places
    return Versions(
        document=DocumentRef.of(entry),
        collections=reader.collections(entry),
        set_facts=sorted(key for key, value in entry.set_facts.items() if value),
        may_change=may_change,
        revision=revision_of(entry, its_readers) if may_change else None,
        versions=[
            Version(
                version=version,
                name=last[version].entry.name,
                pages=last[version].entry.content.pages,
                release=f"r{last[version].release}",
                created_at=first[version].created_at,
                author=first[version].author,
            )
            for version in sorted(last, reverse=True)
        ],
        waiting=next((names.handle(principal, p) for p in queued if principal.may_read(own[p].collections)), None),
    )


def _steps(
    number: int, parents: Mapping[int, int | None], rows: Mapping[int, Mapping[str, Row | None]], principal: Principal
) -> Iterator[_Step]:
    def as_read(row: Row | None) -> Row | None:
        return Row(row.entry, principal.known(row.readers)) if row and principal.may_read(row.readers) else None

    own = rows.get(number, {})
    before: dict[str, Row | None] = {}
    ancestor = parents[number]
    while ancestor is not None and len(before) < len(own):
        earlier = rows.get(ancestor, {})
        before = {document: earlier[document] for document in own.keys() & earlier.keys()} | before
        ancestor = parents[ancestor]
    steps = (_Step(as_read(before.get(document)), as_read(own[document])) for document in sorted(own))
    return (step for step in steps if step.before != step.after)


def _file(step: _Step, entries: Mapping[int, Entry]) -> ChangedFile:
    entry = entries[next(row for row in (step.after, step.before) if row).entry]
    if step.before and step.after:
        what = aspects(entries[step.before.entry], entry, is_moved=step.before.readers != step.after.readers)
    else:
        what = ["added" if step.after else "removed"]
    return ChangedFile(document=entry.id, name=entry.name, version=entry.version, what=what)


def _name(number: int | None) -> str | None:
    return None if number is None else f"r{number}"
