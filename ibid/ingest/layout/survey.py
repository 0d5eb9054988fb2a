"""What a document as a whole shows each of its paragraphs to be, before any is taken for a heading."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.ingest.layout.candidates import (
    MAX_LINES,
    TEXT_KINDS,
    is_cut_off,
    starts_paragraph,
)
from ibid.ingest.layout.clauses import Paragraph, find_clauses
from ibid.ingest.layout.contents import entries_among
from ibid.ingest.layout.numbering import is_list_item, number_of
from ibid.ingest.tables.patterns import CONTINUED
from ibid.text import has_han, join_lines

LETTERHEAD = 4  # pages that open with the same line
PARAGRAPH_LINES = 12  # that are enough to tell what a paragraph is

_NOTHING = re.compile(r"(?i)(?:none|not applicable|n/a)\.?")
_HANDLE = re.compile(r"[@#][^\W\d][\w.]+")
_ABSTRACT = re.compile(r"(?i)abstract\b")


@dataclass(slots=True, eq=False)
class Surveyed:
    draft: Draft
    start: int  # the index of its first line in the draft
    lines: list[Line]  # none for a table or a picture
    position: int  # among the paragraphs of its page
    goes_on: bool = False  # from the paragraph before it
    is_cut: bool = False  # the paragraph after it goes on from it
    starts_clause: bool = False
    is_no_heading: bool = False
    says_nothing: bool = False  # it is all that an item of a filing has to say
    text: str = ""


def survey(pages: list[DraftPage], contents: set[Draft]) -> dict[tuple[Draft, int], Surveyed]:
    """Every paragraph by where it starts, with what the document as a whole shows it to be."""
    paragraphs = [paragraph for page in pages for paragraph in _paragraphs_on(page, contents)]
    flow = [paragraph for paragraph in paragraphs if paragraph.draft.kind != "footnote"]
    for before, paragraph in pairwise(flow):
        if before.lines and paragraph.lines and before.draft is not paragraph.draft:
            paragraph.goes_on = is_cut_off(before.lines[-1], before.draft, paragraph.lines[0])
            before.is_cut = _runs_into(before.lines[-1], paragraph.lines[0])
        paragraph.says_nothing = before.text.lower().startswith("item ") and bool(_NOTHING.fullmatch(paragraph.text))

    for index in entries_among([paragraph.text for paragraph in paragraphs]):
        paragraphs[index].is_no_heading = True
    clauses = find_clauses(
        [
            Paragraph(p.text, p.lines[0].box[0]) if p.lines and not (p.is_no_heading or p.goes_on) else Paragraph("")
            for p in paragraphs
        ]
    )
    for index in clauses.starts:
        paragraphs[index].starts_clause = True
    questions = (paragraphs[index] for index in clauses.questions)
    for paragraph in (*questions, *_bylines(flow), *_letterheads(flow), *_labels(flow)):
        paragraph.is_no_heading = True
    return {(paragraph.draft, paragraph.start): paragraph for paragraph in paragraphs}


def _paragraphs_on(page: DraftPage, contents: set[Draft]) -> list[Surveyed]:
    found: list[Surveyed] = []
    for draft in (draft for draft in page.drafts if draft.kind != "furniture"):
        if draft.kind not in TEXT_KINDS or draft in contents:
            found.append(Surveyed(draft, 0, [], len(found)))
            continue
        for index, line in enumerate(draft.lines):
            if starts_paragraph(index, draft):
                found.append(Surveyed(draft, index, [], len(found)))
            found[-1].lines.append(line)
    for paragraph in found:
        paragraph.text = join_lines(line.text for line in paragraph.lines[:PARAGRAPH_LINES])
    return found


def _runs_into(above: Line, below: Line) -> bool:
    same_font = above.bold == below.bold and abs(above.size - below.size) < 0.5
    return same_font and bool(re.match("[a-z]{2,}[ ,.]", below.text)) and not is_list_item(below.text)


def _bylines(paragraphs: list[Surveyed]) -> list[Surveyed]:
    """Between a paper's title and its abstract stand its authors and their addresses."""
    first_page = [paragraph for paragraph in paragraphs if paragraph.draft.page == 1 and paragraph.lines]
    abstract = next((index for index, paragraph in enumerate(first_page) if _ABSTRACT.match(paragraph.text)), 0)
    head = first_page[:abstract]
    title_size = max((paragraph.lines[0].size for paragraph in head), default=0)
    return [paragraph for paragraph in head if paragraph.lines[0].size < title_size - 0.5]


def _labels(paragraphs: list[Surveyed]) -> Iterator[Surveyed]:
    """A heading is kept with its text. Callouts, handles and the heads of columns have none under them."""
    callouts: set[Surveyed] = set()
    for paragraph, after in reversed(list(pairwise(paragraphs))):
        if _HANDLE.fullmatch(paragraph.text):
            yield paragraph
        if not _may_be_label(paragraph) or after.draft.page != paragraph.draft.page or not _may_be_label(after):
            continue
        own, other = paragraph.lines[-1], after.lines[0]
        beside = other.box[0] > own.box[2]
        alike = abs(own.size - other.size) < 0.5 and own.bold == other.bold
        ends_column = beside and after.lines[-1].box[3] < paragraph.lines[0].box[1] - own.size
        over_callout = after in callouts and alike and 0 < other.box[1] - own.box[1] < 2 * own.size
        if beside and alike and abs(own.box[1] - other.box[1]) < own.size / 2:
            yield from (paragraph, after)
        elif ends_column or over_callout:
            callouts.add(paragraph)
    yield from callouts


def _may_be_label(paragraph: Surveyed) -> bool:
    is_short = 0 < len(paragraph.lines) <= MAX_LINES
    stands_out = paragraph.draft.kind == "title" or all(line.bold for line in paragraph.lines)
    return is_short and stands_out and not (number_of(paragraph.text) or has_han(paragraph.text))


def _letterheads(paragraphs: list[Surveyed]) -> Iterator[Surveyed]:
    """A company's name above each of its statements starts a section once at most."""
    heads = [
        p for p in paragraphs if p.position == 0 and p.text and not number_of(p.text) and not CONTINUED.search(p.text)
    ]
    counts, seen = Counter(head.text for head in heads), set()
    for head in heads:
        if counts[head.text] >= LETTERHEAD and head.text in seen:
            yield head
        seen.add(head.text)
