"""Drafts for formats that flow instead of having pages."""

from collections.abc import Iterable, Sequence

from ibid.document import Locator
from ibid.errors import TooLargeError
from ibid.ingest.drafts import Draft, RegionKind, Title
from ibid.ingest.formats.typed_headings import typed_headings
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.tables.grid import Grid, GridCell
from ibid.text import normalise, printable

NOWHERE = (0.0, 0.0, 0.0, 0.0)
MAX_CELLS = 2_000_000  # in one table; each takes about a kilobyte while it is parsed


def text_draft(kind: RegionKind, raw: str, locator: Locator | None, text: str | None = None) -> Draft:
    shown = raw if text is None else text
    return Draft(kind, locator=locator, raw=raw, text=printable(shown) if kind == "code" else normalise(shown))


def heading_draft(raw: str, level: int, locator: Locator | None, text: str | None = None) -> Draft:
    draft = text_draft("title", raw, locator, text)
    number = number_of(draft.text)
    draft.title = Title(draft.text, number.label if number else None, level) if draft.text else None
    return draft


def flow_cell(raw: str, locator: Locator | None = None, rowspan: int = 1, colspan: int = 1) -> GridCell:
    return GridCell(NOWHERE, raw, normalise(" ".join(raw.split())), rowspan, colspan, locator=locator)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLargeError(
            f"it has more than {MAX_CELLS:,} cells in a table. Split it.", "too-many-cells", limit=MAX_CELLS
        )


def table_draft(rows: Sequence[list[GridCell]], header_rows: int | None, locator: Locator | None) -> Draft:
    width = max(map(len, rows))
    check_cells(width * len(rows))
    full = [row + [flow_cell("") for _ in range(width - len(row))] for row in rows]
    return Draft("table", locator=locator, area=NOWHERE, grid=Grid(full, [0.0] * (width + 1), True, header_rows))


def under_headings(drafts: Iterable[Draft]) -> list[Draft]:
    """Gives each draft its place under its heading. Many writers only type their headings, so numbers count too."""
    drafts = [draft for draft in drafts if draft.text or draft.grid or draft.image]
    styled = {index: draft.title for index, draft in enumerate(drafts) if draft.title}
    paragraphs = [draft.text if draft.kind in ("text", "list", "title") else "" for draft in drafts]
    for index, typed in typed_headings(paragraphs, styled).items():
        drafts[index].title = typed.title
        drafts[index].kind = "text" if typed.runs_in else "title"
    heading, count = None, 0
    for draft in drafts:
        heading, count = (draft.text, 0) if draft.kind == "title" and draft.title else (heading, count + 1)
        draft.locator = (draft.locator or Locator()).model_copy(update={"heading": heading, "paragraph": count or None})
    return drafts
