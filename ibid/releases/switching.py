"""Making an earlier release the active one. That takes back a widening of access, and never undoes a narrowing."""

from pathlib import PurePath

from pydantic import Field

from ibid.access.policy import Principal
from ibid.catalog import places, releases, waiting
from ibid.catalog.documents import AccessChange, in_words
from ibid.catalog.places import FilePlace, upload_path
from ibid.catalog.releases import Listing, Release
from ibid.document import Correction, Data
from ibid.errors import NotFoundError
from ibid.releases.carrying import without_corrections
from ibid.releases.draft import REFUSED, Draft, restoring
from ibid.releases.publisher import Publisher
from ibid.releases.reports import Published
from ibid.releases.targets import Expected
from ibid.releases.versions import narrow
from ibid.store.database import Connection


class Rehearsal(Data):
    """What a switch would do besides serving another release."""

    active: str | None = Field(description="For the switch's `expected_release`")
    release: str
    access: list[AccessChange]
    held_again: list[str] = Field(description="The files whose review it undoes")
    undone: dict[str, list[Correction]] = Field(description="By document, the corrections that the other release lacks")


def switch(publisher: Publisher, principal: Principal, name: str | None, expected: Expected) -> Published:
    """Without a name, to the release that was active before."""
    principal.require("admin")
    with publisher.locked() as connection:
        draft = publisher.draft(connection, principal)
        expected.check_release(draft.active)
        target = _target(publisher, connection, name)
        publisher.releases.view(target)  # a release that cannot be opened must not become the active one
        access = _activate(draft, target, is_rollback=name is None)
    changed = not draft.active or draft.active.number != target.number
    return Published(release=target.name, changed=changed, access=access, notes=draft.notes)


def rehearse(publisher: Publisher, principal: Principal, name: str | None) -> Rehearsal:
    """The switch itself, in a transaction that is undone, so that the two cannot differ."""
    principal.require("admin")
    with publisher.locked() as connection, connection.transaction(force_rollback=True):
        draft, waited = publisher.draft(connection, principal), waiting.queue(connection)
        target = _target(publisher, connection, name)
        access = _activate(draft, target, is_rollback=name is None)
        held_again = [file.parsed.name for path, file in waiting.queue(connection).items() if path not in waited]
    return Rehearsal(
        active=draft.active and draft.active.name,
        release=target.name,
        access=access,
        held_again=held_again,
        undone=_undone_in(draft, target),
    )


def _undone_in(draft: Draft, target: Release) -> dict[str, list[Correction]]:
    before = draft.active.listings if draft.active else {}
    pairs = {
        document: (old, target.listings[document]) for document, old in before.items() if document in target.listings
    }
    return {document: undone for document, pair in pairs.items() if (undone := _corrections_lost(draft, *pair))}


def _corrections_lost(draft: Draft, old: Listing, new: Listing) -> list[Correction]:
    if not old.entry.content.reviews or old.entry.content == new.entry.content:
        return []
    before, after = (draft.canonicals.cached(one.entry.content.canonical).corrections for one in (old, new))
    stay = {(record.review, record.new) for record in after}
    return [record for record in before if (record.review, record.new) not in stay]


def _target(publisher: Publisher, connection: Connection, name: str | None) -> Release:
    if name is not None:
        return publisher.releases.named(name)
    if (before := releases.active_before(connection)) is None:
        raise NotFoundError(
            "No release was active before this one. `ibid release activate` takes any that `ibid release list` shows.",
            "no-earlier-release",
        )
    return publisher.releases.named(f"r{before}")


def _activate(draft: Draft, target: Release, *, is_rollback: bool) -> list[AccessChange]:
    if is_rollback:
        releases.roll_back(draft.connection)
    elif target.number != draft.base.active:
        releases.activate(draft.connection, target.number)
    access = _follow(draft, target, "a rollback" if is_rollback else f"activating {target.name}")
    draft.audit(*(("rollback", f"to {target.name}") if is_rollback else ("activate", target.name)))
    return access


def _follow(draft: Draft, target: Release, why: str) -> list[AccessChange]:
    """Bring places and readers in line with the release."""
    before = draft.active.listings if draft.active else {}
    differing = [d for d in before.keys() | target.listings.keys() if before.get(d) != target.listings.get(d)]
    draft.load(ids=differing)
    lost: dict[str, set[str]] = {}
    for document in sorted(differing):
        old, new, record = before.get(document), target.listings.get(document), draft.record(document)
        taken = set(record.collections) - new.readers if new and record else set()
        if taken:
            releases.disown(draft.connection, document, taken)
        if new:
            draft.give(new.entry, new.readers, why)
            if not (draft.base.fed or draft.places_of(document)):  # another document has taken its place since
                path = upload_path(document, new.entry.name)
                draft.keep(
                    FilePlace(path=path, name=new.entry.name, document=document, collections=sorted(new.readers))
                )
        for place in draft.places_of(document):
            lost[place.path] = taken
            if new and not (draft.queued_at(place.path) or place.failure):  # no other version that they could be for
                lost[place.path] = taken | (set(place.collections or ()) - new.readers)
            _requeue(
                draft, _listed(draft, place, new, lost[place.path]) if new else _unlisted(draft, place, old), target
            )
            _undo_corrections(draft, place.path, old, new)
    _take_back_from_folders(draft, target, lost)
    return [_with_former_readers(draft, change, target) for change in draft.save()]


def _listed(draft: Draft, place: FilePlace, listing: Listing, taken: set[str]) -> FilePlace:
    if place.collections is not None and not taken.isdisjoint(place.collections):
        # It is a person's decision, so the folder that the file is in does not give them back.
        place = place.but(collections=sorted(set(place.collections) - taken), chosen=True)
    if len(draft.places_of(place.document)) == 1:
        place = place.but(name=listing.entry.name)
    return draft.keep(place.but(kept=None, withheld=False, failure=None if place.failure == REFUSED else place.failure))


def _unlisted(draft: Draft, place: FilePlace, listing: Listing | None) -> FilePlace:
    return draft.keep(place.but(kept=listing and listing.entry, withheld=place.present))


def _requeue(draft: Draft, place: FilePlace, target: Release) -> None:
    """A file that a review let in waits again once that is rolled back, and no longer once it is in again."""
    file = draft.waiting_at(place.path)
    listing = target.listings.get(place.document or "")
    if file and file.released_in is None and listing and listing.entry.content == file.parsed.content:
        draft.set_waiting(place.path, None)  # it was staged, and its release refused
    if not file or file.released_in is None:
        return
    if listing and listing.entry.content.sha256 == file.parsed.content.sha256:
        draft.set_waiting(place.path, file.but(state="released"))
    elif file.state == "released" and (place.present or target.number < file.released_in):
        draft.set_waiting(place.path, file.but(state="waiting" if place.present else "absent"))
        if place.failure and place.collections:  # those that were named with a later attempt are not for this file
            record = draft.record(place.document)
            place = draft.keep(
                place.but(collections=[c for c in place.collections if record and c in record.collections])
            )
        if place.kept:  # which has the acceptance
            draft.keep(place.but(kept=None, withheld=False, facts=place.kept.set_facts | place.facts))


def _undo_corrections(draft: Draft, path: str, old: Listing | None, new: Listing | None) -> None:
    """A version that waits has taken over the published one's corrections, and loses those that are rolled back."""
    file = draft.waiting_at(path)
    if file and file.released_in is None and old and new and old.entry.content.reviews:
        undone = _corrections_lost(draft, old, new)
        draft.set_waiting(path, file.but(parsed=without_corrections(draft, file.parsed, undone)))


def _take_back_from_folders(draft: Draft, target: Release, lost: dict[str, set[str]]) -> None:
    """What was given to a folder after this release, and is taken from its files, is not for its others either."""
    narrowed = {PurePath(path): taken for path, taken in lost.items() if taken}
    for folder in places.folders(draft.connection).values():
        taken = set[str]().union(*(names for path, names in narrowed.items() if path.is_relative_to(folder.path)))
        if folder.after >= target.number and not taken.isdisjoint(folder.collections):
            left = sorted(set(folder.collections) - taken)
            places.save_folders(draft.connection, [folder.but(collections=left)])
            draft.audit("place", f"new files in {folder.path}: {in_words(left)}")
            for place in filter(None, map(draft.place, places.under(draft.connection, folder.path))):
                is_in_target = place.document in target.listings
                if not (place.chosen or is_in_target) and place.collections == folder.collections:
                    narrow(draft, draft.keep(place.but(collections=left)), f"the folder {folder.path}")


def _with_former_readers(draft: Draft, change: AccessChange, target: Release) -> AccessChange:
    """The command that restores a document names the collections that it had in this release."""
    if change.after or change.document not in target.listings:
        return change
    former = releases.first_readers(draft.connection, target.number, change.document)
    return change.but(restore=restoring(change.document, former))
