"""Canonical documents in the blob store."""

from collections.abc import Iterable
from functools import lru_cache

from pydantic import BaseModel, ValidationError

from ibid.catalog.manifest import Content, Parsed
from ibid.document import Document
from ibid.errors import StoreError
from ibid.store.blobs import Blobs

DOCUMENTS_KEPT_OPEN = 6


class _Block(BaseModel):
    image: str | None = None


class _Pictures(BaseModel):
    """Only this part of a document, which is read many times quicker than the whole."""

    blocks: list[_Block]


class Canonicals:
    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self.cached = lru_cache(DOCUMENTS_KEPT_OPEN)(self.read)

    def read(self, blob: str) -> Document:
        try:
            return Document.model_validate_json(self.blobs.read(blob))
        except ValidationError as error:
            raise _unknown_form(blob) from error

    def stored(self, document: Document, content: Content, name: str) -> Parsed:
        """`content` says how it was parsed."""
        unsettled = [finding for finding in document.findings if not finding.accepted]
        reviewed = [finding for finding in document.findings if finding.accepted or finding.gate == "correction-lost"]
        counted = {
            "canonical": self.blobs.put(document.model_dump_json(exclude_none=True).encode()),
            "holds": len(document.holds),
            "warnings": len(unsettled) - len(document.holds),
            "reviews": len(document.corrections) + len(reviewed),
        }
        return Parsed(name=name, content=content.model_copy(update=counted))

    def is_damaged(self, content: Content) -> bool:
        return bool(self.blobs.fault(content.canonical)) or any(
            map(self.blobs.fault, self._pictures(content.canonical))
        )

    def blobs_of(self, contents: Iterable[Content]) -> set[str]:
        blobs: set[str] = set()
        read: set[str] = set()
        for content in contents:
            blobs.update(filter(None, [content.sha256, content.canonical, content.layout]))
            if content.canonical not in read:
                read.add(content.canonical)
                blobs.update(self._pictures(content.canonical))
        return blobs

    def _pictures(self, blob: str) -> list[str]:
        try:
            return [block.image for block in _Pictures.model_validate_json(self.blobs.read(blob)).blocks if block.image]
        except ValidationError as error:
            raise _unknown_form(blob) from error


def _unknown_form(blob: str) -> StoreError:
    return StoreError(f"The parsed document {blob} is not in a form that this ibid knows. Upgrade ibid.")
