"""A cell, or some words of a block, under an id that is opened and shown like a hit's."""

import re

from ibid.document import Block, Document, Place, Table
from ibid.index.chunks import Chunk, cell_places, warnings_at
from ibid.text.markdown import markdown_row

_CELL = re.compile(r"(t\d+)r([1-9]\d{0,8})c([1-9]\d{0,8})")
_WORDS = re.compile(r"(b\d+)s(\d{1,9})e(\d{1,9})")
REVIEWED = "The document has been reviewed since this link was made, so the text here may have been corrected."


def cell_spot(table: str, row: int, column: int) -> str:
    """Rows and columns count from 1."""
    return f"{table}r{row}c{column}"


def words_spot(block: str, start: int, stop: int) -> str:
    return f"{block}s{start}e{stop}"


def is_spot(name: str) -> bool:
    return bool(_CELL.fullmatch(name) or _WORDS.fullmatch(name))


def parts_of(spot: str) -> tuple[str, int, int]:
    """A cell's table, row and column, or the block, start and stop of some words."""
    match = _CELL.fullmatch(spot) or _WORDS.fullmatch(spot)
    assert match
    return match[1], int(match[2]), int(match[3])


def chunk_at(document: Document, spot: str, *, reviewed_since: bool = False) -> Chunk | None:
    """`reviewed_since`: the spot was named under other corrections, which may have moved a block's words."""
    chunk = None
    if match := _CELL.fullmatch(spot):
        table = next((table for table in document.tables if table.id == match[1]), None)
        row, column = int(match[2]) - 1, int(match[3]) - 1
        if table and row < len(table.rows) and column < len(table.columns):
            chunk = _of_cell(document, table, row, column)
    elif (match := _WORDS.fullmatch(spot)) and (block := _block(document, match[1])):
        start, stop = (0, len(block.text)) if reviewed_since else (int(match[2]), int(match[3]))
        chunk = _chunk(document, block, block.text, block.places(start, stop))
    return chunk.but(warnings=[REVIEWED, *chunk.warnings]) if chunk and reviewed_since else chunk


def _of_cell(document: Document, table: Table, row: int, column: int) -> Chunk:
    cell = table.rows[row][column]
    block = _block(document, next(part.block for part in table.fragments if part.start <= row < part.stop))
    assert block
    shown = sorted({0, column})
    lines = [[table.columns[c] for c in shown], ["---"] * len(shown), [table.rows[row][c].text for c in shown]]
    above = filter(None, [table.caption, table.unit and f"({table.unit})"])
    chunk = _chunk(document, block, "\n".join([*above, *map(markdown_row, lines)]), cell_places([cell]))
    warnings = warnings_at(document, [block], [cell], chunk.boxes)
    return chunk.but(locator=cell.locator or block.locator, origin=cell.origin or "native", warnings=warnings)


def _block(document: Document, name: str) -> Block | None:
    return next((block for block in document.blocks if block.id == name), None)


def _chunk(document: Document, block: Block, text: str, boxes: list[Place]) -> Chunk:
    return Chunk(
        kind="table" if block.table else "text",
        text=text,
        page=block.page,
        boxes=boxes,
        locator=block.locator,
        section=[section.title for section in document.section_paths()[block.section]],
        table=block.table,
        context="",
        origin=block.origin,
        warnings=warnings_at(document, [block], [], boxes),
        units=[],
    )
