"""A search's stages: BM25, vectors, labels and exact matches, fused by weighted RRF, refined by the reranker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ibid.catalog.manifest import Entry
from ibid.index.bm25 import Mask, Numbers, Scored, Scores
from ibid.index.chunks import Chunk
from ibid.index.postings import label_term
from ibid.index.windows import pack
from ibid.models.interfaces import Embedder, Reranker, unit_length
from ibid.search.passages import passage
from ibid.search.question import Question, understand
from ibid.search.routing import Route
from ibid.search.view import View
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
    """One question against one view. It is given masks of documents, and ranks texts."""

    def __init__(self, view: View, text: str, visible: Mask, allowed: Mask, embedder: Embedder) -> None:
        self.view, self.visible, self.allowed = view, visible, allowed
        route = self.document_route = view.router.route(text, allowed, visible)
        self.shown = view.best_holders(allowed, route.weights)  # for each text, the document that its hits name
        self.texts = view.texts(allowed)
        self.route: Route = replace(
            route,
            weights=route.weights[self.shown] * self.texts,
            subjects=list(map(view.texts, route.subjects)),
            about=view.texts(route.about),
        )
        self.question: Question = understand(text, self.route, view.vocabulary)
        self.scored: Scored = view.bm25.score(self.question.weights, view.texts(visible), self.texts, PAGE_SHARE)
        windows = pack([self.question.gist], embedder)
        self._vector = unit_length(embedder.embed(windows, queries=True).mean(axis=0))
        words = [term for term in self.question.own_terms if not term.isdigit()]
        foreign = len(view.bm25.occurring(words, self.texts & self.route.about)) < MIN_KNOWN_WORDS * len(words)
        self._dense_weight = (
            FOREIGN_QUESTION if foreign else LARGE_EMBEDDER if embedder.max_tokens > SMALL_EMBEDDER else 1
        )
        self._peaks = self.route.weights * self.scored.peaks

    def entry_of(self, chunk: int) -> Entry:
        return self.view.entries[self.shown[self.view.bm25.owner[chunk]]]

    def fuse(self, texts: Mask, depth: int = DEPTH) -> Ranking:
        peaks = self._peaks * texts
        # Each of the best documents has a chunk that beats all of any document behind them.
        leading = self.view.bm25.chunks_of((peaks > 0) & (peaks >= _least_of_best(peaks, depth)))
        stages = {
            "bm25": self._top(leading, self._lexical(leading), texts, depth),
            "dense": self._dense(texts, depth),
            "label": self._top(*self._labelled, texts, depth),
            "exact": self._top(*self._exact, texts, depth),
        }
        best = self.route.weights[texts & (self.view.bm25.sizes > 0)].max(initial=1e-9)
        strongest = peaks.max(initial=1e-9)
        # Ranks alone would forget how far ahead a chunk is. A label is in every report, so there the document counts.
        fit = {
            "bm25": lambda chunk: (self._lexical(chunk) / strongest) ** LEAD,
            "dense": lambda _: self._dense_weight,
            "label": lambda chunk: max(self.question.labels.values()) * (self._weight(chunk) / best) ** 2,
            "exact": lambda _: 1,
        }
        fused: dict[int, float] = defaultdict(float)
        for stage, chunks in stages.items():
            for rank, chunk in enumerate(chunks):
                fused[chunk] += WEIGHTS[stage] * fit[stage](chunk) * RRF_K / (RRF_K + rank)
        order = sorted(fused, key=lambda chunk: (-fused[chunk], self.view.tie_break(chunk)))
        return Ranking(stages | {"fused": order}, {chunk: fused[chunk] / fused[order[0]] for chunk in order})

    def rerank(self, ranking: Ranking, reranker: Reranker, count: int = CANDIDATES) -> None:
        scale = 1 if reranker.small else LARGE_RERANKER
        statement = ranking.stages["label"] and any(label in self.question.labels for label in PRIMARY_STATEMENTS)
        structural = bool(ranking.stages["exact"] or (statement and reranker.small))
        count = min(count, CANDIDATES // 2) if structural else count
        on_page: Counter[int] = Counter()
        candidates: list[int] = []
        for chunk in ranking.stages["fused"]:
            on_page[page := self.view.bm25.page_of(chunk)] += 1
            if (on_page[page] <= PER_PAGE or not self.entry_of(chunk).content.pages) and len(
                candidates
            ) < count * scale:
                candidates.append(chunk)
        if not candidates:
            return
        ranking.chunks = self.view.chunks(candidates)
        passages = [
            passage(
                ranking.chunks[chunk],
                self.entry_of(chunk),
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
            ranking.scores[chunk] += weight * self._weight(chunk) * max(1 + (value - top) / ODDS_RANGE, 0)

    def coverage(self, chunk: int) -> float:
        """How much of the question a chunk has, by the weight and rarity of the terms, however often it has them."""
        weights, rarity = self.question.weights, self.scored.rarity
        held = sum(weights[term] * rarity[term] for term in self.view.bm25.terms_in(chunk, sorted(weights)))
        return min(held / (sum(weights[term] * rarity[term] for term in self.question.own_terms) or 1), 1)

    def _weight(self, chunks: int | Numbers) -> Any:
        return self.route.weights[self.view.bm25.owner[chunks]]

    def _lexical(self, chunks: int | Numbers) -> Any:
        return self._weight(chunks) * self.scored.chunks[chunks]

    def _top(self, chunks: Numbers, scores: Scores, texts: Mask, depth: int) -> list[int]:
        scores = scores * texts[self.view.bm25.owner[chunks]]
        kept = np.flatnonzero((scores > 0) & (scores >= _least_of_best(scores, depth)))
        return chunks[kept[np.lexsort((self.view.tie_break(chunks[kept]), -scores[kept]))]][:depth].tolist()

    def _dense(self, texts: Mask, depth: int) -> list[int]:
        """The nearest in the favoured documents, and in the others where vectors alone could make a hit."""
        favoured = texts & (self.route.weights > 0.5 * self.route.weights[texts].max(initial=0))
        found = self.view.nearest(self._vector, favoured, 2 * depth)
        if (texts & ~favoured).any() and (self._dense_weight > 1 or len(found) < depth // 2):
            found |= self.view.nearest(self._vector, texts & ~favoured, depth)
        adjusted = {chunk: score + ROUTE_SIMILARITY * self._weight(chunk) for chunk, score in found.items()}
        return sorted(adjusted, key=lambda chunk: (-adjusted[chunk], self.view.tie_break(chunk)))[:depth]

    @cached_property
    def _labelled(self) -> tuple[Numbers, Scores]:
        """Chunks with a label that is asked for, in the order of BM25."""
        labels, bm25 = self.question.labels, self.view.bm25
        chunks, fit = np.zeros(0, np.int64), np.zeros(0)
        for label in sorted(set(labels) - set(self.view.vocabulary.labels.scopes), key=lambda label: -labels[label]):
            holders = bm25.holders(label_term(label), self.texts)
            new = holders[~np.isin(holders, chunks, kind="table")]
            chunks, fit = np.append(chunks, new), np.append(fit, np.full(len(new), labels[label]))
        if len(chunks):  # a statement is the group's unless the parent's is asked for
            parent = np.isin(chunks, bm25.holders(label_term("parent"), self.texts), kind="table")
            fit *= 0.5 + 0.5 * (parent == ("parent" in labels))
        return chunks, fit * self._weight(chunks) ** 3 * self._with_floor(chunks)

    @cached_property
    def _exact(self) -> tuple[Numbers, Scores]:
        """The chunks with the most of what is asked for to the letter."""
        holders = [self.view.bm25.holders(term, self.texts & self.route.about) for term in self.question.exact]
        chunks, held = np.unique(np.concatenate([np.zeros(0, np.int64), *holders]), return_counts=True)
        chunks = chunks[held == held.max(initial=0)]
        return chunks, self._weight(chunks) * self._with_floor(chunks)

    def _with_floor(self, chunks: Numbers) -> Scores:
        return 0.5 + self._lexical(chunks) / self._peaks.max(initial=1e-9)


def _least_of_best(scores: Scores, count: int) -> float:
    return float(np.partition(scores, -count)[-count]) if len(scores) > count else 0
