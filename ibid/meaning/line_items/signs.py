"""Costs and payments are given as positive, and results with their sign, however a statement prints them."""

import re
from dataclasses import replace
from decimal import Decimal

from ibid.meaning.items import Item
from ibid.meaning.line_items.choosing import Candidate, Chosen, adds_up
from ibid.meaning.line_items.rows import Row
from ibid.meaning.names import is_two_way
from ibid.text import fold

ROWS_TO_THE_RESULT = 4  # from the tax to the profit after it
_PLAIN_COSTS = ("cost_of_revenue", "total_costs", "administrative", "selling_general_and_administrative", "capex")
_CASH_FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
_COST_IS_NEGATIVE = re.compile(r"损失以.{1,5}号填列|\((?:provision|expense|charge|loss(?:es)?)(?: for)?\)")
_COST_IS_POSITIVE = re.compile(r"\((?:benefit|credit|recovery|reversal|release|income)s?(?: from| of)?\)")
_ONLY_A_BENEFIT = re.compile(r"benefit (?:from|for) [a-z ]+|[a-z ]*tax (?:benefit|credit|recovery)")
_IS_OUTFLOW = re.compile(r"^(?!.*(?:provided|generated|from\b|产生)).*(?:\bused\b|所用|使用)")
_UNSURE = "It is not clear whether “{}” is a cost or an income here."


def signed(chosen: Chosen, rows: list[Row], items: dict[str, Item]) -> Chosen:
    results = {name: _as_result(name, one, chosen) for name, one in chosen.items() if items[name].flow != "out"}
    costs = {
        name: _as_cost(name, one, chosen | results, rows, items[name])
        for name, one in chosen.items()
        if name not in results
    }
    return _with_the_minorities_sign(results | costs)


def _as_result(name: str, one: Candidate, chosen: Chosen) -> Candidate:
    """A row called "Net loss" that never prints a minus holds losses."""
    is_opposite = one.fit.is_opposite or (name in _CASH_FLOWS and _IS_OUTFLOW.search(fold(one.row.label)))
    if not is_opposite or any(entry.amount < 0 for entry in one.row.entries):
        return one
    # Beside results that have their minus, it is rather a label that was left as it stood the year before.
    prints_minus = any(other.fit.is_opposite and other.amount < 0 for other in chosen.values())
    return one if prints_minus else replace(one, amount=-one.amount)


def _as_cost(name: str, one: Candidate, chosen: Chosen, rows: list[Row], item: Item) -> Candidate:
    if not one.amount or not (item.may_reverse or is_two_way(one.row.label)):
        return replace(one, amount=abs(one.amount))
    sign = (
        (name == "income_tax" and _sign_of_tax(one, chosen, rows))
        or _sign_by_label(one)
        or _sign_by_habit(name, one, chosen)
    )
    return replace(one, amount=sign * one.amount) if sign else replace(one, doubt=_UNSURE.format(one.row.label))


def _sign_of_tax(tax: Candidate, chosen: Chosen, rows: list[Row]) -> int | None:
    """The one with which the profit before it leads to a row below."""
    if not (pretax := chosen.get("pretax_income")):
        return None
    below = [row for row in rows if 0 < row.index - tax.row.index <= ROWS_TO_THE_RESULT]
    results = [value for row in below if (value := row.amount_in(tax.entry)) is not None]
    for sign in (1, -1):
        if any(adds_up(pretax.amount, result, sign * tax.amount, step=tax.entry.step) for result in results):
            return sign
    # Equity income or discontinued operations stand between: the nearer of the two, if it is much nearer.
    if profit := chosen.get("income_from_continuing_operations") or chosen.get("net_profit"):
        gaps = {sign: abs(pretax.amount - sign * tax.amount - profit.amount) for sign in (1, -1)}
        return next((sign for sign in gaps if gaps[sign] < abs(tax.amount) / 2), None)
    return None


def _sign_by_label(one: Candidate) -> int | None:
    label = fold(one.row.label)
    if _ONLY_A_BENEFIT.fullmatch(label) and len({entry.amount > 0 for entry in one.row.entries if entry.amount}) == 1:
        return -1 if one.amount > 0 else 1
    return -1 if _COST_IS_NEGATIVE.search(label) else 1 if _COST_IS_POSITIVE.search(label) else None


def _sign_by_habit(name: str, one: Candidate, chosen: Chosen) -> int | None:
    """As the table prints its plain costs, or as the row prints all its years."""
    is_of_one_sign = len({entry.amount > 0 for entry in one.row.entries if entry.amount}) == 1
    own = (1 if one.amount > 0 else -1) if is_of_one_sign else None
    plain = next((chosen[cost].entry.amount for cost in _PLAIN_COSTS if cost in chosen), Decimal(0))
    if name == "finance_costs" and plain:  # which are below zero in any year with more interest earned than paid
        return 1 if plain > 0 else -1
    if name == "income_tax" and (pretax := chosen.get("pretax_income")) and pretax.amount < 0:
        return None
    return own or (None if not plain else 1 if plain > 0 else -1)


def _with_the_minorities_sign(chosen: Chosen) -> Chosen:
    """Their share of a profit is often printed as a deduction."""
    share, whole, rest = (chosen.get(name) for name in ("minority_interest_income", "net_profit", "net_income"))
    if (
        share
        and whole
        and rest
        and abs(whole.amount - rest.amount + share.amount) < abs(whole.amount - rest.amount - share.amount)
    ):
        return chosen | {"minority_interest_income": replace(share, amount=-share.amount)}
    return chosen
