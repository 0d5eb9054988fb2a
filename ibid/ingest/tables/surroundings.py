"""What is printed around a table: its caption, the text that leads to it and its footnotes."""

import re
from dataclasses import dataclass
from itertools import takewhile
from math import inf

from ibid.ingest.drafts import Draft
from ibid.ingest.tables.patterns import CAPTION, FIGURE_CAPTION, NOTE, PERIOD, is_date
from ibid.ingest.tables.units import is_unit_line
from ibid.text import shorten, weight
from ibid.text.labels import built_in_labels

MAX_TITLE_LINES = 6
MAX_TITLE_WEIGHT = 40
MAX_DISTANCE = 60  # points between a table and a line about it
CAPTION_GAP = 25  # points
ABOVE_IS_USUAL = 3  # points by which a caption must be nearer to the table above it than to the one below
LEAD_LENGTH = 300
_NUMBERED_CAPTION = re.compile(r"(?i:table) [A-Z]?[.-]?\d+(?:[.-]\d+)*[a-z]?(?:\s?[:.|–—](?!\d)|\s[A-Z])")
_FORM_LINE = re.compile(r"[√□☑☐✓]\s*不?适用|编制单位|币种")


@dataclass(frozen=True, slots=True)
class Surroundings:
    caption: str | None
    text_before: str | None
    footnotes: list[str]


def surroundings(drafts: list[Draft], first: int, last: int) -> Surroundings:
    """`drafts[first]` and `drafts[last]` are the table's first and last fragment."""
    table = drafts[first]
    titles: list[tuple[str, Draft]] = []
    lead, below = None, table
    for draft in reversed(drafts[max(first - 4 * MAX_TITLE_LINES, 0) : first]):
        if draft.kind == "furniture" or _is_beside(draft, table):
            continue
        if draft.kind in ("table", "image") or len(titles) >= MAX_TITLE_LINES or _is_far(draft, below):
            break
        lines = draft.text.split("\n")
        while lines and _is_title_line(lines[-1]):
            # A full line of prose runs on into the title under it.
            before, stop, title = lines.pop().rpartition("。")
            titles.append((title or before + stop, draft))
            lines += [before + stop] if stop and title else []
        if lines:
            lead = "\n".join(lines)[-LEAD_LENGTH:]
        if lines or (draft.title and draft.title.number):
            break
        below = draft

    named = [
        (text, draft) for text, draft in titles if not (is_unit_line(text) or _FORM_LINE.match(text) or is_date(text))
    ]
    named = [(text, draft) for text, draft in named if not draft.title or text != draft.title.number] or named
    caption = next(
        (
            text
            for candidates in (
                (text for text, _ in named if CAPTION.match(text) or FIGURE_CAPTION.match(text)),
                (text for text, _ in named if built_in_labels().of_title(text)),
                (text for text, draft in named if draft.kind in ("title", "caption")),
                (text for text, _ in named),
            )
            for text in candidates
        ),
        None,
    )
    caption = _numbered_caption(drafts, first, last) or caption
    return Surroundings(_with_period(caption, [text for text, _ in titles]), lead, _footnotes(drafts, last))


def _numbered_caption(drafts: list[Draft], first: int, last: int) -> str | None:
    """A paragraph such as "Table 2: …" right above or under the table."""
    found = []
    for edge, step in ((first, -1), (last, 1)):
        if not _is_captioned(drafts, edge, step):
            continue
        if not _is_captioned(drafts, edge + 2 * step, -step) or _side_taken(drafts, edge + step) == -step:
            lines = takewhile(lambda line: not is_unit_line(line), drafts[edge + step].text.split("\n"))
            found.append(shorten(" ".join(lines), LEAD_LENGTH))
    return next(filter(None, found), None)


def _is_captioned(drafts: list[Draft], table: int, step: int) -> bool:
    """Whether there is a table at that index, with a numbered caption right above (-1) or under it (1)."""
    if not (0 <= table < len(drafts) and 0 <= table + step < len(drafts) and drafts[table].grid):
        return False
    caption = drafts[table + step]
    return (
        not caption.grid and bool(_NUMBERED_CAPTION.match(caption.text)) and _gap(caption, drafts[table]) < CAPTION_GAP
    )


def _side_taken(drafts: list[Draft], caption: int) -> int:
    """Whose a caption between two tables is: the one's that has no other, or else the nearer one's."""
    ends_in_caption = _is_captioned(drafts, caption + 1, 1) and not _is_captioned(drafts, caption + 3, -1)
    if ends_in_caption and not _is_captioned(drafts, caption - 1, -1):
        return -1
    up, down = (_gap(drafts[caption], drafts[caption + step]) for step in (-1, 1))
    return -1 if up + ABOVE_IS_USUAL <= down else 1


def _gap(a: Draft, b: Draft) -> float:
    """The white between two blocks of one column."""
    if a.frame is None or a.page != b.page or a.box[2] < b.box[0] or b.box[2] < a.box[0]:
        return inf
    return max(a.box[1] - b.box[3], b.box[1] - a.box[3])


def _with_period(caption: str | None, titles: list[str]) -> str | None:
    """A quarter's table and the year's often differ only in such a line."""
    nearer = titles[: titles.index(caption)] if caption in titles else titles
    next_above = titles[len(nearer) + 1 : len(nearer) + 2]
    period = next((text for text in (*nearer, *next_above) if PERIOD.search(text) and is_date(text)), None)
    return f"{caption}, {period}" if caption and period and not caption.endswith(period) else caption or period


def _is_title_line(text: str) -> bool:
    if text.endswith(
        (":", "：")
    ):  # a few capitalised words are a title, and more are a sentence that leads to the table
        return (
            weight(text) < 12
            and text.isascii()
            and sum(word[0].isupper() for word in text.split()) > len(text.split()) / 2
        )
    sentence = text.endswith(("。", "；", ";")) or re.search(r"[a-z)]\.$", text.removesuffix("Inc."))
    return is_unit_line(text) or (weight(text) <= MAX_TITLE_WEIGHT and not sentence)


def _is_beside(draft: Draft, table: Draft) -> bool:
    if table.frame is None or draft.page != table.page:
        return False
    apart = draft.box[2] < table.box[0] or draft.box[0] > table.box[2]
    narrow = table.box[2] - table.box[0] < 0.6 * table.frame.width
    return draft.box[1] > table.box[1] + 5 or (apart and narrow)


def _is_far(above: Draft, below: Draft) -> bool:
    if above.frame is None:
        return False
    return (
        below.box[1] - above.box[3] > MAX_DISTANCE
        if above.page == below.page
        else below.box[1] > 0.2 * above.frame.height
    )


def _footnotes(drafts: list[Draft], last: int) -> list[str]:
    notes, above = [], drafts[last]
    for draft in drafts[last + 1 : last + 20]:
        if (
            draft.page != above.page
            or draft.kind not in ("text", "list", "footnote")
            or draft.title
            or _is_far(above, draft)
        ):
            break
        if not (NOTE.match(draft.text) or draft.kind == "footnote"):
            break
        notes.append(draft.text)
        above = draft
    return notes
