"""What a question asks for, in the index's terms."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ibid.index.postings import clause_term, language_term
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.line_items import items_in
from ibid.text import fold, has_han, squeeze
from ibid.text.languages import ENGLISH, FUNCTION_WORDS, JOINTS, language_of, splits
from ibid.text.pointers import pointers_in
from ibid.text.terms import chinese_words, compound_parts, phrases, stem, terms, terms_of, tokens

NAME_WEIGHT = 0.1  # routing has used a name, and it stands on every page of its documents
YEAR_WEIGHT = 0.4
PHRASE_WEIGHT = 0.3
PAIR_WEIGHT = 0.5  # of characters from two words
PART_WEIGHT = 0.5  # of a compound or an identifier
GLOSSARY_WEIGHT = 0.7
ITEM_WEIGHT = 1.5
SINGLE_CHARACTER_WEIGHT = 0.4
BEFORE_THE_QUESTION = 0.6  # a sentence there sets the scene
AFTER_THE_QUESTION = 0.25  # and one there says how to answer
ALL_ITEMS = 0.5  # of its letters; a question with this much of line items asks for nothing else
IMPLIED_LABEL = 0.7  # against 1 for a label that the question names

_SENTENCE_END = re.compile(
    r"(?<=[?？。])\s*(?=\S)|(?<=[a-z\d)\]]{2}[.!])(?<!Fig\.)(?<!Inc\.)(?<!vs\.)\s+(?=[A-Z][a-z]* )"
)
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d")
# Years draw a vector to whatever has dates, and the route and BM25 have weighed them.
_DATED = re.compile(
    r"(?i)(?:\b(?:in|for|of|as of|from|to) )?(?:\bfy ?\d\d(?:\d\d)?|(?<![\d.,])(?:19|20)\d\d(?:年[度初末底]?|\b))"
)
_CLAUSE = re.compile(
    r"(?:第|§|clause|section|条款) ?(?P<cued>(?:[a-z]\.)?\d+(?:\.\d+)*)(?![\d.]*(?:季|年|部分|名|期|次|个|类|大|代|页))"
    r"|(?P<named>第[一二三四五六七八九十百千零]+[章节条]|附录 ?[a-z]\b|(?:annex|appendix) [a-z]\b"
    r"|(?:item|note|article|artikel|art\.) \d+[a-c]?\b)"
    r"|(?<![\w.,$])(?P<bare>(?:\d{1,2}|[a-z])(?:\.\d{1,2})+)(?![\d%]|\.\d)",
    re.ASCII,
)
_IDENTIFIER = re.compile(r"[a-z0-9]+(?:[_.,/-][a-z0-9]+)*")
_LETTER_THEN_DIGIT = re.compile(r"[a-z]-?\d")  # 55nm, 10-K and 3rd begin with their digits, and are no identifiers
_PERIOD = re.compile(r"(?:(?:[fc]y|[qh])-?\d+[-/]?)+[ae]?|\d+[qhm]\d+[ae]?|[a-z]+-(?:19|20)\d\d")

Occurring = Callable[[Iterable[str]], set[str]]
"""Those of some terms that the documents have."""


@dataclass(frozen=True)
class Word:
    """One thing that is looked for. A chunk has it if it has all the terms of one of its spellings.

    A word has a spelling for each way in which the documents' languages stem it, and a line item one for each name.
    """

    spellings: tuple[tuple[str, ...], ...]
    weight: float
    own: bool = True  # and not a phrase, a name or what the glossary added

    @classmethod
    def of(cls, terms: Iterable[str], weight: float, *, own: bool = True) -> "Word":
        """With any of these terms."""
        return cls(tuple((term,) for term in sorted(set(terms))), weight, own)


@dataclass(frozen=True)
class Question:
    text: str
    gist: str  # for the models: without the names that chose its documents, and without what follows the question
    words: list[Word]
    languages: list[str]  # of the documents
    labels: dict[str, float]
    exact: list[str]  # clauses, identifiers and numbers that a hit should have to the letter
    pointers: list[str]  # the pages, figures and tables that it names

    @cached_property
    def weights(self) -> dict[str, float]:
        """For BM25, which knows only terms."""
        weights: dict[str, float] = {}
        for word in self.words:
            for spelling in word.spellings:
                weights |= {term: max(weights.get(term, 0), word.weight / len(spelling)) for term in spelling}
        return weights


def understand(
    text: str, names: Sequence[str], vocabulary: Vocabulary, occurring: Occurring, *, standard: bool
) -> Question:
    """`names` are the words, folded, by which the documents have been chosen. `standard`: whether they name one."""
    found = occurring(map(language_term, FUNCTION_WORDS.keys() - {ENGLISH}))
    languages = [ENGLISH, *(language for language in FUNCTION_WORDS if language_term(language) in found)]
    reader = _Reader(language_of(text), languages, vocabulary, occurring)
    bare = _without(text, names)
    if not reader.telling(bare):
        bare, names = text, []
    topic, sentences = fold(bare), _sentences(bare)
    pointers = pointers_in(topic)

    own = [word for sentence, weight in sentences for word in reader.words(sentence, weight)]
    own = own or [Word.of([term], 1) for term in terms(topic)]
    named = [Word(word.spellings, NAME_WEIGHT, own=False) for word in reader.words(" ".join(names), 1) if word.own]
    labels: dict[str, float] = {}
    added: list[Word] = []
    for term, direct in vocabulary.find(topic):
        for label in term.labels:
            labels[label] = max(labels.get(label, 0), 1 if direct else IMPLIED_LABEL)
        added += [word for printed in term.printed for word in reader.printed(printed)]

    gist = " ".join(sentence for sentence, weight in sentences if weight > AFTER_THE_QUESTION)
    gist = undated if names and reader.telling(undated := _DATED.sub("", gist)) else gist
    for_numbers = reader.asks_for_items(gist)
    for item in items_in(bare, vocabulary.item_names):
        labels |= {statement: max(labels.get(statement, 0), for_numbers) for statement in item.statements}
        added += reader.any_of(item.names, ITEM_WEIGHT * item.weight)
    for pointer in pointers:
        topic = topic.replace(pointer.words, " ")
    return Question(
        text=text,
        gist=gist,
        words=_each_once([*own, *added, *named]),
        languages=languages,
        labels=labels,
        exact=_exact(topic, standard=standard),
        pointers=[reference for pointer in pointers for reference in pointer.references],
    )


def _without(text: str, names: Sequence[str]) -> str:
    """Names go only as whole words. The rest keeps its capitals, which the models read, unless a name needs folding."""
    for name in sorted(filter(None, names), key=len, reverse=True):
        before, after = ("(?<![a-z0-9])" * name[0].isascii(), "(?![a-z0-9])" * name[-1].isascii())
        pattern = re.compile(rf"{before}{re.escape(name)}(?:['’]s?|的)?{after}", re.IGNORECASE)
        text = pattern.sub(" ", text if pattern.search(text) else fold(text))
    return " ".join(text.split())


def _sentences(text: str) -> list[tuple[str, float]]:
    """Each with its weight. Where none has a question mark, the first is taken to ask, and the others may too."""
    sentences = _SENTENCE_END.split(text)
    asking = [number for number, sentence in enumerate(sentences) if sentence.endswith(("?", "？"))]

    def weight(number: int) -> float:
        if number in (asking or [0]):
            return 1
        return AFTER_THE_QUESTION if asking and number > asking[-1] else BEFORE_THE_QUESTION

    return [(sentence, weight(number)) for number, sentence in enumerate(sentences)]


@dataclass(frozen=True)
class _Reader:
    """Turns parts of one question into words."""

    language: str  # of the question
    languages: list[str]
    vocabulary: Vocabulary
    occurring: Occurring

    def telling(self, text: str) -> list[str]:
        """Its tokens, without those that only ask."""
        ignored, chinese_ignored = self.vocabulary.ignored
        return [
            token
            for token in tokens(chinese_ignored.sub(" ", fold(text)))
            if token not in FUNCTION_WORDS[self.language] and stem(token, ENGLISH) not in ignored
        ]

    def words(self, text: str, weight: float) -> Iterator[Word]:
        for token in self.telling(text):
            yield from _chinese(token, weight) if has_han(token) else self._stemmed(token, weight)
        ignored = self.vocabulary.ignored[0]
        for language in self.languages if self.language == ENGLISH else [self.language]:
            for phrase in phrases(text, language):
                if ignored.isdisjoint(phrase.split("+")):
                    yield Word.of([phrase], weight * PHRASE_WEIGHT, own=False)

    def asks_for_items(self, text: str) -> float:
        """Up to 1, the less it says beside line items. A statement has the number, and little else about it."""
        named = sum(len(squeeze(text[one.start : one.stop])) for one in self.vocabulary.item_names.mentioned(text))
        said = sum(len(token) for token in self.telling(text))
        return min(named / max(ALL_ITEMS * said, 1), 1) ** 0.5

    def printed(self, name: str) -> list[Word]:
        """What the glossary adds. A long name makes many terms, and is still one thing."""
        words = [term for token in tokens(name) if token not in FUNCTION_WORDS[ENGLISH] for term in terms(token)]
        share = GLOSSARY_WEIGHT * min(1, 3 / max(len(words), 1)) ** 0.5
        return [Word.of([term], share * _weight(term), own=False) for term in (*words, *phrases(name))]

    def any_of(self, names: list[str], weight: float) -> list[Word]:
        """One word, with those of the names that the documents may have."""
        spellings = {tuple(sorted(set(_as_a_whole(name)))) for name in names}
        found = self.occurring({term for spelling in spellings for term in spelling})
        possible = sorted(spelling for spelling in spellings if spelling and found.issuperset(spelling))
        return [Word(tuple(possible), weight, own=False)] if possible else []

    def _stemmed(self, token: str, weight: float) -> Iterator[Word]:
        stemmed = list(zip(*(terms_of(token, language) for language in self.languages), strict=True))
        for number, variants in enumerate(stemmed, 1):
            is_part = number < len(stemmed) and _is_identifier(token)
            yield Word.of(variants, weight * min(_weight(variants[0]), PART_WEIGHT if is_part else 1))
        yield from (Word.of([part], weight * PART_WEIGHT, own=False) for part in self._compound_parts(token))

    def _compound_parts(self, token: str) -> list[str]:
        parts = []
        for language in (language for language in self.languages if language in JOINTS and token.isalpha()):
            if self.language in (language, ENGLISH):  # a few words alone pass for English
                halves = {stem(half, language) for split in splits(token, language) for half in split}
                parts += compound_parts(token, language, self.occurring(halves)) if halves else []
        return parts


def _chinese(token: str, weight: float) -> Iterator[Word]:
    """A pair of characters is a word, a part of one, or like a phrase the end of one and the start of the next."""
    words = chinese_words(token)
    for term in terms_of(token, ENGLISH):
        if term in words:
            yield Word.of([term], weight * _weight(term))
        elif any(term in word for word in words):
            yield Word.of([term], weight * PART_WEIGHT)
        else:
            yield Word.of([term], weight * PAIR_WEIGHT, own=False)


def _as_a_whole(name: str) -> list[str]:
    """The terms that a text has only if it has the name's words together, as far as terms can tell."""
    pairs = phrases(name)
    paired = {term for pair in pairs for term in pair.split("+")}
    return [*pairs, *(term for term in terms(name) if term not in paired and term not in FUNCTION_WORDS[ENGLISH])]


def _each_once(words: list[Word]) -> list[Word]:
    """With its greatest weight, and as the question's own if it is that anywhere."""
    merged: dict[object, Word] = {}
    for word in words:
        known = merged.get(word.spellings, word)
        merged[word.spellings] = Word(word.spellings, max(word.weight, known.weight), word.own or known.own)
    return list(merged.values())


def _weight(term: str) -> float:
    return YEAR_WEIGHT if _YEAR.fullmatch(term) else SINGLE_CHARACTER_WEIGHT if len(term) == 1 else 1


def _is_identifier(word: str) -> bool:
    if "_" in word or (_LETTER_THEN_DIGIT.search(word) and len(word) >= 3 and not _PERIOD.fullmatch(word)):
        return True
    dated = re.search(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.])", word) and len(word) <= 10
    return sum(map(str.isdigit, word)) >= 4 and len(word) >= 5 and not dated and not _PERIOD.fullmatch(word)


def _exact(topic: str, *, standard: bool) -> list[str]:
    exact = []
    for match in _CLAUSE.finditer(topic):
        bare = match["bare"]
        if not bare or standard or bare.count(".") > 1 or bare == topic.strip():
            exact.append(clause_term(match["cued"] or match["named"] or bare))
            topic = topic.replace(match[0], " ")
    exact += [terms(word)[-1] for word in _IDENTIFIER.findall(topic) if _is_identifier(word)]
    return list(dict.fromkeys(exact))
