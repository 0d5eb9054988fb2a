"""An open base: its stores, and the releases and documents that it has loaded."""

import copy
import getpass
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, wraps
from importlib.util import find_spec
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from pydantic import ValidationError

from ibid.catalog.manifest import Config, Entry
from ibid.catalog.releases import Release, active_number, load_release, number_of
from ibid.document import Document
from ibid.errors import ForbiddenError, NotFoundError, StoreError, UsageError
from ibid.meaning.vocabulary import Vocabulary
from ibid.models.loading import Models
from ibid.search.view import View
from ibid.store.database import Connection, run
from ibid.store.home import Home, locate
from ibid.text import fold, printable

if TYPE_CHECKING:
    from ibid.spread.cluster import RayCluster

RELEASES_KEPT_OPEN = 4
DOCUMENTS_KEPT_OPEN = 6
DEFAULT_COLLECTION = "default"
USUAL_FILTERS = (
    "collection",
    "id",
    "name",
    "format",
    "organisation",
    "aliases",
    "ticker",
    "period",
    "year",
    "quarter",
    "kind",
    "publisher",
    "date",
    "standard",
    "title",
)

Where = Mapping[str, str | list[str]]
Method = TypeVar("Method", bound=Callable[..., Any])


class Core:
    def __init__(self, folder: str | os.PathLike[str] | None = None, *, create: bool = False) -> None:
        """`folder` defaults to IBID_BASE, or the nearest `.ibid`."""
        home = self._home = Home(locate(folder), create=create)
        self.folder, self.settings = home.folder, home.settings
        self._database, self._blobs, self._models = home.database, home.blobs, Models(home.settings)
        self._collections: frozenset[str] | None = None
        self._actor: str | None = None
        self._ray: RayCluster | None = None
        self._opening = threading.Lock()
        self._closer = weakref.finalize(self, home.close)
        self._entries = weakref.WeakValueDictionary[str, Entry]()
        self._load_release = lru_cache(RELEASES_KEPT_OPEN)(self._read_release)
        self._open_view = lru_cache(RELEASES_KEPT_OPEN)(self._new_view)
        self._canonical = lru_cache(DOCUMENTS_KEPT_OPEN)(self._read_canonical)
        self._load_vocabulary = lru_cache(RELEASES_KEPT_OPEN)(
            lambda blob: Vocabulary.model_validate_json(home.blobs.read(blob))
        )

    def close(self) -> None:
        self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def restricted_to(self, collections: Iterable[str] | None, *, actor: str | None = None) -> Self:
        """The same base, in which only the documents of these collections exist, acting in somebody's name."""
        restricted = copy.copy(self)
        restricted._actor = actor or self._actor
        if collections is not None:
            wanted = frozenset(collections)
            restricted._collections = wanted if self._collections is None else wanted & self._collections
        return restricted

    @contextmanager
    def on_ray(self, address: str) -> Iterator[Self]:
        """The same base, which parses and embeds documents on a Ray cluster."""
        if not find_spec("ray"):
            raise UsageError("Ray is not installed. Install ibid with its extra `ray`, here and on every node.")
        from ibid.spread.cluster import connected

        spread = copy.copy(self)
        with connected(address, self.settings) as spread._ray:
            yield spread

    @property
    def actor(self) -> str:
        try:
            return self._actor or getpass.getuser()
        except (KeyError, OSError):  # a container's account may have no name
            return "unnamed account"

    def _audit(self, connection: Connection, action: str, detail: str) -> None:
        run(connection, "audit", actor=self.actor, action=action, detail=printable(detail))

    def _check_may_change(self, collections: Iterable[str]) -> None:
        if self._collections is not None and not self._collections.issuperset(collections):
            raise ForbiddenError("That would change a collection outside this token's. Use a token that has them all.")

    def _is_fed(self) -> bool:
        return bool(self._database.run("is_fed")[0][0])

    def _active(self) -> Release | None:
        with self._database.connection() as connection:
            number = active_number(connection)
        return self._load_release(number) if number else None

    def _release(self, name: str | None) -> Release:
        if name and not self._database.run("releases", id=number_of(name)):  # it may be loaded, and pruned since
            raise NotFoundError(
                f"There is no release r{number_of(name)}. `ibid release list` shows those that are kept."
            )
        release = self._load_release(number_of(name)) if name else self._active()
        if release is None:
            raise NotFoundError("The base has no release yet. Add a document with `ibid add FILE`.")
        return release

    def _view(self, release: Release) -> View:
        with self._opening:  # after a switch, one request opens the release and the others wait for it
            return self._open_view(release)

    def _vocabulary(self, config: Config) -> Vocabulary:
        return self._load_vocabulary(config.vocabulary)

    def _read_release(self, number: int) -> Release:
        with self._database.connection() as connection:
            return load_release(connection, number, self._entries)

    def _new_view(self, release: Release) -> View:
        return View(release, self._vocabulary(release.config), self._database, self._home.segments)

    def _read_canonical(self, blob: str) -> Document:
        try:
            return Document.model_validate_json(self._blobs.read(blob))
        except ValidationError as error:
            raise StoreError(
                f"The parsed document {blob} is not in a form that this ibid knows. Upgrade ibid."
            ) from error

    def _collections_today(self) -> dict[str, list[str]]:
        return dict(self._database.run("collections"))

    def _visible(self, release: Release) -> list[Entry]:
        if self._collections is None:
            return list(release.entries.values())
        today = self._collections_today()
        return [entry for entry in release.entries.values() if not self._collections.isdisjoint(today[entry.id])]

    def _entry(self, document: str, release: Release) -> Entry:
        return find_entry(document, self._visible(release), release.name, paths=self._collections is None)

    def _matching(self, release: Release, visible: list[Entry], where: Where) -> list[Entry]:
        entries = visible
        for given, values in where.items():
            key, wanted = fact_key(given), set(map(fold, [values] if isinstance(values, str) else values))
            if key == "collection":
                own = self._collections
                names = {
                    document
                    for document, collections in self._collections_today().items()
                    if any(fold(name) in wanted for name in collections if own is None or name in own)
                }
            elif key in USUAL_FILTERS or any(key in entry.facts for entry in visible):
                keys = (key, "aliases", "ticker") if key == "organisation" else (key,)
                names = {name for k in keys for value in wanted for name in release.by_fact.get(k, {}).get(value, ())}
            else:
                known = {*USUAL_FILTERS, *(key for entry in visible for key in entry.facts)}
                raise UsageError(f"No document has a fact {given!r}. The facts are {', '.join(sorted(known))}.")
            entries = [entry for entry in entries if entry.id in names]
        return entries


def writes(method: Method) -> Method:
    """Marks what changes a base's documents. Nothing is pruned while it runs."""

    @wraps(method)
    def guarded(base: Core, *arguments: Any, **options: Any) -> Any:
        if base._is_fed():
            raise ForbiddenError(
                "This base is fed by bundles, and the next one would undo that. Make the change where they are built."
            )
        with base._database.reusing():
            return method(base, *arguments, **options)

    return cast(Method, guarded)


def fact_key(given: str) -> str:
    return given.strip().lower().replace("organization", "organisation")


def find_entry(document: str, entries: list[Entry], where: str, *, paths: bool = True) -> Entry:
    """By id, by file name, or by the end of a path."""
    found = [entry for entry in entries if entry.id == document] or [
        entry
        for entry in entries
        if document == entry.name or (paths and any(is_path_of(document, path) for path in entry.paths))
    ]
    found = found or [
        entry for entry in entries if fold(document) in (fold(entry.name), fold(PurePath(entry.name).stem))
    ]
    if not found:
        raise NotFoundError(
            f"There is no document {document!r} in {where}. List the documents to see their ids and names."
        )
    if len(found) > 1:
        choices = ", ".join(f"{entry.id} ({entry.paths[0]})" if paths else entry.id for entry in found)
        raise UsageError(f"{len(found)} documents are called {document!r}. Use an id: {choices}.")
    return found[0]


def is_path_of(given: str, path: str) -> bool:
    parts = PurePath(given).parts
    return bool(parts) and (
        PurePath(path).parts[-len(parts) :] == parts or (len(parts) > 1 and os.path.realpath(printable(given)) == path)
    )
