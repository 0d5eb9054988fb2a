"""Dify's external knowledge API. Its `knowledge_id` is a collection."""

import operator
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from ibid.document import Facts, listed
from ibid.errors import UsageError
from ibid.search.results import MAX_K, MAX_QUERY
from ibid.serve.guard import Base
from ibid.serve.tools import title_of
from ibid.text import fold

routes = APIRouter()

_TEXT: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains, "start with": str.startswith, "end with": str.endswith,
    "is": operator.eq, "in": operator.eq, "not empty": lambda fact, _: True,
}  # fmt: skip
_ORDER = {"=": operator.eq, ">": operator.gt, "<": operator.lt, "≥": operator.ge, "≤": operator.le}
_OPPOSITES = {"not contains": "contains", "is not": "is", "not in": "in", "empty": "not empty", "≠": "="}


class Condition(BaseModel):
    name: str | list[str]  # a list in Dify's older versions
    comparison_operator: str
    value: str | int | float | list[str] | None = None

    def holds(self, facts: Facts) -> bool:
        comparison = _OPPOSITES.get(self.comparison_operator, self.comparison_operator)
        values = (
            self.value
            if isinstance(self.value, list)
            else str(self.value).split(",")
            if comparison == "in"
            else [self.value]
        )
        names = [self.name] if isinstance(self.name, str) else self.name
        met = any(
            _compare(comparison, fact, value) for fact in listed(facts, *map(str.lower, names)) for value in values
        )
        return met != (self.comparison_operator in _OPPOSITES)


class Conditions(BaseModel):
    logical_operator: Literal["and", "or"] | None = "and"
    conditions: list[Condition] | None = None


class Setting(BaseModel):
    top_k: int = Field(5, ge=1, le=MAX_K)
    score_threshold: float | None = None


class Retrieval(BaseModel):
    knowledge_id: str = ""
    query: str = Field("", max_length=MAX_QUERY)
    retrieval_setting: Setting = Setting()
    metadata_condition: Conditions | None = None


def _compare(comparison: str, fact: str, value: object) -> bool:
    if comparison in _TEXT:
        return _TEXT[comparison](fold(fact), fold(str(value)))
    try:
        if comparison in ("before", "after"):
            moment = (
                datetime.fromtimestamp(value, UTC)
                if isinstance(value, int | float)
                else datetime.fromisoformat(str(value))
            )
            day = datetime.fromisoformat(fact).date()
            return day < moment.date() if comparison == "before" else day > moment.date()
        return bool(_ORDER[comparison](float(fact), float(str(value))))
    except KeyError:
        raise UsageError(f"There is no comparison {comparison!r}.") from None
    except (ValueError, OverflowError, OSError):  # a fact that is no number or date is not before, above or equal
        return False


@routes.post("/retrieval", response_model=None)
def dify_retrieval(base: Base, asked: Retrieval | None = None) -> dict[str, Any] | Response:
    """For Dify. An empty body, with which it tests a connection, gets no records."""
    if asked is None or not asked.query.strip():
        return {"records": []}
    inside = base.restricted_to([asked.knowledge_id])
    listing = inside.list_documents()
    if not listing.documents:
        return JSONResponse({"error_code": 2001, "error_msg": f"There is no collection {asked.knowledge_id!r}."}, 404)
    where: dict[str, list[str]] = {}
    if asked.metadata_condition and (conditions := asked.metadata_condition.conditions):
        combine = any if asked.metadata_condition.logical_operator == "or" else all
        where["id"] = [
            d.id for d in listing.documents if combine(c.holds(d.facts | {"name": d.name}) for c in conditions)
        ]
    result = inside.search(asked.query, k=asked.retrieval_setting.top_k, where=where, release=listing.release)
    notes = [result.note] if result.note else []  # Dify gives its model only the content
    return {
        "records": [
            {
                "content": "\n".join([*notes, hit.text, *(f"Warning: {warning}" for warning in hit.warnings)]),
                "score": hit.score,
                "title": title_of(hit.document.name, hit.page),
                "metadata": hit.document.facts
                | {"release": result.release, "not_in_base": result.not_in_base}
                | hit.model_dump(include={"page", "url", "origin", "section"}),
            }
            for hit in result.hits
            if hit.score >= (asked.retrieval_setting.score_threshold or 0)
        ]
    }
