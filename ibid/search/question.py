"""What a question asks for, in the index's terms."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ibid.index.postings import clause_term, language_term, reference_term
from ibid.meaning.vocabulary import Vocabulary
from ibid.text import fold, has_han
from ibid.text.languages import ENGLISH, FUNCTION_WORDS, JOINTS, language_of, splits
from ibid.text.pointers import pointers_in
from ibid.text.terms import compound_parts, phrases, stem, terms, terms_of, tokens

NAME_WEIGHT = 0.1  # routing has used a name, and it stands on every page of its documents
YEAR_WEIGHT = 0.4
PHRASE_WEIGHT = 0.3
PART_WEIGHT = 0.5  # of a compound or an identifier
GLOSSARY_WEIGHT = 0.7
SINGLE_CHARACTER_WEIGHT = 0.4
BEFORE_THE_QUESTION = 0.6  # a sentence there sets the scene
AFTER_THE_QUESTION = 0.25  # and one there says how to answer
IMPLIED_LABEL = 0.7  # against 1 for a label that the question names

_SENTENCE_END = re.compile(
    r"(?<=[?？。])\s*(?=\S)|(?<=[a-z\d)\]]{2}[.!])(?<!Fig\.)(?<!Inc\.)(?<!vs\.)\s+(?=[A-Z][a-z]* )"
)
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d")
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
    """One thing that is looked for. It has a term for each way in which the documents' languages stem it."""

    terms: tuple[str, ...]
    weight: float
    own: bool = True  # and not a phrase, a name or what the glossary added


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
        by_weight = sorted(self.words, key=lambda word: word.weight)
        return {term: word.weight for word in by_weight for term in word.terms}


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
    own = own or [Word((term,), 1) for term in terms(topic)]
    named = [Word(word.terms, NAME_WEIGHT, own=False) for word in reader.words(" ".join(names), 1) if word.own]
    labels: dict[str, float] = {}
    added: list[Word] = []
    for term, direct in vocabulary.find(topic):
        for label in term.labels:
            labels[label] = max(labels.get(label, 0), 1 if direct else IMPLIED_LABEL)
        added += [word for printed in term.printed for word in reader.printed(printed)]

    for pointer in pointers:
        topic = topic.replace(pointer.words, " ")
    return Question(
        text=text,
        gist=" ".join(sentence for sentence, weight in sentences if weight > AFTER_THE_QUESTION),
        words=_each_once([*own, *added, *named]),
        languages=languages,
        labels=labels,
        exact=_exact(topic, standard=standard),
        pointers=[reference_term(reference) for pointer in pointers for reference in pointer.references],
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
            stemmed = list(zip(*(terms_of(token, language) for language in self.languages), strict=True))
            for number, spellings in enumerate(stemmed, 1):
                is_part = number < len(stemmed) and not has_han(token) and _is_identifier(token)
                yield Word(tuple(sorted(set(spellings))), weight * min(_weight(spellings[0]), PART_WEIGHT**is_part))
            yield from (Word((part,), weight * PART_WEIGHT, own=False) for part in self._compound_parts(token))
        ignored = self.vocabulary.ignored[0]
        for language in self.languages if self.language == ENGLISH else [self.language]:
            for phrase in phrases(text, language):
                if ignored.isdisjoint(phrase.split("+")):
                    yield Word((phrase,), weight * PHRASE_WEIGHT, own=False)

    def printed(self, name: str) -> list[Word]:
        """What the glossary adds. A long name makes many terms, and is still one thing."""
        words = [term for token in tokens(name) if token not in FUNCTION_WORDS[ENGLISH] for term in terms(token)]
        share = GLOSSARY_WEIGHT * min(1, 3 / max(len(words), 1)) ** 0.5
        return [Word((term,), share * _weight(term), own=False) for term in (*words, *phrases(name))]

    def _compound_parts(self, token: str) -> list[str]:
        parts = []
        for language in (language for language in self.languages if language in JOINTS and token.isalpha()):
            if self.language in (language, ENGLISH):  # a few words alone pass for English
                halves = {stem(half, language) for split in splits(token, language) for half in split}
                parts += compound_parts(token, language, self.occurring(halves)) if halves else []
        return parts


def _each_once(words: list[Word]) -> list[Word]:
    """With its greatest weight, and as the question's own if it is that anywhere."""
    merged: dict[tuple[str, ...], Word] = {}
    for word in words:
        known = merged.get(word.terms, word)
        merged[word.terms] = Word(word.terms, max(word.weight, known.weight), word.own or known.own)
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
