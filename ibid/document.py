"""The canonical document, and the fields in which its meaning is given: plain data, no I/O."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

STRIKE = "~~"  # on both sides of struck-out text
DOUBTFUL = 0.6  # OCR's confidence in a word or number, below which it is wrong about as often as right

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1. In a document: fractions of the page as displayed, from its top left corner."""

BlockType = Literal["heading", "text", "list", "table", "image", "formula", "code", "furniture"]
Origin = Literal["native", "ocr", "corrected"]
TextLayer = Literal["healthy", "broken", "mixed", "none"]
Scope = Literal["consolidated", "parent", "investee"]
Facts = dict[str, str | list[str]]


class Data(BaseModel):
    """Strict, immutable JSON."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Problem(Data):
    """What an error or a finding says, for a program that words it in another language."""

    kind: str
    values: dict[str, str | int] = {}


class Place(Data):
    page: int
    bbox: Box


class Locator(Data):
    """Where something stands in a format without pages. Lines and rows count from 1, and the last is included."""

    lines: tuple[int, int] | None = None
    slide: int | None = None
    sheet: str | None = None
    cells: str | None = None
    heading: str | None = None
    paragraph: int | None = Field(None, description="Counted from the heading, or without one from the start")

    @classmethod
    def spanning(cls, places: Sequence["Locator"]) -> "Locator":
        """From the first place to the last."""
        lines = [line for place in places for line in place.lines or ()]
        first, last = (places[0].cells or "").partition(":")[0], (places[-1].cells or "").rpartition(":")[2]
        cells = ":".join(dict.fromkeys(filter(None, [first, last]))) or None
        return places[0].model_copy(update={"lines": (min(lines), max(lines)) if lines else None, "cells": cells})

    def describe(self) -> str:
        lines = self.lines and (
            f"line {self.lines[0]}" if self.lines[0] == self.lines[1] else "lines {}-{}".format(*self.lines)
        )
        parts = [f"slide {self.slide}" if self.slide else None, self.sheet and f"sheet {self.sheet}", self.cells, lines]
        parts += [self.heading and f"at “{self.heading}”", f"paragraph {self.paragraph}" if self.paragraph else None]
        return ", ".join(str(part) for part in parts if part)


class Parser(Data):
    name: str
    version: str
    tier: str | None = None
    engine: str | None = None
    note: str | None = None


class Page(Data):
    page: int
    width: float
    height: float
    text_layer: TextLayer
    blank: bool = False
    parser: Parser | None = Field(None, description="Where it is not the document's")


class Review(Data):
    """Who decided something, when and why."""

    by: str
    at: str
    reason: str


class Correction(Data):
    """New text for a block, or for the cell at `row` and `column` (from 1) of a table."""

    target: str
    row: int | None = None
    column: int | None = None
    page: int | None = None
    bbox: Box | None = None
    old: str
    new: str
    review: Review


class Read(Data):
    """Text that may come from OCR."""

    confidence: float | None = Field(None, description="For OCR: that of the least certain word or number")

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL


class Block(Read):
    id: str
    type: BlockType
    page: int | None = None
    bbox: Box | None = None
    locator: Locator | None = None
    text: str
    raw: str
    search: str
    origin: Origin = "native"
    section: str | None = None
    lines: list[tuple[int, Box]] | None = Field(None, description="Each printed line: its end in `text`, and its box")
    continues: str | None = Field(None, description="The block on the previous page whose last sentence it finishes")
    table: str | None = None
    image: str | None = Field(None, description="SHA-256 of the picture's file")
    caption: str | None = None

    def places(self, start: int, stop: int) -> list[Place]:
        """Where text[start:stop] stands, to the line."""
        if self.page is None or self.bbox is None:
            return []
        lines = self.lines or []
        touched = [
            box
            for (end, box), (begin, _) in zip(lines, [(0, None), *lines], strict=False)
            if end > start and begin < stop
        ]
        return [Place(page=self.page, bbox=union(touched) if touched else self.bbox)]


class Section(Data):
    id: str
    title: str
    number: str | None = None
    level: int
    parent: str | None = None
    block: str
    page: int | None = None


class Period(Data):
    end: date
    months: int = Field(description="0 for a balance at a date")
    label: str = Field(description="FY2024, FY2024 Q3, FY2024 H1, FY2024 9M, FY2025E, or else the date")
    forecast: bool = Field(False, exclude_if=lambda forecast: not forecast, description="Given only where true")


class Calendar(Data):
    """A document's fiscal year, as far as it states one."""

    year_end: date | None = Field(None, description="The last day of one fiscal year")
    year: int | None = Field(None, description="What the document calls that year")
    reporting: Period | None = Field(None, description="What it reports on, from the start of its fiscal year")
    ends: list[date] = Field([], description="Where years are counted in weeks: the days on which periods end")


class Declared(Data):
    """What a file states about a number without printing it: in an inline XBRL tag, or a spreadsheet's format."""

    power: int | None = Field(None, description="Of ten, by which the printed number is to be multiplied")
    unit: str | None = None
    currency: str | None = None
    concept: str | None = None
    start: date | None = None
    end: date | None = None


class Cell(Read):
    """`value` and what follows it are its meaning, which a stored canonical document does not have."""

    text: str = ""
    raw: str | None = Field(None, description="As extracted, where that differs from `text`")
    page: int | None = None
    bbox: Box | None = None
    rest: Place | None = Field(None, description="The part of the cell that a page break moved on")
    locator: Locator | None = None
    rowspan: int | None = None
    colspan: int | None = None
    group: str | None = None
    origin: Origin | None = Field(None, description="Absent for native text")
    declared: Declared | None = None
    value: int | float | None = Field(None, description="The printed number, signed and not scaled")
    unit: str | None = None
    scale: int | None = Field(None, description="What to multiply `value` by: 1000 for 千元 or 'in thousands'")
    amount: int | float | None = Field(None, description="In base units: 43.2% is 0.432. Null if the page leaves doubt")
    currency: str | None = None
    period: Period | None = None
    scope: Scope | None = Field(None, description="Where its column says whose number it is")
    url: str | None = Field(None, description="In a base: shows it marked on its page")
    corrections: list[Correction] | None = Field(
        None, exclude_if=lambda made: not made, description="In get_table: who has changed it, when, why and from what"
    )


class Fragment(Data):
    """The part of a table that stands on one page: rows[start:stop]."""

    block: str
    page: int | None = None
    bbox: Box | None = None
    start: int
    stop: int


class Table(Data):
    id: str
    caption: str | None = None
    unit: str | None = None
    scale: int | None = None
    currency: str | None = None
    label: str | None = None
    scope: Scope | None = None
    subject: str | None = Field(None, description="The investee's name, where the table is an investee's")
    pages: list[int]
    header_rows: int
    columns: list[str]
    rows: list[list[Cell]]
    fragments: list[Fragment]
    footnotes: list[str] = []
    text_before: str | None = None

    def text(self, fragment: Fragment) -> str:
        """The text of the block that a fragment is."""
        return "\n".join(" | ".join(cell.text for cell in row) for row in self.rows[fragment.start : fragment.stop])


class Finding(Data):
    id: str
    gate: str
    severity: Literal["hold", "warn"]
    page: int | None = None
    bbox: Box | None = None
    block: str | None = None
    message: str
    accepted: Review | None = None


class Document(Data):
    schema_version: Literal[1, 2] = Field(2, alias="schema", description="In 1, a stored cell has its own `value`")
    sha256: str
    format: str
    parser: Parser | None = None
    stages: str
    pages: list[Page]
    blocks: list[Block]
    sections: list[Section]
    tables: list[Table]
    findings: list[Finding] = []
    corrections: list[Correction] = []
    calendar: Calendar | None = None
    realm: str | None = Field(None, description="Only in documents stored before migration 5; it has no effect")

    @property
    def holds(self) -> list[Finding]:
        """The findings that keep this document out of a release."""
        return [finding for finding in self.findings if finding.severity == "hold" and not finding.accepted]

    def corrections_of(self, target: str, row: int | None = None, column: int | None = None) -> list[Correction]:
        """Those of a block, or of a table's cell, the oldest first."""
        return [made for made in self.corrections if (made.target, made.row, made.column) == (target, row, column)]

    def section_paths(self) -> dict[str | None, list[Section]]:
        """Each section's id, with its ancestors and then itself."""
        paths: dict[str | None, list[Section]] = {None: []}
        for section in self.sections:
            paths[section.id] = [*paths[section.parent], section]
        return paths


def listed(facts: Facts, *keys: str) -> list[str]:
    values = [facts.get(key, []) for key in keys]
    return [value for found in values for value in ([found] if isinstance(found, str) else found)]


def digest(*parts: object) -> str:
    """The identity of some JSON values."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=_as_json)
    return hashlib.sha256(encoded.encode()).hexdigest()


def _as_json(model: BaseModel) -> object:
    # Without absent fields, a model that gains an optional one keeps its identity.
    return model.model_dump(mode="json", exclude_none=True)


def finding(
    gate: str,
    severity: Literal["hold", "warn"],
    message: str,
    page: int | None = None,
    bbox: Box | None = None,
    block: str | None = None,
) -> Finding:
    """A finding whose id is the same in every parse that finds the same thing."""
    name = "f" + digest(gate, page, bbox, message)[:8]
    return Finding(id=name, gate=gate, severity=severity, page=page, bbox=bbox, block=block, message=message)


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(a: Box, b: Box) -> float:
    """The share of `a` that lies in `b`."""
    shared = area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
    return shared / area(a) if shared else 0.0
