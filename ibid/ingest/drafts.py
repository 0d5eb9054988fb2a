"""What the stages hand to each other on the way to a canonical document."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from ibid.document import BlockType, Box, Data, Finding, Locator, Page, union
from ibid.ingest.tables.grid import Grid
from ibid.pdf.geometry import Frame, Word, box_of, group_lines, line_text
from ibid.text import normalise

RegionKind = Literal["text", "title", "caption", "footnote", "list", "table", "image", "formula", "code", "furniture"]


class Region(Data):
    """A part of a page as a parser saw it. Its words come from the page, not from the parser."""

    kind: RegionKind
    bbox: Box
    markup: str | None = None  # a table's HTML, or a formula's LaTeX


@dataclass(slots=True)
class Line:
    raw: str
    text: str
    box: Box
    size: float
    bold: bool
    confidence: float | None = None
    words: list[Word] = field(default_factory=list)  # only while its page is laid out


@dataclass(frozen=True, slots=True)
class Title:
    """Marks the draft that starts a section."""

    text: str
    number: str | None
    level: int


@dataclass(slots=True, eq=False)
class Draft:
    """A block in the making. Boxes are in `frame`; formats without pages have a locator instead."""

    kind: RegionKind
    lines: list[Line] = field(default_factory=list)
    page: int | None = None
    frame: Frame | None = None
    area: Box | None = None  # where it is larger than its lines
    locator: Locator | None = None
    text: str = ""
    raw: str = ""
    line_ends: list[int] = field(default_factory=list)
    grid: Grid | None = None
    image: str | None = None
    title: Title | None = None
    continues: "Draft | None" = None
    margin: float = 0  # how far to the right its lines could have run
    in_row: bool = False  # something as short stands beside it

    @property
    def box(self) -> Box:
        return self.area or union(line.box for line in self.lines)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def type(self) -> BlockType:
        return "heading" if self.kind == "title" else "text" if self.kind in ("caption", "footnote") else self.kind

    def shown(self, box: Box) -> Box | None:
        return self.frame.to_display(box) if self.frame else None


@dataclass(slots=True)
class Evidence:
    """What was seen on a page before any block was made of it, for the gates to hold the blocks against."""

    text: str
    inked: bool  # it shows something that looks like writing
    table_numbers: Counter[str] = field(default_factory=Counter)
    doubtful: list[tuple[str, Box]] = field(default_factory=list)  # words that OCR is unsure of, as displayed


@dataclass(slots=True)
class DraftPage:
    page: Page
    drafts: list[Draft]
    evidence: Evidence
    findings: list[Finding] = field(default_factory=list)


def lines_of(words: list[Word]) -> list[Line]:
    lines = []
    for line in group_lines(words):
        raw, length = line_text(line), sum(len(word.text) for word in line)
        lines.append(
            Line(
                raw=raw,
                text=normalise(raw),
                box=box_of(line),
                size=max(line, key=lambda word: len(word.text)).size,
                bold=sum(len(word.text) for word in line if word.bold) > 0.8 * length,
                confidence=min((word.confidence for word in line if word.confidence is not None), default=None),
                words=line,
            )
        )
    return lines
