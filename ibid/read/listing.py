"""Which documents and releases there are, and what differs between two releases."""

from datetime import datetime

from ibid.catalog import releases, state
from ibid.catalog.manifest import Config, DocumentRef, Entry
from ibid.document import Data, Document
from ibid.read import answers
from ibid.read.answers import json_size, page_of
from ibid.read.operations import Budget, Doc, Offset, ReleaseName, Where, operation
from ibid.read.reader import Reader, Readers


class ReleaseInfo(Data):
    name: str
    hash: str
    active: bool
    created_at: datetime
    note: str
    documents: int
    config: Config


class Difference(Data):
    before: DocumentRef
    after: DocumentRef
    what: list[str]


class Diff(Data):
    before: str
    after: str
    added: list[DocumentRef]
    removed: list[DocumentRef]
    changed: list[Difference]
    settings: list[str]


@operation("GET /documents")
def list_documents(
    readers: Readers, *, where: Where = None, release: ReleaseName = None, offset: Offset = 0, budget: Budget = None
) -> answers.DocumentList:
    """See which documents there are, with their ids and the facts that `where` can filter on."""
    if not (reader := readers.at(release) if release else readers.active()):
        return answers.DocumentList(release=None, documents=[])
    entries = sorted(map(reader.entry, reader.filters.matching(where or {})), key=lambda entry: (entry.name, entry.id))
    listed = [document_info(readers, reader, entry) for entry in entries]
    documents, more = page_of(listed, offset, budget, json_size)
    note = reader.filters.why_none(where) if where and not entries else None
    return answers.DocumentList(release=reader.name, documents=documents, next_offset=more, note=note)


def document_info(readers: Readers, reader: Reader, entry: Entry) -> answers.DocumentInfo:
    return answers.DocumentInfo(
        **dict(DocumentRef.of(entry)),
        format=entry.content.format,
        pages=entry.content.pages,
        paths=entry.paths if readers.principal.unrestricted else [],
        collections=reader.collections(entry),
        parser=entry.content.parser,
        warnings=entry.content.warnings,
    )


@operation("GET /organisations", for_agents=False)
def list_organisations(readers: Readers, *, release: ReleaseName = None) -> list[str]:
    """Whose documents there are. A company that has several spellings is listed once."""
    reader = readers.at(release) if release else readers.active()
    return list(dict.fromkeys(one.name for one in reader.organisations.all if one.is_stated)) if reader else []


@operation("GET /documents/{document}", for_agents=False)
def get_document(readers: Readers, document: Doc, *, release: ReleaseName = None) -> Document:
    """The whole canonical document. It can have megabytes."""
    return readers.at(release).open(document)[1]


@operation("GET /releases", for_agents=False)
def list_releases(readers: Readers) -> list[ReleaseInfo]:
    """All the releases that are kept."""
    own = readers.principal.collections
    with readers.home.database.snapshot() as connection:
        kept, active = releases.headers(connection), state.read(connection).active
        sizes = None if own is None else releases.sizes_within(connection, own)
    return [
        ReleaseInfo(
            name=f"r{release.number}",
            hash=release.hash if sizes is None else "",
            active=release.number == active,
            created_at=release.created_at,
            note=release.note if sizes is None else "",
            documents=release.documents if sizes is None else sizes[release.number],
            config=release.config,
        )
        for release in kept
    ]


@operation("GET /releases/{before}/diff/{after}", for_agents=False)
def diff_releases(readers: Readers, before: str, after: str) -> Diff:
    """What changed from one release to another."""
    first, second = readers.at(before), readers.at(after)
    old, new = ({document: reader.entry(document) for document in sorted(reader.ids)} for reader in (first, second))

    def differing(was: Entry, now: Entry) -> list[str]:
        return aspects(was, now, is_moved=first.collections(was) != second.collections(now))

    return Diff(
        before=first.name,
        after=second.name,
        added=[DocumentRef.of(entry) for document, entry in new.items() if document not in old],
        removed=[DocumentRef.of(entry) for document, entry in old.items() if document not in new],
        changed=[
            Difference(before=DocumentRef.of(entry), after=DocumentRef.of(new[document]), what=what)
            for document, entry in old.items()
            if document in new and (what := differing(entry, new[document]))
        ],
        settings=[name for name, value in first.config if value != getattr(second.config, name)],
    )


def aspects(was: Entry, now: Entry, *, is_moved: bool) -> list[str]:
    """In what two listings of a document differ."""
    a, b = was.content, now.content
    differs = {
        "file": a.sha256 != b.sha256,
        "parse": a.sha256 == b.sha256 and a.parse != b.parse,
        "review": a.parse == b.parse and a.canonical != b.canonical,
        "paths": was.paths != now.paths,
        "facts": was.facts != now.facts,
        "collections": is_moved,
    }
    return [aspect for aspect in differs if differs[aspect]]
