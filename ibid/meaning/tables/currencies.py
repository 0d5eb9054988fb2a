"""Which currency a number is in: by its own sign, its names, the signs around it, or its table."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ibid.meaning.periods import without_periods
from ibid.meaning.tables.kinds import Spot
from ibid.meaning.tables.lines import plain
from ibid.meaning.tables.marks import Marks, Sign
from ibid.meaning.tables.money import Money
from ibid.meaning.unit_words import Kind
from ibid.text.number_words import CURRENCIES
from ibid.text.quantities import currencies_in
from ibid.text.units import Stated

MAX_CURRENCY_LABEL = 40  # characters of a label that names its row's currency
_FOREIGN = re.compile(r"[外原]币(?!.*折)|\b(?:local|original|foreign) currency(?: amounts?)?$")


@dataclass(frozen=True)
class Currencies:
    """For the numbers of one table."""

    money: Money
    marks: Marks
    is_about_money: bool  # by its title or its lead

    def of(self, spot: Spot, kind: Kind | None, stated: Stated | None) -> str | None:
        own, of_table = (unit.currencies if unit else () for unit in (stated, spot.unit))
        own = own or _heading_its_column(spot.line.headings.columns[spot.column])
        named = own, _named_in(spot.line.label), of_table
        if spot.number.currencies:
            return self.money.meant(spot.number.currencies, *named)
        if own:
            return self.money.meant(own, own, of_table)
        above = self.marks.above.get(spot.column, ())
        if not above and _FOREIGN.search(plain(spot.line.headings.columns[spot.column])):
            return self.money.meant(named[1])
        is_money = kind in ("money", "price", "per_share")
        if stated and self.money.prints_signs and not self.marks.signed_columns and kind != "per_share":
            is_money = False
        is_the_table_s = stated is spot.group.stated and (not spot.unit or stated == spot.unit)
        # "Customers (in millions)" is money only where its own numbers have a sign.
        if stated and not is_money and not is_the_table_s:
            return self.money.meant(above if stated is spot.heading.stated else self.marks.in_row, of_table)
        if sign := above or self.marks.in_row:
            return self.money.meant(sign, of_table) if not of_table or set(sign) & set(of_table) else None
        of_column = spot.heading.stated.currencies if spot.heading.stated and kind == "per_share" else ()
        if found := of_column or of_table or self.marks.sign:
            return self.money.meant(found, of_table)
        return self.money.usual if is_money or spot.in_statement or (self.is_about_money and not kind) else None


@lru_cache(maxsize=1024)
def _heading_its_column(name: str) -> Sign:
    """Such as "2024 RMB" beside "2024 US$"."""
    rest = without_periods(name.rpartition(" / ")[2])
    return CURRENCIES.get(rest, ()) if len(rest) > 1 else ()


def _named_in(label: str) -> Sign:
    return currencies_in(label) if len(label) < MAX_CURRENCY_LABEL else ()
