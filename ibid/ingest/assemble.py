"""From drafts in reading order to the canonical document."""

from collections import Counter
from collections.abc import Callable
from importlib.metadata import version

from ibid.document import Block, Document, Finding, Page, Parser, Section, Table
from ibid.ingest.drafts import Draft, DraftPage, Evidence
from ibid.ingest.gates import check
from ibid.ingest.layout.furniture import mark_furniture
from ibid.ingest.layout.headings import find_headings
from ibid.ingest.layout.prose import set_texts
from ibid.ingest.layout.split_words import mend_split_words
from ibid.ingest.tables.canonical import build_table
from ibid.ingest.tables.doubts import check_columns
from ibid.ingest.tables.footing import check_totals
from ibid.ingest.tables.join import join_tables
from ibid.ingest.tables.patterns import FIGURE_CAPTION
from ibid.ingest.tables.surroundings import surroundings
from ibid.models.ocr import OCR_VERSION
from ibid.text import fold, printable

STAGES_VERSION = 4
"""Raise it with any change that alters what a file is parsed to. `ibid status` then lists older parses as stale."""
READERS_VERSION = 3  # the same, for a change that leaves PDFs and pictures as they were

LOGO_REPEATS = 3
CAPTION_DISTANCE = 40  # points


def stages(*, paged: bool) -> str:
    """The versions of everything but the layout parser that a parse depends on."""
    return f"ibid {STAGES_VERSION}" + (
        f", pypdfium2 {version('pypdfium2')}, {OCR_VERSION}" if paged else f", readers {READERS_VERSION}"
    )


def drafts_of(pages: list[DraftPage], bookmarks: list[tuple[int, int, str]]) -> list[Draft]:
    """The steps that need all the pages of a document."""
    _drop_repeated_pictures(pages)
    mend_split_words(pages)
    mark_furniture(pages)
    find_headings(pages, bookmarks)
    drafts = [draft for page in pages for draft in page.drafts]
    set_texts(drafts)
    return drafts


def assemble(drafts: list[Draft], pages: list[Page], *, sha256: str, kind: str, parser: Parser | None) -> Document:
    drafts = [draft for draft in drafts if draft.text or draft.raw or draft.grid or draft.image]
    names = {draft: f"b{number}" for number, draft in enumerate(drafts, 1)}
    position = {draft: index for index, draft in enumerate(drafts)}
    tables: list[Table] = []
    for number, joined in enumerate(join_tables(drafts), 1):
        around = surroundings(drafts, position[joined.drafts[0]], position[joined.drafts[-1]])
        tables.append(build_table(f"t{number}", joined, around, names))
    table_of = {fragment.block: (table, fragment) for table in tables for fragment in table.fragments}

    blocks: list[Block] = []
    sections: list[Section] = []
    open_sections: list[Section] = []
    for index, draft in enumerate(drafts):
        table, fragment = table_of.get(names[draft], (None, None))
        if draft.title:
            open_sections = [section for section in open_sections if section.level < draft.title.level]
            sections.append(
                Section(
                    id=f"s{len(sections) + 1}",
                    title=draft.title.text,
                    number=draft.title.number,
                    level=draft.title.level,
                    parent=open_sections[-1].id if open_sections else None,
                    block=names[draft],
                    page=draft.page,
                )
            )
            open_sections.append(sections[-1])
        if table and fragment and draft.grid:
            draft.text = table.text(fragment)
            draft.raw = "\n".join("\t".join(cell.raw for cell in row) for row in draft.grid.rows)
        caption = _picture_caption(drafts, index) if draft.kind == "image" else None
        blocks.append(_block(draft, names, open_sections[-1].id if open_sections else None, table, caption))
    return Document(
        sha256=sha256,
        format=kind,
        parser=parser,
        stages=stages(paged=bool(pages)),
        pages=pages,
        blocks=blocks,
        sections=sections,
        tables=tables,
    )


def gated(
    document: Document, evidence: dict[int, Evidence], noticed: list[Finding], fault: Callable[[str], str | None]
) -> Document:
    findings = [
        *noticed,
        *check(document, evidence, fault),
        *(f for table in document.tables for f in check_totals(table)),
        *(f for table in document.tables if table.pages for f in check_columns(table)),
    ]
    return document.model_copy(update={"findings": sorted(findings, key=lambda finding: finding.page or 0)})


def _block(
    draft: Draft, names: dict[Draft, str], section: str | None, table: Table | None, caption: str | None
) -> Block:
    cells = [cell for row in draft.grid.rows for cell in row] if draft.grid else []
    confidences = [item.confidence for item in (*draft.lines, *cells) if item.confidence is not None]  # type: ignore[attr-defined]
    lines = [
        (end, box) for end, line in zip(draft.line_ends, draft.lines, strict=False) if (box := draft.shown(line.box))
    ]
    return Block(
        id=names[draft],
        type=draft.type,
        page=draft.page,
        bbox=draft.shown(draft.box) if draft.frame else None,
        locator=draft.locator,
        text=draft.text,
        raw=draft.raw.replace("\0", "\ufffd") if draft.frame else printable(draft.raw),
        search=fold(draft.text),
        origin="ocr" if confidences else "native",
        confidence=min(confidences, default=None),
        section=section,
        lines=lines if len(lines) > 1 and draft.kind != "image" else None,
        continues=names.get(draft.continues) if draft.continues else None,
        table=table.id if table else None,
        image=draft.image,
        caption=caption,
    )


def _drop_repeated_pictures(pages: list[DraftPage]) -> None:
    """A picture is kept once, and a logo not at all. Words that stand on a dropped one stay."""
    pictures = [draft for page in pages for draft in page.drafts if draft.kind == "image"]
    counts, seen = Counter(draft.image for draft in pictures), set()
    places = Counter(tuple(round(edge / 4) for edge in draft.box) for draft in pictures)
    for draft in pictures:
        assert draft.frame
        in_margin = draft.box[3] < 0.14 * draft.frame.height or draft.box[1] > 0.86 * draft.frame.height
        ornament = in_margin and places[tuple(round(edge / 4) for edge in draft.box)] >= LOGO_REPEATS
        if ornament or draft.image in seen or counts[draft.image] >= LOGO_REPEATS:
            draft.kind, draft.image, draft.area = "text", None, None
        seen.add(draft.image)
    for page in pages:
        page.drafts = [draft for draft in page.drafts if draft.lines or draft.grid or draft.image]


def _picture_caption(drafts: list[Draft], index: int) -> str | None:
    picture = drafts[index]
    if not picture.frame:
        return None
    x0, top, x1, bottom = picture.box
    near = [
        (max(top - draft.box[3], draft.box[1] - bottom), draft.text if draft.kind == "caption" else line.text)
        for draft in drafts[max(index - 8, 0) : index + 8]
        if draft.page == picture.page and draft.lines and draft.box[0] < x1 and draft.box[2] > x0
        for line in draft.lines
        if FIGURE_CAPTION.match(line.text) or (draft.kind == "caption" and line is draft.lines[0])
    ]
    distance, text = min(near, default=(CAPTION_DISTANCE, None), key=lambda pair: pair[0])
    return text if distance < CAPTION_DISTANCE else None
