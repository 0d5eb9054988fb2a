"""The HTTP server."""

import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from mcp.server.transport_security import TransportSecuritySettings

from ibid.base import KnowledgeBase
from ibid.errors import IbidError, NotFoundError, UsageError
from ibid.serve.guard import Guard, log, refusal
from ibid.serve.mcp import mcp_server
from ibid.serve.rest import rest_routes
from ibid.settings import Settings

CREDIT = "Documents are parsed with MinerU (https://github.com/opendatalab/MinerU)."


def create_app(base: KnowledgeBase) -> FastAPI:
    mcp = mcp_server(base)
    # The guard checks token and origin for every route, which covers DNS rebinding under any host name.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    mcp_app = mcp.streamable_http_app(stateless_http=True, json_response=True, transport_security=unchecked)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.session_manager.run():
            yield

    # The usual documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="ibid", version=version("ibid-kb"), description=CREDIT, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.include_router(rest_routes(base), dependencies=[Depends(HTTPBearer(auto_error=False))])

    @app.get("/health")
    def health() -> dict[str, str]:
        """Whether the server is up. It needs no token."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    def home() -> dict[str, str]:
        return {
            "ibid": "You are signed in, so the urls of hits now open in this browser.",
            "api": "/openapi.json",
            "credit": CREDIT,
        }

    app.router.routes.extend(mcp_app.routes)
    app.add_exception_handler(IbidError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)
    app.add_middleware(Guard, base=base)
    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(422, "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()))
    if isinstance(error, NotFoundError | UsageError):
        return refusal(404 if isinstance(error, NotFoundError) else 422, str(error))
    log.error("%s", error)
    return refusal(503, str(error))


def listen(settings: Settings) -> socket.socket:
    """Before anything else, so that a port in use costs neither time nor the first token."""
    try:
        return socket.create_server(
            (settings.host, settings.port), family=socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        )
    except OSError as error:
        raise IbidError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. Choose another with --host or --port."
        ) from error


def run(base: KnowledgeBase, listener: socket.socket) -> None:
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    # uvicorn raises the signal again once it has stopped; as an exit, that lets the base close.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.Server(
        uvicorn.Config(create_app(base), access_log=False, log_level="warning", timeout_graceful_shutdown=10)
    ).run([listener])
