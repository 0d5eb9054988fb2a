"""Which paragraphs, or rows, of one text are which of the other."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ibid.read.comparing.sequences import Pair, common, gaps, in_order
from ibid.read.comparing.units import Unit
from ibid.read.comparing.words import likeness

U = TypeVar("U", bound=Unit)
OLD, NEW = 0, 1

# Likeness, from which two are one that was reworded.
ALIKE_ANYWHERE = 0.5  # in their features
ALIKE_IN_PLACE = 0.45  # in their words, where they have the same neighbours
PLACE_BONUS = 0.15
CONTAINED = 0.7  # of the features of the shorter, where it is a part of the longer
ABSORBED = 0.5  # of a neighbour's features, which the other side of a match must have to spare
MIN_SHARED = 6  # features; fewer can be equal by chance
MIN_DISTINCT = 30  # characters, from which equal texts are the same wherever they stand

# These keep the work linear.
MAX_HOLDERS = 30  # of a feature that is used to find candidates
CANDIDATES = 4
BAND = 12  # places on either side of where a unit is expected

MAX_SKIPPED = 2  # new paragraphs between the parts of one that was split
OPENING = 16  # characters by which the start of a paragraph is found in another


@dataclass(frozen=True)
class Match(Generic[U]):
    """One side is empty for what was added or removed, and has several where a paragraph was split or merged."""

    old: Sequence[U]
    new: Sequence[U]
    moved: bool = False


def align(old: Sequence[U], new: Sequence[U]) -> list[Match[U]]:
    """Every unit is in one match. They are in the new order, with what was removed where it stood."""
    aligner = _Aligner(old, new)
    aligner.pair_in_order(lambda unit: unit.key)
    # Before what has moved, since a paragraph that was split may also stand whole in another place.
    aligner.pair_by_sentences()
    aligner.pair_anywhere(lambda unit: unit.key)
    aligner.pair_in_order(lambda unit: unit.name)
    aligner.pair_anywhere(lambda unit: unit.name)
    aligner.pair_alike()
    aligner.absorb_neighbours()
    aligner.pair_in_place()
    aligner.absorb_neighbours()
    aligner.join_where_the_break_moved()
    return list(aligner.matches())


class _Aligner(Generic[U]):
    def __init__(self, old: Sequence[U], new: Sequence[U]) -> None:
        self._units = old, new
        self._free = set(range(len(old))), set(range(len(new)))
        self._groups: list[list[range]] = []  # each with a range of either side

    def pair_in_order(self, key: Callable[[U], str]) -> None:
        old, new = map(sorted, self._free)
        for i, j in common([key(self._units[OLD][i]) for i in old], [key(self._units[NEW][j]) for j in new]):
            self._pair(old[i], new[j])

    def pair_anywhere(self, key: Callable[[U], str]) -> None:
        """A short text that is there several times is left for its neighbours to place."""
        old, new = self._units
        times = Counter(key(unit) for unit in (*old, *new))
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for j in sorted(self._free[NEW]):
            waiting[key(new[j])].append(j)
        for i in sorted(self._free[OLD]):
            if waiting[text := key(old[i])] and (times[text] == 2 or len(text) >= MIN_DISTINCT):
                self._pair(i, waiting[text].popleft())

    def pair_by_sentences(self) -> None:
        """Runs that are mostly the same sentences in the same order, however those are parted into paragraphs."""
        old, new = (
            [(index, sentence) for index in sorted(free) for sentence in units[index].sentences]
            for units, free in zip(self._units, self._free, strict=True)
        )
        links = Counter[Pair]()  # the characters that two units share
        for i, j in common([sentence for _, sentence in old], [sentence for _, sentence in new]):
            links[old[i][0], new[j][0]] += len(old[i][1])
        for chain in self._chains([pair for pair, size in links.items() if self._is_a_link(pair, size)]):
            group = [range(chain[0][side], chain[-1][side] + 1) for side in (OLD, NEW)]
            if sum(links[pair] for pair in chain) >= ABSORBED * max(len(self._key(group, side)) for side in (OLD, NEW)):
                self._add(group)

    def pair_alike(self) -> None:
        (old, new), holders = self._units, defaultdict(list)
        for j in sorted(self._free[NEW]):
            for feature in new[j].features:
                holders[feature].append(j)
        old_fixed, new_fixed = ([pair[side] for pair in self._backbone()] for side in (OLD, NEW))
        scored = []
        for i in self._free[OLD]:
            own = old[i].features
            votes = Counter(j for one in own if len(found := holders.get(one, ())) <= MAX_HOLDERS for j in found)
            for j in sorted(votes, key=lambda j: (-votes[j], j))[:CANDIDATES]:
                is_in_place = bisect_left(old_fixed, i) == bisect_left(new_fixed, j)
                shared, score = len(own & new[j].features), likeness(own, new[j].features) + PLACE_BONUS * is_in_place
                is_part = shared >= CONTAINED * min(len(own), len(new[j].features))
                if shared >= MIN_SHARED and (score >= ALIKE_ANYWHERE or is_part):
                    scored.append((score, i, j))
        self._pair_best(scored)

    def pair_in_place(self) -> None:
        """What is too short or too changed to be known anywhere is known by its neighbours."""
        old, new = self._units
        candidates = [pair for between in gaps(self._backbone(), *self._wholes) for pair in self._near(*between)]
        for a, b in self._groups:
            candidates += [(a.start - 1, b.start - 1), (a.stop, b.stop)]
        free = [(i, j) for i, j in candidates if i in self._free[OLD] and j in self._free[NEW]]
        scored = [(_likeness_in_place(old[i], new[j]), i, j) for i, j in free]
        self._pair_best([one for one in scored if one[0] >= ALIKE_IN_PLACE])

    def absorb_neighbours(self) -> None:
        """A paragraph that is one on one side may be several on the other."""
        for group in self._groups:
            while self._key(group, OLD) != self._key(group, NEW) and any(
                [self._absorb(group, side, step) for side in (OLD, NEW) for step in (1, -1)]  # noqa: C419
            ):
                pass

    def join_where_the_break_moved(self) -> None:
        """The end of one paragraph may be the start of the next on the other side."""
        joined: list[list[range]] = []
        previous: list[range] = []
        for group in sorted(self._groups, key=lambda group: group[NEW].start):
            if previous and self._shares_a_break(previous, group):
                joined[-1] = [range(a.start, b.stop) for a, b in zip(joined[-1], group, strict=True)]
            else:
                joined.append(group)
            previous = group
        self._groups = joined

    def matches(self) -> Iterator[Match[U]]:
        (old, new), backbone = self._units, self._backbone()
        by_start = {group[NEW].start: group for group in self._groups}
        for (before, among), fixed in zip(gaps(backbone, *self._wholes), [*backbone, None], strict=True):
            yield from (Match([old[i]], []) for i in before if i in self._free[OLD])
            for j in [*among, fixed[NEW]] if fixed else among:
                if j in self._free[NEW]:
                    yield Match([], [new[j]])
                elif group := by_start.get(j):
                    yield Match(self._of(group, OLD), self._of(group, NEW), moved=j in among)

    @property
    def _wholes(self) -> tuple[range, range]:
        return range(len(self._units[OLD])), range(len(self._units[NEW]))

    def _backbone(self) -> list[Pair]:
        """The starts of the groups that have not moved."""
        return in_order([(old.start, new.start) for old, new in self._groups])

    def _of(self, group: list[range], side: int) -> Sequence[U]:
        return self._units[side][group[side].start : group[side].stop]

    def _key(self, group: list[range], side: int) -> str:
        return "".join(unit.key for unit in self._of(group, side))

    def _spare(self, group: list[range], side: int) -> set[str]:
        """The features that only this side has."""
        own, other = ({one for unit in self._of(group, s) for one in unit.features} for s in (side, 1 - side))
        return own - other

    def _pair(self, i: int, j: int) -> None:
        self._add([range(i, i + 1), range(j, j + 1)])

    def _add(self, group: list[range]) -> None:
        for free, taken in zip(self._free, group, strict=True):
            free.difference_update(taken)
        self._groups.append(group)

    def _is_a_link(self, pair: Pair, size: int) -> bool:
        shorter = min(len(self._units[side][pair[side]].key) for side in (OLD, NEW))
        return size >= min(OPENING, CONTAINED * shorter)

    def _chains(self, links: list[Pair]) -> list[list[Pair]]:
        """Links that follow each other with a unit in common."""
        chains: list[list[Pair]] = []
        for link in links:
            steps = [range(a, b) for a, b in zip(chains[-1][-1], link, strict=True)] if chains else []
            is_near = all(
                len(s) <= MAX_SKIPPED + 1 and free.issuperset(s) for s, free in zip(steps, self._free, strict=False)
            )
            if not all(steps):
                chains[-1] += [link] * is_near
            else:
                chains.append([link])
        return chains

    def _pair_best(self, scored: list[tuple[float, int, int]]) -> None:
        for _, i, j in sorted(scored, key=lambda one: (-one[0], one[1], one[2])):
            if i in self._free[OLD] and j in self._free[NEW]:
                self._pair(i, j)

    def _near(self, before: range, after: range) -> Iterator[Pair]:
        old, new = [i for i in before if i in self._free[OLD]], [j for j in after if j in self._free[NEW]]
        for place, i in enumerate(old):
            expected = place * len(new) // len(old)
            yield from ((i, j) for j in new[max(expected - BAND, 0) : expected + BAND + 1])

    def _absorb(self, group: list[range], side: int, step: int) -> bool:
        """Takes in the free units on one end whose text the other side has, and this one lacks."""
        edge = group[side][-1 if step > 0 else 0]
        if edge + step not in self._free[side]:
            return False
        own, other = self._key(group, side), self._key(group, 1 - side)
        spare = self._spare(group, 1 - side)
        reached, index = edge, edge + step
        while index in self._free[side] and abs(index - reached) <= MAX_SKIPPED + 1:
            unit = self._units[side][index]
            is_next = index == reached + step
            if (is_next and other.count(unit.key) > own.count(unit.key)) or _is_among(unit.features, spare):
                reached, own = index, own + unit.key if step > 0 else unit.key + own
                spare -= unit.features
            index += step
        group[side] = range(min(group[side].start, reached), max(group[side].stop, reached + 1))
        self._free[side].difference_update(group[side])
        return reached != edge

    def _shares_a_break(self, first: list[range], second: list[range]) -> bool:
        if any(a.stop != b.start for a, b in zip(first, second, strict=True)):
            return False
        for side in (OLD, NEW):
            opening, own = self._key(second, side)[:OPENING], self._key(first, side)
            ending, following = self._key(first, 1 - side), self._key(second, 1 - side)
            if ending == own or following == self._key(second, side):
                return False
            if not following.startswith(opening) and opening in ending + following[: OPENING - 1]:
                return True
            # The words that changed sides may have been reworded too.
            is_uneven = own[-OPENING:] != ending[-OPENING:] and not following.startswith(opening)
            if is_uneven and self._spare(first, 1 - side) & self._spare(second, side):
                return True
        return False


def _likeness_in_place(old: Unit, new: Unit) -> float:
    if old.name == new.name:
        return 1
    # A short text may be one of the parts of the other.
    is_part = new.key.startswith(old.key) or old.key.startswith(new.key)
    return max(likeness(old.vocabulary, new.vocabulary), ALIKE_IN_PLACE * is_part)


def _is_among(features: frozenset[str], spare: set[str]) -> bool:
    return len(features & spare) >= max(ABSORBED * len(features), MIN_SHARED / 2)
