"""BM25 passes most postings by, and must give what scoring all of them gives."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks.exhaustive import exhaustive
from ibid.index.bm25 import Bm25
from ibid.index.postings import Postings, term_id
from ibid.index.scoring import Scoring
from ibid.index.segments import Segment
from ibid.search.lexical import FLOOR, Lexical

WORDS = [f"w{number}" for number in range(300)]
IDS = np.array(list(map(term_id, WORDS)))


def text(draw, chunks):
    """Words by Zipf's law, in chunks of the text's own length. A few counts do not fit a byte."""
    counts = draw.poisson(draw.choice([0.3, 3, 30]) / np.arange(1, len(WORDS) + 1), (chunks, len(WORDS)))
    counts[:, 3] *= draw.choice([1, 1, 1, 1, 300])
    holders, words = np.nonzero(counts)
    pages = np.cumsum(draw.random(chunks) < draw.choice([0.02, 0.3, 1]))
    others = (np.array(values, np.int32) for values in (counts.sum(axis=1), pages, [chunks]))
    return Postings._sorted(IDS[words], holders.astype(np.int32), counts[holders, words].astype(np.uint16), *others)


def segments(draw, texts):
    cuts = [0, *sorted(draw.choice(np.arange(1, len(texts)), draw.integers(4), replace=False)), len(texts)]
    return [Segment.of(Postings.merge(texts[start:stop])) for start, stop in pairwise(cuts)]


def first(values, count):
    order = np.lexsort((np.arange(len(values)), -values.round(9)))
    return order[values[order] > 0][:count].tolist()


@pytest.mark.parametrize("seed", range(25))
def test_the_best_chunks_are_those_of_exhaustive_scoring(seed, monkeypatch):
    draw = np.random.default_rng(seed)
    monkeypatch.setattr("ibid.index.scoring.MAX_CELLS", draw.choice([300, 1 << 22]))
    texts = [text(draw, draw.choice([0, 1, 40, 300])) for _ in range(10)]
    texts += texts[:2]  # so that scores are equal
    bm25 = Bm25(segments(draw, texts))
    for _ in range(8):
        visible = draw.random(len(texts)) < draw.choice([0.4, 1])
        weights = draw.choice([0, 0.1, 0.3, 1], len(texts)) * visible
        terms = {
            word: draw.choice([0.1, 0.4, 1]) for word in draw.choice([*WORDS[:12], *WORDS, "none"], draw.integers(40))
        }
        share, depth, some = draw.choice([0, 0.5, 1]), draw.choice([1, 7, 100]), draw.random(len(texts)) < 0.7
        scoring = Scoring(bm25, terms, visible, weights > 0, share)
        lexical = Lexical(scoring, weights, bm25.owner, np.positive)
        scores = exhaustive(bm25, terms, visible, share) * (weights > 0)[bm25.owner]
        weighed = scores * weights[bm25.owner]

        assert (scores <= scoring.bounds[bm25.page]).all()
        wanted = weighed * some[bm25.owner]
        assert wanted[lexical.best(some, depth)] == pytest.approx(wanted[first(wanted, depth)])

        marked = np.flatnonzero((draw.random(len(scores)) < 0.3) & (weights > 0)[bm25.owner])
        fit, worth = draw.choice([0.5, 1], len(marked)), np.zeros(len(scores))
        worth[marked] = fit * (weights * some)[bm25.owner[marked]] ** 3
        worth *= FLOOR + weighed / weighed.max(initial=1e-9)
        assert worth[lexical.best_of(marked, fit, some, depth)] == pytest.approx(worth[first(worth, depth)])


def test_equal_scores_are_ordered_alike_however_the_segments_are_cut():
    draw = np.random.default_rng(1)
    texts = [text(draw, 200) for _ in range(3)] * 4
    everything, terms = np.ones(len(texts), bool), dict.fromkeys(WORDS[::9], 1)

    def best(bm25):
        scoring = Scoring(bm25, terms, everything, everything, 0.5)
        chunks = Lexical(scoring, everything * 1.0, bm25.owner, np.positive).best(everything, 10)
        return chunks, scoring.of(np.array(chunks)).tolist()

    assert len({str(best(Bm25(segments(draw, texts)))) for _ in range(6)}) == 1


def test_most_pages_are_never_scored():
    draw = np.random.default_rng(2)
    texts = [text(draw, 300) for _ in range(20)]
    bm25, everything = Bm25([Segment.of(Postings.merge(texts))]), np.ones(len(texts), bool)
    scoring = Scoring(bm25, dict.fromkeys(WORDS[::30], 1), everything, everything, 0.5)
    assert len(np.unique(bm25.page[scoring.leading(everything * 1.0, 10)])) < 0.1 * bm25.first_pages[-1]


def test_a_question_with_more_frequent_terms_than_fit_a_small_sum():
    ids = np.array([term_id(f"w{number}") for number in range(1500)])
    holders, terms = np.divmod(np.arange(100 * len(ids)), len(ids))
    others = (np.array(values, np.int32) for values in ([len(ids)] * 100, range(100), [100]))
    postings = Postings._sorted(ids[terms], holders.astype(np.int32), (holders + 1).astype(np.uint16), *others)
    bm25, everything = Bm25([Segment.of(postings)]), np.ones(1, bool)
    scoring = Scoring(bm25, {f"w{number}": 1 for number in range(1500)}, everything, everything, 0.5)
    assert (scoring.of(np.arange(100)) <= scoring.bounds).all()
