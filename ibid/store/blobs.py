"""Files named by their content, and the results of slow stages named by their input."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

from pydantic import TypeAdapter, ValidationError

from ibid.errors import StoreError

T = TypeVar("T")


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
            with replacing(self.location(sha256)) as file:
                seen = hashlib.sha256()
                while piece := stream.read(1 << 20):
                    seen.update(piece)
                    file.write(piece)
                if seen.hexdigest() != sha256:
                    raise StoreError(
                        "its content changed while it was read. Try again when it is no longer written to."
                    )
        return sha256

    def fault(self, sha256: str) -> str | None:
        try:
            return None if sha256_of(self.location(sha256)) == sha256 else "damaged"
        except FileNotFoundError:
            return "missing"

    def path(self, sha256: str) -> Path:
        """The blob's file, after checking that it still is what its name says."""
        if fault := self.fault(sha256):
            raise StoreError(
                f"{self.location(sha256)} is {fault}. `ibid release verify` names the documents that need it: "
                "add them again, or restore a backup."
            )
        return self.location(sha256)

    def read(self, sha256: str) -> bytes:
        return self.path(sha256).read_bytes()


@dataclass(frozen=True)
class Cache:
    root: Path

    def get_or_make(self, source: str, key: str, kind: type[T], make: Callable[[], T]) -> T:
        """`source` is the hash of the file that the result was made from, so that it can go when that does."""
        path, adapter = self.root / source / f"{key}.json", TypeAdapter(kind)
        try:
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum.decode("ascii", "replace") == hashlib.sha256(content).hexdigest():
                return adapter.validate_json(content)
        except (FileNotFoundError, ValidationError):
            pass
        content = adapter.dump_json(made := make())
        with replacing(path) as file:
            file.write(hashlib.sha256(content).hexdigest().encode() + b"\n" + content)
        return made
