"""The organisations of some documents, and where a text names them. Filters, routing and numbers all ask here."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from ibid.document import Facts
from ibid.meaning.facts.grouping import Group, Naming, grouped, naming_of
from ibid.meaning.facts.names import LEGAL_FORM, name_key, without_legal_form
from ibid.meaning.facts.words import Word, spelling, words_of
from ibid.text import fold, has_han
from ibid.text.terms import STOP_WORDS

SHORT_NAME = 3  # letters; up to it, a name is a word or an abbreviation unless it has its capitals
LONG_NAME = 7  # letters; from it on, words that run together to a name do not do so by chance
SURE_CODE = 5  # digits; a shorter stock code needs its exchange

_BETWEEN_WORDS = re.compile(r"[ \t\xa0\u3000.,'’·()（）\-‐‑–]{0,3}")
_LEGAL_ENDING = re.compile(
    rf"(?:,? (?:& )?(?=[A-Z]|(?:inc|corp|ltd|plc|llc)\b){LEGAL_FORM}\b(?!-))+"
    r"|(?:控股|集[团團]|股份)*(?:有限(?:[责責]任)?)公司"
)
_BEFORE_AN_AMOUNT = re.compile(r"(?:[$€£¥￥]|\d[.,]|USD|RMB|EUR) ?$")
_AFTER_AN_AMOUNT = re.compile(r"[.,]\d| ?[%元万亿千股吨人个]")
_EXCHANGE = re.compile(r"(?i)[. ]?(?:hk|s[hz]|bj|ch|jp|tw?)\b")


@dataclass(frozen=True, order=True)
class Organisation:
    name: str  # the fullest that its documents have
    documents: frozenset[str] = field(repr=False)  # their ids
    is_stated: bool = field(default=True, repr=False)  # False if they have only an alias, as from a file's name


@dataclass(frozen=True)
class Named:
    """Words of a text that name an organisation, or several that are called alike."""

    start: int
    stop: int
    organisations: tuple[Organisation, ...]
    is_short: bool = False  # only a part of a name, and none that the documents state
    is_translated: bool = False  # in another script than all that they state

    @property
    def documents(self) -> frozenset[str]:
        return frozenset().union(*(organisation.documents for organisation in self.organisations))


class _Claim(IntEnum):
    """A name goes to those with the best claim to it."""

    OWN = 0
    ALIAS = 1
    SHORT_FORM = 2


class _Form(NamedTuple):
    printed: str
    spelling: str
    word_count: int
    claim: _Claim
    is_ticker: bool


class Organisations:
    def __init__(self, documents: Mapping[str, Facts]) -> None:
        """From each document's facts, by its id. It knows nothing of any other document."""
        holders: dict[Naming, list[str]] = defaultdict(list)
        for document, facts in documents.items():
            if naming := naming_of(facts):
                holders[naming].append(document)
        self._groups = {_organisation(group, holders): group for group in grouped(holders)}
        self.all = sorted(self._groups, key=lambda one: (fold(one.name), min(one.documents)))
        self._owners = {document: one for one in self.all for document in one.documents}
        self.stated = [document for one in self.all if one.is_stated for document in one.documents]  # whose is known

    def of(self, document: str) -> Organisation | None:
        return self._owners.get(document)

    def called(self, name: str) -> list[Organisation]:
        """By any name, short form, alias or ticker, in any letter case. Several if the name does not tell which."""
        for key in (spelling(name), spelling(name_key(name)), spelling(_EXCHANGE.sub("", name))):
            if claims := self._claims.get(key):
                return list(_best(claims))
        return []

    def partly_called(self, name: str) -> list[Organisation]:
        """Those with these words in a name of theirs. That says something only of words that are no ordinary ones."""
        part = _spaced(name)
        return [one for one, names in self._spaced_names.items() if part.strip() and part in names]

    def names_of(self, organisation: Organisation) -> list[str]:
        return self._names[organisation]

    @cached_property
    def has_chinese_names(self) -> bool:
        return any(has_han(name) for names in self._names.values() for name in names)

    @cached_property
    def without_chinese_name(self) -> list[Organisation]:
        return [one for one, names in self._names.items() if names and not any(map(has_han, names))]

    @cached_property
    def without_latin_name(self) -> list[Organisation]:
        return [one for one, names in self._names.items() if names and all(map(has_han, names))]

    @cached_property
    def _names(self) -> dict[Organisation, list[str]]:
        return {
            one: sorted({name for naming in self._groups[one] for name in (*naming.names, *naming.aliases)})
            for one in self.all
        }

    @cached_property
    def _spaced_names(self) -> dict[Organisation, str]:
        return {
            one: "|".join(_spaced(without_legal_form(name)) for name in names) for one, names in self._names.items()
        }

    def named_in(self, text: str) -> list[Named]:
        """In the text's order. Where names overlap, the first and longest counts: 示例 in 示例银行 is no company."""
        words, found = words_of(text), list[Named]()
        for first, word in enumerate(words):
            if not (found and word.start < found[-1].stop):
                found += list(self._starting_at(first, words, text))[-1:]
        return found

    def _starting_at(self, first: int, words: list[Word], text: str) -> Iterator[Named]:
        key, start = "", words[first].start
        for last in range(first, len(words)):
            key, stop = key + words[last].key, words[last].stop
            is_apart = last > first and not _BETWEEN_WORDS.fullmatch(text, words[last - 1].stop, words[last].start)
            if is_apart or not self._begins_a_name(key):
                return
            count = last - first + 1
            if claims := [one for one in self._claims.get(key, ()) if _is_meant(one[0], text, start, stop, count)]:
                ending = _LEGAL_ENDING.match(text, stop)
                is_short = not ending and all(form.claim == _Claim.SHORT_FORM for form, _ in claims)
                yield Named(start, ending.end() if ending else stop, _best(claims), is_short)

    @cached_property
    def _claims(self) -> dict[str, list[tuple[_Form, Organisation]]]:
        claims = defaultdict(list)
        for organisation in self.all:
            for form in (form for naming in self._groups[organisation] for form in _forms(naming)):
                claims[form.spelling].append((form, organisation))
        return dict(claims)

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self._claims)

    def _begins_a_name(self, key: str) -> bool:
        place = bisect_left(self._spellings, key)
        return place < len(self._spellings) and self._spellings[place].startswith(key)


def _organisation(group: Group, holders: Mapping[Naming, list[str]]) -> Organisation:
    names = [name for naming in group for name in naming.names[:1]]
    others = [name for naming in group for name in (*naming.aliases, *naming.tickers)[:1]]
    documents = frozenset(document for naming in group for document in holders[naming])
    return Organisation(min(names or others, key=lambda name: (-len(name), name)), documents, bool(names))


@lru_cache(maxsize=1 << 15)
def _spaced(name: str) -> str:
    return f" {' '.join(word.key for word in words_of(name))} "


def _best(claims: list[tuple[_Form, Organisation]]) -> tuple[Organisation, ...]:
    best = min(form.claim for form, _ in claims)
    return tuple(dict.fromkeys(organisation for form, organisation in claims if form.claim == best))


@lru_cache(maxsize=1 << 15)
def _forms(naming: Naming) -> list[_Form]:
    def bare(names: tuple[str, ...]) -> set[str]:
        return {*names, *map(without_legal_form, names)}

    padded = {key for key in naming.ticker_keys if re.fullmatch(r"0\d{4}", key)}  # 00700 is also written 0700
    tickers = {*naming.tickers, *padded, *(code[1:] for code in padded)} - set(naming.aliases)
    claimed = {
        _Claim.OWN: bare(naming.names),
        _Claim.ALIAS: bare(naming.aliases) | tickers,
        _Claim.SHORT_FORM: naming.short_forms,
    }
    return [
        _Form(name, spelling(name), len(words), claim, is_ticker=claim == _Claim.ALIAS and name in tickers)
        for claim, names in claimed.items()
        for name in names
        if (words := words_of(name))
    ]


def _is_meant(form: _Form, text: str, start: int, stop: int, word_count: int) -> bool:
    """Whether words that spell a name are that name."""
    typed, key = text[start:stop], form.spelling
    if has_han(key):
        return True
    if key[0].isdigit() and _BEFORE_AN_AMOUNT.search(text, max(start - 4, 0), start):  # $3M
        return False
    if key.isdigit():
        is_code = len(key) >= SURE_CODE or key[0] == "0" or _EXCHANGE.match(text, stop) or typed == text.strip()
        return bool(word_count == 1 and is_code and not _AFTER_AN_AMOUNT.match(text, stop))
    has_capitals = typed == form.printed or (typed[0] + typed[-1]).isupper()
    if word_count > form.word_count and len(key) < LONG_NAME:
        return has_capitals
    # COST, ON and IT are tickers, and Gap a company, only with their capitals.
    could_be_a_word = key.isalpha() and (len(key) <= SHORT_NAME or key in STOP_WORDS or form.is_ticker)
    return has_capitals or not could_be_a_word
