"""Which tables are a document's financial statements: by their titles, their rows and their figures."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ibid.document import Table
from ibid.meaning.items import Item
from ibid.meaning.line_items.choosing import Candidate, Chosen
from ibid.meaning.line_items.ledger import agree
from ibid.meaning.line_items.rows import When
from ibid.meaning.record import About

SUMMARIES = ("key_figures", "forecast")
# The items by which a statement is known without its title, and by which other tables are tested.
ANCHORS = {
    "income_statement": ("revenue", "operating_income", "pretax_income", "net_profit", "net_income"),
    "comprehensive_income": ("comprehensive_income",),
    "balance_sheet": ("total_assets", "total_liabilities", "total_liabilities_and_equity", "current_assets"),
    "cash_flow": ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow"),
}
MIN_ANCHORS, MIN_ITEMS = 3, 6  # of a statement without a title
LIKE_THE_FULLEST = 0.6  # of its items; a table of that title with fewer is an excerpt

_ANOTHER_BASIS = re.compile(r"(?i)non-?gaap|non-?ifrs|pro ?forma|\badjusted\b|备考|模拟|经调整")


@dataclass(eq=False)
class Read:
    """A table, with the items that it seems to have."""

    table: Table
    place: int  # among the document's
    about: About
    chosen: dict[When, Chosen]

    @cached_property
    def by_item(self) -> dict[str, dict[When, Candidate]]:
        found: dict[str, dict[When, Candidate]] = defaultdict(dict)
        for when, chosen in self.chosen.items():
            for name, candidate in chosen.items():
                found[name][when] = candidate
        return dict(found)

    @property
    def is_on_another_basis(self) -> bool:
        return any(map(_ANOTHER_BASIS.search, [self.about.caption or "", *self.table.columns]))


@dataclass(frozen=True)
class Statements:
    """Which tables are one of the statements."""

    statement: str
    items: dict[str, Item]

    def among(self, reads: list[Read]) -> list[Read]:
        """The fullest first. Of several that differ, the group's is the one with the largest figures."""
        possible = [read for read in reads if self._is_titled(read) or self._looks_like_it(read)]
        possible = [read for read in possible if not read.is_on_another_basis]
        if not possible:
            return []
        best_title = min(map(self._title_rank, possible))
        rivals = [read for read in possible if self._title_rank(read) == best_title]
        fullest = max(map(self._size, rivals))
        leader = max((read for read in rivals if self._size(read) >= LIKE_THE_FULLEST * fullest), key=self._magnitude)
        others = [read for read in possible if read is not leader and self._goes_with(leader, read)]
        accepted = sorted([leader, *others], key=lambda read: (self._title_rank(read), -self._size(read)))
        return accepted + [read for first in accepted for read in reads if self._is_the_rest_of(first, read)]

    def _goes_with(self, leader: Read, read: Read) -> bool:
        """It is the same statement again, in brief or at length, or the same for other periods."""
        pairs = [
            (one, leader.by_item[name][when])
            for name in ANCHORS[self.statement]
            for when, one in read.by_item.get(name, {}).items()
            if when in leader.by_item.get(name, ())
        ]
        is_as_full = self._size(read) >= LIKE_THE_FULLEST * self._size(leader)
        return (
            self._is_titled(read)
            and is_as_full
            and all(are_same(*pair) for pair in pairs)
            and (bool(pairs) or read.chosen.keys().isdisjoint(leader.chosen))
        )

    def _is_the_rest_of(self, first: Read, read: Read) -> bool:
        """A statement that a page break has parted has the same periods, and other rows."""
        is_next = abs(read.place - first.place) == 1 and read.about.label in (None, self.statement)
        pages = [abs(page - other) for page in read.table.pages for other in first.table.pages]
        has_other_rows = not any(name in read.by_item and name in first.by_item for name in ANCHORS[self.statement])
        is_alike = read.table.columns[1:] == first.table.columns[1:] and read.about.scope in (None, first.about.scope)
        has_an_anchor = (
            any(name in read.by_item for name in ANCHORS[self.statement]) or read.about.label == self.statement
        )
        return is_next and min(pages, default=0) <= 1 and has_other_rows and is_alike and has_an_anchor

    def _title_rank(self, read: Read) -> tuple[bool, bool]:
        return not self._is_titled(read), read.about.scope is None

    def _size(self, read: Read) -> int:
        return sum(self.statement in self.items[name].statements for name in read.by_item)

    def _magnitude(self, read: Read) -> Decimal:
        figures = read.by_item.get(ANCHORS[self.statement][0], {})
        return max((abs(one.amount) for one in figures.values()), default=Decimal(0))

    def _is_titled(self, read: Read) -> bool:
        """Profit and other comprehensive income may be one statement."""
        is_combined = self.statement == "income_statement" and read.about.label == "comprehensive_income"
        return read.about.label == self.statement or (is_combined and "revenue" in read.by_item)

    def _looks_like_it(self, read: Read) -> bool:
        anchors = sum(name in read.by_item for name in ANCHORS[self.statement])
        return read.about.label in (None, *SUMMARIES) and anchors >= MIN_ANCHORS and self._size(read) >= MIN_ITEMS


def are_same(one: Candidate, other: Candidate) -> bool:
    return agree(float(one.amount), float(one.entry.step), float(other.amount), float(other.entry.step))
