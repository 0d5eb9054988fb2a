"""How well some chunks, their pages and their documents have the words of a question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ibid.index.bm25 import Bm25, Numbers, Scores
from ibid.index.counts import Counts
from ibid.index.shortcuts import K1, B
from ibid.search.question import Word

PRIOR_CHUNKS = 20  # a text is taken to have this many more, like the base's, so that a short one says little
LOCAL_MARGIN = 1.0  # how much rarer than in its own text a word may count


@dataclass(frozen=True)
class Wording:
    """For each chunk. The first three are in the units of `asked`."""

    chunk: Scores  # BM25
    page: Scores
    document: Scores  # how much more than the base its text uses the words
    coverage: Scores  # the share of the question that it has, however often
    length: Scores  # in terms
    asked: float  # the weight times the rarity of the question's own words, which BM25 nears if a chunk repeats all

    @classmethod
    def of(cls, words: list[Word], rarity: Mapping[str, float], bm25: Bm25, chunks: Numbers) -> Self:
        if not words or not len(chunks):
            nothing = np.zeros(len(chunks))
            return cls(nothing, nothing, nothing, nothing, nothing, asked=1)
        terms = [term for word in words for spelling in word.spellings for term in spelling]
        counts = Counts.of(bm25, terms, chunks)
        in_chunk, on_page, holders = (
            _of_words(words, rows) for rows in (counts.in_chunk, counts.on_page, counts.holders)
        )
        in_base = -_of_words(words, np.array([[-rarity[term]] for term in terms]))  # that of its commonest spelling
        weights, own = np.array([word.weight for word in words]), np.array([word.own for word in words])
        asked = max(float(weights[own] @ in_base[own, 0]), 1)

        # A word on every page of a document leads to the document, and to none of its pages.
        share = (holders + PRIOR_CHUNKS * np.exp(-in_base)) / (bm25.sizes[bm25.owner[chunks]] + PRIOR_CHUNKS)
        local = np.minimum(in_base, LOCAL_MARGIN - np.log(share))
        return cls(
            chunk=weights @ (local * _saturated(in_chunk, counts.chunk_lengths)),
            page=weights @ (local * _saturated(on_page, counts.page_lengths)),
            document=weights[own] @ np.log((1 + share * np.exp(in_base)) / 2)[own],
            coverage=np.minimum(weights @ (in_base * (in_chunk > 0)) / asked, 1),
            length=counts.chunk_lengths,
            asked=asked,
        )


def _of_words(words: list[Word], of_terms: Scores) -> Scores:
    """From a row for each term, one for each word: the least of a spelling's, and the greatest of its spellings'."""
    term_counts = [len(spelling) for word in words for spelling in word.spellings]
    of_spellings = np.minimum.reduceat(of_terms, np.cumsum([0, *term_counts[:-1]]))
    return np.maximum.reduceat(of_spellings, np.cumsum([0, *(len(word.spellings) for word in words[:-1])]))


def _saturated(counts: Scores, lengths: Scores) -> Scores:
    return counts / (counts + K1 * (1 - B + B * lengths / max(lengths.mean(), 1)))
