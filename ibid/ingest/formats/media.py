"""Whether a CSS media query holds on a desktop screen."""

import operator
import re

SCREEN = {"width": 1440, "height": 900}  # pixels; a laptop, wider than the last breakpoint of most pages
_PIXELS = {"px": 1, "em": 16, "rem": 16, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "": 1}
_KEYWORDS = {"orientation": "landscape", "hover": "hover", "pointer": "fine", "prefers-color-scheme": "light"}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_LENGTH = re.compile(rf"(\d*\.?\d+)({'|'.join(_PIXELS)})")


def holds_on_screen(queries: str) -> bool | None:
    """None where it depends on something else than the medium and its size."""
    return _any([_query(query.strip()) for query in queries.lower().split(",")])


def _query(query: str) -> bool | None:
    if negated := re.match(r"not\b", query):
        holds = _query(query[negated.end() :].strip())
        return None if holds is None else not holds
    alternatives = re.split(r"\bor\b", query.removeprefix("only "))
    return _any([_all([_term(term.strip()) for term in re.split(r"\band\b", part)]) for part in alternatives])


def _term(term: str) -> bool | None:
    if re.fullmatch(r"[\w-]*", term):
        return term in ("", "all", "screen")
    feature = "".join(term[1:-1].split()).replace("device-", "")
    name, colon, value = feature.partition(":")
    if name in _KEYWORDS and colon:
        return value == _KEYWORDS[name]
    if colon:  # min-width: 600px is width >= 600px
        bound, _, dimension = name.rpartition("-")
        feature = dimension + {"min": ">=", "max": "<="}.get(bound, "=") + value
    parts = re.split(r"([<>]=?|=)", feature)
    sizes = [size for part in parts[::2] if (size := _pixels(part)) is not None]
    if len(parts) == 1 or len(sizes) < len(parts[::2]):
        return None
    return all(_COMPARISONS[sign](a, b) for a, sign, b in zip(sizes, parts[1::2], sizes[1:], strict=False))


def _pixels(text: str) -> float | None:
    length = _LENGTH.fullmatch(text)
    return float(length[1]) * _PIXELS[length[2]] if length else SCREEN.get(text)


def _all(answers: list[bool | None]) -> bool | None:
    return False if False in answers else None if None in answers else True


def _any(answers: list[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False
