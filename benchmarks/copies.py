"""A base of any size, from the chunks and vectors of real ones. Nothing is parsed, chunked or embedded.

A copy of a document keeps four in five of its chunks, and has other figures and another company. Each chunk has one
vector: that of its first window, moved by noise with the real vectors' covariance, partly shared by the whole copy.
"""

import re
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from ibid import KnowledgeBase
from ibid.catalog.chunks import of_set
from ibid.catalog.manifest import Config, Entry, Parsed
from ibid.catalog.places import Ruling
from ibid.document import Calendar, digest
from ibid.index.chunks import Chunk
from ibid.index.indexer import save_chunks
from ibid.meaning.record import Meaning
from ibid.models.interfaces import unit_length
from ibid.releases.arrivals import Arrival, Command
from ibid.releases.files import TakeFiles
from ibid.store.vectors import VectorTable

KEPT = 0.8
NOISE, SHARED_NOISE = 0.5, 0.25  # in standard deviations of the real vectors
YEARS = 5  # copies of a company's documents, before the next get another company
FIGURE = re.compile(r"[0-9]+(?:[,.][0-9]+)+")


@dataclass
class Original:
    entry: Entry
    chunks: list[Chunk]
    vectors: np.ndarray


class Copier:
    def __init__(self, sources: Sequence[Path], longest: int) -> None:
        self.originals = [
            Original(whole.entry, whole.chunks[start : start + longest], whole.vectors[start : start + longest])
            for source in sources
            for whole in _originals(source)
            for start in range(0, len(whole.chunks), longest)
        ]
        spread, axes = np.linalg.eigh(np.cov(np.concatenate([original.vectors for original in self.originals]).T))
        self._noise = (axes * np.sqrt(np.maximum(spread, 0))).T.astype(np.float32)

    def original(self, number: int) -> Original:
        return self.originals[number % len(self.originals)]

    def size(self, number: int) -> int:
        return round(KEPT * len(self.original(number).chunks))

    def store(self, base: KnowledgeBase, number: int, meaning: Meaning | None = None) -> Parsed:
        random, original = np.random.default_rng(number), self.original(number)
        kept = np.sort(random.permutation(len(original.chunks))[: self.size(number)])
        digits = str.maketrans("0123456789", "".join(map(str, random.permutation(10))))
        chunks = [
            chunk.model_copy(update={"text": FIGURE.sub(lambda figure: figure[0].translate(digits), chunk.text)})
            for chunk in (original.chunks[index] for index in kept)
        ]
        noise = random.standard_normal((len(kept) + 1, len(self._noise)), np.float32) @ self._noise
        vectors = unit_length(original.vectors[kept] + NOISE * noise[1:] + SHARED_NOISE * noise[0])
        keys = random.integers(1 << 63, size=len(kept)).tolist()

        config, name = _config(base), digest(number)
        meaning = meaning or Meaning(calendar=Calendar(), tables=[], facts=self.facts(number))
        chunk_set = save_chunks(base.parts.database, config.chunk_set(name), name, chunks, meaning.to_bytes())
        table = VectorTable.create(base.parts.database, config.profile.embedder.key, vectors.shape[1])
        table.save(keys, vectors)
        table.link(chunk_set, list(enumerate(keys)))
        return Parsed(
            name=f"{number}.pdf",
            content=original.entry.content.model_copy(update={"sha256": name, "canonical": name}),
        )

    def facts(self, number: int) -> dict[str, str | list[str]]:
        facts, (generation, year) = self.original(number).entry.facts, divmod(number // len(self.originals), YEARS)
        if generation:
            letters = digest(facts.get("organisation"), generation)[:8].translate(
                str.maketrans("0123456789", "ghiklmnopr")
            )
            facts |= {"organisation": f"{letters.title()} Inc.", "aliases": [], "ticker": letters[:5].upper()}
        if year and str(facts.get("year")).isdigit():
            facts |= {"year": str(int(str(facts["year"])) - year)}
        return facts | {"lot": str(np.random.default_rng(number).integers(200))}


@cache
def _config(base: KnowledgeBase) -> Config:
    return base.parts.publisher.config()


def _originals(source: Path) -> list[Original]:
    with KnowledgeBase(source) as base:
        view, originals = base.readers.at(None).view, []
        for listing in view.release.listings.values():
            entry, chunk_set = listing.entry, listing.chunk_set
            with base.parts.database.connection() as connection:
                rows = of_set(connection, chunk_set)
            ordinals, _, vectors = view.vectors.of_set(chunk_set)
            firsts = vectors[np.unique(ordinals, return_index=True)[1]].astype(np.float32)
            originals.append(Original(entry, [Chunk.model_validate_json(data) for data in rows], firsts))
    return sorted(originals, key=lambda original: original.entry.content.sha256)


def publish(base: KnowledgeBase, copies: list[Parsed]) -> None:
    """As `add` does, and until the new release can be searched."""
    arrivals = [Arrival(f"/{one.name}", one.name, Ruling(), sha256=one.content.sha256, parsed=one) for one in copies]
    base.parts.publisher.publish(base.principal, TakeFiles(Command("add"), arrivals))
    base.open_active()


def _store_all(copier: Copier, folder: Path, numbers: range) -> list[Parsed]:
    with KnowledgeBase(folder) as base:
        return [copier.store(base, number) for number in numbers]


def build(base: KnowledgeBase, copier: Copier, count: int) -> None:
    cores = base.settings.cores
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        shares = [pool.submit(_store_all, copier, base.folder, range(first, count, cores)) for first in range(cores)]
        publish(base, [one for share in shares for one in share.result()])
