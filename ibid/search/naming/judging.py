"""Whether a guess is an organisation that the reader's documents lack."""

import re
from dataclasses import dataclass

from ibid.meaning.facts.organisations import Named
from ibid.meaning.facts.words import blanked
from ibid.search.naming import answering
from ibid.search.naming.guesses import Asks, Guess, Role, Shape
from ibid.search.naming.lexicon import is_proper, lexicon
from ibid.search.naming.printed import Passage, Shelf, Topic
from ibid.text import fold, has_han

USUAL = 5  # chunks that print some words in small letters, or in Chinese at all, make them ordinary ones
MANY = 30  # and so many, even where the question gives them capitals
SEVERAL = 3  # chunks of documents that are nobody's, which may then be the named one's own
_CODE = re.compile(r"[A-Za-z]+-?\d+")  # of a part or a region, more often than a company


@dataclass(frozen=True)
class Judge:
    shelf: Shelf
    known: list[Named]
    asks: Asks
    text: str

    def is_missing(self, guess: Guess) -> bool:
        typed = self.text[guess.start : guess.stop]
        if not (self._is_meant_beside_known(guess) if self.known else self._is_meant(guess, typed)):
            return False
        name = guess.core_in(self.text)
        topic = Topic.of(fold(blanked(self.text, [(guess.start, guess.stop)])), self.shelf.view.vocabulary)
        if self.known and guess.role != Role.COMPARED:  # "X's sales to Y" asks what X's documents say of Y
            theirs = self.shelf.of({document for named in self.known for document in named.documents})
            return not theirs.passages([name], topic)
        if self._is_answered_for(name, guess, topic):
            return False
        # A brand and a region may each be answered for, though they never stand together.
        is_loose = guess.shape == Shape.NAME and not has_han(name) and "&" not in name
        apart = list(map(fold, guess.proper)) if is_loose else []
        return not (apart and apart != [name] and all(self._is_answered_for(word, guess, topic) for word in apart))

    def _is_meant(self, guess: Guess, typed: str) -> bool:
        """The less a name looks like a company's, the more the rest of the question must say that it is one."""
        shelf, asks = self.shelf, self.asks
        if guess.shape == Shape.LEGAL:
            return True
        if _CODE.fullmatch(typed) and asks < Asks.FIGURES:
            return False
        if not guess.role:  # wherever it stands, it is the only name in a question that needs one
            is_written_as_a_name = any(word[0].isupper() and not word.isupper() for word in guess.proper)
            return is_written_as_a_name and bool(asks) and shelf.is_of_several_companies
        if guess.shape == Shape.COMPANY:
            return bool(asks) or shelf.is_of_companies
        if guess.shape == Shape.NAME and guess.role >= Role.OWNER:
            return bool(asks) or (shelf.is_of_companies and shelf.is_rich_in_the_script_of(typed))
        if guess.shape == Shape.NAME:
            return asks == Asks.FIGURES or (bool(asks) and shelf.is_of_companies)
        if guess.role >= Role.OWNER and not has_han(typed):
            return bool(asks) and shelf.is_of_companies
        return asks == Asks.FIGURES and shelf.is_of_several_companies

    def _is_meant_beside_known(self, guess: Guess) -> bool:
        if guess.shape == Shape.LEGAL:
            return True
        if guess.shape == Shape.COMPANY:
            return guess.role > Role.NONE
        if guess.role == Role.SOURCE:
            return bool(guess.proper)
        return guess.role == Role.COMPARED and self.asks >= (Asks.AFFAIRS if guess.proper else Asks.FIGURES)

    def _is_answered_for(self, name: str, guess: Guess, topic: Topic) -> bool:
        passages = self.shelf.passages([name], topic)
        small = [] if has_han(name) else [one for one in passages if answering.is_in_small_letters(name, one)]
        if guess.shape < Shape.COMPANY and self._are_ordinary_words(name, guess, passages, small):
            return True
        if self.shelf.titled(name).any():
            return True
        passages = [passage for passage in passages if guess.shape or passage not in small]
        is_a_company = guess.shape >= Shape.COMPANY or answering.is_another_company(passages)
        if not passages or not guess.role or not (self.asks or is_a_company):
            return bool(passages)
        nobodys = [passage for passage in passages if self.shelf.nobodys_texts[passage.text]]
        if len(nobodys) >= SEVERAL or any(not self.asks or topic.is_in(one.chunk.text, 1 / 3) for one in nobodys):
            return True
        could_be_a_product = not is_a_company and (guess.role < Role.OWNER or has_han(name))
        if could_be_a_product and answering.is_a_product(passages):
            return True
        if answering.is_a_person(name, passages) or answering.is_their_own(passages, self.shelf.most_in_one_text(name)):
            return True
        return (answering.has_figures_for if self.asks == Asks.FIGURES else answering.speaks_of)(passages, topic)

    def _are_ordinary_words(self, name: str, guess: Guess, passages: list[Passage], small: list[Passage]) -> bool:
        """By how the documents use them."""
        shelf = self.shelf
        if has_han(name):
            return self._are_ordinary_chinese(name, guess, passages)
        if guess.proper:  # jargon is in no dictionary either
            return len(small) > len(passages) / 2 and not answering.is_another_company(passages)
        if self.text[guess.stop : guess.stop + 1] in ("'", "’"):  # an ordinary word would have "the" before it
            return False
        if guess.shape == Shape.NAME:  # its writer gave it capitals
            return guess.role < Role.OWNER and len(small) >= MANY
        if guess.role >= Role.OWNER:
            return len(small) >= USUAL
        if passages:
            return bool(small)
        return not is_proper(name) and (len(shelf.holders(name)) > 0 or not shelf.is_rich_in_the_script_of(name))

    def _are_ordinary_chinese(self, name: str, guess: Guess, passages: list[Passage]) -> bool:
        def is_usual(word: str) -> bool:
            return len(self.shelf.holders(word)) >= USUAL

        if guess.shape == Shape.WORDS and (
            all(map(is_usual, guess.words)) or not self.shelf.is_rich_in_the_script_of(name)
        ):
            return True
        # A term ends with what it is, as 猪用疫苗 does. A name ends with its trade, or with no word at all.
        last = guess.words[-1]
        ends_with_a_word = len(last) > 1 and last not in guess.proper
        if guess.proper and ends_with_a_word and last not in lexicon().trades and is_usual(last):
            return True
        is_printed_often = len(passages) >= USUAL and not answering.is_another_company(passages)
        return is_printed_often and (ends_with_a_word or not guess.proper)
