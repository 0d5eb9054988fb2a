"""What a reader must be told about a page that OCR has read."""

from collections.abc import Iterator

from ibid.document import DOUBTFUL, Box, Finding, finding
from ibid.ingest.layout.health import Health
from ibid.pdf.page import NativePage


def doubtful_words(page: NativePage) -> list[tuple[str, Box]]:
    """With their boxes as displayed."""
    doubtful = [word for word in page.words if word.confidence is not None and word.confidence < DOUBTFUL]
    return [(word.text, page.frame.to_display(word.box)) for word in doubtful]


def ocr_findings(page: NativePage, health: Health) -> Iterator[Finding]:
    if page.underread == "much":
        message = (
            "OCR got far less text than the page's lines of writing hold. It reads Chinese, Japanese and Latin "
            "letters, and not Cyrillic, Greek, Hangul, Arabic, Hebrew or Thai; or the scan is too poor. "
            "Add a copy that has real text."
        )
        yield finding("unread-script", "hold", message, page.number)
    elif health.to_read and all(word.confidence is None for word in page.words):
        message = "Part of the page looks like writing, but OCR found no text in it."
        yield finding("unread-ink", "hold" if health.layer == "broken" else "warn", message, page.number)
    elif page.illegible:
        message = "OCR cannot read this page: the scan is too poor, or is neither Chinese nor in Latin letters."
        yield finding("unreadable", "warn" if health.layer == "mixed" else "hold", message, page.number)
    elif page.underread:
        message = "OCR got little or nothing out of a line of writing, which may be in another script. See the page."
        yield finding("unread-ink", "warn", message, page.number)
