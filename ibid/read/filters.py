"""Which of a reader's documents have some facts, and what to say when none has.

Only what the reader may read is consulted, so neither an answer nor its absence tells of another's document.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ibid.access.placing import fact_key
from ibid.access.policy import Principal
from ibid.catalog.releases import Release
from ibid.document import listed
from ibid.errors import UsageError
from ibid.meaning.facts.kinds import Kinds
from ibid.meaning.facts.ranges import check_value, matcher_for
from ibid.text import fold, shorten

USUAL_FILTERS = (
    "collection", "id", "name", "format", "organisation", "aliases", "ticker", "period", "year", "quarter", "kind",
    "form", "publisher", "date", "standard", "title",
)  # fmt: skip
VALUES_SHOWN = 40
MAX_SHOWN = 80  # characters of a value

Where = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class _Condition:
    key: str
    values: list[str]  # of which any will do

    def __str__(self) -> str:
        return f"{self.key}={' or '.join(shorten(value, MAX_SHOWN) for value in self.values[:VALUES_SHOWN])}"


@dataclass(frozen=True)
class Filters:
    release: Release
    principal: Principal
    readable: Collection[str]
    kinds: Kinds

    def matching(self, where: Where) -> Collection[str]:
        """The ids of the documents that have these facts."""
        return set.intersection(*map(self._having, self._conditions(where))) if where else self.readable

    def why_none(self, where: Where, among: Iterable[str] | None = None) -> str:
        """For each fact, the values that the documents have which meet the other conditions."""
        conditions, scope = self._conditions(where), set(self.readable if among is None else among)
        having = [self._having(condition) & scope for condition in conditions]
        sentences = [f"No document has {' and '.join(map(str, conditions))}."]
        for index, condition in enumerate(conditions):
            others = conditions[:index] + conditions[index + 1 :]
            rest = scope.intersection(*having[:index], *having[index + 1 :])
            if others and (values := self._values(condition.key, rest)):
                sentences.append(f"With {' and '.join(map(str, others))}, {condition.key} can be: {values}.")
            elif values := self._values(condition.key, scope):
                sentences.append(f"The values of {condition.key} are: {values}.")
            else:
                sentences.append(f"None has any {condition.key}.")
        return " ".join(sentences)

    def containing(self, word: str) -> set[str]:
        """The ids of the documents that have this folded word somewhere in their name or in a fact."""
        facts = (holders for key, holders in self.release.by_fact.items() if key != "id")
        return self._readable_of(holders[value] for holders in facts for value in holders if word in value)

    def distinct(self, key: str) -> list[str]:
        """The values of a fact, each as the first of its documents spells it."""
        if key == "collection":
            return sorted(self.principal.known(self.release.by_collection))
        spelled = []
        for folded, holders in sorted(self._holders(key).items()):
            if readable := [document for document in holders if document in self.readable]:
                own = listed(self.release.listings[min(readable)].entry.filterable, key)
                spelled.append(next(value for value in own if fold(value) == folded))
        return spelled

    def _conditions(self, where: Where) -> list[_Condition]:
        """On a command line and in a query string, year>=2021 comes as the key "year>"."""
        conditions = []
        for given in where:
            key = fact_key(given.rstrip("<>"))
            sign = f"{given[-1]}=" if given.endswith(("<", ">")) else ""
            if key not in USUAL_FILTERS and not self._any_readable(key):
                keys = {*USUAL_FILTERS, *filter(self._any_readable, self.release.by_fact)}
                raise UsageError(
                    f"No document has a fact {given!r}. The facts are {', '.join(sorted(keys))}.",
                    "unknown-fact",
                    key=given,
                )
            conditions.append(_Condition(key, [sign + value for value in listed(dict(where), given)]))
        return conditions

    def _any_readable(self, key: str) -> bool:
        return any(one in self.readable for holders in self._holders(key).values() for one in holders)

    def _holders(self, key: str) -> Mapping[str, Collection[str]]:
        return self.release.by_fact.get(key, {})

    def _having(self, condition: _Condition) -> set[str]:
        return {document for value in condition.values for document in self._having_value(condition.key, value)}

    def _having_value(self, key: str, wanted: str) -> set[str]:
        if key == "collection":
            named = (name for name in self.principal.known(self.release.by_collection) if fold(name) == fold(wanted))
            return self._readable_of(self.release.by_collection[name] for name in named)
        if key == "organisation":
            meant = self.release.organisations(self.readable).called(wanted)
            return {document for organisation in meant for document in organisation.documents}
        holders = self._holders(key)
        if key in ("kind", "form"):
            filed = self._holders("form").get(fold(self.kinds.form_called(wanted)), ())
            kind = self.kinds.called(wanted)
            called = (holders[value] for value in holders if key == "kind" and self.kinds.called(value) == kind)
            return self._readable_of([filed, holders.get(fold(wanted), ()), *called])
        test = matcher_for(key, wanted)
        within = (holders[value] for value in holders if test(value)) if test else ()
        found = self._readable_of([holders.get(fold(wanted), ()), *within])
        if not found:
            check_value(key, wanted)
        return found

    def _readable_of(self, groups: Iterable[Collection[str]]) -> set[str]:
        return {document for group in groups for document in group if document in self.readable}

    def _values(self, key: str, documents: set[str]) -> str:
        listings = [self.release.listings[document] for document in sorted(documents)]
        if key == "collection":
            values = [name for listing in listings for name in self.principal.known(listing.readers)]
        elif key == "organisation":
            owners = map(self.release.organisations(self.readable).of, documents)
            values = [owner.name for owner in owners if owner and owner.is_stated]
        else:
            values = [value for listing in listings for value in listed(listing.entry.filterable, key)]
        distinct = sorted({fold(value): shorten(value, MAX_SHOWN) for value in values}.values(), key=fold)
        more = [f"and {len(distinct) - VALUES_SHOWN} more"] * (len(distinct) > VALUES_SHOWN)
        return "; ".join(distinct[:VALUES_SHOWN] + more)
