"""How deep each heading is."""

from dataclasses import dataclass

from ibid.ingest.drafts import Title
from ibid.ingest.layout.numbering import Number
from ibid.ingest.tables.patterns import CONTINUED
from ibid.text import squeeze

MAX_DEPTH = 8
SIZE_STEP = 0.6  # points by which a heading must be larger to outrank another
_OUTERMOST = ("前言", "引言", "参考文献", "foreword", "bibliography")
MAJOR_RANK = 2  # parts, chapters and items, which no mere font outranks


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    number: Number | None
    size: float
    bold: bool
    bookmark: int | None
    run_in: bool = False  # it opens a paragraph, and holds no more than that

    @property
    def style(self) -> object:
        if not self.number:
            return round(self.size), self.bold, self.text.isupper()
        # 6, 6. and 6.1 are one scheme, at two depths.
        return len(self.number.path) if self.number.scheme == "dotted" else self.number.scheme


class Outline:
    """The headings that are open at the current place, outermost first."""

    def __init__(self) -> None:
        self._open: list[Heading] = []
        self._clause: tuple[int, ...] = ()

    def close_front_matter(self) -> None:
        """The large print of a cover is not the parent of all that follows."""
        if not any(heading.number for heading in self._open):
            self._open.clear()

    @property
    def in_clause(self) -> bool:
        return any(heading.number and heading.number.scheme in ("dotted", "1") for heading in self._open)

    def is_open(self, heading: Heading) -> bool:
        text = squeeze(CONTINUED.sub("", heading.text))
        return any(text == squeeze(CONTINUED.sub("", other.text)) for other in self._open)

    def expects(self, number: Number) -> bool:
        """Whether a clause with this number can come next. OCR may have missed one or two."""
        path = number.path
        known = [self._clause, *(heading.number.path for heading in self._open if heading.number)]
        for last in known:
            shared = next(
                (i for i, (a, b) in enumerate(zip(path, last, strict=False)) if a != b), min(len(path), len(last))
            )
            if shared < len(path) and (len(path) > 1 or last is self._clause):
                step = path[shared] - (last[shared] if shared < len(last) else 0)
                if 1 <= step <= (3 if shared else 1 + (len(path) == 1 and bool(last))) and all(
                    part == 1 for part in path[shared + 1 :]
                ):
                    return True
        return path[0] > 1000 and path[1:] == (1,)

    def place(self, heading: Heading) -> Title:
        if self._open and self._open[-1].run_in:
            self._open.pop()
        del self._open[min(self._depth(heading), MAX_DEPTH - 1) :]
        self._open.append(heading)
        number = heading.number
        if number and number.scheme in ("dotted", "1", "annex"):
            self._clause = number.path
        return Title(heading.text, number.label if number else None, len(self._open))

    def _depth(self, heading: Heading) -> int:
        number, stack = heading.number, self._open
        if squeeze(heading.text) in _OUTERMOST:
            return 0
        if heading.run_in:
            return len(stack)
        if number and number.scheme == "dotted":
            parents = [i for i, other in enumerate(stack) if other.number and _is_parent(other.number, number)]
            if parents:
                return parents[-1] + 1
        if heading.bookmark is not None and not number:
            outer = [
                i for i, other in enumerate(stack) if other.bookmark is not None and other.bookmark < heading.bookmark
            ]
            return outer[-1] + 1 if outer else 0
        alike = [i for i, other in enumerate(stack) if other.style == heading.style]
        if alike and number:
            before = [i for i in alike if (n := stack[i].number) and 0 < number.path[-1] - n.path[-1] <= 2]
            return (before or alike)[-1]
        if alike and not any(other.number and other.number.rank <= 3 for other in stack[alike[-1] :]):
            return alike[-1]
        depth = len(stack)
        while depth and _outranks(heading, stack[depth - 1]):
            depth -= 1
        return depth


def _is_parent(outer: Number, inner: Number) -> bool:
    return outer.rank != 6 and len(outer.path) < len(inner.path) and inner.path[: len(outer.path)] == outer.path


def _outranks(new: Heading, old: Heading) -> bool:
    if new.number and old.number:
        # The notes to the accounts start again with 一、 or 1. inside whatever holds them.
        return (new.number.rank, len(new.number.path)) <= (old.number.rank, len(old.number.path))
    if new.number:
        return new.number.rank <= MAJOR_RANK or new.number.scheme in ("1", "note") or new.size > old.size - SIZE_STEP
    if old.number:
        return (
            new.size
            > old.size + (4 if old.number.rank <= MAJOR_RANK or old.number.scheme == "dotted" else 1) * SIZE_STEP
        )
    larger = new.size - old.size
    return larger > SIZE_STEP or (
        larger > -SIZE_STEP and (new.text.isupper(), new.bold) >= (old.text.isupper(), old.bold)
    )
