"""The reranker takes most of a search's time, so a small one reads only what it could move to the front."""

from collections import Counter

import numpy as np

from ibid.models.interfaces import Reranker
from ibid.search.passages import short_passage, whole_passage
from ibid.search.ranking import Ranker, Ranking
from ibid.text import shorten

CANDIDATES = 8
PER_PAGE = 2  # of them
WITHIN = 4.0  # points of the best; a small reranker seldom moves a chunk by more
LARGE_CANDIDATES = 3  # times as many, however far behind, for a reranker that knows the subject matter
WEIGHTS = {"small": 0.6, "large": 1.5}  # points for one of its own log odds, where the profile gives none
SMALL_DOUBT = 4.0  # log odds by which a small one underrates an answer in other words or another language
MAX_QUERY = 240  # characters, for a small one


def rerank(ranker: Ranker, ranking: Ranking, reranker: Reranker, count: int = CANDIDATES) -> None:
    candidates = _contenders(ranker, ranking, count, small=reranker.small)
    if not candidates:
        return
    chunks, question = ranker.view.chunks(candidates), ranker.question
    ranking.chunks |= chunks
    if reranker.small:
        query = shorten(question.gist, MAX_QUERY)
        passages = [
            short_passage(chunk, question, ranker.scored.rarity, window, ranking.coverage[number])
            for (number, chunk), window in zip(chunks.items(), ranker.nearest_windows(chunks), strict=True)
        ]
    else:
        query = question.text
        passages = [whole_passage(chunk, ranker.entry_of(number)) for number, chunk in chunks.items()]
    probabilities = reranker.score(query, passages)
    ranking.reranked = dict(zip(candidates, probabilities, strict=True))
    ranking.stages["reranker"] = sorted(candidates, key=lambda chunk: -ranking.reranked[chunk])

    weight = ranker.weights.reranker
    weight = WEIGHTS["small" if reranker.small else "large"] if weight is None else weight
    kept = np.clip(probabilities, 1e-6, 1 - 1e-6)
    odds = np.log(kept / (1 - kept)) + SMALL_DOUBT * reranker.small
    ranking.odds = dict(zip(candidates, odds.tolist(), strict=True))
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
