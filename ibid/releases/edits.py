"""Setting facts and collections, and removing documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ibid.access.placing import BY_PERSON, Naming, clean_facts
from ibid.catalog import audit, jobs, releases
from ibid.catalog.manifest import Parsed
from ibid.catalog.places import FilePlace
from ibid.errors import ConflictError, UsageError
from ibid.releases import versions
from ibid.releases.draft import REFUSED, Change, Draft
from ibid.releases.targets import Expected, Target, find_target


@dataclass(frozen=True)
class SetFacts(Change):
    document: str
    naming: Naming
    names_no_collection: bool  # though it was asked to set them
    expected: Expected

    @property
    def note(self) -> str:
        return "set facts"

    def apply(self, draft: Draft) -> None:
        target = find_target(draft.connection, draft.principal, draft.active, self.document, or_gone=True)
        for place in target.places:
            versions.require_write(draft, place)
        if self.naming.collections or self.names_no_collection:
            draft.principal.require_write(self.naming.collections)
        self.expected.check(draft.connection, replace(target, waiting=None) if target.entry else target)
        self.expected.check_revision(draft.active, target)
        if self.names_no_collection:
            draft.notes.append(f"No collection was named, so {target.name} stays in those that it has.")

        is_one_of_its_paths = len(target.places) < len(draft.places_of(target.places[0].document))
        if is_one_of_its_paths and target.places[0].collections is None and not self.naming.collections:
            raise UsageError(
                f"{target.name} has several paths and collections, so all their readers would see that. "
                "Name this path's collection too, with collection=C.",
                "unplaced",
                name=target.name,
            )
        if target.entry and not is_one_of_its_paths:
            self._set_published(draft, target.entry.id)
        else:
            self._set_at_place(draft, target)
        for place in target.places:
            self._release_if_placed(draft, place)
        self._log_facts(draft, target)

    def _placed(self, place: FilePlace) -> FilePlace:
        return place.but(collections=named, chosen=True, file_for=None) if (named := self.naming.collections) else place

    def _set_published(self, draft: Draft, document: str) -> None:
        listed = draft.listed(document)
        assert listed
        facts = clean_facts(listed.entry.set_facts | self.naming.facts)
        entry = listed.entry.model_copy(update={"set_facts": facts})
        draft.put(entry, self.naming.collections or listed.readers, BY_PERSON)
        was_unplaced = any(place.collections is None for place in draft.places_of(entry.id))
        for place in draft.places_of(entry.id):
            has_own_readers = (draft.queued_at(place.path) or place.failure) and place.collections not in (
                None,
                sorted(listed.readers),
            )
            if not (has_own_readers and self._only_restores(draft, document)):
                place = self._placed(place)
                if has_own_readers and self.naming.collections:
                    draft.note_next_version(place)
            # What was given with a waiting version must not override these facts later.
            draft.keep(place.but(facts={k: value for k, value in place.facts.items() if k not in self.naming.facts}))
        if was_unplaced:
            versions.relabel(draft, entry.id)

    def _only_restores(self, draft: Draft, document: str) -> bool:
        """Giving the published version back to its readers says nothing about a next one that has others."""
        assert draft.active
        former = releases.first_readers(draft.connection, draft.active.number, document)
        return self.document == document and set(self.naming.collections) <= set(former)

    def _set_at_place(self, draft: Draft, target: Target) -> None:
        for place in target.places:
            place = draft.keep(self._placed(place).but(facts=clean_facts(place.facts | self.naming.facts)))
            if target.entry and not target.waiting:
                parsed = Parsed(name=place.name, content=target.entry.content)
                versions.publish_version(draft, place, parsed, BY_PERSON)
            elif self.naming.collections and place.kept and place.document and not draft.waiting_at(place.path):
                draft.give(place.kept, self.naming.collections, BY_PERSON)  # for when it comes back
            elif self.naming.collections:
                versions.narrow(draft, place, BY_PERSON)

    def _release_if_placed(self, draft: Draft, before: FilePlace) -> None:
        """A file that was held only since nobody had said whom it is for."""
        place, queued = draft.place(before.path), draft.queued_at(before.path)
        if before.collections is None and place and queued and not versions.is_held(place, queued.parsed):
            versions.admit(draft, place, queued.parsed, BY_PERSON)

    def _log_facts(self, draft: Draft, target: Target) -> None:
        place = draft.place(target.places[0].path)
        if self.naming.facts and place and place.document:
            audit.record_facts(draft.connection, draft.principal.name, place.document, self.naming.facts)
        elif self.naming.facts:  # without an id, a purge could not find the values
            draft.audit("set", f"{target.name}: {', '.join(self.naming.facts)}")


@dataclass(frozen=True)
class Remove(Change):
    documents: Sequence[str]
    expected: Expected

    @property
    def note(self) -> str:
        return f"remove {len(self.documents)} document(s)"

    def apply(self, draft: Draft) -> None:
        targets = [find_target(draft.connection, draft.principal, draft.active, name) for name in self.documents]
        for target in targets:
            self.expected.check(draft.connection, target)
            for place in target.places:
                versions.require_write(draft, place)
            self.expected.check_revision(draft.active, target)
        for target in targets:
            if target.waiting and (published := draft.listed(target.places[0].document)):
                _discard_waiting(draft, target.places[0])
                draft.notes.append(
                    f"Only the waiting version of {target.name} was removed. The published one stays; to remove "
                    f"that too, name {published.entry.id}."
                )
            else:
                withhold(draft, [place.path for place in target.places])


@dataclass(frozen=True)
class Discard(Change):
    """Unlike a removal by name, it never takes out a file that somebody has published meanwhile."""

    document: str
    expected: Expected

    @property
    def note(self) -> str:
        return "discard"

    def apply(self, draft: Draft) -> None:
        target = find_target(draft.connection, draft.principal, draft.active, self.document)
        if not target.waiting:
            raise ConflictError(
                f"No file of {target.name} waits, so nothing was discarded.", "not-waiting", name=target.name
            )
        Remove([self.document], self.expected).apply(draft)


def withhold(draft: Draft, paths: Sequence[str]) -> None:
    """Take out all that has come from these places. The same bytes do not come in again by themselves."""
    for place in filter(None, map(draft.place, paths)):
        draft.set_waiting(place.path, None)
        # A failed file's bytes were never taken, so it is known by its stamp.
        seen = None if place.failure and place.stamp else place.seen
        versions.withdraw(draft, versions.give_up(draft, place).but(withheld=True, seen=seen, failure=None))
    jobs.cancel_at(draft.connection, paths)
    draft.audit("remove", ", ".join(paths))


def _discard_waiting(draft: Draft, place: FilePlace) -> None:
    draft.set_waiting(place.path, None)
    versions.give_up(draft, place.but(failure=None) if place.failure == REFUSED else place)
    draft.audit("remove", f"the waiting version of {place.path}")
