"""Measures a profile's weights on a base that was built with it. Give it questions to tune on, not those to report."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ibid import KnowledgeBase
from ibid.search.evaluation import read_questions
from ibid.search.ranking import Ranker
from ibid.search.reranking import rerank
from ibid.settings import Weights

EMBEDDER_WEIGHTS = (0, 2, 4, 6, 9, 13, 20, 30, 40, 60, 90)
RERANKER_WEIGHTS = (0, 0.3, 0.6, 1, 1.5, 2.5)
PLACES = 10


def reciprocal_rank(ranker: Ranker, order: Iterable[int], document: str, pages: list[int]) -> float:
    places = dict.fromkeys((ranker.entry_of(chunk).name, ranker.view.bm25.page_number(chunk)) for chunk in order)
    right = [name == document and (page in pages or not pages) for name, page in list(places)[:PLACES]]
    return 1 / (right.index(True) + 1) if any(right) else 0


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("base", type=Path)
    options.add_argument("questions", type=Path)
    options.add_argument("--no-rerank", action="store_true")
    given = options.parse_args()
    found: dict[str, list[float]] = defaultdict(list)
    answering, unrelated = [], []
    with KnowledgeBase(given.base) as base:
        reader, models = base.readers.at(None), base.parts.models
        embedder = models.embedder(reader.config.profile.embedder)
        reranker = None if given.no_rerank else models.reranker_for(reader.config.profile)
        for asked in read_questions(given.questions):
            ranker = Ranker(reader.view, asked.question, reader.visible, reader.visible, embedder)
            own = reader.view.texts(reader.view.documents([reader.entry(asked.document).id]))
            answering.append(max(ranker.fuse(own).similarity.values(), default=0))
            unrelated.append(max(ranker.fuse(ranker.texts & ~own).similarity.values(), default=0))
            ranking = ranker.fuse(ranker.texts)
            fused = dict(ranking.scores)
            if reranker:
                ranker.weights = Weights(embedder=ranker.weights.embedder, reranker=1)
                rerank(ranker, ranking, reranker)
            for weight in RERANKER_WEIGHTS if reranker else ():
                scores = {chunk: points + weight * (ranking.scores[chunk] - points) for chunk, points in fused.items()}
                order = replace(ranking, scores=scores).order
                found[f"reranker = {weight}"].append(reciprocal_rank(ranker, order, asked.document, asked.pages))
            for weight in EMBEDDER_WEIGHTS:
                ranker.weights = Weights(embedder=weight)
                order = ranker.fuse(ranker.texts).order
                found[f"embedder = {weight}"].append(reciprocal_rank(ranker, order, asked.document, asked.pages))
    for setting, ranks in found.items():
        print(f"{setting:16} MRR {np.mean(ranks):.3f}")
    for name, nearest in (("in the right document", answering), ("in the others", unrelated)):
        print(f"Quartiles of the best similarity {name}: {np.percentile(nearest, [25, 50, 75]).round(2)}")


if __name__ == "__main__":
    main()
