"""What a worker does for a file without pages."""

from ibid.document import Document, Parser
from ibid.errors import BadFileError
from ibid.ingest.assemble import assemble, gated
from ibid.ingest.formats.markdown import read_markdown
from ibid.ingest.formats.plain import read_plain
from ibid.ingest.pages import Source
from ibid.settings import decode

_READERS = {"markdown": read_markdown, "text": read_plain}


def reader_of(kind: str) -> Parser | None:
    """Text is read as it is, so no parser is recorded for it."""
    return None


def read_flowing(source: Source) -> Document:
    text = decode(source.blobs.read(source.sha256))
    if not text.strip():
        raise BadFileError("the file is empty: it holds only white space.")
    drafts = list(_READERS[source.format](text))
    document = assemble(drafts, [], sha256=source.sha256, kind=source.format, parser=reader_of(source.format))
    return gated(document, {}, [], source.blobs.fault)
