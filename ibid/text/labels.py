"""What a table or a section is, by the rules in data/labels.toml and in a base's own file."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from pydantic import field_validator

from ibid.document import Data
from ibid.text import fold

MAX_TITLE = 120


def checked_patterns(patterns: list[str]) -> list[str]:
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
    return patterns


class Label(Data):
    titles: list[str] = []
    rows: list[str] = []
    columns: str | None = None
    min_rows: int = 0
    rows_suffice: int | None = None
    asked_as: list[str] = []
    tables_only: bool = False

    @field_validator("titles", "rows")
    @classmethod
    def _compile(cls, patterns: list[str]) -> list[str]:
        return checked_patterns(patterns)

    @cached_property
    def title(self) -> re.Pattern[str]:
        return re.compile("|".join(self.titles) or "(?!)")


class Labels(Data):
    labels: dict[str, Label] = {}
    scopes: dict[Literal["parent", "consolidated"], str] = {}

    def of_title(self, title: str) -> str | None:
        folded = fold(title) if len(title) <= MAX_TITLE else ""
        # An anchor inside a heading leaves a gap in a word when HTML is printed: Balance Shee t.
        spellings = folded, re.sub(r"(?<=[a-z]{2}) (?=[a-z]{1,2}\b)(?!of|in|at|to|or|on)", "", folded)
        return next((name for name, label in self.labels.items() if any(map(label.title.search, spellings))), None)

    def of_section(self, title: str) -> str | None:
        name = self.of_title(title)
        return name if name and not self.labels[name].tables_only else None

    def of_table(self, titles: Sequence[str], rows: Sequence[str], columns: Sequence[str]) -> tuple[str | None, str]:
        """The table's label, and the title that gave it, if one did."""
        stubs = "\n".join(fold(row) for row in rows[:200])

        def typical_rows(label: Label) -> int:
            return sum(bool(re.search(pattern, stubs, re.MULTILINE)) for pattern in label.rows)

        for title in titles:
            if (name := self.of_title(title)) and typical_rows(self.labels[name]) >= self.labels[name].min_rows:
                return name, title
        for name, label in self.labels.items():
            by_columns = label.columns and sum(bool(re.search(label.columns, fold(c))) for c in columns) >= 2
            if by_columns or (label.rows_suffice and typical_rows(label) >= label.rows_suffice):
                return name, ""
        return None, ""

    def scope(self, title: str) -> Literal["parent", "consolidated"] | None:
        return next((scope for scope, pattern in self.scopes.items() if re.search(pattern, fold(title))), None)


@cache
def built_in_labels() -> Labels:
    return Labels.model_validate(tomllib.loads(files("ibid").joinpath("data/labels.toml").read_text("utf-8")))
