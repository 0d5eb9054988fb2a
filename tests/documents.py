"""Canonical documents written out by hand, for what is worked out from them when they are read."""

from ibid.document import Block, Cell, Document, Fragment, Section, Table
from ibid.ingest.layout.numbering import number_of


def document_of(*items):
    """A string is a paragraph, "## 5.1 Title" a heading and "---" a page break.

    A list is a table's rows under one header row, and a dict has a block's own fields.
    """
    blocks, sections, tables, page = [], [], [], 1
    for item in items:
        if item == "---":
            page += 1
            continue
        name = f"b{len(blocks) + 1}"
        if isinstance(item, list):
            tables.append(table := _table(f"t{len(tables) + 1}", item, name, page))
            item = {"type": "table", "table": table.id, "text": table.text(table.fragments[0])}
        elif isinstance(item, str) and item.startswith("#"):
            sections.append(section := _section(item, sections, name, page))
            item = {"type": "heading", "text": section.title}
        elif isinstance(item, str):
            item = {"text": item}
        usual = {
            "type": "text",
            "page": page,
            "section": sections[-1].id if sections else None,
            "raw": "",
            "search": "",
        }
        blocks.append(Block(id=name, **usual | item))
    return Document(sha256="", format="pdf", stages="", pages=[], blocks=blocks, sections=sections, tables=tables)


def _section(heading, earlier, block, page):
    marks, title = heading.split(" ", 1)
    parent = next((section.id for section in reversed(earlier) if section.level < len(marks)), None)
    label = (number := number_of(title)) and number.label
    name = f"s{len(earlier) + 1}"
    return Section(id=name, title=title, number=label, level=len(marks), parent=parent, block=block, page=page)


def _table(name, rows, block, page):
    return Table(
        id=name,
        pages=[page],
        header_rows=1,
        columns=rows[0],
        rows=[[Cell(text=text, page=page) for text in row] for row in rows],
        fragments=[Fragment(block=block, page=page, start=0, stop=len(rows))],
    )
