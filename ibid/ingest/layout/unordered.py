"""Signs of a table, key or diagram that was read as running text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ibid.document import Box
from ibid.ingest.drafts import Draft
from ibid.ingest.layout.faults import CROWDED_ROW, SCRAP_WEIGHT
from ibid.ingest.layout.mending import WRITTEN
from ibid.ingest.layout.order import rows_of
from ibid.text import weight

MIN_CODED_ROWS = 8
MIN_CROWDED_ROWS = 4
MIN_KEY_ENTRIES = 10
MIN_BOXES_BESIDE = 2
_CODE = re.compile(r"[A-Z]{1,5}[- ]?\d{2,}[A-Z]?")
_KEY_ENTRY = re.compile(r"(?<![\w.])(\d{1,3}) [^\W\d][^.]*\.{4}")


def unordered(drafts: list[Draft]) -> Iterator[tuple[list[Box], str]]:
    """Each sign's places, and what is wrong there."""
    blocks = [draft for draft in drafts if draft.kind in WRITTEN]
    if cells := _cells(blocks):
        yield cells, "rows of short pieces look like a table that was not read as one"
    if entries := _shuffled_key(blocks):
        yield entries, "the numbered entries of a key are not read in their order"
    if boxes := _pictured_boxes(blocks):
        yield boxes, "texts stand side by side in a picture, as in a diagram"


def _cells(blocks: list[Draft]) -> list[Box]:
    """Row after row has a name and its code, or several blocks with a scrap among them."""
    rows = [row for row in rows_of(blocks) if len(row) > 1]
    coded = [row for row in rows if any(_CODE.fullmatch(draft.lines[0].text) for draft in row)]
    crowded = [row for row in rows if len(row) >= CROWDED_ROW and any(map(_is_scrap, row[1:-1]))]
    found = coded if len(coded) >= MIN_CODED_ROWS else crowded if len(crowded) >= MIN_CROWDED_ROWS else []
    return [draft.box for row in found for draft in row]


def _is_scrap(draft: Draft) -> bool:
    return sum(weight(line.text) for line in draft.lines) < SCRAP_WEIGHT


def _shuffled_key(blocks: list[Draft]) -> list[Box]:
    """Entries with leaders count down somewhere. A list that starts again has the same number twice."""
    lines = [line for draft in blocks for line in draft.lines if "...." in line.text]
    numbers = [int(number) for line in lines for number in _KEY_ENTRY.findall(line.text)]
    is_one_list = len(set(numbers)) == len(numbers) >= MIN_KEY_ENTRIES
    steps_back = any(1 < after < before for before, after in pairwise(numbers))
    return [line.box for line in lines] if is_one_list and steps_back else []


def _pictured_boxes(blocks: list[Draft]) -> list[Box]:
    """On a page of real text, the reading of a picture's words goes from side to side."""
    pictured = [draft.box for draft in blocks if draft.lines[0].confidence is not None]
    if len(pictured) == len(blocks):
        return []
    leftwards = [b for a, b in pairwise(pictured) if b[2] < a[0] and b[1] < a[3] and a[1] < b[3]]
    return pictured if len(leftwards) >= MIN_BOXES_BESIDE else []
