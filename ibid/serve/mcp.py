"""The MCP server."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ibid.base import KnowledgeBase
from ibid.base.reading import DocumentList
from ibid.errors import IbidError
from ibid.index.results import MAX_K, MAX_QUERY, SearchResult

_INSTRUCTIONS = (
    "A knowledge base of long reports and standards, parsed with MinerU. Cite a hit by its document's name, its page "
    "and its url. Repeat any warning that a hit carries, and take a table's unit from the lines above its header."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)

Release = Annotated[
    str | None, Field(description="A release such as r3, to keep several calls consistent; by default the active one")
]
Where = Annotated[
    dict[str, str | list[str]] | None, Field(description='Facts that documents must have, such as {"year": "2024"}')
]


def mcp_server(base: KnowledgeBase) -> MCPServer:
    server = MCPServer("ibid", instructions=_INSTRUCTIONS, version=version("ibid-kb"), log_level="WARNING")

    @server.tool(annotations=_READ_ONLY)
    def search_knowledge(
        query: Annotated[str, Field(max_length=MAX_QUERY, description="A question or keywords, in Chinese or English")],
        k: Annotated[int, Field(ge=1, le=MAX_K)] = 10,
        documents: Annotated[list[str] | None, Field(description="Only these, by id or file name")] = None,
        where: Where = None,
        per_document: Annotated[int | None, Field(description="To compare documents: this many hits from each")] = None,
        release: Release = None,
    ) -> SearchResult:
        """Find passages and table rows, each with its page and boxes. Name the company, year or standard in the query.

        A best score under 0.2 means that the base probably has no answer.
        """
        with _as_tool_errors():
            return base.search(
                query, k=k, documents=documents or [], where=where or {}, per_document=per_document, release=release
            )

    @server.tool(annotations=_READ_ONLY)
    def list_documents(where: Where = None, release: Release = None) -> DocumentList:
        """List the documents with their ids and facts, to learn what can be asked and filtered on."""
        with _as_tool_errors():
            return base.documents(where=where, release=release)

    return server


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    try:
        yield
    except IbidError as error:
        raise ToolError(str(error)) from error
