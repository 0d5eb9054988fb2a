"""What a table's arithmetic shows, where its words do not."""

import re
from decimal import Decimal
from itertools import pairwise

from ibid.meaning.periods import mention_in
from ibid.meaning.tables.lines import Line, is_only_period
from ibid.meaning.tables.names import CHANGE

MAX_PARTS = 30  # rows of one total
_DRIVER = re.compile(r"(?i)\b(?:volumes?|prices?|pricing|mix|organic|underlying|like-for-like|rates?)\b")


def parts_of(lines: list[Line], place: int) -> list[Line]:
    """The rows right above that add up to this one."""
    total, above = lines[place], lines[max(place - MAX_PARTS, 0) : place]
    column = max(total.numbers)
    added = Decimal(0)
    for count, line in enumerate(reversed(above), 1):
        added += line.numbers[column].value if column in line.numbers else 0
        if added == total.numbers[column].value:
            return above[-count:]
    return []


def rolled_years(line: Line) -> set[int]:
    """The columns of years that are balances, since each is the one before with the movements between them."""
    names = line.headings.columns
    timed = [column for column, name in enumerate(names) if column and mention_in(name)]
    found: set[int] = set()
    for first, last in pairwise(timed):
        if last - first < 2 or not {first, last} <= line.numbers.keys():
            continue
        before, after = mention_in(names[first]), mention_in(names[last])
        are_years = all(is_only_period(names[column]) for column in (first, last)) and not (after.spans or after.dates)
        follows = len(before.years) == 1 and after.years == {min(before.years) + 1}
        added = sum(line.numbers[column].value for column in range(first, last) if column in line.numbers)
        if are_years and follows and added == line.numbers[last].value and not _is_bridge(names[first + 1 : last]):
            found |= {first, last}
    return found


def _is_bridge(steps: tuple[str, ...]) -> bool:
    """From one year's sales or profit to the next's, which adds up too."""
    return any(CHANGE.search(step.lower()) or _DRIVER.search(step) for step in steps)
