"""Adding files to a base, and parsing its documents again."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

from psycopg.types.json import Jsonb

from ibid.base.core import DEFAULT_COLLECTION
from ibid.base.releasing import Progress, Published, Releasing, clean_facts, silently
from ibid.document import Data, Document, Finding
from ibid.errors import BadFileError, StoreError, UsageError
from ibid.index.facts import read_facts
from ibid.index.manifest import Addition, Config, Content, Entries, Entry, Facts, with_additions
from ibid.index.releases import Publisher
from ibid.models.profiles import profile_named
from ibid.store.database import run

if TYPE_CHECKING:  # a search must not wait for the parsers to load
    from ibid.base.parsing import Intake
    from ibid.ingest.files import Found
    from ibid.ingest.pipeline import Job

T = TypeVar("T")
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Status = Literal["added", "updated", "unchanged", "staged", "held", "failed", "skipped"]


class FileReport(Data):
    path: str
    status: Status
    document: str | None = None
    reason: str | None = None
    findings: list[Finding] = []


class AddReport(Published):
    parsed: int = 0  # files that had no parse yet
    files: list[FileReport]

    @property
    def complete(self) -> bool:
        return not self.refused and all(file.status not in ("held", "failed") for file in self.files)


@dataclass
class _Parsed:
    addition: Addition
    findings: list[Finding]
    fresh: bool = False


class Adding(Releasing):
    def add(
        self,
        paths: Paths,
        *,
        parser: str | None = None,
        tier: str | None = None,
        collections: Sequence[str] = (),
        facts: Facts | None = None,
        publish: bool = True,
        progress: Progress = silently,
    ) -> AddReport:
        """Parse, check and publish files and folders. A file that fails or is held does not stop the others."""
        from ibid.base.parsing import Intake, check_tier
        from ibid.ingest.files import find_files
        from ibid.ingest.formats import EXTENSIONS, PAGED
        from ibid.ingest.parsers import Choice

        facts = clean_facts(facts or {})
        named = facts.pop("collection", [])
        groups = sorted({name.strip() for name in (*collections, *([named] if isinstance(named, str) else named))} - {""})
        asked = Choice.of(parser, tier) if parser or tier else None
        files = find_files([paths] if isinstance(paths, str | os.PathLike) else paths, outside=self.folder)
        check_tier(files, asked)
        wanted = [file for file in files if not file.skipped]
        if not wanted:
            raise BadFileError(f"There is nothing to add: no file of a type that ibid reads ({' '.join(EXTENSIONS)}).")
        intake = Intake(self.settings, self._blobs, self._home.cache)
        choice = asked or Choice.model_validate(self._database.run("base")[0][1] or {})
        if any(EXTENSIONS.get(file.path.suffix.lower()) in PAGED for file in wanted):
            self._database.run("pin_parser", parser=Jsonb(intake.plan(choice).choice.model_dump()), again=False)  # type: ignore[union-attr]
        active = self._active()
        in_release = {entry.content.sha256: entry for entry in active.entries.values()} if active else {}

        def prepare(file: "Found") -> tuple[Addition | None, "Job", dict[str, object]]:
            source = intake.source(file)
            job = intake.job(source, choice, beside=None if asked else file.path)
            fields = {"path": file.label, "name": file.label.rpartition(os.sep)[2], "set_facts": facts, "collections": groups}
            # What is in the release stays as it was parsed until somebody asks for something else.
            old = in_release.get(source.sha256)
            settled = old and (old.content.parse == job.key or not (asked or (job.plan and not job.plan.choice))) and not self._blobs.fault(old.content.canonical)
            return (Addition(content=old.content, read_facts=old.read_facts, **fields) if old and settled else None), job, fields  # type: ignore[arg-type]

        report = self._take_in(wanted, lambda file: file.label, prepare, intake, progress, "add", publish=publish)
        skipped = [FileReport(path=file.label, status="skipped", reason=file.skipped) for file in files if file.skipped]
        return report.model_copy(update={"files": report.files + skipped})

    def reparse(self, document: str | None = None, *, parser: str | None = None, tier: str | None = None, progress: Progress = silently) -> AddReport:
        """Parse one document again, or all that are stale. With a parser or tier and no document, the base is pinned anew."""
        from ibid.base.parsing import Intake
        from ibid.ingest.parsers import Choice

        release = self._release(None)
        intake = Intake(self.settings, self._blobs, self._home.cache)
        asked = Choice.of(parser, tier) if parser or tier else None
        if asked and not document:
            self._database.run("pin_parser", parser=Jsonb(intake.plan(asked).choice.model_dump()), again=True)  # type: ignore[union-attr]
        entries = [self._entry(document, release)] if document else self._visible(release)

        def prepare(entry: Entry) -> tuple[Addition | None, "Job", dict[str, object]]:
            job, fields = self._job_for(entry, intake, asked), {"path": entry.paths[0], "name": entry.name}
            current = job.key == entry.content.parse and not (document and entry.content.parser and entry.content.parser.note)
            return (Addition(content=entry.content, read_facts=entry.read_facts, **fields) if current else None), job, fields  # type: ignore[arg-type]

        return self._take_in(entries, lambda entry: entry.paths[0], prepare, intake, progress, "reparse", only_present=True)

    def build(self, profile: str | None = None, *, progress: Progress = silently) -> Published:
        """Publish what is staged, with today's glossary and labels, and with other models if a profile is named or set."""
        active = self._active()
        if not profile and active and "profile" in self.settings.model_fields_set and self.settings.profile != active.config.profile.name:
            profile = self.settings.profile
        config = self._config(active, profile_named(profile, self.settings) if profile else None, renew=True)
        with self._database.connection() as connection:
            staged = [addition for held, addition in self._pending(connection) if not held]
        if not active and not staged:
            raise UsageError("There is nothing to build a release from. Add a document with `ibid add FILE`.")
        embedded = self._index_ahead(config, [*staged, *(active.entries.values() if active else ())], progress)

        def change(entries: Entries, publisher: Publisher) -> Entries:
            return self._merge(entries, publisher, [addition for held, addition in self._pending(publisher.connection) if not held])

        published = self._publish(change, "build", config=config, progress=progress)
        return published.model_copy(update={"embedded": published.embedded + embedded})

    def _job_for(self, entry: Entry, intake: "Intake", asked: object = None) -> "Job":
        from ibid.ingest.pages import Source
        from ibid.ingest.parsers import Choice, Plan
        from ibid.ingest.parsers.saved import SavedOutput
        from ibid.ingest.pipeline import Job

        content = entry.content
        source = Source(content.sha256, content.format, self._blobs, self._home.cache)
        if content.layout and not asked:
            return Job(source, Plan(None, (SavedOutput.from_bytes(self._blobs.read(content.layout)),)), content.page_range)
        return intake.job(source, asked if isinstance(asked, Choice) else Choice.model_validate(content.asked or {}), pages=content.page_range)

    def _take_in(
        self,
        items: Sequence[T],
        label: Callable[[T], str],
        prepare: Callable[[T], tuple[Addition | None, "Job", dict[str, object]]],
        intake: "Intake",
        progress: Progress,
        note: str,
        *,
        publish: bool = True,
        only_present: bool = False,
    ) -> AddReport:
        from ibid.ingest import pipeline

        before = self._active()
        config = self._config(before)
        self._models.fetch(config.profile)  # before the hours of parsing, not after
        one_at_a_time: dict[str, threading.Lock] = defaultdict(threading.Lock)

        def take(item: T) -> _Parsed | str:
            try:
                settled, job, fields = prepare(item)
                if settled:
                    return _Parsed(settled, [])
                with one_at_a_time[job.key]:
                    known = [blob for (blob,) in self._database.run("parse", key=job.key) if not self._blobs.fault(blob)]
                    document = self._read_canonical(known[0]) if known else None
                    if fresh := not document or bool(only_present and document.parser and document.parser.note) or self._lacks_pictures(document):
                        document = pipeline.run(job, workers, progress, self.settings.max_pages)
                assert document
                content = self._content(document, job)
                self._database.run("save_parse", key=job.key, source=document.sha256, canonical=content.canonical)
                addition = Addition(content=content, read_facts=read_facts(document, str(fields["name"])), **fields)  # type: ignore[arg-type]
                return _Parsed(addition, document.findings, fresh)
            except (BadFileError, StoreError, OSError) as error:
                return str(error)
            finally:
                progress("Reading files", 1, 0)

        progress("Reading files", 0, len(items))
        # The workers are left first, so that an interruption does not wait for their tasks.
        with ThreadPoolExecutor(self.settings.cores + 1) as threads, intake.workers() as workers:
            results = list(threads.map(take, items))
        parsed = [result for result in results if isinstance(result, _Parsed)]
        embedded = self._index_ahead(config, [p.addition for p in parsed if not p.addition.content.holds], progress)
        statuses: dict[str, tuple[Status, str | None]] = {}

        def change(entries: Entries, publisher: Publisher) -> Entries:
            present = {(path, entry.content.sha256) for entry in entries.values() for path in entry.paths}
            waiting = {addition.path: addition for _, addition in self._pending(publisher.connection)}
            ready = []
            for item in parsed:
                if only_present and (item.addition.path, item.addition.content.sha256) not in present:
                    statuses[item.addition.path] = "skipped", None  # removed or replaced meanwhile
                    continue
                item.addition = addition = self._with_reviews(item.addition, entries, waiting.get(item.addition.path))
                if addition.content.reviews and (item.findings or addition.content.warnings):
                    item.findings = self._canonical(addition.content.canonical).findings
                if addition.content.holds or not publish:
                    self._set_aside(publisher.connection, addition, held=bool(addition.content.holds))
                    statuses[addition.path] = "held" if addition.content.holds else "staged", None
                else:
                    ready.append(addition)
            after = self._merge(entries, publisher, ready)
            holder = {entry.content.sha256: entry for entry in after.values()}
            for addition in ready:
                entry = holder[addition.content.sha256]
                statuses[addition.path] = "added" if entry.id not in entries else "unchanged" if entries[entry.id] == entry else "updated", entry.id
            return after

        published = self._publish(change, f"{note} {len(parsed)} file(s)", progress=progress)
        reports = [FileReport(path=label(item), status="failed", reason=result) if isinstance(result, str) else _report(result, *statuses[label(item)]) for item, result in zip(items, results, strict=True)]
        return AddReport(**published.model_dump() | {"embedded": published.embedded + embedded}, parsed=sum(p.fresh for p in parsed), files=reports)

    def _lacks_pictures(self, document: Document) -> bool:
        return any(block.image and self._blobs.fault(block.image) for block in document.blocks)

    def _index_ahead(self, config: Config, items: Sequence[Addition | Entry], progress: Progress) -> int:
        self._models.fetch(config.profile)
        indexer = self._indexer(config, progress)
        indexer.ensure(dict.fromkeys(item.content.canonical for item in items))
        return indexer.embedded

    def _content(self, document: Document, job: "Job") -> Content:
        from ibid.ingest.parsers.saved import SavedOutput

        saved = job.plan.chain[0] if job.plan and isinstance(job.plan.chain[0], SavedOutput) else None
        content = Content(
            sha256=document.sha256,
            format=document.format,
            canonical="",
            parse=job.key,
            parser=document.parser,
            asked=job.plan.choice.model_dump(mode="json") if job.plan and job.plan.choice else None,
            layout=self._blobs.put(saved.to_bytes()) if saved else None,
            stages=document.stages,
            pages=len(document.pages),
            page_range=job.pages,
        )
        return self._stored(document, content)

    def _stored(self, document: Document, content: Content) -> Content:
        unsettled = [finding for finding in document.findings if not finding.accepted]
        return content.model_copy(
            update={
                "canonical": self._blobs.put(document.model_dump_json(exclude_none=True).encode()),
                "holds": len(document.holds),
                "warnings": len(unsettled) - len(document.holds),
                "reviews": len(document.corrections) + len(document.findings) - len(unsettled) + sum(f.gate == "correction-lost" for f in unsettled),
            }
        )

    def _with_reviews(self, addition: Addition, entries: Entries, waiting: Addition | None) -> Addition:
        """A new parse takes over what people have corrected and accepted in the one before."""
        reviewed = (entry for entry in entries.values() if entry.content.reviews)
        own = next((e for e in reviewed if e.content.sha256 == addition.content.sha256 or addition.path in e.paths), None)
        old = waiting.content if waiting and waiting.content.reviews else own.content if own else None
        if old is None:
            return addition
        if old.parse == addition.content.parse and not (old.parser and old.parser.note and old.parser != addition.content.parser):
            return addition.model_copy(update={"content": old})
        from ibid.ingest.review import carry_over

        document = carry_over(self._canonical(old.canonical), self._canonical(addition.content.canonical))
        return addition.model_copy(update={"content": self._stored(document, addition.content)})

    def _merge(self, entries: Entries, publisher: Publisher, additions: list[Addition]) -> Entries:
        after = with_additions(entries, additions, publisher.latest)
        today = dict(run(publisher.connection, "collections"))
        holder = {entry.content.sha256: entry for entry in after.values()}
        former = {path: entry.id for entry in entries.values() for path in entry.paths}
        wanted: dict[str, set[str]] = defaultdict(set)
        for addition in additions:
            name = holder[addition.content.sha256].id
            # Without a collection named, a file stays as private as it, or the file that it replaces, was.
            inherited = today.get(name) or today.get(former.get(addition.path)) or [DEFAULT_COLLECTION]
            wanted[name] |= {*(addition.collections or inherited), *(today[name] if name in entries else ())}
        for name, collections in wanted.items():
            if sorted(collections) != today.get(name):
                run(publisher.connection, "save_document", id=name, collections=sorted(collections))
        run(publisher.connection, "clear_pending", paths=[addition.path for addition in additions])
        return after


def _report(parsed: _Parsed, status: Status, document: str | None) -> FileReport:
    findings = [] if status == "unchanged" else [finding for finding in parsed.findings if not finding.accepted]
    holds = [finding for finding in findings if finding.severity == "hold"]
    reason = None
    if holds:
        where = f"page {holds[0].page}: " if holds[0].page else ""
        reason = f"{where}{holds[0].message} See `ibid findings`, then `ibid correct` or `ibid accept`."
    return FileReport(path=parsed.addition.path, status=status, document=document, reason=reason, findings=findings)
