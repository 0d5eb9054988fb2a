"""reStructuredText. Its directives read no files, and those that docutils does not know stay as they are written."""

from collections.abc import Iterator

from docutils import nodes
from docutils.core import publish_doctree

from ibid.document import Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, placed_table
from ibid.ingest.formats.flow import heading_draft, text_draft
from ibid.text import as_script, join_lines

_SETTINGS = {
    "file_insertion_enabled": False, "raw_enabled": False, "report_level": 5, "halt_level": 5, "_disable_config": True,
    "doctitle_xform": False, "docinfo_xform": False, "syntax_highlight": "none", "line_length_limit": 10**9,
}  # fmt: skip


def read_rst(text: str) -> Iterator[Draft]:
    return _drafts(publish_doctree(text, settings_overrides=_SETTINGS), 0)


def _drafts(parent: nodes.Element, level: int) -> Iterator[Draft]:
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.Invisible):
            continue
        line = next((inner.line for inner in node.findall(nodes.TextElement) if inner.line), None)
        place = Locator(lines=(line, line + node.rawsource.rstrip().count("\n"))) if line else None
        if isinstance(node, nodes.system_message):
            yield from (text_draft("code", source.astext(), place) for source in node.findall(nodes.literal_block))
        elif isinstance(node, nodes.tgroup):
            yield from _table(node, place)
        elif isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            yield heading_draft(_text(node), level, (line and Locator(lines=(line - 1, line - 1))) or None)
        elif isinstance(node, nodes.FixedTextElement):
            yield text_draft("formula" if isinstance(node, nodes.math_block) else "code", node.astext(), place)
        elif isinstance(node, nodes.TextElement | nodes.field):
            listed = isinstance(parent, nodes.list_item) and node is parent.children[0]
            yield text_draft("list" if listed else "text", (_marker(parent) if listed else "") + _text(node), place)
        else:
            yield from _drafts(node, level + isinstance(node, nodes.section))


def _marker(item: nodes.Element) -> str:
    items = item.parent
    return f"{items.get('start', 1) + items.index(item)}. " if isinstance(items, nodes.enumerated_list) else "• "


def _text(node: nodes.Element) -> str:
    for script in list(
        node.findall(lambda inner: isinstance(inner, nodes.superscript | nodes.subscript | nodes.footnote_reference))
    ):
        script.children[:] = [nodes.Text(as_script(script.astext(), raised=not isinstance(script, nodes.subscript)))]
    return join_lines([line for line in node.astext().split("\n") if line])


def _table(group: nodes.tgroup, place: Locator | None) -> Iterator[Draft]:
    cells, busy_until = [], dict[int, int]()
    for row, entries in enumerate(group.findall(nodes.row)):
        column = 0
        for entry in entries.children:
            assert isinstance(entry, nodes.Element)
            while busy_until.get(column, 0) > row:
                column += 1
            rowspan, colspan = entry.get("morerows", 0) + 1, entry.get("morecols", 0) + 1
            cells += [Placed(row, column, text, rowspan, colspan)] if (text := _text(entry)) else []
            busy_until.update(dict.fromkeys(range(column, column + colspan), row + rowspan))
            column += colspan
    if cells:
        yield placed_table(cells, place)
