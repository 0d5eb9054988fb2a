"""The warnings about totals on documents as they are, and how many planted wrong digits get one.

python -m benchmarks.totals FOLDER, where the folder has the documents as `ibid parse --format json` gives them
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from ibid.document import Document, Table
from ibid.ingest.tables.footing import check_totals
from ibid.ingest.tables.patterns import TOTAL
from ibid.text.numbers import amount

PLANTED = 1000


def summed_cells(table: Table) -> Iterator[list[tuple[int, int]]]:
    """Each total that is exactly the sum of two or more figures straight above it, with those."""
    for row in range(table.header_rows, len(table.rows)):
        if not TOTAL.search(table.rows[row][0].text):
            continue
        for column in range(1, len(table.columns)):
            total, added, cells = amount(table.rows[row][column].text), Decimal(0), [(row, column)]
            for above in reversed(range(table.header_rows, row) if total and not total.unit else ()):
                if part := amount(table.rows[above][column].text):
                    added += part.value
                    cells.append((above, column))
                if total and added == total.value and len(cells) > 2:
                    yield cells
                    break


def with_wrong_digit(table: Table, row: int, column: int, chance: random.Random) -> Table:
    """The last digit is left alone where there are others: rounding can explain it."""
    cell = table.rows[row][column]
    places = [index for index, character in enumerate(cell.text) if character.isdigit()]
    at = chance.choice(places[:-1] or places)
    digit = chance.choice([digit for digit in "123456789" if digit != cell.text[at]])
    rows = [list(cells) for cells in table.rows]
    rows[row][column] = cell.but(text=cell.text[:at] + digit + cell.text[at + 1 :])
    return table.but(rows=rows)


def measure(tables: Iterable[tuple[str, Table]]) -> None:
    chance, sums = random.Random(1), []
    for name, table in tables:
        warnings = list(check_totals(table))
        for warning in warnings:
            print(f"{name}, page {warning.page}: {warning.message}")
        sums += [(table, cells) for cells in summed_cells(table) if not warnings]
    drawn = chance.sample(sums, min(PLANTED, len(sums)))
    caught = sum(any(check_totals(with_wrong_digit(table, *chance.choice(cells), chance))) for table, cells in drawn)
    print(f"{caught} of {len(drawn)} planted digits were caught, drawn from {len(sums)} sums")


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("folder", type=Path)
    paths = sorted(cli.parse_args().folder.rglob("*.json"))
    measure((path.stem, table) for path in paths for table in Document.model_validate_json(path.read_bytes()).tables)
