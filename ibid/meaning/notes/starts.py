"""Numbered lines that may start a note. The outline is only a hint: it misses some, and nests others wrongly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ibid.document import Block, Document, Section
from ibid.meaning.references import HAN_NUMBER, value_of
from ibid.text import fold, weight

# How surely each kind of line is a heading.
HEADING, TITLE, ENTRY, SCRAP = 3.0, 2.0, 1.0, 0.5
REPEATED = 0.3  # one that says "continued"
AS_THE_FIRST = 1.2  # times that, for being set like the first of its series
SKIPPED = 0.4  # the cost of each number that a series lacks
MAX_SKIPPED = 3  # in a row
MAX_TITLE = 45  # in about tokens
MAX_LINE = 200  # characters that are looked at
FIRST_LETTER = 1001  # the value of A

_STYLES = {
    "note": r"(?:note|附注|注释) ?(\d{1,3}|[a-z](?= ?[.:-]))(?![\d,a-z]|\.\d)[ .:、-]*",
    "1.": r"(\d{1,3}) ?[.、](?!\d{1,2}(?:$|[ .\d])) ?",
    "1": r"(\d{1,2})(?: - | (?=\D)|(?=[\u4e00-\u9fff]))",
    "(1)": r"\(? ?(\d{1,3}) ?\)[ .、]*",
    "一、": rf"({HAN_NUMBER})(?: ?[、.]| ) ?",
    "(一)": rf"\( ?({HAN_NUMBER}) ?\)[ .、]*",
}
_PATTERNS = {style: re.compile(pattern) for style, pattern in _STYLES.items()}
_MAY_START = re.compile(rf"(?i)[(（\d]|note|附[注註]|注[释釋]|{HAN_NUMBER}")
_CONTINUED = re.compile(r"\((?:continued|cont'd|续)\)|- ?(?:continued|续)$")
_LINE = re.compile(r"(.+)")
_ROW_ALONE = re.compile(r"(?m)^([^|\n]+(?:(?<=\d) \| [^|\n\d]+|(?<=\d\.) \| [^|\n\d]+)?)[ |]*$")
_IN_A_PARAGRAPH = re.compile(r"(?<=[.)] )NOTE \d\d?\b[ .:–—-]+[A-Z][^\n.|]{0,60}")
_ALONE = re.compile(r"(?i)note \d\d?[.:]?|\d\d?[.．、]|\(\d\d?\)")
_RUN_IN = re.compile(r"[^.:。]{3,80}[.:]")


@dataclass(frozen=True)
class Start:
    index: int  # of its block
    style: str
    number: int
    line: str
    title: str  # folded, without the number
    score: float
    look: tuple[int | None, bool]  # its level in the outline, and whether it is in capitals
    parent: str | None  # the section in which the outline has it
    is_inside: bool = False  # its block starts with the end of what comes before


def starts_in(document: Document) -> list[Start]:
    sections = {section.block: section for section in document.sections}
    blocks, found = document.blocks, list[Start]()
    for index, block in enumerate(blocks):
        found += _starts(_with_its_title(block, blocks[index + 1 : index + 2]), index, sections.get(block.id))
    return found


def _with_its_title(block: Block, following: Sequence[Block]) -> Block:
    """A wide gap may have parted a heading's number from its words."""
    is_alone = block.type != "furniture" and len(block.text) < 10 and _ALONE.fullmatch(block.text)
    if is_alone and following and following[0].type == "heading" and not _MAY_START.match(following[0].text):
        return block.but(type="heading", text=f"{block.text} {following[0].text}")
    return block


def _starts(block: Block, index: int, section: Section | None) -> Iterator[Start]:
    level, parent = (section.level, section.parent) if section else (None, None)
    for at, line in _lines(block):
        folded = fold(line) if _MAY_START.match(line) else ""
        style, match = next(((s, m) for s, pattern in _PATTERNS.items() if (m := pattern.match(folded))), ("", None))
        if not match:
            continue
        title, value = folded[match.end() :], value_of(match[1], may_be_roman=False)
        number = int(value) if value.isdigit() else FIRST_LETTER + ord(value) - ord("a")
        if score := REPEATED if _CONTINUED.search(title) else _score(block, line, title, style):
            score = min(score, SCRAP) if at else score
            yield Start(index, style, number, line, title, score, (level, line.isupper()), parent, is_inside=at > 0)


def _lines(block: Block) -> Iterator[tuple[int, str]]:
    """Where a heading may stand. The parser may have taken it into a table, or into the paragraph before it."""
    if block.type == "heading":
        yield 0, block.text[:MAX_LINE].replace("\n", " ")
        return
    for match in _ROW_ALONE.finditer(block.text) if block.table else _LINE.finditer(block.text):
        yield match.start(), match[1][:MAX_LINE].replace(" | ", " ").strip()
    for match in _IN_A_PARAGRAPH.finditer(block.text) if "NOTE" in block.text else ():
        yield match.start(), match[0]


def _score(block: Block, line: str, title: str, style: str) -> float:
    if block.type == "heading":
        return HEADING
    if not title:
        return ENTRY if style == "note" else SCRAP * (style == "1." and block.type != "furniture")
    if line[-len(title) :][:1].islower():  # "Note 7 to the statements"
        return 0
    if block.type == "furniture" or block.table:
        return SCRAP * (style != "1")
    if weight(title) > MAX_TITLE or title.endswith((".", "。", ";")):
        return SCRAP * (style == "note" or (style == "1." and bool(_RUN_IN.match(title))))
    return TITLE if block.type == "text" else ENTRY


def numbered_from(first: Start, others: Sequence[Start]) -> list[Start]:
    """The likeliest series that rises from the first. Lists inside a note, numbered alike, stay out of it."""
    best = {first.number: (0.0, [first])}  # by its last number
    for start in (one for one in others if one.style == first.style and one.index > first.index):
        own = start.score * (AS_THE_FIRST if start.look == first.look else 1)
        ways = [
            (score + own - SKIPPED * skipped, series)
            for skipped in range(MAX_SKIPPED + 1)
            if start.number - 1 - skipped in best
            for score, series in [best[start.number - 1 - skipped]]
        ]
        score, series = max(ways, key=lambda way: way[0], default=(0, []))
        if series and score > best.get(start.number, (0.0,))[0]:
            best[start.number] = score, [*series, start]
    series = max(best.values(), key=lambda way: way[0])[1]
    while series[1:] and series[-1].score < ENTRY:  # only a later number shows that a scrap is a heading
        series.pop()
    return _with_far_siblings(series, others)


def _with_far_siblings(series: list[Start], others: Sequence[Start]) -> list[Start]:
    """An excerpt skips many numbers, but its outline has all its notes side by side."""
    first = series[0]
    if first.parent is None or any(one.parent != first.parent for one in series):
        return series
    for start in others:
        is_alike = (start.style, start.look, start.parent) == (first.style, first.look, first.parent)
        if is_alike and start.index > series[-1].index and series[-1].number < start.number < FIRST_LETTER:
            series.append(start)
    return series
