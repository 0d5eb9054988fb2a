"""A search's stages: BM25, vectors, labels and exact matches find chunks, and each sign in their favour gives points.

Points are log odds: of two pages, the one with a point more is about e times as likely to hold the answer.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ibid.catalog.manifest import Entry
from ibid.index.bm25 import Mask, Numbers, Scores
from ibid.index.chunks import Chunk
from ibid.index.postings import label_term, reference_term
from ibid.index.scoring import Scoring
from ibid.index.windows import pack, windows_of
from ibid.models.interfaces import Embedder, unit_length
from ibid.search.lexical import Lexical
from ibid.search.naming.names import names_in
from ibid.search.naming.printed import Shelf, Topic
from ibid.search.products import products_in, titles_in
from ibid.search.question import Question, understand
from ibid.search.routing import OTHER_ORGANISATION, Route
from ibid.search.view import View
from ibid.search.wording import Wording
from ibid.store.vectors import key_of
from ibid.text.pointers import EXHIBITS, is_a_list_of_contents

DEPTH = 100  # of each stage's list
PAGE_SHARE = 0.5  # of a chunk's BM25 score that is its page's
OTHER_PRODUCT = 0.6  # what is left of a document's weight when the question names another's product
FAVOURED = 0.5  # of the best weight
FEW_HOLDERS = 3  # chunks of one text; the more have an identifier, the less it points at each
MENTION = 0.6  # of a figure or table whose caption is not found, against 1 for a caption

# Chosen on the tuning halves of the question sets in docs/figures.md, all at once. The embedder's is its profile's.
POINTS = {
    "chunk": 1.5,
    "page": 1.4,
    "document": 2.2,
    "length": 0.5,
    "route": 8.0,
    "stranger": -3.0,
    "label": 6.4,
    "exact": 6.0,
    "pointer": 8.0,
}
SECTION_LABEL = 0.4  # against 1 for a statement, whose rows say little to BM25 and the vectors
UNMEASURED_LEAD = 4.0  # points between the nearest chunk and the middle one, for an embedder without a weight


@dataclass
class Ranking:
    stages: dict[str, list[int]]  # each stage's chunks, the best first
    scores: dict[int, float]  # the points after the last stage that ran
    coverage: dict[int, float]  # the share of the question's words that a chunk has
    similarity: dict[int, float]
    reranked: dict[int, float] = field(default_factory=dict)  # the reranker's own scores
    odds: dict[int, float] = field(default_factory=dict)  # and the log odds of an answer that they stand for
    chunks: dict[int, Chunk] = field(default_factory=dict)

    @property
    def order(self) -> list[int]:
        return sorted(self.scores, key=lambda chunk: -self.scores[chunk])


class Ranker:
    """One question against one view. It is given masks of documents, and ranks texts."""

    def __init__(self, view: View, text: str, visible: Mask, allowed: Mask, embedder: Embedder) -> None:
        self.view, self.visible, self.allowed = view, visible, allowed
        self.names = names_in(text, view, visible, embedder)
        route = self.document_route = view.router.route(text, allowed, self.names.known)
        self.shown = view.best_holders(allowed, route.weights)  # for each text, the document that its hits name
        self.texts = view.texts(allowed)
        about = view.texts(route.about)
        products = products_in(route.topic, view.bm25, self.texts & about)
        products |= titles_in(text, route.topic, Shelf(view, allowed & route.about))
        weights = route.weights[self.shown] * self.texts * np.where(products.texts, 1, OTHER_PRODUCT)
        self._mentions = list(map(Shelf(view, allowed).holders, self.names.mentioned))
        if len(mentions := np.concatenate([np.zeros(0, np.int64), *self._mentions])):
            weights *= np.where(np.isin(np.arange(len(weights)), view.bm25.owner[mentions]), 1, OTHER_ORGANISATION)
        self.route: Route = replace(
            route,
            weights=weights / weights.max(initial=1e-9),
            subjects=list(map(view.texts, route.subjects)),
            about=about,
        )
        self.question: Question = understand(
            text,
            [*route.names, *products.names],
            view.vocabulary,
            lambda terms: view.bm25.occurring(terms, self.texts),
            standard=route.names_standard,
        )
        self.scored = Scoring(view.bm25, self.question.weights, view.texts(visible), self.texts, PAGE_SHARE)
        self._lexical = Lexical(self.scored, self.route.weights, view.bm25.owner, view.tie_break)
        self.weights = view.release.config.profile.weights_in_use
        self._embedder = embedder
        windows = pack([self.question.gist], embedder, embedder.max_tokens)
        self._vector = unit_length(embedder.embed(windows, queries=True).mean(axis=0))

    def entry_of(self, chunk: int) -> Entry:
        return self.view.entries[self.shown[self.view.bm25.owner[chunk]]]

    def fuse(self, texts: Mask, depth: int = DEPTH) -> Ranking:
        similarity = self._nearest(texts, depth)
        stages = {
            "bm25": self._lexical.best(texts, depth),
            "dense": self._by_similarity(similarity)[:depth],
            "label": self._top_of(self._labelled, texts, depth),
            "exact": self._top_of(_joined(self._exact, self._pointed), texts, depth),
        }
        chunks = np.unique(np.array([chunk for found in stages.values() for chunk in found], np.int64))
        wording = Wording.of(self.question.words, self.scored.rarity, self.view.bm25, chunks)
        points = sum(POINTS[name] * sign for name, sign in self.signs(chunks, wording).items())
        points += self._points_for(similarity) * self._nearness(chunks, similarity)
        order = np.lexsort((self.view.tie_break(chunks), -points))
        return Ranking(
            stages | {"fused": chunks[order].tolist()},
            scores=dict(zip(chunks[order].tolist(), points[order].tolist(), strict=True)),
            coverage=dict(zip(chunks.tolist(), wording.coverage.tolist(), strict=True)),
            similarity=similarity,
        )

    def nearest_windows(self, chunks: dict[int, Chunk]) -> list[str]:
        """The part of each chunk that is nearest to the question."""
        view, numbers = self.view, list(chunks)
        if not view.vectors:
            return [""] * len(numbers)
        sets = view.chunk_sets[view.bm25.owner[numbers]].tolist()
        keys = view.vectors.nearest_windows(self._vector, sets, list(map(view.ordinal, numbers)))
        model = view.release.config.profile.embedder
        return [
            next((window for window in windows_of(chunk, self._embedder, model) if key_of(window) == key), "")
            for chunk, key in zip(chunks.values(), keys, strict=True)
        ]

    def signs(self, chunks: Numbers, wording: Wording) -> dict[str, Scores]:
        # Twice the words are not twice the evidence: those of a long question go together, and many are filler.
        scale = wording.asked**0.5
        return {
            "chunk": wording.chunk / scale,
            "page": wording.page / scale,
            "document": wording.document / scale,
            "route": np.log(np.maximum(self._weight(chunks), 1e-9)),
            "stranger": 1.0 - self.route.about[self.view.bm25.owner[chunks]],
            "length": np.log(wording.length + 10),
            "label": self._labelled.of(chunks),
            "exact": self._exact.of(chunks),
            "pointer": self._pointed.of(chunks),
        }

    def points_by_structure(self, chunk: int) -> float:
        marks = {"label": self._labelled, "exact": self._exact, "pointer": self._pointed}
        return sum(POINTS[name] * float(marked.of(np.array([chunk]))[0]) for name, marked in marks.items())

    def _nearness(self, chunks: Numbers, similarity: dict[int, float]) -> Scores:
        """A chunk's own, and its document's best, which tells whether that is on the subject at all."""
        farthest = min(similarity.values(), default=0)  # what is not among the nearest is at most as near
        own = np.array([similarity.get(chunk, farthest) for chunk in chunks.tolist()], np.float64)
        if self.route.names:  # they have chosen the documents
            return own
        texts, text_of = np.unique(self.view.bm25.owner[chunks], return_inverse=True)
        nearest = np.full(len(texts), farthest, np.float64)
        np.maximum.at(nearest, text_of, own)
        return own + nearest[text_of]

    def _points_for(self, similarity: dict[int, float]) -> float:
        """For a similarity of 1. Embedders differ tenfold in how far apart theirs lie."""
        if self.weights.embedder is not None or not similarity:
            return self.weights.embedder or 0
        nearest = list(similarity.values())
        return UNMEASURED_LEAD / max(max(nearest) - float(np.median(nearest)), 0.01)

    def _weight(self, chunks: int | Numbers) -> Any:
        return self.route.weights[self.view.bm25.owner[chunks]]

    def _top_of(self, marked: "_Marked", texts: Mask, depth: int) -> list[int]:
        return self._lexical.best_of(marked.chunks, marked.fit, texts, depth)

    def _nearest(self, texts: Mask, depth: int) -> dict[int, float]:
        """In the favoured documents, and apart from those in the others, which could crowd them out."""
        favoured = texts & (self.route.weights > FAVOURED * self.route.weights[texts].max(initial=0))
        found = self.view.nearest(self._vector, favoured, 2 * depth)
        if (texts & ~favoured).any():
            found |= self.view.nearest(self._vector, texts & ~favoured, depth // 2)
        return found

    def _by_similarity(self, similarity: dict[int, float]) -> list[int]:
        chunks = np.array(list(similarity), np.int64)
        points = self._points_for(similarity) * np.array(list(similarity.values()))
        points += POINTS["route"] * np.log(np.maximum(self._weight(chunks), 1e-9))
        return chunks[np.lexsort((self.view.tie_break(chunks), -points))].tolist()

    @cached_property
    def _labelled(self) -> "_Marked":
        """The chunks with a label that is asked for."""
        labels, bm25 = self.question.labels, self.view.bm25
        known = self.view.vocabulary.labels.labels
        marked = _joined(
            *(
                _Marked.alike(
                    bm25.holders(label_term(label), self.texts),
                    fit * (1 if known[label].tables_only else SECTION_LABEL),
                )
                for label, fit in labels.items()
                if label in known
            )
        )
        if not len(marked.chunks):
            return marked
        # A statement is the group's unless the parent's is asked for.
        parent = np.isin(marked.chunks, bm25.holders(label_term("parent"), self.texts), kind="table")
        return _Marked(marked.chunks, marked.fit * (0.5 + 0.5 * (parent == ("parent" in labels))))

    @cached_property
    def _exact(self) -> "_Marked":
        """The chunks with what is asked for to the letter, each by how much of that it has."""
        bm25, among = self.view.bm25, self.texts & self.route.about
        holders = [*(bm25.holders(term, among) for term in self.question.exact), *self._mentions]
        # By the text that has it most, or a passing mention would beat the document that is all about it.
        found = [
            _Marked.alike(own, min(FEW_HOLDERS / np.bincount(bm25.owner[own]).max(), 1) ** 0.5)
            for own in holders
            if len(own)
        ]
        chunks = _joined(*found).chunks
        return _Marked(chunks, sum((one.of(chunks) for one in found), np.zeros(len(chunks))) / max(len(found), 1))

    @cached_property
    def _pointed(self) -> "_Marked":
        """The chunks of the pages, and with the captions, that are asked for by their numbers."""
        return _joined(*map(self._at, self.question.pointers))

    def _at(self, reference: str) -> "_Marked":
        chunks = self.view.bm25.holders(reference_term(reference), self.texts & self.route.about)
        if len(chunks) or reference.split()[0] not in EXHIBITS:
            return _Marked.alike(chunks, 1)
        # Its caption may be a part of the picture, or read like a sentence.
        passages = Shelf(self.view, self.allowed & self.document_route.about).passages([reference], Topic())
        mentions = sorted(passage.number for passage in passages if not is_a_list_of_contents(passage.chunk.text))
        return _Marked.alike(np.array(mentions, np.int64), MENTION)


@dataclass(frozen=True)
class _Marked:
    """Chunks in order, each with how well it fits, up to 1."""

    chunks: Numbers
    fit: Scores

    @classmethod
    def alike(cls, chunks: Numbers, fit: float) -> "_Marked":
        return cls(chunks, np.full(len(chunks), fit, np.float64))

    def of(self, chunks: Numbers) -> Scores:
        if not len(self.chunks):
            return np.zeros(len(chunks))
        places = self.chunks.searchsorted(chunks).clip(max=len(self.chunks) - 1)
        return self.fit[places] * (self.chunks[places] == chunks)


def _joined(*parts: _Marked) -> _Marked:
    """Each chunk with its best fit."""
    chunks, places = np.unique(
        np.concatenate([np.zeros(0, np.int64), *(part.chunks for part in parts)]), return_inverse=True
    )
    fit = np.zeros(len(chunks))
    np.maximum.at(fit, places, np.concatenate([np.zeros(0), *(part.fit for part in parts)]))
    return _Marked(chunks, fit)
