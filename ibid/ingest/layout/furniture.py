"""Running headers, footers, page numbers and watermarks. What a parser calls so is checked over the whole document."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.text import squeeze, weight

MARGIN = 0.14  # of the page's height
REPEATS = 4  # pages; a statement's title repeats on fewer
WATERMARK_SIZE = 22  # points
FOOT = -10  # stands for a height: some documents put their footer wherever the text ends
_PAGE_NUMBER = re.compile(
    r"(?:第|page|p\.)?[-·•|\[]*(?:(?:[a-z]|\d{1,2}|\d-\d)-)?(?:\d{1,4}|[ivxl]{1,6})[-·•|\]]*页?(?:[/,]?(?:of|共)?\d{1,4}页?)?"
)
_CONTENT = re.compile(r"^[√□☑☐]|[:：]$")  # the lines of a form repeat too


class _Repeats:
    """On how many pages a line stands at about the same height, whatever its numbers."""

    def __init__(self, pages: list[DraftPage]) -> None:
        self.few, self.many = max(2, min(REPEATS, len(pages) // 2)), max(3, min(len(pages) // 2, 12))
        self.pages = len(pages)
        self._seen: dict[tuple[str, int], set[int]] = defaultdict(set)
        for page in pages:
            foot = _foot(page)
            for draft in page.drafts:
                for line in draft.lines if draft.kind != "image" else ():
                    for height in (_height(line, draft), *([FOOT] if draft in foot else [])):
                        self._seen[_pattern(line), height].add(page.page.page)

    def at(self, line: Line, height: int) -> int:
        pattern = _pattern(line)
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


def _at_the_edges(page: DraftPage, repeats: _Repeats) -> Iterator[Draft]:
    """Peel from the top and from the bottom: nothing behind the first real content is furniture."""
    foot = _foot(page)

    def is_running(line: Line, draft: Draft) -> bool:
        height, suspected = _height(line, draft), draft.kind == "furniture"
        in_margin = not 100 * MARGIN < height < 100 * (1 - MARGIN)
        if _PAGE_NUMBER.fullmatch(squeeze(line.text)):
            return in_margin or suspected or draft in foot
        count = max(
            repeats.at(line, height) * (in_margin or suspected),
            repeats.at(line, FOOT) * (draft in foot and weight(line.text) < 14),
        )
        lone = suspected and in_margin and repeats.pages == 1
        return not _CONTENT.search(line.text) and (lone or count >= (repeats.few if suspected else repeats.many))

    body = [draft for draft in page.drafts if draft.kind != "image" and not _is_slanted(draft)]
    for sign, near in ((1, 1), (-1, 3)):
        wall = float("inf")
        for draft in sorted(body, key=lambda draft: sign * draft.box[near]):
            if sign * draft.box[near] < wall and draft.lines and all(is_running(line, draft) for line in draft.lines):
                yield draft
            elif draft.kind != "furniture" or weight(draft.lines[0].text) > 12:
                wall = min(wall, sign * draft.box[near] + 4)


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


def _height(line: Line, draft: Draft) -> int:
    """In hundredths of the page."""
    assert draft.frame
    return round(50 * (line.box[1] + line.box[3]) / draft.frame.height)
