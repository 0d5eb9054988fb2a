"""Signing a browser in: its token goes into a cookie that scripts cannot read."""

import html
from urllib.parse import urlsplit

from starlette.responses import HTMLResponse, RedirectResponse, Response

from ibid.settings import Settings

WRONG_TOKEN = "That token is not valid. 令牌无效。"
USED_LINK = "That link is used or too old. 链接已失效。<code>ibid token link</code>"
_FORM = """<!doctype html><meta charset="utf-8"><title>ibid</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="{root}/style.css">
<form class="signin" method="post" action="{root}/signin"><h1>ibid</h1><p>{message}</p>
<input type="hidden" name="next" value="{next}">
<label>Token 令牌 <input name="token" type="password" autofocus required></label>
<button>Sign in 登录</button></form>"""


class SignIn:
    def __init__(self, settings: Settings) -> None:
        self.public = urlsplit(settings.base_url)
        # Browsers send a host's cookies to all its ports. The public one is the same for every replica.
        self.cookie = f"ibid_{self.public.port or self.public.scheme}"

    def form(self, target: str, message: str = "<code>ibid token create NAME</code>") -> Response:
        page = _FORM.format(root=html.escape(self.public.path), message=message, next=html.escape(_local(target)))
        return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer"})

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
