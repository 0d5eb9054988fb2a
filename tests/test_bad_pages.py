"""One page that a worker cannot survive does not take its document down."""

from dataclasses import dataclass

import pytest

from ibid.document import Parser
from ibid.errors import WorkerError
from ibid.ingest import pages
from ibid.ingest.fallback import MAX_PARSER_FAILURES
from ibid.ingest.parsers import Plan
from ibid.ingest.parsers.choose import Native
from ibid.ingest.pipeline import Job, run
from ibid.ingest.workers import Workers
from ibid.settings import silently
from tests.support import HEIGHT, WIDTH, InProcess, Pdf, body, rasterised
from tests.typeset import with_shapes

OUT_OF_MEMORY = "the parser ran out of memory."


class Running(InProcess):
    stopped = False


@dataclass(frozen=True)
class Fragile:
    """A layout parser that fails on some pages."""

    fatal: tuple[int, ...]
    sees_scans = False

    @property
    def identity(self):
        return Parser(name="fragile", version=str(self.fatal))

    def regions(self, pdf, numbers):
        if set(numbers) & set(self.fatal):
            self.fail()
        return [[] for _ in numbers]

    def fail(self):
        raise WorkerError(OUT_OF_MEMORY)


class Exiting(Fragile):
    def fail(self):
        raise SystemExit(9)


def report(count=3):
    pdf = Pdf()
    for number in range(1, count + 1):
        pdf.text(55, 200, f"Quay {'ABCDEFGH'[number - 1]} was rebuilt.").prose(230).page()
    return pdf


def found(document):
    return [(finding.page, finding.gate, finding.severity) for finding in document.findings]


@pytest.fixture
def read(stores):
    def read_with(pdf, *chain, workers=None):
        source = pages.Source(stores[0].put(pdf.bytes()), "pdf", *stores)
        return run(Job(source, Plan(None, chain)), workers or Running(), silently, 100)

    return read_with


@pytest.fixture
def failing(monkeypatch):
    def fail_on_page_2(name):
        function = getattr(pages, name)

        def fragile(pdf, number):
            if number == 2:
                raise WorkerError(OUT_OF_MEMORY)
            return function(pdf, number)

        monkeypatch.setattr(pages, name, fragile)

    return fail_on_page_2


def test_a_page_of_too_many_shapes_never_reaches_the_parser(read):
    document = read(with_shapes(report(1).prose(100), pages.MAX_PATHS + 1), Fragile((2,)))
    assert [(finding.page, "20,001 shapes" in finding.message) for finding in document.findings] == [(2, True)]


def test_only_the_page_on_which_a_worker_dies_is_read_without_the_parser(read):
    with Workers(1, timeout=60, memory_mb=3000) as workers:
        document = read(report(), Exiting((2,)), workers=workers)
    assert [page.parser and page.parser.name for page in document.pages] == [None, "native", None]


def test_the_page_keeps_its_text(read):
    assert "Quay B was rebuilt." in body(read(report(), Fragile((2,))))


def test_the_finding_names_the_cause(read):
    assert [OUT_OF_MEMORY in finding.message for finding in read(report(), Fragile((2,))).findings] == [True]


def test_the_fallback_is_noted_so_that_the_next_add_tries_again(read):
    assert read(report(), Fragile((2,))).parser.note == "fragile: 1 page(s) fell back to a simpler reading"


def test_a_page_that_cannot_be_drawn_gives_its_text_layer(read, failing):
    failing("read_page")
    assert "Quay B was rebuilt." in body(read(report(), Fragile(())))


def test_a_page_read_from_its_text_layer_alone_warns(read, failing):
    failing("read_page")
    assert found(read(report(), Native())) == [(2, "simpler-reading", "warn")]


def test_a_page_that_cannot_be_read_at_all_is_held(read, failing):
    failing("read_page")
    failing("read_text")
    assert found(read(report(), Native())) == [(2, "unread-page", "hold")]


def test_a_scan_on_which_ocr_dies_is_held(read, monkeypatch):
    monkeypatch.setattr(pages, "with_ocr", lambda *_: Fragile(()).fail())
    pdf = report(1).picture(rasterised(report(1).bytes()), 0, 0, WIDTH, HEIGHT)
    assert found(read(pdf, Native())) == [(2, "unread-page", "hold")]


def test_a_parser_that_keeps_failing_is_not_tried_on_every_page(read, monkeypatch):
    tries = []
    monkeypatch.setattr(Exiting, "fail", lambda self: tries.append(1) or Fragile.fail(self))
    read(report(8), Exiting(tuple(range(1, 9))))
    assert len(tries) == 1 + MAX_PARSER_FAILURES


def test_a_parser_that_fails_on_every_page_gives_way_to_the_next_in_the_chain(read):
    assert read(report(), Fragile((1, 2, 3)), Native()).parser.name == "native"


def test_stopped_workers_are_not_taken_for_a_bad_page(read):
    (workers := Running()).stopped = True
    with pytest.raises(WorkerError, match="stopped"):
        read(report(), Fragile((2,)), workers=workers)
