"""Telling a file that has moved from one that only has the same bytes.

A wrong guess would hand a document's facts and corrections to another file's readers, so it takes evidence: the file's
stamp, or that its bytes have left the same synced folder just now, or that their whole folder is gone.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from pathlib import Path, PurePath

from ibid.access.placing import Folders, folder_of, usual
from ibid.access.policy import Principal
from ibid.catalog import places
from ibid.catalog.places import FilePlace
from ibid.ingest.sources.files import Synced, is_there, stamp_of
from ibid.releases.arrivals import Arrival
from ibid.store.database import Connection

Moves = dict[str, FilePlace]
"""By a file's new path, its old place."""


@dataclass(frozen=True)
class Moved:
    arrivals: list[Arrival]  # all of them; one that has moved has its old place
    folders: dict[str, str]  # by old path, the new one of each that was renamed
    belonging: dict[str, FilePlace]  # the places in those, as far as the synced folder now stands for them


def find(
    connection: Connection,
    principal: Principal,
    arrivals: Sequence[Arrival],
    live: Collection[str],
    synced: Synced | None,
    missing: Collection[str],
) -> Moved:
    """`live` are the paths with a document or a waiting file, and `missing` those whose file has just gone."""
    new = [a for a in arrivals if a.file and not (a.planned and a.is_seen(a.planned) and a.path in live)]
    had = places.that_had(connection, (a.sha256 for a in new if a.sha256), (a.stamp for a in new if a.stamp))
    candidates = [place for place in had if principal.may_write(place.collections)]

    def unclaimed(among: Iterable[FilePlace]) -> list[FilePlace]:
        claimed = {place.path for place in moves.values()}
        return [place for place in among if place.path not in claimed]

    def has_own_place(arrival: Arrival) -> bool:
        place = arrival.planned
        return bool(place and (place.document or arrival.path in live or (place.present and arrival.is_seen(place))))

    def placeless() -> list[Arrival]:
        return [arrival for arrival in new if arrival.path not in moves and not has_own_place(arrival)]

    @cache
    def is_new(folder: str) -> bool:
        return not any(place.present for place in places.under(connection, folder).values())

    moves = _by_stamp(new, candidates)
    if synced:
        moves |= _by_bytes(placeless(), unclaimed(candidates), synced.root, missing, places.folders(connection))

    # In a folder that was renamed, a file is known by its name alone.
    renamed = _renamed_folders(moves, is_new)
    inside = [place for old in renamed for place in places.under(connection, old).values()]
    inside = [place for place in inside if principal.may_write(place.collections)]
    by_new_path = {after_renaming(place.path, renamed): place for place in unclaimed(inside)}
    moves |= {a.path: by_new_path[a.path] for a in placeless() if a.path in by_new_path}

    belonging = {}
    if synced:
        still_arriving = {file.label for file in synced.files} - moves.keys()
        for place in inside:
            path = after_renaming(place.path, renamed)
            if PurePath(path).is_relative_to(synced.root) and path not in still_arriving:
                belonging[place.path] = place
    return Moved(list(_with_moves(arrivals, moves, live)), renamed, belonging)


def _by_stamp(arrivals: Sequence[Arrival], candidates: Iterable[FilePlace]) -> Moves:
    stamped = defaultdict(list)
    for place in candidates:
        stamped[place.stamp].append(place)
    moves = {}
    for arrival in arrivals:
        alike = stamped[arrival.stamp] if arrival.stamp else []  # several, if they are links to one file
        fitting = (p for p in alike if p.path != arrival.path and (p.failure or p.seen in (None, arrival.sha256)))
        if source := next(filter(_has_left, fitting), None):
            moves[arrival.path] = source
            alike.remove(source)
    return moves


def _by_bytes(
    arrivals: Sequence[Arrival], candidates: Iterable[FilePlace], root: Path, missing: Collection[str], folders: Folders
) -> Moves:
    """`missing` are the paths in the synced folder that had files the last time. Paths that end alike go together."""
    holders = defaultdict(list)
    for place in candidates:
        holders[place.seen].append(place)

    def may_be(arrival: Arrival, place: FilePlace) -> bool:
        old = Path(place.path)
        if not old.is_absolute() or old.is_relative_to(root):
            return place.path in missing
        # Unrelated folders have equal files too, so this alone is not enough to give a document other readers.
        keeps_readers = usual(arrival.ruling, folder_of(arrival.path, folders)) in (
            [],
            place.collections,
            place.ruled.collections,
        )
        return place.present and old.name == PurePath(arrival.path).name and keeps_readers and _is_gone(old.parent)

    pairs = [
        (arrival.path, place)
        for arrival in arrivals
        for place in (holders[arrival.sha256] if arrival.sha256 else ())
        if may_be(arrival, place)
    ]
    moves: Moves = {}
    taken = set()
    for path, place in sorted(pairs, key=lambda pair: (-_common_end(pair[0], pair[1].path), pair[0], pair[1].path)):
        if path not in moves and place.path not in taken:
            moves[path] = place
            taken.add(place.path)
    return moves


def _renamed_folders(moves: Moves, is_new: Callable[[str], bool]) -> dict[str, str]:
    """By old path, the new one of each folder that is gone and whose files stand alike in a new one."""
    renamed: dict[str, str] = {}
    for path, place in moves.items():
        old, new = Path(place.path), Path(path)
        for depth in reversed(range(min(_common_end(path, place.path), len(old.parents), len(new.parents)))):
            if str(old.parents[depth]) in renamed:
                break
            if _is_gone(old.parents[depth]) and is_new(str(new.parents[depth])):
                renamed[str(old.parents[depth])] = str(new.parents[depth])
                break
    return renamed


def after_renaming(path: str, renamed: Mapping[str, str]) -> str:
    old = next((parent for parent in PurePath(path).parents if str(parent) in renamed), None)
    return str(renamed[str(old)] / PurePath(path).relative_to(old)) if old else path


def _onto_documents(moves: Moves, occupied: Collection[str]) -> Moves:
    """The moves that overwrite a document, whose next version they are. One that has moved away itself is spared."""
    overwriting: Moves = {}
    while True:
        left = {place.path for path, place in moves.items() if path not in overwriting}
        more = {p: place for p, place in moves.items() if p in occupied and p not in left and p not in overwriting}
        if not more:
            return overwriting
        overwriting |= more


def _with_moves(arrivals: Sequence[Arrival], moves: Moves, live: Collection[str]) -> Iterator[Arrival]:
    overwriting = _onto_documents(moves, live)
    vacated = {place.path for path, place in moves.items() if path not in overwriting}
    for arrival in arrivals:
        if source := overwriting.get(arrival.path):
            yield replace(arrival, within=source.collections if source.chosen else None)
        elif source := moves.get(arrival.path):
            yield replace(arrival, planned=source)
        elif arrival.planned and arrival.path in vacated:
            yield replace(arrival, planned=arrival.planned.vacated(), after_move=True)
        else:
            yield arrival


def _has_left(place: FilePlace) -> bool:
    path = Path(place.path)
    return not path.is_absolute() or stamp_of(path) != place.stamp or not is_there(path)


def _is_gone(folder: Path) -> bool:
    """Not if the nearest folder that is left is empty, as the mount point of a share is."""
    try:
        return not folder.exists() and any(next(filter(Path.exists, folder.parents), folder).iterdir())
    except OSError:
        return False


def _common_end(a: str, b: str) -> int:
    """How many of their last parts are the same."""
    ends = zip(reversed(PurePath(a).parts), reversed(PurePath(b).parts), strict=False)
    return len(list(takewhile(lambda parts: parts[0] == parts[1], ends)))
