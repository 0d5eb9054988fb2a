"""A document's text as it is read, whatever the page breaks."""

import re
from collections.abc import Iterable

from ibid.document import Block

_HYPHEN_IN_A_WORD = re.compile(r"(?<=[^\W\d_])[-‐]\s*$")


def in_reading_order(blocks: Iterable[Block]) -> list[Block]:
    """Without headers and footers. What finishes a paragraph comes before the footnotes that interrupt it."""
    runs: list[list[Block]] = []
    run_of: dict[str | None, list[Block]] = {}
    for block in blocks:
        if block.type == "furniture":
            continue
        if block.table or block.continues not in run_of:
            runs.append([])
            run_of[block.id] = runs[-1]
        else:
            run_of[block.id] = run_of[block.continues]
        run_of[block.id].append(block)
    return [block for run in runs for block in run]


def hyphens_at_line_ends(block: Block) -> list[int]:
    """Where in its text they stand. Each may be the typesetter's or the word's own."""
    text = block.text
    ends = [end for end, _ in block.lines or ()] + [match.start() for match in re.finditer("\n", text)] + [len(text)]
    found = (_HYPHEN_IN_A_WORD.search(text, max(end - 2, 0), end) for end in ends)
    return sorted({match.start() for match in found if match})
