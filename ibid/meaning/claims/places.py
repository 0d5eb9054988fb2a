"""The cells that a claim's row and column point at."""

from dataclasses import dataclass

from ibid.document import Calendar
from ibid.meaning.claims.columns import Column
from ibid.meaning.claims.evidence import Spot
from ibid.meaning.claims.rows import Named, Rows


@dataclass(frozen=True, slots=True)
class Standing:
    """That a spot is in the place, or may be."""

    named: Named | None = None
    doubt: str | None = None


class Place:
    """Without a row and a column it is everywhere. With one, it is in tables only."""

    def __init__(
        self, rows: Rows, calendar: Calendar | None, row: str | None, column: str | None, page: int | None
    ) -> None:
        self.row, self.column = row, column
        self._column = Column(column, calendar) if column else None
        self.named = rows.named(row, page) if row else []
        self._by_row: dict[tuple[str, int], list[Named]] = {}
        for each in self.named:
            assert each.label.row.table
            self._by_row.setdefault((each.label.row.table.id, each.label.row.row), []).append(each)

    def __bool__(self) -> bool:
        return bool(self.row or self.column)

    @property
    def rows(self) -> list[Spot]:
        """Those that the claim's row names."""
        return [named[0].label.row for named in self._by_row.values()]

    def of(self, spot: Spot) -> Standing | None:
        if not self or not spot.table:
            return None if self else Standing()
        found = [standing for column in spot.columns if (standing := self._of_cell(spot, column))]
        return min(found, key=lambda standing: bool(standing.doubt), default=None)

    def _of_cell(self, spot: Spot, column: int) -> Standing | None:
        assert spot.table
        in_row = self._by_row.get((spot.table.id, spot.row), [])
        named = next((each for each in in_row if column in each.label.columns), None)
        if self.row and not named:
            return None
        in_column = self._column.has(spot.table, spot.row, column) if self._column else True
        if in_column is None:
            return Standing(named, f"The table does not show that its column is “{self.column}”.")
        return Standing(named, named.doubt if named else None) if in_column else None
