"""Tokens. Only their hashes are stored."""

import hashlib
import re
import secrets
from datetime import datetime

from ibid.base.core import Core
from ibid.document import Data
from ibid.errors import NotFoundError, UsageError


class TokenInfo(Data):
    name: str
    created_at: datetime
    revoked_at: datetime | None


class Access(Core):
    def create_token(self, name: str) -> str:
        if not re.fullmatch(r"[\w.@-]{1,64}", name):
            raise UsageError("A token's name has up to 64 letters, digits and . @ - _")
        token = "ibid_" + secrets.token_urlsafe(32)
        if not self._database.run("save_token", name=name, hash=_hash(token)):
            raise UsageError(f"There is a token called {name} already. Choose another name, or revoke that one.")
        return token

    def tokens(self) -> list[TokenInfo]:
        return [
            TokenInfo(name=name, created_at=created, revoked_at=revoked)
            for name, created, revoked in self._database.run("tokens")
        ]

    def revoke_token(self, name: str) -> None:
        if not self._database.run("revoke_token", name=name):
            raise NotFoundError(f"There is no token called {name}. `ibid token list` shows them.")

    def token_holder(self, token: str) -> str | None:
        return next((name for (name,) in self._database.run("token_holder", hash=_hash(token))), None)


def _hash(token: str) -> str:
    # 256 random bits need neither salt nor stretching.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
