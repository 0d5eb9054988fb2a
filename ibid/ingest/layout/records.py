"""Records that stand under each other, each beneath the same row of names. They are read one by one."""

from bisect import bisect_right
from collections import defaultdict

from ibid.ingest.drafts import Draft
from ibid.ingest.layout.order import LEVEL, in_reading_order, rows_of


def with_records_whole(drafts: list[Draft]) -> list[Draft]:
    """The gutter between their fields runs down the whole page, as if they were columns."""
    names = [draft for draft in drafts if draft.kind == "title" and len(draft.lines) == 1]
    tops: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for row in rows_of(names):
        texts = tuple(draft.lines[0].text for draft in row)
        if len(set(texts)) == len(texts) > 1:
            tops[texts].append(row[0].box[1] - LEVEL)
    cuts = max(tops.values(), key=len, default=[])
    straddled = any(draft.box[1] < cut < draft.box[3] - LEVEL for draft in drafts for cut in cuts)
    if len(cuts) < 2 or straddled:
        return drafts
    before, *records = parts = [list[Draft]() for _ in range(len(cuts) + 1)]
    for draft in drafts:
        parts[bisect_right(cuts, draft.box[1])].append(draft)
    return [*before, *(draft for record in records for draft in in_reading_order(record))]
