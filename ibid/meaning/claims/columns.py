"""Does a cell stand in the column that a claim names? A period is compared as a period, and other words as words."""

import re
from functools import lru_cache

from ibid.document import Calendar, Period, Table
from ibid.meaning.claims.rows import ANOTHER_BASIS, timeless
from ibid.meaning.names import QUALIFIER, Key, cleaned, key_of, readings
from ibid.meaning.periods import mention_in, names, period_in
from ibid.text import has_han

MAX_HEADING_LENGTH = 60  # characters
_YEAR = re.compile(r"(?:19|20)\d\d(?= ?年?$)")
_ACTUAL = re.compile(r"(?i)\d\d ?\(?a\b|\bactuals?\b|实际")
_SPLIT_YEAR = re.compile(r"^(?=20\d\d[/-]\d\d$)")
_YEAR_ON_YEAR = re.compile(
    r"(?:同比(?:增[长速减幅]率?|变[动化])?|yoy|year[- ]o(?:n|ver)[- ]year)(?: ?\(?%\)?| change| growth)?"
)
_AGAINST_LAST_YEAR = re.compile(r"(?i)^(?!.* / )(?:.*(?:同比|[比较]上年)|yoy)")
_COMPARISON = re.compile(r"(?i)\b(?:change|increase|decrease|variance|growth|vs|yoy)\b|增减|变动|同比|比上")


class Column:
    """The column of one claim. Its answers are True, False, or None where the page leaves it open."""

    def __init__(self, name: str, calendar: Calendar | None) -> None:
        self.name, self._calendar = name, calendar
        self._key, self._words, self._is_timed = key_of(name), timeless(name), bool(mention_in(name))
        self._year = _YEAR.match(cleaned(name))
        fiscal = name if mention_in(name).dates else _SPLIT_YEAR.sub("FY", name)
        self._means = lru_cache(None)(lambda period: names(fiscal, period, calendar))
        self._worded: dict[str, set[int]] = {}
        self._steady: dict[tuple[str, int], bool] = {}

    def has(self, table: Table, row: int, column: int) -> bool | None:
        title = table.columns[column]
        if _YEAR_ON_YEAR.fullmatch(cleaned(self.name)) and _AGAINST_LAST_YEAR.search(title):
            return True
        if not self._is_timed:
            return column in self._with_words(table)
        is_printed = self._key in _names(title) and self._is_steady(table, column)
        if self._key == key_of(title) and is_printed:
            return True
        if self._words and column not in self._with_words(table):
            return is_printed
        in_period = self._in_period(table, row, column, is_printed=is_printed)
        is_other = not self._words and (ANOTHER_BASIS.search(title) or _COMPARISON.search(title.rpartition(" / ")[2]))
        return None if in_period and is_other and not is_printed else in_period

    def _in_period(self, table: Table, row: int, column: int, *, is_printed: bool) -> bool | None:
        period = self._opened_period(table, row, column) or self._period(table, row, column)
        if period and period.forecast and _ACTUAL.search(self.name):
            return False
        meant = self._means(period) if period else None
        if meant:
            return True
        if not self._year:
            return is_printed or meant
        # A bare year is also what a column prints, unless it is another column's fiscal year, or several print it.
        if self._year[0] not in table.columns[column] or not self._is_steady(table, column):
            return meant if period or not mention_in(table.columns[column]).is_anchored else False
        others = {other: self._period(table, row, other) for other in range(1, len(table.columns))}
        if any(other and self._means(other) for other in others.values()):
            return None if is_printed else False
        sharing = {
            own or table.columns[other] for other, own in others.items() if self._year[0] in table.columns[other]
        }
        return True if len(sharing) == 1 or (is_printed and not period) else None

    def _opened_period(self, table: Table, row: int, column: int) -> Period | None:
        """The balance "at beginning of year" belongs to its column's year, though its date ends the one before."""
        said = mention_in(self.name)
        names_a_day = said.is_balance or (said.dates and not said.spans)
        if names_a_day or not mention_in(table.rows[row][0].text).opening or not self._is_steady(table, column):
            return None
        return period_in(table.columns[column], self._calendar)

    def _period(self, table: Table, row: int, column: int) -> Period | None:
        cell = table.rows[row][column]
        return cell.period if cell.value is not None else period_in(table.columns[column], self._calendar)

    def _is_steady(self, table: Table, column: int) -> bool:
        """Whether its heading holds all the way down, which it does not where the body has another header."""
        if (table.id, column) not in self._steady:
            below = (row[column] for row in table.rows[table.header_rows :])
            headed = any(cell.amount is None and _is_heading(cell.text) for cell in below)
            self._steady[table.id, column] = not (headed and _is_heading(table.columns[column].rpartition(" / ")[2]))
        return self._steady[table.id, column]

    def _with_words(self, table: Table) -> set[int]:
        """A heading that is there whole is meant, and not the longer ones that contain it."""
        if table.id not in self._worded:
            titles = dict(enumerate(table.columns))
            whole = {column for column, title in titles.items() if self._words in _names(title)}
            partly = {
                column: timeless(title)
                for column, title in titles.items()
                if self._words and _opens(self._words, title)
            }
            self._worded[table.id] = whole or (set(partly) if len(set(partly.values())) == 1 else set())
        return self._worded[table.id]


def _is_heading(text: str) -> bool:
    return len(text) < MAX_HEADING_LENGTH and mention_in(text).is_anchored and not timeless(text)


@lru_cache(maxsize=4096)
def _names(title: str) -> frozenset[Key]:
    """Of the whole heading, and of each run of its levels, with and without their words about time."""
    levels = title.split(" / ")
    runs = [" ".join(levels[start:stop]) for stop in range(len(levels) + 1) for start in range(stop)]
    return frozenset([*(reading.key for run in runs for reading in readings(run)), *map(timeless, runs)]) - {()}


def _opens(words: Key, title: str) -> bool:
    """Whether a level of the heading begins with these words, and does not go on to make another thing of them."""
    rests = (own[len(words) :] for own in map(timeless, title.split(" / ")) if own[: len(words)] == words)
    return any(not QUALIFIER.search(("" if has_han(title) else " ").join(rest)) for rest in rests)
