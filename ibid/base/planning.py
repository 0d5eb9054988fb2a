"""What `add` and `sync` are going to do, worked out before anything is parsed or locked."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Literal

from pydantic import Field

from ibid.access.placing import ruling_for
from ibid.access.policy import Principal
from ibid.base import moves
from ibid.base.parts import Parts
from ibid.catalog import documents, places, state, waiting
from ibid.catalog.documents import DocumentRecord
from ibid.catalog.manifest import Entry
from ibid.catalog.places import FilePlace
from ibid.catalog.releases import Listing, Release
from ibid.catalog.waiting import WaitingFile
from ibid.document import Data
from ibid.errors import BadFileError
from ibid.ingest.intake import Identified
from ibid.ingest.sources.files import Found, stamp_of
from ibid.releases.files import Arrival, TakeFiles
from ibid.releases.versions import Earlier, is_held
from ibid.store.database import Connection


class Step(Data):
    action: Literal["add", "update", "move", "place", "remove"]
    path: str
    source: str | None = None  # where a moved file was
    before: list[str] | None = Field(None, description="The collections that its document has now")
    collections: list[str] | None = Field(None, description="Those that it is to have")
    placed_by: str | None = Field(None, description="The person, rule or folder that chooses them")


@dataclass(frozen=True)
class Synced:
    """A folder that is mirrored."""

    root: Path
    files: Sequence[Found]  # all of them, also where only some are ready to be taken


@dataclass(frozen=True)
class Plan:
    change: TakeFiles  # whose arrivals are not parsed yet
    identified: dict[str, Identified]
    queued: dict[str, WaitingFile]  # by the path where the file has been
    records: dict[str, DocumentRecord]
    active: Release | None
    known: list[FilePlace]  # in the synced folder, or in the one that it was before it was renamed
    steps: list[Step]

    def listing(self, place: FilePlace | None) -> Listing | None:
        return self.active.listings.get(place.document or "") if self.active and place else None

    def waiting_for(self, arrival: Arrival) -> WaitingFile | None:
        file = self.queued.get(arrival.origin) if arrival.planned else None
        return file if file and file.state != "released" else None

    def latest(self, arrival: Arrival) -> Entry | None:
        listing = self.listing(arrival.planned)
        return listing.entry if listing else arrival.planned.kept if arrival.planned else None

    def takes_bytes(self, arrival: Arrival) -> bool:
        """A sync leaves alone what a person has put in the stead of a file, until the file changes."""
        place = arrival.planned
        if self.change.is_explicit or not place or not arrival.is_seen(place):
            return True
        own = file.parsed if (file := self.waiting_for(arrival)) else self.latest(arrival)
        return not place.withheld and (own is None or own.content.sha256 == arrival.sha256)


def plan(parts: Parts, principal: Principal, asked: TakeFiles, files: Sequence[Found], synced: Synced | None) -> Plan:
    """`asked` has the command and what it names, and no files yet."""
    # Places are read before files are, so that whatever happens in between shows as a change under the lock.
    with parts.database.snapshot() as connection:
        in_root = places.under(connection, str(synced.root)) if synced else {}
        at_path = places.at(connection, (file.label for file in files))
    active = parts.releases.active()
    arrivals, identified = _looked_at(parts, files, at_path)
    with parts.database.snapshot() as connection:
        own = {path: place for path, place in in_root.items() if principal.may_write(place.collections)}
        missing = _missing(synced, own.values()) if synced else {}
        live = {path for path, place in at_path.items() if active and place.document in active.listings}
        live |= waiting.queue(connection).keys()
        moved, renamed, left_behind = _find_moves(connection, principal, arrivals, synced, missing, live)
        arrivals = list(_with_moves(arrivals, moved, live))
        queued = waiting.at(connection, (arrival.origin for arrival in arrivals))
        records = documents.records(
            connection, (a.planned.document for a in arrivals if a.planned and a.planned.document)
        )
        folders, last_release = places.folders(connection), state.read(connection).last_release

    origins = {arrival.origin for arrival in arrivals if arrival.origin != arrival.path}
    gone = [place for path, place in sorted((missing | left_behind).items()) if place.present and path not in origins]
    excluded = frozenset(file.label for file in synced.files if file.excluded) if synced else frozenset()
    change = replace(asked, arrivals=arrivals, renamed_folders=renamed, gone=gone, excluded=excluded)
    made = Plan(change, identified, queued, records, active, [*(own | left_behind).values()], [])
    folders = change.folders_after(folders, principal, last_release)
    steps = [step for arrival in arrivals if (step := _step(made, arrival, folders, principal))]
    removals = [
        Step(action="remove", path=place.path, before=sorted(listing.readers))
        for place in gone
        if (listing := made.listing(place))
    ]
    return replace(made, steps=steps + removals)


def _looked_at(
    parts: Parts, files: Sequence[Found], at_path: dict[str, FilePlace]
) -> tuple[list[Arrival], dict[str, Identified]]:
    intake, identified = parts.intake(), {}

    def look_at(file: Found) -> Arrival:
        arrival = Arrival(
            file.label,
            file.name,
            ruling_for(file.label, parts.settings.rules),
            file=None if file.url else file.path,
            named_itself=file.named,
            stamp=None if file.url else stamp_of(file.path),
            planned=at_path.get(file.label),
        )
        try:
            identified[file.label] = intake.identify(file)
        except BadFileError as error:
            return replace(arrival, failure=str(error))
        return replace(arrival, sha256=identified[file.label].sha256)

    with ThreadPoolExecutor(parts.settings.cores) as threads:
        return list(threads.map(look_at, files)), identified


def _missing(synced: Synced, known: Iterable[FilePlace]) -> dict[str, FilePlace]:
    there = {file.label for file in synced.files if not file.excluded}  # with folders that could not be entered

    def stays(path: Path) -> bool:
        hidden = any(part.startswith(".") for part in path.relative_to(synced.root).parts)
        return not there.isdisjoint(map(str, (path, *path.parents))) or (hidden and path.exists())

    return {place.path: place for place in known if place.present and not stays(Path(place.path))}


def _find_moves(
    connection: Connection,
    principal: Principal,
    arrivals: Sequence[Arrival],
    synced: Synced | None,
    missing: dict[str, FilePlace],
    live: set[str],
) -> tuple[moves.Moves, dict[str, str], dict[str, FilePlace]]:
    """The files that have moved, the folders that were renamed, and the places in those that now belong to the sync."""
    new = [a for a in arrivals if a.file and not (a.planned and a.is_seen(a.planned) and a.path in live)]
    had = places.that_had(connection, (a.sha256 for a in new if a.sha256), (a.stamp for a in new if a.stamp))
    candidates = {place.path: place for place in had if principal.may_write(place.collections)}
    moved = moves.by_stamp(new, candidates.values())

    def unclaimed(among: Iterable[FilePlace]) -> list[FilePlace]:
        claimed = {place.path for place in moved.values()}
        return [place for place in among if place.path not in claimed]

    def placeless() -> list[Arrival]:
        return [a for a in new if a.path not in moved and not (a.planned and (a.planned.document or a.path in live))]

    if synced:
        moved |= moves.by_bytes(
            placeless(), unclaimed(candidates.values()), synced.root, missing, places.folders(connection)
        )

    has_files: dict[str, bool] = {}

    def is_new(folder: str) -> bool:
        if folder not in has_files:
            has_files[folder] = any(place.present for place in places.under(connection, folder).values())
        return not has_files[folder]

    renamed = moves.renamed_folders(moved, is_new)
    inside = [
        p for old in renamed for p in places.under(connection, old).values() if principal.may_write(p.collections)
    ]
    by_new_path = {moves.after_renaming(place.path, renamed): place for place in unclaimed(inside)}
    moved |= {a.path: by_new_path[a.path] for a in placeless() if a.path in by_new_path}
    if not synced:
        return moved, renamed, {}
    # Under its new path, a file that is still being copied is not gone.
    there, claimed = {file.label for file in synced.files}, {place.path for place in moved.values()}
    belonging = {
        place.path: place
        for place in inside
        if PurePath(path := moves.after_renaming(place.path, renamed)).is_relative_to(synced.root)
        and (place.path in claimed or path not in there)
    }
    return moved, renamed, belonging


def _with_moves(arrivals: Sequence[Arrival], moved: moves.Moves, live: set[str]) -> Iterator[Arrival]:
    overwriting = moves.onto_documents(moved, live)
    vacated = {place.path for path, place in moved.items() if path not in overwriting}
    for arrival in arrivals:
        if source := overwriting.get(arrival.path):
            yield replace(arrival, within=source.collections if source.chosen else None)
        elif source := moved.get(arrival.path):
            yield replace(arrival, planned=source)
        elif arrival.planned and arrival.path in vacated:
            yield replace(arrival, planned=arrival.planned.vacated(), after_move=True)
        else:
            yield arrival


def _step(made: Plan, arrival: Arrival, folders: dict[str, places.Folder], principal: Principal) -> Step | None:
    """It also refuses what the principal may not do."""
    place, listing = arrival.planned, made.listing(arrival.planned)
    earlier, queued = None, made.waiting_for(arrival)
    if place:
        principal.require_change(place, listing.readers if listing else ())
        record = made.records.get(place.document or "")
        earlier = Earlier(made.latest(arrival), record.collections if record else None, queued)
    found = made.change.placement(arrival, place, earlier, folders, principal)
    before = earlier.today if earlier and earlier.today is not None else place.collections if place else None
    is_new_here = not place or not arrival.is_seen(place)
    comes_back = place and not (place.present or place.withheld or listing)
    is_staged = queued and not is_held(found.place, queued.parsed) and made.takes_bytes(arrival)
    loses_readers = not set(before or ()) <= set(found.place.collections or before or ())
    action: Literal["add", "update", "move", "place"]
    if arrival.origin != arrival.path:
        action = "move"
    elif (is_new_here or comes_back or is_staged) and not arrival.failure:
        action = "update" if listing or (queued and is_new_here) else "add"
    elif (
        place
        and found.place.collections not in (None, before)
        and (found.by or (listing and (loses_readers or not queued)))
    ):
        action = "place"
    elif listing and not queued and listing.entry.set_facts | found.place.facts != listing.entry.set_facts:
        action = "update"
    else:
        return None
    return Step(
        action=action,
        path=arrival.path,
        source=arrival.origin if action == "move" else None,
        before=before,
        collections=found.place.collections,
        placed_by=found.by,
    )
