"""Opening a PDF, or saying why it cannot be opened."""

import mmap
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ibid.errors import BadFileError
from ibid.pdf.fonts import install_fallback_font
from ibid.text import normalise

# PDFium is not thread-safe, even across documents.
PDFIUM_LOCK = threading.RLock()


@contextmanager
def open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM_LOCK:
        install_fallback_font()
        try:
            pdf = pdfium.PdfDocument(path)
        except pdfium.PdfiumError as error:
            raise _why_not(error) from error
        try:
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            yield pdf
        finally:
            pdf.close()


def check_whole(path: Path) -> None:
    """Refuse a file that is cut short. PDFium would open what is left of it without a word."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        end = content.rfind(b"%%EOF")
        if end < 0 or re.search(rb"\d+ \d+ obj\b", content[end : end + 4096]):
            raise BadFileError("the PDF is truncated: its end is missing. Download or copy it again.", "damaged-file")


def bookmarks(pdf: pdfium.PdfDocument) -> list[tuple[int, int, str]]:
    """The outline as (level from 0, page, title)."""
    found = []
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        try:
            title = normalise(bookmark.get_title())
        except UnicodeDecodeError:  # half a surrogate pair; the page's own heading serves instead
            continue
        if index is not None and title:
            found.append((bookmark.level, index + 1, title))
    return found


def _why_not(error: pdfium.PdfiumError) -> BadFileError:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return BadFileError(
            "the PDF needs a password to open. Save a copy without one (qpdf --decrypt), and add that.", "password"
        )
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return BadFileError(
            "the PDF is protected by DRM or a certificate. Ask its publisher for an unprotected copy.", "protected"
        )
    return BadFileError("the PDF is damaged or has no pages. Download or export it again.", "damaged-file")
