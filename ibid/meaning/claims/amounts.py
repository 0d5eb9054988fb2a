"""Is a claimed number the printed one? Digits, scale, unit and currency are each checked, or said not to be."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ibid.meaning.claims.evidence import Evidence, Figure
from ibid.text import fold, normalise
from ibid.text.digits import COMMA, Convention
from ibid.text.number_words import CURRENCIES, UNITS, any_of
from ibid.text.quantities import FRACTIONS, SPELLED_OUT, Quantity, currencies_in, quantity

TELLING_DIGITS = 3  # fewer would match too much by chance, once rounded
MAX_ROUNDING = Decimal("0.1")  # of the claim: 581 million does round to 1 billion, but nobody would call that confirmed
ROWS_THAT_SHOW_SIGNS = 100
_NEAR = 24  # characters beside a number in a sentence, in which "per share" is its own

_HEDGE = re.compile(r"(?i)^(?:(?:an?|about|approximately|approx\.|around|roughly) |大?约为?|[~≈] ?(?!~))|左右$")
PER_SHARE = re.compile(r"(?i) ?(?:\b(?:per|a) (?:\w+ ){0,2}share\b|/ ?(?:share|股))|每股|\b[ed]ps\b")
_OFTEN_SCALED = ("shares", "people", "units", "t", "barrels")
_OF_SHARES = re.compile(r"\b(?:stock|options|rsus)\b|股[数份]")
_SPACED = re.compile(r"\d \d{3}")
_MULTIPLE = re.compile(r"\b(?:p/?[ebs]|ev/\w+|(?:current|quick|coverage) ratio)\b|市[盈净销]率|[流速]动比率")
_IN_ENGLISH = re.compile(r"(?i)(?:illion|thousand)s?\b|\bbn\b|[万亿]")
_IN_OTHER_WORDS = re.compile(r"(?i)\b(?:mio|mrd|tsd|tausend|mil+i[oa]\w*|mila|prozent|per cento)\b")
_LETTER_SCALE = re.compile(r"(?<=\d) ?([KMB])$")
_MILLI_OR_MEGA = re.compile(r"(?<![A-Za-z])([mM])(?:Wh?|V|A|Pa|Hz)\b")
_UNIT_IN_NAME = re.compile(
    rf"(?:[(\[/,]|\bin) ?({any_of(UNITS)}) ?(?:[)\]]|$)|({any_of(name for name in UNITS if len(name) > 3)}|人数)"
)

COMPARED_WITH = {
    "the year before": re.compile(
        r"(?i)同比|[比较](?:上|去)年(?:同期)?(?!末|度末)|\b(?:yoy|y/y|year[- ]o(?:n|ver)[- ]year)\b"
    ),
    "the period before": re.compile(r"(?i)环比|\b(?:qoq|q/q|quarter[- ]o(?:n|ver)[- ]quarter|sequential(?:ly)?)\b"),
}

Aspect = Literal["digits", "sign", "scale", "unit", "currency"]


@dataclass(frozen=True, slots=True)
class Number:
    """As a claim states it."""

    text: str
    stated: Quantity
    per_share: bool = False
    against: str | None = None  # a key of COMPARED_WITH, if it is a change

    @property
    def is_bare(self) -> bool:
        return not (self.stated.scale or self.stated.unit or self.stated.currencies)

    @property
    def is_telling(self) -> bool:
        return len(self.stated.value.as_tuple().digits) >= TELLING_DIGITS


@dataclass(frozen=True, slots=True)
class Check:
    """What a comparison found. With nothing that differs and no doubt, the claim holds."""

    differs: tuple[Aspect, ...] = ()
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    rounded: bool = False  # or multiplied out

    def __add__(self, other: "Check") -> "Check":
        return Check(
            self.differs + other.differs,
            self.doubts + other.doubts,
            self.notes + other.notes,
            self.rounded or other.rounded,
        )

    @property
    def holds(self) -> bool:
        return not (self.differs or self.doubts)


def doubt(why: str) -> Check:
    return Check(doubts=(why,))


def number_in(quote: str, evidence: Evidence) -> Number | None:
    """The number that a whole quote is."""
    text = _HEDGE.sub("", normalise(quote))
    if re.fullmatch(r"0\d+", text):
        return None  # a code, whose zeros count
    bare = PER_SHARE.sub("", text).strip()
    spelled = _LETTER_SCALE.sub(lambda match: f" {SPELLED_OUT[match[1]]}", bare)
    stated = quantity(spelled, Convention(None, spaced=True))
    if stated and stated.ambiguous and evidence.convention.decimal == "," and _is_in_its_spelling(spelled, evidence):
        stated = quantity(spelled, COMMA)
    return Number(text, stated, per_share=bare != text) if stated else None


def change_in(quote: str, evidence: Evidence) -> Number | None:
    """The number of 同比下降1.21% or "up 5% yoy"."""
    for against, words in COMPARED_WITH.items():
        if words.search(quote) and (number := number_in(words.sub("", quote).strip(), evidence)):
            return replace(number, against=against)
    return None


def _is_in_its_spelling(text: str, evidence: Evidence) -> bool:
    """Of a document with decimal commas. 384,000 is read as in English, unless the document prints it so."""
    if _IN_ENGLISH.search(text):
        return False
    digits = re.search(r"\d[\d.,]*", text)
    printed = re.compile(rf"(?<![\d.,]){re.escape(digits[0] if digits else text)}(?![.,]?\d)")
    return bool(_IN_OTHER_WORDS.search(text)) or any(printed.search(block.text) for block in evidence.document.blocks)


def compare(claim: Number, figure: Figure, evidence: Evidence) -> Check:
    """All but the sign, which depends on the row's name."""
    size = _size(claim, figure)
    if "digits" in size.differs:
        return size
    return size + _unit(claim, figure) + _currency(claim.stated, figure, evidence)


def is_comparable(claim: Number, figure: Figure) -> bool:
    """Whether both may count the same thing, so that one can contradict the other."""
    stated, printed = claim.stated, figure.printed
    if printed.ambiguous:
        return False
    if stated.unit in FRACTIONS or printed.unit in FRACTIONS:
        return claim.is_bare or (stated.unit in FRACTIONS and printed.unit in FRACTIONS)
    if stated.currency and printed.currency and printed.currency not in stated.currencies:
        return False
    return not (stated.unit or stated.currency) or stated.unit == printed.unit or not printed.unit


def _size(claim: Number, figure: Figure) -> Check:
    stated, printed, factor = claim.stated, figure.printed, figure.factor
    said, value = abs(stated.value), abs(printed.value)
    # In a sentence 12 345 may be two numbers, but not to one who claims that it is one.
    is_spaced = not figure.is_cell and _SPACED.search(figure.spot.text)
    if printed.ambiguous and not is_spaced and not (claim.is_bare and claim.text in figure.spot.text):
        is_near = said in (value, value * 1000, value / 1000)
        return doubt("The document does not show how its digits are grouped.") if is_near else Check(("digits",))
    if claim.is_bare:
        return _size_of_bare(claim, figure)
    if factor is None:
        return _size_without_scale(claim, figure)
    amount, claimed = value * factor, said * stated.factor
    if amount == claimed:
        return Check(rounded=said != value)
    if rounds_to(amount, claimed, stated.step * stated.factor) and (claim.is_telling or not _may_be_a_code(figure)):
        return Check(rounded=True)
    if said == value:
        if figure.is_cell and not stated.scale and _prints_its_currency(figure):
            return doubt(
                f"These digits are printed, but in units of {factor:,f}. State the scale, or leave out the currency."
            )
        return Check(("scale",))
    if value and rounds_to(claimed, amount, printed.step * factor):
        return doubt("It is printed with fewer digits than the claim has.")
    return Check(("digits",))


def _size_of_bare(claim: Number, figure: Figure) -> Check:
    """Bare digits may be the printed ones, or those rounded or multiplied out."""
    said, value = abs(claim.stated.value), abs(figure.printed.value)
    if said == value:
        return Check()
    sizes = [value, value * (figure.factor or 1)]
    fits = said in sizes or (claim.is_telling and any(rounds_to(size, said, claim.stated.step) for size in sizes))
    return Check(rounded=True) if fits else Check(("digits",))


def _size_without_scale(claim: Number, figure: Figure) -> Check:
    stated, value = claim.stated, abs(figure.printed.value)
    said = abs(stated.value)
    table_has_scale = figure.spot.table and (figure.spot.table.scale or 1) > 1
    stands_alone = _prints_its_currency(figure) if stated.currency else stated.unit not in (None, *_OFTEN_SCALED)
    if stated.factor == 1 and said == value and stands_alone and not table_has_scale:
        return Check(notes=("The table states no scale.",) if stated.currency else ())
    if stated.unit in FRACTIONS and unit_of(figure) == stated.unit and rounds_to(value, said, stated.step):
        return Check(rounded=said != value)
    powers = range(-4, 1) if stated.unit in FRACTIONS else range(10)
    claimed, step = said * stated.factor, stated.step * stated.factor
    if not any(rounds_to(value.scaleb(power), claimed, step) for power in powers) and said != value:
        return Check(("digits",))
    return doubt("The table's unit is not known, so the scale cannot be checked.")


def rounds_to(exact: Decimal, rounded: Decimal, step: Decimal) -> bool:
    return abs(exact - rounded) <= min(step / 2, rounded * MAX_ROUNDING)


def _may_be_a_code(figure: Figure) -> bool:
    """600123 is not 60万."""
    printed = figure.printed
    return not (figure.is_cell or printed.scale or printed.unit or printed.currencies or "," in figure.spot.text)


def _prints_its_currency(figure: Figure) -> bool:
    return bool(currencies_in(figure.spot.text))


def _unit(claim: Number, figure: Figure) -> Check:
    stated = claim.stated
    if claim.per_share and not PER_SHARE.search(_words_around(figure)):
        return doubt("It is not said to be for one share.")
    if claim.against and not (figure.is_cell and COMPARED_WITH[claim.against].search(_words_around(figure))):
        return doubt(f"It is not in a row or a column of changes on {claim.against}.")
    if not stated.unit:
        return Check(("unit",)) if figure.printed.unit in FRACTIONS and not claim.is_bare else Check()
    printed = unit_of(figure)
    if printed == stated.unit:
        said, there = _MILLI_OR_MEGA.search(claim.text), _MILLI_OR_MEGA.search(_words_around(figure))
        return Check(("unit",)) if said and there and said[1] != there[1] else Check()
    if "bp" in (printed, stated.unit) and printed in FRACTIONS and stated.unit in FRACTIONS:
        return Check()
    if figure.printed.unit or figure.printed.currencies:
        return Check(("unit",))
    return doubt("No unit is stated with it, so that cannot be checked.")


def unit_of(figure: Figure) -> str | None:
    """Its own, or else one that its column's name, its label or a cell of its row gives."""
    spot = figure.spot
    if figure.printed.unit or figure.printed.currencies or not spot.table:
        return figure.printed.unit
    words = [fold(cell.text) for cell in spot.table.rows[spot.row] if cell.value is None and cell.text]
    named = (_UNIT_IN_NAME.search(name) for name in [fold(spot.table.columns[spot.columns[0]]), *words[:1]])
    found = [*(match[1] or match[2] for match in named if match), *(word for word in words if word in UNITS)]
    if found:
        return UNITS.get(found[0], "people")
    label = words[0] if words else ""
    return "x" if _MULTIPLE.search(label) else "shares" if _OF_SHARES.search(label) else None


def _words_around(figure: Figure) -> str:
    spot = figure.spot
    if not spot.table:
        return spot.text + " " + spot.block.text[max(spot.start - _NEAR, 0) : spot.stop + _NEAR]
    cell, row = spot.cells[0], spot.table.rows[spot.row]
    names = [cell.text, cell.unit, spot.table.columns[spot.columns[0]], cell.group]
    return " ".join(filter(None, [*names, *(other.text for other in row if other.value is None)]))


def _currency(stated: Quantity, figure: Figure, evidence: Evidence) -> Check:
    printed = figure.printed.currencies
    if not stated.currencies or stated.currencies == printed:
        return Check()
    if not printed:
        unknown = doubt("No currency is stated with it, so that cannot be checked.")
        return Check(("currency",)) if figure.printed.unit else unknown
    meant = next((code for code in evidence.currencies if code in printed), printed[0])
    if meant == stated.currency:
        return Check()
    if meant not in stated.currencies:
        return Check(("currency",))
    if stated.currencies == CURRENCIES["¥"] and "CNY" not in evidence.currencies:
        return Check()  # it is the yen's sign as much as the yuan's
    if stated.in_cents:
        return Check()  # of whichever dollar or euro it is
    # A bare $ is another dollar only where the table writes that one so.
    table = figure.spot.table
    texts = (
        [table.unit or "", *(cell.text for row in table.rows[:ROWS_THAT_SHOW_SIGNS] for cell in row)] if table else []
    )
    is_written_so = any(currencies_in(text) == stated.currencies for text in texts)
    return Check() if is_written_so else doubt(f"It is in {meant}. Name that currency, if you mean it.")
