"""All the reader operations, in the order in which an agent should think of them."""

from ibid.read import downloads, listing, passages, pictures, quotes, review, searching, tables
from ibid.read.operations import DECLARED, Operation

OPERATIONS: list[Operation] = [
    declared
    for module in (searching, quotes, listing, passages, tables, pictures, downloads, review)
    for function, declared in DECLARED.items()
    if function.__module__ == module.__name__
]
