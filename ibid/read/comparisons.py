"""What changed between two documents, or two versions of one."""

from typing import Annotated, get_args

from pydantic import Field

from ibid.catalog.manifest import DocumentRef, Entry
from ibid.document import Block, Data, Locator, Section
from ibid.errors import NotFoundError, UsageError
from ibid.meaning.parts import Part
from ibid.meaning.sections import find_part
from ibid.read import versions
from ibid.read.answers import Answer, Paged, json_size, page_of, unless_empty
from ibid.read.comparing.changes import Difference, Differences, Kind, Span
from ibid.read.comparing.counterparts import Side, counterpart
from ibid.read.comparing.units import Row, paragraphs_of
from ibid.read.operations import Budget, Offset, ReleaseName, operation
from ibid.read.passages import warnings_of
from ibid.read.reader import Reader, Readers
from ibid.text import shorten

MAX_RENUMBERED = 100  # that are listed; all are counted
MAX_TITLE = 80
MAX_WARNINGS = 12


class Compared(Answer):
    section: Section | None


class Tally(Data):
    added: int = 0
    removed: int = 0
    reworded: int = 0
    moved: int = 0
    unchanged: int = 0


class Counts(Data):
    paragraphs: Tally
    rows: Tally
    renumbered: int


class Cited(Data):
    page: int | None
    locator: Locator | None = unless_empty()
    table: str | None = unless_empty()
    url: str


class Change(Data):
    kind: Kind
    moved: bool | None = unless_empty()
    under: str | None = unless_empty("The heading above it")
    text: str = Field(description="With [-removed-] and {+added+} words; … stands for unchanged ones")
    figures: list[tuple[str, str]] | None = unless_empty("Before and after")
    before: Cited | None = unless_empty()
    after: Cited | None = unless_empty()


class Comparison(Paged):
    before: Compared
    after: Compared
    counts: Counts
    renumbered: list[tuple[str, str]]
    changes: list[Change]
    warnings: list[str]


@operation("GET /compare")
def compare_sections(
    readers: Readers,
    before: Annotated[str, Field(description="The older document; NAME@v1 or NAME@r3 is an earlier version")],
    after: Annotated[str | None, Field(description="The newer one; without it, two versions of `before`")] = None,
    *,
    section: Annotated[str | None, Field(description="Such as Item 1A or 5.2; by default everything")] = None,
    after_section: Annotated[str | None, Field(description="By default the one most like `section`")] = None,
    only: Annotated[Kind | None, Field(description="List only these changes; all are counted")] = None,
    release: ReleaseName = None,
    offset: Offset = 0,
    budget: Budget = None,
) -> Comparison:
    """What changed between two documents or versions: paragraphs and table rows, with words and figures marked."""
    if after_section is not None and section is None:
        raise UsageError("Name the older document's section too, or only that one.")
    if only not in (None, *get_args(Kind)):
        raise UsageError(f"`only` is one of {', '.join(get_args(Kind))}.")
    old, new = (_Version(readers, *found) for found in _chosen(readers, readers.at(release), before, after))
    parts = (None, None) if section is None else _parts(old.side, new.side, section, after_section)
    wholes = old.side.paragraphs, new.side.paragraphs
    differences = Differences(old.side.within(parts[0]), new.side.within(parts[1]), wholes)

    changes = [(one, _change(one, old, new)) for one in differences.found if only in (None, one.kind)]
    shown, more = page_of(changes, offset, budget, lambda pair: json_size(pair[1]))
    renumbered = differences.renumbering.labels
    warnings = [part.warning for part in parts if part and part.warning]
    warnings += old.warnings([one.old for one, _ in shown]) + new.warnings([one.new for one, _ in shown])
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"There are {len(warnings) - MAX_WARNINGS} more. See the documents' findings."]
    return Comparison(
        before=Compared(**dict(old.about), section=parts[0] and parts[0].section),
        after=Compared(**dict(new.about), section=parts[1] and parts[1].section),
        counts=Counts(
            paragraphs=Tally(**differences.paragraphs), rows=Tally(**differences.rows), renumbered=len(renumbered)
        ),
        renumbered=[] if offset else renumbered[:MAX_RENUMBERED],
        changes=[change for _, change in shown],
        warnings=warnings,
        next_offset=more,
    )


def _chosen(readers: Readers, reader: Reader, before: str, after: str | None) -> list[tuple[Reader, Entry]]:
    first = versions.pinned(readers, reader, before)
    if after is not None:
        return [first, versions.pinned(readers, reader, after)]
    if versions.unpinned(before) == before:
        return [versions.previous(readers, *first), first]
    return [first, (reader, reader.entry(first[1].id))]


def _parts(old: Side, new: Side, section: str, after_section: str | None) -> tuple[Part, Part]:
    """The name is the older document's, or failing that the newer one's."""
    if after_section is not None:
        return find_part(old.document, section, old.name), find_part(new.document, after_section, new.name)
    try:
        part = find_part(old.document, section, old.name)
    except NotFoundError as in_the_old:
        try:
            part = find_part(new.document, section, new.name)
        except NotFoundError:
            raise in_the_old from None
        return counterpart(part, new, old), part
    return part, counterpart(part, old, new)


class _Version:
    def __init__(self, readers: Readers, reader: Reader, entry: Entry) -> None:
        self._readers, self._document = readers, readers.canonicals.cached(entry.content.canonical)
        self._entry = entry
        self.about = Answer(release=reader.name, document=DocumentRef.of(entry))
        self.side = Side(f"{entry.name} v{entry.version}", self._document, paragraphs_of(self._document))
        self.titles: dict[str | None, str] = {section.id: section.title for section in self._document.sections}
        self._blocks = {block.id: block for block in self._document.blocks}

    def cited(self, place: Span | Row | None) -> Cited | None:
        if isinstance(place, Row):
            cell = place.table.rows[place.index][column := _first_column(place)]
            url = self._readers.cell_url(self._entry, place.table.id, place.index + 1, column + 1)
            locator = cell.locator or self._block_of(place).locator
            return Cited(page=place.page, locator=locator, table=place.table.id, url=url)
        if not place:
            return None
        url = self._readers.words_url(self._entry, place.block.id, place.start, place.stop)
        return Cited(page=place.block.page, locator=place.block.locator, url=url)

    def warnings(self, places: list[Span | Row | None]) -> list[str]:
        found = warnings_of(self._document, [self._block_of(place) for place in places if place])
        return [f"{self.side.name}: {warning}" for warning in found]

    def _block_of(self, place: Span | Row) -> Block:
        if isinstance(place, Span):
            return place.block
        return self._blocks[next(part.block for part in place.table.fragments if place.index < part.stop)]


def _first_column(row: Row) -> int:
    return next((column for column, cell in enumerate(row.table.rows[row.index]) if cell.text), 0)


def _change(difference: Difference, old: _Version, new: _Version) -> Change:
    title = (new if difference.new else old).titles.get(difference.block.section)
    return Change(
        kind=difference.kind,
        moved=difference.moved,
        under=shorten(title, MAX_TITLE) if title and difference.block.type != "heading" else None,
        text=difference.text,
        figures=difference.figures,
        before=old.cited(difference.old),
        after=new.cited(difference.new),
    )
