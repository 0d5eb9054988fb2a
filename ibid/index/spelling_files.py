"""Each document's spelling in a cached file, so that thousands can be searched for a phrase without being opened."""

import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibid.document import Document
from ibid.index.spelling import Bytes, Phrase, SpelledDocument, Spelling
from ibid.store.blobs import replacing

SPELLING_VERSION = 2  # of the rules and of the file: its head, the sieve, the letters and the joints

# The sieve has a bit for each run of letters in the text. A phrase with a run whose bit is not set cannot be there.
RUN = 5  # bytes, which two Chinese characters have too
SIEVE_BITS = 18  # of a run's hash; an annual report sets about a fifth of them
SIEVE_SIZE = 1 << SIEVE_BITS >> 3
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_HEAD = struct.Struct("<II")  # the checksums of the sieve and of the rest


@dataclass(frozen=True)
class SpellingFiles:
    cache: Path  # where a folder that is named after a blob is pruned with it
    load: Callable[[str], Document]

    def counter(self, phrase: Phrase) -> Callable[[str], int]:
        """How often a canonical document has it. A file that is missing or damaged is made again."""
        runs = _runs(phrase.letters)

        def count(canonical: str) -> int:
            with suppress(OSError, struct.error), _path(self.cache, canonical).open("rb") as file:
                of_sieve, of_rest = _HEAD.unpack(file.read(_HEAD.size))
                if len(sieve := file.read(SIEVE_SIZE)) == SIEVE_SIZE and zlib.crc32(sieve) == of_sieve:
                    if not (np.frombuffer(sieve, np.uint8)[runs >> 3] & (128 >> (runs & 7))).all():
                        return 0
                    if zlib.crc32(rest := file.read()) == of_rest:
                        both = np.frombuffer(rest, np.uint8)
                        return len(Spelling(both[: len(both) // 2], both[len(both) // 2 :]).find(phrase))
            return len(self.save(canonical, self.load(canonical)).find(phrase))

        return count

    def save(self, canonical: str, document: Document) -> Spelling:
        spelling, bits = SpelledDocument(document).spelling, np.zeros(1 << SIEVE_BITS, bool)
        bits[_runs(spelling.letters)] = True
        sieve, rest = np.packbits(bits).tobytes(), spelling.letters.tobytes() + spelling.joints.tobytes()
        with suppress(OSError), replacing(_path(self.cache, canonical)) as file:  # on a full disk it is only slower
            file.writelines([_HEAD.pack(zlib.crc32(sieve), zlib.crc32(rest)), sieve, rest])
        return spelling


def clear_damaged_spelling(cache: Path, canonical: str) -> bool:
    path = _path(cache, canonical)
    with suppress(FileNotFoundError):
        content = path.read_bytes()
        sieve, rest = content[_HEAD.size : _HEAD.size + SIEVE_SIZE], content[_HEAD.size + SIEVE_SIZE :]
        if content[: _HEAD.size] != _HEAD.pack(zlib.crc32(sieve), zlib.crc32(rest)):
            path.unlink()
            return True
    return False


def _path(cache: Path, canonical: str) -> Path:
    return cache.joinpath(canonical, f"spelling-{SPELLING_VERSION}")


def _runs(letters: Bytes) -> NDArray[np.int64]:
    """The hash of each."""
    count = max(len(letters) - RUN + 1, 0)
    packed = np.zeros(count, np.uint64)
    for index in range(RUN):
        packed = packed << np.uint64(8) | letters[index : index + count]
    return (packed * _SCATTER >> np.uint64(64 - SIEVE_BITS)).astype(np.int64)
