"""One page's blocks. The parser says what stands where and in which order; the page's own words fill it in."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ibid.document import Box, Page, area, finding, overlap, union
from ibid.ingest.drafts import Draft, DraftPage, Evidence, Region, RegionKind, lines_of
from ibid.ingest.gates import numbers_in
from ibid.ingest.layout.code import looks_like_code, with_listings
from ibid.ingest.layout.health import Health
from ibid.ingest.layout.legibility import ocr_findings
from ibid.ingest.layout.paragraphs import insert_in_order, paragraphs, top_down
from ibid.ingest.tables.find import find_tables
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.patterns import FIGURE_CAPTION, NOTE, Kind
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.bidi import reads_right_to_left
from ibid.pdf.geometry import WORD_GAP, Word, box_of, group_lines, line_text
from ibid.pdf.page import NativePage
from ibid.text import fold, weight

MIN_PICTURE = 80 * 72 / 150  # points that are 80 pixels in a saved picture; anything smaller is an ornament
MAX_LABEL_WEIGHT = 16  # a longer paragraph on a picture is text that happens to have a background
LABEL_REACH = 20  # points around a chart in which its axis labels and legend stand
_MARKER = re.compile(
    r"(?i)[^\w\s]|[(（]?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+|[一二三四五六七八九十]+)[.、)）]?|(?:item"
    r"|note) \d+[a-c]?\.?|[⁰-⁾¹²³]+"
)
_MATHS = re.compile("[=∑∏∫√≤≥≈∈⊕×÷]")


def fuse(page: NativePage, health: Health, regions: list[Region], save_picture: Callable[[Box], str]) -> DraftPage:
    frame, layer = page.frame, health.layer
    placed = [(region, frame.from_display(region.bbox)) for region in regions]
    scanned = layer != "mixed" and any(word.confidence for word in page.words)
    if not regions and not scanned:
        placed = [(Region(kind="image", bbox=frame.to_display(box)), box) for box in _outermost(page.pictures)]
    pictures = [box for region, box in placed if region.kind == "image"]
    grids = find_tables(page, [(box, r.markup) for r, box in placed if r.kind == "table" and r.markup], pictures)
    in_tables = {word for grid in grids for word in grid.words}
    groups, loose = _distribute([word for word in page.words if word not in in_tables], [box for _, box in placed])

    def draft(kind: RegionKind, words: list[Word], box: Box | None = None) -> Draft:
        return Draft(kind, lines_of(words), page.number, frame, box)

    drafts: list[Draft] = []
    slanted = page.slanted
    for (region, box), words in zip(placed, groups, strict=True):
        if region.kind == "image":
            prose = _prose_among(words) if _is_figure(box, grids) else set(words)
            loose += [word for word in words if word in prose]
            if _is_figure(box, grids) and len(prose) <= 0.8 * len(words):
                labels = [word for word in slanted if word.is_in(box) and word.size < 12]
                slanted = [word for word in slanted if word not in labels]
                drafts.append(draft("image", [word for word in words if word not in prose] + labels, box))
        elif region.kind == "table" or (words and _misread(region, words)):
            loose += words
        elif words:
            drafts += [draft(region.kind, part) for part in _split_at_gaps(words)]
            if region.kind == "formula" and region.markup:
                drafts[-1].text = region.markup

    recovered = [draft("text", words) for words in paragraphs(loose)]
    tables = [Draft("table", [], page.number, frame, grid.box, grid=replace(grid, words=[])) for grid in grids]
    # A parser lists headers and footnotes apart from the flow, wherever they stand.
    aside = [d for d in drafts if d.kind in ("furniture", "footnote")]
    ordered = [d for d in drafts if d not in aside] or recovered.copy()
    for item in sorted([*(d for d in recovered if d not in ordered), *tables, *aside], key=lambda d: d.box[1]):
        insert_in_order(ordered, item, lambda d: d.box)
    ordered = with_listings(_join_markers(top_down(_with_labels_in_charts(ordered), lambda d: d.box)))
    ordered += [draft("furniture", [word]) for word in slanted]
    for picture in (d for d in ordered if d.kind == "image"):
        picture.image = save_picture(frame.to_display(picture.box))

    shape = Page(
        page=page.number,
        width=round(frame.display_width, 1),
        height=round(frame.display_height, 1),
        text_layer=layer,
        blank=page.blank,
    )
    _measure_room(ordered)
    findings = list(ocr_findings(page, health))
    for region, box in placed:
        if region.kind == "table" and _rows_of_figures([word for word in loose if word.is_in(box)]) >= 2:
            message = "What looks like a table could not be put into rows and columns. Its words are kept as text."
            findings.append(finding("table-structure", "warn", message, page.number, region.bbox))
    return DraftPage(shape, ordered, _evidence(page, health, grids), findings)


def _rows_of_figures(words: list[Word]) -> int:
    return sum(sum(phrase.kind is Kind.AMOUNT for phrase in split_phrases(line)) >= 2 for line in group_lines(words))


def _with_labels_in_charts(drafts: list[Draft]) -> list[Draft]:
    """A parser often draws a chart's box around the plot alone."""
    charts = [
        (d, (d.box[0] - LABEL_REACH, d.box[1] - LABEL_REACH, d.box[2] + LABEL_REACH, d.box[3] + LABEL_REACH))
        for d in drafts
        if d.kind == "image"
    ]
    kept = []
    for draft in drafts:
        label = draft.kind == "text" and all(
            weight(line.text) < 4 and not (NOTE.match(line.text) and ":" in fold(line.text)) for line in draft.lines
        )
        chart = next((chart for chart, reach in charts if overlap(draft.box, reach) > 0.6), None) if label else None
        if chart and not FIGURE_CAPTION.match(draft.lines[0].text):
            chart.lines += draft.lines
            chart.area = union([chart.box, draft.box])
        else:
            kept.append(draft)
    return kept


def _evidence(page: NativePage, health: Health, grids: list[Grid]) -> Evidence:
    boxes = [grid.box for grid in grids]
    in_tables = [word for word in page.words if any(word.is_in(box) for box in boxes)]
    return Evidence(
        text=" ".join(word.text for word in page.words),
        inked=bool(page.words or health.to_read),
        table_numbers=Counter(numbers_in(" ".join(word.text for word in in_tables))),
    )


def _measure_room(drafts: list[Draft]) -> None:
    """A line is short against its column, which may be wider than its own block."""
    boxes = [(draft, draft.box) for draft in drafts if draft.kind != "furniture"]
    for draft in drafts:
        x0, top, x1, bottom = draft.box
        level = [box for other, box in boxes if other is not draft and min(box[3], bottom) - max(box[1], top) > 2]
        wall = min((box[0] for box in level if box[0] >= x1), default=float("inf"))
        draft.margin = max(
            [
                x1,
                *(
                    box[2]
                    for other, box in boxes
                    if box[0] < x1 and box[2] <= wall and other.kind != "image" and (len(other.lines) > 1 or other.grid)
                ),
            ]
        )
        draft.in_row = (
            any(box[3] - box[1] < max(1.5 * (bottom - top), 30) and (box[0] >= x1 or box[2] <= x0) for box in level)
            and len(level) > 1
        )


def _outermost(pictures: list[Box]) -> list[Box]:
    largest = sorted(pictures, key=area, reverse=True)[:50]
    return [box for index, box in enumerate(largest) if not any(overlap(box, other) > 0.8 for other in largest[:index])]


def _distribute(words: list[Word], boxes: list[Box]) -> tuple[list[list[Word]], list[Word]]:
    """Each word goes to the smallest box that holds its centre. The second list has those that none holds."""
    groups: list[list[Word]] = [[] for _ in range(len(boxes) + 1)]
    if words and boxes:
        x, y = np.array([(word.x, word.y) for word in words]).T[:, :, None]
        x0, y0, x1, y1 = np.array(boxes).T
        cost = np.where(
            (x >= x0 - 3) & (x <= x1 + 3) & (y >= y0 - 1.5) & (y <= y1 + 1.5), (x1 - x0) * (y1 - y0), np.inf
        )
        for word, index in zip(
            words, np.where(np.isfinite(cost).any(axis=1), cost.argmin(axis=1), -1).tolist(), strict=True
        ):
            groups[index].append(word)
        return groups[:-1], groups[-1]
    return groups[:-1], list(words)


def _is_figure(box: Box, grids: list[Grid]) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= MIN_PICTURE and sum(overlap(box, grid.box) for grid in grids) < 0.5


def _prose_among(words: list[Word]) -> set[Word]:
    def is_prose(paragraph: list[Word]) -> bool:
        text = " ".join(word.text for word in paragraph)
        gaps = [b.x0 - a.x1 > 1.2 * a.size for line in group_lines(paragraph) for a, b in pairwise(line)]
        wordy = sum(map(str.isalpha, text)) > 0.5 * len(text) and sum(gaps) <= 1
        return wordy and weight(text) * max(paragraph[0].size / 9, 1) ** 2 > MAX_LABEL_WEIGHT

    prose = {word for paragraph in paragraphs(words) if is_prose(paragraph) for word in paragraph}
    mostly = sum(len(word.text) for word in prose) > 0.6 * sum(len(word.text) for word in words)
    return set(words) if mostly else prose


def _misread(region: Region, words: list[Word]) -> bool:
    """The flash tier takes rows of figures for formulas, and indented prose for code."""
    if region.kind not in ("formula", "code") or region.markup:
        return False
    lines = [line_text(line) for line in group_lines(words)]
    return not (any(map(_MATHS.search, lines)) if region.kind == "formula" else looks_like_code(lines))


def _split_at_gaps(words: list[Word]) -> list[list[Word]]:
    """Part a region where a table has been taken out of its middle."""
    lines = group_lines(words)
    parts = [list(lines[0])]
    for above, below in pairwise(lines):
        if box_of(below)[1] - box_of(above)[3] > 2.2 * max(above[0].size, below[0].size):
            parts.append([])
        parts[-1] += below
    return parts


def _join_markers(drafts: list[Draft]) -> list[Draft]:
    """A bullet or number in the margin belongs to the line beside it, as does the start of a line that was cut."""
    joined: list[Draft] = []
    for draft in drafts:
        last = joined[-1] if joined else None
        if last and last.lines and draft.lines and "image" not in (last.kind, draft.kind):
            start, line = last.lines[-1], draft.lines[0]
            gap = (line.box[0] - start.box[2]) / line.size
            level = start.box[1] < (line.box[1] + line.box[3]) / 2 < start.box[3]
            if (
                level
                and gap > -0.2
                and (gap < 0.6 or (gap < 7 and len(last.lines) == 1 and _MARKER.fullmatch(start.text)))
            ):
                joint = " " if gap > WORD_GAP else ""
                first, second = (line, start) if reads_right_to_left(start.text + line.text) else (start, line)
                line.raw, line.text = first.raw + joint + second.raw, first.text + joint + second.text
                line.box = union([start.box, line.box])
                last.lines.pop()
                joined[-1:] = [last] * bool(last.lines)
        joined.append(draft)
    return joined
