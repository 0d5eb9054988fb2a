"""The words of data/units.toml, with a base's own."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import Literal, get_args

from pydantic import field_validator

from ibid.document import Data
from ibid.text import fold
from ibid.text.labels import checked_patterns
from ibid.text.number_words import any_of
from ibid.text.units import Stated, stated_in

Kind = Literal[
    "label", "percent", "shares", "per_share", "price", "multiple", "rate", "duration", "count", "money", "things"
]  # fmt: skip
Timing = Literal["balance", "flow", "usually_balance", "like_balance", "like_flow"]


class UnitWords(Data):
    spellings: dict[str, str] = {}
    kinds: dict[Kind, list[str]] = {}
    share_columns: list[str] = []
    periods: dict[Timing, list[str]] = {}

    @field_validator("kinds", "periods")
    @classmethod
    def _compile(cls, lists: dict[str, list[str]]) -> dict[str, list[str]]:
        return {name: checked_patterns(patterns) for name, patterns in lists.items()}

    @field_validator("share_columns")
    @classmethod
    def _compile_list(cls, patterns: list[str]) -> list[str]:
        return checked_patterns(patterns)


class Words:
    """Ready for matching. A base's own words come before ibid's."""

    def __init__(self, own: UnitWords | None = None) -> None:
        parts = [*filter(None, [own]), _built_in()]
        self._spellings = {fold(word): meant for part in reversed(parts) for word, meant in part.spellings.items()}
        self._spelled = re.compile(any_of(self._spellings))
        self._kinds = [
            (kind, re.compile("|".join(part.kinds[kind])))
            for part in parts
            for kind in get_args(Kind)
            if part.kinds.get(kind)
        ]
        self._share_columns = re.compile("|".join(pattern for part in parts for pattern in part.share_columns))
        self._periods = {
            timing: re.compile("|".join(pattern for part in parts for pattern in part.periods.get(timing, [])))
            for timing in get_args(Timing)
        }

    def stated_in(self, text: str) -> Stated | None:
        respelled, changes = self._spelled.subn(lambda match: f"({self._spellings[match[0]]})", fold(text))
        return stated_in(re.sub(r"(?<=单位:) ?\(", "", respelled) if changes else text)

    def kind(self, folded: str) -> Kind | None:
        return next((kind for kind, pattern in self._kinds if pattern.search(folded)), None)

    def heads_shares(self, folded: str) -> bool:
        return bool(self._share_columns.search(folded))

    def says(self, timing: Timing, folded: str) -> bool:
        return bool(self._periods[timing].search(folded))


@lru_cache(1)
def _built_in() -> UnitWords:
    return UnitWords.model_validate(tomllib.loads(files("ibid").joinpath("data/units.toml").read_text("utf-8")))
