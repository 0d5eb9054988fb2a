"""Finding a document by what somebody calls it. Paths count only for a principal who may know them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Protocol, TypeVar

from ibid.access.policy import Principal
from ibid.document import digest
from ibid.errors import NotFoundError, UsageError
from ibid.ingest.sources.download import is_url, provenance
from ibid.text import fold, printable


class Named(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def paths(self) -> list[str]: ...


T = TypeVar("T", bound=Named)


def called(given: str, principal: Principal, items: Sequence[T]) -> list[T]:
    """By id; or else by file name or the end of a path; or else by name in any case, with or without its extension."""
    folded, given = fold(given), as_stored(given)
    return (
        [item for item in items if item.id == given]
        or [
            item
            for item in items
            if item.name == given or (principal.unrestricted and any(is_path_of(given, path) for path in item.paths))
        ]
        or [item for item in items if folded in (fold(item.name), fold(PurePath(item.name).stem))]
    )


def as_stored(given: str) -> str:
    """A URL's place lacks its secrets."""
    return provenance(given) if is_url(given) else printable(given)


def is_path_of(given: str, path: str) -> bool:
    parts = PurePath(given).parts
    return bool(parts) and (
        PurePath(path).parts[-len(parts) :] == parts or (len(parts) > 1 and os.path.realpath(printable(given)) == path)
    )


def handle(principal: Principal, path: str) -> str:
    """What stands for the id of a file that is in no release."""
    return path if principal.unrestricted else "w" + digest(path)[:10]


def not_found(given: str, where: str) -> NotFoundError:
    return NotFoundError(
        f"There is no document {given!r} in {where}. List the documents to see their ids and names.", "no-document"
    )


def ambiguous(given: str, principal: Principal, items: Sequence[Named]) -> UsageError:
    return UsageError(
        f"{len(items)} documents are called {given!r}. Use an id: {choices(principal, items)}.",
        "ambiguous-name",
        name=given,
        count=len(items),
    )


def choices(principal: Principal, items: Iterable[Named]) -> str:
    def choice(item: Named) -> str:
        return f"{item.id} ({item.paths[0]})" if principal.unrestricted and item.id != item.paths[0] else item.id

    return ", ".join(sorted(map(choice, items)))
