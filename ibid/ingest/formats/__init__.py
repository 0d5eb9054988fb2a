"""Which kind of file something is, and the readers for those without pages."""

import re
import zipfile
from pathlib import Path

from ibid.errors import BadFileError, TooLargeError
from ibid.settings import Settings

EXTENSIONS = {
    ".pdf": "pdf",
    ".png": "picture", ".jpg": "picture", ".jpeg": "picture", ".tif": "picture", ".tiff": "picture",
    ".docx": "docx", ".doc": "doc", ".rtf": "rtf", ".pptx": "pptx", ".ppt": "ppt", ".epub": "epub",
    ".xlsx": "xlsx", ".xlsm": "xlsx", ".xls": "xls", ".csv": "csv", ".tsv": "csv",
    ".html": "html", ".htm": "html", ".xhtml": "html", ".mhtml": "mhtml", ".mht": "mhtml",
    ".md": "markdown", ".markdown": "markdown", ".rst": "rst", ".tex": "tex", ".txt": "text",
}  # fmt: skip
PAGED = ("pdf", "picture")
TEXTUAL = ("csv", "html", "mhtml", "markdown", "rst", "tex", "text")

_PICTURE = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HTML = re.compile(rb"(?i)<(?:!doctype html|html|head|body|script|meta|title|h1|div|table)\b")
_ZIP_PARTS = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx", "META-INF/container.xml": "epub"}
_OLE_STREAMS = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xls", "Book": "xls"}
_SAME_PROGRAM = ({"docx", "doc", "rtf"}, {"pptx", "ppt"}, {"xlsx", "xls"})


def format_of(path: Path, name: str, settings: Settings) -> str:
    """The format that the name promises, after checking that the bytes keep the promise."""
    suffix = Path(name).suffix.lower()
    if suffix not in EXTENSIONS:
        raise BadFileError(
            f"{suffix or 'a name without an extension'} is not a type that ibid reads. "
            f"It reads {' '.join(EXTENSIONS)}.",
            "unknown-type",
            suffix=suffix,
        )
    kind, size = EXTENSIONS[suffix], path.stat().st_size
    if size == 0:
        raise BadFileError("the file is empty (0 bytes). Download or copy it again.", "empty-file")
    limit, setting = (
        (settings.max_text_mb, "IBID_MAX_TEXT_MB") if kind in TEXTUAL else (settings.max_file_mb, "IBID_MAX_FILE_MB")
    )
    if size > limit << 20:
        raise TooLargeError(
            f"the file has {size >> 20} MB, and the limit is {limit}. Split it, or raise {setting}.",
            "too-many-megabytes",
            limit=limit,
        )
    found = sniff(path, settings)
    if found == kind or (kind in TEXTUAL and found in (None, "html")):
        return kind
    # Office opens its own formats under each other's names, and web sites export their tables as HTML called .xls.
    if found and (
        any({kind, found} <= family for family in _SAME_PROGRAM) or (found == "html" and _is_export(path, kind))
    ):
        return found
    if found == "html":
        raise BadFileError(
            f"it is an HTML page saved as {suffix}, probably an error or login page. Download the document again.",
            "login-page",
            suffix=suffix,
        )
    raise BadFileError(
        f"its content is not that of a {suffix} file. Download it again, or give it its true extension.",
        "wrong-type",
        suffix=suffix,
    )


def sniff(path: Path, settings: Settings) -> str | None:
    """The format that the bytes show, where they show one."""
    with path.open("rb") as file:
        start = file.read(1024)  # a PDF's header may stand anywhere in these
    if start.startswith(b"PK\3\4"):
        return _zipped(path, settings)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound(path)
    if start.startswith((b"{\\rtf", *_PICTURE)):
        return "rtf" if start.startswith(b"{") else "picture"
    return "pdf" if re.search(rb"%PDF-\d\.\d\s*[\r\n%\d]", start) else "html" if _HTML.search(start) else None


def _zipped(path: Path, settings: Settings) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadFileError("it is cut short or damaged. Download or save it again.", "damaged-file") from error
    # zipfile gives no more of a part than its declared size.
    if (size := sum(part.file_size for part in parts) >> 20) > settings.max_unpacked_mb:
        raise TooLargeError(
            f"it unpacks to {size:,} MB, and the limit is {settings.max_unpacked_mb:,}. Split it, or raise "
            "IBID_MAX_UNPACKED_MB.",
            "unpacks-too-large",
            limit=settings.max_unpacked_mb,
        )
    return next(
        (kind for start, kind in _ZIP_PARTS.items() if any(part.filename.startswith(start) for part in parts)), "zip"
    )


def _compound(path: Path) -> str:
    import olefile

    try:
        with olefile.OleFileIO(str(path)) as file:
            if file.exists("EncryptedPackage"):
                raise BadFileError("it needs a password. Save a copy without one.", "password")
            return next((kind for stream, kind in _OLE_STREAMS.items() if file.exists(stream)), "ole")
    except (OSError, ValueError) as error:
        raise BadFileError("it is cut short or damaged. Download or save it again.", "damaged-file") from error


def _is_export(path: Path, kind: str) -> bool:
    with path.open("rb") as file:
        start = file.read(1 << 20).lower()
    return (kind == "xls" and b"<table" in start and b"<form" not in start) or (
        kind == "doc" and b"urn:schemas-microsoft-com:office" in start
    )
