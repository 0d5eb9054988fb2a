"""How deep each heading is."""

import re
from dataclasses import dataclass

from ibid.ingest.drafts import Title
from ibid.ingest.layout.numbering import FIRST_LETTER, Number, Rank
from ibid.ingest.tables.patterns import CONTINUED
from ibid.text import squeeze

MAX_DEPTH = 8
SIZE_STEP = 0.6  # points by which a heading must be larger to outrank another
MAX_SKIPPED = 2  # sub-clauses in a row that OCR may have missed

# These match a title without its spaces, in lower case.
_OUTERMOST = ("前言", "引言", "参考文献", "foreword", "bibliography")
BACK_MATTER = re.compile("references|acknowledge?ments?|signatures?|exhibitindex|indextoexhibits")
STATEMENT = re.compile(
    "(?:合并|母公司|公司|银行|及|和)*(?:资产负债表|利润表|现金流量表|(?:股东|所有者)权益变动表)"
    r"|consolidated(?:balancesheets?|(?:income)?statements?(?:of[a-z'’]+)?)"
)
_NOTES = re.compile(r"notesto.{0,40}(?:financialstatements|accounts)(?:\(unaudited\))?")
_AUDIT = re.compile("注册会计师|审计报告|reportofindependent|independentauditor")


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    number: Number | None
    size: float = 0
    bold: bool = False
    bookmark: int | None = None
    large: bool = False  # beside the body's text
    run_in: bool = False  # it opens a paragraph, and holds no more than that

    @property
    def style(self) -> object:
        if not self.number:
            return "notes" if self.is_named(_NOTES) else (round(self.size), self.bold, self.text.isupper())
        # 6, 6. and 6.1 are one scheme, at two depths.
        depth = len(self.number.path)
        if self.number.rank == Rank.ARTICLE:
            return self.number.scheme, depth
        return depth if self.number.scheme == "dotted" else self.number.scheme

    def is_named(self, name: re.Pattern[str]) -> bool:
        return bool(name.fullmatch(squeeze(self.text)))


class Outline:
    """The headings that are open at the current place, outermost first."""

    def __init__(self) -> None:
        self._open: list[Heading] = []
        self._clause: tuple[int, ...] = ()
        self._titles: set[str] = set()
        self.is_filing = False

    def close_front_matter(self) -> None:
        """The large print of a cover is not the parent of all that follows."""
        if not any(heading.number for heading in self._open):
            self._open.clear()

    def close_empty(self) -> None:
        """An item that says only "None." holds nothing of what follows it."""
        if self._open and self._open[-1].text.lower().startswith("item "):
            self._open.pop()

    @property
    def in_clause(self) -> bool:
        return any(heading.number and heading.number.scheme in ("dotted", "1") for heading in self._open)

    def is_open(self, heading: Heading) -> bool:
        return any(_name(heading) == _name(other) for other in self._open)

    def has_had(self, heading: Heading) -> bool:
        return _name(heading) in self._titles

    def has_peer(self, heading: Heading) -> bool:
        """Whether it is set as only the sections of the first level are."""
        peers = [other for other in self._open if _is_peer(heading, other)]
        return bool(peers) and (self._open[-1] is peers[-1] or self._open[-1].size < heading.size - SIZE_STEP)

    def holds(self, number: Number) -> bool:
        """Whether the clause that this one is a part of is open."""
        return any(other.number and _is_parent(other.number, number) for other in self._open)

    def expects(self, number: Number) -> bool:
        """Whether a clause with this number can come next."""
        if number.path[0] >= FIRST_LETTER and number.path[1:] == (1,):
            return True
        if _comes_after(self._clause, number.path):
            return True
        # The items of a filing have no sub-clauses.
        above = [n for heading in self._open if (n := heading.number) and not n.label.lower().startswith("item")]
        return len(number.path) > 1 and any(_comes_after(other.path, number.path) for other in above)

    def place(self, heading: Heading) -> Title:
        if self._open and self._open[-1].run_in:
            self._open.pop()
        del self._open[min(self._depth(heading), MAX_DEPTH - 1) :]
        self._open.append(heading)
        self._titles.add(_name(heading))
        number = heading.number
        if number and number.scheme in ("dotted", "1", "annex"):
            self._clause = number.path
        elif number and number.scheme in ("exhibit", "schedule"):
            self._clause = ()
        self.is_filing |= heading.text.lower().startswith("item ")
        return Title(heading.text, number.label if number else None, len(self._open))

    def _depth(self, heading: Heading) -> int:
        """How many of the open headings stay open above it."""
        number, stack = heading.number, self._open
        if squeeze(heading.text) in _OUTERMOST or (number and number.rank == Rank.EXHIBIT):
            return 0
        if heading.run_in:
            return len(stack)
        if number and len(number.path) > 1:
            parents = [i for i, other in enumerate(stack) if other.number and _is_parent(other.number, number)]
            if parents:
                return parents[-1] + 1
        if heading.bookmark is not None and not number:
            outer = [
                i for i, other in enumerate(stack) if other.bookmark is not None and other.bookmark < heading.bookmark
            ]
            return outer[-1] + 1 if outer else 0
        if heading.is_named(STATEMENT) or heading.is_named(_NOTES):
            audits = [i for i, other in enumerate(stack) if _is_of_the_audit(other)]
            stack = stack[: audits[0]] if audits else stack
        sibling = None if heading.is_named(BACK_MATTER) else _sibling(heading, stack)
        if sibling is not None:
            return sibling
        depth = len(stack)
        while depth and _outranks(heading, stack[depth - 1]):
            depth -= 1
        return depth


def _name(heading: Heading) -> str:
    return squeeze(CONTINUED.sub("", heading.text))


def _comes_after(last: tuple[int, ...], path: tuple[int, ...]) -> bool:
    pairs = list(zip(path, last, strict=False))
    level = next((index for index, (now, before) in enumerate(pairs) if now != before), len(pairs))
    if level == len(path):
        return False
    step = path[level] - (last[level] if level < len(last) else 0)
    may_skip = MAX_SKIPPED if level else int(len(path) == 1 and bool(last))
    return 1 <= step <= 1 + may_skip and all(part == 1 for part in path[level + 1 :])


def _sibling(heading: Heading, stack: list[Heading]) -> int | None:
    """The place of the open heading that this one succeeds."""
    alike = [i for i, other in enumerate(stack) if other.style == heading.style]
    if not alike:
        return None
    if number := heading.number:
        before = [i for i in alike if (n := stack[i].number) and 0 < number.path[-1] - n.path[-1] <= 2]
        return (before or alike)[-1]
    # A font that is used both outside a note or an article and inside it does not end it.
    crosses = any(other.number and other.number.rank <= Rank.NOTE for other in stack[alike[-1] :])
    return None if crosses else alike[-1]


def _is_of_the_audit(heading: Heading) -> bool:
    """The auditor's report comes right before the statements, which are no part of it."""
    return not (heading.number and heading.number.is_major) and bool(_AUDIT.search(squeeze(heading.text)))


def _is_parent(outer: Number, inner: Number) -> bool:
    extends = len(outer.path) < len(inner.path) and inner.path[: len(outer.path)] == outer.path
    return extends and outer.rank not in (Rank.SUBCLAUSE, Rank.EXHIBIT)


def _is_peer(unnumbered: Heading, other: Heading) -> bool:
    """A paper sets "Limitations" in the same large font as "6 Conclusion"."""
    same_font = abs(unnumbered.size - other.size) < SIZE_STEP / 2 and unnumbered.bold == other.bold
    return same_font and other.large and other.number is not None and other.number.scheme == "1"


def _outranks(new: Heading, old: Heading) -> bool:
    if old.number and old.number.rank == Rank.EXHIBIT:
        return False
    if new.number and old.number:
        return _number_outranks(new.number, old.number)
    larger = new.size - old.size
    if new.number:
        if new.number.rank > Rank.ITEM and old.is_named(_NOTES):
            return False
        return new.number.is_major or new.number.scheme in ("1", "note") or larger > -SIZE_STEP
    if new.is_named(BACK_MATTER) and larger > -SIZE_STEP and new.bold >= old.bold:
        return True
    if old.number:
        is_firm = old.number.is_major or old.number.scheme == "dotted"
        return larger > (4 if is_firm else 1) * SIZE_STEP or (new.large and _is_peer(new, old))
    is_as_loud = (new.text.isupper(), new.bold) >= (old.text.isupper(), old.bold)
    return larger > SIZE_STEP or (larger > -SIZE_STEP and is_as_loud)


def _number_outranks(new: Number, old: Number) -> bool:
    # Sections hold articles in one country and articles hold sections in another: the first to open is the outer.
    if new.rank == old.rank == Rank.ARTICLE and new.scheme != old.scheme:
        return False
    # The notes to the accounts start again with 一、 or 1. inside whatever holds them.
    return (new.rank, len(new.path)) <= (old.rank, len(old.path))
