"""The section of one document that corresponds to a section of another, whatever its number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ibid.document import Document
from ibid.errors import NotFoundError, UsageError
from ibid.meaning.numbered import Numbered
from ibid.meaning.parts import Part, described
from ibid.read.comparing.units import Paragraph
from ibid.read.comparing.words import features_of, likeness, vocabulary_of

# What each counts in a score, beside the likeness of the content.
TITLE, PARENT, NUMBER = 0.6, 0.1, 0.02
ENOUGH = 0.5  # which an equal title reaches alone, and so does content that is half the same
CLEAR_LEAD = 0.015  # over the next candidate that is neither inside nor around it
WEIGHED = 12  # candidates whose content is compared exactly
SHOWN = 4


@dataclass(frozen=True)
class Side:
    name: str
    document: Document
    paragraphs: list[Paragraph]

    def within(self, part: Part | None) -> list[Paragraph]:
        inside = {block.id for block in part.blocks} if part else None
        return [one for one in self.paragraphs if inside is None or one.block.id in inside]


def counterpart(part: Part, own: Side, other: Side) -> Part:
    content = _features(own.within(part))
    own_titles, other_titles = _Titles(own), _Titles(other)

    def by_name(candidate: Part) -> float:
        a, b = part.section, candidate.section
        titles = likeness(own_titles.of(a.block), other_titles.of(b.block))
        parents = likeness(own_titles.of_section(a.parent), other_titles.of_section(b.parent))
        return TITLE * titles**2 + PARENT * parents + NUMBER * bool(a.number and a.number == b.number)

    roughly = _Estimate(content, other)
    likely = sorted(Numbered(other.document).parts, key=lambda one: -by_name(one) - roughly(one))[:WEIGHED]
    scored = [(by_name(one) + likeness(content, _features(other.within(one))), one) for one in likely]
    scored.sort(key=lambda pair: -pair[0])
    if not scored or scored[0][0] < ENOUGH:
        nearest = f" The nearest are: {described([one for _, one in scored[:SHOWN]])}." if scored else ""
        raise NotFoundError(
            f"{other.name} has no section like {part.section.title[:80]!r} of {own.name}, which may have been added or "
            f"removed.{nearest} Name both sections, or compare the whole documents."
        )
    score, best = scored[0]
    if rivals := [one for own_score, one in scored if score - own_score < CLEAR_LEAD and not one.overlaps(best)]:
        raise UsageError(
            f"Several sections of {other.name} are like {part.section.title[:80]!r}. "
            f"Name both sections, with one of: {described([best, *rivals])}."
        )
    return best


def _features(paragraphs: Sequence[Paragraph]) -> frozenset[str]:
    return frozenset(feature for paragraph in paragraphs for feature in paragraph.features)


class _Titles:
    """The words of headings, without their numbers."""

    def __init__(self, side: Side) -> None:
        self._texts = {one.block.id: one.text for one in reversed(side.paragraphs)}
        self._blocks: dict[str | None, str] = {section.id: section.block for section in side.document.sections}

    def of(self, block: str | None) -> frozenset[str]:
        text = self._texts.get(block or "", "")[:200]
        return frozenset(vocabulary_of(text)) if text.isascii() else features_of(text)

    def of_section(self, section: str | None) -> frozenset[str]:
        return self.of(self._blocks.get(section))


class _Estimate:
    """The likeness of any part's content at once, from running sums that count a repeated phrase each time."""

    def __init__(self, content: frozenset[str], side: Side) -> None:
        shared, sizes = Counter[str](), Counter[str]()
        for one in side.paragraphs:
            shared[one.block.id] += len(one.features & content)
            sizes[one.block.id] += len(one.features)
        self._size = len(content)
        self._shared, self._sizes = (
            [0, *accumulate(counts[block.id] for block in side.document.blocks)] for counts in (shared, sizes)
        )

    def __call__(self, part: Part) -> float:
        shared, size = (sums[part.stop] - sums[part.start] for sums in (self._shared, self._sizes))
        return min(shared / (self._size or 1), 1) * shared / (size or 1)
