"""A text's headings, paragraphs, bullets and tables, as Markdown or plain typing shows them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ibid.text import weight

Span = tuple[int, int]

TITLE_WEIGHT = 14  # about as many tokens; a longer line is no title
# Levels below Markdown's six, for what heads the text after it without being marked as a heading.
TYPED_TITLE, LEAD_IN, BULLET = 7, 8, 9

_HEADING = re.compile(r" {0,3}(#{1,6}) +")
_MARKER = re.compile(
    r"(?P<indent>[ \t>]*)(?:[-*+] +|[•·▪◦●■–] *|\(?(?:\d{1,2}|[a-h]|[ivx]{1,3})[.)] +"
    r"|[(（]?\d{1,2}[)）、]|\d{1,2}\.(?=[^\d\x00-\x7f]))"
)
_NUMBERING = re.compile(
    r"\**(?:[一二三四五六七八九十]{1,3}、|[(（][一二三四五六七八九十]{1,3}[)）]"
    r"|\d{1,2}(?:\.\d{1,2})*[.、]? +(?![a-z])|\d{1,2}(?:\.\d{1,2})+(?=[^\x00-\x7f])(?![万亿元])|\d{1,2}[.、](?!\d))"
)
_RULER = re.compile(r"[ |:]*[-=_*][-=_*|: +]*")
_FENCE = re.compile(r" *(?:```|~~~)")
_CELL_EDGE = re.compile(r"(?<!\\)\||\t")
_VALUE = re.compile(r"[:：].*\d|[$€£¥%]|\d ?[万亿]")
_SENTENCE_ENDS = tuple(".。!！?？;；,，")


@dataclass(frozen=True, slots=True)
class Passage:
    span: Span
    level: int | None = None  # where it heads what follows, down to the next passage of that level or above
    depth: int | None = None  # of a bullet, which ends the reach of the bullets before it


@dataclass(frozen=True, slots=True)
class Grid:
    rows: list[list[Span]]  # the header first


def blocks_of(text: str) -> Iterator[Passage | Grid]:
    lines = list(_lines(text))
    at = 0
    while at < len(lines):
        block: Passage | Grid | None
        if _is_row(text, lines, at):
            block, at = _grid(text, lines, at)
        else:
            block, at = _passage(text, lines, at)
        if block:
            yield block


def _lines(text: str) -> Iterator[Span]:
    """Code is left out, as an empty line."""
    in_code = False
    for line in re.finditer(r"(?m)^.*$", text):
        is_fence = bool(_FENCE.match(line[0]))
        yield line.start(), line.start() + (0 if in_code or is_fence else len(line[0].rstrip()))
        in_code ^= is_fence


def _is_row(text: str, lines: list[Span], at: int) -> bool:
    def has_cells(index: int) -> bool:
        return 0 <= index < len(lines) and bool(_CELL_EDGE.search(text[slice(*lines[index])].lstrip("\t")))

    return has_cells(at) and (has_cells(at + 1) or has_cells(at - 1))


def _grid(text: str, lines: list[Span], at: int) -> tuple[Grid | None, int]:
    rows = []
    while at < len(lines) and _is_row(text, lines, at):
        start, stop = lines[at]
        line = text[start:stop]
        if not _RULER.fullmatch(line):
            edges = [start - 1, *(edge.start() for edge in _CELL_EDGE.finditer(text, start, stop)), stop]
            cells = [(left + 1, right) for left, right in pairwise(edges)]
            rows.append(cells[line.lstrip().startswith("|") : len(cells) - line.endswith("|")] or cells[:1])
        at += 1
    return Grid(rows) if rows else None, at


def _passage(text: str, lines: list[Span], at: int) -> tuple[Passage | None, int]:
    start, stop = lines[at]
    line = text[start:stop]
    if not line or _RULER.fullmatch(line):
        return None, at + 1
    if heading := _HEADING.match(line):
        return _title(text, start + heading.end(), stop, len(heading[1])), at + 1
    marker = _MARKER.match(line)
    if not marker and _is_title(line) and not (at + 1 < len(lines) and text[slice(*lines[at + 1])][:1].islower()):
        return _title(text, start, stop, TYPED_TITLE), at + 1
    while at + 1 < len(lines) and _runs_on(text, lines, at):
        at += 1
    stop = lines[at][1]
    if marker:
        level = BULLET + len(marker["indent"].expandtabs(4))
        return Passage((start + marker.end(), stop), level, depth=level), at + 1
    passage = Passage((start + len(line) - len(line.lstrip("> ")), stop))
    return replace(passage, level=LEAD_IN) if _leads_in(text[start:stop]) else passage, at + 1


def _title(text: str, start: int, stop: int, level: int) -> Passage:
    numbering = _NUMBERING.match(text, start, stop)
    return Passage((numbering.end() if numbering else start, stop), level)


def _is_title(line: str) -> bool:
    is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
    is_short = weight(line) <= TITLE_WEIGHT and not line.endswith(_SENTENCE_ENDS) and not _VALUE.search(line)
    return is_bold or (is_short and not _leads_in(line) and line.count("(") <= line.count(")"))


def _leads_in(text: str) -> bool:
    return text.rstrip("* ").endswith((":", "：")) and text.count("(") <= text.count(")")


def _runs_on(text: str, lines: list[Span], at: int) -> bool:
    """Whether the next line is more of the same paragraph, as in text that is wrapped at a margin."""
    line, following = text[slice(*lines[at])], text[slice(*lines[at + 1])]
    opens_a_block = any(pattern.match(following) for pattern in (_HEADING, _MARKER)) or _is_row(text, lines, at + 1)
    if not following or opens_a_block or _RULER.fullmatch(following) or _leads_in(line):
        return False
    if line.count("(") > line.count(")"):
        return True
    is_a_label = re.match(r"[^:：.。,，]{1,40}[:：]", following) and not following[0].islower()
    return not is_a_label and (following.lstrip()[0].islower() or weight(line) > TITLE_WEIGHT)
