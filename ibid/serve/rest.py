"""The REST routes that only read. Most are made from the reader operations, whose names are their operation ids."""

import re
from inspect import Parameter
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from ibid.base import KnowledgeBase
from ibid.base.status import BaseStatus
from ibid.catalog.tokens import Token
from ibid.pdf.pictures import media_type
from ibid.read.every import OPERATIONS
from ibid.read.operations import Operation, pairs, with_signature
from ibid.serve.guard import Base

routes = APIRouter(prefix="/v1")
_Pairs = Annotated[list[str] | None, Query(description="KEY=VALUE")]


class PngResponse(Response):
    media_type = "image/png"


def _add_route(operation: Operation) -> None:
    """What the path does not name is the query string of a GET, and the body of a POST."""
    in_path = re.findall(r"{(\w+)", operation.route)
    others = [name for name in operation.fields if name not in in_path]

    def endpoint(base: KnowledgeBase, **given: Any) -> Any:
        if "where" in given:
            given["where"] = pairs(given["where"])
        answer = operation.call(base.readers, **dict(given.pop("body", {})), **given)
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
    is_picture = operation.answer is bytes
    options: dict[str, Any] = {"response_class": PngResponse} if is_picture else {}
    routes.add_api_route(
        operation.route,
        with_signature(endpoint, parameters, Response if is_picture else operation.answer),
        methods=[operation.method],
        name=operation.name,
        description=operation.description,
        **options,
    )


for _operation in OPERATIONS:
    _add_route(_operation)


@routes.get("/releases/{release}/hits/{hit}/page", response_class=PngResponse)
def get_hit_page(base: Base, request: Request, release: str, hit: str) -> Response:
    """A hit's `url`: its pages with its boxes drawn, or its text where there are none. A browser gets the web page."""
    if "text/html" in request.headers.get("accept", ""):
        found = base.get_hit(hit, release=release)
        return RedirectResponse(f"../../../../../#/hit/{found.release}/{found.id}", 303)
    shown = base.get_hit_page(hit, release=release)
    return PngResponse(shown) if isinstance(shown, bytes) else PlainTextResponse(shown)


@routes.get("/status")
def get_status(base: Base) -> BaseStatus:
    """The active release, and what is held, staged, failed or stale."""
    return base.status()


@routes.get("/token")
def get_token(request: Request) -> Token:
    """The caller's own scope, collections and expiry."""
    return request.state.token
