"""What a spreadsheet's number format says besides how to round: that it shows thousands, or a unit."""

import re
from functools import lru_cache
from typing import NamedTuple

from ibid.document import Declared
from ibid.text.units import whole_unit

_LETTERS = {"K": 3, "k": 3, "M": 6, "MM": 6, "B": 9}  # a small m is as often metres
_CODES = re.compile(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].")
# Commas at the end divide by a thousand each. Chinese sheets get 万 and 亿 with a point that is only text: 0!.0,"万".
_DIGITS = re.compile(r'[#0?][#0?,]*?(?:\.[#0?]*|(?:[!\\]\.|"\.")(?P<shifted>[#0]+))?(?P<commas>,*)(?![#0?,.])')


class Format(NamedTuple):
    shift: int = 0  # the power of ten by which it divides the stored number
    declared: Declared | None = None


@lru_cache(maxsize=256)
def read_format(number_format: str) -> Format:
    pattern = _CODES.sub(lambda match: f'"{match[1]}"' if match[1] else "", number_format.split(";")[0])
    # What is quoted is text, whatever digits it has.
    blanked = re.sub(r'"[^"]*"', lambda match: match[0] if match[0] == '"."' else " " * len(match[0]), pattern)
    digits = None if "%" in pattern else max(_DIGITS.finditer(blanked), key=lambda match: len(match[0]), default=None)
    if not digits:
        return Format()
    shift = 3 * len(digits["commas"]) + len(digits["shifted"] or "")
    before, after = (
        re.sub(r'["\\!()]', "", part).strip() for part in (pattern[: digits.start()], pattern[digits.end() :])
    )
    unit = None if after == "m" and shift else whole_unit(f"{before} {after}".strip())
    if unit and (unit.scale > 1 or unit.measure):
        power: int | None = len(str(unit.scale)) - 1
    else:
        power = _LETTERS.get(after.upper() if shift else after)
    currency = unit.currencies[0] if unit and unit.currencies and not re.search("[$¥￥]", pattern) else None
    if power is None and not shift and not (currency and (before + after).isalpha()):
        return Format()
    name = after if power is not None else None
    return Format(shift, Declared(power=shift or None if power is None else power, unit=name, currency=currency))
