"""Which tables speak for the whole organisation: its statements, and then those that agree with them.

A segment, a subsidiary and a pro forma table all have a row "Revenue". What tells them apart is that theirs differs.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from ibid.meaning.items import Item
from ibid.meaning.line_items.choosing import Candidate
from ibid.meaning.line_items.formulas import value_of
from ibid.meaning.line_items.labels import words_in
from ibid.meaning.line_items.ledger import Standing
from ibid.meaning.line_items.rows import Row, When
from ibid.meaning.line_items.statements import ANCHORS, SUMMARIES, Read, Statements, are_same
from ibid.meaning.names import key_of
from ibid.meaning.periods.years import months_between

TELLTALES = ("revenue", "total_assets", "operating_cash_flow")  # a table in which these differ is somebody else's
SAME_ENOUGH = Decimal("0.005")  # a telltale that is off by less is a slip or a rounding
NEAR = 0.05  # as a share of what the statements imply
_PLAIN_GROUP = re.compile(
    r"(?:(?:consolidated|selected|summary|financial|key|other|gaap|ifrs|reported|common|for|at|as|of|year|period|end|statement|data"
    r"|income|earning|operation|operating|result|balance|sheet|position|cash|flow|per|share|ratio|information|highlight|numerator"
    r"|denominator|determination|basic|diluted|eps|net|performance|capital|profitability|liquidity|valuation|computation|weighted|average"
    r"|outstanding|expense|cost|in|million|thousand|dollar) ?)*"
    r"|.{0,6}(?:指标|能力|比率|数据|业绩|估值|质量|规模|表|充足率?).{0,4}"
)


@dataclass(frozen=True, slots=True)
class Taken:
    candidate: Candidate
    read: Read
    standing: Standing
    preference: int = 0  # the place of its statement in the item's list


class Agreement:
    """The figures of one document."""

    def __init__(self, reads: list[Read], items: dict[str, Item]) -> None:
        self._items = items
        self.taken: dict[str, dict[When, Taken]] = defaultdict(dict)
        own = [read for read in reads if read.about.scope != "investee" and read.chosen]
        for statement in ANCHORS:
            self._take_statements(statement, own)
        self._has_statements = any(self.taken.values())
        for read in sorted(own, key=lambda read: read.about.label not in SUMMARIES):
            self._take_what_agrees(read)
        if not any(self.taken.values()):
            self._take_unchecked(own)

    def _take_statements(self, statement: str, reads: list[Read]) -> None:
        for of_parent in (False, True):
            own = [read for read in reads if (read.about.scope == "parent") == of_parent]
            for read in Statements(statement, self._items).among(own):
                self._take_statement(statement, read)

    def _take_statement(self, statement: str, read: Read) -> None:
        for name, figures in read.by_item.items():
            statements = self._items[name].statements
            if statement not in statements:
                continue
            preference = statements.index(statement)
            for when, candidate in figures.items():
                known = self.taken[name].get(when)
                is_from_its_own = not (candidate.is_assumed and preference)
                if is_from_its_own and (not known or preference < known.preference):
                    self.taken[name][when] = Taken(candidate, read, Standing.STATEMENT, preference)

    def _take_what_agrees(self, read: Read) -> None:
        if self._contradicts(read):
            return
        verdicts = {name: self._agrees(name, figures) for name, figures in read.by_item.items()}
        agreeing = {name for name, verdict in verdicts.items() if verdict}
        headings = {"", *(one.entry.heading for name in agreeing for one in read.by_item[name].values())}
        is_summary = read.about.label in SUMMARIES or read.about.label in ANCHORS
        has_money = any(self._items[name].measure == "money" for name in verdicts)
        is_trusted = read.about.label in SUMMARIES and bool(agreeing or not (self._has_statements and has_money))
        for name, figures in read.by_item.items():
            is_vouched_for = (is_trusted and self._items[name].beside != []) or bool(
                agreeing.intersection(self._beside(name))
            )
            for when, candidate in figures.items():
                is_borne_out = is_vouched_for or self._is_near(name, when, candidate)
                is_sure = verdicts[name] is None and is_borne_out and self._is_plain(candidate, read, headings)
                if (verdicts[name] or is_sure) and not candidate.doubt:
                    standing = Standing.SUMMARY if is_summary else Standing.NOTE
                    known = self.taken[name].get(when)
                    if not known or (known.standing is standing and candidate.entry.step < known.candidate.entry.step):
                        self.taken[name][when] = Taken(candidate, read, standing)

    def _take_unchecked(self, reads: list[Read]) -> None:
        """A memo, a slide or a sheet has nothing to check by, but it must not say two things."""
        found: dict[tuple[str, When], list[Taken]] = defaultdict(list)
        for read in reads:
            for name, figures in read.by_item.items():
                for when, candidate in figures.items():
                    if candidate.fit.is_named and not read.is_on_another_basis and not candidate.entry.heading:
                        found[name, when].append(Taken(candidate, read, Standing.UNCHECKED))
        for (name, when), (first, *others) in found.items():
            is_alone = all(are_same(first.candidate, other.candidate) for other in others)
            if is_alone and self._items[name].beside != [] and _has_plain_group(first.candidate.row):
                self.taken[name][when] = first

    def _is_near(self, name: str, when: When, candidate: Candidate) -> bool:
        """To what the statements imply, as the number of shares is to profit over profit per share."""
        if not (formula := self._items[name].near):
            return False
        amounts = {
            item: float(figures[when].candidate.amount) for item, figures in self.taken.items() if when in figures
        }
        implied = value_of(formula, amounts)
        return bool(implied) and math.isclose(implied or 0, candidate.amount, rel_tol=NEAR)

    def _beside(self, name: str) -> tuple[str, ...]:
        item = self._items[name]
        if item.beside is not None:
            return tuple(item.beside)
        if item.statements:
            return ANCHORS.get(item.statements[0], ())[:1]
        return "revenue", "net_income"

    def _is_plain(self, candidate: Candidate, read: Read, headings: set[str]) -> bool:
        """Whether nothing about a row suggests that it means less, or more, than its label."""
        is_assumed = candidate.is_assumed and self._has_statements
        is_qualified = (
            candidate.entry.heading not in headings or read.is_on_another_basis or not _has_plain_group(candidate.row)
        )
        return candidate.fit.is_named and not is_assumed and not is_qualified

    def _agrees(self, name: str, figures: dict[When, Candidate]) -> bool | None:
        """With what has been taken; None if they have no period in common."""
        known = self.taken[name]
        pairs = [(one, known[when].candidate) for when, one in figures.items() if when in known]
        if any(not other.doubt and not are_same(one, other) for one, other in pairs):
            return False
        if any(other.amount and not other.doubt for _, other in pairs):
            return True
        return _quarters_add_up(figures, known) if self._items[name].measure == "money" else None

    def _contradicts(self, read: Read) -> bool:
        def is_off(name: str, when: When, one: Candidate) -> bool:
            known = self.taken[name].get(when)
            gap = abs(one.amount - known.candidate.amount) if known and not known.candidate.doubt else 0
            return gap > SAME_ENOUGH * abs(one.amount) + one.entry.step

        def is_another_item(when: When, one: Candidate) -> bool:
            """Net sales may stand alone in a summary, and be a part of the total revenue in the statement."""
            others = (self.taken[name].get(when) for name in one.row.items)
            return any(other and are_same(one, other.candidate) for other in others)

        return any(
            not one.doubt and is_off(name, when, one) and not is_another_item(when, one)
            for name in TELLTALES
            for when, one in read.by_item.get(name, {}).items()
        )


def _has_plain_group(row: Row) -> bool:
    return all(_PLAIN_GROUP.fullmatch(words_in(key_of(name))) for name in row.group.split(" / "))


def _quarters_add_up(figures: dict[When, Candidate], known: dict[When, Taken]) -> bool | None:
    """A table of quarters has no period in common with the year's statement, but its sum has."""
    for year, taken in known.items():
        quarters = [
            one
            for when, one in figures.items()
            if (year.months, when.months, when.of_parent) == (12, 3, year.of_parent)
            and months_between(when.end, year.end, slack=24) in (0, 3, 6, 9)
        ]
        if len(quarters) == 4:
            slack = 2 * max(taken.candidate.entry.step, *(one.entry.step for one in quarters))
            return abs(sum(one.amount for one in quarters) - taken.candidate.amount) <= slack
    return None
