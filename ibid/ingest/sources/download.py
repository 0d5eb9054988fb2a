"""Fetching a URL that the user has named. The server never calls this."""

import re
import time
from dataclasses import replace
from email.message import Message
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx

from ibid.document import digest
from ibid.errors import BadFileError, TooLargeError
from ibid.ingest.formats import EXTENSIONS, TEXTUAL, sniff
from ibid.ingest.sources.files import Found
from ibid.settings import Settings
from ibid.text import printable

MAX_REDIRECTS = 5
SILENCE = 30  # seconds without a byte
_TEXT_TYPES = {
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "text/html": ".html",
}
_CREDENTIAL = re.compile(
    r"(?i)x-(?:amz|goog|oss)-.*|.*(?:signature|secret|password|accesskeyid)|(?:access|api|auth)_?(?:key|token)|sign?|auth|pwd|expires"
)
_MAYBE_SECRET = re.compile(r"(?i).*(?:token|key)")  # or what tells one document from another


def is_url(given: object) -> bool:
    return isinstance(given, str) and given.lower().startswith(("http://", "https://"))


def provenance(url: str) -> str:
    """The URL without its password and signature, which every reader of the base would see."""
    address, _, query = re.sub(r"(?<=://)[^/?#]*@", "", url, count=1).partition("#")[0].partition("?")
    kept = [
        f"{name}=~{digest(value)[:12]}" if _MAYBE_SECRET.fullmatch(name) else name + equals + value
        for name, equals, value in (part.partition("=") for part in query.split("&"))
        if not _CREDENTIAL.fullmatch(name)
    ]
    return printable(f"{re.sub('(?i);jsessionid=[^/]*', '', address)}?{'&'.join(kept)}".rstrip("?"))


def download(url: str, folder: Path, settings: Settings) -> Found:
    """`folder` is empty, and the caller's to remove."""
    found = Found(folder / "download", named=True, url=provenance(url))
    try:
        name, media_type = _fetch(url, found.path, settings)
        path = found.path.rename(folder / _true_name(name, sniff(found.path, settings), media_type))
    except BadFileError as error:
        return replace(found, failed=str(error))
    except httpx.TooManyRedirects:
        return replace(found, failed=f"it redirects more than {MAX_REDIRECTS} times. Download it with a browser.")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        return replace(
            found, failed=f"it cannot be fetched ({type(error).__name__}). Check the address and the network."
        )
    return replace(found, path=path)


def _fetch(url: str, target: Path, settings: Settings) -> tuple[str, str]:
    deadline = time.monotonic() + settings.download_timeout
    too_large = TooLargeError(f"it has more than {settings.max_file_mb} MB. Raise IBID_MAX_FILE_MB.")
    # Uncompressed, so that a few bytes cannot unpack to gigabytes.
    headers = {"User-Agent": f"ibid/{version('ibid-kb')}", "Accept-Encoding": "identity"}
    timeout = min(SILENCE, settings.download_timeout)
    with (
        httpx.Client(headers=headers, timeout=timeout, follow_redirects=True, max_redirects=MAX_REDIRECTS) as client,
        client.stream("GET", url) as response,
        target.open("wb") as file,
    ):
        if response.status_code != httpx.codes.OK:
            raise BadFileError(
                f"the server answers {response.status_code} {response.reason_phrase}. Check the address."
            )
        if int(response.headers.get("content-length", 0)) > settings.max_file_mb << 20:
            raise too_large
        for part in response.iter_bytes():
            if file.tell() + file.write(part) > settings.max_file_mb << 20:
                raise too_large
            if time.monotonic() > deadline:
                raise BadFileError(f"it takes more than {settings.download_timeout:g} s. Raise IBID_DOWNLOAD_TIMEOUT.")
    described = Message()
    for header in ("content-type", "content-disposition"):
        described[header] = response.headers.get(header, "application/octet-stream")
    # The name that was asked for, not that of the login page to which it may have led.
    address = urlsplit(url)
    return described.get_filename() or unquote(
        address.path.rstrip("/").rpartition("/")[2]
    ) or address.hostname or "", described.get_content_type()


def _true_name(name: str, found: str | None, media_type: str) -> str:
    name = re.sub(r'[\\/:*?"<>|\s]+', " ", printable(name)).strip(". ")[-80:] or "download"
    promised = EXTENSIONS.get(Path(name).suffix.lower())
    if found == "html" and promised in TEXTUAL and promised not in ("html", "mhtml") and media_type == "text/html":
        raise BadFileError(
            f"it is an HTML page and not {name}, probably an error or login page. Download it with a browser."
        )
    if promised and found in (promised, "html", None):
        return name  # whose promise is checked as a file's is
    suffix = next((suffix for suffix, kind in EXTENSIONS.items() if kind == found), None) or (
        not found and _TEXT_TYPES.get(media_type)
    )
    if not suffix:
        raise BadFileError(f"its content ({media_type}) is not of a type that ibid reads.")
    return name + suffix
