"""Charts and tables that stand between two rules with their title and notes. Each is read apart from its page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from statistics import median

from ibid.document import Box, overlap
from ibid.ingest.drafts import Draft, RegionKind, lines_of
from ibid.ingest.layout.exhibits import HEADER_RULE, SAME_END, TITLE_GAP
from ibid.ingest.layout.figures import MIN_MARKS, MIN_PICTURE, marks_of
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.layout.paragraphs import paragraphs
from ibid.ingest.layout.placing import insert_in_order
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.patterns import CAPTION, FIGURE_CAPTION, NOTE
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.geometry import Rule, Word, box_of, group_lines, line_text
from ibid.pdf.page import NativePage

MIN_WIDTH = 100  # points
FLUSH = 4  # points from the start of the rules to that of the title and notes
MAX_LEADING = 1.0  # ems of white between the lines of the title and its subtitle
MAX_HEAD_LINES = 9
MAX_TRIES = 3  # rules that may close one frame
MIN_BESIDE = 20  # words
LARGER = 1.1  # times the size of what it heads, for a title
PROSE_LINES, PROSE_WIDTH = 3, 0.7  # running text has as many lines in a paragraph, over that share of the frame
MIN_IN_TABLE = 0.85  # share of the words between the title and the notes
MIN_WORDED_ROWS = 0.25  # share of a table's rows; the others may be named by years or ranges
MIN_ROWS = 4  # of a table that is surely no part of a chart

Lines = list[list[Word]]
TableFinder = Callable[[NativePage], list[Grid]]


@dataclass(frozen=True)
class Exhibit:
    place: Draft  # stands for the parts while the page is put in order
    parts: list[Draft]
    grids: list[Grid]
    is_unread_table: bool


@dataclass(frozen=True)
class _Layout:
    frame: Box
    plot: Box  # between the subtitle and the notes
    title: list[Word]
    subtitle: list[Word]
    body: list[Word]
    notes: list[Word]


def exhibits_on(page: NativePage, find_tables: TableFinder) -> list[Exhibit]:
    rules = [r for r in page.horizontals if r.end - r.start > MIN_WIDTH and r.at > HEADER_RULE * page.frame.height]
    rules.sort(key=lambda rule: rule.at)
    found: list[Exhibit] = []
    for index, upper in enumerate(rules):
        if any(overlap((upper.start, upper.at, upper.end, upper.at + 1), other.place.box) > 0.5 for other in found):
            continue
        layouts = islice(_layouts(page, upper, rules[index + 1 :]), MAX_TRIES)
        read = (_exhibit(page, layout, find_tables) for layout in layouts)
        found += islice(filter(None, read), 1)
    return found


def without_exhibits(page: NativePage, exhibits: list[Exhibit]) -> NativePage:
    frames = [exhibit.place.box for exhibit in exhibits]
    labels = {word for exhibit in exhibits for part in exhibit.parts for word in part.words}
    words = [word for word in page.words if not any(map(word.is_in, frames))]
    return replace(page, words=words, slanted=[word for word in page.slanted if word not in labels])


def with_parts(drafts: list[Draft], exhibits: list[Exhibit]) -> list[Draft]:
    parts = {exhibit.place: exhibit.parts for exhibit in exhibits}
    return [part for draft in drafts for part in parts.get(draft, [draft])]


def _layouts(page: NativePage, upper: Rule, below: list[Rule]) -> Iterator[_Layout]:
    """For each rule that could close the frame, from the nearest. The rules of a table may be just as long."""
    closing = [r for r in below if max(abs(r.start - upper.start), abs(r.end - upper.end)) < SAME_END]
    lane = upper.start, upper.at, upper.end, closing[-1].at if closing else upper.at
    within = [word for word in page.words if word.is_in(lane)]
    if not any(word.bold and word.top - upper.at < TITLE_GAP * word.size for word in within):
        return
    lines = group_lines(within)
    head = _head(lines, lane)
    title = list(takewhile(lambda line: all(word.bold for word in line), head))
    if not title or len(head) > MAX_HEAD_LINES or _is_numbered(line_text(title[0])):
        return
    for lower in closing:
        frame = upper.start, upper.at, upper.end, lower.at
        rest = [line for line in lines[len(head) :] if line[0].y < lower.at]
        foot = _foot(rest, frame)
        body, notes = _words(rest[: len(rest) - len(foot)]), _words(foot)
        if not foot or not _is_set_as_exhibit(title[0][0].size, body, notes, is_first=lower is closing[0]):
            continue
        plot = frame[0], box_of(head[-1])[3], frame[2], box_of(notes)[1]
        if _is_crossed(frame, page) or _has_prose(body, frame):
            return
        if plot[3] - plot[1] > MIN_PICTURE:
            yield _Layout(frame, plot, _words(title), _words(head[len(title) :]), body, notes)


def _exhibit(page: NativePage, layout: _Layout, find_tables: TableFinder) -> Exhibit | None:
    def draft(kind: RegionKind, words: list[Word], box: Box | None = None) -> Draft:
        return Draft(kind, lines_of(words), page.number, page.frame, box)

    body, plot = layout.body, layout.plot
    grids = list(filter(_has_row_labels, find_tables(replace(page, words=body)))) if body else []
    in_tables = {word for grid in grids for word in grid.words}
    is_table = bool(grids) and len(in_tables) >= MIN_IN_TABLE * len(body)
    is_chart = not is_table and all(len(grid.rows) < MIN_ROWS for grid in grids) and _is_drawn(plot, page)
    is_aside = _has_text_beside(layout, page)
    if is_chart:
        askew = [word for word in page.slanted if word.is_in(plot) and word.size < layout.title[0].size]
        grids, middle = [], [draft("image", body + askew, plot)]
    elif is_table:
        tables = [replace(draft("table", [], grid.box), grid=replace(grid, words=[])) for grid in grids]
        rest = [draft("footnote", words) for words in paragraphs([word for word in body if word not in in_tables])]
        middle = insert_in_order([], [*tables, *rest])
    elif is_aside and not grids and sum(len(split_phrases(line)) > 1 for line in group_lines(body)) >= MIN_ROWS:
        middle = [draft("footnote", line) for line in group_lines(body)]
    else:
        return None
    # The title of a table that has the page's width to itself may well head a section.
    parts = [draft("caption" if is_chart or is_aside else "title", layout.title)]
    parts += [draft("footnote", layout.subtitle)] if layout.subtitle else []
    parts += [*middle, *(draft("footnote", note) for note in paragraphs(layout.notes))]
    return Exhibit(draft("table", [], layout.frame), parts, grids, is_unread_table=not (is_chart or is_table))


def _has_text_beside(layout: _Layout, page: NativePage) -> bool:
    _, top, _, bottom = layout.frame
    return sum(top < word.y < bottom and not word.is_in(layout.frame) for word in page.words) >= MIN_BESIDE


def _is_crossed(frame: Box, page: NativePage) -> bool:
    """Whether text runs through its sides."""
    level = (word for word in page.words if frame[1] < word.y < frame[3])
    return any(word.x0 + FLUSH < side < word.x1 - FLUSH for word in level for side in frame[::2])


def _head(lines: Lines, frame: Box) -> Lines:
    head: Lines = []
    floor = frame[1]
    for line in lines:
        _, top, _, bottom = box_of(line)
        if not _is_flush_text(line, frame) or top - floor > (MAX_LEADING if head else TITLE_GAP) * line[0].size:
            break
        head.append(line)
        floor = bottom
    return head


def _foot(lines: Lines, frame: Box) -> Lines:
    """The last lines, from the one that says that it is a note if there is one."""
    flush = list(takewhile(lambda line: _is_flush_text(line, frame), reversed(lines)))[::-1]
    return next((flush[n:] for n, line in enumerate(flush) if NOTE.match(line_text(line))), flush)


def _is_flush_text(line: list[Word], frame: Box) -> bool:
    worded = any(map(str.isalpha, line_text(line)))
    return worded and abs(line[0].x0 - frame[0]) < FLUSH and len(split_phrases(line)) == 1


def _is_numbered(title: str) -> bool:
    """Then it is a section's, or a caption that is known without its frame."""
    return bool(number_of(title) or FIGURE_CAPTION.match(title) or CAPTION.match(title))


def _is_set_as_exhibit(title_size: float, body: list[Word], notes: list[Word], *, is_first: bool) -> bool:
    """The title is the largest print. Past the first rule, only smaller print shows that the notes have begun."""
    note_size = max(word.size for word in notes)
    usual = median(word.size for word in body) if body else note_size
    has_second_title = any(word.bold and word.size >= title_size and word.text.isalpha() for word in body)
    return title_size > LARGER * max(usual, note_size) and not has_second_title and (is_first or note_size < usual)


def _has_prose(body: list[Word], frame: Box) -> bool:
    def is_long(line: list[Word]) -> bool:
        return any(phrase.x1 - phrase.x0 > PROSE_WIDTH * (frame[2] - frame[0]) for phrase in split_phrases(line))

    return any(sum(map(is_long, group_lines(paragraph))) >= PROSE_LINES for paragraph in paragraphs(body))


def _has_row_labels(grid: Grid) -> bool:
    """The figures on bars line up too, but their names are found apart from them."""
    rows = grid.rows[1:]
    worded = sum(any(map(str.isalpha, "".join(cell.text for cell in row[:2]))) for row in rows)
    return worded > MIN_WORDED_ROWS * len(rows)


def _is_drawn(plot: Box, page: NativePage) -> bool:
    marks = sum(overlap(mark, plot) > 0.5 for mark in marks_of(page))
    return marks >= MIN_MARKS or any(overlap(picture, plot) > 0.5 for picture in page.pictures)


def _words(lines: Lines) -> list[Word]:
    return [word for line in lines for word in line]
