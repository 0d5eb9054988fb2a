"""Corrections and acceptances, of a published document or of a file that waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ibid.access.placing import BY_PERSON
from ibid.catalog.manifest import Entry, Parsed
from ibid.catalog.places import FilePlace
from ibid.catalog.waiting import WaitingFile
from ibid.document import Document, Review
from ibid.errors import UsageError
from ibid.ingest.review import accept, correct
from ibid.releases import versions
from ibid.releases.draft import Change, Draft
from ibid.releases.reports import Outcome, Published
from ibid.releases.targets import Expected, find_target
from ibid.text import printable


class Reviewed(Published):
    holds: int  # findings that still keep the file out
    document: str | None = None  # the id that a held file has, if this has let it in


@dataclass(frozen=True)
class NewText:
    target: str
    cell: tuple[int, int] | None
    text: str
    expected_text: str | None


@dataclass(frozen=True)
class Revise(Change):
    document: str
    decision: NewText | Sequence[str]  # or the findings to accept
    review: Review
    expected: Expected

    @property
    def note(self) -> str:
        return "correct" if isinstance(self.decision, NewText) else "accept"

    def apply(self, draft: Draft) -> None:
        target = find_target(draft.connection, draft.principal, draft.active, self.document)
        old = target.under_review()
        if target.waiting:
            versions.require_write(draft, target.places[0])
        elif target.entry and (listed := draft.listed(target.entry.id)):
            draft.principal.require_write(listed.readers)
        self.expected.check(draft.connection, target)
        revised = self._revised(draft.canonicals.cached(old.content.canonical))
        if revised.holds and not target.waiting:
            raise UsageError(
                f"With that text a gate would hold the document: {revised.holds[0].message}", "would-be-held"
            )
        parsed = draft.canonicals.stored(revised, old.content, old.name)
        draft.audit(self.note, old.name)
        if target.waiting:
            draft.files[target.waiting.path] = _revise_waiting(draft, target.places[0], target.waiting, parsed)
        elif target.entry:
            put_parse(draft, target.entry, parsed)

    def _revised(self, document: Document) -> Document:
        if isinstance(new := self.decision, NewText):
            return correct(document, new.target, new.cell, new.text, self.review, new.expected_text)
        return accept(document, list(new), self.review)


def review_by(by: str, reason: str) -> Review:
    if not printable(reason).strip():
        raise UsageError("Give a reason: it is recorded with the change.", "no-reason")
    return Review(by=printable(by), at=datetime.now(UTC).isoformat(timespec="seconds"), reason=printable(reason))


def put_parse(draft: Draft, entry: Entry, parsed: Parsed) -> None:
    """Another reading of the same version, for the same readers."""
    listed = draft.listed(entry.id)
    assert listed
    draft.put(entry.model_copy(update=dict(parsed)), listed.readers, BY_PERSON)


def _revise_waiting(draft: Draft, place: FilePlace, before: WaitingFile, parsed: Parsed) -> Outcome:
    was_held = versions.is_held(place, before.parsed)
    if not was_held or versions.is_held(place, parsed):  # a staged file stays staged
        draft.set_waiting(place.path, before.but(parsed=parsed))
        return Outcome("held" if versions.is_held(place, parsed) else "staged", content=parsed.content)
    draft.set_waiting(place.path, None)
    outcome = versions.admit(draft, place, parsed, BY_PERSON)
    if outcome.status != "held":
        draft.set_waiting(place.path, before.but(state="released", released_in=draft.number))
    return outcome
