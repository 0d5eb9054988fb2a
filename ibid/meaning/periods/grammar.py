"""The ways in which people write periods, in English and Chinese. All patterns are over folded text."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache, reduce
from typing import Any

from ibid.meaning.periods.mentions import Mention
from ibid.meaning.periods.years import WEEKS_IN_A_MONTH, month_end, months_between
from ibid.text import fold

LAST_SHORT_YEAR = 59  # FY59 is 2059, and FY60 is 1960

_UNKNOWN_SPAN = frozenset([-1, -2])  # more than one choice, so that no length is taken from elsewhere
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_COUNTS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
    "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "sixteen": 16, "twenty-four": 24, "twenty-six": 26,
    "twenty-seven": 27, "thirty-six": 36, "thirty-nine": 39, "forty": 40, "fifty-two": 52, "fifty-three": 53,
    "first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4,
    "一": 1, "二": 2, "三": 3, "四": 4, "六": 6, "九": 9, "十二": 12, "上": 1, "下": 2,
}  # fmt: skip
_MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?<!\d)(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_NTH = r"(?:st|nd|rd|th)?"
_YEAR = r"(?<![\d$€£¥])(?<!\d[.,])(?:19[5-9]|20[0-9])\d(?!\d|[.,]\d\d\d|%)"
_ANY_YEAR = r"(?:(?:19|20)\d\d|\d\d)(?!\d)"
_NUMBERED_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_COUNT = rf"(?:{'|'.join(sorted((word for word in _COUNTS if word.isascii()), key=len, reverse=True))}|\d\d?)"
_ESTIMATE = r"(?: ?\(?(?P<estimate>[aefp])\)?(?![a-z/]))?"
_TO = r" ?(?:-|~|至|到|to|through|thru) ?"
_DATE_FORMS = [
    rf"(?P<year>{_YEAR})[ /]*年[ /]*(?P<month>{_NUMBERED_MONTH}) ?月 ?(?P<day>{_DAY})(?: ?日)?",
    rf"(?P<year>{_YEAR})[./-](?P<month>{_NUMBERED_MONTH})[./-](?P<day>{_DAY})",
    rf"(?P<month>{_MONTH}) ?(?P<day>{_DAY}){_NTH}[ ,/]*(?P<year>(?:19|20)\d\d)(?!\d)",
    rf"(?P<day>{_DAY}){_NTH}[ .-]*(?:of )?(?P<month>{_MONTH})[ ,/-]*(?P<year>(?:19|20)\d\d|(?<=-)\d\d)(?!\d)",
    r"(?<![\d.])(?P<first>\d\d?)(?P<mark>[./])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)(?!\d)",
]
_ANY_DATE = "|".join(re.sub(r"\?P<\w+>", "?:", form).replace("(?P=mark)", "[./]") for form in _DATE_FORMS)
_CHINESE_YEAR = re.compile(r"[一二][零〇○九][零〇○一二三四五六七八九]{2}(?=年)")
_CHINESE_DAY = re.compile(r"(?<=[年月])[一二三四五六七八九十]{1,3}(?=[月日])")
_DIGITS = str.maketrans("零〇○一二三四五六七八九", "000123456789")

Rule = Callable[[re.Match[str]], Mention]
Rules = list[tuple[str, Rule]]


def _one(value: Any) -> frozenset[Any]:
    return frozenset([value])


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS[word]


def _month(word: str) -> int:
    return int(word) if word.isdigit() else _MONTHS.index(word[:3]) + 1


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year <= LAST_SHORT_YEAR else 1900)


def _year(match: re.Match[str]) -> Mention:
    parts = match.groupdict()
    return Mention(
        years=_one(_full_year(parts["year"])) if parts.get("year") else frozenset(),
        fiscal=bool(parts.get("fiscal")),
        forecast=parts.get("estimate") in ("e", "f"),
    )


def _date(match: re.Match[str]) -> Mention:
    parts = match.groupdict()
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        if parts["mark"] == "/" and max(first, second) <= 12 and first != second:
            return Mention()  # 3/4/2024 is March in some countries and April in others
        month, day = (second, first) if first > 12 or parts["mark"] == "." else (first, second)
    else:
        month, day = _month(parts["month"]), int(parts["day"])
    try:
        return Mention(dates=_one(date(_full_year(parts["year"]), month, day)))
    except ValueError:
        return Mention()


def _from_date_to_date(match: re.Match[str]) -> Mention:
    end = mention_in(match["last"]).dates
    first = mention_in(match["first"])
    start = first.dates or {date(last.year, month, min(day, 28)) for last in end for month, day in first.days}
    if not (start and end) or (months := months_between(min(start) - timedelta(1), min(end))) in (None, 0):
        return first | Mention(dates=end, ended=True, spans=_UNKNOWN_SPAN)  # no whole number of months
    return Mention(dates=end, spans=_one(months if months > 0 else months + 12), ended=True)


def _from_month_to_month(match: re.Match[str]) -> Mention:
    first, last = _month(match["first"]), _month(match["last"])
    return _year(match) | Mention(days=_one((last, 0)), spans=_one((last - first) % 12 + 1), ended=True)


def _whole_month(match: re.Match[str]) -> Mention:
    last_day = month_end(_full_year(match["year"]), _month(match["month"]))
    return Mention(dates=_one(last_day), whole_month=True, forecast=_year(match).forecast)


def _japanese_year(match: re.Match[str]) -> Mention:
    """2024年3月期, FY3/24 and 03/24E are the year that ends with that month."""
    month = _whole_month(match)
    return Mention(dates=month.dates, spans=_one(12), ended=True, forecast=month.forecast)


def _year_to_month(match: re.Match[str]) -> Mention:
    return Mention(days=_one((_month(match["month"]), 0)), spans=_one(12), ended=True)


def _quarter_to_month(match: re.Match[str]) -> Mention:
    """The June quarter."""
    return _year(match) | Mention(days=_one((_month(match["month"]), 0)), spans=_one(3), ended=True)


def _month_or_next_year(match: re.Match[str]) -> Mention:
    """2007-08 is as often a school year as August."""
    year, after = int(match["year"]), int(match["month"])
    is_month = 1 <= after <= 12 and after != (year + 1) % 100
    return _whole_month(match) if is_month else Mention(years=frozenset([year, year + 1]))


def _part(months: int) -> Rule:
    """The nth quarter or half of a year."""
    return lambda match: _year(match) | Mention(quarters=_one(_count(match["n"]) * months // 3), spans=_one(months))


def _year_to_quarter(match: re.Match[str]) -> Mention:
    quarter = _count(match["n"]) // (3 if match.groupdict().get("months") else 1)
    return _year(match) | Mention(quarters=_one(quarter), spans=_one(3 * quarter))


def _spans(match: re.Match[str]) -> Mention:
    counts = [_count(word) for word in re.findall(rf"\b{_COUNT}\b|十二|[一三六九]|\d+", match["counts"])]
    in_weeks = "week" in match[0]
    return Mention(spans=frozenset(round(n / WEEKS_IN_A_MONTH) if in_weeks else n for n in counts), ended=True)


def _says(**said: Any) -> Rule:
    fields: dict[str, Any] = {name: _one(value) if type(value) is int else value for name, value in said.items()}
    mention = Mention(**fields)
    return lambda _: mention


def _day_without_year(match: re.Match[str]) -> Mention:
    return Mention(days=_one((_month(match["month"]), int(match["day"]))))


def _with_year(**said: Any) -> Rule:
    return lambda match: _year(match) | _says(**said)(match)


_FISCAL = r"(?P<fiscal>(?<![a-z])(?:fy|fiscal(?: years?)?|financial year) ?'?)"
_THEN_YEAR = rf"(?:[ '/-]*{_FISCAL}?(?P<year>{_ANY_YEAR}){_ESTIMATE})?"
_YEAR_THEN = rf"{_FISCAL}?(?<!\d)(?P<year>{_ANY_YEAR})[ 年-]?"
_ENDED = r"(?: periods?)?[ /]*end(?:ed|ing)\b"
_OF_PERIOD = r"of (?:the )?(?:fiscal )?(?:year|period|quarter)"
_LAST_YEAR = r"(?:上一?年度?|去年)"
_READ = r"(?= {2})"  # before something that an earlier rule has read
_YEAR_TO = r"(?<!half[ -])\b(?:years? (?:to|ended|ending)|y/e|fye):?"

_DAYS: Rules = [
    (r"截至(?=.{4,16}止(?:年度|期间|.{1,2}个月))", _says()),  # it opens a stretch of time, and is no "as of"
    (rf"(?P<first>{_ANY_DATE}|{_MONTH} ?{_DAY},?){_TO}(?P<last>{_ANY_DATE})", _from_date_to_date),
    (
        rf"(?P<month>{_MONTH}) ?1{_TO}(?P<day>2[89]|3[01]),? (?P<year>{_YEAR})",
        lambda match: _date(match) | Mention(spans=_one(1), ended=True),
    ),
    *((form, _date) for form in _DATE_FORMS),
    (rf"\bfy ?(?P<month>[1-9])/(?P<year>{_ANY_YEAR}){_ESTIMATE}", _japanese_year),
    (rf"(?<![\w/.])(?P<month>{_NUMBERED_MONTH})/(?P<year>[2-5]\d)(?P<estimate>[aef])(?![a-z])", _japanese_year),
    (
        rf"(?:(?P<year>{_YEAR}) ?年?度? ?)?(?<!\d)(?P<first>{_NUMBERED_MONTH}) ?月?{_TO}"
        rf"(?P<last>{_NUMBERED_MONTH}) ?月",
        _from_month_to_month,
    ),
    (rf"(?P<first>{_MONTH}){_TO}(?P<last>{_MONTH})", _from_month_to_month),
    (rf"(?P<month>{_MONTH})(?: (?P<year>{_YEAR}))?[ -]quarter\b(?!{_ENDED})", _quarter_to_month),
    (rf"(?P<month>{_MONTH}) ?(?P<day>{_DAY}){_NTH}(?![a-z%])", _day_without_year),
    (rf"(?<!\d)(?P<month>{_NUMBERED_MONTH}) ?月 ?(?P<day>{_DAY}) ?日", _day_without_year),
    (rf"(?P<day>{_DAY}){_NTH} (?P<month>{_MONTH})", _day_without_year),
    (rf"(?P<month>{_MONTH})[ ,'-]*(?P<year>(?:19|20)\d\d|(?<=['-])\d\d)(?!\d){_ESTIMATE}", _whole_month),
    (rf"(?P<year>{_YEAR}) ?年 ?(?P<month>{_NUMBERED_MONTH}) ?月期(?![间末初]|.*(?:半期|中间))", _japanese_year),
    (rf"(?P<year>{_YEAR}) ?年 ?(?P<month>{_NUMBERED_MONTH}) ?月份?{_ESTIMATE}", _whole_month),
    (rf"(?<!fy)(?<!fy )(?P<year>{_YEAR})[/.-](?P<month>\d\d)(?![\d/.-]){_ESTIMATE}", _month_or_next_year),
    (rf"{_YEAR_TO} ?(?P<month>{_MONTH})", _year_to_month),
    (rf"{_YEAR_TO}{_READ}", _says(spans=12, ended=True)),
    (rf"(?<!\d)(?P<month>{_NUMBERED_MONTH}) ?月年结", _year_to_month),
]
_PARTS_OF_YEARS: Rules = [
    (rf"{_YEAR}(?: ?年[^ /]{{1,14}}(?:计划|债券)| (?:[a-z-]+ ){{0,3}}(?:plan|notes|program)\b)", _says()),  # only names
    (rf"(?:{_YEAR_THEN})?(?:前(?P<n>[二三23])个?季度)", _year_to_quarter),
    (rf"(?:{_YEAR_THEN})?q1 ?[-~] ?q?(?P<n>[234])(?!\d)", _year_to_quarter),
    (rf"(?<![a-z\d.$])(?P<n>[369]|12)(?P<months>m)(?=[ '-]?(?:fy)?\d\d){_THEN_YEAR}", _year_to_quarter),
    (rf"{_YEAR_THEN}(?P<n>[369])(?P<months>m){_ESTIMATE}(?![a-z])", _year_to_quarter),
    (r"\bfirst (?P<n>three|six|nine) (?P<months>months)", _year_to_quarter),
    (rf"{_YEAR_THEN}q(?P<n>[1-4])(?!\d){_ESTIMATE}", _part(3)),
    (rf"{_YEAR_THEN}h(?P<n>[12])(?!\d){_ESTIMATE}", _part(6)),
    (rf"(?<![a-z\d])q(?P<n>[1-4]){_THEN_YEAR}(?!\d)", _part(3)),
    (rf"(?<![a-z\d])(?P<n>[1-4])q{_THEN_YEAR}(?![a-z\d])", _part(3)),
    (rf"(?<![a-z\d])h(?P<n>[12]){_THEN_YEAR}(?![a-z\d])", _part(6)),
    (rf"(?<![a-z\d])(?P<n>[12])h{_THEN_YEAR}(?![a-z\d])", _part(6)),
    (r"\b(?P<n>first|second|third|fourth|1st|2nd|3rd|4th)[ /-]*(?:fiscal )?(?:quarter|qtr)s?\b", _part(3)),
    (r"\bquarters? / (?P<n>first|second|third|fourth|1st|2nd|3rd|4th)$", _part(3)),
    (r"第?(?P<n>[一二三四1-4])季[度报]?", _part(3)),
    (r"\b(?P<n>first|second|1st|2nd)[ -]half\b", _part(6)),
    (r"(?P<n>[上下])半年度?", _part(6)),
    (r"半年[度报]|中报", _says(quarters=2, spans=6)),
]
_LENGTHS: Rules = [
    (
        r"\b(?<!than )(?<!within )(?<!over )(?<!to )(?<!-)"
        rf"(?P<counts>{_COUNT}(?:(?:-| months?)?(?:,| and| or|, and) {_COUNT})*)[ /-]*(?:fiscal )?(?:month|week)s?"
        rf"(?:{_ENDED}| periods?|(?<=-month)|(?= *(?:$|/|to\b)))",
        _spans,
    ),
    (r"止(?P<counts>十二|[一三六九]|\d\d?)个月", _spans),
    (rf"\b(?:four|4) (?:fiscal )?quarters{_ENDED}", _says(spans=12, ended=True)),
    (rf"\b(?:five|5) (?:fiscal )?quarters{_ENDED}", _says(spans=_UNKNOWN_SPAN, ended=True)),
    (rf"\bquarter(?:s|ly)?{_ENDED}|(?:^|/ )quarters?(?= /|$)", _says(spans=3, ended=True)),
    (rf"\bhalf[ -]years?(?:{_ENDED})?", _says(spans=6, ended=True)),
    (rf"\byears?{_ENDED}|\bfull[ -]year\b|^annual(?= /)|\b(?:ltm|ttm)\b|止年度|全年", _says(spans=12, ended=True)),
    (rf"\byear[ -]to[ -]date\b|\bytd\b|\bend(?:ed|ing)(?:{_READ}|$)|止期间", _says(ended=True)),
    (r"年初[至到]本?(?:报告)?期末", _says(ended=True, years_back=0)),
]
_YEARS: Rules = [
    (rf"{_FISCAL}(?:{_ANY_YEAR}[/-](?=\d\d(?!\d)))?(?P<year>{_ANY_YEAR}){_ESTIMATE}", _year),
    (rf"(?P<year>{_YEAR}|(?<!\d)\d\d) ?(?P<fiscal>财年|财政年度)", _year),
    (rf"(?P<year>{_YEAR}) ?年? ?年?[末底]", _with_year(closing=True)),
    (rf"(?<![a-z-])(?<!year )end-(?P<year>{_YEAR})", _with_year(closing=True)),
    (rf"(?P<year>{_YEAR}) ?年? ?年?初", _with_year(opening=True)),
    (rf"(?P<year>{_YEAR}) ?年年?[度报]", _with_year(spans=12)),
    (rf"(?P<year>{_YEAR})(?: ?年)?{_ESTIMATE}", _year),
    (r"(?<![\w.,$])'?(?P<year>[0-3]\d)(?P<estimate>[aef])(?![a-z\d])", _year),
]
_RELATIVE: Rules = [
    (rf"{_LAST_YEAR}同期期?末", _says(years_back=1, closing=True)),
    (rf"(?:{_LAST_YEAR}|上期)[年期]?[末底]", _says(years_back=1, spans=12, quarters=4, closing=True)),
    (rf"(?:{_LAST_YEAR}|上期)[年期]?初", _says(years_back=1, opening=True)),
    (rf"{_LAST_YEAR}同期|上期|\bprior[ -]year (?:period|quarter)|\byear[ -]ago\b", _says(years_back=1)),
    (r"上一?年度|去年", _says(years_back=1, spans=12, quarters=4)),
    (r"上一?年|\b(?:prior|previous|last) (?:fiscal )?year\b", _says(years_back=1)),
    (
        rf"[期年]初|\b(?:beginning|start) {_OF_PERIOD}|\bbeginning of{_READ}"
        r"|\b(?:beginning|opening) (?:\w+ )?balances?|\bbalances?\W+(?:at )?beginning",
        _says(opening=True),
    ),
    (
        rf"[期年]末(?!持有的)|年底|(?<=  )[末底]|\b(?:end|close) {_OF_PERIOD}|\bend of{_READ}"
        r"|\b(?:ending|closing) (?:\w+ )?balances?|\bbalances?\W+(?:at )?end|\b(?:year|period|quarter)[ -]end\b",
        _says(closing=True),
    ),
    (
        r"本?报告期|本期|本年度?|今年|当期(?!损益|所得税)"
        r"|\b(?:current|this) (?:fiscal )?(?:year|period)\b",
        _says(years_back=0),
    ),
    (rf"\bas (?:of|at)\b|(?:^|\bbalances? |/ )at\b|\bat{_READ}|截[至止]", _says(as_of=True)),
    (r"\bfiscal\b|\bfy\b", _says(fiscal=True)),
    (r"\b(?:forecasts?|guidance|outlook|projected(?! benefit)|budget)\b|预测", _says(forecast=True)),
]
# In this order. What a rule has read, no later one sees.
_RULES = [(re.compile(pattern), rule) for pattern, rule in (*_DAYS, *_PARTS_OF_YEARS, *_LENGTHS, *_YEARS, *_RELATIVE)]
# Most labels have nothing of this, and are spared the rules.
_TIMELY = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[a-z]|[qhy] ?'?\d|\d/\d|[年月期季]|预测|截|中报"
    r"|year|period|quarter|qtr|month|week|half|fiscal|\b(?:fy|ytd|ltm|ttm|at|as of|end|ended|ending)\b"
    rf"|beginning|opening|closing|forecast|guidance|outlook|projected|budget|{_MONTH}"
)


def mention_in(text: str) -> Mention:
    return _read(text)[0]


def without_periods(text: str) -> str:
    """The folded text without its words about time."""
    return " ".join(_read(text)[1].split())


def spans_of_periods(folded: str) -> list[tuple[int, int]]:
    """Where a sentence has words about time, piece by piece: "the third quarter" apart from its year."""
    spans: list[tuple[int, int]] = []
    for pattern, _ in _RULES if _TIMELY.search(folded) else ():
        spans += (match.span() for match in pattern.finditer(folded))
        folded = pattern.sub(lambda match: " " * len(match[0]), folded)
    return sorted(spans)


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[Mention, str]:
    rest = fold(text)
    found: list[Mention] = []
    if not _TIMELY.search(rest):
        return Mention(), rest
    if not rest.isascii():
        rest = _CHINESE_DAY.sub(_in_digits, _CHINESE_YEAR.sub(lambda match: match[0].translate(_DIGITS), rest))
    for pattern, rule in _RULES:
        if matches := list(pattern.finditer(rest)):
            found += map(rule, matches)
            rest = pattern.sub("  ", rest)
    return reduce(Mention.__or__, found, Mention()), rest


def _in_digits(match: re.Match[str]) -> str:
    tens, ten, ones = match[0].translate(_DIGITS).rpartition("十")
    return f"{tens or 1}{ones or 0}" if ten else ones
