"""What a release is: a list of documents, and the pinned means by which they were indexed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count
from pathlib import PurePath

from ibid.document import Data, Facts, Parser, digest
from ibid.models.profiles import Profile

MANIFEST_FORMAT = 1


class Content(Data):
    """A file as it was parsed."""

    sha256: str
    format: str
    canonical: str
    parse: str  # the hash of all that went into the parse; corrections change `canonical` and not this
    parser: Parser | None = None
    asked: dict[str, list[str] | str | None] | None = None  # the parsers and tier that it was asked of
    layout: str | None = None  # or the blob with the saved MinerU output that it was laid out by
    stages: str
    pages: int
    page_range: tuple[int, ...] | None = None
    holds: int = 0
    warnings: int = 0
    reviews: int = 0  # corrections and accepted findings
    realm: str | None = None

    @property
    def identity(self) -> str:
        """The same bytes are one document, except that a restricted token's upload must not reveal its twin."""
        return self.sha256 + (self.realm or "")


class Entry(Data):
    id: str
    name: str
    paths: list[str]
    version: int
    content: Content
    read_facts: Facts
    set_facts: Facts = {}

    @property
    def facts(self) -> Facts:
        """A fact that is set to nothing is gone."""
        return {key: value for key, value in (self.read_facts | self.set_facts).items() if value}


class Addition(Data):
    path: str
    name: str
    content: Content
    read_facts: Facts
    set_facts: Facts = {}
    collections: list[str] = []
    exclusive: bool = False  # as a rule's collections are: the document leaves its others


class Config(Data):
    format: int = MANIFEST_FORMAT
    profile: Profile
    chunker: int
    analyser: int
    labels: str  # the hash of the rules that label chunks
    vocabulary: str  # the blob with those rules and the glossary

    def chunk_set(self, canonical: str) -> str:
        return digest(canonical, self.chunker, self.analyser, self.labels)


Entries = dict[str, Entry]


def manifest_hash(config: Config, entry_hashes: Iterable[str]) -> str:
    return digest(config, sorted(entry_hashes))


def with_additions(
    entries: Mapping[str, Entry],
    additions: Iterable[Addition],
    latest: Callable[[str], Entry | None],
    gone: Collection[str] = (),
) -> Entries:
    """The entries after these files are added. `latest` gives a document's last version in any release.

    The same bytes are one document, whatever their paths. New bytes at a path are the next version of the
    document that was there, unless that lives on under another path.
    """
    # A document without paths stays until the end, so that a file that has moved finds it.
    vanished = set(gone)
    entries = {name: _without(entry, vanished) for name, entry in entries.items()}
    by_path = {addition.path: addition for addition in additions}
    owner = {path: entry for entry in entries.values() for path in entry.paths if path in by_path}
    arriving: dict[str, list[Addition]] = defaultdict(list)
    for addition in by_path.values():
        arriving[addition.content.identity].append(addition)

    result = dict(entries)
    for entry in owner.values():
        kept = [
            path
            for path in entry.paths
            if path not in by_path or by_path[path].content.identity == entry.content.identity
        ]
        result[entry.id] = entry.model_copy(update={"paths": kept})
    holder = {entry.content.identity: entry.id for entry in result.values()}
    for identity, group in arriving.items():
        vacated = (result[owner[a.path].id] for a in group if a.path in owner)
        heir = next((entry for entry in vacated if not entry.paths and entry.content.identity not in arriving), None)
        old = result[holder[identity]] if identity in holder else heir
        name = old.id if old else _new_id(identity, result, latest)
        result[name] = _next_entry(name, old, group, latest(name))
    return {name: entry for name, entry in result.items() if entry.paths}


def _new_id(identity: str, taken: Mapping[str, Entry], latest: Callable[[str], Entry | None]) -> str:
    """A file that was removed and comes back gets its id again. No other file ever does."""
    candidates = ("d" + digest(identity, attempt)[:10] for attempt in count())
    return next(
        name
        for name in candidates
        if name not in taken and ((last := latest(name)) is None or last.content.identity == identity)
    )


def _next_entry(name: str, old: Entry | None, group: list[Addition], last: Entry | None) -> Entry:
    first = group[0]
    same_bytes = old is not None and old.content.identity == first.content.identity
    if old and same_bytes:
        version = old.version
    else:
        version = last.version + (last.content.identity != first.content.identity) if last else 1
    kept = old if old and old.paths else None
    unchanged = old is not None and old.content == first.content
    named = next((addition for addition in group if not kept or addition.name == kept.name), None)
    return Entry(
        id=name,
        name=kept.name if kept else first.name,
        paths=list(dict.fromkeys([*(old.paths if old else []), *(addition.path for addition in group)])),
        version=version,
        content=first.content,
        read_facts=kept.read_facts if kept and (unchanged or not named) else (named or first).read_facts,
        set_facts=(old.set_facts if old else {})
        | {key: value for addition in group for key, value in addition.set_facts.items()},
    )


def without_paths(entries: Mapping[str, Entry], paths: set[str]) -> Entries:
    """A document goes when its last path does."""
    return {name: kept for name, entry in entries.items() if (kept := _without(entry, paths)).paths}


def _without(entry: Entry, paths: set[str]) -> Entry:
    kept = [path for path in entry.paths if path not in paths]
    if kept == entry.paths:
        return entry
    names = [PurePath(path).name for path in kept if "://" not in path]
    return entry.model_copy(
        update={"paths": kept, "name": entry.name if entry.name in names or not names else names[0]}
    )
