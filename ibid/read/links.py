"""The ids in urls. Each names a document, a spot or a chunk in it, and what it was parsed as, but no release.

So a url works for as long as any release keeps that parse, and can never show another version.
"""

from base64 import b32encode
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

from ibid.catalog.manifest import Config, Content, Entry
from ibid.read.spots import is_spot
from ibid.search.view import hit_pin

# In letters of five bits. They only have to tell the versions of one document apart.
PARSE_LETTERS = 6
REVIEW_LETTERS = 3


class Fit(IntEnum):
    NONE = 0
    REVIEWED = 1  # the same parse with other corrections, which move no cell and no block
    EXACT = 2


@dataclass(frozen=True)
class Link:
    """DOCUMENT-WHERE-PIN. A spot's id without a pin means something only beside a release's name."""

    document: str
    where: str  # a spot, or a chunk's ordinal
    pin: str

    @classmethod
    def of(cls, id_or_url: str) -> Self:
        document, _, rest = id_or_url.rpartition("/")[2].partition("-")
        where, _, pin = rest.partition("-")
        return cls(document, where, pin)

    def __str__(self) -> str:
        return "-".join(filter(None, [self.document, self.where, self.pin]))

    def fit(self, content: Content, config: Config) -> Fit:
        """Whether it is about its document as a release with that `config` has it."""
        if not is_spot(self.where):
            return Fit.EXACT if self.pin == hit_pin(content, config) else Fit.NONE
        own = _spot_pin(content.parse, content.canonical)
        if self.pin in (own, ""):
            return Fit.EXACT
        return Fit.REVIEWED if self.pin[:-REVIEW_LETTERS] == own[:-REVIEW_LETTERS] else Fit.NONE


def spot_id(entry: Entry, spot: str) -> str:
    return f"{entry.id}-{spot}-{_spot_pin(entry.content.parse, entry.content.canonical)}"


@lru_cache(1024)
def _spot_pin(parse: str, canonical: str) -> str:
    return _letters(parse, PARSE_LETTERS) + _letters(canonical, REVIEW_LETTERS)


def _letters(hexadecimal: str, count: int) -> str:
    return b32encode(bytes.fromhex(hexadecimal[:10])).decode().lower()[:count]
