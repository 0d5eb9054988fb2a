"""Every occurrence of a word or phrase, counted by document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from ibid.catalog.manifest import Entry
from ibid.document import Data, Locator, listed
from ibid.errors import UsageError
from ibid.index.spelling import Phrase, Piece, SpelledDocument
from ibid.index.spelling_files import SpellingFiles
from ibid.read.answers import Paged, json_size, unless_empty
from ibid.read.operations import Budget, Offset, ReleaseName, Where, operation
from ibid.read.reader import Readers
from ibid.search.results import Note
from ibid.text import is_wide, join_lines, shorten

MAX_PHRASE = 500  # characters
MAX_LIMIT = 10_000
CONTEXT, WIDE_CONTEXT = 90, 40  # characters on either side
MAX_LABEL = 80


class Count(Data):
    id: str
    name: str
    organisation: str | None
    period: str | None = unless_empty()
    count: int


class Occurrence(Data):
    document: str
    page: int | None
    locator: Locator | None = unless_empty()
    table: str | None = unless_empty()
    context: str = Field(description="With the phrase in «»")
    url: str


class Occurrences(Paged):
    release: str
    total: int
    documents_searched: int
    documents_found: int
    documents: list[Count]
    occurrences: list[Occurrence]
    note: Note = None


@operation("POST /find")
def find_all(
    readers: Readers,
    phrase: Annotated[
        str, Field(max_length=MAX_PHRASE, description="Whole words, in any case; tariff* for any ending")
    ],
    *,
    documents: Annotated[list[str] | None, Field(description="Only these ids or file names")] = None,
    where: Where = None,
    per_document: Annotated[int | None, Field(ge=0, description="Occurrences shown of each; 0 only counts")] = None,
    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT, description="Occurrences in one answer")] = 50,
    release: ReleaseName = None,
    offset: Offset = 0,
    budget: Budget = None,
) -> Occurrences:
    """Count an exact word or phrase in each document, and list its places. For "which companies mention…"."""
    sought = _checked(phrase)
    if offset < 0 or (per_document or 0) < 0 or not 1 <= limit <= MAX_LIMIT:
        raise UsageError(f"`limit` is from 1 to {MAX_LIMIT:,}, and `offset` and `per_document` cannot be negative.")
    reader = readers.at(release)
    named = {reader.entry(name).id for name in documents or ()}
    searched = [reader.entry(one) for one in reader.filters.matching(where or {}) if not named or one in named]

    count_in = cache(SpellingFiles(readers.home.cache.root, readers.canonicals.read).counter(sought))
    found = [(entry, count) for entry in searched if (count := count_in(entry.content.canonical))]
    found.sort(key=lambda pair: (-pair[1], pair[0].name, pair[0].id))

    # The counts come first and the occurrences after them, under one offset.
    shown = [(entry, count if per_document is None else min(count, per_document)) for entry, count in found]
    places = _Places(readers, sought, phrase.rstrip().endswith("*"))
    counts = _within(budget, (_count(*pair) for pair in found[offset:]), at_least_one=True)
    room = budget and budget - sum(map(json_size, counts))
    rest = islice(places.of_all(shown, max(offset - len(found), 0)), limit)
    occurrences = _within(room, rest, at_least_one=not counts) if offset + len(counts) >= len(found) else []
    stop = offset + len(counts) + len(occurrences)
    return Occurrences(
        release=reader.name,
        total=sum(count for _, count in found),
        documents_searched=len(searched),
        documents_found=len(found),
        documents=counts,
        occurrences=occurrences,
        next_offset=stop if stop < len(found) + sum(count for _, count in shown) else None,
        note=reader.filters.why_none(where, named or None) if where and not searched else None,
    )


def _checked(phrase: str) -> Phrase:
    if len(phrase) > MAX_PHRASE:
        raise UsageError(
            f"A phrase can have {MAX_PHRASE} characters. Look for a part of it.", "too-long", limit=MAX_PHRASE
        )
    if not (sought := Phrase.of(phrase)):
        raise UsageError("The phrase is empty. Give a word or phrase to look for.")
    return sought


def _within(budget: int | None, items: Iterator[Any], *, at_least_one: bool) -> list[Any]:
    """Takes no more of the items than it must, since each may open a document."""
    taken, used = list[Any](), 0
    for item in items:
        if budget is not None and (used := used + json_size(item)) > budget and (taken or not at_least_one):
            break
        taken.append(item)
    return taken


def _count(entry: Entry, count: int) -> Count:
    organisation, period = (next(iter(listed(entry.facts, key)), None) for key in ("organisation", "period"))
    return Count(id=entry.id, name=entry.name, organisation=organisation, period=period, count=count)


@dataclass(frozen=True)
class _Places:
    readers: Readers
    phrase: Phrase
    has_any_ending: bool

    def of_all(self, shown: Sequence[tuple[Entry, int]], skipped: int) -> Iterator[Occurrence]:
        for entry, count in shown:
            if skipped < count:
                yield from self._of(entry, slice(skipped, count))
            skipped = max(skipped - count, 0)

    def _of(self, entry: Entry, which: slice) -> Iterator[Occurrence]:
        spelled = SpelledDocument(self.readers.canonicals.cached(entry.content.canonical))
        for start in spelled.spelling.find(self.phrase)[which].tolist():
            stop = start + len(self.phrase.letters)
            yield self._at(entry, spelled.parts(start, spelled.word_end(stop) if self.has_any_ending else stop))

    def _at(self, entry: Entry, parts: list[tuple[Piece, int, int]]) -> Occurrence:
        piece, start, stop = parts[0]
        block, context = piece.block, _context(parts)
        if not piece.table:
            url = self.readers.words_url(entry, block.id, start, stop)
            return Occurrence(document=entry.name, page=block.page, locator=block.locator, context=context, url=url)
        cells = piece.table.rows[piece.row]
        label = shorten(" ".join(cells[0].text.split()), MAX_LABEL) if piece.column else ""
        return Occurrence(
            document=entry.name,
            page=cells[piece.column].page or block.page,
            locator=cells[piece.column].locator or block.locator,
            table=piece.table.id,
            context=f"{label} | {context}" if label else context,
            url=self.readers.cell_url(entry, piece.table.id, piece.row + 1, piece.column + 1),
        )


def _context(parts: list[tuple[Piece, int, int]]) -> str:
    (first, start, _), (last, _, stop) = parts[0], parts[-1]
    reach = WIDE_CONTEXT if is_wide(first.text[start]) else CONTEXT
    before, after = first.text[max(start - reach, 0) : start], last.text[stop : stop + reach]
    if start > reach:
        before = "…" + (before if reach == WIDE_CONTEXT else before.split(" ", 1)[-1])
    if stop + reach < len(last.text):
        after = (after if reach == WIDE_CONTEXT else after.rsplit(" ", 1)[0]) + "…"
    printed = join_lines(piece.text[begin:end] for piece, begin, end in parts)
    return " ".join(f"{before}«{printed}»{after}".split())
