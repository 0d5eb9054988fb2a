"""Files named by their content."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ibid.errors import StoreError

PIECE = 1 << 20  # bytes


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def free_space(path: Path) -> int:
    """In bytes, on the disk where the path is or would be."""
    return shutil.disk_usage(next(folder for folder in (path, *path.parents) if folder.exists())).free


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all, even if the machine loses power."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
    finally:
        Path(name).unlink(missing_ok=True)


def pieces_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(PIECE), b"")


def checked(pieces: Iterable[bytes], sha256: str, error: Callable[[], StoreError]) -> Iterator[bytes]:
    seen = hashlib.sha256()
    for piece in pieces:
        seen.update(piece)
        yield piece
    if seen.hexdigest() != sha256:
        raise error()


@dataclass(frozen=True)
class Blobs:
    root: Path

    def location(self, sha256: str) -> Path:
        return self.root / sha256[:2] / sha256

    def put(self, content: bytes) -> str:
        return self.put_stream(io.BytesIO(content), hashlib.sha256(content).hexdigest())

    def put_stream(self, stream: IO[bytes], sha256: str) -> str:
        """Store content whose hash is known. A damaged copy is replaced."""
        if self.fault(sha256):
            changed = StoreError("its content changed while it was read. Try again when it is no longer written to.")
            self._write(sha256, checked(pieces_of(stream), sha256, lambda: changed))
        return sha256

    def fault(self, sha256: str, *, thorough: bool = False) -> str | None:
        """In a folder, every look is thorough."""
        try:
            return None if sha256_of(self.location(sha256)) == sha256 else "damaged"
        except FileNotFoundError:
            return "missing"

    def path(self, sha256: str) -> Path:
        """The blob's file, after checking that it still is what its name says."""
        if fault := self.fault(sha256):
            raise unusable(self.location(sha256), fault)
        return self.location(sha256)

    def pieces(self, sha256: str) -> Iterator[bytes]:
        with self.path(sha256).open("rb") as file:
            yield from pieces_of(file)

    def read(self, sha256: str) -> bytes:
        return b"".join(self.pieces(sha256))

    def check_own(self) -> None:
        """Before anything is deleted. A folder is its base's own, since the two are copied together."""

    def stored(self) -> dict[str, int]:
        """The size of each blob, and of what a killed process left half written."""
        return {path.relative_to(self.root).as_posix(): path.stat().st_size for path in self.root.glob("*/*")}

    def delete(self, stored: str) -> None:
        (self.root / stored).unlink()

    def _write(self, sha256: str, pieces: Iterable[bytes]) -> None:
        with replacing(self.location(sha256)) as file:
            file.writelines(pieces)


def unusable(blob: object, fault: str) -> StoreError:
    return StoreError(
        f"{blob} is {fault}. `ibid release verify` names the documents that need it: add them again, "
        "or restore a backup."
    )
