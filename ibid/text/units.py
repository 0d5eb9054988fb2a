"""Statements of a unit: "(In millions, except shares, in thousands)", 单位：千元 币种：美元, "(Rs. in 000)"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from ibid.text import HAN, fold, has_han
from ibid.text.number_words import CURRENCIES, HUNDREDTHS, SCALE_LETTERS, SCALE_WORDS, UNITS, any_of
from ibid.text.quantities import currencies_in

SHARES, CENTS = "shares", "cents"
MAX_SUBJECT = 70  # characters before "in millions" that say what is in millions

_SCALES = SCALE_WORDS | SCALE_LETTERS | {"000": 10**3, "000s": 10**3, "000,000": 10**6}
_SCALE = rf"(?!千[瓦克米卡焦伏帕赫])(?:{any_of(SCALE_WORDS)})|(?<![\d,.])000(?:,000|'?s)?(?!\d)"
_MONEY = any_of(CURRENCIES)
_CHINESE_MONEY = any_of(name for name in CURRENCIES if has_han(name))
_CENTS = any_of(HUNDREDTHS.keys() - {"p"})
_MEASURE = any_of(name for name in UNITS if (len(name) > 1 or not name.isascii() or name in "%x") and name != "min")
# All that a bracket holds, or all that follows 单位：
_WHOLE_UNIT = re.compile(
    rf"(?:(?:expressed |stated )?in |以|[单単]位:? ?)?(?:(?P<before>{_MONEY})(?:[ ,]*|/(?=[十百千万亿]))(?:in )?)?'?"
    rf"(?:(?P<scale>{_SCALE})|(?P<letter>[kmb]|mm|cr)(?![a-z]))? ?(?:of |de |di )?"
    rf"(?:(?P<cents>{_CENTS})|(?P<after>(?:{_MONEY}){{1,2}})|(?P<measure>{_MEASURE})"
    rf"|(?P<other>(?<=[万亿千])[{HAN}]{{1,3}}|[次笔张]))?"
    r"(?P<per> ?/ ?[\w/]{1,8}| per [a-z ]{1,24})?(?:列示|计)?"
)
_CODES = "|".join(sorted({codes[0].lower() for codes in CURRENCIES.values()}))
_GLUED = re.compile(rf"(?<![a-z])(?!rmb\b)({_CODES}|rmb|r[smp])(?=[mbk]n?\b)|(?<=[{HAN}])(?: /)? (?=[{HAN}])")
_BRACKET = re.compile(r"[(\[【]([^()\[\]【】]{1,60})(?:[)\]】]|$)")
_DECLARED = re.compile(
    r"(?:(?<![制报属设托])[单単]位 ?(?::|均?为)|\bunits?:|金额均?以) ?(?P<units>[^;()。:]{1,24}?)"
    r"(?= ?币种|[;()。]|$| \S+:)"
)
_CHINESE_ENDING = re.compile(rf"(?<![\d十百千万亿])(?:{_MONEY})?(?:[十百千]?[万亿]|千)(?:{_CHINESE_MONEY}|[股张吨])$")
_CURRENCY_DECLARED = re.compile(r"币种 ?: ?\w+")
_IN_SCALE = re.compile(
    rf"(?:(?:{_MONEY}|amounts|shares) ?(?:in )?'?|\bin (?:(?:{_MONEY}) ?)?'?"
    r"|(?:^|(?<=[(\[])|(?<=, )|(?<=; ))(?=\w+s\b))"
    rf"(?P<scale>{_SCALE})(?<![{HAN}])(?: (?:of |di |de )?(?P<of>{_MONEY})| of (?P<things>[a-z-]+(?: [a-z]+)?))?"
)
_PER_SHARE = re.compile(r"\bper[ -](?:\w+ ){0,2}?(?:share|unit|ads)s?\b|\bshare prices?|\bpar value")
_SHARE_WORDS = re.compile(r"\b(?:shares?|options|rsus|awards)\b")
_OTHER_WORDS = re.compile(rf"{_MONEY}|\b(?:income|earnings)\b|(?<!share )\bamounts\b")
_SIGN_OF_ONE = re.compile(
    rf"[(\[【:]|单位|金额|000|illion|thousand|[万亿千$€£¥₹]|\b(?:in|mn|bn|mio|mln|r[smp]|{_CODES})"
)


@dataclass(frozen=True, slots=True)
class Stated:
    text: str  # as printed
    scale: int = 1
    currencies: tuple[str, ...] = ()
    measure: str | None = None  # what is counted, if not money: %, x, shares, t, cents
    per: bool = False  # a price or a rate: 元/股
    share_scale: int | None = None  # of the numbers of shares in the same table
    start: int = 0  # in the folded text
    leading: bool = False  # in the form that heads a table: 单位：…, "in millions"


@lru_cache(maxsize=8192)
def stated_in(text: str) -> Stated | None:
    """The unit that a line, a column's name or a row's label states."""
    plain = " ".join(text.split())
    folded = _GLUED.sub(lambda match: f"{match[1]} " if match[1] else "", fold(plain))
    if not _SIGN_OF_ONE.search(folded):
        return None
    stated = _declared(folded) or _in_words(folded) or _bracketed(folded) or _bare(folded)
    if not stated:
        return None
    if named := _CURRENCY_DECLARED.search(folded):
        stated = replace(stated, currencies=currencies_in(named[0]) if stated.currencies else ())
    at = folded.find(stated.text)
    return replace(stated, text=plain[at : at + len(stated.text)]) if len(plain) == len(folded) and at >= 0 else stated


def whole_unit(text: str) -> Stated | None:
    """The unit that a whole text is, as a cell in a column of units."""
    stated = _unit(fold(text).strip("()[] "))
    return stated and replace(stated, text=text.strip("()（）[] "))


def _unit(folded: str, start: int = 0) -> Stated | None:
    match = _WHOLE_UNIT.fullmatch(folded)
    if not match:
        return None
    currencies = currencies_in(f"{match['before'] or ''} {match['after'] or ''}")
    measure = CENTS if match["cents"] else UNITS.get(match["measure"], match["other"])
    if not (currencies or measure or match["scale"]) or (match["letter"] and not currencies):
        return None
    if currencies and currencies_in(match["per"] or ""):
        currencies = ()  # 港币/人民币: some columns are in the one, and some in the other
    scale = _SCALES[(match["scale"] or match["letter"]).replace("'", "")] if match["scale"] or match["letter"] else 1
    share_scale = scale if measure == SHARES or not (measure or currencies) else None
    return Stated(folded, scale, currencies, measure, bool(match["per"]), share_scale, start)


def _declared(folded: str) -> Stated | None:
    if not (match := _DECLARED.search(folded)):
        return None
    parts = [match["units"].strip()] if _unit(match["units"].strip()) else re.split(r"[,、 ]+", match["units"].strip())
    units = [unit for part in parts if (unit := _unit(part, match.start()))]
    if not units:
        return None
    # Of 单位：万元、万股、%, each serves the columns of its kind.
    shares = next((unit.scale for unit in units if unit.measure == SHARES), None)
    main = next((unit for unit in units if unit.currencies), units[0])
    return replace(main, share_scale=shares, leading=True)


def _bracketed(folded: str) -> Stated | None:
    for match in reversed(list(_BRACKET.finditer(folded))):
        for part in (match[1], *re.split("[,;]", match[1])):
            if unit := _unit(part.strip(), match.start()):
                return unit
    return None


def _bare(folded: str) -> Stated | None:
    """A column may be headed by nothing but 人民币千元 or £m, and a name may end with one after a comma."""
    last = re.split(r" / |, |: ?", folded)[-1]
    unit = _unit(last) or _unit(last.rpartition(" in ")[2]) or _unit(last.rpartition(" ")[2])
    if unit and unit.currencies and unit.scale != 1:
        return unit
    return _unit(ending[0]) if (ending := _CHINESE_ENDING.search(last)) else None


def _in_words(folded: str) -> Stated | None:
    """Each "in millions" is about the words before it."""
    main: Stated | None = None
    shares: Stated | None = None
    done = 0
    for match in _IN_SCALE.finditer(folded):
        subject = re.split(
            r"[(\[;]|(?<!\brs)(?<!u\.s)\. ", folded[max(done, match.start() - MAX_SUBJECT) : match.start("scale")]
        )[-1]
        subject, done = _PER_SHARE.sub("", subject), match.end()
        things = match["things"] or ""
        is_set_off = match.start() == 0 or bool(re.search(r"[(\[][^)\]]*$", folded[: match.start("scale")]))
        if things and not is_set_off:
            continue  # "in millions of homes"
        is_near = is_set_off or len(subject) <= MAX_SUBJECT / 2
        currencies = currencies_in(f"{subject if is_near else match[0]} {match['of'] or ''}")
        scale = _SCALES[match["scale"].replace("'", "")]
        stated = Stated(match[0], scale, currencies, start=match.start(), leading=True)
        of_shares = _SHARE_WORDS.search(f"{subject} {things}")
        if of_shares:
            shares = shares or stated
        if not main and (not of_shares or _OTHER_WORDS.search(subject) or currencies):
            measure = None if currencies or not things else UNITS.get(things.split()[0], things)
            is_general = not (currencies or measure or re.search("income|earnings", subject))
            main = replace(stated, measure=measure, share_scale=scale if is_general else None)
    if not main:
        return shares and replace(shares, measure=SHARES, share_scale=shares.scale, currencies=())
    if shares:
        return replace(main, share_scale=shares.scale)
    excepted = re.search(r"\b(?:except|other than)\b[^)\]]*", folded[main.start :])
    return replace(main, share_scale=1) if excepted and _SHARE_WORDS.search(_PER_SHARE.sub("", excepted[0])) else main
