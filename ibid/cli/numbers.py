"""`ibid numbers`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from ibid.cli.app import columns, show
from ibid.cli.documents import save_download
from ibid.cli.operations import reader_command
from ibid.errors import UsageError
from ibid.meaning.line_items.numbers import Number, Numbers
from ibid.meaning.line_items.wording import number_in_words, remarks_on, source_in_words
from ibid.read.downloads import FileFormat
from ibid.read.numbers import get_numbers
from ibid.read.numbers.export import numbers_file

Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write them to this .xlsx or .csv file.")]
_FORMATS: dict[str, FileFormat] = {".xlsx": "xlsx", ".csv": "csv"}


@reader_command(get_numbers, "numbers")
def numbers(found: Numbers, scope: str | None, output: Output = None) -> None:
    """Give line items, ratios and forecasts across organisations and periods, each with its cell."""
    if not output:
        show(found, numbers_text(found), failed=not found.numbers)
        return
    if not (form := _FORMATS.get(output.suffix.lower())):
        raise UsageError(f"{output} must end in .xlsx or .csv. For JSON, use --json in place of --output.")
    save_download(numbers_file(found, scope or "consolidated", form), output)
    if not found.numbers:
        raise typer.Exit(1)


def numbers_text(found: Numbers) -> str:
    gaps = [
        f"Missing: {', '.join(filter(None, [one.organisation, one.item, one.period]))}. {one.reason}"
        for one in found.missing
    ]
    return "\n\n".join([listed_numbers(found.numbers), "\n".join(gaps)]).strip() or "No document has line items."


def listed_numbers(numbers: list[Number]) -> str:
    by_organisation = groupby(numbers, lambda one: one.organisation)
    return "\n\n".join(_of_organisation(name, list(some)) for name, some in by_organisation)


def _of_organisation(name: str | None, some: list[Number]) -> str:
    lines = columns([_fields(one) for one in some]).split("\n")
    with_remarks = [
        text for line, one in zip(lines, some, strict=True) for text in (line, *(f"    {r}" for r in remarks_on(one)))
    ]
    return "\n".join([*filter(None, [name]), *with_remarks])


def _fields(number: Number) -> list[str]:
    period = number.period.label if number.period else ""
    places = "; ".join(dict.fromkeys(map(source_in_words, number.sources)))
    return [number.item, period, number_in_words(number), places, " ".join(one.url for one in number.sources)]
