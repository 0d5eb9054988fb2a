"""For choosing among many: a page of the list of documents, and the values that a filter or a question can name."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from ibid.catalog.manifest import Entry
from ibid.document import Data, listed
from ibid.read.answers import DocumentInfo
from ibid.read.listing import document_info, list_organisations
from ibid.read.operations import Offset, ReleaseName, Where, operation
from ibid.read.reader import Readers
from ibid.text import fold, has_han

FACETS = ("year", "kind", "publisher", "format")
Order = Literal["name", "organisation", "period", "kind", "pages", "warnings"]


class DocumentPage(Data):
    total: int = Field(description="Of all that match")
    documents: list[DocumentInfo]


class Facets(Data):
    documents: int
    values: dict[str, list[str]] = Field(description="By the key that `where` takes")


class ItemName(Data):
    id: str
    english: str
    chinese: str | None
    names: list[str]


@operation("GET /browse", for_agents=False)
def browse_documents(
    readers: Readers,
    *,
    words: Annotated[str, Field(max_length=200, description="Each must be part of the name or of a fact")] = "",
    where: Where = None,
    order: Order = "name",
    descending: bool = False,
    offset: Offset = 0,
    limit: Annotated[int, Field(ge=1, le=500)] = 50,
    release: ReleaseName = None,
) -> DocumentPage:
    """One page of the documents, filtered and sorted."""
    if not (reader := readers.at(release) if release else readers.active()):
        return DocumentPage(total=0, documents=[])
    having = map(reader.filters.containing, fold(words).split())
    entries = list(map(reader.entry, set(reader.filters.matching(where or {})).intersection(*having)))
    entries.sort(key=lambda entry: (entry.name.casefold(), entry.id))
    entries.sort(key=_sort_key(order), reverse=descending)
    shown = entries[offset : offset + limit]
    return DocumentPage(total=len(entries), documents=[document_info(readers, reader, entry) for entry in shown])


def _sort_key(order: Order) -> Callable[[Entry], Any]:
    if order == "name":
        return lambda entry: entry.name.casefold()
    if order in ("pages", "warnings"):
        return lambda entry: getattr(entry.content, order)
    keys = ("year", "period", "date") if order == "period" else (order,)
    return lambda entry: [value.casefold() for value in listed(entry.facts, *keys)]


@operation("GET /facets", for_agents=False)
def list_facets(readers: Readers, *, release: ReleaseName = None) -> Facets:
    """How many documents there are, and the values of their usual facts."""
    if not (reader := readers.at(release) if release else readers.active()):
        return Facets(documents=0, values={})
    values = {
        "collection": reader.filters.distinct("collection"),
        "organisation": sorted(list_organisations(readers, release=reader.name), key=str.casefold),
        **{key: reader.filters.distinct(key) for key in FACETS},
    }
    return Facets(documents=len(reader.ids), values=values)


@operation("GET /items", for_agents=False)
def list_items(readers: Readers, *, release: ReleaseName = None) -> list[ItemName]:
    """The line items and ratios that get_numbers knows by id."""
    items = readers.releases.vocabulary(readers.at(release).config).item_names.items
    return [
        ItemName(
            id=name,
            english=next((text for text in item.names if not has_han(text)), name.replace("_", " ")),
            chinese=next(filter(has_han, item.names), None),
            names=item.names + item.asked,
        )
        for name, item in items.items()
        if item.names
    ]
