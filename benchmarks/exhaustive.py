"""BM25 by scoring every posting: what pruning must agree with."""

from collections.abc import Mapping

import numpy as np

from ibid.index.bm25 import Bm25, Mask, Scores
from ibid.index.postings import Postings, term_id
from ibid.index.shortcuts import K1, B


def exhaustive(bm25: Bm25, weights: Mapping[str, float], visible: Mask, page_share: float) -> Scores:
    own = _scores([segment.chunks for segment in bm25.segments], weights, visible)
    pages = _scores([segment.pages for segment in bm25.segments], weights, visible)
    return (1 - page_share) * own + page_share * pages[bm25.page] * (own > 0)


def _scores(segments: list[Postings], weights: Mapping[str, float], visible: Mask) -> Scores:
    lengths = np.concatenate([segment.lengths for segment in segments])
    seen = np.repeat(visible, np.concatenate([segment.sizes for segment in segments]))
    firsts, scores = np.cumsum([0, *(len(segment.lengths) for segment in segments)]), np.zeros(len(lengths))
    mean = max(lengths[seen].sum(), 1) / max(seen.sum(), 1)
    for term, weight in sorted(weights.items()):
        spans = [segment.spans(np.array([term_id(term)]))[0] for segment in segments]
        holders = np.concatenate(
            [one.chunks[span] + first for one, span, first in zip(segments, spans, firsts, strict=False)]
        )
        counts = np.concatenate([one.counts[span] for one, span in zip(segments, spans, strict=True)])
        holders, counts = holders[seen[holders]], counts[seen[holders]].astype(np.float64)
        rarity = np.log((max(seen.sum(), 1) + 1) / max(len(holders), 1))
        scores[holders] += weight * rarity * (K1 + 1) * counts / (counts + K1 * (1 - B + B * lengths[holders] / mean))
    return scores
