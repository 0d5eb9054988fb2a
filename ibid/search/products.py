"""The names in a question that run through a document's pages, as a product's does through its manual."""

import re
from dataclasses import dataclass

import numpy as np

from ibid.index.bm25 import Bm25, Mask
from ibid.index.postings import name_term
from ibid.text.pointers import pointers_in
from ibid.text.terms import terms, tokens

OWN_SHARE = 0.8  # of a name's mentions; with fewer, it is a word that other documents use too
_NUMBERED_PART = re.compile(r"\b(?:section|clause|article|artikel|item|note|annex|appendix) \w")


@dataclass(frozen=True)
class Products:
    """Such a name chooses documents, and says nothing about the page."""

    names: list[str]
    texts: Mask  # those that one of the names runs through


def products_in(topic: str, bm25: Bm25, among: Mask) -> Products:
    # "Page" and "Figure" run through many documents too, and here they point at one page.
    for pointer in pointers_in(topic):
        topic = topic.replace(pointer.words, " ")
    topic = _NUMBERED_PART.sub(" ", topic)
    words = list(dict.fromkeys(filter(str.isascii, tokens(topic))))
    running = bm25.occurring(map(name_term, words), among)
    names, texts = [], np.zeros(len(among), bool)
    for word in (word for word in words if name_term(word) in running):
        owners = np.zeros(len(among), bool)
        owners[bm25.owner[bm25.holders(name_term(word), among)]] = True
        mentions = owners[bm25.owner[bm25.holders(terms(word)[-1], among)]]
        if mentions.sum() >= OWN_SHARE * len(mentions):
            names.append(word)
            texts |= owners
    return Products(names, texts)
