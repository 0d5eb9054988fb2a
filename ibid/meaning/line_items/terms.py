"""Figures and what is worked out from them. Arithmetic keeps the inputs, and refuses what has no meaning."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from ibid.document import Period
from ibid.meaning.items import Measure
from ibid.meaning.line_items.ledger import Figure

Sign = Literal["+", "-", "*", "/"]
Dimension = tuple[int, int]  # the powers of money and of shares

_DIMENSIONS: dict[Measure, Dimension] = {"money": (1, 0), "per share": (1, -1), "shares": (0, 1)}
_OPERATORS: dict[Sign, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


class UnknownError(Exception):
    """Why a number cannot be given."""


@dataclass(frozen=True, slots=True)
class Reported:
    item: str
    period: Period
    figure: Figure
    document: str  # its id
    others: tuple["Reported", ...] = ()  # what other documents say, where that differs


@dataclass(frozen=True, slots=True)
class Term:
    amount: Decimal
    calculation: str  # with {} for each input
    inputs: tuple[Reported, ...] = ()
    dimension: Dimension | None = None  # None for a plain number, which fits any
    formula: str | None = field(default=None, compare=False)  # in words that a reader knows
    is_compound: bool = False

    @classmethod
    def of(cls, reported: Reported, measure: Measure) -> "Term":
        return cls(Decimal(str(reported.figure.amount)), "{}", (reported,), _DIMENSIONS.get(measure, (0, 0)))

    @classmethod
    def constant(cls, value: float) -> "Term":
        return cls(Decimal(str(value)), str(value))

    @property
    def currency(self) -> str | None:
        of_inputs = next(filter(None, (one.figure.currency for one in self.inputs)), None)
        return of_inputs if self.dimension and self.dimension[0] == 1 else None

    @property
    def is_nothing(self) -> bool:
        return not self.amount and not self.inputs

    @property
    def measure(self) -> Measure | None:
        return next((measure for measure, own in _DIMENSIONS.items() if own == self.dimension), None)

    def combined(self, sign: Sign, other: "Term") -> "Term":
        if sign in "+-" and other.is_nothing:
            return self
        if sign == "+" and self.is_nothing:
            return other
        inputs = self.inputs + other.inputs
        if len(currencies := sorted({one.figure.currency for one in inputs if one.figure.currency})) > 1:
            raise UnknownError(f"Its inputs are in {' and '.join(currencies)}, which are never mixed.")
        if sign == "/" and not other.amount:
            raise UnknownError("It would divide by zero.")
        calculation = f"{self._enclosed()} {sign} {other._enclosed()}"
        amount = _OPERATORS[sign](self.amount, other.amount)
        return Term(amount, calculation, inputs, self._dimension_with(sign, other), is_compound=True)

    def absolute(self) -> "Term":
        return Term(abs(self.amount), f"abs({self.calculation})", self.inputs, self.dimension)

    def root(self, degree: int) -> "Term":
        amount = self.amount ** (Decimal(1) / degree)
        return Term(amount, f"{self._enclosed()} ^ (1 / {degree})", self.inputs, self.dimension, is_compound=True)

    def _enclosed(self) -> str:
        return f"({self.calculation})" if self.is_compound else self.calculation

    def _dimension_with(self, sign: Sign, other: "Term") -> Dimension | None:
        if sign in "+-":
            if self.dimension and other.dimension and self.dimension != other.dimension:
                raise UnknownError("It adds things of different kinds, such as money and a ratio.")
            return self.dimension or other.dimension
        (money, shares), (other_money, other_shares) = self.dimension or (0, 0), other.dimension or (0, 0)
        power = 1 if sign == "*" else -1
        return (
            (money + power * other_money, shares + power * other_shares) if self.dimension or other.dimension else None
        )
