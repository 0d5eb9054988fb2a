"""Tables of contents, whose entries look just like the headings that they list."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ibid.ingest.drafts import Draft, DraftPage
from ibid.ingest.layout.numbering import Number, Rank, number_of
from ibid.text import squeeze, weight

MIN_ENTRIES, MIN_MAJOR_ENTRIES = 5, 6  # on a page
ENTRY_SHARE, TITLED_ENTRY_SHARE = 0.6, 0.25  # of a page's lines
MIN_STACK = 3  # entries of one scheme, where they have no page numbers
MAX_ENTRY_WEIGHT = 30

_TITLE = re.compile(
    r"目[录次]|(?:tableof)?contents|index|(?:图表|正文)目录|inhalt(?:sverzeichnis|sübersicht)?|sommaire"
)
_ENTRY = re.compile(r"(?:[.·…] ?){3,}\s*[\dIVXⅠ-Ⅻ]*$|\D \d{1,3}$|^\d{1,3}$")
_PAGE_NUMBER = re.compile(r"[.·…\d]+$")


def contents_on(page: DraftPage) -> list[Draft]:
    """The drafts of a table of contents with page numbers. Prose may come before it, and go on after it."""
    drafts = [draft for draft in page.drafts if draft.kind not in ("furniture", "image")]
    if not _is_contents(drafts):
        return []
    entries = [index for index, draft in enumerate(drafts) if any(map(_is_entry, _texts(draft)))]
    prose = [index for index, draft in enumerate(drafts) if _is_prose(draft)]
    start = max((index + 1 for index in prose if index < entries[0]), default=0)
    titles = [index for index in range(start, entries[0]) if _is_titled(_texts(drafts[index]))]
    start = titles[0] if start and titles else start
    stop = entries[-1] + 1 if prose and prose[-1] > entries[-1] else len(drafts)
    return drafts[start:stop]


def entries_among(paragraphs: Sequence[str]) -> set[int]:
    """The places of numbered titles that stand in a stack with no text between them, and come again further on."""
    numbers = [number_of(text) for text in paragraphs]
    last_seen = {_identity(number): index for index, number in enumerate(numbers) if number}

    def is_title(index: int) -> bool:
        text, number = paragraphs[index], numbers[index]
        if not number or number.is_cited or text.endswith("。"):
            return False
        return weight(text[:200].rstrip(". …0123456789")) < MAX_ENTRY_WEIGHT

    entries: set[int] = set()
    for are_titles, group in groupby(range(len(paragraphs)), is_title):
        stack = [(index, number) for index in group if are_titles and (number := numbers[index])]
        # The text itself may start right below, with the first entry's heading.
        again = [index for index, number in stack[1:] if _identity(number) == _identity(stack[0][1])]
        end = again[0] if again else len(paragraphs)
        listed = [(i, number) for i, number in stack if i < end and last_seen[_identity(number)] > i]
        if max(Counter(number.scheme for _, number in listed).values(), default=0) >= MIN_STACK:
            entries |= {index for index, _ in listed}
    return entries


def _identity(number: Number) -> object:
    """An article's title may stand under its number. Bare numbers come again in every list, so their words count."""
    words = "" if number.rank <= Rank.ARTICLE else _PAGE_NUMBER.sub("", squeeze(number.rest[:100]))
    return number.scheme, number.path, words


def _is_contents(drafts: list[Draft]) -> bool:
    lines = [line.text for draft in drafts for line in draft.lines]
    lines += [row[-1].text for draft in drafts if draft.grid for row in draft.grid.rows]
    entries = sum(map(_is_entry, lines))
    majors = sum(bool((number := number_of(text)) and number.is_major) for text in lines)
    if majors >= MIN_MAJOR_ENTRIES and entries >= ENTRY_SHARE * majors:
        return True
    if _is_titled(lines[:8]):
        return entries >= MIN_ENTRIES and entries > TITLED_ENTRY_SHARE * len(lines)
    has_leaders = any("…" in text or "...." in text for text in lines)
    return has_leaders and entries >= MIN_ENTRIES and entries > ENTRY_SHARE * len(lines)


def _texts(draft: Draft) -> list[str]:
    return [row[-1].text for row in draft.grid.rows] if draft.grid else [line.text for line in draft.lines]


def _is_titled(lines: list[str]) -> bool:
    return any(_TITLE.fullmatch(squeeze(text)) for text in lines)


def _is_entry(text: str) -> bool:
    # "Article 5" ends in a number, but not in that of a page.
    number = number_of(text)
    return bool(_ENTRY.search(text[-40:])) and not (number and number.rank <= Rank.NOTE and not number.rest)


def _is_prose(draft: Draft) -> bool:
    lines = [line.text for line in draft.lines]
    is_long = sum(map(weight, lines)) > MAX_ENTRY_WEIGHT
    return is_long and lines[-1].endswith((".", "。")) and not any(map(_is_entry, lines))
