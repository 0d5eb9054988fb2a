"""Word, PowerPoint and EPUB, through MinerU's flash tier, always on this machine."""

import base64
import io
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from PIL import Image

from ibid.document import STRIKE, Finding, Locator, finding
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.flow import heading_draft, text_draft, under_headings
from ibid.ingest.formats.gaps import Gaps, findings_of
from ibid.ingest.formats.html import html_drafts
from ibid.ingest.formats.numerals import AFTER_NUMBER
from ibid.ingest.parsers.mineru import KINDS
from ibid.text import as_script
from ibid.text.hidden import hidden_slide

if TYPE_CHECKING:
    from ibid.ingest.formats.figures import Figures

FORMATS = ("docx", "doc", "rtf", "pptx", "ppt", "epub")
MIN_PICTURE = 80  # pixels; anything smaller is an ornament

Node = dict[str, Any]
Store = Callable[[bytes], str]


def read_office(content: bytes, kind: str, store: Store) -> Iterator[Draft | Finding]:
    # Imported here, because every parse imports this module and few need these libraries.
    from docvortex.analyzers import native

    from ibid.ingest.formats import slides, word
    from ibid.ingest.formats.figures import Figures

    gaps = Gaps()
    figures = Figures(gaps)
    if spelled_out := {"docx": word.spelled_out, "pptx": slides.spelled_out}.get(kind):
        content = spelled_out(content, figures, gaps)
    yield from findings_of(gaps)
    if kind == "pptx":
        yield from map(hidden_slide, slides.hidden_slides(content))
    parts = getattr(native, f"{kind.title()}Model")().predict(io.BytesIO(content))
    if kind in ("pptx", "ppt"):
        for number, slide in enumerate(parts, 1):
            yield from (draft for node in slide for draft in _drafts(node, Locator(slide=number), store, figures))
        return
    yield from under_headings(
        draft for part in parts for node in part for draft in _drafts(node, Locator(), store, figures)
    )
    # MinerU passes over a chapter that it cannot read.
    if kind == "epub" and (empty := [str(number) for number, part in enumerate(parts, 1) if not part]):
        yield finding("empty-chapter", "warn", f"Nothing could be read in part {', '.join(empty)} of the book.")


def _drafts(node: Node, place: Locator, store: Store, figures: "Figures", marker: str = "") -> Iterator[Draft]:
    kind, content = KINDS.get(node["type"], "text"), node.get("content") or ""
    if kind != "list" and (figure := figures.named_in(_text(content))):
        yield from figure.drafts(place)
    elif isinstance(content, str) and content.lstrip().startswith("<table"):
        yield from (item for item in html_drafts(content, place) if isinstance(item, Draft))  # MinerU's has no styles
    elif kind == "list" and isinstance(content, list):
        number = node.get("start", 1)
        for item in content:
            own = f"{number}. " if node.get("attribute") == "ordered" else "• "
            number += item["type"] != "list"
            yield from _drafts(item, place, store, figures, own if node["type"] == "list" else "")
    elif kind == "image":
        picture = base64.b64decode((node.get("image_base64") or "").partition(",")[2])
        kept = (
            picture.startswith((b"\x89PNG", b"\xff\xd8")) and min(Image.open(io.BytesIO(picture)).size) >= MIN_PICTURE
        )
        draft = text_draft("image" if kept else "text", _text(content), place)
        draft.image = store(picture) if kept else None
        yield draft
    elif kind == "title":
        yield heading_draft(_text(content), node.get("level") or 1, place)
    else:
        text = _text(content)
        yield text_draft("list" if marker else kind, text if AFTER_NUMBER in text else marker + text, place)


def _text(content: str | list[Node]) -> str:
    if isinstance(content, str):
        return content
    parts = []
    for span in content:
        text, styles = _text(span.get("content") or ""), span.get("styles") or ()
        if "superscript" in styles or "subscript" in styles:
            text = as_script(text, raised="superscript" in styles)
        parts.append(STRIKE + text + STRIKE if "strikethrough" in styles and text.strip() else text)
    return "".join(parts)
