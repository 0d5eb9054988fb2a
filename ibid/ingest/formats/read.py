"""What a worker does for a file without pages."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module

from ibid.document import Document, Finding, Parser
from ibid.errors import BadFileError, IbidError
from ibid.ingest.assemble import STAGES_VERSION, assemble, gated
from ibid.ingest.drafts import Draft
from ibid.ingest.formats import TEXTUAL, office
from ibid.ingest.formats.encoding import decode
from ibid.ingest.pages import Source
from ibid.ingest.parsers.mineru import LocalMinerU

# A reader's libraries are imported only when it is needed.
_READERS = {
    "markdown": "markdown.read_markdown", "text": "plain.read_plain", "rst": "rst.read_rst", "tex": "tex.read_tex",
    "html": "html.read_html", "mhtml": "html.read_mhtml", "csv": "delimited.read_delimited",
    "xlsx": "workbook.read_xlsx", "xls": "workbook.read_xls",
}  # fmt: skip
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of a terminal; its digits would join the number that follows


def reader_of(kind: str) -> Parser | None:
    """Text is read as it is, so no parser is recorded for it. No other format here has a tier above flash."""
    if kind in ("markdown", "text", "rst", "tex"):
        return None
    return (
        LocalMinerU("flash").identity
        if kind in office.FORMATS
        else Parser(name="native", version=str(STAGES_VERSION), tier="flash")
    )


def read_flowing(source: Source) -> Document:
    try:
        found = list(_read(source))
    except (IbidError, MemoryError):
        raise
    except RecursionError as error:
        raise BadFileError(
            "its parts are nested too deeply. Flatten them, or print it to a PDF.", "nested-too-deeply"
        ) from error
    except Exception as error:  # each library has errors of its own for a damaged file
        raise BadFileError(
            f"it cannot be read as {source.format} ({str(error)[:200]}). Save it again, without a password.",
            "damaged-file",
        ) from error
    drafts, noticed = (
        [item for item in found if isinstance(item, Draft)],
        [item for item in found if isinstance(item, Finding)],
    )
    document = assemble(drafts, [], sha256=source.sha256, kind=source.format, parser=reader_of(source.format))
    return gated(document, {}, noticed, source.blobs.fault)


def _read(source: Source) -> Iterable[Draft | Finding]:
    content = source.blobs.read(source.sha256)
    if source.format in office.FORMATS:
        return office.read_office(content, source.format, source.blobs.put)
    module, _, name = _READERS[source.format].partition(".")
    reader: Callable[[str | bytes], Iterable[Draft | Finding]] = getattr(import_module(f"{__package__}.{module}"), name)
    if source.format not in TEXTUAL or source.format in ("html", "mhtml"):  # these declare their encodings
        return reader(content)
    decoded = decode(content)
    if not decoded.text.strip():
        raise BadFileError("the file is empty: it holds only white space.", "empty-file")
    return [*decoded.findings, *reader(_COLOUR_CODE.sub("", decoded.text))]
