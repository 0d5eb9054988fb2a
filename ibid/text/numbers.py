"""Numbers as reports print them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from ibid.document import STRIKE
from ibid.text.digits import DIGITS, POINT, Convention, read_digits
from ibid.text.number_words import CURRENCY_SYMBOLS

CURRENCY_SIGN = "|".join(map(re.escape, sorted(CURRENCY_SYMBOLS, key=len, reverse=True)))
_MINUS_SIGNS = "-−–△▲"  # the triangles are the minus of Japanese and Korean reports
_AMOUNT = re.compile(
    rf"(?P<lead>[{_MINUS_SIGNS}(+\s]*)(?P<sign>{CURRENCY_SIGN})?(?P<inner>[{_MINUS_SIGNS}(+\s]*)(?P<digits>{DIGITS})"
    r"(?P<trailing>[-−])?(?P<close>\s*\))?\s*(?:(?P<unit>%|‰|x|X|倍|bps?|pp|ppt|pcts?|pts?|个百分点)|(?P<behind>€))?"
    r"(?P<outer>\s*\))?"
)
_STRUCK = re.compile(f"{STRIKE}.+?{STRIKE}")
_LOOSE = re.compile(r"(?<![\d.,])\d{1,3}(?: ?, ?\d{3})+(?: ?\. ?\d+)?(?!\d)")
_NOTE_DIGITS = re.compile(r"(?:(?<=[\d.,]{2}\d)|(?<=\d[)%]))[⁰¹²³⁴-⁹]{1,2}$")
_LOOSE_POINT = re.compile(r"\d+ ?\. ?\d+")


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    sign: str | None  # of a currency
    unit: str | None
    ambiguous: bool = False  # the convention leaves another reading open

    @property
    def number(self) -> int | float:
        return int(self.value) if self.value.as_tuple().exponent == 0 else float(self.value)

    @property
    def step(self) -> Decimal:
        """One unit in the last printed place."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


def without_struck(text: str) -> str:
    """What still holds of a text in which some is struck out."""
    return _STRUCK.sub("", text).strip() if STRIKE in text else text


def without_note(text: str) -> str:
    """A cell's number without the raised digits of a footnote: 24.91². After a short number they are a power."""
    return text if text.isascii() else _NOTE_DIGITS.sub("", text)


def amount(text: str, convention: Convention | None = None) -> Amount | None:
    """The number that a whole text is, without words: `$ (1,577)` is −1577, and `~~12~~15` is 15.

    Before a document's convention is known, the point is the decimal mark, and `100 200` is no number."""
    text = without_struck(text)
    match = _AMOUNT.fullmatch(text if text.isascii() else _narrow(text))
    if not match or not (read := read_digits(match["digits"], convention or POINT)):
        return None
    value, ambiguous = read
    if convention is None and " " in match["digits"]:
        return None
    if match["trailing"] and match["digits"].isdecimal():
        return None  # 2019- opens a range; a ledger's 456.00- has its marks
    marks = match["lead"] + match["inner"] + (match["trailing"] or "")
    closed = bool(match["close"]) + bool(match["outer"])
    signs = sum(map(marks.count, "+" + _MINUS_SIGNS))
    if marks.count("(") != closed or closed > 1 or signs > 1:
        return None
    negative = "+" not in marks and (closed or signs)
    # Beside a percentage a triangle is as often an arrow that points up.
    ambiguous = ambiguous or ("▲" in marks and bool(match["unit"]))
    signed = value.copy_negate() if negative and value else value
    return Amount(signed, match["sign"] or match["behind"], match["unit"], ambiguous)


def repair_in_prose(text: str) -> str:
    """Close the gaps in `170, 899, 152,276. 34`, where the text cannot also be a list or two sentences."""

    def repair(match: re.Match[str]) -> str:
        number, after = match[0], text[match.end() : match.end() + 2].lstrip()
        loose_comma = re.search(r", | ,", number)
        certain = (
            re.search(r", 0\d\d", number)
            or (loose_comma and re.search(r"\. | \.|, \d{3},\d{3}.*\.", number))
            or after.startswith(("元", "万", "亿", "千", "股"))  # Chinese lists its items with 、
        )
        return number.replace(" ", "") if certain else number

    return _LOOSE.sub(repair, text) if "," in text else text


def repair_in_cell(text: str, *, among_amounts: bool) -> str:
    """Close the gaps in a cell that is one number. `100, 200, 300` is one only in a column of amounts."""
    if " " not in text:
        return text
    match = _LOOSE.search(text) or _LOOSE_POINT.search(text)
    if not match or amount(text[: match.start()] + "0" + text[match.end() :]) is None:
        return text
    if among_amounts or re.search(r"\. | \.|, 0|\d,\d.*\.", match[0]):
        return text[: match.start()] + match[0].replace(" ", "") + text[match.end() :]
    return text


def is_wrapped_number(before: str, after: str, *, filled: bool) -> bool:
    """Whether two lines of a cell are one number. If each is one already, only where the first fills the cell."""
    if amount(before + after) is None or after in ("-", "−"):  # a dash on a line of its own is a nil
        return False
    if amount(before) is None or amount(after) is None or re.match(r"0\d|\.", after):
        return True
    return filled and ("," in before or "." in before + after or len(before) > 2 * len(after))


def _narrow(text: str) -> str:
    # Only widths: NFKC over the whole text would turn a footnote mark into a digit.
    return re.sub("[\uff01-\uff5e\uffe0-\uffe6]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
