"""Bringing parsed files into a release, with what people have decided about their earlier parses."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ibid.base.core import DEFAULT_COLLECTION, writes
from ibid.base.releasing import Published, Releasing
from ibid.catalog.manifest import Addition, Config, Content, Entries, Entry, with_additions
from ibid.catalog.releases import Publisher
from ibid.document import Document
from ibid.errors import UsageError
from ibid.ingest.review import carry_over
from ibid.models.profiles import profile_named
from ibid.settings import Progress, silently
from ibid.store.database import run


class Merging(Releasing):
    @writes
    def build(self, profile: str | None = None, *, progress: Progress = silently) -> Published:
        """Publish what is staged, with today's glossary and labels, and with other models if a profile is named."""
        active = self._active()
        profile = profile or (self._newly_set_profile(active) if active else None)
        config = self._config(active, profile_named(profile, self.settings) if profile else None, renew=True)
        with self._database.connection() as connection:
            staged = [addition for held, addition in self._pending(connection) if not held]
        if not active and not staged:
            raise UsageError("There is nothing to build a release from. Add a document with `ibid add FILE`.")
        embedded = self._index_ahead(config, [*staged, *(active.entries.values() if active else ())], progress)

        def change(entries: Entries, publisher: Publisher) -> Entries:
            return self._merge(entries, publisher, [a for held, a in self._pending(publisher.connection) if not held])

        published = self._publish(change, "build", config=config, progress=progress)
        return published.model_copy(update={"embedded": published.embedded + embedded})

    def _index_ahead(self, config: Config, items: Sequence[Addition | Entry], progress: Progress) -> int:
        self._models.fetch(config.profile)
        indexer = self._indexer(config, progress)
        indexer.ensure(dict.fromkeys(item.content.canonical for item in items))
        return indexer.embedded

    def _stored(self, document: Document, content: Content) -> Content:
        unsettled = [finding for finding in document.findings if not finding.accepted]
        reviewed = [finding for finding in document.findings if finding.accepted or finding.gate == "correction-lost"]
        return content.model_copy(
            update={
                "canonical": self._blobs.put(document.model_dump_json(exclude_none=True).encode()),
                "holds": len(document.holds),
                "warnings": len(unsettled) - len(document.holds),
                "reviews": len(document.corrections) + len(reviewed),
            }
        )

    def _with_reviews(self, addition: Addition, reviewed: list[Entry], waiting: Addition | None) -> Addition:
        """A new parse takes over what people have corrected and accepted in the one before."""
        new = addition.content
        own = next((e for e in reviewed if e.content.identity == new.identity or addition.path in e.paths), None)
        old = waiting.content if waiting and waiting.content.reviews else own.content if own else None
        if old is None:
            return addition
        if (old.parse, old.parser) == (new.parse, new.parser):
            return addition.model_copy(update={"content": old})
        document = carry_over(self._canonical(old.canonical), self._canonical(new.canonical))
        return addition.model_copy(update={"content": self._stored(document, new)})

    def _merge(
        self, entries: Entries, publisher: Publisher, additions: list[Addition], gone: Collection[str] = ()
    ) -> Entries:
        after = with_additions(entries, additions, publisher.latest, gone)
        today = dict(run(publisher.connection, "collections"))
        holder = {entry.content.identity: entry for entry in after.values()}
        former = {path: entry.id for entry in entries.values() for path in entry.paths}
        arriving = {addition.path for addition in additions}
        wanted: dict[str, set[str]] = defaultdict(set)
        for addition in additions:
            name = holder[addition.content.identity].id
            # Without a collection named, a file stays as private as it, or the file that it replaces, was.
            inherited = today.get(name) or today.get(former.get(addition.path)) or [DEFAULT_COLLECTION]
            leaves = name not in entries or (addition.exclusive and arriving.issuperset(after[name].paths))
            wanted[name] |= {*(addition.collections or inherited), *(() if leaves else today[name])}
        for name, collections in wanted.items():
            if sorted(collections) != today.get(name):
                run(publisher.connection, "save_document", id=name, collections=sorted(collections))
        run(publisher.connection, "clear_pending", paths=[*arriving, *gone])
        return after
