"""The REST routes that only read. Most are made from the reader operations, whose names are their operation ids."""

import re
from dataclasses import replace
from inspect import Parameter
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse, RedirectResponse

from ibid.base import KnowledgeBase
from ibid.base.status import BaseStatus
from ibid.catalog.tokens import Token
from ibid.pdf.pictures import media_type
from ibid.read.answers import Citation
from ibid.read.downloads import Download
from ibid.read.every import OPERATIONS
from ibid.read.numbers.export import export_numbers
from ibid.read.operations import DECLARED, Operation, pairs, with_signature
from ibid.serve.guard import Base
from ibid.serve.pages import is_browser

routes = APIRouter(prefix="/v1")
links = APIRouter()  # outside /v1, since an answer can have hundreds of them
_Pairs = Annotated[list[str] | None, Query(description="KEY=VALUE")]


class PngResponse(Response):
    media_type = "image/png"


class AttachmentResponse(Response):
    media_type = "application/octet-stream"


_NOT_JSON = {bytes: PngResponse, Download: AttachmentResponse}


def _attachment(download: Download) -> Response:
    """The name is given twice: whole but escaped, and in plain letters for the clients that know only those."""
    plain = re.sub(r"[^A-Za-z0-9 ._-]", "_", download.name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(download.name, safe='')}"
    headers = {"Content-Disposition": disposition}
    if download.warnings:
        headers["Ibid-Warnings"] = str(len(download.warnings))
    if isinstance(download.source, bytes):
        return Response(download.source, media_type=download.media_type, headers=headers)
    return FileResponse(download.source, media_type=download.media_type, headers=headers)


def _add_route(operation: Operation, name_in_openapi: str | None = None) -> None:
    """What the path does not name is the query string of a GET, and the body of a POST."""
    in_path = re.findall(r"{(\w+)", operation.route)
    others = [name for name in operation.fields if name not in in_path]

    def endpoint(base: KnowledgeBase, **given: Any) -> Any:
        if "where" in given:
            given["where"] = pairs(given["where"])
        answer = operation.call(base.readers, **dict(given.pop("body", {})), **given)
        if isinstance(answer, Download):
            return _attachment(answer)
        return Response(answer, media_type=media_type(answer)) if isinstance(answer, bytes) else answer

    parameters = [Parameter("base", Parameter.KEYWORD_ONLY, annotation=Base)]
    for name in in_path:
        kind = int if operation.fields[name].annotation is int else str
        described = Annotated[kind, Path(description=operation.fields[name].description)]  # type: ignore[valid-type]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, annotation=described))
    if operation.method == "POST":
        parameters.append(Parameter("body", Parameter.KEYWORD_ONLY, annotation=operation.model(others, extra="forbid")))
    else:
        parameters += [
            operation.parameter(name, Query(description=operation.fields[name].description))
            if name != "where"
            else Parameter(name, Parameter.KEYWORD_ONLY, annotation=_Pairs, default=None)
            for name in others
        ]
    response_class = _NOT_JSON.get(operation.answer)
    options: dict[str, Any] = {"response_class": response_class} if response_class else {}
    routes.add_api_route(
        operation.route,
        with_signature(endpoint, parameters, Response if response_class else operation.answer),
        methods=[operation.method],
        name=name_in_openapi or operation.name,
        description=operation.description,
        **options,
    )


for _operation in OPERATIONS:
    _add_route(_operation)
_add_route(replace(DECLARED[export_numbers], method="GET"), "download_numbers")  # for a link, or a spreadsheet's query


@links.get("/at/{hit}", response_class=PngResponse)
def open_url(base: Base, request: Request, hit: str) -> Response:
    """A `url`: its pages with its boxes drawn, or its text where there are none. A browser gets the web page."""
    if is_browser(request):  # the page says so if there is no such hit
        return RedirectResponse(f"../#/hit/{quote(hit, safe='')}?{request.url.query}".rstrip("?"), 303)
    return _shown(base.get_hit_page(hit))


@routes.get("/hits/{hit}")
def find_hit(base: Base, hit: str) -> Citation:
    """The hit, cell or words of a `url`, by its last part, from whichever release keeps them."""
    return base.get_hit(hit)


@routes.get("/releases/{release}/hits/{hit}/page", response_class=PngResponse)
def get_hit_page(base: Base, request: Request, release: str, hit: str) -> Response:
    """What a hit's `url` shows, in one release."""
    if is_browser(request):
        found = base.get_hit(hit, release=release)
        return RedirectResponse(f"../../../../../#/hit/{found.release}/{found.id}", 303)
    return _shown(base.get_hit_page(hit, release=release))


def _shown(page: bytes | str) -> Response:
    return PngResponse(page) if isinstance(page, bytes) else PlainTextResponse(page)


@routes.get("/status")
def get_status(base: Base) -> BaseStatus:
    """The active release, and what is held, staged, failed or stale."""
    return base.status()


@routes.get("/token")
def get_token(request: Request) -> Token:
    """The caller's own scope, collections and expiry."""
    return request.state.token
