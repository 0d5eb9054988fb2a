"""Numbers that stand in cells as text, in the spellings of other countries and programs."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ibid.document import Finding, finding
from ibid.ingest.formats.cells import Placed

_NUMBER = re.compile(r"[-+−(\s$€£¥]*(\d(?:[\d.,'’\u00a0\u202f ]*\d)?)[)%\s€]*")
# 250.75- from accounting systems, and 1.2E+03. Without a mark or a sign, 12E3 may be a part's number.
_MACHINE_FORM = re.compile(r"((?!0\d)\d[\d,.]*)-(?<!^(?:19|20)\d\d-)|-?\d(?:[.,]\d+[eE][-+]?|[eE][-+])\d\d?")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[.'’\u00a0\u202f ]\d{3})+|\d+)(?:,\d+)?")
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:[,'’\u00a0\u202f ]\d{3})+|\d+)(?:\.\d+)?")


def respell_numbers(cells: list[Placed], separator: str | None = None) -> Iterator[Finding]:
    """1.234,5 becomes 1234.5. What 1,234 is, the other numbers of its column say, or else those of the file."""
    for cell in cells:
        if written := _MACHINE_FORM.fullmatch(cell.text):
            cell.raw = cell.text
            cell.text = f"-{written[1]}" if written[1] else f"{Decimal(cell.text.replace(',', '.')):f}"
    numbers = [
        (cell, match[1]) for cell in cells if not cell.text.isdecimal() and (match := _NUMBER.fullmatch(cell.text))
    ]
    marks: dict[int | None, set[str]] = {None: set()}
    for cell, digits in numbers:
        comma, point = bool(_WITH_COMMA.fullmatch(digits)), bool(_WITH_POINT.fullmatch(digits))
        if comma != point:
            for scope in (cell.column, None):
                marks.setdefault(scope, set()).add("," if comma else ".")
    doubted = set()
    for cell, digits in numbers:
        known = marks.get(cell.column) or marks[None] or ({".", ","} if separator == ";" else {"."})
        if separator == "," and cell.column not in marks and known == {","}:
            known = {".", ","}  # the commas of that other column may only part the items of lists
        # In a file of commas, 1,5 alone in its column is as likely a list.
        if known == {","} and _WITH_COMMA.fullmatch(digits) and (separator != "," or marks[None] == {","}):
            cell.raw, cell.text = cell.text, cell.text.replace(digits, re.sub(r"[^\d,]", "", digits).replace(",", "."))
        elif len(known) > 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) and cell.column not in doubted:
            doubted.add(cell.column)
            assert cell.locator
            message = (
                f"In {cell.locator.describe()}, {digits} may have a decimal mark or a thousands mark, and the "
                "file does "
                "not show which. Save it with decimal points and no thousands marks, or accept that a point is decimal."
            )
            yield finding("decimal-mark", "hold", message)
        elif _WITH_POINT.fullmatch(digits) and "." in digits and (plain := re.sub(r"[^\d.,]", "", digits)) != digits:
            cell.raw, cell.text = cell.text, cell.text.replace(digits, plain)
