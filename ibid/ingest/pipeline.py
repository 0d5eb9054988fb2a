"""Running the stages of one file on the workers."""

import math
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from typing import Any

from ibid.document import Document, Parser, digest
from ibid.errors import BadFileError, TooLargeError, WorkerError
from ibid.ingest.assemble import stages
from ibid.ingest.drafts import DraftPage
from ibid.ingest.fallback import Fallback
from ibid.ingest.formats import PAGED
from ibid.ingest.formats.read import read_flowing, reader_of
from ibid.ingest.pages import NeedsOcr, Source, count_pages, finish, read_window, read_with_ocr
from ibid.ingest.parsers import LayoutParser, Plan
from ibid.ingest.parsers.saved import SavedOutput
from ibid.ingest.workers import Workers
from ibid.settings import Progress

WINDOW = 24  # pages; enough for MinerU to see what repeats, and few enough to spread over the cores
MODEL_ALLOWANCE = 6  # times the time and memory, for a parser that runs models
SECOND_LOOK_GATES = ("table-structure", "table-numbers", "doubtful-ocr")


@dataclass(frozen=True)
class Job:
    source: Source
    plan: Plan | None  # for formats with pages
    pages: tuple[int, ...] | None = None
    realm: str | None = None  # of an entry from before migration 5, which would otherwise count as stale

    @property
    def key(self) -> str:
        """Everything that the result depends on."""
        parsers = self.plan.identity if self.plan else reader_of(self.source.format)
        inputs = self.source.sha256, self.source.format, self.pages, self.realm
        return digest(inputs, parsers, stages(paged=bool(self.plan)))


def run(job: Job, workers: Workers, progress: Progress, max_pages: int) -> Document:
    source = job.source
    if source.format not in PAGED or not job.plan:
        return workers.spread(read_flowing, source, allowance=2).result()
    count = workers.submit(count_pages, source).result()
    numbers = [number for number in job.pages if number <= count] if job.pages else list(range(1, count + 1))
    if not numbers:
        raise BadFileError(f"it has {count} pages, and none of them is in the range that was asked for.")
    if len(numbers) > max_pages:
        raise TooLargeError(
            f"it has {len(numbers):,} pages, and the limit is {max_pages:,}. Split it, or raise IBID_MAX_PAGES.",
            "too-many-pages",
            pages=len(numbers),
            limit=max_pages,
        )

    notes = list(job.plan.passed_over)
    for parser in job.plan.chain:
        if isinstance(parser, SavedOutput) and max(parser.pages, default=0) > count:
            raise BadFileError(
                f"the MinerU output beside it has more than its {count} pages. Remove that, or use `--parser mineru`."
            )
        try:
            pages, failures = _read_pages(source, parser, numbers, workers, progress)
            # A parser that fails on every page gives way to the next that was asked for.
            if len(failures) == len(numbers) and parser is not job.plan.chain[-1]:
                raise failures[numbers[0]]
            if failures:
                notes.append(f"{parser.identity.name}: {len(failures)} page(s) fell back to a simpler reading")
            break
        except BadFileError as error:
            if parser is job.plan.chain[-1]:
                raise
            notes.append(f"{parser.identity.name}: {error}")

    def finished(identity: Parser) -> Document:
        noted = identity.model_copy(update={"note": "; ".join(notes) or None})
        in_order = [pages[number] for number in numbers]
        return workers.submit(finish, source, in_order, noted, allowance=max(len(numbers) / 2000, 1)).result()

    document = finished(parser.identity)
    better = job.plan.second_look
    doubted = sorted(
        {f.page for f in document.findings if f.page and (f.severity == "hold" or f.gate in SECOND_LOOK_GATES)}
    )
    if better and doubted and parser.identity.name == "mineru":
        again, failures = _read_pages(source, better, doubted, workers, progress)
        for number in again.keys() - failures.keys():
            pages[number] = again[number]
            pages[number].page = again[number].page.model_copy(update={"parser": better.identity})
        if failures:
            notes.append(f"{better.identity.tier}: {len(failures)} page(s) failed, and are as flash read them")
        return finished(parser.identity.model_copy(update={"tier": f"flash+{better.identity.tier}"}))
    return document


def windows_of(numbers: list[int]) -> list[list[int]]:
    count = math.ceil(len(numbers) / WINDOW)
    return [numbers[len(numbers) * i // count : len(numbers) * (i + 1) // count] for i in range(count)]


def _read_pages(
    source: Source, parser: LayoutParser, numbers: list[int], workers: Workers, progress: Progress
) -> tuple[dict[int, DraftPage], dict[int, WorkerError]]:
    """Every page, and for those that had to be read in a simpler way, why."""
    progress("Parsing pages", 0, len(numbers))
    allowance = MODEL_ALLOWANCE if parser.sees_scans else 1
    fallback = Fallback(source, parser, workers, allowance)
    windows = {
        workers.spread(read_window, source, parser, window, allowance=allowance): window
        for window in windows_of(numbers)
    }
    scans: dict[Future[DraftPage], int] = {}
    pages: dict[int, DraftPage] = {}

    def keep(page: DraftPage) -> None:
        pages[page.page.page] = page
        progress("Parsing pages", 1, 0)

    try:
        for window in as_completed(windows):
            try:
                read = window.result()
            except WorkerError as error:
                read = fallback.read_window(windows[window], error)
            for page in read:
                if isinstance(page, NeedsOcr):
                    scans[workers.spread(read_with_ocr, source, page)] = page.number
                else:
                    keep(page)
        for scan in as_completed(scans):
            try:
                keep(scan.result())
            except WorkerError as error:
                keep(fallback.read_text_alone(scans[scan], error))
    finally:
        tasks: list[Future[Any]] = [*windows, *scans]
        for task in tasks:
            task.cancel()
        progress("Parsing pages", 0, len(pages) - len(numbers))
    return pages, fallback.failures
