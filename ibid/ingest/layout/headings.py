"""Which lines are headings, by their bookmarks, numbers and fonts."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ibid.ingest.drafts import Draft, DraftPage, Line
from ibid.ingest.layout.numbering import Number, is_list_item, number_of
from ibid.ingest.layout.outline import MAJOR_RANK, Heading, Outline
from ibid.ingest.layout.prose import ends_paragraph
from ibid.ingest.tables.patterns import CAPTION, CONTINUED, FIGURE_CAPTION, NOTE, is_date
from ibid.ingest.tables.units import is_unit_line
from ibid.text import has_han, join_lines, shorten, squeeze, weight

MAX_WEIGHT = 42
LARGER = 1.12  # times the body's size

_CONTENTS = re.compile(r"目[录次]|(?:tableof)?contents|index|(?:图表|正文)目录")
_ENTRY = re.compile(r"(?:[.·…] ?){3,}\s*[\dIVXⅠ-Ⅻ]*$|\D \d{1,3}$|^\d{1,3}$")
_SENTENCE_END = ("。", "；", ";", "，", ",", "、", "：", ":")
# Broker reports open a paragraph with these, in place of a heading.
_RUN_IN = re.compile(
    r"\W{0,2}(?P<title>投资要点|核心观点|投资建议|盈利预测[\w、]{0,9}|估值[\w、]{0,7}|风险提示|风险因素|事件)\s*[:：。]"
)
_BARE_TITLE = re.compile(
    r"\W{0,2}(?:(?:投资)?要点|核心观点|投资(?:建议|摘要)|盈利预测[\w、]{0,9}|估值[\w、]{0,7}|风险提示|[前引]言|参考文献)[:：]?"
)


@dataclass(frozen=True)
class _Context:
    body_size: float
    bookmarks: dict[str, int]
    outline: Outline


def find_headings(pages: list[DraftPage], bookmarks: list[tuple[int, int, str]]) -> None:
    """Cut each page's drafts at headings and list items, and give every draft that starts a section its title."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for draft in page.drafts:
            for line in draft.lines if draft.kind == "text" else ():
                sizes[round(line.size * 2) / 2] += len(line.text)
    outline = Outline()
    for page in pages:
        marked = {squeeze(title): level for level, number, title in bookmarks if number == page.page.page}
        context = _Context(max(sizes, key=sizes.__getitem__, default=10), marked, outline)
        if _is_contents(page):
            outline.close_front_matter()
            page.drafts = [replace(d, kind="list") if d.kind in ("title", "text") else d for d in page.drafts]
            continue
        page.drafts = [part for draft in _with_bare_numbers_joined(page.drafts) for part in _cut(draft, context)]
        if page.page.page == 1 and len(pages) > 1:
            outline.close_front_matter()


def _is_contents(page: DraftPage) -> bool:
    lines = [line.text for draft in page.drafts if draft.kind not in ("furniture", "image") for line in draft.lines]
    lines += [row[-1].text for draft in page.drafts if draft.grid for row in draft.grid.rows]
    entries = sum(bool(_ENTRY.search(text[-40:])) for text in lines)
    titled = any(_CONTENTS.fullmatch(squeeze(text)) for text in lines[:8])
    majors = sum(bool((number := number_of(text)) and number.rank <= MAJOR_RANK) for text in lines)
    if majors >= 6 and entries >= 0.6 * majors:
        return True
    return (
        entries >= 5
        and entries > (0.25 if titled else 0.6) * len(lines)
        and (titled or any("…" in t or "...." in t for t in lines))
    )


def _with_bare_numbers_joined(drafts: list[Draft]) -> list[Draft]:
    """A standard prints a term's number on a line of its own, above the term."""
    joined: list[Draft] = []
    for draft in drafts:
        last = joined[-1] if joined else None
        bare = last and last.kind in ("text", "title") and number_of(last.lines[-1].text)
        if (
            last
            and bare
            and not bare.rest
            and bare.scheme in ("dotted", "item", "chapter")
            and draft.kind in ("text", "title")
        ):
            joined[-1] = replace(last, lines=last.lines + draft.lines)
        else:
            joined.append(draft)
    return joined


def _cut(draft: Draft, context: _Context) -> list[Draft]:
    if draft.kind not in ("text", "title", "list", "footnote"):
        return [draft]
    parts: list[Draft] = []
    lines, index, open_part = draft.lines, 0, False
    while index < len(lines):
        fresh = (
            not open_part
            or ends_paragraph(lines[index - 1], lines[index], draft)
            or lines[index - 1].text.endswith(("。", "；", "：", ":"))
        )
        heading, length = _heading_at(index, draft, context) if fresh else (None, 0)
        if heading and length and CONTINUED.search(heading.text) and context.outline.is_open(heading):
            parts.append(replace(draft, kind="furniture", lines=lines[index : index + length]))
        elif heading:
            title = context.outline.place(heading)
            parts.append(
                replace(
                    draft, kind="title" if length else "text", lines=lines[index : index + (length or 1)], title=title
                )
            )
        elif not open_part or (fresh and is_list_item(lines[index].text) and parts[-1].kind != "list"):
            listed = is_list_item(lines[index].text) and draft.kind != "footnote"
            parts.append(
                replace(
                    draft,
                    kind="list" if listed else "text" if draft.kind == "title" else draft.kind,
                    lines=[lines[index]],
                )
            )
        else:
            parts[-1].lines.append(lines[index])
        index, open_part = index + (length or 1), not length
    return parts


def _heading_at(index: int, draft: Draft, context: _Context) -> tuple[Heading | None, int]:
    """The heading that starts at a line, and how many lines it takes: none where it runs into its paragraph."""
    lines = draft.lines
    line = lines[index]
    number = number_of(line.text)
    length = 1
    while (
        index + length < len(lines)
        and length < 3
        and _runs_on(lines[index + length - 1], lines[index + length], draft, context)
    ):
        length += 1
    if (
        number
        and not number.rest
        and index + length < len(lines)
        and weight(lines[index + length].text) < MAX_WEIGHT / 2
    ):
        length += 1
    text = join_lines(own.text for own in lines[index : index + length])
    if number and not number.rest and length > 1:
        text = f"{line.text} {text[len(line.text) :].lstrip()}"
    after = lines[index + length] if index + length < len(lines) else None
    alone = after is None or ends_paragraph(lines[index + length - 1], after, draft) or line.bold > after.bold
    stressed = line.bold or (line.size > LARGER * context.body_size and line.confidence is None)
    heading = Heading(
        text,
        number,
        line.size if line.confidence is None else context.body_size,
        line.bold,
        context.bookmarks.get(squeeze(text)),
    )

    if heading.bookmark is not None and alone:
        return heading, length
    if CAPTION.match(text) or FIGURE_CAPTION.match(text) or is_unit_line(text) or sum(map(str.isalpha, text)) < 2:
        return None, 0
    short = alone and weight(text) <= MAX_WEIGHT
    if number and number.scheme == "dotted":
        if context.outline.expects(number) or (short and stressed and number.path[-1] > 0):
            if short and not text.endswith(_SENTENCE_END) and not (text.endswith(".") and weight(text) > 15):
                return heading, length
            return replace(heading, text=f"{number.label} {shorten(number.rest, 30)}"), 0
        return None, 0
    if number and short and _is_numbered_title(number, text, stressed or draft.kind == "title", context):
        return heading, length
    if run_in := _RUN_IN.match(line.text):
        return replace(heading, text=run_in["title"], number=None, run_in=True), int(run_in.end() == len(line.text))
    plain = short and not (
        text.endswith((*_SENTENCE_END, ".")) or text[0].islower() or NOTE.match(text) or is_date(text) or draft.in_row
    )
    plain &= not re.search("[。，]" if line.size < LARGER * context.body_size else "。", text) and not re.match(
        r"\w{2,5}：", text
    )
    # In a standard everything that is a heading has a number, and formulas come in all sizes.
    plain &= sum(map(str.isalpha, text)) > 0.6 * len(text.replace(" ", "")) and (
        line.bold or not context.outline.in_clause
    )
    whole = index == 0 and (after is None or not after.bold or line.size > after.size)
    if _BARE_TITLE.fullmatch(text.replace(" ", "")) or (
        plain and not number and (draft.kind == "title" or (stressed and whole and draft.kind == "text"))
    ):
        return replace(heading, number=None), length
    return None, 0


def _runs_on(above: Line, below: Line, draft: Draft, context: _Context) -> bool:
    """Whether a heading's next line is still the heading."""
    stressed = above.bold or above.size > LARGER * context.body_size or draft.kind == "title"
    alike = above.bold == below.bold and abs(above.size - below.size) < 0.5
    return stressed and alike and not ends_paragraph(above, below, draft) and not number_of(below.text)


def _is_numbered_title(number: Number, text: str, stressed: bool, context: _Context) -> bool:
    if text.endswith(_SENTENCE_END[:6]) or (number.rank > 2 and not number.rest):
        return False
    if number.rank <= 4:
        cross_reference = number.rest[:1].islower() or number.rest.startswith(
            (",", "，", "”", "的", "中", "给", "描", "规定")
        )
        return not cross_reference and (stressed or has_han(text) or number.rank <= 2)
    if number.scheme == "1":
        return context.outline.expects(number) and weight(text) < 20 and (stressed or has_han(text))
    if text.endswith(_SENTENCE_END) or (text.endswith(".") and not text.isupper() and weight(text) > 15):
        return False
    return number.rank <= 6 and (
        stressed or (has_han(text) and weight(text) < 20 and not re.search("[，,：:。]", text))
    )
