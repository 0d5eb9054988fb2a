"""Dates and quarters as reports and questions write them. All patterns are over folded text."""

import re
from datetime import date

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    rf"(?<!\d)(?P<y1>(?:19|20)\d\d) ?[年./-] ?(?P<m1>\d\d?) ?[月./-] ?(?P<d1>\d\d?)(?!\d)"
    rf"|\b(?P<m2>{_MONTH}) ?(?P<d2>\d\d?)(?:st|nd|rd|th)? ?,? ?(?P<y2>(?:19|20)\d\d)"
    rf"|(?<!\d)(?P<d3>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<m3>{_MONTH}),? (?P<y3>(?:19|20)\d\d)"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "一": 1, "二": 2, "三": 3, "四": 4}
QUARTER = re.compile(
    r"(?<![a-z])q([1-4])(?!\d)|(?<![\da-z])([1-4])q(?![a-z])|(first|second|third|fourth)[ -]quarter"
    r"|([一二三四1-4])季[度报]|(上半年|半年[度报]|中报|\bh1\b|first half)"
)


def dates_in(folded: str) -> list[str]:
    """As YYYY-MM-DD, in the order of the text."""
    found = []
    for match in _DATE.finditer(folded):
        year, month, day = (next(filter(None, (match[f"{part}{n}"] for n in "123"))) for part in "ymd")
        try:
            found.append(
                date(int(year), int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, int(day)).isoformat()
            )
        except ValueError:
            continue
    return found


def quarter_of(match: re.Match[str]) -> int:
    said = next(filter(None, match.groups()))
    return int(said) if said.isdigit() else _ORDINALS.get(said, 2)
