"""A batch of files, from their bytes to one release. A file that fails or is held does not stop the others."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal

from ibid.base.merging import Merging
from ibid.base.parsing import Intake
from ibid.base.releasing import Published
from ibid.catalog.manifest import Addition, Content, Entries, Entry
from ibid.catalog.releases import Publisher
from ibid.document import Data, Document, Facts, Finding
from ibid.errors import BadFileError, StoreError, UnavailableError
from ibid.ingest import pipeline
from ibid.ingest.parsers.saved import SavedOutput
from ibid.ingest.workers import Workers
from ibid.meaning.facts import read_facts
from ibid.settings import Progress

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


@dataclass(frozen=True)
class Task:
    name: str
    job: pipeline.Job
    settled: Entry | None = None  # whose parse stands, so that the job need not run
    facts: Facts = field(default_factory=dict)
    collections: list[str] = field(default_factory=list)
    exclusive: bool = False


@dataclass(frozen=True)
class _Parsed:
    addition: Addition
    findings: list[Finding]
    fresh: bool = False


Wanted = Callable[[Addition, Entries, Publisher], bool]


class Batches(Merging):
    def _intake(self) -> Intake:
        return Intake(self.settings, self._blobs, self._home.cache)

    def _workers(self) -> Workers:
        return self._ray.workers() if self._ray else Workers.of(self.settings)

    def _run_batch(
        self,
        tasks: Mapping[str, Callable[[], Task]],
        note: str,
        progress: Progress,
        *,
        publish: bool = True,
        still_wanted: Wanted = lambda *_: True,
        gone: Collection[str] = (),
    ) -> AddReport:
        """`tasks` prepares each path's task. `still_wanted` is asked under the lock: parsing takes a while."""
        config = self._config(self._active())
        self._models.fetch(config.profile)  # before the hours of parsing, not after
        one_at_a_time: dict[str, threading.Lock] = defaultdict(threading.Lock)
        reports: dict[str, FileReport] = {}

        def take(path: str) -> _Parsed | None:
            try:
                task = tasks[path]()
                with one_at_a_time[task.job.key]:
                    return self._parse(path, task, workers, progress)
            except UnavailableError:
                raise
            except (BadFileError, StoreError, OSError) as error:
                reports[path] = FileReport(path=path, status="failed", reason=str(error))
                return None
            finally:
                progress("Reading files", 1, 0)

        progress("Reading files", 0, len(tasks))
        # The workers are left first, so that an interruption does not wait for their tasks.
        workers = self._workers()
        with ThreadPoolExecutor(workers.count + 1) as threads, workers:
            parsed = list(filter(None, threads.map(take, tasks)))
        embedded = self._index_ahead(config, [p.addition for p in parsed if not p.addition.content.holds], progress)

        def change(entries: Entries, publisher: Publisher) -> Entries:
            waiting = {addition.path: addition for _, addition in self._pending(publisher.connection)}
            moved = {waiting[path].content.identity: waiting[path] for path in gone if path in waiting}
            reviewed = [entry for entry in entries.values() if entry.content.reviews]
            ready = []
            for item in parsed:
                path = item.addition.path
                if not still_wanted(item.addition, entries, publisher):
                    reports[path] = FileReport(path=path, status="skipped", reason="it was removed meanwhile")
                    continue
                addition = self._with_reviews(
                    item.addition, reviewed, waiting.get(path) or moved.get(item.addition.content.identity)
                )
                same = addition.content == item.addition.content
                findings = item.findings if same else self._canonical(addition.content.canonical).findings
                if addition.content.holds or not publish:
                    self._set_aside(publisher.connection, addition)
                    reports[path] = _report(path, "held" if addition.content.holds else "staged", None, findings)
                else:
                    ready.append((addition, findings))
            after = self._merge(entries, publisher, [addition for addition, _ in ready], gone)
            holder = {entry.content.identity: entry for entry in after.values()}
            for addition, findings in ready:
                entry = holder[addition.content.identity]
                old = entries.get(entry.id)
                status: Status = "added" if old is None else "unchanged" if old == entry else "updated"
                reports[addition.path] = _report(addition.path, status, entry.id, findings)
            return after

        published = self._publish(change, f"{note} {len(parsed)} file(s)", progress=progress)
        outcome = dict(published) | {"embedded": published.embedded + embedded}
        return AddReport(**outcome, parsed=sum(item.fresh for item in parsed), files=[reports[path] for path in tasks])

    def _parse(self, path: str, task: Task, workers: Workers, progress: Progress) -> _Parsed:
        def addition(content: Content, facts: Facts) -> Addition:
            return Addition(
                path=path,
                name=task.name,
                content=content,
                read_facts=facts,
                set_facts=task.facts,
                collections=task.collections,
                exclusive=task.exclusive,
            )

        if task.settled and not self._blobs.fault(task.settled.content.canonical):
            return _Parsed(addition(task.settled.content, task.settled.read_facts), [])
        known = self._known_parse(task.job.key)
        document = known or pipeline.run(task.job, workers, progress, self.settings.max_pages)
        document = document.model_copy(update={"realm": task.job.realm})
        content = self._content(document, task.job)
        self._database.run("save_parse", key=task.job.key, source=document.sha256, canonical=content.canonical)
        return _Parsed(addition(content, read_facts(document, task.name)), document.findings, fresh=not known)

    def _known_parse(self, key: str) -> Document | None:
        """An earlier result, unless it is damaged or came from a fallback: the first choice deserves another try."""
        for (blob,) in self._database.run("parse", key=key):
            if not self._blobs.fault(blob):
                document = self._read_canonical(blob)
                whole = not any(block.image and self._blobs.fault(block.image) for block in document.blocks)
                return document if whole and not (document.parser and document.parser.note) else None
        return None

    def _content(self, document: Document, job: pipeline.Job) -> Content:
        first = job.plan.chain[0] if job.plan else None
        content = Content(
            sha256=document.sha256,
            format=document.format,
            canonical="",
            parse=job.key,
            parser=document.parser,
            asked=job.plan.choice.model_dump(mode="json") if job.plan and job.plan.choice else None,
            layout=self._blobs.put(first.to_bytes()) if isinstance(first, SavedOutput) else None,
            stages=document.stages,
            pages=len(document.pages),
            page_range=job.pages,
            realm=job.realm,
        )
        return self._stored(document, content)


def _report(path: str, status: Status, document: str | None, findings: list[Finding]) -> FileReport:
    unsettled = [finding for finding in findings if not finding.accepted and status != "unchanged"]
    reason = None
    if hold := next((finding for finding in unsettled if finding.severity == "hold"), None):
        where = f"page {hold.page}: " if hold.page else ""
        reason = f"{where}{hold.message} See `ibid findings`, then `ibid correct` or `ibid accept`."
    return FileReport(path=path, status=status, document=document, reason=reason, findings=unsettled)
