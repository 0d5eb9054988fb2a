"""What the name of a row, a column or a group says about the numbers that it stands before or over."""

import re
from functools import lru_cache
from typing import NamedTuple

from ibid.meaning.tables.lines import plain
from ibid.meaning.unit_words import Kind, Words
from ibid.text.number_words import CURRENCIES
from ibid.text.units import CENTS, Stated

# A figure in a label describes the row and is not what it counts: "Dividends ($1.02 per share)", "5.1% notes".
_FIGURES = re.compile(
    r"[$€£¥]? ?\d[\d.,]*(?: ?(?:million|billion|cents))?(?: (?:par|stated) value)?(?: (?:and|in) [$\d.,]+)*"
    r"(?: ?%| per [a-z ]{0,20}?share| (?:\w+ )?shares.*)|(?:no )?(?:par|stated) value.*"
    r"|\b(?:shares (?:authorized|issued|outstanding)|(?:authorized|issued|outstanding) shares) ?[-:,].*\d.*"
)
# Income that goes into a figure per share is not one itself.
_SERVES = re.compile(
    r"^(?:numerator|.*\b(?:income|earnings|loss)\b.* (?:used (?:in|for|to)|for (?:basic|diluted)))\b.*per "
)
_ASIDE = re.compile(r"\([^()]*\)|\bexcept .*")
_ENUMERATOR = re.compile(r"^(?:[一二三四五六七八九十\d]{1,2}[、.]|其中:|[加减]:) ?")
_PERCENT_ASIDE = re.compile(r"\((?:%|in percent|percent|as a (?:%|percent))")
_SCENARIO = re.compile(r"[-+−] ?\d+")  # under "Change in rates (basis points)", it is the heading that has that unit
_IN_CENTS = re.compile(r"\b(?:cents|pence)\b")
_PLUS_MINUS = re.compile(r"\(?\+/-\)?")  # the growth of the row above
_IN_BASIS_POINTS = re.compile(r"(?:basis p(?:oin)?ts?|bps?) ch(?:ange|g)\.?|ch(?:ange|g) in (?:basis points|bps?)")
CHANGE = re.compile(r"\b(?:change|chg|increase|decrease|growth|variance)\b|增减|变动[比幅率]|增[长幅速]")
_SAYS_NUMBER_OF = re.compile(r"\b(?:number|no\.) of\b|\bhead ?count\b|人数")
_EQUITY_AWARDS = re.compile(r"equity (?:awards|shares|options)")
# How the fields of a data file end: revenue_usd_m, margin_pct, "Revenue USD".
_CODES = "|".join(sorted({codes[0] for codes in CURRENCIES.values()}))
_UNIT_IN_FIELD = re.compile(
    rf"(?i:_((?:{_CODES})(?:_[a-z]+)?|pct|percent|thousands|millions|billions))$|(?<=[a-z]) ({_CODES})$"
)


class Name(NamedTuple):
    kind: Kind | None = None
    stated: Stated | None = None


def bare_name(text: str) -> str:
    """Folded, without its number and without what is in brackets."""
    return " ".join(_ASIDE.sub(" ", _ENUMERATOR.sub("", plain(text))).split())


def _in_brackets(ending: re.Match[str]) -> str:
    return f" ({(ending[1] or ending[2]).replace('pct', '%')})"


class Names:
    def __init__(self, words: Words) -> None:
        self._words = words
        self.of_row = lru_cache(1024)(self._read)
        self.of_column = lru_cache(1024)(self._of_column)

    def of_group(self, group: str) -> Name:
        """Of several, the innermost that says anything."""
        names = [self.of_row(name) for name in reversed(group.split(" / "))]
        return Name(
            next((name.kind for name in names if name.kind not in (None, "money", "label", "things")), None),
            next((name.stated for name in names if name.stated), None),
        )

    def of_corner(self, stub: str) -> Kind | None:
        """Over the labels, "Number of employees" says what every row counts."""
        kind = self.of_row(stub).kind
        return kind if kind in ("count", "shares") and _SAYS_NUMBER_OF.search(bare_name(stub)) else None

    def _read(self, text: str) -> Name:
        stated, folded = self._words.stated_in(text), plain(text)
        if _SERVES.match(folded):
            return Name("money", stated)
        if _PLUS_MINUS.fullmatch(folded):
            return Name("rate")
        folded = _FIGURES.sub(" ", folded)
        if _PERCENT_ASIDE.search(folded):
            return Name("percent", stated)
        asides = (self._words.kind(aside.strip("()")) for aside in _ASIDE.findall(folded) if "except" not in aside)
        kind = next((kind for kind in asides if kind in ("per_share", "shares")), self._words.kind(bare_name(folded)))
        if kind == "per_share" and (cents := _IN_CENTS.search(folded)):
            stated = stated if stated and stated.measure == CENTS else Stated(cents[0], measure=CENTS)
        elif kind == "per_share" and text.endswith("(p)"):
            stated = Stated("pence", measure=CENTS)
        return Name(kind, stated)

    def _of_column(self, name: str) -> Name:
        """The lowest heading that says anything. A heading may also have wrapped, and be read as two."""
        name = _UNIT_IN_FIELD.sub(_in_brackets, name).replace("_", " ")
        parts = name.split(" / ")
        if name.endswith("。") or (len(parts) > 1 and _SCENARIO.fullmatch(parts[-1])):
            return Name()
        if _IN_BASIS_POINTS.fullmatch(plain(parts[-1])):
            return Name(stated=Stated(parts[-1], measure="bp"))
        whole, lowest = self.of_row(" ".join(parts)), self.of_row(parts[-1])
        above = (self.of_row(part).kind for part in reversed(parts[:-1]))
        kind = lowest.kind or (whole.kind if whole.kind != "label" else None)
        kind = kind or next((kind for kind in above if kind not in (None, "label")), None)
        if kind is None and any(self._words.heads_shares(bare_name(part)) for part in parts):
            kind = "shares"
        if kind == "money" and _EQUITY_AWARDS.fullmatch(bare_name(parts[-1])):
            kind = "shares"
        return Name(kind, lowest.stated or self.of_row(name).stated or whole.stated)
