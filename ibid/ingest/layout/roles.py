"""Titles and footnotes by their typesetting, where no parser says which they are."""

import re
from collections import Counter
from dataclasses import replace
from statistics import median

from ibid.ingest.drafts import Draft
from ibid.ingest.layout.health import MAX_STRIP
from ibid.ingest.layout.order import is_prose
from ibid.pdf.geometry import Word
from ibid.pdf.page import NativePage
from ibid.text import weight

SMALLER = 0.93  # times the body's size
LOWER_PART = 0.5  # of the page's height, from which footnotes may start
TITLE_GAP = 2.5  # ems of white under a title, at most
NEARER = 0.4  # ems by which that may exceed the white above it
MAX_TITLE_WEIGHT = 26
CAPITALISED = 0.7  # of a title's longer words
_LONG_WORD = re.compile(r"[^\W\d]{4,}")
_MARK = re.compile(r"[⁰¹²³⁴-⁹*†‡①-⑳]|\d{1,3} ?[^\W\d]")


def with_titles(body: list[Draft]) -> list[Draft]:
    """A line of capitalised words, alone above a paragraph or another such line, needs no bold type to be a title."""
    marked = list(body)
    for index in reversed(range(len(body) - 1)):
        draft, below = body[index], marked[index + 1]
        if draft.kind != "text" or len(draft.lines) > 1 or not (is_prose(below) or below.kind == "title"):
            continue
        line = draft.lines[0]
        under = below.box[1] - line.box[3]
        over = line.box[1] - body[index - 1].box[3] if index else under
        heads = 0 <= under < min(over + NEARER * line.size, TITLE_GAP * line.size)
        if heads and over >= 0 and below.lines[0].size < line.size / SMALLER**2 and _is_capitalised(line.text):
            marked[index] = replace(draft, kind="title")
    return marked


def is_pictured_title(paragraph: list[Word], page: NativePage) -> bool:
    """What OCR read in strips of picture, on a page of real text, unless it is small print."""
    if paragraph[0].confidence is None or not (sizes := [w.size for w in page.words if w.confidence is None]):
        return False
    strips = [box for box in page.pictures if box[3] - box[1] <= MAX_STRIP]
    return paragraph[0].size > SMALLER * median(sizes) and any(paragraph[0].is_in(box) for box in strips)


def _is_capitalised(text: str) -> bool:
    words = _LONG_WORD.findall(text)
    short = weight(text) < MAX_TITLE_WEIGHT and not text.endswith((".", ",", ";", ":")) and ": " not in text
    return short and bool(words) and sum(word[0].isupper() for word in words) > CAPITALISED * len(words)


def with_footnotes(body: list[Draft]) -> list[Draft]:
    """They are marked, in smaller type than the body, and under all of it in their column."""
    sizes: Counter[float] = Counter()
    for line in (line for draft in body if draft.kind == "text" for line in draft.lines):
        sizes[round(line.size, 1)] += len(line.text)
    # Long notes can outweigh the text that they belong to.
    usual = max((size for size, count in sizes.items() if 4 * count > sizes.total()), default=0)
    small = {draft for draft in body if draft.kind in ("text", "footnote") and draft.lines[0].size < SMALLER * usual}
    above = [draft.box for draft in body if draft not in small and draft.kind != "furniture"]

    def is_at_foot(draft: Draft) -> bool:
        assert draft.frame
        x0, top, x1, _ = draft.box
        lowest = not any(box[1] > top and box[0] < x1 and x0 < box[2] for box in above)
        return lowest and top > LOWER_PART * draft.frame.height

    marked: list[Draft] = []
    for draft in body:
        goes_on = bool(marked) and marked[-1].kind == "footnote"
        is_note = draft in small and (goes_on or _MARK.match(draft.lines[0].text)) and is_at_foot(draft)
        marked.append(replace(draft, kind="footnote") if is_note else draft)
    return marked
