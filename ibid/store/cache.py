"""The results of slow stages, named by their input."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ibid.store.blobs import replacing

T = TypeVar("T")


@dataclass(frozen=True)
class Cache:
    root: Path

    def get_or_make(self, source: str, key: str, kind: type[T], make: Callable[[], T]) -> T:
        """`source` is the hash of the file that the result was made from, so that it can go when that does."""
        path, adapter = self.root / source / f"{key}.json", TypeAdapter(kind)
        with suppress(FileNotFoundError, ValidationError):
            if content := _sound_content(path):
                return adapter.validate_json(content)
        content = adapter.dump_json(made := make())
        with replacing(path) as file:
            file.write(hashlib.sha256(content).hexdigest().encode() + b"\n" + content)
        return made

    def clear_damaged(self, source: str) -> bool:
        damaged = [path for path in (self.root / source).glob("*.json") if not _sound_content(path)]
        for path in damaged:
            path.unlink(missing_ok=True)
        return bool(damaged)

    def made_from(self, source: str) -> dict[str, bytes]:
        return {path.stem: path.read_bytes() for path in (self.root / source).glob("*.json")}

    def take(self, source: str, made: dict[str, bytes]) -> None:
        """What `made_from` gave on another machine."""
        for key, content in made.items():
            with replacing(self.root / source / Path(f"{key}.json").name) as file:
                file.write(content)


def _sound_content(path: Path) -> bytes | None:
    checksum, _, content = path.read_bytes().partition(b"\n")
    return content if checksum == hashlib.sha256(content).hexdigest().encode() else None
