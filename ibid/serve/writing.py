"""The REST routes that change something, or are for those who may."""

import json
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Query, Response, UploadFile
from fastapi.responses import PlainTextResponse
from pydantic import Field, TypeAdapter, ValidationError

from ibid.base.access import AuditRecord
from ibid.base.jobs import JobInfo, upload_name
from ibid.base.parsing import parse
from ibid.base.releasing import Published
from ibid.base.reviewing import DocumentFindings, Reviewed, ReviewPage
from ibid.document import Data, Document, Facts
from ibid.errors import BadFileError, UsageError
from ibid.serve.guard import Admin, Reader, Writer
from ibid.serve.rest import PngResponse
from ibid.text.markdown import blocks_markdown, document_markdown

routes = APIRouter(prefix="/v1")
_parsing = threading.Semaphore(1)  # one parse takes every core


class Decision(Data):
    document: str
    reason: str


class Acceptance(Decision):
    findings: list[str] = Field(min_length=1)


class NewText(Decision):
    target: str
    text: str
    row: int | None = None
    column: int | None = None


class Active(Data):
    release: str


@contextmanager
def _saved(file: UploadFile) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ibid-") as folder:
        path = Path(folder, upload_name(file.filename))
        with path.open("wb") as target:
            shutil.copyfileobj(file.file, target)
        yield path


@routes.post("/documents", status_code=202)
def upload_document(
    base: Writer,
    file: UploadFile,
    collection: Annotated[list[str] | None, Form()] = None,
    facts: Annotated[str, Form(description='JSON, such as {"year": "2024"}')] = "{}",
) -> JobInfo:
    """Queue a file to be parsed and published."""
    try:
        given = TypeAdapter(Facts).validate_json(facts)
    except ValidationError:
        raise UsageError('`facts` must be a JSON object of texts, such as {"year": "2024"}.') from None
    with _saved(file) as path:
        return base.submit(path, collections=collection or (), facts=given)


@routes.delete("/documents/{document}")
def remove_document(base: Writer, document: str) -> Published:
    """Publish a release without it, and cancel its uploads."""
    return base.remove(document)


@routes.patch("/documents/{document}")
def set_facts(base: Writer, document: str, facts: Facts) -> Published:
    """Override facts."""
    return base.set_facts(document, facts)


@routes.get("/jobs")
def list_jobs(base: Writer) -> list[JobInfo]:
    """The latest uploads."""
    return base.jobs()


@routes.get("/jobs/{job}")
def get_job(base: Writer, job: str) -> JobInfo:
    """An upload's state, and how many of its pages are done."""
    return base.job(job)


@routes.delete("/jobs/{job}")
def cancel_job(base: Writer, job: str) -> JobInfo:
    """Cancel an upload, unless it has ended."""
    return base.cancel_job(job)


@routes.post("/parse", responses={200: {"model": Document}})
def parse_file(base: Writer, file: UploadFile, format: Literal["json", "markdown", "pages"] = "json") -> Response:
    """Parse a file without keeping it. `pages` gives {"pages": [{"page": 1, "blocks": [{"text", "isTable"}]}]}."""
    if not _parsing.acquire(blocking=False):
        raise HTTPException(429, "Another file is being parsed. Try again, or upload this one.", {"Retry-After": "5"})
    try:
        with _saved(file) as path:
            try:
                document = parse(
                    path, settings=base.settings.model_copy(update={"max_pages": base.settings.max_upload_pages})
                )
            except BadFileError as error:
                raise type(error)(str(error).replace(str(path.resolve()), path.name)) from error
    finally:
        _parsing.release()
    # The two plain forms have no place for findings, so they must not pass on what a gate would hold.
    if document.holds and format != "json":
        raise BadFileError(f"{path.name}: {document.holds[0].message} The format json gives it with its findings.")
    if format == "markdown":
        return PlainTextResponse(document_markdown(document), media_type="text/markdown")
    return Response(
        document.model_dump_json() if format == "json" else json.dumps(_pages(document)), media_type="application/json"
    )


def _pages(document: Document) -> dict[str, object]:
    def blocks(page: int | None) -> list[dict[str, object]]:
        written = blocks_markdown(document, [block for block in document.blocks if block.page == page], tables=True)
        return [
            {"text": text if block.table else block.text, "isTable": bool(block.table)}
            for block, text in written
            if block.text
        ]

    pages = [{"page": page.page, "blocks": blocks(page.page)} for page in document.pages]
    return {"pages": pages or [{"page": 1, "blocks": blocks(None)}]}


@routes.get("/findings")
def list_findings(base: Reader, document: str | None = None) -> list[DocumentFindings]:
    """What the gates found, held files first."""
    return base.findings(document)


@routes.get("/review/page")
def get_review_page(base: Writer, document: str, page: int | None = None) -> ReviewPage:
    """The blocks and tables of a page, also of a held file."""
    return base.review_page(document, page)


@routes.get("/review/image", response_class=PngResponse)
def get_review_image(base: Writer, document: str, page: int) -> Response:
    """That page as a picture."""
    return PngResponse(base.review_image(document, page))


@routes.post("/review/correct")
def correct(base: Writer, change: NewText) -> Reviewed:
    """Give a block or a cell new text, in the token's name."""
    return base.correct(
        change.document, change.target, change.text, reason=change.reason, row=change.row, column=change.column
    )


@routes.post("/review/accept")
def accept(base: Writer, decision: Acceptance) -> Reviewed:
    """Pass findings, in the token's name."""
    return base.accept(decision.document, decision.findings, reason=decision.reason)


@routes.post("/releases/{release}/activate")
def activate_release(base: Admin, release: str) -> Active:
    """Serve this release."""
    return Active(release=base.activate(release))


@routes.post("/releases/rollback")
def roll_back(base: Admin) -> Active:
    """Go back to the release that was active before."""
    return Active(release=base.rollback())


@routes.get("/audit")
def get_audit_log(base: Admin, limit: Annotated[int, Query(ge=1, le=10_000)] = 100) -> list[AuditRecord]:
    """Who changed what, the newest first."""
    return base.audit_log(limit)
