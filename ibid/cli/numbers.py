"""`ibid numbers`."""

from itertools import groupby

from ibid.cli.app import columns, show
from ibid.cli.operations import reader_command
from ibid.meaning.line_items.numbers import Number, Numbers
from ibid.meaning.line_items.wording import number_in_words, remarks_on, source_in_words
from ibid.read.numbers import get_numbers


@reader_command(get_numbers, "numbers")
def numbers(found: Numbers) -> None:
    """Give line items, ratios and forecasts across organisations and periods, each with its cell."""
    show(found, numbers_text(found), failed=not found.numbers)


def numbers_text(found: Numbers) -> str:
    parts = [_of_organisation(name, list(some)) for name, some in groupby(found.numbers, lambda one: one.organisation)]
    gaps = [
        f"Missing: {', '.join(filter(None, [one.organisation, one.item, one.period]))}. {one.reason}"
        for one in found.missing
    ]
    return "\n\n".join([*parts, "\n".join(gaps)]).strip() or "There are no documents."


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
