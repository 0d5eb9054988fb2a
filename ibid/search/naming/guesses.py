"""Words that may be an organisation's name, by their own look and their place in the sentence."""

import re
from dataclasses import dataclass
from enum import IntEnum

from ibid.meaning.facts.names import without_legal_form
from ibid.text import fold, has_han

MIN_PLAIN_NAME = 4  # Chinese characters
KNOWN = "§"  # stands in a text for each character of a name that is known
TIME = "¤"  # and this for each character of a period
JOINT = re.compile(r"(?i)(?:['’]s)? ?(?:,|,? ?and|,? ?or|vs\.?|versus|[/、和与跟及]) ?")  # between two names


class Shape(IntEnum):
    WORDS = 0  # ordinary ones, as "fresh market" and "export sales" both are
    NAME = 1  # of somebody or something
    COMPANY = 2  # it ends with a trade
    LEGAL = 3  # or with a legal form


class Role(IntEnum):
    NONE = 0  # "sales to X"
    SLOT = 1  # where a company would stand: "X revenue", "revenue for X"
    OWNER = 2  # "X's revenue", "did X report"
    COMPARED = 3  # "than X", "Y and X"
    SOURCE = 4  # "X's note on Y"


class Asks(IntEnum):
    """How surely a text is about an organisation, by its other words."""

    ANYTHING = 0
    AFFAIRS = 1
    FIGURES = 2


@dataclass(frozen=True)
class Guess:
    start: int
    stop: int
    shape: Shape
    role: Role
    words: tuple[str, ...] = ()
    proper: tuple[str, ...] = ()  # those that are no ordinary ones
    is_possessive: bool = False

    def core_in(self, text: str) -> str:
        """Folded, and without its legal form, unless that leaves an ordinary Chinese word, as of 电气股份."""
        name = fold(text[self.start : self.stop])
        core = without_legal_form(name)
        return core if core and (self.proper or not has_han(core) or len(core) >= MIN_PLAIN_NAME) else name
