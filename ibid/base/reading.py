"""The reader tools. `budget` limits an answer to about that many characters, and `offset` goes on from there."""

import json
from collections.abc import Sequence
from typing import Literal

from ibid.base.core import Where
from ibid.base.searching import Searching
from ibid.catalog.manifest import Addition, Entry
from ibid.document import Block, Box, Document, Section, Table
from ibid.errors import NotFoundError, UsageError
from ibid.pdf.from_picture import pdf_of
from ibid.pdf.pictures import pages_with_boxes
from ibid.read import answers
from ibid.read.answers import json_size, page_of
from ibid.read.quotes import verify
from ibid.search.results import MAX_QUERY, DocumentRef
from ibid.text import squeeze
from ibid.text.export import records
from ibid.text.markdown import blocks_markdown, table_markdown

PAGE_DPI = 110
TableFormat = Literal["markdown", "records", "cells"]


class Reading(Searching):
    def list_documents(
        self, *, where: Where | None = None, release: str | None = None, offset: int = 0, budget: int | None = None
    ) -> answers.DocumentList:
        current = self._release(release) if release else self._active()
        entries = self._matching(current, self._visible(current), where or {}) if current else []
        today, restricted = self._collections_today(), self._collections
        listed = [
            answers.DocumentInfo(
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
        documents, more = page_of(listed, offset, budget, json_size)
        return answers.DocumentList(release=current.name if current else None, documents=documents, next_offset=more)

    def document(self, document: str, *, release: str | None = None) -> Document:
        """The whole canonical document."""
        return self._open(document, release)[1]

    def list_sections(
        self,
        document: str,
        *,
        depth: int | None = None,
        release: str | None = None,
        offset: int = 0,
        budget: int | None = None,
    ) -> answers.Outline:
        about, parsed = self._open(document, release)
        sections, more = page_of(
            [s for s in parsed.sections if depth is None or s.level <= depth], offset, budget, json_size
        )
        return answers.Outline(**dict(about), sections=sections, next_offset=more)

    def read_section(
        self, document: str, section: str, *, release: str | None = None, offset: int = 0, budget: int | None = None
    ) -> answers.Passage:
        """A section with those under it. A table is the marker [TABLE: t3]."""
        about, parsed = self._open(document, release)
        found, paths = _section(parsed, section), parsed.section_paths()
        inside = {name for name, path in paths.items() if found in path}
        return _passage(
            about, parsed, [block for block in parsed.blocks if block.section in inside], found, offset, budget
        )

    def get_page_content(
        self, document: str, page: int, *, release: str | None = None, offset: int = 0, budget: int | None = None
    ) -> answers.Passage:
        about, parsed = self._open(document, release)
        _check_page(parsed, page, about.document.name)
        return _passage(about, parsed, [block for block in parsed.blocks if block.page == page], None, offset, budget)

    def get_markdown(
        self, document: str, *, release: str | None = None, offset: int = 0, budget: int | None = None
    ) -> answers.Passage:
        about, parsed = self._open(document, release)
        return _passage(about, parsed, parsed.blocks, None, offset, budget)

    def list_tables(
        self,
        document: str,
        *,
        label: str | None = None,
        page: int | None = None,
        release: str | None = None,
        offset: int = 0,
        budget: int | None = None,
    ) -> answers.TableList:
        about, parsed = self._open(document, release)
        chosen = [
            _table_info(t) for t in parsed.tables if label in (None, t.label) and (page is None or page in t.pages)
        ]
        tables, more = page_of(chosen, offset, budget, json_size)
        return answers.TableList(**dict(about), tables=tables, next_offset=more)

    def get_table(
        self,
        document: str,
        table: str,
        *,
        format: TableFormat = "markdown",
        first_row: int | None = None,
        last_row: int | None = None,
        release: str | None = None,
        budget: int | None = None,
    ) -> answers.TableAnswer:
        """`cells` has the header's rows too, and each cell's value, unit, page and box."""
        about, parsed = self._open(document, release)
        found = find_table(parsed, table, about.document.name)
        start = max((first_row or 1) - 1, 0 if format == "cells" else found.header_rows)
        first, last = 1 if first_row is None else first_row, len(found.rows) if last_row is None else last_row
        if not 1 <= first <= min(last, len(found.rows)):
            raise UsageError(f"Table {found.id} has the rows 1 to {len(found.rows)}, header included.")
        body = records(found) if format == "records" else []

        def size(row: int) -> int:
            if format == "records":
                return len(json.dumps(body[row - found.header_rows], ensure_ascii=False)) + 5
            return sum(json_size(cell) if format == "cells" else len(cell.text) + 4 for cell in found.rows[row]) + 8

        rows, more = page_of(range(min(last, len(found.rows))), start, budget, size)
        blocks = {fragment.block for fragment in found.fragments}
        return answers.TableAnswer(
            **dict(about),
            table=_table_info(found),
            footnotes=found.footnotes,
            warnings=_warnings(parsed, [block for block in parsed.blocks if block.id in blocks]),
            first_row=start + 1,
            last_row=start + len(rows),
            next_row=more and more + 1,
            row_pages=[found.rows[row][0].page for row in rows],
            markdown=table_markdown(found, range(start, start + len(rows))) if format == "markdown" else None,
            records=[body[row - found.header_rows] for row in rows] if format == "records" else None,
            cells=[found.rows[row] for row in rows] if format == "cells" else None,
        )

    def list_figures(
        self, document: str, *, release: str | None = None, offset: int = 0, budget: int | None = None
    ) -> answers.FigureList:
        about, parsed = self._open(document, release)
        found = [
            answers.Figure(id=b.id, caption=b.caption, text=b.text, page=b.page, bbox=b.bbox)
            for b in parsed.blocks
            if b.image
        ]
        figures, more = page_of(found, offset, budget, json_size)
        return answers.FigureList(**dict(about), figures=figures, next_offset=more)

    def get_figure(self, document: str, figure: str, *, release: str | None = None) -> bytes:
        """A PNG or a JPEG."""
        about, parsed = self._open(document, release)
        if not (image := next((block.image for block in parsed.blocks if block.id == figure), None)):
            raise NotFoundError(f"{about.document.name} has no figure {figure!r}. List its figures to see their ids.")
        return self._blobs.read(image)

    def get_page_image(
        self, document: str, page: int, *, boxes: Sequence[Box] = (), release: str | None = None
    ) -> bytes:
        """A PNG of the page, with the boxes marked."""
        return self._picture(self._entry(document, self._release(release)), {page: boxes})

    def verify_quote(
        self,
        document: str,
        page: int | None,
        quote: str,
        *,
        row: str | None = None,
        column: str | None = None,
        release: str | None = None,
    ) -> answers.Verification:
        """Whether a quote or a number stands on that page, and in that row and column if they are given."""
        if not squeeze(quote) or len(quote) > MAX_QUERY:
            raise UsageError(f"A quote has 1 to {MAX_QUERY} characters.")
        about, parsed = self._open(document, release)
        if parsed.pages or page is not None:
            _check_page(parsed, page or 0, about.document.name)
        return verify(about, parsed, page, quote, row, column)

    def get_hit(self, hit: str, *, release: str | None = None) -> answers.Citation:
        current = self._release(release)
        entry, chunk = self._hit(hit, current)
        shared = chunk.model_dump(include=set(answers.Citation.model_fields))
        return answers.Citation(release=current.name, document=DocumentRef.of(entry), id=hit, **shared)

    def get_hit_page(self, hit: str, *, release: str | None = None) -> bytes | str:
        """What a hit's url shows: a PNG of its pages with its boxes, or without pages its text and place."""
        entry, chunk = self._hit(hit, self._release(release))
        if chunk.page is None:
            return (
                f"{entry.name}, {chunk.locator.describe() if chunk.locator else ' > '.join(chunk.section)}\n\n"
                f"{chunk.text}\n"
            )
        pages = sorted({chunk.page, *(place.page for place in chunk.boxes)})
        return self._picture(
            entry, {page: [place.bbox for place in chunk.boxes if place.page == page] for page in pages}
        )

    def _open(self, document: str, release: str | None) -> tuple[answers.Answer, Document]:
        current = self._release(release)
        entry = self._entry(document, current)
        return answers.Answer(release=current.name, document=DocumentRef.of(entry)), self._canonical(
            entry.content.canonical
        )

    def _picture(self, item: Entry | Addition, pages: dict[int, Sequence[Box]]) -> bytes:
        content = item.content
        for page in pages:
            _check_page(self._canonical(content.canonical), page, item.name)
        pdf = pdf_of(self._blobs.path(content.sha256), content.format, self._home.cache.root / content.sha256)
        return pages_with_boxes(pdf, pages, dpi=PAGE_DPI)


def find_table(document: Document, table: str, name: str) -> Table:
    if found := next((item for item in document.tables if item.id in (table.lower(), f"t{table}")), None):
        return found
    raise NotFoundError(f"{name} has no table {table!r}. It has {len(document.tables)}, called t1, t2 and so on.")


def _table_info(table: Table) -> answers.TableInfo:
    return answers.TableInfo(
        **table.model_dump(include=set(answers.TableInfo.model_fields) - {"rows"}), rows=len(table.rows)
    )


def _passage(
    about: answers.Answer,
    document: Document,
    blocks: list[Block],
    section: Section | None,
    offset: int,
    budget: int | None,
) -> answers.Passage:
    written = blocks_markdown(document, blocks, tables=section is None)
    several = len({block.page for block, _ in written}) > 1
    parts, places, length, page = [], [], 0, None
    for block, text in written:
        parts.append((f"[PAGE {block.page}]\n" if several and block.page != page else "") + text + "\n\n")
        places.append(
            answers.BlockPlace(**block.model_dump(include=set(answers.BlockPlace.model_fields)), start=length)
        )
        length, page = length + len(parts[-1]), block.page
    whole = "".join(parts).removesuffix("\n\n")
    first = max(sum(place.start <= offset for place in places) - 1, 0)
    shown, more = page_of(range(len(parts)), first, budget, lambda index: len(parts[index]) + json_size(places[index]))
    stop = min(len(whole) if more is None else places[more].start, offset + (budget or len(whole)))
    return answers.Passage(
        **dict(about),
        section=section,
        pages=sorted({page for index in shown if (page := places[index].page)}),
        text=whole[max(offset, 0) : stop],
        blocks=[places[index] for index in shown],
        warnings=_warnings(document, [written[index][0] for index in shown]),
        next_offset=stop if stop < len(whole) else None,
    )


def _warnings(document: Document, blocks: list[Block]) -> list[str]:
    names, pages = {block.id for block in blocks}, {block.page for block in blocks}
    found = [
        f
        for f in document.findings
        if f.block in names or (f.page in pages and (not f.block or f.gate == "doubtful-ocr"))
    ]
    return [f"Page {f.page}: {f.message}" if f.page else f.message for f in found]


def _check_page(document: Document, page: int, name: str) -> None:
    numbers = [item.page for item in document.pages]
    if not numbers:
        raise NotFoundError(f"{name} has no pages. Leave the page out, or read it by section.")
    if page not in numbers:
        raise NotFoundError(f"{name} has the pages {numbers[0]} to {numbers[-1]}. Name one of them.")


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
    raise NotFoundError(f"The document has no section {name!r}. List its sections to see their ids.")
