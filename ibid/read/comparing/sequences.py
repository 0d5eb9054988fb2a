"""What two sequences have in common, in about linear time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

MAX_TABLE = 250_000  # the product of two lengths, up to which difflib's quadratic search is quick
ANCHOR_LENGTHS = (1, 3, 8)  # items in a run that may be unique where no shorter one is
MAX_DEPTH = 6


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The places of equal items, in order on both sides."""
    return list(_common(old, new, range(len(old)), range(len(new)), MAX_DEPTH))


def gaps(pairs: Sequence[Pair], old: range, new: range) -> Iterator[tuple[range, range]]:
    """What lies before each pair, and after the last."""
    i, j = old.start, new.start
    for next_i, next_j in [*pairs, (old.stop, new.stop)]:
        yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def in_order(pairs: Sequence[Pair]) -> list[Pair]:
    """As many of them as keep their order on both sides."""
    ordered = sorted(pairs)
    lowest_ends: list[int] = []  # of a chain of each length
    lengths = []
    for _, j in ordered:
        lengths.append(length := bisect_left(lowest_ends, j))
        lowest_ends[length : length + 1] = [j]
    chain: list[Pair] = []
    for pair, length in zip(reversed(ordered), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def _common(a: Sequence[Hashable], b: Sequence[Hashable], old: range, new: range, depth: int) -> Iterator[Pair]:
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if a[old[n]] != b[new[n]]), shorter)
    tail = next((n for n in range(shorter - head) if a[old[-1 - n]] != b[new[-1 - n]]), shorter - head)
    yield from zip(old[:head], new[:head], strict=True)
    if head + tail < shorter:
        yield from _in_the_middle(a, b, old[head : len(old) - tail], new[head : len(new) - tail], depth)
    yield from zip(old[len(old) - tail :], new[len(new) - tail :], strict=True)


def _in_the_middle(a: Sequence[Hashable], b: Sequence[Hashable], old: range, new: range, depth: int) -> Iterator[Pair]:
    if len(old) * len(new) <= MAX_TABLE:
        matcher = SequenceMatcher(None, a[old.start : old.stop], b[new.start : new.stop], autojunk=False)
        yield from ((old[i + n], new[j + n]) for i, j, size in matcher.get_matching_blocks() for n in range(size))
    elif depth and (anchors := _anchors(a, b, old, new)):
        for between, anchor in zip(gaps(anchors, old, new), [*anchors, None], strict=True):
            yield from _common(a, b, *between, depth - 1)
            yield from [anchor] if anchor else []
    else:  # nothing is unique: halving may miss what is common, and never what has changed
        i, j = len(old) // 2, len(new) // 2
        yield from _common(a, b, old[:i], new[:j], 0)
        yield from _common(a, b, old[i:], new[j:], 0)


def _anchors(a: Sequence[Hashable], b: Sequence[Hashable], old: range, new: range) -> list[Pair]:
    for length in ANCHOR_LENGTHS:
        in_old, in_new = _unique_runs(a, old, length), _unique_runs(b, new, length)
        if found := in_order([(i, in_new[run]) for run, i in in_old.items() if run in in_new]):
            return found
    return []


def _unique_runs(items: Sequence[Hashable], among: range, length: int) -> dict[Hashable, int]:
    runs = [tuple(items[start : start + length]) for start in range(among.start, among.stop - length + 1)]
    counts = Counter(runs)
    return {run: start for start, run in enumerate(runs, among.start) if counts[run] == 1}
