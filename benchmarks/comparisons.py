"""How exact, short and quick compare_sections is: python -m benchmarks.comparisons BASE

Each long document is compared with a second edition that is made from it: paragraphs are split and merged, clauses are
renumbered, and seeded edits are made. All the edits must show, and nothing else. Then each company's risk factors are
compared with those of its report before.
"""

import json
import random
import re
import sys
import time
from collections import Counter, defaultdict
from itertools import pairwise

from ibid import KnowledgeBase
from ibid.read.comparing.changes import Differences
from ibid.read.comparing.units import paragraphs_of

EDITED, SPLIT, MERGED = 0.05, 0.2, 0.2  # of the paragraphs
MIN_PARAGRAPH = 60  # characters
EDITS = [
    (r"(?<=.{12})(?<=[ $，为])(?<!Section )\d(?=[\d,.]*[ %元万])", lambda digit: str((int(digit[0]) + 1) % 10)),
    (r"\b(?:shall|will|may)\b(?= )", lambda _: "should"),
    (r"(?<=[a-z] )(?:is|are|was)\b(?= )", lambda verb: f"{verb[0]} not"),
    (r"(?<=.{4})[应是]", lambda word: f"不{word[0]}"),
]
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}\.) (?=[A-Z][a-z])|(?<=。)(?=[一-鿿]{4})")


def second_edition(document, chance):
    """With the ids of the blocks that were edited."""
    blocks, edited, may_merge = [], set(), False
    for block in document.blocks:
        text, is_prose = (
            block.text,
            block.type == "text" and len(block.text) >= MIN_PARAGRAPH and "\n" not in block.text,
        )
        if block.type == "heading":
            text = re.sub(r"^\d(?=\.\d\d? ?[^\d.])|(?<=^Note )\d+(?=\.)", lambda number: str(int(number[0]) + 1), text)
        if is_prose and chance.random() < EDITED:
            for pattern, edit in chance.sample(EDITS, len(EDITS)):
                if (text := re.sub(pattern, edit, block.text, count=1)) != block.text:
                    edited.add(block.id)
                    break
        cut = _SENTENCE_END.search(text) if is_prose and chance.random() < SPLIT else None
        if cut:
            halves = text[: cut.start()], text[cut.end() :]
            blocks += [block.but(text=halves[0], id=f"{block.id}a"), block.but(text=halves[1], continues=None)]
        elif may_merge and is_prose and text[0].isalpha() and not block.continues and chance.random() < MERGED:
            blocks[-1] = blocks[-1].but(text=f"{blocks[-1].text} {text}", id=block.id)
        else:
            blocks.append(block.but(text=text))
        may_merge = is_prose
    return document.but(blocks=blocks), edited


def editions(base):
    tally = Counter()
    for entry in base.list_documents().documents:
        old = base.document(entry.id)
        new, edited = second_edition(old, random.Random(entry.name))
        sides = paragraphs_of(old), paragraphs_of(new)
        found = Differences(*sides, sides).found
        marks = sum(one.text.count("{+") for one in found if one.kind == "reworded")
        cited = {one.old.block.id for one in found if one.old and not one.block.table}
        others = [one for one in found if one.kind != "reworded" or one.block.table or one.old.block.id not in edited]
        tally.update(paragraphs=len(sides[0]), edits=len(edited), marks=marks, missed=len(edited - cited))
        tally.update(other_changes=len(others))
    return tally


def years(base):
    reports = defaultdict(list)
    for one in base.list_documents(where={"form": "10-K"}).documents:
        reports[one.name.split("_")[0]].append(one)
    for old, new in (pair for own in reports.values() for pair in pairwise(own)):
        answer = base.compare_sections(old.id, new.id, section="Item 1A")
        both = sum(len(base.read_section(one.id, "Item 1A").text) for one in (old, new))
        start = time.process_time()
        base.compare_sections(old.id, new.id)
        yield {
            "new": new.name,
            "years": int(new.facts["year"]) - int(old.facts["year"]),
            "section": answer.after.section.title,
            "both": both,
            "answer": len(answer.model_dump_json()),
            "pages": old.pages + new.pages,
            "seconds for the whole": round(time.process_time() - start, 1),
        }


if __name__ == "__main__":
    with KnowledgeBase(sys.argv[1]) as base:
        for result in (editions(base), *years(base)):
            print(json.dumps(result, ensure_ascii=False))
