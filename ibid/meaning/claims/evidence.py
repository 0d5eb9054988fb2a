"""What a document has against which a claim can be checked: its numbers and its words, each at its spot."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from ibid.document import STRIKE, Block, Cell, Document, Table
from ibid.meaning.conventions import convention_in
from ibid.text import fold
from ibid.text.digits import Convention
from ibid.text.numbers import without_note
from ibid.text.quantities import Quantity, quantities, quantity
from ibid.text.units import stated_in, whole_unit

_STRUCK = re.compile(f"{STRIKE}.+?{STRIKE}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Spot:
    """Part of a block's text, or some cells of a row."""

    block: Block
    start: int = 0
    stop: int = 0
    table: Table | None = None
    row: int = 0
    columns: tuple[int, ...] = ()
    rest: "Spot | None" = None  # where a quote runs on into the next block

    @property
    def cells(self) -> list[Cell]:
        return [self.table.rows[self.row][column] for column in self.columns] if self.table else []

    @property
    def text(self) -> str:
        if self.table:
            return " | ".join(cell.text for cell in self.cells)
        return f"{self.block.text[self.start : self.stop]} {self.rest.text if self.rest else ''}".strip()

    def is_on(self, page: int | None) -> bool:
        """Without a page, every spot is."""
        if page is None or page == self.block.page or (self.rest and page == self.rest.block.page):
            return True
        return any(cell.rest and cell.rest.page == page for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Figure:
    """A printed number."""

    spot: Spot
    printed: Quantity  # with the currency and the unit that its table gives it
    factor: Decimal | None  # from its value to base units, where the page settles that
    is_cell: bool = False  # and not one of the numbers in a text


class Evidence:
    """Of one document with its meaning. Each part is worked out when it is first needed, and kept."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._in_prose: dict[str, list[Figure]] = {}

    @cached_property
    def convention(self) -> Convention:
        return convention_in(self.document)

    @cached_property
    def currencies(self) -> list[str]:
        """Those of its tables, the commonest first."""
        used = Counter(table.currency for table in self.document.tables if table.currency)
        return [code for code, _ in used.most_common()]

    @cached_property
    def rows(self) -> list[Spot]:
        blocks = {block.id: block for block in self.document.blocks if block.table}
        return [
            Spot(blocks[fragment.block], table=table, row=row)
            for table in self.document.tables
            for fragment in table.fragments
            for row in range(fragment.start, fragment.stop)
        ]

    @cached_property
    def prose(self) -> list[Block]:
        return [block for block in self.document.blocks if not block.table and block.type != "furniture" and block.text]

    def figures(self, page: int | None, *, in_prose: bool = True) -> Iterator[Figure]:
        for row in self.rows:
            if row.table and (page is None or page in row.table.pages):
                yield from (figure for figure in self.in_row(row) if figure.spot.is_on(page))
        for block in self.prose if in_prose else ():
            if page in (None, block.page):
                yield from self.in_block(block)

    def in_row(self, row: Spot) -> Iterator[Figure]:
        assert row.table
        for column, cell in enumerate(row.table.rows[row.row]):
            if cell.value is None and not any(map(str.isdigit, cell.text)):
                continue
            spot = Spot(row.block, table=row.table, row=row.row, columns=(column,))
            if cell.value is not None:
                yield _of_cell(spot, cell, self.convention)
                continue
            # A number among a cell's words may be in the table's scale, unless the cell is a name.
            is_name = row.row < row.table.header_rows or not column or (row.table.scale or 1) == 1
            for printed, _, _ in _quantities(standing(cell.text), self.convention):
                yield Figure(spot, printed, printed.factor if is_name or printed.scale or printed.unit else None)

    def in_block(self, block: Block) -> list[Figure]:
        """A sentence has no header to hold the unit: 300 there is neither 300 million nor 300%."""
        if block.id not in self._in_prose:
            folded = standing(block.text)
            self._in_prose[block.id] = [
                Figure(spot_in(block, folded, start, stop), printed, printed.factor)
                for printed, start, stop in quantities(folded, self.convention)
            ]
        return self._in_prose[block.id]


def standing(text: str) -> str:
    """Folded, with spaces in the place of what is struck out."""
    folded = fold(text)
    return _STRUCK.sub(lambda match: " " * len(match[0]), folded) if STRIKE in folded else folded


def spot_in(block: Block, folded: str, start: int, stop: int) -> Spot:
    """From places in the folded text, which is as long as the block's own but for a few signs and spaces."""
    if len(folded) == len(block.text):
        return Spot(block, start, stop)
    return Spot(block, _unfolded(block.text, start), _unfolded(block.text, stop))


def _unfolded(text: str, place: int) -> int:
    return bisect_left(range(len(text)), place, key=lambda end: len(fold(text[:end] + "x")) - 1)


_quantities = lru_cache(maxsize=1 << 14)(quantities)
_quantity = lru_cache(maxsize=1 << 16)(quantity)


def _of_cell(spot: Spot, cell: Cell, convention: Convention) -> Figure:
    value = Decimal(str(cell.value))
    own = _quantity(without_note(cell.text), convention)
    if not own or abs(own.value) != abs(value):
        own = Quantity(value, sign="-" if value < 0 else None)
    stated = (whole_unit(cell.unit) or stated_in(cell.unit)) if cell.unit and not cell.currency else None
    printed = replace(
        own,
        currencies=(cell.currency,) if cell.currency else own.currencies,
        unit=own.unit or (stated.measure if stated else None),
    )
    if cell.amount is None:
        return Figure(spot, printed, None, is_cell=True)
    factor = abs(Decimal(str(cell.amount)) / value) if value else Decimal(cell.scale or printed.factor)
    return Figure(spot, printed, Decimal(f"{factor:.6g}"), is_cell=True)
