"""What a change says about itself."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ibid.catalog.documents import AccessChange
from ibid.catalog.manifest import Content, DocumentRef, Entry
from ibid.document import Data, Finding
from ibid.releases.canonicals import Canonicals

Status = Literal["added", "updated", "unchanged", "staged", "held", "failed", "skipped"]


class Published(Data):
    release: str | None  # the active release, or the one that was built and refused
    changed: bool
    embedded: int = 0  # windows of text that had no vector yet
    refused: str | None = None  # why it was not activated
    access: list[AccessChange] = Field([], description="The documents whose collections have changed")
    notes: list[str] = []


class FileReport(Data):
    path: str
    status: Status
    document: str | None = None
    reason: str | None = None
    findings: list[Finding] = []
    collections: list[str] | None = None
    placed_by: str | None = Field(None, description="The person, rule or folder that has just chosen them")
    replaced: DocumentRef | None = Field(None, description="The version that it has taken the place of")


@dataclass(frozen=True)
class Outcome:
    """What has become of a file. Its findings are read only once the lock is free."""

    status: Status
    document: str | None = None
    content: Content | None = None
    reason: str | None = None
    collections: list[str] | None = None
    placed_by: str | None = None
    replaced: Entry | None = None

    def report(self, path: str, canonicals: Canonicals) -> FileReport:
        findings, reason, content = [], self.reason, self.content
        if content and self.status != "unchanged" and (content.holds or content.warnings):
            findings = [finding for finding in canonicals.cached(content.canonical).findings if not finding.accepted]
        if hold := next((finding for finding in findings if finding.severity == "hold"), None):
            where = f"page {hold.page}: " if hold.page else ""
            reason = f"{where}{hold.message} See `ibid findings`, then `ibid correct` or `ibid accept`."
        return FileReport(
            path=path,
            status=self.status,
            document=self.document,
            reason=reason,
            findings=findings,
            collections=self.collections,
            placed_by=self.placed_by,
            replaced=self.replaced and DocumentRef.of(self.replaced),
        )
