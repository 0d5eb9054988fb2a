"""Listings. A parser without models cuts them at every indent, or takes indented prose for one."""

import re
from dataclasses import replace
from itertools import groupby

from ibid.ingest.drafts import Draft
from ibid.text import weight

MIN_LINES = 3
MAX_LINE_WEIGHT = 26
_CODE = re.compile(
    r"::=|[{}]|^\s*(?:def|class|import|return|typedef|#include) \w+ ?[(:;.<]|</\w+>|==|\w ?\(\w*\) ?[,;，；]$"
)
_STATEMENT = re.compile(r"^[\w\[\]<>.() -]+[;,；，]$", re.ASCII)
_PSEUDOCODE = re.compile(
    r"←|^(?:\d+: ?)?(?:end (?:for|if|while|function|procedure)$|(?:for|while) .* do$|(?:else )?if .* then$|else$)"
)


def looks_like_code(lines: list[str]) -> bool:
    signs = sum(bool(_CODE.search(line) or _PSEUDOCODE.search(line)) for line in lines)
    return signs > 0 and signs + sum(bool(_STATEMENT.match(line)) for line in lines) >= 0.5 * len(lines)


def has_code(lines: list[str]) -> bool:
    return any(map(_CODE.search, lines))


def with_listings(drafts: list[Draft]) -> list[Draft]:
    """Put the pieces of each listing together."""

    def is_piece(draft: Draft) -> bool:
        lines = [line.text for line in draft.lines]
        terse = all(weight(line) < MAX_LINE_WEIGHT and line[:1].isascii() for line in lines)
        return (
            draft.kind in ("text", "title", "code")
            and terse
            and any(_CODE.search(line) or _STATEMENT.match(line) for line in lines)
        )

    result: list[Draft] = []
    for pieces, group in groupby(drafts, is_piece):
        run = list(group)
        lines = [line for draft in run for line in draft.lines]
        listing = pieces and len(lines) >= MIN_LINES and looks_like_code([line.text for line in lines])
        result += [replace(run[0], kind="code", lines=lines)] if listing else run
    return result
