"""Symbol, Wingdings and their kin draw other signs than their codes stand for: an m in Symbol is a μ."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mammoth.docx.dingbats import dingbats

from ibid.ingest.formats.gaps import Gap, Gaps

_TICKS = frozenset("☐☑☒✓✗")
_NO_BREAK_SPACE = "\u00a0"
PRIVATE_START = 0xF000  # Office also keeps the signs of any symbol font at their codes plus this
_PRIVATE = range(PRIVATE_START + 0x20, PRIVATE_START + 0x100)
# The exact counterparts of these signs are ones that few fonts have and nobody searches for.
_USUAL = {
    rare: usual
    for usual, rare_ones in {
        "☐": "🞎🞏□", "☑": "🗹", "☒": "🗷🗵⮽⌧", "✓": "🗸✔", "✗": "🗶🗴🗙", "←": "🡨🡸", "→": "🡪🡺", "↑": "🡩🡹", "↓": "🡫🡻",
    }.items()
    for rare in rare_ones
}  # fmt: skip


def _signs() -> dict[str, dict[str, str]]:
    fonts: dict[str, dict[str, str]] = {}
    for (font, code), point in dingbats.items():
        signs = fonts.setdefault(font.lower().replace(" ", ""), {})
        for typed in (chr(code), chr(PRIVATE_START + code), *bytes([code]).decode("cp1252", "ignore")):
            signs[typed] = _USUAL.get(chr(point), chr(point))
        signs.pop(_NO_BREAK_SPACE, None)  # Symbol has € at its code, but it is typed as a space
    return fonts


_SIGNS = _signs()


@lru_cache(maxsize=256)
def _signs_of(font: str | None) -> dict[str, str]:
    """What each character looks like in a font. Empty for an ordinary one."""
    # LibreOffice lists substitutes after a semicolon, and a file made from a PDF has the PostScript name.
    return _SIGNS.get(re.sub(r";.*| |-regular$|mt$", "", (font or "").lower()), {})


def as_drawn(text: str, gaps: Gaps, *, plain: str | None, accented: str | None, private: Sequence[str | None]) -> str:
    """The fonts are those for ASCII, for the rest of Windows-1252, and the candidates for the private-use area."""
    low, high = _signs_of(plain), _signs_of(accented)
    if not low and text.isascii():
        return text
    own = next(filter(None, map(_signs_of, private)), {})
    drawn = "".join((low if c.isascii() else own if ord(c) in _PRIVATE else high).get(c, c) for c in text)
    gaps[Gap.UNKNOWN_SYMBOL] += sum(ord(c) in _PRIVATE for c in drawn)
    return drawn


def in_font(text: str, font: str | None) -> str:
    """A text as it is drawn, where one font is named for all of it."""
    signs = _signs_of(font)
    return "".join(signs.get(character, character) for character in text) if signs else text


def tick_of(bullet: str, font: str | None) -> str:
    """A bullet that says yes or no, as it is drawn. Empty for any other."""
    sign = _signs_of(font).get(bullet, bullet)
    return sign if sign in _TICKS else ""
