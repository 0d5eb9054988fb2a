"""The name of a row or a column as words that can be compared. Only spelling is forgiven, never a qualifier."""

import re
from functools import lru_cache
from typing import NamedTuple

from ibid.text import HAN, RAISED, fold
from ibid.text.numbers import without_struck

Key = tuple[str, ...]

MAX_LENGTH = 500  # characters; a longer cell is a paragraph

_WORD = re.compile(
    rf"[{HAN}]|[^\W\d_{HAN}]+|\d+(?:[.,]\d+)*|[%<>≤≥+]|(?<!\w)-(?=\d)|(?<=\b[a-d])-(?!\w)|(?<=aa|bb)-(?!\w)"
)
_SILENT = frozenset(["the", "and", "的"])
_NOTE_MARKS = re.compile(rf"(?<!\d)[{RAISED}]+|\^\{{[^}}]*\}}|[*†‡]+")
_NOTES = re.compile(r"(?<=\S) ?\((?:\d\d?|[a-z]|(?:see )?notes? [\d, and]+|附?注 ?\d*)\)|\([^()]*填列\)")
_NUMBERING = re.compile(
    r"^(?:[一二三四五六七八九十]{1,3}、|\((?:[一二三四五六七八九十]{1,3}|\d\d?)\)|\d\d?[、.](?!\d)"
    r"|其中:|[加减]:|(?:less|add|of which):) ?"
)
_ASIDE = re.compile(r"\([^()]*\)")
_UP = (
    r"income|earnings|profits?|gains?|increases?|benefits?|provision|expenses?|(?:provided|generated) (?:by|from)|from"
    r"|inflows?|proceeds from|利润|溢利|收益|盈利|增加"
)
_DOWN = r"loss(?:es)?|deficit|decreases?|used (?:in|for|by)|outflows?|(?:re)?payments of|亏损|损失|减少"
_NET_OF = "(?:debt|cash|assets|liabilities)"  # two-way only with each other: net debt/(cash)
_PAIRED = rf"{_NET_OF}(?=\)? ?/? ?\(?{_NET_OF})|(?<=\(){_NET_OF}(?=\))|(?<=\)/){_NET_OF}"
_EITHER = f"(?:(?:provision for|benefit from)(?= ?[()/]| income)|{_UP}|{_DOWN}|{_PAIRED})"
_TWO_WAY = re.compile(
    rf"(?P<plain>{_EITHER}) ?[/╱∕]? ?\((?:net |净)?(?P<bracketed>{_EITHER})\)"
    rf"|\((?P<bracketed_first>{_EITHER})\) ?[/╱∕]? ?(?P<plain_last>{_EITHER})"
)
_IN_PERCENT = re.compile(r"(?<=[a-z]),? in %$")
_NET = re.compile(r" ?[,-] ?net$")
_TOTAL = re.compile(r"^totals? | totals?$|(?<=..)(?<!利润)(?:合计|总计|总额)$")

QUALIFIER = re.compile(
    r"\bnon|\b(?:ex|excl\w*|except|without|before|after|less|not|other than|adjusted|pro forma|underlying|organic|core"
    r"|per|margins?|rates?|ratios?|growth|changes?|percent\w*|share of|attributable|discontinued|continuing|minority"
    r"|deferred|accrued|payable|receivable|average|days|turnover|allowance|impairment|restated|yoy|qoq)\b"
    r"|%|[非不未除扣率占比]|每股|增[长速减幅]|变动|少数|调整|准备|减值|周转|平均|折旧|摊销"
)
"""Words that make another thing of what they are added to."""


class Reading(NamedTuple):
    key: Key
    direction: int = 0  # 1 for the "income" of "income (loss)", and -1 for its "loss"
    whole: bool = True  # false where an aside, a "total" or a ", net" was left out


def key_of(name: str) -> Key:
    return _key(cleaned(name))


def cleaned(name: str) -> str:
    """Folded, without numbering and marks of footnotes."""
    folded = _NOTES.sub("", fold(_NOTE_MARKS.sub("", without_struck(name[:MAX_LENGTH]))))
    return _NUMBERING.sub("", _NUMBERING.sub("", folded)).strip(" :") or folded


@lru_cache(maxsize=1 << 14)
def readings(name: str) -> tuple[Reading, ...]:
    """All that a printed name may be called, itself first."""
    text = cleaned(name)
    sides = [(text, 0)]
    if _TWO_WAY.search(text):
        sides.append((_TWO_WAY.sub(lambda match: f" {match['plain'] or match['plain_last']} ", text), 1))
        sides.append((_TWO_WAY.sub(lambda match: f" {match['bracketed'] or match['bracketed_first']} ", text), -1))
    found = {_key(side): Reading(_key(side), direction) for side, direction in reversed(sides)}
    for side, direction in reversed(sides):
        bare = without_asides(side)
        for shorter in (bare, _TOTAL.sub("", bare), _NET.sub("", bare), _NET.sub("", _TOTAL.sub("", bare))):
            found.setdefault(_key(shorter), Reading(_key(shorter), direction, whole=False))
    first = found.pop(_key(text))._replace(direction=0)
    return tuple(reading for reading in (first, *found.values()) if reading.key)


def without_asides(cleaned_name: str) -> str:
    """Without its unit, and whatever else it has in brackets that does not make another thing of it."""
    return " ".join(_ASIDE.sub(_unless_it_qualifies, _IN_PERCENT.sub("", cleaned_name)).split())


def without_total(name: str) -> Key:
    return _key(_TOTAL.sub("", cleaned(name)))


def is_two_way(name: str) -> bool:
    """Whether the sign says which it is: "income (loss)"."""
    return bool(_TWO_WAY.search(folded := fold(name))) or "号填列" in folded


def _unless_it_qualifies(aside: re.Match[str]) -> str:
    is_unit = re.fullmatch(r"\((?:%|in [^()]*|[^()]*/股|(?:\w+ )?per share)\)", aside[0])
    return aside[0] if QUALIFIER.search(aside[0]) and not is_unit else " "


def _key(text: str) -> Key:
    joined = re.sub(r"\bnon[- ]", "non", text).replace("'s ", " ").replace("u.s.", "us ")
    return tuple(singular(word) for word in _WORD.findall(joined) if word not in _SILENT)


def singular(word: str) -> str:
    if len(word) <= 3 or not word.endswith("s") or word.endswith("ss"):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-2] if word.endswith(("sses", "xes")) else word[:-1]
