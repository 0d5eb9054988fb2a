"""What the reader tools give, the same in the library, the CLI, REST and MCP."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import Field

from ibid.catalog.manifest import DocumentRef
from ibid.document import BlockType, Box, Cell, Correction, Data, Locator, Origin, Parser, Period, Place, Section
from ibid.errors import UsageError
from ibid.meaning.claims.judgement import Status, Verdict
from ibid.search.results import Note

T = TypeVar("T")


def unless_empty(description: str | None = None) -> Any:
    """A field that is left out of the answer where it says nothing."""
    return Field(None, exclude_if=lambda value: not value, description=description)


class Paged(Data):
    next_offset: int | None = Field(None, description="If there is more: the offset to ask for next")


class DocumentInfo(DocumentRef):
    format: str
    pages: int
    paths: list[str]
    collections: list[str]
    parser: Parser | None
    warnings: int


class DocumentList(Paged):
    release: str | None
    documents: list[DocumentInfo]
    note: Note = None


class Answer(Data):
    release: str
    document: DocumentRef


class Outline(Answer, Paged):
    sections: list[Section]


class BlockPlace(Data):
    id: str
    type: BlockType
    start: int = Field(description="Where it starts in the whole text")
    page: int | None
    bbox: Box | None
    locator: Locator | None
    origin: Origin
    table: str | None
    corrections: list[Correction] | None = unless_empty("Who has changed it, when, why and from what")


class Passage(Answer, Paged):
    section: Section | None
    pages: list[int]
    text: str
    blocks: list[BlockPlace]
    warnings: list[str]


class TableInfo(Data):
    id: str
    caption: str | None
    label: str | None
    scope: str | None
    subject: str | None
    unit: str | None
    scale: int | None
    currency: str | None
    pages: list[int]
    rows: int
    header_rows: int
    columns: list[str]
    text_before: str | None


class TableList(Answer, Paged):
    tables: list[TableInfo]


class RowNote(Data):
    row: int
    label: str
    reference: str
    section: str | None = Field(description="For read_section; null if the note was not found")
    title: str | None
    page: int | None


class TableAnswer(Answer):
    table: TableInfo
    footnotes: list[str]
    warnings: list[str]
    first_row: int = Field(description="Rows count from 1, header included")
    last_row: int
    next_row: int | None = Field(description="If the rows asked for did not all fit: the first_row to ask for next")
    row_pages: list[int | None]
    notes: list[RowNote] = Field([], description="The notes to the accounts that these rows point to")
    markdown: str | None = None
    records: list[dict[str, Any]] | None = None
    cells: list[list[Cell]] | None = None


class Figure(Data):
    id: str
    caption: str | None
    text: str
    page: int | None
    bbox: Box | None


class FigureList(Answer, Paged):
    figures: list[Figure]


class Citation(Answer):
    """A hit, found again by its id."""

    id: str
    text: str
    section: list[str]
    table: str | None
    origin: Origin
    page: int | None
    boxes: list[Place]
    locator: Locator | None
    warnings: list[str]


class Match(Data):
    text: str = Field(description="As printed")
    context: str
    page: int | None
    boxes: list[Place]
    url: str = Field(description="Shows it marked on its page")
    locator: Locator | None = None
    origin: Origin
    table: str | None = None
    row: str | None = None
    column: str | None = None
    group: str | None = None
    value: int | float | None = None
    unit: str | None = None
    scale: int | None = None
    amount: int | float | None = None
    currency: str | None = None
    period: Period | None = None
    cell: Cell | None = None
    warnings: list[str] = []


class Verification(Answer):
    verdict: Verdict
    verified: bool = Field(description="True only where the verdict is confirmed")
    status: Status
    message: str
    matches: list[Match]
    nearest: Match | None = Field(None, description="What stands there instead, or comes closest")


def page_of(
    items: Sequence[T], offset: int, budget: int | None, size: Callable[[T], int]
) -> tuple[list[T], int | None]:
    """The items from `offset` that fit in `budget` characters, at least one, and where the rest begins."""
    if offset < 0:
        raise UsageError("An offset cannot be negative.")
    stop, used = offset, 0
    while budget is not None and stop < len(items) and ((used := used + size(items[stop])) <= budget or stop == offset):
        stop += 1
    return (list(items[offset:]), None) if budget is None or stop >= len(items) else (list(items[offset:stop]), stop)


def json_size(item: Data) -> int:
    return len(item.model_dump_json()) + 1
