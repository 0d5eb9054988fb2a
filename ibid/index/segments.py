"""A release's postings, merged for searching and cached in files that releases and processes share."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ibid.document import digest
from ibid.errors import StoreError
from ibid.index.postings import Postings
from ibid.index.releases import Release
from ibid.store.database import Database, queries

SEGMENT_SETS = 64  # chunk sets with neighbouring ids share a segment, so a new release rebuilds only one
SEGMENTS_KEPT = 4  # versions of each
LAYOUT = 2  # of a segment's files


class Segment(NamedTuple):
    chunks: Postings
    pages: Postings

    @classmethod
    def of(cls, chunks: Postings) -> Self:
        return cls(chunks, chunks.by_page())


@dataclass(frozen=True)
class CachedSegment:
    folder: Path
    chunk_sets: list[int]

    def open(self, database: Database) -> Segment:
        """Mapped from its folder, which is filled on first need."""
        if cached := self.mapped():
            return cached
        shutil.rmtree(self.folder, ignore_errors=True)
        built = self.build(database)
        with suppress(OSError):  # another process was quicker, or the disk is full; the search has what it needs
            self._save(built)
            for old in sorted(self.folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[SEGMENTS_KEPT:]:
                shutil.rmtree(old, ignore_errors=True)
        return self.mapped() or built

    def is_sound(self, database: Database) -> bool:
        cached = self.mapped()
        return cached is not None and all(map(Postings.same_as, cached, self.build(database)))

    def build(self, database: Database) -> Segment:
        with database.connection() as connection:
            rows = connection.execute(queries()["postings"], {"ids": self.chunk_sets}, binary=True).fetchall()
        if len(rows) < len(self.chunk_sets):
            raise StoreError("The release has just been pruned, or is damaged. Try again, then `ibid release verify`.")
        return Segment.of(Postings.merge([Postings.from_bytes(content) for _, content in rows]))

    def mapped(self) -> Segment | None:
        def postings(level: str) -> Postings:
            paths = (self.folder / f"{level}-{field.name}.npy" for field in fields(Postings))
            return Postings(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))

        try:
            return Segment(*map(postings, Segment._fields))
        except (OSError, ValueError, EOFError):
            return None

    def _save(self, segment: Segment) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder.parent, ignore_cleanup_errors=True) as scratch:
            (partial := Path(scratch, "segment")).mkdir()
            for level, postings in segment._asdict().items():
                for name, array in postings.arrays().items():
                    with (partial / f"{level}-{name}.npy").open("wb") as file:
                        np.save(file, array)
                        file.flush()
                        os.fsync(file.fileno())
            partial.rename(self.folder)


def segments_of(release: Release, cache: Path) -> list[CachedSegment]:
    keys = {
        release.chunk_sets[name]: release.config.chunk_set(entry.content.canonical)
        for name, entry in release.entries.items()
    }
    families = {family: list(group) for family, group in groupby(sorted(keys), lambda n: n // SEGMENT_SETS)}
    return [
        CachedSegment(cache / str(family) / digest(LAYOUT, members, [keys[n] for n in members])[:24], members)
        for family, members in families.items()
    ]
