"""What a document is, read from its first pages and its file name."""

from collections.abc import Callable

from ibid.document import Document, Facts
from ibid.meaning.facts.chinese import chinese_facts
from ibid.meaning.facts.english import english_facts
from ibid.meaning.facts.file_names import file_name_facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.names import short_forms
from ibid.meaning.facts.standards import standard_facts
from ibid.text import fold, has_han

__all__ = ["read_facts", "short_forms"]

_LISTS = ("aliases", "ticker", "publisher")


def read_facts(document: Document, name: str) -> Facts:
    """What the pages say comes before what the name suggests."""
    front = Front(document)
    chinese = sum(map(has_han, front.lines)) > 0.3 * len(front.lines)
    reader: Callable[[Front], Facts] = chinese_facts if chinese else english_facts
    read = standard_facts(front) or reader(front)
    guessed = file_name_facts(name, front)
    facts = {key: value for key, value in (*guessed.items(), *read.items()) if value}
    for key in _LISTS:
        values = [value for source in (read, guessed) for value in source.get(key, []) if value]
        unique = list({fold(value): value for value in reversed(values)}.values())
        facts[key] = sorted(unique, key=values.index)
    if facts.get("kind") == "standard":
        facts |= {"aliases": [], "year": ""}
    if year := facts.get("year"):
        facts["period"] = f"FY{year}" + (f" Q{facts['quarter']}" if "quarter" in facts else "")
    facts = {"title": front.title} | facts
    return {
        key: value[0] if key != "aliases" and isinstance(value, list) and len(value) == 1 else value
        for key, value in sorted(facts.items())
        if value
    }
