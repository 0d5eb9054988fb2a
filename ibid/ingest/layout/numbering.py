"""The numbers that headings start with."""

import re
from dataclasses import dataclass

_CHINESE = "[一二三四五六七八九十百零〇]+"
_DIGIT = {character: value for value, character in enumerate("零一二三四五六七八九")}
_ROMAN = {"i": 1, "v": 5, "x": 10}

# From the outermost scheme to the innermost, as they usually nest.
_SCHEMES = [
    ("part", 0, rf"第\s*(?P<n>{_CHINESE}|\d+)\s*(?:篇|部分)|(?i:part)\s+(?P<m>[IVX]+|\d+)\b\.?"),
    ("chapter", 1, rf"第\s*(?P<n>{_CHINESE}|\d+)\s*章|(?i:chapter)\s+(?P<m>\d+)\b\.?"),
    ("annex", 1, r"(?:附\s*[录件]\s*|(?i:annex|appendix)\s+)(?P<n>[A-Z](?![a-zA-Z.])|\d+|[一二三四五六七八九十]+)"),
    ("item", 2, rf"第\s*(?P<n>{_CHINESE}|\d+)\s*节|(?i:item)\s+(?P<m>\d+(?:\.\d\d)?[A-C]?)\b\.?"),
    ("note", 3, r"(?i:note)\s+(?P<n>\d+)\s*(?:[.:–—-]|$|(?=[A-Z]))"),
    ("han", 3, rf"(?P<n>{_CHINESE})\s*[、．.]"),
    ("(han)", 4, rf"[(（]\s*(?P<n>{_CHINESE})\s*[)）][、.]?"),
    ("dotted", 5, r"(?P<n>(?:\d{1,2}|[A-Z])(?: ?\. ?\d{1,2}){1,5})(?![\d%,.]\d|[\d%]|\s*[%亿万元倍年个千百])[.、]?"),
    ("1、", 5, r"(?P<n>\d{1,3})\s*[、．.](?!\d)"),
    ("1", 5, r"(?P<n>\d{1,2})(?=\s+[^\d\s年月日个亿万元%]|[\u4e00-\u9fff](?<![年月日个亿万元号名家次项]))"),
    ("(1)", 6, r"[(（]\s*(?P<n>\d{1,2})\s*[)）][、.．]?"),
    ("1)", 7, r"(?P<n>\d{1,2})[)）]"),
    ("(a)", 7, r"[(（]?(?P<n>[a-z])[)）]"),
]
_PATTERNS = [(scheme, rank, re.compile(pattern)) for scheme, rank, pattern in _SCHEMES]
_BULLET = re.compile(r"[•●◼■□◆◇▪▫○⚫➢►▶✓·*–-]\s|[•●◼■◆▪⚫➢①-⑳]")


@dataclass(frozen=True, slots=True)
class Number:
    scheme: str
    rank: int
    path: tuple[int, ...]  # 5.2.1 is (5, 2, 1), and A.3 is (1001, 3)
    label: str
    rest: str  # the text after it


def number_of(text: str) -> Number | None:
    for scheme, rank, pattern in _PATTERNS:
        if match := pattern.match(text):
            printed = (match["n"] or match["m"]).replace(" ", "")
            path = tuple(map(_value, printed.split("."))) if scheme == "dotted" else (_value(printed),)
            label = printed if scheme in ("dotted", "1", "1、") else match[0].strip(" .:、．–—-")
            label = re.sub(r"(?<=[^\x00-\x7f])\s+(?=[^\x00-\x7f])", "", label)
            return Number(scheme, rank, path, label, text[match.end() :].strip())
    return None


def is_list_item(text: str) -> bool:
    number = number_of(text)
    return (
        bool(_BULLET.match(text))
        or text.startswith("——")
        or (number is not None and number.scheme in ("1、", "(1)", "1)", "(a)"))
    )


def _value(printed: str) -> int:
    if digits := re.match(r"\d+", printed):
        return int(digits[0])
    if re.fullmatch("[IVX]+", printed):
        values = [_ROMAN[letter] for letter in printed.lower()]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    if printed.isascii():
        return ord(printed.upper()) - ord("A") + (1001 if printed.isupper() else 1)
    total = digit = 0
    for character in printed:
        if character in "十百":
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
        else:
            digit = _DIGIT.get(character, 0)
    return total + digit
