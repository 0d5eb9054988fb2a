"""Whether "Note N" gives note N: python -m benchmarks.references BASE...

The truth is read from the PDF by pdftotext, with a rule that shares nothing with ibid's: under the heading of the
notes, the next short line that starts with the next number. A note is right if it starts with that line on that page,
and reaches the page of the next note or the one before it, without that note's heading.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise

from ibid import KnowledgeBase
from ibid.errors import IbidError
from ibid.text import squeeze

_HEADING = re.compile(
    r"(?i)notes to (the )?consolidated financial statements|.{1,3}、(合并)?财务报表(主要)?项目(注释|附注)"
)
MAX_CONTENTS_PAGES = 2


def printed_notes(path):
    """The page and the heading of each, from 1."""
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, text=True, check=True).stdout
    lines = [(page, " ".join(line.split())) for page, own in enumerate(text.split("\f"), 1) for line in own.split("\n")]
    lines = [(page, line) for page, line in lines if line]
    lines = [
        (page, f"{line} {after}" if re.fullmatch(r"NOTE \d+", line) else line)
        for (page, line), (_, after) in pairwise(lines)
    ]
    for at, (_, line) in enumerate(lines):
        if _HEADING.fullmatch(line.replace("、 ", "、")):
            notes = _numbered(lines[at + 1 :])
            if len(notes) > 3 and notes[-1][0] - notes[0][0] > MAX_CONTENTS_PAGES and notes[0][0] <= lines[at][0] + 1:
                return notes
    return []


def _numbered(lines):
    notes, word = [], "(?:NOTE |Note )?"
    for page, line in lines:
        if notes and line.lower().startswith("item 9."):
            break
        number = len(notes) + 1
        if re.fullmatch(
            rf"{word}{number}(?: ?[.:、–—-] ?| (?=[A-Z]{{2}}))(?:[A-Z]|\d?[一-鿿]|\d 年).{{1,130}}(?<![.。\d])", line
        ):
            notes.append((page, line))
            word = "(?:NOTE|Note) " if line.lower().startswith("note") else ""
    return notes


def table_text(base, document, passage):
    return " ".join(block.text for block in base.document(document).blocks if block.table == passage.blocks[-1].table)


def verdict(base, document, number, note, following):
    page, heading = note
    try:
        passage = base.read_section(document, f"Note {number}" if heading[-1].isascii() else f"附注{number}")
    except IbidError:
        return "unknown"
    text = squeeze(passage.text)
    own = squeeze(passage.section.title)
    starts = passage.pages[0] == page and (own.startswith(squeeze(heading)[:20]) or squeeze(heading).startswith(own))
    # A table is given once, so the pages that it runs on to are not listed.
    ends = not following or (passage.pages[-1] <= following[0] and "#" + squeeze(following[1]) not in text)
    blocks = base.document(document).blocks
    if passage.blocks[-1].table and following and squeeze(following[1]) in squeeze(table_text(base, document, passage)):
        return "right" if starts else "wrong"  # the parser put the next heading into that table
    last = next(index for index, block in enumerate(blocks) if block.id == passage.blocks[-1].id)
    after = next((block for block in blocks[last + 1 :] if block.type not in ("furniture", "table")), None)
    is_whole = not following or (after.page == following[0] and squeeze(after.text)[:3] == squeeze(following[1])[:3])
    return "right" if starts and ends and is_whole else "wrong"


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        with KnowledgeBase(folder) as base:
            for document in base.list_documents(where={"kind": "annual report"}).documents:
                notes = printed_notes(document.paths[0])
                pairs = enumerate(zip(notes, [*notes[1:], None], strict=False), 1)
                verdicts = {number: verdict(base, document.id, number, *pair) for number, pair in pairs}
                misses = {number: said for number, said in verdicts.items() if said != "right"}
                print(
                    json.dumps(
                        {"name": document.name, **Counter(verdicts.values()), "misses": misses}, ensure_ascii=False
                    )
                )
