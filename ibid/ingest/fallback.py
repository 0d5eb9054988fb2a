"""Simpler readings for a page on which a worker crashed, hung or ran out of memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ibid.document import finding
from ibid.errors import WorkerError
from ibid.ingest.drafts import DraftPage
from ibid.ingest.layout.health import MIN_BODY
from ibid.ingest.pages import SIMPLER_READING, NeedsOcr, Source, read_text_layer, read_window, unread_page
from ibid.ingest.parsers import LayoutParser
from ibid.ingest.parsers.choose import Native
from ibid.ingest.workers import Workers

T = TypeVar("T")

MAX_PARSER_FAILURES = 3  # pages; then the fault is the parser's, and each further try may cost a whole timeout


@dataclass
class Fallback:
    """One page at a time, so that a try has the machine's memory to itself."""

    source: Source
    parser: LayoutParser
    workers: Workers
    allowance: float
    failures: dict[int, WorkerError] = field(default_factory=dict)  # by page

    def read_window(self, numbers: list[int], error: WorkerError) -> list[DraftPage | NeedsOcr]:
        """The pages of a window that failed, each by the best reading that it survives."""
        return [self._read_page(number, error, tried=len(numbers) == 1) for number in numbers]

    def read_text_alone(self, number: int, error: WorkerError) -> DraftPage:
        self.failures[number] = error
        try:
            page = self._run(read_text_layer, number)
        except WorkerError:
            page = self._run(unread_page, number)
        if len(page.evidence.text) >= MIN_BODY:
            message = (
                "Only the page's text layer was read, unchecked: it may include hidden or struck-out text, "
                f"and tables, pictures and scanned parts are not read. The cause: {error}"
            )
            page.findings.append(finding(SIMPLER_READING, "warn", message, number))
        else:
            page.findings.append(finding("unread-page", "hold", f"The page could not be read: {error}", number))
        return page

    def _read_page(self, number: int, error: WorkerError, *, tried: bool) -> DraftPage | NeedsOcr:
        if not tried and (len(self.failures) < MAX_PARSER_FAILURES or isinstance(self.parser, Native)):
            try:
                return self._run(read_window, self.parser, [number])[0]
            except WorkerError as own_error:
                error = own_error
        if isinstance(self.parser, Native):
            return self.read_text_alone(number, error)
        self.failures[number] = error
        try:
            return self._run(read_window, Native(), [number], str(error))[0]
        except WorkerError as native_error:
            return self.read_text_alone(number, native_error)

    def _run(self, function: Callable[..., T], *arguments: Any) -> T:
        if self.workers.stopped:
            raise WorkerError("the parser was stopped.")
        return self.workers.spread(function, self.source, *arguments, allowance=self.allowance).result()
