"""Whether a guess is only ordinary words, by how the documents use them."""

from ibid.search.naming.answering import is_another_company
from ibid.search.naming.guesses import Guess, Role, Shape
from ibid.search.naming.lexicon import is_proper, lexicon
from ibid.search.naming.printed import Passage, Shelf

USUAL = 5  # chunks that print some Chinese words make them ordinary ones
MANY = 30  # and so many in small letters do so for English ones that the question uses as a name


def in_english(name: str, guess: Guess, passages: list[Passage], small: int, shelf: Shelf) -> bool:
    """`small` of the passages print it in small letters."""
    if guess.proper:  # jargon is in no dictionary either
        return small > len(passages) / 2 and not is_another_company(passages)
    if guess.is_possessive:  # an ordinary word would have "the" before it
        return False
    if guess.shape == Shape.NAME:  # its writer gave it capitals
        return guess.role < Role.OWNER and small >= MANY
    if guess.role >= Role.OWNER:
        return small >= MANY
    if passages:
        return small > 0
    return not is_proper(name) and (len(shelf.holders(name)) > 0 or not shelf.is_rich_in_the_script_of(name))


def in_chinese(name: str, guess: Guess, passages: list[Passage], shelf: Shelf) -> bool:
    def is_usual(word: str) -> bool:
        return len(shelf.holders(word)) >= USUAL

    if guess.shape == Shape.WORDS and (all(map(is_usual, guess.words)) or not shelf.is_rich_in_the_script_of(name)):
        return True
    # A term ends with what it is, as 水冷电机 does. A name ends with its trade, or with no word at all.
    last = guess.words[-1]
    ends_with_a_word = len(last) > 1 and last not in guess.proper
    if guess.proper and ends_with_a_word and last not in lexicon().trades and is_usual(last):
        return True
    is_printed_often = len(passages) >= USUAL and not is_another_company(passages)
    return is_printed_often and (ends_with_a_word or not guess.proper)
