"""What a worker does for a file with pages."""

from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium

from ibid.document import Box, Document, Parser, digest
from ibid.errors import BadFileError
from ibid.ingest.assemble import assemble, drafts_of, gated
from ibid.ingest.drafts import DraftPage, Region
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import assess
from ibid.ingest.layout.scans import with_ocr
from ibid.ingest.parsers import LayoutParser
from ibid.pdf.files import bookmarks, check_whole, open_pdf
from ibid.pdf.from_picture import pdf_of
from ibid.pdf.page import read_page
from ibid.pdf.pictures import encode, render
from ibid.store.blobs import Blobs
from ibid.store.cache import Cache

PICTURE_DPI = 150


@dataclass(frozen=True)
class Source:
    sha256: str
    format: str
    blobs: Blobs
    cache: Cache

    def pdf(self) -> Path:
        return pdf_of(self.blobs.path(self.sha256), self.format, self.cache.root / self.sha256)

    def layout(self, parser: LayoutParser, numbers: list[int]) -> list[list[Region]]:
        key = digest("layout", parser.identity, numbers)
        return self.cache.get_or_make(self.sha256, key, list[list[Region]], lambda: parser.regions(self.pdf(), numbers))


@dataclass(frozen=True)
class NeedsOcr:
    """OCR takes as long as a whole window, so each such page is a task of its own."""

    number: int
    regions: list[Region]
    sees_scans: bool


def count_pages(source: Source) -> int:
    check_whole(path := source.pdf())
    with open_pdf(path) as pdf:
        return len(pdf)


def read_window(source: Source, parser: LayoutParser, numbers: list[int]) -> list[DraftPage | NeedsOcr]:
    try:
        layout = source.layout(parser, numbers)
        with open_pdf(source.pdf()) as pdf:
            return [
                _read(pdf, source, NeedsOcr(n, regions, parser.sees_scans), ocr=False)
                for n, regions in zip(numbers, layout, strict=True)
            ]
    except pdfium.PdfiumError as error:
        raise BadFileError(
            f"a page among {numbers[0]} to {numbers[-1]} is damaged. Download or export the file again."
        ) from error


def read_with_ocr(source: Source, task: NeedsOcr) -> DraftPage:
    with open_pdf(source.pdf()) as pdf:
        page = _read(pdf, source, task, ocr=True)
    assert isinstance(page, DraftPage)
    return page


def finish(source: Source, pages: list[DraftPage], parser: Parser) -> Document:
    with open_pdf(source.pdf()) as pdf:
        drafts = drafts_of(pages, bookmarks(pdf))
    document = assemble(drafts, [page.page for page in pages], sha256=source.sha256, kind=source.format, parser=parser)
    noticed = [finding for page in pages for finding in page.findings]
    return gated(document, {page.page.page: page.evidence for page in pages}, noticed, source.blobs.fault)


def _read(pdf: pdfium.PdfDocument, source: Source, task: NeedsOcr, *, ocr: bool) -> DraftPage | NeedsOcr:
    page = read_page(pdf, task.number)
    health = assess(page)
    if health.to_read:
        if not ocr:
            return task
        page = with_ocr(pdf, page, health, source.cache, source.sha256)

    def save_picture(part: Box) -> str:
        picture = render(pdf[task.number - 1], dpi=PICTURE_DPI, part=part).convert("RGB")
        photographic = picture.getcolors(4096) is None
        return source.blobs.put(encode(picture, "JPEG" if photographic else "PNG"))

    # In a scan a parser without models sees one picture, and on a broken page it has grouped rubbish.
    usable = task.sees_scans or health.layer in ("healthy", "mixed")
    return fuse(page, health, task.regions if usable else [], save_picture)
