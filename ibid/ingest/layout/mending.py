"""Putting together what a layout has parted: a marker and its line, a paragraph, a sentence around a figure."""

import re
from dataclasses import replace
from itertools import pairwise

from ibid.document import union
from ibid.ingest.drafts import Draft, Line
from ibid.ingest.layout.lines import MARKER, MARKER_GAP
from ibid.ingest.layout.numbering import is_list_item
from ibid.ingest.layout.order import is_prose
from ibid.ingest.layout.paragraphs import FLUSH, LABEL_WIDTH, SINGLE_PITCH, SIZE_STEP
from ibid.ingest.layout.prose import FINISHED, is_cut_off, starts_mid_sentence
from ibid.ingest.tables.patterns import CAPTION, FIGURE_CAPTION, NOTE
from ibid.pdf.bidi import reads_right_to_left
from ibid.pdf.geometry import WORD_GAP, Word

CUT_GAP = 0.6  # ems between the pieces of one line
HEADING_PITCH = 1.35  # ems from line to line of one heading, at most
WRITTEN = ("text", "list", "title", "caption", "footnote")
_CREDIT = re.compile(r"(?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w.'’-]*, \w")


def with_lines_joined(drafts: list[Draft]) -> list[Draft]:
    """A bullet or number in the margin belongs to the line beside it, as does the start of a line that was cut."""
    joined: list[Draft] = []
    for draft in drafts:
        if joined and _begins_line_of(joined[-1], draft):
            last = joined.pop()
            joined += [replace(last, lines=last.lines[:-1])] if len(last.lines) > 1 else []
            joined.append(replace(draft, lines=[_one_line(last.lines[-1], draft.lines[0]), *draft.lines[1:]]))
        else:
            joined.append(draft)
    return joined


def with_paragraphs_joined(drafts: list[Draft], paragraphs: list[list[Word]]) -> list[Draft]:
    """A parser ends a block where its lines change in length, also in the middle of a sentence."""
    paragraph_of = {word: number for number, paragraph in enumerate(paragraphs) for word in paragraph}

    def goes_on(before: Draft, after: Draft) -> bool:
        if before.kind not in WRITTEN or after.kind not in WRITTEN:
            return False
        above, below = before.lines[-1], after.lines[0]
        if is_wrapped_heading(before.lines + after.lines):
            return True
        together = paragraph_of.get(above.words[-1], -1) == paragraph_of.get(below.words[0])
        if not together or below.box[1] <= above.box[1] or FINISHED.search(above.text[-4:]):
            return False
        full = above.box[2] - above.box[0] > LABEL_WIDTH * above.size and is_cut_off(before)
        alike = before.kind == after.kind or (len(before.lines) > 1 and above.bold and below.bold)
        return starts_mid_sentence(below.text) or (alike and (full or starts_mid_sentence(above.text)))

    joined: list[Draft] = []
    for draft in drafts:
        if joined and goes_on(joined[-1], draft):
            last = joined[-1]
            is_sentence = last.kind == "title" and not is_wrapped_heading(last.lines + draft.lines)
            joined[-1] = replace(last, kind=draft.kind if is_sentence else last.kind, lines=last.lines + draft.lines)
        else:
            joined.append(draft)
    return joined


def is_wrapped_heading(lines: list[Line]) -> bool:
    """The second line of a numbered heading starts under the first word of its title."""
    if len(lines) != 2 or len(lines[0].words) < 3 or not all(line.bold for line in lines):
        return False
    above, below = lines
    number, title = above.words[:2]
    next_line = above.box[1] < below.box[1] < above.box[1] + HEADING_PITCH * above.size
    numbered = number.text[0].isalnum() and bool(MARKER.fullmatch(number.text))
    hangs = numbered and abs(below.box[0] - title.x0) < FLUSH * above.size
    return next_line and hangs and abs(above.size - below.size) < 0.5 and not is_list_item(below.text)


def with_credits_as_text(drafts: list[Draft]) -> list[Draft]:
    """A parser takes a line of "Name, role" for a title. The next line, set alike, shows it to be one of a list."""
    marked = list(drafts)
    for index, (draft, after) in enumerate(pairwise(drafts)):
        if draft.kind == "title" and after.kind in WRITTEN:
            above, below = draft.lines[-1], after.lines[0]
            alike = not above.bold and not below.bold and above.size == below.size
            close = 0 < below.box[1] - above.box[1] < SINGLE_PITCH * below.size
            if alike and close and _CREDIT.match(above.text) and _CREDIT.match(below.text):
                marked[index] = replace(draft, kind="text")
    return marked


def with_sentences_whole(drafts: list[Draft]) -> list[Draft]:
    """Figures, tables and footnotes that stand between the halves of a sentence go after its paragraph."""
    ordered: list[Draft] = []
    open_at: int | None = None  # of the last paragraph, if its sentence is unfinished
    for draft in drafts:
        before = None if open_at is None else ordered[open_at]
        if before and open_at is not None and finishes(before, draft):
            open_at += 1
            ordered.insert(open_at, draft)
            open_at = open_at if is_cut_off(draft) else None
            continue
        ordered.append(draft)
        if not _stands_aside(draft, before):
            open_at = len(ordered) - 1 if _is_unfinished(draft) else None
    return ordered


def finishes(before: Draft, after: Draft) -> bool:
    """Whether one block takes up the sentence that the other leaves unfinished."""
    if after.kind not in ("text", "list") or not starts_mid_sentence(after.lines[0].text):
        return False
    sizes = before.lines[-1].size, after.lines[0].size
    return (
        _is_unfinished(before)
        and max(sizes) < SIZE_STEP * min(sizes)
        and (is_prose(after) or bool(FINISHED.search(after.lines[-1].text)))
    )


def _is_unfinished(draft: Draft) -> bool:
    if draft.kind not in ("text", "list") or not is_cut_off(draft):
        return False
    return draft.box[2] - draft.box[0] > LABEL_WIDTH * draft.lines[-1].size


def _stands_aside(draft: Draft, paragraph: Draft | None) -> bool:
    if draft.kind in ("table", "image", "caption", "footnote", "furniture"):
        return True
    first = draft.lines[0]
    if CAPTION.match(first.text) or FIGURE_CAPTION.match(first.text):
        return True
    if not paragraph:
        return False
    size = paragraph.lines[-1].size
    return first.size < 0.95 * size or (bool(NOTE.match(first.text)) and first.size < size)


def _begins_line_of(last: Draft, draft: Draft) -> bool:
    if not (last.lines and draft.lines) or "image" in (last.kind, draft.kind):
        return False
    start, line = last.lines[-1], draft.lines[0]
    gap = (line.box[0] - start.box[2]) / line.size
    level = start.box[1] < (line.box[1] + line.box[3]) / 2 < start.box[3]
    marker = len(last.lines) == 1 and MARKER.fullmatch(start.text)
    upright = not (start.words[0].turned or line.words[0].turned)
    return level and upright and -0.2 < gap < (MARKER_GAP if marker else CUT_GAP)


def _one_line(start: Line, rest: Line) -> Line:
    joint = " " if rest.box[0] - start.box[2] > WORD_GAP * rest.size else ""
    first, second = (rest, start) if reads_right_to_left(start.text + rest.text) else (start, rest)
    return replace(
        rest,
        raw=first.raw + joint + second.raw,
        text=first.text + joint + second.text,
        box=union([start.box, rest.box]),
        words=start.words + rest.words,
    )
