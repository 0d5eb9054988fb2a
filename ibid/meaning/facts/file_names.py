"""What a file's name suggests, where its pages leave something open."""

import re

from ibid.document import Facts, listed
from ibid.meaning.facts.kinds import Kinds, without_forms
from ibid.meaning.facts.standards import standard_numbered, standards_in
from ibid.meaning.facts.times import first_day, period_label
from ibid.meaning.periods import mention_in
from ibid.text import fold, squeeze

LAST_YEAR = 2039  # a higher number in a name is a model's or a serial number
LONGEST_TICKER = 4  # letters, nearly always
NAME_LENGTHS = range(2, 31)  # characters
_YEAR = r"(?:(?<![a-z\d])|(?<=[a-z]{2}))(?:19|20)\d\d(?![\d]|\.\d{3}|[a-gi-pr-z])"
_NO_NAME = re.compile(
    r"(?i)reports?|documents?|doc|files?|scan|final|draft|copy|fy|q|form|dated|notes?|minutes|budget|results?|img|报告|文件|扫描"
)


def file_name_facts(name: str, read: Facts, kinds: Kinds) -> Facts:
    """`read` is what the pages say."""
    stem = name.rpartition(".")[0] or name
    folded = fold(stem)
    if read.get("kind") == "standard":
        return {}
    if "kind" not in read and (numbers := standards_in(folded)) and folded.startswith(numbers[0][0]):
        return standard_numbered(numbers[0][1])
    words = folded.replace("_", " ")
    named = kinds.printed_in(words)
    # 10K is a distance too, and S1 a season: a form's number needs a year beside it.
    named = [one for one in named if not one.form or (re.search(_YEAR, words) and one.form[0].isdigit())]
    # An opinion on a report is named after that report too.
    kind = str(read.get("kind") or (named[-1].kind if named else ""))
    code = re.match(r"\d{6}(?=[_ -]?[\u4e00-\u9fff])", stem)
    times = _times(without_forms(words, named), kinds.covers(kind), is_known=bool(kind or code))
    if "year" in read and times.get("year") != read["year"]:
        times = {}
    lead = _lead(stem, words[: named[0].start] if named else words)
    is_whose = kind or code or ("year" in times and fold(lead) in fold(str(read.get("title", ""))))
    publishers = re.findall(r"^[【\[](\w{2,8})[】\]]", stem) or re.findall(r"研报[_ -]([^\W\d_]{2,8})", stem)
    return times | {
        "kind": kind,
        "publisher": publishers if kind == "research" else [],
        "aliases": [lead] if is_whose and not _is_a_topic(lead, read) else [],
        "ticker": [code[0]] if code else [],
    }


def _is_a_topic(lead: str, read: Facts) -> bool:
    """A word in small letters that is no part of the name on the pages, as in retail-2024.pdf."""
    names = squeeze(" ".join(listed(read, "organisation", "aliases", "ticker")))
    return bool(names) and lead.islower() and len(lead) > LONGEST_TICKER and squeeze(lead) not in names


def _times(words: str, covers: str | None, *, is_known: bool) -> Facts:
    day = first_day(words)
    undated = re.sub(r"(?:19|20)\d\d ?[年./-] ?\d\d? ?[月./-] ?\d\d?", " ", words) if day else words
    said = mention_in(undated)
    is_fiscal = said.fiscal or bool(said.quarters)
    years = said.years if is_fiscal else {int(year) for year in re.findall(_YEAR, undated)}
    if day and (covers == "date" or not (covers or is_fiscal)):
        return {"date": day.isoformat(), "year": str(day.year)}
    if covers == "date" and (is_fiscal or said.spans):
        return {}  # that period is of the results which it discusses
    # Without a kind, a number in the middle of a name may be anything.
    dates_it = is_known or is_fiscal or re.search(rf"^{_YEAR}|{_YEAR}(?:\W*$|年)", undated)
    if not dates_it or len(years) != 1 or min(years) > LAST_YEAR:
        return {}
    year, quarter = str(min(years)), str(min(said.quarters)) if len(said.quarters) == 1 and covers != "year" else ""
    return {"year": year, "quarter": quarter, "period": period_label(year, quarter) if is_fiscal and not covers else ""}


def _lead(stem: str, before_kind: str) -> str:
    """What stands before the year or the kind is whose report it is."""
    lead = re.split(r"(?i)(?<!\d)(?:fy)?(?:19|20)\d\d(?!\d)|fy ?\d\d", stem[: len(before_kind)])[0]
    lead = " ".join(re.split(r"[_\s-]+", re.sub(r"^\d{6}(?!\d)", "", lead))).strip()
    is_name = len(lead) in NAME_LENGTHS and re.fullmatch(r"[\w& ]+", lead) and any(map(str.isalpha, lead))
    has_end = len(before_kind) < len(stem) or re.search(r"(?i)\d{4}|fy ?\d\d", stem)
    return lead if is_name and has_end and not _NO_NAME.fullmatch(lead) else ""
