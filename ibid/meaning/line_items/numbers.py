"""What `get_numbers` gives, the same in the library, the CLI, REST and MCP."""

from typing import Any, Literal

from pydantic import Field

from ibid.document import Data, Period


def _where_given(description: str | None = None) -> Any:
    """An answer has hundreds of numbers, so what most of them lack is left out of its JSON."""
    return Field(None, exclude_if=lambda value: not value, description=description)


class DocumentName(Data):
    id: str
    name: str


class Source(Data):
    document: DocumentName
    page: int | None
    table: str | None
    row: str
    text: str = Field(description="As printed")
    url: str
    note: str | None = _where_given("To which its row points; read_section takes it")


class Reading(Data):
    amount: int | float
    currency: str | None
    sources: list[Source]


class Input(Data):
    """Of a derived number. Its cell is the source at the same place."""

    name: str = Field(description="In `calculation`")
    item: str
    period: Period
    amount: int | float
    currency: str | None
    unit: str | None = _where_given()


class Price(Data):
    amount: int | float
    currency: str | None


class Number(Data):
    item: str = Field(description="As it was asked for")
    organisation: str | None
    period: Period | None
    amount: int | float = Field(description="In base units: 43.2% is 0.432")
    currency: str | None
    unit: str | None = _where_given(
        "Unless it is a sum of money: fraction, ratio, times, days, shares, per share, or as printed"
    )
    basis: Literal["reported", "derived", "forecast"]
    formula: str | None = None
    calculation: str | None = _where_given("The formula over its inputs alone, with + - * / ^ and abs")
    inputs: list[Input] | None = _where_given()
    sources: list[Source]
    also_reported: list[Reading] = Field([], description="Where other reports disagree, as after a restatement")
    context: str | None = _where_given("For a row's label: what that row and column are part of")
    publisher: str | None = _where_given()
    date: str | None = _where_given("Of the publisher's report")
    rating: str | None = _where_given()
    target_price: list[Price] | None = _where_given()
    warnings: list[str] | None = _where_given()


class Missing(Data):
    item: str
    organisation: str | None
    period: str | None
    reason: str


class Numbers(Data):
    release: str
    numbers: list[Number]
    missing: list[Missing]
    next_offset: int | None = _where_given("If there is more: the offset to ask for next")
