"""Freeing what no kept release needs, and erasing a document."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress

from ibid.base.core import find_entry
from ibid.base.releasing import Releasing
from ibid.catalog.manifest import Content, Entry, without_paths
from ibid.catalog.releases import list_releases, number_of
from ibid.document import Data
from ibid.errors import NotFoundError, UsageError
from ibid.index.segments import segments_of
from ibid.store.database import Connection, run
from ibid.store.vectors import VectorTable

# Inside a JSON string its quotation marks would be escaped, and parsing every document would take far longer.
_PICTURE = re.compile(rb'"image":"([0-9a-f]{64})"')


class Pruned(Data):
    dropped: list[str]  # releases
    freed: int = 0  # bytes of files; PostgreSQL reuses its own space


class Pruning(Releasing):
    def prune(self, keep: int = 10, *, dry_run: bool = False) -> Pruned:
        """Keep the active release and the `keep` newest. It waits for any writer to finish."""
        if keep < 1:
            raise UsageError("Keep at least one release.")
        if dry_run:
            return Pruned(dropped=[release.name for release in self.releases()[:-keep] if not release.active])
        self._blobs.check_own()
        with self._database.alone():
            return self._drop(self.prune(keep, dry_run=True).dropped, "prune")

    def purge(self, document: str, *, dry_run: bool = False) -> Pruned:
        """Erase every version of a document. Each release that lists one goes with it."""
        with self._database.connection() as connection:
            listed, waiting = _listed(connection), [addition for _, addition in self._pending(connection)]
        try:
            name = find_entry(document, list({entry.id: entry for entry, _ in listed}.values()), "any release").id
            paths = {path for entry, _ in listed if entry.id == name for path in entry.paths}
        except NotFoundError:
            name, paths = "", {addition.path for addition in waiting if document in (addition.name, addition.path)}
            if not paths:
                raise
        # A path that another document has taken over is that document's.
        active = self._active()
        paths -= {
            path for entry in (active.entries.values() if active else ()) if entry.id != name for path in entry.paths
        }

        def listing(among: list[tuple[Entry, list[int]]]) -> list[str]:
            return [f"r{n}" for n in sorted({n for entry, releases in among if entry.id == name for n in releases})]

        if dry_run:
            return Pruned(dropped=listing(listed))
        self._blobs.check_own()
        if active and name in active.entries:
            published = self._publish(lambda entries, _: without_paths(entries, paths), "purge")
            self.activate(str(published.release))  # even if it scores worse
        with self._database.alone():
            with self._database.transaction() as connection:
                dropped = listing(_listed(connection))
                if (active := self._active()) and active.name in dropped:
                    raise UsageError(f"{document} has been added again meanwhile. Purge it once more.")
                run(connection, "clear_pending", paths=list(paths))
                sources = [entry.content.sha256 for entry, _ in listed if entry.id == name]
                run(connection, "drop_jobs_of", paths=list(paths), sources=sources)
            pruned = self._drop(dropped, f"purge {name or document}")
            self._database.run("rewrite_tables")
        return pruned

    def _drop(self, releases: list[str], note: str) -> Pruned:
        # Rows first: files that a crash leaves behind go with the next prune.
        with self._database.transaction() as connection:
            run(connection, "drop_releases", ids=list(map(number_of, releases)))
            run(connection, "drop_unlisted")
            for embedder, dimensions in run(connection, "embedders"):
                VectorTable(self._database, embedder, dimensions).drop_unused(connection)
            needed = self._needed_blobs(connection)
            self._audit(connection, note, ", ".join(releases))
            self._database.check_lock()
        unneeded = {name: size for name, size in self._blobs.stored().items() if name.rpartition("/")[2] not in needed}
        for name in unneeded:
            self._database.check_lock()
            self._blobs.delete(name)
        self._drop_caches(needed)
        return Pruned(dropped=releases, freed=sum(unneeded.values()))

    def _drop_caches(self, needed: set[str]) -> None:
        active = self._active()
        kept = {s.path for s in segments_of(active, self._database, self._home.segments)} if active else set()
        stale = [path for path in self._home.segments.glob("*/*") if path not in kept]
        by_source = (*self._home.cache.root.glob("*"), *self._home.copies.glob("*/*"))
        for path in (*stale, *(path for path in by_source if path.name not in needed)):
            with suppress(OSError):  # a server may be filling it again, or on Windows have it open
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _needed_blobs(self, connection: Connection) -> set[str]:
        contents = [entry.content for entry, _ in _listed(connection)] + [
            a.content for _, a in self._pending(connection)
        ]
        uncorrected = run(connection, "parsed_canonicals", keys=[content.parse for content in contents])
        return {
            *self._blobs_of(contents),
            *(blob for (blob,) in uncorrected if not self._blobs.fault(blob)),
            *(release.config.vocabulary for release in list_releases(connection)),
            *(source for _, source in run(connection, "unfinished_jobs", collections=None)),
        }

    def _blobs_of(self, contents: Iterable[Content]) -> set[str]:
        blobs: set[str] = set()
        for content in {content.canonical: content for content in contents}.values():
            blobs.update(filter(None, [content.sha256, content.canonical, content.layout]))
            blobs.update(name.decode() for name in _PICTURE.findall(self._blobs.read(content.canonical)))
        return blobs


def _listed(connection: Connection) -> list[tuple[Entry, list[int]]]:
    return [(Entry.model_validate(data), releases) for data, releases in run(connection, "kept_entries")]
