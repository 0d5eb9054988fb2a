"""The reranker takes most of a search's time, so a small one reads only what it could move to the front."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from ibid.models.interfaces import Reranker
from ibid.search.passages import short_passage, whole_passage
from ibid.search.ranking import Ranker, Ranking
from ibid.text import shorten


class Effort(NamedTuple):
    candidates: int
    within: float  # points of the best chunk
    weight: float  # points for one of the reranker's log odds, as a share of its profile's


LARGE = Effort(24, math.inf, 1)  # for a reranker that knows the subject matter
IN_OTHER_WORDS = Effort(10, 4.5, 1)
# A small one adds nothing to words that match, and cannot see that a ratio needs the balance sheet.
NEAR_TIES = Effort(3, 1.5, 0.3)
WORDED = 0.2  # of the question's words, in the best chunk
STRUCTURAL = 3.5  # points from labels and exact matches
PER_PAGE = 2  # candidates
WEIGHTS = {"small": 0.8, "large": 1.5}  # where the profile gives none
SMALL_DOUBT = 4.0  # log odds by which a small one underrates an answer in other words or another language
MAX_QUERY = 240  # characters, for a small one


def rerank(ranker: Ranker, ranking: Ranking, reranker: Reranker, most: int = LARGE.candidates) -> None:
    if not ranking.scores:
        return
    effort = _effort(ranker, ranking) if reranker.small else LARGE
    candidates = _contenders(ranker, ranking, min(effort.candidates, most), effort.within)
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
    for chunk, gain in zip(candidates, (effort.weight * weight * (odds - odds.mean())).tolist(), strict=True):
        ranking.scores[chunk] += gain


def _effort(ranker: Ranker, ranking: Ranking) -> Effort:
    best = ranking.stages["fused"][0]
    is_plain = ranking.coverage[best] >= WORDED or ranker.points_by_structure(best) >= STRUCTURAL
    return NEAR_TIES if is_plain else IN_OTHER_WORDS


def _contenders(ranker: Ranker, ranking: Ranking, count: int, within: float) -> list[int]:
    fused = ranking.stages["fused"]
    on_page: Counter[int] = Counter()
    found: list[int] = []
    for chunk in fused:
        if len(found) == count or ranking.scores[chunk] < ranking.scores[fused[0]] - within:
            break
        on_page[page := ranker.view.bm25.page_of(chunk)] += 1
        if on_page[page] <= PER_PAGE or not ranker.entry_of(chunk).content.pages:
            found.append(chunk)
    return found
