"""The lists that BM25 orders: of all chunks, and of those with a label or with something asked for to the letter."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ibid.index.bm25 import Mask, Numbers, Scores
from ibid.index.scoring import Scoring

FLOOR = 0.5  # that a marked chunk has without any of the words, against 1 for the best chunk's BM25


class Lexical:
    def __init__(self, scoring: Scoring, weights: Scores, owner: Numbers, tie_break: Callable[[Numbers], Any]) -> None:
        """`weights` are the texts', and `owner` has each chunk's text."""
        self._scoring, self._weights, self._owner, self._tie_break = scoring, weights, owner, tie_break
        self._peak = 0.0  # the best weighed score in any text, once it is known

    def best(self, texts: Mask, depth: int) -> list[int]:
        chunks = self._scoring.leading(self._weights * texts, depth)
        values = self._weights[self._owner[chunks]] * self._scoring.of(chunks)
        if texts[self._weights > 0].all():
            self._peak = float(values.max(initial=1e-9))
        return self._first(chunks, values, depth)

    def best_of(self, chunks: Numbers, fit: Scores, texts: Mask, depth: int) -> list[int]:
        """A label or a page's number is in every document, so here the document counts most, and then BM25."""
        if not len(chunks):
            return []
        if not self._peak:
            self.best(self._weights > 0, 1)
        weights = (self._weights * texts)[self._owner[chunks]]
        worth = fit * weights**3
        least, gain = FLOOR * worth, worth * weights / self._peak
        some = self._scoring.leading_among(chunks, least, gain, depth)
        return self._first(chunks[some], least[some] + gain[some] * self._scoring.of(chunks[some]), depth)

    def _first(self, chunks: Numbers, values: Scores, depth: int) -> list[int]:
        least = np.partition(values, -depth)[-depth] if len(values) > depth else 0
        kept = np.flatnonzero((values > 0) & (values >= least))
        return chunks[kept[np.lexsort((self._tie_break(chunks[kept]), -values[kept]))]][:depth].tolist()
