"""The numbers that headings start with."""

import re
from dataclasses import dataclass
from enum import IntEnum


class Rank(IntEnum):
    """From the outermost kind of number to the innermost, as they usually nest."""

    EXHIBIT = 0  # a document of its own, filed with another
    PART = 1
    CHAPTER = 2
    ITEM = 3
    ARTICLE = 4
    DIVISION = 5
    NOTE = 6
    SUBDIVISION = 7
    CLAUSE = 8
    SUBCLAUSE = 9
    POINT = 10


FIRST_LETTER = 1001  # the value of A, so that A.3 is not 1.3

_CHINESE = "[一二三四五六七八九十百千零〇]+"
_DIGIT = {character: value for value, character in enumerate("零一二三四五六七八九")}
_POWER = {"十": 10, "百": 100, "千": 1000}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_NAMES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_NAMED = {name: value for value, name in enumerate(_NAMES.split(), 1)} | {"premier": 1}
_ORDINAL = rf"(?:\d+|[IVXL]+|(?i:{'|'.join(_NAMED)}))\b"
# 13, 4.01, 5a, 1er and IV; not 16(a), which is cited and never set as a heading.
_PROVISION = rf"(?:\d+(?:[.-]\d+)*(?:er|\.?[º°]|[a-zA-Z]|\s(?:bis|ter))?(?![\w(]|[.,-]\d)|(?!\d){_ORDINAL})"

_SCHEMES = [
    (
        "part",
        Rank.PART,
        rf"第\s*(?P<n>{_CHINESE}|\d+)\s*(?:篇|编|編|部分)"
        rf"|(?:(?i:part|teil|partie|parte|titre|título|titolo)|TITLE|Title(?= [IVX]+$))\s+(?P<m>{_ORDINAL})\.?",
    ),
    (
        "chapter",
        Rank.CHAPTER,
        rf"第\s*(?P<n>{_CHINESE}|\d+)\s*章|(?i:chapter|kapitel|chapitre|capítulo|capo)\s+(?P<m>{_ORDINAL})\.?",
    ),
    (
        "annex",
        Rank.CHAPTER,
        r"(?:附\s*[录件]\s*|(?i:annex|appendix)\s+)"
        r"(?P<n>[IVX]{2,}\b|[A-Z](?![a-zA-Z.])|\d+|[一二三四五六七八九十]+)",
    ),
    ("exhibit", Rank.EXHIBIT, r"(?i:exhibit)\s+(?P<n>\d+(?:\.\d+)*)$"),
    ("schedule", Rank.CHAPTER, r"(?i:schedule|exhibit(?=\s+\D))\s+(?P<n>[IVX]+|[A-Z]|\d{1,2})(?![\w(]|[.-]\w)"),
    (
        "item",
        Rank.ITEM,
        rf"第\s*(?P<n>{_CHINESE}|\d+)\s*[节節]|(?i:item|abschnitt)\s+(?P<m>\d+(?:\.\d\d)?[A-C]?)\b\.?",
    ),
    (
        "article",
        Rank.ARTICLE,
        rf"[第제]\s*(?P<n>{_CHINESE}|\d+)\s*[条條조](?:[之の][一二三四五六七八九十]\b)?"
        rf"|(?i:article|artikel|artículo|articolo|artigo|статья|art\b\.?)\s*(?P<m>{_PROVISION})\.?",
    ),
    ("section", Rank.ARTICLE, rf"(?:§|(?i:section|sec\.|clause))\s*(?P<n>{_PROVISION})\.?"),
    ("han", Rank.DIVISION, rf"(?P<n>{_CHINESE})\s*[、．.]"),
    ("roman", Rank.DIVISION, r"(?P<n>[IVX]+)\.(?=\s+[A-Z](?!\.))"),
    (
        "note",
        Rank.NOTE,
        r"(?i:note)\s+(?P<n>\d+|[A-Z](?=\s*[.:–—-]))\s*(?:[.:–—-](?!\d)|$|(?=[A-Z]))"
        rf"|(?:附[注註]|注释)\s*(?P<m>\d+|{_CHINESE})(?![\d(（]|[.、]\s*[\d(（])\s*[、．.:：–—-]?",
    ),
    ("(han)", Rank.SUBDIVISION, rf"[(（]\s*(?P<n>{_CHINESE})\s*[)）][、.]?"),
    (
        "dotted",
        Rank.CLAUSE,
        r"(?P<n>(?:\d{1,2}|[A-Z])(?: ?\. ?\d{1,2}){1,5})(?![\d%,.]\d|[\d%]|\s*[%亿万元倍年个千百])[.、]?",
    ),
    ("1、", Rank.CLAUSE, r"(?P<n>\d{1,3})\s*[、．.](?!\d)"),
    ("1", Rank.CLAUSE, r"(?P<n>\d{1,2})(?=\s+[^\d\s年月日个亿万元%]|[\u4e00-\u9fff](?<![年月日个亿万元号名家次项]))"),
    ("(1)", Rank.SUBCLAUSE, r"[(（]\s*(?P<n>\d{1,2})\s*[)）][、.．]?"),
    ("1)", Rank.POINT, r"(?P<n>\d{1,2})[)）]"),
    ("(a)", Rank.POINT, r"[(（]?(?P<n>[a-z])[)）]"),
]
_PATTERNS = [(scheme, rank, re.compile(pattern)) for scheme, rank, pattern in _SCHEMES]
_BULLET = re.compile(r"[•●◼■□◆◇▪▫○⚫➢►▶✓·*–-]\s|[•●◼■◆▪⚫➢①-⑳]|o (?=[A-Z])")

# What follows a number that a sentence cites: "Article 5 of", "§ 5 Abs. 2", "第五条规定的".
_CITING = re.compile(
    r"[,，;；、。)）”]|(?:OF|AND|OR)\b|\(\w{1,3}\)[ ,]+[a-z]"
    r"|(?:Abs|Absatz|Satz|Nr|Nummer)\b\.? ?\d|[A-Z]\w*(?:GB?|[OV]) [a-z].*\.$"  # the last is a German law's short name
)
_CITING_A_DIVISION = ("的", "中", "给", "描", "规定")
_CITING_AN_ARTICLE = re.compile(r"的|之?[规约]定[的，,]?|第.{1,4}[款项]|所[称列述指规]|[和及与至或]第|中[的所]")


@dataclass(frozen=True, slots=True)
class Number:
    scheme: str
    rank: Rank
    path: tuple[int, ...]  # 5.2.1 is (5, 2, 1)
    label: str
    rest: str  # the text after it

    @property
    def is_major(self) -> bool:
        """Parts, chapters and items, which no mere font outranks."""
        return self.rank <= Rank.ITEM

    @property
    def is_cited(self) -> bool:
        """Whether a sentence goes on from it, so that it refers to a section and starts none."""
        if self.rest[:1].islower() or _CITING.match(self.rest):
            return True
        if self.scheme == "article":
            return bool(_CITING_AN_ARTICLE.match(self.rest))
        return self.rest.startswith(_CITING_A_DIVISION)


def number_of(text: str) -> Number | None:
    for scheme, rank, pattern in _PATTERNS:
        if match := pattern.match(text):
            printed = (match["n"] or match["m"]).replace(" ", "")
            has_levels = scheme in ("dotted", "exhibit") or rank == Rank.ARTICLE
            parts = re.split(r"[.-](?=\d)", printed) if has_levels else [printed]
            label = printed if scheme in ("dotted", "1", "1、") else match[0].strip(" .:：、．–—-")
            label = re.sub(r"(?<=[^\x00-\x7f])\s+(?=[^\x00-\x7f])", "", label)
            return Number(scheme, rank, tuple(map(_value, parts)), label, text[match.end() :].strip())
    return None


def is_bulleted(text: str) -> bool:
    return bool(_BULLET.match(text)) or text.startswith("——")


def is_list_item(text: str) -> bool:
    number = number_of(text)
    return is_bulleted(text) or (number is not None and number.scheme in ("1、", "(1)", "1)", "(a)"))


def _value(printed: str) -> int:
    if digits := re.match(r"\d{1,9}", printed):
        return int(digits[0])
    if printed.lower() in _NAMED:
        return _NAMED[printed.lower()]
    if printed != "L" and re.fullmatch("[IVXL]+", printed):
        values = [_ROMAN[letter] for letter in printed]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    if printed.isascii():
        return ord(printed.upper()) - ord("A") + (FIRST_LETTER if printed.isupper() else 1)
    total = digit = 0
    for character in printed:
        if character in _POWER:
            total, digit = total + (digit or 1) * _POWER[character], 0
        else:
            digit = _DIGIT.get(character, 0)
    return total + digit
