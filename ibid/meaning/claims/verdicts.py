"""From the figures that were weighed against a claim to what is said of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ibid.meaning.claims.amounts import Check, Number, is_comparable
from ibid.meaning.claims.evidence import Figure, Spot
from ibid.meaning.claims.judgement import (
    MAX_LISTED,
    MAX_SHOWN,
    Claim,
    Judgement,
    cannot_tell,
    contradicted,
    described,
)
from ibid.meaning.claims.places import Standing
from ibid.meaning.claims.rows import Closeness
from ibid.text import fold, shorten

_STATEMENTS = ("income_statement", "balance_sheet", "cash_flow")


@dataclass(frozen=True, slots=True)
class Weighed:
    """A figure that is, or may be, in the claim's place."""

    figure: Figure
    standing: Standing
    check: Check

    @property
    def spot(self) -> Spot:
        return self.figure.spot


def confirmation(claim: Claim, number: Number, holding: list[Weighed], here: list[Weighed]) -> Judgement:
    exact = [each for each in holding if not each.check.rounded]
    matches = sorted(exact or holding, key=lambda each: _rank(each.spot, each.standing))
    best = matches[0]
    sizes = {abs(each.figure.printed.value) * (each.figure.factor or 1) for each in matches}
    if not (exact or number.is_telling or claim.row or claim.page) and len(sizes) > 1:
        return cannot_tell("Several figures round to it. Name the page or the row.", best.spot)
    if rival := _in_statement_instead(number, matches, here):
        return cannot_tell(f"It stands in a row of a like name, but the statement has {described(rival)}.", rival)
    notes = " ".join([*best.check.notes, *_whose(best.spot, claim)])
    said = "It is there." if exact else "It matches after scaling or rounding."
    return Judgement("confirmed", "found" if exact else "scaled", f"{said} {notes}".strip(), [m.spot for m in matches])


def _in_statement_instead(number: Number, matches: list[Weighed], here: list[Weighed]) -> Spot | None:
    """A usual name means the statement's row, where there is one, and not a segment's or the parent's."""
    if any(
        _is_in_statement(m.spot) or not m.standing.named or m.standing.named.closeness == Closeness.LABEL
        for m in matches
    ):
        return None
    period = matches[0].spot.cells[0].period
    rivals = [each for each in here if _is_in_statement(each.spot) and each.spot.cells[0].period == period]
    sure = [each for each in rivals if not each.standing.doubt and is_comparable(number, each.figure)]
    return sure[0].spot if sure and all("digits" in each.check.differs for each in sure) else None


def _is_in_statement(spot: Spot) -> bool:
    return bool(spot.table and spot.table.label in _STATEMENTS and _scope(spot) in (None, "consolidated"))


def _scope(spot: Spot) -> str | None:
    return spot.cells[0].scope or spot.table.scope if spot.table else None


def _rank(spot: Spot, standing: Standing) -> tuple[bool, int, bool]:
    closeness = standing.named.closeness if standing.named else 0
    return _scope(spot) in ("parent", "investee"), closeness, not _is_in_statement(spot)


def _whose(spot: Spot, claim: Claim) -> Iterator[str]:
    """What the claim does not say of the cell, and its reader should know."""
    if not spot.table:
        return
    cell = spot.cells[0]
    if (scope := _scope(spot)) in ("parent", "investee"):
        yield f"It is the figure of {'the parent alone' if scope == 'parent' else spot.table.subject or 'an investee'}."
    if cell.period and cell.period.forecast:
        yield "It is a forecast."
    if claim.row and cell.group and fold(cell.group) not in fold(claim.row):
        yield f"Its row stands under “{shorten(cell.group, MAX_SHOWN)}”."


def contradiction(number: Number, there: list[Weighed]) -> Judgement:
    if close := [each for each in there if "digits" not in each.check.differs]:
        best = min(close, key=lambda each: (len(each.check.differs), each.check.rounded))
        aspects = " and ".join(dict.fromkeys(best.check.differs))
        return contradicted(f"There stands {described(best.spot)}, with another {aspects}.", best.spot)
    there = sorted(there, key=lambda each: (_rank(each.spot, each.standing), distance(number, each.figure)))
    distinct: dict[object, str] = {}
    for each in there:
        distinct.setdefault((each.figure.printed.value, each.spot.cells[0].period), described(each.spot))
    shown = list(distinct.values())[:MAX_LISTED]
    return contradicted(f"There stand{'s' * (len(shown) == 1)} {'; '.join(shown)}.", there[0].spot)


def distance(number: Number, figure: Figure) -> Decimal:
    said, value = abs(number.stated.value), abs(figure.printed.value)
    pairs = [(said, value), (said * number.stated.factor, value * (figure.factor or 1))]
    return min(abs(a - b) / (a + b or 1) for a, b in pairs)
