"""The organisation that a name means where its documents never print that name's script."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import rjieba
from numpy.typing import NDArray

from ibid.meaning.facts.names import without_legal_form
from ibid.meaning.facts.organisations import Organisation, Organisations
from ibid.meaning.facts.words import spelling
from ibid.models.interfaces import Embedder
from ibid.search.naming.lexicon import lexicon
from ibid.search.naming.printed import Shelf, Topic
from ibid.search.naming.sounds import likeness, syllables
from ibid.text import fold, has_han

# Chosen on the tuning half of benchmarks/names.toml. Sound and meaning each go up to 1.
SOUND_AND_MEANING, LEAST_SOUND, MEANING_ALONE = 0.8, 0.4, 0.75
SURE_SOUND = 0.85  # from which it does not matter that the embedder sees no likeness
LEAD = 0.1  # of the best over the next
MAX_COMPARED = 100  # organisations; among more, one sounds like any name
MIN_INITIALS = 3
_NOBODY = (
    "Acme",
    "Northwind",
    "Contoso",
    "Fabrikam",
    "Globex",
    "岚拓",
    "朗辰",
    "示例",
)  # as near to a name as any other


def in_another_script(name: str, organisations: Organisations) -> list[Organisation]:
    """Those that have no name in this one's script."""
    return organisations.without_chinese_name if has_han(name) else organisations.without_latin_name


def by_spelling(name: str, organisations: Organisations) -> list[Organisation]:
    """The Latin name is the pinyin of the Chinese one, or its initials."""
    pairs = ((one, other) for one in organisations.all for other in organisations.names_of(one))
    return list(
        dict.fromkeys(one for one, other in pairs if has_han(other) != has_han(name) and _is_pinyin(name, other))
    )


def by_gloss(name: str, shelf: Shelf) -> list[Organisation]:
    """A document prints one name in brackets after the other."""
    found = []
    for passage in shelf.passages([name], Topic()):
        own = passage.name.pattern
        for sentence in passage.sentences():
            for inside in re.findall(rf"(?:{own})(?:公司)? ?\(([^()]{{2,60}})\)", sentence):
                found += shelf.organisations.called(inside)
            for gloss in re.finditer(rf"\.? ?\((?:{own})\)", sentence):
                named = shelf.organisations.named_in(sentence[: gloss.start()])
                found += named[-1].organisations if named and named[-1].stop == gloss.start() else ()
    return [one for one in dict.fromkeys(found) if one in in_another_script(name, shelf.organisations)]


def by_sound_and_meaning(name: str, organisations: Organisations, embedder: Embedder) -> list[Organisation]:
    """A guess, which the answer must disclose."""
    others = in_another_script(name, organisations)
    if not 0 < len(others) <= MAX_COMPARED:
        return []
    fits = np.array([0, *(_fit(name, organisations.names_of(one), embedder) for one in others)])
    second, best = np.argsort(fits, kind="stable")[-2:]
    return [others[best - 1]] if fits[best] >= max(SOUND_AND_MEANING, fits[second] + LEAD) else []


def _fit(name: str, others: Sequence[str], embedder: Embedder) -> float:
    own, fits = _vector(embedder, name), [0.0]
    usual = np.median([own @ _vector(embedder, other) for other in _NOBODY if has_han(other) != has_han(name)])
    for other in {without_legal_form(other) or other for other in others}:
        chinese, latin = _by_script(name, other)
        meaning = float((own @ _vector(embedder, other) - usual) / max(1 - usual, 1e-6))
        sound = max(likeness(_brand(chinese), _latin_brand(latin)), likeness(chinese, latin))
        if _are_of_one_trade(chinese, latin) and (sound >= LEAST_SOUND or meaning >= MEANING_ALONE):
            fits.append(max(sound, LEAD) + (max(meaning, 0) if sound >= SURE_SOUND else meaning))
    return max(fits)


def _embedded(embedder: Embedder, name: str) -> NDArray[Any]:
    return embedder.embed([name], queries=True)[0]


_vector: Callable[..., NDArray[Any]] = lru_cache(maxsize=2048)(_embedded)


def _by_script(one: str, other: str) -> tuple[str, str]:
    return (fold(one), other) if has_han(one) else (fold(other), one)


def _is_pinyin(one: str, other: str) -> bool:
    chinese, latin = _by_script(one, other)
    core, typed = without_legal_form(chinese), without_legal_form(latin)
    initials = "".join(syllable[0] for syllable in syllables(core)).upper()
    if typed == initials:
        return len(typed) >= MIN_INITIALS
    forms = {core, _brand(core), _brand(_without_place(core)), _without_place(core)}
    spelled = {"".join(syllables(form)) for form in forms if len(form) > 1}
    return not spelled.isdisjoint({spelling(typed), spelling(_latin_brand(typed))}) and _are_of_one_trade(core, typed)


@lru_cache(maxsize=1 << 14)
def _without_place(name: str) -> str:
    word, tag = rjieba.tag(name)[0] if name else ("", "")
    return name.removeprefix(word).lstrip("省市") if tag == "ns" else name


def _brand(name: str) -> str:
    trade = lexicon().trades.pattern.search(name, 2)
    return name[: trade.start()] if trade else name


def _latin_brand(name: str) -> str:
    return " ".join(word for word in name.split() if word.lower() not in lexicon().trades.english)


def _are_of_one_trade(chinese: str, latin: str) -> bool:
    """A group's bank is not its insurer. A name that gives no trade may be either."""
    trades = lexicon().same_trades
    in_chinese = {english for english, word in trades if word in chinese}
    in_latin = {english for english, _ in trades if english in latin.lower().split()}
    return not (in_chinese and in_latin) or not in_chinese.isdisjoint(in_latin)
