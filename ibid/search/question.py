"""What a question asks for, in the index's terms."""

import re
from dataclasses import dataclass

from ibid.index.postings import clause_term
from ibid.meaning.vocabulary import Vocabulary
from ibid.search.routing import Route
from ibid.text import fold
from ibid.text.terms import STOP_WORDS, phrases, stems, terms

NAME_WEIGHT = 0.1  # routing has used a name, and it stands on every page of its documents
YEAR_WEIGHT = 0.4
PHRASE_WEIGHT = 0.5
GLOSSARY_WEIGHT = 0.6
SINGLE_CHARACTER_WEIGHT = 0.4
LONG_QUESTION = 16  # words
IMPLIED_LABEL = 0.7  # against 1 for a label that the question names

_STOP_STEMS = frozenset(stems(" ".join(STOP_WORDS)))
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d")
_CLAUSE = re.compile(
    r"(?:第|§|clause|section|条款) ?(?P<cued>(?:[a-z]\.)?\d+(?:\.\d+)*)(?![\d.]*(?:季|年|部分|名|期|次|个|类|大|代))"
    r"|(?P<named>第[一二三四五六七八九十百千零]+[章节条]|附录 ?[a-z]\b|(?:annex|appendix) [a-z]\b"
    r"|(?:item|note|article|artikel|art\.) \d+[a-c]?\b)"
    r"|(?<![\w.,$])(?P<bare>(?:\d{1,2}|[a-z])(?:\.\d{1,2})+)(?![\d%]|\.\d)",
    re.ASCII,
)
_IDENTIFIER = re.compile(r"[a-z0-9]+(?:[_.,/-][a-z0-9]+)*")


@dataclass(frozen=True)
class Question:
    text: str
    gist: str  # for the embedder: without the names that routing has used, and if long without its filler
    weights: dict[str, float]
    own_terms: list[str]  # those of the topic, without what the glossary added
    labels: dict[str, float]
    exact: list[str]  # clauses, identifiers and numbers that a hit should have to the letter


def understand(text: str, route: Route, vocabulary: Vocabulary) -> Question:
    ignored, chinese_ignored = vocabulary.ignored
    topic = route.topic if any(map(str.isalnum, route.topic)) else fold(text)

    def telling(words: str) -> list[str]:
        return [term for term in terms(words) if term not in _STOP_STEMS and term not in ignored]

    own = telling(chinese_ignored.sub(" ", topic)) or terms(topic)
    weights = dict.fromkeys(telling(" ".join(route.names)), NAME_WEIGHT)
    weights |= {term: PHRASE_WEIGHT for term in phrases(topic) if ignored.isdisjoint(term.split("+"))}
    weights |= {term: _weight(term) for term in own}
    labels: dict[str, float] = {}
    for term, direct in vocabulary.find(topic):
        for label in term.labels:
            labels[label] = max(labels.get(label, 0), 1 if direct else IMPLIED_LABEL)
        for printed in term.printed:
            words = telling(printed)
            # A long Chinese name makes many terms, and is still one thing.
            share = GLOSSARY_WEIGHT * min(1, 3 / max(len(words), 1)) ** 0.5
            for added, weight in (
                *((word, share * _weight(word)) for word in words),
                *((p, share) for p in phrases(printed)),
            ):
                weights[added] = max(weights.get(added, 0), weight)
    words = topic.split()
    gist = list(dict.fromkeys(filter(telling, words))) if len(words) > LONG_QUESTION else words
    exact = _exact(topic, standard=route.names_standard)
    return Question(text, " ".join(gist or words), weights, list(dict.fromkeys(own)), labels, exact)


def _weight(term: str) -> float:
    return YEAR_WEIGHT if _YEAR.fullmatch(term) else SINGLE_CHARACTER_WEIGHT if len(term) == 1 else 1


def _exact(topic: str, *, standard: bool) -> list[str]:
    exact = []
    for match in _CLAUSE.finditer(topic):
        bare = match["bare"]
        if not bare or standard or bare.count(".") > 1 or bare == topic.strip():
            exact.append(clause_term(match["cued"] or match["named"] or bare))
            topic = topic.replace(match[0], " ")
    for word in _IDENTIFIER.findall(topic):
        digits = sum(map(str.isdigit, word))
        dated = re.search(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.])", word) and len(word) <= 10
        if "_" in word or (digits >= 4 and len(word) >= 5 and not dated):
            exact.append(terms(word)[-1])
    return exact
