"""Do the totals add up? Only a total whose parts are known is checked, so that a warning means something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ibid.document import Cell, Finding, Table, finding
from ibid.ingest.tables.patterns import TOTAL
from ibid.ingest.tables.sums import Line, Sum, readings
from ibid.text import fold
from ibid.text.digits import COMMA, POINT, Convention
from ibid.text.numbers import Amount, amount, without_note

MAX_PARTS = 80  # rows above a total among which its parts are sought
TRIFLE = Decimal("0.001")  # of a total
DIGIT_MARGIN = 20  # times what rounding explains: such a gap looks like one wrong digit by chance once in ten

_BARE_TOTAL = re.compile(r"[合总]\s*计|total:?")
_NOT_ADDITIVE = re.compile(
    r"\b(?:average|avg|mean|median|per|prices?|rates?|ratios?|yields?|margins?|change|increase|decrease|life|percent\w*"
    r"|index|rank|years?$|notes?$)\b|(?<!-)\bterm\b|平均|人均|每股|单价|价格|率|增减|变动|比例|占比|比重|序号|附注|%"
)
_ONLY_WITH_POINT = re.compile(r"\.(?!\d{3}(?!\d))|,\d+[,.]|(?<!\d)0\.")
_ONLY_WITH_COMMA = re.compile(r",(?!\d{3}(?!\d))\d+(?![\d,])|\.\d+[,.]")
_ROUNDED = re.compile(r"(?i)\bround(?:ed|ing)\b|(?:may|do|does|will) not (?:add|sum|equal)|四舍五入|尾差")


@dataclass(frozen=True, slots=True)
class _Checked:
    total: Line
    parts: list[Line]
    wrong: list[int]  # columns


def check_totals(table: Table) -> Iterator[Finding]:
    body = table.rows[table.header_rows :]
    if not any(TOTAL.search(cell.text) for row in body for cell in row[:3]):
        return
    checked, convention = list(_check(table, POINT)), POINT
    marked = [cell.text for row in body for cell in row[1:] if re.search("[.,]", cell.text)]
    needs_commas = any(map(_needs_commas, marked))
    in_doubt = needs_commas or any("." in text for text in marked) or any(each.wrong for each in checked)
    if in_doubt and _may_have_decimal_commas(marked):
        # Where 3.597 may be thousands, the reading that comes closer to its totals is the one that was meant.
        with_commas = list(_check(table, COMMA))
        if needs_commas or _merit(with_commas) > _merit(checked):
            checked, convention = with_commas, COMMA
    for each in checked:
        yield from (_warning(table, each, column, convention) for column in each.wrong)


def _may_have_decimal_commas(texts: list[str]) -> bool:
    return not any(_ONLY_WITH_POINT.search(text) and amount(text) for text in texts)


def _needs_commas(text: str) -> bool:
    return bool(_ONLY_WITH_COMMA.search(text) and amount(text, COMMA))


def _merit(checked: list[_Checked]) -> tuple[int, Decimal]:
    """How many sums are right, and then how little the others are out."""
    sums = [Sum(each.total, each.parts) for each in checked if len(each.parts) > 1]
    shares = [added.gap(column) / abs(added.total.value(column)) for added in sums for column in added.wrong]
    return sum(len(added.values) - len(added.wrong) for added in sums), -sum(shares, Decimal(0))


def _check(table: Table, convention: Convention) -> Iterator[_Checked]:
    additive = [c for c in range(1, len(table.columns)) if not _NOT_ADDITIVE.search(fold(table.columns[c]))]
    open_lines: list[Line] = []  # those that no total has summed yet
    for index in range(table.header_rows, len(table.rows)):
        row = table.rows[index]
        amounts = {c: found for c in additive if (found := _amount(row[c], convention))}
        if not amounts:
            continue
        label = next((cell.text for cell in row[:3] if TOTAL.search(cell.text)), row[0].text)
        line = Line(index, fold(label), amounts)
        if TOTAL.search(label):
            parts, wrong = _explain(line, open_lines[-MAX_PARTS:], table)
            while parts and open_lines and open_lines[-1].row >= parts[0].row:
                open_lines.pop()
            yield _Checked(line, parts, wrong)
        open_lines.append(line)


def _amount(cell: Cell, convention: Convention) -> Amount | None:
    found = None if re.fullmatch(r"0\d+|\d{16,}", cell.text) else amount(without_note(cell.text), convention)
    return found if found and not (found.unit or found.ambiguous) else None


def _explain(total: Line, above: list[Line], table: Table) -> tuple[list[Line], list[int]]:
    """The lines that the total sums in most columns, and the columns in which it is wrong."""
    columns = list(Sum(total).values)
    best: list[Line] = []
    best_wrong, best_gap = columns, Decimal(0)
    excused: set[int] = set()  # columns that another reading adds up
    for reading in readings(above):
        added = Sum(total)
        for start in reversed(range(len(reading))):
            added.add(reading[start])
            if not (wrong := added.wrong):
                return reading[start:], []
            if len(wrong) < len(columns):
                gap = sum(map(added.gap, wrong), Decimal(0))
                if (len(wrong), gap) < (len(best_wrong), best_gap):
                    best, best_wrong, best_gap = reading[start:], wrong, gap
                excused.update(c for c in columns if c not in wrong and not added.gap(c))
    # A column proves the reading only if it really adds something up.
    proofs = [c for c in columns if c not in best_wrong and sum(c in part.amounts for part in best) > 1]
    if len(proofs) >= len(best_wrong):
        proven = {part.row for part in best if not part.amounts.keys().isdisjoint(proofs)}
    elif len(columns) == 1 and total.row == len(table.rows) - 1:
        # No other column shows what is summed, so only a plain list is taken on trust.
        best = min(readings(above), key=lambda parts: Sum(total, parts).gap(columns[0]))
        proven = {part.row for part in best} if _is_plain_list(total, best, table) else set()
    else:
        return [], []
    return best, [c for c in best_wrong if c not in excused and _is_wrong(total, best, c, proven, table)]


def _is_plain_list(total: Line, parts: list[Line], table: Table) -> bool:
    whole_body = [part.row for part in parts] == list(range(table.header_rows, total.row))
    return whole_body and table.header_rows > 0 and bool(_BARE_TOTAL.fullmatch(total.label))


def _is_wrong(total: Line, parts: list[Line], column: int, proven: set[int], table: Table) -> bool:
    """Whether a column that does not add up should have."""
    present = [part for part in parts if column in part.amounts]
    worded = any(table.rows[part.row][column].text for part in parts if column not in part.amounts)
    values, printed = [part.value(column) for part in present], total.value(column)
    # Under a column of balances the total is the last of them, and under one of limits the greatest.
    if len(present) < 2 or worded or printed in values:
        return False
    added = Sum(total, parts)
    # Figures that were cut off, or rounded twice, are out by up to a whole step each.
    if added.gap(column) <= min(2 * added.slack[column], abs(printed) * TRIFLE):
        return False
    rounded = any(_ROUNDED.search(text) for text in [table.caption or "", table.text_before or "", *table.footnotes])
    if rounded and added.gap(column) <= _roundness([*values, printed]) * (len(values) + 1) / 2:
        return False
    may_be_average = min(values) > 0 and min(values) <= printed <= max(values)
    doubtful = may_be_average or any(part.is_irregular or part.row not in proven for part in present)
    return not doubtful or _is_one_digit(added.gap(column), added.slack[column])


def _roundness(values: list[Decimal]) -> Decimal:
    """100, where all are whole hundreds."""
    return Decimal(1).scaleb(min(int(value.normalize().as_tuple().exponent) for value in values if value))


def _is_one_digit(gap: Decimal, slack: Decimal) -> bool:
    """Whether one misprinted or misread digit explains the gap, as it does 3,000 and not 3,172."""
    place = Decimal(1).scaleb((gap + slack).adjusted())
    rest = abs(gap - (gap / place).to_integral_value() * place)
    return rest <= slack and place >= (DIGIT_MARGIN if rest else 2) * slack


def _warning(table: Table, checked: _Checked, column: int, convention: Convention) -> Finding:
    row, expected = checked.total.row, Sum(checked.total, checked.parts).values[column]
    cell = table.rows[row][column]
    added = f"{expected:,}".translate(str.maketrans(",.", ".,") if convention == COMMA else {})
    block = next(fragment.block for fragment in table.fragments if fragment.start <= row < fragment.stop)
    label = next(filter(None, (other.text for other in table.rows[row])))
    message = (
        f"Table {table.id}, row {row + 1} ({label}), column {column + 1} ({table.columns[column]}): "
        f"the total is {cell.text}, but the rows above add up to {added}."
    )
    return finding("table-total", "warn", message, cell.page, cell.bbox, block)
