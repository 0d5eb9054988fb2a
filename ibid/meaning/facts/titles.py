"""Which kind of document a cover says that it is. A kind that it only talks about does not count."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ibid.meaning.facts.front import Front
from ibid.meaning.facts.kinds import Kinds, Named
from ibid.meaning.facts.names import without_legal_form
from ibid.meaning.periods import mention_in, without_periods
from ibid.text import fold, has_han, squeeze

MAX_TITLE = 100  # characters
MAX_HEADLINE = 220  # characters
TOP_LINES = 14  # of a cover, among which its title stands, unless it is a heading
LINES_OF_A_TITLE = 2  # on either side, in which its year may stand
MARKS_NEEDED = 2

_REGULATOR = "securitiesandexchangecommission"
_FORM_LABEL = re.compile(r"(?:^|\d |commission |[|)] ?|to )\W*form $")
_SENTENCE_GOES_ON = re.compile(r"[,.]| (?:filed|furnished|and|with|that|which|dated|is|was|of|on|to|as)\b")
_ITEM = re.compile(r"(?im)^\W*item (\d\.\d\d)")
_RESULTS_ITEM, _ITEMS_WITH_NO_NEWS = "2.02", {"7.01", "8.01", "9.01"}
_EXHIBIT = re.compile(r"(?im)^exhibit 99(?:\.\d+)?$")
_IN_A_SENTENCE = re.compile(
    r"(?:\b(?:an?|the|this|our|your|its|their|to|of|in|on|for|from|with|see|and)|[的见在读写于和及与]) ?$"
)
_AFTER_A_TITLE = re.compile(
    r"\b(?:and|accounts|financial statements|for|the|of|to|shareholders|stockholders|on form \S+|dated|summary)\b"
    r"|全文|摘要|正文|\([^)]*\)|[\W\d_]"
)
_OUTLOOK = re.compile(r"[;:]|\b(?:provides|raises|lowers|updates|reaffirms|issues|announces|guides)\b")
_NOT_YET = re.compile(r"\b(?:to (?:report|announce|post|deliver)|will|date|call|webcast)\b")


@dataclass(frozen=True)
class Title:
    kind: str = ""
    words: str = ""  # folded, with the lines around it: where its period is named
    form: str = ""


def title_of(front: Front, kinds: Kinds) -> Title:
    if filed := _form(front, kinds):
        return _as_earnings_release(front, filed, kinds) or filed
    return _by_marks(front, kinds) or _by_name(front, kinds) or _by_headline(front.cover_lines, kinds) or Title()


def _form(front: Front, kinds: Kinds) -> Title | None:
    """A form's number is a line of its own under the regulator's name, perhaps behind a glossy cover."""
    lines = list(map(fold, front.lines))
    if _REGULATOR not in "".join(lines).replace(" ", ""):
        return None
    for line in lines:
        for named in kinds.printed_in(line[:MAX_HEADLINE]):
            if named.form and _FORM_LABEL.search(line[: named.start]) and not _SENTENCE_GOES_ON.match(line, named.stop):
                return Title(named.kind, form=named.form)
    return None


def _as_earnings_release(front: Front, filed: Title, kinds: Kinds) -> Title | None:
    """A current report that only hands in the release that is attached to it."""
    if kinds.covers(filed.kind) != "date":
        return None
    items = set(_ITEM.findall(front.text)) - _ITEMS_WITH_NO_NEWS
    exhibit = _EXHIBIT.search(front.everything)
    if not exhibit or items - {_RESULTS_ITEM}:
        return None
    release = _by_headline(front.everything[exhibit.end() :].split("\n", TOP_LINES), kinds)
    return Title(release.kind, release.words, filed.form) if release else None


def _by_marks(front: Front, kinds: Kinds) -> Title | None:
    """Marks stand in labels. A paper about analysts has them in its sentences."""
    # Upright print comes a character to a line.
    labels = squeeze("".join(line for line in front.cover_lines if len(line) <= MAX_TITLE))
    marked = (
        name for name, kind in kinds.all.items() if sum(squeeze(mark) in labels for mark in kind.marks) >= MARKS_NEEDED
    )
    return Title(name) if (name := next(marked, "")) else None


def _by_name(front: Front, kinds: Kinds) -> Title | None:
    # A cover that is a picture leaves its title to the next pages, where only one with a year is sure to be that.
    for lines, needs_year in ((front.cover_lines, False), (front.lines, True)):
        folded = [_without_letter_spacing(fold(line)) for line in lines]
        for index, line in enumerate(folded):
            may_be_title = needs_year or index < TOP_LINES or lines[index] in front.title
            if not may_be_title or len(line) > MAX_TITLE:
                continue
            # A title in large print wraps.
            for words in (line, " ".join(folded[index : index + 2])[: MAX_TITLE + 1]):
                named = next((one for one in kinds.printed_in(words) if _is_title(words, one, len(line))), None)
                has_year = mention_in(words).is_anchored if named else False
                if named and (has_year or not needs_year):
                    around = folded[max(index - LINES_OF_A_TITLE, 0) : index + LINES_OF_A_TITLE + 2]
                    nearby = " / ".join(near for near in around if len(near) <= MAX_TITLE)
                    return Title(named.kind, words if has_year else nearby)
        if not front.has_bare_cover:
            break
    return None


def _without_letter_spacing(line: str) -> str:
    return re.sub(r"(?<=[\u4e00-\u9fff\d]) (?=[\u4e00-\u9fff])", "", line)


def _is_title(words: str, named: Named, first_line: int) -> bool:
    """Before the kind's name may stand whose it is, and after it little but its period or a company."""
    before, after = words[: named.start], words[named.stop :]
    if named.form or named.start >= first_line or _IN_A_SENTENCE.search(before):
        return False
    if has_han(before) and re.search("[,。;《]|关于", before):
        return False
    set_apart = re.match(r" ?[|:\d-]+ ?(.+)", after)
    is_company = set_apart is not None and without_legal_form(set_apart[1]) != set_apart[1]
    return is_company or not _AFTER_A_TITLE.sub("", without_periods(after))


def _by_headline(lines: list[str], kinds: Kinds) -> Title | None:
    top = [fold(line) for line in lines[:TOP_LINES] if len(line) <= MAX_HEADLINE]
    for words in (*top, *map(" ".join, pairwise(top))):
        for name, kind in kinds.all.items():
            found = next(filter(None, (re.search(pattern, words) for pattern in kind.headlines)), None)
            if found and not _NOT_YET.search(words[: found.end()]):
                outlook = _OUTLOOK.search(words, found.end())  # which is for another period
                return Title(name, words[: outlook.start()] if outlook else words)
    return None
