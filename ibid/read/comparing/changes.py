"""From two runs of paragraphs to the changes between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ibid.document import Block
from ibid.read.comparing.alignment import Match, align
from ibid.read.comparing.marking import Edit, Marked, as_printed
from ibid.read.comparing.renumbering import Renumbering, is_a_label_run_in
from ibid.read.comparing.rows import RowChange, row_changes
from ibid.read.comparing.units import Paragraph, Row, rows_of
from ibid.read.comparing.words import Word, key_of, printed
from ibid.text import shorten

Kind = Literal["added", "removed", "reworded", "moved"]

MOVED_SHOWN = 120  # characters, by which a paragraph that only moved is known
MAX_ROWS = 25  # in one change, so that a long table can be paged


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
            return
        found = self._of_both(match) if match.old and match.new else _of_one_side(match)
        self.paragraphs[found.kind if found else "unchanged"] += max(len(match.old), len(match.new))
        yield from [found] if found else []

    def _of_both(self, match: Match[Paragraph]) -> Difference | None:
        block = match.new[0].block

        def is_excused(marked: Marked, edit: Edit) -> bool:
            return (
                self.renumbering.excuses(marked, edit)
                or is_a_label_run_in(match, marked, edit)
                or _is_a_heading_in_other_capitals(match, marked, edit)
            )

        old, new = [one.text for one in match.old], [one.text for one in match.new]
        is_equal = [one.key for one in match.old] == [one.key for one in match.new]
        if not is_equal and (marked := Marked(old, new, is_excused)).edits:
            before = _span(match.old, marked.old, [edit.old for edit in marked.edits])
            after = _span(match.new, marked.new, [edit.new for edit in marked.edits])
            text = _labelled(match.new[0], marked.text())
            return Difference("reworded", text, before, after, block, match.moved, marked.figures)
        if match.moved:
            text = _labelled(match.new[0], as_printed(shorten(new[0], MOVED_SHOWN)))
            return Difference("moved", text, _whole(match.old[0]), _whole(match.new[0]), block)
        return None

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
            yield Difference(kind, text, before, after, block, match.moved)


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


def _of_one_side(match: Match[Paragraph]) -> Difference:
    (one,) = match.old or match.new
    text = _labelled(one, as_printed(one.text))
    if match.new:
        return Difference("added", text, None, _whole(one), one.block)
    return Difference("removed", text, _whole(one), None, one.block)


def _labelled(paragraph: Paragraph, text: str) -> str:
    return f"{paragraph.label} {text}".lstrip()


def _is_a_heading_in_other_capitals(match: Match[Paragraph], marked: Marked, edit: Edit) -> bool:
    old, new = marked.sides(edit)
    if not old or key_of(printed(old)).casefold() != key_of(printed(new)).casefold():
        return False
    return match.old[old[0].unit].text.isupper() or match.new[new[0].unit].text.isupper()


def _whole(paragraph: Paragraph) -> Span:
    block, start = paragraph.place(0)
    return Span(block, start, start + len(paragraph.text))


def _span(paragraphs: Sequence[Paragraph], words: list[Word], edits: list[range]) -> Span:
    """From the first change to the last, as far as they are in one block."""
    first, last = (words[min(max(index, 0), len(words) - 1)] for index in (edits[0].start, edits[-1].stop - 1))
    (block, start), (end_block, stop) = (paragraphs[word.unit].place(word.start) for word in (first, last))
    return Span(block, start, max(stop, start) + len(last.printed.strip()) if end_block is block else len(block.text))
