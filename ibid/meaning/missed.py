"""Items, articles and clauses that the parser took for text, known by the gap that they fill in the numbering."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace

from ibid.document import Block, Document, Section
from ibid.meaning.parts import Part
from ibid.meaning.references import Step, first_step
from ibid.text import shorten

MAX_TITLE = 100  # characters
# A sentence that cites a section goes on from its number: "Item 7 of this report", 第五条规定的.
_HEADING = re.compile(
    r"(?:(?i:item|article|art\.|section|§) ?\d+[A-Ca-c]?|\d\d?(?:\.\d\d?)+(?= *[A-Z][a-z]* [a-z]| *[^\x00-\x7f]{3}))"
    r"(?:[.:]? *$|[ .:–—-]*(?=[A-Z]|[^\x00-\x7f])(?![%亿万元倍个千百、，。）的中规]))"
    r"|第[一二三四五六七八九十百零\d]+[章节条](?: |$)"
)

_Series = tuple[str, tuple[str, ...]]  # the kind, and of 5.2.1 the 5.2
_Rank = tuple[int, str]


def with_missed_headings(document: Document, parts: list[Part]) -> list[Part]:
    """Each gets a part of its own, and ends the one before it. `parts` are in their order."""
    by_start = {part.start: part for part in parts}
    peers: dict[_Series, list[tuple[int, _Rank]]] = defaultdict(list)  # by where they start
    for part in parts:
        if place := _place(first_step(part.section.number or "")):
            peers[place[0]].append((part.start, place[1]))
    for index, block in enumerate(document.blocks):
        if index in by_start or not (own := _place_of(block)):
            continue
        series, rank = peers[own[0]], own[1]
        at = bisect_left(series, (index, rank))
        if not at or not _fills_a_gap(series[at - 1][1], rank, series[at][1] if at < len(series) else None):
            continue
        previous = by_start[series[at - 1][0]]
        level = previous.section.level
        later = (parts[i] for i in range(bisect_left(parts, index, key=lambda part: part.start), len(parts)))
        stop = next((part.start for part in later if part.section.level <= level), len(document.blocks))
        by_start[index] = Part(_section(block, level), document, index, stop)
        by_start[previous.start] = replace(previous, stop=min(previous.stop, index))
        series.insert(at, (index, rank))
    return list(by_start.values())


def _fills_a_gap(before: _Rank, own: _Rank, after: _Rank | None) -> bool:
    is_the_next = before < own and own[0] - before[0] <= 1
    return is_the_next and not (after and before < after <= own)


def _section(block: Block, level: int) -> Section:
    title = shorten(block.text.partition("\n")[0], MAX_TITLE)
    number = label[0].strip(" .:–—-") if (label := _HEADING.match(title)) else None
    return Section(id=block.id, title=title, number=number, level=level, block=block.id, page=block.page)


def _place_of(block: Block) -> tuple[_Series, _Rank] | None:
    is_like_one = (
        block.type == "text" and not block.continues and _HEADING.match(block.text[:MAX_TITLE].partition("\n")[0])
    )
    return _place(first_step(block.text)) if is_like_one else None


def _place(step: Step | None) -> tuple[_Series, _Rank] | None:
    if not step:
        return None
    *above, last = step.number.split(".")
    match = re.fullmatch(r"(\d+)(\D*)", last)
    return ((step.kind, tuple(above)), (int(match[1]), match[2])) if match else None
