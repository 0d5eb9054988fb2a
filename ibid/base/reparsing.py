"""Parsing a base's documents again, and building a release anew."""

from collections.abc import Iterable, Iterator
from functools import partial

from ibid.access.policy import Principal
from ibid.base.batch import AddReport, Task, job_for, pin_parser, run_batch
from ibid.base.parts import Parts
from ibid.catalog import waiting
from ibid.catalog.manifest import Entry
from ibid.document import Data
from ibid.errors import IbidError, UsageError
from ibid.ingest.assemble import stages
from ibid.ingest.intake import Intake
from ibid.ingest.parsers import Choice
from ibid.models.profiles import profile_named
from ibid.releases.config import newly_set_profile, renewed
from ibid.releases.rebuilding import PublishStaged, Reparsed, TakeParses
from ibid.releases.reports import Published
from ibid.settings import Progress


class Stale(Data):
    document: str
    name: str
    reason: str


def stale(intake: Intake, entries: Iterable[Entry]) -> Iterator[Stale]:
    for entry in entries:
        content = entry.content
        try:
            job = job_for(content, intake)
        except IbidError as error:
            yield Stale(document=entry.id, name=entry.name, reason=f"its parser is not at hand: {error}")
            continue
        if job.key != content.parse:
            now = stages(paged=bool(job.plan))
            old, new = content.parser, job.plan.identity[0] if job.plan else None
            parsers = " to ".join(f"{p.name} {p.version} ({p.engine})" for p in (old, new) if p)
            reason = f"the stages went from {content.stages} to {now}"
            yield Stale(
                document=entry.id,
                name=entry.name,
                reason=reason if now != content.stages else f"the parser went from {parsers}",
            )


def reparse(
    parts: Parts, principal: Principal, document: str | None, asked: Choice | None, progress: Progress
) -> AddReport:
    parts.publisher.check_writable(principal)
    with parts.database.reusing():
        release, intake = parts.releases.named(None), parts.intake()
        reader = parts.readers(principal).at(release.name)
        if document:
            entries = [reader.entry(document)]
            principal.require_write(release.listings[entries[0].id].readers)
        else:
            entries = [entry for entry in reader.entries if principal.may_write(release.listings[entry.id].readers)]
            if asked:
                principal.require_all_collections()
                pin_parser(parts, intake, asked, again=True)

        def prepare(entry: Entry) -> Task | None:
            content = entry.content
            job, fell_back = job_for(content, intake, asked), content.parser and content.parser.note
            stands = job.key == content.parse and not fell_back and not parts.canonicals.is_damaged(content)
            return None if stands else Task(entry.name, job)

        entries.sort(key=lambda entry: entry.paths[0])
        batch = run_batch(parts, {entry.id: partial(prepare, entry) for entry in entries}, progress)
        results = [Reparsed(entry, batch.parsed.get(entry.id), batch.failures.get(entry.id)) for entry in entries]
        result = parts.publisher.publish(principal, TakeParses(results), progress=progress)
        files = [
            result.files[entry.id].report(entry.paths[0] if principal.unrestricted else entry.name, parts.canonicals)
            for entry in entries
        ]
    return batch.report(result, files, counted=principal.unrestricted)


def build(parts: Parts, principal: Principal, profile: str | None, progress: Progress) -> Published:
    principal.require("admin")
    parts.publisher.check_writable(principal)
    with parts.database.reusing():
        active, settings = parts.releases.active(), parts.settings
        name = profile or (newly_set_profile(active, settings) if active else settings.profile)
        config = renewed(
            active, parts.home, active.config.profile if active and not name else profile_named(str(name), settings)
        )
        with parts.database.connection() as connection:
            staged = [file.parsed for file in waiting.queue(connection).values() if not file.parsed.content.holds]
        if not active and not staged:
            raise UsageError("There is nothing to build a release from. Add a document with `ibid add FILE`.")
        parts.models.fetch(config.profile)
        contents = [parsed.content for parsed in staged] + [
            entry.content for entry in (active.entries if active else ())
        ]
        embedded = parts.publisher.index_ahead(config, (content.canonical for content in contents), progress)
        published = parts.publisher.publish(principal, PublishStaged(), config=config, progress=progress).published
    return published.model_copy(update={"embedded": published.embedded + embedded})
