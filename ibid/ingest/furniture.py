"""Running headers, footers, page numbers and watermarks. What a parser calls so is checked over the whole document."""

import re
from collections import defaultdict
from dataclasses import replace

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.text import squeeze, weight

MARGIN = 0.14  # of the page's height
REPEATS = 4  # pages; a statement's title repeats on fewer
WATERMARK_SIZE = 22  # points
_PAGE_NUMBER = re.compile(r"(?:第|page|p\.)?[-·•|\[]*(?:(?:[a-z]|\d{1,2}|\d-\d)-)?(?:\d{1,4}|[ivxl]{1,6})[-·•|\]]*页?(?:[/,]?(?:of|共)?\d{1,4}页?)?")

Key = tuple[str, int]


def mark_furniture(pages: list[DraftPage]) -> None:
    seen: dict[Key, set[int]] = defaultdict(set)
    for page in pages:
        for draft in page.drafts:
            for line in draft.lines if draft.kind != "image" else ():
                seen[_key(line, draft)].add(page.page.page)

    def repeats(line: Line, draft: Draft) -> int:
        text, level = _key(line, draft)
        # Some documents put their footer right under the text, so that only the words repeat.
        reach = 100 if draft.kind == "furniture" and level > 30 else 1
        return len(set().union(*(seen.get((text, level + step), ()) for step in range(-reach, reach + 1))))

    few = max(2, min(REPEATS, len(pages) // 2))
    many = max(3, min(len(pages) // 2, 12))

    def is_running(line: Line, draft: Draft) -> bool:
        assert draft.frame
        in_margin = line.box[3] < MARGIN * draft.frame.height or line.box[1] > (1 - MARGIN) * draft.frame.height
        if _PAGE_NUMBER.fullmatch(squeeze(line.text)):
            return in_margin or draft.kind == "furniture" or draft is last
        if draft.kind == "furniture":
            return repeats(line, draft) >= few or (in_margin and len(pages) == 1)
        return in_margin and repeats(line, draft) >= many and not line.text.startswith(("√", "□", "☑", "☐"))

    for page in pages:
        body = sorted((d for d in page.drafts if not _is_slanted(d)), key=lambda draft: draft.box[1])
        last = body[-1] if body else None
        running: set[Draft] = {draft for draft in page.drafts if _is_slanted(draft)}
        # Peel from the top and from the bottom: nothing behind the first real content is furniture.
        for side, sign in ((body, 1), (sorted(body, key=lambda draft: -draft.box[3]), -1)):
            wall = float("inf")
            for draft in side:
                edge = sign * (draft.box[1] + draft.box[3]) / 2
                if edge < wall and draft.lines and draft.kind != "image" and all(is_running(line, draft) for line in draft.lines):
                    running.add(draft)
                elif draft.kind != "image" and (draft.kind != "furniture" or weight(draft.lines[0].text) > 12):
                    wall = min(wall, sign * draft.box[1 if sign > 0 else 3] + 8)
        for draft in body:
            stamped = draft.lines and all(line.size >= WATERMARK_SIZE and repeats(line, draft) >= max(many, 0.6 * len(pages)) for line in draft.lines)
            if stamped and draft.kind != "image":
                running.add(draft)
        page.drafts = [
            replace(draft, kind="furniture" if draft in running else "text") if draft in running or draft.kind == "furniture" else draft
            for draft in page.drafts
        ]


def _is_slanted(draft: Draft) -> bool:
    if draft.kind != "furniture" or len(draft.lines) != 1:
        return False
    line = draft.lines[0]
    return line.box[3] - line.box[1] > 1.8 * line.size


def _key(line: Line, draft: Draft) -> Key:
    assert draft.frame
    return re.sub(r"\d+", "#", squeeze(line.text[:120])), round(50 * (line.box[1] + line.box[3]) / draft.frame.height / 2 * 2)
