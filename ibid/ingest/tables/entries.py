"""Which printed lines make one row, in a table of text."""

from itertools import pairwise

from ibid.ingest.tables.phrases import Phrase
from ibid.ingest.tables.rows import is_unfinished
from ibid.ingest.tables.stacks import Interval, Line
from ibid.text import is_wide

ROW_GAP = 1.25  # times the pitch of the lines within a cell
MIN_TOLD = 0.6  # share of the entries that rules or gaps must part, to be all that does
MAX_ROW_LINES = 30
OFF_CENTRE = 0.3  # ems


def entry_rows(lines: list[Line], cores: list[Interval], across: list[float]) -> list[list[Phrase]]:
    """Rules part the rows where there are enough, then wider steps, and else the entries of the first column."""
    while len(lines) > 1 and _is_afterword(lines[-1], lines[-2], cores):
        lines = lines[:-1]
    pairs = list(pairwise(lines))
    ruled = [any(above[0].y < y < below[0].y for y in across) for above, below in pairs]
    steps = [below[0].y - above[0].y for above, below in pairs]
    pitch = max(min(steps, default=0), lines[0][0].size)
    apart = [drawn or step > ROW_GAP * pitch for drawn, step in zip(ruled, steps, strict=True)]
    keyed = [_starts_entry(above, below, cores) for above, below in pairs]
    # A key that stands between two lines of its entry, or below the first, is centred in its row.
    centred = any(step < 0.8 * lines[0][0].size for step in steps) or lines[0][0].x0 > cores[0][1]
    enough = max(MIN_TOLD * sum(keyed), 1)
    if sum(ruled) >= enough:
        starts = ruled
    elif centred:
        starts = _centred_starts(lines, cores) or apart
    else:
        starts = apart if sum(apart) >= enough else [gap or key for gap, key in zip(apart, keyed, strict=True)]
    rows = [list(lines[0])]
    for line, new in zip(lines[1:], starts, strict=True):
        if new:
            rows.append([])
        rows[-1] += line
    return rows


def _is_afterword(line: Line, above: Line, cores: list[Interval]) -> bool:
    """A short line that follows the table at a distance."""
    return len(line) == 1 and line[0].x0 < cores[0][1] and line[0].top - above[0].bottom > 0.6 * line[0].size


def _starts_entry(above: Line, below: Line, cores: list[Interval]) -> bool:
    if below[0].x0 > cores[0][1] or _wraps_wide(above, below):
        return False
    if above[0].x0 > cores[0][1]:
        return True
    runs_on = below[0].text[0].islower() and not above[0].text[0].islower()
    return not (runs_on or is_unfinished(above[0].text)) and (len(below) > 1 or below[0].bold != above[0].bold)


def _wraps_wide(above: Line, below: Line) -> bool:
    """Whether a sentence of Chinese goes on in a line under it that is no longer."""
    return any(
        "，" in upper.text and upper.text[-1] not in "。；" and any(map(is_wide, lower.text))
        for upper in above
        for lower in below
        if upper.x0 - upper.size < lower.x0 and lower.x1 < upper.x1 + upper.size
    )


def _centred_starts(lines: list[Line], cores: list[Interval]) -> list[bool] | None:
    """For each line but the first, whether a row starts: as many rows as have all their cells around one middle."""
    best: dict[int, list[int]] = {0: []}  # for the lines before an index, where their rows start
    for stop in range(1, len(lines) + 1):
        if stop < len(lines) and lines[stop][0].y - lines[stop - 1][0].y < 0.8 * lines[stop][0].size:
            continue
        ways = [
            [*best[start], start]
            for start in range(max(stop - MAX_ROW_LINES, 0), stop)
            if start in best and _is_centred([phrase for line in lines[start:stop] for phrase in line], cores)
        ]
        unbroken = stop == len(lines) or len(lines[stop]) == 1 or not _wraps_wide(lines[stop - 1], lines[stop])
        if ways and unbroken:
            best[stop] = max(ways, key=len)
    return [index in best[len(lines)] for index in range(1, len(lines))] if len(lines) in best else None


def _is_centred(row: list[Phrase], cores: list[Interval]) -> bool:
    cells = [[phrase for phrase in row if start <= phrase.x <= end] for start, end in cores]
    middles = [(cell[0].y + cell[-1].y) / 2 for cell in cells if cell]
    return bool(cells[0]) and len(middles) > 1 and max(middles) - min(middles) < OFF_CENTRE * row[0].size
