"""From printed lines to running text."""

import re
from collections import Counter
from itertools import pairwise

from ibid.ingest.drafts import Draft, Line
from ibid.ingest.layout.numbering import is_list_item
from ibid.text import is_wide, line_joint, weight
from ibid.text.numbers import repair_in_prose

SLACK = 2.2  # ems that a full line can leave free
MIN_COLUMN = 0.25  # of the page's width; the longest line of a narrower block need not be full
HYPHENATING = 0.04  # of a document's line ends; above it a hyphen there is the typesetter's
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
FINISHED = re.compile(r"[.!?:;。！？：；][\"'”’)）]*$")
# Markers, brands and addresses start with a small letter anywhere.
_NO_SENTENCE = re.compile(r"(?:[a-z]|[ivx]+)[.)]\s|o\s|[a-z]{1,2}[A-Z]|https?:|www\.|\S+@")


def starts_mid_sentence(text: str) -> bool:
    return text[:1].islower() and not is_list_item(text) and not _NO_SENTENCE.match(text)


def is_cut_off(draft: Draft) -> bool:
    """Whether its last line fills the measure and ends no sentence."""
    last = draft.lines[-1]
    return not FINISHED.search(last.text[-4:]) and last.box[2] > draft.box[2] - 6 * last.size


def ends_paragraph(above: Line, below: Line, draft: Draft) -> bool:
    """Whether the line stops although the next word would have fitted."""
    assert draft.frame
    if below.text[:1].islower() and not is_list_item(below.text):
        return False
    native = above.confidence is None
    if (native and abs(above.size / below.size - 1) > 0.12) or (below.bold > above.bold and above.text.endswith("。")):
        return True
    if draft.margin - draft.box[0] < MIN_COLUMN * draft.frame.width and len(draft.lines) <= 3:
        return True
    if above.text.endswith("。") and draft.box[2] - above.box[2] > 1.1 * above.size:
        return True
    first = below.text.split(" ", 1)[0]
    needed = 0 if not first or is_wide(first[0]) else min(len(first), 14) * 0.55 * below.size
    # A paragraph that is set narrower than its column shows its own margin by several lines that reach it.
    own = draft.box[2]
    margin = (
        own
        if sum(own - line.box[2] < 1.5 * line.size for line in draft.lines[:12]) >= 3 and weight(above.text) > 12
        else draft.margin
    )
    return margin - above.box[2] > needed + SLACK * above.size + 0.04 * (margin - own > 0) * (margin - draft.box[0])


def set_texts(drafts: list[Draft]) -> None:
    """Give each draft its raw and normalised text, and mark those that finish the previous page's sentence."""
    lines = [line.text for draft in drafts if draft.kind == "text" for line in draft.lines]
    vocabulary = Counter(_WORD.findall(" ".join(lines).lower()))
    hyphenating = sum(bool(re.search("[a-z]-$", text[-2:])) for text in lines) > HYPHENATING * len(lines)
    for draft in drafts:
        if draft.lines:
            draft.raw = "\n".join(line.raw for line in draft.lines)
            if not draft.text:
                _join(draft, vocabulary, hyphenating)
    body = [draft for draft in drafts if draft.kind not in ("furniture", "footnote")]
    for before, after in pairwise(body):
        if before.page and after.page == before.page + 1 and {before.kind, after.kind} <= {"text", "list"}:
            after.continues = before if _is_cut(before, after) else None


def _join(draft: Draft, vocabulary: Counter[str], hyphenating: bool) -> None:
    text, ends = draft.lines[0].text, []
    for above, below in pairwise(draft.lines):
        item = is_list_item(below.text) and FINISHED.search(above.text[-4:])
        if draft.kind in ("code", "image") or (draft.kind != "title" and (item or ends_paragraph(above, below, draft))):
            joint = "\n"
        else:
            joint = line_joint(above.text, below.text)
            head, tail = re.search(r"([A-Za-z]+)-$", above.text[-30:]), re.match("[a-z]+", below.text)
            if (
                head
                and tail
                and not vocabulary[f"{head[1]}-{tail[0]}".lower()]
                and (hyphenating or vocabulary[(head[1] + tail[0]).lower()])
            ):
                text = text[:-1]
            elif _splits_number(above.text, below.text):
                joint = ""
        ends.append(len(text))
        text += joint + below.text
    if draft.kind == "title" and draft.title:
        text = draft.title.text
    draft.text = repair_in_prose(text)
    draft.line_ends = [min(end, len(draft.text)) for end in ends] + [len(draft.text)]


def _splits_number(above: str, below: str) -> bool:
    """Chinese lines break anywhere, also inside a number."""
    head, tail = re.search(r"(?<=[^\x00-\x7f]) ?(\d[\d,.]*)$", above[-30:]), re.match(r"[\d,.]*\d", below)
    if not head or not tail:
        return False
    whole = r"\d{1,3}(?:,\d{3})*(?:\.\d+)?"
    return bool(re.fullmatch(whole, head[1] + tail[0])) and not (
        re.fullmatch(whole, head[1]) and re.fullmatch(whole, tail[0])
    )


def _is_cut(before: Draft, after: Draft) -> bool:
    assert before.frame
    if after.title or after.kind == "list" or not after.text or FINISHED.search(before.text[-4:]):
        return False
    last = before.lines[-1]
    full = last.box[2] > before.box[2] - 6 * last.size and last.box[2] - last.box[0] > MIN_COLUMN * before.frame.width
    return after.text[0].islower() or (full and weight(last.text) > 14)
