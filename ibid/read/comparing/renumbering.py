"""Clauses that only got another number, and the cross-references that follow them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ibid.read.comparing.alignment import Match
from ibid.read.comparing.marking import Edit, Marked
from ibid.read.comparing.sequences import common
from ibid.read.comparing.units import Paragraph
from ibid.read.comparing.words import key_of, printed, words_of

LOOK_BACK = 8  # words before a number, which may show that it is a reference

_TABLE, _FIGURE = r"\btables?|(?<!图)表", r"\bfig(?:ures?|\.)|图表?"
_CLAUSE = (
    r"\b(?:see|(?:sub)?(?:clause|section)s?|articles?|art\.|chapters?|notes?|items?|annex(?:es)?|appendix)"
    r"|§|见|第|附[录注]|注释"
)
_OTHERS = r"\s*(?:[A-Z\d][\d.]*\s*(?:,|、|and|or|to|和|及|或|至|~)\s*)*$"  # in "see 5.2, 5.3 and 5.4"
_CITING = {
    kind: re.compile(rf"(?i:{words}){_OTHERS}")
    for kind, words in {"table": _TABLE, "figure": _FIGURE, "clause": _CLAUSE}.items()
}
# These stand before quantities too, so no unit may follow.
_MAY_CITE = re.compile(
    rf"(?:\b(?:in|per|under|according to|accordance with|requirements of)|按照?|符合|[根依]据|满足){_OTHERS}"
)
_NO_UNIT = re.compile(r"$|[.,;:)。、的中规所]|(?:and|or|for|shall|should|is|are|appl\w+)$")
_LIST_MARKER = re.compile(r"\(?(?:\d\d?|[a-z]|[ivx]+|[一二三四五六七八九十]+)\)|\d\d?[.、]|[-*o·]+")


class Renumbering:
    def __init__(self, old: Sequence[Paragraph], new: Sequence[Paragraph], matches: Iterable[Match[Paragraph]]) -> None:
        """`old` and `new` are whole documents, since a section refers to clauses outside it."""
        own = [(m.old[0].label, m.new[0].label) for m in matches if m.old and m.new]
        self.labels = [(a, b) for a, b in own if _is_cited(a) and _is_cited(b) and _number(a) != _number(b)]
        pairs = [*self.labels, *_of_equal_texts(old, new)]
        self._numbers = {(_kind(a), _number(a), _number(b)) for a, b in pairs}

    def excuses(self, marked: Marked, edit: Edit) -> bool:
        """Whether it only makes a reference point at the same clause as before."""
        if not len(edit.old) == len(edit.new) == 1:
            return False
        old, new = marked.old[edit.old.start].key, marked.new[edit.new.start].key
        before = printed(marked.new[max(edit.new.start - LOOK_BACK, 0) : edit.new.start])
        after = "".join(word.key for word in marked.new[edit.new.stop : edit.new.stop + 1])
        kind = next((kind for kind, citing in _CITING.items() if citing.search(before)), None)
        is_a_clause = old.startswith("第") or old.count(".") > 1
        if is_a_clause or ("." in old and _MAY_CITE.search(before) and _NO_UNIT.match(after)):
            kind = kind or "clause"
        return (kind, old, new) in self._numbers


def is_a_label_run_in(match: Match[Paragraph], marked: Marked, edit: Edit) -> bool:
    """A paragraph's number is no part of its text, unless the parser ran it into the paragraph before."""
    old, new = marked.sides(edit)
    if old and new:
        return False
    units, words, at = (match.new, marked.new, edit.new.start) if old else (match.old, marked.old, edit.old.start)
    if at == len(words) or (at and words[at - 1].unit == words[at].unit):
        return False
    label, text = key_of(units[words[at].unit].label), key_of(printed(old or new))
    return label == text or bool(_LIST_MARKER.fullmatch(label) and _LIST_MARKER.fullmatch(text))


def _is_cited(label: str) -> bool:
    """As against the marker of a list's item."""
    return bool(label) and not re.fullmatch(r"\(?[a-z]+\)|[-*o·]+", key_of(label))


def _of_equal_texts(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> list[tuple[str, str]]:
    """The labels of those that keep their order, and of those that each side has once."""
    before, after = ([one for one in side if _is_cited(one.label)] for side in (old, new))
    names = [one.name for one in before], [one.name for one in after]
    times, places = (Counter(names[0]), Counter(names[1])), {name: j for j, name in enumerate(names[1])}
    unique = [(i, places[name]) for i, name in enumerate(names[0]) if times[0][name] == times[1][name] == 1]
    return [(before[i].label, after[j].label) for i, j in (*common(*names), *unique)]


def _number(label: str) -> str:
    words = [word.key for word in words_of([label])]
    numbers = (word for word in words if re.search(r"\d|^[A-Z]$|^[IVX]+$|^第.", word))
    return next(numbers, "".join(filter(str.isalnum, words)))


def _kind(label: str) -> str:
    return "table" if re.match(_TABLE, label.lower()) else "figure" if re.match(_FIGURE, label.lower()) else "clause"
