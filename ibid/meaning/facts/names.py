"""The spellings and short forms of a company's name."""

import re

import rjieba

from ibid.text import fold, has_han

LEGAL_FORM = (
    r"(?i:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|l\.?p|n\.?v|s\.?a|ag|se|holdings?|group)"
)
_LEGAL_ENDING = re.compile(rf"(?:[ ,&.]+(?:{LEGAL_FORM}|com))+[ .]*$", re.IGNORECASE)


def without_legal_form(name: str) -> str:
    if has_han(name):
        return re.sub(r"\(.*?\)|(?:控股|集团|股份|有限|责任|公司)+$", "", name)
    return re.sub(r"(?i)^the ", "", _LEGAL_ENDING.sub("", name)).strip()


def letters_of(text: str) -> str:
    return re.sub(r"[^\w&]+", "", text.casefold())


def name_key(name: str) -> str:
    """What the spellings of one name have in common: "ACME CO., LTD." and "The Acme Company" have "acme"."""
    return letters_of(without_legal_form(fold(name))) or fold(name)


def short_forms(name: str) -> set[str]:
    """A Chinese name is a place, a brand and a trade. People say its start, with or without the place."""
    core = without_legal_form(name)
    if not has_han(core):
        return {core} - {""}
    place, tag = rjieba.tag(core)[0]
    starts = [core, core[len(place) :].lstrip("省市")] if tag == "ns" else [core]
    return {
        start[:length]
        for start in starts
        for length in range(4 if start is not core or tag != "ns" else len(place) + 2, len(start) + 1)
    } | {core}
