"""The REST routes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from ibid.base import KnowledgeBase
from ibid.base.reading import DocumentList
from ibid.base.releasing import Diff
from ibid.errors import UsageError
from ibid.index import results
from ibid.index.releases import ReleaseInfo


class PngResponse(Response):
    media_type = "image/png"


def rest_routes(base: KnowledgeBase) -> APIRouter:
    routes = APIRouter(prefix="/v1")

    @routes.post("/search")
    def search(query: results.Query) -> results.SearchResult:
        """Find passages and table rows, each with its page and boxes."""
        return base.search(query)

    @routes.get("/documents")
    def list_documents(
        where: Annotated[list[str] | None, Query(description="KEY=VALUE")] = None, release: str | None = None
    ) -> DocumentList:
        """The documents of a release, with their facts."""
        facts: dict[str, list[str]] = {}
        for key, equals, value in (item.partition("=") for item in where or ()):
            if not equals:
                raise UsageError(f"{key!r} is not KEY=VALUE.")
            facts.setdefault(key, []).append(value)
        return base.documents(where=facts, release=release)

    @routes.get("/documents/{document}/pages/{page}/image", response_class=PngResponse)
    def get_page_image(document: str, page: int, release: str | None = None) -> Response:
        """A page as a picture."""
        return PngResponse(base.page_image(document, page, release=release))

    @routes.get("/releases")
    def list_releases() -> list[ReleaseInfo]:
        """All the releases that are kept."""
        return base.releases()

    @routes.get("/releases/{before}/diff/{after}")
    def diff_releases(before: str, after: str) -> Diff:
        """What changed from one release to another."""
        return base.diff(before, after)

    @routes.get("/releases/{release}/hits/{hit}/page", response_class=PngResponse)
    def get_hit_page(release: str, hit: str) -> Response:
        """A hit's `url`: its page with its boxes drawn, or its text where the format has no pages."""
        shown = base.hit_page(hit, release=release)
        return PngResponse(shown) if isinstance(shown, bytes) else PlainTextResponse(shown)

    return routes
