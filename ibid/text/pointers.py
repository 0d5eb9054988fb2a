"""Pages, figures and tables by their numbers: as a document prints them, and as a question points at them."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from ibid.text import fold

PAGE, PRINTED_PAGE, LAST_PAGE = "page", "printed page", "last page"
MAX_RANGE = 10  # pages or figures of a range that are looked for
MAX_CAPTIONS = 6  # in one passage; more are a list of figures
CAPTION_START = 40  # characters of a line that tell whether it is one

_DATA = tomllib.loads(files("ibid").joinpath("data/pointers.toml").read_text("utf-8"))
EXHIBITS: dict[str, str] = _DATA["exhibits"]
_COUNTED = {word: str(n) for words in _DATA["counting"].values() for n, word in enumerate(words.split(), 1)}
_CARDINAL, _ORDINAL, _CHINESE = (
    "|".join(reversed(_DATA["counting"][kind].split())) for kind in ("cardinal", "ordinal", "chinese")
)
_NUMBER = r"(?:[a-z][.-]?)?\d{1,4}(?:[.-]\d{1,3}){0,2}(?![\d%年]|,\d{3})"
_ASKED_NUMBER = rf"(?:{_NUMBER}|(?:{_CARDINAL})\b)"
_NUMBERS = rf"(?P<numbers>{_ASKED_NUMBER}(?:(?:, and |, ?| and | or | to | ?[、和与到至] ?){_ASKED_NUMBER})*)"
_RANGE = re.compile(r"(\d+) ?(?:-|to|到|至) ?(\d+)")
_ENTRY_OF_A_LIST = re.compile(r"(?:\. ?){4}|…{2}")
# "Figure 3 shows" opens a sentence. A caption goes on with a mark, a capital or another script.
_CAPTIONS = {
    kind: re.compile(rf"\W{{0,3}}(?i:(?:{cue}) ?({_NUMBER})[a-z]?)(?: ?[:：|–—]|\.(?!\d)|$| (?![a-zß-ÿ(]|and\b))")
    for kind, cue in EXHIBITS.items()
}
# 报表 and 代表 end in 表, so a Chinese cue must not follow what makes another word of it.
_ASKED = {
    kind: re.compile(
        rf"(?<![a-z报代发列试意企地])(?:(?:{cue})(?: no\.| number)? ?[(#]?{_NUMBERS}"
        rf"|(?P<ordinal>{_ORDINAL}|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)? (?:{cue})(?![a-z]))"
    )
    for kind, cue in (EXHIBITS | {PAGE: _DATA["page"]}).items()
}
_CHINESE_PAGES = re.compile(rf"第 ?(?P<numbers>[\d、和到至 -]+|{_CHINESE}) ?(?:页|张幻灯片)")
_ENDS = {f"{PAGE} 1": re.compile(_DATA["first_page"]), LAST_PAGE: re.compile(_DATA["last_page"])}
_KINDS = {kind: re.compile(rf"(?<![a-z])(?:{cue})(?![a-z])") for kind, cue in EXHIBITS.items()}


@dataclass(frozen=True)
class Pointer:
    """What some words of a question point at. "Page 14" may be the 14th page, or the one that says 14."""

    words: str
    references: tuple[str, ...]


def captions_in(text: str, caption: str | None = None) -> list[str]:
    """Such as "figure 3", for each line or cell that opens that figure's caption."""
    found = {
        f"{kind} {_spelling(match[1])}": None
        for line in (caption or "", *re.split(r"\n|(?<!\S)\| ", text))
        for kind, opening in _CAPTIONS.items()
        if (match := opening.match(line[:CAPTION_START])) and not is_a_list_of_contents(line)
    }
    return list(found) if len(found) <= MAX_CAPTIONS else []


def is_a_list_of_contents(text: str) -> bool:
    return _ENTRY_OF_A_LIST.search(text) is not None


def pointers_in(folded: str) -> list[Pointer]:
    found = [Pointer(match[0], (place,)) for place, phrase in _ENDS.items() if (match := phrase.search(folded))]
    for kind, pattern in (*_ASKED.items(), (PAGE, _CHINESE_PAGES)):
        kinds = (PAGE, PRINTED_PAGE) if kind == PAGE else (kind,)
        for match in pattern.finditer(folded):
            for number in _numbers(match["numbers"] or match["ordinal"], of_pages=kind == PAGE):
                found.append(Pointer(match[0], tuple(f"{one} {number}" for one in kinds)))
    return found


def _numbers(listed: str, *, of_pages: bool) -> Iterator[str]:
    for first, last in _RANGE.findall(listed):
        if of_pages or f"{first}-{last}" not in listed:  # Figure 3-5 is the fifth of chapter 3
            yield from map(str, range(int(first), min(int(last) + 1, int(first) + MAX_RANGE)))
            listed = _RANGE.sub(" ", listed, count=1)
    for number in re.findall(rf"{_NUMBER}|\b(?:{_CARDINAL}|{_ORDINAL})\b|{_CHINESE}", listed)[:MAX_RANGE]:
        yield _COUNTED.get(number) or _spelling(number)


def _spelling(number: str) -> str:
    """One for "A.1" and "A1", and one for "3-2" and "3.2"."""
    return re.sub(r"(?<=[a-z])\.", "", fold(number).replace("-", "."))
