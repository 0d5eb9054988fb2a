"""What one clause says of its number: a level, a change or what it started from; of what; and when."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from ibid.meaning.memos.claims import Core, Hedge, Subject
from ibid.meaning.memos.clauses import Clause, name_of
from ibid.meaning.memos.cores import core_of
from ibid.meaning.memos.lexicon import CHANGE_NOUNS, DIRECTIONS, HEDGES, NARROWING, SHIFTS
from ibid.meaning.memos.tokens import Token
from ibid.text import has_han
from ibid.text.quantities import FRACTIONS, Quantity
from ibid.text.word_classes import is_past

Role = Literal["level", "to", "base", "change"]

_IDLE = ("neutral", "reports", "whole", "link", "of", *HEDGES)


@dataclass(frozen=True, slots=True)
class Phrase:
    clause: Clause
    number: Token
    role: Role
    name: str
    core: Core | None
    comment: list[Token]  # words that say something about it, and not what it is
    share_of: str | None
    per_share: str
    direction: int  # that its words give
    hedge: Hedge | None
    subjects: tuple[Subject, ...]
    times: list[Token]  # its own, or those of the level that it changed to
    base_times: list[Token]  # those that it is compared with
    doubt: str | None

    @property
    def stated(self) -> Quantity:
        assert self.number.stated
        return self.number.stated

    @property
    def is_fraction(self) -> bool:
        return self.stated.unit in FRACTIONS


def phrase_of(clause: Clause) -> Phrase:
    number = clause.number
    assert number
    at = clause.tokens.index(number)
    before, after = clause.tokens[:at], clause.tokens[at + 1 :]
    hedge, hedging = _hedge(number, before, after)
    before, after = ([token for token in side if token not in hedging] for side in (before, after))
    role, lead = _role(number, before, after)
    before, after, share_of = _without_denominator(number, before, after)
    times, base_times = _times(role, lead, before, after)
    comment = _comment(before, after)
    subjects = tuple(dict.fromkeys(subject for token in clause.tokens for subject in token.subjects))
    named = [token for token in (*before, *after) if token not in comment]
    return Phrase(
        clause,
        number,
        role,
        name_of(named),
        core_of(clause.tokens, named),
        comment,
        share_of,
        next((token.text for token in clause.tokens if token.plays("per_share")), ""),
        direction_of([*before, *after]),
        hedge,
        subjects,
        times,
        base_times,
        _doubt(role, [*before, number, *after]),
    )


def direction_of(tokens: list[Token]) -> int:
    ups = any(token.plays("up", "up_noun", "higher") for token in tokens)
    downs = any(token.plays("down", "down_noun", "lower") for token in tokens)
    return -1 if downs else int(ups)  # "a growth of -5%" has its own sign


def compared_times(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """The periods that these tokens are about, and those that they compare with."""
    own: list[Token] = []
    base: list[Token] = []
    for at, token in enumerate(tokens):
        if token.kind == "time":
            lead = next((other for other in reversed(tokens[:at]) if not other.plays("neutral")), None)
            follows = tokens[at + 1] if at + 1 < len(tokens) else None
            is_compared = (lead and lead.plays("from", "versus", "higher", "lower")) or token.plays("compares")
            (base if is_compared or (follows and follows.text == "相比") else own).append(token)
    return own, base


def _hedge(number: Token, before: list[Token], after: list[Token]) -> tuple[Hedge | None, list[Token]]:
    words = [token for token in before[-2:] if token.plays(*HEDGES) and token.text not in "多余"]
    if words and not (before[-1] is words[-1] or before[-1].text.lower() in ("a", "为", "达", "了")):
        words = []
    words += [token for token in after[:1] if token.plays(*HEDGES) and has_han(token.text)]
    hedge = next((hedge for hedge in HEDGES if any(token.plays(hedge) for token in (number, *words))), None)
    return hedge, words


def _comment(before: list[Token], after: list[Token]) -> list[Token]:
    """As in "a margin of 87% is among the best" and "marketing is the biggest line, at $5 billion"."""
    verb = next((at for at, token in enumerate(before) if token.plays("copula")), None)
    if after and after[0].plays("copula") and name_of(before):
        said = after[1:]
    elif after and is_past(after[0].text) and name_of(before) and before[-1].plays("of"):
        said = after
    elif verb is not None and before[-1].text == "at" and name_of(before[:verb]):
        said = before[verb + 1 : -1]
    else:
        return []
    names_something = any(
        token.kind == "item" or token.plays("basis", "part") or not token.text.islower() for token in said
    )
    says_where = any(token.plays("link", "from", "of") for token in said[: 2 if said is after else 1])
    narrows = any(NARROWING.search(token.text) for token in said if token.kind == "word")
    return [] if names_something or says_where or narrows else [token for token in said if token.kind == "word"]


def _role(number: Token, before: list[Token], after: list[Token]) -> tuple[Role, Token | None]:
    """With the word that leads up to the number."""
    assert number.stated
    lead = next(
        (token for token in reversed(before) if token.kind not in ("time", "subject") and not token.plays(*_IDLE)), None
    )
    behind = next((token for token in after if not token.plays("neutral", "compares", "per_share")), None)
    has_noun = any(token.plays(*CHANGE_NOUNS) and not _is_a_verb(token, before) for token in before)
    is_fraction = number.stated.unit in FRACTIONS
    if number.stated.unit in ("pp", "bp") and (direction_of([*before, *after]) or number.stated.sign or has_noun):
        return "change", lead
    if (behind and behind.plays(*CHANGE_NOUNS, "higher", "lower")) or (has_noun and is_fraction):
        return "change", lead
    if lead and lead.plays("from", "versus", "higher", "lower") and not lead.plays("up", "down"):
        is_spent = lead.plays("versus") and (number.stated.sign == "+" or (is_fraction and number.stated.sign == "-"))
        return "change" if is_spent else "base", lead
    if lead and lead.plays("to"):
        return "to", lead
    if lead and (lead.plays("up", "down", *CHANGE_NOUNS) or (lead.plays("by") and direction_of(before))):
        return "change", lead
    is_verb_first = any(token.plays("up", "down") for token in before) and not before[-1].plays("of")
    compares = any(token.plays("compares") for token in (*before, *after))
    if has_noun or number.stated.sign == "+" or (is_fraction and (is_verb_first or compares)):
        return "change", lead
    return "level", lead


def _is_a_verb(token: Token, before: list[Token]) -> bool:
    """ "Rise" and "decline" are either, and verbs in "saw margins decline to"."""
    return token.text.lower() in ("rise", "increase", "jump", "decline", "decrease", "drop", "fall", "dip") and before[
        -1
    ].plays("to", "from")


def _without_denominator(
    number: Token, before: list[Token], after: list[Token]
) -> tuple[list[Token], list[Token], str | None]:
    """Of "8% of sales", "R&D as a share of sales" and 研发投入占营业收入的比例."""
    assert number.stated
    if number.stated.unit not in FRACTIONS:
        return before, after, None

    def split(side: list[Token], mark: int) -> tuple[list[Token], str]:
        verb = (at for at in range(mark + 2, len(side)) if side[at].plays("link", "to", "from", "up", "down"))
        stop = next(verb, len(side))
        inside = [token for token in side[mark + 1 : stop] if token.is_content or token.plays("basis")]
        return [token for token in side if token not in inside and not token.plays("share")], name_of(inside)

    if (mark := next((at for at, token in enumerate(before) if token.plays("share_of")), None)) is not None:
        before, whole = split(before, mark)
        return before, after, whole
    mark = next(
        (at for at, token in enumerate(after) if token.plays("share_of") or (not at and token.plays("of"))), None
    )
    if mark is not None:
        after, whole = split(after, mark)
        return before, after, whole
    if any(token.text == "占比" for token in before):
        return [token for token in before if token.text != "占比"], after, ""
    return before, after, None


def _times(role: Role, lead: Token | None, before: list[Token], after: list[Token]) -> tuple[list[Token], list[Token]]:
    if role == "base" or (role == "change" and lead and lead.plays("from", "versus") and lead is before[-1]):
        start = before.index(lead) if lead in before else 0
        own, base = compared_times(before[:start])
        return own, [*base, *(token for token in (*before[start:], *after) if token.kind == "time")]
    own, base = compared_times([*before, *after])
    if role == "change":
        # In "up 2% on 2023" and "up 2% over the prior year".
        said = (second for first, second in pairwise(after) if first.text.lower() in ("on", "over"))
        base += [token for token in own if token.plays(*SHIFTS) and token in after] + [t for t in said if t.periods]
        own = [token for token in own if token not in base]
    return own, base


def _doubt(role: Role, tokens: list[Token]) -> str | None:
    if multiple := next((token for token in tokens if token.plays("multiplied")), None):
        return None if role in ("to", "base") else f"“{multiple.text}” is not understood here."
    at = next(at for at, token in enumerate(tokens) if token.stated)
    verbs = [token for token in tokens[:at] if token.plays("up", "down") and not token.plays(*CHANGE_NOUNS)]
    nouns = [token for token in tokens[:at] if token.plays(*CHANGE_NOUNS)]
    if role == "change" and nouns and verbs and verbs[-1].start > nouns[0].start:
        return "It is a change in a rate of growth."
    return None


def with_tail(phrase: Phrase, tail: Clause) -> Phrase:
    """With what a clause adds that has neither a number nor a name: ", down from the year before"."""
    own, base = compared_times(tail.tokens)
    direction = direction_of(tail.tokens) if tail.has(*DIRECTIONS) and phrase.role == "level" else 0
    if phrase.role == "base":
        return replace(phrase, base_times=phrase.base_times or own + base)
    return replace(
        phrase, times=phrase.times or own, base_times=phrase.base_times or base, direction=phrase.direction or direction
    )
