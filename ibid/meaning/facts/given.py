"""The facts that a person gives: which values they may have, and what follows from them."""

import re
from datetime import date

from ibid.document import Facts, listed
from ibid.errors import UsageError
from ibid.meaning.facts.names import name_key, without_legal_form
from ibid.meaning.facts.times import period_label
from ibid.meaning.periods import mention_in, without_periods
from ibid.text import fold

EXAMPLES = {"year": "2024", "quarter": "3", "date": "2024-12-31"}


def year_in(value: str) -> int | None:
    found = re.fullmatch(r"(?:fy ?)?([12]\d\d\d)(?: ?年度?| ?财年)?", fold(value))
    return int(found[1]) if found else None


def quarter_in(value: str) -> int | None:
    found = re.fullmatch(r"q?([1-4])q?", fold(value))
    return int(found[1]) if found else None


def date_in(value: str) -> date | None:
    try:
        return date.fromisoformat(value.strip())
    except ValueError:
        said = mention_in(value)
        is_one_day = len(said.dates) == 1 and not said.whole_month and not without_periods(value)
        return min(said.dates) if is_one_day else None


def period_in_words(value: str) -> tuple[int, ...] | None:
    """Its year, and its last quarter if it is a part of that year."""
    said = mention_in(value)
    if len(said.years) != 1 or len(said.quarters) > 1 or said.dates or re.search(r"[a-z\d]", without_periods(value)):
        return None
    return *said.years, *said.quarters


def checked(given: Facts) -> Facts:
    """With years, quarters and dates in their one spelling. An empty value removes a fact, and stays."""

    def spelled(key: str, value: str) -> str:
        if not value.strip():
            return ""
        if not (read := {"year": year_in, "quarter": quarter_in, "date": date_in}[key](value)):
            raise UsageError(
                f"{value!r} is not a {key}. Write it as in {key}={EXAMPLES[key]}.",
                "bad-fact",
                key=key,
                value=value,
                example=EXAMPLES[key],
            )
        return str(read)

    return given | {
        key: spelled(key, value) if isinstance(value, str) else [spelled(key, one) for one in value]
        for key, value in given.items()
        if key in EXAMPLES
    }


def in_step_with(given: Facts, read: Facts, *, is_dated: bool) -> Facts:
    """The facts that were read, without what contradicts those given. The given ones are laid over them later."""
    return read | _times(given, read, is_dated=is_dated) | _names(given, read)


def _first(facts: Facts, key: str) -> str:
    return next(iter(listed(facts, key)), "")


def _times(given: Facts, read: Facts, *, is_dated: bool) -> Facts:
    if period := period_in_words(_first(given, "period")):
        return {"year": str(period[0]), "quarter": "".join(map(str, period[1:]))}
    if "year" in given or "quarter" in given:
        years, quarter = filter(None, listed(read | given, "year")), _first(read | given, "quarter")
        return {"period": [period_label(year, quarter) for year in years]}
    if is_dated and "period" not in read and "standard" not in read and (day := date_in(_first(given, "date"))):
        return {"year": str(day.year)}
    return {}


def _names(given: Facts, read: Facts) -> Facts:
    old, new = _first(read, "organisation"), listed(given, "organisation")
    new_keys = set(map(name_key, new))
    if "organisation" not in given or not old or name_key(old) in new_keys:
        return {}
    # It may be another of the same company's names, or a longer form of an alias.
    was_alias = not new_keys.isdisjoint(map(name_key, listed(read, "aliases", "ticker")))
    still_fit = [
        alias
        for alias in listed(read, "aliases")
        if name_key(alias) != name_key(old) and any(name_key(alias) in key for key in new_keys)
    ]
    changed: Facts = {"aliases": [*map(without_legal_form, new), *still_fit]}
    if "form" in read:
        changed["title"] = f"{_first(given, 'organisation')} Form {read['form']}".strip()
    return changed if was_alias else changed | {"ticker": []}
