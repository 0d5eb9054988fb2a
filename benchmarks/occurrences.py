"""Whether find_all counts exactly, and how long it takes: python -m benchmarks.occurrences BASE [--copies N FOLDER]

Seeded phrases from the documents are counted again by a regular expression, in the parsed blocks and cells, and in what
pdftotext reads from the PDFs. With --copies, a base of that many copies of the documents' letters is searched.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path

from benchmarks import copies
from ibid import KnowledgeBase
from ibid.text import HAN, fold

PHRASES = 200
TIMED = ["the", "supply chain", "tariff*", "rare earth", "no such words anywhere", "营业收入", "光刻机"]
_PHRASE = re.compile(rf"(?<= )[a-z]{{3,}}(?: [a-z]+){{0,2}}(?= )|[{HAN}]{{2,5}}")


def parsed_text(document):
    cells = [cell.text for table in document.tables for row in table.rows for cell in row]
    blocks = [block for block in document.blocks if block.type != "furniture"]
    pieces = (b.text if b.type in ("text", "list", "code") else "¦" if b.table else f"¦{b.text}¦" for b in blocks)
    return fold("¦".join([" ".join(pieces), *cells]))


def running_text(document):
    """Headers and footers, which pdftotext reads and find_all leaves out."""
    return fold("¦".join(block.text for block in document.blocks if block.type == "furniture"))


def counted(phrase, text):
    if not phrase.isascii():
        return len(re.findall(" ?".join(phrase), text))
    starts = (match.start() for match in re.finditer(rf"{phrase}(?![^\W_{HAN}])", text))
    return sum(not re.match(rf"[^\W_{HAN}]", text[max(start - 1, 0) : start]) for start in starts)


def check(base):
    documents = base.list_documents().documents
    parsed = {one.id: parsed_text(base.document(one.id)) for one in documents}
    read = (
        subprocess.run(["pdftotext", one.paths[0], "-"], capture_output=True, text=True).stdout for one in documents
    )
    printed = dict(zip(parsed, (fold(" ".join(text.split())) for text in read), strict=True))
    running = {one.id: running_text(base.document(one.id)) for one in documents}
    chance, tally = random.Random(0), Counter()
    while tally["phrases"] < PHRASES:
        text = parsed[chance.choice(list(parsed))]
        if not (match := _PHRASE.search(text, chance.randrange(len(text)))):
            continue
        found = {one.id: one.count for one in base.find_all(match[0], per_document=0).documents}
        tally.update(phrases=1, occurrences=sum(found.values()))
        for name, texts in (("parsed", parsed), ("pdftotext", printed)):
            for document, text in texts.items():
                more = found.get(document, 0) - counted(match[0], text)
                more += counted(match[0], running[document]) if texts is printed else 0
                tally.update({f"more than {name}": max(more, 0), f"fewer than {name}": max(-more, 0)})
    return tally


def at_scale(source, folder, count):
    entries = {entry.content.sha256: entry for entry in source.readers.at(None).entries}
    copier = copies.Copier([source.folder], longest=10**6)
    copier.originals = [copies.Original(one.entry, one.chunks[:2], one.vectors[:2]) for one in copier.originals]
    folder.mkdir(parents=True)
    if (settings := source.folder / "ibid.toml").exists():
        shutil.copy(settings, folder)
    with KnowledgeBase(folder, create=True) as base:
        stored = [copier.store(base, number) for number in range(count)]
        copies.publish(base, stored)
        for number, copy in enumerate(stored):
            canonical = entries[copier.original(number).entry.content.sha256].content.canonical
            shutil.copytree(
                source.parts.home.cache.root / canonical, base.parts.home.cache.root / copy.content.canonical
            )
        for phrase in TIMED:
            start = time.process_time()
            found = base.find_all(phrase, per_document=0)
            yield {
                "phrase": phrase,
                "documents": found.documents_found,
                "seconds": round(time.process_time() - start, 2),
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("base")
    parser.add_argument("--copies", nargs=2, metavar=("N", "FOLDER"))
    given = parser.parse_args()
    with KnowledgeBase(given.base) as base:
        base.find_all("the", per_document=0)  # fills the cache of a base from before it
        results = at_scale(base, Path(given.copies[1]), int(given.copies[0])) if given.copies else [check(base)]
        for result in results:
            print(json.dumps(result, ensure_ascii=False))
