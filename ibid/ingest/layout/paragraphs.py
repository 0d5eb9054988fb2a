"""Paragraphs from geometry alone: lines that stand under each other, parted where the typesetter parted them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ibid.ingest.layout.lines import ALIGNED, PrintedLine, printed_lines
from ibid.ingest.layout.numbering import is_list_item, number_of
from ibid.ingest.layout.prose import FINISHED, starts_mid_sentence
from ibid.pdf.geometry import Word, is_mostly_right_to_left
from ibid.text import has_han, is_wide

# Distances, in ems.
MAX_PITCH = 2.6  # from line to line in double spacing
MAX_INDENT = 5.0
INDENT = 0.7
FLUSH = 0.3
SINGLE_PITCH = 1.7  # at most, from line to line in single spacing
SHORT_LINE = 2.5  # left free by a line that ends its paragraph
LABEL_WIDTH = 10.0  # lines of prose are longer
PAGE_WIDE = 30.0  # a title or a label is shorter
NARROW_COLUMN = 7.0
LONGEST_WORD = 7.0

WIDER_PITCH = 1.22  # times that of the lines around it, where white parts two paragraphs
SIZE_STEP = 1.12  # between two sizes of type
SIZE_STEP_IN_SCAN = 1.3
OPEN_LINE = 0.7  # of the length of the line before; a shorter one may end a list item without a stop
NEIGHBOURS = 4  # lines above and below, which show a line's margin

Stack = list[PrintedLine]


def paragraphs(words: list[Word]) -> list[list[Word]]:
    """The words in paragraphs, from the top."""
    if not is_mostly_right_to_left(words):
        return _paragraphs(words)
    mirrored = {replace(word, x0=-word.x1, x1=-word.x0): word for word in words}
    return [[mirrored[word] for word in paragraph] for paragraph in _paragraphs(list(mirrored))]


def stacks(lines: list[PrintedLine]) -> list[Stack]:
    """Runs of lines in one size of type, each right under the one before."""
    pairs = [(above, below) for index, below in enumerate(lines) for above in _lines_over(index, lines)]
    under: dict[PrintedLine, PrintedLine] = {}
    covered: set[PrintedLine] = set()
    for above, below in sorted(pairs, key=lambda pair: abs(pair[0].x0 - pair[1].x0) + pair[1].y - pair[0].y):
        if above not in under and below not in covered and _can_stack(above, below):
            under[above] = below
            covered.add(below)
    found = [[line] for line in lines if line not in covered]
    for stack in found:
        while stack[-1] in under:
            stack.append(under[stack[-1]])
    return found


def runs_on(above: PrintedLine, below: PrintedLine) -> bool:
    """Whether the language shows that a sentence goes on from one line to the other."""
    return starts_mid_sentence(below.text) and not FINISHED.search(above.text[-4:])


def is_left_open(line: PrintedLine) -> bool:
    """A line of prose that stops on a small word or a comma. The next may well start with a name or a number."""
    last = line.words[-1].text
    closes_nothing = last.endswith(",") or (
        last[-1].isalpha() and (last[0].islower() or starts_mid_sentence(line.text))
    )
    return closes_nothing and len(line.words) > 2


def _paragraphs(words: list[Word]) -> list[list[Word]]:
    lines = printed_lines(words)
    stacked = stacks(lines)
    in_rows = _in_rows(lines, {line for stack in stacked for line in _labels(stack)})
    found: list[list[Word]] = []
    for stack in stacked:
        start = 0
        for index, line in enumerate(stack):
            if not index or _starts_paragraph(stack, index, start, in_row=line in in_rows):
                start = index
                found.append([])
            found[-1] += line.words
    found += [[word] for word in words if word.turned]
    return sorted(found, key=lambda paragraph: paragraph[0].top)


def _lines_over(index: int, lines: list[PrintedLine]) -> list[PrintedLine]:
    """The nearest line above this one, or several where they stand side by side."""
    below, found = lines[index], list[PrintedLine]()
    for above in map(lines.__getitem__, range(index - 1, -1, -1)):
        rise = (below.y - above.y) / below.size
        if rise > MAX_PITCH:
            break
        hidden = any(above.x0 < nearer.x1 and nearer.x0 < above.x1 for nearer in found)
        if rise > 0.5 and above.x0 < below.x1 and below.x0 < above.x1 and not hidden:
            found.append(above)
    return found


def _can_stack(above: PrintedLine, below: PrintedLine) -> bool:
    step = max(above.size, below.size) / min(above.size, below.size)
    left, right = (above.x0 - below.x0) / below.size, (above.x1 - below.x1) / below.size
    lined_up = abs(left) < MAX_INDENT or abs(right) < SHORT_LINE or abs(left + right) < SHORT_LINE
    wraps = runs_on(above, below) and above.ems > LABEL_WIDTH
    if below.text.isdecimal() and below.y - above.y > SINGLE_PITCH * below.size:  # a page number
        return False
    return step < (SIZE_STEP_IN_SCAN if below.scanned else SIZE_STEP) and (lined_up or wraps)


def _labels(stack: Stack) -> Iterator[PrintedLine]:
    """Short lines that are no part of a sentence."""
    for index, line in enumerate(stack):
        pairs = list(pairwise(stack[max(index - 1, 0) : index + 2]))
        ends_prose = index and stack[index - 1].ems > LABEL_WIDTH and FINISHED.search(line.text[-4:])
        if line.ems < LABEL_WIDTH and not ends_prose and not any(runs_on(*pair) for pair in pairs):
            yield line


def _in_rows(lines: list[PrintedLine], labels: set[PrintedLine]) -> set[PrintedLine]:
    """Labels, and what stands next to one on its baseline: a term and its meaning, or an entry and its page."""
    levels: list[list[PrintedLine]] = []
    for line in lines:
        if not levels or line.y - levels[-1][0].y > (3 if line.scanned else 1) * ALIGNED * line.size:
            levels.append([])
        levels[-1].append(line)
    pairs = (pair for level in levels for pair in pairwise(sorted(level, key=lambda line: line.x0)))
    return {line for pair in pairs if not labels.isdisjoint(pair) for line in pair}


def _starts_paragraph(stack: Stack, index: int, start: int, *, in_row: bool) -> bool:
    """`start` is the index of the first line of the paragraph so far."""
    above, below = stack[index - 1], stack[index]
    pitches = [b.y - a.y for a, b in pairwise(stack[max(index - 3, 0) : index + 3])]
    usual = median(pitches) if below.scanned else min(pitches)
    if len(stack) == 2 and above.ems < 2 * LABEL_WIDTH:  # nothing shows that these are double-spaced
        usual = min(usual, SINGLE_PITCH * below.size)
    spacing = (below.y - above.y) / usual
    if runs_on(above, below):
        return spacing > WIDER_PITCH**2 or (spacing > WIDER_PITCH and _stops_short(stack, index - 1))
    if is_left_open(above) and spacing < WIDER_PITCH and not is_list_item(below.text) and index - start > 1:
        return above.bold < below.bold or above.ems < OPEN_LINE * stack[index - 2].ems
    if _wraps_in_chinese(above, below) and not _stops_short(stack, index - 1):
        return False
    finished = bool(FINISHED.search(above.text[-4:]))
    # Capitals, and Chinese, do not show that a sentence goes on. Lines that end flush with each other do.
    around = (*stack[max(index - 2, 0) : index - 1], below)
    justified = above.ems > LABEL_WIDTH and any(abs(other.x1 - above.x1) < FLUSH * above.size for other in around)
    if (in_row or above.bold != below.bold) and (finished or not justified):
        return True
    if spacing > WIDER_PITCH or _stops_short(stack, index - 1):
        return True
    if is_list_item(below.text) and (finished or is_list_item(stack[start].text)):
        return True
    indent = (below.x0 - above.x0) / below.size
    # After a paragraph's first line either step is usual: its indent ends, or the rest hangs.
    return abs(indent) > INDENT and index - start > 1 and finished


def _wraps_in_chinese(above: PrintedLine, below: PrintedLine) -> bool:
    """A line across the page that ends on no stop goes on, even if it is spaced wider than the lines before it."""
    is_open = (has_han(above.text[-1]) or above.text[-1] in "，、") and above.ems > PAGE_WIDE
    is_indented = below.x0 - above.x0 > INDENT * below.size
    starts_anew = is_indented or above.bold != below.bold or is_list_item(below.text) or number_of(below.text)
    return is_open and has_han(below.text[0]) and not starts_anew


def _stops_short(stack: Stack, index: int) -> bool:
    """Whether the first word of the next line would have fitted on this one."""
    line, word = stack[index], stack[index + 1].words[0]
    before, after = stack[max(index - NEIGHBOURS, 0) : index], stack[index + 1 : index + 1 + NEIGHBOURS]
    needed = 0 if is_wide(word.text[0]) else min(word.x1 - word.x0, LONGEST_WORD * line.size)
    reach = line.x1 + needed + SHORT_LINE * line.size
    if all(other.x1 < reach for other in (*before, *after)):
        return False

    def shows_margin(side: Stack) -> bool:
        """Beside a figure the margin is nearer, as two lines on one side of this one show."""
        return len(side) == 2 and all(other.x1 < reach and other.ems > NARROW_COLUMN for other in side)

    return not (shows_margin(before[-2:]) or (shows_margin(after[:2]) and not FINISHED.search(line.text[-4:])))
