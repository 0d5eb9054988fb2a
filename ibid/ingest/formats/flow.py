"""Drafts for formats that flow instead of having pages."""

from collections.abc import Iterable, Sequence

from ibid.document import Locator
from ibid.errors import TooLargeError
from ibid.ingest.drafts import Draft, RegionKind, Title
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.layout.outline import Heading, Outline
from ibid.ingest.tables.grid import Grid, GridCell
from ibid.text import normalise, printable, weight

NOWHERE = (0.0, 0.0, 0.0, 0.0)
MAX_CELLS = 2_000_000  # in one table; each takes about a kilobyte while it is parsed
MAX_HEADING_WEIGHT = 22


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
        raise TooLargeError(f"it has more than {MAX_CELLS:,} cells in a table. Split it.")


def table_draft(rows: Sequence[list[GridCell]], header_rows: int | None, locator: Locator | None) -> Draft:
    width = max(map(len, rows))
    check_cells(width * len(rows))
    full = [row + [flow_cell("") for _ in range(width - len(row))] for row in rows]
    return Draft("table", locator=locator, area=NOWHERE, grid=Grid(full, [0.0] * (width + 1), True, header_rows))


def numbered_level(text: str, outline: Outline, *, deepest: int = 4) -> int | None:
    """The level of a line that its number shows to be a heading."""
    number = number_of(text) if len(text) < 200 and "\n" not in text else None
    if not number or number.rest[:1].islower():
        return None
    # The items of a filing have long titles, often with a full stop.
    if not text.lower().startswith("item ") and (
        weight(text) > MAX_HEADING_WEIGHT or text.endswith(tuple("。；;，,.：:"))
    ):
        return None
    clause = number.scheme in ("dotted", "1") and outline.expects(number) and any(map(str.isalpha, number.rest))
    return outline.place(Heading(text, number, 0, False, None)).level if clause or number.rank <= deepest else None


def under_headings(drafts: Iterable[Draft]) -> list[Draft]:
    """Gives each draft its place under its heading. Many writers only type their headings, so numbers count too."""
    drafts, outline = [draft for draft in drafts if draft.text or draft.grid or draft.image], Outline()
    styled = [draft.title.level for draft in drafts if draft.title]
    heading, count = None, 0
    for index, draft in enumerate(drafts):
        if len(styled) < 2 and draft.kind == "text" and (level := numbered_level(draft.text, outline)):
            draft = drafts[index] = heading_draft(draft.raw, level + sum(styled), draft.locator, draft.text)
        heading, count = (draft.title.text, 0) if draft.title else (heading, count + 1)
        draft.locator = (draft.locator or Locator()).model_copy(update={"heading": heading, "paragraph": count or None})
    return drafts
