"""How the lines that might be a heading are set, beside the text around them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ibid.ingest.drafts import Draft, Line
from ibid.ingest.layout.numbering import Number, Rank, is_list_item, number_of
from ibid.ingest.layout.prose import ends_paragraph
from ibid.text import join_lines, squeeze, weight

MAX_WEIGHT = 42
MAX_LINES = 3
LARGER, SMALLER = 1.12, 0.88  # times the body's size
MIN_PROSE = 80  # the weight of a page's text in one size that makes it a body, as it is above long footnotes
FULL_LINE_WEIGHT = 8  # a shorter line is not one of a paragraph's
TEXT_KINDS = ("text", "title", "list", "footnote")

_NEXT_SENTENCE = re.compile(r"[A-Za-z]{3}\)?[.:] [A-Z]\S*(?: \S+){0,2}$")
_FINISHED = re.compile(r"[.!?:;。！？：；…][\"'”’)）\]⁰-⁹¹²³]*$")


@dataclass(frozen=True, slots=True)
class Fonts:
    """The sizes of a page's body text, in points. One page may have several, and differ from the rest."""

    usual: float
    least: float
    greatest: float

    def is_large(self, line: Line) -> bool:
        return line.size > LARGER * self.greatest


@dataclass(frozen=True, slots=True)
class Candidate:
    draft: Draft
    line: Line  # its first
    length: int  # in lines
    text: str
    number: Number | None
    bookmark: int | None  # its level there
    alone: bool  # its paragraph ends with it
    whole: bool  # it opens its draft, and is not merely the first of several bold lines
    large: bool
    small: bool

    @property
    def stressed(self) -> bool:
        return self.line.bold or self.large

    @property
    def short(self) -> bool:
        return self.alone and weight(self.text) <= MAX_WEIGHT


def usual_size(drafts: Iterable[Draft]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for draft in drafts if draft.kind == "text" for line in draft.lines):
        sizes[round(line.size * 2) / 2] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def fonts_of(drafts: list[Draft], usual: float) -> Fonts:
    sizes: Counter[float] = Counter()
    for line in (line for draft in drafts if draft.kind in TEXT_KINDS for line in draft.lines):
        if not line.bold and weight(line.text) > FULL_LINE_WEIGHT:
            sizes[round(line.size * 2) / 2] += round(weight(line.text))
    bodies = [usual, *(size for size, amount in sizes.items() if amount >= MIN_PROSE)]
    commonest = usual_size(drafts) if any(draft.kind == "text" for draft in drafts) else usual
    return Fonts(usual, min(usual, commonest), max(bodies))


def starts_paragraph(index: int, draft: Draft) -> bool:
    if index == 0:
        return True
    above, line = draft.lines[index - 1 : index + 1]
    if ends_paragraph(above, line, draft) or above.text.endswith(("。", "；", "：", ":")):
        return True
    # An article or a clause may follow a full line, with no space between them.
    number = number_of(line.text) if above.text.endswith(".") else None
    return number is not None and bool(number.rest) and (number.rank == Rank.ARTICLE or number.scheme == "1、")


def is_cut_off(above: Line, draft: Draft, below: Line) -> bool:
    """Whether a full line stops in mid-sentence, so that the next block, column or page goes on with it."""
    same_font = above.bold == below.bold and abs(above.size - below.size) < 0.5
    is_full = above.box[2] > draft.box[2] - 4 * above.size and weight(above.text) > FULL_LINE_WEIGHT
    is_in_prose = len(draft.lines) > 1 and not above.bold and not is_list_item(above.text)
    is_spaced_off = 0.7 * above.size < below.box[1] - above.box[3]
    return same_font and is_full and is_in_prose and not is_spaced_off and not _FINISHED.search(above.text[-8:])


def candidate_at(index: int, draft: Draft, fonts: Fonts, bookmarks: dict[str, int]) -> Candidate:
    lines, line = draft.lines, draft.lines[index]
    number = number_of(line.text)
    length, bookmark = _bookmarked(lines[index : index + MAX_LINES], bookmarks)
    length = max(length, _length(index, draft, fonts))
    text = join_lines(own.text for own in lines[index : index + length])
    if number and not number.rest:
        if length == 1 and _has_title_below(index, number, draft, fonts):
            length += _length(index + 1, draft, fonts) if number.rank <= Rank.NOTE else 1
        text = f"{line.text} {join_lines(own.text for own in lines[index + 1 : index + length])}".strip()
    last, after = lines[index + length - 1], lines[index + length] if index + length < len(lines) else None
    is_native = line.confidence is None  # OCR's sizes are too rough to compare
    return Candidate(
        draft=draft,
        line=line,
        length=length,
        text=text,
        number=number,
        bookmark=bookmarks.get(squeeze(text), bookmark),
        alone=after is None
        or ends_paragraph(last, after, draft)
        or (line.bold > after.bold and not _runs_in(last, after)),
        whole=index == 0 and (after is None or not after.bold or line.size > after.size),
        large=is_native and fonts.is_large(line),
        small=is_native and line.size < SMALLER * fonts.least,
    )


def _runs_in(bold: Line, after: Line) -> bool:
    """A bold lead that fills its line ends in mid-word, or leaves room for the first words of the next sentence."""
    return after.text[:1].islower() and (bold.text.endswith("-") or bool(_NEXT_SENTENCE.search(bold.text)))


def _bookmarked(lines: list[Line], bookmarks: dict[str, int]) -> tuple[int, int | None]:
    """How many of the lines a bookmark names, and its level. A bookmark may lack the letter of its appendix."""
    for length in range(1, len(lines) + 1) if bookmarks else ():
        text = re.sub("^[A-Z] ", "", " ".join(line.text for line in lines[:length]))
        if (level := bookmarks.get(squeeze(text))) is not None:
            return length, level
    return 1, None


def _length(index: int, draft: Draft, fonts: Fonts) -> int:
    """How many lines the heading that starts here would take."""
    lines = draft.lines[index : index + MAX_LINES]
    for length, (above, below) in enumerate(pairwise(lines), 1):
        stressed = above.bold or fonts.is_large(above) or draft.kind == "title"
        alike = above.bold == below.bold and abs(above.size - below.size) < 0.5
        if not (stressed and alike) or ends_paragraph(above, below, draft) or number_of(below.text):
            return length
    return len(lines)


def _has_title_below(index: int, number: Number, draft: Draft, fonts: Fonts) -> bool:
    """Whether the line under a bare number is its title. An article may have none, and go straight on to its text."""
    if index + 1 == len(draft.lines):
        return False
    below = draft.lines[index + 1]
    if number.rank not in (Rank.ARTICLE, Rank.NOTE):
        return weight(below.text) < MAX_WEIGHT / 2 and not (number.is_major and _is_a_provision(below))
    end = index + 1 + _length(index + 1, draft, fonts)
    last = draft.lines[end - 1]
    stops = (
        end == len(draft.lines) or ends_paragraph(last, draft.lines[end], draft) or last.bold > draft.lines[end].bold
    )
    is_sentence = not below.bold and last.text.endswith(tuple(".。:：,，;；"))
    return stops and not is_sentence and not number_of(below.text)


def _is_a_provision(line: Line) -> bool:
    number = number_of(line.text)
    return number is not None and number.rank <= Rank.ARTICLE
