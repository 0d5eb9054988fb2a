"""The change that `add` and `sync` make: files and URLs that have arrived, moved or gone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from ibid.access.placing import BY_PERSON, Folders, Naming, Placed, folder_of, placed
from ibid.access.policy import Principal
from ibid.catalog import jobs, places
from ibid.catalog.documents import in_words
from ibid.catalog.manifest import Parsed
from ibid.catalog.places import FilePlace, Folder, Ruling
from ibid.ingest.sources.files import is_another_file, is_there, stamp_of
from ibid.releases import versions
from ibid.releases.draft import Change, Draft
from ibid.releases.reports import Outcome
from ibid.releases.versions import Earlier

_KEPT_OUT = "it was removed, purged or rolled back, and has not changed since. `ibid add` takes it in."
_OVERRIDDEN = "a person has kept another version of it, and it has not changed since. `ibid add` takes it in."
_OVERTAKEN = "it was changed, moved or removed meanwhile"


@dataclass(frozen=True)
class Arrival:
    path: str
    name: str
    ruling: Ruling
    file: Path | None = None  # none for a URL
    named_itself: bool = True
    sha256: str | None = None
    stamp: str | None = None
    planned: FilePlace | None = None  # its place when the work began; at another path if it has moved
    after_move: bool = False  # it has come where another file has just moved from
    within: list[str] | None = None  # the collections chosen for a file that was moved over this one
    parsed: Parsed | None = None  # none if the base is to keep what it has from there
    failure: str | None = None

    @property
    def origin(self) -> str:
        return self.planned.path if self.planned else self.path

    def is_seen(self, place: FilePlace) -> bool:
        """Whether these are the bytes that were last taken from there, or that a person has turned away."""
        if self.sha256 in place.purged:
            return True
        if place.seen is None:
            return place.withheld and self.stamp is not None and self.stamp == place.stamp
        return self.sha256 == place.seen


@dataclass(frozen=True)
class TakeFiles(Change):
    command: str
    arrivals: Sequence[Arrival]
    naming: Naming = field(default_factory=Naming)
    named_folders: Sequence[str] = ()
    renamed_folders: Mapping[str, str] = field(default_factory=dict)
    gone: Sequence[FilePlace] = ()
    excluded: frozenset[str] = frozenset()  # of those, the paths whose files are there
    publish: bool = True

    @property
    def note(self) -> str:
        return f"{self.command} {len(self.arrivals)} file(s)"

    @property
    def is_explicit(self) -> bool:
        """An `add` takes in even what a person has removed or rolled back."""
        return self.command == "add"

    def folders_after(self, folders: Folders, principal: Principal, last_release: int) -> dict[str, Folder]:
        after = dict(folders)
        for old, new in self.renamed_folders.items():
            if _given(folder_of(old, folders)) == _given(folder_of(new, folders)):  # or it has moved among others
                for folder in (folder for folder in folders.values() if PurePath(folder.path).is_relative_to(old)):
                    path = str(new / PurePath(folder.path).relative_to(old))
                    after.setdefault(path, folder.model_copy(update={"path": path}))
        for path in self.named_folders if self.naming.collections else ():
            for inner in [folder for folder in after.values() if PurePath(folder.path).is_relative_to(path)]:
                principal.require_write(after.pop(inner.path).collections)
            same = path in folders and folders[path].collections == self.naming.collections
            new_one = Folder(path=path, collections=self.naming.collections, after=last_release)
            after[path] = folders[path] if same else new_one
        return after

    def placement(
        self, arrival: Arrival, place: FilePlace | None, earlier: Earlier | None, folders: Folders, principal: Principal
    ) -> Placed:
        if place and earlier:
            place = earlier.for_bytes(place, arrival.sha256, is_seen=arrival.is_seen(place))
        if place and place.collections is None and not arrival.is_seen(place):  # any rule will do for new bytes
            place = place.but(ruled=Ruling(facts=place.ruled.facts))
        found = placed(
            place,
            arrival.path,
            arrival.name,
            self.naming,
            arrival.ruling,
            folders,
            named_itself=arrival.named_itself,
            home=principal.home,
        )
        if found.by:
            found = Placed(found.place.but(file_for=None), found.by)
        elif arrival.within is not None:
            found = _limited(found, arrival.within, "the choice for the file moved over it")
        elif place and place.file_for is not None and (self.is_explicit or not arrival.is_seen(place)):
            found = _limited(found, place.file_for, "the choice for the file on disk")
        if found.by:
            principal.require_write(found.place.collections)
        return found

    def apply(self, draft: Draft) -> None:
        draft.load([path for a in self.arrivals for path in (a.path, a.origin)] + [place.path for place in self.gone])
        folders = self._save_folders(draft)
        moved = _lift_moved(draft, _still_possible(draft, [a for a in self.arrivals if a.origin != a.path]))
        current = [a for a in self.arrivals if a.path in moved or not self._is_overtaken(draft, a)]
        # All are put down before any is taken in, since a document with several paths is named after them.
        placements = [self._put_down(draft, arrival, moved.get(arrival.path), folders) for arrival in current]
        for arrival, (before, by) in zip(current, placements, strict=True):
            draft.files[arrival.path] = replace(self._take(draft, arrival, before, by), placed_by=by)
        if self.naming.collections and self.publish:
            self._place_absent(draft)
        for planned in self.gone:
            place = draft.place(planned.path)
            if place and place.present and (place.path in self.excluded or not is_there(Path(place.path))):
                _take_out(draft, place)

    def _save_folders(self, draft: Draft) -> Folders:
        before = places.folders(draft.connection)
        after = self.folders_after(before, draft.principal, draft.base.last_release)
        changed = [folder for path, folder in after.items() if folder != before.get(path)]
        places.save_folders(draft.connection, changed, before.keys() - after.keys())
        for folder in changed:
            draft.audit("place", f"new files in {folder.path}: {in_words(folder.collections)}")
        return after

    def _place_absent(self, draft: Draft) -> None:
        """What a folder is given also holds for its files that are away."""
        away = [p.path for f in self.named_folders for p in places.under(draft.connection, f).values() if not p.present]
        draft.load(away)
        for place in filter(None, map(draft.place, away)):
            if not place.present and draft.principal.may_write(place.collections):
                place = draft.keep(place.but(collections=self.naming.collections, chosen=False, file_for=None))
                listed = draft.listed(place.document)  # by an upload or a rollback
                if listed and not draft.queued_at(place.path):
                    versions.publish_version(draft, place, Parsed.of(listed.entry), BY_PERSON)
                else:
                    versions.narrow(draft, place, BY_PERSON)

    def _is_overtaken(self, draft: Draft, arrival: Arrival) -> bool:
        """Parsing takes a while, and what has happened at its place since is newer."""
        place, planned = draft.place(arrival.path), arrival.planned
        if arrival.origin == arrival.path and place == planned:
            return False
        if arrival.origin == arrival.path and place and not arrival.after_move:
            others_took_bytes = place.seen != (planned and planned.seen)
            is_still_there = stamp_of(arrival.file) == arrival.stamp if arrival.file else not others_took_bytes
            if place.withheld and not (planned and planned.withheld):
                if is_still_there:  # so that the removal is of these bytes too
                    draft.keep(place.but(seen=arrival.sha256, stamp=arrival.stamp))
            elif is_still_there and (self.is_explicit or not (others_took_bytes and arrival.is_seen(place))):
                return False
        draft.files[arrival.path] = Outcome("skipped", reason=_OVERTAKEN)
        return True

    def _put_down(
        self, draft: Draft, arrival: Arrival, moved: FilePlace | None, folders: Folders
    ) -> tuple[FilePlace | None, str | None]:
        """Record where the file is and whom it is for. Gives its place as it was, and what has chosen just now."""
        before, earlier = moved or draft.place(arrival.path), None
        if before:
            versions.require_write(draft, before)
            earlier = versions.earlier_at(draft, before, arrival.path)
            if arrival.planned and before.ruled != arrival.planned.ruled:  # a later command has read newer rules
                arrival = replace(arrival, ruling=before.ruled)
        is_seen = before is not None and arrival.is_seen(before)
        found = self.placement(arrival, before, earlier, folders, draft.principal)
        place = found.place.but(stamp=arrival.stamp, present=True)
        if moved or ((self.is_explicit or not is_seen) and not arrival.failure):
            place = place.but(name=arrival.name)
        draft.keep(place)
        if before and before.chosen and not (moved or is_seen) and is_another_file(before.stamp, arrival.stamp):
            draft.keep(before.for_former_file())
        if before and not before.present and is_seen:
            _come_back(draft, place, arrival)
        return before, found.by

    def _take(self, draft: Draft, arrival: Arrival, before: FilePlace | None, by: str | None) -> Outcome:
        place, why = draft.place(arrival.path), by or "an earlier choice"
        assert place
        if arrival.failure:
            place = versions.fail(draft, place, before.collections if before else None, arrival.failure, why)
            versions.relabel(draft, place.document)
            return Outcome("failed", reason=arrival.failure, collections=place.collections)
        has_changed = not (before and arrival.is_seen(before))
        if has_changed or self.is_explicit or place.seen:
            place = draft.keep(place.but(seen=arrival.sha256))
        if has_changed or not (place.failure or "").startswith((versions.FAILED_AGAIN, versions.FAILED_UPLOAD)):
            place = draft.keep(place.but(failure=None))
        if arrival.parsed:
            parsed = draft.canonicals.named(arrival.parsed, place.name)
            outcome = versions.admit(draft, place, parsed, why, publish=self.publish)
            if self.publish:
                versions.relabel(draft, place.document)
            return outcome
        other = draft.waiting_at(place.path)
        if has_changed and other and other.state != "released":  # the file is the published version again
            versions.drop_waiting(draft, place)
        outcome = self._keep(draft, place, why)
        if outcome.status == "unchanged" and outcome.document in draft.changed:
            was_listed = draft.active and outcome.document in draft.active.listings
            return replace(outcome, status="updated" if was_listed else "added")
        return outcome

    def _keep(self, draft: Draft, place: FilePlace, why: str) -> Outcome:
        """The bytes stay as they are. The place's path, collections and facts may be new."""
        listed = draft.listed(place.document)
        if listed is None:
            versions.narrow(draft, place, why)
            return Outcome("skipped", reason=_KEPT_OUT if place.withheld else _OVERRIDDEN)
        entry = listed.entry
        has_new_readers = place.collections not in (None, sorted(listed.readers))
        if has_new_readers or (entry.set_facts | place.facts) != entry.set_facts:
            # They are for the version that waits, unless they were named just now for this one.
            is_for_another = draft.queued_at(place.path) and not (self.naming.collections and self.publish)
            if is_for_another:
                versions.narrow(draft, place, why)
            elif place.collections is not None and self.publish:
                return versions.publish_version(draft, place, draft.canonicals.named(Parsed.of(entry), place.name), why)
            else:
                return versions.admit(draft, place, Parsed.of(entry), why, publish=self.publish)
        if self.publish:
            versions.relabel(draft, entry.id)
        if entry.content.sha256 != place.seen and entry.id not in draft.changed:
            return Outcome("skipped", entry.id, reason=_OVERRIDDEN)
        return Outcome("unchanged", entry.id, collections=sorted(listed.readers))


def _limited(found: Placed, within: list[str], by: str) -> Placed:
    place, own = found.place.but(file_for=None), set(found.place.collections or ())
    if own.issubset(within):
        return Placed(place, None)
    return Placed(place.but(collections=sorted(own.intersection(within)), chosen=True), by)


def _given(folder: Folder | None) -> list[str] | None:
    return folder.collections if folder else None


def _still_possible(draft: Draft, moves: Sequence[Arrival]) -> Sequence[Arrival]:
    """Those whose document is still at the old place, and that would overwrite none at the new one."""

    def is_at_origin(arrival: Arrival) -> bool:
        place, planned = draft.place(arrival.origin), arrival.planned
        return bool(place and planned and (place.document, place.seen) == (planned.document, planned.seen))

    def is_taken(path: str) -> bool:
        place = draft.place(path)
        return bool(place and (draft.listed(place.document) or draft.queued_at(path)))

    possible = list(filter(is_at_origin, moves))
    while True:
        leaving = {arrival.origin for arrival in possible}
        free = [arrival for arrival in possible if arrival.path in leaving or not is_taken(arrival.path)]
        if len(free) == len(possible):
            return free
        possible = free


def _lift_moved(draft: Draft, arrivals: Sequence[Arrival]) -> dict[str, FilePlace]:
    """By new path, the places of the files that have moved. All leave first, since two may have changed places."""
    lifted = {arrival.path: place for arrival in arrivals if (place := draft.place(arrival.origin))}
    queued = {path: draft.waiting_at(place.path) for path, place in lifted.items()}
    for place in lifted.values():
        draft.set_waiting(place.path, None)
        draft.forget(place.path)
        if left := place.vacated():
            draft.keep(left)
    for path, place in lifted.items():
        draft.set_waiting(path, queued[path])
        draft.note_move(place.path, path)
    if lifted:
        jobs.follow_moves(draft.connection, {place.path: path for path, place in lifted.items()})
    return lifted


def _come_back(draft: Draft, place: FilePlace, arrival: Arrival) -> None:
    """A file that was absent brings back what it had: a version that stood in its stead, and one that waited."""
    if (queued := draft.waiting_at(place.path)) and queued.state == "absent":
        draft.set_waiting(place.path, queued.model_copy(update={"state": "waiting"}))
    kept, record = place.kept, draft.record(place.document)
    is_replaced = arrival.parsed and not draft.queued_at(place.path)
    if not kept or not record or place.withheld or is_replaced or draft.listed(record.id):
        return
    if not any(map(draft.canonicals.blobs.fault, (kept.content.canonical, kept.content.sha256))):  # or it is pruned
        draft.put(kept, set(record.collections).intersection(place.collections or ()), "its file's return")
        draft.keep(place.but(kept=None))


def _take_out(draft: Draft, place: FilePlace) -> None:
    versions.require_write(draft, place)
    if queued := draft.queued_at(place.path):
        draft.set_waiting(place.path, queued.model_copy(update={"state": "absent"}))
    if draft.listed(place.document):
        draft.audit("absent", place.path)
    versions.withdraw(draft, place.but(present=False, failure=None))
