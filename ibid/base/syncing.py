"""Mirroring a folder."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from ibid.access.policy import Principal
from ibid.base.adding import carry_out, has_place, passed_over, with_exclusions
from ibid.base.batch import AddReport
from ibid.base.moves import after_renaming
from ibid.base.parts import Parts
from ibid.base.planning import Plan, Step, plan
from ibid.errors import IbidError, NotFoundError, RemovalError
from ibid.ingest.intake import UNREADABLE
from ibid.ingest.sources.files import Found, Synced, find_files
from ibid.releases.arrivals import Command
from ibid.releases.reports import FileReport
from ibid.settings import Progress, load_settings, silently

SETTLE = 3.0  # seconds for which a file must stay as it is, before it counts as copied
RETRY = 60  # seconds until a round that failed, or a file that was locked, is tried again
_IF_MEANT = "If it is a share, mount it. If that is meant, sync with --allow-removals."


class SyncReport(AddReport):
    plan: list[Step]


def sync(
    parts: Parts, principal: Principal, root: Path, *, dry_run: bool, allow_removals: bool, progress: Progress
) -> SyncReport:
    parts.publisher.check_writable(principal)
    synced = _listed(parts, root, allow_removals=allow_removals)
    made = _plan(parts, principal, synced, synced.files)
    doubt = None if allow_removals else _doubt(made, synced)
    if dry_run:
        failed = [a for a in made.change.arrivals if a.failure and made.takes_bytes(a)]
        files = [FileReport(path=a.path, status="failed", reason=a.failure) for a in failed] + passed_over(synced.files)
        notes = [f"The sync would stop: {doubt}. {_IF_MEANT}"] if doubt else []
        return SyncReport(
            release=made.active and made.active.name, changed=False, files=files, plan=made.steps, notes=notes
        )
    return _mirror(parts, principal, made, synced.files, doubt, progress)


def watch(
    parts: Parts, principal: Principal, root: Path, *, settle: float, allow_removals: bool
) -> Iterator[SyncReport | IbidError]:
    """It looks, because shares send no notice of a change."""
    parts.publisher.check_writable(principal)
    taken: dict[str, object] = {}
    before: dict[str, object] = {}
    retries: dict[str, float] = {}
    complaint, first, written = None, True, load_settings(parts.home.folder).rules
    while True:
        try:
            # With rules that are out of date, it would undo what a sync with the new ones has done.
            if written != (written := load_settings(parts.home.folder).rules):
                parts, taken = replace(parts, settings=parts.settings.model_copy(update={"rules": written})), {}
            # An empty folder never counts: the flag was given before anybody could know of that.
            synced = _listed(parts, root, allow_removals=False)
            now = {file.label: _state(file) for file in synced.files}
            still = {path for path in now if path in before and before[path] == now[path]}
            ready = [file for file in synced.files if file.label in still and taken.get(file.label) != now[file.label]]
            calm, before = len(still) == len(now), now
            if ready or (calm and (first or taken.keys() - now.keys())):
                made = _plan(parts, principal, synced, ready)
                if not calm:  # a file that is gone may be the one that is still arriving elsewhere
                    steps = [step for step in made.steps if step.action != "remove"]
                    made = replace(made, change=replace(made.change, gone=()), steps=steps)
                if ready or made.change.gone:
                    doubt = None if allow_removals else _doubt(made, synced)
                    yield (report := _mirror(parts, principal, made, ready, doubt, silently))
                    locked = [file.path for file in report.files if (file.reason or "").startswith(UNREADABLE)]
                    retries |= dict.fromkeys(locked, time.monotonic() + RETRY)
            taken = now if calm else taken | {file.label: now[file.label] for file in ready}
            for path in [path for path, due in retries.items() if due < time.monotonic()]:
                taken = taken | {path: None}
                del retries[path]
            complaint, first = None, first and not calm
        except IbidError as error:
            if complaint != (complaint := str(error)):
                yield error
            time.sleep(0 if isinstance(error, NotFoundError) else RETRY)
        time.sleep(settle)


def _listed(parts: Parts, root: Path, *, allow_removals: bool) -> Synced:
    if not root.is_dir():
        raise NotFoundError(f"{root} is not a folder, so nothing was removed. If it is a share, mount it.")
    files = with_exclusions(find_files([root], outside=parts.home.folder), parts.settings.rules)
    if not allow_removals and all(file.failed or (file.skipped and not file.excluded) for file in files):
        raise RemovalError(f"{root} has no documents, so nothing was removed. {_IF_MEANT}")
    return Synced(root, files)


def _plan(parts: Parts, principal: Principal, synced: Synced, files: Sequence[Found]) -> Plan:
    return plan(parts, principal, Command("sync"), list(filter(has_place, files)), synced)


def _mirror(
    parts: Parts, principal: Principal, made: Plan, files: Sequence[Found], doubt: str | None, progress: Progress
) -> SyncReport:
    if doubt:
        raise RemovalError(f"Nothing was removed or changed: {doubt}. {_IF_MEANT}")
    return SyncReport(**dict(carry_out(parts, principal, made, files, None, progress)), plan=made.steps)


def _doubt(made: Plan, synced: Synced) -> str | None:
    """Why what is missing may only be unmounted. What a rule excludes is meant to go."""
    change = made.change
    removed = [place.path for place in change.gone if made.listing(place) and place.path not in change.excluded]
    published = sum(bool(place.present and made.listing(place)) for place in made.known)
    if 2 * len(removed) > published:
        return f"{len(removed)} of the {published} documents in {synced.root} are missing"
    found = [file.label for file in synced.files if not file.skipped or file.excluded]
    inhabited = {folder for path in (*found, *(a.origin for a in change.arrivals)) for folder in PurePath(path).parents}
    for path in removed:
        folders = PurePath(after_renaming(path, change.renamed_folders)).parents
        if emptied := [f for f in folders if f not in inhabited and synced.root in f.parents]:
            return f"all the documents in {emptied[-1]} are missing"
    return None


def _state(file: Found) -> object:
    try:
        status = file.path.stat()
    except OSError:
        return "unreadable"
    return file.skipped or (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
