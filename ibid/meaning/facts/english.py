"""Whose an English filing, company report, press release or broker report is."""

import re
from collections import Counter

from ibid.document import Facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.names import LEGAL_FORM, name_key, without_legal_form
from ibid.meaning.facts.titles import Title

MAX_NAME = 70  # characters
LINES_ABOVE_LABEL = 3  # among which the name stands, where a logo or a rule comes between
MIN_USES = 2  # of a name in its document, for it to be more than a word on the cover

_WORDS = r"(?:[A-Z0-9][\w&.'’-]*(?<!\d\.) (?:& |of )?){0,4}[A-Z0-9][\w&.'’-]*"
_ENDING = rf",? (?:& )?(?=[A-Zp]){LEGAL_FORM}\b(?:,? (?=[A-Zp]){LEGAL_FORM}\b)?\.?"
_COMPANY = re.compile(rf"(?<![\w&.'’-])({_WORDS}{_ENDING})")
_LISTED = re.compile(
    rf"({_WORDS}(?:,? {LEGAL_FORM}\.?)?) ?[(\[](?:NYSE|NASDAQ|Nasdaq|LSE|ASX|TSX)\w* ?: ?([A-Z.]{{1,6}})"
)
_WITH_TICKER = re.compile(rf"({_WORDS}(?:{_ENDING})?) \(([A-Z]{{1,5}}|\d{{3,6}})[. ][A-Z]{{1,2}}\)")
_WITH_SYMBOL = re.compile(
    rf"^({_WORDS}{_ENDING}) \(([A-Z]{{2,5}})\)"
)  # without a legal form, it may be an abbreviation
_BROKER = re.compile(
    rf"(?!Equity|Global|Debt|Fixed){_WORDS} (?:Securities|Capital Markets|Brokerage|& Co\.)(?:{_ENDING})?"
)
_STOCK_CODE = re.compile(r"(?i)\bstock code ?: ?(\d{3,6})\b")
_ANNOUNCES = re.compile(rf"^({_WORDS}?(?:{_ENDING})?) (?i:reports|announces|delivers|posts)\b", re.MULTILINE)
_SYMBOL = re.compile(
    r"(?:symbol|ticker)(?: of| is)?:? [“\"(]?([A-Z]{1,5})\b|\b([A-Z]{1,5})[ |\n]+(?:The )?(?:New York Stock"
    r"|NASDAQ|Nasdaq)"
)
_NAME_LABEL = re.compile(r"(?i)\(?exact name of (?:the )?registrant")
_FILE_NUMBER = re.compile(r"(?i).*file (?:number|no\.?):? ?[\d -]*")
_PRINTED_ON_THE_FORM = re.compile(
    r"(?i)\b(?:growth|reporting|shell) company|\bfiler\b|exchange|commission|registrant|transition|pursuant|employer"
    r"|jurisdiction|(?:state|place) of|mark one|check mark|\bended\b|\bdate of\b|^form\b|washington, d|stock market"
)
_GLYPHS = re.compile(r"^(?:[\W_]|[xoþý]\b)+|[^\w.)]+$|_+|[®™©]|[\ue000-\uf8ff]")
_LOOSE_ENDING = re.compile(r"(?i)\b(?:group|holdings?)$")
_NOT_NAMES = {
    "the", "new", "form", "annual", "united", "general", "american", "first", "national", "international", "global",
    "none", "llc", "nyse", "our", "this", "parent", "holding",
}  # fmt: skip


def english_facts(front: Front, title: Title) -> Facts:
    if title.form:
        printed = _registrant(front)
    elif title.kind == "research":
        printed = _covered(front)
    else:
        printed = _subject(front) if title.kind else _in_title(front)
    organisation = _as_in_prose(printed, front) if printed else ""
    facts: Facts = {"title": f"{organisation} Form {title.form}".strip() if title.form else ""}
    if title.kind == "research":
        facts["publisher"] = _broker(front, organisation)
    if not organisation:
        return facts
    listed = [symbol for name, symbol in _LISTED.findall(front.text) if _is_same(name, organisation)]
    listed += [symbol for name, symbol in _tickers_in_title(front) if _is_same(name, organisation)]
    listed += _STOCK_CODE.findall(front.cover)
    symbols = (a or b for a, b in _SYMBOL.findall(front.everything if title.form else front.text))
    stated = [symbol for symbol in symbols if len(symbol) > 1 and symbol.lower() not in _NOT_NAMES]
    return facts | {
        "organisation": organisation,
        "aliases": _aliases(organisation, front),
        "ticker": listed[:1] + stated[:1],
    }


def _is_same(name: str, other: str) -> bool:
    return name_key(other) in name_key(name) or name_key(name) in name_key(other)


def _has_legal_form(name: str) -> bool:
    return without_legal_form(name).lower() not in (re.sub(r"(?i)^the ", "", name).lower(), "", *_NOT_NAMES)


def _uses(name: str, front: Front) -> int:
    return front.squeezed.count(name_key(name))


def _registrant(front: Front) -> str:
    """The name stands above its label. Where a cover has none, or its lines are out of order, it is the company that
    the document names most."""

    def candidates(text: str) -> list[str]:
        pieces = (_FILE_NUMBER.sub("", piece) for piece in re.split(r"[\n|]", text))
        names = (_with_initials_joined(" ".join(_GLYPHS.sub(" ", piece).split())) for piece in pieces)
        return [
            name
            for name in names
            if len(name) < MAX_NAME and re.search(r"[A-Z]", name) and not _PRINTED_ON_THE_FORM.search(name)
        ]

    label = _NAME_LABEL.search(front.text)
    above = candidates(front.text[: label.start()])[::-1][:LINES_ABOVE_LABEL] if label else []
    if above and _has_legal_form(above[0]):
        return above[0]
    companies = [name for name in above + candidates(front.cover) if _has_legal_form(name)]
    unincorporated = [name for name in above[:1] if len(name_key(name)) > 1 and _uses(name, front) >= MIN_USES]
    return max(companies or unincorporated, key=lambda name: _uses(name, front), default="")


def _with_initials_joined(name: str) -> str:
    """In small capitals, each word's larger initial comes apart from it."""
    joined, count = re.subn(r"\b([A-Z]) (?=[A-Z]{2})", r"\1", name)
    return joined if count > 1 else name


def _subject(front: Front) -> str:
    """Of a document of a known kind. Auditors and banks are named in it too, but less than whose it is."""
    if found := _ANNOUNCES.search(front.cover) or _LISTED.search(front.cover):
        return found[1]
    named = [name for name, _ in _LISTED.findall(front.text)][:1] or _COMPANY.findall(front.text)
    names = [name for name in dict.fromkeys(named) if name_key(name) not in _NOT_NAMES]
    own = [
        name
        for name in names
        if name in front.cover_lines or front.title.startswith(name) or _uses(name, front) >= MIN_USES
    ]
    return max(own, key=lambda name: _uses(name, front), default="")


def _covered(front: Front) -> str:
    """The company that a broker's report names most is the broker, so only its title or one listed company counts."""
    listed = {name for name, _ in _LISTED.findall(front.cover)}
    return listed.pop() if len(listed) == 1 else next((name for name, _ in _tickers_in_title(front)), "")


def _broker(front: Front, covered: str) -> str:
    """The one firm of that trade whose name is a line of the cover, or a part of one between bars or dashes."""
    parts = (part.strip() for line in front.cover_lines for part in re.split(r"[|·•—–]| - ", line))
    names = {part for part in parts if _BROKER.fullmatch(part) and not (covered and _is_same(part, covered))}
    return names.pop() if len(names) == 1 else ""


def _tickers_in_title(front: Front) -> list[tuple[str, str]]:
    return _WITH_TICKER.findall(front.title) or _WITH_SYMBOL.findall(front.title)


def _in_title(front: Front) -> str:
    """Of any other document, only a company that opens its title, with a legal form that is no common word."""
    found = _COMPANY.match(front.title)
    is_sure = found and re.search(r"(?i)\b(?:inc|incorporated|corp|corporation|ltd|plc|llc)\.?$", found[1])
    return found[1] if found and is_sure else ""


def _as_in_prose(printed: str, front: Front) -> str:
    """A cover sets the name in capitals, spaces it out or loses its initial to a logo, and a headline leaves out its
    legal form. The text has it whole, and in the same way in all of a company's documents."""
    printed = re.sub(r" (?=[.,])", "", printed)
    letters = r"[ ,.]{0,3}".join(map(re.escape, re.sub(r"[ ,.]", "", printed)))
    ending = "" if _has_legal_form(printed) else f"(?-i:{_ENDING})"
    found = Counter(re.findall(rf"(?i)\b[a-z]?{letters}{ending}\b", front.everything))
    # "The Acme Group" is a way to speak of it, and "Acme Holdings" may be a subsidiary.
    spellings = [name for name, _ in found.most_common() if not (ending and _LOOSE_ENDING.search(name))]
    usual = [name for name in spellings if not name.isupper() and not name.islower()]
    name = next(iter(usual or spellings), printed)
    name = re.sub(r"^the ", "The ", re.sub(r" (?=[.,])", "", name))
    return re.sub(r"(?i)\b(?:inc|corp|co|ltd|\w\.\w)$", r"\g<0>.", name)


def _aliases(organisation: str, front: Front) -> list[str]:
    core = without_legal_form(organisation)
    words = core.split()
    aliases = [core]
    # The first word stands for the company if the document uses it so, and not as a word.
    if len(words) > 1 and len(words[0]) > 2 and words[0].lower() not in _NOT_NAMES:
        first = re.escape(words[0])
        alone = len(re.findall(rf"\b(?=[A-Z])(?i:{first})\b(?!\W*(?i:{re.escape(words[1][:3])}))", front.everything))
        if alone > 3 + 3 * len(re.findall(rf"\b{re.escape(words[0].lower())}\b(?!\.\w)", front.everything)):
            aliases.append(words[0])
    initials = "".join(word[0] for word in words if word.lower() not in ("of", "and", "the")).upper()
    return aliases + [initials] * (len(initials) >= 3 and initials.replace("&", "").isalpha())
