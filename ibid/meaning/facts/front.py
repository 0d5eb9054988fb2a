"""The parts of a document in which it says what it is."""

import re
import unicodedata
from functools import cached_property

from ibid.document import Block, Document
from ibid.meaning.facts.names import letters_of
from ibid.text import has_han, shorten

FRONT_PAGES = 3
FRONT_BLOCKS = 40  # where there are no pages
BARE_COVER = 200  # characters
CHINESE_LINES = 0.3  # the share of them in a Chinese document, at least
MAX_LINES = 400  # of a page; a sheet has any number
MAX_TEXT = 2_000_000  # characters that are searched for names
_RATING = re.compile(r"^.{0,8}[(（](?:首次|维持|上调|下调|调高|调低)(?:评级|覆盖)?[)）]")  # a broker prints it large


class Front:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines = self.lines_of(FRONT_PAGES)
        self.text = "\n".join(self.lines)
        self.cover_lines = self.lines_of(1)
        self.cover = "\n".join(self.cover_lines)
        self.has_bare_cover = len(self.cover) < BARE_COVER
        self.is_chinese = sum(map(has_han, self.lines)) > CHINESE_LINES * len(self.lines)

    def blocks_of(self, count: int) -> list[Block]:
        pages = list(dict.fromkeys(block.page for block in self.document.blocks if block.text))[:count]
        blocks = [block for block in self.document.blocks if block.page in pages]
        return blocks if self.document.pages else blocks[: FRONT_BLOCKS * count // FRONT_PAGES]

    def lines_of(self, pages: int) -> list[str]:
        return [
            unicodedata.normalize("NFKC", line)
            for block in self.blocks_of(pages)
            for line in block.text.split("\n")
            if line
        ][: pages * MAX_LINES]

    @cached_property
    def everything(self) -> str:
        return unicodedata.normalize("NFKC", "\n".join(block.text for block in self.document.blocks)[:MAX_TEXT])

    @cached_property
    def squeezed(self) -> str:
        """For counting a name, however it is spaced and punctuated."""
        return letters_of(self.everything)

    @cached_property
    def title(self) -> str:
        """The largest print on the first page."""

        def size(block: Block) -> float:
            box = block.lines[0][1] if block.lines else block.bbox
            return box[3] - box[1] if box and box[2] - box[0] > box[3] - box[1] else 0

        blocks = [
            b
            for b in self.blocks_of(1)
            if b.type == "heading" or (b.bbox and b.type == "text" and 3 < len(b.text) < 120)
            if not _RATING.search(b.text)
        ]
        largest = max(map(size, blocks), default=0)
        chosen = [block for block in blocks if size(block) > 0.85 * largest][:4] or blocks[:1]
        return shorten(" ".join(" ".join(block.text.split()) for block in chosen), 160)
