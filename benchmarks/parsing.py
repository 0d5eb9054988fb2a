"""How complete a base's parses are, what the table work costs, and how well OCR reads."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import lxml.html

from ibid import Document, KnowledgeBase
from ibid.ingest import assemble
from ibid.ingest.layout import fusion
from ibid.ingest.layout.health import Health
from ibid.ingest.layout.scans import with_ocr
from ibid.ingest.pages import Source, finish, read_window
from ibid.ingest.parsers.mineru import LocalMinerU
from ibid.ingest.pipeline import windows_of
from ibid.ingest.tables.markup import markup_cells
from ibid.pdf.files import open_pdf
from ibid.pdf.geometry import group_lines, line_text
from ibid.pdf.page import NativePage, read_page
from ibid.read.answers import DocumentInfo
from ibid.store.cache import Cache
from ibid.text import squeeze


def documents(base: KnowledgeBase) -> Iterator[tuple[DocumentInfo, Document]]:
    return ((info, base.document(info.id)) for info in base.list_documents().documents)


def coverage(base: KnowledgeBase, _: Path) -> None:
    """Against PDFium's plain text of each healthy page, hidden text included, which makes this a lower bound."""
    count: Counter[str] = Counter()
    for info, document in documents(base):
        with open_pdf(Path(info.paths[0])) as pdf:
            for page in document.pages:
                count["pages"] += 1
                count["pages with OCR"] += any(b.origin == "ocr" for b in document.blocks if b.page == page.page)
                if page.text_layer in ("healthy", "mixed"):
                    printed = Counter(filter(str.isalnum, squeeze(pdf[page.page - 1].get_textpage().get_text_range())))
                    kept = Counter(squeeze("".join(b.raw for b in document.blocks if b.page == page.page)))
                    count["letters and digits"] += printed.total()
                    count["in a block"] += (printed & kept).total()
    print(dict(count), f"coverage {count['in a block'] / count['letters and digits']:.5f}")


def export(base: KnowledgeBase, work: Path) -> None:
    """Write NAME.ibid.json and NAME.flash.json for each document: its tables, and those of MinerU's flash tier."""
    parser = LocalMinerU("flash")
    for info, document in documents(base):
        source, tables = Source(info.sha256, "pdf", base.parts.home.blobs, base.parts.home.cache), []
        for window in windows_of([page.page for page in document.pages]):
            for page, regions in zip(window, source.layout(parser, window), strict=True):
                for html in (region.markup for region in regions if region.kind == "table" and region.markup):
                    rows: dict[int, dict[int, str]] = {}
                    for cell in markup_cells(lxml.html.fromstring(html)):
                        rows.setdefault(cell.row, {})[cell.column] = cell.element.text_content()
                    grid = [
                        [{"text": row.get(c, ""), "page": page} for c in range(max(row) + 1)] for row in rows.values()
                    ]
                    tables.append({"id": len(tables), "rows": grid})
        (work / f"{info.name}.flash.json").write_text(json.dumps({"tables": tables}))
        (work / f"{info.name}.ibid.json").write_text(document.model_dump_json())
        (work / info.name).unlink(missing_ok=True)
        (work / info.name).symlink_to(info.paths[0])


def table_time(base: KnowledgeBase, work: Path) -> None:
    """On the middle window of every fourth document, parsed afresh in this process."""
    spent = [0.0]

    def timed(function):
        def wrapper(*arguments):
            start = time.process_time()
            result = function(*arguments)
            result = list(result) if isinstance(result, Iterator) else result
            spent[0] += time.process_time() - start
            return result

        return wrapper

    fusion.find_tables = timed(fusion.find_tables)
    for name in ("join_tables", "surroundings", "build_table", "check_totals"):
        setattr(assemble, name, timed(getattr(assemble, name)))
    parser, start = LocalMinerU("flash"), time.process_time()
    for info in base.list_documents().documents[::4]:
        windows = windows_of(list(range(1, info.pages + 1)))
        source = Source(info.sha256, "pdf", base.parts.home.blobs, Cache(work / f"cache-{time.time_ns()}"))
        finish(
            source,
            [p for p in read_window(source, parser, windows[len(windows) // 2]) if hasattr(p, "drafts")],
            parser.identity,
        )
    rest = time.process_time() - start - spent[0]
    print(f"tables {spent[0]:.1f} s, the rest {rest:.1f} s: {spent[0] / rest:.1%}")


def ocr(base: KnowledgeBase, work: Path) -> None:
    """Rasterise the page a third of the way into each of the first six documents, and compare with its text layer."""

    def text(page: NativePage) -> str:
        return squeeze("".join(map(line_text, group_lines(page.words))))

    errors = total = 0
    for info in base.list_documents().documents[:6]:
        with open_pdf(Path(info.paths[0])) as pdf:
            page = read_page(pdf, info.pages // 3 + 1)
            everything = Health("none", [], [(0, 0, page.frame.width, page.frame.height)])
            truth, read = text(page), text(with_ocr(pdf, page, everything, Cache(work), info.sha256))
        edits = SequenceMatcher(None, truth, read, autojunk=False).get_opcodes()
        errors += sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
        total += len(truth)
    print(f"{total} characters without spaces, accuracy {1 - errors / total:.4f}")


def main() -> None:
    measures = {"coverage": coverage, "export": export, "table-time": table_time, "ocr": ocr}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("measure", choices=measures)
    options.add_argument("base", type=Path)
    options.add_argument("work", type=Path)
    given = options.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    with KnowledgeBase(given.base) as base:
        measures[given.measure](base, given.work)


if __name__ == "__main__":
    main()
