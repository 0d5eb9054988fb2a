"""Which columns each name in the header of a table without rules stands over."""

import re

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.groups import CENTRED, Below, Span, off_centre
from ibid.ingest.tables.patterns import PERIOD, Kind, is_date
from ibid.ingest.tables.phrases import Phrase, underline
from ibid.ingest.tables.stacks import Line
from ibid.ingest.tables.tight import alignments, at_wide_gaps, parted_names
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, merge_rules

LINE_PITCH = 1.3  # ems
WIDE_PITCH = 1.7  # ems, as Chinese is set
HALF_LINE = 0.75  # ems

_REMARK = re.compile(r"[(（][^()]+[)）]")


def name_spans(
    header: list[Line], columns: Columns, xs: list[float], rules: list[Rule], walls: list[Rule]
) -> list[dict[Phrase, Span]]:
    """For each line, from the last one up. `xs` are the columns' edges, and `walls` the upright rules."""
    placed: dict[Phrase, Span] = {}
    lines: list[dict[Phrase, Span]] = []
    waiting = [list(line) for line in header]
    while waiting:
        line, below = waiting.pop(), Below.of(placed, columns, xs)
        if not placed or not (len(line) == 1 or below.by_repetition(line)):
            line = parted_names(line, [*placed, *(waiting[-1] if waiting else [])], columns, xs, rules)
        line = [part for phrase in line for part in at_wide_gaps(phrase, columns)]
        spans = dict(zip(line, _by_own_place(line, columns, rules, parent=bool(placed)), strict=True))
        if placed:
            names = [phrase for phrase in line if not columns.in_stub(phrase)]
            spans |= _of_higher_line(names, waiting, placed, below, rules, walls)
            spans |= _period_of_all(names, below.texts, spans, columns)
        else:
            spans |= _over_unnamed(spans, header, columns) | _unit_of_one(line, waiting, columns)
        placed |= spans
        lines.insert(0, spans)
    return lines


def _of_higher_line(
    names: Line, waiting: list[Line], placed: dict[Phrase, Span], below: Below, rules: list[Rule], walls: list[Rule]
) -> dict[Phrase, Span]:
    """The names of groups, and the first lines of wrapped names. Groups' names may be taken from `waiting`."""
    begun = _as_first_lines(names, placed, below.columns, rules)
    # Beside a group's name of two lines, one of a single line stands half a line higher.
    level = [
        phrase
        for phrase in (waiting[-1] if waiting and len(begun) < len(names) else [])
        if names[0].y - phrase.y < HALF_LINE * phrase.size
        and not (below.columns.in_stub(phrase) or _as_first_lines([phrase], placed, below.columns, rules))
    ]
    peers = sorted([*names, *level], key=lambda name: name.x0)
    groups = below.by_repetition(peers) or below.by_walls(peers, walls) or below.by_lowering(peers, placed)
    own_rules = all(_has_own_rule(name, names, rules) for name in names)
    # Names that hang from one top line grow fewer downwards, and the last lines of the longest are no groups.
    hanging = bool(waiting) and len(waiting[-1]) - len(level) > len(peers)
    if not (groups or begun or own_rules or hanging):
        groups = below.by_centres(peers)
    if level and all(phrase in groups for phrase in level):
        waiting[-1] = [phrase for phrase in waiting[-1] if phrase not in level]
        waiting[:] = filter(None, waiting)
        return begun | groups
    return begun | {name: span for name, span in groups.items() if name in names}


def _has_own_rule(name: Phrase, names: Line, rules: list[Rule]) -> bool:
    rule = underline(name, rules)
    return rule is not None and sum(rule.start < other.x < rule.end for other in names) == 1


def _as_first_lines(names: Line, placed: dict[Phrase, Span], columns: Columns, rules: list[Rule]) -> dict[Phrase, Span]:
    """A name that is set on top of another, as closely as a line on the next, begins it."""
    begun = {}
    for name in names:
        under = [rest for rest in placed if rest.y - name.y < WIDE_PITCH * name.size and _overlap(rest, name)]
        if not under or underline(name, rules):
            continue
        rest = min(under, key=lambda rest: rest.y)
        first, last = placed[rest]
        sides = alignments(name, [(rest.x0, rest.x1)])
        if first == last and "centre" not in sides:  # a name can be flush with another by chance
            sides &= alignments(rest, [columns.cores[first]]) or sides
        # "June 30," over one of several years dates them all.
        years = [other for other, (column, _) in placed.items() if other.kind is Kind.YEAR and abs(column - first) <= 1]
        if PERIOD.search(name.text) and rest in years:
            continues = len(years) == 1
        else:
            # Only a group's name is centred over the middle one of its columns, so there more must agree.
            close = rest.y - name.y < LINE_PITCH * name.size and (first < last or not PERIOD.search(name.text))
            continues = close or sides != {"centre"}
        alone = all(placed[other] == (first, last) for other in under if other.y < rest.bottom)
        unit_of_all = is_unit_line(rest.text) and last - first + 1 >= len(columns.numeric) > 1
        if sides and continues and alone and not unit_of_all:
            begun[name] = first, last
    return begun


def _overlap(a: Phrase, b: Phrase) -> bool:
    return a.x0 < b.x1 and a.x1 > b.x0


def _period_of_all(names: Line, below: list[str], spans: dict[Phrase, Span], columns: Columns) -> dict[Phrase, Span]:
    """The only period in a header, on a line of its own, is not that of the one column that it happens to be over."""
    if (
        len(names) != 1
        or not is_date(names[0].text)
        or not PERIOD.search(names[0].text)
        or any(map(PERIOD.search, below))
    ):
        return {}
    first, last = spans[names[0]]
    lowest = columns.cores.index(columns.numeric[0])
    return {names[0]: (lowest, len(below) - 1)} if lowest < first == last < len(below) - 1 else {}


def _unit_of_one(line: Line, higher: list[Line], columns: Columns) -> dict[Phrase, Span]:
    """A unit on a line of its own is that of all columns, unless it is centred under the name of one at the side."""
    unit, names = line[0], [name for above in higher[-3:] for name in above if not PERIOD.search(name.text)]
    column = columns.nearest(unit.x0, unit.x1)
    if (
        len(line) > 1
        or not is_unit_line(unit.text)
        or columns.cores[column] not in columns.numeric[:1] + columns.numeric[-1:]
    ):
        return {}
    return {unit: (column, column)} if "centre" in alignments(unit, [(name.x0, name.x1) for name in names]) else {}


def _over_unnamed(spans: dict[Phrase, Span], header: list[Line], columns: Columns) -> dict[Phrase, Span]:
    """A year that is centred over an amount and its percentage names both."""
    named = {column for first, last in spans.values() for column in range(first, last + 1)}
    # A name of one line stands higher than the last, where the names are centred on each other.
    higher = [p for line in header[:-1] for p in line if not any(p.x0 < o.x1 and p.x1 > o.x0 for o in spans)]
    named |= {columns.nearest(phrase.x0, phrase.x1) for phrase in higher}
    wider = {}
    for phrase, (first, last) in spans.items():
        pairs = [(c, c + 1) for c in (first - 1, first) if {c, c + 1} - named and first == last]
        for pair in pairs:
            numeric = (
                pair[0] > 0 and pair[1] < len(columns.cores) and columns.cores[sum(pair) - first] in columns.numeric
            )
            if numeric and off_centre(phrase, pair, columns.cores) < off_centre(phrase, (first, last), columns.cores):
                wider[phrase] = pair
                named.update(pair)
                break
    return wider


def _by_own_place(line: Line, columns: Columns, rules: list[Rule], *, parent: bool) -> list[Span]:
    homes = [
        [0]
        if columns.in_stub(p)
        else [c for c in columns.touched(p.x0, p.x1) if c or columns.cores[0] in columns.numeric]
        for p in line
    ]
    lowest = 0 if columns.cores[0] in columns.numeric else 1
    spans: list[Span] = []
    for index, (phrase, home) in enumerate(zip(line, homes, strict=True)):
        low = max(spans[-1][1] + 1 if spans else 0, 0 if columns.in_stub(phrase) else lowest)
        high = min((other[0] - 1 for other in homes[index + 1 :] if other), default=len(columns.cores) - 1)
        free = range(low, high + 1)
        nearest = max(columns.nearest(phrase.x0, phrase.x1), 0 if columns.in_stub(phrase) else lowest)
        own = [column for column in home if column in free] or [nearest]
        span = own[0], own[-1]
        rule = underline(phrase, rules)
        if columns.in_stub(phrase):
            span = 0, 0
        elif len(line) == 1 and (
            is_unit_line(phrase.text) or (_REMARK.fullmatch(phrase.text) and _is_amid(phrase, columns))
        ):
            span = lowest, high
        elif (
            rule
            and rule.start > columns.label_end - phrase.size
            and sum(rule.start < p.x < rule.end for p in line) == 1
        ):
            under = [c for c in free if rule.start - phrase.size < sum(columns.cores[c]) / 2 < rule.end + phrase.size]
            span = (under[0], under[-1]) if under else span
            wider = _under_pieces(phrase, line, rule, rules, free, columns) if parent else None
            off_own_rule = abs(phrase.x - (rule.start + rule.end) / 2) > CENTRED * phrase.size
            if wider and (span[0] == span[1] or off_own_rule):
                span = wider
        elif parent and (len(home) != 1 or phrase.kind is Kind.YEAR or PERIOD.search(phrase.text)):
            span = _centred_span(phrase, span if home else None, free, columns) or span
        elif not parent and len(line) > 1:
            span = nearest, nearest
        spans.append(span)
    return spans


def _under_pieces(
    phrase: Phrase, line: Line, piece: Rule, rules: list[Rule], free: range, columns: Columns
) -> Span | None:
    """No rule runs through a wrapped name, so this is a group's, whose rule is drawn column by column."""
    level = merge_rules((rule for rule in rules if abs(rule.at - piece.at) < 1), gap=phrase.size)
    whole = next(rule for rule in level if rule.start < phrase.x < rule.end)
    ruled = [c for c in free if whole.start < sum(columns.cores[c]) / 2 < whole.end]
    if not ruled:
        return None
    alone = sum(whole.start < other.x < whole.end for other in line) == 1
    return (ruled[0], ruled[-1]) if alone else _centred_span(phrase, None, range(ruled[0], ruled[-1] + 1), columns)


def _is_amid(phrase: Phrase, columns: Columns) -> bool:
    """Whether it is centred over all the figures."""
    return abs(phrase.x - (columns.numeric[0][0] + columns.numeric[-1][1]) / 2) < 2.2 * phrase.size


def _centred_span(phrase: Phrase, held: Span | None, free: range, columns: Columns) -> Span | None:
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
