"""The numbers that a sentence gives for one thing, such as "rose 2% to $391 billion from $383 billion"."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ibid.meaning.memos.claims import Core, Measure, Move, NumericClaim, Shift, When
from ibid.meaning.memos.clauses import LIST_MARK
from ibid.meaning.memos.context import Context, shift_in
from ibid.meaning.memos.lexicon import EDITIONS, HEDGES
from ibid.meaning.memos.phrases import Phrase
from ibid.meaning.memos.times import compared_with
from ibid.meaning.memos.tokens import Token
from ibid.meaning.periods import Mention

T = TypeVar("T")


@dataclass
class Group:
    name: str
    context: Context  # as it was where the group began
    items: list[str] = field(default_factory=list)  # the line items in its name
    phrases: list[Phrase] = field(default_factory=list)
    periods: tuple[Mention, ...] = ()  # if its own words give them
    is_dated: bool = False  # by words before it in its sentence
    shift: Shift | None = None
    since: list[Token] = field(default_factory=list)  # what the sentence compares with, where a phrase does not say
    core: Core | None = None  # of its name

    def claims(self) -> Iterator[NumericClaim]:
        """Their spans are those of the numbers in the sentence."""
        for phrase in self.phrases:
            numbers = phrase.number.listed or (phrase.number,)
            for index, number in enumerate(numbers):
                yield _Claiming(self, phrase, index, len(numbers)).claim(number)


@dataclass
class _Claiming:
    """Of one number, which may be the `index`th of a list."""

    group: Group
    phrase: Phrase
    index: int
    count: int
    doubt: str | None = None
    is_placed: bool = False  # a list of names or periods has said what the list's numbers are

    def claim(self, number: Token) -> NumericClaim:
        assert number.stated
        group, phrase, context = self.group, self.phrase, self.group.context
        subject = self._chosen(context.subjects, "organisations")
        until, since = self._ends()
        measure = self._measure()
        is_change = phrase.role == "change"
        direction = self._direction()
        move = Move(since, until, direction, phrase.clause.has("judging"), self._is_compounded())
        if self.count > 1 and not self.is_placed:
            self.doubt = "It is one of a list, and the text does not show what each is."
        stated = number.stated
        if phrase.clause.has("negative"):
            stated = replace(stated, value=-abs(stated.value), sign="-")
        edition = next((role for role in EDITIONS if phrase.clause.has(role)), None)
        return NumericClaim(
            span=(number.start, number.stop),
            number=(number.start, number.stop),
            stated=stated,
            measure=measure,
            subject=subject,
            when=since if phrase.role == "base" else until,
            is_dated=group.is_dated or bool(group.periods),
            move=move if is_change or direction else None,
            is_change=is_change,
            hedge=phrase.hedge,
            beside=next((each.stated.currencies for each in group.phrases if each.stated.currencies), ()),
            unit=context.unit,
            publisher=context.publisher,
            is_forecast=context.is_forecast,
            scope=context.scope,
            edition=edition,
            topics=context.topics,
            other_names=context.other_names,
            other_periods=() if group.periods else context.other_periods,
            guess=context.guess,
            doubt=context.doubt or phrase.doubt or self.doubt or (None if group.periods else context.lost_period),
        )

    def _chosen(self, choices: tuple[T, ...], what: str) -> T | None:
        if len(choices) == self.count > 1:
            self.is_placed = True
            return choices[self.index]
        if len(choices) > 1:
            self.doubt = f"Several {what} are named, and the text does not show which is meant."
            return None
        return next(iter(choices), None)

    def _ends(self) -> tuple[When, When]:
        """The period that it is about, and the one that it is compared with."""
        group, phrase = self.group, self.phrase
        periods = group.periods or group.context.periods
        roles = {each.role for each in group.phrases}
        if (
            len(periods) > 1
            and len(periods) != self.count
            and not roles.isdisjoint(("change", "base"))
            and self.count == 1
        ):
            return When(periods[-1]), When(periods[0])  # between 2022 and 2024
        if len(periods) not in (1, self.count) and not (group.periods or group.is_dated):
            periods = ()  # an earlier sentence's list
        until = When(self._chosen(periods, "periods") or Mention(), group.shift)
        others = [each for each in group.phrases if each.role in ("base", "change") and each.base_times]
        same_bracket = [each for each in others if each.clause.is_bracketed == phrase.clause.is_bracketed]
        is_second = phrase.role == "change" and any(
            each.role == "change" and not each.clause.opens_with("or") for each in others
        )
        borrowed = [] if is_second else next((each.base_times for each in same_bracket), [])
        times = phrase.base_times or borrowed or group.since
        if said := next((token.periods for token in times if token.periods), None):
            return until, When(compared_with(self._chosen(said, "periods") or Mention(), until.said))
        if group.shift and phrase.role != "level":
            self.doubt = "The period that it is compared with is not clear."
        return until, When(until.said, shift_in(times) or "unstated")

    def _measure(self) -> Measure:
        name, pieces = self.group.name, self.group.name.split(LIST_MARK)
        if not self.is_placed and len(pieces) == self.count > 1:
            self.is_placed, name = True, pieces[self.index]
        like = self._like()
        implied = self.group.items[-1] if name != self.group.name and self.group.items else self.group.context.implied
        has_a_core = name == self.group.name and not self._moves_unread()
        return Measure(name, implied, like.share_of, like.per_share, self.group.core if has_a_core else None)

    def _moves_unread(self) -> bool:
        """In "cratered to $4 billion", the verb that is not known claims a direction."""
        if any(phrase.direction or phrase.stated.sign for phrase in self.group.phrases):
            return False
        for phrase in self.group.phrases:
            before = [token for token in phrase.clause.tokens if token.start < phrase.number.start]
            lead = next((token for token in reversed(before) if not token.plays("neutral", *HEDGES)), None)
            if phrase.role == "change" or (lead and lead.plays("to", "from", "by") and lead.text != "at"):
                return True
        return False

    def _like(self) -> Phrase:
        """ "Up from 7%" is a share of sales if the 8% before it was, and "down from $6.13" is for one share."""
        phrase, phrases = self.phrase, self.group.phrases
        if phrase.share_of is not None or phrase.per_share:
            return phrase
        others = [*reversed(phrases[: phrases.index(phrase)]), *phrases[phrases.index(phrase) + 1 :]]
        if phrase.role == "change" and phrase.stated.unit == "%":
            beside = (each for each in others if each.role != "change" and not each.clause.is_bracketed)
            return next(beside, phrase)
        shape = phrase.is_fraction, (phrase.stated.scale or 1) > 1
        alike = (each for each in others if (each.is_fraction, (each.stated.scale or 1) > 1) == shape)
        return next((each for each in alike if each.share_of is not None or each.per_share), phrase)

    def _direction(self) -> int:
        """Where a change is given, the direction is its own. Otherwise it is claimed with the levels."""
        phrase, phrases = self.phrase, self.group.phrases
        before = phrases[phrases.index(phrase) - 1] if phrase is not phrases[0] else None
        if phrase.role == "change":
            goes_on = before and before.role == "change" and phrase.clause.opens_with("and", "or")
            return phrase.direction or (before.direction if before and goes_on and not phrase.stated.sign else 0)
        if any(each.role == "change" for each in phrases):
            return 0
        return phrase.direction or (before.direction if before and phrase.role == "to" else 0)

    def _is_compounded(self) -> bool:
        return self.phrase.clause.has("compounded")
