"""The names of neighbouring columns that stand too close to have been told apart."""

from bisect import bisect_right
from itertools import pairwise

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.patterns import PERIOD
from ibid.ingest.tables.phrases import Phrase, phrase_of, underline
from ibid.ingest.tables.stacks import Interval, Line
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule, Word

NAME_GAP = 0.42  # ems; wider than a space, so two names
FLUSH = 0.35  # ems by which a name may miss the edge or middle that it is set to
MAX_PITCH = 1.5  # ems from a name's line to its next


def parted_names(line: Line, others: Line, columns: Columns, xs: list[float], rules: list[Rule]) -> Line:
    """`others` are the phrases of the header's other lines. Above the last, a part must run on in one of them."""
    neighbours = [other for other in others if abs(other.y - line[0].y) < MAX_PITCH * other.size]
    if any(other.y > line[0].y for other in others):
        runs_on = any(other.y > line[0].y for other in neighbours) and not all(
            underline(p, rules) for p in line[1:] or line
        )
        if not runs_on:
            return line
    return [part for phrase in line for part in _in_lanes(phrase, columns, xs, neighbours, rules)]


def _in_lanes(
    phrase: Phrase, columns: Columns, xs: list[float], neighbours: list[Phrase], rules: list[Rule]
) -> list[Phrase]:
    """One part for each column, if all are set in the same way to their figures or to the rest of their names."""
    if len(phrase.words) == 1 or columns.in_stub(phrase) or is_unit_line(phrase.text):
        return [phrase]
    lanes: dict[int, list[Word]] = {}
    for word in phrase.words:
        lane = max(lanes) if word.script and lanes else min(max(bisect_right(xs, word.x) - 1, 0), len(xs) - 2)
        lanes.setdefault(lane, []).append(word)
    parts = {column: phrase_of(words) for column, words in lanes.items()}
    shared = set.intersection(
        *(
            alignments(part, [columns.cores[c], *((p.x0, p.x1) for p in neighbours if xs[c] < p.x < xs[c + 1])])
            for c, part in parts.items()
        )
    )
    touching = [(p.x0, p.x1) for p in neighbours if p.x0 < phrase.x1 and p.x1 > phrase.x0]
    centred_as_one = bool(touching) and all("centre" in alignments(phrase, [extent]) for extent in touching)
    one_period = PERIOD.search(phrase.text) and not all(PERIOD.search(part.text) for part in parts.values())
    rule = underline(phrase, rules)
    own_rule = rule and rule.start > columns.label_end and rule.end - rule.start < (xs[-1] - xs[1]) - phrase.size
    runs_on = phrase.text[0].isupper() and any(
        part.text[0].islower() and not any(p.y < part.top and p.x0 < part.x < p.x1 for p in neighbours)
        for part in parts.values()
    )
    return list(parts.values()) if shared and not (centred_as_one or one_period or own_rule or runs_on) else [phrase]


def alignments(phrase: Phrase, extents: list[Interval]) -> set[str]:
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


def at_wide_gaps(phrase: Phrase, columns: Columns) -> list[Phrase]:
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
