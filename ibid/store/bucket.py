"""Blobs in S3-compatible storage. The endpoint and the keys come from the usual AWS_ variables."""

import os
import re
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import S3Store

from ibid.errors import StoreError, UnavailableError, UsageError
from ibid.store.blobs import PIECE, Blobs, checked, unusable

COPIES_KEPT = 2 << 30  # bytes
IN_USE = 600  # seconds for which a copy stays, however many there are
_PLAIN = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION", "AWS_DEFAULT_REGION")
_OWNER = "owner"
_BLOB = re.compile(r"[0-9a-f]{2}/[0-9a-f]{64}(\.damaged)?")


@cache
def _store(url: str) -> S3Store:
    # obstore panics at either of these.
    for name, value in os.environ.items():
        if name.startswith("AWS_ENDPOINT") and not re.fullmatch(r"https?://\S+", value):
            raise StoreError(f"{name} is no URL. Write it as https://host:port, with no space or line end.")
        if name in _PLAIN and not re.fullmatch("[!-~]*", value):
            raise StoreError(f"{name} has a space, a line end or a character outside ASCII. Set it again without.")
    # The default limits a whole request to 30 seconds, which a large source can need.
    # These replace the AWS_ client options.
    return S3Store.from_url(
        url,
        client_options={
            "allow_http": os.environ.get("AWS_ALLOW_HTTP", "").lower() in ("1", "true"),
            "timeout": timedelta(hours=1),
            "read_timeout": timedelta(seconds=60),
        },
        retry_config={"max_retries": 6, "retry_timeout": timedelta(seconds=30)},
    )


@dataclass(frozen=True)
class BucketBlobs(Blobs):
    """`root` has copies of the blobs that had to be files lately."""

    url: str
    catalog: str  # the one that says which blobs are needed

    def fault(self, sha256: str, *, thorough: bool = False) -> str | None:
        """Only a thorough look downloads the blob."""
        try:
            with self._reaching() as store:
                store.head(_key(sha256))
            for _ in self.pieces(sha256) if thorough else ():
                pass
        except FileNotFoundError:
            return "missing"
        except UnavailableError:
            raise
        except StoreError:
            return "damaged"
        return None

    def pieces(self, sha256: str) -> Iterator[bytes]:
        key = _key(sha256)

        def set_aside() -> StoreError:
            store.rename(key, f"{key}.damaged")  # so that adding the file again replaces it
            return unusable(f"{self.url}/{key}", "damaged")

        try:
            with self._reaching() as store:
                yield from checked(map(bytes, store.get(key).stream(PIECE)), sha256, set_aside)
        except FileNotFoundError:
            raise unusable(f"{self.url}/{key}", "missing") from None

    def path(self, sha256: str) -> Path:
        if super().fault(sha256):
            self._trim_copies()
            super()._write(sha256, self.pieces(sha256))
        os.utime(path := self.location(sha256))
        return path

    def claim(self) -> None:
        """Record whose these blobs are, unless that is known."""
        with self._reaching() as store:
            try:
                store.head(_OWNER)
            except FileNotFoundError:
                store.put(_OWNER, os.fsencode(self.catalog))

    def check_own(self) -> None:
        self.claim()
        with self._reaching() as store:
            owner = os.fsdecode(bytes(store.get(_OWNER).bytes()))
        if owner != self.catalog:
            raise UsageError(
                f"{self.url} belongs to {owner}, and this is {self.catalog}: a copy must not delete its original's "
                f"blobs. If the base has only moved, delete the object {self.url}/{_OWNER}."
            )

    def stored(self) -> dict[str, int]:
        with self._reaching() as store:
            return {
                item["path"]: item["size"] for page in store.list() for item in page if _BLOB.fullmatch(item["path"])
            }

    def delete(self, stored: str) -> None:
        with self._reaching() as store:
            store.delete(stored)

    def _write(self, sha256: str, pieces: Iterable[bytes]) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root) as scratch:  # whole and checked before any is sent
            with (path := Path(scratch, "upload")).open("wb") as file:
                file.writelines(pieces)
            with self._reaching() as store:
                store.put(_key(sha256), path)

    def _trim_copies(self) -> None:
        with suppress(OSError):  # another process is at it too
            room = COPIES_KEPT
            for path in sorted(self.root.glob("*/*"), key=lambda path: -path.stat().st_mtime):
                room -= (status := path.stat()).st_size
                if room < 0 and status.st_mtime < time.time() - IN_USE:
                    path.unlink()

    @contextmanager
    def _reaching(self) -> Iterator[S3Store]:
        try:
            yield _store(self.url)
        except (BaseError, FileNotFoundError) as error:
            if isinstance(error, FileNotFoundError) and "NoSuchBucket" not in str(error):
                raise
            # The rest of the message, and the body of a refusal, can quote the key's id and the signature.
            reason = str(error).partition("\n")[0].partition("<?xml")[0][:400]
            raise UnavailableError(
                f"{self.url} cannot be used: {reason}. Check that the bucket exists, AWS_ENDPOINT_URL, AWS_REGION, "
                "the keys, and for http:// AWS_ALLOW_HTTP=true."
            ) from None


def _key(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"
