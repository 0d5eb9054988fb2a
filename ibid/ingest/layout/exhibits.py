"""A chart's own title, notes and figures, apart from the text around it."""

from dataclasses import replace
from itertools import pairwise

from ibid.document import Box, overlap
from ibid.ingest.drafts import Draft, lines_of
from ibid.ingest.layout.numbering import number_of
from ibid.ingest.layout.order import is_prose
from ibid.ingest.tables.patterns import FIGURE_CAPTION
from ibid.pdf.geometry import Rule, Word, group_lines

SAME_END = 3  # points between the ends of a frame's two rules
MAX_HEAD = 110  # points from its upper rule to the chart
MAX_FOOT = 170  # and from the chart to the lower
HEADER_RULE = 0.1  # of the page's height; a higher rule is the running header's
TITLE_GAP = 2.0  # ems between a title and the rule over it, or the text under it
MAX_BETWEEN = 8  # blocks of a figure


def with_figures_apart(draft: Draft, drawn: list[Word]) -> Draft:
    """The figures on thin neighbouring bars touch, and 5 beside 14 is not 514. `drawn` is the page's order."""
    if draft.kind != "image":
        return draft
    pairs = {pair for line in group_lines(draft.words) for pair in pairwise(line)} - set(pairwise(drawn))
    touching = {right for left, right in pairs if left.text[-1].isdecimal() and right.text[0].isdecimal()}
    words = [replace(word, spaced=True) if word in touching else word for word in draft.words]
    return replace(draft, lines=lines_of(words)) if touching else draft


def with_chart_titles(drafts: list[Draft], rules: list[Rule]) -> list[Draft]:
    """Between the two rules that frame a chart, a bold line is its caption or credit, and heads no section."""
    frames = [(d.box, frame) for d in drafts if d.kind == "image" and (frame := _frame_of(d, rules))]
    marked = list(drafts)
    for chart, frame in frames:
        inside = [draft for draft in drafts if draft.kind in ("title", "text") and overlap(draft.box, frame) > 0.9]
        above = sorted((draft for draft in inside if draft.box[1] < chart[1]), key=lambda draft: draft.box[1])
        if (
            not above
            or not _is_chart_title(above[0], frame)
            or any(FIGURE_CAPTION.match(d.lines[0].text) for d in above)
        ):
            continue
        for draft in inside:
            if draft.kind == "title" or draft.lines[0].bold:
                marked[drafts.index(draft)] = replace(draft, kind="caption" if draft is above[0] else "footnote")
    return marked


def with_titles_on_their_text(drafts: list[Draft]) -> list[Draft]:
    """A figure beside a heading does not come between it and its first paragraph."""
    ordered = list(drafts)
    boxes = (draft.box for draft in drafts if draft.kind == "image")
    figures = [(x0, top - MAX_HEAD, x1, bottom + MAX_HEAD) for x0, top, x1, bottom in boxes]
    for title in (draft for draft in drafts if draft.kind == "title" or _is_bold_line(draft)):
        start = ordered.index(title) + 1
        following = ordered[start : start + MAX_BETWEEN]
        count = next((n for n, draft in enumerate(following) if _is_right_under(draft, title)), 0)
        of_figures = all(
            any(overlap(d.box, reach) for reach in figures) for d in following[:count] if d.kind != "furniture"
        )
        if count and figures and of_figures and is_prose(following[count]):
            ordered.insert(start + count - 1, ordered.pop(start - 1))
    return ordered


def _frame_of(chart: Draft, rules: list[Rule]) -> Box | None:
    assert chart.frame
    x0, top, x1, bottom = chart.box
    across = [
        rule for rule in rules if rule.start < (x0 + x1) / 2 < rule.end and rule.end - rule.start > 0.8 * (x1 - x0)
    ]
    highest = max(top - MAX_HEAD, HEADER_RULE * chart.frame.height)
    frames = (
        (upper.start, upper.at, upper.end, lower.at)
        for upper in across
        if highest < upper.at < top
        for lower in across
        if bottom < lower.at < bottom + MAX_FOOT
        if max(abs(upper.start - lower.start), abs(upper.end - lower.end)) < SAME_END
    )
    return min(frames, key=lambda frame: frame[3] - frame[1], default=None)


def _is_chart_title(draft: Draft, frame: Box) -> bool:
    first = draft.lines[0]
    return first.bold and draft.box[1] - frame[1] < TITLE_GAP * first.size and not number_of(first.text)


def _is_bold_line(draft: Draft) -> bool:
    return draft.kind == "text" and len(draft.lines) == 1 and draft.lines[0].bold


def _is_right_under(draft: Draft, title: Draft) -> bool:
    size = title.lines[-1].size
    x0, top, x1, _ = draft.box
    return x0 < title.box[2] and title.box[0] < x1 and -size / 2 < top - title.box[3] < TITLE_GAP * size
