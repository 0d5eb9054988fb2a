"""Do the totals add up? Only a total whose parts are known is checked, so that a warning means something."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ibid.document import Finding, Table, finding
from ibid.ingest.tables.patterns import TOTAL
from ibid.text import fold
from ibid.text.numbers import Amount, amount

MAX_PARTS = 80
_DETAIL = re.compile(r"其中|of which|including")
_SUBTRACTED = re.compile(r"减|less\b")
_BARE_TOTAL = re.compile(r"[合总]\s*计|total")
_NOT_ADDITIVE = re.compile(
    r"average|per\b|price|rate|yield|change|increase|decrease|life|term|平均|单价|价格|率|增减|变动|比例|占比|%"
)

Terms = list[tuple[int, int]]  # rows, each with its sign


def check_totals(table: Table) -> Iterator[Finding]:
    labels = [fold(next((cell.text for cell in row[:3] if TOTAL.search(cell.text)), row[0].text)) for row in table.rows]
    additive = [c for c in range(1, len(table.columns)) if not _NOT_ADDITIVE.search(fold(table.columns[c]))]
    if not additive or not any(TOTAL.search(label) for label in labels):
        return
    amounts = [
        {c: a for c in additive if row[c].value is not None and (a := amount(row[c].text)) and not a.unit}
        for row in table.rows
    ]
    open_rows: list[int] = []  # those that no total has summed yet
    for index in range(table.header_rows, len(table.rows)):
        if not amounts[index]:
            continue
        if TOTAL.search(labels[index]):
            terms, wrong = _best_explanation(index, open_rows, labels, amounts, table)
            if terms:
                open_rows = [row for row in open_rows if row < terms[0][0]]
            for column in wrong:
                yield _warning(table, index, column, _sum(terms, column, amounts))
        open_rows.append(index)


def _best_explanation(
    total: int, open_rows: list[int], labels: list[str], amounts: list[dict[int, Amount]], table: Table
) -> tuple[Terms, list[int]]:
    """The rows that the total sums in most columns, and the columns in which it does not."""
    columns = [column for column, value in amounts[total].items() if value.value]
    best: Terms = []
    best_wrong = columns
    rows = open_rows[-MAX_PARTS:]
    for start in range(len(rows) - 1, -1, -1):
        plain = [(row, 1) for row in rows[start:]]
        signed = [
            (row, -1 if _SUBTRACTED.match(labels[row]) else 1) for row in rows[start:] if not _DETAIL.match(labels[row])
        ]
        for terms in (plain, signed):
            wrong = [column for column in columns if not _foots(terms, total, column, amounts)]
            if terms and len(wrong) < len(best_wrong):
                best, best_wrong = terms, wrong
    # A column proves the reading only if it really adds something up.
    proofs = [c for c in columns if c not in best_wrong and sum(c in amounts[row] for row, _ in best) > 1]
    if best and not best_wrong:
        return best, []
    irregular = any(_DETAIL.match(labels[row]) or _SUBTRACTED.match(labels[row]) for row in rows)
    if len(proofs) >= len(best_wrong) > 0 and not irregular:
        return best, [column for column in best_wrong if _is_sum(best, total, column, amounts, table)]
    whole_list = total == len(table.rows) - 1 and rows == list(range(table.header_rows, total)) and len(rows) > 1
    if (
        whole_list
        and len(columns) == 1
        and table.header_rows
        and not irregular
        and _BARE_TOTAL.fullmatch(labels[total])
    ):
        return [(row, 1) for row in rows], columns
    return [], []


def _is_sum(terms: Terms, total: int, column: int, amounts: list[dict[int, Amount]], table: Table) -> bool:
    present = [column in amounts[row] for row, _ in terms]
    worded = any(table.rows[row][column].text for (row, _), there in zip(terms, present, strict=True) if not there)
    # Under a column of balances the total is the last of them.
    balance = present[-1] and amounts[terms[-1][0]][column].value == amounts[total][column].value
    return sum(present) > 1 and not worded and not balance


def _sum(terms: Terms, column: int, amounts: list[dict[int, Amount]]) -> Decimal:
    values = [(sign, amounts[row][column].value) for row, sign in terms if column in amounts[row]]
    return sum((value if sign > 0 else -abs(value) for sign, value in values), Decimal(0))


def _foots(terms: Terms, total: int, column: int, amounts: list[dict[int, Amount]]) -> bool:
    printed = amounts[total][column]
    rounding = sum(amounts[row][column].step for row, _ in terms if column in amounts[row]) + printed.step
    return abs(_sum(terms, column, amounts) - printed.value) <= rounding / 2


def _warning(table: Table, row: int, column: int, expected: Decimal) -> Finding:
    cell = table.rows[row][column]
    block = next(fragment.block for fragment in table.fragments if fragment.start <= row < fragment.stop)
    label = next(filter(None, (other.text for other in table.rows[row])))
    message = (
        f"Table {table.id}, row {row + 1} ({label}), column {column + 1} ({table.columns[column]}): "
        f"the total is {cell.text}, but the rows above add up to {expected:,}."
    )
    return finding("table-total", "warn", message, cell.page, cell.bbox, block)
