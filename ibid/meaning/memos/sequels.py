"""A number without a name of its own, read beside the numbers before it."""

import re
from dataclasses import replace

from ibid.meaning.memos.claims import NumericClaim
from ibid.meaning.memos.groups import Group
from ibid.meaning.memos.phrases import Phrase

OF_ANOTHER = "It is compared with another organisation."

_BETWEEN_ENDS = re.compile(r" ?(-|~|to|and|至|到) ?")


def beside(phrase: Phrase, group: Group) -> Phrase:
    """A signed percentage beside an amount is its change. Beside a rate of growth, one is another such rate."""
    last = group.phrases[-1]
    if phrase.role == "level" and last.role == "base" and phrase.clause.opens_with("or"):
        return replace(phrase, role="base", times=[], base_times=phrase.times)  # "against $2bn, or $1.40 a share"
    if not phrase.is_fraction or phrase.share_of is not None:
        return phrase
    if phrase.role == "base" and last.role == "change" and last.stated.unit == "%" and not _has_a_ratio(group):
        doubt = "It is a change in a rate of growth." if phrase.direction else phrase.doubt
        undated = None if phrase.base_times else "Its period is not stated."
        return replace(phrase, role="change", times=phrase.base_times, base_times=[], doubt=doubt or undated)
    follows_a_change = last.role == "change" and phrase.clause.opens_with("or", "and")
    if phrase.role == "level" and (follows_a_change or (phrase.stated.sign == "-" and not last.is_fraction)):
        return replace(phrase, role="change")
    return phrase


def start_from_the_last(group: Group, *, is_dated: bool) -> None:
    """The number before an arrow is the earlier one. If the one after it has a period, each has its own."""
    first = replace(group.phrases[-1], role="base")
    group.phrases[-1] = replace(first, times=[], base_times=first.times) if is_dated else first
    group.periods = () if is_dated else group.periods


def stands_apart(phrase: Phrase, group: Group, *, is_dated: bool) -> bool:
    """Whether it is the same thing at another time, or another organisation's."""
    if phrase.subjects and phrase.subjects != group.context.subjects:
        return True
    if not (phrase.times or is_dated) or phrase.role in ("to", "base") or phrase.per_share:
        return False
    is_change = phrase.role == "change"
    is_repeated = any((each.role == "change") == is_change and not each.per_share for each in group.phrases)
    return is_repeated and phrase.share_of in (None, group.phrases[0].share_of)


def on_its_own(phrase: Phrase, group: Group) -> Phrase:
    """Of one that stands apart. It is a share, or for one share, if the group's number of its kind was."""
    if phrase.role == "base":
        doubt = OF_ANOTHER if phrase.direction else phrase.doubt
        phrase = replace(phrase, role="level", times=phrase.base_times, base_times=[], doubt=doubt)
    like = next((each for each in reversed(group.phrases) if each.is_fraction == phrase.is_fraction), phrase)
    if phrase.share_of is None and not phrase.per_share and phrase.stated.scale == like.stated.scale:
        return replace(phrase, share_of=like.share_of, per_share=like.per_share)
    return phrase


def is_a_range(sentence: str, first: NumericClaim, second: NumericClaim) -> bool:
    """Of two neighbours. The dash of 4%-6% may have been read as the second one's minus."""
    gap = sentence[first.number[1] : second.number[0]] or sentence[second.number[0]]
    joint = _BETWEEN_ENDS.fullmatch(gap)
    if not joint or first.stated.unit != second.stated.unit:
        return False
    if joint[1] == "and":
        return all(getattr(first, part) == getattr(second, part) for part in ("measure", "when", "subject", "move"))
    if first.is_change and joint[1] not in "-~":  # "grew 5 to 6%", but "rose $8 billion to $391 billion"
        return first.stated.unit == "%" and first.stated.value < second.stated.value <= 2 * first.stated.value
    return joint[1] in "-~" or first.when == second.when


def _has_a_ratio(group: Group) -> bool:
    return any(each.is_fraction and each.role != "change" for each in group.phrases)
