"""What a table's own typesetting shows: a $ or a % is printed on the first row, and holds for the rows under it."""

from collections import Counter, defaultdict

from ibid.meaning.tables.lines import Headings, Line
from ibid.text.quantities import Quantity

CENT_PLACES = 2
LARGEST_PERCENTAGE = 1000

Sign = tuple[str, ...]  # the currencies that it may mean


def places(number: Quantity) -> int:
    return -int(number.value.as_tuple().exponent)


def sign_of(number: Quantity) -> Sign:
    """That of 40万美元 is its own, and holds for no other cell."""
    return () if number.scale else number.currencies


class Marks:
    def __init__(self, lines: list[Line]) -> None:
        signs: set[Sign] = set()
        self._places: Counter[int] = Counter()
        self.signed_columns: set[int] = set()
        self.largest: dict[int, int] = defaultdict(int)  # by column, of its whole numbers
        self.groups_digits = False
        for line in lines:
            for column, number in line.numbers.items():
                if sign := sign_of(number):
                    signs.add(sign)
                    self.signed_columns.add(column)
                if not number.unit:
                    self._places[decimals := places(number)] += 1
                    self.largest[column] = max(self.largest[column], 0 if decimals else int(abs(number.value)))
                self.groups_digits = self.groups_digits or "," in line.cells[column].text
        self.sign: Sign = next(iter(signs)) if len(signs) == 1 else ()
        fine = sum(count for decimals, count in self._places.items() if decimals >= CENT_PLACES)
        self.share_with_cents = fine / max(self._places.total(), 1)
        self.is_mostly_whole = 2 * self._places[0] >= self._places.total()
        self.in_row: Sign = ()
        self.above: dict[int, Sign] = {}
        self._percent: dict[int, int] = {}  # by column, the decimals of the percentage that opened it
        self._headings: Headings | None = None
        self._follows_opening = False

    def enter(self, line: Line) -> None:
        """Lines are entered in their order."""
        if line.headings is not self._headings:
            self._headings, self._percent = line.headings, {}
        self.in_row = next(filter(None, map(sign_of, line.numbers.values())), ())
        for column, number in line.numbers.items():
            if sign := sign_of(number):
                self.above[column] = sign
            if number.unit == "%" and line.opens:
                self._percent[column] = places(number)
            elif sign or (line.opens and column in self.above) or (number.unit == "%" and self._follows_opening):
                self._percent.pop(column, None)  # where the second row has its own sign too, all have theirs
        self._follows_opening = line.opens

    def follows_percent(self, column: int) -> bool:
        return column in self._percent

    def continues_percent(self, column: int, number: Quantity) -> bool:
        like_the_first = self._percent.get(column) == places(number)
        return like_the_first and not number.currencies and abs(number.value) < LARGEST_PERCENTAGE

    def is_percent_column(self, column: int, line: Line) -> bool:
        """As against a row of percentages, which runs through all the columns."""
        others = (other for other in line.numbers if other and other not in self._percent)
        return column in self._percent and column not in self.signed_columns and any(others)
