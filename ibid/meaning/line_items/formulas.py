"""Formulas over line items. simpleeval reads one once, into a function of a book and a period."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Any, Protocol

from simpleeval import InvalidExpression, NameNotDefined, SimpleEval

from ibid.errors import UsageError
from ibid.meaning.line_items.terms import Sign, Term, UnknownError
from ibid.meaning.line_items.timeline import Span

MAX_LENGTH = 500  # characters
MAX_YEARS = 30
MAX_INPUTS = 200
DAYS_IN_A_YEAR = 365

_SIGNS: dict[type[ast.operator], Sign] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_NODES = (ast.Expr, ast.BinOp, ast.UnaryOp, ast.Name, ast.Constant, ast.Call)


class Source(Protocol):
    """Where a formula's inputs come from. A name in quotes is a row's label."""

    def term(self, name: str, span: Span) -> Term: ...

    def lacks(self, name: str, span: Span) -> bool:
        """Whether the statement for that period is there, and has no such row."""


@dataclass(frozen=True)
class Formula:
    at: Callable[[Source, Span], Term]
    names: tuple[str, ...] = ()
    size: int = 1  # how many figures it looks up

    def __post_init__(self) -> None:
        if self.size > MAX_INPUTS:
            raise ValueError(f"it has more than {MAX_INPUTS} inputs")


@lru_cache(maxsize=1024)
def formula_of(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"A formula has at most {MAX_LENGTH} characters.")
    operators: dict[Any, Any] = {node: _operator(sign) for node, sign in _SIGNS.items()}
    operators |= {ast.USub: lambda one: _operator("*")(-1, one), ast.UAdd: _as_formula}
    reader = SimpleEval(operators=operators, functions=FUNCTIONS, names=lambda node: _named(node.id))
    reader.nodes = {node: reader.nodes[node] for node in _NODES}
    try:
        return _as_formula(reader.eval(text, previously_parsed=ast.parse(text.strip(), mode="eval").body))
    except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else str(error).removeprefix("Sorry, ").rstrip(".")
        raise UsageError(
            f"The formula {text!r} cannot be read: {cause}. It may have items' ids, labels in quotes, numbers, "
            f"+ - * /, days, and the functions {', '.join(FUNCTIONS)}."
        ) from None


def value_of(expression: str, amounts: Mapping[str, float]) -> float | None:
    """Of a check or of plain arithmetic. None where it cannot be worked out from these amounts."""
    try:
        return SimpleEval(functions={"abs": abs}, names=amounts).eval(expression, _parsed(expression))
    except (NameNotDefined, ZeroDivisionError):
        return None


_parsed = lru_cache(maxsize=256)(SimpleEval.parse)


def _named(name: str) -> Formula:
    if name == "days":
        return Formula(lambda _, span: Term.constant(DAYS_IN_A_YEAR * _length(span) / 12), ("days",))
    return Formula(lambda source, span: source.term(name, span), (name,))


def _as_formula(part: object) -> Formula:
    if isinstance(part, Formula):
        return part
    if isinstance(part, str):
        return _named(part)
    if isinstance(part, bool) or not isinstance(part, int | float) or not abs(part) < 1e18:
        raise TypeError(f"{part!r} is not a number that it can have")
    return Formula(lambda _, __: Term.constant(part), size=0)


def _operator(sign: Sign) -> Callable[[object, object], Formula]:
    def combine(first: object, second: object) -> Formula:
        left, right = _as_formula(first), _as_formula(second)
        return Formula(
            lambda source, span: left.at(source, span).combined(sign, right.at(source, span)),
            left.names + right.names,
            left.size + right.size,
        )

    return combine


def _changed(part: object, change: Callable[[Term], Term]) -> Formula:
    inner = _as_formula(part)
    return replace(inner, at=lambda source, span: change(inner.at(source, span)))


def _length(span: Span) -> int:
    if not span.months:
        raise UnknownError("It needs a period, and not a date.")
    return span.months


def _years(count: object) -> int:
    if not isinstance(count, int) or not 1 <= count <= MAX_YEARS:
        raise ValueError(f"a number of years is 1 to {MAX_YEARS}")
    return count


def _prior(part: object, years: object = 1) -> Formula:
    inner, months = _as_formula(part), 12 * _years(years)
    return replace(inner, at=lambda source, span: inner.at(source, span.earlier(months)))


def _previous(part: object) -> Formula:
    inner = _as_formula(part)
    return Formula(
        lambda source, span: inner.at(source, span.earlier(_length(span))), (*inner.names, "days"), inner.size
    )


def _average(part: object) -> Formula:
    return _operator("/")(_operator("+")(part, _previous(part)), 2)


def _mean(part: object, years: object) -> Formula:
    earlier = (_prior(part, back) for back in range(1, _years(years)))
    return _operator("/")(reduce(_operator("+"), earlier, _as_formula(part)), years)


def _positive(term: Term) -> Term:
    if term.amount <= 0:
        raise UnknownError("A rate of growth from or to a figure that is not positive has no meaning.")
    return term


def _growth(part: object) -> Formula:
    return _operator("-")(_operator("/")(part, _changed(_prior(part), _positive)), 1)


def _cagr(part: object, years: object) -> Formula:
    multiple = _operator("/")(_changed(part, _positive), _changed(_prior(part, years), _positive))
    return _operator("-")(_changed(multiple, operator.methodcaller("root", years)), 1)


def _optional(part: object) -> Formula:
    inner = _as_formula(part)
    if len(inner.names) != 1:
        raise ValueError("optional takes one item")
    return replace(
        inner,
        at=lambda source, span: Term.constant(0) if source.lacks(inner.names[0], span) else inner.at(source, span),
    )


FUNCTIONS: dict[str, Callable[..., Formula]] = {
    "prior": _prior,
    "previous": _previous,
    "opening": _previous,
    "average": _average,
    "mean": _mean,
    "change": lambda part: _operator("-")(part, _prior(part)),
    "growth": _growth,
    "cagr": _cagr,
    "abs": lambda part: _changed(part, Term.absolute),
    "optional": _optional,
}
