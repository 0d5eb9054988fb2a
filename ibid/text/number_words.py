"""Scales, currencies and units by their names, from data/number_words.toml. Names are in lower case."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

_DATA = tomllib.loads(files("ibid").joinpath("data/number_words.toml").read_text("utf-8"))

SCALE_WORDS: dict[str, int] = {word: int(scale) for scale, words in _DATA["scales"].items() for word in words}
SCALE_LETTERS: dict[str, int] = _DATA["scale_letters"]
CURRENCIES: dict[str, tuple[str, ...]] = {
    **{name.lower(): (code,) for code, names in _DATA["currencies"].items() for name in [code, *names]},
    **{name: tuple(codes) for name, codes in _DATA["shared_currencies"].items()},
}
"""Each sign or name, with the currencies that it may mean, the usual one first."""
CURRENCY_SYMBOLS: list[str] = [
    name
    for names in [*_DATA["currencies"].values(), _DATA["shared_currencies"]]
    for name in names
    if not name[-1].isalpha() and name[-1] != "."
]
"""As printed: $, HK$, €."""
HUNDREDTHS: dict[str, tuple[str, ...]] = {
    name: CURRENCIES.get(whole, (*CURRENCIES["$"], "EUR")) for whole, names in _DATA["cents"].items() for name in names
}
"""Each name for cents, with the currencies of which they may be."""
UNITS: dict[str, str] = {name: unit for unit, names in _DATA["units"].items() for name in [unit, *names]}
SIGN_WORDS: dict[str, list[str]] = _DATA["signs"]
LANGUAGE_WORDS: dict[str, frozenset[str]] = {mark: frozenset(words) for mark, words in _DATA["languages"].items()}


def any_of(names: Iterable[str]) -> str:
    """A pattern for the longest of these names that is not part of a longer Latin word."""

    def whole(name: str) -> str:
        first, last = (re.match("[a-z]", character) for character in (name[0], name[-1]))
        # The look behind comes after the first letter, so that most places are refused at once.
        return re.escape(name[0]) + "(?<![a-z].)" * bool(first) + re.escape(name[1:]) + "(?![a-z])" * bool(last)

    return "|".join(map(whole, sorted(names, key=lambda name: (-len(name), name))))
