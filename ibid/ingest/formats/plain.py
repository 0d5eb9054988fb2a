"""Plain text: paragraphs between empty lines, and headings known by their numbers."""

from collections.abc import Iterator

from ibid.document import Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.flow import heading_draft, text_draft
from ibid.ingest.numbering import number_of
from ibid.ingest.outline import Heading, Outline
from ibid.text import normalise, weight

MAX_HEADING_WEIGHT = 22
MAX_BLOCK_WEIGHT = 200  # so that a hit's lines are those of its text


def read_plain(text: str) -> Iterator[Draft]:
    outline = Outline()
    open_lines: list[str] = []
    size = 0.0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        heading = _heading(normalise(line), outline) if len(line) < 200 else None
        if open_lines and (heading or not line.strip() or size > MAX_BLOCK_WEIGHT):
            yield text_draft("text", "\n".join(open_lines), Locator(lines=(number - len(open_lines), number - 1)))
            open_lines, size = [], 0
        if heading:
            yield heading_draft(line, outline.place(heading).level, Locator(lines=(number, number)))
        elif line.strip():
            open_lines.append(line.rstrip())
            size += weight(line)


def _heading(text: str, outline: Outline) -> Heading | None:
    number = number_of(text)
    if (
        not number
        or weight(text) > MAX_HEADING_WEIGHT
        or text.endswith(tuple("。；;，,.：:"))
        or number.rest[:1].islower()
    ):
        return None
    clause = number.scheme in ("dotted", "1") and outline.expects(number) and any(map(str.isalpha, number.rest))
    return Heading(text, number, 0, False, None) if clause or number.rank <= 4 else None
