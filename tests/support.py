import io
import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, suppress

import httpx
import psutil
import psycopg
import pypdfium2 as pdfium
from psycopg.conninfo import make_conninfo
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ibid.demo.typesetting import chinese_font
from ibid.ingest.intake import Intake
from ibid.ingest.parsers import Choice
from ibid.ingest.pipeline import run
from ibid.ingest.sources.files import find_files
from ibid.meaning.interpreting import interpreted
from ibid.settings import Settings, silently
from ibid.store.cluster import Cluster
from ibid.text import has_han

WIDTH, HEIGHT = 595, 842
IBID = [sys.executable, "-m", "ibid"]
PROSE = "The board met four times and reviewed the plans of every division before the end of the year in each region"
SPOILT = "The limit is 犌犅犜犛犐犆 bar."  # a gate holds it


class InProcess(AbstractContextManager):
    count, stopped = 0, False

    def __init__(self, settings=None):
        pass

    def __exit__(self, *_):
        pass

    def submit(self, function, *arguments, allowance=1):
        future = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    spread = submit


def parse_here(path, blobs, cache, parser=None, tier=None, pages=None, settings=None):
    intake = Intake(settings or Settings(), blobs, cache)
    (found,) = find_files([path])
    job = intake.job(
        intake.source(intake.identify(found)),
        Choice.of(parser, tier),
        beside=None if parser or tier else found.path,
        pages=pages,
    )
    return interpreted(run(job, InProcess(), silently, intake.settings.max_pages))


class Pdf:
    """Draws a PDF with y counted from the top."""

    def __init__(self, **options):
        self.buffer = io.BytesIO()
        self.canvas = Canvas(self.buffer, (WIDTH, HEIGHT), invariant=True, **options)

    def text(self, x, y, text, size=10, *, bold=False, align="left"):
        self.canvas.setFont(chinese_font() if has_han(text) else "Helvetica-Bold" if bold else "Helvetica", size)
        draw = {
            "left": self.canvas.drawString,
            "right": self.canvas.drawRightString,
            "centre": self.canvas.drawCentredString,
        }
        draw[align](x, HEIGHT - y, text)
        return self

    def prose(self, y, lines=4):
        for number in range(lines):
            self.text(55, y + 13 * number, PROSE if number < lines - 1 else "and then it adjourned.")
        return self

    def rows(self, y, rows, rights=(380, 450, 520), left=60, step=15, size=9):
        """Labels at the left and figures flush right, without rules."""
        for number, row in enumerate(rows):
            label, *cells = row.split("|")
            indent = 4 * (len(label) - len(label.lstrip()))
            self.text(left + indent, y + step * number, label.strip(), size)
            for right, cell in zip(rights, cells, strict=False):
                self.text(right, y + step * number, cell, size, align="right")
        return self

    def grid(self, y, rows, edges=(60, 220, 370, 520), step=30):
        """A fully ruled table. A backslash breaks a cell's line."""
        self.canvas.setLineWidth(0.5)
        self.canvas.grid(edges, [HEIGHT - y - step * number for number in range(len(rows) + 1)])
        for number, row in enumerate(rows):
            for left, cell in zip(edges, row.split("|"), strict=False):
                for line, text in enumerate(cell.split("\\")):
                    self.text(left + 4, y + step * number + 12 + 12 * line, text, 10)
        return self

    def picture(self, image, x, y, width, height):
        self.canvas.drawImage(ImageReader(image), x, HEIGHT - y - height, width, height)
        return self

    def page(self):
        self.canvas.showPage()
        return self

    def bytes(self):
        self.canvas.save()
        return self.buffer.getvalue()


def rasterised(pdf, page=1, dpi=150):
    return pdfium.PdfDocument(pdf)[page - 1].render(scale=dpi / 72).to_pil().convert("L")


def words_in(pdf, page, box):
    """What PDFium itself finds inside a box of an upright page."""
    loaded = pdfium.PdfDocument(pdf)[page - 1]
    width, height = loaded.get_size()
    return loaded.get_textpage().get_text_bounded(
        box[0] * width, (1 - box[3]) * height, box[2] * width, (1 - box[1]) * height
    )


def texts(table):
    return ["|".join(cell.text for cell in row) for row in table.rows]


def body(document):
    return "\n".join(block.text for block in document.blocks if block.type != "furniture")


def ibid(*arguments, code=0, env=None, cwd=None):
    done = subprocess.run(
        [*IBID, *map(str, arguments)], capture_output=True, text=True, env=os.environ | (env or {}), cwd=cwd
    )
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def answers(url):
    try:
        return httpx.get(url).status_code == 200
    except httpx.TransportError:
        return False


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def running(command, log, env=None):
    with log.open("w") as output:
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output, env=os.environ | (env or {}))
    try:
        yield process
    finally:
        kill_tree(process)
        process.wait()


@contextmanager
def external_database(folder, name="reports"):
    cluster = Cluster(folder)
    try:
        with psycopg.connect(cluster.address(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        yield make_conninfo(cluster.address(), dbname=name)
    finally:
        cluster.leave()


def readable(base, collection=None, release=None):
    """The text of each document that a collection reads."""
    reader = base.restricted_to(collection and [collection])
    documents = reader.list_documents(release=release).documents
    return {document.name: reader.get_markdown(document.id, release=release).text for document in documents}


def collections_of(base):
    return {document.name: document.collections for document in base.list_documents().documents}


def uploaded(base, path, worker=None, **options):
    job = base.submit(path, **options).id
    (worker or base).run_job(job)
    return base.job(job)


def with_settings(base, **settings):
    base.settings = base.settings.model_copy(update=settings)


def hits(base, question):
    return [hit.model_dump(exclude={"url"}) for hit in base.search(question).hits]


@contextmanager
def serving(folder, log, env=None):
    url = f"http://127.0.0.1:{(port := free_port())}"
    with log.open("w") as output:
        command = [*IBID, "serve", "--base", str(folder), "--port", str(port)]
        server = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | (env or {}))
    try:
        wait_until(lambda: server.poll() is not None or answers(f"{url}/health"))
        assert server.poll() is None, log.read_text()
        yield url
    finally:
        server.terminate()
        server.wait(30)
