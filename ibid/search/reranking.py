"""The reranker takes most of a search's time, so a small one reads only what it could move to the front."""

from collections import Counter

import numpy as np

from ibid.models.interfaces import Reranker
from ibid.search.passages import passage
from ibid.search.ranking import Ranker, Ranking
from ibid.text import shorten

CANDIDATES = 8
PER_PAGE = 2  # of them
WITHIN = 4.0  # points of the best; a small reranker seldom moves a chunk by more
LARGE_CANDIDATES = 3  # times as many, however far behind, for a reranker that knows the subject matter
WEIGHTS = {"small": 0.6, "large": 1.5}  # points for one of its own log odds, where the profile gives none
MAX_QUERY = 240  # characters, for a small one


def rerank(ranker: Ranker, ranking: Ranking, reranker: Reranker, count: int = CANDIDATES) -> None:
    candidates = _contenders(ranker, ranking, count, small=reranker.small)
    if not candidates:
        return
    ranking.chunks |= ranker.view.chunks(candidates)
    question = ranker.question
    passages = [
        passage(ranking.chunks[chunk], ranker.entry_of(chunk), question, ranker.scored.rarity, whole=not reranker.small)
        for chunk in candidates
    ]
    probabilities = reranker.score(shorten(question.gist, MAX_QUERY) if reranker.small else question.text, passages)
    ranking.reranked = dict(zip(candidates, probabilities, strict=True))
    ranking.stages["reranker"] = sorted(candidates, key=lambda chunk: -ranking.reranked[chunk])

    weight = ranker.weights.reranker
    weight = WEIGHTS["small" if reranker.small else "large"] if weight is None else weight
    kept = np.clip(probabilities, 1e-6, 1 - 1e-6)
    odds = np.log(kept / (1 - kept))
    # Against their mean, so that those that it has not read neither gain nor lose.
    for chunk, gain in zip(candidates, (weight * (odds - odds.mean())).tolist(), strict=True):
        ranking.scores[chunk] += gain


def _contenders(ranker: Ranker, ranking: Ranking, count: int, *, small: bool) -> list[int]:
    fused = ranking.stages["fused"]
    on_page: Counter[int] = Counter()
    found: list[int] = []
    for chunk in fused:
        is_out_of_reach = small and ranking.scores[chunk] < ranking.scores[fused[0]] - WITHIN
        if is_out_of_reach or len(found) == count * (1 if small else LARGE_CANDIDATES):
            break
        on_page[page := ranker.view.bm25.page_of(chunk)] += 1
        if on_page[page] <= PER_PAGE or not ranker.entry_of(chunk).content.pages:
            found.append(chunk)
    return found
