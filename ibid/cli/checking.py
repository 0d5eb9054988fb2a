"""`ibid check`."""

import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from ibid.cli.app import ReleaseOption, command, open_base, progress_bars, show, warn
from ibid.errors import UsageError
from ibid.read.checking import MAX_TEXT
from ibid.read.checking.answers import CheckedClaim, CheckedText

_AS_TYPED = (".md", ".markdown", ".txt")  # so that a claim's place is its place in the file
_MOST_BYTES = 4 * MAX_TEXT  # that so many characters can take


@command()
def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE|URL", help="In any format that ibid reads; - for standard input.")
    ],
    about: Annotated[
        str | None, typer.Option(metavar="NAME", help="The organisation or document, if the text does not say.")
    ] = None,
    release: ReleaseOption = None,
) -> None:
    """Check every number in a memo against the documents. Exits with 1 if any is contradicted."""
    with open_base() as base:
        checked = base.check_text(_text_of(file), about=about, release=release)
    show(checked, checked_text(checked), failed=bool(checked.contradicted))


def _text_of(file: str) -> str:
    from ibid.read.files import parse
    from ibid.text.markdown import document_markdown

    if file == "-":
        return _read(sys.stdin.buffer)
    if Path(file).suffix.lower() in _AS_TYPED and Path(file).is_file():
        with Path(file).open("rb") as opened:
            return _read(opened)
    with progress_bars() as progress:
        document = parse(file, progress=progress)
    for finding in document.findings:
        warn(f"Warning{f', page {finding.page}' if finding.page else ''}: {finding.message}")
    return document_markdown(document)


def _read(stream: BinaryIO) -> str:
    from ibid.ingest.formats.encoding import decode

    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise UsageError(f"At most {MAX_TEXT:,} characters are checked. Give the text in parts.")
    decoded = decode(content)
    for finding in decoded.findings:
        warn(f"Warning: {finding.message}")
    return decoded.text


def checked_text(checked: CheckedText) -> str:
    counts = f"{checked.confirmed} confirmed, {checked.contradicted} contradicted, {checked.cannot_tell} cannot tell."
    return "\n".join([*map(_lines, checked.claims), counts if checked.claims else "The text claims no numbers."])


def _lines(claim: CheckedClaim) -> str:
    whose = f"{claim.organisation}: " if claim.organisation and claim.sources else ""
    lines = [
        f"{claim.verdict.replace('_', ' ').capitalize()}: {' '.join(claim.text.split())}",
        f"   {whose}{claim.message}",
    ]
    for source in claim.sources:
        page = f", page {source.page}" if source.page else ""
        lines.append(f"   {source.document.name}{page}: {source.url}")
    return "\n".join(lines)
