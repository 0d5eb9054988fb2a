"""The sentences or rows of a chunk that matter for a question: to highlight, and for a small reranker to read."""

import re
from collections import Counter
from collections.abc import Mapping

from rank_bm25 import BM25Plus

from ibid.catalog.manifest import Entry
from ibid.document import listed
from ibid.index.chunks import Chunk, Unit
from ibid.search.question import Question
from ibid.text import shorten, weight
from ibid.text.terms import phrases, terms

PASSAGE_SIZE = 150  # about tokens
NEAR = 0.3  # what a unit of the nearest window is worth, as a share of the question's words
ENDS = 30  # letters by which a unit is known in a window, which may hold only its start or its end
_NO_LETTER = re.compile(r"[\W\d_]+")
_MARKUP = re.compile(r"(?:\| *(?:--- *)?)+")


def best_units(chunk: Chunk, question: Question, rarity: Mapping[str, float]) -> list[tuple[Unit, float]]:
    """The units with their scores, the best first."""
    texts = [chunk.text[unit.start : unit.stop] for unit in chunk.units]
    corpus = [_terms_of(text, question.languages) or [""] for text in texts]
    if not corpus:
        return []
    ranker = BM25Plus(corpus, b=0.3, delta=0)
    # Rare in the release says more than rare in these few lines.
    ranker.idf = {term: rarity[term] * question.weights[term] for term in ranker.idf if term in question.weights}
    return sorted(
        zip(chunk.units, ranker.get_scores(sorted(ranker.idf)).tolist(), strict=True), key=lambda pair: -pair[1]
    )


def _terms_of(text: str, languages: list[str]) -> list[str]:
    """A chunk does not record its language, and a sentence is too short to tell it."""
    found: Counter[str] = Counter()
    for language in languages:
        found |= Counter([*terms(text, language), *phrases(text, language)])
    return list(found.elements())


def whole_passage(chunk: Chunk, entry: Entry) -> str:
    return "\n".join([_title(entry), " > ".join(chunk.section), chunk.text])


def short_passage(chunk: Chunk, question: Question, rarity: Mapping[str, float], nearest: str, coverage: float) -> str:
    """The units with the question's words, or where the chunk has few of those, the units of its `nearest` window."""
    scored = [pair for pair in best_units(chunk, question, rarity) if pair[0].row is not None or chunk.kind != "table"]
    best, window = max((score for _, score in scored), default=0) or 1, _NO_LETTER.sub("", nearest)

    def worth(unit: Unit, score: float) -> float:
        letters = _NO_LETTER.sub("", chunk.text[unit.start : unit.stop])
        is_near = bool(letters) and (letters[:ENDS] in window or letters[-ENDS:] in window)
        return coverage * score / best + NEAR * is_near

    ranked = [unit for unit, score in sorted(scored, key=lambda pair: -worth(*pair))]
    chosen: list[tuple[int, str]] = []
    room = float(PASSAGE_SIZE)
    for unit in ranked or chunk.units:
        text = _MARKUP.sub("| ", chunk.text[unit.start : unit.stop]).strip("| ")
        size = weight(text) + 0.3 * sum(map(str.isdigit, text))
        if size <= room or not chosen:
            chosen.append((unit.start, text))
            room -= size
    body = " ".join(text for _, text in sorted(chosen))
    context = (
        ""
        if body.startswith(chunk.context)
        else chunk.context[: int(len(chunk.context) * min(35 / max(weight(chunk.context), 1), 1))]
    )
    return f"{context} {body}".strip()


def _title(entry: Entry) -> str:
    facts = entry.facts
    about = [
        *listed(facts, "publisher")[:1],
        *(listed(facts, "aliases", "organisation", "title")[:1] or [entry.name]),
        *listed(facts, "period", "standard", "year")[:1],
    ]
    return shorten(" ".join(about), 40)
