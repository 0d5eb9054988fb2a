"""A whole base in one file, and back."""

import os
import re
from pathlib import Path

from ibid.base.pruning import Pruning
from ibid.errors import UsageError
from ibid.settings import decode
from ibid.store import archive, dump
from ibid.store.database import run

_SETTINGS_FILES = ("ibid.toml", "glossary.toml", "labels.toml")


class Backups(Pruning):
    def backup(self, file: str | os.PathLike[str]) -> None:
        """Everything but the caches, as it is at one moment. Others may go on reading and writing."""
        with self._database.reusing(), archive.writing(Path(file), "backup") as backup:
            with self._database.transaction() as connection:
                run(connection, "one_snapshot")
                dump.dump(connection, backup)
                needed = self._needed_blobs(connection)
            for blob in sorted(needed):
                backup.add(f"blobs/{blob}", self._blobs.pieces(blob))
            for name in _SETTINGS_FILES:
                if (path := self.folder / name).exists():
                    # The restored base must not write into this one's stores.
                    backup.add(
                        f"settings/{name}",
                        re.sub(r"(?m)^\s*[\"']?(?:database|blob)_url\b.*", "", decode(path.read_bytes())).encode(),
                    )

    def restore(self, file: str | os.PathLike[str]) -> None:
        """Fill this base, which must be empty. Open it again for the restored settings to apply."""
        with archive.reading(Path(file), "backup", self.folder) as backup, self._database.alone():
            if not self._database.run("is_unused")[0][0]:
                raise UsageError(f"The base at {self.folder} is in use. Restore into a new folder, with --base.")
            backup.copy_blobs(self._blobs)
            for name in set(_SETTINGS_FILES).intersection(backup.names("settings")):
                path, text = self.folder / name, backup.read(f"settings/{name}")
                (
                    path.with_name(f"{name}.restored") if path.exists() and path.read_bytes() != text else path
                ).write_bytes(text)
            dump.load(self._database, backup)
