"""References as people write them: "Note 7", "Part II, Item 1A", "Art. 13(2)", 附注七、44 and 第5.2条."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from ibid.text import fold

WORDS = tomllib.loads(files("ibid").joinpath("data/references.toml").read_text("utf-8"))
MAX_STEPS = 6

HAN_NUMBER = "[一二三四五六七八九十百千零〇]{1,7}"
_DIGITS, _POWERS = "零一二三四五六七八九", {"十": 10, "百": 100, "千": 1000}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_NAMED: list[str] = WORDS["spelled_out"].split()
_ARABIC = r"(?:[a-z]\.)?\d{1,4}(?:\.\d{1,3})*(?!\d)(?:(?:er|[a-z]| ?bis| ?ter)(?![a-z]))?"
_NUMBER = rf"{_ARABIC}|{HAN_NUMBER}|(?<![a-z])(?:{'|'.join(_NAMED)}|[ivxl]+|[a-z])(?![a-z])"
_STEPS = [
    *(
        (kind, rf"(?:{words})(?: ?(?:no\.?|#|:))? ?(?:({_NUMBER})|\(({_NUMBER})\))")
        for kind, words in WORDS["before"].items()
    ),
    *(
        (kind, rf"[第제]? ?\(?({_NUMBER})\)? ?(?:{words})(?:[之の]({HAN_NUMBER}))?")
        for kind, words in WORDS["after"].items()
    ),
    ("bracket", rf"\( ?({_NUMBER}) ?\)"),
    ("plain", rf"({_ARABIC}|{HAN_NUMBER}(?=$|[ 、.,(\d-])|[ivx]+(?=\.?$)|[a-z](?=\.?$))\)?"),
]
_PATTERNS = [(kind, re.compile(pattern)) for kind, pattern in _STEPS]
_LEAD_IN = re.compile(r"\(?(?:(?:see also|see|refer to|cf\.) |(?:详见|参见|见))|\((?=[^()]{4,}\)$)")
_BETWEEN = re.compile(r"[ ,、.:>/-]*(?:(?:of|in) (?=part |annex |appendix |chapter |schedule )|之)?")
_OUTER_FIRST = ("exhibit", "schedule", "annex", "part", "chapter")


@dataclass(frozen=True)
class Step:
    kind: str  # as in references.toml; or without a word, "plain" or "bracket"
    number: str  # in one spelling: 七, VII and 07 are "7"
    is_han: bool = False

    @property
    def is_named(self) -> bool:
        return self.kind not in ("plain", "bracket")


@dataclass(frozen=True)
class Reference:
    steps: list[Step]  # from the outermost
    rest: str  # folded, such as the title after the number


def read_reference(text: str) -> Reference | None:
    """None unless the text starts with one."""
    text, steps = fold(text), list[Step]()
    at = lead_in.end() if (lead_in := _LEAD_IN.match(text)) else 0
    is_inside_out = False
    while len(steps) < MAX_STEPS and (found := _step_at(text, at)):
        steps.append(found[0])
        between = _BETWEEN.match(text, found[1])
        assert between
        at, is_inside_out = between.end(), is_inside_out or between[0].endswith(("of ", "in "))
    if is_inside_out:  # "Item 1A of Part II"
        steps.sort(key=lambda step: step.kind not in _OUTER_FIRST)
    return Reference(steps, text[at:].strip(" .)")) if steps else None


def first_step(text: str) -> Step | None:
    """Of a heading, or of its number."""
    found = _step_at(fold(text[:40]), 0)
    return found[0] if found else None


def _step_at(text: str, at: int) -> tuple[Step, int] | None:
    for kind, pattern in _PATTERNS:
        if match := pattern.match(text, at):
            numbers = [number for number in match.groups() if number]
            value = "-".join(value_of(number, may_be_roman=kind != "bracket") for number in numbers)
            return Step(kind, value, not numbers[0].isascii()), match.end()
    return None


def value_of(number: str, *, may_be_roman: bool = True) -> str:
    if number in _NAMED:
        return str(_NAMED.index(number) + 1)
    if may_be_roman and number != "l" and re.fullmatch("[ivxl]+", number):
        values = [_ROMAN[letter] for letter in number]
        return str(sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True)))
    if not re.fullmatch(HAN_NUMBER, number):
        return re.sub(r"^0+(?=\d)| ", "", number)
    total = digit = 0
    for character in number:
        if character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = max(_DIGITS.find(character), 0)
    return str(total + digit)
