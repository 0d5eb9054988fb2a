"""What the rules of ibid.toml say about a path."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ibid.errors import UsageError
from ibid.settings import Rule

MAX_PAGE = 100_000


def rule_for(path: str, rules: Sequence[Rule]) -> Rule:
    """All the rules that match, as one. A later rule overrides an earlier one."""
    merged = Rule(path="*")
    for rule in rules:
        if _matches(path, rule.path):
            merged = merged.model_copy(
                update=rule.model_dump(exclude_unset=True) | {"facts": merged.facts | rule.facts}
            )
    return merged


def collections_rule(path: str, rules: Sequence[Rule]) -> str | None:
    """The pattern of the last rule that matches and names collections."""
    naming = (rule for rule in reversed(rules) if rule.collection or "collection" in rule.facts)
    return next((rule.path for rule in naming if _matches(path, rule.path)), None)


def _matches(path: str, pattern: str) -> bool:
    """A pattern may start at any folder, and one that names a folder covers all that is in it."""
    path, pattern = (text.replace("\\", "/").casefold() for text in (path, pattern))
    pattern = pattern.removeprefix("./").rstrip("/").replace("[", "[[]")  # brackets are common in names
    return any(
        fnmatchcase(path, start + middle + end)
        for start in ("", "*/")
        for middle in (pattern, pattern.replace("**/", ""))
        for end in ("", "/*")
    )


def page_numbers(ranges: str | None) -> tuple[int, ...] | None:
    if ranges is None:
        return None
    pages: set[int] = set()
    for part in re.split("[,，]", ranges):
        match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= MAX_PAGE:
            raise UsageError(f'{ranges!r} is not a range of pages. Write it as "1-20,35".')
        pages.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(pages))
