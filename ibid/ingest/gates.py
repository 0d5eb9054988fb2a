"""The checks between a canonical document and its chunks. A `hold` keeps the document out of the release."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ibid.document import Block, Box, Cell, Document, Finding, finding, overlap
from ibid.ingest.drafts import Evidence
from ibid.ingest.layout.health import is_gibberish, rubbish
from ibid.text import shorten

MAX_LOST_LETTERS = 0.005
MAX_RUBBISH = 0.05
MAX_NAMED = 24  # characters of a word in a message

_NUMBER = re.compile(r"\d+")


def numbers_in(text: str) -> list[str]:
    """Runs of digits. Every number and identifier is made of them, however its separators are spaced."""
    return _NUMBER.findall(text)


def check(document: Document, evidence: dict[int, Evidence], fault: Callable[[str], str | None]) -> list[Finding]:
    """`evidence` has every page of the source, and `fault` says what is wrong with a blob, if anything."""
    blocks: dict[int | None, list[Block]] = defaultdict(list)
    for block in document.blocks:
        blocks[block.page].append(block)
    found = [*_source(document, fault), *_geometry(document), *_images(document, fault), *_table_gaps(document)]
    present = {page.page for page in document.pages}
    in_cells = _numbers_in_cells(document)
    for page, seen in evidence.items():
        if page not in present:
            found.append(finding("missing-page", "hold", "The page is in the file, but not in the parse.", page))
            continue
        found += _content(page, seen, blocks[page])
        found += text_quality(page, blocks[page])
        found += _doubtful_ocr(page, seen, blocks[page])
        if lost := _lost(seen.table_numbers, in_cells[page]):
            message = f"Numbers that stand inside a table are in none of its cells: {_list(lost)}."
            found.append(finding("table-numbers", "warn", message, page))
    if not evidence:
        found += text_quality(None, document.blocks)
    if not any(block.text for block in document.blocks if block.type != "furniture"):
        found.append(
            finding("no-text", "hold", "No text was found in the whole document, by OCR either.", _first_page(document))
        )
    return found


def _source(document: Document, fault: Callable[[str], str | None]) -> Iterator[Finding]:
    if problem := fault(document.sha256):
        yield finding(
            "source-hash",
            "hold",
            f"The stored copy of the file is {problem}. Add the file again.",
            _first_page(document),
        )


def _first_page(document: Document) -> int | None:
    """For a reviewer to look at, where a finding is about the whole file: the first that shows anything."""
    pages = [page for page in document.pages if not page.blank] or document.pages
    return pages[0].page if pages else None


def _geometry(document: Document) -> Iterator[Finding]:
    cells = [cell for table in document.tables for row in table.rows for cell in row]
    items: list[Block | Cell] = [*document.blocks, *cells]
    pages = {page.page for page in document.pages}
    faults = set()
    for item in items:
        numbers = [*(item.bbox or ()), item.confidence or 0, getattr(item, "value", None) or 0]
        if not all(map(math.isfinite, numbers)):
            faults.add(("not-a-number", "A box or a value is not a finite number.", item.page))
        elif item.bbox and (item.page not in pages or not _is_on_page(item.bbox)):
            faults.add(("box-outside-page", "A box lies outside its page.", item.page))
    for gate, message, page in sorted(faults, key=str):
        yield finding(gate, "hold", message, page)


def _is_on_page(box: Box) -> bool:
    return 0 <= box[0] <= box[2] <= 1 and 0 <= box[1] <= box[3] <= 1


def _images(document: Document, fault: Callable[[str], str | None]) -> Iterator[Finding]:
    for block in document.blocks:
        if block.type == "image" and (block.image is None or fault(block.image)):
            yield finding("image-file", "hold", "A picture has no file.", block.page, block.bbox, block.id)


def _table_gaps(document: Document) -> Iterator[Finding]:
    for table in document.tables:
        stops = [0, *(fragment.stop for fragment in table.fragments)]
        whole = [fragment.start for fragment in table.fragments] == stops[:-1] and stops[-1] == len(table.rows)
        adjacent = not table.pages or table.pages == list(range(table.pages[0], table.pages[-1] + 1))
        if not (whole and adjacent and all(len(row) == len(table.columns) for row in table.rows)):
            first = table.fragments[0]
            yield finding(
                "table-gap",
                "hold",
                f"Table {table.id} lacks a page, rows or cells.",
                first.page,
                first.bbox,
                first.block,
            )


def _numbers_in_cells(document: Document) -> dict[int | None, Counter[str]]:
    numbers: dict[int | None, Counter[str]] = defaultdict(Counter)
    for block in document.blocks:
        if block.type == "table":
            numbers[block.page].update(numbers_in(block.raw))
    return numbers


def _content(page: int, seen: Evidence, blocks: list[Block]) -> Iterator[Finding]:
    kept = " ".join(block.raw for block in blocks)
    if seen.inked and not any(block.type == "image" or block.text for block in blocks):
        yield finding(
            "ink-without-content", "hold", "The page has ink, but no text or picture was taken from it.", page
        )
    letters = Counter(filter(str.isalnum, seen.text))
    lost_letters = (letters - Counter(kept)).total()
    if lost_letters > MAX_LOST_LETTERS * letters.total():
        message = f"{lost_letters} of the page's {letters.total()} letters and digits are in no block."
        yield finding("lost-text", "hold", message, page)
    if lost := _lost(Counter(numbers_in(seen.text)), Counter(numbers_in(kept))):
        yield finding(
            "lost-numbers", "hold", f"Numbers or identifiers on the page are in no block: {_list(lost)}.", page
        )


def _lost(printed: Counter[str], kept: Counter[str]) -> list[str]:
    # Words that touch are joined, so 12 and 34 may be there as 1234.
    spare = " ".join((kept - printed).elements())
    lost = []
    for number in sorted((printed - kept).elements(), key=len, reverse=True):
        if number in spare:
            spare = spare.replace(number, " ", 1)
        else:
            lost.append(number)
    spare_digits = Counter(spare.replace(" ", ""))
    return lost if Counter("".join(lost)) - spare_digits else []


def text_quality(page: int | None, blocks: list[Block]) -> Iterator[Finding]:
    body = [block for block in blocks if block.type != "furniture"]
    for block in body:
        text = block.text if block.origin == "corrected" else block.raw
        if (count := rubbish(text)) >= 4 and count > MAX_RUBBISH * len(text):
            message = f"The text is not readable: {shorten(block.text, 40)!r}."
            yield finding("rubbish", "hold", message, page, block.bbox, block.id)
    if page and is_gibberish(" ".join(block.text for block in body if block.origin == "native")):
        yield finding("rubbish", "hold", "The page's words are not those of any language.", page)


def doubtful_blocks(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.doubtful and block.type != "furniture"]


def _doubtful_ocr(page: int, seen: Evidence, blocks: list[Block]) -> Iterator[Finding]:
    doubtful = doubtful_blocks(blocks)
    if not doubtful:
        return
    words = [text for text, box in seen.doubtful if any(block.bbox and overlap(box, block.bbox) for block in doubtful)]
    numbers_first = sorted(dict.fromkeys(words or [doubtful[0].text]), key=lambda text: not numbers_in(text))
    named = _list([f"“{shorten(text, MAX_NAMED)}”" for text in numbers_first])
    message = f"OCR is unsure of {named}. Check against the page."
    yield finding("doubtful-ocr", "warn", message, page, doubtful[0].bbox, doubtful[0].id)


def _list(numbers: list[str]) -> str:
    return ", ".join(numbers[:8]) + (" and more" if len(numbers) > 8 else "")
