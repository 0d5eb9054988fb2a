"""What kind of word a word is, by a dictionary of English and by the Chinese word splitter's tags."""

from collections.abc import Mapping
from functools import cache

import rjieba

_NO_PAST = ("s", "er", "est", "ing", "a", "i", "men")  # other forms than the past end so


def is_past(word: str) -> bool:
    """Whether it is a verb's past tense or past participle: "posted", "threw"."""
    if word.endswith("ed") and len(word) > len("shed"):  # the dictionary has "stressed" as an adjective
        return word.islower() and f"{word[:-2]}ing".replace("iing", "ying") in english()
    return word.islower() and english().get(word, word) != word and not word.endswith(_NO_PAST)


def is_ing_form(word: str) -> bool:
    is_a_form = english().get(word, word) != word or f"{word[:-3]}ed" in english()
    return word.islower() and word.endswith("ing") and is_a_form


def can_be_a_verb(word: str) -> bool:
    """Of a word without an ending. Many nouns can."""
    return any(english().get(f"{stem}ing") == word for stem in (word, word.removesuffix("e"), word + word[-1]))


def is_adverb(word: str) -> bool:
    """Only one that is made of an adjective: "quietly" and "happily", but not "supply"."""
    adjectives = word.removesuffix("ly"), word.removesuffix("ily") + "y", word[:-1] + "e", word.removesuffix("ally")
    is_one = word.endswith("ly") and word in english() and any(adjective in english() for adjective in adjectives)
    return is_one and not can_be_a_verb(word)


def tags_of(chinese: str) -> list[str]:
    """Of each of its words: v for a verb, d for an adverb, a for an adjective, n… for a noun or a name."""
    return [tag for _, tag in rjieba.tag(chinese)]


@cache
def english() -> Mapping[str, str]:
    """Each form with its lemma."""
    # It takes a fifth of a second to load, and most commands do not need it.
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary("en")
