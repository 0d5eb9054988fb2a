"""Plain text: paragraphs between empty lines, and headings known by their numbers."""

from collections.abc import Iterator
from dataclasses import replace

from ibid.document import Locator
from ibid.ingest.drafts import Draft, Title
from ibid.ingest.formats.flow import text_draft
from ibid.ingest.formats.typed_headings import ENOUGH, Typed, typed_headings
from ibid.ingest.layout.numbering import Rank, number_of
from ibid.text import normalise, weight

MAX_BLOCK_WEIGHT = 200  # so that a hit's lines are those of its text
WRAPPED_WEIGHT = 14  # of a line that may have been broken for its length

_ENDS = tuple(".:;!?。：；！？")


def read_plain(text: str) -> Iterator[Draft]:
    lines = [*text.split("\n"), ""]
    headings = _headings(lines)
    open_lines: list[str] = []
    title: Title | None = None
    size = 0.0
    for number, line in enumerate(lines, 1):
        heading = headings.get(number)
        if open_lines and (heading or not line.strip() or size > MAX_BLOCK_WEIGHT):
            place = Locator(lines=(number - len(open_lines), number - 1))
            yield replace(text_draft("text", "\n".join(open_lines), place), title=title)
            open_lines, title, size = [], None, 0
        if heading and not heading.runs_in:
            yield replace(text_draft("title", line, Locator(lines=(number, number))), title=heading.title)
        elif line.strip():
            title = heading.title if heading else title
            open_lines.append(line.rstrip())
            size += weight(line)


def _headings(lines: list[str]) -> dict[int, Typed]:
    """By the number of their line."""
    paragraphs: dict[int, str] = {}
    start, above = 0, ""
    for number, line in enumerate(map(normalise, lines), 1):
        if line and _is_wrapped(above, line):
            paragraphs[start] += f" {line}" if len(paragraphs[start]) < ENOUGH else ""
        elif line:
            start = number
            paragraphs[start] = line
        above = line
    starts = list(paragraphs)
    return {starts[index]: typed for index, typed in typed_headings(list(paragraphs.values()), {}).items()}


def _is_wrapped(above: str, line: str) -> bool:
    """Whether a line goes on with the sentence above it, even if it starts with the number of an article."""
    if weight(above) < WRAPPED_WEIGHT or above.endswith(_ENDS):
        return False
    if number := number_of(line):
        return number.is_cited or (number.rank == Rank.ARTICLE and not number_of(above) and above[-1].islower())
    return line[0].islower() or not number_of(above)
