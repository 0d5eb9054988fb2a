"""The numbers of standards."""

import re

from ibid.document import Facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.times import first_day
from ibid.text import fold

_BODIES = "gb|gjb|iso|iec|ieee|en|bs|din|jis|ansi|astm|rfc|jjg|jjf|jgj|iso/iec|iso/ts|nist sp"
_NUMBER = re.compile(
    rf"(?<![a-z0-9])(?P<body>(?:[a-z]{{2}}|db ?\d\d) ?/ ?[tz]|[tq]/[a-z]{{2,8}}|(?:{_BODIES}|gm|dl|yd|jr|nb)[tz]?)[ _]?"
    r"(?P<number>\d{1,6}(?:(?:\. ?|-)\d{1,3}(?!\d))*)(?: ?[-:_一] ?(?P<year>(?:19|20)\d\d))?(?!\d)"
)
_IMPRINT = re.compile(r"(?:标准|发布|实施|委员会|局)$|^[IC]CS|备案号|^[A-Z]{1,3}\d*$")
_IS_STANDARD = re.compile(
    r"(?:国家|行业|地方|团体|企业)标准|\bics ?\d|international standard|request for comments"
    r"|\bstandard\b.{0,40}\bedition"
)


def standards_in(folded: str) -> list[tuple[str, str]]:
    """Each number as the text has it, and as it is properly written."""
    found = []
    for match in _NUMBER.finditer(folded):
        body = re.sub(
            r"^(GB|GM|DL|YD|JR|NB)([TZ])$", r"\1/\2", match["body"].upper().replace(" /", "/").replace("/ ", "/")
        )
        joint = ":" if body.startswith(("ISO", "IEC", "EN", "BS")) else "-"
        found.append(
            (match[0], f"{body} {match['number'].replace(' ', '')}" + (joint + match["year"] if match["year"] else ""))
        )
    return found


def standard_spans(folded: str) -> list[tuple[int, int]]:
    """Where those numbers stand."""
    return [match.span() for match in _NUMBER.finditer(folded)]


def edition_of(standard: str) -> tuple[str, int | None]:
    """What all editions have in common, and this one's year. People often leave out the /T."""
    match = _NUMBER.search(fold(standard))
    if not match:
        return "", None
    body = re.sub(r"(?<=^..)[tz]$", "", re.sub("[ /]", "", match["body"]))
    return f"{body} {match['number'].replace(' ', '')}", int(match["year"]) if match["year"] else None


def standard_numbered(number: str) -> Facts:
    return {"kind": "standard", "standard": number, "year": str(edition_of(number)[1] or "")}


def standard_facts(front: Front) -> Facts:
    cover = fold(front.cover)
    numbers = standards_in(cover)
    leads = numbers and any(fold(line) == numbers[0][0] for line in front.lines[:6])
    if not numbers or not (leads or _IS_STANDARD.search(cover) or _IS_STANDARD.search(cover.replace(" ", ""))):
        return {}
    replaced = [
        name for printed, name in numbers if re.search(rf"(?:代替|replaces|supersedes) ?{re.escape(printed)}", cover)
    ]
    own = next((name for _, name in numbers if name not in replaced), numbers[0][1])
    named = [
        line
        for line in front.cover.split("\n")
        if not standards_in(fold(line)) and not _IMPRINT.search(line.replace(" ", ""))
    ]
    issued = next(filter(None, map(first_day, map(fold, front.cover_lines))), None)
    return standard_numbered(own) | {
        "supersedes": replaced,
        "date": issued.isoformat() if issued else "",
        "title": " ".join(named)[:160],
    }
