"""Is a quote, or a number, really there?"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from ibid.catalog.manifest import Entry
from ibid.document import Document, Place, union
from ibid.errors import UsageError
from ibid.meaning.claims import Claim, Judge
from ibid.meaning.claims.evidence import Spot
from ibid.meaning.vocabulary import Vocabulary
from ibid.read.answers import Match, Verification
from ibid.read.kept import SameDocument
from ibid.read.operations import Doc, ReleaseName, operation
from ibid.read.reader import Readers, check_page
from ibid.search.results import MAX_QUERY
from ibid.text import shorten, squeeze
from ibid.text.hidden import is_hidden_at

MAX_MATCHES = 10
MAX_LABEL = 500  # characters of a row's or a column's name
CONTEXT = 60  # characters on each side of some words
ROW_CONTEXT = 300  # characters of a cell's row
JUDGES_KEPT = 2  # an agent checks many claims about one document, and then about the next

_UNSURE = "OCR is unsure of some characters here. Check them on the page."


@operation("POST /documents/{document}/verify")
def verify_quote(
    readers: Readers,
    document: Doc,
    page: Annotated[int | None, Field(description="The physical page. Without it, the whole document is searched")],
    quote: Annotated[
        str, Field(description='Words as printed, or one number with its sign and unit, such as "-$3.7 billion"')
    ],
    *,
    row: Annotated[
        str | None, Field(max_length=MAX_LABEL, description="The row's label, or a usual name for it such as capex")
    ] = None,
    column: Annotated[
        str | None, Field(max_length=MAX_LABEL, description="The column's name, or a period such as FY2024 or Q3 2025")
    ] = None,
    release: ReleaseName = None,
) -> Verification:
    """Check a quote or number before you state it. Only what you give is checked, so give its unit, row and period too.

    The verdict is confirmed, contradicted (`nearest` is what stands there) or cannot_tell (`message` says why).
    State only what is confirmed, and cite the match's url.
    """
    if not squeeze(quote) or len(quote) > MAX_QUERY:
        raise UsageError(f"A quote has 1 to {MAX_QUERY} characters.")
    reader = readers.at(release)
    about, parsed = reader.open(document)
    if page is not None:
        check_page(parsed, page, about.document.name)
    judge = judge_of(parsed, readers.releases.vocabulary(reader.config))
    judgement = judge.judge(Claim(quote, page, row, column))
    citing = _Citing(readers, reader.entry(about.document.id), parsed, judge)
    return Verification(
        **dict(about),
        verdict=judgement.verdict,
        verified=judgement.verdict == "confirmed",
        status=judgement.status,
        message=judgement.message,
        matches=[citing.match(spot) for spot in judgement.matches[:MAX_MATCHES]],
        nearest=citing.match(judgement.nearest) if judgement.nearest else None,
    )


def judge_of(document: Document, vocabulary: Vocabulary) -> Judge:
    return _judge(SameDocument(document, vocabulary))


@lru_cache(JUDGES_KEPT)
def _judge(opened: SameDocument) -> Judge:
    return Judge(opened.document, opened.vocabulary.item_names)


@dataclass(frozen=True)
class _Citing:
    readers: Readers
    entry: Entry
    document: Document
    judge: Judge

    def match(self, spot: Spot) -> Match:
        return self._of_cells(spot) if spot.table else self._of_words(spot)

    def _of_words(self, spot: Spot) -> Match:
        block = spot.block
        parts = [spot, *filter(None, [spot.rest])]
        return Match(
            text=spot.text,
            context=block.text[max(spot.start - CONTEXT, 0) : spot.stop + CONTEXT],
            page=block.page,
            boxes=[place for part in parts for place in part.block.places(part.start, part.stop)],
            url=self.readers.words_url(self.entry, block.id, spot.start, spot.stop),
            locator=block.locator,
            origin=block.origin,
            warnings=[_UNSURE] * block.doubtful + self._hidden(spot),
        )

    def _of_cells(self, spot: Spot) -> Match:
        assert spot.table
        table, page, cells, column = spot.table, spot.block.page, spot.cells, spot.columns[-1]
        cell = cells[-1].but(url=self.readers.cell_url(self.entry, table.id, spot.row + 1, column + 1))
        boxes = [each.bbox for each in cells if each.bbox]
        rests = [each.rest for each in cells if each.rest]
        about_it = [f.message for f in self.document.findings if f.bbox and (f.page, f.bbox) == (cell.page, cell.bbox)]
        return Match(
            text=spot.text,
            context=shorten(" | ".join(each.text for each in table.rows[spot.row]), ROW_CONTEXT),
            page=page,
            boxes=[Place(page=page, bbox=union(boxes)), *rests] if page and boxes else [],
            locator=cell.locator or spot.block.locator,
            origin=cell.origin or "native",
            table=table.id,
            row=self.judge.label_at(spot),
            column=table.columns[column],
            cell=cell,
            warnings=[_UNSURE] * any(each.doubtful for each in cells) + self._hidden(spot) + about_it,
            **cell.model_dump(include={"group", "value", "unit", "scale", "amount", "currency", "period", "url"}),
        )

    def _hidden(self, spot: Spot) -> list[str]:
        locators = [cell.locator for cell in spot.cells if cell.locator] or [*filter(None, [spot.block.locator])]
        return [finding.message for finding in self.document.findings if is_hidden_at(finding, locators)]
