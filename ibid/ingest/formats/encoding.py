"""From the bytes of a text file to its text."""

from dataclasses import dataclass

import chardet
import webencodings

from ibid.document import Finding, finding
from ibid.errors import BadFileError
from ibid.settings import plain_line_ends

# chardet stays under this where a few signs are all it has to go by, and is then often wrong.
SURE_ENOUGH = 0.025
# A file that was saved again often keeps its old declaration, and these show themselves in the bytes.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# With all that chardet knows, a short Western file is taken for a Mac or DOS code page.
_USUAL = (
    "ascii", "utf-32", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp949", "cp874", "cp866",
    "koi8-r", "koi8-u", "iso8859-2", "iso8859-5", *(f"cp{page}" for page in range(1250, 1259)),
)  # fmt: skip
# Two are no codecs, and a page that could be read as ASCII up to its label is not in UTF-16.
_SAY_NOTHING = ("replacement", "x-user-defined", "utf-16le", "utf-16be")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    findings: list[Finding]


def decode(content: bytes, label: str | None = None) -> Decoded:
    """The text of a file as people save it. `label` is the encoding that a web page declares."""
    declared = _codec(label or "")
    guess = chardet.detect(
        _telling_lines(content),
        include_encodings=(*_UNICODE, *([declared] if declared else _USUAL)),
        max_bytes=len(content) + 1,
        prefer_superset=True,
        no_match_encoding=None,
    )
    if not (encoding := guess["encoding"]):
        raise _not_text(declared)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:  # chardet forgives a last character that is cut short
        raise _not_text(declared) from error
    doubt = f"It was read as {encoding}, on little evidence. If letters or signs look wrong, save it as UTF-8."
    is_sure = declared or guess["confidence"] >= SURE_ENOUGH
    return Decoded(plain_line_ends(text), [] if is_sure else [finding("encoding", "warn", doubt)])


def _telling_lines(content: bytes) -> bytes:
    """chardet scores all the bytes that it gets, so rows of figures would drown the one header that is not ASCII."""
    if content.isascii() or b"\0" in content:  # the lines of UTF-16 cannot be cut apart as bytes
        return content
    return b"".join(line for line in content.splitlines(keepends=True) if not line.isascii())


def _codec(label: str) -> str | None:
    """As browsers take a label: a page that says ISO-8859-1 is in Windows-1252."""
    encoding = webencodings.lookup(label)
    return encoding.codec_info.name if encoding and encoding.name not in _SAY_NOTHING else None


def _not_text(declared: str | None) -> BadFileError:
    expected = f"{declared}, which it declares" if declared else "any usual encoding"
    return BadFileError(f"it is damaged, or is not text in {expected}. Save it as UTF-8.", "not-text")
