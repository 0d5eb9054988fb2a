"""Units, scales and currencies, as they are printed above a table, in its header or in a row's label."""

import re
from dataclasses import dataclass

from ibid.text import fold
from ibid.text.quantities import SCALES, currency_in

_SCALE = re.compile(
    r"万亿|十亿|千万|百万|亿|万|千(?![瓦克米卡焦])|(?:tr|b|m)illion|thousand|(?<![\d,.])000\b|\b[bm]n\b"
    r"|(?:(?<=[$£€])|(?<=rmb)|(?<=usd)) ?(?:mm?|[bm]n)\b"
)
_CHINESE_UNIT = (
    r"(?:人民币)?(?:[十百千万亿]{0,2}(?:人民币元?|[美港欧日]?元|港币|股|吨|片|台|人|户|平方米|千?瓦时?)|百万"
    r"|[倍天次%])(?:人民币)?(?:/\w{1,3})?"
)
_DECLARED = re.compile(
    r"(?<![制报属设托])单位\s*(?:[:：]|均?为)\s*(?P<unit>[^\s,，;；)）。]{1,12}?)(?=币种|[\s,，;；)）。]|$)"
)
_BRACKETED = re.compile(
    rf"[(（,，]\s*(?P<unit>{_CHINESE_UNIT}|[xX]|bps|[^()（）]{{0,6}}(?:[$£€]|RMB|USD|HKD|EUR)\s?(?:[bm]n?|MM|'?000s?)?)\s*[)）,，]"
)
_BARE = re.compile(r"(?:人民币|[美港欧]元)[\s,，/]*[十百千万亿]{1,2}元?|(?:人民币)?[十百千万亿]{1,2}[美港欧]?元")
_ENGLISH = re.compile(
    r"(?i)(?:\b(?:dollars|amounts|shares|usd|rmb|eur|euros)\s+|(?:US|HK)?[$€£]\s*)?\bin (?:thousands"
    r"|[mb]illions)(?: of (?:\w+\.?\w?\.? )?(?:dollars|euros|yuan|shares|rmb))?"
    r"|(?:(?:US|HK)?[$€£]|\bRMB|\bUSD)\s*(?:[mb]illions?|thousands?|['’]000s?)|(?<=\()(?:[mb]illions"
    r"|thousands)(?=[,) ])|^(?:[mb]illions|thousands)\b(?: of dollars)?"
)


@dataclass(frozen=True, slots=True)
class Unit:
    text: str | None = None
    scale: int | None = None
    currency: str | None = None


def unit_in(text: str) -> Unit | None:
    """The unit that a line, a column's name or a row's label states."""
    match = (
        _DECLARED.search(text)
        or _BRACKETED.search(text)
        or _ENGLISH.search(text)
        or _BARE.fullmatch(text.strip("()（）"))
    )
    if not match:
        return None
    printed = match.groupdict().get("unit") or match[0]
    scale = _SCALE.search(fold(printed))
    stated = re.search(r"币种\s*[:：]\s*\w+", text)
    currency = currency_in(printed + (stated[0] if stated else ""))
    if fold(printed) in ("%", "x", "倍", "bps"):
        return Unit(printed)
    return Unit(printed, SCALES[scale[0].strip()] if scale else 1, currency)


def is_unit_line(text: str) -> bool:
    """Whether a line says little more than the unit."""
    stripped = text.strip("()（） ")
    bracketed = stripped != text.strip() and text.lstrip()[:1] in "(（"
    match = _DECLARED.search(text) or _ENGLISH.search(text)
    return bool(match and len(text) < 120 and (bracketed or match.start() <= 3))
