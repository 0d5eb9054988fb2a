"""The REST routes that only read. Their operation ids are the names of the reader tools."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from pydantic import Field

from ibid.base.access import Token
from ibid.base.reading import TableFormat
from ibid.base.releasing import Diff
from ibid.catalog.releases import ReleaseInfo
from ibid.document import Data, Document
from ibid.errors import UsageError
from ibid.pdf.pictures import media_type
from ibid.read import answers
from ibid.search import results
from ibid.serve.guard import Reader

routes = APIRouter(prefix="/v1")

Offset = Annotated[int, Query(ge=0)]
Budget = Annotated[int | None, Query(ge=1, description="At most about this many characters; see next_offset")]


class PngResponse(Response):
    media_type = "image/png"


class Claim(Data):
    quote: str = Field(max_length=results.MAX_QUERY)
    page: int | None = None
    row: str | None = Field(None, max_length=500)
    column: str | None = Field(None, max_length=500)
    release: str | None = None


@routes.post("/search")
def search_knowledge(base: Reader, query: results.Query) -> results.SearchResult:
    """Find passages and table rows, each with its page and boxes."""
    return base.search(query)


@routes.get("/documents")
def list_documents(
    base: Reader,
    where: Annotated[list[str] | None, Query(description="KEY=VALUE")] = None,
    release: str | None = None,
    offset: Offset = 0,
    budget: Budget = None,
) -> answers.DocumentList:
    """The documents of a release, with their facts."""
    facts: dict[str, list[str]] = {}
    for key, equals, value in (item.partition("=") for item in where or ()):
        if not equals:
            raise UsageError(f"{key!r} is not KEY=VALUE.")
        facts.setdefault(key, []).append(value)
    return base.list_documents(where=facts, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}")
def get_document(base: Reader, document: str, release: str | None = None) -> Document:
    """The whole canonical document. It can have megabytes."""
    return base.document(document, release=release)


@routes.post("/documents/{document}/search")
def search_document(base: Reader, document: str, query: results.Query) -> results.SearchResult:
    """Search inside one document."""
    return base.search(query.model_copy(update={"documents": [document]}))


@routes.get("/documents/{document}/sections")
def list_sections(
    base: Reader,
    document: str,
    depth: int | None = None,
    release: str | None = None,
    offset: Offset = 0,
    budget: Budget = None,
) -> answers.Outline:
    """A document's headings."""
    return base.list_sections(document, depth=depth, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/sections/{section:path}")
def read_section(
    base: Reader, document: str, section: str, release: str | None = None, offset: Offset = 0, budget: Budget = None
) -> answers.Passage:
    """A section, by id, number or title."""
    return base.read_section(document, section, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/markdown")
def get_markdown(
    base: Reader, document: str, release: str | None = None, offset: Offset = 0, budget: Budget = None
) -> answers.Passage:
    """A document's full text."""
    return base.get_markdown(document, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/pages/{page}")
def get_page_content(
    base: Reader, document: str, page: int, release: str | None = None, offset: Offset = 0, budget: Budget = None
) -> answers.Passage:
    """One page as Markdown."""
    return base.get_page_content(document, page, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/pages/{page}/image", response_class=PngResponse)
def get_page_image(base: Reader, document: str, page: int, release: str | None = None) -> Response:
    """One page as a picture."""
    return PngResponse(base.get_page_image(document, page, release=release))


@routes.get("/documents/{document}/tables")
def list_tables(
    base: Reader,
    document: str,
    label: str | None = None,
    page: int | None = None,
    release: str | None = None,
    offset: Offset = 0,
    budget: Budget = None,
) -> answers.TableList:
    """A document's tables."""
    return base.list_tables(document, label=label, page=page, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/tables/{table}")
def get_table(
    base: Reader,
    document: str,
    table: str,
    format: TableFormat = "markdown",
    first_row: int | None = None,
    last_row: int | None = None,
    release: str | None = None,
    budget: Budget = None,
) -> answers.TableAnswer:
    """A table as Markdown, as records, or as cells with their values, units and boxes."""
    return base.get_table(
        document, table, format=format, first_row=first_row, last_row=last_row, release=release, budget=budget
    )


@routes.get("/documents/{document}/figures")
def list_figures(
    base: Reader, document: str, release: str | None = None, offset: Offset = 0, budget: Budget = None
) -> answers.FigureList:
    """A document's charts and pictures."""
    return base.list_figures(document, release=release, offset=offset, budget=budget)


@routes.get("/documents/{document}/figures/{figure}", response_class=PngResponse)
def get_figure(base: Reader, document: str, figure: str, release: str | None = None) -> Response:
    """A figure as PNG or JPEG."""
    return Response(content := base.get_figure(document, figure, release=release), media_type=media_type(content))


@routes.post("/documents/{document}/verify")
def verify_quote(base: Reader, document: str, claim: Claim) -> answers.Verification:
    """Whether a quote or a number stands on a page, and in a row and column."""
    return base.verify_quote(
        document, claim.page, claim.quote, row=claim.row, column=claim.column, release=claim.release
    )


@routes.get("/releases")
def list_releases(base: Reader) -> list[ReleaseInfo]:
    """All the releases."""
    return base.releases()


@routes.get("/releases/{before}/diff/{after}")
def diff_releases(base: Reader, before: str, after: str) -> Diff:
    """What changed from one release to another."""
    return base.diff(before, after)


@routes.get("/releases/{release}/hits/{hit}")
def get_hit(base: Reader, release: str, hit: str) -> answers.Citation:
    """A hit, found again by its id."""
    return base.get_hit(hit, release=release)


@routes.get("/releases/{release}/hits/{hit}/page", response_class=PngResponse)
def get_hit_page(base: Reader, request: Request, release: str, hit: str) -> Response:
    """A hit's `url`: its pages with its boxes drawn, or its text where there are none. A browser gets the web page."""
    if "text/html" in request.headers.get("accept", ""):
        found = base.get_hit(hit, release=release)
        return RedirectResponse(f"../../../../../#/hit/{found.release}/{found.id}", 303)
    shown = base.get_hit_page(hit, release=release)
    return PngResponse(shown) if isinstance(shown, bytes) else PlainTextResponse(shown)


@routes.get("/token")
def get_token(request: Request) -> Token:
    """The caller's own scope, collections and expiry."""
    return request.state.token
