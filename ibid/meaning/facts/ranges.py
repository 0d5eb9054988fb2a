"""What a filter's value asks of a fact that has an order: a year, quarter, period, date or plain number."""

import re
from collections.abc import Callable
from decimal import Decimal

from ibid.errors import UsageError
from ibid.meaning.facts.given import date_in, period_in_words, quarter_in, year_in
from ibid.meaning.periods import mention_in, without_periods
from ibid.text import fold

Point = tuple[int | Decimal, ...]  # coarse to fine. A short one stands for all that start with it
Test = Callable[[str], bool]

_EXAMPLES = {
    "year": "2024, 2020..2023 or 2021..",
    "quarter": "3 or 1..3",
    "date": "2024-12-31, 2024-05 or 2024-01-01..2024-06-30",
}
_COMPARISON = re.compile(r"(>=|≥|<=|≤|>|<) ?(.+)")
_TO = re.compile(r" ?(?:\.\.|~|至|到| to |-) ?")


def _day(value: str) -> Point | None:
    if day := date_in(value):
        return day.year, day.month, day.day
    said = mention_in(value)
    if said.whole_month and len(said.dates) == 1 and not without_periods(value):
        return min(said.dates).year, min(said.dates).month
    return _year(value)


def _year(value: str) -> Point | None:
    return (year,) if (year := year_in(value)) else None


def _quarter(value: str) -> Point | None:
    return (quarter,) if (quarter := quarter_in(value)) else None


def _number(value: str) -> Point | None:
    return (Decimal(value),) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", value) else None


_POINTS = {"year": _year, "quarter": _quarter, "date": _day, "period": period_in_words}


def matcher_for(key: str, wanted: str) -> Test | None:
    """Whether a fact's value is what is wanted. None if only the same words are."""
    point, wanted = _POINTS.get(key, _number), fold(wanted)
    if key in _POINTS and (only := point(wanted)):
        # FY2024 is the year's own report, but a day lies in its month.
        return lambda value: (point(value) or ())[: len(only) if key == "date" else None] == only
    if not (bounds := _bounds(wanted, point, dash=key in _POINTS)):
        return None

    def is_within(value: str) -> bool:
        found = point(value)
        found = (*found, 4)[:2] if found and key == "period" else found  # a year ends with its fourth quarter
        return found is not None and all(_holds(found[: len(bound)], sign, bound) for sign, bound in bounds)

    return is_within


def check_value(key: str, wanted: str) -> None:
    if key in _EXAMPLES and not matcher_for(key, wanted):
        raise UsageError(
            f"{wanted!r} is not a {key} or a range of them. Write it as in {_EXAMPLES[key]}.",
            "bad-range",
            key=key,
            value=wanted,
        )


def _bounds(wanted: str, point: Callable[[str], Point | None], *, dash: bool) -> list[tuple[str, Point]]:
    """A `dash` may join the ends of a range, unless the fact may be any text."""
    if compared := _COMPARISON.fullmatch(wanted):
        return [(compared[1], bound)] if (bound := point(compared[2])) else []
    for joint in _TO.finditer(wanted):
        ends = [(sign, end) for sign, end in ((">=", wanted[: joint.start()]), ("<=", wanted[joint.end() :])) if end]
        bounds = [(sign, bound) for sign, end in ends if (bound := point(end))]
        if ends and len(bounds) == len(ends) and (".." in joint[0] or (dash and len(ends) == 2)):
            return bounds
    return []


def _holds(found: Point, sign: str, bound: Point) -> bool:
    if found == bound:
        return sign not in (">", "<")
    return (found > bound) == (sign in (">", ">=", "≥"))
