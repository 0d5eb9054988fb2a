"""All that a viewer needs to know of a document before it shows any of it."""

from typing import Literal

from pydantic import Field

from ibid.catalog.manifest import Entry
from ibid.document import Correction, Data, Document, Section
from ibid.read import versions
from ibid.read.answers import DocumentInfo
from ibid.read.finding_kinds import FindingInfo
from ibid.read.links import spot_id
from ibid.read.listing import document_info
from ibid.read.operations import Doc, ReleaseName, operation
from ibid.read.reader import Reader, Readers

Standing = Literal["present", "corrected", "replaced", "removed"]


class PageSize(Data):
    page: int
    width: float
    height: float


class TableEntry(Data):
    id: str
    title: str | None = Field(description="Its caption, or else the heading above it")
    page: int | None
    rows: int


class Overview(Data):
    release: str
    active: bool = Field(description="Whether that is the active release")
    document: DocumentInfo
    standing: Standing = Field(description="What has become of this version in the active release")
    spot_id: str = Field(description="With a spot such as t3r2c1 in place of {}, the id in that cell's url")
    pages: list[PageSize]
    sections: list[Section]
    tables: list[TableEntry]
    tops: dict[str, float] = Field(description="How far down its page each heading's block and each table starts")
    corrections: list[Correction]
    findings: list[FindingInfo]


@operation("GET /documents/{document}/overview", for_agents=False)
def get_overview(readers: Readers, document: Doc, *, release: ReleaseName = None) -> Overview:
    """A document's pages, outline and tables, and whether it is still the present one. It takes NAME@v1 too."""
    reader, entry = versions.pinned(readers, readers.at(release), document)
    parsed, active = readers.canonicals.cached(entry.content.canonical), readers.active()
    titles: dict[str | None, str] = {section.id: section.title for section in parsed.sections}
    headings = {block.id: titles.get(block.section) for block in parsed.blocks if block.table}
    return Overview(
        release=reader.name,
        active=active is not None and active.name == reader.name,
        document=document_info(readers, reader, entry),
        standing=_standing(entry, active),
        spot_id=spot_id(entry, "{}"),
        pages=[PageSize(page=page.page, width=page.width, height=page.height) for page in parsed.pages],
        sections=parsed.sections,
        tables=[
            TableEntry(
                id=table.id,
                title=table.caption or headings[table.fragments[0].block],
                page=table.fragments[0].page,
                rows=len(table.rows),
            )
            for table in parsed.tables
        ],
        tops=_tops(parsed),
        corrections=parsed.corrections,
        findings=list(map(FindingInfo.of, parsed.findings)),
    )


def _tops(document: Document) -> dict[str, float]:
    headings = {block.id: block.bbox for block in document.blocks if block.type == "heading"}
    tables = {table.id: table.fragments[0].bbox for table in document.tables}
    return {name: box[1] for name, box in (headings | tables).items() if box}


def _standing(entry: Entry, active: Reader | None) -> Standing:
    if not active or entry.id not in active.ids:
        return "removed"
    now = active.entry(entry.id).content
    if now.sha256 != entry.content.sha256:
        return "replaced"
    return "present" if now.canonical == entry.content.canonical else "corrected"
