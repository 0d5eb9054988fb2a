"""What an open base is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from ibid.access.policy import Principal
from ibid.index.indexer import Helpers
from ibid.ingest.intake import Intake
from ibid.ingest.workers import Workers
from ibid.models.loading import Models
from ibid.read.reader import Readers
from ibid.releases.canonicals import Canonicals
from ibid.releases.meanings import Meanings
from ibid.releases.opened import OpenReleases
from ibid.releases.publisher import Publisher
from ibid.settings import Settings
from ibid.store.database import Database
from ibid.store.home import Home


@dataclass(frozen=True)
class Parts:
    home: Home
    settings: Settings
    models: Models
    canonicals: Canonicals
    releases: OpenReleases
    meanings: Meanings
    workers: Callable[[Settings], Workers]
    helpers: Helpers | None = None  # other machines that embed

    @property
    def database(self) -> Database:
        return self.home.database

    @property
    def publisher(self) -> Publisher:
        return Publisher(self.home, self.settings, self.models, self.canonicals, self.releases, self.helpers)

    def readers(self, principal: Principal) -> Readers:
        return Readers(principal, self.home, self.settings, self.models, self.canonicals, self.releases, self.meanings)

    def intake(self) -> Intake:
        return Intake(self.settings, self.home.blobs, self.home.cache)
