"""From two runs of paragraphs to the changes between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ibid.document import Block
from ibid.read.comparing.alignment import Match, align
from ibid.read.comparing.marking import Edit, Marked, as_printed
from ibid.read.comparing.renumbering import Renumbering, is_a_label_run_in
from ibid.read.comparing.rows import RowChange, row_changes
from ibid.read.comparing.units import Paragraph, Row, rows_of
from ibid.read.comparing.words import Word
from ibid.text import shorten

Kind = Literal["added", "removed", "reworded", "moved"]

MOVED_SHOWN = 120  # characters, by which a paragraph that only moved is known
# In one change, so that a long table or an endless paragraph can be paged.
MAX_ROWS, MAX_EDITS, MAX_TEXT = 25, 40, 8000


@dataclass(frozen=True)
class Span:
    block: Block
    start: int
    stop: int


@dataclass(frozen=True)
class Difference:
    kind: Kind
    text: str
    old: Span | Row | None
    new: Span | Row | None
    block: Block  # where it stands, in the new document if it is there
    moved: bool = False  # as well as reworded
    figures: list[tuple[str, str]] = field(default_factory=list)


class Differences:
    def __init__(
        self,
        old: Sequence[Paragraph],
        new: Sequence[Paragraph],
        wholes: tuple[Sequence[Paragraph], Sequence[Paragraph]],
    ) -> None:
        """`wholes` are the documents that `old` and `new` are parts of."""
        matches = align(old, new)
        self.renumbering = Renumbering(*wholes, matches)
        self.paragraphs, self.rows = Counter[str](), Counter[str]()  # by kind, and "unchanged"
        self.found = [one for match in matches for one in self._of(match)]

    def _of(self, match: Match[Paragraph]) -> Iterator[Difference]:
        if all(one.table for one in (*match.old, *match.new)):
            yield from self._of_tables(match)
        elif not (match.old and match.new):
            self.paragraphs["added" if match.new else "removed"] += 1
            yield from _of_one_side(match)
        elif marked := self._marked(match):
            touched = {_nearest(marked.new, at).unit for edit in marked.edits for at in edit.new or [edit.new.start]}
            self.paragraphs.update(reworded=len(touched), unchanged=len(match.new) - len(touched))
            yield from (_reworded(match, marked, among) for among in _by_place(match, marked))
        else:
            self.paragraphs["moved" if match.moved else "unchanged"] += len(match.new)
            if match.moved:
                text = _labelled(first := match.new[0], as_printed(shorten(first.text, MOVED_SHOWN)))
                yield Difference("moved", text, _whole(match.old[0]), _whole(first), first.block)

    def _marked(self, match: Match[Paragraph]) -> Marked | None:
        """None if nothing has changed."""

        def is_excused(marked: Marked, edit: Edit) -> bool:
            return self.renumbering.excuses(marked, edit) or is_a_label_run_in(match, marked, edit)

        if [one.key for one in match.old] == [one.key for one in match.new]:
            return None
        marked = Marked([one.text for one in match.old], [one.text for one in match.new], is_excused)
        return marked if marked.edits else None

    def _of_tables(self, match: Match[Paragraph]) -> Iterator[Difference]:
        """The changed rows of one page are one change, under their header."""
        old, new = (rows_of([one.table for one in side if one.table]) for side in (match.old, match.new))
        changes, block = row_changes(old, new, self.renumbering.excuses), (match.new or match.old)[0].block
        self.rows.update(change.kind for change in changes if change.kind != "unchanged" or not change.is_header)
        header = [change.text for change in changes if change.is_header]
        changed = [change for change in changes if change.kind != "unchanged"]
        if match.moved and not changed:
            yield Difference("moved", "\n".join(header) or changes[0].text, old[0], new[0], block)
        kind: Kind = "reworded" if old and new else "added" if new else "removed"
        for run in _by_page(changed):
            text = "\n".join([*header, *(change.text for change in run if not change.is_header)])
            before = next((change.old for change in run if change.old), old[0] if old else None)
            after = next((change.new for change in run if change.new), new[0] if new else None)
            figures = [pair for change in run for pair in change.figures]
            yield Difference(kind, text, before, after, block, match.moved, figures)


def _by_page(changes: list[RowChange]) -> Iterator[list[RowChange]]:
    run: list[RowChange] = []
    pages: dict[int, int | None] = {}  # of the run, on either side
    for change in changes:
        own = {side: row.page for side, row in enumerate((change.old, change.new)) if row}
        if len(run) == MAX_ROWS or any(pages.get(side, page) != page for side, page in own.items()):
            yield run
            run, pages = [], {}
        run.append(change)
        pages |= own
    yield from [run] if run else []


def _by_place(match: Match[Paragraph], marked: Marked) -> Iterator[slice]:
    """The edits of one paragraph and one page are one change, so that each is cited where it stands."""

    def place(edit: Edit) -> tuple[int | None, ...]:
        old, new = _nearest(marked.old, edit.old.start), _nearest(marked.new, edit.new.start)
        pages = match.old[old.unit].place(old.start)[0].page, match.new[new.unit].place(new.start)[0].page
        return old.unit, new.unit, *pages

    done = 0
    for _, group in groupby(marked.edits, place):
        stop = done + len(list(group))
        yield from (slice(start, min(start + MAX_EDITS, stop)) for start in range(done, stop, MAX_EDITS))
        done = stop


def _reworded(match: Match[Paragraph], marked: Marked, among: slice) -> Difference:
    edits = marked.edits[among]
    before = _span(match.old, marked.old, [edit.old for edit in edits])
    after = _span(match.new, marked.new, [edit.new for edit in edits])
    text = _labelled(match.new[_nearest(marked.new, edits[0].new.start).unit], marked.text(among))
    return Difference("reworded", text, before, after, after.block, match.moved, marked.figures(edits))


def _of_one_side(match: Match[Paragraph]) -> Iterator[Difference]:
    (one,) = match.old or match.new
    for start in range(0, len(one.text), MAX_TEXT):
        text, span = _labelled(one, as_printed(one.text[start : start + MAX_TEXT])), _whole(one, start)
        yield (
            Difference("added", text, None, span, span.block)
            if match.new
            else Difference("removed", text, span, None, span.block)
        )


def _nearest(words: list[Word], index: int) -> Word:
    return words[min(max(index, 0), len(words) - 1)]


def _labelled(paragraph: Paragraph, text: str) -> str:
    return f"{paragraph.label} {text}".lstrip()


def _whole(paragraph: Paragraph, offset: int = 0) -> Span:
    block, start = paragraph.place(offset)
    return Span(block, start, start + len(paragraph.text))


def _span(paragraphs: Sequence[Paragraph], words: list[Word], edits: list[range]) -> Span:
    """From the first change to the last, as far as they are in one block."""
    first, last = (_nearest(words, index) for index in (edits[0].start, edits[-1].stop - 1))
    (block, start), (end_block, stop) = (paragraphs[word.unit].place(word.start) for word in (first, last))
    return Span(block, start, max(stop, start) + len(last.printed.strip()) if end_block is block else len(block.text))
