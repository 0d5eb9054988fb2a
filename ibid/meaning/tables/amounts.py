"""What each number counts, and in which scale and currency. The nearest word wins, and a doubt gives no amount."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ibid.meaning.tables.lines import Headings, Line, plain
from ibid.meaning.unit_words import Kind, Words
from ibid.text.quantities import FRACTIONS, Quantity, currencies_in
from ibid.text.units import CENTS, SHARES, Stated

PER_SHARE = "per share"
MAX_SHARES = 10**12  # more than any company has, so the table's scale is not theirs
MAX_MONEY = 10**13  # the same for a scale that was stated far away
CENT_PLACES = 2
_YEAR = re.compile(r"(?:19[5-9]|20\d)\d")
# A figure in a label describes the row and is not what it counts: "Dividends ($1.02 per share)", "5.1% notes".
_FIGURES = re.compile(
    r"[$€£¥]? ?\d[\d.,]*(?: ?(?:million|billion|cents))?(?: (?:par|stated) value)?(?: (?:and|in) [$\d.,]+)*"
    r"(?: ?%| per [a-z ]{0,20}?share| (?:\w+ )?shares.*)|(?:no )?(?:par|stated) value.*|\bshares (?:authorized|issued).*\d.*"
)
_SERVES = re.compile(
    r"^(?:numerator|.*\b(?:income|earnings|loss)\b.* (?:used (?:in|for|to)|for (?:basic|diluted)))\b.*per "
)
_ABOUT_SHARES = re.compile(r"(?<!per )\bshares\b")
_ASIDE = re.compile(r"\([^()]*\)|\bexcept .*")
_ENUMERATOR = re.compile(r"^(?:[一二三四五六七八九十\d]{1,2}[、.]|其中:|[加减]:) ?")
_NEVER_SCALED = ("x", "years", "months", "days", CENTS)
_NOT_OF_THE_TABLE: tuple[Kind, ...] = ("label", "percent", "multiple", "rate", "duration")


class Counted(NamedTuple):
    unit: str | None = None
    scale: int | None = None
    factor: Decimal | None = None
    currency: str | None = None


class Name(NamedTuple):
    """What a row's, a column's or a group's name says."""

    kind: Kind | None = None
    stated: Stated | None = None


@dataclass(frozen=True)
class Money:
    """What a document's signs of currency mean."""

    named: tuple[str, ...] = ()  # those that it says it reports in
    usual: str | None = None  # the one that nearly all its tables use

    def meant(self, sign: tuple[str, ...], *stated: tuple[str, ...]) -> str | None:
        """A bare $ is whichever dollar the table, or else the document, names."""
        named = [codes[0] for codes in stated if len(codes) == 1] + list(self.named)
        return next((code for code in named if code in sign), sign[0]) if sign else None


def bare_name(text: str) -> str:
    return " ".join(_ASIDE.sub(" ", _ENUMERATOR.sub("", plain(text))).split())


class Amounts:
    """For the numbers of one table."""

    def __init__(
        self,
        lines: list[Line],
        unit: Stated | None,
        words: Words,
        money: Money,
        *,
        far: bool,
        statement: bool,
        caption: str, lead: str,
    ) -> None:
        self._unit, self._words, self._money, self._far, self._statement = unit, words, money, far, statement
        self._name = lru_cache(256)(self._read_name)
        self._title = self._name(caption).kind
        numbers = [number for line in lines for number in line.numbers.values()]
        signs = Counter(number.currencies for number in numbers if number.currencies)
        self.sign = next(iter(signs)) if len(signs) == 1 else ()
        self._has_signs = bool(signs)
        is_of_shares = not signs and not statement
        if is_of_shares and unit and unit.share_scale and not (unit.currencies or far) and _ABOUT_SHARES.search(plain(f"{caption} {lead}")):
            self._unit = replace(unit, measure=SHARES, scale=unit.share_scale)
        self._places = Counter(_places(number) for number in numbers if not number.unit)
        self._grouped = any("," in line.cells[column].text for line in lines for column in line.numbers)
        self._signs: dict[int, tuple[str, ...]] = {}  # by column, the last one above
        self._percent: dict[int, int] = {}  # by column, the decimals of the percentage that opened it
        self._headings: Headings | None = None

    def of_line(self, line: Line) -> dict[int, Counted]:
        """Lines are given in their order."""
        row = self._name(line.label)
        row = row._replace(stated=row.stated or line.unit)
        groups = [self._name(name) for name in reversed(line.group.split(" / "))]
        group = Name(
            next((name.kind for name in groups if name.kind not in (None, "money")), None),
            next((name.stated for name in groups if name.stated), None),
        )
        if line.headings is not self._headings:
            self._headings, self._percent = line.headings, {}
        unit = line.section_unit or self._words.stated_in(line.headings.stub) or self._unit
        counted = {}
        for column, number in line.numbers.items():
            self._note_marks(line, column, number)
            counted[column] = self._counted(line, column, row, self._column(line.headings.columns[column]), group, unit)
        return counted

    def _read_name(self, text: str) -> Name:
        stated, folded = self._words.stated_in(text), plain(text)
        if _SERVES.match(folded):
            return Name("money", stated)
        folded = _FIGURES.sub(" ", folded)
        if re.search(r"\((?:%|in percent|percent)", folded):
            return Name("percent", stated)
        kind = self._words.kind(bare_name(folded))
        asides = (self._words.kind(aside.strip("()")) for aside in _ASIDE.findall(folded) if "except" not in aside)
        return Name(next((other for other in asides if other in ("per_share", "shares")), kind), stated)

    def _column(self, name: str) -> Name:
        """The lowest heading that says anything, and the unit of any."""
        kinds = [self._name(part).kind for part in reversed(name.split(" / "))]
        whole = self._name(name.replace(" / ", " "))
        kind = whole.kind if kinds[0] is None and whole.kind != "label" else kinds[0]
        return Name(
            kind or next((kind for kind in kinds if kind not in (None, "label")), None),
            self._name(name).stated or whole.stated,
        )

    def _note_marks(self, line: Line, column: int, number: Quantity) -> None:
        """A $ or a % is printed on the first row of a column, and holds for the rows under it."""
        if number.currencies:
            self._signs[column] = number.currencies
        if number.unit == "%" and line.opens:
            self._percent[column] = _places(number)
        elif number.currencies or (line.opens and column in self._signs):
            self._percent.pop(column, None)

    def _counted(self, line: Line, column: int, row: Name, heading: Name, group: Name, unit: Stated | None) -> Counted:
        number, text = line.numbers[column], line.cells[column].text
        if number.unit or number.scale:
            return self._spelled_out(number, text, unit)
        is_year = _YEAR.fullmatch(text) and (self._grouped or not column)
        if is_year or (heading.kind == "label" and not (number.currencies or "," in text)):
            return Counted()
        signed = bool(number.currencies)
        kind = self._kind(number, row, heading, group)
        stated = _nearest_stated(kind, row, heading, group, signed=signed)
        if not signed and not stated and kind not in ("per_share", "count") and self._continues_percent(column, number):
            kind = "percent"
        if kind == "percent" and not stated:
            return Counted("%", None, FRACTIONS["%"])
        if stated and stated.measure:
            return Counted(stated.text) if self._may_be_scaled(stated, unit) else self._measured(stated, unit)
        sign = number.currencies or next((n.currencies for n in line.numbers.values() if n.currencies), ())
        sign = number.currencies or self._signs.get(column) or sign
        if kind == "shares":
            return _shares(number, stated or unit, far=self._far and not stated)
        if kind == "per_share":
            scale = stated.scale if stated and not stated.leading and stated.currencies else 1
            name = stated.text if stated and scale == stated.scale else PER_SHARE
            return _scaled(name, scale, self._currency(sign, stated, unit, is_money=True))
        if stated:
            currency = None if kind == "count" else self._currency(sign, stated, unit, is_money=kind == "money")
            return _scaled(stated.text, stated.scale, currency)
        return self._unnamed(number, kind, sign, unit)

    def _kind(self, number: Quantity, row: Name, heading: Name, group: Name) -> Kind | None:
        kinds = [kind for kind in (heading.kind, row.kind) if kind and kind != "label"]
        # A group or a title is further off, and speaks only for a number that looks the part.
        for outer in (group.kind, self._title):
            like_cents = _places(number) >= CENT_PLACES
            fits = {"per_share": like_cents, "shares": outer is group.kind or not self._has_signs}
            fits |= dict.fromkeys(
                ("percent", "rate"), abs(number.value) < 1000 and (outer is group.kind or not self._unit)
            )
            kinds += (
                [outer] if outer and fits.get(outer, outer is group.kind and outer in ("duration", "count")) else []
            )
        if number.currencies:
            kinds = [kind for kind in kinds if kind in ("per_share", "price", "money")]
        if heading.kind == "money" and row.kind in ("shares", "count"):
            return "money"
        if "percent" in kinds and heading.kind not in ("shares", "per_share"):
            return "percent"
        if heading.kind in ("count", "duration") and row.kind == "shares":
            return "shares"
        return next((kind for kind in kinds if kind != "money"), kinds[0] if kinds else None)

    def _may_be_scaled(self, stated: Stated, unit: Stated | None) -> bool:
        """Whether "(barrels)" in a table headed "(millions)" may mean millions of them."""
        is_bare = unit and unit.scale > 1 and not (unit.currencies or unit.measure or self._has_signs or self._far)
        return bool(is_bare) and stated.scale == 1 and stated.measure not in (*FRACTIONS, *_NEVER_SCALED)

    def _continues_percent(self, column: int, number: Quantity) -> bool:
        return self._percent.get(column) == _places(number) and abs(number.value) < 1000

    def _spelled_out(self, number: Quantity, text: str, unit: Stated | None) -> Counted:
        """12.5%, 3.5 years, 12.5万元."""
        printed = re.sub(r"^.*\d[\s)]*|[\s)]+$", "", text) or number.unit
        if number.unit in FRACTIONS or number.unit == "x":
            return Counted(printed, None, number.factor)
        currency = self._money.meant(number.currencies, unit.currencies if unit else ())
        return Counted(printed, number.scale or 1, number.factor, currency)

    def _measured(self, stated: Stated, unit: Stated | None) -> Counted:
        if stated.measure in FRACTIONS:
            return Counted(stated.text, None, FRACTIONS[stated.measure])
        if stated.measure == CENTS:
            named = currencies_in(stated.text.replace("pence", "£").replace("美分", "美元").replace("仙", "元"))
            return Counted(stated.text, None, Decimal("0.01"), self._currency(named, None, unit, is_money=True))
        if stated.measure == "x":
            return Counted(stated.text, None, Decimal(1))
        return _scaled(stated.text, stated.scale, None)

    def _unnamed(self, number: Quantity, kind: Kind | None, sign: tuple[str, ...], unit: Stated | None) -> Counted:
        """A number that has no unit but its table's."""
        is_whole = _places(number) == 0
        if unit and unit.measure and not number.currencies and (kind not in _NOT_OF_THE_TABLE or unit.measure == "%"):
            is_other = kind in ("price", "multiple", "duration") or (
                kind == "money" and unit.measure == SHARES and sign
            )
            return Counted() if is_other else self._measured(unit, None)
        if kind in ("multiple", "duration"):
            return Counted(factor=Decimal(1))
        if kind == "count" and is_whole and self._counts_ones(unit):
            return _scaled(None, 1, None)
        if kind in ("rate", "count"):
            return Counted()
        unit = None if unit and unit.measure else unit
        currency = self._currency(sign, None, unit, is_money=kind in ("money", "price"))
        has_cents = _places(number) == CENT_PLACES
        if kind == "price" and not (unit and unit.per):
            is_in_ones = (has_cents and sign) or (unit and unit.scale == 1)
            return _scaled(None, 1, currency) if is_in_ones else Counted(currency=currency)
        if not unit:
            return _scaled(None, 1, currency) if has_cents and sign else Counted(currency=currency)
        stands_out = _places(number) >= CENT_PLACES and unit.scale > 1 and not self._has_fine_places(number)
        too_far = self._far and (not (sign or kind == "money") or abs(number.value) * unit.scale > MAX_MONEY)
        if stands_out or too_far:
            return Counted(currency=currency if number.currencies else None)
        return _scaled(unit.text, unit.scale, currency)

    def _counts_ones(self, unit: Stated | None) -> bool:
        """Under a bare "in thousands", people may be counted in thousands too."""
        return not unit or bool(unit.currencies) or self._has_signs

    def _has_fine_places(self, number: Quantity) -> bool:
        """In a table of whole millions, 1.25 is a ratio or a sum per share that its label does not give away."""
        fine = sum(count for places, count in self._places.items() if places >= CENT_PLACES)
        return abs(number.value) >= 1000 or (2 * fine > self._places.total() and not self._far)

    def _currency(
        self, sign: tuple[str, ...], stated: Stated | None, unit: Stated | None, *, is_money: bool
    ) -> str | None:
        own, of_table = (found.currencies if found else () for found in (stated, unit))
        if stated and not own and not sign and not is_money:
            return None  # "Customers (in millions)"
        if own and not set(sign) & set(own):
            sign = ()
        if found := sign or own or of_table or self.sign:
            return self._money.meant(found, own, of_table)
        return self._money.usual if is_money or self._statement else None


def _nearest_stated(kind: Kind | None, row: Name, heading: Name, group: Name, *, signed: bool) -> Stated | None:
    """Of the units that the names state, the first that can be this number's."""
    for name in (
        (heading, row, group) if heading.kind not in (None, "money") or not row.stated else (row, heading, group)
    ):
        stated = name.stated
        if not stated or (signed and stated.measure not in (None, CENTS)):
            continue
        if name.kind == kind or kind in (None, "money") or (kind == "count" and not stated.currencies):
            return stated
        if kind == "shares" and stated.share_scale:
            return replace(stated, scale=stated.share_scale, measure=None)
        if kind == "per_share" and (stated.measure == CENTS or (stated.currencies and stated.scale == 1)):
            return stated
        if kind in ("percent", "rate") and stated.measure in FRACTIONS:
            return stated
    return None


def _shares(number: Quantity, unit: Stated | None, *, far: bool) -> Counted:
    scale = unit and unit.share_scale
    if not scale or far:
        # Nobody counts a million shares in thousands without saying so.
        is_in_ones = _places(number) == 0 and abs(number.value) >= 10**7
        return _scaled(SHARES, 1, None) if is_in_ones else Counted(SHARES)
    return _scaled(SHARES, scale, None) if abs(number.value) * scale < MAX_SHARES else Counted(SHARES)


def _scaled(unit: str | None, scale: int, currency: str | None) -> Counted:
    return Counted(unit, scale, Decimal(scale), currency)


def _places(number: Quantity) -> int:
    return -int(number.value.as_tuple().exponent)
