"""Where a text names a year, or a part of one."""

import re
from dataclasses import dataclass

from ibid.meaning.periods import Mention, mention_in

_YEAR = (
    r"(?:(?<![a-z])(?:fy|cy|fiscal(?: year)?|financial year) ?'?(?:19|20)?\d\d[aef]?(?![\da-gi-pr-z])"
    r"|(?<![\d$€£¥])(?<!\d[.,])(?:19|20)\d\d(?:[aef]\b)?(?!\d|[.,]\d{3}|%)(?: ?(?:财年|年度?))?"
    r"|(?<!\d)\d\d ?财年|[一二][零〇九][零〇一二三四五六七八九]{2}年度?)"
)
_PART = r"(?<![a-z])(?:q[1-4]|[1-4]q|h[12]|[12]h|(?:first|second|third|fourth|1st|2nd|3rd|4th)[ -](?:quarter|half))"
_CHINESE_PART = "(?:第|前)?[一二三四1-4]季度?|[上下]半年"
_PERIOD = re.compile(
    rf"{_PART}(?:,? (?:of )?|[-'/])?{_YEAR}|{_YEAR}(?: ?(?:{_CHINESE_PART}|q[1-4]|h[12])(?!\d))?"
    r"|(?<![a-z\d])(?:[1-4]q|[12]h|q[1-4] ?'?)\d\d(?![a-z\d])",
    re.IGNORECASE,
)
_BEFORE_A_COUNT = re.compile(r"(?i)(?:\b(?:than|over|about|least|most|top|no\.?|number|model)|[#第约]|超过) ?$")
_AFTER_A_COUNT = re.compile(
    r"(?i) ?(?:[万亿元人家台个件吨股位条款型]|(?:million|billion|units|bits?|[kmg]?hz|[mk]?[wvmg])\b)"
)


@dataclass(frozen=True)
class Time:
    start: int
    stop: int
    said: Mention

    @property
    def year(self) -> int:
        return min(self.said.years)


def times_in(text: str) -> list[Time]:
    def is_count(match: re.Match[str]) -> bool:
        is_counted = _BEFORE_A_COUNT.search(text[max(match.start() - 10, 0) : match.start()])
        return match[0].isdigit() and bool(is_counted or _AFTER_A_COUNT.match(text, match.end()))

    found = (Time(*match.span(), mention_in(match[0])) for match in _PERIOD.finditer(text) if not is_count(match))
    return [time for time in found if time.said.years]
