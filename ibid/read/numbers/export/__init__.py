"""What `get_numbers` gives, as a workbook or as CSV."""

from typing import Literal

from ibid.errors import UsageError
from ibid.meaning.line_items.numbers import Numbers
from ibid.read.downloads import Download, FileFormat, check_format
from ibid.read.numbers import get_numbers
from ibid.read.numbers.export.lists import to_csv
from ibid.read.numbers.export.sheets import to_xlsx
from ibid.read.operations import ReleaseName, operation
from ibid.read.reader import Readers

MAX_SIZE = 20_000_000  # characters of the answer's JSON, which is about 30,000 numbers


@operation("POST /numbers/file", for_agents=False)
def export_numbers(
    readers: Readers,
    items: list[str],
    *,
    organisations: list[str] | None = None,
    periods: list[str] | None = None,
    documents: list[str] | None = None,
    scope: Literal["consolidated", "parent"] | None = None,
    format: FileFormat = "xlsx",
    release: ReleaseName = None,
) -> Download:
    """The answer of get_numbers as a workbook with links and live formulas, or as CSV with a line for each number."""
    check_format(format)
    found = get_numbers(
        readers,
        items,
        organisations=organisations,
        periods=periods,
        documents=documents,
        scope=scope,
        release=release,
        budget=MAX_SIZE,
    )
    if found.next_offset:
        raise UsageError(f"This is more than the {found.next_offset:,} numbers that fit in one file. Ask for fewer.")
    return numbers_file(found, scope or "consolidated", format)


def numbers_file(found: Numbers, scope: str, form: FileFormat) -> Download:
    warnings = []
    if found.missing:
        warnings.append(f"Not found: {len(found.missing)}. The file gives the reasons.")
    if doubtful := sum(bool(number.warnings) for number in found.numbers):
        warnings.append(f"Numbers with a warning: {doubtful}. The file marks them.")
    content = to_csv(found, scope) if form == "csv" else to_xlsx(found, scope)
    return Download.spreadsheet(f"numbers-{found.release}", content, tuple(warnings))
