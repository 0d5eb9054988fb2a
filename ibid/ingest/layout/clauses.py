"""The articles of a law and the clauses of a contract, told from lists and citations by how their numbers run.

They are often set in the body's font and run into their text, so one paragraph alone does not show what it is.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ibid.ingest.layout.numbering import Number, Rank, number_of
from ibid.text import has_han, shorten, weight

MAX_STEP = 2  # from one number to the next; one may be repealed, or unread
OPEN_RUNS = 8  # of one scheme that a number may continue, besides the longest
MIN_TITLED, MIN_UNTITLED = 3, 4  # clauses in a run
MAX_TITLE_WEIGHT = 26
BRIEF_WORDS = 5  # of a title that has a full stop and is not in title case
SAME_INDENT = 6  # points
PROSE_WEIGHT = 20  # of a paragraph that is no title, option or entry
EXCERPT = 30  # characters of its text that name a clause without a title

_TITLE = re.compile(
    r"[(（【](?P<bracketed>[^\d()（）【】]{2,80})[)）】]"
    r"|(?P<plain>[^.:;。：；，?？!]{2,100}(?:; [^.:;?]{2,60}){0,3}?)(?:\.(?=\s|$|—)|[:：]| [–—] |$)"
)
_SMALL_WORD = re.compile("[a-z]{1,5}|between|without|against|during|through")
_STATEMENT = re.compile(r"\b(?:shall|must|may|will|is|are|was|were|has|have|means|agrees?)\b")
_BINDING = re.compile(r"(?i)\b(?:shall|hereby|herein\w*|agrees?|undertakes?|this (?:agreement|contract|lease|deed))\b")
_ASKING = re.compile(r"[?？]|_{4}")
_OPTION = re.compile("[☐□○❑](?!不?适用)")  # a Chinese filing has that box under each of its headings


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    indent: float = 0  # points


@dataclass(frozen=True, slots=True)
class _Numbered:
    index: int
    number: Number
    title: str | None
    indent: float


@dataclass
class Clauses:
    """The places of paragraphs in the document."""

    starts: set[int] = field(default_factory=set)
    questions: set[int] = field(default_factory=set)  # of a form: numbered, often bold, and yet no sections


def find_clauses(paragraphs: Sequence[Paragraph]) -> Clauses:
    numbered = [
        _Numbered(index, number, title_of(number), paragraph.indent)
        for index, paragraph in enumerate(paragraphs)
        if (number := number_of(paragraph.text)) and not number.is_cited
    ]
    schemes: dict[str, list[_Numbered]] = defaultdict(list)
    for item in numbered:
        schemes[item.number.scheme].append(item)
    found = Clauses()

    for scheme in ("article", "section", "roman"):
        items = _without_citations(schemes[scheme], paragraphs)
        for run in _outermost(run for run in _runs(items) if _is_sequence(run)):
            found.starts |= {item.index for item in run if item.title or scheme != "roman"}

    # A law numbers the paragraphs of each article, and those are not sections.
    articles = [index for index in found.starts if (n := number_of(paragraphs[index].text)) and n.rank == Rank.ARTICLE]
    law = range(min(articles, default=0), max(articles, default=-2) + 2)
    runs = [run for run in _runs(schemes["1、"]) if len(run) >= MIN_TITLED]
    forms = [run for run in runs if _is_questionnaire(run, paragraphs)]
    found.questions = {item.index for run in forms for item in run}
    contracts = (run for run in runs if run[0].index not in found.questions and _is_contract(run, paragraphs))
    for run in _outermost(run for run in contracts if run[0].index not in law):
        found.starts |= {item.index for item in run}
    return found


def title_of(number: Number) -> str | None:
    """The few words that name a clause, whether they stand alone or its text runs on from them."""
    rest = number.rest.lstrip(" .:：–—-")
    match = _TITLE.match(rest)
    if not match or weight(match[0]) > MAX_TITLE_WEIGHT:
        return None
    if match["bracketed"]:
        return match[0] if len(match["bracketed"]) > 3 or has_han(match[0]) else None
    title = match["plain"].strip()
    if has_han(title):
        return title if match[0] == rest == title else None
    if title[0].islower() or _STATEMENT.search(title):
        return None
    words = [word for word in title.split() if not _SMALL_WORD.fullmatch(word)]
    in_title_case = not any(word[0].islower() for word in words)
    is_brief = len(title.split()) <= BRIEF_WORDS and match[0].endswith(".")
    return title if in_title_case or is_brief or title == rest else None


def is_only_title(number: Number) -> bool:
    """Whether none of the clause's text follows its title."""
    title = title_of(number)
    return not number.rest or (title is not None and number.rest.rstrip(". ").endswith(title))


def clause_name(number: Number) -> str:
    """For the outline, where the clause has no line of its own."""
    return f"{number.label} {title_of(number) or shorten(number.rest, EXCERPT)}".strip()


def _is_sequence(run: list[_Numbered]) -> bool:
    """Two numbers with a gap between them may be chance."""
    return len(run) > 2 or (len(run) == 2 and run[1].number.path[-1] - run[0].number.path[-1] <= 1)


def _without_citations(items: list[_Numbered], paragraphs: Sequence[Paragraph]) -> list[_Numbered]:
    """Where articles have a line of their own, a sentence that starts with an article's number only cites it."""
    if not _mostly(items, lambda item: is_only_title(item.number)):
        return items
    return [
        item for item in items if item.title or not item.number.rest or not paragraphs[item.index].text.endswith(".")
    ]


def _runs(items: list[_Numbered]) -> list[list[_Numbered]]:
    """Each number continues the latest run that it can, and for choice one that is set as it is."""
    runs: list[list[_Numbered]] = []
    recent: list[list[_Numbered]] = []
    longest: list[_Numbered] = []
    for item in items:
        fitting = [run for run in (longest, *recent) if run and _follows(run[-1].number, item.number)]
        run = max(fitting, key=lambda run: _likeness(run[-1], item), default=[])
        if not run:
            runs.append(run)
        run.append(item)
        recent = [*(other for other in recent if other is not run), run][-OPEN_RUNS:]
        longest = max(longest, run, key=len)
    return runs


def _likeness(last: _Numbered, item: _Numbered) -> tuple[bool, bool, bool, int]:
    is_next = item.number.path[-1] == last.number.path[-1] + 1 or item.number.rank == Rank.ARTICLE
    return is_next, abs(last.indent - item.indent) < SAME_INDENT, bool(last.title) == bool(item.title), last.index


def _follows(earlier: Number, number: Number) -> bool:
    last, path = earlier.path, number.path
    if last == path:
        return number.label > earlier.label  # 5a was put in after 5
    for level, (before, now) in enumerate(zip(last, path, strict=False)):
        if before != now:
            starts_hundred = now % 100 == 1 and now // 100 == before // 100 + 1  # Sec. 201 after Sec. 104
            return (0 < now - before <= MAX_STEP or starts_hundred) and all(part <= 1 for part in path[level + 1 :])
    return len(path) > len(last)


def _outermost(runs: Iterable[list[_Numbered]]) -> Iterator[list[_Numbered]]:
    """A run inside a longer one is a list in a clause, or the articles that an amendment quotes."""
    outer: list[_Numbered] = []
    for run in runs:
        if not outer or run[-1].index > outer[-1].index or len(run) > len(outer):
            outer = run
            yield run


def _mostly(run: list[_Numbered], holds: Callable[[_Numbered], bool]) -> bool:
    return 2 * sum(map(holds, run)) > len(run)


def _bodies(run: list[_Numbered], paragraphs: Sequence[Paragraph]) -> Iterator[list[str]]:
    """The first paragraphs of each member but the last, whose end is not known."""
    for item, following in pairwise(run):
        yield [paragraph.text for paragraph in paragraphs[item.index : min(following.index, item.index + 8)]]


def _is_contract(run: list[_Numbered], paragraphs: Sequence[Paragraph]) -> bool:
    """Its clauses bind someone, which the steps of a manual and the points of an argument do not."""
    if _mostly(run, lambda item: bool(item.title) and _has_subclauses(item, paragraphs)):
        return True
    bodies = [" ".join(body) for body in _bodies(run, paragraphs)]
    binding = sum(bool(_BINDING.search(body)) for body in bodies)
    if _mostly(run, lambda item: bool(item.title)):
        has_text = sum(weight(body) > PROSE_WEIGHT for body in bodies)
        return 2 * has_text > len(bodies) and 4 * binding >= len(bodies)
    are_sentences = _mostly(run, lambda item: not paragraphs[item.index].text.endswith((";", ",", "and", "or")))
    return len(run) >= MIN_UNTITLED and are_sentences and 2 * binding > len(bodies)


def _has_subclauses(item: _Numbered, paragraphs: Sequence[Paragraph]) -> bool:
    """Whether 3.1 follows 3, with a text of its own. In a table of contents it has none."""
    text = paragraphs[item.index + 1].text if item.index + 1 < len(paragraphs) else ""
    number = number_of(text)
    return bool(number and number.path == (*item.number.path, 1) and _is_prose(text))


def _is_questionnaire(run: list[_Numbered], paragraphs: Sequence[Paragraph]) -> bool:
    """Questions with options or blanks under them. Those that prose answers are headings."""
    bodies = list(_bodies(run, paragraphs))
    asked = [body for body in bodies if _ASKING.search(body[0]) or any(map(_OPTION.match, body[1:]))]
    return 2 * sum(not any(map(_is_prose, body[1:])) for body in asked) > len(bodies)


def _is_prose(text: str) -> bool:
    return weight(text) > PROSE_WEIGHT and text.endswith((".", "。"))
