"""Numbers as sentences state them, with their scale and currency: US$3.7 billion, 36.99亿元."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ibid.text import fold

SCALES = {
    "万亿": 10**12, "千亿": 10**11, "百亿": 10**10, "十亿": 10**9, "千万": 10**7, "百万": 10**6,
    "亿": 10**8, "万": 10**4, "千": 10**3,
    "trillion": 10**12, "billion": 10**9, "bn": 10**9, "million": 10**6, "mn": 10**6, "mm": 10**6, "m": 10**6,
    "thousand": 10**3, "000": 10**3,
}  # fmt: skip
_CURRENCIES = {
    "HKD": r"港[元币]|hk\$|\bhkd", "TWD": r"新?台币|nt\$|\btwd", "AUD": r"澳元|\ba\$|\baud\b",
    "CAD": r"加元|\bc\$|\bcad\b",
    "SGD": r"新加坡元|\bs\$|\bsgd", "USD": r"美[元金]|(?:us)?\$|\busd|dollars?", "EUR": r"欧元|€|\beur(?:os?)?\b",
    "GBP": r"英镑|£|\bgbp|sterling", "JPY": r"日元|\bjpy|\byen\b", "CNY": r"人民币元?|元|¥|\brmb|\bcny|\byuan",
}  # fmt: skip
_CURRENCY = re.compile("|".join(f"(?P<{code}>{pattern})" for code, pattern in _CURRENCIES.items()))
_MONEY = "|".join(_CURRENCIES.values())
_QUANTITY = re.compile(
    rf"(?P<open>\()?(?P<minus>(?<![a-z\d%)])-)?(?:(?P<before>{_MONEY}) ?)?(?P<inner>[(-])?"
    r"(?<![\d.^_])(?<!\d,)(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)(?!\.?\d|\^\d)(?P<close> ?\))?"
    r"(?: ?(?P<percent>%|percent\b)| ?(?P<scale>万亿|[十百千]?[亿万]|千(?![瓦克米卡])|(?:tr|b|m)illions?\b"
    r"|thousands?\b|[bm]n\b|mm?\b))?"
    rf"(?: ?(?P<after>{_MONEY}))?(?P<outer>\))?"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal  # signed, and not scaled
    scale: int | None = None
    currency: str | None = None
    percent: bool = False
    bracketed: bool = False  # negative by its brackets, which people often leave out when they cite a cost

    @property
    def step(self) -> Decimal:
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


def currency_in(text: str) -> str | None:
    found = [match.lastgroup for match in _CURRENCY.finditer(fold(text))]
    # In 单位：千元 币种：美元, the 元 of the unit says nothing about the currency.
    return next((code for code in found if code != "CNY"), found[0] if found else None)


def quantities(folded: str) -> Iterator[tuple[Quantity, int, int]]:
    """Each with where it starts and ends."""
    for match in _QUANTITY.finditer(folded):
        if len(match["digits"]) > 40:
            continue
        currency = currency_in(f"{match['before'] or ''} {match['after'] or ''}")
        word = (match["scale"] or "").removesuffix("s")
        # Without a currency, 5 m and 5 mm are lengths.
        scale = SCALES[word] if word and (currency or word not in ("m", "mm")) else 1 if match["after"] else None
        bracketed = (bool(match["open"]) or match["inner"] == "(") and bool(match["close"] or match["outer"])
        minus = bool(match["minus"]) or (match["inner"] == "-" and bool(match["before"]))
        value = Decimal(match["digits"].replace(",", ""))
        yield (
            Quantity(-value if bracketed or minus else value, scale, currency, bool(match["percent"]), bracketed),
            match.start(),
            match.end(),
        )
