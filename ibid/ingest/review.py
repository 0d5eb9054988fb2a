"""A person's corrections and decisions. Each gives a new canonical document."""

from collections import Counter, defaultdict

from ibid.document import Block, Box, Cell, Correction, Document, Finding, Review, Table, finding, overlap
from ibid.errors import ConflictError, NotFoundError, UsageError
from ibid.ingest.gates import doubtful_blocks, text_quality
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.tables.footing import check_totals
from ibid.ingest.tables.names import renamed_columns
from ibid.ingest.tables.surroundings import LEAD_LENGTH
from ibid.text import fold, normalise, shorten, squeeze

SAME_PLACE = 0.5  # of a box
_LOST = "correction-lost"
_RECHECKED = ("rubbish", "doubtful-ocr", "table-total")


def accept(document: Document, names: list[str], review: Review) -> Document:
    if unknown := set(names) - {item.id for item in document.findings}:
        raise NotFoundError(f"The document has no finding {min(unknown)}. `ibid findings` lists them.", "no-finding")
    findings = [
        f.model_copy(update={"accepted": review}) if f.id in names and not f.accepted else f for f in document.findings
    ]
    return document.model_copy(update={"findings": findings})


def correct(
    document: Document,
    target: str,
    cell: tuple[int, int] | None,
    text: str,
    review: Review,
    expected_text: str | None = None,
) -> Document:
    """`target` is a block, or a table with the `cell` at (row, column), both counted from 1."""
    table = next((table for table in document.tables if table.id == target), None)
    block = next((block for block in document.blocks if block.id == target), None)
    old: Block | Cell
    if table and cell:
        if not (1 <= cell[0] <= len(table.rows) and 1 <= cell[1] <= len(table.columns)):
            raise UsageError(
                f"Table {target} has {len(table.rows)} rows, header included, and {len(table.columns)} columns."
            )
        old = table.rows[cell[0] - 1][cell[1] - 1]
        document = _with_cell(document, table, cell[0] - 1, cell[1] - 1, normalise(text))
    elif block and not block.table and not cell:
        old = block
        document = _with_block(document, block, normalise(text))
    elif table or block:
        raise UsageError(
            "A table is corrected by cell and any other block as a whole: "
            f"`{block.table if block and block.table else 't3'} --row R --column C`, or `b41`."
        )
    else:
        raise NotFoundError(
            f"The document has no block or table {target}. `ibid read DOC --page N --json` shows the ids."
        )
    if expected_text is not None and normalise(expected_text) != normalise(old.text):
        raise ConflictError(
            f"There stands {shorten(old.text, 60)!r} now, and not {shorten(expected_text, 60)!r}. Look at it again.",
            "text-changed",
            text=old.text,
        )
    row, column = cell or (None, None)
    record = Correction(
        target=target,
        row=row,
        column=column,
        page=old.page,
        bbox=old.bbox,
        old=old.text,
        new=normalise(text),
        review=review,
    )
    return _rechecked(document.model_copy(update={"corrections": [*document.corrections, record]}))


def carry_over(old: Document, new: Document) -> Document:
    """Apply the old parse's corrections where the same text stands in the same place, and report the others.

    Those that the new one has already are left out, so it can be done again after the old one has gained more.
    """
    same_file = old.sha256 == new.sha256
    lost = [item for item in old.findings if item.gate == _LOST and not item.accepted]
    if not same_file:  # whose readers must learn nothing of the old one's text
        lost = [item.model_copy(update={"message": _lost_message("A correction")}) for item in lost]
    made = Counter((record.review, record.new) for record in new.corrections)
    for record in old.corrections:
        if made[record.review, record.new]:
            made[record.review, record.new] -= 1
            continue
        places = _places(new, record, record.old)
        own = record.target, (record.row, record.column) if record.row and record.column else None
        if len(places) == 1 or (same_file and own in places):
            new = correct(new, *(own if own in places else places[0]), record.new, record.review)
        elif not _places(new, record, record.new):
            lost.append(_lost(record, new, quoted=same_file))
    # An acceptance is about these very bytes.
    accepted = {item.id: item.accepted for item in old.findings if item.accepted and same_file}
    known = {item.id for item in new.findings}
    findings = [*new.findings, *(item for item in lost if item.id not in known)]
    return new.model_copy(
        update={"findings": [f.model_copy(update={"accepted": f.accepted or accepted.get(f.id)}) for f in findings]}
    )


def _lost(record: Correction, new: Document, *, quoted: bool) -> Finding:
    where = record.target + (f", row {record.row}, column {record.column}" if record.row else "")
    what = f"{shorten(record.old, 60)!r} to {record.new!r}" if quoted else f"{where} in the version before"
    page = record.page if any(page.page == record.page for page in new.pages) else None
    return finding(_LOST, "warn", _lost_message(f"{record.review.by}'s correction of {what}"), page)


def _lost_message(correction: str) -> str:
    return f"{correction} no longer matches the text. Make it again if it is needed."


def _places(document: Document, record: Correction, text: str) -> list[tuple[str, tuple[int, int] | None]]:
    def matches(item: Block | Cell) -> bool:
        return item.page == record.page and _coincide(item.bbox, record.bbox) and squeeze(item.text) == squeeze(text)

    if record.row is None:
        return [(block.id, None) for block in document.blocks if not block.table and matches(block)]
    return [
        (table.id, (row, column))
        for table in document.tables
        for row, cells in enumerate(table.rows, 1)
        for column, cell in enumerate(cells, 1)
        if matches(cell) and (record.bbox or (table.id, row, column) == (record.target, record.row, record.column))
    ]


def _coincide(a: Box | None, b: Box | None) -> bool:
    return max(overlap(a, b), overlap(b, a)) > SAME_PLACE if a and b else a == b


def _corrected(block: Block, text: str) -> Block:
    return block.model_copy(
        update={"text": text, "search": fold(text), "origin": "corrected", "confidence": None, "lines": None}
    )


def _with_block(document: Document, block: Block, text: str) -> Document:
    number = number_of(text)
    heading = {"title": text, "number": number.label if number else None}
    sections = [
        s.model_copy(update=heading) if s.block == block.id and block.type == "heading" else s
        for s in document.sections
    ]
    # A table repeats the lines around it.
    tables = [
        t.model_copy(
            update={
                "caption": t.caption and _replaced(t.caption, block.text, text),
                "text_before": text[-LEAD_LENGTH:] if t.text_before == block.text[-LEAD_LENGTH:] else t.text_before,
                "footnotes": [text if n == block.text else n for n in t.footnotes],
            }
        )
        if not t.pages or block.page in t.pages
        else t
        for t in document.tables
    ]
    blocks = [_corrected(block, text) if other is block else other for other in document.blocks]
    return document.model_copy(update={"blocks": blocks, "sections": sections, "tables": tables})


def _replaced(caption: str, old: str, new: str) -> str:
    """A caption may be a title and the line that names its period."""
    if caption == old or caption.startswith(f"{old}, "):
        return new + caption.removeprefix(old)
    return caption.removesuffix(old) + new if caption.endswith(f", {old}") else caption


def _with_cell(document: Document, table: Table, row: int, column: int, text: str) -> Document:
    cell = table.rows[row][column]
    update = {
        "text": text,
        "raw": cell.text if cell.raw is None else cell.raw,
        "origin": "corrected",
        "confidence": None,
    }
    rows = [list(cells) for cells in table.rows]
    rows[row][column] = cell.model_copy(update=update)
    changed = table.model_copy(update={"rows": rows})
    changed = changed.model_copy(update={"columns": renamed_columns(changed)})
    fragment = next(fragment for fragment in table.fragments if fragment.start <= row < fragment.stop)
    scores = [c.confidence for cells in rows[fragment.start : fragment.stop] for c in cells if c.confidence is not None]
    blocks = [
        _corrected(block, changed.text(fragment)).model_copy(update={"confidence": min(scores, default=None)})
        if block.id == fragment.block
        else block
        for block in document.blocks
    ]
    return document.model_copy(
        update={"blocks": blocks, "tables": [changed if other is table else other for other in document.tables]}
    )


def _rechecked(document: Document) -> Document:
    """A correction can settle a finding, and can make a total stop adding up."""
    by_page: dict[int | None, list[Block]] = defaultdict(list)
    for block in document.blocks:
        by_page[block.page].append(block)
    fresh: list[Finding] = [item for page, blocks in by_page.items() for item in text_quality(page, blocks)]
    fresh += [item for table in document.tables for item in check_totals(table)]
    fresh += [item for item in document.findings if item.gate == "doubtful-ocr" and doubtful_blocks(by_page[item.page])]
    known = {item.id: item for item in document.findings}
    findings = [item for item in document.findings if item.gate not in _RECHECKED] + [
        known.get(item.id, item) for item in fresh
    ]
    return document.model_copy(update={"findings": sorted(findings, key=lambda item: item.page or 0)})
