"""Whom a text can be about, among the documents that its reader may read: organisations, standards and products."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ibid.document import listed
from ibid.errors import NotFoundError
from ibid.meaning.facts.organisations import Organisation
from ibid.meaning.facts.standards import edition_of, standards_in
from ibid.meaning.memos import Subject
from ibid.read.reader import Reader
from ibid.search.naming.lexicon import is_common
from ibid.text import fold
from ibid.text.number_words import any_of

Found = tuple[int, int, list[Subject]]

_MODEL = re.compile(r"(?<![a-z\d])(?!(?:fy|cy|[qh])\d)[a-z]{1,8}-?\d{2,}[a-z\d]*(?![a-z\d])")
_LONE_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b(?![ -]?[A-Z&])")
_TRADE = re.compile("(?:证券|国际|研究| securities| research)$")
_SAYS = "(?=[^,。;]{0,2}(?:预[计测]|认为|给[予出]|研报)| (?:expects|forecasts|estimates))"


class Subjects:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def named_in(self, text: str) -> list[Found]:
        """Beside one of its products, an organisation's name means that product."""
        folded = text.lower()
        models = [
            (*found.span(), [self._models[key]])
            for found in _MODEL.finditer(folded)
            if (key := found[0].replace("-", "")) in self._models
        ]
        found = [*self._standards_in(folded), *models]
        for named in self._reader.organisations.named_in(text):
            own = [model for _, _, (model,) in models if model.documents <= named.documents]
            found.append((named.start, named.stop, own[:1] or list(map(_of, named.organisations))))
        for word in _LONE_NAME.finditer(text):
            if word[0] in self._first_words and not any(start <= word.start() < stop for start, stop, _ in found):
                found.append((*word.span(), self._first_words[word[0]]))
        return found

    def publishers_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """A broker's short name is often a place or a word, so it counts only where it says something."""
        if self._publishers:
            for found in self._publisher_pattern.finditer(text.lower()):
                yield *found.span(), self._publishers[found[0]]

    def published_by(self, publisher: str, subject: Subject) -> Subject:
        entries = map(self._reader.entry, subject.documents)
        return Subject(
            subject.name, frozenset(entry.id for entry in entries if publisher in listed(entry.facts, "publisher"))
        )

    def called(self, name: str) -> Subject:
        """An organisation, or else a document."""
        if len(organisations := self._reader.organisations.called(name)) == 1:
            return _of(organisations[0])
        if organisations:
            raise NotFoundError(
                f"{name!r} may be {' or '.join(one.name for one in organisations)}. Give the full name."
            )
        try:
            entry = self._reader.entry(name)
        except NotFoundError:
            raise NotFoundError(
                f"No organisation or document in {self._reader.name} is called {name!r}. "
                "List the documents to see their names."
            ) from None
        organisation = self._reader.organisations.of(entry.id)
        return Subject(organisation.name if organisation else entry.name, frozenset([entry.id]))

    def only_one(self) -> Subject | None:
        """Where all the documents are one organisation's, or there is one document, a text need not name it."""
        organisations, entries = self._reader.organisations.all, self._reader.entries
        if len(organisations) == 1 and len(organisations[0].documents) == len(entries):
            return _of(organisations[0])
        return Subject(entries[0].name, frozenset([entries[0].id])) if len(entries) == 1 else None

    def _standards_in(self, folded: str) -> Iterator[Found]:
        """Without a year, the newest edition. One that the base lacks is a subject without documents."""
        done = 0
        for printed, name in standards_in(folded):
            series, year = edition_of(name)
            editions = self._standards.get(series, {})
            documents = editions.get(year or max(editions, default=0), set())
            start = folded.index(printed, done)
            done = start + len(printed)
            yield start, done, [Subject(name, frozenset(documents))]

    @cached_property
    def _first_words(self) -> dict[str, list[Subject]]:
        """A text soon shortens a long name to its first word, where that is no ordinary one."""
        found = defaultdict(list)
        for organisation in self._reader.organisations.all:
            first = organisation.name.removeprefix("The ").partition(" ")[0].title()
            if first.isascii() and not is_common(first.lower()):
                found[first].append(_of(organisation))
        return dict(found)

    @cached_property
    def _standards(self) -> dict[str, dict[int, set[str]]]:
        found: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for entry in self._reader.entries:
            for series, year in map(edition_of, listed(entry.facts, "standard")):
                found[series][year or 0].add(entry.id)
        return found

    @cached_property
    def _models(self) -> dict[str, Subject]:
        """By the codes in the titles of documents that report on no period, such as XP-200."""
        found = defaultdict(set)
        for entry in self._reader.entries:
            if not listed(entry.facts, "period", "standard", "publisher"):
                for code in _MODEL.findall(
                    fold(" ".join([*listed(entry.facts, "title"), entry.name.replace("_", " ")]))
                ):
                    found[code.replace("-", "")].add((code, entry.id))
        return {
            key: Subject(min(own)[0].upper(), frozenset(document for _, document in own)) for key, own in found.items()
        }

    @cached_property
    def _publishers(self) -> dict[str, str]:
        names = sorted({name for entry in self._reader.entries for name in listed(entry.facts, "publisher")})
        short = {_TRADE.sub("", fold(name)): name for name in names}
        return {key: name for key, name in (short | {fold(name): name for name in names}).items() if len(key) > 1}

    @cached_property
    def _publisher_pattern(self) -> re.Pattern[str]:
        full = [key for key, name in self._publishers.items() if key == fold(name)]
        return re.compile(rf"(?:{any_of(full or ['¦'])})(?!交易所)|(?:{any_of(self._publishers)}){_SAYS}")


def _of(organisation: Organisation) -> Subject:
    return Subject(organisation.name, organisation.documents)
