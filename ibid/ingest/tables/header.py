"""The header of a table without rules: its lines, and the columns that each name stands over."""

from dataclasses import dataclass
from itertools import pairwise

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.grid import GridCell, make_cell
from ibid.ingest.tables.patterns import CAPTION, PERIOD, Kind, is_unclosed
from ibid.ingest.tables.phrases import Phrase, phrase_of
from ibid.ingest.tables.stacks import Line
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, Word
from ibid.text.labels import built_in_labels

MAX_LINES = 8
MAX_BLANK = 4.4  # ems under the header
NAME_GAP = 0.42  # ems; wider than a space, so two names


@dataclass(slots=True)
class _Name:
    first: int
    last: int
    words: list[Word]
    depth: int
    underlined: bool = False


def header_lines(
    above: list[Line], first: Line, columns: Columns, extent: tuple[float, float], rules: list[Rule]
) -> list[Line]:
    header: list[Line] = []
    for index in range(len(above) - 1, max(len(above) - MAX_LINES, 0) - 1, -1):
        line, below = above[index], header[0] if header else first
        size = line[0].size
        if (
            below[0].top - line[0].bottom > (1.3 if header else MAX_BLANK if len(line) > 1 else MAX_BLANK / 2) * size
            or size > 1.3 * first[0].size
        ):
            break
        names = [phrase for phrase in line if not _in_stub(phrase, columns)]
        stub = [phrase for phrase in line if phrase not in names]
        if CAPTION.match(line[0].text) or any(p.x1 > columns.cores[1][1] or p.x0 < extent[0] - 2 * size for p in stub):
            break
        if not names:
            # The stub's name can be centred between two lines of the others.
            if not header or (below[0].y - line[0].y > 0.9 * size and not is_unclosed(line[0].text)):
                break
        elif len(names) == 1 and is_unit_line(names[0].text) and not PERIOD.search(names[0].text):
            if header:
                break
        elif any(p.kind is Kind.AMOUNT and len(p.text) > 3 for p in names):
            break
        elif len(line) == 1 and _is_title(line[0], columns, rules):
            while (
                len(header) > 1
                and len(header[0]) == 1
                and abs(header[0][0].x - line[0].x) < size
                and not PERIOD.search(header[0][0].text)
            ):
                header.pop(0)  # the rest of the title, centred under it
            break
        header.insert(0, line)
    return [] if len(header) == len(header[0] if header else ()) == 1 and is_unit_line(header[0][0].text) else header


def _in_stub(phrase: Phrase, columns: Columns) -> bool:
    start = columns.cores[0][0]
    return columns.in_labels(phrase) and (phrase.x < columns.label_end or phrase.x0 < start + 2 * phrase.size)


def _is_title(phrase: Phrase, columns: Columns, rules: list[Rule]) -> bool:
    """Whether a line over the columns is about the whole table."""
    if built_in_labels().of_title(phrase.text):
        return True
    underline = _underline(phrase, rules)
    if underline and underline.start > columns.label_end - phrase.size:
        return False
    centre = (columns.cores[0][0] + columns.cores[-1][1]) / 2
    centred = abs(phrase.x - centre) < 1.5 * phrase.size and (
        len(columns.touched(phrase.x0, phrase.x1)) != 1 or phrase.size * 8 < phrase.x1 - phrase.x0
    )
    return centred or phrase.text.endswith((".", "。", ":", "：")) or phrase.x0 < columns.label_end - 3 * phrase.size


def _underline(phrase: Phrase, rules: list[Rule]) -> Rule | None:
    found = [r for r in rules if phrase.y < r.at < phrase.bottom + 0.8 * phrase.size and r.start < phrase.x < r.end]
    return min(found, default=None)


def header_cells(
    header: list[Line], columns: Columns, xs: list[float], rules: list[Rule]
) -> tuple[dict[tuple[int, int], GridCell], list[float]]:
    """The header's cells, and the top of each of its rows. The lines of a wrapped name are one cell."""
    names: list[_Name] = []
    for number, printed in enumerate(header):
        line = [part for phrase in printed for part in _split(phrase, columns)]
        for phrase, (first, last) in zip(
            line, _spans(line, columns, rules, parent=number < len(header) - 1), strict=True
        ):
            above = [name for name in names if name.first <= last and name.last >= first]
            lowest = max(above, key=lambda name: name.depth, default=None)
            wraps = lowest and (lowest.first, lowest.last) == (first, last) and not (lowest.underlined and first < last)
            if lowest and (wraps or lowest.words[-1].y > phrase.top):
                lowest.words += phrase.words
            else:
                names.append(lowest := _Name(first, last, list(phrase.words), lowest.depth + 1 if lowest else 0))
            lowest.underlined = _underline(phrase, rules) is not None
    depth = max((name.depth + 1 for name in names), default=0)
    bottom = max((word.bottom for name in names for word in name.words), default=0)
    tops = [min(word.top for name in names if name.depth == level for word in name.words) for level in range(depth)]
    cells = {}
    for name in names:
        under = [o.depth for o in names if o.depth > name.depth and o.first <= name.last and o.last >= name.first]
        end = min(under, default=depth)
        room = xs[name.first], tops[name.depth], xs[name.last + 1], [*tops, bottom][end]
        cells[name.depth, name.first] = make_cell(
            name.words, room, rowspan=end - name.depth, colspan=name.last - name.first + 1
        )
    return cells, tops


def _split(phrase: Phrase, columns: Columns) -> list[Phrase]:
    """Part the names of neighbouring columns that stand too close to have been told apart."""
    parts = [[phrase.words[0]]]
    for left, right in pairwise(phrase.words):
        elsewhere = columns.nearest(parts[-1][0].x0, left.x1) != columns.nearest(right.x0, phrase.x1)
        if right.x0 - left.x1 > NAME_GAP * phrase.size and elsewhere and not right.script:
            parts.append([])
        parts[-1].append(right)
    return [phrase_of(part) for part in parts] if len(parts) > 1 else [phrase]


def _spans(line: Line, columns: Columns, rules: list[Rule], *, parent: bool) -> list[tuple[int, int]]:
    homes = [
        [0]
        if _in_stub(p, columns)
        else [c for c in columns.touched(p.x0, p.x1) if c or columns.cores[0] in columns.numeric]
        for p in line
    ]
    lowest = 0 if columns.cores[0] in columns.numeric else 1
    spans: list[tuple[int, int]] = []
    for index, (phrase, home) in enumerate(zip(line, homes, strict=True)):
        low = max(spans[-1][1] + 1 if spans else 0, 0 if _in_stub(phrase, columns) else lowest)
        high = min((other[0] - 1 for other in homes[index + 1 :] if other), default=len(columns.cores) - 1)
        free = range(low, high + 1)
        nearest = max(columns.nearest(phrase.x0, phrase.x1), 0 if _in_stub(phrase, columns) else lowest)
        own = [column for column in home if column in free] or [nearest]
        span = own[0], own[-1]
        rule = _underline(phrase, rules)
        if _in_stub(phrase, columns):
            span = 0, 0
        elif len(line) == 1 and is_unit_line(phrase.text):
            span = lowest, high
        elif (
            rule
            and rule.start > columns.label_end - phrase.size
            and sum(rule.start < p.x < rule.end for p in line) == 1
        ):
            under = [c for c in free if rule.start - phrase.size < sum(columns.cores[c]) / 2 < rule.end + phrase.size]
            span = (under[0], under[-1]) if under else span
        elif parent and (len(home) != 1 or phrase.kind is Kind.YEAR or PERIOD.search(phrase.text)):
            span = _centred_span(phrase, span if home else None, free, columns) or span
        elif not parent and len(line) > 1:
            span = nearest, nearest
        spans.append(span)
    return spans


def _centred_span(
    phrase: Phrase, held: tuple[int, int] | None, free: range, columns: Columns
) -> tuple[int, int] | None:
    """The widest stretch of free columns that the phrase is centred over."""
    fitting = [
        (first, last)
        for first in free
        for last in range(first + 1, free.stop)
        if (held is None or (first <= held[0] and last >= held[1]))
        # Figures stand at the right of their columns, so a name is left of their middle.
        and -2.2 * phrase.size < phrase.x - (columns.cores[first][0] + columns.cores[last][1]) / 2 < 1.2 * phrase.size
    ]
    return max(fitting, key=lambda span: span[1] - span[0], default=None)
