"""A document's parts by their numbers, in whichever words and numerals it prints them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ibid.document import Document, Section
from ibid.meaning.missed import with_missed_headings
from ibid.meaning.notes import Note, notes_named, series_of
from ibid.meaning.parts import Part, described, outline_parts
from ibid.meaning.references import Step, first_step, read_reference
from ibid.text import squeeze

NEAREST = 4  # parts that are offered for a number that is not there

# What else a document may print for what people call an article, a section or an annex.
_ALSO = {"article": ["section"], "section": ["article"], "annex": ["schedule", "exhibit"]}
_MAY_BE_A_BARE_NUMBER = ("article", "section", "chapter", "paragraph")


class Numbered:
    def __init__(self, document: Document) -> None:
        self._document, self._series = document, series_of(document)
        self._notes = [one for series in self._series for note in series.notes for one in (note, *note.items)]
        outline = with_missed_headings(document, outline_parts(document))
        by_start = {part.start: part for part in (*outline, *(note.part for note in self._notes))}
        self.parts = [by_start[start] for start in sorted(by_start)]

    def meant_by(self, steps: Sequence[Step]) -> list[Part]:
        first = steps[0]
        has_chapters = any(series.has_chapters for series in self._series)
        if first.kind == "note" and self._series:
            return self._as_a_note(steps)
        if has_chapters and first.is_han and not first.is_named and steps[1:]:  # 七、44
            return self._as_a_note(steps) or self._by_steps(steps)
        at = next((index for index, step in enumerate(steps) if step.kind == "note"), None)
        if at and self._series:  # "Schedule I, Note 2"
            return self._as_a_note(steps[at:], around=self._by_steps(steps[:at]))
        return self._by_steps(steps)

    def nearest_to(self, steps: Sequence[Step]) -> list[Part]:
        """Those with the number under another word, and those of its kind with the nearest numbers."""
        first, last = steps[0], steps[-1]
        if self._notes and any(step.kind == "note" for step in steps):
            chapters = (n for n in self._notes if (n.number == first.number if first.is_han else n.has_line_items))
            notes = [item for chapter in chapters for item in chapter.items] or self._notes
            kin = [(note.part, note.number) for note in notes]
        else:
            alike = [pair for pair in self._steps if last.kind == pair[1].kind or last.number == pair[1].number]
            kin = [(part, step.number) for part, step in alike or self._steps]
        nearest = sorted(kin, key=lambda pair: _distance(pair[1], last.number))[:NEAREST]
        return sorted((part for part, _ in nearest), key=lambda part: part.start)

    def _as_a_note(self, steps: Sequence[Step], around: list[Part] | None = None) -> list[Part]:
        """Among the company's own notes, unless something around others is named."""
        if around is None:
            among = [series for series in self._series if not series.is_anothers]
        else:
            among = [series for series in self._series if any(part.holds(series.notes[0].part) for part in around)]
        named = [found for series in among for found in notes_named(series, steps)]
        found = [part for note, rest in named for part in self._inside([note.part], rest)]
        was_a_default = len(named) == len(found) == 1 and around is None and not steps[0].is_han
        if was_a_default and (others := self._with_the_same_number(note := named[0][0])):
            return [_warned(found[0], f"This is {note.reference}. Others have that number too: {described(others)}.")]
        return found

    def _with_the_same_number(self, note: Note) -> list[Part]:
        items = ([i for n in s.notes for i in n.items] if s.has_chapters else s.notes for s in self._series)
        return [one.part for own in items for one in own if one.number == note.number and one is not note]

    def _by_steps(self, steps: Sequence[Step]) -> list[Part]:
        return self._inside(self._with_number(steps[0], around=None), steps[1:])

    def _inside(self, parts: list[Part], steps: Sequence[Step]) -> list[Part]:
        for step in steps:
            inner = self._with_number(step, around=parts)
            if not inner and step.kind in ("bracket", "paragraph"):
                warning = f"Its paragraph {step.number} is no section of its own, so this is the whole."
                return [_warned(part, warning) for part in parts]
            parts = inner
        return parts

    def _with_number(self, step: Step, around: list[Part] | None) -> list[Part]:
        same = [(part, own) for part, own in self._steps if own.number == step.number]
        if around is not None:
            same = [(part, own) for part, own in same if any(outer.holds(part) for outer in around)]
        for fits in self._ways_to_fit(step, is_inside=around is not None):
            if found := [part for part, own in same if fits(part, own)]:
                return _without_repeats(_outermost(found) if around else found)
        return []

    def _ways_to_fit(self, step: Step, *, is_inside: bool) -> Iterator[Callable[[Part, Step], bool]]:
        """The same word with the number, and failing that whatever may stand for it."""
        yield lambda _, own: own.kind == step.kind and (own.is_named or own.is_han == step.is_han)
        if step.kind in _MAY_BE_A_BARE_NUMBER:
            yield lambda part, own: not own.is_named and (is_inside or self._is_a_clause(part, own))
        yield lambda _, own: own.kind in _ALSO.get(step.kind, ())
        if is_inside and not step.is_named:  # "(2)" for 2、
            yield lambda _, own: not own.is_named
        elif step.kind == "plain":  # "1A" for Item 1A
            yield lambda _, own: own.is_named

    def _is_a_clause(self, part: Part, own: Step) -> bool:
        """As against a note, or an item of a list that starts again in each chapter."""
        if own.kind == "bracket" or own.is_han or any(n.part.start <= part.start < n.part.stop for n in self._notes):
            return False
        above = self._paths.get(part.section.id, [part.section])[:-1]
        return "." in own.number or not any(section.number for section in above)

    @cached_property
    def _paths(self) -> dict[str | None, list[Section]]:
        return self._document.section_paths()

    @cached_property
    def _steps(self) -> list[tuple[Part, Step]]:
        """A title that starts with a figure has a number only if the parser or its series says so."""
        notes = {note.part.start for note in self._notes}
        steps = ((part, first_step(part.section.number or part.section.title)) for part in self.parts)
        return [
            (part, step)
            for part, step in steps
            if step and (part.section.number or step.is_named or part.start in notes)
        ]


def bare_title(part: Part) -> str:
    """Squeezed, and without its number."""
    reference = read_reference(part.section.title) if part.section.number else None
    return squeeze(reference.rest if reference else part.section.title)


def _warned(part: Part, warning: str) -> Part:
    return replace(part, warning=" ".join(filter(None, [part.warning, warning])))


def _outermost(parts: list[Part]) -> list[Part]:
    level = min(part.section.level for part in parts)
    return [part for part in parts if part.section.level == level]


def _without_repeats(parts: list[Part]) -> list[Part]:
    """A heading that a title page has too, or that each page repeats, is one section."""
    joined: list[Part] = []
    for part in parts:
        last = joined[-1] if joined else None
        if last and part.start <= last.stop and bare_title(part).startswith(bare_title(last)):
            joined[-1] = replace(last, stop=max(last.stop, part.stop))
        else:
            joined.append(part)
    return joined


def _distance(a: str, b: str) -> list[int]:
    first, second = ([int(digits) for digits in re.findall(r"\d+", number)] + [0] * 3 for number in (a, b))
    return [abs(x - y) for x, y in zip(first[:3], second[:3], strict=True)]
