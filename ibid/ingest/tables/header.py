"""The header of a table without rules: which lines it has, and its cells."""

from dataclasses import dataclass

from ibid.ingest.tables.columns import Columns, midway_edges
from ibid.ingest.tables.grid import GridCell, make_cell
from ibid.ingest.tables.patterns import CAPTION, PERIOD, Kind, is_unclosed
from ibid.ingest.tables.phrases import Phrase, underline
from ibid.ingest.tables.spans import name_spans
from ibid.ingest.tables.stacks import Interval, Line, counts_columns, merge_intervals
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, Word, box_of
from ibid.text import weight
from ibid.text.labels import built_in_labels

MAX_LINES = 8
MAX_PASSED = 2  # lines without names, inside a header
MAX_STUB_WEIGHT = 12
MIN_TURNED_NAMES = 2
MAX_BLANK = 4.4  # ems under the header


@dataclass(slots=True)
class _Name:
    first: int
    last: int
    words: list[Word]
    depth: int
    underlined: bool = False


def header_lines(
    above: list[Line], first: Line, columns: Columns, extent: Interval, rules: list[Rule], *, numbers: bool
) -> list[Line]:
    """With `numbers`, the columns are known to be named by some."""
    header: list[Line] = []
    for index in range(len(above) - 1, max(len(above) - MAX_LINES, 0) - 1, -1):
        line, below = above[index], header[0] if header else first
        size = line[0].size
        if (
            below[0].top - line[0].bottom > (1.3 if header else MAX_BLANK if len(line) > 1 else MAX_BLANK / 2) * size
            or line[-1].size > 1.3 * first[0].size
        ):
            break
        names = [phrase for phrase in line if not columns.in_stub(phrase)]
        stub = [phrase for phrase in line if phrase not in names]
        if CAPTION.match(line[0].text) or any(p.x1 > columns.cores[1][1] or p.x0 < extent[0] - 2 * size for p in stub):
            break
        if not names:
            # The stub's name can be centred between two lines of the others.
            between = (
                index
                and weight(line[0].text) < MAX_STUB_WEIGHT
                and len(above[index - 1]) > 1
                and below[0].y - above[index - 1][0].y < 3 * size
            )
            if not header or not (below[0].y - line[0].y < 0.9 * size or between or is_unclosed(line[0].text)):
                break
        elif len(names) == 1 and is_unit_line(names[0].text) and not PERIOD.search(names[0].text):
            if header:
                break
        elif _has_figures(names) and not (numbers or counts_columns(line) or is_unit_line(line[0].text)):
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
    header = _with_higher_lines(header, above[: len(above) - len(header)], first, columns, rules)
    return [] if len(header) == len(header[0] if header else ()) == 1 and is_unit_line(header[0][0].text) else header


def rows_of_words(header: list[Line], first: Line, columns: Columns, rules: list[Rule]) -> list[Line]:
    """The last lines of a header that are really rows: under the rule of its bold names, and labelled as rows are."""
    across = [r.at for r in rules if r.start < columns.cores[0][1] and r.end > columns.cores[-1][0]]
    floor = max((y for y in across if header and header[0][0].y < y < first[0].y), default=float("inf"))
    rows = [line for line in header if line[0].y > floor]
    names = header[: len(header) - len(rows)]

    def is_row(line: Line) -> bool:
        plain = not any(p.bold or p.kind is Kind.YEAR or PERIOD.search(p.text) or is_unit_line(p.text) for p in line)
        return plain and len(line) == len(columns.cores) and columns.in_stub(line[0]) and line[0].text[0].isalpha()

    named = bool(names) and len(names[-1]) >= len(columns.cores) - 1 and all(phrase.bold for phrase in names[-1])
    return rows if named and all(map(is_row, rows)) else []


def _has_figures(names: list[Phrase]) -> bool:
    return any(name.kind is Kind.AMOUNT and len(name.text) > 3 for name in names)


def _with_higher_lines(
    header: list[Line], above: list[Line], first: Line, columns: Columns, rules: list[Rule]
) -> list[Line]:
    """Where columns are left without a name of their own, look further up: past a unit, a stub's line or a gap."""
    passed: list[Line] = []
    for line in reversed(above[-MAX_LINES:]):
        names = [phrase for phrase in line if not columns.in_stub(phrase)]
        blank = ((passed or header or [first])[0][0].top - line[0].bottom) / line[0].size
        runs_across = any(columns.in_stub(phrase) and phrase.x1 > columns.cores[1][1] for phrase in line)
        if (
            blank > MAX_BLANK
            or len(passed) > MAX_PASSED
            or runs_across
            or CAPTION.match(line[0].text)
            or _has_figures(names)
        ):
            break
        rule = underline(names[0], rules) if len(names) == 1 and not is_unit_line(names[0].text) else None
        over_figures = (
            rule and rule.start > columns.label_end - names[0].size and not _is_title(names[0], columns, rules)
        )
        if not (over_figures and blank < 1.5 and not passed) and _is_settled(header, columns, rules):
            break
        passed.insert(0, line)
        if len(names) > 1 or over_figures:
            header, passed = [*passed, *header], []
    return header


def _is_settled(header: list[Line], columns: Columns, rules: list[Rule]) -> bool:
    xs = midway_edges(columns.cores)
    lines = name_spans(header, columns, xs, rules, [])
    names = [
        tuple(p.text for line in lines for p, (first, last) in line.items() if first <= column <= last)
        for column, core in enumerate(columns.cores)
        if column and core in columns.numeric
    ]
    return all(names) and len(set(names)) == len(names)


def turned_names(words: list[Word]) -> list[Phrase]:
    """Sideways words that start level with each other, as the phrases of one line."""
    turned = sorted((word for word in words if word.turned), key=lambda word: word.bottom)
    phrases = []
    for _, floor in merge_intervals([(word.bottom, word.bottom + 0.5 * word.size) for word in turned]):
        row = [word for word in turned if word.bottom <= floor]
        turned = turned[len(row) :]
        if len(row) >= MIN_TURNED_NAMES:
            _, top, _, bottom = box_of(row)
            phrases += [Phrase([w], w.text, Kind.TEXT, w.x0, w.x1, top, bottom, w.size) for w in row]
    return phrases


def _is_title(phrase: Phrase, columns: Columns, rules: list[Rule]) -> bool:
    """Whether a line over the columns is about the whole table."""
    if built_in_labels().of_title(phrase.text):
        return True
    rule = underline(phrase, rules)
    if rule and rule.start > columns.label_end - phrase.size:
        return False
    centre = (columns.cores[0][0] + columns.cores[-1][1]) / 2
    centred = abs(phrase.x - centre) < 1.5 * phrase.size and (
        len(columns.touched(phrase.x0, phrase.x1)) != 1 or phrase.size * 8 < phrase.x1 - phrase.x0
    )
    return centred or phrase.text.endswith((".", "。", ":", "：")) or phrase.x0 < columns.label_end - 3 * phrase.size


def header_cells(
    header: list[Line], columns: Columns, xs: list[float], rules: list[Rule], walls: list[Rule]
) -> tuple[dict[tuple[int, int], GridCell], list[float]]:
    """The header's cells, and the top of each of its rows. The lines of a wrapped name are one cell."""
    names: list[_Name] = []
    for line in name_spans(header, columns, xs, rules, walls):
        for phrase, (first, last) in line.items():
            above = [name for name in names if name.first <= last and name.last >= first]
            lowest = max(above, key=lambda name: name.depth, default=None)
            wraps = lowest and (lowest.first, lowest.last) == (first, last) and not (lowest.underlined and first < last)
            if lowest and not counts_columns(list(line)) and (wraps or lowest.words[-1].y > phrase.top):
                lowest.words += phrase.words
            else:
                names.append(lowest := _Name(first, last, list(phrase.words), lowest.depth + 1 if lowest else 0))
            lowest.underlined = underline(phrase, rules) is not None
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
