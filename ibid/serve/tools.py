"""The two tools that ChatGPT's connectors ask for, and the size of an answer over MCP."""

from typing import Annotated, Any

from pydantic import Field

from ibid.base import KnowledgeBase
from ibid.document import Data
from ibid.read.operations import ReleaseName
from ibid.search.results import MAX_QUERY, Note

BUDGET = 40_000  # characters of JSON
ROOM = 32_000  # of them for what is paged; the rest is for the document's facts, headers and warnings

Question = Annotated[str, Field(max_length=MAX_QUERY, description="A question or keywords, in Chinese or English")]


class Lead(Data):
    id: str
    title: str
    url: str


class Leads(Data):
    results: list[Lead]
    note: Note = None


class Fetched(Lead):
    text: str
    metadata: dict[str, Any]


def search(base: KnowledgeBase, query: Question, release: ReleaseName = None) -> Leads:
    """For clients that know only search and fetch. Others should use search_knowledge."""
    result = base.search(query, release=release)
    # Such a client may show its model nothing but the titles.
    lacking = f" (not in the base: {'; '.join(result.not_in_base)})" if result.not_in_base else ""
    return Leads(
        note=result.note,
        results=[
            Lead(id=f"{result.release}:{hit.id}", title=title_of(hit.document.name, hit.page) + lacking, url=hit.url)
            for hit in result.hits
        ],
    )


def fetch(base: KnowledgeBase, id: Annotated[str, Field(description="From `search`; it names its release")]) -> Fetched:
    """The whole page of a result of `search`."""
    release, _, name = id.rpartition(":")
    hit = base.get_hit(name, release=release or None)
    page = base.get_page_content(hit.document.id, hit.page, release=hit.release, budget=ROOM) if hit.page else None
    metadata = (
        hit.model_dump(mode="json", include={"release", "page", "section", "origin", "warnings", "locator"})
        | hit.document.facts
    )
    text = page.text if page and page.next_offset is None else hit.text
    return Fetched(
        id=id,
        title=title_of(hit.document.name, hit.page),
        url=base.readers.hit_url(hit.id),
        text=text,
        metadata=metadata,
    )


def title_of(name: str, page: int | None) -> str:
    return f"{name}, page {page}" if page else name
