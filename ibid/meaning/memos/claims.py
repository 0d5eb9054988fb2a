"""What a text claims of one number, before any document is opened."""

from dataclasses import dataclass, field
from typing import Literal

from ibid.meaning.periods import Mention
from ibid.text.quantities import Quantity
from ibid.text.units import Stated

Shift = Literal["year_before", "quarter_before", "year_end_before", "unstated"]
Edition = Literal["first_reported", "restated"]
Hedge = Literal["about", "nearly", "more_than", "at_least", "less_than", "at_most"]


@dataclass(frozen=True, slots=True)
class Subject:
    """An organisation, a standard or a product, with the documents that are about it."""

    name: str
    documents: frozenset[str]


@dataclass(frozen=True, slots=True)
class When:
    said: Mention = field(default_factory=Mention)
    shift: Shift | None = None  # it is the period that lies so far before the one said


@dataclass(frozen=True, slots=True)
class Move:
    """From one period to another."""

    since: When
    until: When
    direction: int = 0  # 1 or -1, where words give it
    judging: bool = False  # the word is one like "improved"
    compounded: bool = False


@dataclass(frozen=True, slots=True)
class Core:
    """A name without the words that cannot narrow it."""

    name: str
    passed_over: str
    may_be_a_deal: bool  # the number may be what was done with the item: "repaid debt of", and not "debt hung at"


@dataclass(frozen=True, slots=True)
class Measure:
    """What a number measures, in the text's words."""

    name: str = ""
    implied: str = ""  # an item named before, which "and Europe $41 billion" leaves out
    share_of: str | None = None  # what it is a share of; empty where that is not said
    per_share: str = ""  # the words that say so, such as "per diluted share"
    core: Core | None = None


@dataclass(frozen=True, slots=True)
class Topic:
    """Words near a claim that may name a part of the organisation, such as a segment."""

    words: str
    hold: Literal["may", "binds", "must"]  # the claim may be about it; is, if it is a part; or is, whatever it is
    is_carried: bool = False  # from a heading or an earlier number, and not said of this one


@dataclass(frozen=True, slots=True)
class OtherName:
    """Words since the subject was last named that may be somebody else's name."""

    words: str
    owns: bool  # figures are given as its own
    is_surely_one: bool = False  # even if the dictionary has the word, as it has Target and Shell
    lasts: bool = True  # beyond its paragraph; not where it is as likely a word for what was measured


@dataclass(frozen=True, slots=True)
class NumericClaim:
    span: tuple[int, int]  # its part of the sentence, or its cell. No two overlap
    number: tuple[int, int]
    stated: Quantity
    measure: Measure
    subject: Subject | None = None
    when: When = When()
    is_dated: bool = False  # by its own sentence
    move: Move | None = None
    is_change: bool = False  # the number is the size of the move, and not a level
    hedge: Hedge | None = None
    beside: tuple[str, ...] = ()  # the currencies of the amount that it is a change of
    unit: Stated | None = None  # of its table or list, for a number that states none
    publisher: str | None = None
    is_forecast: bool = False
    scope: Literal["parent", "consolidated"] | None = None
    edition: Edition | None = None
    topics: tuple[Topic, ...] = ()
    other_names: tuple[OtherName, ...] = ()
    other_periods: tuple[Mention, ...] = ()  # which the text may mean instead, where the period is inherited
    guess: str | None = None  # why the reading is too unsure to contradict
    doubt: str | None = None  # why it cannot be checked at all
