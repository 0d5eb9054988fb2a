"""Adding files to a base, and parsing its documents again."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from psycopg.types.json import Jsonb

from ibid.base.batch import AddReport, Batches, FileReport, Task
from ibid.base.core import writes
from ibid.base.parsing import Intake, check_tier, gathered
from ibid.base.releasing import clean_facts
from ibid.catalog.manifest import Addition, Entries, Entry
from ibid.catalog.releases import Publisher
from ibid.document import Facts, listed
from ibid.errors import BadFileError
from ibid.ingest.formats import EXTENSIONS, PAGED
from ibid.ingest.pages import Source
from ibid.ingest.parsers import Choice, Plan
from ibid.ingest.parsers.saved import SavedOutput
from ibid.ingest.pipeline import Job
from ibid.ingest.sources.files import Found
from ibid.ingest.sources.rules import page_numbers, rule_for
from ibid.settings import Progress, Rule, silently

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_NO_WISHES = Rule(path="*")


class Adding(Batches):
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
        """Parse, check and publish files, folders and URLs. A file that fails or is held does not stop the others."""
        given = clean_facts(facts or {})
        wishes = Rule(
            path="*", parser=parser, tier=tier, collection=[*collections, *listed(given, "collection")], facts=given
        )
        asked = _choice(wishes)
        with gathered([paths] if isinstance(paths, str | os.PathLike) else paths, self.settings, self.folder) as files:
            check_tier(files, asked)
            if all(file.skipped for file in files):
                raise BadFileError(
                    f"There is nothing to add: no file of a type that ibid reads ({' '.join(EXTENSIONS)})."
                )
            return self._add_files(self._ruled(files), "add", progress, wishes=wishes, publish=publish)

    def _ruled(self, files: list[Found]) -> list[Found]:
        return [
            replace(file, skipped="excluded by a rule in ibid.toml", excluded=True)
            if rule_for(file.label, self.settings.rules).exclude
            else file
            for file in files
        ]

    def _skipped(self, files: list[Found]) -> list[FileReport]:
        return [FileReport(path=file.label, status="skipped", reason=file.skipped) for file in files if file.skipped]

    @writes
    def _add_files(
        self,
        files: list[Found],
        note: str,
        progress: Progress,
        *,
        wishes: Rule = _NO_WISHES,
        publish: bool = True,
        gone: Collection[str] = (),
    ) -> AddReport:
        """`wishes` override the rules."""
        intake, active = self._intake(), self._active()
        published = {entry.content.identity: entry for entry in active.entries.values()} if active else {}
        ruled = {file: rule_for(file.label, self.settings.rules) for file in files if not file.skipped}
        if any(EXTENSIONS.get(file.path.suffix.lower()) in PAGED for file in ruled):
            self._pin(intake, _choice(wishes) or self._pinned(), again=False)
        pinned = self._pinned()

        def preparation(file: Found, rule: Rule) -> Callable[[], Task]:
            # What is wrong in a rule stops the command here, before any file is touched.
            asked, pages = _choice(wishes) or _choice(rule), page_numbers(rule.pages)
            facts = clean_facts(rule.facts) | wishes.facts
            facts.pop("collection", None)
            if asked and EXTENSIONS.get(file.path.suffix.lower()) in PAGED:
                intake.plan(asked)

            def prepare() -> Task:
                job = intake.job(intake.source(file), asked or pinned, beside=None if asked else file.path, pages=pages)
                old = published.get(job.source.sha256)
                # What is in the release stays as it was parsed until somebody asks for something else.
                wish = asked or (job.plan and not job.plan.choice) or (old and old.content.page_range != job.pages)
                settled = old if old and (old.content.parse == job.key or not wish) else None
                named = _collections(wishes)
                return Task(file.name, job, settled, facts, named or _collections(rule), exclusive=not named)

            return prepare

        tasks = {file.label: preparation(file, rule) for file, rule in ruled.items()}
        report = self._run_batch(tasks, note, progress, publish=publish, gone=gone)
        return report.model_copy(update={"files": report.files + self._skipped(files)})

    @writes
    def reparse(
        self,
        document: str | None = None,
        *,
        parser: str | None = None,
        tier: str | None = None,
        progress: Progress = silently,
    ) -> AddReport:
        """Parse again what is stale. With a parser or tier and no document, the base is pinned to that anew."""
        release, intake = self._release(None), self._intake()
        asked = Choice.of(parser, tier) if parser or tier else None
        if asked and not document:
            self._pin(intake, asked, again=True)

        def prepare(entry: Entry) -> Task:
            job, fell_back = self._job_for(entry, intake, asked), entry.content.parser and entry.content.parser.note
            return Task(entry.name, job, entry if job.key == entry.content.parse and not fell_back else None)

        def still_there(addition: Addition, entries: Entries, _: Publisher) -> bool:
            entry = entries.get(chosen[addition.path].id)
            return (
                entry is not None and entry.content.sha256 == addition.content.sha256 and addition.path in entry.paths
            )

        chosen = {e.paths[0]: e for e in ([self._entry(document, release)] if document else self._visible(release))}
        tasks = {path: partial(prepare, entry) for path, entry in chosen.items()}
        return self._run_batch(tasks, "reparse", progress, still_wanted=still_there)

    def _pinned(self) -> Choice:
        return Choice.model_validate(self._database.run("base")[0][1] or {})

    def _pin(self, intake: Intake, choice: Choice, *, again: bool) -> None:
        resolved = intake.plan(choice).choice or choice
        self._database.run("pin_parser", parser=Jsonb(resolved.model_dump()), again=again)

    def _job_for(self, entry: Entry, intake: Intake, asked: Choice | None = None) -> Job:
        """The job that would parse a published document today."""
        content = entry.content
        source = Source(content.sha256, content.format, self._blobs, self._home.cache)
        if content.layout and not asked:
            saved = SavedOutput.from_bytes(self._blobs.read(content.layout))
            return Job(source, Plan(None, (saved,)), content.page_range, content.realm)
        job = intake.job(source, asked or Choice.model_validate(content.asked or {}), pages=content.page_range)
        return replace(job, realm=content.realm)


def _choice(rule: Rule) -> Choice | None:
    return Choice.of(rule.parser, rule.tier) if rule.parser or rule.tier else None


def _collections(rule: Rule) -> list[str]:
    names = listed(clean_facts(rule.facts), "collection") + (
        [rule.collection] if isinstance(rule.collection, str) else rule.collection
    )
    return sorted({name.strip() for name in names} - {""})
