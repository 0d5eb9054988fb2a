"""A search's stages: BM25, vectors, labels and exact matches, fused by weighted RRF, refined by the reranker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ibid.index.bm25 import Mask, Scored, Scores
from ibid.index.chunks import Chunk
from ibid.index.passages import passage
from ibid.index.postings import label_term
from ibid.index.question import Question, understand
from ibid.index.routing import Route
from ibid.index.view import View
from ibid.index.windows import pack
from ibid.models.interfaces import Embedder, Reranker, unit_length
from ibid.text import shorten

# Chosen on the question sets in docs/figures.md, in both languages.
DEPTH = 100  # of each stage's list
RRF_K = 10
WEIGHTS = {"bm25": 1.0, "dense": 0.15, "label": 1.2, "exact": 3.0}
LEAD = 0.5  # the power of its share of the best BM25 score that weighs a chunk's rank
LARGE_EMBEDDER = 5.0  # times the dense weight, for one that reads a whole chunk
SMALL_EMBEDDER = 256  # tokens
FOREIGN_QUESTION = 8.0  # times the dense weight, where the base lacks most of the question's words
MIN_KNOWN_WORDS = 0.35
PAGE_SHARE = 0.5  # of a chunk's BM25 score that is its page's
ROUTE_SIMILARITY = 0.3  # how much similarity a document loses with all of its weight
CANDIDATES = 14  # for the reranker
PER_PAGE = 2  # of them
RERANKER_WEIGHT = 0.7
RERANKER_WEIGHT_AGAINST_LABELS = 0.1  # a small one cannot see that a ratio needs the balance sheet
ODDS_RANGE = 8  # below the best candidate's log odds, at which one gains nothing
LARGE_RERANKER = 2.0  # times the weight and the candidates
MAX_RERANKED_QUERY = 240  # characters
PRIMARY_STATEMENTS = ("balance_sheet", "income_statement", "cash_flow", "equity_statement", "comprehensive_income")


@dataclass
class Ranking:
    stages: dict[str, list[int]]  # each stage's chunks, the best first
    scores: dict[int, float]  # after the last stage that ran; the best is about 1
    reranked: dict[int, float] = field(default_factory=dict)
    chunks: dict[int, Chunk] = field(default_factory=dict)

    @property
    def order(self) -> list[int]:
        return sorted(self.scores, key=lambda chunk: -self.scores[chunk])


class Ranker:
    """One question against one view."""

    def __init__(self, view: View, text: str, visible: Mask, allowed: Mask, embedder: Embedder) -> None:
        self.view = view
        self.route: Route = view.router.route(text, allowed)
        self.question: Question = understand(text, self.route, view.vocabulary)
        self.scored: Scored = view.bm25.score(self.question.weights, visible[view.bm25.owner])
        windows = pack([self.question.gist], embedder)
        self._vector = unit_length(embedder.embed(windows, queries=True).mean(axis=0))
        searched = (allowed & self.route.about)[view.bm25.owner]
        known = [searched[view.bm25.holders(term)[0]].any() for term in self.question.own_terms if not term.isdigit()]
        foreign = sum(known) < MIN_KNOWN_WORDS * len(known)
        self._dense_weight = (
            FOREIGN_QUESTION if foreign else LARGE_EMBEDDER if embedder.max_tokens > SMALL_EMBEDDER else 1
        )
        self._weight = self.route.weights[view.bm25.owner]
        self._lexical = (
            self._weight
            * (self.scored.chunks > 0)
            * ((1 - PAGE_SHARE) * self.scored.chunks + PAGE_SHARE * self.scored.pages)
        )

    def fuse(self, documents: Mask, depth: int = DEPTH) -> Ranking:
        among = documents[self.view.bm25.owner]
        stages = {
            "bm25": self._top(self._lexical * among, depth),
            "dense": self._dense(documents, depth),
            "label": self._top(self._labelled() * among, depth),
            "exact": self._top(self._exact() * among, depth),
        }
        best, strongest = self._weight[among].max(initial=1e-9), self._lexical[among].max(initial=1e-9)
        # Ranks alone would forget how far ahead a chunk is. A label is in every report, so there the document counts.
        fit = {
            "bm25": lambda chunk: (self._lexical[chunk] / strongest) ** LEAD,
            "dense": lambda _: self._dense_weight,
            "label": lambda chunk: max(self.question.labels.values()) * (self._weight[chunk] / best) ** 2,
            "exact": lambda _: 1,
        }
        fused: dict[int, float] = defaultdict(float)
        for stage, chunks in stages.items():
            for rank, chunk in enumerate(chunks):
                fused[chunk] += WEIGHTS[stage] * fit[stage](chunk) * RRF_K / (RRF_K + rank)
        order = sorted(fused, key=lambda chunk: (-fused[chunk], self.view.tie_break[chunk]))
        return Ranking(stages | {"fused": order}, {chunk: fused[chunk] / fused[order[0]] for chunk in order})

    def rerank(self, ranking: Ranking, reranker: Reranker, count: int = CANDIDATES) -> None:
        scale = 1 if reranker.small else LARGE_RERANKER
        statement = ranking.stages["label"] and any(label in self.question.labels for label in PRIMARY_STATEMENTS)
        structural = bool(ranking.stages["exact"] or (statement and reranker.small))
        count = min(count, CANDIDATES // 2) if structural else count
        on_page: Counter[int] = Counter()
        candidates: list[int] = []
        for chunk in ranking.stages["fused"]:
            on_page[page := self.view.bm25.page[chunk]] += 1
            if (on_page[page] <= PER_PAGE or not self.view.entry_of(chunk).content.pages) and len(
                candidates
            ) < count * scale:
                candidates.append(chunk)
        if not candidates:
            return
        ranking.chunks = self.view.chunks(candidates)
        passages = [
            passage(
                ranking.chunks[chunk],
                self.view.entry_of(chunk),
                self.question,
                self.scored.rarity,
                whole=not reranker.small,
            )
            for chunk in candidates
        ]
        query = shorten(self.question.text, MAX_RERANKED_QUERY) if reranker.small else self.question.text
        ranking.reranked = dict(zip(candidates, reranker.score(query, passages), strict=True))
        ranking.stages["reranker"] = sorted(candidates, key=lambda chunk: -ranking.reranked[chunk])

        weight = scale * (RERANKER_WEIGHT_AGAINST_LABELS if structural else RERANKER_WEIGHT)
        # Probabilities crowd at 0 and 1, so they are compared as log odds, over the range that tells candidates apart.
        odds = {chunk: float(np.log(max(p, 1e-6) / max(1 - p, 1e-6))) for chunk, p in ranking.reranked.items()}
        top = max(odds.values())
        for chunk, value in odds.items():
            ranking.scores[chunk] += weight * self._weight[chunk] * max(1 + (value - top) / ODDS_RANGE, 0)

    def _top(self, scores: Scores, depth: int) -> list[int]:
        found = np.flatnonzero(scores > 0)
        if len(found) > depth:
            found = found[scores[found] >= np.partition(scores[found], -depth)[-depth]]
        return found[np.lexsort((self.view.tie_break[found], -scores[found]))][:depth].tolist()

    def _dense(self, documents: Mask, depth: int) -> list[int]:
        """The nearest in the favoured documents, and in the others where vectors alone could make a hit."""
        favoured = documents & (self.route.weights > 0.5 * self.route.weights[documents].max(initial=0))
        found = self.view.nearest(self._vector, favoured, 2 * depth)
        if (documents & ~favoured).any() and (self._dense_weight > 1 or len(found) < depth // 2):
            found |= self.view.nearest(self._vector, documents & ~favoured, depth)
        adjusted = {chunk: score + ROUTE_SIMILARITY * self._weight[chunk] for chunk, score in found.items()}
        return sorted(adjusted, key=lambda chunk: (-adjusted[chunk], self.view.tie_break[chunk]))[:depth]

    def _holding(self, term: str) -> NDArray[np.float64]:
        holds = np.zeros(len(self._weight))
        holds[self.view.bm25.holders(term)[0]] = 1
        return holds

    def _labelled(self) -> Scores:
        """Chunks with a label that is asked for, in the order of BM25."""
        labels = self.question.labels
        fit = np.zeros(len(self._weight))
        for label, strength in labels.items():
            if label not in self.view.vocabulary.labels.scopes:
                fit = np.maximum(fit, strength * self._holding(label_term(label)))
        if fit.any():  # a statement is the group's unless the parent's is asked for
            parent = self._holding(label_term("parent"))
            fit *= 0.5 + 0.5 * (parent if "parent" in labels else 1 - parent)
        return fit * self._weight**3 * self._with_floor()

    def _exact(self) -> Scores:
        held = sum((self._holding(term) for term in self.question.exact), np.zeros(len(self._weight)))
        held *= self.route.about[self.view.bm25.owner]
        return (held >= max(held.max(initial=0), 1)) * self._weight * self._with_floor()

    def _with_floor(self) -> Scores:
        return 0.5 + self._lexical / max(self._lexical.max(initial=0), 1e-9)
