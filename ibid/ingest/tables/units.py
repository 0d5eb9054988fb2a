"""The line that gives a table its unit, which is neither a title nor a row."""

from ibid.text.units import stated_in

MAX_LENGTH = 120  # characters
MAX_LEAD = 3  # characters before the unit, in a line without brackets


def is_unit_line(text: str) -> bool:
    """Whether a line says little more than the unit."""
    stated = stated_in(text) if len(text) < MAX_LENGTH else None
    return bool(stated and stated.leading and (text.lstrip()[:1] in "(（[" or stated.start <= MAX_LEAD))
