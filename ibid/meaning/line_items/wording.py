"""Numbers in words that people read: for the command line, and beside a search's hits."""

from ibid.meaning.line_items.numbers import Number, Source

_SCALES = ((10**6, " m"), (1, ""))


def amount_in_words(amount: float, currency: str | None, unit: str | None) -> str:
    """Never rounded, unless it is a quotient."""
    if unit == "fraction":
        return f"{_digits(100 * amount, 2)}%"
    scale, word = next((scale, word) for scale, word in _SCALES if amount % scale == 0 or scale == 1)
    digits = _digits(amount / scale, 4) + (word if amount else "")
    return " ".join(filter(None, [currency, digits, None if unit == "ratio" else unit]))


def number_in_words(number: Number) -> str:
    return amount_in_words(number.amount, number.currency, number.unit)


def source_in_words(source: Source) -> str:
    return ", ".join(filter(None, [source.document.name, f"page {source.page}" if source.page else None]))


def remarks_on(number: Number) -> list[str]:
    prices = " / ".join(amount_in_words(one.amount, one.currency, None) for one in number.target_price or ())
    opinion = ", ".join(filter(None, [number.publisher, number.date, number.rating, prices and f"target {prices}"]))
    others = [
        f"also reported as {amount_in_words(one.amount, one.currency, number.unit)} ({source_in_words(one.sources[0])})"
        for one in number.also_reported
    ]
    said = [number.context, opinion, number.formula and f"= {number.formula}", *others, *(number.warnings or ())]
    return [remark for remark in said if remark]


def _digits(value: float, places: int) -> str:
    return f"{value:,.{places}f}".rstrip("0").rstrip(".")
