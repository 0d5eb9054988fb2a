"""The CPU time of the BM25 stage alone, at 100,000 chunks and at a million, and whether pruning changes any hit."""

import argparse
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.copied_postings import CopiedPostings
from benchmarks.exhaustive import exhaustive
from ibid.index.bm25 import Bm25, Mask, Numbers, Scores
from ibid.index.postings import label_term
from ibid.index.scoring import Scoring
from ibid.meaning.facts.organisations import Organisations
from ibid.meaning.vocabulary import load_vocabulary
from ibid.search.cards import Cards
from ibid.search.evaluation import read_questions
from ibid.search.lexical import Lexical
from ibid.search.question import understand
from ibid.search.ranking import DEPTH, PAGE_SHARE
from ibid.search.routing import Router

ROUNDS = 3


@dataclass(frozen=True)
class Asked:
    terms: dict[str, float]
    weights: Scores  # of each text
    visible: Mask
    labelled: Numbers  # the chunks with a label that it asks for


class Copied:
    """A base's postings and facts. Each copy is a text, and has its number."""

    def __init__(self, copies: CopiedPostings, chunks: int, folder: Path) -> None:
        entries = [copies.entry(number) for number in range(copies.count_for(chunks))]
        self.bm25 = Bm25(list(copies.segments(len(entries), folder)))
        self.lots = np.array([int(entry.facts["lot"]) for entry in entries])
        self._vocabulary = load_vocabulary(folder)
        self._organisations = Organisations({entry.id: entry.facts for entry in entries})
        nobodys = np.zeros(len(entries), np.int64)
        self._router = Router(Cards().plus(entries), self._vocabulary.kinds, self._mask, lambda _: nobodys)

    def _mask(self, ids: Iterable[str]) -> Mask:
        return np.isin(np.arange(len(self.lots)), [int(document[1:]) for document in ids])

    def without_names(self, question: str) -> str:
        return self._router.route(question, self.lots >= 0, self._organisations.named_in(question)).topic

    def asked(self, question: str, visible: Mask, allowed: Mask) -> Asked:
        route = self._router.route(question, allowed, self._organisations.named_in(question))
        understood = understand(
            question, route.names, self._vocabulary, lambda terms: self.bm25.occurring(terms, allowed), standard=False
        )
        labels = set(understood.labels) - set(self._vocabulary.labels.scopes)
        labelled = [np.zeros(0, np.int64), *(self.bm25.holders(label_term(label), allowed) for label in labels)]
        return Asked(understood.weights, route.weights, visible, np.unique(np.concatenate(labelled)))


def stage(bm25: Bm25, asked: Asked) -> list[int]:
    """All that a search asks of BM25. It gives the best chunks."""
    texts = asked.weights > 0
    scoring = Scoring(bm25, asked.terms, asked.visible, texts, PAGE_SHARE)
    lexical = Lexical(scoring, asked.weights, bm25.owner, np.positive)
    best = lexical.best(texts, DEPTH)
    lexical.best_of(asked.labelled, np.ones(len(asked.labelled)), texts, DEPTH)
    return best


def milliseconds(bm25: Bm25, questions: list[Asked]) -> Scores:
    """For each question the first time that it is asked, and the second; of some rounds, the least."""
    spent = np.zeros((ROUNDS, 2, len(questions)))
    for own in spent:
        fresh = Bm25(bm25.segments)
        fresh.audience(questions[0].visible)
        for turn in own:
            for number, asked in enumerate(questions):
                start = time.process_time()
                stage(fresh, asked)
                turn[number] = 1000 * (time.process_time() - start)
    return spent.min(axis=0)


def has_the_same_hits(bm25: Bm25, asked: Asked) -> bool:
    scores = exhaustive(bm25, asked.terms, asked.visible, PAGE_SHARE) * asked.weights[bm25.owner]
    expected, found = np.sort(np.partition(scores, -DEPTH)[-DEPTH:])[::-1], scores[stage(bm25, asked)]
    return len(found) == np.count_nonzero(expected) and np.allclose(found, expected[: len(found)], rtol=1e-12)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path, help="where the postings are written, or were")
    options.add_argument("--sources", type=Path, nargs="+", required=True, help="bases of real documents")
    options.add_argument("--questions", type=Path, nargs="+", required=True)
    options.add_argument("--chunks", type=int, default=1_000_000)
    options.add_argument("--check-every", type=int, default=1, help="compare each nth question with all postings")
    given = options.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    copies, written = (
        CopiedPostings(given.sources),
        [one.question for path in given.questions for one in read_questions(path)],
    )
    bases = [Copied(copies, chunks, given.folder) for chunks in (given.chunks // 10, given.chunks)]
    bare = list(map(bases[-1].without_names, written))
    # The questions, and of 200 lots of documents how many are visible and how many allowed.
    cases = {
        "as asked": (written, 200, 200),
        "without their companies": (bare, 200, 200),
        "those, filtered to 0.5%": (bare, 200, 1),
        "as asked, with half hidden": (written, 100, 100),
    }
    for name, (questions, visible, allowed) in cases.items():
        asked = [[base.asked(one, base.lots < visible, base.lots < allowed) for one in questions] for base in bases]
        small, large = (milliseconds(base.bm25, own) for base, own in zip(bases, asked, strict=True))
        for turn, which in enumerate(("first", "again")):
            low, high = (np.percentile(spent[turn], [50, 95]) for spent in (small, large))
            figures = (
                f"{label} {a:.1f} -> {b:.1f} ms, {b / a:.2f}"
                for label, a, b in zip(("p50", "p95"), low, high, strict=True)
            )
            print(f"{name}, {which}:", "; ".join(figures))
        same = [has_the_same_hits(bases[-1].bm25, one) for one in asked[-1][:: given.check_every]]
        print(f"{name}: the same hits for {sum(same)} of {len(same)}", flush=True)


if __name__ == "__main__":
    main()
