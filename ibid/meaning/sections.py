"""The section that somebody means by an id, a reference or a title. Where that is in doubt, none."""

import re

from ibid.document import Document
from ibid.errors import NotFoundError, UsageError
from ibid.meaning.numbered import Numbered, bare_title
from ibid.meaning.parts import Part, described
from ibid.meaning.references import Reference, read_reference
from ibid.text import fold, squeeze

MAX_NAME = 500  # characters

_NO_TITLE = re.compile(r"|(?:to|of|in) .*(?:statements?|accounts|report|standard|10-[kq])")
_YEAR = re.compile(r"(?:19|20)\d\d")


def find_part(document: Document, name: str, called: str = "The document") -> Part:
    if len(name) > MAX_NAME:
        raise UsageError(f"A section's name can have {MAX_NAME} characters. Use its id or number.")
    numbered, reference = Numbered(document), read_reference(name)
    found = _candidates(numbered, squeeze(name), reference)
    if len(found) == 1:
        return found[0]
    if found:
        raise UsageError(
            f"{len(found)} sections match {name!r}. Use an id: {described(found)}.", "ambiguous-section", section=name
        )
    near = reference and (numbered.meant_by(reference.steps) or numbered.nearest_to(reference.steps))
    nearest = f" The nearest are: {described(near)}." if near else ""
    raise NotFoundError(
        f"{called} has no section {name!r}.{nearest} List its sections to see their ids.", "no-section", section=name
    )


def _candidates(numbered: Numbered, wanted: str, reference: Reference | None) -> list[Part]:
    if not wanted:
        return []
    if by_id := [part for part in numbered.parts if part.section.id == wanted]:
        return by_id
    titled = [part for part in numbered.parts if squeeze(part.section.title) == wanted]
    holding = [part for part in numbered.parts if wanted in squeeze(part.section.title)]
    # "Item 1A. Risk Factors" comes before "Summary of risk factors".
    by_title = titled or [part for part in holding if bare_title(part) == wanted.rstrip(".")] or holding
    if not reference:
        return by_title
    referred = [part for part in numbered.meant_by(reference.steps) if _has_title(part, reference.rest)]
    if not reference.rest:  # "Note 1" is no part of "Note 12"
        return referred or (by_title if _YEAR.fullmatch(wanted) else titled)
    return titled or (referred or by_title if reference.steps[0].is_named else by_title or referred)


def _has_title(part: Part, title: str) -> bool:
    """People shorten a title, so one of its words is enough."""
    if _NO_TITLE.fullmatch(title):
        return True
    own = fold(" ".join(block.text[:200] for block in part.blocks[: 1 if bare_title(part) else 2]))
    return any(word in own for word in re.findall(r"[a-z]{4,}|[^\W\da-z]{2}", title) or [title.strip("\"'")])
