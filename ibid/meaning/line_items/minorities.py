"""Profit and equity with and without the minorities' share. Labels seldom say which; their place and sums do."""

import re
from dataclasses import replace

from ibid.meaning.line_items.choosing import Candidate, Candidates, adds_up
from ibid.meaning.line_items.labels import Way

_OF_COMMON_SHARES = re.compile(r"(?i)\b(?:common|ordinary)\b")


def with_minorities_settled(candidates: Candidates) -> Candidates:
    return candidates | _profits(candidates) | _equities(candidates)


def _profits(candidates: Candidates) -> Candidates:
    whole, parents = candidates.get("net_profit", []), candidates.get("net_income", [])
    minorities = candidates.get("minority_interest_income", [])
    said_to_be = [one for one in parents if one.fit.way is not Way.PLACE]
    if not minorities:
        # What is left for common shares is after preferred dividends, which are part of the parent's profit.
        named = [one for one in said_to_be if not (whole and _OF_COMMON_SHARES.search(one.row.label))]
        return {"net_income": named or _assumed(whole)}
    before = [one for one in whole if one.row.index < minorities[0].row.index]
    after = [one for one in whole if one not in before and all(one.amount != other.amount for other in before)]
    for rest in sorted([*after, *parents], key=lambda one: one.row.index):
        for share in minorities:
            totals = [total for total in before if _differ_by(total, rest, share) and total.row is not rest.row]
            if totals and (share.amount or rest in after or rest in said_to_be):
                return {"net_profit": totals[:1], "net_income": [rest], "minority_interest_income": [share]}
    first = sorted([*after, *said_to_be], key=lambda one: one.row.index)[:1]
    return {"net_profit": before, "net_income": first}


def _equities(candidates: Candidates) -> Candidates:
    whole, parents = candidates.get("equity", []), candidates.get("parent_equity", [])
    minorities = candidates.get("minority_interest", [])
    if not minorities:
        return {"parent_equity": parents or _assumed(whole), "equity": whole or _assumed(parents)}
    minority = minorities[-1]
    totals = [one for one in whole if _has_minorities(one, minority, candidates)]
    named = [one for one in parents if one.row not in [total.row for total in totals]]
    return {"equity": totals, "parent_equity": named or [one for one in whole if one not in totals]}


def _has_minorities(equity: Candidate, minority: Candidate, candidates: Candidates) -> bool:
    later = (one for one in candidates["equity"] if one.row.index > max(minority.row.index, equity.row.index))
    if minority.amount and any(one.amount == equity.amount for one in later):  # net assets, and then how they are held
        return True
    for assets in candidates.get("total_assets", [])[:1]:
        for liabilities in candidates.get("total_liabilities", [])[:1]:
            if adds_up(assets.amount, abs(liabilities.amount), equity, step=equity.entry.step):
                return True
            if adds_up(assets.amount, abs(liabilities.amount), equity, minority, step=equity.entry.step):
                return False
    return equity.row.index > minority.row.index


def _differ_by(total: Candidate, rest: Candidate, share: Candidate) -> bool:
    """The share may be printed as a deduction."""
    return any(adds_up(total.amount, rest, sign * share.amount, step=total.entry.step) for sign in (1, -1))


def _assumed(candidates: list[Candidate]) -> list[Candidate]:
    return [replace(one, is_assumed=True) for one in candidates]
