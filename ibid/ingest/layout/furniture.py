"""Running headers, footers, page numbers and watermarks. What a parser calls so is checked over the whole document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.ingest.tables.patterns import Kind, kind_of
from ibid.text import squeeze, weight

MARGIN = 0.14  # of the page's height
APART = 0.8  # ems of white between a header and the body
REPEATS = 4  # pages; a statement's title repeats on fewer
MIN_UNAIDED = 3  # pages, for a line that no parser took for furniture
HEADING_SIZE = 1.15  # times the body's; a running header is smaller
RIM = 6  # hundredths of the page, where even a slide has no title
MAX_HEADER_WEIGHT = 30
MAX_PIECES = 16  # of a header or footer
WATERMARK_SIZE = 22  # points
FOOT = -10  # stands for a height: some documents put their footer wherever the text ends
_PAGE_NUMBER = re.compile(
    r"(?:第|page|p\.)?[-·•|\[]*(?:(?:[a-z]|\d{1,2}|\d-\d)-)?(?:\d{1,4}|[ivxl]{1,6})[-·•|\]]*页?"
    r"(?:(?:/|[/,]?(?:of|共))\d{1,4}页?)?"
)
_FIGURES = re.compile(r"[-−+($€£¥ ]*\d[\d,. ]*[)%]*")
_CONTENT = re.compile(r"^[√□☑☐]|[:：]$")  # the lines of a form repeat too


class _Repeats:
    """On how many pages a line stands at about the same height."""

    def __init__(self, pages: list[DraftPage]) -> None:
        self.few, self.many = max(2, min(REPEATS, len(pages) // 2)), max(3, min(len(pages) // 2, 12))
        self.pages = len(pages)
        self._seen: dict[tuple[str, int], set[int]] = defaultdict(set)
        self._suspected: set[tuple[str, int]] = set()
        sizes: Counter[int] = Counter()
        for page in pages:
            head, foot, number = _head(page), _foot(page), page.page.page
            for draft in page.drafts:
                for line in draft.lines if draft.kind != "image" else ():
                    sizes[round(line.size)] += len(line.text)
                    height = _height(line, draft)
                    if draft.kind == "furniture":
                        self._suspected.add((line.text, height))
                    at_edge = _in_margin(height) or draft in foot or draft is head
                    for pattern in (_pattern(line), *(_wordings(line, number) if at_edge else ())):
                        for place in (height, *([FOOT] if draft in foot else [])):
                            self._seen[pattern, place].add(number)
        self.body_size = max(sizes, key=sizes.__getitem__, default=0)

    def at(self, line: Line, height: int) -> int:
        """Whatever its numbers."""
        return self._count(_pattern(line), height)

    def is_suspected(self, line: Line, height: int) -> bool:
        """Whether a parser took it for furniture on any page. It need not have seen this one."""
        return any((line.text, height + step) in self._suspected for step in (-1, 0, 1))

    def verbatim(self, line: Line, height: int, page: int) -> int:
        """With the same numbers, but for one that counts the pages."""
        return max(self._count(wording, height) for wording in _wordings(line, page))

    def counts_up(self, line: Line, height: int, page: int) -> bool:
        return any(self._count(wording, height) > 1 for wording in _wordings(line, page)[1:])

    def _count(self, pattern: str, height: int) -> int:
        return len(set().union(*(self._seen.get((pattern, height + step), ()) for step in (-1, 0, 1))))


def mark_furniture(pages: list[DraftPage]) -> None:
    repeats = _Repeats(pages)
    for page in pages:
        running = {*_at_the_edges(page, repeats), *(draft for draft in page.drafts if _is_watermark(draft, repeats))}
        page.drafts = [
            replace(draft, kind="furniture")
            if draft in running
            else replace(draft, kind="text")
            if draft.kind == "furniture"
            else draft
            for draft in page.drafts
        ]


def set_apart(drafts: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    """The short blocks in the top and bottom margins of one page that white parts from its body."""

    def outermost(edges: dict[Draft, tuple[float, float]]) -> list[Draft]:
        """`edges` are each block's near and far distance from the page's edge."""
        ordered, reach = sorted(edges, key=edges.__getitem__), 0.0
        for index, (draft, following) in enumerate(pairwise(ordered)):
            assert draft.frame
            reach = max(reach, edges[draft][1])
            if not 0 < len(draft.lines) <= 2 or reach > MARGIN * draft.frame.height:
                break
            if edges[following][0] - reach > APART * draft.lines[0].size:
                return ordered[: index + 1]
        return []

    boxes = {draft: draft.box for draft in drafts if draft.kind != "image"}
    head = outermost({draft: (box[1], box[3]) for draft, box in boxes.items()})
    foot = outermost({d: (d.frame.height - box[3], d.frame.height - box[1]) for d, box in boxes.items() if d.frame})
    return head, foot


def _at_the_edges(page: DraftPage, repeats: _Repeats) -> Iterator[Draft]:
    """Peel from the top and from the bottom: nothing behind the first real content is furniture."""
    foot, number = _foot(page), page.page.page
    body = [draft for draft in page.drafts if draft.kind != "image" and not _is_slanted(draft)]
    apart = [draft for band in set_apart(body) for draft in band]

    def is_page_number(line: Line, draft: Draft) -> bool:
        """It counts up with the pages, or stands where no figure of a table or list does."""
        height = _height(line, draft)
        if not _is_numeral(line):
            return False
        if not (_in_margin(height) or draft.kind == "furniture" or draft in foot):  # a small book on large paper
            return draft is _head(page) and repeats.counts_up(line, height, number)
        places = (height, FOOT) if draft in foot else (height,)
        counts_up = any(repeats.counts_up(line, place, number) for place in places)
        return counts_up or _stands_alone(line, body)

    from_top = sorted(body, key=lambda draft: draft.box[1])
    outermost = {*from_top[:MAX_PIECES], *from_top[-MAX_PIECES:]}
    numbers = [line for draft in outermost for line in draft.lines if is_page_number(line, draft)]

    def is_running(line: Line, draft: Draft) -> bool:
        height = _height(line, draft)
        suspected = draft.kind == "furniture" or (bool(page.page.parser) and repeats.is_suspected(line, height))
        if line in numbers:
            return True
        if _CONTENT.search(line.text) or _FIGURES.fullmatch(line.text):
            return False
        no_title = line.size < HEADING_SIZE * repeats.body_size or not RIM < height < 100 - RIM
        if draft in apart and no_title:
            label = (
                len(draft.lines) == 1 and weight(line.text) < MAX_HEADER_WEIGHT and not line.text.endswith((".", "。"))
            )
            numbered = label and any(_are_level(line, other) for other in numbers)
            if numbered or repeats.verbatim(line, height, number) >= max(repeats.few, MIN_UNAIDED):
                return True
        count = max(
            repeats.at(line, height) * (_in_margin(height) or suspected),
            repeats.at(line, FOOT) * (draft in foot and weight(line.text) < 14),
        )
        return count >= (repeats.few if suspected else repeats.many)

    for sign, near in ((1, 1), (-1, 3)):
        wall = float("inf")
        for draft in sorted(body, key=lambda draft: sign * draft.box[near]):
            if sign * draft.box[near] < wall and draft.lines and all(is_running(line, draft) for line in draft.lines):
                yield draft
            elif draft.kind != "furniture" or weight(draft.lines[0].text) > 12:
                wall = min(wall, sign * draft.box[near] + 4)


def _is_numeral(line: Line) -> bool:
    short = len(line.text) < 40 and not re.search(r"\d \d", line.text)
    return short and bool(_PAGE_NUMBER.fullmatch(squeeze(line.text)))


def _stands_alone(line: Line, body: list[Draft]) -> bool:
    """No text is close above or under it, and in its row there is at most the number of a facing page."""
    if kind_of(line.text) is Kind.YEAR:
        return False
    others = [other for draft in body for other in draft.lines if other is not line]
    row = [other for other in others if _are_level(line, other)]
    figures = [other.text for other in row if _FIGURES.fullmatch(other.text)]
    facing = line.text.isdecimal() and figures in ([str(int(line.text) - 1)], [str(int(line.text) + 1)])
    if figures and not facing:
        return False
    _, top, _, bottom = line.box
    near = [other.box for other in others if not _are_level(line, other) and (row or _FIGURES.fullmatch(other.text))]
    near += [draft.box for draft in body if draft.grid and row]
    return all(max(box[1] - bottom, top - box[3]) > APART * line.size for box in near)


def _are_level(a: Line, b: Line) -> bool:
    return a.box[1] < (b.box[1] + b.box[3]) / 2 < a.box[3]


def _in_margin(height: int) -> bool:
    return not 100 * MARGIN < height < 100 * (1 - MARGIN)


def _head(page: DraftPage) -> Draft | None:
    return min(page.drafts, key=lambda draft: draft.box[1], default=None)


def _foot(page: DraftPage) -> list[Draft]:
    bottom = max((draft.box[3] for draft in page.drafts), default=0)
    return [draft for draft in page.drafts if draft.box[1] > bottom - 26]


def _is_watermark(draft: Draft, repeats: _Repeats) -> bool:
    often = max(repeats.many, 0.6 * repeats.pages)
    stamped = all(
        line.size >= WATERMARK_SIZE and repeats.at(line, _height(line, draft)) >= often for line in draft.lines
    )
    return _is_slanted(draft) or (stamped and bool(draft.lines) and draft.kind != "image")


def _is_slanted(draft: Draft) -> bool:
    return (
        draft.kind == "furniture" and len(draft.lines) == 1 and draft.box[3] - draft.box[1] > 1.8 * draft.lines[0].size
    )


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "#", squeeze(line.text[:120]))


def _wordings(line: Line, page: int) -> list[str]:
    """The line as it is, and with each of its numbers counted from the page's."""
    text = squeeze(line.text[:120])
    numbers = re.finditer(r"\d+", text)
    return [f"={text}", *(f"{text[: n.start()]}<{int(n[0]) - page}>{text[n.end() :]}" for n in numbers)]


def _height(line: Line, draft: Draft) -> int:
    """In hundredths of the page."""
    assert draft.frame
    return round(50 * (line.box[1] + line.box[3]) / draft.frame.height)
