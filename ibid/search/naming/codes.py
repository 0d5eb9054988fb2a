"""Part numbers and other codes that a question names and no document prints."""

import re

from ibid.meaning.facts.words import folded_in_place
from ibid.search.naming.lexicon import lexicon
from ibid.search.naming.printed import Shelf
from ibid.text.pointers import pointers_in

MAX_CODES = 12  # that are looked up for one text
# Letters after the last digit mostly tell a variant, which a document of the whole family need not print.
_CODE = re.compile(r"(?<![a-z0-9_./-])(?P<stem>(?P<letters>[a-z]{2,})\d{2,}(?:[a-z]+\d+)*)[a-z]*(?![a-z0-9_])")
_NUMBERING = re.compile(
    r"[fc]y|no|art(?:icle|ikel)?|item|sec(?:tion)?|clause|para(?:graph)?|chapter|step|week|mid"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|[eo]m?ber)?"
)


def unprinted_codes(text: str, shelf: Shelf) -> tuple[list[str], bool]:
    """Those codes as they are typed, and whether the text has no other."""
    found = [match for match in _CODE.finditer(folded_in_place(text)) if _is_code(match)][:MAX_CODES]
    lacking = [text[slice(*match.span())] for match in found if not _is_printed(match["stem"], shelf)]
    return list(dict.fromkeys(lacking)), len(lacking) == len(found)


def _is_code(match: re.Match[str]) -> bool:
    """USD100, top10 and fig12 only lack a space."""
    letters = match["letters"]
    return not (letters in lexicon().topics.english or _NUMBERING.fullmatch(letters) or pointers_in(match[0]))


def _is_printed(code: str, shelf: Shelf) -> bool:
    """However it is spaced, and also as the start of a longer one."""
    pieces = re.findall(r"[a-z]+|\d+", code)
    return len(shelf.holders(" ".join(pieces))) > 0 or bool(shelf.view.cards.titled(pieces, shelf.documents).any())
