"""A sentence as names, periods, numbers and words. What one step has read, no later one sees."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ibid.meaning.memos.claims import Subject
from ibid.meaning.memos.lexicon import HEDGES, NARROWING, OF_TIME, ROLES, SAME_TIMES, SHIFTS, TITLES, phrase_pattern
from ibid.meaning.memos.plain import Plain
from ibid.meaning.memos.times import periods_in
from ibid.meaning.periods import Mention
from ibid.text import HAN, has_han
from ibid.text.number_words import SIGN_WORDS, any_of
from ibid.text.quantities import Quantity, quantities
from ibid.text.units import stated_in
from ibid.text.word_classes import is_adverb, is_past, tags_of

Kind = Literal["word", "item", "role", "number", "time", "subject", "publisher"]

_LOOK_AHEAD = 6  # tokens
_COUNTED = ("people", "shares", "units")
_SCALE_LETTERS = {"K": 10**3, "M": 10**6, "B": 10**9}
_READ = "¦"  # in the place of what has been read
_NO_CLAIM = re.compile(
    r"\b(?:form )?(?:10-?[kq]|8-k|20-f|40-f|6-k|s-1)s?\b(?<!\$10k)|\b401\(k\)|\bs&p ?\d00\b|\bfortune \d+"
    r"|\bcovid-19|\b24/7\b"
    r"|\b(?:pages?|pp?\.|notes?|items?|sections?|parts?|tables?|figures?|fig\.|exhibits?|chapters?|clauses?|articles?|art\."
    r"|slides?|steps?|footnotes?|appendix|schedule|rule|version|no\.|asc|asu|ifrs|ias|topic)"
    r" ?\d+[a-z]?(?:[.-]\d+)*\b(?![,.]?\d| ?%)"
    r"|[#§] ?\d+(?:\.\d+)*|第\d+(?:[.-]\d+)*[页章节条款项名位]"
    r"|(?:附注|附录|图表|(?<![报代])表|图)\d+(?:[.-]\d+)*(?![\d.,]*[%万亿元])"
    r"|\b\d{1,2}:\d\d(?: ?[ap]m)?\b|\b\d+(?:st|nd|rd|th)\b(?![ -](?:q|half))"
    r"|(?<![\w.])[\w.]+@[\w.]+|\b\d{1,6}\.(?:s[hz]|hk|bj)\b"
    r"|\bby (?:[a-z]+ ){0,2}?(?:(?:a|one|two|three)[ -](?:quarter|third|fifth|tenth)s?|half)\b"
    r"|\b(?:nasdaq|nyse): ?[a-z]+|(?:^|(?<=[ ,;:]))\(\d\)(?= ?[^\W\d])|(?<=[,;:]) ?\d\)"
)
# Digits in a name or an adjective: A100, 5G, 12-inch, 53-week, 8英寸.
_CODE = re.compile(
    r"(?<![a-z\d$€£¥.,])(?!(?:usd|rmb|cny|eur|gbp|hkd|jpy|rs|yoy|qoq|c)[-.]?\d)[a-z]+-?\d+(?:\.\d+)*[a-z\d]*"
    r"|(?<![\d$€£¥.,])\d+-(?!basis|percent|point|[mb]illion|bps?\b)[a-z]{2,}"
    r"|(?<![\d$€£¥.,])[2-6][gd]\b|(?<!\d)\d+英?寸|(?<=[^\d ])\d+天以[上内]"
)
_UNIT = re.compile(
    r"\((?:[^()\d]|000)*\)"
    r"|(?:, | - )?\b(?:all )?(?:figures |amounts )?in \S{0,4} ?(?:thousand|[mb]illion)s\b[^\d:)]*"
    r"|单位:[^ ,;)]+"
)
_SIGN_WORDS = re.compile(any_of(word for kind, words in SIGN_WORDS.items() if kind != "minus" for word in words))
_BRACKET = re.compile(r"(?<![$€£¥])\((?![\d,.]+\) ?(?:%|[mb]illion))")
_ROUGH = re.compile(r"(?<=\d)[多余](?=[万亿元人家])|(?<=[万亿])[多余](?=[元人])")
_POINTS = re.compile(r"[ -](?:percentage[ -])?points?\b|个点|(?P<basis>-basis[ -]points?| basis-points?)")
_CAPITAL_SCALE = re.compile(r"[\d,.]+([KMB])\b")  # folded, 3.7M would be metres
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:[&.-][^\W_{HAN}]+)*|%")
_ADVERBS, _ADJECTIVES = ("d", "ad", "c"), ("a", "ag", "z", "zg")  # the word splitter's tags
_BEFORE_A_NUMBER = frozenset([*HEDGES, "to", "from", "versus", "up", "down"])


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    start: int
    stop: int
    text: str  # with its capitals
    roles: frozenset[str] = frozenset()
    stated: Quantity | None = None
    periods: tuple[Mention, ...] = ()  # several for a list or a range
    subjects: tuple[Subject, ...] = ()
    listed: tuple["Token", ...] = ()  # the numbers of a list

    def plays(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_content(self) -> bool:
        return self.kind in ("word", "item")


@dataclass(frozen=True)
class Names:
    """Each finds its spans in a sentence."""

    subjects: Callable[[str], Iterable[tuple[int, int, Sequence[Subject]]]]
    publishers: Callable[[str], Iterable[tuple[int, int, str]]]
    items: Callable[[str], Iterable[tuple[int, int]]]


class _Scan:
    def __init__(self, sentence: Plain) -> None:
        self.cased, self.rest = sentence.cased, sentence.folded
        self.tokens: list[Token] = []

    def is_free(self, start: int, stop: int) -> bool:
        return _READ not in self.rest[start:stop]

    def skip(self, start: int, stop: int) -> None:
        self.rest = self.rest[:start] + _READ * (stop - start) + self.rest[stop:]

    def take(self, kind: Kind, start: int, stop: int, **fields: object) -> None:
        if self.is_free(start, stop):
            self.tokens.append(replace(Token(kind, start, stop, self.cased[start:stop]), **fields))  # type: ignore[arg-type]
            self.skip(start, stop)

    def phrases(self) -> Iterator[tuple[int, int, frozenset[str]]]:
        for found in phrase_pattern().finditer(re.sub("(?<=[a-z])-(?=[a-z])", " ", self.rest)):
            yield found.start(), found.end(), ROLES[found[0]]


def tokens_of(sentence: Plain, names: Names, *, in_cell: bool = False) -> list[Token]:
    """In a cell, brackets around a number are its minus."""
    scan = _Scan(sentence)
    items = list(names.items(scan.cased))
    for found in _UNIT.finditer(scan.rest):
        if stated_in(found[0]):
            scan.skip(*found.span())
    for start, stop, publisher in names.publishers(scan.cased):
        scan.take("publisher", start, stop, text=publisher)
    for start, stop, subjects in names.subjects(scan.cased):
        if not any(first <= start and stop <= last for first, last in items):
            scan.take("subject", start, stop, subjects=tuple(subjects))
    for found in _NO_CLAIM.finditer(scan.rest):
        scan.skip(*found.span())
    _take_times(scan, items)
    for start, stop in items:
        if re.search(r"\d", scan.rest[start:stop]):
            scan.take("item", start, stop)
    for found in _CODE.finditer(scan.rest):
        scan.take("word", *found.span())
    _take_numbers(scan, in_cell=in_cell)
    _take_words(scan, items)
    tokens = _in_their_places(sorted(scan.tokens, key=lambda token: token.start))
    return [_by_its_neighbours(tokens, at) for at in range(len(tokens))]


def _take_times(scan: _Scan, items: list[tuple[int, int]]) -> None:
    """ "The year" is the one that the text is about, unless it goes on to say which: "the year ended June 30"."""
    relative = [each for each in scan.phrases() if not each[2].isdisjoint((*SHIFTS, *SAME_TIMES))]
    periods = list(periods_in(scan.rest))
    for start, stop, roles in relative:
        in_item = any(first <= start and stop <= last for first, last in items)
        in_period = any(
            first < stop and start < last and (said[0].years or said[0].dates) for first, last, said in periods
        )
        if not (in_item or in_period):
            scan.take("time", start, stop, roles=roles)
    for start, stop, said in periods_in(scan.rest):
        if not any(first <= start and stop <= last for first, last in items):
            scan.take("time", start, stop, periods=said)


def _take_numbers(scan: _Scan, *, in_cell: bool) -> None:
    """Words of direction are left to the grammar, which knows more of them than a quantity's own sign does."""

    def hidden(pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda found: _READ * len(found[0]), text)

    text = hidden(_SIGN_WORDS, scan.rest)
    if not (in_cell and re.fullmatch(r"\([^()]+\)[^()]*", text)):
        text = _BRACKET.sub(_READ, text)
    if "respectively" not in text:  # or "$6.08 and $94 billion" would share their scale
        text = hidden(re.compile(r"\b(?:and|or)\b"), text)
    rough = {found.start() for found in _ROUGH.finditer(text)}  # 500多亿 is more than 500亿
    places = [place for place in range(len(text) + 1) if place not in rough]
    for stated, first, last in quantities("".join(text[place] for place in places[:-1])):
        start, stop = places[first], places[last - 1] + 1
        if not (stated.unit or stated.currencies) and (points := _POINTS.match(scan.rest, stop)):
            stated, stop = replace(stated, unit="bp" if points["basis"] else "pp"), points.end()
        elif not stated.scale and (letter := _CAPITAL_SCALE.match(scan.cased, start)):
            stated, stop = replace(stated, unit=None, scale=_SCALE_LETTERS[letter[1]]), letter.end()
        if stated.unit in _COUNTED and (things := re.search(r" [a-z]+$", scan.rest[start:stop])):
            stated, stop = replace(stated, unit=None), start + things.start()  # they are what it measures
        is_more = any(start < place < stop for place in rough) or scan.rest[stop : stop + 1] == "+"
        scan.take("number", start, stop, stated=stated, roles=frozenset(["more_than"] * is_more))


def _take_words(scan: _Scan, items: list[tuple[int, int]]) -> None:
    """Of an item's name and a phrase that overlap, the longer counts."""
    found = [*scan.phrases(), *((start, stop, frozenset[str]()) for start, stop in items)]
    for start, stop, roles in sorted(found, key=lambda each: each[0] - each[1]):
        is_in_a_compound = re.search(r"[a-z][-&]$", scan.rest[:start][-2:]) or re.match(r"[-&][a-z]", scan.rest[stop:])
        if not (is_in_a_compound and scan.rest[start].isascii()) and scan.rest[start:stop] != "&" * (
            scan.rest[start - 1] != " "
        ):
            scan.take("role" if roles else "item", start, stop, roles=roles)
    for word in _WORD.finditer(scan.rest):
        scan.take("word", *word.span())


def _in_their_places(tokens: list[Token]) -> list[Token]:
    placed: list[Token] = []
    for at, token in enumerate(tokens):
        last = placed[-1] if placed else None
        is_a_word = token.kind == "role" and _is_in_a_name(token, last, tokens[at + 1 : at + 1 + _LOOK_AHEAD])
        own = replace(token, kind="word", roles=frozenset()) if is_a_word else token
        if last and last.kind == own.kind == "word" and last.stop == own.start and has_han(last.text[-1] + own.text):
            placed[-1] = replace(last, stop=own.stop, text=last.text + own.text)
        else:
            placed.append(own)
    return placed


def _by_its_neighbours(tokens: list[Token], at: int) -> Token:
    """The role of a word that no list has, where its form and its place show it."""
    token, last, after = tokens[at], tokens[at - 1] if at else None, tokens[at + 1 : at + 1 + _LOOK_AHEAD]
    word = token.text.lower()
    if not after:
        return token
    if token.kind == "subject" and after[0].plays("estimate") and any(other.subjects for other in after[1:3]):
        return replace(token, kind="publisher", text=token.subjects[0].name, subjects=())  # "Acme expects Borea's"
    if word in TITLES and after[0].kind == "word" and after[0].text.istitle():  # the CFO is no cash flow here
        return replace(token, kind="word")
    if token.kind != "word" or NARROWING.search(word) or OF_TIME.search(word):
        return token
    if has_han(word):
        tags = _ADVERBS + (_ADJECTIVES if len(word) == 1 and after[0].plays("up", "down") else ())
        is_idle = last is not None and last.plays("compares") and all(tag in tags for tag in tags_of(word))
    else:
        is_idle = (last is None or token.text.islower()) and is_adverb(word)
    if is_idle and not after[0].is_content:
        return replace(token, kind="role", roles=frozenset(["neutral"]))
    opens_a_clause = last is None or last.plays("stop")
    names_a_cause = after[0].plays("by") and not any(other.stated for other in after[:3])
    if opens_a_clause and names_a_cause and is_past(word):  # "Battered by the storm,"
        return replace(token, kind="role", roles=frozenset(["aside"]))
    return token


def _is_in_a_name(token: Token, last: Token | None, after: list[Token]) -> bool:
    """As "Greater" is in Greater China, 均 in 加权平均 and 比 in 成本收入比."""
    following = after[0] if after else None
    if token.text.isascii():
        is_a_letter = following and token.text == "A" and has_han(following.text[0])
        opens_a_name = following and following.kind == "word" and token.text.istitle() and following.text.istitle()
        return bool(is_a_letter or (opens_a_name and token.plays("higher", "lower", "about")))
    if token.text in ("集团", "公司") and last and last.kind == "word":
        return token.text == "集团" or last.text.endswith(("有限", "股份", "责任"))
    if len(token.text) > 1 or not has_han(token.text):
        return False
    follows_a_name = bool(last and last.is_content)
    if token.plays(*_BEFORE_A_NUMBER):
        leads_to = next((other for other in after if not other.plays("neutral", *_BEFORE_A_NUMBER)), None)
        is_a_ratio = token.text == "比" and follows_a_name and not (leads_to and leads_to.kind == "time")
        return is_a_ratio or not (leads_to and leads_to.kind in ("number", "time", "subject"))
    if token.plays("aside", "stop", "condition"):
        return not (last is None or last.plays("stop") or last.kind == "number")
    opens_a_word = bool(following and following.kind == "word" and token.text == "中")
    is_between = follows_a_name and bool(following and following.is_content)
    return opens_a_word or (is_between and token.plays("neutral") and token.text != "的")
