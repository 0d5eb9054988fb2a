"""Term frequencies: those of one document's chunks, or of many documents' merged."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ibid.index.chunks import Chunk
from ibid.text import squeeze
from ibid.text.languages import ENGLISH, JOINTS, languages_of, words_of
from ibid.text.terms import compound_parts, phrases, stem, terms

MAX_COUNT = np.iinfo(np.uint16).max


@lru_cache(maxsize=1 << 17)
def term_id(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), signed=True)


def label_term(label: str) -> str:
    return f"label {label}"


def reference_term(reference: str) -> str:
    return f"at {reference}"


def name_term(name: str) -> str:
    return f"about {name}"


def language_term(language: str) -> str:
    return f"in {language}"


def clause_term(number: str) -> str:
    """One spelling for "Art. 13" and "Article 13", and one for "§ 5", "Sec. 5" and a plain 5."""
    name = re.sub(r"^art(?:\.|icle|ikel)?(?=\d)", "article", squeeze(number))
    return "clause " + re.sub(r"^(?:§|section|sec\.|clause)(?=\d)|^第(?=\d+条$)|(?<=\d)条$", "", name)


def _under_its_titles(chunk: Chunk) -> str:
    titles = [*chunk.section[-3:], chunk.caption or ""]
    return "\n".join([*(title for title in titles if title not in chunk.text), chunk.text])


def _counted(chunks: Sequence[Chunk]) -> Iterator[tuple[Counter[str], int]]:
    """Each chunk's terms, and its length in words."""
    texts = list(map(_under_its_titles, chunks))
    languages = languages_of(texts)
    # A compound is taken apart only into words that the document has.
    simple = {
        stem(word, language)
        for text, language in zip(texts, languages, strict=True)
        if language in JOINTS
        for word in words_of(text)
    }
    for chunk, text, language in zip(chunks, texts, languages, strict=True):
        words = terms(text, language)
        counted = Counter([*words, *phrases(text, language)])
        if language in JOINTS:
            counted.update(part for word in words_of(text) for part in compound_parts(word, language, simple))
        if language != ENGLISH:
            counted[language_term(language)] = 1
        counted.update([*map(label_term, chunk.labels), *map(clause_term, chunk.clauses)])
        counted.update([*map(reference_term, chunk.references), *map(name_term, chunk.names)])
        yield counted, len(words)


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
        for ordinal, (counted, length) in enumerate(_counted(chunks)):
            ids += map(term_id, counted)
            counts += counted.values()
            owners += [ordinal] * len(counted)
            lengths.append(length)
        pages = [chunk.page or -int((chunk.section_id or "s0")[1:]) for chunk in chunks]
        per_chunk = (np.array(values, np.int32) for values in (lengths, pages, [len(chunks)]))
        return cls._sorted(
            np.array(ids, np.int64),
            np.array(owners, np.int32),
            np.minimum(counts, MAX_COUNT).astype(np.uint16),
            *per_chunk,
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

    def spans(self, terms: NDArray[np.int64]) -> list[slice]:
        """Where each of these terms is in `chunks` and `counts`."""
        starts, stops = (self.starts[self.terms.searchsorted(terms, side)].tolist() for side in ("left", "right"))
        return list(map(slice, starts, stops))

    def page_of_chunks(self) -> NDArray[np.int32]:
        """Pages are numbered through all the chunk sets."""
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        turns = np.diff(self.pages, prepend=0).astype(bool) | np.diff(owners, prepend=-1).astype(bool)
        return np.cumsum(turns, dtype=np.int32) - 1

    def firsts_on_pages(self, pages: NDArray[np.int32]) -> NDArray[np.int64]:
        """Given each posting's page, those that are a term's first on theirs."""
        is_first = np.diff(pages, prepend=np.int32(-1)).astype(bool)
        is_first[self.starts[:-1]] = True
        return np.flatnonzero(is_first)

    def by_page(self) -> "Postings":
        """The same, with each page as one chunk."""
        page = self.page_of_chunks()
        holders = page[self.chunks]
        firsts, openers = self.firsts_on_pages(holders), np.flatnonzero(np.diff(page, prepend=-1))
        return Postings(
            terms=self.terms,
            starts=firsts.searchsorted(self.starts),
            chunks=holders[firsts],
            counts=np.minimum(np.add.reduceat(self.counts, firsts, dtype=np.int32), MAX_COUNT).astype(np.uint16),
            lengths=np.add.reduceat(self.lengths, openers, dtype=np.int32),
            pages=self.pages[openers],
            sizes=np.diff(openers.searchsorted(np.cumsum([0, *self.sizes]))).astype(np.int32),
        )
