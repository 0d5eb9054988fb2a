"""Profit and equity with and without the minorities' share. Labels seldom say which; their place and sums do."""

import re
from dataclasses import replace

from ibid.meaning.line_items.choosing import Candidate, Candidates, adds_up

_OF_COMMON_SHARES = re.compile(r"(?i)\b(?:common|ordinary)\b")


def with_minorities_settled(candidates: Candidates) -> Candidates:
    return candidates | _profits(candidates) | _equities(candidates)


def _profits(candidates: Candidates) -> Candidates:
    whole, parents = candidates.get("net_profit", []), candidates.get("net_income", [])
    minorities = candidates.get("minority_interest_income", [])
    if not minorities:
        # What is left for common shares is after preferred dividends, which are part of the parent's profit.
        named = [one for one in parents if not (whole and _OF_COMMON_SHARES.search(one.row.label))]
        return {"net_income": named or _assumed(whole)}
    minority = minorities[0]
    before = [one for one in whole if one.row.index < minority.row.index]
    after = [one for one in whole if one not in before and all(one.amount != other.amount for other in before)]
    parents = sorted([*after, *parents], key=lambda one: one.row.index)
    rests = [one for one in parents if any(_differ_by(total, one, minority) for total in before)]
    return {"net_profit": before, "net_income": (rests or parents)[:1], "minority_interest_income": [minority]}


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
    for assets in candidates.get("total_assets", [])[:1]:
        for liabilities in candidates.get("total_liabilities", [])[:1]:
            if adds_up(assets.amount, liabilities, equity, step=equity.entry.step):
                return True
            if adds_up(assets.amount, liabilities, equity, minority, step=equity.entry.step):
                return False
    return equity.row.index > minority.row.index


def _differ_by(total: Candidate, rest: Candidate, share: Candidate) -> bool:
    """The share may be printed as a deduction."""
    return any(adds_up(total.amount, rest, sign * share.amount, step=total.entry.step) for sign in (1, -1))


def _assumed(candidates: list[Candidate]) -> list[Candidate]:
    return [replace(one, is_assumed=True) for one in candidates]
