"""The tags with which a filing in HTML declares the scale, unit and period of its numbers."""

import re
from collections.abc import Mapping
from datetime import date

from lxml.html import HtmlElement as Element

from ibid.document import Declared

MAX_POWER = 15
Tags = Mapping[Element, Declared]


def read_tags(root: Element) -> Tags:
    """Before what is hidden goes, since the contexts and units are."""
    named: dict[str, list[Element]] = {"nonfraction": [], "context": [], "unit": []}
    for element in root.iter():
        if isinstance(element.tag, str) and (name := _local_name(element)) in named:
            named[name].append(element)
    periods = {context.get("id"): _period(context) for context in named["context"]}
    units = {unit.get("id"): _unit(unit) for unit in named["unit"]}
    tags = {}
    for fact in named["nonfraction"]:
        scale, unit = fact.get("scale", "0"), units.get(fact.get("unitref"))
        if unit and fact.get("name") and re.fullmatch(r"-?\d\d?", scale) and abs(int(scale)) <= MAX_POWER:
            start, end = periods.get(fact.get("contextref"), (None, None))
            tags[fact] = unit.but(power=int(scale), concept=fact.get("name"), start=start, end=end)
    return tags


def declared_in(cell: Element, tags: Tags) -> Declared | None:
    """That of a cell with one number. One that is tagged for two periods is left to its headings."""
    facts = [element for element in cell.iter() if element in tags] if tags else []
    if not facts or len({fact.text_content() for fact in facts}) > 1:
        return None
    first = tags[facts[0]]
    agree = all((tags[fact].start, tags[fact].end) == (first.start, first.end) for fact in facts)
    return first if agree else first.but(start=None, end=None)


def _local_name(element: Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _period(context: Element) -> tuple[date | None, date | None]:
    days = {_local_name(element): (element.text or "").strip()[:10] for element in context.iter()}
    try:
        start = date.fromisoformat(days["startdate"]) if "startdate" in days else None
        end = date.fromisoformat(days.get("enddate") or days["instant"])
    except (KeyError, ValueError):
        return None, None
    return (start, end) if date(1900, 1, 1) < (start or end) <= end < date(2200, 1, 1) else (None, None)


def _unit(unit: Element) -> Declared:
    measures = [(element.text or "").strip() for element in unit.iter() if _local_name(element) == "measure"]
    names = [measure.rpartition(":")[2] for measure in measures]
    currency = names[0] if measures and measures[0].lower().startswith("iso4217:") else None
    return Declared(unit="/".join(name for name in names if name != "pure") or None, currency=currency)
