"""What is printed only because a document has pages, and so changes with its page breaks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median

from ibid.document import Block
from ibid.meaning.flow import in_reading_order
from ibid.text import squeeze

MIN_PAGES = 3  # on which a running header stands
MAX_HEADER = 120  # characters
SAME_HEIGHT = 0.02  # of the page
MANY_PAGES = 6  # on which one stands that the parser did not know
EDGE_SHARE = 0.9
MAX_PAGE_STEP = 2
MIN_PAGE = 1000  # characters
MIN_ENTRIES = 4  # of a table of contents
ENTRY_SHARE = 0.3  # of its lines, which end in a page number

_CONTENTS = re.compile(r"目[录次]|(?:tableof)?contents|index.{0,40}")
_LEADER = re.compile(r"(?:[.·…] ?){4,}")
_PAGE_NUMBER = re.compile(r"(?<![\d,$])(?<!\d\.)\d{1,3}$")
_AT_AN_END = re.compile(r"^\d{1,3}(?= |$)|(?<=[ -])\d{1,3}$")
_CONTINUED = re.compile(r"(?i)[(（]\s*(?:continued|cont['’]d|续)\s*[)）]$|[-–—]\s*continued$")


def without_pagination(blocks: Sequence[Block]) -> list[Block]:
    """In reading order, without headers, footers, tables of contents, and headings that a new page repeats."""
    body = [block for block in blocks if block.type != "furniture"]
    running = (*_stray_headers(blocks), *_repeated_at_edges(body), *_numbered_footers(body))
    left_out = {block.id for block in (*running, *_contents(body), *filter(_is_repeated, body))}
    return [block for block in in_reading_order(body) if block.id not in left_out]


def _is_repeated(block: Block) -> bool:
    return not block.table and len(block.text) <= MAX_HEADER and bool(_CONTINUED.search(block.text))


def _stray_headers(blocks: Sequence[Block]) -> Iterator[Block]:
    """What the parser took for text on one page, and for a running header at that height on others."""

    def look(block: Block) -> tuple[str, int]:
        return re.sub(r"\d+", "0", squeeze(block.text)), round(block.bbox[1] / SAME_HEIGHT) if block.bbox else -1

    running = Counter(look(block) for block in blocks if block.type == "furniture" and block.bbox)
    for _, group in groupby((block for block in blocks if block.type != "furniture"), lambda block: block.page):
        own = list(group)
        for block in (own[0], own[-1]):
            if block.type == "text" and len(block.text) <= MAX_HEADER and running[look(block)] >= MIN_PAGES:
                yield block


def _repeated_at_edges(blocks: Sequence[Block]) -> Iterator[Block]:
    """A sentence that opens or ends many pages, at any height, and stands nowhere else."""
    pages = [list(group) for _, group in groupby(blocks, lambda block: block.page)]
    edges = {block.id: block for own in pages for block in (own[0], own[-1]) if block.type == "text"}
    at_edges, anywhere = Counter(block.text for block in edges.values()), Counter(block.text for block in blocks)
    for block in edges.values():
        if len(block.text) <= MAX_HEADER and at_edges[block.text] >= max(MANY_PAGES, EDGE_SHARE * anywhere[block.text]):
            yield block


def _numbered_footers(blocks: Sequence[Block]) -> Iterator[Block]:
    """One line with a number that counts up, a page's worth of text apart, as HTML made for printing has."""
    alike: dict[str, list[tuple[Block, int, int]]] = defaultdict(list)  # with its number, and where it stands
    for block, at in zip(blocks, accumulate(len(block.text) for block in blocks), strict=True):
        is_a_line = block.type != "heading" and len(block.text) <= MAX_HEADER
        if is_a_line and (number := _AT_AN_END.search(text := block.text.strip(" |"))):
            alike[squeeze(text[: number.start()] + text[number.end() :])].append((block, int(number[0]), at))
    for own in alike.values():
        steps = [(a, b) for a, b in pairwise(own) if 0 < b[1] - a[1] <= MAX_PAGE_STEP]
        if len(steps) >= MANY_PAGES and median(b[2] - a[2] for a, b in steps) >= MIN_PAGE:
            yield from (block for step in steps for block, _, _ in step)


def _contents(blocks: Sequence[Block]) -> Iterator[Block]:
    """The parser gives one as lists."""
    before = ""
    for is_list, group in groupby(blocks, lambda block: block.type == "list"):
        run = list(group)
        if is_list and _is_contents([line for block in run for line in block.text.split("\n")], before):
            yield from run
        before = run[-1].text[:MAX_HEADER]


def _is_contents(lines: list[str], before: str) -> bool:
    pages = [int(match[0]) for line in lines if (match := _PAGE_NUMBER.search(line[-8:]))]
    if len(pages) < max(MIN_ENTRIES, ENTRY_SHARE * len(lines)):
        return False
    is_titled = any(_CONTENTS.fullmatch(squeeze(line)) for line in [before, *lines[:3]])
    rises = sum(first <= second for first, second in pairwise(pages)) >= 0.8 * (len(pages) - 1)
    return rises and (is_titled or sum(bool(_LEADER.search(line)) for line in lines) >= MIN_ENTRIES)
