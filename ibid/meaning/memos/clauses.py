"""A sentence's tokens, cut so that each clause has one number or one list of numbers, or none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ibid.meaning.memos.lexicon import CHANGE_NOUNS, HEDGES
from ibid.meaning.memos.times import within
from ibid.meaning.memos.tokens import Token
from ibid.text import line_joint

JOINT = frozenset(["joint"])  # the role of the "and" or the comma inside a name
LIST_MARK = "; "  # between the pieces of a name that may be a list of names
LONGEST_NAME = 5  # tokens between a name's comma and its "and"

_OF_A_NAME = ("basis", "share")
_SEPARATES = ("stop", "aside", "and", "or", "relative")


@dataclass(frozen=True, slots=True)
class Clause:
    tokens: list[Token]
    openers: tuple[Token, ...] = ()  # what parts it from the clause before
    is_bracketed: bool = False
    is_label: bool = False  # a colon or a dash follows it

    @property
    def number(self) -> Token | None:
        return next((token for token in self.tokens if token.kind == "number"), None)

    @property
    def name(self) -> str:
        return name_of(self.tokens)

    @property
    def topic(self) -> str:
        """Of "Gross margin was the highlight", the gross margin."""
        verb = next((at for at, token in enumerate(self.tokens) if token.plays("copula")), len(self.tokens))
        says_more = any(token.kind == "item" or token.plays(*_OF_A_NAME) for token in self.tokens[verb:])
        return self.name if says_more else name_of(self.tokens[:verb]) or self.name

    def opens_with(self, *roles: str) -> bool:
        return any(opener.plays(*roles) for opener in self.openers)

    def has(self, *roles: str) -> bool:
        return any(token.plays(*roles) for token in self.tokens)


def name_of(tokens: list[Token]) -> str:
    """All the words that play no other role, so that none is overlooked."""
    name = ""
    for token in tokens:
        if token.roles == JOINT:
            name = name.removesuffix(LIST_MARK) + LIST_MARK
        elif token.is_content or token.plays(*_OF_A_NAME):
            name += line_joint(name, token.text) * (not name.endswith(" ")) + token.text
    return name.strip(LIST_MARK)


def clauses_of(tokens: list[Token]) -> list[Clause]:
    parted = _parted(_with_lists(_without_idle_brackets(tokens)))
    return [each for clause in parted for each in _one_number_each(clause)]


def _without_idle_brackets(tokens: list[Token]) -> list[Token]:
    """Without a number, what they hold is more of the clause around them: "Revenue (FY2024) was"."""
    kept: list[Token] = []
    opened: int | None = None
    for token in tokens:
        if token.text == ")" and opened is not None and not any(inner.stated for inner in kept[opened:]):
            inside = kept[opened + 1 :]
            aside = next((at for at, inner in enumerate(inside) if inner.plays("aside")), len(inside))
            kept[opened:] = [inner for inner in inside[:aside] if not inner.plays("stop")]
        else:
            kept.append(token)
        opened = len(kept) - 1 if token.text == "(" else None if token.text == ")" else opened
    return kept


def _with_lists(tokens: list[Token]) -> list[Token]:
    tokens = _joined(tokens, lambda token: bool(token.periods), _list_of_periods)
    tokens = _joined(tokens, lambda token: bool(token.subjects), _list_of_subjects)
    lengths = {len(token.periods) or len(token.subjects) for token in tokens}
    is_announced = any(token.plays("respectively") for token in tokens)

    def list_of_numbers(run: list[Token]) -> Token | None:
        numbers = [token for token in run if token.stated]
        is_tight = all(token.text in "/、" for token in run if not token.stated)
        is_a_list = is_announced or is_tight or len(numbers) in lengths
        return replace(run[0], stop=run[-1].stop, listed=tuple(numbers)) if is_a_list else None

    return _joined(tokens, lambda token: bool(token.stated), list_of_numbers)


def _joined(
    tokens: list[Token], is_member: Callable[[Token], bool], as_one: Callable[[list[Token]], Token | None]
) -> list[Token]:
    """A list has commas, and before its last member an "and"."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        last = probe = at
        while is_member(tokens[probe]):
            marks = [token for token in tokens[probe + 1 : probe + 3] if token.plays("and") or token.text == ","]
            probe += len(marks) + 1
            if not marks or marks[0] is not tokens[probe - len(marks)] or probe >= len(tokens):
                break
            last = probe if is_member(tokens[probe]) and marks[-1].plays("and") else last
        whole = as_one(tokens[at : last + 1]) if last > at else None
        joined.append(whole or tokens[at])
        at = last + 1 if whole else at + 1
    return joined


def _list_of_periods(run: list[Token]) -> Token:
    said = [period for token in run for period in token.periods]
    dated = next((period for period in said if period.years or period.dates), said[0])
    return replace(run[0], stop=run[-1].stop, periods=tuple(within(period, dated) for period in said))


def _list_of_subjects(run: list[Token]) -> Token:
    subjects = dict.fromkeys(subject for token in run for subject in token.subjects)
    return replace(run[0], stop=run[-1].stop, subjects=tuple(subjects))


def _parted(tokens: list[Token]) -> Iterator[Clause]:
    own: list[Token] = []
    openers: list[Token] = []
    depth = 0
    for at, token in enumerate(tokens):
        if not token.plays(*_SEPARATES):
            own.append(token)
        elif _is_in_a_name(token, own, tokens[at + 1 :]):
            own.append(replace(token, roles=JOINT))
        else:
            if own:
                yield Clause(own, tuple(openers), depth > 0, is_label=token.text in (":", "—", "="))
                own, openers = [], []
            openers.append(token)
            depth = max(depth + (token.text == "(") - (token.text == ")"), 0)
    if own:
        yield Clause(own, tuple(openers), depth > 0)


def _is_in_a_name(mark: Token, before: list[Token], after: list[Token]) -> bool:
    """As in "Wearables, Home and Accessories", and in a list of names."""
    after = after[1:] if mark.text == "," and after[:1] and after[0].plays("and") else after
    if not (before and after and after[0].is_content and (before[-1].is_content or before[-1].roles == JOINT)):
        return False
    if any(token.stated for token in before):
        following = next((token for token in after if token.stated or token.plays(*_SEPARATES)), None)
        return mark.plays("and") and not (following and following.stated)
    if mark.text == "," and before[0].plays("share_of", "link"):
        return False
    first = next(at for at, token in enumerate(before) if token.is_content)
    if not all(token.is_content or token.plays("joint", "of") for token in before[first:]):
        return False
    if mark.text != ",":
        return mark.plays("and")
    rest = next((token for token in after[:LONGEST_NAME] if not token.is_content and token.text != ","), None)
    goes_on = bool(rest and rest.plays("and")) or any(token.text == "," for token in before[-2:])
    return goes_on and mark.text.isascii() and after[0].text.isascii()


def _one_number_each(clause: Clause) -> Iterator[Clause]:
    tokens = clause.tokens
    numbers = [at for at, token in enumerate(tokens) if token.stated]
    cuts = [0, *(_cut(tokens, first, second) for first, second in pairwise(numbers)), len(tokens)]
    for start, stop in pairwise(cuts):
        yield replace(
            clause,
            tokens=tokens[start:stop],
            openers=() if start else clause.openers,
            is_label=clause.is_label and stop == len(tokens),
        )


def _cut(tokens: list[Token], first: int, second: int) -> int:
    """Where the second number's words begin."""
    between = range(first + 1, second)

    def last(*roles: str) -> int | None:
        return next((at for at in reversed(between) if tokens[at].plays(*roles)), None)

    if between and tokens[first + 1].plays("higher", "lower") and not last("to", "from", "versus"):
        return first + 2  # "20 cents below the prior year's $15.11"
    cut = last("to", "from", "versus") or last("up", "down")
    if cut is None:
        # In "$94 billion of profit on revenue of $391 billion", and in "$94 billion in 2024 on $391 billion".
        links = [at for at in between if tokens[at].plays("link") and tokens[at + 1].kind != "time"]
        owns_words = bool(between) and (tokens[first + 1].plays("of", *CHANGE_NOUNS) or len(links) > 1)
        cut = (links[-1] if links else None) if owns_words else (links[0] if links else None)
    if cut is None:
        cut = next((at for at in between if not tokens[at].plays("per_share", "compares") or at + 1 == second), second)
    while cut - 1 > first and tokens[cut - 1].plays("up", "down", *HEDGES) and not tokens[cut - 1].plays(*CHANGE_NOUNS):
        cut -= 1
    return cut
