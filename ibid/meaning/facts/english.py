"""The facts of an English filing, company report, press release or broker report."""

import re
from collections import Counter
from datetime import date, timedelta

from ibid.document import Facts
from ibid.meaning.facts.dates import QUARTER, dates_in, quarter_of
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.names import LEGAL_FORM, without_legal_form
from ibid.text import fold

_FORMS = {
    "10-k": "annual report",
    "20-f": "annual report",
    "40-f": "annual report",
    "10-q": "interim report",
    "8-k": "current report",
    "6-k": "current report",
    "s-1": "prospectus",
}
_KINDS = [
    ("research", r"equity research|price target|target price|analyst certification"),
    ("prospectus", r"\bprospectus\b"),
    ("annual report", r"annual report"),
    ("interim report", r"(?:interim|quarterly|half.year(?:ly)?) (?:financial )?report"),
    (
        "earnings release",
        r"\b(?:reports?|announces?|delivers?)\b.{0,90}\b(?:results?|earnings|quarter)|(?:quarter"
        r"|full.year).{0,20} results",
    ),
]
_WORDS = r"(?:[A-Z0-9][\w&.'’-]* ){0,4}(?:& )?[A-Z0-9][\w&.'’-]*"
_COMPANY = re.compile(rf"({_WORDS},? (?:& )?(?=[A-Zp]){LEGAL_FORM}\b(?:,? {LEGAL_FORM}\b)?\.?)")
_LISTED = re.compile(
    rf"({_WORDS}(?:,? {LEGAL_FORM}\.?)?) ?[(\[](?:NYSE|NASDAQ|Nasdaq|LSE|ASX|TSX)\w* ?: ?([A-Z.]{{1,6}})"
)
_ANNOUNCES = re.compile(rf"^({_WORDS}?) (?i:reports|announces|delivers)\b", re.MULTILINE)
_SYMBOL = re.compile(
    r"(?:symbol|ticker)(?: of| is)?:? [“\"(]?([A-Z]{1,5})\b|\b([A-Z]{1,5})[ |\n]+(?:The )?(?:New York Stock"
    r"|NASDAQ|Nasdaq)"
)
_NOT_NAMES = {
    "the",
    "new",
    "form",
    "annual",
    "united",
    "general",
    "american",
    "first",
    "national",
    "international",
    "global",
    "none",
    "llc",
    "nyse",
}


def english_facts(front: Front) -> Facts:
    text = fold(front.text)
    form = re.search(rf"\bform ({'|'.join(_FORMS)})\b", text) if "securities and exchange commission" in text else None
    kind = (
        _FORMS[form[1]]
        if form
        else next((name for name, pattern in _KINDS if re.search(pattern, fold(front.cover))), "")
    )
    organisation = _organisation(front, known_kind=bool(kind), filing=bool(form))
    symbols = [match[2] for match in _LISTED.finditer(front.text)][:1]
    symbols += [
        a or b
        for a, b in _SYMBOL.findall(front.everything if form else front.text)
        if len(a or b) > 1 and (a or b).lower() not in _NOT_NAMES
    ][:1]
    facts: Facts = {
        "kind": kind,
        "organisation": organisation,
        "aliases": _aliases(organisation, front),
        "ticker": symbols if organisation else [],
    }
    if form:
        facts["title"] = f"{organisation} Form {form[1].upper()}".strip()
    return facts | _period(front, kind)


def _organisation(front: Front, *, known_kind: bool, filing: bool) -> str:
    marker = re.search(r"(?i)\(?exact name of (?:the )?registrant", front.text)
    if marker or filing:
        # A cover is a form whose lines come in any order, so the name is the candidate that the document uses most.
        lines = [
            re.sub(r"(?i).*file (?:number|no\.?):? ?[\d -]*", "", line).strip(" _|")
            for line in front.text[: marker.start() if marker else 0].split("\n")
        ]
        named = [
            line
            for line in lines + front.cover.split("\n")
            if len(line) < 70 and "exchange" not in line.lower() and without_legal_form(line) not in (line, "")
        ]
        whole = fold(front.everything)
        named += [line for line in lines if len(line) < 70 and any(map(str.isalpha, line))][-1:]
        if named:
            return max(
                named,
                key=lambda line: (
                    whole.count(fold(without_legal_form(line) or line)) * (1 + 9 * (without_legal_form(line) != line))
                ),
            )
    found = _LISTED.search(front.text) or _ANNOUNCES.search(front.cover)
    if found and known_kind:
        return found[1]
    names = Counter(
        name
        for name in _COMPANY.findall(front.text if known_kind else front.title)
        if without_legal_form(name).lower() not in _NOT_NAMES
    )
    return names.most_common(1)[0][0] if names else ""


def _aliases(organisation: str, front: Front) -> list[str]:
    core = without_legal_form(organisation)
    words = core.split()
    aliases = [core]
    # The first word stands for the company if the document uses it so, and not as a word.
    if len(words) > 1 and len(words[0]) > 2 and words[0].lower() not in _NOT_NAMES:
        first = re.escape(words[0])
        alone = len(re.findall(rf"\b(?=[A-Z])(?i:{first})\b(?!\W*(?i:{re.escape(words[1][:3])}))", front.everything))
        if alone > 3 + 3 * len(re.findall(rf"\b{first.lower()}\b(?!\.\w)", front.everything)):
            aliases.append(words[0])
    initials = "".join(word[0] for word in words if word.lower() not in ("of", "and", "the")).upper()
    return aliases + [initials] * (len(initials) >= 3 and initials.replace("&", "").isalpha())


def _period(front: Front, kind: str) -> Facts:
    text = fold(front.text)
    if kind in ("current report", "research", "prospectus"):
        dates = dates_in(text.partition("date of report")[2][:200]) or dates_in(fold(front.cover))
        return {"date": dates[0], "year": dates[0][:4] if kind == "current report" else ""} if dates else {}
    if kind == "earnings release":
        lead = fold(front.cover)[:600]
        year, quarter = (
            re.search(r"(?<!\d)20\d\d(?!\d)", re.sub(r"[a-z]+\.? \d\d?, 20\d\d", "", lead)),
            QUARTER.search(lead[:250]),
        )
        return {"year": year[0], "quarter": str(quarter_of(quarter)) if quarter else "4"} if year else {}
    ended = re.search(r"(?:year|period|quarter|months) ended:? ?(.{6,30})", text)
    if not kind or not ended or not (dates := dates_in(ended[1])):
        named = re.search(
            r"((?:19|20)\d\d) (?:annual|interim) report|(?:annual|interim) report(?: and accounts"
            r"| for)?\W{1,3}((?:19|20)\d\d)",
            text,
        )
        return {"year": named[1] or named[2]} if named else {}
    whole = fold(front.everything)
    quarters = 4
    if kind == "interim report":
        six, nine = (
            len(re.findall(rf"(?:{words}) ended", whole))
            for words in ("six months|2[46] weeks|twenty-six weeks", "nine months|3[69] weeks|thirty-nine weeks")
        )
        quarters = 1 if max(six, nine) < 3 else 2 if six > nine else 3
    year_end = date.fromisoformat(dates[0]) + timedelta(days=91 * (4 - quarters) - 10)
    # A year that ends in January or February is named after either of the two that it lies in.
    mentions = [len(re.findall(rf"fiscal (?:year )?{year}", whole)) for year in (year_end.year, year_end.year - 1)]
    earlier = year_end.month <= 2 and mentions[0] <= 0.5 * mentions[1]
    return {"year": str(year_end.year - earlier), "quarter": str(quarters) if quarters < 4 else "", "date": dates[0]}
