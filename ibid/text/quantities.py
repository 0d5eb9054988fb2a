"""Numbers as cells, sentences and claims state them, with sign, scale, currency and unit: US$3.7 billion, 负3.2亿元."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ibid.text import fold
from ibid.text.digits import DIGITS, POINT, Convention, read_digits
from ibid.text.number_words import CURRENCIES, HUNDREDTHS, SCALE_LETTERS, SCALE_WORDS, SIGN_WORDS, UNITS, any_of
from ibid.text.numbers import amount, without_struck

Sign = Literal["+", "-", "()", "up", "down", "loss"]

SCALES = SCALE_WORDS | {"mm": 10**6, "m": 10**6, "000": 10**3}  # as a table's unit names them
FRACTIONS = {"%": Decimal("0.01"), "pp": Decimal("0.01"), "‰": Decimal("0.001"), "bp": Decimal("0.0001")}
MINUS = r"(?:(?<![a-z\d%)])|(?<=yoy|qoq|mom))-"  # elsewhere after a word or a number it is a hyphen

_NEGATIVE = ("-", "()", "down", "loss")
_SIGNS: dict[str, Sign] = {"-": "-", "△": "-", "▲": "-", "+": "+"}
_SIGNS |= dict.fromkeys(SIGN_WORDS["minus"], "-")
_SIGNS |= dict.fromkeys(SIGN_WORDS["down"] + SIGN_WORDS["down_nouns"], "down")
_SIGNS |= dict.fromkeys(SIGN_WORDS["up"] + SIGN_WORDS["up_nouns"], "up")
_SIGNS |= dict.fromkeys(SIGN_WORDS["loss"] + SIGN_WORDS["loss_nouns"], "loss")
_SIGN_NOUNS = any_of(word for kind, words in SIGN_WORDS.items() if kind.endswith("nouns") for word in words)
_SIGN_WORDS = any_of(word for words in SIGN_WORDS.values() for word in words)
_MONEY, _SCALE, _UNIT = any_of(CURRENCIES), any_of(SCALE_WORDS), any_of(UNITS)
_MONEY_BEFORE = any_of(name for name in CURRENCIES if "元" not in name or name == "人民币元")
_CURRENCY = re.compile(_MONEY)
_REACH = 48  # characters before the digits in which their sign and currency can stand

# Neither part of a clause's number, a list or a power, though a year may follow a Chinese comma.
_DIGITS = re.compile(
    r"(?=[\d.])(?<![\d^_])(?<!\d\.)(?:(?<!\d,)|(?=\d{4}))(?!(?<=[a-z.)%])\.)"
    rf"(?:{DIGITS})(?![.^']?\d|,\d{{1,3}}(?!\d))"
)
_BEFORE = re.compile(
    rf"(?:(?P<word>{_SIGN_WORDS})(?: by| of|为|达)? ?(?:approximately |about |约)?)?"
    rf"(?P<open>\()?(?P<sign>{MINUS}|(?<![\d%])\+|[△▲] ?)?(?:(?P<money>{_MONEY_BEFORE}) ?)?(?P<inner>\( ?|[-+])?$"
)
_AFTER = re.compile(
    r"(?P<trailing>(?<=[.,]\d\d)-(?![\w$€£¥]| ?\d))?(?P<close> ?\))?"
    rf"(?: ?(?!千[瓦克米卡焦伏帕赫])(?P<scale>{_SCALE})| ?(?P<letter>{any_of(SCALE_LETTERS)})(?![\d^]))?"
    r"(?P<late_close>\)(?= ?%))?"
    rf"(?: ?(?:of |di |de )?(?P<money>{_MONEY})(?!(?<=[$€£¥]) ?\d|(?<=[a-z])\d)| ?(?P<unit>{_UNIT}))?"
    rf"(?P<outer>\))?(?: (?P<noun>{_SIGN_NOUNS})(?! of))?"
)
_CENTS = re.compile(rf"(?P<close>\))? ?(?P<name>{any_of(HUNDREDTHS)})(?<! p)(?![\d./-]\w)(?P<outer>\))?")
_LISTING = re.compile(r" ?(?:[/、~至到和及-]|to|and|or) ?")
_CAPITAL_SCALE = re.compile(r"(?<=\d[.,]\d)(\d*) ?([KMB])\b")
SPELLED_OUT = {"K": "thousand", "M": "million", "B": "billion"}


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal  # signed, and not scaled
    scale: int | None = None  # None where no word states one; 5元 has 1
    currencies: tuple[str, ...] = ()  # those that its sign may mean, the usual one first: a bare $ has several
    unit: str | None = None  # a name of number_words.toml: %, pp, bp, x, shares, mg
    sign: Sign | None = None  # how it is stated, if it is: 下降1.2% is −1.2 and "down"
    ambiguous: bool = False  # the convention leaves another reading open
    in_cents: bool = False  # 52 cents, 3.1p

    @property
    def currency(self) -> str | None:
        return self.currencies[0] if self.currencies else None

    @property
    def factor(self) -> Decimal:
        """From `value` to base units, as far as its own words go: a million for $3m, and 0.01 for 3%."""
        if self.in_cents:
            return Decimal("0.01")
        return (self.scale or 1) * FRACTIONS.get(self.unit or "", Decimal(1))

    @property
    def step(self) -> Decimal:
        """One unit in the last printed place."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


@dataclass(frozen=True, slots=True)
class _Found:
    quantity: Quantity
    start: int
    stop: int
    money_before: bool
    hyphen: bool  # one stands before it, which may be a minus or join a range
    has_suffix: bool


def currencies_in(text: str) -> tuple[str, ...]:
    """The currencies that a text may name, the usual one first. A name outranks a sign that several share."""
    found = [CURRENCIES[match[0]] for match in _CURRENCY.finditer(fold(text))]
    # In 单位：千元 币种：美元, the 元 of the unit says nothing about the currency.
    return min(found, key=lambda codes: (len(codes) > 1, codes[0] == "CNY"), default=())


def currencies_of_cents(name: str) -> tuple[str, ...]:
    """Only where the name says whose they are."""
    found = HUNDREDTHS.get(fold(name), ())
    return found if len(found) == 1 else currencies_in(name)


def currency_in(text: str) -> str | None:
    return next(iter(currencies_in(text)), None)


def quantity(text: str, convention: Convention = POINT) -> Quantity | None:
    """The quantity that a whole text is, as printed: a cell or a claim."""
    text = without_struck(text).strip()
    if bare := amount(text, convention):
        sign: Sign | None = "+" if "+" in text or "＋" in text else None
        if bare.value < 0:
            sign = "()" if ")" in text or "）" in text else "-"
        unit = bare.unit and UNITS[bare.unit.lower()]
        return Quantity(bare.value, None, CURRENCIES.get((bare.sign or "").lower(), ()), unit, sign, bare.ambiguous)
    # Folding would make metres of 3.7M. Without the decimals, 3M and 10K are names.
    folded = fold(_CAPITAL_SCALE.sub(lambda match: f"{match[1]} {SPELLED_OUT[match[2]]}", text))
    found = quantities(folded, convention)
    return found[0][0] if found and found[0][1:] == (0, len(folded)) else None


def quantities(folded: str, convention: Convention = POINT) -> list[tuple[Quantity, int, int]]:
    """Those of a folded text, each with where it starts and ends."""
    found: list[_Found] = []
    for digits in _DIGITS.finditer(folded):
        taken = found[-1].stop if found else 0
        if digits.start() >= taken and (this := _around(digits, taken, convention)):
            if found and (whole := _compound(found[-1], this, folded)):
                found[-1] = whole
            else:
                found.append(this)
    for index in reversed(range(len(found) - 1)):
        found[index : index + 2] = _as_listed(found[index], found[index + 1], folded)
    return [(each.quantity, each.start, each.stop) for each in found]


def _around(digits: re.Match[str], taken: int, convention: Convention) -> _Found | None:
    """The digits with the signs and words on both sides."""
    text, read = digits.string, read_digits(digits[0], convention)
    before = _BEFORE.search(text, max(taken, digits.start() - _REACH), digits.start())
    after = _AFTER.match(text, digits.end())
    if not (read and before and after):
        return None
    value, ambiguous = read
    if (cents := _CENTS.match(text, digits.end())) and _are_cents(cents, digits[0], before):
        return _in_cents(Quantity(value, ambiguous=ambiguous), before, cents)
    named = [CURRENCIES[name] for name in (before["money"], after["money"]) if name]
    currencies = min(named, key=len, default=())
    scale, unit = SCALE_WORDS.get(after["scale"]), UNITS.get(after["unit"])
    stop = after.end()
    if letter := after["letter"]:
        if currencies or (letter in "bk" and not digits[0].isdecimal()) or unit == "shares":
            scale = SCALE_LETTERS[letter]
        else:
            unit = UNITS.get(letter)
            stop = after.end("letter") if unit else digits.end()
    opened = bool(before["open"]) or (before["inner"] or "").startswith("(")
    bracketed = opened and any(after.group("close", "late_close", "outer"))
    if not opened and after["close"]:
        scale, unit, currencies, stop = None, None, named[0] if before["money"] else (), digits.end()
    elif not opened and after["outer"]:
        stop = min(stop, after.start("outer"))
    sign = _sign(before, after, bracketed=bracketed)
    return _Found(
        Quantity(
            -value if sign in _NEGATIVE else value,
            scale or (1 if after["money"] and currencies else None),
            currencies,
            None if before["money"] and unit in ("shares", "years", "units") else unit,
            sign,
            ambiguous,
        ),
        before.start(),
        stop,
        money_before=bool(before["money"]),
        hyphen="-" in (before["sign"], before["inner"]) and not before["word"],
        has_suffix=bool(scale or unit or after["money"]),
    )


def _are_cents(cents: re.Match[str], digits: str, before: re.Match[str]) -> bool:
    """2025P is a plan, 1080p a screen, and 2P a class of reserves."""
    is_a_name = cents["name"] == "p" and digits.isdecimal() and len(digits) not in (2, 3)
    return not (is_a_name or before["money"])


def _in_cents(read: Quantity, before: re.Match[str], cents: re.Match[str]) -> _Found:
    bracketed = bool(before["open"] and (cents["close"] or cents["outer"]))
    sign = _SIGNS.get((before["sign"] or "").strip()) or ("()" if bracketed else _SIGNS.get(before["word"]))
    value = -read.value if sign in _NEGATIVE else read.value
    found = replace(read, value=value, scale=1, currencies=HUNDREDTHS[cents["name"]], sign=sign, in_cents=True)
    stop = cents.end() if bracketed else cents.end("name")
    return _Found(found, before.start(), stop, money_before=False, hyphen=before["sign"] == "-", has_suffix=True)


def _sign(before: re.Match[str], after: re.Match[str], *, bracketed: bool) -> Sign | None:
    """A printed sign outranks a word: 增长-5% and 下降-5% are both a fall."""
    inner = before["inner"] if before["money"] else None
    printed = _SIGNS.get((before["sign"] or inner or after["trailing"] or "").strip())
    return printed or ("()" if bracketed else _SIGNS.get(before["word"] or after["noun"]))


def _compound(first: _Found, second: _Found, text: str) -> _Found | None:
    """1亿2000万 is one number."""
    high, low = first.quantity, second.quantity
    if text[first.stop : second.start] not in ("", "零") or text[first.stop - 1] not in "亿万千":
        return None
    if not high.scale or not low.scale or low.sign or low.value * low.scale >= high.scale:
        return None
    size = abs(high.value) * high.scale / low.scale + low.value
    whole = replace(low, value=size.copy_sign(high.value), currencies=high.currencies or low.currencies, sign=high.sign)
    return replace(first, quantity=whole, stop=second.stop)


def _as_listed(this: _Found, following: _Found, text: str) -> tuple[_Found, _Found]:
    """Two neighbours, as a range or a list reads them."""
    own, last = this.quantity, following.quantity
    between = text[this.stop : following.start] or "-" * following.hyphen
    if this.has_suffix:
        same_unit = (own.scale, own.unit) == (last.scale, last.unit)
        if this.stop == following.start and following.hyphen and same_unit:  # 10亿-20亿 is a range
            following = replace(following, quantity=replace(last, value=abs(last.value), sign=None))
    elif _LISTING.fullmatch(between) and (this.money_before or not following.money_before):
        # In 5.6/6.8/7.9亿元 and in $5 to $6 million, the last number has the unit of them all.
        is_year = re.fullmatch(r"(?:19|20)\d\d", text[this.start : this.stop]) and last.unit != "years"
        if not is_year:
            shared = replace(own, scale=last.scale, unit=last.unit, currencies=own.currencies or last.currencies)
            this = replace(this, quantity=replace(shared, in_cents=last.in_cents and not own.currencies))
    return this, following
