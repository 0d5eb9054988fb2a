"""The names in a question that run through a document's pages, as a product's does through its manual."""

import re
from dataclasses import dataclass

import numpy as np

from ibid.index.bm25 import Bm25, Mask
from ibid.index.postings import name_term
from ibid.search.naming.lexicon import is_common, lexicon
from ibid.search.naming.printed import Shelf
from ibid.text.pointers import pointers_in
from ibid.text.terms import terms, tokens

OWN_SHARE = 0.8  # of a name's mentions; with fewer, it is a word that other documents use too
MAX_TITLED = 12  # abbreviations of a question that are looked up
_ABBREVIATION = re.compile(r"(?<![\w/-])[A-Z]{2}[A-Z\d]+(?![\w/-])", re.ASCII)
_NUMBERED_PART = re.compile(r"\b(?:section|clause|article|artikel|item|note|annex|appendix) \w")


@dataclass(frozen=True)
class Products:
    """Such a name chooses documents, and says nothing about the page."""

    names: list[str]
    texts: Mask  # those that one of the names runs through

    def __or__(self, other: "Products") -> "Products":
        return Products(list(dict.fromkeys([*self.names, *other.names])), self.texts | other.texts)


def titles_in(question: str, topic: str, shelf: Shelf) -> Products:
    """An abbreviation in a document's title is its subject, which its pages take for granted."""
    words = [word for word in dict.fromkeys(map(str.lower, _ABBREVIATION.findall(question))) if word in topic]
    titled = {word: shelf.titled(word) for word in words[:MAX_TITLED] if word not in lexicon().topics}
    names = [word for word, documents in titled.items() if documents.any() and not is_common(word)]
    documents = np.logical_or.reduce([np.zeros(len(shelf.documents), bool), *(titled[name] for name in names)])
    return Products(names, shelf.view.texts(documents))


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
