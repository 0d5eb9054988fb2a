"""The three texts: raw as extracted, normalised to be shown and quoted, folded to be matched."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from opencc import OpenCC

from ibid.text.numbers import repair_in_prose

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
WIDE = HAN + "\u2e80-\u2fdf\u3000-\u30ff\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
"""Characters that are set without spaces between them."""

SUPERSCRIPTS = dict(
    zip("0123456789+-−=(),abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾˒ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True)
)
SUBSCRIPTS = dict(zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
RAISED = "".join(SUPERSCRIPTS.values())

_HAN = re.compile(f"[{HAN}]")
_WIDE = re.compile(f"[{WIDE}]")
_RAISED_RUN = re.compile(f"[{RAISED}]+")
_LOWERED_RUN = re.compile(f"[{''.join(SUBSCRIPTS.values())}]+")
# Full-width letters and digits, ligatures and radicals are other codes for the same writing. Punctuation is not.
_VARIANTS = re.compile("[０-９Ａ-Ｚａ-ｚ％／＿＄＠\ufb00-\ufb06\u2f00-\u2fd5]|(?<=[0-9０-９])[．](?=[0-9０-９])")
_UNPRINTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_SPACES = re.compile(r"[^\S\n]+")
# Symbol fonts keep their signs in the private-use area, where no other font can show them.
_DINGBATS = str.maketrans({
    "\uf052": "☑", "\uf0fe": "☑", "\uf0fd": "☒", "\uf0a3": "☐", "\uf0a8": "☐",
    "\uf06f": "☐", "\uf0fc": "✓", "\uf020": " "
})  # fmt: skip
_BULLET = re.compile("^[\ue000-\uf8ff]", re.MULTILINE)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣", "-") | dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"'))


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def is_wide(character: str) -> bool:
    return _WIDE.match(character) is not None


def printable(text: str) -> str:
    """Without NUL and the other characters that neither PostgreSQL nor a terminal takes as text."""
    return _UNPRINTED.sub("", text)


def normalise(raw: str) -> str:
    text = _VARIANTS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), unicodedata.normalize("NFC", raw))
    text = _SPACES.sub(" ", printable(text).translate(_DINGBATS)).strip()
    return repair_in_prose(_BULLET.sub("•", text))


def fold(text: str) -> str:
    """One spelling for each case, width, dash and Chinese script. 2⁶⁴ folds to 2^64, never to 264."""
    if not text.isascii():
        text = _LOWERED_RUN.sub(r"_\g<0>", _RAISED_RUN.sub(r"^\g<0>", text))
        text = unicodedata.normalize("NFKC", text.replace("™", " ™")).translate(_DASHES)
        if has_han(text):
            text = _simplifier().convert(printable(text))
    return " ".join(printable(text).casefold().split())


def squeeze(text: str) -> str:
    """Folded and without spaces: for asking whether two texts say the same."""
    return fold(text).replace(" ", "")


def as_script(text: str, *, raised: bool) -> str:
    """Write a superscript or subscript so that it cannot be read as part of what it follows."""
    letters = SUPERSCRIPTS if raised else SUBSCRIPTS
    plain = unicodedata.normalize("NFKC", text)
    if not any(c.isalnum() for c in text) or text in ("st", "nd", "rd", "th", "™"):
        return text
    if all(c in letters for c in plain):
        return "".join(letters[c] for c in plain)
    return ("^" if raised else "_") + (text if len(text) == 1 else f"{{{text}}}")


def line_joint(before: str, after: str) -> str:
    """What stands between two lines of one paragraph."""
    if not before or not after or is_wide(before[-1]) or is_wide(after[0]):
        return ""
    return "" if len(before) > 1 and before[-1] in "-/_" and before[-2].isalnum() else " "


def join_lines(lines: Iterable[str]) -> str:
    text = ""
    for line in lines:
        text += line_joint(text, line) + line
    return text


def weight(text: str) -> float:
    """About how many tokens a multilingual model makes of the text."""
    wide = len(text) - len(_WIDE.sub("", text))
    return 0.7 * wide + 0.28 * (len(text) - wide)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
