"""Headings that were only typed, with no style or markup. Their numbers show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ibid.ingest.drafts import Title
from ibid.ingest.layout.clauses import Paragraph, clause_name, find_clauses, is_only_title
from ibid.ingest.layout.contents import entries_among
from ibid.ingest.layout.numbering import Number, Rank, number_of
from ibid.ingest.layout.outline import Heading, Outline
from ibid.text import weight

MAX_HEADING_WEIGHT = 22
MAX_HEADING_LENGTH = 200  # characters
ENOUGH = 1000  # characters of a paragraph that tell what it is
STYLED_SIZE = 100  # as if in points: no clause outranks a heading that its writer marked

_UNFINISHED = tuple("。；;，,.：:")


@dataclass(frozen=True, slots=True)
class Typed:
    title: Title
    runs_in: bool  # its paragraph holds its text too


def typed_headings(paragraphs: Sequence[str], styled: Mapping[int, Title]) -> dict[int, Typed]:
    """By the paragraph's place. A writer who marks headings has marked them all, but perhaps not the clauses."""
    texts = [text[:ENOUGH] for text in paragraphs]
    listed = entries_among(texts)
    clauses = find_clauses([Paragraph("" if index in listed else text) for index, text in enumerate(texts)])
    is_marked_up = len(styled) >= 2
    outline, above = Outline(), 0 if is_marked_up else sum(title.level for title in styled.values())
    found = {}
    for index, text in enumerate(texts):
        number = number_of(text)
        if index in styled and is_marked_up:
            outline, above = Outline(), styled[index].level - 1
            outline.place(Heading(text, number, STYLED_SIZE))
        if not number or index in styled or index in listed or index in clauses.questions:
            continue
        is_clause = index in clauses.starts
        if is_clause or _is_subclause(number, outline):
            runs_in = not (_is_a_line(text) and (is_only_title(number) or _is_heading(text, number, outline)))
        elif not is_marked_up and _is_heading(text, number, outline):
            runs_in = False
        else:
            continue
        name = clause_name(number) if runs_in else f"{text} {_title_below(number, texts[index + 1 : index + 2])}"
        title = outline.place(Heading(name.strip(), number))
        found[index] = Typed(replace(title, level=above + title.level), runs_in)
    return found


def _is_a_line(text: str) -> bool:
    return len(text) < MAX_HEADING_LENGTH and "\n" not in text


def _is_subclause(number: Number, outline: Outline) -> bool:
    is_worded = any(map(str.isalpha, number.rest)) and not number.rest[:1].islower()
    return number.scheme == "dotted" and is_worded and outline.holds(number) and outline.expects(number)


def _is_heading(text: str, number: Number, outline: Outline) -> bool:
    if not _is_a_line(text) or number.rest[:1].islower():
        return False
    # The items of a filing have long titles, often with a full stop.
    if not text.lower().startswith("item ") and (weight(text) > MAX_HEADING_WEIGHT or text.endswith(_UNFINISHED)):
        return False
    if number.scheme in ("dotted", "1"):
        return outline.expects(number) and any(map(str.isalpha, number.rest))
    if number.scheme == "exhibit":
        return outline.is_filing
    if number.rank == Rank.ARTICLE:
        return not number.is_cited
    return number.rank <= Rank.SUBDIVISION and number.scheme != "roman"


def _title_below(number: Number, following: Sequence[str]) -> str:
    """An article's title often has a paragraph of its own."""
    if number.rest or number.rank != Rank.ARTICLE or not following:
        return ""
    text = following[0]
    is_title = _is_a_line(text) and weight(text) <= MAX_HEADING_WEIGHT and not text.endswith(_UNFINISHED)
    return text if is_title and not number_of(text) else ""
