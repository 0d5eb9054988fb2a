"""What a column's rounding and a row's first word show: among whole millions, a change of 4.8 is no sum of money."""

import re
from collections import Counter

from ibid.meaning.tables.lines import Line, plain
from ibid.meaning.tables.marks import places
from ibid.meaning.tables.names import CHANGE

MIN_ROWS = 2  # of a column, for its decimals to be a habit
_ADJUSTS = re.compile(r"(?:less|plus|add|deduct|other)\b")


def columns_of_relative_changes(lines: list[Line]) -> set[int]:
    """Those of changes that have decimals all the way down, beside columns that have none."""
    fine, whole = Counter[int](), Counter[int]()
    for line in lines:
        for column, number in line.numbers.items():
            if column and not number.unit:
                (fine if places(number) and not number.currencies else whole)[column] += 1
    if not any(count > fine[column] for column, count in whole.items()):
        return set()
    names = lines[0].headings.columns
    return {
        column
        for column, count in fine.items()
        if count >= MIN_ROWS and not whole[column] and CHANGE.search(plain(names[column]))
    }


def adjusts(label: str) -> bool:
    """Whether a row is added to the one above it, and so counts the same."""
    return bool(_ADJUSTS.match(plain(label)))
