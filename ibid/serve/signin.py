"""Signing a browser in: its token goes into a cookie that scripts cannot read."""

from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ibid.serve.pages import sign_in_page
from ibid.settings import Settings


class SignIn:
    def __init__(self, settings: Settings) -> None:
        self.public = urlsplit(settings.base_url)
        # Browsers send a host's cookies to all its ports. The public one is the same for every replica.
        self.cookie = f"ibid_{self.public.port or self.public.scheme}"

    def form(self, request: Request, target: str, complaint: str | None = None) -> Response:
        return sign_in_page(request, self.public.path, _local(target), complaint)

    def admit(self, secret: str, target: str) -> Response:
        """An empty secret signs out."""
        response = RedirectResponse(self.public.path + _local(target), 303)
        lifetime = None if secret else 0
        response.set_cookie(
            self.cookie, secret, lifetime, httponly=True, samesite="lax", secure=self.public.scheme == "https"
        )
        return response


def _local(target: str) -> str:
    return target if target.startswith("/") and not target.startswith(("//", "/\\")) and target.isprintable() else "/"
