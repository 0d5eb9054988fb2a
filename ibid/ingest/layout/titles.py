"""Whether a line reads as a heading: by its bookmark, its number, its name or its font."""

import re
from dataclasses import dataclass, replace

from ibid.ingest.layout.candidates import Candidate
from ibid.ingest.layout.clauses import clause_name, is_only_title, title_of
from ibid.ingest.layout.numbering import Number, Rank, is_bulleted, number_of
from ibid.ingest.layout.outline import BACK_MATTER, STATEMENT, Heading, Outline
from ibid.ingest.tables.patterns import CAPTION, FIGURE_CAPTION, NOTE, is_date
from ibid.ingest.tables.units import is_unit_line
from ibid.text import has_han, weight

SENTENCE_WEIGHT = 15  # a longer line with a full stop is a sentence
BRIEF_WEIGHT = 20  # the most for a heading in the body's font
MIN_LETTERS = 0.6  # of a heading's characters; a formula or a row of figures has fewer
MIN_QUOTED_WORDS = 8
FORM_QUESTIONS = 3  # on a page whose short lines are then taken for answers

_PAUSES = ("。", "；", ";", "，", ",", "、")
_UNFINISHED = (*_PAUSES, "：", ":")
# Broker reports open a paragraph with these, in place of a heading.
_RUN_IN = re.compile(
    r"\W{0,2}(?P<title>投资要点|核心观点|投资建议|盈利预测[\w、]{0,9}|估值[\w、]{0,7}|风险提示|风险因素|事件)\s*[:：。]"
)
_BARE_TITLE = re.compile(
    r"\W{0,2}(?:(?:投资)?要点|核心观点|投资(?:建议|摘要)|盈利预测[\w、]{0,9}|估值[\w、]{0,7}|风险提示|[前引]言|参考文献)[:：]?"
)
_LETTERED_CAPTION = re.compile(r"(?:Figure|Table) [A-Z]{1,3}(?:[-.]?\d|[:.])")
_FIELD = re.compile(r"\w{2,5}：|(?:By|Name|Title|Dated?):|.*/s/|.*_{4}")  # of a form or a signature
_QUOTATION = re.compile(r"[“\"«].{40,}|.*[.!][”\"»]$")
_BROKEN_OFF = re.compile(r"(?:[a-z]-| (?:a|an|and|the|of|or|that))$")
_COMPANY_FORM = re.compile(r"(?i)\b(?:inc|ltd|corp|co|[a-z]\.[a-z])\.$")
_TWO_SENTENCES = re.compile(r"[a-z]{4}[”)]?\. [A-Z]")


@dataclass(frozen=True, slots=True)
class Place:
    """What the rest of the document says of a paragraph."""

    paragraph: str  # all its text
    starts_clause: bool
    in_sentence: bool  # it goes on from the block before it, or into the one after it
    opens_page: bool
    page_text: str


def heading_of(candidate: Candidate, place: Place, outline: Outline, body_size: float) -> tuple[Heading, int] | None:
    """The heading, and how many lines it takes: none where it runs into its paragraph."""
    line, text, number = candidate.line, candidate.text, candidate.number
    size = line.size if line.confidence is None else body_size
    heading = Heading(text, number, size, line.bold, candidate.bookmark, candidate.large)
    own_lines = heading, candidate.length

    if number and number.scheme in ("exhibit", "schedule"):
        if _starts_attachment(candidate, number, place, outline) and not outline.is_open(heading):
            return own_lines
        number, heading = None, replace(heading, number=None)
    if candidate.bookmark is not None and candidate.alone:
        return heading, candidate.length
    if number and place.starts_clause and (text.isupper() or not candidate.small):
        return own_lines if _is_all_title(candidate, number) else _running_in(heading, place)
    if _is_caption(text) or sum(map(str.isalpha, text)) < 2:
        return None
    if number and number.scheme == "dotted":
        if not _is_subclause(candidate, number, outline):
            return None
        return own_lines if _is_all_title(candidate, number) else _running_in(heading, place)
    if number and number.scheme == "section" and number.rest:
        number = None  # a lone "Section 409A Compliance" names a section of some other text
    if number and candidate.short and _is_numbered_title(candidate, number, place, outline):
        return own_lines
    heading = replace(heading, number=None)
    if run_in := _RUN_IN.match(line.text):
        return replace(heading, text=run_in["title"], run_in=True), int(run_in.end() == len(line.text))
    if _has_known_name(candidate, heading, place) or (
        not number and _is_set_as_title(candidate, heading, place, outline)
    ):
        return heading, candidate.length
    return None


def _running_in(heading: Heading, place: Place) -> tuple[Heading, int]:
    number = number_of(place.paragraph) or heading.number
    assert number
    return replace(heading, text=clause_name(number)), 0


def _is_caption(text: str) -> bool:
    return bool(CAPTION.match(text) or FIGURE_CAPTION.match(text) or _LETTERED_CAPTION.match(text)) or is_unit_line(
        text
    )


def _starts_attachment(candidate: Candidate, number: Number, place: Place, outline: Outline) -> bool:
    """Charts are called exhibits too, but not in a page's corner or in a filing."""
    if not (place.opens_page and candidate.short) or number.is_cited:
        return False
    if number.scheme == "schedule":
        return not candidate.text.endswith((*_PAUSES, "."))
    frame = candidate.draft.frame
    return outline.is_filing or (frame is not None and candidate.line.box[0] > 2 / 3 * frame.width)


def _is_all_title(candidate: Candidate, number: Number) -> bool:
    """Whether a clause's first lines hold its number and title, and none of its text."""
    text = candidate.text
    if not number.rest and candidate.length == 1 and number.rank == Rank.ARTICLE:
        return True
    if not candidate.short or text.endswith(_UNFINISHED):
        return False
    number = number_of(text) or number
    if title_of(number):
        return candidate.line.bold or is_only_title(number)
    return not (text.endswith(".") and weight(text) > SENTENCE_WEIGHT)


def _is_subclause(candidate: Candidate, number: Number, outline: Outline) -> bool:
    if candidate.short and candidate.stressed and number.path[-1] > 0:
        return True
    is_quantity = bool(re.match("[a-z]{2,} ", number.rest)) and not has_han(number.rest)
    return outline.expects(number) and not is_quantity


def _is_numbered_title(candidate: Candidate, number: Number, place: Place, outline: Outline) -> bool:
    text, chinese = candidate.text, has_han(candidate.text)
    is_brief = weight(text) < BRIEF_WEIGHT
    stressed = candidate.stressed or (
        candidate.draft.kind == "title" and (is_brief or chinese or number.rank <= Rank.NOTE)
    )
    has_title = bool(number.rest) or (candidate.length > 1 and number.rank <= Rank.NOTE)
    if text.endswith(_PAUSES) or not (has_title or number.rank <= Rank.ARTICLE):
        return False
    if place.in_sentence and not (candidate.stressed or chinese):
        return False
    if number.rank <= Rank.SUBDIVISION:
        is_table_note = number.scheme == "note" and bool(re.search("[:：]", text))
        return not number.is_cited and (stressed or number.is_major or (chinese and not is_table_note))
    if number.scheme == "1":
        is_step = text.endswith(".") and not (candidate.stressed or chinese)
        return outline.expects(number) and is_brief and (stressed or chinese) and not is_step
    is_sentence = text.endswith(".") and not text.isupper() and weight(text) > SENTENCE_WEIGHT
    if is_sentence or text.endswith(_UNFINISHED) or number.rank == Rank.POINT:
        return False
    return stressed or (chinese and is_brief and not re.search("[，,：:。]", text))


def _has_known_name(candidate: Candidate, heading: Heading, place: Place) -> bool:
    """Some headings are known by their words, however they are set."""
    if _BARE_TITLE.fullmatch(candidate.text.replace(" ", "")):
        return True
    if not candidate.alone or place.in_sentence:
        return False
    if heading.is_named(STATEMENT):
        return place.opens_page and candidate.stressed and candidate.draft.kind != "list"
    stands_out = candidate.text.isupper() or (candidate.stressed and not candidate.small)
    return heading.is_named(BACK_MATTER) and stands_out and not candidate.draft.in_row


def _is_set_as_title(candidate: Candidate, heading: Heading, place: Place, outline: Outline) -> bool:
    draft = candidate.draft
    if not candidate.short or draft.in_row or candidate.small or not _reads_as_title(candidate):
        return False
    # In a standard everything that is a heading has a number, and formulas come in all sizes.
    if outline.in_clause and not (candidate.line.bold or outline.has_peer(heading)):
        return False
    if candidate.stressed:
        is_set_off = draft.kind == "title" or (candidate.whole and draft.kind == "text")
        return is_set_off and not _is_pull_quote(candidate, place)
    # The parser's word alone: it sees italics and colours, but also takes stray lines of a paragraph for titles.
    text = candidate.text
    is_prose = place.in_sentence or _TWO_SENTENCES.search(text) or _BROKEN_OFF.search(text)
    is_option = place.page_text.count("?") >= FORM_QUESTIONS and not text.endswith("?")
    is_aside = text.startswith(("[", "(")) and text.endswith(("]", ")"))
    return draft.kind == "title" and not (is_prose or is_option or is_aside)


def _reads_as_title(candidate: Candidate) -> bool:
    text = candidate.text
    is_sentence = text.endswith(".") and not (candidate.large and _COMPANY_FORM.search(text))
    if is_sentence or text.endswith((*_UNFINISHED, "=")) or text[0].islower() or text.startswith("©"):
        return False
    if re.search("。" if candidate.large else "[。，]", text):
        return False
    if NOTE.match(text) or _FIELD.match(text) or is_date(text):
        return False
    # Chinese broker reports put a bullet before their headings. Elsewhere a bold item is still one of its list.
    if is_bulleted(text) and (_TWO_SENTENCES.search(text) or not (has_han(text) or candidate.large)):
        return False
    return sum(map(str.isalpha, text)) > MIN_LETTERS * len(text.replace(" ", ""))


def _is_pull_quote(candidate: Candidate, place: Place) -> bool:
    """Large print that quotes someone, or repeats a sentence of the page."""
    if not candidate.large:
        return False
    words = candidate.text.split()
    is_sentence = len(words) >= MIN_QUOTED_WORDS and 2 * sum(word.islower() for word in words) > len(words)
    repeated = is_sentence and place.page_text.count(" ".join(words[-MIN_QUOTED_WORDS:])) > 1
    return repeated or bool(_QUOTATION.match(candidate.text))
