"""Mirroring a folder."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ibid.base.adding import Adding
from ibid.base.batch import AddReport
from ibid.base.parsing import UNREADABLE
from ibid.document import Data
from ibid.errors import IbidError, NotFoundError
from ibid.ingest.sources.files import Found, find_files
from ibid.settings import Progress, silently
from ibid.store.blobs import sha256_of

SETTLE = 3.0  # seconds for which a file must stay as it is, before it counts as copied
RETRY = 60  # seconds until a round that failed, or a file that was locked, is tried again


class Step(Data):
    action: Literal["add", "update", "move", "remove"]
    path: str
    source: str | None = None  # where a moved file was


class SyncReport(AddReport):
    plan: list[Step]


class Syncing(Adding):
    def sync(
        self, folder: str | os.PathLike[str], *, dry_run: bool = False, progress: Progress = silently
    ) -> SyncReport:
        """Make the base hold what the folder holds, in one release."""
        root = Path(folder).expanduser().resolve()
        files = self._files_in(root)
        return self._mirror(files, self._gone(root, files), dry_run, progress)

    def watch(self, folder: str | os.PathLike[str], *, settle: float = SETTLE) -> Iterator[SyncReport | IbidError]:
        """Sync whenever something has changed, for ever. It looks, because shares send no notice of a change."""
        root = Path(folder).expanduser().resolve()
        synced: dict[str, object] = {}
        before: dict[str, object] = {}
        retries: dict[str, float] = {}
        complaint, first = None, True
        while True:
            try:
                files = self._files_in(root)
                now = {file.label: _state(file) for file in files}
                still = {path for path in now if path in before and before[path] == now[path]}
                ready = [file for file in files if file.label in still and synced.get(file.label) != now[file.label]]
                # A file that is gone may be the one that is still arriving elsewhere.
                calm, before = len(still) == len(now), now
                gone = self._gone(root, files) if calm and (first or ready or synced.keys() - now.keys()) else []
                if ready or gone:
                    yield (report := self._mirror(ready, gone, False, silently))
                    locked = [file.path for file in report.files if (file.reason or "").startswith(UNREADABLE)]
                    retries |= dict.fromkeys(locked, time.monotonic() + RETRY)
                synced = now if calm else synced | {file.label: now[file.label] for file in ready}
                for path in [path for path, due in retries.items() if due < time.monotonic()]:
                    synced = synced | {path: None}
                    del retries[path]
                complaint, first = None, first and not calm
            except IbidError as error:
                if complaint != (complaint := str(error)):
                    yield error
                time.sleep(0 if isinstance(error, NotFoundError) else RETRY)
            time.sleep(settle)

    def _files_in(self, root: Path) -> list[Found]:
        files = self._ruled(find_files([root], outside=self.folder)) if root.is_dir() else []
        if all(file.failed or (file.skipped and not file.excluded) for file in files):
            state = "has no documents" if root.is_dir() else "is not a folder"
            raise NotFoundError(
                f"{root} {state}, so nothing was removed. If it is a share, mount it; to remove documents, "
                "use `ibid remove`."
            )
        return files

    def _known(self) -> dict[str, str]:
        """The hash of what the base has from each path."""
        active = self._active()
        with self._database.connection() as connection:
            waiting = {addition.path: addition.content.sha256 for _, addition in self._pending(connection)}
        return waiting | {
            path: entry.content.sha256 for entry in (self._visible(active) if active else []) for path in entry.paths
        }

    def _gone(self, root: Path, files: list[Found]) -> list[str]:
        there = {file.label for file in files if not file.excluded}  # with folders that could not be entered

        def stays(path: Path) -> bool:
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            return not there.isdisjoint(map(str, (path, *path.parents))) or (hidden and path.exists())

        return sorted(path for path in self._known() if Path(path).is_relative_to(root) and not stays(Path(path)))

    def _mirror(self, files: list[Found], gone: Collection[str], dry_run: bool, progress: Progress) -> SyncReport:
        known, plan = self._known(), []
        left = {known[path]: path for path in gone}
        for file in files:
            with suppress(OSError):  # the batch says what is wrong with it
                if not (file.skipped or file.failed) and (sha256 := sha256_of(file.path)) != known.get(file.label):
                    source = left.pop(sha256, None)
                    plan.append(
                        Step(
                            action="move" if source else "update" if file.label in known else "add",
                            path=file.label,
                            source=source,
                        )
                    )
        moved = {step.source for step in plan}
        plan += [Step(action="remove", path=path) for path in gone if path not in moved]
        if dry_run:
            active = self._active()
            return SyncReport(release=active and active.name, changed=False, files=self._skipped(files), plan=plan)
        return SyncReport(**dict(self._add_files(files, "sync", progress, gone=gone)), plan=plan)


def _state(file: Found) -> object:
    try:
        status = file.path.stat()
    except OSError:
        return "unreadable"
    return file.skipped or (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
