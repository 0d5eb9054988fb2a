"""Whether a guess is an organisation that the reader's documents lack."""

import re
from dataclasses import dataclass

from ibid.meaning.facts.organisations import Named
from ibid.meaning.facts.words import blanked
from ibid.search.naming import answering, ordinary
from ibid.search.naming.guesses import MIN_PLAIN_NAME, Asks, Guess, Role, Shape
from ibid.search.naming.lexicon import lexicon
from ibid.search.naming.printed import Shelf, Topic
from ibid.text import fold, has_han

SEVERAL = 3  # chunks of documents that are nobody's, which may then be the named one's own
SOME_WORDS = 1 / 3  # of a topic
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
        if guess.role == Role.SOURCE and guess.shape >= Shape.COMPANY and lexicon().opining.are_in(self.text):
            return True  # that a report mentions a broker does not give that broker's opinion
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
        if guess.role >= Role.OWNER and len(typed) >= MIN_PLAIN_NAME:
            return bool(asks) and shelf.is_of_several_companies
        return asks == Asks.FIGURES and shelf.is_of_several_companies

    def _is_meant_beside_known(self, guess: Guess) -> bool:
        if guess.shape == Shape.LEGAL:
            return True
        if guess.shape == Shape.COMPANY:
            return guess.role > Role.NONE
        if guess.role == Role.SOURCE or (
            guess.role == Role.OWNER and guess.is_possessive and self.asks == Asks.FIGURES
        ):
            return bool(guess.proper)
        return guess.role == Role.COMPARED and self.asks >= (Asks.AFFAIRS if guess.proper else Asks.FIGURES)

    def _is_answered_for(self, name: str, guess: Guess, topic: Topic) -> bool:
        passages = self.shelf.passages([name], topic)
        small = [] if has_han(name) else [one for one in passages if answering.is_in_small_letters(name, one)]
        is_ordinary = guess.shape < Shape.COMPANY and (
            ordinary.in_chinese(name, guess, passages, self.shelf)
            if has_han(name)
            else ordinary.in_english(name, guess, passages, len(small), self.shelf)
        )
        if is_ordinary or self.shelf.titled(name).any():
            return True
        with_capitals = [passage for passage in passages if passage not in small]
        if not guess.proper and (guess.shape == Shape.WORDS or guess.role >= Role.OWNER):
            passages = with_capitals
        is_a_company = guess.shape >= Shape.COMPANY or answering.is_another_company(passages)
        if not passages or not guess.role or not (self.asks or is_a_company):
            return bool(passages)
        nobodys = [passage for passage in passages if self.shelf.nobodys_texts[passage.text]]
        if len(nobodys) >= SEVERAL or any(not self.asks or topic.is_in(one.chunk.text, SOME_WORDS) for one in nobodys):
            return True
        # A product may own something, but it does not spend or report.
        could_be_a_product = not is_a_company and (guess.role < Role.OWNER or guess.is_possessive or has_han(name))
        if could_be_a_product and (answering.is_offered(with_capitals) or answering.is_among_brands(with_capitals)):
            return True
        if answering.is_a_person(name, passages) or answering.is_their_own(passages, self.shelf.most_in_one_text(name)):
            return True
        return (answering.has_figures_for if self.asks == Asks.FIGURES else answering.speaks_of)(passages, topic)
