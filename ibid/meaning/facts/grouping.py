"""Which documents are one organisation's."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibid.document import Facts, listed
from ibid.meaning.facts.names import name_key, short_forms
from ibid.text import has_han

HONG_KONG_DIGITS = 5  # its codes are written with and without their zeros; the mainland's have six


@dataclass(frozen=True, order=True)
class Naming:
    """What a document calls its organisation."""

    names: tuple[str, ...]
    aliases: tuple[str, ...]
    tickers: tuple[str, ...]

    @cached_property
    def short_forms(self) -> set[str]:
        return {short for name in self.names for short in short_forms(name)}

    @cached_property
    def own_keys(self) -> set[str]:
        return set(map(name_key, self.names))

    @cached_property
    def stated_keys(self) -> set[str]:
        return self.own_keys | set(map(name_key, self.aliases))

    @cached_property
    def ticker_keys(self) -> set[str]:
        return {key.zfill(HONG_KONG_DIGITS) if key.isdigit() else key for key in map(name_key, self.tickers)}

    @cached_property
    def listings(self) -> set[tuple[str, str]]:
        """A ticker alone may be two companies' on two exchanges, so each goes with a name."""
        names = self.stated_keys | set(map(name_key, self.short_forms))
        return {(ticker, name) for ticker in self.ticker_keys for name in names}


Group = list[Naming]


def naming_of(facts: Facts) -> Naming | None:
    parts = [tuple(listed(facts, key)) for key in ("organisation", "aliases", "ticker")]
    return _naming(*parts) if any(parts) else None


_naming = lru_cache(maxsize=1 << 15)(Naming)  # so that the next release finds the keys worked out


def grouped(namings: Iterable[Naming]) -> list[Group]:
    """The surest evidence comes first. What could be either of two organisations is joined to neither."""
    groups = _sharing([[naming] for naming in sorted(namings)], lambda naming: naming.own_keys | naming.listings)
    groups = _joined(groups, _named_by_an_alias(groups))
    groups = _joined(groups, _translated(groups))
    return _with_the_unnamed(groups)


def _named_by_an_alias(groups: list[Group]) -> Iterable[tuple[int, int]]:
    """One's name is the other's alias, and they are not listed under different tickers."""
    stated = _holders(groups, lambda naming: naming.stated_keys if naming.names else ())
    tickers = [{key for naming in group for key in naming.ticker_keys} for group in groups]
    for number, group in enumerate(groups):
        others = {other for naming in group for key in naming.own_keys for other in stated[key]} - {number}
        own = tickers[number]
        others = {other for other in others if not own or not tickers[other] or own & tickers[other]}
        if len(others) == 1:
            yield number, others.pop()


def _translated(groups: list[Group]) -> Iterable[tuple[int, int]]:
    """A Chinese name and a Latin one with the same stock code."""
    codes = _holders(groups, lambda naming: [key for key in naming.ticker_keys if key.isdigit() and naming.names])
    for first, second in (sorted(holders) for holders in codes.values() if len(holders) == 2):
        if _is_chinese(groups[first]) != _is_chinese(groups[second]):
            yield first, second


def _is_chinese(group: Group) -> bool:
    return any(has_han(name) for naming in group for name in naming.names)


def _with_the_unnamed(groups: list[Group]) -> list[Group]:
    """A document that has only an alias or a ticker, as from its file's name, goes to the one organisation with it."""

    def keys(naming: Naming) -> set[str]:
        return naming.stated_keys | naming.ticker_keys

    named = [group for group in groups if any(naming.names for naming in group)]
    holders, left = _holders(named, keys), []
    for group in (group for group in groups if not any(naming.names for naming in group)):
        others = {other for naming in group for key in keys(naming) for other in holders.get(key, ())}
        if len(others) == 1:
            named[others.pop()] += group
        else:
            left.append(group)
    return named + _sharing(left, keys)


def _holders(groups: list[Group], keys: Callable[[Naming], Iterable[object]]) -> dict[object, set[int]]:
    holders = defaultdict(set)
    for number, group in enumerate(groups):
        for key in (key for naming in group for key in keys(naming)):
            holders[key].add(number)
    return holders


def _sharing(groups: list[Group], keys: Callable[[Naming], Iterable[object]]) -> list[Group]:
    shared = (sorted(holders) for holders in _holders(groups, keys).values() if len(holders) > 1)
    return _joined(groups, ((first, other) for first, *others in shared for other in others))


def _joined(groups: list[Group], pairs: Iterable[tuple[int, int]]) -> list[Group]:
    parent = list(range(len(groups)))

    def root(number: int) -> int:
        while parent[number] != number:
            parent[number] = parent[parent[number]]
            number = parent[number]
        return number

    for first, second in pairs:
        parent[root(second)] = root(first)
    joined: dict[int, Group] = defaultdict(list)
    for number, group in enumerate(groups):
        joined[root(number)] += group
    return list(joined.values())
