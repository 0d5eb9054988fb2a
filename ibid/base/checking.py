"""The state of a base: what waits, what is stale, and whether a release is whole."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

from pydantic import ValidationError

from ibid.base.adding import Adding
from ibid.catalog.manifest import Entry, manifest_hash
from ibid.catalog.releases import Release, load_release
from ibid.document import Data, digest
from ibid.errors import IbidError
from ibid.index.chunks import CHUNKER_VERSION, Chunk, chunk_document
from ibid.index.postings import Postings
from ibid.index.segments import segments_of
from ibid.ingest.assemble import stages
from ibid.store.vectors import VectorTable
from ibid.text.terms import ANALYSER_VERSION

REBUILD = "Restore a backup, or `ibid remove --purge` it and add it again."


class Stale(Data):
    document: str
    name: str
    reason: str


class BaseStatus(Data):
    base: Path
    release: str | None
    documents: int
    pages: int
    warnings: int
    profile: str | None
    parser: dict[str, object] | None
    held: list[str]
    staged: list[str]
    stale: list[Stale]
    notes: list[str]


class Verdict(Data):
    release: str
    ok: bool
    documents: int
    problems: list[str]


class Checking(Adding):
    def status(self) -> BaseStatus:
        active = self._active()
        entries = self._visible(active) if active else []
        with self._database.connection() as connection:
            pending = self._pending(connection)
        fed = self._is_fed()
        notes = ["It is fed by bundles."] * fed
        if active and not fed and digest(self._vocabulary_today(active)) != digest(self._vocabulary(active.config)):
            notes.append("The glossary or the labels have changed. `ibid release build` applies them.")
        if active and not fed and self._newly_set_profile(active):
            notes.append(f"The settings name the profile {self.settings.profile}. `ibid release build` switches to it.")
        return BaseStatus(
            base=self.folder,
            release=active.name if active else None,
            documents=len(entries),
            pages=sum(entry.content.pages for entry in entries),
            warnings=sum(entry.content.warnings for entry in entries),
            profile=active.config.profile.name if active else None,
            parser=self._database.run("base")[0][1],
            held=[addition.path for held, addition in pending if held],
            staged=[addition.path for held, addition in pending if not held],
            stale=[] if fed else list(self._stale(entries)),
            notes=notes,
        )

    def verify(self, release: str | None = None) -> Verdict:
        """Check every hash, and that the chunks, terms and vectors are those of the documents."""
        with self._database.connection() as connection:  # as stored now, not as this process remembers it
            stored = load_release(connection, self._release(release).number, {})
        problems = []
        if manifest_hash(stored.config, map(digest, stored.entries.values())) != stored.hash:
            problems.append(
                "The manifest does not match its hash: its rows in the database were changed or lost. Restore a backup."
            )
        if fault := self._blobs.fault(stored.config.vocabulary, thorough=True):
            problems.append(f"The release's glossary and labels are {fault}. Run `ibid release build`.")
        else:
            problems += [
                f"{entry.name}: {problem}"
                for entry in stored.entries.values()
                for problem in self._problems(entry, stored)
            ]
        if not problems:
            problems = list(dict.fromkeys(self._clear_damaged_caches(stored)))
        return Verdict(release=stored.name, ok=not problems, documents=len(stored.entries), problems=problems)

    def _problems(self, entry: Entry, release: Release) -> Iterator[str]:
        faults = {
            "source file": self._blobs.fault(entry.content.sha256, thorough=True),
            "parse": self._blobs.fault(entry.content.canonical, thorough=True),
            "saved MinerU output": entry.content.layout and self._blobs.fault(entry.content.layout, thorough=True),
        }
        yield from (f"its {what} is {fault}. Add the file again." for what, fault in faults.items() if fault)
        if faults["parse"]:
            return
        document, chunk_set = self._read_canonical(entry.content.canonical), release.chunk_sets[entry.id]
        yield from (
            f"the picture {b.id} is {fault}. Run `ibid reparse` on it."
            for b in document.blocks
            if b.image and (fault := self._blobs.fault(b.image, thorough=True))
        )
        try:
            chunks = [
                Chunk.model_validate_json(data) for (data,) in self._database.run("chunks_of_set", chunk_set=chunk_set)
            ]
            postings = Postings.from_bytes(self._database.run("postings", ids=[chunk_set])[0][1])
        except (ValidationError, ValueError, OSError, EOFError, BadZipFile):
            yield f"its chunks or terms in the database cannot be read. {REBUILD}"
            return
        if release.config.chunker == CHUNKER_VERSION and chunks != chunk_document(
            document, self._vocabulary(release.config).labels
        ):
            yield f"its chunks in the database are not those of the document. {REBUILD}"
        elif release.config.analyser == ANALYSER_VERSION and not postings.same_as(Postings.of(chunks)):
            yield f"its terms in the database are not those of its chunks. {REBUILD}"
        table = VectorTable.find(self._database, release.config.profile.embedder.key)
        if chunks and not (table and table.is_whole(chunk_set, len(chunks))):
            yield f"some of its vectors are missing or damaged. {REBUILD}"

    def _clear_damaged_caches(self, release: Release) -> Iterator[str]:
        for segment in segments_of(release, self._database, self._home.segments):
            if segment.clear_if_damaged(self._database):
                yield "The BM25 cache was damaged. It has been cleared; restart any running server."
        for entry in release.entries.values():
            if self._home.cache.clear_damaged(entry.content.sha256):
                yield f"{entry.name}: its cache was damaged. It has been cleared."

    def _stale(self, entries: list[Entry]) -> Iterator[Stale]:
        intake = self._intake()
        for entry in entries:
            content = entry.content
            try:
                job = self._job_for(entry, intake)
            except IbidError as error:
                yield Stale(document=entry.id, name=entry.name, reason=f"its parser is not at hand: {error}")
                continue
            if job.key != content.parse:
                now = stages(paged=bool(job.plan))
                old, new = content.parser, job.plan.identity[0] if job.plan else None
                parsers = " to ".join(f"{p.name} {p.version} ({p.engine})" for p in (old, new) if p)
                yield Stale(
                    document=entry.id,
                    name=entry.name,
                    reason=f"the stages went from {content.stages} to {now}"
                    if now != content.stages
                    else f"the parser went from {parsers}",
                )
