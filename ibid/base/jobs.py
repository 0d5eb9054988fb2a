"""Uploads: taken at once, and parsed and published by a worker."""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from psycopg.types.json import Jsonb

from ibid.base.adding import Adding
from ibid.base.batch import Task
from ibid.base.core import DEFAULT_COLLECTION, writes
from ibid.base.releasing import clean_facts
from ibid.catalog.manifest import Addition, Entries
from ibid.catalog.releases import Publisher
from ibid.document import Data, Facts
from ibid.errors import (
    BadFileError,
    IbidError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
    UsageError,
    public_message,
)
from ibid.ingest.formats import PAGED
from ibid.ingest.pages import Source, count_pages
from ibid.ingest.sources.files import Found
from ibid.store.database import run
from ibid.store.queue import SILENCE, enqueue
from ibid.text import printable

MAX_ATTEMPTS = 3  # a file that takes its worker down with it must not do so for ever
JOBS_LISTED = 500
MAX_NAME = 255


class JobInfo(Data):
    id: str
    name: str
    state: Literal["queued", "running", "done", "held", "failed", "cancelled"]
    pages_done: int
    pages: int
    document: str | None
    release: str | None
    error: str | None
    created_at: datetime


class _Request(Data):
    path: str
    name: str
    sha256: str
    format: str
    collections: list[str]
    facts: Facts
    actor: str
    realm: str | None


class _Cancelled(Exception):
    pass


def upload_name(given: str | None) -> str:
    name = printable(given or "").replace("\\", "/").rpartition("/")[2].strip()
    if not name.strip(".") or len(name.encode()) > MAX_NAME:
        raise UsageError(f"An upload needs a file name of up to {MAX_NAME} bytes.")
    return name


class Jobs(Adding):
    @writes
    def submit(self, file: Path, *, collections: Sequence[str] = (), facts: Facts | None = None) -> JobInfo:
        """Queue a file. The same name in the same collections is the next version of that document."""
        groups = sorted(
            {printable(name).strip() for name in collections} - {""} or self._collections or [DEFAULT_COLLECTION]
        )
        self._check_may_change(groups)
        if "collection" in (given := clean_facts(facts or {})):
            raise UsageError("Name collections in the field `collection`, not among the facts.")
        try:
            source = self._intake().source(Found(file, named=True))
            pages = count_pages(source) if source.format in PAGED else 0
            if pages > self.settings.max_upload_pages:
                raise TooLargeError(
                    f"it has {pages:,} pages, and an upload may have {self.settings.max_upload_pages:,}."
                )
        except BadFileError as error:
            raise type(error)(f"{file.name}: {error}") from error
        request = _Request(
            path=f"upload:{','.join(groups)}/{file.name}",
            name=file.name,
            sha256=source.sha256,
            format=source.format,
            collections=groups,
            facts=given,
            actor=self.actor,
            realm=None if self._collections is None else ",".join(groups),
        )
        name = "j" + secrets.token_hex(8)
        with self._database.transaction() as connection:
            run(
                connection,
                "save_job",
                id=name,
                queued_as=enqueue(connection, name),
                request=Jsonb(request.model_dump()),
                pages=pages,
            )
            self._audit(connection, "upload", request.path)
            self._database.check_lock()
        return self.job(name)

    def jobs(self) -> list[JobInfo]:
        """The newest first."""
        return self._jobs(None)

    def job(self, job: str) -> JobInfo:
        if not (found := self._jobs(printable(job))):
            raise NotFoundError(f"There is no job {job!r}.")
        return found[0]

    def cancel_job(self, job: str) -> JobInfo:
        with self._database.transaction() as connection:
            run(connection, "cancel_job", id=self.job(job).id)
            self._audit(connection, "cancel", job)
        return self.job(job)

    def run_job(self, job: str) -> None:
        """What a worker does. Whatever goes wrong, the job ends in a state that says so."""
        for data, attempts in self._database.run("start_job", id=job):
            outcome: dict[str, str | None] = {"state": "failed", "document": None, "release": None, "error": None}
            try:
                if attempts > MAX_ATTEMPTS:
                    raise IbidError(f"The worker stopped {MAX_ATTEMPTS} times while it read this file.")
                request = _Request.model_validate(data)
                outcome |= self.restricted_to(None, actor=request.actor)._publish_upload(job, request)
            except _Cancelled:
                return
            except Exception as error:
                if isinstance(error, UnavailableError) and attempts < MAX_ATTEMPTS:
                    raise  # the queue brings it again
                outcome["error"] = printable(
                    public_message(error)
                    if isinstance(error, IbidError)
                    else f"{type(error).__name__}; see the worker's log."
                )
                if not isinstance(error, IbidError):
                    raise
            finally:
                if outcome["state"] != "failed" or outcome["error"]:
                    outcome["error"] = outcome["error"] and outcome["error"].replace(str(self.folder), "the base")
                    self._database.run("finish_job", id=job, **outcome)

    def _jobs(self, job: str | None) -> list[JobInfo]:
        collections = None if self._collections is None else list(self._collections)
        rows = self._database.run(
            "jobs", id=job, collections=collections, silence=timedelta(seconds=SILENCE), limit=JOBS_LISTED
        )
        return [JobInfo.model_validate(dict(zip(JobInfo.model_fields, row, strict=True))) for row in rows]

    @writes
    def _publish_upload(self, job: str, request: _Request) -> dict[str, str | None]:
        done, lock = 0, threading.Lock()

        def progress(stage: str, pages: int, _: int) -> None:
            nonlocal done
            with lock:
                done += pages * (stage == "Parsing pages")
                if not self._database.run("advance_job", id=job, pages_done=done):
                    raise _Cancelled

        def prepare() -> Task:
            intake, source = self._intake(), Source(request.sha256, request.format, self._blobs, self._home.cache)
            if source.format in PAGED:
                self._pin(intake, self._pinned(), again=False)
            parsing = replace(intake.job(source, self._pinned()), realm=request.realm)
            return Task(request.name, parsing, None, request.facts, request.collections)

        def not_cancelled(addition: Addition, _: Entries, publisher: Publisher) -> bool:
            return bool(
                run(publisher.connection, "publish_job", id=job, state="held" if addition.content.holds else "done")
            )

        report = self._run_batch({self._upload_path(request): prepare}, "upload", progress, still_wanted=not_cancelled)
        (file,) = report.files
        state = {"held": "held", "failed": "failed", "skipped": "cancelled"}.get(
            file.status, "failed" if report.refused else "done"
        )
        error = file.reason or (
            report.refused and "The release with it scored worse on the base's questions, and was not activated."
        )
        return {
            "state": state,
            "document": file.document,
            "release": report.release if state == "done" else None,
            "error": error,
        }

    def _upload_path(self, request: _Request) -> str:
        """A restricted token must not replace, or regain, a document that has been moved out of its reach."""
        active, today, path = self._active(), self._collections_today(), request.path
        entries = active.entries.values() if active and request.realm else ()
        while any(path in entry.paths and not set(today[entry.id]) <= set(request.collections) for entry in entries):
            path = path.replace("/", "+/", 1)
        return path
