"""Tokens, of which only hashes are stored, and the audit log."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, get_args

from ibid.base.core import Core
from ibid.document import Data
from ibid.errors import ForbiddenError, NotFoundError, UsageError
from ibid.store.database import run

Scope = Literal["read", "write", "admin"]
DEFAULT_LIFETIME = timedelta(days=365)


class Token(Data):
    name: str
    scope: Scope
    collections: list[str] | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    def require(self, scope: Scope) -> None:
        if get_args(Scope).index(self.scope) < get_args(Scope).index(scope):
            raise ForbiddenError(f"This needs a token with the scope {scope}, and {self.name} has {self.scope}.")


class AuditRecord(Data):
    at: datetime
    actor: str
    action: str
    detail: str


class Access(Core):
    def create_token(
        self,
        name: str,
        *,
        scope: Scope = "read",
        collections: Sequence[str] | None = None,
        lifetime: timedelta | None = DEFAULT_LIFETIME,
    ) -> str:
        """Without `collections` a token sees all of them; with no `lifetime` it never expires."""
        if not re.fullmatch(r"[\w.@-]{1,64}", name):
            raise UsageError("A token's name has up to 64 letters, digits and . @ - _")
        if scope not in get_args(Scope) or (
            collections is not None and (scope == "admin" or not all(collections) or not collections)
        ):
            raise UsageError(
                "A token's scope is read, write or admin. Only the first two can be limited to named collections."
            )
        secret, limited = "ibid_" + secrets.token_urlsafe(32), sorted(set(collections)) if collections else None
        with self._database.transaction() as connection:
            if not run(
                connection,
                "save_token",
                name=name,
                hash=_hash(secret),
                scope=scope,
                collections=limited,
                lifetime=lifetime,
            ):
                raise UsageError(f"There is a token called {name} already. Choose another name, or revoke that one.")
            self._audit(connection, "create token", f"{name}: {scope} in {', '.join(limited or ['all collections'])}")
        return secret

    def tokens(self) -> list[Token]:
        return [_token(row) for row in self._database.run("tokens")]

    def revoke_token(self, name: str) -> None:
        with self._database.transaction() as connection:
            if not run(connection, "revoke_token", name=name):
                raise NotFoundError(f"There is no token called {name}. `ibid token list` shows them.")
            self._audit(connection, "revoke token", name)

    def valid_token(self, secret: str) -> Token | None:
        return next(map(_token, self._database.run("valid_token", hash=_hash(secret))), None)

    def audit_log(self, limit: int = 100) -> list[AuditRecord]:
        """The newest first."""
        return [
            AuditRecord(**dict(zip(AuditRecord.model_fields, row, strict=True)))
            for row in self._database.run("audit_log", limit=limit)
        ]


def _token(row: Sequence[object]) -> Token:
    return Token.model_validate(dict(zip(Token.model_fields, row, strict=True)))


def _hash(secret: str) -> str:
    # 256 random bits need neither salt nor stretching.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
