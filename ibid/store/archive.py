"""Backups and bundles: ZIP files with a manifest that has the hash of every part."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ibid.errors import BadFileError, StoreError, UsageError
from ibid.store.blobs import Blobs, free_space, replacing

FORMATS = {"backup": 1, "bundle": 3}
_MANIFEST = "manifest.json"
_PART = re.compile(r"[a-z]+(?:/\w[\w.-]*)+", re.ASCII)  # so no name can leave the folder that it is put in


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.hashes: dict[str, str] = {}
        self.about: dict[str, Any] = {}

    def add(self, name: str, content: bytes | Iterable[bytes]) -> None:
        seen = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as file:
            for piece in [content] if isinstance(content, bytes) else content:
                seen.update(piece)
                file.write(piece)
        self.hashes[name] = seen.hexdigest()


class Reader:
    def __init__(self, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
        self._archive = archive
        self.hashes: dict[str, str] = manifest["hashes"]
        self.about: dict[str, Any] = manifest["about"]

    def names(self, folder: str) -> list[str]:
        return [name.removeprefix(f"{folder}/") for name in self.hashes if name.startswith(f"{folder}/")]

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(name)

    def read(self, name: str) -> bytes:
        return self._archive.read(name)

    def copy_blobs(self, blobs: Blobs) -> None:
        for sha256 in self.names("blobs"):
            with self.open(f"blobs/{sha256}") as file:
                blobs.put_stream(file, self.hashes[f"blobs/{sha256}"])


@contextmanager
def writing(path: Path, kind: str) -> Iterator[Writer]:
    """Only its owner can read the file, and it appears whole or not at all."""
    if path.exists():
        raise UsageError(f"{path} exists already. Choose another name, or delete it first.")
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield (writer := Writer(archive))
        manifest = {"kind": kind, "format": FORMATS[kind], "about": writer.about, "hashes": writer.hashes}
        archive.writestr(_MANIFEST, json.dumps(manifest))


@contextmanager
def reading(path: Path, kind: str, destination: Path) -> Iterator[Reader]:
    """Every part has been checked before the block starts."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _checked(archive, kind, destination)
    except BadFileError as error:
        raise BadFileError(f"{path}: {error} Nothing was changed.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise BadFileError(
            f"{path} is damaged, incomplete or no {kind}. Copy it again. Nothing was changed."
        ) from error
    with zipfile.ZipFile(path) as archive:
        yield Reader(archive, manifest)


def _checked(archive: zipfile.ZipFile, kind: str, destination: Path) -> dict[str, Any]:
    size = sum(part.file_size for part in archive.infolist())
    if size > free_space(destination):
        raise StoreError(f"The {kind} unpacks to {size >> 20:,} MB, more than is free at {destination}.")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["kind"] != kind:
        raise BadFileError(f"it is not a {kind}. `ibid restore` takes backups, and `ibid release import` bundles.")
    if manifest["format"] > FORMATS[kind]:
        raise BadFileError(f"it has the format {manifest['format']}, from a newer ibid. Upgrade ibid.")
    for name in {*archive.namelist(), *manifest["hashes"]} - {_MANIFEST}:
        if not _PART.fullmatch(name):
            raise BadFileError(f"it has a part called {name!r}, which ibid never writes. Make it again.")
        with archive.open(name) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != manifest["hashes"][name]:  # type: ignore[call-overload]
                raise BadFileError(f"its part {name} is damaged. Copy it again.")
    return manifest
