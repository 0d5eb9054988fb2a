"""What runs through a document's pages: their printed numbers, and the name of what it is about."""

import re
from collections import Counter, defaultdict

from ibid.document import Block, Document
from ibid.text.languages import language_of

REACH = 2  # pages; facing pages often differ in their margins, and a chapter's first page has no number
MIN_PAGES = 4
NAME_SHARE = 0.6  # of the pages
CAPITAL_SHARE = 0.9  # of a name's mentions
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+(?:[._/&-][A-Za-z0-9]+)*", re.ASCII)
_NUMBER = re.compile(r"(?<![\d.,])\d{1,4}(?![\d]|[.,]\d)")


def printed_numbers(document: Document) -> dict[int, int]:
    """Where they differ from the pages' places. A number in a margin is one if a page nearby counts on from it."""
    offsets: dict[int, set[int]] = defaultdict(set)
    for block in document.blocks:
        if block.type == "furniture" and block.page:
            offsets[block.page].update(block.page - int(number) for number in _NUMBER.findall(block.text))
    steps = [step for distance in range(1, REACH + 1) for step in (distance, -distance)]
    confirmed = {
        page: min(shared, key=abs)
        for page, own in offsets.items()
        if (shared := own & {offset for step in steps for offset in offsets.get(page + step, ())})
    }
    printed = {}
    for page in (page.page for page in document.pages):
        offset = next((confirmed[page + step] for step in (0, *steps) if page + step in confirmed), 0)
        if offset and page > offset:
            printed[page] = page - offset
    return printed


def running_names(document: Document) -> list[str]:
    """The names, folded, that stand on the first page and on most others, if only in their margins."""
    on_page: dict[int, list[str]] = defaultdict(list)
    for block in document.blocks:
        if (page := _page_or_slide(block)) and block.text:
            on_page[page] += _LATIN_WORD.findall(block.text)
    if len(on_page) < MIN_PAGES:
        return []
    pages = Counter(word for words in on_page.values() for word in set(map(str.lower, words)))
    common = {word for word in map(str.lower, on_page[min(on_page)]) if pages[word] >= NAME_SHARE * len(on_page)}
    spellings: dict[str, list[str]] = defaultdict(list)
    for words in on_page.values():
        for word in words:
            if word.lower() in common:
                spellings[word.lower()].append(word)
    # German gives every noun a capital.
    skipped = int(language_of(" ".join(word for word in pages if pages[word] > 1)) == "german")
    return sorted(
        name
        for name, printed in spellings.items()
        if sum(not word[skipped:].islower() or any(map(str.isdigit, word)) for word in printed)
        >= CAPITAL_SHARE * len(printed)
    )


def _page_or_slide(block: Block) -> int | None:
    return block.page or (block.locator.slide if block.locator else None)
