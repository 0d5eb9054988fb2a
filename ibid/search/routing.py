"""Which documents a question is about. It is a preference: no document is ruled out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ibid.index.bm25 import Mask, Numbers, Scores
from ibid.meaning.facts.kinds import Kinds, without_forms
from ibid.meaning.facts.organisations import Named
from ibid.meaning.facts.standards import edition_of, standards_in
from ibid.meaning.facts.words import blanked
from ibid.meaning.periods import mention_in
from ibid.search.cards import Card, Cards
from ibid.search.naming.lexicon import lexicon
from ibid.search.recency import asks_for_a_whole_year, latest_in, recency
from ibid.text import fold
from ibid.text.terms import STOP_WORDS, terms

# What is left of a document's weight when it is not what the question names.
OTHER_ORGANISATION = 0.3
OTHER_PUBLISHER = 0.45
OTHER_STANDARD = 0.3
OTHER_KIND = 0.6
OTHER_DATE = 0.7
OTHER_QUARTER = 0.65
OLDER_EDITION = 0.55
SECONDARY = 0.8  # an interim report or somebody's opinion, where the question asks for neither
EARLIER_YEAR_ASKED = 0.72  # a report prints the years before it too, so the last one asked for is the best
NEXT_YEAR = 0.62
OTHER_YEAR = 0.45
TITLE_BONUS = 0.5

_TRADE = re.compile("(?:证券|国际|研究| securities| research)$")


@dataclass(frozen=True)
class Route:
    weights: Scores  # for each document; the best has 1
    names: list[str]  # the words of the question, folded, that named documents
    topic: str  # the question, folded, without them
    subjects: list[Mask]  # where it compares companies or years: the documents of each
    about: Mask  # those of the organisations and standards that it names; all if it names none
    names_standard: bool


class Router:
    def __init__(
        self,
        cards: Cards,
        kinds: Kinds,
        documents: Callable[[Iterable[str]], Mask],
        owners: Callable[[Mask], Numbers],
    ) -> None:
        self._cards, self._kinds, self._documents, self._owners = cards, kinds, documents, owners

    def superseded_by(self, document: int, visible: Mask) -> str | None:
        card = self._cards.all[document]
        if not card.series or not card.edition:
            return None
        editions = self._cards.of(self._cards.series.among(visible, [card.series]))
        newest = max(editions, key=lambda other: other.edition or 0, default=card)
        return newest.standard if (newest.edition or 0) > card.edition else None

    def publishers_in(self, folded: str, among: Mask, *, short: bool) -> list[tuple[int, int]]:
        """Where a text has the names of the documents' publishers, and perhaps their `short` ones."""
        names = [name for name, own in self._cards.publishers.items() if among[own].any()]
        forms = {form for name in names for form in (name, _TRADE.sub("", name)) if len(form) > 1 and form in folded}
        used = (form for form in forms if form in names or (short and _is_source(form, folded)))
        return [match.span() for form in used for match in re.finditer(re.escape(form), folded)]

    def route(self, question: str, among: Mask, named: Sequence[Named]) -> Route:
        """Only the documents `among` exist. `named` are the organisations in the question."""
        cards, folded = self._cards, fold(question)
        weights, about = among.astype(np.float64), among

        published, names = _publishers(folded, cards, among)
        organisations, spans = self._organisations(question, named, among, names)
        rest = _without(fold(blanked(question, spans)), names)
        names += [fold(question[start:stop]) for start, stop in spans]
        if organisations:
            about = np.logical_or.reduce(organisations)
            short, found = _publishers(rest, cards, about, short=True)
            published, names, rest = published | short, names + found, _without(rest, found)
            weights[~about] *= OTHER_ORGANISATION
        if published.any():
            weights[~published] *= OTHER_PUBLISHER

        cited = [(printed, *edition_of(name)) for printed, name in standards_in(folded)]
        standards = _not_empty(cards.families.among(among, [series]) for _, series, _ in cited)
        if standards:
            about = np.logical_or.reduce(standards)
            weights[~about] *= OTHER_STANDARD
            found = [
                printed
                for printed, series, _ in cited
                if cards.series.among(among, (own for own in cards.series if own.startswith(series))).any()
            ]
            names, rest = names + found, _without(rest, found)
        asked = self._kinds.asked_in(rest)
        said = mention_in(without_forms(rest, asked))
        years = {*said.years, *(day.year for day in said.dates), *(year for _, _, year in cited if year)}
        quarters = set(said.quarters)
        kinds = {named.kind for named in asked} | ({"research"} if published.any() else set())
        latest = latest_in(rest)
        takes_interim = bool(quarters or (latest and not asks_for_a_whole_year(rest)))
        fits = [
            _period_fit(one, years, quarters) * _kind_fit(one, kinds, interim=takes_interim) for one in cards.samples
        ]
        dated = cards.dates.among(among, [] if said.whole_month else map(str, said.dates))
        weights *= np.array(fits)[cards.sort] * np.where(dated | ~dated.any(), 1, OTHER_DATE)
        weights[list(_other_editions(cards, among, years))] *= OLDER_EDITION
        if not (organisations or standards or published.any()):
            weights *= 1 + TITLE_BONUS * _title_fit(rest, cards, among)
        if latest:
            # Documents that are nobody's compete in age only if the question points at them, by title or by kind.
            owners = self._owners(among)
            competing = among & ((owners > 0) | (weights > 1) | cards.of_kinds(kinds.__contains__))
            opinions = cards.of_kinds(lambda kind: kind == "research")
            factors = recency(weights, np.where(competing, cards.times, np.nan), owners, opinions)
            weights, names = weights * factors, names + (latest if (factors < 1).any() else [])

        by_year = _not_empty(cards.years.among(about, [year]) for year in sorted(years, reverse=True))
        publishers = sorted({min(card.publishers) for card in cards.of(published)})
        by_publisher = [cards.publishers.among(published, [name]) for name in publishers]
        subjects = next((groups for groups in (organisations, standards, by_publisher, by_year) if len(groups) > 1), [])
        return Route(weights / weights.max(initial=1e-9), names, rest, subjects, about, bool(standards))

    def _organisations(
        self, question: str, names: Sequence[Named], among: Mask, publishers: list[str]
    ) -> tuple[list[Mask], list[tuple[int, int]]]:
        """The documents of each organisation that is named, and where the question names them."""
        groups: list[Mask] = []
        spans = []
        for named in names:
            group, words = self._documents(named.documents) & among, fold(question[named.start : named.stop])
            if group.any() and not any(words in publisher for publisher in publishers):
                joined = np.logical_or.reduce([group, *(other for other in groups if (other & group).any())])
                groups = [*(other for other in groups if not (other & group).any()), joined]
                spans.append((named.start, named.stop))
        return groups, spans


def _not_empty(groups: Iterable[Mask]) -> list[Mask]:
    return [group for group in groups if group.any()]


def _without(text: str, names: list[str]) -> str:
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, " ")
    return text


def _publishers(folded: str, cards: Cards, among: Mask, *, short: bool = False) -> tuple[Mask, list[str]]:
    """A broker's short name is often a place or a word, so it counts only beside the company that it covers."""

    def is_used(form: str) -> bool:
        if len(form) < 2 or form not in folded:
            return False
        is_place = not re.search(re.escape(form) + "(?!交易所|[市省厂]|分|有限|地区)", folded)
        return not is_place and (not short or _is_source(form, folded))

    forms = {name: _TRADE.sub("", name) if short else name for name in cards.publishers}
    used = {name: form for name, form in forms.items() if is_used(form) and among[cards.publishers[name]].any()}
    return cards.publishers.among(among, used), sorted(set(used.values()))


def _is_source(form: str, folded: str) -> bool:
    name = f"{re.escape(form)}(?!{lexicon().trades.pattern.pattern})"  # with another trade it is another company
    return bool(re.search(rf"(?:^|[据按和与、，,]){name}|{name}\W*(?:的?研报|认为|预[测计]|给|and\b)", folded))


def _other_editions(cards: Cards, among: Mask, years: set[int]) -> Iterator[int]:
    """Of each standard, those that are not asked for, or else not the newest."""
    for members in cards.series.values():
        editions = {index: cards.all[index].edition or 0 for index in members if len(members) > 1 and among[index]}
        wanted = years.intersection(editions.values()) or {max(editions.values(), default=0)}
        yield from (index for index, edition in editions.items() if edition not in wanted)


def _period_fit(card: Card, years: set[int], quarters: set[int]) -> float:
    if not years or card.series:
        return 1
    if card.year is None or card.kind in ("research", "prospectus"):  # these cover many years
        return 1 if card.year in years else SECONDARY
    if card.year == max(years):
        return OTHER_QUARTER if quarters and (card.quarter or 4) not in quarters else 1
    return EARLIER_YEAR_ASKED if card.year in years else NEXT_YEAR if card.year == max(years) + 1 else OTHER_YEAR


def _kind_fit(card: Card, kinds: set[str], *, interim: bool) -> float:
    if kinds:
        return 1 if card.kind in kinds else OTHER_KIND
    is_unasked = card.kind in ("interim report", "earnings release") and card.quarter != 4 and not interim
    return SECONDARY if is_unasked or card.kind in ("research", "current report") else 1


def _title_fit(question: str, cards: Cards, among: Mask) -> Scores:
    """How much the question has in common with each title. Words that few titles have count more."""
    shared = np.zeros(len(among))
    for term in sorted((set(terms(question)) - STOP_WORDS) & cards.titles.keys()):
        holders = cards.titles.among(among, [term])
        shared += holders / max(holders.sum(), 1)
    return np.minimum(shared / 2, 1)
