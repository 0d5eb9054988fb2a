"""The postings of a base of any size, from copies of real documents as copies.py makes them, without the database."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.copies import FIGURE, Copier
from ibid.catalog.manifest import Entry
from ibid.index.postings import Postings, term_id
from ibid.index.segments import MAX_SETS, Segment, halved
from ibid.text.terms import terms


class CopiedPostings:
    def __init__(self, sources: Sequence[Path]) -> None:
        self._copier = Copier(sources, longest=10_000)
        self._originals = [Postings.of(original.chunks) for original in self._copier.originals]
        self._figures = [
            np.isin(postings.terms, [term_id(term) for chunk in original.chunks for term in _figures_in(chunk.text)])
            for postings, original in zip(self._originals, self._copier.originals, strict=True)
        ]

    def count_for(self, chunks: int) -> int:
        """How many copies have that many."""
        total = 0
        return next(number + 1 for number in count() if (total := total + self._copier.size(number)) >= chunks)

    def entry(self, number: int) -> Entry:
        return self._copier.original(number).entry.but(id=f"d{number}", read_facts=self._copier.facts(number))

    def postings(self, number: int) -> Postings:
        whole, figures = (one[number % len(self._originals)] for one in (self._originals, self._figures))
        kept = np.zeros(len(whole.lengths), bool)
        kept[np.random.default_rng(number).permutation(len(kept))[: self._copier.size(number)]] = True
        stays = kept[whole.chunks]
        return Postings(
            terms=np.where(figures, whole.terms ^ number, whole.terms),  # other figures; merging puts them in order
            starts=np.append(0, np.cumsum(stays))[whole.starts],
            chunks=(np.cumsum(kept, dtype=np.int32) - 1)[whole.chunks[stays]],
            counts=whole.counts[stays],
            lengths=whole.lengths[kept],
            pages=whole.pages[kept],
            sizes=np.array([kept.sum()], np.int32),
        )

    def segments(self, documents: int, folder: Path) -> Iterator[Segment]:
        """Cut as a base's are, and mapped from files in the folder, which a second run finds there."""
        stored = [len(self.postings(number).to_bytes()) for number in range(len(self._originals))]
        sizes = {number: stored[number % len(stored)] for number in range(documents)}
        for first in range(0, documents, MAX_SETS):
            block = list(range(first, min(first + MAX_SETS, documents)))
            for _, members in halved(block, first, MAX_SETS, sizes, documents - 1):
                if not (path := folder / f"{members[0]}-{members[-1]}").exists():
                    path.write_bytes(b"".join(Segment.of(Postings.merge(list(map(self.postings, members)))).pieces()))
                yield Segment.mapped(path)


def _figures_in(text: str) -> list[str]:
    return [term for term in terms(" ".join(FIGURE.findall(text))) if re.search(r"\d{3}|\d\.\d", term)]
