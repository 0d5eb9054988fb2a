"""What becomes of a place when its file has moved, gone or come back."""

from collections.abc import Sequence

from ibid.catalog import jobs
from ibid.catalog.places import FilePlace
from ibid.releases import versions
from ibid.releases.arrivals import Arrival
from ibid.releases.draft import Draft


def still_possible(draft: Draft, moves: Sequence[Arrival]) -> Sequence[Arrival]:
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


def lift_moved(draft: Draft, arrivals: Sequence[Arrival]) -> dict[str, FilePlace]:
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


def come_back(draft: Draft, place: FilePlace, arrival: Arrival) -> None:
    """A file that was absent brings back what it had: a version that stood in its stead, and one that waited."""
    if (queued := draft.waiting_at(place.path)) and queued.state == "absent":
        draft.set_waiting(place.path, queued.but(state="waiting"))
    kept, record = place.kept, draft.record(place.document)
    is_replaced = arrival.parsed and not draft.queued_at(place.path)
    if not kept or not record or place.withheld or is_replaced or draft.listed(record.id):
        return
    if not any(map(draft.canonicals.blobs.fault, (kept.content.canonical, kept.content.sha256))):  # or it is pruned
        draft.put(kept, set(record.collections).intersection(place.collections or ()), "its file's return")
        draft.keep(place.but(kept=None))


def take_out(draft: Draft, place: FilePlace) -> None:
    versions.require_write(draft, place)
    if queued := draft.queued_at(place.path):
        draft.set_waiting(place.path, queued.but(state="absent"))
    if draft.listed(place.document):
        draft.audit("absent", place.path)
    versions.withdraw(draft, place.but(present=False, failure=None))
