"""A section with all that stands under it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ibid.document import Block, Document, Section

MAX_LISTED = 8  # candidates in an error
MAX_TITLE = 50


@dataclass(frozen=True)
class Part:
    section: Section  # one that the outline lacks has the id of its first block
    document: Document = field(repr=False, compare=False)
    start: int  # in the document's blocks
    stop: int
    warning: str | None = None

    @property
    def blocks(self) -> list[Block]:
        return self.document.blocks[self.start : self.stop]

    def holds(self, other: "Part") -> bool:
        return self.start < other.start < self.stop

    def overlaps(self, other: "Part") -> bool:
        return self.start < other.stop and other.start < self.stop


def outline_parts(document: Document) -> list[Part]:
    starts = {block.id: index for index, block in enumerate(document.blocks)}
    last = {block.section: index for index, block in enumerate(document.blocks)}
    for section in reversed(document.sections):
        last[section.parent] = max(last.get(section.parent, 0), last.get(section.id, 0))
    return [
        Part(section, document, starts[section.block], max(last.get(section.id, 0), starts[section.block]) + 1)
        for section in document.sections
    ]


def described(parts: Sequence[Part]) -> str:
    def one(section: Section) -> str:
        return f"{section.id} {section.title[:MAX_TITLE]}" + (f" (page {section.page})" if section.page else "")

    more = [f"and {len(parts) - MAX_LISTED} more"] * (len(parts) > MAX_LISTED)
    return "; ".join([one(part.section) for part in parts[:MAX_LISTED]] + more)
