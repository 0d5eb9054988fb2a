"""The menu down the side of a printed web page. Its entries look like headings, and head nothing."""

from dataclasses import replace

from ibid.ingest.drafts import Draft
from ibid.ingest.layout.order import LEVEL, is_prose
from ibid.text import has_han, weight

MAX_WIDTH = 0.3  # of the page, from its left edge
RIM = 0.04  # of the page's height, where a browser prints its header
MIN_ENTRIES = 10  # lines
MIN_PARAGRAPHS = 3  # beside them
MAX_ENTRY_WEIGHT = 9
MAX_PITCH = 2.8  # ems from entry to entry, on average
MAX_LEVEL = 0.5  # share of the entries that start level with a block beside them; more are labels of rows


def with_menu_apart(drafts: list[Draft]) -> list[Draft]:
    """Short lines close under each other in a narrow lane, beside prose, are one list before that prose."""
    menu = list(filter(_is_in_lane, drafts))
    edge = max((draft.box[2] for draft in menu), default=0)
    beside = [draft for draft in drafts if draft.box[0] > edge]
    lines = sorted((line for draft in menu for line in draft.lines), key=lambda line: line.box[1])
    if len(lines) < MIN_ENTRIES or sum(map(_is_paragraph, beside)) < MIN_PARAGRAPHS:
        return drafts
    top, bottom = lines[0].box[1], lines[-1].box[3]
    middle = (min(line.box[0] for line in lines) + edge) / 2
    others = [d for d in drafts if d not in menu and d.kind not in ("image", "furniture") and d.box[0] < middle]
    crossed = any(other.box[1] < bottom and other.box[3] > top for other in others)
    worded = all(weight(line.text) <= MAX_ENTRY_WEIGHT and not _is_no_entry(line.text) for line in lines)
    close = bottom - top < MAX_PITCH * sum(line.size for line in lines)
    level = sum(any(abs(other.box[1] - draft.box[1]) < LEVEL for other in beside) for draft in menu)
    if crossed or not (worded and close) or level > MAX_LEVEL * len(menu):
        return drafts
    entries = [replace(draft, kind="list") for draft in sorted(menu, key=lambda draft: draft.box[1])]
    return [*entries, *(draft for draft in drafts if draft not in menu)]


def _is_in_lane(draft: Draft) -> bool:
    """A parser takes a menu's first entries for the page's header."""
    assert draft.frame
    off_rim = RIM * draft.frame.height < draft.box[1] < (1 - 2 * RIM) * draft.frame.height
    written = draft.kind in ("text", "title", "list") or (draft.kind == "furniture" and off_rim)
    return written and draft.box[2] < MAX_WIDTH * draft.frame.width


def _is_paragraph(draft: Draft) -> bool:
    return is_prose(draft) and any("." in line.text for line in draft.lines)


def _is_no_entry(text: str) -> bool:
    """A sidebar of facts has figures, colons or sentences, and headings of its own."""
    return has_han(text) or text.endswith((".", ",", ":")) or text[-1:].isdigit()
