"""Numbers one a line, and in words what a reader should know of each."""

import csv
import io
from decimal import Decimal

from ibid.meaning.line_items.numbers import Number, Numbers
from ibid.meaning.line_items.wording import amount_in_words, source_in_words
from ibid.read.numbers.export.grid import inputs_of, label_of, owner_of
from ibid.text.export import inert

CSV_COLUMNS = [
    *("organisation", "item", "period", "end", "months", "amount", "currency", "unit", "basis", "scope"),
    *("publisher", "date", "context", "formula", "document", "page", "url", "notes"),
]


def to_csv(found: Numbers, scope: str) -> str:
    """A grid could not hold each number's basis, url and notes. What is missing has a line with no amount."""
    writer = csv.DictWriter(buffer := io.StringIO(), CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for number in found.numbers:
        writer.writerow(_as_text(_fields(number) | {"scope": scope}) | {"amount": f"{Decimal(str(number.amount)):f}"})
    for gap in found.missing:
        fields = gap.model_dump(include={"organisation", "item", "period"})
        writer.writerow(_as_text(fields | {"basis": "missing", "scope": scope, "notes": gap.reason}))
    return buffer.getvalue()


def _fields(number: Number) -> dict[str, object]:
    period, sources = number.period, number.sources
    return number.model_dump(include=set(CSV_COLUMNS)) | {
        "organisation": owner_of(number),
        "period": period and period.label,
        "end": period and period.end,
        "months": period and period.months,
        "document": "; ".join(dict.fromkeys(source.document.name for source in sources)),
        "page": " ".join(dict.fromkeys(str(source.page) for source in sources if source.page)),
        "url": " ".join(source.url for source in sources),
        "notes": " ".join(filter(None, [_worked_out(number), *cautions(number), opinion(number)])),
    }


def _as_text(fields: dict[str, object]) -> dict[str, str]:
    return {name: "" if value is None else inert(str(value)) for name, value in fields.items()}


def _worked_out(number: Number) -> str | None:
    inputs = [f"{name} = {one.item} {label_of(one.period)} = {one.amount:,}" for name, one in inputs_of(number).items()]
    return f"It is {number.calculation}, where {'; '.join(inputs)}." if inputs else None


def cautions(number: Number) -> list[str]:
    others = []
    for other in number.also_reported:
        places = "; ".join(map(source_in_words, other.sources))
        others.append(f"Also reported as {amount_in_words(other.amount, other.currency, number.unit)} in {places}.")
    return [*others, *(number.warnings or ())]


def opinion(number: Number) -> str:
    prices = ", ".join(amount_in_words(price.amount, price.currency, None) for price in number.target_price or ())
    return " ".join(filter(None, [number.rating and f"Rating: {number.rating}.", prices and f"Target: {prices}."]))
