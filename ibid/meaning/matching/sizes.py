"""Is a claimed number the known one, as far as its rounding and its hedge allow?"""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ibid.meaning.claims.amounts import rounds_to
from ibid.meaning.matching.series import Known
from ibid.meaning.memos.claims import Hedge
from ibid.text.number_words import CURRENCIES
from ibid.text.quantities import FRACTIONS, Quantity

CLOSE = Decimal("0.03")  # of the claim: so near, a round number with "about" or "nearly" is right
LOOSE = Decimal("0.1")  # and so near, it is not wrong
HAIR = Decimal("0.005")  # by so little, a figure that rounds to its bound may be said to have passed it
FAR_BEYOND = Decimal("1.5")  # "more than $390 million" is true of $391 billion, and yet somebody has slipped

Finding = Literal["agrees", "unsure", "differs", "incomparable"]


@dataclass(frozen=True, slots=True)
class Compared:
    finding: Finding
    why: str = ""


def compare(stated: Quantity, hedge: Hedge | None, known: Known, *, either_sign: bool) -> Compared:
    if stated.ambiguous:
        return Compared("unsure", "The claim's digits can be read in two ways.")
    if not (stated.scale or stated.unit or stated.currencies) and (bare := _as_printed(stated, known)):
        stated, known = bare
    elif mismatch := _other_kind(stated, known):
        return mismatch
    claimed, step = stated.value * stated.factor, stated.step * stated.factor
    if either_sign and known.amount >= 0:
        claimed = abs(claimed)
    size = _size(abs(claimed), step, hedge, known, stated)
    if stated.currencies and known.currency not in stated.currencies:
        if not known.currency:
            return Compared("unsure", "No currency is stated with it.")
        if size.finding == "agrees":
            return Compared("differs", "The currency differs.")
        return Compared("incomparable", "It is in another currency, and ibid converts none.")
    if size.finding == "differs" and _lacks_its_scale(stated, known):
        return Compared("unsure", "The claim states no scale.")
    if (claimed < 0) != (known.amount < 0) and claimed and known.amount:
        return Compared("differs", "The sign differs." * (size.finding == "agrees"))
    if known.doubt:
        return Compared("unsure", known.doubt)
    if size.finding == "agrees" and stated.currencies and not _is_surely(stated, known.currency):
        return Compared("unsure", f"It is in {known.currency}. Name that currency, if you mean it.")
    return size


def _as_printed(stated: Quantity, known: Known) -> tuple[Quantity, Known] | None:
    """Bare digits may be the printed ones, or a percentage without its sign."""
    if known.is_fraction:
        return replace(stated, unit="%"), known
    if known.digits is not None and abs(stated.value) == known.digits:
        return stated, replace(known, amount=known.digits.copy_sign(known.amount), slack=Decimal(0), doubt=None)
    return None


def _other_kind(stated: Quantity, known: Known) -> Compared | None:
    if (stated.unit in FRACTIONS) != known.is_fraction:
        return Compared("incomparable", "One is a percentage, and the other is not.")
    counts = stated.unit in ("people", "units", "shares", "x") and not (known.unit or known.currency)
    if stated.unit and stated.unit not in FRACTIONS and stated.unit != known.unit and not counts:
        return Compared("incomparable", "It is not in that unit, and ibid converts none.")
    return None


def _size(claimed: Decimal, step: Decimal, hedge: Hedge | None, known: Known, stated: Quantity) -> Compared:
    actual, is_fraction = abs(known.amount), stated.unit in FRACTIONS
    round_step = max(step, Decimal(1).scaleb(int(stated.value.normalize().as_tuple().exponent)) * stated.factor)
    round_step = round_step if stated.step == 1 else step  # the zero of 46.0 counts
    step = min(round_step, 10 * step) if stated.unit == "bp" else step  # they are quoted in tens
    gap = abs(actual - claimed)
    rounds = gap <= step / 2 if is_fraction else rounds_to(actual, claimed, step)
    if known.bound:
        return _against_a_limit(hedge, known.bound, is_equal=not gap)
    if hedge in ("more_than", "at_least", "less_than", "at_most"):
        compared = _against_a_bound(claimed, hedge, actual, known.slack)
        is_just_short = compared.finding == "differs" and rounds and gap <= HAIR * claimed
        return Compared("unsure", "It reaches the bound only as rounded.") if is_just_short else compared
    is_close = gap <= CLOSE * claimed and gap <= round_step * (1 if hedge == "nearly" else Decimal("0.5"))
    if rounds and not (hedge == "nearly" and actual > claimed + step / 10):
        return Compared("agrees")
    if hedge and is_close and (hedge == "about" or actual <= claimed):
        return Compared("agrees")
    if hedge and (gap <= LOOSE * claimed or rounds):
        return Compared("unsure", "That is not far off, but further than the claim's words allow.")
    if gap <= step / 2 + known.slack:
        return Compared("unsure", "The document's own rounding leaves it open.")
    if gap <= round_step / 2 and gap <= LOOSE * claimed:
        return Compared("unsure", "It fits only as a round number. Say “about”, if that is meant.")
    powers = (Decimal(10) ** power for power in range(-9, 10))
    return Compared(
        "differs",
        "The scale differs." * any(rounds_to(actual * p, claimed, step) and step < claimed / 20 for p in powers),
    )


def _against_a_bound(claimed: Decimal, hedge: Hedge, actual: Decimal, slack: Decimal) -> Compared:
    low, high = (claimed, actual) if hedge in ("more_than", "at_least") else (actual, claimed)
    if low == high and hedge in ("at_least", "at_most"):
        return Compared("agrees")
    if abs(high - low) <= slack:
        return Compared("unsure", "The document's own rounding leaves it open.")
    if low > high:
        return Compared("differs")
    return (
        Compared("agrees") if high <= FAR_BEYOND * low else Compared("unsure", "The bound holds, but is far from it.")
    )


def _against_a_limit(hedge: Hedge | None, bound: Hedge, *, is_equal: bool) -> Compared:
    upper = ("less_than", "at_most")
    if hedge in (None, "about", "nearly"):
        return Compared("unsure", "It is printed as a limit, and the claim states none.")
    if (hedge in upper) != (bound in upper):
        return Compared("differs", "The limit is on the other side.")
    return Compared("agrees" if is_equal else "differs")


def _lacks_its_scale(stated: Quantity, known: Known) -> bool:
    """As "$391,035" does, under a line about millions that was not understood."""
    is_unscaled = not stated.scale and stated.unit not in FRACTIONS
    return is_unscaled and abs(known.amount) >= 100 * abs(stated.value) and abs(known.amount) >= 10**5


def _is_surely(stated: Quantity, currency: str | None) -> bool:
    """A bare $ is the US dollar, but ¥ is the yen's sign as much as the yuan's."""
    return currency == stated.currency or stated.currencies == CURRENCIES["¥"] or stated.in_cents
