"""One claim against one series: as a level, as a change, and in its direction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

from ibid.document import Period
from ibid.meaning.matching.series import Known, Series
from ibid.meaning.matching.sizes import Compared, Finding, compare
from ibid.meaning.memos.claims import Move, NumericClaim, When
from ibid.meaning.periods.years import DAYS_IN_A_MONTH
from ibid.text.quantities import FRACTIONS, Quantity

_SCALES = ((10**12, " trillion"), (10**9, " billion"), (10**6, " million"), (1, ""))
_RANKS: tuple[Finding, ...] = ("agrees", "unsure", "differs", "incomparable")


@dataclass(frozen=True, slots=True)
class Outcome:
    finding: Finding
    message: str
    name: str  # of the series
    known: Known  # for a change, its size
    since: Period | None = None


def weigh(claim: NumericClaim, series: Series) -> Outcome | None:
    """None where the series has nothing for the claim's period."""
    if series.is_timeless and not (claim.is_dated or claim.move or any(known.period for known in series.figures)):
        claim = replace(claim, when=When())
    stated = _with_its_unit(claim, series)
    weighed = _changes if claim.is_change else _levels
    outcome = best(list(weighed(claim, stated, series)))
    if not outcome:
        return None
    is_undated = not (claim.when.said.years or claim.when.said.dates) and outcome.known.period
    if is_undated:
        outcome = replace(outcome, message=f"{outcome.message} The text gives no year, so the latest was taken.")
    if outcome.finding == "differs" and (is_undated or not (series.is_firm and outcome.known.is_firm)):
        return replace(outcome, finding="unsure", message=f"{outcome.message} That may not be what is meant.")
    return outcome


def best(outcomes: list[Outcome]) -> Outcome | None:
    """The one that is kindest to the claim."""
    return min(outcomes, key=lambda outcome: _RANKS.index(outcome.finding), default=None)


def _with_its_unit(claim: NumericClaim, series: Series) -> Quantity:
    """A table's "in millions" is not meant for its amounts per share, ratios and counts."""
    stated, unit = claim.stated, claim.unit
    if not unit or stated.unit or stated.in_cents:
        return stated
    is_money = any(known.currency for known in series.figures)
    if unit.measure:
        return (
            stated
            if stated.currencies or is_money
            else replace(stated, unit=unit.measure, scale=stated.scale or unit.scale)
        )
    if not is_money and (unit.currencies or any(known.is_fraction for known in series.figures)):
        return stated
    scale = stated.scale or (1 if series.per_share else unit.scale)
    return replace(stated, scale=scale, currencies=stated.currencies or unit.currencies)


def _levels(claim: NumericClaim, stated: Quantity, series: Series) -> Iterator[Outcome]:
    if stated.unit in ("pp", "bp") and claim.move:
        return
    for newest in series.at(claim.when, forecast=_looks_ahead(claim)):
        editions = {"first_reported": newest.earlier or (newest,), "restated": (newest,)}
        for known in editions.get(claim.edition or "", (newest, *newest.earlier)):
            if series.of_changes and not known.is_fraction:
                continue
            compared = compare(stated, claim.hedge, known, either_sign=series.is_outflow)
            since = f"A later report gives {shown(newest)}." if known is not newest else ""
            outcome = _outcome(compared, f"{_called(series, known)} is {shown(known)}.", series, known, since)
            yield (
                _with_direction(outcome, claim.move, claim, series)
                if claim.move and compared.finding == "agrees"
                else outcome
            )


def _with_direction(outcome: Outcome, move: Move, claim: NumericClaim, series: Series) -> Outcome:
    """ "Fell to $391 billion" is false where it rose to that."""
    pairs = [pair for pair in _pairs(move, claim, series) if _is_on_one_basis(*pair)]
    if not pairs or (move.judging and not series.more_is_better):
        return replace(
            outcome, finding="unsure", message=f"{outcome.message} Whether it rose or fell could not be checked."
        )
    for earlier, later in pairs:
        if (later.amount - earlier.amount) * move.direction > 0:
            return outcome
    earlier, later = pairs[0]
    finding: Finding = "differs" if later.amount != earlier.amount and _is_plain(move, later) else "unsure"
    known = replace(outcome.known, sources=(*later.sources, *earlier.sources))
    return replace(
        outcome, finding=finding, known=known, message=f"{_went(series, earlier, later)} The direction differs."
    )


def _changes(claim: NumericClaim, stated: Quantity, series: Series) -> Iterator[Outcome]:
    move = claim.move
    assert move
    if not stated.sign and move.direction < 0:
        stated = replace(stated, value=-stated.value)
    if series.of_changes:
        if move.since.shift in ("year_before", "unstated") and not move.compounded:
            for known in series.at(move.until, forecast=_looks_ahead(claim)):
                compared = _directed(compare(stated, claim.hedge, known, either_sign=False))
                yield _outcome(compared, f"{_called(series, known)} is {shown(known)}.", series, known)
        return
    pairs = list(_pairs(move, claim, series))
    comparable = [pair for pair in pairs if _is_on_one_basis(*pair)]
    if pairs and not comparable:
        why = "But a restatement lies between the two, so no change is worked out from them."
        yield Outcome("unsure", f"{_went(series, *pairs[0])} {why}", series.name, pairs[0][1], pairs[0][0].period)
    for earlier, later in comparable:
        went = _went(series, earlier, later)
        sizes = _sizes(stated, earlier, later, move)
        if not sizes or (move.judging and not series.more_is_better):
            why = (
                "The direction of such a word is not clear here."
                if sizes
                else "No such change can be worked out from these."
            )
            yield Outcome("unsure", f"{went} {why}", series.name, later, earlier.period)
            continue
        size = sizes[0]
        compared = _directed(compare(stated, claim.hedge, size, either_sign=False))
        if (
            size.unit == "pp"
            and stated.value * stated.factor == _as_quoted(later) - _as_quoted(earlier)
            and not claim.hedge
        ):
            compared = Compared("unsure", size.doubt) if size.doubt else Compared("agrees")
        if (
            len(sizes) > 1
            and compared.finding == "differs"
            and compare(stated, claim.hedge, sizes[1], either_sign=False).finding == "agrees"
        ):
            size, compared = sizes[1], Compared("unsure", "That is in percentage points, and the claim says per cent.")
        if stated.unit in ("pp", "bp") and not later.is_fraction:
            compared = Compared("incomparable", "An amount changes by per cent, and not by points.")
        if compared.finding == "differs" and not (claim.stated.unit or claim.stated.currencies or claim.stated.scale):
            compared = Compared("unsure", "The claim does not say whether it is an amount or a percentage.")
        is_far = compared == Compared("differs")  # and not the right size in the wrong direction or scale
        if is_far and claim.beside and later.currency not in (None, *claim.beside):
            compared = Compared("incomparable", "The text's amounts are in another currency.")
        elif is_far and not _is_plain(move, later):
            compared = Compared("unsure", "The text does not say with which period it compares.")
        there = f"{went[:-1]}, a change of {shown(size)}."
        restated = _restatement(earlier, later, newest=pairs[0])
        yield replace(_outcome(compared, there, series, size, restated), since=earlier.period)


def _pairs(move: Move, claim: NumericClaim, series: Series) -> Iterator[tuple[Known, Known]]:
    forecast = _looks_ahead(claim)
    for later in series.at(move.until, forecast=forecast):
        since = move.since
        for earlier in (
            series.before(later, since.shift) if since.shift else series.at(When(since.said), forecast=forecast)
        ):
            alike = earlier.period and later.period and earlier.period.months == later.period.months
            if alike and earlier.currency == later.currency and earlier.period != later.period:
                yield from product((earlier, *earlier.earlier), (later, *later.earlier))


def _is_on_one_basis(earlier: Known, later: Known) -> bool:
    """A figure that a newer report repeats unchanged is the older report's too."""
    if earlier.restatements is None or later.restatements is None:
        return False
    is_repeated = earlier.restatements < later.restatements and not earlier.earlier
    return earlier.restatements == later.restatements or is_repeated


def _restatement(earlier: Known, later: Known, newest: tuple[Known, Known]) -> str:
    if any(
        own.period == new.period and own.amount != new.amount for own, new in zip((earlier, later), newest, strict=True)
    ):
        return "A later report has restated that."
    return f"The earlier figure was restated, from {shown(earlier.earlier[0])}." if earlier.earlier else ""


def _sizes(stated: Quantity, earlier: Known, later: Known, move: Move) -> list[Known]:
    """The change as the claim measures it. For per cent of a ratio, the points come second."""
    difference = replace(
        later,
        amount=later.amount - earlier.amount,
        slack=later.slack + earlier.slack,
        sources=(*later.sources, *earlier.sources),
        unit="pp" if later.is_fraction else later.unit,
        digits=None,
        doubt=later.doubt or earlier.doubt,
        is_firm=later.is_firm and earlier.is_firm,
    )
    if stated.unit not in FRACTIONS or (stated.unit != "%" and later.is_fraction):
        return [difference]
    if earlier.amount <= 0 or later.amount < 0 or not (earlier.period and later.period):
        return []
    ratio = later.amount / earlier.amount
    if move.compounded:
        years = round((later.period.end - earlier.period.end).days / DAYS_IN_A_MONTH) / Decimal(12)
        ratio **= 1 / years
    slack = (later.slack + earlier.slack * ratio) / earlier.amount
    growth = replace(difference, amount=ratio - 1, slack=slack, unit="%", currency=None)
    return [growth, difference] if later.is_fraction else [growth]


def _as_quoted(ratio: Known) -> Decimal:
    """People take the difference of two ratios as they have written them, to a tenth of a point."""
    return ratio.amount.quantize(Decimal("0.001"), ROUND_HALF_UP)


def _is_plain(move: Move, later: Known) -> bool:
    """A quarter may be compared with the one before, and a rate may be compounded over any years."""
    if move.since.shift != "unstated":
        return True
    return not move.compounded and not (later.period and "Q" in later.period.label)


def _looks_ahead(claim: NumericClaim) -> bool:
    return claim.is_forecast or claim.when.said.forecast or bool(claim.publisher)


def _directed(compared: Compared) -> Compared:
    return replace(compared, why=compared.why.replace("sign", "direction"))


def _outcome(compared: Compared, there: str, series: Series, known: Known, note: str = "") -> Outcome:
    message = " ".join(filter(None, [there, compared.why, known.note, note]))
    return Outcome(compared.finding, message, series.name, known)


def _called(series: Series, known: Known) -> str:
    return f"“{series.name}” for {known.period.label}" if known.period else f"“{series.name}”"


def _went(series: Series, earlier: Known, later: Known) -> str:
    first, last = (f"{shown(known)} in {known.period.label if known.period else ''}" for known in (earlier, later))
    return f"“{series.name}” went from {first} to {last}."


def shown(known: Known) -> str:
    """With all the digits that could matter: 391.035 billion USD, 46.21%."""
    if known.is_fraction:
        return f"{_trimmed(known.amount * 100, 2)}{'%' if known.unit == '%' else ' points'}"
    scale, word = next((each for each in _SCALES if abs(known.amount) >= each[0]), _SCALES[-1])
    bound = f"{known.bound.replace('_', ' ')} " if known.bound else ""
    return " ".join(filter(None, [f"{bound}{_trimmed(known.amount / scale, 4)}{word}", known.currency, known.unit]))


def _trimmed(number: Decimal, places: int) -> str:
    return f"{number:,.{places}f}".rstrip("0").rstrip(".")
