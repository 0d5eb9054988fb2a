"""From guesses at names to the organisations that are there, and those that are not."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from ibid.index.bm25 import Mask
from ibid.meaning.facts.organisations import Named
from ibid.meaning.facts.words import blanked, folded_in_place
from ibid.models.interfaces import Embedder
from ibid.search.naming import chinese, latin, translating
from ibid.search.naming.guesses import JOINT, KNOWN, TIME, Asks, Guess, Role, Shape
from ibid.search.naming.judging import Judge
from ibid.search.naming.lexicon import lexicon
from ibid.search.naming.ordinary import USUAL
from ibid.search.naming.printed import Shelf, Topic
from ibid.search.naming.standards import Cited, cited_in
from ibid.search.naming.times import Time, times_in
from ibid.search.view import View
from ibid.text import fold, has_han
from ibid.text.languages import words_of

MAX_GUESSES = 24  # that are looked up for one text; a question has a few
MAX_NUMBERED = 12  # periods, and standards, likewise


@dataclass(frozen=True)
class Unknown:
    """An organisation that the reader's documents do not cover: text[start:stop]."""

    start: int
    stop: int
    name: str


@dataclass(frozen=True)
class Names:
    known: list[Named]
    unknown: list[Unknown]
    beside_unknown: list[str]  # names that the documents answer for, in a list with an unknown one
    mentioned: list[str]  # whose affairs are asked for, where only others' documents speak of them
    times: list[Time]
    standards: list[Cited]
    asks: Asks
    rest: str  # the text, folded, without its names and periods


def names_in(text: str, view: View, visible: Mask, embedder: Embedder | None = None) -> Names:
    """For a question, or one sentence of a longer text. No document but the `visible` ones makes any difference.

    With an `embedder`, a name in another script may also be taken for an organisation by its sound and meaning.
    """
    shelf, folded = Shelf(view, visible), folded_in_place(text)
    known, others = _without_namesakes(shelf.organisations.named_in(text), text, shelf)
    standards = cited_in(text)
    unnumbered = blanked(text, _spans(standards))
    times = times_in(unnumbered)
    marked = blanked(unnumbered, _spans(times), TIME)
    marked = blanked(marked, [*_spans(known), *view.router.publishers_in(folded, visible, short=bool(known))], KNOWN)
    marked = blanked(marked, _spans(others))

    guesses = [*latin.guesses_in(marked), *chinese.guesses_in(folded_in_place(marked))]
    if any(guess.shape and guess.role for guess in guesses):  # then ordinary words are just that
        guesses = [guess for guess in guesses if guess.shape or guess.role >= Role.OWNER]
    guesses = sorted(guesses, key=lambda guess: (-guess.role, guess.start))[:MAX_GUESSES]
    meant = {
        guess: _named_in_part(guess, text, shelf) or _translated(guess, text, shelf, embedder) for guess in guesses
    }
    known += filter(None, meant.values())
    rest = fold(blanked(marked, _spans([guess for guess in guesses if guess.shape])))
    asks = _asks(rest, shelf, is_dated=bool(times))

    judge = Judge(shelf, known, asks, marked)
    missing = [guess for guess in guesses if not meant[guess] and judge.is_missing(guess)]
    unknown = others + [Unknown(guess.start, guess.stop, text[guess.start : guess.stop]) for guess in missing]
    answered = [guess for guess in guesses if guess.shape and not meant[guess] and guess not in missing]
    beside = [text[one.start : one.stop] for one in answered if any(_are_listed(one, other, text) for other in missing)]
    needs_an_owner = bool(asks) and not known and shelf.is_of_companies
    mentioned = [one.core_in(text) for one in answered if needs_an_owner and one.proper and one.role >= Role.OWNER]
    place = attrgetter("start")
    return Names(
        sorted(known, key=place),
        sorted(unknown, key=place),
        beside,
        mentioned,
        times[:MAX_NUMBERED],
        standards[:MAX_NUMBERED],
        asks,
        rest,
    )


def _spans(found: Iterable[Named | Unknown | Guess | Time | Cited]) -> list[tuple[int, int]]:
    return [(one.start, one.stop) for one in found]


def _are_listed(one: Guess, other: Guess, text: str) -> bool:
    return JOINT.fullmatch(text, min(one.stop, other.stop), max(one.start, other.start)) is not None


def _without_namesakes(named: list[Named], text: str, shelf: Shelf) -> tuple[list[Named], list[Unknown]]:
    """A short name may only begin that of another company, which the documents of the first never print."""
    known, others = [], []
    for one in named:
        longer = (chinese if has_han(text[one.stop - 1]) else latin).longer_name(text, one)
        name = text[one.start : longer]
        if longer and not shelf.of(one.documents).passages([name], Topic()):
            others.append(Unknown(one.start, longer, name))
        else:
            known.append(one)
    return known, others


def _named_in_part(guess: Guess, text: str, shelf: Shelf) -> Named | None:
    name = text[guess.start : guess.stop]
    is_telling = guess.proper or (has_han(name) and guess.role >= Role.OWNER and guess.shape > Shape.WORDS)
    if not (guess.role and is_telling):
        return None
    # A ticker in small letters may be an ordinary word, and this is none.
    by_ticker = shelf.organisations.called(name) if guess.proper else []
    found = by_ticker or shelf.organisations.partly_called(guess.core_in(text))
    return Named(guess.start, guess.stop, tuple(found), is_short=True) if found else None


def _translated(guess: Guess, text: str, shelf: Shelf, embedder: Embedder | None) -> Named | None:
    name, organisations = text[guess.start : guess.stop], shelf.organisations
    has_others = bool(translating.in_another_script(name, organisations))
    may_be_pinyin = guess.proper and not has_han(name) and organisations.has_chinese_names
    if not guess.role or not (may_be_pinyin or (has_others and (guess.shape or has_han(name)))):
        return None
    printed = len(shelf.holders(name))
    if printed >= USUAL and not guess.proper:
        return None
    found = translating.by_spelling(name, organisations) or (has_others and translating.by_gloss(name, shelf))
    if not found and embedder and not printed:
        found = translating.by_sound_and_meaning(name, organisations, embedder)
    return Named(guess.start, guess.stop, tuple(found), is_translated=True) if found else None


def _asks(rest: str, shelf: Shelf, *, is_dated: bool) -> Asks:
    has_foreign_figure = not lexicon().foreign_figures.english.isdisjoint(words_of(rest))
    if lexicon().figures.are_in(rest) or (has_foreign_figure and shelf.is_of_companies):
        return Asks.FIGURES
    names_a_report = bool(shelf.view.vocabulary.kinds.printed_in(rest))
    is_understood = has_han(rest) or lexicon().asking.are_in(rest) or lexicon().topics.are_in(rest)
    is_about_a_year = is_dated and shelf.is_of_companies and is_understood
    is_about_affairs = names_a_report or lexicon().affairs.are_in(rest) or is_about_a_year
    return Asks.AFFAIRS if is_about_affairs else Asks.ANYTHING
