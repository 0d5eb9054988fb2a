"""The key under which what was worked out from an open document is kept for the next call."""

from dataclasses import dataclass

from ibid.document import Document
from ibid.meaning.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class SameDocument:
    """Equal only to the very same objects: a document is too big to hash."""

    document: Document
    vocabulary: Vocabulary

    def __hash__(self) -> int:
        return id(self.document)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, SameDocument) and other.document is self.document and other.vocabulary is self.vocabulary
        )
