"""What a release is: a list of documents, and the pinned means by which they were indexed."""

from collections.abc import Iterable

from ibid.document import Data, Facts, Parser, digest
from ibid.models.profiles import Profile

MANIFEST_FORMAT = 2


class Content(Data):
    """A file as it was parsed."""

    sha256: str
    format: str
    canonical: str
    parse: str  # the hash of all that went into the parse; corrections change `canonical` and not this
    parser: Parser | None = None
    asked: dict[str, list[str] | str | None] | None = None  # the parsers and tier that it was asked of
    layout: str | None = None  # or the blob with the saved MinerU output that it was laid out by
    stages: str
    pages: int
    page_range: tuple[int, ...] | None = None
    holds: int = 0
    warnings: int = 0
    reviews: int = 0  # corrections and accepted findings
    realm: str | None = None  # only in entries from before migration 5, whose `parse` depends on it


class Entry(Data):
    """A document as a release lists it. Only one from before migration 5 has several paths."""

    id: str
    name: str
    paths: list[str]
    version: int
    content: Content
    read_facts: Facts  # worked out when it is published, and in step with those that are set
    set_facts: Facts = {}

    @property
    def facts(self) -> Facts:
        """A fact that is set to nothing is gone."""
        return {key: value for key, value in (self.read_facts | self.set_facts).items() if value}

    @property
    def filterable(self) -> Facts:
        return self.facts | {"id": self.id, "name": self.name, "format": self.content.format}


class DocumentRef(Data):
    id: str
    name: str
    version: int
    sha256: str
    facts: Facts

    @classmethod
    def of(cls, entry: Entry) -> "DocumentRef":
        return cls(id=entry.id, name=entry.name, version=entry.version, sha256=entry.content.sha256, facts=entry.facts)


class Parsed(Data):
    """A file that is ready to become a version of a document."""

    name: str
    content: Content

    @classmethod
    def of(cls, entry: Entry) -> "Parsed":
        return cls(name=entry.name, content=entry.content)


class Config(Data):
    format: int = MANIFEST_FORMAT
    profile: Profile
    chunker: int
    analyser: int
    meaning: int | None = None  # none in a release whose documents hold their meaning as it was parsed
    labels: str  # the hash of the rules on which meaning and chunks depend
    vocabulary: str  # the blob with those rules and the glossary

    def chunk_set(self, canonical: str) -> str:
        return digest(canonical, self.chunker, self.analyser, self.labels, *filter(None, [self.meaning]))


def manifest_hash(config: Config, entry_hashes: Iterable[str]) -> str:
    return digest(config, sorted(entry_hashes))
