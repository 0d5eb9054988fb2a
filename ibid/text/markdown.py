"""Documents and tables written as Markdown."""

import re
from collections.abc import Iterable, Sequence

from ibid.document import Block, Document, Table

_ACTIVE = re.compile(r"<(?=[a-zA-Z/!?])|\](?=[(:])")
_STARTS_BLOCK = re.compile(r"^(?=#|>|```|~~~|\[(?:TABLE|FIGURE|PAGE))", re.MULTILINE)


def as_text(text: str) -> str:
    """A document's words, such that a Markdown viewer runs no HTML and loads no link from them."""
    return _STARTS_BLOCK.sub(r"\\", _ACTIVE.sub(r"\\\g<0>", re.sub(r"\\(?=[\\<\]|])", r"\\\\", text)))


def markdown_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|").replace("\n", " ") for cell in cells) + " |"


def table_markdown(table: Table, rows: range | None = None) -> str:
    body = table.rows[table.header_rows :] if rows is None else [table.rows[index] for index in rows]
    lines = [
        map(as_text, table.columns),
        ["---"] * len(table.columns),
        *((as_text(cell.text) for cell in row) for row in body),
    ]
    return "\n\n".join([*map(as_text, banners(table)), "\n".join(map(markdown_row, lines))])


def banners(table: Table) -> list[str]:
    """What the header says across the columns, and so in the name of none."""
    texts = (cell.text for row in table.rows[: table.header_rows] for cell in row)
    return [text for text in texts if text and not any(text in name for name in table.columns)]


def blocks_markdown(document: Document, blocks: Sequence[Block], *, tables: bool) -> list[tuple[Block, str]]:
    """Each block that is not furniture. Without `tables`, a table is the marker [TABLE: t3]."""
    levels = {section.block: section.level for section in document.sections}
    by_id = {table.id: table for table in document.tables}
    written: list[tuple[Block, str]] = []
    seen = set()
    present = {block.id for block in blocks}
    for block in blocks:
        if block.type == "furniture" or block.table in seen:
            continue
        if block.table:
            seen.add(block.table)
            table = by_id[block.table]
            here = [fragment for fragment in table.fragments if fragment.block in present]
            rows = range(max(here[0].start, table.header_rows), here[-1].stop)
            marker = f"[TABLE: {table.id}]"
            # With nothing between them, two tables would read as one.
            parts = [marker] * bool(written and written[-1][0].table) + [table_markdown(table, rows)]
            text = "\n\n".join(parts) if tables else marker
        elif block.type == "heading":
            text = "#" * min(levels.get(block.id, 6), 6) + " " + as_text(block.text.replace("\n", " "))
        elif block.type == "code":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            text = f"{fence}\n{block.text}\n{fence}"
        elif block.type == "image":
            text = f"[FIGURE: {block.id}] {as_text(' '.join(block.text.split()))}".rstrip()
        else:
            text = as_text(block.text)
        written.append((block, text))
    return written


def document_markdown(document: Document) -> str:
    return "\n\n".join(text for _, text in blocks_markdown(document, document.blocks, tables=True)) + "\n"
