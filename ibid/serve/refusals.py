"""How a request is refused: with JSON for a program, and with a page for a person."""

from urllib.parse import urlsplit

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ibid.document import Problem
from ibid.errors import (
    BadFileError,
    ConflictError,
    ForbiddenError,
    IbidError,
    NotFoundError,
    TooLargeError,
    UsageError,
    public_message,
)
from ibid.serve.pages import is_browser, refusal_page
from ibid.settings import Settings

_STATUSES = {
    NotFoundError: 404,
    ForbiddenError: 403,
    ConflictError: 409,
    TooLargeError: 413,
    UsageError: 422,
    BadFileError: 422,
}
_KINDS = {401: "not-signed-in", 403: "forbidden", 404: "not-found", 413: "too-large", 422: "invalid", 429: "too-often"}


class Refusal(Problem):
    """The body of every answer with a status of 400 or more."""

    detail: str


def refusal(settings: Settings, request: Request, error: Exception) -> Response:
    status, message = _described(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if request.scope["path"] == "/retrieval":  # Dify has its own form, and notices a bad key only by 403
        body = {"error_code": 1002 if status == 401 else status, "error_msg": message}
        return JSONResponse(body, 403 if status == 401 else status, headers)
    if is_browser(request):
        return refusal_page(request, urlsplit(settings.base_url).path, status)
    kind, values = (
        (error.kind, error.values) if isinstance(error, IbidError) else (_KINDS.get(status, IbidError.kind), {})
    )
    return JSONResponse(Refusal(kind=kind, values=values, detail=message).model_dump(), status, headers)


def _described(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    assert isinstance(error, IbidError)
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503), public_message(error)
