"""Chunks: a clause, a few paragraphs, or rows under their header. Each has one section and one page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from ibid.document import Block, Cell, Data, Document, Fragment, Locator, Origin, Place, Section, Table, overlap, union
from ibid.index.running import printed_numbers, running_names
from ibid.text import shorten, weight
from ibid.text.hidden import is_hidden_at
from ibid.text.labels import Labels
from ibid.text.markdown import banners, markdown_row
from ibid.text.pointers import LAST_PAGE, PAGE, PRINTED_PAGE, captions_in

CHUNKER_VERSION = 1  # of where chunks begin and end, which hits' ids depend on; what finds them is the analyser's

# Sizes, in about tokens.
TEXT_SIZE = 300
ROWS_SIZE = 360  # the header comes on top, however wide it is
LEAD_SIZE = 70  # this much before a table goes with it
MAX_SENTENCE = 150

_SENTENCE_END = re.compile(
    r"[。！？；][”’）)]*\s*|(?<=[a-z0-9)%”\"])(?<!\bNo)(?<!\bInc)[.!?][”\")]*\s+(?=[A-Z“\"(])|\n"
)


class Unit(Data):
    """A sentence or a row: text[start:stop], and where it stands."""

    start: int
    stop: int
    boxes: list[Place]
    row: int | None = None


class Chunk(Data):
    kind: Literal["text", "table", "image"]
    text: str
    page: int | None = None
    boxes: list[Place]
    locator: Locator | None = None
    section: list[str]
    section_id: str | None = None
    clauses: list[str] = []  # the numbers of its section and of those above
    table: str | None = None
    context: str  # what its windows and its passage for the reranker are read under
    header: tuple[int, int] | None = None  # the part of the text that an earlier chunk has too
    labels: list[str] = []
    references: list[str] = []  # by which a question may point at it: "page 14", "figure 3"
    caption: str | None = None  # of its picture, where another chunk has that text
    names: list[str] = []  # in a document's first chunk: those that run through its pages
    origin: Origin
    warnings: list[str] = []
    units: list[Unit]


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    block: Block
    boxes: list[Place]
    joint: str = "\n"  # before it
    cells: list[Cell] = field(default_factory=list)
    row: int | None = None
    repeated: bool = False


def chunk_document(document: Document, labels: Labels) -> list[Chunk]:
    paths, tables = document.section_paths(), {table.id: table for table in document.tables}
    pieces = _pieces(document)
    chunks: list[Chunk] = []
    open_pieces: list[_Piece] = []

    def close(table: Table | None = None) -> None:
        if open_pieces:
            chunks.append(_chunk(open_pieces, paths[open_pieces[-1].block.section], table, document, labels))
            open_pieces.clear()

    for block in document.blocks:
        if not (own := pieces.get(block.id)) and not block.table:
            continue
        # Headings wait for what stands under them.
        waiting = all(piece.block.type == "heading" for piece in open_pieces)
        size = sum(weight(piece.text) for piece in open_pieces)
        if open_pieces and (
            _part(block) != _part(open_pieces[0].block)
            or (not (waiting and size < LEAD_SIZE) and block.section != open_pieces[-1].block.section)
        ):
            close()
        if block.table:
            table = tables[block.table]
            if size > LEAD_SIZE:
                close()
            for part in _table_parts(
                table, next(f for f in table.fragments if f.block == block.id), block, list(open_pieces)
            ):
                open_pieces[:] = part
                close(table)
        elif own:
            whole = sum(weight(piece.text) for piece in own)
            if (
                open_pieces
                and not waiting
                and (block.type == "image" or (size > TEXT_SIZE / 2 and size + whole > TEXT_SIZE))
            ):
                close()
            for piece in own:
                if sum(weight(other.text) for other in open_pieces) + weight(piece.text) > 1.15 * TEXT_SIZE:
                    close()
                open_pieces.append(piece)
    close()
    return _with_references(chunks, document)


def _with_references(chunks: list[Chunk], document: Document) -> list[Chunk]:
    printed, names = printed_numbers(document), running_names(document)
    numbers = [chunk.page or (chunk.locator and chunk.locator.slide) or 0 for chunk in chunks]
    last = max(numbers, default=0)

    def pages(number: int) -> list[str]:
        own = [f"{PAGE} {number}", *[LAST_PAGE] * (number == last)] if number else []
        return own + ([f"{PRINTED_PAGE} {printed[number]}"] if number in printed else [])

    return [
        chunk.but(
            references=[*pages(number), *captions_in(chunk.text, chunk.caption)],
            names=names if chunk is chunks[0] else [],
        )
        for chunk, number in zip(chunks, numbers, strict=True)
    ]


def _pieces(document: Document) -> dict[str, list[_Piece]]:
    """Each block's sentences. One that a page break cuts is whole on the page where it starts."""
    pieces: dict[str, list[_Piece]] = {}
    for block in document.blocks:
        if block.type in ("furniture", "table") or not block.text:
            continue
        own = list(_sentences(block))
        if before := pieces.get(block.continues or ""):
            last, rest = before[-1], own.pop(0)
            joint = " " if last.text[-1:].isascii() and rest.text[:1].isascii() else ""
            before[-1] = replace(last, text=last.text + joint + rest.text, boxes=last.boxes + rest.boxes)
        pieces[block.id] = own
    return pieces


def _sentences(block: Block) -> Iterator[_Piece]:
    text, start, joint = block.text, 0, "\n"
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        while start < end:
            stop = _cut(text, start, end)
            if printed := text[start:stop].rstrip():
                yield _Piece(printed, block, block.places(start, start + len(printed)), joint)
                joint = ""
            joint += text[start + len(printed) : stop]
            start = stop


def _cut(text: str, start: int, end: int) -> int:
    """Where a sentence that is too long for one piece breaks: never inside a word or a number if that can be helped."""
    sample = text[start : min(end, start + 4 * MAX_SENTENCE)]
    if weight(sample) <= MAX_SENTENCE:
        return end
    sample = sample[: int(len(sample) * MAX_SENTENCE / weight(sample))]
    return start + (max(sample.rfind(mark, len(sample) // 2) for mark in " ，、") + 1 or len(sample))


def _table_parts(table: Table, fragment: Fragment, block: Block, lead: list[_Piece]) -> Iterator[list[_Piece]]:
    def row_piece(index: int) -> _Piece:
        cells = table.rows[index]
        return _Piece(markdown_row(cell.text for cell in cells), block, cell_places(cells), cells=cells, row=index)

    rows = [
        row_piece(i)
        for i in range(max(fragment.start, table.header_rows), fragment.stop)
        if any(c.text for c in table.rows[i])
    ]
    first = fragment is table.fragments[0]
    header = [cell for row in table.rows[: table.header_rows] for cell in row]
    across = banners(table)
    said = "\n".join(piece.text for piece in lead)
    runs: list[list[_Piece]] = [[]]
    total = sum(weight(row.text) for row in rows)
    share, size = total / max(round(total / ROWS_SIZE + 0.35), 1), 0.0
    for row in rows:
        if size >= share and any(cell.text for cell in runs[-1][-1].cells[1:] or runs[-1][-1].cells):
            runs.append([])
            size = 0
        runs[-1].append(row)
        size += weight(row.text)
    for index, run in enumerate(runs):
        if not run and not first:
            break
        known = said if index == 0 else ""
        group = run[0].cells[0].group if run and (index or not first) else None
        above = [
            text
            for text in (table.caption, *across, table.unit and f"({table.unit})", group)
            if text and text.strip("()") not in known
        ]
        lines = [*above, markdown_row(table.columns), markdown_row("---" for _ in table.columns)]
        repeated = index > 0 or not first
        head = _Piece("\n".join(lines), block, [] if repeated else cell_places(header), cells=header, repeated=repeated)
        yield [*(lead if index == 0 else []), head, *run]


def cell_places(cells: list[Cell]) -> list[Place]:
    own = [Place(page=cell.page, bbox=cell.bbox) for cell in cells if cell.page and cell.bbox and not cell.rowspan]
    own = own or [Place(page=cell.page, bbox=cell.bbox) for cell in cells if cell.page and cell.bbox]
    return _by_page([*own, *(cell.rest for cell in cells if cell.rest)])


def _by_page(places: list[Place]) -> list[Place]:
    ordered = sorted(places, key=lambda place: place.page)
    return [
        Place(page=page, bbox=union(place.bbox for place in group))
        for page, group in groupby(ordered, lambda place: place.page)
    ]


def _chunk(pieces: list[_Piece], path: list[Section], table: Table | None, document: Document, labels: Labels) -> Chunk:
    text, units, header = "", [], None
    for piece in pieces:
        text += piece.joint if text else ""
        if piece.repeated:
            header = len(text), len(text) + len(piece.text)
        else:
            units.append(Unit(start=len(text), stop=len(text) + len(piece.text), boxes=piece.boxes, row=piece.row))
        text += piece.text
    blocks = list({piece.block.id: piece.block for piece in pieces}.values())
    boxes = [
        place
        for _, group in groupby(pieces, lambda piece: piece.block.id)
        for place in _by_page([p for piece in group for p in piece.boxes])
    ]
    cells = [cell for piece in pieces for cell in piece.cells]
    origins = {block.origin for block in blocks if not block.table} | {cell.origin or "native" for cell in cells}
    titles = [section.title for section in path]
    found = [labels.of_section(title) for title in titles]
    context = titles[-1] if titles else ""
    if table:
        found += [table.label or labels.of_section(table.caption or ""), table.scope]
        context = " ".join([shorten(table.caption or context, 70), *dict.fromkeys(table.columns)])
    caption = next((block.caption for block in blocks if block.caption and block.caption not in text), None)
    return Chunk(
        kind="table" if table else "image" if blocks[-1].type == "image" else "text",
        text=text,
        page=blocks[0].page,
        boxes=boxes,
        locator=_locator(pieces),
        section=titles,
        section_id=path[-1].id if path else None,
        clauses=[section.number for section in path if section.number],
        table=table.id if table else None,
        context=shorten(caption or context, 200),
        caption=caption,
        header=header,
        labels=sorted(set(filter(None, found))),
        origin="corrected" if "corrected" in origins else "ocr" if "ocr" in origins else "native",
        warnings=warnings_at(document, blocks, cells, boxes),
        units=units,
    )


def _locator(pieces: list[_Piece]) -> Locator | None:
    rows = [piece for piece in pieces if piece.row is not None]
    places = [cell.locator for piece in rows for cell in piece.cells if cell.locator]
    if places and rows[0].block.locator and rows[0].block.locator.paragraph:
        places[0] = rows[0].block.locator.model_copy(update={"lines": places[0].lines})
    places = places or [piece.block.locator for piece in rows or pieces if piece.block.locator]
    return Locator.spanning(places) if places else None


def _part(block: Block) -> object:
    """What a chunk never leaves: its page, slide or sheet."""
    return block.page or (block.locator and (block.locator.slide or block.locator.sheet))


def warnings_at(document: Document, blocks: list[Block], cells: list[Cell], boxes: list[Place]) -> list[str]:
    items: list[Block | Cell] = [*(block for block in blocks if not block.table), *cells]
    scores = [item.confidence for item in items if item.doubtful and item.confidence is not None]
    warnings = (
        [f"OCR is unsure of some characters here (confidence {min(scores):.2f}). Check them on the page."]
        if scores
        else []
    )
    locators = [item.locator for item in items if item.locator]
    for finding in document.findings:
        there = (
            finding.gate == "encoding"
            or is_hidden_at(finding, locators)
            or any(
                place.page == finding.page
                and (not finding.bbox or overlap(finding.bbox, place.bbox) + overlap(place.bbox, finding.bbox) > 0.3)
                for place in boxes
            )
        )
        if there and finding.gate != "doubtful-ocr":
            warnings.append(
                finding.message
                + (f" Accepted by {finding.accepted.by}: {finding.accepted.reason}" if finding.accepted else "")
            )
    return warnings
