"""A document's line items as a release keeps them: small, and read without the document."""

from enum import IntEnum
from typing import NamedTuple

from ibid.document import Data, Period

ROUNDING_SLACK = 1.001  # of the coarser figure's last digit, which may have been cut off and not rounded


class Standing(IntEnum):
    """How sure it is that a table's figure is the whole organisation's. The best comes first."""

    STATEMENT = 0
    SUMMARY = 1  # key figures, or a broker's forecasts
    NOTE = 2  # another table, which agrees with the statements
    UNCHECKED = 3  # in a document that has no statements to check it by


class Figure(NamedTuple):
    period: int  # which of the ledger's
    amount: int | float
    step: float  # one unit in its last printed place, in base units
    currency: str | None
    of_parent: bool
    standing: Standing
    table: str
    row: int  # from 0
    column: int
    page: int | None
    label: str
    text: str
    doubt: str | None = None  # why it cannot be given
    warning: str | None = None
    note: str | None = None  # to which its row points
    unit: str | None = None  # of a row that is no item, unless it is money


class Words(NamedTuple):
    """Part of a block's text."""

    block: str
    start: int
    stop: int
    page: int | None
    text: str


class TargetPrice(NamedTuple):
    amount: int | float
    currency: str | None
    words: Words


class Opinion(Data):
    rating: str | None = None
    target_prices: list[TargetPrice] = []  # one for each currency in which the shares are listed


class Ledger(Data):
    periods: list[Period] = []
    figures: dict[str, list[Figure]] = {}  # by item; at most one for each period and scope
    opinion: Opinion | None = None


def agree(amount: float, step: float, other: float, other_step: float) -> bool:
    """Whether they can be one number, rounded differently."""
    slack = min(step, other_step) / 2 if step == other_step else max(step, other_step) * ROUNDING_SLACK
    return abs(amount - other) <= slack
