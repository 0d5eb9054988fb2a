"""Each set of notes in a document: the group's, and perhaps the parent company's or an investee's."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median

from ibid.document import Block, Document, Section
from ibid.meaning.notes.starts import ENTRY, FIRST_LETTER, HEADING, TITLE, Start, numbered_from, starts_in
from ibid.meaning.parts import Part, outline_parts
from ibid.meaning.references import HAN_NUMBER, WORDS, Step, first_step
from ibid.text import fold, shorten

MAX_HEADING = 160  # characters
MAX_LEAD = 15  # blocks from the heading of the notes to the first of them
NEARBY = 100  # blocks, which a few pages have
MIN_CONTENT = 80  # characters of a usual note, which an entry in a table of contents does not have
AGREEING = 0.8  # of the notes that end where the outline says, for it to be trusted with the last

_TITLE, _LINE_ITEMS, _FIRST_CHAPTER, _OF_ANOTHER, _END = (
    re.compile(WORDS["notes"][name]) for name in ("title", "line_items", "first_chapter", "of_another", "end")
)
_CHAPTERS = ("一、", "(一)")


@dataclass(frozen=True)
class Note:
    number: str  # as a Step has it
    reference: str  # "Note 7" or 附注七、44
    part: Part
    items: list["Note"] = field(default_factory=list)  # of a chapter
    has_line_items: bool = False
    is_the_parents: bool = False


@dataclass(frozen=True)
class Series:
    notes: list[Note]
    is_anothers: bool = False
    has_chapters: bool = False

    @property
    def stop(self) -> int:
        return self.notes[-1].part.stop


def series_of(document: Document) -> list[Series]:
    """In the document's order."""
    finder = _Finder(document)
    chaptered = list(finder.in_chapters())
    return chaptered or list(finder.in_one_run())


def notes_named(series: Series, steps: Sequence[Step], *, of_the_parent: bool = False) -> list[tuple[Note, list[Step]]]:
    """Each note that the steps may mean, with the steps that lead further into it."""
    first, *rest = steps
    number = re.match(r"\d+|\w*", first.number)
    assert number
    if inner := first.number[number.end() :]:  # 6.1 and 7a are parts of a note
        rest.insert(0, Step("plain", first.number) if inner.startswith(".") else Step("bracket", inner))
    if not series.has_chapters:
        notes = [note for note in series.notes if note.number == number[0]]
        lettered = [(own, rest[1:]) for note in notes if rest and (own := _lettered(note, rest[0].number))]
        return lettered or [(note, rest) for note in notes]
    if not first.is_han:
        chapters = [chapter for chapter in series.notes if chapter.has_line_items]
        chapters = [one for one in chapters if one.is_the_parents == of_the_parent] or chapters or series.notes
        return [(item, rest) for chapter in chapters for item in chapter.items if item.number == number[0]]
    chapters = [chapter for chapter in series.notes if chapter.number == first.number]
    if not rest:
        return [(chapter, []) for chapter in chapters]
    return [found for chapter in chapters for found in notes_named(Series(chapter.items), rest)]


def _lettered(note: Note, letter: str) -> Note | None:
    """The part of note 6 that is headed "6A"."""
    number = note.number + letter
    for part in outline_parts(note.part.document) if letter.isalpha() else ():
        if note.part.holds(part) and (step := first_step(part.section.title)) and step.number == number:
            return Note(number, note.reference + letter.upper(), replace(part, stop=min(part.stop, note.part.stop)))
    return None


class _Finder:
    def __init__(self, document: Document) -> None:
        self._document, self._starts = document, starts_in(document)
        self._indexes = [start.index for start in self._starts]
        self._outline = {part.start: part for part in outline_parts(document)}
        short = {index: fold(b.text) for index, b in enumerate(document.blocks) if len(b.text) <= MAX_HEADING}
        self._titles = {index: text for index, text in short.items() if _TITLE.fullmatch(text)}
        # A running header such as "Part II, Item 8" may have been taken for a heading on one page.
        running = Counter(text for index, text in short.items() if document.blocks[index].type == "furniture")
        ends = ((index, text) for index, text in short.items() if _is_an_end(document.blocks[index], text))
        self._ends = {index: text for index, text in ends if not self._is_running(index, text, running)}

    def in_chapters(self) -> Iterator[Series]:
        """Chinese reports number their notes anew in each chapter, and need no heading over them all."""
        done = 0
        for start in self._starts:
            is_a_chapter = start.style in _CHAPTERS and start.score >= TITLE
            if start.index >= done and is_a_chapter and _LINE_ITEMS.search(start.title):
                stop = self._end_after(start.index)
                chapters = [*self._chapters_before(start), *numbered_from(start, self._between(start.index, stop))]
                notes = zip(chapters, self._notes(chapters, stop, "附注"), strict=True)
                yield (series := Series([self._with_items(*pair) for pair in notes], has_chapters=True))
                done = series.stop

    def in_one_run(self) -> Iterator[Series]:
        openings = self._openings() or self._opening_of_an_excerpt()
        is_first = True
        for (first, title), following in zip(openings, [*openings[1:], None], strict=False):
            stop = min(self._end_after(first.index), following[1] if following else len(self._document.blocks))
            starts = numbered_from(first, self._between(first.index, stop))
            notes = self._notes(starts, stop, "Note " if first.line.isascii() or first.title[:1].isascii() else "附注")
            if _is_a_table_of_contents(starts, notes):
                continue
            above = [self._titles.get(title, ""), *[text for at, text in self._ends.items() if at < first.index][-3:]]
            is_anothers = not is_first and any(map(_OF_ANOTHER.search, above))
            has_chapters = first.style in _CHAPTERS
            if has_chapters:
                notes = [self._with_items(*pair) for pair in zip(starts, notes, strict=True)]
            yield Series(notes, is_anothers, has_chapters)
            is_first = False

    def _is_running(self, index: int, text: str, running: Counter[str]) -> bool:
        earlier = reversed(self._document.blocks[max(index - NEARBY, 0) : index])
        return running[text] > 1 and any(block.type == "furniture" and fold(block.text) == text for block in earlier)

    def _openings(self) -> list[tuple[Start, int]]:
        """Each first note, with the place of the heading over it, or else its own."""
        titles, found = list(self._titles), list[tuple[Start, int]]()
        for start in self._starts:
            if start.number not in (1, FIRST_LETTER) or start.score < ENTRY:
                continue
            if found and start.score > found[-1][0].score and _is_listed_by(found[-1][0], start):
                found[-1] = start, found[-1][1]
                continue
            earliest = max(start.index - MAX_LEAD, found[-1][0].index if found else 0)
            title = max(titles[bisect_left(titles, earliest) : bisect_left(titles, start.index)], default=None)
            if title is None and not (start.style == "note" and start.score >= TITLE):
                continue
            if not (found and self._is_inside(found[-1][0], start, title)):
                found.append((start, start.index if title is None else title))
        return found

    def _opening_of_an_excerpt(self) -> list[tuple[Start, int]]:
        """Without a first note, the numbered heading right under the heading of the notes."""
        headings = {index for index in self._titles if self._document.blocks[index].type == "heading"}
        found = (start for start in self._starts if start.score >= HEADING and start.index - 1 in headings)
        return [(start, start.index - 1) for start in found][:1]

    def _is_inside(self, first: Start, start: Start, title: int | None) -> bool:
        """Where each page repeats the heading, a list in one of the notes may follow it, or the first note's title."""
        if first.score < TITLE or self._end_after(first.index) < start.index:
            return False
        is_headed = title is not None and self._document.blocks[title].type != "furniture"
        if first.score > start.score or (first.style != start.style and not (is_headed and first.score < start.score)):
            return True
        return not is_headed and (first.title == start.title or start.style != "note")

    def _chapters_before(self, start: Start) -> list[Start]:
        """The nearest with each lower number, since the auditor's report before them is numbered alike."""
        found, floor = [start], max((index for index in self._ends if index < start.index), default=0)
        for one in reversed(self._between(floor, start.index)):
            is_the_next = one.style == start.style and one.number == found[-1].number - 1 and one.score >= TITLE
            if is_the_next and not _FIRST_CHAPTER.search(found[-1].title):
                found.append(one)
        return found[:0:-1]

    def _with_items(self, start: Start, chapter: Note) -> Note:
        inside = self._between(chapter.part.start + 1, chapter.part.stop)
        firsts = (one for one in inside if one.number <= 2 and one.score >= TITLE and one.style != start.style)
        starts = numbered_from(first, inside) if (first := next(firsts, None)) else []
        return replace(
            chapter,
            items=self._notes(starts, chapter.part.stop, f"{chapter.reference}、", ends_at_stop=True),
            has_line_items=bool(_LINE_ITEMS.search(start.title)),
            is_the_parents=bool(_OF_ANOTHER.search(start.title)),
        )

    def _notes(self, starts: Sequence[Start], stop: int, prefix: str, *, ends_at_stop: bool = False) -> list[Note]:
        stops = [
            *(start.index + start.is_inside for start in starts[1:]),
            stop if ends_at_stop else self._last_stop(starts, stop),
        ]
        notes = []
        for start, end, following in zip(starts, stops, [*starts[1:], None], strict=False):
            number = chr(start.number - FIRST_LETTER + ord("a")) if start.number >= FIRST_LETTER else str(start.number)
            han = re.search(HAN_NUMBER, start.line) if start.style in _CHAPTERS else None
            reference = prefix + (han[0] if han else number.upper())
            warning = _doubts(reference, start, following)
            notes.append(
                Note(
                    number,
                    reference,
                    Part(self._section(start), self._document, start.index, max(end, start.index + 1), warning),
                )
            )
        return notes

    def _last_stop(self, starts: Sequence[Start], stop: int) -> int:
        ends = [part.stop if (part := self._outline.get(start.index)) else stop for start in starts]
        agreeing = sum(end == following.index for end, (_, following) in zip(ends, pairwise(starts), strict=False))
        return min(stop, ends[-1]) if agreeing >= AGREEING * (len(starts) - 1) else stop

    def _section(self, start: Start) -> Section:
        if part := self._outline.get(start.index):
            return part.section
        block = self._document.blocks[start.index]
        return Section(id=block.id, title=shorten(start.line, 100), level=1, block=block.id, page=block.page)

    def _between(self, start: int, stop: int) -> list[Start]:
        return self._starts[bisect_left(self._indexes, start) : bisect_right(self._indexes, stop - 1)]

    def _end_after(self, start: int) -> int:
        return next((index for index in self._ends if index > start), len(self._document.blocks))


def _is_a_table_of_contents(starts: list[Start], notes: list[Note]) -> bool:
    """Notes may be short too, but then they have headings, with sentences or tables under them."""
    contents = [note.part.blocks[1:] for note in notes]
    if median(sum(len(block.text) for block in blocks) for blocks in contents) >= MIN_CONTENT:
        return False
    says_something = (any(block.table or block.text.endswith((".", "。")) for block in blocks) for blocks in contents)
    return not (all(start.score >= HEADING for start in starts) and all(says_something))


def _is_listed_by(entry: Start, start: Start) -> bool:
    """Whether an earlier line is only its entry in an index of the notes."""
    return bool(start.title) and entry.title.startswith(start.title)


def _doubts(reference: str, start: Start, following: Start | None) -> str | None:
    doubts = [f"{reference} starts inside its first table or paragraph, at {start.line[:60]!r}."] * start.is_inside
    if following and following.number != start.number + 1:
        doubts.append(f"The note after {reference} was not found, so this may run on into it.")
    elif following and following.is_inside:
        doubts.append(f"The next note starts inside its last table or paragraph, at {following.line[:60]!r}.")
    return " ".join(doubts) or None


def _is_an_end(block: Block, text: str) -> bool:
    return block.type == "heading" and bool(_END.match(text))
