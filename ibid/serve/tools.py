"""The MCP tools. Their docstrings teach an agent when to use them."""

import base64
from collections.abc import Callable
from typing import Annotated, Any

from mcp.types import CallToolResult, ImageContent
from pydantic import Field

from ibid.base import KnowledgeBase
from ibid.base.reading import TableFormat
from ibid.document import Data
from ibid.pdf.pictures import media_type
from ibid.read import answers
from ibid.read.answers import json_size, page_of
from ibid.search.results import MAX_K, MAX_QUERY, SearchResult

BUDGET = 40_000  # characters of JSON
_ROOM = 32_000  # of them for what is paged; the rest is for the document's facts, headers and warnings

Doc = Annotated[str, Field(description="A document's id, or its file name")]
Page = Annotated[int, Field(description="The physical page, from 1, as in hits; not the number printed on it")]
Question = Annotated[str, Field(max_length=MAX_QUERY, description="A question or keywords, in Chinese or English")]
K = Annotated[int, Field(ge=1, le=MAX_K, description="How many hits")]
Release = Annotated[str | None, Field(description="A release such as r3; by default the active one")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the previous answer")]
Where = Annotated[
    dict[str, str | list[str]] | None, Field(description='Facts that documents must have, such as {"year": "2024"}')
]


class Picture(Data):
    media_type: str
    bytes: int


class Lead(Data):
    id: str
    title: str
    url: str


class Leads(Data):
    results: list[Lead]


class Fetched(Lead):
    text: str
    metadata: dict[str, Any]


def search_knowledge(
    base: KnowledgeBase,
    query: Question,
    k: K = 10,
    documents: Annotated[list[str] | None, Field(description="Only these, by id or file name")] = None,
    where: Where = None,
    per_document: Annotated[int | None, Field(description="To compare documents: this many hits from each")] = None,
    release: Release = None,
    offset: Offset = 0,
) -> SearchResult:
    """Start here. Finds passages and table rows in all documents, each with its page, boxes and url.

    Name the company, year or standard in the query, and ask for one thing at a time. A best score under 0.2 means
    that the base probably has no answer.
    """
    result = base.search(
        query, k=k, documents=documents or [], where=where or {}, per_document=per_document, release=release
    )
    # The documents without hits can be hundreds, so they are paged too, after the hits.
    shown, more = page_of([*result.hits, *result.without_hits], offset, _ROOM, json_size)
    split = max(len(result.hits) - offset, 0)
    return result.model_copy(update={"hits": shown[:split], "without_hits": shown[split:], "next_offset": more})


def search_document(
    base: KnowledgeBase, document: Doc, query: Question, k: K = 10, release: Release = None, offset: Offset = 0
) -> SearchResult:
    """Search inside one document, once you know which is the right one."""
    return search_knowledge(base, query, k, [document], release=release, offset=offset)


def list_documents(
    base: KnowledgeBase, where: Where = None, release: Release = None, offset: Offset = 0
) -> answers.DocumentList:
    """See which documents there are, with their ids and the facts that `where` can filter on."""
    return base.list_documents(where=where, release=release, offset=offset, budget=_ROOM)


def list_sections(
    base: KnowledgeBase,
    document: Doc,
    depth: Annotated[int | None, Field(description="Only this many levels; try 2 for a long report")] = None,
    release: Release = None,
    offset: Offset = 0,
) -> answers.Outline:
    """A document's headings with their ids and pages. Use it when you know the topic but a search finds no lead."""
    return base.list_sections(document, depth=depth, release=release, offset=offset, budget=_ROOM)


def read_section(
    base: KnowledgeBase,
    document: Doc,
    section: Annotated[str, Field(description="A hit's section_id, a number such as 5.4.2, or a title")],
    release: Release = None,
    offset: Offset = 0,
) -> answers.Passage:
    """Read around a hit: a section with its subsections. Open a [TABLE: t3] in it with get_table."""
    return base.read_section(document, section, release=release, offset=offset, budget=_ROOM)


def get_page_content(
    base: KnowledgeBase, document: Doc, page: Page, release: Release = None, offset: Offset = 0
) -> answers.Passage:
    """Everything on one page as Markdown, tables included."""
    return base.get_page_content(document, page, release=release, offset=offset, budget=_ROOM)


def get_markdown(base: KnowledgeBase, document: Doc, release: Release = None, offset: Offset = 0) -> answers.Passage:
    """A document's full text. Right for a short one; an annual report takes dozens of calls."""
    return base.get_markdown(document, release=release, offset=offset, budget=_ROOM)


def list_tables(
    base: KnowledgeBase,
    document: Doc,
    label: Annotated[
        str | None, Field(description="Such as balance_sheet, income_statement, cash_flow, key_figures, forecast")
    ] = None,
    page: int | None = None,
    release: Release = None,
    offset: Offset = 0,
) -> answers.TableList:
    """A document's tables with caption, label, unit, pages and the text before each. The quick way to a statement."""
    return base.list_tables(document, label=label, page=page, release=release, offset=offset, budget=_ROOM)


def get_table(
    base: KnowledgeBase,
    document: Doc,
    table: Annotated[str, Field(description="Such as t3")],
    format: Annotated[
        TableFormat, Field(description="markdown to read, records to compute, cells to cite")
    ] = "markdown",
    first_row: Annotated[int | None, Field(description="From 1, header included")] = None,
    last_row: int | None = None,
    release: Release = None,
) -> answers.TableAnswer:
    """A whole table, joined over its pages. Numbers are as printed: mind `unit`, and in `cells` each cell's own."""
    return base.get_table(
        document, table, format=format, first_row=first_row, last_row=last_row, release=release, budget=_ROOM
    )


def list_figures(base: KnowledgeBase, document: Doc, release: Release = None, offset: Offset = 0) -> answers.FigureList:
    """A document's charts and pictures, with their captions and pages."""
    return base.list_figures(document, release=release, offset=offset, budget=_ROOM)


def get_figure(
    base: KnowledgeBase,
    document: Doc,
    figure: Annotated[str, Field(description="Such as b41")],
    release: Release = None,
) -> Annotated[CallToolResult, Picture]:
    """Look at a chart or picture from list_figures, or from a [FIGURE: b41] in a text."""
    return _picture(base.get_figure(document, figure, release=release))


def get_page_image(
    base: KnowledgeBase, document: Doc, page: Page, release: Release = None
) -> Annotated[CallToolResult, Picture]:
    """Look at a page as it is printed. Do so when its text carries a warning or a table seems wrong."""
    return _picture(base.get_page_image(document, page, release=release))


def verify_quote(
    base: KnowledgeBase,
    document: Doc,
    quote: Annotated[str, Field(description='Words as printed, or one number with its unit, such as "3,699 million"')],
    page: Annotated[int | None, Field(description="Leave it out only for a document without pages")] = None,
    row: Annotated[str | None, Field(description="The label of the row in which you believe it stands")] = None,
    column: Annotated[str | None, Field(description="The name of that column, such as 2024")] = None,
    release: Release = None,
) -> answers.Verification:
    """Check a quote or number before you state it. Give row and column too: last year's figure is on the same page.

    The status is found, scaled (it matches after scaling and rounding), other_page, or not_found with the nearest text.
    """
    return base.verify_quote(document, page, quote, row=row, column=column, release=release)


def search(base: KnowledgeBase, query: Question, release: Release = None) -> Leads:
    """For clients that know only search and fetch. Others should use search_knowledge."""
    result = base.search(query, release=release)
    return Leads(
        results=[
            Lead(id=f"{result.release}:{hit.id}", title=title_of(hit.document.name, hit.page), url=hit.url)
            for hit in result.hits
        ]
    )


def fetch(base: KnowledgeBase, id: Annotated[str, Field(description="From `search`; it names its release")]) -> Fetched:
    """The whole page of a result of `search`."""
    release, _, name = id.rpartition(":")
    hit = base.get_hit(name, release=release or None)
    page = base.get_page_content(hit.document.id, hit.page, release=hit.release, budget=_ROOM) if hit.page else None
    metadata = (
        hit.model_dump(mode="json", include={"release", "page", "section", "origin", "warnings", "locator"})
        | hit.document.facts
    )
    text = page.text if page and page.next_offset is None else hit.text
    return Fetched(
        id=id,
        title=title_of(hit.document.name, hit.page),
        url=base.hit_url(hit.release, name),
        text=text,
        metadata=metadata,
    )


def title_of(name: str, page: int | None) -> str:
    return f"{name}, page {page}" if page else name


def _picture(content: bytes) -> CallToolResult:
    about = Picture(media_type=media_type(content), bytes=len(content))
    image = ImageContent(type="image", data=base64.b64encode(content).decode(), mime_type=about.media_type)
    return CallToolResult(content=[image], structured_content=about.model_dump())


ALL: list[Callable[..., Any]] = [
    search_knowledge, search_document, list_documents, list_sections, read_section, get_page_content, get_markdown,
    list_tables, get_table, list_figures, get_figure, get_page_image, verify_quote, search, fetch,
]  # fmt: skip
