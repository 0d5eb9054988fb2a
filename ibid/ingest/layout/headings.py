"""Cuts a document's drafts at their headings, and gives each heading its place in the outline."""

from dataclasses import dataclass, replace

from ibid.ingest.drafts import Draft, DraftPage
from ibid.ingest.layout.candidates import (
    TEXT_KINDS,
    Fonts,
    candidate_at,
    fonts_of,
    starts_paragraph,
    usual_size,
)
from ibid.ingest.layout.contents import contents_on
from ibid.ingest.layout.numbering import Rank, is_list_item, number_of
from ibid.ingest.layout.outline import Heading, Outline
from ibid.ingest.layout.survey import Surveyed, survey
from ibid.ingest.layout.titles import Place, heading_of
from ibid.ingest.tables.patterns import CONTINUED
from ibid.text import squeeze

OPENING = 3  # paragraphs at the head of a page


@dataclass
class _Page:
    """What the lines of one page are held against."""

    fonts: Fonts
    bookmarks: dict[str, int]
    text: str
    paragraphs: dict[tuple[Draft, int], Surveyed]


def find_headings(pages: list[DraftPage], bookmarks: list[tuple[int, int, str]]) -> None:
    """Cut each page's drafts at headings and list items, and give every draft that starts a section its title."""
    body_size = usual_size(draft for page in pages for draft in page.drafts)
    contents = {draft for page in pages for draft in contents_on(page)}
    for page in pages:
        page.drafts = _with_bare_numbers_joined(_with_exhibit_number(page.drafts), contents)
    paragraphs = survey(pages, contents)
    outline = Outline()
    for page in pages:
        context = _Page(
            fonts_of(page.drafts, body_size),
            {squeeze(title): level for level, number, title in bookmarks if number == page.page.page},
            " ".join(line.text for draft in page.drafts for line in draft.lines),
            paragraphs,
        )
        parts = []
        for draft in page.drafts:
            if draft in contents:
                outline.close_front_matter()
                parts.append(replace(draft, kind="list") if draft.kind in ("title", "text") else draft)
            else:
                parts += _cut(draft, context, outline) if draft.kind in TEXT_KINDS else [draft]
        page.drafts = parts
        if page.page.page == 1 and len(pages) > 1:
            outline.close_front_matter()


def _with_exhibit_number(drafts: list[Draft]) -> list[Draft]:
    """Every exhibit has its number in the same corner, which makes it look like a running header."""

    def is_exhibit(draft: Draft) -> bool:
        number = number_of(draft.lines[0].text) if draft.kind == "furniture" and len(draft.lines) == 1 else None
        return number is not None and number.rank == Rank.EXHIBIT

    return [replace(draft, kind="text") if is_exhibit(draft) else draft for draft in drafts]


def _with_bare_numbers_joined(drafts: list[Draft], contents: set[Draft]) -> list[Draft]:
    """A standard prints a term's number on a line of its own above the term, and a law does so with an article's."""
    joined: list[Draft] = []
    for draft in drafts:
        if joined and contents.isdisjoint((joined[-1], draft)) and _is_number_of(joined[-1], draft):
            joined[-1] = replace(joined[-1], lines=joined[-1].lines + draft.lines)
        else:
            joined.append(draft)
    return joined


def _is_number_of(above: Draft, below: Draft) -> bool:
    number = number_of(above.lines[-1].text) if {above.kind, below.kind} <= {"text", "title"} else None
    if not number or number.rest:
        return False
    if number.scheme in ("dotted", "item", "chapter"):
        return True
    if not starts_paragraph(len(above.lines) - 1, above):
        return False
    first = below.lines[0]
    may_be_title = (len(below.lines) == 1 or first.bold) and not number_of(first.text)
    return number.rank in (Rank.ARTICLE, Rank.NOTE) and may_be_title


def _cut(draft: Draft, page: _Page, outline: Outline) -> list[Draft]:
    parts: list[Draft] = []
    lines, index, part_is_open = draft.lines, 0, False
    while index < len(lines):
        paragraph = page.paragraphs.get((draft, index))
        is_fresh = paragraph is not None or not part_is_open
        heading, length = (is_fresh and _heading_at(index, draft, page, outline)) or (None, 0)
        own = lines[index : index + (length or 1)]
        is_repeat = heading is not None and length > 0 and bool(CONTINUED.search(heading.text))
        if heading and is_repeat and outline.has_had(heading):
            parts.append(replace(draft, kind="furniture" if outline.is_open(heading) else "text", lines=own))
        elif heading:
            parts.append(replace(draft, kind="title" if length else "text", lines=own, title=outline.place(heading)))
        elif not part_is_open or (is_fresh and is_list_item(own[0].text) and parts[-1].kind != "list"):
            is_item = is_list_item(own[0].text) and draft.kind != "footnote"
            parts.append(
                replace(draft, kind="list" if is_item else "text" if draft.kind == "title" else draft.kind, lines=own)
            )
        else:
            parts[-1].lines += own
        if paragraph and paragraph.says_nothing:
            outline.close_empty()
        index, part_is_open = index + len(own), not length
    return parts


def _heading_at(index: int, draft: Draft, page: _Page, outline: Outline) -> tuple[Heading, int] | None:
    # The line after a heading starts afresh, although by their widths the two may look like one paragraph.
    paragraph = page.paragraphs.get((draft, index)) or Surveyed(draft, index, [], OPENING, text=draft.lines[index].text)
    candidate = candidate_at(index, draft, page.fonts, page.bookmarks)
    if paragraph.is_no_heading and candidate.bookmark is None:
        return None
    in_sentence = paragraph.goes_on or paragraph.is_cut
    place = Place(paragraph.text, paragraph.starts_clause, in_sentence, paragraph.position < OPENING, page.text)
    return heading_of(candidate, place, outline, page.fonts.usual)
