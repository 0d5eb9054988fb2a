"""Scores. Points say only which hit is best; how good it is comes from its words, its vector and the reranker."""

import numpy as np

from ibid.models.interfaces import sigmoid
from ibid.search.ranking import Ranker, Ranking

REFUTED = 0.01  # the reranker's score; a right hit in another language has had 0.05
HALVING = 6  # points behind the best hit, at which a score is halved
LEADING = 5  # of a stage's chunks
EXACT = 0.9  # as a share of the question's words: what the leading exact matches count as
LABELLED = 0.65  # and the leading chunks with its label, in the documents that it names
UNRELATED, ANSWERING = -2.1, 1.1  # the log odds of an answer at an embedder's two measured similarities


def scores_of(ranker: Ranker, ranking: Ranking, order: list[int]) -> list[float]:
    if not order:
        return []
    # Either sign is enough: a keyword means little to the models, and another language shares no word.
    evidence = [
        1 - (1 - _worded(ranker, ranking, chunk) ** 2) * (1 - _meant(ranker, ranking, chunk)) for chunk in order
    ]
    # A hit is at least as good as any that ranks below it, so that the scores fall with the order.
    levels = np.maximum.accumulate(evidence[::-1])[::-1]
    points = np.minimum.accumulate([ranking.scores.get(chunk, -np.inf) for chunk in order])
    behind = points[0] - points if order[0] in ranking.scores else np.zeros(len(order))
    return (levels * 0.5 ** (behind / HALVING)).round(4).tolist()


def is_refuted(ranking: Ranking, chunk: int) -> bool:
    """It has no word of the question, and the reranker has read it and seen nothing."""
    return ranking.reranked.get(chunk, 1) < REFUTED and not ranking.coverage.get(chunk)


def _worded(ranker: Ranker, ranking: Ranking, chunk: int) -> float:
    covered = ranking.coverage.get(chunk, 0)
    if chunk in ranking.stages["exact"][:LEADING]:
        return max(covered, EXACT)
    names_documents = (ranker.route.about != ranker.texts).any()
    return max(covered, LABELLED) if names_documents and chunk in ranking.stages["label"][:LEADING] else covered


def _meant(ranker: Ranker, ranking: Ranking, chunk: int) -> float:
    """By the mean of the models' log odds. What the reranker has not read is at best unrelated to it."""
    odds = [ranking.odds.get(chunk, min(UNRELATED, *ranking.odds.values()))] if ranking.odds else []
    if measured := ranker.view.release.config.profile.measured:
        similarity = ranking.similarity.get(chunk, min(ranking.similarity.values(), default=-1))
        way = (similarity - measured.unrelated) / (measured.answering - measured.unrelated)
        odds.append(UNRELATED + way * (ANSWERING - UNRELATED))
    return sigmoid(float(np.mean(odds))) if odds and chunk in ranking.scores else 0
