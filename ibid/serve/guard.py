"""What every request passes: the token, the origin, the size, and a log line without secrets."""

import html
import logging
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ibid.base import KnowledgeBase
from ibid.errors import StoreError

MAX_BODY = 1 << 20  # bytes
OPEN_PATHS = ("/health", "/signin")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SIGN_IN = """<!doctype html><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>ibid</title>
<form method="post" action="{root}/signin" style="font: 1rem system-ui; max-width: 28rem; margin: 20vh auto">
<h1>ibid</h1><p>{message}</p><input type="hidden" name="next" value="{next}">
<label>Token 令牌 <input name="token" type="password" autofocus required></label>
<button>Sign in 登录</button></form>"""

log = logging.getLogger("ibid.requests")


class Guard:
    def __init__(self, app: ASGIApp, base: KnowledgeBase) -> None:
        self._app, self._base = app, base
        self._public = urlsplit(base.settings.base_url)
        # Browsers send a host's cookies to all its ports.
        self._cookie = f"ibid_{base.settings.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        size = 0

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, f"A request's body may have {MAX_BODY:,} bytes.")
            return message

        async def logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                log.info(
                    "%s %s %s", scope["method"], quote(scope["path"]), message["status"]
                )  # the query may hold a token
            await send(message)

        try:
            answer = await self._intercept(Request(scope, limited))
        except StoreError as error:
            log.error("%s", error)
            answer = refusal(503, "The database is not available.")
        except HTTPException as error:
            answer = refusal(error.status_code, error.detail)
        await (answer or self._app)(scope, limited, logged)

    async def _intercept(self, request: Request) -> Response | None:
        path, origin = request.scope["path"], request.headers.get("origin")
        if origin and origin.partition("://")[2] not in (request.headers.get("host"), self._public.netloc):
            return refusal(403, "Requests from other sites' pages are refused.")
        if (length := request.headers.get("content-length", "")).isdecimal() and int(length) > MAX_BODY:
            return refusal(413, f"A request's body may have {MAX_BODY:,} bytes.")
        if path == "/signin":
            return await self._sign_in(request)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = request.cookies.get(self._cookie, "") if request.method in ("GET", "HEAD") else ""
        if path in OPEN_PATHS or await self._is_valid(token):
            return None
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            return self._form(
                "Sign in with a token from <code>ibid token create NAME</code>.",
                quote(path) + f"?{request.url.query}".rstrip("?"),
            )
        return refusal(
            401,
            "Send a token as `Authorization: Bearer …`. `ibid token create NAME` makes one.",
            {"WWW-Authenticate": "Bearer"},
        )

    async def _is_valid(self, token: str) -> bool:
        return bool(token.strip()) and await run_in_threadpool(self._base.token_holder, token.strip()) is not None

    async def _sign_in(self, request: Request) -> Response:
        given = await request.form() if request.method == "POST" else request.query_params
        token, target = str(given.get("token", "")).strip(), str(given.get("next", "/"))
        if not target.startswith("/") or target.startswith(("//", "/\\")) or not target.isprintable():
            target = "/"
        if not await self._is_valid(token):
            return self._form("That token is not valid." if token else "Sign in with a token.", target)
        response = RedirectResponse(self._public.path + target, 303)
        response.set_cookie(self._cookie, token, httponly=True, samesite="lax", secure=self._public.scheme == "https")
        return response

    def _form(self, message: str, target: str) -> Response:
        page = _SIGN_IN.format(root=html.escape(self._public.path), message=message, next=html.escape(target))
        return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer"})


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": message}, status, headers)
