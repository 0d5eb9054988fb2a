"""Reading the documents of a release: their outlines, sections, pages and tables."""

from collections.abc import Sequence

from ibid.base.core import Where
from ibid.base.searching import Searching
from ibid.document import Block, Box, Data, Document, Parser, Section, Table
from ibid.errors import NotFoundError, UsageError
from ibid.index.manifest import Entry
from ibid.index.results import DocumentRef
from ibid.pdf.from_picture import pdf_of
from ibid.pdf.pictures import pages_with_boxes
from ibid.text import squeeze
from ibid.text.markdown import blocks_markdown

PAGE_DPI = 110


class DocumentInfo(DocumentRef):
    format: str
    pages: int
    paths: list[str]
    collections: list[str]
    parser: Parser | None
    warnings: int


class DocumentList(Data):
    release: str | None
    documents: list[DocumentInfo]


class Answer(Data):
    release: str
    document: DocumentRef


class Outline(Answer):
    sections: list[Section]


class Passage(Answer):
    section: Section | None
    pages: list[int]
    text: str
    blocks: list[Block]


class TableInfo(Data):
    id: str
    caption: str | None
    label: str | None
    scope: str | None
    unit: str | None
    pages: list[int]
    rows: int
    columns: list[str]
    text_before: str | None


class TableList(Answer):
    tables: list[TableInfo]


class TableAnswer(Answer):
    table: Table


class Reading(Searching):
    def documents(self, *, where: Where | None = None, release: str | None = None) -> DocumentList:
        current = self._release(release) if release else self._active()
        entries = self._matching(self._visible(current), where or {}) if current else []
        today, restricted = self._collections_today(), self._collections
        listed = [
            DocumentInfo(
                **dict(DocumentRef.of(entry)),
                format=entry.content.format,
                pages=entry.content.pages,
                paths=entry.paths if restricted is None else [],
                collections=[name for name in today[entry.id] if restricted is None or name in restricted],
                parser=entry.content.parser,
                warnings=entry.content.warnings,
            )
            for entry in sorted(entries, key=lambda entry: (entry.name, entry.id))
        ]
        return DocumentList(release=current.name if current else None, documents=listed)

    def document(self, document: str, *, release: str | None = None) -> Document:
        """The whole canonical document."""
        return self._open(document, release)[1]

    def outline(self, document: str, *, release: str | None = None) -> Outline:
        about, parsed = self._open(document, release)
        return Outline(**dict(about), sections=parsed.sections)

    def read(
        self, document: str, *, section: str | None = None, page: int | None = None, release: str | None = None
    ) -> Passage:
        """A section with those under it, a page, or everything. In a section, a table is the marker [TABLE: t3]."""
        if section is not None and page is not None:
            raise UsageError("Ask for a section or for a page, not both.")
        about, parsed = self._open(document, release)
        found = _section(parsed, section) if section is not None else None
        blocks = parsed.blocks
        if found:
            paths = parsed.section_paths()
            blocks = [block for block in blocks if found in paths[block.section] and block.type != "furniture"]
        elif page is not None:
            _check_page(parsed, page, about.document.name)
            blocks = [block for block in blocks if block.page == page]
        text = "\n\n".join(text for _, text in blocks_markdown(parsed, blocks, tables=not found))
        return Passage(
            **dict(about), section=found, pages=sorted({b.page for b in blocks if b.page}), text=text, blocks=blocks
        )

    def tables(self, document: str, *, release: str | None = None) -> TableList:
        about, parsed = self._open(document, release)
        fields = set(TableInfo.model_fields) - {"rows"}
        return TableList(
            **dict(about),
            tables=[TableInfo(**table.model_dump(include=fields), rows=len(table.rows)) for table in parsed.tables],
        )

    def table(self, document: str, table: str, *, release: str | None = None) -> TableAnswer:
        about, parsed = self._open(document, release)
        found = next((item for item in parsed.tables if item.id in (table.lower(), f"t{table}")), None)
        if not found:
            raise NotFoundError(
                f"{about.document.name} has no table {table!r}. It has {len(parsed.tables)}, called t1, t2 and so on."
            )
        return TableAnswer(**dict(about), table=found)

    def page_image(self, document: str, page: int, *, boxes: Sequence[Box] = (), release: str | None = None) -> bytes:
        """A PNG of the page, with the boxes marked."""
        entry = self._entry(document, self._release(release))
        _check_page(self._canonical(entry.content.canonical), page, entry.name)
        return self._picture(entry, {page: boxes})

    def hit_page(self, hit: str, *, release: str | None = None) -> bytes | str:
        """What a hit's url shows: a PNG of its pages with its boxes, or without pages its text and place."""
        entry, chunk = self._hit(hit, self._release(release))
        if chunk.page is None:
            where = chunk.locator.describe() if chunk.locator else " > ".join(chunk.section)
            return f"{entry.name}, {where}\n\n{chunk.text}\n"
        pages = sorted({chunk.page, *(place.page for place in chunk.boxes)})
        return self._picture(
            entry, {page: [place.bbox for place in chunk.boxes if place.page == page] for page in pages}
        )

    def _open(self, document: str, release: str | None) -> tuple[Answer, Document]:
        current = self._release(release)
        entry = self._entry(document, current)
        return Answer(release=current.name, document=DocumentRef.of(entry)), self._canonical(entry.content.canonical)

    def _picture(self, entry: Entry, pages: dict[int, Sequence[Box]]) -> bytes:
        source = entry.content.sha256
        pdf = pdf_of(self._blobs.path(source), entry.content.format, self._home.cache.root / source)
        return pages_with_boxes(pdf, pages, dpi=PAGE_DPI)


def _check_page(document: Document, page: int, name: str) -> None:
    numbers = [item.page for item in document.pages]
    if page not in numbers:
        raise NotFoundError(
            f"{name} has pages {numbers[0]} to {numbers[-1]}, and no page {page}."
            if numbers
            else f"{name} has no pages. Read it by section."
        )


def _section(document: Document, name: str) -> Section:
    """By id, by number, by title, or by a part of the title that only one has."""
    wanted = squeeze(name)
    for matches in (
        lambda s: s.id == wanted,
        lambda s: squeeze(s.number or "").rstrip(".、") == wanted.rstrip(".、"),
        lambda s: squeeze(s.title) == wanted,
        lambda s: wanted in squeeze(s.title),
    ):
        found = [section for section in document.sections if wanted and matches(section)]
        if len(found) == 1:
            return found[0]
        if found:
            choices = "; ".join(f"{s.id} {s.title[:40]}" + (f" (page {s.page})" if s.page else "") for s in found[:8])
            raise UsageError(f"{len(found)} sections match {name!r}. Use an id: {choices}.")
    raise NotFoundError(f"The document has no section {name!r}. Its outline lists them.")
