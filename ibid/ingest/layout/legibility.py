"""What a reader must be told about a page that OCR has read."""

from collections.abc import Iterator
from statistics import fmean

from ibid.document import Finding, finding
from ibid.ingest.layout.health import MIN_BODY, Health
from ibid.pdf.page import NativePage

UNREADABLE = 0.55  # mean of each word's least confidence; clean scans give 0.9


def ocr_findings(page: NativePage, health: Health) -> Iterator[Finding]:
    scores = [word.confidence for word in page.words if word.confidence is not None for _ in word.text]
    if page.underread:
        message = (
            "OCR got far less text than the page's lines of writing hold. It reads Chinese, Japanese and Latin "
            "letters, and not Cyrillic, Greek, Hangul, Arabic, Hebrew or Thai; or the scan is too poor. "
            "Add a copy that has real text."
        )
        yield finding("unread-script", "hold", message, page.number)
    elif health.to_read and not scores:
        message = "Part of the page looks like writing, but OCR found no text in it."
        yield finding("unread-ink", "hold" if health.layer == "broken" else "warn", message, page.number)
    elif len(scores) >= MIN_BODY and fmean(scores) < UNREADABLE:
        message = "OCR cannot read this page: the scan is too poor, or is neither Chinese nor in Latin letters."
        yield finding("unreadable", "warn" if health.layer == "mixed" else "hold", message, page.number)
