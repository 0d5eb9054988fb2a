"""Arabic and Hebrew: from the order in which a line is printed, left to right, to that in which it is read.

This undoes the Unicode bidirectional algorithm for one level of nesting, which is what prose has.
"""

import re

RIGHT_TO_LEFT = ((0x0590, 0x065F), (0x066D, 0x06EF), (0x06FA, 0x08FF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC))
"""The letters and marks of those scripts, without their digits, which run from left to right."""
OPENING, CLOSING = "([{", ")]}"

_RTL = "".join(f"{chr(first)}-{chr(last)}" for first, last in RIGHT_TO_LEFT)
_RTL_WORD = re.compile(f"[{_RTL}]+")
_LATIN = rf"[^\W\d_{_RTL}]"  # or of any other script that runs from left to right
_LATIN_WORD = re.compile(f"{_LATIN}+")
_ARABIC = re.compile("[\u0621-\u064a]")
_BRACKETED = rf"\([^{_RTL}()]*\)"
_LATIN_PHRASE = rf"\d*{_LATIN}(?:(?:[^{_RTL}()]|{_BRACKETED})*(?:[^\W{_RTL}]|{_BRACKETED}))?(?:\+\+|[#%])?"
_NUMBER = r"[$€£₪]?\d+(?:[.,:/٫٬{joiners}]\d+)*[%٪]?"
# A hyphen holds two numbers together in Hebrew, and not in Arabic (rules W2 and W4 of the algorithm).
_FORWARD_IN_HEBREW = re.compile(f"({_LATIN_PHRASE}|{_NUMBER.format(joiners='-')})")
_FORWARD_IN_ARABIC = re.compile(f"({_LATIN_PHRASE}|{_NUMBER.format(joiners='')})")
_RTL_PHRASE = re.compile(rf"[{_RTL}](?:(?:(?!{_LATIN}).)*[{_RTL}])?")
_MIRRORED = str.maketrans(OPENING + CLOSING, CLOSING + OPENING)


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _RTL_WORD.search(text) is not None


def reads_right_to_left(text: str) -> bool:
    """Whether a line as a whole does, in either order of its characters."""
    if text.isascii() or not (words := _RTL_WORD.findall(text)):
        return False
    letters = [character for character in text if character.isalpha()]
    enclosed = bool(letters and _RTL_WORD.match(letters[0]) and _RTL_WORD.match(letters[-1]))
    return enclosed or len(words) >= len(_LATIN_WORD.findall(text))


def reordered(line: str) -> str:
    """A printed line in reading order. It also turns reading order into printed order."""
    if not has_right_to_left(line):
        return line
    if reads_right_to_left(line):
        return _backwards(line)
    return _RTL_PHRASE.sub(lambda phrase: _backwards(phrase[0]), line)


def _backwards(text: str) -> str:
    """Reversed, apart from the insides of numbers and Latin phrases."""
    parts = (_FORWARD_IN_ARABIC if _ARABIC.search(text) else _FORWARD_IN_HEBREW).split(text)
    parts[::2] = [part[::-1].translate(_MIRRORED) for part in parts[::2]]
    return "".join(reversed(parts))
