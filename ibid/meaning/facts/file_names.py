"""What a file's name suggests."""

import re

from ibid.document import Facts
from ibid.meaning.facts.dates import QUARTER, dates_in, quarter_of
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.standards import standards_in
from ibid.text import fold

_KINDS = {
    "annual report": r"10-?k|20-?f|annual|(?<!半)年报|(?<!半)年度报告",
    "interim report": r"10-?q|interim|季报(?!点评)|季度报告|半年报|半年度报告",
    "current report": r"(?<![a-z\d])8-?k",
    "earnings release": r"earnings",
    "prospectus": r"prospectus|招股",
    "research": r"研报|研究报告|点评",
}
_NO_NAME = re.compile(
    r"(?i)reports?|documents?|doc|files?|scan|final|draft|copy|fy|q|form|dated|notes?|minutes|budget|results?|img|报告|文件|扫描"
)


def file_name_facts(name: str, front: Front) -> Facts:
    stem = name.rpartition(".")[0] or name
    folded = fold(stem)
    if (numbers := standards_in(folded)) and folded.startswith(numbers[0][0]):
        return {"kind": "standard", "standard": numbers[0][1]}
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, folded)), "")
    year, quarter = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", folded), QUARTER.search(folded)
    facts: Facts = {"kind": kind, "date": next(iter(dates_in(folded)), "")}
    if year and kind != "research":
        facts |= {"year": year[0], "quarter": str(quarter_of(quarter)) if quarter else ""}
    publishers = re.findall(r"^[【\[](\w{2,8})[】\]]", stem) or re.findall(r"研报[_ -]([^\W\d_]{2,8})", stem)
    # What stands before the year or the kind is whose report it is.
    lead = re.split(
        rf"(?i)(?<!\d)(?:fy)?(?:19|20)\d\d(?!\d)|{'|'.join(_KINDS.values())}", re.sub(r"^\d{6}(?!\d)", "", stem)
    )[0]
    lead = " ".join(re.split(r"[_\s-]+", lead)).strip()
    is_name = (
        2 <= len(lead) <= 30
        and re.fullmatch(r"[\w& ]+", lead)
        and any(map(str.isalpha, lead))
        and not _NO_NAME.fullmatch(lead)
    )
    code = re.match(r"\d{6}(?=[_ -]?[\u4e00-\u9fff])", stem)
    filed = bool(kind or code) or (bool(year) and fold(lead) in fold(front.cover))
    return facts | {
        "publisher": publishers,
        "aliases": [lead] if is_name and filed else [],
        "ticker": [code[0]] if code else [],
    }
