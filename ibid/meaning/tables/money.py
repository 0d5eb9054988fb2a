"""Which currency a document's signs mean."""

import re
from collections import Counter
from dataclasses import dataclass

from ibid.document import Document
from ibid.meaning.tables.lines import Line
from ibid.meaning.tables.marks import Sign, sign_of
from ibid.text import has_han
from ibid.text.quantities import currencies_in
from ibid.text.units import Stated

USUAL_SHARE = 0.85  # of the tables that name a currency
COVER_BLOCKS = 20
COVER_BLOCK_LENGTH = 200  # characters of each that show its language
_REPORTS_IN = re.compile(
    r"(?:(?:amounts|figures|statements) (?:\w+ ){0,6}?(?:are|is) (?:\w+ )?in|(?:reporting|presentation) currency is)"
    r" (?:the )?(?:\w+ of )?((?:[A-Z][\w.]+ ){1,2}[Dd]ollars?|[A-Z]{3}\b|(?:Japanese )?[Yy]en)"
)


@dataclass(frozen=True)
class Money:
    named: str | None = None  # the one that it says it reports in
    usual: str | None = None  # the one that nearly all its tables use
    chinese: bool = False
    prints_signs: bool = False  # whether most of its tables of money have a sign before a number

    def meant(self, sign: Sign, *names: Sign) -> str | None:
        """A bare $ is whichever dollar the row, the table or else the document names."""
        named = [codes[0] for codes in names if len(codes) == 1]
        if found := next((code for code in (*named, self.named) if code in sign), None):
            return found
        is_yuan_or_yen = "JPY" in sign and len(sign) > 1
        return None if not sign or (is_yuan_or_yen and not self.chinese) else sign[0]


def money_of(document: Document, lines: list[list[Line]], units: list[Stated | None]) -> Money:
    """`lines` and `units` are those of each table."""
    said = (match[1] for block in document.blocks if not block.table for match in _REPORTS_IN.finditer(block.text))
    named = Counter(codes[0] for name in said if len(codes := currencies_in(name)) == 1)
    chinese = any(has_han(block.text[:COVER_BLOCK_LENGTH]) for block in document.blocks[:COVER_BLOCKS])
    money = Money(max(named, key=named.__getitem__, default=None), chinese=chinese)
    used: Counter[str | None] = Counter()
    signed = 0
    for own, unit in zip(lines, units, strict=True):
        sign = next((sign for line in own for sign in map(sign_of, line.numbers.values()) if sign), ())
        signed += bool(sign)
        if found := (unit and unit.currencies) or sign:
            used[money.meant(found)] += 1
    usual = next((code for code, count in used.items() if count >= USUAL_SHARE * used.total()), None)
    return Money(money.named, usual, chinese, prints_signs=2 * signed > used.total())
