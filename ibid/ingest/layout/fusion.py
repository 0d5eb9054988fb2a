"""One page's blocks. A layout says what stands where and in which order; the page's own words fill it in."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ibid.document import Box, Page, finding, overlap
from ibid.ingest.drafts import Draft, DraftPage, Evidence, Region, RegionKind, lines_of
from ibid.ingest.gates import numbers_in
from ibid.ingest.layout.artwork import cropped_to_artwork, is_page_form, over_icons, unseen_drawings
from ibid.ingest.layout.code import looks_like_code
from ibid.ingest.layout.exhibits import with_chart_titles, with_figures_apart, with_titles_on_their_text
from ibid.ingest.layout.figures import (
    is_figure,
    is_logo,
    is_shaded_table,
    labelled_drawings,
    labels_among,
    outermost,
    with_drawn_figures,
)
from ibid.ingest.layout.framed import exhibits_on, with_parts, without_exhibits
from ibid.ingest.layout.health import Health
from ibid.ingest.layout.legibility import doubtful_words, ocr_findings
from ibid.ingest.layout.mending import is_wrapped_heading
from ibid.ingest.layout.monospace import without_listings
from ibid.ingest.layout.readings import BULLETS, best_reading, order_findings
from ibid.ingest.parsers.choose import Native
from ibid.ingest.tables.find import find_tables
from ibid.ingest.tables.grid import Grid
from ibid.ingest.tables.margins import check_margins
from ibid.ingest.tables.patterns import Kind
from ibid.ingest.tables.phrases import split_phrases
from ibid.pdf.geometry import Word, box_of, group_lines, line_text
from ibid.pdf.page import NativePage
from ibid.text import normalise

MAX_SLANTED_LABEL = 12  # points; larger slanted text is a watermark
MIN_ITEM_WORDS = 4  # after a bullet; a page number may stand between two
MATHS = re.compile("[=∑∏∫√≤≥≈∈⊕×÷]")

Placed = list[tuple[Region, Box]]


def fuse(whole: NativePage, health: Health, regions: list[Region], save_picture: Callable[[Box], str]) -> DraftPage:
    frame, layer = whole.frame, health.layer
    everything = _placed(whole, health, regions)
    exhibits = exhibits_on(whole, lambda part: _grids(part, everything))
    places = [exhibit.place for exhibit in exhibits]
    page = without_exhibits(whole, exhibits) if exhibits else whole
    proposed = [(r, box) for r, box in everything if not any(overlap(box, place.box) > 0.5 for place in places)]
    grids = _grids(page, proposed)
    placed = _cropped(page, proposed, grids)
    if len(placed) < len(proposed):  # small tables do not count inside a picture, which this was not
        grids = _grids(page, placed)
    tables = [Draft("table", [], page.number, frame, grid.box, grid=replace(grid, words=[])) for grid in grids]
    tables += places

    parsed, loose = _filled(page, placed, over_icons(_outside(grids, page), page), grids)
    for find in (labelled_drawings, unseen_drawings):
        parsed, loose = with_drawn_figures(page, parsed, loose, tables, find)
    parsed, loose, listings = without_listings(page, parsed, loose)
    reading = best_reading(page, parsed, loose, tables + listings)
    labels = {word for draft in parsed if draft.kind == "image" for word in draft.words}
    stamps = [Draft("furniture", lines_of([word]), page.number, frame) for word in page.slanted if word not in labels]
    drafts = [with_figures_apart(draft, whole.words) for draft in with_parts(reading.drafts, exhibits)]
    drafts = with_chart_titles(drafts, page.horizontals)
    drafts = with_titles_on_their_text(drafts) + stamps
    _measure_room(drafts)
    for draft in drafts:
        draft.lines = [replace(line, words=[]) for line in draft.lines]
        if draft.kind == "image":
            draft.image = save_picture(frame.to_display(draft.box))

    shape = Page(
        page=page.number,
        width=round(frame.display_width, 1),
        height=round(frame.display_height, 1),
        text_layer=layer,
        blank=page.blank,
        parser=Native().identity if reading.own and any(draft.kind != "image" for draft in parsed) else None,
    )
    findings = [*ocr_findings(whole, health), *order_findings(page, reading)]
    findings += check_margins(page, grids, _outside(grids, page))
    unread = [frame.to_display(exhibit.place.box) for exhibit in exhibits if exhibit.is_unread_table]
    for region, box in placed:
        if region.kind == "table" and _rows_of_figures([word for word in loose if word.is_in(box)]) >= 2:
            unread.append(region.bbox)
    message = "What looks like a table could not be put into rows and columns. Its words are kept as text."
    findings += [finding("table-structure", "warn", message, page.number, box) for box in unread]
    grids += [grid for exhibit in exhibits for grid in exhibit.grids]
    return DraftPage(shape, drafts, _evidence(whole, health, grids), findings)


def _placed(page: NativePage, health: Health, regions: list[Region]) -> Placed:
    """The regions with their boxes, and the page's own pictures where the parser has not told them apart."""
    placed = [(region, page.frame.from_display(region.bbox)) for region in regions]
    placed = [(region, box) for region, box in placed if region.kind != "image" or not is_shaded_table(box, page)]
    kept = [(region, box) for region, box in placed if region.kind != "image" or not is_page_form(box, page)]
    scanned = health.layer != "mixed" and any(word.confidence for word in page.words)
    pictures = []
    if len(kept) < len(placed):
        seen = [box for region, box in kept if region.kind == "image"]
        pictures = [box for box in outermost(page.pictures) if not any(overlap(box, other) for other in seen)]
        pictures += unseen_drawings(page, page.words, seen + pictures)
    elif not regions and not scanned:
        pictures = outermost(page.pictures)
    return kept + [(Region(kind="image", bbox=page.frame.to_display(box)), box) for box in pictures]


def _grids(page: NativePage, placed: Placed) -> list[Grid]:
    pictures = [box for region, box in placed if region.kind == "image"]
    return find_tables(page, [(box, r.markup) for r, box in placed if r.kind == "table" and r.markup], pictures)


def _outside(grids: list[Grid], page: NativePage) -> list[Word]:
    in_tables = {word for grid in grids for word in grid.words}
    return [word for word in page.words if word not in in_tables]


def _cropped(page: NativePage, placed: Placed, grids: list[Grid]) -> Placed:
    tables, free = [grid.box for grid in grids], _outside(grids, page)
    return [
        (region, cropped)
        for region, box in placed
        if (cropped := cropped_to_artwork(box, page, free, tables) if region.kind == "image" else box)
    ]


def _filled(page: NativePage, placed: Placed, free: list[Word], grids: list[Grid]) -> tuple[list[Draft], list[Word]]:
    """The parser's regions with their share of the `free` words, which are in no table, and the rest of those."""
    groups, loose = _distribute(free, [box for _, box in placed])

    def draft(kind: RegionKind, words: list[Word], box: Box | None = None) -> Draft:
        return Draft(kind, lines_of(words), page.number, page.frame, box)

    drafts: list[Draft] = []
    slanted = page.slanted
    for (region, box), words in zip(placed, groups, strict=True):
        if region.kind == "image":
            labels = labels_among(words, [word for word in free if word.is_in(box)]) if is_figure(box, grids) else None
            if labels and is_logo(box, page.frame):  # what stands on a banner is the running header
                labels = set()
            loose += [word for word in words if word not in (labels or ())]
            if labels is not None:
                askew = [word for word in slanted if word.is_in(box) and word.size < MAX_SLANTED_LABEL]
                slanted = [word for word in slanted if word not in askew]
                drafts.append(draft("image", [word for word in words if word in labels] + askew, box))
        elif region.kind == "table" or (words and _misread(region, words)):
            loose += words
        elif words:
            drafts += [draft(region.kind, part) for part in _split_at_gaps(words)]
            if region.kind == "formula" and region.markup:
                drafts[-1].text = region.markup
    return drafts, loose


def _rows_of_figures(words: list[Word]) -> int:
    return sum(sum(phrase.kind is Kind.AMOUNT for phrase in split_phrases(line)) >= 2 for line in group_lines(words))


def _evidence(page: NativePage, health: Health, grids: list[Grid]) -> Evidence:
    boxes = [grid.box for grid in grids]
    in_tables = [word for word in page.words if any(word.is_in(box) for box in boxes)]
    return Evidence(
        text=" ".join(word.text for word in page.words),
        inked=bool(page.words or health.to_read),
        table_numbers=Counter(numbers_in(" ".join(word.text for word in in_tables))),
        doubtful=doubtful_words(page),
    )


def _measure_room(drafts: list[Draft]) -> None:
    """A line is short against its column, which may be wider than its own block."""
    left, upper, right, lower = np.array([draft.box for draft in drafts], float).reshape(-1, 4).T
    in_body = np.array([draft.kind != "furniture" for draft in drafts], bool)
    shows_margin = in_body & np.array([d.kind != "image" and bool(len(d.lines) > 1 or d.grid) for d in drafts], bool)
    for index, draft in enumerate(drafts):
        x0, top, x1, bottom = draft.box
        level = in_body & (np.minimum(lower, bottom) - np.maximum(upper, top) > 2)
        level[index] = False
        wall = left[level & (left >= x1)].min(initial=np.inf)
        draft.margin = float(right[shows_margin & (left < x1) & (right <= wall)].max(initial=x1))
        as_short = (lower - upper < max(1.5 * (bottom - top), 30)) & ((left >= x1) | (right <= x0))
        in_row = bool((level & as_short).any() and level.sum() > 1)
        draft.in_row = in_row and not is_wrapped_heading(draft.lines)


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


def _misread(region: Region, words: list[Word]) -> bool:
    """The flash tier takes rows of figures for formulas, indented prose for code, and list items for headers."""
    if region.kind == "furniture":
        first, *rest = group_lines(words)[0]
        return normalise(first.text) in BULLETS and (not rest or len(rest) >= MIN_ITEM_WORDS)
    if region.kind not in ("formula", "code") or region.markup:
        return False
    lines = [line_text(line) for line in group_lines(words)]
    return not (any(map(MATHS.search, lines)) if region.kind == "formula" else looks_like_code(lines))


def _split_at_gaps(words: list[Word]) -> list[list[Word]]:
    """Part a region where a table has been taken out of its middle."""
    lines = group_lines(words)
    parts = [list(lines[0])]
    for above, below in pairwise(lines):
        if box_of(below)[1] - box_of(above)[3] > 2.2 * max(above[0].size, below[0].size):
            parts.append([])
        parts[-1] += below
    return parts
