"""What a document is. `read_facts` has what its pages say; a release adds what its name and people say."""

from ibid.document import Calendar, Document, Facts, listed
from ibid.meaning.facts.chinese import chinese_facts
from ibid.meaning.facts.english import english_facts
from ibid.meaning.facts.file_names import file_name_facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.given import in_step_with
from ibid.meaning.facts.kinds import Kinds
from ibid.meaning.facts.standards import standard_facts
from ibid.meaning.facts.times import period_label, times_of
from ibid.meaning.facts.titles import title_of
from ibid.text import fold

__all__ = ["facts_as_listed", "read_facts"]

_LISTS = ("aliases", "ticker", "publisher")


def read_facts(document: Document, calendar: Calendar, kinds: Kinds) -> Facts:
    """Equal files share these, so nothing here may depend on a file's name."""
    front = Front(document)
    if not (facts := standard_facts(front)):
        title = title_of(front, kinds)
        whose = chinese_facts(front, title) if front.is_chinese else english_facts(front, title)
        when = times_of(front, title, kinds.covers(title.kind), calendar)
        facts = {"kind": title.kind, "form": title.form} | whose | when
    return _tidied({"title": front.title} | _tidied(facts))


def facts_as_listed(read: Facts, name: str, given: Facts, kinds: Kinds) -> Facts:
    """What the pages say comes before what the name suggests, and both give way to what a person has `given`."""
    suggested = file_name_facts(name, read, kinds)
    facts = _tidied(suggested) | read | {key: [*listed(read, key), *listed(suggested, key)] for key in _LISTS}
    covers = kinds.covers(str(facts.get("kind")))
    # An interim report whose quarter is unknown must not pass for the whole year's.
    if "year" in facts and (covers == "year" or "quarter" in facts):
        facts["period"] = period_label(str(facts["year"]), str(facts.get("quarter", "")))
    return _tidied(in_step_with(given, _tidied(facts), is_dated=covers in ("date", None)))


def _tidied(facts: Facts) -> Facts:
    """Without what is empty or said twice. Only `aliases` is always a list."""
    tidy: Facts = {}
    for key in sorted(facts):
        spellings: dict[str, str] = {}
        for value in filter(None, listed(facts, key)):
            spellings.setdefault(fold(value), value)
        if values := list(spellings.values()):
            tidy[key] = values if key == "aliases" or len(values) > 1 else values[0]
    return tidy
