"""The releases that a process has loaded. Each request still asks PostgreSQL which is active, and who reads it."""

import threading
from functools import lru_cache
from typing import TypeVar

from ibid.catalog import releases, state
from ibid.catalog.manifest import Config
from ibid.catalog.releases import Release, number_of
from ibid.errors import NotFoundError
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.view import View
from ibid.store.home import Home

RELEASES_KEPT_OPEN = 4
T = TypeVar("T")


class OpenReleases:
    def __init__(self, home: Home) -> None:
        self._home = home
        # Each is replaced and never changed, so they can be read without a lock.
        self._releases: dict[int, Release] = {}
        self._views: dict[int, View] = {}
        self._loading, self._opening = threading.Lock(), threading.Lock()
        self._vocabulary = lru_cache(RELEASES_KEPT_OPEN)(
            lambda blob: Vocabulary.model_validate_json(home.blobs.read(blob))
        )

    def active(self) -> Release | None:
        return self._get(None)

    def named(self, name: str | None) -> Release:
        """Without a name, the active one."""
        if release := self._get(number_of(name) if name else None):
            return release
        raise NotFoundError("The base has no release yet. Add a document with `ibid add FILE`.", "empty-base")

    def view(self, release: Release) -> View:
        if view := self._views.get(release.number):
            return view
        with self._opening:  # after a switch, one request opens the release and the others wait for it
            view = self._views.get(release.number) or self.trial_view(release)
            self._views = _with_newest(self._views, release.number, view)
            return view

    def trial_view(self, release: Release) -> View:
        """One that is not kept, as of a release that is not saved yet."""
        newest = next(reversed(self._views.values()), None)
        return View(release, self.vocabulary(release.config), self._home.database, self._home.segments, newest)

    def vocabulary(self, config: Config) -> Vocabulary:
        return self._vocabulary(config.vocabulary)

    def _get(self, number: int | None) -> Release | None:
        with self._home.database.connection() as connection:
            now = state.read(connection)
            if number is not None:
                releases.header(connection, number)  # it may be loaded, and pruned since
        if (wanted := number or now.active) is None:
            return None
        if (release := self._releases.get(wanted)) and release.narrowings >= now.narrowings:
            return release
        with self._loading, self._home.database.snapshot() as connection:
            now = state.read(connection)
            release = releases.load(connection, number or now.active or wanted, now.narrowings, self._releases)
            self._releases = _with_newest(self._releases, release.number, release)
            return release


def _with_newest(kept: dict[int, T], number: int, item: T) -> dict[int, T]:
    others = [(key, value) for key, value in kept.items() if key != number]
    return dict([*others[1 - RELEASES_KEPT_OPEN :], (number, item)])
