"""The section that somebody means by an id, a reference or a title. Where that is in doubt, none."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ibid.document import Document, Section
from ibid.errors import NotFoundError, UsageError
from ibid.meaning.notes import Note, Series, notes_named, series_of
from ibid.meaning.parts import Part, described, outline_parts
from ibid.meaning.references import Reference, Step, first_step, read_reference
from ibid.text import fold, squeeze

MAX_NAME = 500  # characters
NEAREST = 4  # sections that are offered for a number that is not there

# What else a document may print for what people call an article, a section or a chapter.
_ALSO = {"article": ["section"], "section": ["article"], "annex": ["schedule", "exhibit"]}
_NUMBERED_PLAINLY = ("article", "section", "chapter", "paragraph")
_SAYS_NOTHING = re.compile(r"(?:to|of|in) .*(?:statements?|accounts|report|standard|10-[kq])")


def find_part(document: Document, name: str, called: str = "The document") -> Part:
    if len(name) > MAX_NAME:
        raise UsageError(f"A section's name can have {MAX_NAME} characters. Use its id or number.")
    return _Finder(document, name, called).find()


def parts_of(document: Document) -> list[Part]:
    """The outline's sections, with the notes as far as they really go, and those that it lacks."""
    return _Finder(document, "", "").parts


class _Finder:
    def __init__(self, document: Document, name: str, called: str) -> None:
        self._document, self._name, self._called = document, name, called

    @cached_property
    def _series(self) -> list[Series]:
        return series_of(self._document)

    @cached_property
    def _notes(self) -> list[Note]:
        return [one for series in self._series for note in series.notes for one in (note, *note.items)]

    @cached_property
    def parts(self) -> list[Part]:
        by_start = {part.start: part for part in (*outline_parts(self._document), *(n.part for n in self._notes))}
        return [by_start[start] for start in sorted(by_start)]

    def find(self) -> Part:
        wanted, reference = squeeze(self._name), read_reference(self._name)
        if found := [part for part in self.parts if part.section.id == wanted]:
            return found[0]
        titled = [part for part in self.parts if wanted and squeeze(part.section.title) == wanted]
        is_only_a_reference = reference and not reference.rest
        if len(titled) == 1 and not is_only_a_reference:
            return titled[0]
        if reference and (is_only_a_reference or (reference.steps[0].is_named and not titled)):
            try:
                return self._referred(reference)
            except NotFoundError:
                # "Part I Overview" and "2024" may still be a title. "Note 1" is no part of "Note 12".
                if not (titled := titled or self._containing(wanted) * bool(reference.rest or _is_a_year(wanted))):
                    raise
        found = titled or self._containing(wanted)
        if not found and reference:
            return self._referred(reference)
        return self._only(found, [])

    def _containing(self, wanted: str) -> list[Part]:
        """Of "Risk Factors", the one that has just that after its number comes before those that have more."""
        found = [part for part in self.parts if wanted and wanted in squeeze(part.section.title)]
        return [part for part in found if _bare_title(part) == wanted.rstrip(".")] or found

    def _referred(self, reference: Reference) -> Part:
        first, *rest = steps = reference.steps
        is_in_a_chapter = first.is_han and not first.is_named and rest and any(s.has_chapters for s in self._series)
        at = next((index for index, step in enumerate(steps) if step.kind == "note"), None)
        if at is not None and not (at and is_in_a_chapter):
            around = self._descended(self._numbered(first, self.parts), steps[1:at]) if at else None
            found = self._as_a_note(steps[at:], around)
        else:
            found = self._as_a_note(steps, None) if is_in_a_chapter else []
            found = found or self._descended(self._numbered(first, self.parts), rest)
        if reference.rest and not _SAYS_NOTHING.fullmatch(reference.rest):
            if not (agreeing := [part for part in found if _has_title(part, reference.rest)]):
                return self._only([], found or self._near(steps))
            found = agreeing
        return self._only(found, [] if found else self._near(steps))

    def _as_a_note(self, steps: Sequence[Step], around: list[Part] | None) -> list[Part]:
        """In the company's own notes, unless something around others is named."""
        own = [series for series in self._series if not series.is_anothers]
        if around is not None:
            own = [series for series in self._series if any(part.holds(series.notes[0].part) for part in around)]
        named = [found for series in own for found in notes_named(series, steps)]
        found = [part for note, rest in named for part in self._descended([note.part], rest)]
        if not self._series:
            return self._descended(self._numbered(steps[0], self.parts), steps[1:])
        if len(named) == len(found) == 1 and around is None and not steps[0].is_han:
            note = named[0][0]
            twins = [one for one in self._notes if one.number == note.number and one is not note]
            if others := [one.part for one in twins if not any(one in s.notes for s in self._series if s.has_chapters)]:
                also = f"This is {note.reference}. Other notes have that number too: {described(others)}."
                return [_warned(found[0], also)]
        return found

    def _descended(self, parts: list[Part], steps: Sequence[Step]) -> list[Part]:
        for step in steps:
            inner = self._numbered(step, [one for one in self.parts if any(part.holds(one) for part in parts)], parts)
            is_a_paragraph = step.kind in ("bracket", "paragraph")
            if not inner and is_a_paragraph:
                warning = f"Its paragraph {step.number} is no section of its own, so this is the whole."
                return [_warned(part, warning) for part in parts]
            parts = inner
        return parts

    def _numbered(self, step: Step, among: Sequence[Part], around: Sequence[Part] = ()) -> list[Part]:
        """Those that print the same word with the number, or failing that one that may stand for it."""
        steps = ((part, self._step_of(part)) for part in among)
        same = [(part, own) for part, own in steps if own and own.number == step.number]
        for fits in self._ways(step, is_inside=bool(around)):
            if found := [part for part, own in same if fits(part, own)]:
                return _without_repeats(_outermost(found) if around else found)
        return []

    def _ways(self, step: Step, *, is_inside: bool) -> Iterator[Callable[[Part, Step], bool]]:
        yield lambda _, own: own.kind == step.kind and (own.is_named or own.is_han == step.is_han)
        if step.kind in _NUMBERED_PLAINLY:
            yield lambda part, own: not own.is_named and (is_inside or self._is_a_clause(part, own))
        yield lambda _, own: own.kind in _ALSO.get(step.kind, ())
        if not step.is_named:
            yield lambda _, own: not own.is_named if is_inside else own.is_named and step.kind == "plain"

    def _is_a_clause(self, part: Part, own: Step) -> bool:
        """As against a note, or an item of a list that starts again in each chapter."""
        if own.kind == "bracket" or own.is_han or any(n.part.start <= part.start < n.part.stop for n in self._notes):
            return False
        above = self._paths.get(part.section.id, [part.section])[:-1]
        return "." in own.number or not any(section.number for section in above)

    @cached_property
    def _paths(self) -> dict[str | None, list[Section]]:
        return self._document.section_paths()

    def _step_of(self, part: Part) -> Step | None:
        return first_step(part.section.number or part.section.title) if self._has_a_number(part) else None

    def _has_a_number(self, part: Part) -> bool:
        step = None if part.section.number else first_step(part.section.title)
        return bool(part.section.number or (step and step.is_named) or part.start in self._note_starts)

    @cached_property
    def _note_starts(self) -> set[int]:
        return {note.part.start for note in self._notes}

    def _near(self, steps: Sequence[Step]) -> list[Part]:
        """Those with the number under another word, and those of its kind with the nearest numbers."""
        step = steps[-1]
        numbered = [(part, own) for part in self.parts if (own := self._step_of(part))]
        if any(one.kind == "note" for one in steps) and self._notes:
            chapters = [
                n for n in self._notes if (n.number == steps[0].number if steps[0].is_han else n.has_line_items)
            ]
            notes = [item for chapter in chapters for item in chapter.items] or self._notes
            kin = [(note.part, note.number) for note in notes]
        else:
            kin = [(p, own.number) for p, own in numbered if own.kind == step.kind or own.number == step.number]
            kin = kin or [(part, own.number) for part, own in numbered]
        nearest = sorted(kin, key=lambda pair: _distance(pair[1], step.number))[:NEAREST]
        return sorted((part for part, _ in nearest), key=lambda part: part.start)

    def _only(self, found: Sequence[Part], near: Sequence[Part]) -> Part:
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(f"{len(found)} sections match {self._name!r}. Use an id: {described(found)}.")
        nearest = f" The nearest are: {described(near)}." if near else ""
        raise NotFoundError(
            f"{self._called} has no section {self._name!r}.{nearest} List its sections to see their ids."
        )


def _is_a_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def _warned(part: Part, warning: str) -> Part:
    return replace(part, warning=" ".join(filter(None, [part.warning, warning])))


def _bare_title(part: Part) -> str:
    reference = read_reference(part.section.title) if part.section.number else None
    return squeeze(reference.rest if reference else part.section.title)


def _has_title(part: Part, title: str) -> bool:
    """People shorten a title, so one of its words is enough."""
    own = fold(" ".join(block.text[:200] for block in part.blocks[: 1 if _bare_title(part) else 2]))
    return any(word in own for word in re.findall(r"[a-z]{4,}|[^\W\da-z]{2}", title) or [title.strip("\"'")])


def _outermost(parts: list[Part]) -> list[Part]:
    level = min(part.section.level for part in parts)
    return [part for part in parts if part.section.level == level]


def _without_repeats(parts: list[Part]) -> list[Part]:
    """A heading that a title page has too, or that each page repeats, is one section."""
    joined: list[Part] = []
    for part in parts:
        last = joined[-1] if joined else None
        if last and part.start <= last.stop and _bare_title(part).startswith(_bare_title(last)):
            joined[-1] = replace(last, stop=max(last.stop, part.stop))
        else:
            joined.append(part)
    return joined


def _distance(a: str, b: str) -> list[int]:
    first, second = ([int(digits) for digits in re.findall(r"\d+", number)] + [0] * 3 for number in (a, b))
    return [abs(x - y) for x, y in zip(first[:3], second[:3], strict=True)]
