"""Publishing and switching releases."""

from collections.abc import Callable, Sequence
from itertools import chain

from psycopg.types.json import Jsonb

from ibid.base.core import DEFAULT_COLLECTION, fact_key, find_entry, is_path_of, writes
from ibid.base.searching import Searching
from ibid.catalog.manifest import Addition, Config, Entries, Entry, without_paths
from ibid.catalog.releases import Publisher, Release, ReleaseInfo, active_number, list_releases, number_of, publishing
from ibid.document import Data, Facts
from ibid.errors import NotFoundError, UsageError
from ibid.index.chunks import CHUNKER_VERSION
from ibid.index.indexer import Indexer
from ibid.meaning.vocabulary import Vocabulary, load_vocabulary
from ibid.models.profiles import Profile, profile_named
from ibid.search.results import DocumentRef
from ibid.settings import Progress, silently
from ibid.store.database import Connection, run
from ibid.text import printable
from ibid.text.terms import ANALYSER_VERSION

MAX_FACTS = 4000  # characters; every hit repeats them

Change = Callable[[Entries, Publisher], Entries]


class Published(Data):
    release: str | None  # the active release, or the one that was built and refused
    changed: bool
    embedded: int = 0  # windows of text that had no vector yet
    refused: str | None = None  # why it was not activated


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


def clean_facts(facts: Facts) -> Facts:
    cleaned = {fact_key(printable(key)): value for key, value in facts.items()}
    if reserved := {"", "id", "name", "format"} & set(cleaned):
        raise UsageError(f"{min(reserved)!r} cannot be set. Facts are written KEY=VALUE, such as year=2024.")
    if len(str(cleaned)) > MAX_FACTS:
        raise UsageError(f"A document's facts may have {MAX_FACTS:,} characters. Shorten them.")
    return {
        key: printable(value) if isinstance(value, str) else list(map(printable, value))
        for key, value in cleaned.items()
    }


class Releasing(Searching):
    def releases(self) -> list[ReleaseInfo]:
        with self._database.connection() as connection:
            found = list_releases(connection)
        if self._collections is None:
            return found
        counts = dict(self._database.run("documents_in_collections", collections=list(self._collections)))
        return [
            r.model_copy(update={"hash": "", "note": "", "documents": counts.get(number_of(r.name), 0)}) for r in found
        ]

    def activate(self, release: str) -> str:
        wanted = self._release(release)
        self._view(wanted)  # a release that cannot be opened must not become the active one
        with publishing(self._database, self._load_release) as publisher:
            publisher.activate(wanted.number)
            self._audit(publisher.connection, "activate", wanted.name)
        return wanted.name

    def rollback(self) -> str:
        """Go back to the release that was active before this one."""
        with publishing(self._database, self._load_release) as publisher:
            active = f"r{publisher.roll_back()}"
            self._audit(publisher.connection, "rollback", f"to {active}")
        return active

    def diff(self, before: str, after: str) -> Diff:
        a, b = self._release(before), self._release(after)
        old, new = ({entry.id: entry for entry in self._visible(release)} for release in (a, b))
        return Diff(
            before=a.name,
            after=b.name,
            added=[DocumentRef.of(entry) for name, entry in new.items() if name not in old],
            removed=[DocumentRef.of(entry) for name, entry in old.items() if name not in new],
            changed=[
                Difference(
                    before=DocumentRef.of(entry), after=DocumentRef.of(new[name]), what=_differences(entry, new[name])
                )
                for name, entry in old.items()
                if name in new and new[name] != entry
            ],
            settings=[name for name, value in a.config if value != getattr(b.config, name)],
        )

    def remove(self, documents: str | Sequence[str]) -> Published:
        """By id or name a document goes; by one of its several paths, only that path does."""
        names = [documents] if isinstance(documents, str) else list(documents)

        def change(entries: Entries, publisher: Publisher) -> Entries:
            visible = self._visible(publisher.active) if publisher.active else []
            paths = {path for name in names for path in self._paths_called(name, visible, publisher.connection)}
            run(publisher.connection, "clear_pending", paths=list(paths))
            run(publisher.connection, "cancel_jobs_at", paths=list(paths))
            self._audit(publisher.connection, "remove", ", ".join(sorted(paths)))
            return without_paths(entries, paths)

        return self._publish(change, f"remove {len(names)} document(s)")

    def set_facts(self, document: str, facts: Facts) -> Published:
        """Override facts; an empty value removes one. `collection` moves the document, in every release at once."""
        facts = clean_facts(facts)
        collections = facts.pop("collection", None)

        def change(entries: Entries, publisher: Publisher) -> Entries:
            entry = self._entry(document, publisher.active or self._release(None))
            self._check_may_change(self._collections_today()[entry.id])
            self._audit(publisher.connection, "set", f"{entry.id} {facts} collections={collections}")
            if collections is not None:
                names = [collections] if isinstance(collections, str) else collections
                self._check_may_change(names)
                run(
                    publisher.connection,
                    "save_document",
                    id=entry.id,
                    collections=sorted(set(filter(None, names))) or [DEFAULT_COLLECTION],
                )
            return entries | {entry.id: entry.model_copy(update={"set_facts": clean_facts(entry.set_facts | facts)})}

        return self._publish(change, "set facts")

    def _paths_called(self, name: str, entries: list[Entry], connection: Connection) -> list[str]:
        """The paths of a published document, with its uploads under way, or else those of files that still wait."""
        uploads = run(connection, "unfinished_jobs", collections=self._collections and list(self._collections))
        try:
            entry = find_entry(name, entries, "the active release", paths=self._collections is None)
        except NotFoundError:
            waiting = [addition for _, addition in self._pending(connection) if is_path_of(name, addition.path)]
            found = [addition.path for addition in waiting] + [path for path, _ in uploads if is_path_of(name, path)]
            if not found:
                raise
            published = active.entries.values() if (active := self._active()) else ()
            touched: list[Entry | Addition] = [*waiting, *(e for e in published if not set(found).isdisjoint(e.paths))]
            self._check_may_change(chain(*self._collections_of(touched, connection)))
            return found
        self._check_may_change(self._collections_today()[entry.id])
        one = [path for path in entry.paths if is_path_of(name, path) and name != entry.name]
        return one or [*entry.paths, *(path for path, source in uploads if source == entry.content.sha256)]

    def _pending(self, connection: Connection) -> list[tuple[bool, Addition]]:
        """The files in no release yet, each with whether a gate holds it."""
        waiting = [(held, Addition.model_validate(data)) for held, data in run(connection, "pending")]
        if (own := self._collections) is None or not waiting:
            return waiting
        collections = self._collections_of([addition for _, addition in waiting], connection)
        return [item for item, names in zip(waiting, collections, strict=True) if not own.isdisjoint(names)]

    def _collections_of(self, items: Sequence[Entry | Addition], connection: Connection) -> list[list[str]]:
        """A waiting file is as private as the document whose next version it would be."""
        number, today = active_number(connection), dict(run(connection, "collections"))
        entries = self._load_release(number).entries.values() if number else ()
        holders = {key: entry.id for entry in entries for key in (*entry.paths, entry.content.identity)}

        def of(item: Addition) -> list[str]:
            former = {holders[key] for key in (item.path, item.content.identity) if key in holders}
            kept = [] if item.exclusive and item.collections else [name for entry in former for name in today[entry]]
            return [*item.collections, *kept] or [DEFAULT_COLLECTION]

        return [today[item.id] if isinstance(item, Entry) else of(item) for item in items]

    def _set_aside(self, connection: Connection, addition: Addition) -> None:
        data = Jsonb(addition.model_dump(mode="json"))
        run(connection, "save_pending", path=addition.path, held=bool(addition.content.holds), data=data)

    def _newly_set_profile(self, active: Release) -> str | None:
        differs = "profile" in self.settings.model_fields_set and self.settings.profile != active.config.profile.name
        return self.settings.profile if differs else None

    def _config(self, active: Release | None, profile: Profile | None = None, *, renew: bool = False) -> Config:
        """A release keeps its predecessor's models and vocabulary, unless it is built anew."""
        if active and not renew:
            return active.config.model_copy(update={"chunker": CHUNKER_VERSION, "analyser": ANALYSER_VERSION})
        vocabulary = self._vocabulary_today(active)
        return Config(
            profile=profile
            or (active.config.profile if active else profile_named(self.settings.profile, self.settings)),
            chunker=CHUNKER_VERSION,
            analyser=ANALYSER_VERSION,
            labels=vocabulary.labels_hash,
            vocabulary=self._blobs.put(vocabulary.model_dump_json().encode()),
        )

    def _vocabulary_today(self, active: Release | None) -> Vocabulary:
        """A folder that has only joined the base lacks its glossary and labels, and must not drop them."""
        has_own = any((self.folder / name).exists() for name in ("glossary.toml", "labels.toml"))
        if active and self._home.joined and not has_own:
            return self._vocabulary(active.config)
        return load_vocabulary(self.folder)

    def _indexer(self, config: Config, progress: Progress) -> Indexer:
        vocabulary, helpers = self._vocabulary(config), None if config.profile.embedder.url else self._ray
        return Indexer(self._database, self._models, config, vocabulary, self._read_canonical, progress, helpers)

    @writes
    def _publish(
        self, change: Change, note: str, *, config: Config | None = None, progress: Progress = silently
    ) -> Published:
        """Apply a change to whatever release is active under the lock. Index first, so that it is held briefly."""
        with publishing(self._database, self._load_release) as publisher:
            active = publisher.active
            entries = change(dict(active.entries) if active else {}, publisher)
            if not active and not entries:
                return Published(release=None, changed=False)
            config = config or self._config(active)
            indexer = self._indexer(config, progress)
            same_index = active and (active.config.chunk_set(""), active.config.profile.embedder.key) == (
                config.chunk_set(""),
                config.profile.embedder.key,
            )
            known = (
                {entry.content.canonical: active.chunk_sets[name] for name, entry in active.entries.items()}
                if active and same_index
                else {}
            )
            known |= indexer.ensure({entry.content.canonical for entry in entries.values()} - set(known))
            draft = publisher.draft(config, entries, known)
            if active and draft.hash == active.hash:
                return Published(release=active.name, changed=False)
            refused = self._refusal(draft, active)
            number = publisher.save(draft, note)
            self._audit(publisher.connection, "build" if refused else "publish", f"r{number}: {note}")
            if not refused:
                publisher.activate(number)
        return Published(release=f"r{number}", changed=True, embedded=indexer.embedded, refused=refused)

    def _refusal(self, draft: Release, active: Release | None) -> str | None:
        if not (active and self.settings.questions):
            return None
        questions = self.folder / self.settings.questions.expanduser()
        new, old = (self._evaluate(view, questions) for view in (self._new_view(draft), self._view(active)))
        if not new.is_worse_than(old):
            return None
        return (
            f"It scores worse on {questions.name} than {active.name} (hit@5 {new.hit_at_5:.2f} against "
            f"{old.hit_at_5:.2f}, "
            f"MRR {new.mrr:.2f} against {old.mrr:.2f}). Compare them with `ibid eval --against`, or use `ibid "
            "release activate`."
        )


def _differences(old: Entry, new: Entry) -> list[str]:
    aspects = {
        "file": old.content.sha256 != new.content.sha256,
        "parse": old.content.sha256 == new.content.sha256 and old.content.parse != new.content.parse,
        "review": old.content.parse == new.content.parse and old.content.canonical != new.content.canonical,
        "paths": old.paths != new.paths,
        "facts": old.facts != new.facts,
    }
    return [aspect for aspect, differs in aspects.items() if differs]
