"""The groups of columns that the names on a higher line of a header stand for."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from ibid.ingest.tables.columns import Columns
from ibid.ingest.tables.names import repeating_blocks
from ibid.ingest.tables.phrases import Phrase
from ibid.ingest.tables.stacks import Interval, Line
from ibid.pdf.geometry import Rule
from ibid.text import RAISED

CENTRED = 1.5  # ems by which a group's name may miss the middle of its columns
OFF_LINE = 0.3  # ems by which a name stands above or under a line that it is not on
UNCOVERED = 1.2  # what a column without a group counts against a reading, in ems of such a miss

Span = tuple[int, int]  # the first column and the last


@dataclass(frozen=True)
class Below:
    """What the lower lines of a header have said."""

    columns: Columns
    xs: list[float]
    texts: list[str]  # for each column
    extents: list[Interval]  # of each column's figures and own name

    @classmethod
    def of(cls, placed: dict[Phrase, Span], columns: Columns, xs: list[float]) -> Self:
        texts, extents = [""] * len(columns.cores), list(columns.cores)
        for phrase, (first, last) in placed.items():
            for column in range(first, last + 1):
                texts[column] = f"{phrase.text.rstrip(RAISED).strip()} {texts[column]}"
            if first == last:
                extents[first] = min(extents[first][0], phrase.x0), max(extents[first][1], phrase.x1)
        return cls(columns, xs, texts, extents)

    def by_repetition(self, names: Line) -> dict[Phrase, Span]:
        """Where the names below repeat, each round of them has one name above, which tells it from the others."""
        blocks = repeating_blocks(self.texts)
        over = [[name for name in names if self.xs[block.start] < name.x < self.xs[block.stop]] for block in blocks]
        if any(len(found) != 1 for found in over) or len({found[0].text for found in over}) < len(over):
            return {}
        return {found[0]: (block[0], block[-1]) for found, block in zip(over, blocks, strict=True)}

    def by_walls(self, names: Line, walls: list[Rule]) -> dict[Phrase, Span]:
        """Upright rules part groups of columns, and a name that is alone and centred between two is the group's."""
        stops = sorted(wall.at for wall in walls if names and wall.start < names[0].y < wall.end)
        spans: dict[Phrase, Span] = {}
        for room, group in groupby(names, lambda name: bisect_right(stops, name.x)):
            name, *others = group
            inside = [c for c, extent in enumerate(self.extents) if bisect_right(stops, sum(extent) / 2) == room]
            if room and not others and len(inside) > 1 and all(self.texts[c] for c in inside):
                span = inside[0], inside[-1]
                spans |= {name: span} if self._miss(name, span) < CENTRED else {}
        return spans

    def by_lowering(self, names: Line, placed: dict[Phrase, Span]) -> dict[Phrase, Span]:
        """Where a name of one line stands half-way up the header, those on its last line have a group's above them."""
        if not names:
            return {}
        own = {phrase: span for phrase, span in placed.items() if not self.columns.in_stub(phrase)}
        floor, step = max((phrase.y for phrase in own), default=0), OFF_LINE * names[0].size
        raised = {phrase: span for phrase, span in own.items() if phrase.y < floor - step}
        if not raised or any(phrase.y < names[0].y + step for phrase in raised):
            return {}
        lowered = {column for first, last in own.values() for column in range(first, last + 1)}
        if any(own[phrase] == span for phrase in own.keys() - raised for span in raised.values()):
            return {}  # they are lines of wrapped names
        lowered -= {column for first, last in raised.values() for column in range(first, last + 1)}
        spans = {}
        for is_lowered, group in groupby(range(len(self.texts)), lowered.__contains__):
            run = list(group)
            span = run[0], run[-1]
            over = [name for name in names if self.xs[span[0]] < name.x < self.xs[span[1] + 1]]
            if is_lowered and len(run) > 1 and len(over) == 1 and self._miss(over[0], span) < CENTRED:
                spans[over[0]] = span
        return spans

    def by_centres(self, names: Line) -> dict[Phrase, Span]:
        """Groups of two columns or more that follow each other, each name being centred over its own."""
        named = [c for c, extent in enumerate(self.extents) if self.texts[c] and extent[0] >= self.columns.label_end]
        if not 2 <= len(names) <= len(named) / 2:
            return {}
        # For the column at which the next group starts: the least miss of the names so far, and their spans.
        best: dict[int, tuple[float, dict[Phrase, Span]]] = {
            first: (UNCOVERED * n, {}) for n, first in enumerate(named)
        }
        for name in names:
            ways = [
                (last + 1, cost + miss, spans | {name: (first, last)})
                for first, (cost, spans) in best.items()
                for last in named
                if first < last and (miss := self._miss(name, (first, last))) < CENTRED
            ]
            best = {free: (cost, spans) for free, cost, spans in sorted(ways, key=lambda way: -way[1])}
        total = {free: cost + UNCOVERED * (named[-1] + 1 - free) for free, (cost, _) in best.items()}
        return best[min(total, key=total.__getitem__)][1] if best else {}

    def _miss(self, name: Phrase, span: Span) -> float:
        """Figures stand flush right, so the room of a column starts where those of the one before end."""
        first, last = span
        from_before = (self.extents[first - 1][1] + name.size / 2 + self.extents[last][1] + name.size / 2) / 2
        return min(off_centre(name, span, self.extents), abs(name.x - from_before) / name.size if first else CENTRED)


def off_centre(name: Phrase, span: Span, extents: list[Interval]) -> float:
    """In ems."""
    return abs(name.x - (extents[span[0]][0] + extents[span[1]][1]) / 2) / name.size
