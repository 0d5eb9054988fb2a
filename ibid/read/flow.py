"""A document's parsed text in parts of about a screenful or two, for a reader that scrolls."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ibid.document import Block, BlockType, Cell, Data, Document, Locator, Origin, Table
from ibid.errors import NotFoundError
from ibid.read.answers import Answer
from ibid.read.operations import Doc, ReleaseName, operation
from ibid.read.reader import Readers

PART_SIZE = 20_000  # characters
ITEM_SIZE = 40  # what a block or a cell costs beside its text


class Row(Data):
    number: int = Field(description="From 1, header included")
    cells: list[Cell]


class Rows(Data):
    """Some rows of a table, after those of its header."""

    id: str
    caption: str | None
    unit: str | None
    header_rows: int
    row_count: int
    columns: list[str]
    rows: list[Row]

    @classmethod
    def of(cls, table: Table, indices: Iterable[int]) -> "Rows":
        shown = sorted({*range(table.header_rows), *indices})
        return cls(
            **table.model_dump(include={"id", "caption", "unit", "header_rows", "columns"}),
            row_count=len(table.rows),
            rows=[Row(number=index + 1, cells=table.rows[index]) for index in shown],
        )


class FlowBlock(Data):
    id: str
    type: BlockType
    level: int | None = Field(description="Of a heading")
    page: int | None
    locator: Locator | None
    origin: Origin
    text: str = Field(description="Empty for a table")
    has_picture: bool
    table: Rows | None


class FlowPart(Answer):
    part: int = Field(description="From 0")
    parts: int
    blocks: list[FlowBlock]


@dataclass
class _Item:
    block: Block
    rows: list[int]  # of its table, from 0


@operation("GET /documents/{document}/flow", for_agents=False)
def get_flow(
    readers: Readers,
    document: Doc,
    *,
    part: Annotated[int, Field(ge=0)] = 0,
    block: Annotated[str | None, Field(description="In place of `part`: the one with this block or table")] = None,
    row: Annotated[int | None, Field(description="And with this row of it")] = None,
    page: Annotated[int | None, Field(description="Or the one in which this page starts")] = None,
    release: ReleaseName = None,
) -> FlowPart:
    """One part of the text, with its tables as cells. A long table goes on in the next part, under its header again."""
    about, parsed = readers.at(release).open(document)
    tables = {table.id: table for table in parsed.tables}
    parts = _parts(parsed, tables)
    if block or page:
        part = next((index for index, items in enumerate(parts) if any(_is_at(i, block, row, page) for i in items)), 0)
    if part >= len(parts):
        raise NotFoundError(f"{about.document.name} has the parts 0 to {len(parts) - 1}. Name one of them.")
    levels = {section.block: section.level for section in parsed.sections}
    blocks = [
        FlowBlock(
            **item.block.model_dump(include={"id", "type", "page", "locator", "origin"}),
            level=levels.get(item.block.id),
            text="" if item.block.table else item.block.text,
            has_picture=bool(item.block.image),
            table=Rows.of(tables[item.block.table], item.rows) if item.block.table else None,
        )
        for item in parts[part]
    ]
    return FlowPart(**dict(about), part=part, parts=len(parts), blocks=blocks)


def _is_at(item: _Item, block: str | None, row: int | None, page: int | None) -> bool:
    if block:
        return block in (item.block.id, item.block.table) and (not row or not item.rows or row - 1 <= item.rows[-1])
    return (item.block.page or 0) >= (page or 0)


def _parts(document: Document, tables: dict[str, Table]) -> list[list[_Item]]:
    parts: list[list[_Item]] = [[]]
    filled = 0
    for block, row, size in _pieces(document, tables):
        if filled >= PART_SIZE:
            parts.append([])
            filled = 0
        if not parts[-1] or parts[-1][-1].block is not block:
            parts[-1].append(_Item(block, []))
        if row is not None:
            parts[-1][-1].rows.append(row)
        filled += size
    return parts


def _pieces(document: Document, tables: dict[str, Table]) -> Iterator[tuple[Block, int | None, int]]:
    """Each block of text and each row of a table, with its size."""
    fragments = {fragment.block: fragment for table in document.tables for fragment in table.fragments}
    for block in document.blocks:
        if block.table:
            for row in range(fragments[block.id].start, fragments[block.id].stop):
                yield block, row, sum(len(cell.text) + ITEM_SIZE for cell in tables[block.table].rows[row])
        elif block.type != "furniture":
            yield block, None, len(block.text) + ITEM_SIZE
