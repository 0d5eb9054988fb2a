"""Which documents a question is about. It is a preference: no document is ruled out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ibid.index.facts import short_forms
from ibid.index.facts.dates import QUARTER, dates_in, quarter_of
from ibid.index.facts.standards import edition_of, standards_in
from ibid.index.manifest import Entry, Facts
from ibid.text import fold, has_han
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

_KINDS = {
    "annual report": r"10-?k\b|20-?f\b|annual report|(?<!半)年报|(?<!半)年度报告",
    "interim report": r"10-?q\b|(?:quarterly|interim|half.year) report|季报|季度报告|半年报|半年度报告|中报",
    "current report": r"\b[86]-?k\b|current report",
    "earnings release": r"(?:earnings|press) release|业绩(?:公告|快报)",
    "prospectus": r"prospectus|招股|募集说明书",
    "research": r"\bbroker|sell.side|research (?:report|note)|研报|券商|分析师|目标价|评级|盈利预测",
}
_YEAR = re.compile(r"(?<![\d.,$])((?:19|20)\d\d)(?![\d%]|[.,]\d)|fy ?'?(\d\d)(?!\d)")


@dataclass(frozen=True)
class Route:
    weights: NDArray[np.float64]  # for each document; the best has 1
    names: list[str]  # the words of the question, folded, that named documents
    subjects: list[NDArray[np.bool_]]  # where it compares companies or years: the documents of each
    about: NDArray[np.bool_]  # those of the organisations and standards that it names; all if it names none
    names_standard: bool


def listed(facts: Facts, *keys: str) -> list[str]:
    values = [facts.get(key, []) for key in keys]
    return [value for found in values for value in ([found] if isinstance(found, str) else found)]


class _Card:
    """A document's facts, ready for matching."""

    def __init__(self, entry: Entry) -> None:
        facts = entry.facts

        def first(key: str) -> str:
            return next(iter(listed(facts, key)), "")

        names = listed(facts, "organisation", "aliases", "ticker")
        self.names = {*names, *(short for name in listed(facts, "organisation") for short in short_forms(name))}
        self.identity = {fold(name) for name in listed(facts, "organisation", "ticker", "aliases") if len(name) > 2}
        self.tickers = set(listed(facts, "ticker")) - set(listed(facts, "aliases"))
        self.publishers = {fold(name) for name in listed(facts, "publisher")}
        self.kind, self.date, self.standard = fold(first("kind")), first("date"), first("standard")
        self.series, self.edition = edition_of(self.standard)
        self.year = (
            int(found[0]) if (found := re.search(r"\d{4}", first("year") or first("period") or self.date)) else None
        )
        self.quarter = (
            int(found[0])
            if (found := re.search(r"(?i)(?<=q)[1-4]|^[1-4]$", first("quarter") or first("period")))
            else None
        )
        self.title = {
            term
            for term in terms(f"{first('title')} {entry.name.rpartition('.')[0]}")
            if len(term) > 1 and not term.isdigit()
        }


class Router:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._cards = [_Card(entry) for entry in entries]

    def superseded_by(self, document: int, visible: NDArray[np.bool_]) -> str | None:
        card = self._cards[document]
        if not card.series or not card.edition:
            return None
        newer = [
            c
            for c, seen in zip(self._cards, visible, strict=True)
            if seen and c.series == card.series and (c.edition or 0) > card.edition
        ]
        return max(newer, key=lambda c: c.edition or 0).standard if newer else None

    def route(self, question: str, among: NDArray[np.bool_]) -> Route:
        """Only the documents `among` exist."""
        cards = {int(index): self._cards[index] for index in np.flatnonzero(among)}
        folded = fold(question)
        weights, about = among.astype(np.float64), among.copy()

        def mask(chosen: set[int]) -> NDArray[np.bool_]:
            return np.isin(np.arange(len(among)), list(chosen))

        published, names = _publishers(folded, cards)
        rest = _without(folded, names)
        organisations, found = _organisations(question, rest, cards)
        names += found
        if organisations:
            about = mask(set().union(*organisations))
            short, found = _publishers(
                _without(rest, found), {i: card for i, card in cards.items() if about[i]}, short=True
            )
            published, names = published | short, names + found
            weights[~about] *= OTHER_ORGANISATION
        if published:
            weights[~mask(published)] *= OTHER_PUBLISHER

        cited = [(printed, *edition_of(name)) for printed, name in standards_in(folded)]
        standards = [
            chosen
            for _, series, _ in cited
            if (chosen := {i for i, c in cards.items() if series in (c.series, c.series.partition(".")[0])})
        ]
        if standards:
            about = mask(set().union(*standards))
            weights[~about] *= OTHER_STANDARD
            names += [
                printed
                for printed, series, _ in cited
                if any(card.series.startswith(series) for card in cards.values())
            ]
        rest = _without(folded, names)
        years = {int(whole or f"20{short}") for whole, short in _YEAR.findall(rest)} | {
            year for _, _, year in cited if year
        }
        quarters = {quarter_of(match) for match in QUARTER.finditer(rest)}
        kinds = {kind for kind, pattern in _KINDS.items() if re.search(pattern, rest)} | (
            {"research"} if published else set()
        )
        dates = set(dates_in(rest))
        dates &= {card.date for card in cards.values()}
        newest = {card.series: card.edition for card in sorted(cards.values(), key=lambda card: card.edition or 0)}
        for index, card in cards.items():
            weights[index] *= (
                _period_fit(card, years, quarters)
                * _kind_fit(card, kinds, quarters)
                * (OTHER_DATE if dates and card.date not in dates else 1)
            )
            if (
                card.series
                and card.edition not in years
                and (
                    years & {c.edition for c in cards.values() if c.series == card.series}
                    or card.edition != newest[card.series]
                )
            ):
                weights[index] *= OLDER_EDITION
        if not (organisations or standards or published):
            for index, share in _title_fit(rest, cards).items():
                weights[index] *= 1 + TITLE_BONUS * share

        by_year = [
            chosen
            for year in sorted(years, reverse=True)
            if (chosen := {i for i, c in cards.items() if about[i] and c.year == year})
        ]
        by_publisher = [
            {i for i in published if name in cards[i].publishers}
            for name in sorted({min(cards[i].publishers) for i in published})
        ]
        subjects = next((groups for groups in (organisations, standards, by_publisher, by_year) if len(groups) > 1), [])
        return Route(
            weights / weights.max(initial=1e-9),
            sorted(names, key=len, reverse=True),
            list(map(mask, subjects)),
            about,
            bool(standards),
        )


def _without(text: str, names: list[str]) -> str:
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, " ")
    return text


def _mention(name: str, question: str, folded: str, *, ticker: bool) -> str | None:
    """The words by which a question uses a name."""
    key = fold(name)
    if key[:2] not in folded:
        return None
    if has_han(key):
        return key if key in folded else None
    # COST, ON and IT are tickers, and Gap a company, only with their capitals.
    letters = re.findall(r"[a-z0-9&]+", key)
    match = (
        re.search(rf"(?<![a-z0-9]){'[ .,-]*'.join(map(re.escape, letters))}(?![a-z0-9])", folded) if letters else None
    )
    if match and key.isalpha() and (len(key) <= 3 or key in STOP_WORDS or ticker):
        typed = re.findall(rf"(?i)(?<![a-z]){key}(?![a-z])", unicodedata.normalize("NFKC", question))
        return key if any(word == name or (word[0] + word[-1]).isupper() for word in typed) else None
    return match[0] if match else None


def _organisations(question: str, folded: str, cards: dict[int, _Card]) -> tuple[list[set[int]], list[str]]:
    """The documents of each organisation that is named, and the words that name them."""
    tickers = {name for card in cards.values() for name in card.tickers}
    names = {name for card in cards.values() for name in card.names}
    mentions = {name: _mention(name, question, folded, ticker=name in tickers) for name in names}
    found = sorted({mention for mention in mentions.values() if mention}, key=lambda mention: (-len(mention), mention))
    # 平安 inside 平安银行 is no second company.
    found = [name for index, name in enumerate(found) if name in _without(folded, found[:index])]
    groups: list[set[int]] = []
    for name in found:
        named = {index for index, card in cards.items() if any(mentions[own] == name for own in card.names)}
        identity = set().union(*(cards[index].identity for index in named))
        group = named | {index for index, card in cards.items() if card.identity & identity}
        joined = [other for other in groups if other & group]
        groups = [other for other in groups if other not in joined] + [group.union(*joined)]
    return groups, found


def _publishers(folded: str, cards: dict[int, _Card], *, short: bool = False) -> tuple[set[int], list[str]]:
    """A broker's short name is often a place or a word, so it counts only beside the company that it covers."""
    forms = {
        (index, re.sub("(?:证券|国际|研究| securities| research)$", "", name) if short else name)
        for index, card in cards.items()
        for name in card.publishers
    }
    found = {
        (index, name)
        for index, name in forms
        if len(name) > 1 and re.search(re.escape(name) + "(?!交易所|[市省厂]|分|有限|地区)", folded)
    }
    found = {
        (index, name)
        for index, name in found
        if not short
        or re.search(
            rf"(?:^|[据按和与、，,]){re.escape(name)}|{re.escape(name)}\W*(?:的?研报|认为|预[测计]|给|and\b)", folded
        )
    }
    return {index for index, _ in found}, sorted({name for _, name in found})


def _period_fit(card: _Card, years: set[int], quarters: set[int]) -> float:
    if not years or card.series:
        return 1
    if card.year is None or card.kind in ("research", "prospectus"):  # these cover many years
        return 1 if card.year in years else SECONDARY
    if card.year == max(years):
        return OTHER_QUARTER if quarters and (card.quarter or 4) not in quarters else 1
    return EARLIER_YEAR_ASKED if card.year in years else NEXT_YEAR if card.year == max(years) + 1 else OTHER_YEAR


def _kind_fit(card: _Card, kinds: set[str], quarters: set[int]) -> float:
    if kinds:
        return 1 if card.kind in kinds else OTHER_KIND
    interim = card.kind in ("interim report", "earnings release") and card.quarter != 4 and not quarters
    return SECONDARY if interim or card.kind in ("research", "current report") else 1


def _title_fit(question: str, cards: dict[int, _Card]) -> dict[int, float]:
    """How much the question has in common with each title. Words that few titles have count more."""
    asked = set(terms(question)) - STOP_WORDS
    holders = Counter(term for card in cards.values() for term in card.title & asked)
    shared = {index: sum(1 / holders[term] for term in sorted(card.title & asked)) for index, card in cards.items()}
    return {index: min(value / 2, 1) for index, value in shared.items()}
