"""Word's tables, brought into a shape in which their rows survive: none inside another, and no row cut short."""

from collections.abc import Iterator, Set
from itertools import count

from lxml import etree

from ibid.ingest.formats.ooxml import Element, remove
from ibid.ingest.formats.word_xml import W, find, new_paragraph, new_run, text_in, value

MAX_LABEL = 80  # characters; a longer line is prose, and names nothing


def untangle_tables(body: Element, figures: Set[Element]) -> None:
    """A table or figure in a cell follows the table around it, as an inset. The same mark stands in both places."""
    numbers = count(1)
    waiting = body.findall(f"{W}tbl")[::-1]
    while waiting:
        table = waiting.pop()
        if _is_grid(table, figures):
            blocks = _take_insets(table, figures, numbers)
            for block in reversed(blocks):
                table.addnext(block)
            _unstyle_labels(table)
        elif any(_has_inset(cell, figures) for row in _cells_in(table) for cell in row):
            blocks = _flatten(table)
        else:
            continue
        waiting += [block for block in reversed(blocks) if block.tag == f"{W}tbl"]


def pad_rows(body: Element) -> None:
    """A row that starts further right would have its figures under the wrong columns."""
    for row in list(body.iter(f"{W}tr")):
        if (skipped := value(row, "trPr/gridBefore")) and int(skipped):
            find(row, "trPr").addnext(cell := etree.Element(f"{W}tc"))
            etree.SubElement(etree.SubElement(cell, f"{W}tcPr"), f"{W}gridSpan", {f"{W}val": skipped})
            etree.SubElement(cell, f"{W}p")
            etree.strip_elements(find(row, "trPr"), f"{W}gridBefore")


def _cells_in(table: Element) -> list[list[Element]]:
    return [row.findall(f"{W}tc") for row in table.iterchildren(f"{W}tr") if find(row, "trPr/del") is None]


def _lines_in(cell: Element, figures: Set[Element]) -> list[str]:
    texts = (text_in(block).strip() for block in cell.iterchildren(f"{W}p") if block not in figures)
    return list(filter(None, texts))


def _has_inset(cell: Element, figures: Set[Element]) -> bool:
    return any(block.tag == f"{W}tbl" or block in figures for block in cell)


def _is_grid(table: Element, figures: Set[Element]) -> bool:
    """Whether it has rows and columns, and a cell of plain text. Any other table only lays things out."""
    rows = [[cell for cell in row if _has_inset(cell, figures) or _lines_in(cell, figures)] for row in _cells_in(table)]
    plain = any(not _has_inset(cell, figures) for row in rows for cell in row)
    return plain and sum(map(bool, rows)) > 1 and max(map(len, rows)) > 1


def _flatten(table: Element) -> list[Element]:
    blocks = [block for row in _cells_in(table) for cell in row for block in cell.iterchildren(f"{W}p", f"{W}tbl")]
    for block in blocks:
        table.addprevious(block)
    remove([table])
    return blocks


def _take_insets(table: Element, figures: Set[Element], numbers: Iterator[int]) -> list[Element]:
    """Each inset comes after a line with its mark and its label."""
    taken = []
    for cell, label in _labelled_cells(table, figures):
        waiting = list(cell)[::-1]
        while waiting:
            block = waiting.pop()
            if block.tag == f"{W}tbl" and not _is_grid(block, figures):
                waiting += reversed(_flatten(block))
            elif block.tag == f"{W}tbl" or block in figures:
                mark = f"[inset {next(numbers)}]"
                block.addprevious(new_paragraph(new_run(mark)))
                taken += [new_paragraph(new_run(f"{mark} {label}" if len(label) <= MAX_LABEL else mark)), block]
    return taken


def _labelled_cells(table: Element, figures: Set[Element]) -> list[tuple[Element, str]]:
    """The cells with insets. What names one is its row's first cell, or its own first line, or the cell above it."""
    labelled = []
    above: list[str] = []
    for row in filter(None, _cells_in(table)):
        lines = [next(iter(_lines_in(cell, figures)), "") for cell in row]
        row_name = "" if _has_inset(row[0], figures) else lines[0]
        heads = above if len(above) == len(row) else [""] * len(row)
        labelled += [
            (cell, row_name or line or head)
            for cell, line, head in zip(row, lines, heads, strict=True)
            if _has_inset(cell, figures)
        ]
        above = ["" if _has_inset(cell, figures) else line for cell, line in zip(row, lines, strict=True)]
    return labelled


def _unstyle_labels(table: Element) -> None:
    """A heading's style on all of a cell's text is for looks, but would have the table taken for a page's layout."""
    for row in _cells_in(table):
        for cell in row:
            if len(_lines_in(cell, frozenset())) <= 1:
                remove(cell.iterfind(f"{W}p/{W}pPr/{W}pStyle"))
