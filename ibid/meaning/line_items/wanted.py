"""What somebody means by an item: one of the known ones, a formula, or a row's label."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from ibid.errors import UsageError
from ibid.meaning.items import ItemNames
from ibid.meaning.line_items.formulas import FUNCTIONS, MAX_LENGTH, formula_of
from ibid.text import fold

_OPERATOR = re.compile(r"((?<!\de)[-+]|[*/(),])")
_QUOTED = re.compile(r"""("[^"]*"|(?<!\w)'[^']*')""")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_CODE = re.compile(rf"""\w_\w|["*]|\b(?:{"|".join(FUNCTIONS)})\(""")


@dataclass(frozen=True)
class Wanted:
    text: str  # as it was asked for
    kind: Literal["item", "formula", "label"]
    name: str  # the item's id, the formula over ids, or the label


def wanted_by(text: str, names: ItemNames) -> Wanted:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"An item's name or formula has at most {MAX_LENGTH} characters.")
    is_arithmetic = re.search(r" [-+*/] |^[-+*/]|[-+*/]$", text)
    if (item := names.meant(text)) and not (is_arithmetic and _over_ids(text, names)):
        return Wanted(text, "item", item)
    if formula := _over_ids(text, names):
        if not set(formula_of(formula).names) - {"days"}:
            raise UsageError(f"The formula {text!r} has no item.")
        return Wanted(text, "formula", formula)
    if _OPERATOR.search(text) and _CODE.search(text):
        unknown = next((part for part in _parts(text) if _in_formula(part, names) is None), text)
        raise UsageError(
            f"{unknown!r} in the formula {text!r} is no item. {similar(unknown, names)}Put a row's label in quotes."
        )
    return Wanted(text, "label", text)


def similar(name: str, names: ItemNames) -> str:
    close = get_close_matches(re.sub(r"\W+", "_", name.lower()), names.items, n=3, cutoff=0.8)
    return f"Did you mean {' or '.join(close)}? " if close else ""


def _over_ids(text: str, names: ItemNames) -> str | None:
    """If it is arithmetic, and all its words are items."""
    parts = [_in_formula(part, names) for part in _parts(text)]
    if len(parts) < 2 or None in parts:
        return None
    formula = "".join(
        f" {part} " if part in tuple("+-*/") else f"{part} " if part == "," else str(part) for part in parts
    )
    return formula.strip()


def _parts(text: str) -> list[str]:
    text = text.translate(str.maketrans("×÷−（），“”", '*/-(),""'))
    pieces = (
        piece
        for part in _QUOTED.split(text)
        for piece in ([part] if _QUOTED.fullmatch(part) else _OPERATOR.split(part))
    )
    return [piece.strip() for piece in pieces if piece.strip()]


def _in_formula(part: str, names: ItemNames) -> str | None:
    if _QUOTED.fullmatch(part):
        return names.meant(part[1:-1]) or repr(part[1:-1])
    if _OPERATOR.fullmatch(part) or _NUMBER.fullmatch(part) or fold(part) in (*FUNCTIONS, "days"):
        return fold(part)
    return names.meant(part)
