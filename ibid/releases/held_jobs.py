"""An upload's job is held only as long as its file waits."""

from ibid.catalog import jobs
from ibid.catalog.jobs import JobResult, Upload
from ibid.catalog.manifest import DocumentRef
from ibid.document import Problem
from ibid.releases.draft import Draft

_GIVEN_UP = JobResult(
    state="cancelled",
    error="It was held, and has been discarded or has given way to a newer file.",
    problem=Problem(kind="discarded"),
)


def settle_held_jobs(draft: Draft, release: str | None) -> None:
    """After any change, since a review, a removal, a sync or another upload can each end the wait."""
    held = jobs.held(draft.connection)
    draft.load(job.upload.path for job in held)
    for job in held:
        waiting = draft.queued_at(job.upload.path)
        if not (waiting and waiting.parsed.content.sha256 == job.upload.sha256):
            jobs.finish(draft.connection, job.id, _result(draft, job.upload, release))


def _result(draft: Draft, upload: Upload, release: str | None) -> JobResult:
    place = draft.place(upload.path)
    listed = draft.listed(place.document) if place else None
    if not listed or listed.entry.content.sha256 != upload.sha256:
        return _GIVEN_UP
    # A sender learns nothing more of a document that has meanwhile gone to other readers.
    if upload.sender_collections is not None and not listed.readers <= {*upload.found_in, *upload.collections}:
        return JobResult(state="done")
    before = draft.active.listings.get(listed.entry.id) if draft.active else None
    replaced = DocumentRef.of(before.entry) if before and before.entry.content.sha256 != upload.sha256 else None
    outcome = "replaced" if replaced else "unchanged" if before else "added"
    return JobResult(state="done", document=listed.entry.id, release=release, outcome=outcome, replaced=replaced)
