"""Commands that read inside one document."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ibid.cli.app import Doc, ReleaseOption, columns, command, open_base, options, show, warn
from ibid.cli.operations import reader_command
from ibid.errors import UsageError
from ibid.read import answers
from ibid.read.downloads import Download, FileFormat, get_file
from ibid.read.passages import list_sections
from ibid.read.pictures import get_figure, get_page_image, list_figures
from ibid.read.quotes import verify_quote
from ibid.read.review import get_review_image
from ibid.read.tables import find_table, list_tables
from ibid.text.export import records
from ibid.text.markdown import as_text, table_markdown

Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


@reader_command(list_sections, "outline")
def outline(found: answers.Outline) -> None:
    """Show a document's sections."""
    show(
        found,
        "\n".join(f"{s.id:6} {s.page or '':>4}  {'  ' * (s.level - 1)}{s.title}" for s in found.sections)
        or "It has no headings.",
    )


@command()
def read(
    document: Doc,
    section: Annotated[str | None, typer.Option(help="An id, a title, or such as 5.4.2, Note 7 or Item 1A.")] = None,
    page: int | None = None,
    release: ReleaseOption = None,
) -> None:
    """Print a section, a page or the whole document as Markdown."""
    if section is not None and page is not None:
        raise UsageError("Ask for a section or for a page, not both.")
    with open_base() as base:
        if section is not None:
            passage = base.read_section(document, section, release=release)
        else:
            passage = (
                base.get_markdown(document, release=release)
                if page is None
                else base.get_page_content(document, page, release=release)
            )
    for warning in passage.warnings:
        warn(f"Warning: {warning}")
    show(passage, passage.text)


@reader_command(list_tables, "tables")
def tables(found: answers.TableList) -> None:
    """List a document's tables."""
    rows = [
        (
            t.id,
            ",".join(map(str, t.pages)),
            f"{t.rows}x{len(t.columns)}",
            t.label,
            t.unit,
            t.caption or (t.text_before or "")[-60:].replace("\n", " "),
        )
        for t in found.tables
    ]
    show(found, columns([("ID", "PAGES", "SIZE", "LABEL", "UNIT", "CAPTION"), *rows]))


@command()
def table(
    document: Doc,
    name: Annotated[str, typer.Argument(metavar="TABLE", help="Such as t3.")],
    form: Annotated[
        Literal["markdown", "records", "csv", "xlsx"] | None, typer.Option("--format", case_sensitive=False)
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file; its extension sets the format.")
    ] = None,
    links: Annotated[bool, typer.Option("--links", help="In CSV, add the numbers' urls.")] = False,
    release: ReleaseOption = None,
) -> None:
    """Print or save a table. With --json alone: every cell with its amount, period, page and url."""
    chosen = form or {".csv": "csv", ".xlsx": "xlsx", ".json": "records"}.get(output.suffix.lower() if output else "")
    if chosen in ("csv", "xlsx"):
        _export_table(document, name, "csv" if chosen == "csv" else "xlsx", output, links=links, release=release)
        return
    with open_base() as base:
        answer = base.get_table(document, name, format="cells", release=release)
        found = find_table(base.document(document, release=answer.release), name, document)
    for warning in answer.warnings:
        warn(f"Warning: {warning}")
    if chosen == "records":
        content = json.dumps(records(found), ensure_ascii=False, indent=1) + "\n"
    else:
        above = [as_text(line) for line in (found.caption, found.unit and f"({found.unit})") if line]
        content = "\n\n".join([*above, table_markdown(found), *map(as_text, found.footnotes)]) + "\n"
    if output:
        _save(content.encode(), output)
    else:
        show(records(found) if chosen == "records" else content if chosen else answer, content.rstrip("\n"))


def _export_table(
    document: str, name: str, form: FileFormat, output: Path | None, *, links: bool, release: str | None
) -> None:
    if form == "xlsx" and not output and (options.json or sys.stdout.isatty()):
        raise UsageError("A workbook needs a file: add --output table.xlsx.")
    with open_base() as base:
        file = base.export_table(document, name, format=form, links=links, release=release)
    if output:
        save_download(file, output)
        return
    for warning in file.warnings:
        warn(f"Warning: {warning}")
    if form == "xlsx":
        sys.stdout.buffer.write(file.read())
    else:
        text = file.read().decode("utf-8-sig")
        show(text, text.rstrip("\n"))


@reader_command(get_file, "original")
def original(file: Download, output: Output) -> None:
    """Save a document's original file."""
    save_download(file, output)


@reader_command(verify_quote, "verify", dashes=True)
def verify(result: answers.Verification) -> None:
    """Is it really there? Exits with 1 unless it is confirmed."""
    lines = [f"{result.verdict.replace('_', ' ').capitalize()}. {result.message}"]
    for match in result.matches or filter(None, [result.nearest]):
        place = f"page {match.page}" if match.page else match.locator.describe() if match.locator else None
        about = [
            place,
            match.table,
            match.row,
            match.column,
            match.period.label if match.period else None,
            match.unit,
            match.currency,
            match.origin.replace("native", ""),
        ]
        lines += [
            f"{'' if result.matches else 'Nearest: '}{match.text}  ({', '.join(filter(None, about))})",
            *match.warnings,
        ]
    show(result, "\n".join(lines), failed=not result.verified)


@reader_command(list_figures, "figures")
def figures(found: answers.FigureList) -> None:
    """List a document's charts and pictures."""
    show(found, columns([("ID", "PAGE", "CAPTION"), *((f.id, f.page, f.caption) for f in found.figures)]))


@reader_command(get_figure, "figure")
def figure(content: bytes, output: Output) -> None:
    """Save a chart or picture."""
    _save(content, output)


@reader_command(get_page_image, "page")
def page_image(content: bytes, output: Output) -> None:
    """Save a page as a PNG."""
    _save(content, output)


@reader_command(get_review_image, "held-page")
def held_page_image(content: bytes, output: Output) -> None:
    """Save a page of a held file as a PNG."""
    _save(content, output)


def save_download(file: Download, output: Path) -> None:
    for warning in file.warnings:
        warn(f"Warning: {warning}")
    file.save(output)
    show({"file": str(output)}, f"Wrote {output}.")


def _save(content: bytes, output: Path) -> None:
    output.write_bytes(content)
    show({"file": str(output)}, f"Wrote {output}.")
