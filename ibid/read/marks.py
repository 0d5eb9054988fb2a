"""What to mark for a link: on the document's pages, and in its parsed text."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from ibid.catalog.manifest import DocumentRef
from ibid.document import Block, Box, Cell, Data, Document, Locator, Origin, Place, Table, area
from ibid.index.chunks import Chunk, Unit, cell_places
from ibid.read import spots
from ibid.read.answers import Answer
from ibid.read.flow import Rows
from ibid.read.links import Fit, Link, spot_id
from ibid.read.operations import Doc, Page, ReleaseName, operation
from ibid.read.reader import Readers

MAX_MARKED = 50
SENTENCE_START = 12  # characters, by which a sentence that runs on in another block is found


class Words(Data):
    """text[start:stop] of a block, counted in code points."""

    block: str
    start: int
    stop: int


class Marks(Answer):
    url: str
    page: int | None
    locator: Locator | None
    origin: Origin
    warnings: list[str]
    places: list[Place] = Field(description="What is cited")
    area: list[Place] = Field([], description="The hit or the row that they are part of")
    labels: list[Place] = Field([], description="The header above them, which may be on an earlier page; a row's label")
    words: list[Words] = []
    text: str | None = Field(None, description="Where some words are cited: their whole block's")
    table: Rows | None = Field(None, description="Its header, and the cited rows")
    rows: list[int] = []
    column: int | None = Field(None, description="Where one cell is cited")


@operation("GET /marks/{hit}", for_agents=False)
def get_marks(
    readers: Readers,
    hit: str,
    *,
    mark: Annotated[
        str,
        Field(
            pattern=r"^(r?\d{1,9}(,|$))*$",
            max_length=10 * MAX_MARKED,
            description="Only these parts of a hit, such as r7,120: its row 7, and its sentence at character 120",
        ),
    ] = "",
    release: ReleaseName = None,
) -> Marks:
    """Where a hit, a cell or words stand, by the last part of their url. A corrected cell is given as it is now."""
    link = Link.of(hit)
    reader = readers.at(release) if release else readers.active()
    if not reader or not (release or reader.fit(link)):
        reader = readers.keeping(link, enough=Fit.REVIEWED)
    entry, chunk = reader.hit(link)
    _, parsed = reader.open(entry.id)
    if spots.is_spot(link.where):
        url, marked = readers.hit_url(spot_id(entry, link.where)), _of_spot(parsed, chunk, link.where)
    else:
        url = readers.hit_url(str(link)) + (f"?mark={mark}" if mark else "")
        marked = _of_hit(parsed, chunk, mark.split(",") if mark else [])
    return Marks(
        release=reader.name,
        document=DocumentRef.of(entry),
        url=url,
        page=marked["places"][0].page if marked["places"] else chunk.page,
        locator=_locator(marked.get("table"), marked.get("column")) or chunk.locator,
        origin=chunk.origin,
        warnings=[warning for warning in chunk.warnings if not (chunk.table and warning == spots.REVIEWED)],
        **marked,
    )


@operation("GET /documents/{document}/pages/{page}/spot", for_agents=False)
def find_spot(
    readers: Readers, document: Doc, page: Page, x: float, y: float, *, release: ReleaseName = None
) -> str | None:
    """The cell or block at a point, in fractions of the page: such as t3r2c1. Null if there is none."""
    parsed = readers.canonicals.cached(readers.at(release).entry(document).content.canonical)
    around = [(area(box), spot) for spot, box in _spots_on(parsed, page) if _holds(box, x, y)]
    return min(around)[1] if around else None


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _spots_on(document: Document, page: int) -> Iterator[tuple[str, Box]]:
    for block in document.blocks:
        if block.page == page and block.bbox and block.text and not block.table:
            yield spots.words_spot(block.id, 0, len(block.text)), block.bbox
    for table in (table for table in document.tables if page in table.pages):
        for row, cells in enumerate(table.rows, 1):
            for column, cell in enumerate(cells, 1):
                if cell.page == page and cell.bbox:
                    yield spots.cell_spot(table.id, row, column), cell.bbox


def _of_spot(document: Document, chunk: Chunk, spot: str) -> dict[str, Any]:
    target, first, second = spots.parts_of(spot)
    if target != chunk.table:
        is_moved = spots.REVIEWED in chunk.warnings
        words = Words(block=target, start=0 if is_moved else first, stop=len(chunk.text) if is_moved else second)
        return {"places": chunk.boxes, "words": [words], "text": chunk.text}
    table, row, column = _table(document, target), first - 1, second - 1
    names = [_spanning(cells, column) for cells in table.rows[: min(table.header_rows, row)]]
    names += table.rows[row][:1] if column else []
    return {
        "places": chunk.boxes,
        "area": cell_places(table.rows[row]),
        "labels": [place for cell in names if cell.text for place in cell_places([cell])],
        "table": Rows.of(table, [row]),
        "rows": [first],
        "column": second,
    }


def _locator(table: Rows | None, column: int | None) -> Locator | None:
    """Of the cited rows of a sheet, which may be fewer than their hit's."""
    body = [row for row in table.rows if row.number > table.header_rows] if table and not column else []
    in_sheet = [cell.locator for row in body for cell in row.cells if cell.locator and cell.locator.cells]
    return Locator.spanning(in_sheet) if in_sheet else None


def _spanning(cells: Sequence[Cell], column: int) -> Cell:
    return next(cell for start, cell in enumerate(cells) if start + (cell.colspan or 1) > column)


def _of_hit(document: Document, chunk: Chunk, asked: Sequence[str]) -> dict[str, Any]:
    chosen = [unit for unit in chunk.units if any(_is_named(unit, name) for name in asked)]
    cited = chosen or chunk.units
    marked: dict[str, Any] = {
        "places": [place for unit in chosen for place in unit.boxes] or chunk.boxes,
        "area": chunk.boxes if chosen else [],
        "words": [words for unit, words in _sentences(document, chunk) if unit in cited],
    }
    if not chunk.table:
        return marked
    table, rows = _table(document, chunk.table), [unit.row for unit in cited if unit.row is not None]
    header = cell_places([cell for cells in table.rows[: table.header_rows] for cell in cells])
    return marked | {"labels": header, "table": Rows.of(table, rows), "rows": [row + 1 for row in rows]}


def _is_named(unit: Unit, name: str) -> bool:
    if name.startswith("r"):
        return unit.row == int(name[1:]) - 1
    return name.isdecimal() and unit.start <= int(name) < unit.stop


def _sentences(document: Document, chunk: Chunk) -> Iterator[tuple[Unit, Words]]:
    """A chunk does not keep its blocks, so its sentences are looked for in order, from where it says that it starts."""
    blocks = [block for block in document.blocks if not block.table and _may_hold(block, chunk)]
    index = next((index for index, block in enumerate(blocks) if _starts_with(chunk.locator, block.locator)), 0)
    offset = 0
    for unit in (unit for unit in chunk.units if unit.row is None):
        sentence = chunk.text[unit.start : unit.stop]
        if found := _find(blocks, sentence, index, offset) or _find(blocks, sentence[:SENTENCE_START], index, offset):
            index, start = found
            offset = min(start + len(sentence), len(blocks[index].text))
            yield unit, Words(block=blocks[index].id, start=start, stop=offset)


def _may_hold(block: Block, chunk: Chunk) -> bool:
    is_in_its_section = block.section == chunk.section_id or block.type == "heading"
    return block.type != "furniture" and block.page == chunk.page and is_in_its_section


def _starts_with(span: Locator | None, first: Locator | None) -> bool:
    if not span or not first:
        return False
    if span.lines and first.lines:
        return first.lines[0] <= span.lines[0] <= first.lines[1]
    return first.but(cells=None) == span.but(cells=None)


def _find(blocks: Sequence[Block], text: str, first: int, offset: int) -> tuple[int, int] | None:
    for index in range(first, len(blocks)):
        if (start := blocks[index].text.find(text, offset if index == first else 0)) >= 0:
            return index, start
    return None


def _table(document: Document, name: str) -> Table:
    return next(table for table in document.tables if table.id == name)
