"""Numbers as sentences state them, with their scale and currency: US$3.7 billion, 36.99亿元."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from ibid.text import fold

SCALES = {
    "万亿": 10**12, "千亿": 10**11, "百亿": 10**10, "十亿": 10**9, "千万": 10**7, "百万": 10**6,
    "亿": 10**8, "万": 10**4, "千": 10**3,
    "trillion": 10**12, "billion": 10**9, "bn": 10**9, "million": 10**6, "mn": 10**6, "mm": 10**6, "m": 10**6,
    "thousand": 10**3, "000": 10**3,
}  # fmt: skip
_WORDS = SCALES | {"十万": 10**5, "b": 10**9, "k": 10**3}  # these are no table's unit
_CURRENCIES = {
    "HKD": r"港[元币]|hk\$|\bhkd", "TWD": r"新?台币|nt\$|\btwd", "AUD": r"澳元|\ba\$|\baud\b",
    "CAD": r"加元|\bc\$|\bcad\b",
    "SGD": r"新加坡元|\bs\$|\bsgd", "USD": r"美[元金]|(?:us)?\$|\busd|dollars?", "EUR": r"欧元|€|\beur(?:os?)?\b",
    "GBP": r"英镑|£|\bgbp|sterling", "JPY": r"日元|\bjpy|\byen\b", "CNY": r"人民币元?|元|¥|\brmb|\bcny|\byuan",
}  # fmt: skip
_CURRENCY = re.compile("|".join(f"(?P<{code}>{pattern})" for code, pattern in _CURRENCIES.items()))
_MONEY = "|".join(_CURRENCIES.values())
MINUS = r"(?:(?<![a-z\d%)])|(?<=yoy|qoq|mom))-"  # elsewhere after a word or a number it is a hyphen
_COUNTED = re.compile(r" ?(?:[年月日天吨股台辆人件个家户片倍]|(?:share|unit|ton|tonne|employee|year|day)s\b|people\b)")
_LISTING = re.compile(r" ?(?:[/、~至到和及-]|to|and|or) ?")
_QUANTITY = re.compile(
    rf"(?P<open>\()?(?P<minus>{MINUS})?(?:(?P<before>{_MONEY}) ?)?(?P<inner>[(-])?"
    r"(?<![\d.^_])(?<!\d,)(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)(?!\.?\d|\^\d)(?P<close> ?\))?"
    r"(?: ?(?P<percent>%|percent\b)| ?(?P<scale>万亿|[十百千]?[亿万]|千(?![瓦克米卡])|(?:tr|b|m)illions?\b"
    r"|thousands?\b|[bm]n\b|(?:mm?|[bk])\b))?"
    rf"(?: ?(?P<after>{_MONEY}))?(?P<outer>\))?"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal  # signed, and not scaled
    scale: int | None = None
    currency: str | None = None
    percent: bool = False
    bracketed: bool = False  # negative by its brackets, which people often leave out when they cite a cost
    counted: bool = False  # of shares, tonnes or the like, so not money

    @property
    def step(self) -> Decimal:
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


def currency_in(text: str) -> str | None:
    found = [match.lastgroup for match in _CURRENCY.finditer(fold(text))]
    # In 单位：千元 币种：美元, the 元 of the unit says nothing about the currency.
    return next((code for code in found if code != "CNY"), found[0] if found else None)


def quantities(folded: str) -> list[tuple[Quantity, int, int]]:
    """Each with where it starts and ends."""
    matches = [match for match in _QUANTITY.finditer(folded) if len(match["digits"]) <= 40]
    found = [_quantity(match) for match in matches]
    for index in reversed(range(len(matches) - 1)):
        this, following, last = matches[index], matches[index + 1], found[index + 1]
        between, unit = folded[this.end() : following.start()], this.group("scale", "after", "percent")
        if not (between or following["before"]) and following["inner"] == "-":
            between = "-"  # of 10-20亿, the second match has the hyphen
        if any(unit):
            if not between and following["minus"] and unit == following.group("scale", "after", "percent"):
                found[index + 1] = replace(last, value=-last.value)  # 10亿-20亿 is a range
        elif _LISTING.fullmatch(between) and (this["before"] or not following["before"]):
            # In 5.6/6.8/7.9亿元 and in $5 to $6 million, the last number has the unit of them all.
            own = found[index]
            found[index] = replace(
                last, value=own.value, bracketed=own.bracketed, currency=own.currency or last.currency
            )
    return [(quantity, *match.span()) for quantity, match in zip(found, matches, strict=True)]


def _quantity(match: re.Match[str]) -> Quantity:
    currency = currency_in(f"{match['before'] or ''} {match['after'] or ''}")
    word = (match["scale"] or "").removesuffix("s")
    # Without a currency, 5 m and 5 mm are lengths, and 5b is a clause.
    scale = _WORDS[word] if word and (currency or word not in ("m", "mm", "b", "k")) else 1 if match["after"] else None
    bracketed = (bool(match["open"]) or match["inner"] == "(") and bool(match["close"] or match["outer"])
    minus = bool(match["minus"]) or (match["inner"] == "-" and bool(match["before"]))
    value = Decimal(match["digits"].replace(",", ""))
    counted = not currency and bool(_COUNTED.match(match.string, match.end()))
    return Quantity(
        -value if bracketed or minus else value, scale, currency, bool(match["percent"]), bracketed, counted
    )
