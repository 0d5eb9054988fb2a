"""Term frequencies: those of one document's chunks, and segments that merge many documents' for searching."""

import hashlib
import io
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ibid.document import digest
from ibid.index.chunks import Chunk
from ibid.text import squeeze
from ibid.text.terms import phrases, terms

SEGMENT_SETS = 64  # chunk sets with neighbouring ids share a segment, so a new release rebuilds only one
SEGMENTS_KEPT = 4  # versions of each


@lru_cache(maxsize=1 << 17)
def term_id(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), signed=True)


def label_term(label: str) -> str:
    return f"label {label}"


def clause_term(number: str) -> str:
    return f"clause {squeeze(number)}"


@dataclass(frozen=True)
class Postings:
    """For the term `terms[i]`, `chunks` and `counts` from `starts[i]` to `starts[i + 1]`."""

    terms: NDArray[np.int64]
    starts: NDArray[np.int64]
    chunks: NDArray[np.int32]
    counts: NDArray[np.uint16]
    lengths: NDArray[np.int32]  # of each chunk, in terms
    pages: NDArray[np.int32]  # of each chunk; without pages, the negative number of its section
    sizes: NDArray[np.int32]  # of each chunk set, in chunks

    @classmethod
    def of(cls, chunks: Sequence[Chunk]) -> Self:
        ids: list[int] = []
        counts: list[int] = []
        owners, lengths = [], []
        for ordinal, chunk in enumerate(chunks):
            text = "\n".join([*(title for title in chunk.section[-3:] if title not in chunk.text), chunk.text])
            words = terms(text)
            counted = Counter(
                [*words, *phrases(text), *map(label_term, chunk.labels), *map(clause_term, chunk.clauses)]
            )
            ids += map(term_id, counted)
            counts += counted.values()
            owners += [ordinal] * len(counted)
            lengths.append(len(words))
        pages = [chunk.page or -int((chunk.section_id or "s0")[1:]) for chunk in chunks]
        per_chunk = (np.array(values, np.int32) for values in (lengths, pages, [len(chunks)]))
        return cls._sorted(
            np.array(ids, np.int64), np.array(owners, np.int32), np.minimum(counts, 65535).astype(np.uint16), *per_chunk
        )

    @classmethod
    def merge(cls, parts: Sequence["Postings"]) -> Self:
        offsets = np.cumsum([0, *(len(part.lengths) for part in parts)], dtype=np.int32)
        return cls._sorted(
            np.concatenate([np.repeat(part.terms, np.diff(part.starts)) for part in parts]),
            np.concatenate([part.chunks + offset for part, offset in zip(parts, offsets, strict=False)]),
            *(
                np.concatenate([getattr(part, name) for part in parts])
                for name in ("counts", "lengths", "pages", "sizes")
            ),
        )

    @classmethod
    def _sorted(
        cls, ids: NDArray[np.int64], owners: NDArray[np.int32], counts: NDArray[Any], *rest: NDArray[Any]
    ) -> Self:
        order = np.argsort(ids, kind="stable")
        ids = ids[order]
        starts = np.flatnonzero(np.concatenate(([len(ids) > 0], ids[1:] != ids[:-1])))
        return cls(ids[starts], np.append(starts, len(ids)), owners[order], counts[order], *rest)

    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), **self.arrays())
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**np.load(io.BytesIO(content)))

    def same_as(self, other: "Postings") -> bool:
        return all(np.array_equal(array, getattr(other, name)) for name, array in self.arrays().items())

    def find(self, term: int) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
        index = int(self.terms.searchsorted(term))
        found = index < len(self.terms) and self.terms[index] == term
        span = slice(self.starts[index], self.starts[index + 1]) if found else slice(0)
        return self.chunks[span], self.counts[span]


def segment_members(chunk_sets: Sequence[int]) -> list[list[int]]:
    return [list(group) for _, group in groupby(sorted(chunk_sets), lambda chunk_set: chunk_set // SEGMENT_SETS)]


def open_segment(
    root: Path, members: list[int], keys: list[str], fetch: Callable[[list[int]], list[bytes]]
) -> Postings:
    """The merged postings of these chunk sets, mapped from a cache that is filled on first need."""
    family = root / str(members[0] // SEGMENT_SETS)
    folder = family / digest(members, keys)[:24]
    try:
        return Postings(
            **{
                field.name: np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="r"))
                for field in fields(Postings)
            }
        )
    except (OSError, ValueError, EOFError):
        shutil.rmtree(folder, ignore_errors=True)
    merged = Postings.merge([Postings.from_bytes(content) for content in fetch(members)])
    try:
        _save(merged, folder)
        for old in sorted(family.iterdir(), key=lambda path: -path.stat().st_mtime)[SEGMENTS_KEPT:]:
            shutil.rmtree(old, ignore_errors=True)
    except OSError:
        pass  # another process was quicker, or the disk is full; either way the search has what it needs
    return merged


def _save(postings: Postings, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        (partial := Path(scratch, "segment")).mkdir()
        for name, array in postings.arrays().items():
            with (partial / f"{name}.npy").open("wb") as file:
                np.save(file, array)
                file.flush()
                os.fsync(file.fileno())
        partial.rename(folder)
