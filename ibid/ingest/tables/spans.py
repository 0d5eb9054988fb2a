"""Which columns each name in the header of a table without rules stands over."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.names import repeating_blocks
from ibid.ingest.tables.patterns import PERIOD, Kind, is_date
from ibid.ingest.tables.phrases import Phrase, phrase_of
from ibid.ingest.tables.stacks import Interval, Line
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, Word, merge_rules
from ibid.text import RAISED

NAME_GAP = 0.42  # ems; wider than a space, so two names
FLUSH = 0.35  # ems by which a name may miss the edge or middle that it is set to
LINE_PITCH = 1.3  # ems
CENTRED = 1.5  # ems by which a group's name may miss the middle of its columns

_REMARK = re.compile(r"[(（][^()]+[)）]")

Span = tuple[int, int]  # the first column and the last


def name_spans(
    header: list[Line], columns: Columns, xs: list[float], rules: list[Rule], walls: list[Rule]
) -> list[dict[Phrase, Span]]:
    """For each line. `xs` are the columns' edges, and `walls` the upright rules."""
    lines: list[dict[Phrase, Span]] = []
    below = [""] * len(columns.cores)
    extents = list(columns.cores)
    for number in reversed(range(len(header))):
        line, above = header[number], header[number - 1] if number else []
        if not (lines and (len(line) == 1 or _by_repetition(line, below, xs))):
            neighbours = [*(lines[0] if lines else ()), *above]
            line = [part for phrase in line for part in _in_lanes(phrase, columns, xs, neighbours, rules)]
        line = [part for phrase in line for part in _at_wide_gaps(phrase, columns)]
        spans = dict(zip(line, _by_own_place(line, columns, rules, parent=bool(lines)), strict=True))
        if lines:
            names = [phrase for phrase in line if not columns.in_stub(phrase)]
            spans |= _as_first_lines(names, lines[0], rules)
            spans |= (
                _by_repetition(names, below, xs)
                or _by_walls(names, below, extents, walls)
                or _by_shared_rule(names, below, extents, rules, columns)
            )
            spans |= _period_of_all(names, below, spans, columns)
        else:
            spans |= _over_unnamed(spans, header, columns)
        for phrase, (first, last) in spans.items():
            below[first : last + 1] = [
                f"{phrase.text.rstrip(RAISED).strip()} {text}" for text in below[first : last + 1]
            ]
            if first == last:
                extents[first] = min(extents[first][0], phrase.x0), max(extents[first][1], phrase.x1)
        lines.insert(0, spans)
    return lines


def underline(phrase: Phrase, rules: list[Rule]) -> Rule | None:
    found = [r for r in rules if phrase.y < r.at < phrase.bottom + 0.8 * phrase.size and r.start < phrase.x < r.end]
    return min(found, default=None)


def _in_lanes(
    phrase: Phrase, columns: Columns, xs: list[float], neighbours: list[Phrase], rules: list[Rule]
) -> list[Phrase]:
    """Part the names of neighbouring columns that stand too close to have been told apart."""
    if len(phrase.words) == 1 or columns.in_stub(phrase) or is_unit_line(phrase.text):
        return [phrase]
    lanes: dict[int, list[Word]] = {}
    for word in phrase.words:
        lane = max(lanes) if word.script and lanes else min(max(bisect_right(xs, word.x) - 1, 0), len(xs) - 2)
        lanes.setdefault(lane, []).append(word)
    parts = {column: phrase_of(words) for column, words in lanes.items()}
    alignments = set.intersection(
        *(
            _alignments(part, [columns.cores[c], *((p.x0, p.x1) for p in neighbours if xs[c] < p.x < xs[c + 1])])
            for c, part in parts.items()
        )
    )
    centred_as_one = "centre" in _alignments(
        phrase, [(p.x0, p.x1) for p in neighbours if p.x1 - p.x0 < phrase.x1 - phrase.x0]
    )
    one_period = PERIOD.search(phrase.text) and not all(PERIOD.search(part.text) for part in parts.values())
    rule = underline(phrase, rules)
    own_rule = rule and rule.start > columns.label_end and rule.end - rule.start < (xs[-1] - xs[1]) - phrase.size
    runs_on = phrase.text[0].isupper() and any(
        part.text[0].islower() and not any(p.y < part.top and p.x0 < part.x < p.x1 for p in neighbours)
        for part in parts.values()
    )
    return (
        list(parts.values()) if alignments and not (centred_as_one or one_period or own_rule or runs_on) else [phrase]
    )


def _alignments(phrase: Phrase, extents: list[Interval]) -> set[str]:
    return {
        side
        for start, end in extents
        for side, miss in (
            ("left", phrase.x0 - start),
            ("centre", phrase.x - (start + end) / 2),
            ("right", phrase.x1 - end),
        )
        if abs(miss) < FLUSH * phrase.size
    }


def _at_wide_gaps(phrase: Phrase, columns: Columns) -> list[Phrase]:
    gaps = [(right.x0 - left.x1) / phrase.size for left, right in pairwise(phrase.words)]
    # In a typewriter's font every space is as wide as a letter.
    letter = (phrase.words[0].x1 - phrase.words[0].x0) / len(phrase.words[0].text) / phrase.size
    typed = all(abs((word.x1 - word.x0) / len(word.text) / phrase.size - letter) < 0.01 for word in phrase.words)
    parts = [[phrase.words[0]]]
    for (left, right), gap in zip(pairwise(phrase.words), gaps, strict=True):
        elsewhere = columns.nearest(parts[-1][0].x0, left.x1) != columns.nearest(right.x0, phrase.x1)
        one_space = typed and phrase.text.isascii() and phrase.text[0].isalpha() and gap < 1.1 * letter
        if gap > NAME_GAP and elsewhere and not right.script and not one_space:
            parts.append([])
        parts[-1].append(right)
    return [phrase_of(part) for part in parts] if len(parts) > 1 else [phrase]


def _as_first_lines(names: Line, below: dict[Phrase, Span], rules: list[Rule]) -> dict[Phrase, Span]:
    """A name that is set on top of one column's name, as closely as a line on the next, begins it."""
    return {
        name: span
        for name in names
        for rest, span in below.items()
        if span[0] == span[1]
        and rest.y - name.y < LINE_PITCH * name.size
        and _alignments(name, [(rest.x0, rest.x1)])
        and not any(other is not rest and other.x0 < name.x1 and other.x1 > name.x0 for other in below)
        and not (underline(name, rules) or PERIOD.search(name.text))
    }


def _by_repetition(names: list[Phrase], below: list[str], xs: list[float]) -> dict[Phrase, Span]:
    """Where the names below repeat, each round of them has one name above, which tells it from the others."""
    blocks = repeating_blocks(below)
    over = [[name for name in names if xs[block.start] < name.x < xs[block.stop]] for block in blocks]
    if any(len(found) != 1 for found in over) or len({found[0].text for found in over}) < len(over):
        return {}
    return {found[0]: (block[0], block[-1]) for found, block in zip(over, blocks, strict=True)}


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
            if numeric and _off_centre(phrase, pair, columns.cores) < _off_centre(phrase, (first, last), columns.cores):
                wider[phrase] = pair
                named.update(pair)
                break
    return wider


def _by_walls(names: list[Phrase], below: list[str], extents: list[Interval], walls: list[Rule]) -> dict[Phrase, Span]:
    """Upright rules part groups of columns, and a name that is alone and centred between two is the group's."""
    stops = sorted(wall.at for wall in walls if names and wall.start < names[0].y < wall.end)
    spans = {}
    for room, group in groupby(names, lambda name: bisect_right(stops, name.x)):
        name, *others = group
        inside = [c for c, extent in enumerate(extents) if bisect_right(stops, sum(extent) / 2) == room]
        if room and not others and len(inside) > 1 and all(below[c] for c in inside):
            span = inside[0], inside[-1]
            if _off_centre(name, span, extents) < CENTRED:
                spans[name] = span
    return spans


def _by_shared_rule(
    names: list[Phrase], below: list[str], extents: list[Interval], rules: list[Rule], columns: Columns
) -> dict[Phrase, Span]:
    """Several names over one rule share out the columns under it, each being centred over its own."""
    spans: dict[Phrase, Span] = {}
    for rule, group in groupby(names, lambda name: underline(name, rules)):
        sharing = list(group)
        under = [
            column
            for column, extent in enumerate(extents)
            if rule and rule.start < sum(extent) / 2 < rule.end and extent[0] >= columns.label_end and below[column]
        ]
        if 1 < len(sharing) < len(under):
            fitting = _shares(sharing, under[0], under[-1], extents)
            best = min(fitting, key=lambda way: sum(_off_centre(n, way[n], extents) for n in way), default={})
            spans |= best
    return spans


def _shares(names: list[Phrase], first: int, last: int, extents: list[Interval]) -> Iterator[dict[Phrase, Span]]:
    name, *rest = names
    ends = range(first, last) if rest else [last]
    # The two best ends are enough, and keep the search small.
    for end in sorted(ends, key=lambda end: _off_centre(name, (first, end), extents))[: 1 + (len(rest) < 8)]:
        if _off_centre(name, (first, end), extents) < CENTRED:
            for way in _shares(rest, end + 1, last, extents) if rest else [{}]:
                yield {name: (first, end), **way}


def _off_centre(name: Phrase, span: Span, extents: list[Interval]) -> float:
    """In ems."""
    return abs(name.x - (extents[span[0]][0] + extents[span[1]][1]) / 2) / name.size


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
            if parent and span[0] == span[1]:
                span = _under_pieces(phrase, line, rule, rules, free, columns) or span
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
