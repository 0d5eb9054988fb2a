"""Plain text: paragraphs between empty lines, and headings known by their numbers."""

from collections.abc import Iterator

from ibid.document import Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.flow import heading_draft, numbered_level, text_draft
from ibid.ingest.layout.outline import Outline
from ibid.text import normalise, weight

MAX_BLOCK_WEIGHT = 200  # so that a hit's lines are those of its text


def read_plain(text: str) -> Iterator[Draft]:
    outline = Outline()
    open_lines: list[str] = []
    size = 0.0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        level = numbered_level(normalise(line), outline)
        if open_lines and (level or not line.strip() or size > MAX_BLOCK_WEIGHT):
            yield text_draft("text", "\n".join(open_lines), Locator(lines=(number - len(open_lines), number - 1)))
            open_lines, size = [], 0
        if level:
            yield heading_draft(line, level, Locator(lines=(number, number)))
        elif line.strip():
            open_lines.append(line.rstrip())
            size += weight(line)
