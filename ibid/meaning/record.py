"""A document's meaning as a release keeps it: apart from what is printed, and small."""

import zlib
from decimal import Decimal
from typing import Any, Self

from ibid.document import Calendar, Cell, Data, Document, Facts, Period, Scope, Table
from ibid.meaning.line_items.ledger import Ledger

_MEANT = ("value", "unit", "scale", "amount", "currency", "period", "scope")


class Sense(Data):
    """All of a number's meaning but its value. Many cells share one."""

    unit: str | None = None
    scale: int | None = None
    factor: Decimal | None = None  # from the value to the amount
    currency: str | None = None
    period: Period | None = None
    scope: Scope | None = None


class About(Data):
    """The fields of a table that are its meaning."""

    caption: str | None = None
    label: str | None = None
    scope: Scope | None = None
    subject: str | None = None
    unit: str | None = None
    scale: int | None = None
    currency: str | None = None


class TableMeaning(Data):
    about: About
    senses: list[Sense]
    numbers: list[tuple[int, int, int | float, int]]  # row, column, value, and which of the senses


class Meaning(Data):
    calendar: Calendar
    tables: list[TableMeaning]
    facts: Facts = {}  # what its pages say that it is; none before version 2
    ledgers: list[Ledger] = []  # one for each currency of its statements, the main one first; none before version 5

    def to_bytes(self) -> bytes:
        return zlib.compress(self.model_dump_json(exclude_none=True).encode())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls.model_validate_json(zlib.decompress(stored))

    def of_tables(self, document: Document) -> Document:
        """With each table's label and unit, which is all that chunks need. The cells stay as they are."""
        tables = [table.but(**dict(own.about)) for table, own in zip(document.tables, self.tables, strict=True)]
        return document.but(tables=tables, calendar=self.calendar)

    def of_all(self, document: Document) -> Document:
        document = self.of_tables(document)
        return document.but(tables=list(map(_with_numbers, document.tables, self.tables)))


def _with_numbers(table: Table, meaning: TableMeaning) -> Table:
    rows = [[cell if cell.value is None else _as_printed(cell) for cell in row] for row in table.rows]
    fields: list[dict[str, Any]] = [
        {name: value for name, value in sense if value is not None and name != "factor"} for sense in meaning.senses
    ]
    for row, column, value, sense in meaning.numbers:
        factor = meaning.senses[sense].factor
        amount = {} if factor is None else {"amount": plain_number(Decimal(str(value)) * factor)}
        rows[row][column] = rows[row][column].model_copy(update={"value": value, **amount, **fields[sense]})
    return table.but(rows=rows)


def _as_printed(cell: Cell) -> Cell:
    """A parse from before this layer has its own idea of a number."""
    return cell.model_copy(update=dict.fromkeys(_MEANT))


def plain_number(exact: Decimal) -> int | float:
    return int(exact) if exact == exact.to_integral_value() else float(exact)
