"""The text of a memo that a reader wants checked, from its file."""

from fastapi import APIRouter, UploadFile

from ibid.document import Data, Document
from ibid.ingest.formats.encoding import decode
from ibid.serve.guard import Base
from ibid.serve.writing import parsed_upload
from ibid.text.markdown import document_markdown

MAX_PAGES = 30  # any reader may send one, and a parse takes every core
_AS_TYPED = (".md", ".markdown", ".txt")

routes = APIRouter(prefix="/v1")


class Memo(Data):
    text: str
    warnings: list[str]


@routes.post("/memo")
def read_memo(base: Base, file: UploadFile) -> Memo:
    """A file of up to 10 MB and 30 pages as the text that `check_text` takes. It is not kept."""
    if (file.filename or "").lower().endswith(_AS_TYPED):
        decoded = decode(file.file.read())
        return Memo(text=decoded.text, warnings=[finding.message for finding in decoded.findings])
    document = parsed_upload(base, file, max_pages=MAX_PAGES)
    return Memo(text=document_markdown(document), warnings=_warnings(document))


def _warnings(document: Document) -> list[str]:
    return [f"Page {found.page}: {found.message}" if found.page else found.message for found in document.findings]
