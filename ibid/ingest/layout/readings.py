"""A page's two readings, the parser's and ibid's own, and the choice between them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ibid.document import Box, Finding, finding, union
from ibid.ingest.drafts import Draft, RegionKind, lines_of
from ibid.ingest.layout.code import with_listings
from ibid.ingest.layout.faults import Typesetting, lone_markers, scattered
from ibid.ingest.layout.figures import with_labels_in_charts
from ibid.ingest.layout.furniture import MARGIN, set_apart
from ibid.ingest.layout.mending import (
    WRITTEN,
    with_credits_as_text,
    with_lines_joined,
    with_paragraphs_joined,
    with_sentences_whole,
)
from ibid.ingest.layout.menus import with_menu_apart
from ibid.ingest.layout.order import in_reading_order
from ibid.ingest.layout.paragraphs import paragraphs
from ibid.ingest.layout.placing import insert_in_order, top_down
from ibid.ingest.layout.records import with_records_whole
from ibid.ingest.layout.roles import is_pictured_title, with_footnotes, with_titles
from ibid.ingest.layout.unordered import unordered
from ibid.pdf.geometry import Word, is_mostly_right_to_left
from ibid.pdf.page import NativePage
from ibid.text import normalise

BULLETS = frozenset("•●◼■□▪☐☑☒✓")
# What the better reading must still have for a finding. Fewer are found on right pages too.
MIN_FAULTS = 3
MIN_SCRAPS = 14
MIN_LONE_MARKERS = 3
MAX_PASSED_OVER = 100  # words; a parser that missed more, and most of the page, has no order to offer
KIND_SHARE = 0.6  # of a paragraph's words that the parser must have put in one kind of region


@dataclass(frozen=True)
class Reading:
    drafts: list[Draft]
    faults: list[Box]
    own: bool  # ibid's, from geometry


def best_reading(page: NativePage, parsed: list[Draft], loose: list[Word], tables: list[Draft]) -> Reading:
    """`parsed` are the parser's blocks in its order, and `loose` the words in none. The parser wins a tie."""
    flowing = [draft for draft in parsed if draft.kind in (*WRITTEN, "furniture")]
    kinds = {word: draft.kind for draft in flowing for word in draft.words}
    running = [draft for draft in flowing if draft.kind == "furniture"]
    words = [*(word for word, kind in kinds.items() if kind != "furniture"), *loose]
    own_paragraphs = paragraphs(words)
    typesetting = Typesetting(words, own_paragraphs)

    def text(paragraph: list[Word]) -> Draft:
        kind = "title" if is_pictured_title(paragraph, page) else _kind(paragraph, kinds)
        return Draft(kind, lines_of(paragraph), page.number, page.frame)

    def scored(ordered: list[Draft], *, own: bool) -> Reading:
        ordered = with_menu_apart(with_records_whole(ordered))
        drafts = with_listings(with_paragraphs_joined(with_lines_joined(ordered), own_paragraphs))
        return Reading(with_sentences_whole(with_credits_as_text(drafts)), typesetting.faults(drafts), own)

    readings = []
    has_listing = any(draft.kind == "code" for draft in tables)  # its place is not in the parser's order
    if flowing and not has_listing and len(loose) <= max(len(kinds), MAX_PASSED_OVER):
        # A parser lists headers and footnotes apart from the flow, wherever they stand.
        aside = [draft for draft in parsed if draft.kind in ("furniture", "footnote")]
        ordered = insert_in_order(
            [d for d in parsed if d not in aside], [*map(text, paragraphs(loose)), *tables, *aside]
        )
        readings.append(scored(top_down(with_labels_in_charts(ordered)), own=False))
    if not readings or readings[0].faults:
        blocks = [*map(text, own_paragraphs), *tables, *running, *(d for d in parsed if d not in flowing)]
        ordered = _own_order(with_labels_in_charts(blocks), backwards=is_mostly_right_to_left(words))
        readings.append(scored(ordered if flowing else with_titles(ordered), own=True))
    return min(readings, key=lambda reading: len(reading.faults))


def order_findings(page: NativePage, reading: Reading) -> Iterator[Finding]:
    if len(scraps := scattered(reading.drafts)) >= MIN_SCRAPS:
        places, fault = scraps, f"{len(scraps)} short pieces stand side by side, as in a table, chart or map"
    elif len(reading.faults) >= MIN_FAULTS:
        places, fault = reading.faults, f"in {len(reading.faults)} places a line, sentence or column breaks off"
    elif len(markers := lone_markers(reading.drafts)) >= MIN_LONE_MARKERS:
        places, fault = markers, f"{len(markers)} bullets or item numbers are parted from their text"
    elif sign := next(unordered(reading.drafts), None):
        places, fault = sign
    else:
        return
    message = f"The text may be out of order: {fault}. Check it against the page."
    yield finding("reading-order", "warn", message, page.number, page.frame.to_display(union(places)))


def _kind(paragraph: list[Word], kinds: dict[Word, RegionKind]) -> RegionKind:
    """What a parser took it for."""
    ((kind, count),) = Counter(kinds.get(word, "text") for word in paragraph).most_common(1)
    bulleted = kind == "title" and not paragraph[-1].bold and normalise(paragraph[0].text) in BULLETS
    return kind if count > KIND_SHARE * len(paragraph) and not bulleted else "text"


def _own_order(drafts: list[Draft], *, backwards: bool) -> list[Draft]:
    """Headers and footers belong to no column."""
    head, foot = set_apart(drafts)
    body = [draft for draft in drafts if draft not in (*head, *foot)]
    notes = [draft for draft in body if draft.kind == "furniture"]
    sideways = [draft for draft in body if _runs_along_margin(draft)]
    flow = in_reading_order([draft for draft in body if draft not in (*notes, *sideways)], backwards=backwards)
    before, after = (in_reading_order(part, backwards=backwards) for part in (head, foot))
    return [*before, *insert_in_order(with_footnotes(flow), notes), *sideways, *after]


def _runs_along_margin(draft: Draft) -> bool:
    assert draft.frame
    outside = draft.box[2] < MARGIN * draft.frame.width or draft.box[0] > (1 - MARGIN) * draft.frame.width
    return outside and draft.kind == "text" and all(word.turned for word in draft.words)
