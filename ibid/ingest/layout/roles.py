"""Titles and footnotes by their typesetting, where no parser says which they are."""

import re
from collections import Counter
from dataclasses import replace
from statistics import median

from ibid.ingest.drafts import Draft, Line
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
    """A short line alone above a paragraph needs no bold type to be a title, nor does one more above that."""
    titles: set[int] = set()
    for index in reversed(range(len(body) - 1)):
        draft, below, above = body[index], body[index + 1], body[index - 1] if index else None
        opens_text = _is_sentences(below) or (index + 1 in titles and index + 2 not in titles)
        if draft.kind == "text" and len(draft.lines) == 1 and opens_text and _stands_over(draft.lines[0], above, below):
            after_end = above is None or not above.lines or above.lines[-1].text.endswith(".") or above.lines[-1].bold
            if _reads_as_title(draft.lines[0].text, after_end=after_end):
                titles.add(index)
    return [replace(draft, kind="title") if index in titles else draft for index, draft in enumerate(body)]


def _is_sentences(draft: Draft) -> bool:
    return is_prose(draft) or (draft.kind == "text" and draft.lines[-1].text.endswith((".", ":")))


def _stands_over(line: Line, above: Draft | None, below: Draft) -> bool:
    """It is no nearer to what precedes it than to what follows, and in no smaller type."""
    under = below.box[1] - line.box[3]
    over = line.box[1] - above.box[3] if above else under
    near = 0 <= under < min(over + NEARER * line.size, TITLE_GAP * line.size)
    return near and over >= 0 and below.lines[0].size < line.size / SMALLER**2


def is_pictured_title(paragraph: list[Word], page: NativePage) -> bool:
    """What OCR read in strips of picture, on a page of real text, unless it is small print."""
    if paragraph[0].confidence is None or not (sizes := [w.size for w in page.words if w.confidence is None]):
        return False
    strips = [box for box in page.pictures if box[3] - box[1] <= MAX_STRIP]
    return paragraph[0].size > SMALLER * median(sizes) and any(paragraph[0].is_in(box) for box in strips)


def _reads_as_title(text: str, *, after_end: bool) -> bool:
    """Its words are capitalised, or they are few and follow the end of a sentence."""
    words = _LONG_WORD.findall(text)
    if not words or weight(text) > MAX_TITLE_WEIGHT or text.endswith((".", ",", ";", ":")) or ": " in text:
        return False
    capitalised = sum(word[0].isupper() for word in words) > CAPITALISED * len(words)
    return capitalised or (after_end and text[0].isupper() and weight(text) < MAX_TITLE_WEIGHT / 2)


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
