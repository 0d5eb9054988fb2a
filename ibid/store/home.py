"""A base's folder, and the stores in it."""

import json
import os
import secrets
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock

from ibid.errors import NotFoundError, StoreError, UsageError
from ibid.settings import Settings, load_settings
from ibid.store.blobs import Blobs, Cache, replacing
from ibid.store.cluster import Cluster
from ibid.store.database import Database

FOLDER_FORMAT = 1
DEFAULT_NAME = ".ibid"
_MARKER = "base.json"
_OWN_FILES = {"ibid.toml", "glossary.toml", "labels.toml", ".gitignore", "create.lock", "lost+found", ".DS_Store"}


def locate(given: str | os.PathLike[str] | None) -> Path:
    """The folder that was named, or IBID_BASE, or the nearest .ibid, or else a new one here."""
    if named := given or os.environ.get("IBID_BASE"):
        return Path(named).expanduser().resolve()
    here = Path.cwd()
    return next(
        (folder / DEFAULT_NAME for folder in (here, *here.parents) if (folder / DEFAULT_NAME).is_dir()),
        here / DEFAULT_NAME,
    )


def is_base(folder: Path) -> bool:
    return (folder / _MARKER).is_file()


class Home:
    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder
        self.settings: Settings = load_settings(folder)
        self.blobs, self.cache = Blobs(folder / "blobs"), Cache(folder / "cache" / "parses")
        url = self.settings.database_url
        if not is_base(folder):
            if not create:
                raise NotFoundError(
                    f"There is no base at {folder}. Make one with `ibid add FILE`, or name yours with --base "
                    "or IBID_BASE."
                )
            self._create()
        marker = self._marker()
        if marker.get("database") not in (None, kind := "external" if url else "embedded"):
            step = "Unset IBID_DATABASE_URL" if url else "Set IBID_DATABASE_URL to that server"
            raise StoreError(f"The base at {folder} keeps its catalog in an {marker['database']} PostgreSQL. {step}.")
        with ExitStack() as opened:
            cluster = None if url else Cluster(folder / "postgres")
            if cluster:
                opened.callback(cluster.leave)
            if cluster and marker.get("database") and not (folder / "postgres" / "data").exists():
                raise StoreError(
                    f"{folder / 'postgres' / 'data'} is missing, and the catalog with it. Put it back, or add "
                    "the files to a new base."
                )
            self.database = Database(cluster.address if cluster else url.get_secret_value)  # type: ignore[union-attr]
            opened.callback(self.database.close)
            if not marker.get("database"):
                self.database.run("claim_base", id=marker["id"])
            if [row[0] for row in self.database.run("base")] != [marker["id"]]:
                raise StoreError(
                    f"The database in IBID_DATABASE_URL is not that of the base at {folder}. Each base needs "
                    "a database of its own."
                )
            if not marker.get("database"):
                self._write_marker(marker | {"database": kind})
            self.close = opened.pop_all().close

    def _create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        foreign = [
            path.name
            for path in self.folder.iterdir()
            if path.name not in _OWN_FILES and not path.name.startswith(".partial-")
        ]
        if foreign and not is_base(self.folder):
            raise UsageError(
                f"{self.folder} is not a base, and holds other files ({foreign[0]}). Name a new or empty folder."
            )
        with FileLock(self.folder / "create.lock"):
            if not is_base(self.folder):
                (self.folder / ".gitignore").write_text("*\n")
                self._write_marker({"format": FOLDER_FORMAT, "id": secrets.token_hex(16)})

    def _write_marker(self, marker: dict[str, object]) -> None:
        with replacing(self.folder / _MARKER) as file:
            file.write(json.dumps(marker).encode())

    def _marker(self) -> dict[str, object]:
        try:
            marker = json.loads((self.folder / _MARKER).read_bytes())
            newer = marker["format"] > FOLDER_FORMAT
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{self.folder / _MARKER} is damaged. Restore it from a copy of the base.") from error
        if newer:
            raise StoreError(
                f"The base at {self.folder} was written by a newer ibid (format {marker['format']}). Upgrade ibid."
            )
        return marker
