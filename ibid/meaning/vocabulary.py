"""Labels, the glossary, kinds of document and unit words: ibid's own, extended by a base's files."""

import re
import tomllib
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from ibid.document import Data, digest
from ibid.errors import IbidError
from ibid.meaning.facts.kinds import Kinds, KindsFile
from ibid.meaning.items import ItemNames, Items
from ibid.meaning.unit_words import UnitWords
from ibid.settings import complaints, read_toml
from ibid.text import fold, has_han
from ibid.text.labels import Labels, built_in_labels
from ibid.text.terms import stems

OWN_FILES = ("glossary.toml", "items.toml", "kinds.toml", "labels.toml", "units.toml")


class Term(Data):
    asked: list[str]
    printed: list[str] = []
    labels: list[str] = []


class Glossary(Data):
    ignore: list[str] = []
    terms: list[Term] = []


class Vocabulary(Data):
    labels: Labels
    glossary: Glossary
    units: UnitWords | None = None  # the base's own; ibid's belong to the version of the meaning
    items: Items | None = None  # the base's own
    own_kinds: KindsFile | None = None

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.own_kinds)

    @cached_property
    def item_names(self) -> ItemNames:
        return ItemNames(self.items)

    @property
    def labels_hash(self) -> str:
        """Of what meaning and chunks depend on. How a label is asked for is not part of that."""
        rules = [(name, label.but(asked_as=[])) for name, label in self.labels.labels.items()]
        return digest(rules, self.labels.scopes, self.units, *filter(None, [self.own_kinds, self.items]))

    @cached_property
    def _phrases(self) -> list[tuple[str, Term, bool]]:
        named = [(Term(asked=label.asked_as, labels=[name]), True) for name, label in self.labels.labels.items()]
        every = [*named, *((term, False) for term in self.glossary.terms)]
        return sorted(
            ((_key(phrase), term, direct) for term, direct in every for phrase in term.asked if _key(phrase).strip()),
            key=lambda item: -len(item[0]),
        )

    @cached_property
    def ignored(self) -> tuple[frozenset[str], re.Pattern[str]]:
        """The stems, and the Chinese words, with which people ask and instruct."""
        chinese = sorted((fold(word) for word in self.glossary.ignore if has_han(word)), key=len, reverse=True)
        english = frozenset(stem for word in self.glossary.ignore if not has_han(word) for stem in stems(word))
        return english, re.compile("|".join(map(re.escape, chinese)) or "(?!)")

    def find(self, question: str) -> list[tuple[Term, bool]]:
        """The terms that a question uses, and whether each names a label. A longer phrase hides those in it."""
        views = {True: fold(question).replace(" ", ""), False: f" {' '.join(stems(question))} "}
        taken: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
        found: list[tuple[Term, bool]] = []
        for phrase, term, direct in self._phrases:
            chinese = not phrase.startswith(" ")
            start = views[chinese].find(phrase)
            while start >= 0:
                span = start, start + len(phrase)
                if not any(a <= span[0] and span[1] <= b and (a, b) != span for a, b in taken[chinese]):
                    taken[chinese].append(span)
                    found += [(term, direct)] * ((term, direct) not in found)
                start = views[chinese].find(phrase, start + 1)
        return found


def _key(phrase: str) -> str:
    return fold(phrase).replace(" ", "") if has_han(phrase) else f" {' '.join(stems(phrase))} "


def load_vocabulary(base: Path) -> Vocabulary:
    shipped = [
        tomllib.loads(file.read_text("utf-8"))
        for file in sorted(files("ibid").joinpath("data/glossary").iterdir(), key=str)
    ]
    path = base / "labels.toml"
    try:
        own = Labels.model_validate(read_toml(path))
        path = base / "units.toml"
        units = UnitWords.model_validate(found) if (found := read_toml(path)) else None
        path = base / "items.toml"
        items = Items.model_validate(found) if (found := read_toml(path)) else None
        path = base / "kinds.toml"
        kinds = KindsFile.model_validate(found) if (found := read_toml(path)) else None
        path = base / "glossary.toml"
        parts = [Glossary.model_validate(part) for part in (*shipped, read_toml(path))]
    except ValidationError as error:
        raise IbidError(f"{path} is wrong: {complaints(error)}.") from None
    labels = Labels(labels=own.labels | built_in_labels().labels | own.labels, scopes=built_in_labels().scopes)
    if unknown := {label for part in parts for term in part.terms for label in term.labels} - {
        *labels.labels,
        *labels.scopes,
    }:
        raise IbidError(f"{path} names the label {min(unknown)!r}, which labels.toml does not define.")
    glossary = Glossary(
        ignore=[word for part in parts for word in part.ignore], terms=[term for part in parts for term in part.terms]
    )
    return Vocabulary(labels=labels, glossary=glossary, units=units, items=items, own_kinds=kinds)
