"""What some documents print about a name or a year. No other document is consulted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ibid.index.bm25 import Mask, Numbers
from ibid.index.chunks import Chunk
from ibid.index.postings import language_term
from ibid.meaning.facts.organisations import Organisations
from ibid.meaning.facts.words import words_of
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.naming.lexicon import lexicon
from ibid.search.view import View
from ibid.text import fold, has_han
from ibid.text.languages import ENGLISH, FUNCTION_WORDS
from ibid.text.terms import STOP_WORDS, terms

MAX_READ = 40  # chunks for one name
MAX_TOPIC = 24  # terms by which they are chosen
HALF = 0.5
COMPANIES_SHARE = 1 / 3  # of the documents are an organisation's, where people ask about companies
RICH = 300  # chunks in a language; that fewer lack a word does not make it a name
_MIXED = re.compile(r"\d[a-z]|[a-z]\d")


@dataclass(frozen=True)
class Topic:
    """What a question asks, without its names and periods."""

    words: frozenset[str] = frozenset()
    phrases: tuple[frozenset[str], ...] = ()  # its figures, and what the glossary says that documents call them

    @classmethod
    def of(cls, folded: str, vocabulary: Vocabulary) -> "Topic":
        known, (ignored, chinese_ignored) = lexicon(), vocabulary.ignored
        words = set(terms(chinese_ignored.sub(" ", folded))) - ignored - STOP_WORDS - known.asking.stems
        printed = [phrase for term, _ in vocabulary.find(folded) for phrase in term.printed]
        figures = [
            *known.figures.pattern.findall(folded),
            *(word for word in re.findall("[a-z]+", folded) if word in known.figures),
        ]
        phrases = {frozenset(_sure_terms(phrase)) for phrase in (*printed, *figures)}
        return cls(frozenset(word for word in words if len(word) > 1), tuple(filter(None, phrases)))

    def is_in(self, text: str, share: float = HALF) -> bool:
        held = set(terms(text))
        return any(phrase <= held for phrase in self.phrases) or len(self.words & held) >= share * len(self.words)

    @property
    def terms(self) -> list[str]:
        return [*sorted({term for phrase in self.phrases for term in phrase}), *sorted(self.words)][:MAX_TOPIC]


@dataclass(frozen=True)
class Passage:
    """A chunk that prints a name."""

    chunk: Chunk
    number: int  # in the view
    text: int  # its text's number in the view
    name: re.Pattern[str]  # for folded text

    def sentences(self) -> Iterator[str]:
        """Those with the name, folded. A table's are its rows."""
        every = (fold(self.chunk.text[unit.start : unit.stop]) for unit in self.chunk.units)
        return (sentence for sentence in every if self.name.search(sentence))

    def labels(self) -> Iterator[str]:
        """The headings over it and its cells that have the name, folded."""
        cells = re.split(r"[|\n]", self.chunk.text) if self.chunk.kind == "table" else []
        return (label.strip() for label in map(fold, [*self.chunk.section[-3:], *cells]) if self.name.search(label))


class Shelf:
    """Some documents of a view."""

    def __init__(self, view: View, documents: Mask) -> None:
        self.view, self.documents = view, documents

    def of(self, ids: Iterable[str]) -> "Shelf":
        return Shelf(self.view, self.view.documents(ids))

    @cached_property
    def organisations(self) -> Organisations:
        return self.view.organisations(self.documents)

    @cached_property
    def is_of_companies(self) -> bool:
        return bool(self._of_companies.sum() >= COMPANIES_SHARE * max(int(self.documents.sum()), 1))

    @property
    def is_of_several_companies(self) -> bool:
        """Where there is only one, people ask without naming it."""
        return self.is_of_companies and len(self.organisations.all) > 1

    @cached_property
    def nobodys_texts(self) -> Mask:
        """Those that are no company's report."""
        return self.view.texts(self.documents & ~self._of_companies)

    @cached_property
    def _of_companies(self) -> Mask:
        covers = self.view.vocabulary.kinds.covers
        is_fiscal = self.view.cards.of_kinds(lambda kind: covers(kind) in ("year", "part of a year"))
        return self.documents & (~self._unnamed | is_fiscal)

    @cached_property
    def _unnamed(self) -> Mask:
        return self.documents & ~self.view.documents(self.organisations.stated)

    @cached_property
    def _texts(self) -> Mask:
        return self.view.texts(self.documents)

    @cached_property
    def _languages(self) -> list[str]:
        found = self.view.bm25.occurring(map(language_term, FUNCTION_WORDS), self._texts)
        return [language for language in FUNCTION_WORDS if language == ENGLISH or language_term(language) in found]

    def titled(self, name: str) -> Mask:
        """The documents without an organisation that have the name in their title."""
        return self.view.cards.titled(_sure_terms(name), self._unnamed)

    def printing(self, name: str) -> Mask:
        """The documents that have the name's words in one chunk, or are titled so."""
        texts = np.zeros(len(self._texts), bool)
        texts[self.view.bm25.owner[self.holders(name)]] = True
        return self.titled(name) | (self.documents & texts[self.view.text_of])

    def is_rich_in_the_script_of(self, name: str) -> bool:
        return len(self.holders("公司" if has_han(name) else "the")) >= RICH

    def holders(self, words: str) -> Numbers:
        """The chunks that have all the words, though perhaps apart."""
        spellings = {tuple(_sure_terms(words, language)) for language in self._languages} - {()}
        found = [reduce(_common, (self.view.bm25.holders(term, self._texts) for term in one)) for one in spellings]
        return reduce(np.union1d, found) if found else np.zeros(0, np.int64)

    def most_in_one_text(self, words: str) -> int:
        return max(Counter(self.view.bm25.owner[self.holders(words)].tolist()).values(), default=0)

    def passages(self, spellings: Iterable[str], topic: Topic) -> list[Passage]:
        """Some that print one of these: first those with most of the topic."""
        spellings = list(spellings)
        chunks = np.unique(np.concatenate([self.holders(spelling) for spelling in spellings]))
        if len(chunks) > MAX_READ:
            held = sum(np.isin(chunks, self.view.bm25.holders(term, self._texts)) for term in topic.terms)
            chunks = chunks[np.lexsort((self.view.tie_break(chunks), -np.broadcast_to(held, len(chunks))))[:MAX_READ]]
        name = re.compile("|".join(map(pattern_of, spellings)))
        read = self.view.chunks(chunks.tolist()) if len(chunks) else {}
        return [
            Passage(chunk, number, int(self.view.bm25.owner[number]), name)
            for number, chunk in read.items()
            if name.search(fold("\n".join([*chunk.section[-3:], chunk.text])))
        ]


def pattern_of(name: str) -> str:
    """For folded text, however the name is spaced and punctuated there."""
    words = [fold(name[word.start : word.stop]) for word in words_of(name)]
    between = r"\W{0,3}" if has_han(name) else r"(?: [a-z]\.)?\W{0,3}"  # a person may have a middle initial
    inner = between.join("(?:&|and)" if word in ("&", "and") else re.escape(word) for word in words)
    before = "" if has_han(name[0]) else r"(?<!\d)" if name.isdigit() else "(?<![a-z0-9])"
    after = "" if has_han(name[-1]) else r"(?!\d)" if name.isdigit() else "(?![a-z0-9])"
    return f"(?:{before}{inner}{after})"


def _sure_terms(words: str, language: str = ENGLISH) -> list[str]:
    """Those that any text with the words has, however it joins them.

    How Chinese is split depends on its neighbours, but its pairs do not. Of KC-46A, "46a" alone is no term.
    """
    found = [term for piece in re.split(r"[-_/&]", words) for term in terms(piece, language)]
    is_joined = re.search(r"\w[-_/&]\w", words)
    return [term for term in found if (len(term) == 2 if has_han(term) else not (is_joined and _MIXED.search(term)))]


def _common(first: Numbers, second: Numbers) -> Numbers:
    return np.intersect1d(first, second, assume_unique=True)
