"""A claim, and what became of it."""

from dataclasses import dataclass, field
from typing import Literal

from ibid.meaning.claims.evidence import Spot
from ibid.text import shorten

MAX_LISTED = 10  # pages or figures in a message
MAX_SHOWN = 80  # characters of a label or a text in a message

Verdict = Literal["confirmed", "contradicted", "cannot_tell"]
Status = Literal["found", "scaled", "other_page", "not_found"]


@dataclass(frozen=True, slots=True)
class Claim:
    quote: str  # words, or one number
    page: int | None = None
    row: str | None = None
    column: str | None = None  # a heading, a period, or both


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    status: Status
    message: str
    matches: list[Spot] = field(default_factory=list)
    nearest: Spot | None = None


def contradicted(message: str, there: Spot) -> Judgement:
    return Judgement("contradicted", "not_found", message, nearest=there)


def cannot_tell(why: str, nearest: Spot | None) -> Judgement:
    return Judgement("cannot_tell", "not_found", why, nearest=nearest)


def on_other_pages(page: int | None, spots: list[Spot]) -> Judgement:
    pages = ", ".join(map(str, sorted({spot.block.page or 0 for spot in spots})[:MAX_LISTED]))
    return Judgement("cannot_tell", "other_page", f"It is not on page {page}, but on {pages}.", spots)


def described(spot: Spot) -> str:
    """As printed, with what its table adds: "$ 12,486 (in millions, USD, FY2024)"."""
    cell = spot.cells[0] if len(spot.columns) == 1 else None
    added = [cell.unit, cell.currency, cell.period.label if cell.period else None] if cell else []
    details = ", ".join(detail for detail in added if detail and detail not in spot.text)
    return shorten(spot.text, MAX_SHOWN) + (f" ({details})" if details else "")
