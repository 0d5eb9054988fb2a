"""All the reader operations, in the order in which an agent should think of them."""

from ibid.read import (
    browsing,
    checking,
    comparisons,
    downloads,
    finding_kinds,
    flow,
    history,
    listing,
    marks,
    numbers,
    occurrences,
    overview,
    passages,
    pictures,
    quotes,
    review,
    searching,
    tables,
)
from ibid.read.numbers import export
from ibid.read.operations import DECLARED, Operation

OPERATIONS: list[Operation] = [
    declared
    for module in (
        searching,
        numbers,
        quotes,
        checking,
        occurrences,
        listing,
        passages,
        tables,
        comparisons,
        pictures,
        overview,
        flow,
        marks,
        browsing,
        downloads,
        export,
        review,
        finding_kinds,
        history,
    )
    for function, declared in DECLARED.items()
    if function.__module__ == module.__name__
]
