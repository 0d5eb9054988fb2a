"""Which kind of file something is, and the readers for those without pages."""

import re
from pathlib import Path

from ibid.errors import BadFileError, TooLargeError
from ibid.settings import Settings

EXTENSIONS = {
    ".pdf": "pdf",
    ".png": "picture", ".jpg": "picture", ".jpeg": "picture", ".tif": "picture", ".tiff": "picture",
    ".md": "markdown", ".markdown": "markdown",
    ".txt": "text",
}  # fmt: skip
PAGED = ("pdf", "picture")

_PICTURE = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HTML = re.compile(rb"(?i)<(?:!doctype html|html|head|body|script|meta|title|h1|div)\b")


def format_of(path: Path, name: str, settings: Settings) -> str:
    """The format that the name promises, after checking that the bytes keep the promise."""
    suffix = Path(name).suffix.lower()
    if suffix not in EXTENSIONS:
        raise BadFileError(
            f"{suffix or 'a name without an extension'} is not a type that ibid reads. It reads {' '.join(EXTENSIONS)}."
        )
    kind, size = EXTENSIONS[suffix], path.stat().st_size
    if size == 0:
        raise BadFileError("the file is empty (0 bytes). Download or copy it again.")
    limit, setting = (
        (settings.max_file_mb, "IBID_MAX_FILE_MB") if kind in PAGED else (settings.max_text_mb, "IBID_MAX_TEXT_MB")
    )
    if size > limit << 20:
        raise TooLargeError(f"the file has {size >> 20} MB, and the limit is {limit}. Split it, or raise {setting}.")
    with path.open("rb") as file:
        start = file.read(1024)  # a PDF's header may stand anywhere in these
    if (kind == "pdf" and b"%PDF-" not in start) or (kind == "picture" and not start.startswith(_PICTURE)):
        if _HTML.search(start):
            raise BadFileError(
                f"it is an HTML page saved as {suffix}, probably an error or login page. Download the document again."
            )
        raise BadFileError(
            f"its content is not that of a {suffix} file. Download it again, or give it its true extension."
        )
    return kind
