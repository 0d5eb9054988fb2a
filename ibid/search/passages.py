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

PASSAGE_SIZE = 120  # about tokens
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


def passage(chunk: Chunk, entry: Entry, question: Question, rarity: Mapping[str, float], *, whole: bool) -> str:
    """The whole chunk under its document's name, or its best sentences. The route has weighed the document then."""
    if whole:
        return "\n".join([_title(entry), " > ".join(chunk.section), chunk.text])
    ranked = [unit for unit, _ in best_units(chunk, question, rarity) if unit.row is not None or chunk.kind != "table"]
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
