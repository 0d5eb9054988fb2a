"""Is a quote, or a number, really there?"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from typing import Literal

from ibid.document import Block, Cell, Document, Place, Table, union
from ibid.errors import UsageError
from ibid.read.answers import Answer, Match, Verification
from ibid.text import fold, normalise, shorten, squeeze
from ibid.text.hidden import is_hidden_at
from ibid.text.numbers import amount
from ibid.text.quantities import MINUS, Quantity, quantities

MAX_MATCHES = 10
CONTEXT = 60  # characters on each side

Fit = Literal["found", "scaled"]


@dataclass(frozen=True, slots=True)
class _Spot:
    """Part of a block's text, or some cells of a row."""

    block: Block
    start: int = 0
    stop: int = 0
    table: Table | None = None
    row: int = 0
    columns: tuple[int, ...] = ()
    rest: "_Spot | None" = None  # where a quote runs on into the next block
    number: Quantity | None = None

    @property
    def cells(self) -> list[Cell]:
        return [self.table.rows[self.row][column] for column in self.columns] if self.table else []


def verify(
    about: Answer, document: Document, page: int | None, quote: str, row: str | None, column: str | None
) -> Verification:
    wanted = fold(normalise(quote)).strip("\"' ").removesuffix(".").removesuffix("。")
    if not wanted.strip("| "):  # nothing is found everywhere
        raise UsageError("A quote needs words or a number.")
    claim = _claim(wanted)
    numbers = list(_numbers(document)) if claim else []
    fitting: list[tuple[Fit, _Spot]] = (
        [(fit, replace(spot, number=printed)) for printed, spot in numbers if (fit := _fit(claim, printed, spot))]
        if claim
        else [("found", spot) for spot in _occurrences(document, wanted)]
    )
    is_at = _place_test(document, row, column)
    placed = [(fit, spot) for fit, spot in fitting if is_at(spot)]

    def answer(
        status: Literal["found", "scaled", "other_page", "not_found"],
        message: str,
        spots: list[_Spot],
        nearest: _Spot | None = None,
    ) -> Verification:
        matches = [_match(document, spot) for spot in spots[:MAX_MATCHES]]
        verified = status in ("found", "scaled")
        return Verification(
            **dict(about),
            verified=verified,
            status=status,
            message=message,
            matches=matches,
            nearest=nearest and _match(document, nearest),
        )

    if exact := [spot for fit, spot in placed if fit == "found" and _is_on(spot, page)]:
        return answer("found", "It is there." + _caveat(claim, exact[0]), exact)
    if rounded := [spot for _, spot in placed if _is_on(spot, page)]:
        return answer("scaled", "It matches after scaling or rounding." + _caveat(claim, rounded[0]), rounded)
    if misplaced := [spot for _, spot in fitting if _is_on(spot, page)]:
        expected = [spot for _, spot in numbers if _is_on(spot, page) and is_at(spot)]
        said = "It is on the page, but not in that row or column." + (
            f" There stands {expected[0].cells[0].text}." if len(expected) == 1 else ""
        )
        return answer("not_found", said, [], misplaced[0])
    if elsewhere := [spot for fit, spot in placed if fit == "found"] or [spot for _, spot in placed]:
        pages = ", ".join(map(str, sorted({spot.block.page or 0 for spot in elsewhere})[:MAX_MATCHES]))
        return answer("other_page", f"It is not on page {page}, but on {pages}.", elsewhere)
    here = [(printed, spot) for printed, spot in numbers if _is_on(spot, page)]
    nearest = _nearest_number(claim, here, is_at) if claim and here else _nearest_text(document, page, wanted)
    return answer(
        "not_found",
        "It is not in the document, with that sign, scale and currency." if claim else "It is not in the document.",
        [],
        nearest,
    )


def _claim(wanted: str) -> Quantity | None:
    """The number that the whole quote is."""
    text = wanted.removeprefix("+")
    claim, *span = next(iter(quantities(text)), (None,))
    # 5b and 4k are names, to be found as words.
    return claim if claim and span == [0, len(text)] and (claim.scale or text[-1] not in "bk") else None


def _fit(claim: Quantity, printed: Quantity, spot: _Spot) -> Fit | None:
    if any(a.unit == "%" and (b.scale or b.currency) for a, b in ((claim, printed), (printed, claim))):
        return None
    if claim.currency and (printed.unit or printed.currency not in (None, claim.currency)):
        return None
    value = abs(printed.value) if printed.sign in ("()", "down", "loss") and claim.value > 0 else printed.value
    if claim.value == value and (claim.scale is None or printed.scale in (None, claim.scale)):
        return "found"
    telling = len(claim.value.as_tuple().digits) >= 3  # two digits would match too much by chance
    if not (telling or spot.table or printed.currency or printed.unit) and printed.scale == 1:
        return None  # it may be a year or a code: 600123 is not 60万
    if claim.scale and printed.scale:
        # 581 million does round to 1 billion, but nobody would call that confirmed.
        tolerance = min(claim.step / 2, abs(claim.value) / 10) * claim.scale
        return "scaled" if abs(claim.value * claim.scale - value * printed.scale) <= tolerance and claim.value else None
    # A bare number may be the printed one rounded, or multiplied out.
    scales = (1, printed.scale or 1) if telling and claim.scale is None else ()
    return "scaled" if any(abs(claim.value - value * scale) <= claim.step / 2 for scale in scales) else None


def _caveat(claim: Quantity | None, spot: _Spot) -> str:
    if claim is None or (printed := spot.number) is None:
        return ""
    notes = {
        "It is printed in brackets, as a negative number.": spot.table and printed.value < 0 < claim.value,
        "It is printed in brackets, which in a sentence need not mean a minus.": not spot.table
        and printed.sign == "()",
        "The table's unit is not known, so the scale was not checked.": claim.scale and not printed.scale,
        "It is not marked as a percentage.": claim.unit == "%" != printed.unit,
        "No currency is stated with it, so that was not checked.": claim.currency and not printed.currency,
    }
    return "".join(f" {note}" for note, applies in notes.items() if applies)


def _rows(document: Document) -> Iterator[tuple[Block, Table, int]]:
    blocks = {block.id: block for block in document.blocks if block.table}
    return (
        (blocks[f.block], table, row)
        for table in document.tables
        for f in table.fragments
        for row in range(f.start, f.stop)
    )


def _numbers(document: Document) -> Iterator[tuple[Quantity, _Spot]]:
    for block, table, row in _rows(document):
        for column, cell in enumerate(table.rows[row]):
            spot = _Spot(block, table=table, row=row, columns=(column,))
            if cell.value is not None and (found := amount(cell.text)):
                yield (
                    Quantity(
                        found.value,
                        cell.scale,
                        (cell.currency,) if cell.currency else (),
                        "%" if cell.unit == "%" else None,
                        "()" if found.value < 0 and cell.text.rstrip("% ")[-1] in ")）" else None,
                    ),
                    spot,
                )
            elif any(map(str.isdigit, cell.text)):
                yield from ((printed, spot) for printed, _, _ in quantities(fold(cell.text)))
    for block in document.blocks:
        if not block.table and block.type != "furniture":
            ratio = len(block.text) / max(len(block.search), 1)  # folding rarely changes a text's length
            for printed, start, stop in quantities(block.search):
                # A sentence has no header to hold the unit: 300 there is neither 300 million nor 300%.
                stated = printed if printed.scale or printed.unit == "%" else replace(printed, scale=1)
                yield stated, _Spot(block, round(start * ratio), round(stop * ratio))


def _pattern(wanted: str) -> re.Pattern[str]:
    """Spacing, case and width aside. A quote that starts or ends in a number must have the whole number."""
    parts = re.findall(r"([\s|]*)([^\s|])", wanted)
    key = "".join(character for _, character in parts)

    def between(a: str, gap: str, b: str) -> str:
        if a.isdigit() and b.isdigit():  # 1 2 is not 12
            return r"[\s|]+" if gap else ""
        return r"\s*" if a == "-" and b.isdigit() and not gap else r"[\s|]*"  # a cell's dash is not the next one's sign

    starts = {r"\d": rf"(?<![\d^])(?<!\d[.,])(?<!{MINUS})", r"[$€£¥]\d": f"(?<!{MINUS})", "[a-z]": "(?<![a-z])"}
    ends = {r"\d$": r"(?![.,^]?\d)", r"\d[十百千万]$": "(?![万亿])", "[a-z]$": "(?![a-z])"}
    return re.compile(
        "".join(edge for kind, edge in starts.items() if re.match(kind, key))
        + "".join(re.escape(a) + between(a, gap, b) for (_, a), (gap, b) in pairwise(parts))
        + re.escape(key[-1])
        + "".join(edge for kind, edge in ends.items() if re.search(kind, key))
    )


def _occurrences(document: Document, wanted: str) -> Iterator[_Spot]:
    pattern = _pattern(wanted)
    for block, table, row in _rows(document):
        texts = [fold(cell.text) for cell in table.rows[row]]
        if found := pattern.search("|".join(texts)):
            first, last = (found.string.count("|", 0, end) for end in (found.start(), found.end()))
            yield _Spot(
                block, table=table, row=row, columns=tuple(range(min(first, len(texts) - 1), min(last + 1, len(texts))))
            )
    prose = [block for block in document.blocks if not block.table and block.type != "furniture" and block.search]
    continued = {block.continues: block for block in prose if block.continues}
    for block, following in zip(prose, [*prose[1:], None], strict=True):
        after = continued.get(block.id, following)
        ratio = len(block.text) / len(block.search)
        for found in pattern.finditer(f"{block.search} {after.search if after else ''}"):
            if found.start() < len(block.search):
                rest = (
                    _Spot(after, 0, found.end() - len(block.search))
                    if after and found.end() > len(block.search)
                    else None
                )
                yield _Spot(block, round(found.start() * ratio), round(found.end() * ratio), rest=rest)
    yield from (_Spot(b, 0, len(b.text)) for b in document.blocks if b.type == "furniture" and pattern.search(b.search))


def _is_on(spot: _Spot, page: int | None) -> bool:
    return page in (
        spot.block.page,
        (spot.rest and spot.rest.block.page) or spot.block.page,
        *(cell.rest.page for cell in spot.cells if cell.rest),
    )


def _label(table: Table, row: int) -> str:
    return (
        " ".join(
            cell.text for cell in table.rows[row][:3] if cell.text and cell.value is None and amount(cell.text) is None
        )
        or table.rows[row][0].text
    )


def _place_test(document: Document, row: str | None, column: str | None) -> Callable[[_Spot], bool]:
    """Whether a spot is in that row and column."""
    tables = {table.id: table for table in document.tables}

    @cache
    def allowed(name: str) -> tuple[set[int], set[int]]:
        table = tables[name]
        rows = [
            [cells[0].text, _label(table, index), f"{cells[0].group or ''} {cells[0].text}"] if row else []
            for index, cells in enumerate(table.rows)
        ]
        columns = [[title, *title.split(" / "), re.sub("年度?$", "", title)] for title in table.columns]
        return _chosen(row, rows), _chosen(column, columns)

    def is_at(spot: _Spot) -> bool:
        if not spot.table:
            return not row and not column
        rows, columns = allowed(spot.table.id)
        return spot.row in rows and not columns.isdisjoint(spot.columns)

    return is_at


def _chosen(wanted: str | None, names: list[list[str]]) -> set[int]:
    """A name that is there whole is meant, and not the longer ones that contain it."""
    key, parts = squeeze(wanted or "").strip(":"), [squeeze(part) for part in fold(wanted or "").split()]
    whole = {index for index, own in enumerate(names) if key and key in (squeeze(name).strip(":") for name in own)}
    return whole or {index for index, own in enumerate(names) if all(part in squeeze(" ".join(own)) for part in parts)}


def _nearest_number(claim: Quantity, here: list[tuple[Quantity, _Spot]], is_at: Callable[[_Spot], bool]) -> _Spot:
    def distance(item: tuple[Quantity, _Spot]) -> tuple[bool, object]:
        printed, spot = item
        pairs = [(claim.value, printed.value), (claim.value * (claim.scale or 1), printed.value * (printed.scale or 1))]
        return not is_at(spot), min(abs(abs(a) - abs(b)) / (abs(a) + abs(b) or 1) for a, b in pairs)

    return min(here, key=distance)[1]


def _nearest_text(document: Document, page: int | None, wanted: str) -> _Spot | None:
    pairs = set(pairwise(wanted))
    blocks = [block for block in document.blocks if block.page == page and block.text]
    block = max(blocks, key=lambda b: len(pairs & set(pairwise(b.search))), default=None)
    if not block:
        return None
    common = SequenceMatcher(None, block.text.lower()[:20_000], wanted, autojunk=False).find_longest_match()
    start = max(common.a - common.b, 0)
    return _Spot(block, start, start + len(wanted))


def _match(document: Document, spot: _Spot) -> Match:
    block, cells, table = spot.block, spot.cells, spot.table
    doubtful = any(cell.doubtful for cell in cells) if cells else block.doubtful
    warnings = ["OCR is unsure of some characters here. Check them on the page."] * doubtful
    locators = [part.locator for part in cells if part.locator] or [*filter(None, [block.locator])]
    warnings += [finding.message for finding in document.findings if is_hidden_at(finding, locators)]
    if not table:
        parts = [spot, *filter(None, [spot.rest])]
        return Match(
            text=" ".join(part.block.text[part.start : part.stop] for part in parts).strip(),
            context=block.text[max(spot.start - CONTEXT, 0) : spot.stop + CONTEXT],
            page=block.page,
            boxes=[place for part in parts for place in part.block.places(part.start, part.stop)],
            locator=block.locator,
            origin=block.origin,
            warnings=warnings,
        )
    cell, boxes = cells[-1], [cell.bbox for cell in cells if cell.bbox]
    return Match(
        text=" | ".join(cell.text for cell in cells),
        context=shorten(" | ".join(cell.text for cell in table.rows[spot.row]), 300),
        page=block.page,
        boxes=[Place(page=block.page, bbox=union(boxes)), *(c.rest for c in cells if c.rest)]
        if block.page and boxes
        else [],
        locator=cell.locator or block.locator,
        origin=cell.origin or "native",
        table=table.id,
        row=_label(table, spot.row),
        column=table.columns[spot.columns[-1]],
        warnings=warnings
        + [f.message for f in document.findings if f.bbox and f.bbox == cell.bbox and f.page == cell.page],
        **cell.model_dump(include={"group", "value", "unit", "scale", "currency"}),
    )
