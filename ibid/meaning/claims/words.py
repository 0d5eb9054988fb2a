"""Where a quote's words stand. They must be whole there: not half a number, not negated, not struck out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from ibid.document import STRIKE
from ibid.meaning.claims.evidence import Evidence, Spot, spot_in, standing
from ibid.text import fold
from ibid.text.digits import Convention
from ibid.text.quantities import MINUS, quantities

_COMPARED = 20_000  # characters of a block, in the search for the nearest text
_AROUND = 80  # characters beside a quote, in which a number that it cuts begins or ends
_NEGATION = re.compile(
    r"(?:\b(?:non-? ?|(?:not|no|never|cannot) |un-)|n't |(?:[不未]|没有)[予能得会再]?|(?<![南除是])非|无法?)$"
)

Occurrence = tuple[Spot, str | None]  # and why it does not count, if it does not


def occurrences(evidence: Evidence, wanted: str) -> Iterator[Occurrence]:
    """Of a folded quote."""
    pattern = _pattern(wanted)
    yield from _in(evidence, pattern, standing)
    if any(STRIKE in block.text for block in evidence.document.blocks):
        in_full = _in(evidence, pattern, lambda text: fold(text).replace(STRIKE, "  "))
        yield from (
            (spot, "It is struck out.")
            for spot, _ in in_full
            if STRIKE in (spot.text if spot.table else spot.block.text)
        )


def nearest_text(evidence: Evidence, page: int | None, wanted: str) -> Spot | None:
    pairs = set(pairwise(wanted))

    def shared(text: str) -> int:
        return len(pairs.intersection(pairwise(text.lower())))

    rows = [replace(row, columns=tuple(range(len(row.table.columns)))) for row in evidence.rows if row.table]
    spots = [Spot(block, 0, len(block.text)) for block in evidence.prose] + rows
    best = max((spot for spot in spots if spot.is_on(page)), key=lambda spot: shared(spot.text), default=None)
    if not best or best.table:
        return best
    common = SequenceMatcher(None, best.text.lower()[:_COMPARED], wanted, autojunk=False).find_longest_match()
    start = max(common.a - common.b, 0)
    return Spot(best.block, start, start + len(wanted))


def _in(evidence: Evidence, pattern: re.Pattern[str], folded: Callable[[str], str]) -> Iterator[Occurrence]:
    for row in evidence.rows:
        texts = [folded(cell.text).replace("|", " ") for cell in (row.table.rows[row.row] if row.table else ())]
        for found in pattern.finditer("|".join(texts)):
            first, last = (found.string.count("|", 0, end) for end in found.span())
            yield replace(row, columns=tuple(range(first, last + 1))), _objection(found, evidence.convention)
    prose = evidence.prose
    texts_of = {block.id: folded(block.text) for block in prose}
    continued = {block.continues: block for block in prose if block.continues}
    for block, following in zip(prose, [*prose[1:], None][: len(prose)], strict=True):
        after, own = continued.get(block.id, following), texts_of[block.id]
        for found in pattern.finditer(f"{own} {texts_of[after.id] if after else ''}"):
            if found.start() < len(own):
                spot = spot_in(block, own, found.start(), min(found.end(), len(own)))
                if after and found.end() > len(own):
                    spot = replace(spot, rest=spot_in(after, texts_of[after.id], 0, found.end() - len(own) - 1))
                yield spot, _objection(found, evidence.convention)
    for block in evidence.document.blocks:
        if block.type == "furniture" and (in_margin := pattern.search(folded(block.text))):
            yield Spot(block, 0, len(block.text)), _objection(in_margin, evidence.convention)


def _objection(found: re.Match[str], convention: Convention) -> str | None:
    offset = max(found.start() - _AROUND, 0)
    text, start, stop = found.string[offset : found.end() + _AROUND], found.start() - offset, found.end() - offset
    if negation := _NEGATION.search(text, 0, start):
        return f"It is negated there: “{text[negation.start() : stop]}”."
    for whole, first, last in quantities(text, convention):
        if not (first < start < last or first < stop < last):
            continue
        for part, _, _ in quantities(text[max(first, start) : min(last, stop)], convention):
            is_negated = whole.sign == "-" and part.sign != "-"
            other_size = abs(part.value) != abs(whole.value) or (part.scale or 1) != (whole.scale or 1)
            if is_negated or other_size or (part.currencies and part.currency not in whole.currencies):
                return f"It has only a part of the number that stands there: “{text[first:last]}”."
    return None


def _pattern(wanted: str) -> re.Pattern[str]:
    """Spacing, case and width aside. A quote that starts or ends in a number must have the whole number."""
    parts = re.findall(r"([\s|]*)([^\s|])", wanted)
    key = "".join(character for _, character in parts)

    def between(a: str, gap: str, b: str) -> str:
        if a.isdigit() and b.isdigit():  # 1 2 is not 12
            return r"[\s|]+" if gap else ""
        return r"\s*" if a == "-" and b.isdigit() and not gap else r"[\s|]*"  # a cell's dash is not the next one's sign

    starts = {r"\d": rf"(?<![\d^])(?<!\d[.,])(?<!{MINUS})", r"[$€£¥]\d": f"(?<!{MINUS})", "[a-z]": "(?<![a-z])"}
    ends = {r"\d$": r"(?![.,^]?\d|[a-z]\b)", r"\d[十百千万]$": "(?![万亿])", "[a-z]$": "(?![a-z])"}
    return re.compile(
        "".join(edge for kind, edge in starts.items() if re.match(kind, key))
        + "".join(re.escape(a) + between(a, gap, b) for (_, a), (gap, b) in pairwise(parts))
        + re.escape(key[-1])
        + "".join(edge for kind, edge in ends.items() if re.search(kind, key))
    )
