"""What is compared: a document's paragraphs without their numbers, its tables, and their rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ibid.document import Block, Document, Table
from ibid.ingest.layout.numbering import Number, number_of
from ibid.ingest.layout.prose import FINISHED, starts_mid_sentence
from ibid.read.comparing.pagination import without_pagination
from ibid.read.comparing.words import features_of, key_of, vocabulary_of
from ibid.text import line_joint
from ibid.text.markdown import banners

MAX_STEP = 3  # from one number to the next, where some were struck out
MAX_INTERRUPTIONS = 6  # footnotes and tables between the halves of a paragraph
MAX_CAPTION = 150  # characters

_SENTENCE = re.compile(r"[^.;:!?。]+[.;:!?。]?")
_LINE = re.compile(r"\S[^\n]*")
_CAPTION = re.compile(
    r"(?:Table|Figure|Fig\.|图表|[表图]) ?(?:[A-Z]\.?)?\d{1,3}(?:[.-]\d\d?)*(?: ?[:：.–—-] ?| (?![a-z]))"
)
_MARKER = re.compile(r"[(（]?(?:[a-z]|[ivx]{2,4})[)）]\s*|(?:[①-⑳]|⁽.{1,2}⁾)\s*|(?:[-–—*o·] |——)(?=[^\d\s$.])")
_AFTER_A_NUMBER = re.compile(r"[\s.:：、．–—-]*")


@dataclass(eq=False)
class Unit:
    text: str

    @cached_property
    def key(self) -> str:
        return key_of(self.text)

    @cached_property
    def name(self) -> str:
        """Equal for two that belong together although they differ."""
        return self.key.casefold()

    @cached_property
    def features(self) -> frozenset[str]:
        return features_of(self.text)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Without its figures, if it has anything else."""
        words = vocabulary_of(self.text)
        return frozenset([word for word in words if not word[0].isdigit()] or words)

    @property
    def sentences(self) -> list[str]:
        """Their keys."""
        return _SENTENCE.findall(self.key)


@dataclass(eq=False)
class Paragraph(Unit):
    block: Block  # its first
    label: str = ""  # the number or marker before its text
    shifts: list[tuple[int, Block, int]] = field(default_factory=list)  # from where in `text`, it is where in a block
    table: Table | None = None  # if it is one

    def place(self, offset: int) -> tuple[Block, int]:
        start, block, own = next(shift for shift in reversed(self.shifts) if shift[0] <= offset)
        return block, own + offset - start

    def extend(self, block: Block, line: re.Match[str]) -> None:
        self.text += line_joint(self.text, line[0])
        self.shifts.append((len(self.text), block, line.start()))
        self.text += line[0]


@dataclass(eq=False)
class Row(Unit):
    table: Table
    index: int  # in the table's rows
    cells: list[str]

    @cached_property
    def name(self) -> str:
        return key_of(next(filter(None, self.cells))).casefold()

    @property
    def sentences(self) -> list[str]:
        """None, since a row is known by its label before its figures."""
        return []

    @property
    def page(self) -> int | None:
        return self.table.rows[self.index][0].page

    @property
    def is_header(self) -> bool:
        return self.index < self.table.header_rows


def paragraphs_of(document: Document) -> list[Paragraph]:
    tables = {table.fragments[0].block: table for table in document.tables if table.fragments}
    numbering, found = _Numbering(), list[Paragraph]()
    page = None
    for block in without_pagination(document.blocks):
        if table := tables.get(block.id):
            found.append(Paragraph(" ".join(row.text for row in rows_of([table])), block, "", [(0, block, 0)], table))
        for line in () if block.table else _LINE.finditer(block.text):
            if unfinished := _continued(found, block, line, opens_page=block.page != page):
                unfinished.extend(block, line)
            else:
                cut = numbering.length_of_label(line[0], is_heading=block.type == "heading")
                shifts = [(0, block, line.start() + cut)]
                found.append(Paragraph(line[0][cut:], block, line[0][:cut].strip(), shifts))
            page = block.page
    return [paragraph for paragraph in found if paragraph.key]


def rows_of(tables: Sequence[Table]) -> list[Row]:
    """Of a table, or of the parts in which it was parsed. The header is one row, and is there once."""
    rows, headers = [], set()
    for table in tables:
        for index, cells in _lines(table):
            row = Row(" ".join(filter(None, cells)), table, index, cells)
            if row.key and not (row.is_header and row.key in headers):
                rows.append(row)
            if row.is_header:
                headers.add(row.key)
    return rows


def _lines(table: Table) -> Iterator[tuple[int, list[str]]]:
    if table.header_rows:
        yield from ((0, [banner]) for banner in banners(table))
        yield table.header_rows - 1, table.columns
    for index in range(table.header_rows, len(table.rows)):
        yield index, [" ".join(cell.text.split()) for cell in table.rows[index]]


def _continued(earlier: list[Paragraph], block: Block, line: re.Match[str], *, opens_page: bool) -> Paragraph | None:
    """The paragraph that a line goes on with."""
    if not earlier or block.type == "code":
        return None
    last = earlier[-1]
    if block.type == "heading":
        return last if last.block is block else None
    if block.continues and not line.start() and last.shifts[-1][1].id == block.continues and not last.table:
        return last
    if not starts_mid_sentence(line[0]):
        return None
    candidates = reversed(earlier[-1 - MAX_INTERRUPTIONS * opens_page :])
    return next((one for one in candidates if one.block.type in ("text", "list") and _is_unfinished(one)), None)


def _is_unfinished(paragraph: Paragraph) -> bool:
    return not FINISHED.search(paragraph.text[-4:])


class _Numbering:
    """Tells a paragraph's number from a figure that it starts with: only a number follows on from those before."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, tuple[int, ...]]] = set()

    def length_of_label(self, line: str, *, is_heading: bool) -> int:
        if len(line) <= MAX_CAPTION and (caption := _CAPTION.match(line)):
            return caption.end()
        if marker := _MARKER.match(line):
            return marker.end()
        number = number_of(line)
        if not number or not (is_heading or self._follows_on(number)):
            return 0
        self._seen.add((_series(number), number.path))
        punctuation = _AFTER_A_NUMBER.match(number.rest) if is_heading else None
        return len(line.rstrip()) - len(number.rest) + (punctuation.end() if punctuation else 0)

    def _follows_on(self, number: Number) -> bool:
        is_bare = number.scheme in ("dotted", "1")
        if not number.rest or number.scheme == "1" or (number.is_cited and (is_bare or number.label[0].isalpha())):
            return False
        series, (*above, last) = _series(number), number.path
        if last == 1:
            return not is_bare or (series, tuple(above)) in self._seen
        return any((series, (*above, last - step)) in self._seen for step in range(1, MAX_STEP + 1))


def _series(number: Number) -> str:
    return "clause" if number.scheme in ("dotted", "1", "1、", "annex") else number.scheme
