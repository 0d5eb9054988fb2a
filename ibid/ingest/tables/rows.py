"""Which printed lines make one row."""

import re
from itertools import pairwise
from statistics import median

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.patterns import CAPTION, ENDS_SENTENCE, NOTE, PERIOD, Kind, is_unclosed, kind_of
from ibid.ingest.tables.phrases import Phrase, underline
from ibid.ingest.tables.stacks import Line
from ibid.pdf.geometry import Rule
from ibid.text import is_wide

MAX_LEADING_LABELS = 5
_UNFINISHED = re.compile(
    r"(?i)(?:[,&/(（、—–-]|\b(?:of|and|or|to|for|from|in|on|by|at|with|the|per|before|under|as|net))$"
)


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text)) or is_unclosed(text)


def leading_labels(above: list[Line], first: Line, columns: Columns, rules: list[Rule]) -> list[Line]:
    """The lines of labels alone between the header and the first amounts."""
    labels: list[Line] = []
    for line in reversed(above[-MAX_LEADING_LABELS:]):
        below = labels[0] if labels else first
        alone = all(columns.in_labels(phrase) or phrase.x1 < columns.numeric[0][0] for phrase in line)
        rule = underline(line[-1], rules)
        if rule and rule.start > columns.label_end and rule.end > columns.numeric[0][0]:
            break  # a name that is centred in a wide column misses its figures
        wordy_row = (
            columns.in_labels(line[0])
            and len(line) > 1
            and all(p.kind is Kind.BLANK or (len(line) == 2 and p.kind is Kind.AMOUNT) for p in line[1:])
        )
        if (
            not (alone or wordy_row)
            or below[0].top - line[0].bottom > 2.6 * line[0].size
            or ENDS_SENTENCE.search(line[0].text)
        ):
            break
        if len(line) > 1 and not wordy_row and line[0].top < below[0].top - 2.5 * line[0].size:
            break
        labels.insert(0, line)
    return labels


def trailing_lines(last: Line, below: list[Line], columns: Columns) -> list[Line]:
    """The rest of the last row, and further rows that hold words instead of amounts."""
    kept = [last]
    for line in below:
        first, previous = line[0], kept[-1][0]
        gap = (first.top - previous.bottom) / previous.size
        inside = all(len(columns.touched(phrase.x0, phrase.x1)) <= 1 for phrase in line)
        if not inside or gap > 0.9 or NOTE.match(first.text) or CAPTION.match(first.text):
            break
        measured = len(line) > 1 and all(phrase.kind in (Kind.MEASURE, Kind.BLANK) for phrase in line[1:])
        worded = all(phrase.kind is Kind.TEXT for phrase in line[1:])
        wrapped = gap < 0.45 and (
            not columns.in_labels(first) or (worded and _wraps(previous, first, columns, after_values=True))
        )
        qualified = len(line) > 2 and columns.in_labels(first) and all(map(_is_qualified_figure, line[1:]))
        if not (measured or qualified or wrapped or gap < -0.15):
            break
        kept.append(line)
    return kept[1:]


def _is_qualified_figure(phrase: Phrase) -> bool:
    """Such as "at least 600". A year with a word is the name of a column."""
    return any(kind_of(word.text) is Kind.AMOUNT for word in phrase.words) and not PERIOD.search(phrase.text)


def group_rows(lines: list[Line], values: set[Phrase], columns: Columns, rules: list[Rule]) -> list[list[Phrase]]:
    valued = [
        any(
            phrase in values or (phrase.kind in (Kind.MEASURE, Kind.BLANK) and not columns.in_labels(phrase))
            for phrase in line
        )
        for line in lines
    ]
    size = lines[0][0].size
    steps = [below[0].y - above[0].y for above, below in pairwise(lines)]
    pitches = [step for step, a, b in zip(steps, valued, valued[1:], strict=False) if a and b]
    pitch = median(pitches) if pitches else 1.6 * size
    label_x = (columns.cores[0][0] + columns.cores[0][1]) / 2
    lined = [
        r.at
        for r in rules
        if r.start < label_x < r.end and r.end > columns.numeric[0][0] and lines[0][0].y < r.at < lines[-1][0].y
    ]
    ruled_rows = len(lined) >= max(0.85 * (sum(valued) - 1), 2)

    def bond(index: int) -> int:
        """How strongly the line at `index` and the next belong together; 0 for not at all."""
        above, below, step = lines[index], lines[index + 1], steps[index]
        if any(above[0].y < y < below[0].y for y in lined) or step > max(1.15 * pitch, 1.5 * size):
            return 0
        if any(
            a.x0 < b.x1 and a.x1 > b.x0 and (a in values) != (b in values)
            for a in above[1:]
            for b in below
            if not columns.in_labels(b)
        ):
            return 0  # words under a number are not part of it
        if step < 0.85 * size:  # they overlap: figures centred beside a label of two lines
            return 4
        if not columns.in_labels(below[0]):
            if (
                valued[index]
                and is_unfinished(below[-1].text)
                and not is_unfinished(above[-1].text)
                and any(valued[index + 2 : index + 3])
            ):
                return 0  # it begins an entry of the next row
            return 3 if not valued[index + 1] or (not valued[index] and not above[0].text.endswith((":", "："))) else 0
        if not columns.in_labels(above[0]):
            return 2 if not valued[index] or (not valued[index + 1] and step < 0.8 * pitch) else 0
        if above[0].text.endswith((":", "：")):
            return 0
        if _heads_indented_rows(lines[index : index + 3]):
            return 0
        if _wraps(above[0], below[0], columns, after_values=valued[index]):
            return 2
        return int((ruled_rows or step < 0.8 * pitch) and above[0].bold == below[0].bold)

    # Strongest bonds first. No row gets two lines of values.
    row_of = list(range(len(lines)))
    for strength, index in sorted(
        ((bond(index), index) for index in range(len(steps))), key=lambda b: (-b[0], steps[b[1]])
    ):
        pair = row_of[index], row_of[index + 1]
        lower = [line for line, row in zip(lines, row_of, strict=True) if row == pair[1]]
        opens_group = valued[index] and lower[-1][0].text.endswith((":", "："))
        if (
            strength
            and not opens_group
            and sum(has for has, row in zip(valued, row_of, strict=True) if row in pair) <= 1
        ):
            row_of = [pair[0] if row == pair[1] else row for row in row_of]
    rows: dict[int, list[Phrase]] = {}
    for line, row in zip(lines, row_of, strict=True):
        rows.setdefault(row, []).extend(line)
    return list(rows.values())


def _heads_indented_rows(lines: list[Line]) -> bool:
    """After a wrapped label the next one starts at the margin again, and after a group's name it does not."""
    name, *rows = (line[0] for line in lines)
    indented = len(rows) == 2 and name.x0 + 0.2 * name.size < rows[0].x0 < rows[1].x0 + 0.2 * name.size
    return indented and rows[0].text[0].isupper() and not is_unfinished(name.text)


def _wraps(above: Phrase, below: Phrase, columns: Columns, *, after_values: bool) -> bool:
    """Whether one label runs on from `above` into `below`."""
    if below.text[0].islower() or is_unclosed(above.text):
        return True
    if _UNFINISHED.search(above.text) and not (after_values and above.text.lower().endswith("net")):
        return True
    start, end = columns.cores[0]
    if is_wide(below.text[0]):
        full = above.x1 > end - 1.2 * above.size and end - start > 6 * above.size
        return (
            full
            and above.bold == below.bold
            and not below.text.endswith(("：", ":"))
            and (not after_values or len(below.text) < 5)
        )
    # The next word would not have fitted, and figures stand on a label's last line.
    full = above.x1 + (below.words[0].x1 - below.words[0].x0) > end and end - start > 12 * above.size
    return full and not after_values and above.bold == below.bold
