"""How a whole document writes its numbers."""

from itertools import chain

from ibid.document import Document
from ibid.text.digits import POINT, UNSETTLED, Convention, convention_of

_WORKBOOKS = ("xlsx", "xls")


def convention_in(document: Document) -> Convention:
    """The numbers of a sheet were given decimal points when it was read, whatever the language of its words."""
    if document.format in _WORKBOOKS:
        return POINT
    cells = [cell for table in document.tables for row in table.rows for cell in row if cell.text]
    if document.format == "csv" and any(cell.raw and "," in cell.raw and "," not in cell.text for cell in cells):
        return POINT
    prose = (block.text for block in document.blocks if not block.table)
    found = convention_of(chain((cell.text for cell in cells), prose))
    return UNSETTLED if document.format == "csv" and found.decimal == "," else found
