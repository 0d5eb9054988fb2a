"""The line items that a question names: what documents call them and their ingredients, and where they stand."""

import re
from dataclasses import dataclass

from ibid.meaning.items import Item, ItemNames

INGREDIENTS = 0.8  # what they weigh together, against an item that is named
SUMMARY = "key_figures"  # the label of where a report gives its main items and ratios first
MAX_ITEMS = 8  # of a question, with their ingredients


@dataclass(frozen=True)
class Sought:
    names: list[str]
    statements: list[str]
    weight: float


def items_in(text: str, known: ItemNames) -> list[Sought]:
    named = list(dict.fromkeys(mention.item for mention in known.mentioned(text)))
    found = {name: _sought(known.items[name], 1, in_statement=True) for name in named}
    for name in named:
        ingredients = _ingredients(name, known, {name})
        for ingredient in ingredients:
            weight, is_needed = INGREDIENTS / len(ingredients) ** 0.5, not known.items[name].statements
            found.setdefault(ingredient, _sought(known.items[ingredient], weight, in_statement=is_needed))
    return list(found.values())[:MAX_ITEMS]


def _sought(item: Item, weight: float, *, in_statement: bool) -> Sought:
    names = [*item.names, *(label for label in item.printed if "*" not in label)]
    is_reported = bool(item.statements or item.formula or item.printed)  # a target price is in no report's summary
    return Sought(names, [*item.statements[:1], SUMMARY] if in_statement and is_reported else [], weight)


def _ingredients(name: str, known: ItemNames, seen: set[str]) -> list[str]:
    """The items of its formula, and for a ratio of ratios theirs."""
    found: list[str] = []
    for part in re.findall(r"\w+", "".join(known.items[name].formula[:1])):
        if part in known.items and part not in seen:
            seen.add(part)
            found += [part] if known.items[part].statements else _ingredients(part, known, seen)
    return found
