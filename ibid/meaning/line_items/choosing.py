"""Within one table: for each item and period, the one row that it is, with its sign."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from ibid.meaning.items import Item
from ibid.meaning.line_items.labels import Fit, words_in
from ibid.meaning.line_items.rows import Entry, Row, When
from ibid.meaning.names import readings

SUM_SLACK = 2  # last digits by which a total of rounded figures can be off
NEIGHBOURS = 3  # rows, within which the parts of an item stand


@dataclass(frozen=True, slots=True)
class Candidate:
    row: Row
    entry: Entry
    fit: Fit
    amount: Decimal  # once signed: costs are positive, and losses negative
    doubt: str | None = None
    is_assumed: bool = False  # its label is another item's, which is the same where there are no minorities


Candidates = dict[str, list[Candidate]]  # by item, for one period
Chosen = dict[str, Candidate]


def candidates_in(rows: list[Row], items: dict[str, Item], scale: int | None) -> dict[When, Candidates]:
    found: dict[When, Candidates] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for name, fit in row.items.items():
            item = items[name]
            for when, entry in row.by_period(item.measure, is_balance=item.is_balance, table_scale=scale).items():
                found[when][name].append(Candidate(row, entry, fit, entry.amount))
    return found


def chosen_of(candidates: Candidates, rows: list[Row], items: dict[str, Item]) -> Chosen:
    own = {name: some for name, some in candidates.items() if some and not items[name].leftover}
    chosen = {name: _unless_a_part(_best(some), rows, items[name]) for name, some in own.items()}
    taken = [one.row for one in chosen.values()]
    for name in candidates.keys() - own.keys():
        if left := [one for one in candidates[name] if one.row not in taken and one.amount]:
            chosen[name] = _one_of_several(left) if len(left) > 1 else left[0]
    return chosen


def adds_up(total: Decimal, *parts: Candidate | Decimal, step: Decimal) -> bool:
    amounts = (part.amount if isinstance(part, Candidate) else part for part in parts)
    return abs(total - sum(amounts)) <= SUM_SLACK * step


def _best(candidates: list[Candidate]) -> Candidate:
    rank = min(one.fit.rank for one in candidates)
    best = [one for one in candidates if one.fit.rank == rank]
    if len({abs(one.amount) for one in best}) == 1:
        return best[0]
    *others, last = best
    if len(others) > 1 and adds_up(last.amount, *others, step=last.entry.step):
        return last
    ungrouped = [one for one in best if not one.row.group]
    if len(ungrouped) == 1:
        return ungrouped[0]
    return _one_of_several(best)


def _one_of_several(best: list[Candidate]) -> Candidate:
    labels = ", ".join(f"“{' / '.join(filter(None, [one.row.group, one.row.label]))}”" for one in best[:3])
    return replace(best[0], doubt=f"Several rows could be it: {labels}.")


def _unless_a_part(candidate: Candidate, rows: list[Row], item: Item) -> Candidate:
    """ "Cost of products" is the cost of sales, but not beside "Cost of services"."""
    own, fit = candidate.row, candidate.fit
    near = [row for row in rows if row is not own and abs(row.index - own.index) <= NEIGHBOURS]
    deductions = [row for row in near if fit.is_gross and row.index > own.index and _is_called(row, item.less)]
    parts = [row for row in near if fit.is_a_part and row.group == own.group and _is_called(row, item.parts)]
    # A total need not say that it is one, if it follows its parts and is their sum.
    parts = [row for row in parts if row.index > own.index or not own.is_sum_of_rows_above]
    if rival := next(iter(deductions + parts), None):
        return replace(candidate, doubt=f"“{own.label}” may be a subtotal or a part, beside “{rival.label}”.")
    return candidate


def _is_called(row: Row, patterns: list[str]) -> bool:
    return any(re.fullmatch(pattern, words_in(reading.key)) for pattern in patterns for reading in readings(row.label))
