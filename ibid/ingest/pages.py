"""What a worker does for a file with pages."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium

from ibid.document import Box, Document, Page, Parser, TextLayer, digest, finding
from ibid.errors import BadFileError
from ibid.ingest.assemble import assemble, drafts_of, gated
from ibid.ingest.drafts import Draft, DraftPage, Evidence, Region, lines_of
from ibid.ingest.layout.fusion import fuse
from ibid.ingest.layout.health import Health, assess
from ibid.ingest.layout.order import in_reading_order
from ibid.ingest.layout.paragraphs import paragraphs
from ibid.ingest.layout.plain import plain_reading
from ibid.ingest.layout.scans import with_ocr
from ibid.ingest.parsers import LayoutParser
from ibid.ingest.parsers.choose import Native
from ibid.ingest.parsers.mineru import LocalMinerU, MinerUServer
from ibid.pdf.files import bookmarks, check_whole, open_pdf
from ibid.pdf.from_picture import pdf_of
from ibid.pdf.geometry import is_mostly_right_to_left
from ibid.pdf.page import NativePage, read_page, read_text
from ibid.pdf.pictures import encode, render
from ibid.store.blobs import Blobs
from ibid.store.cache import Cache

PICTURE_DPI = 150
MAX_PATHS = 20_000  # on a page; MinerU's flash tier needs over 3 GB for a map of 187,000
SIMPLER_READING = "simpler-reading"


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
    no_layout_because: str | None = None


def count_pages(source: Source) -> int:
    check_whole(path := source.pdf())
    with open_pdf(path) as pdf:
        return len(pdf)


def read_window(
    source: Source, parser: LayoutParser, numbers: list[int], no_layout_because: str | None = None
) -> list[DraftPage | NeedsOcr]:
    """`no_layout_because` is for the native parser where it stands in for one that failed."""
    try:
        with open_pdf(source.pdf()) as pdf:
            pages = [(page, assess(page)) for page in (read_page(pdf, number) for number in numbers)]
            plain = {
                page.number: plain_reading(page, health, _picture_saver(pdf, source, page.number))
                for page, health in (pages if _is_flash(parser) else ())
            }
        reasons = {page.number: no_layout_because or _too_dense(page, parser) for page, _ in pages}
        laid_out = [number for number in numbers if not reasons[number] and not plain.get(number)]
        is_needed = any(_can_lay_out(parser.sees_scans, health) for page, health in pages if page.number in laid_out)
        layout = dict(zip(laid_out, source.layout(parser, laid_out), strict=True)) if is_needed else {}
        tasks = [NeedsOcr(n, layout.get(n, []), parser.sees_scans, reasons[n]) for n in numbers]
        with open_pdf(source.pdf()) as pdf:
            return [
                plain.get(page.number) or (task if health.to_read else _fused(pdf, source, page, health, task))
                for (page, health), task in zip(pages, tasks, strict=True)
            ]
    except pdfium.PdfiumError as error:
        raise BadFileError(
            f"a page among {numbers[0]} to {numbers[-1]} is damaged. Download or export the file again.", "damaged-file"
        ) from error


def read_with_ocr(source: Source, task: NeedsOcr) -> DraftPage:
    with open_pdf(source.pdf()) as pdf:
        health = assess(page := read_page(pdf, task.number))
        return _fused(pdf, source, with_ocr(pdf, page, health, source.cache, source.sha256), health, task)


def read_text_layer(source: Source, number: int) -> DraftPage:
    """A page's paragraphs, without drawing it or looking at what it draws."""
    with open_pdf(source.pdf()) as pdf:
        page = read_text(pdf, number)
    health = assess(page)
    blocks = [Draft("text", lines_of(words), number, page.frame) for words in paragraphs(health.trusted)]
    drafts = in_reading_order(blocks, backwards=is_mostly_right_to_left(health.trusted))
    shape = _shape(number, page.frame.display_width, page.frame.display_height, health.layer)
    return DraftPage(shape, drafts, Evidence(" ".join(word.text for word in health.trusted), inked=False))


def unread_page(source: Source, number: int) -> DraftPage:
    """A page without content. PDFium tells its size without loading it."""
    with open_pdf(source.pdf()) as pdf:
        width, height = pdf.get_page_size(number - 1)
    return DraftPage(_shape(number, width, height, "none"), [], Evidence("", inked=False))


def finish(source: Source, pages: list[DraftPage], parser: Parser) -> Document:
    with open_pdf(source.pdf()) as pdf:
        drafts = drafts_of(pages, bookmarks(pdf))
    document = assemble(drafts, [page.page for page in pages], sha256=source.sha256, kind=source.format, parser=parser)
    noticed = [finding for page in pages for finding in page.findings]
    return gated(document, {page.page.page: page.evidence for page in pages}, noticed, source.blobs.fault)


def _shape(number: int, width: float, height: float, layer: TextLayer) -> Page:
    return Page(page=number, width=round(width, 1), height=round(height, 1), text_layer=layer, parser=Native().identity)


def _too_dense(page: NativePage, parser: LayoutParser) -> str | None:
    """A parser that looks at the page's picture does not mind how it was drawn."""
    if page.paths <= MAX_PATHS or parser.sees_scans or isinstance(parser, Native):
        return None
    return f"it draws {page.paths:,} shapes, and the parser is given at most {MAX_PATHS:,}."


def _is_flash(parser: LayoutParser) -> bool:
    """Saved output costs nothing, and models may see what ibid does not. Only flash is spared plain pages."""
    return isinstance(parser, LocalMinerU | MinerUServer) and not parser.sees_scans


def _picture_saver(pdf: pdfium.PdfDocument, source: Source, number: int) -> Callable[[Box], str]:
    def save(part: Box) -> str:
        picture = render(pdf[number - 1], dpi=PICTURE_DPI, part=part).convert("RGB")
        photographic = picture.getcolors(4096) is None
        return source.blobs.put(encode(picture, "JPEG" if photographic else "PNG"))

    return save


def _can_lay_out(sees_scans: bool, health: Health) -> bool:
    """In a scan a parser without models sees one picture, and on a broken page it groups rubbish."""
    return sees_scans or health.layer in ("healthy", "mixed")


def _fused(pdf: pdfium.PdfDocument, source: Source, page: NativePage, health: Health, task: NeedsOcr) -> DraftPage:
    # A parser without models takes all writing to run from left to right.
    usable = _can_lay_out(task.sees_scans, health) and (task.sees_scans or page.runs_rightwards)
    fused = fuse(page, health, task.regions if usable else [], _picture_saver(pdf, source, task.number))
    if task.no_layout_because:
        message = (
            "The page was read without the layout parser, so check its reading order; drawings are not kept. "
            f"The cause: {task.no_layout_because}"
        )
        fused.findings.append(finding(SIMPLER_READING, "warn", message, task.number))
        fused.page = fused.page.model_copy(update={"parser": Native().identity})
    return fused
