"""Commands that read inside one document."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ibid.cli.app import Doc, ReleaseOption, columns, command, open_base, options, show, warn
from ibid.errors import UsageError

Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


@command()
def outline(document: Doc, release: ReleaseOption = None) -> None:
    """Show a document's sections."""
    with open_base() as base:
        found = base.list_sections(document, release=release)
    show(
        found,
        "\n".join(f"{s.id:6} {s.page or '':>4}  {'  ' * (s.level - 1)}{s.title}" for s in found.sections)
        or "It has no headings.",
    )


@command()
def read(
    document: Doc,
    section: Annotated[str | None, typer.Option(help="An id, a number such as 5.4.2, or a title.")] = None,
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


@command()
def tables(document: Doc, release: ReleaseOption = None) -> None:
    """List a document's tables."""
    with open_base() as base:
        found = base.list_tables(document, release=release)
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
    release: ReleaseOption = None,
) -> None:
    """Print or save a table. With --json alone: every cell with its value, unit, page and box."""
    from ibid.base.reading import find_table
    from ibid.text.export import records, to_csv, to_xlsx
    from ibid.text.markdown import as_text, table_markdown

    chosen = form or {".csv": "csv", ".xlsx": "xlsx", ".json": "records"}.get(output.suffix.lower() if output else "")
    if chosen == "xlsx" and not output and (options.json or sys.stdout.isatty()):
        raise UsageError("A workbook needs a file: add --output table.xlsx.")
    with open_base() as base:
        answer = base.get_table(document, name, format="cells", release=release)
        found = find_table(base.document(document, release=answer.release), name, document)
    for warning in answer.warnings:
        warn(f"Warning: {warning}")
    if chosen == "xlsx":
        content: bytes | str = to_xlsx(found, answer.document.name)
    elif chosen in ("csv", "records"):
        content = to_csv(found) if chosen == "csv" else json.dumps(records(found), ensure_ascii=False, indent=1) + "\n"
    else:
        above = [as_text(line) for line in (found.caption, found.unit and f"({found.unit})") if line]
        content = "\n\n".join([*above, table_markdown(found), *map(as_text, found.footnotes)]) + "\n"
    if output:
        # Without the mark, Excel reads a CSV file in the system's own encoding.
        output.write_bytes(
            content if isinstance(content, bytes) else content.encode("utf-8-sig" if chosen == "csv" else "utf-8")
        )
        show({"file": str(output)}, f"Wrote {output}.")
    elif isinstance(content, bytes):
        sys.stdout.buffer.write(content)
    else:
        show(records(found) if chosen == "records" else content if chosen else answer, content.rstrip("\n"))


@command(dashes=True)
def verify(
    document: Doc,
    quote: Annotated[str, typer.Argument(help='Words as printed, or a number such as "3,699 million".')],
    page: int | None = None,
    row: Annotated[str | None, typer.Option(help="The label of the row in which it should stand.")] = None,
    column: Annotated[str | None, typer.Option(help="The name of its column.")] = None,
    release: ReleaseOption = None,
) -> None:
    """Is it really there? Exits with 1 if not."""
    with open_base() as base:
        result = base.verify_quote(document, page, quote, row=row, column=column, release=release)
    lines = [result.message]
    for match in result.matches or filter(None, [result.nearest]):
        place = f"page {match.page}" if match.page else match.locator.describe() if match.locator else None
        about = [
            place,
            match.table,
            match.row,
            match.column,
            match.unit,
            match.currency,
            match.origin.replace("native", ""),
        ]
        lines += [
            f"{'' if result.matches else 'Nearest: '}{match.text}  ({', '.join(filter(None, about))})",
            *match.warnings,
        ]
    show(result, "\n".join(lines), failed=not result.verified)


@command()
def figures(document: Doc, release: ReleaseOption = None) -> None:
    """List a document's charts and pictures."""
    with open_base() as base:
        found = base.list_figures(document, release=release)
    show(found, columns([("ID", "PAGE", "CAPTION"), *((f.id, f.page, f.caption) for f in found.figures)]))


@command()
def figure(
    document: Doc, name: Annotated[str, typer.Argument(metavar="FIGURE")], output: Output, release: ReleaseOption = None
) -> None:
    """Save a chart or picture."""
    with open_base() as base:
        output.write_bytes(base.get_figure(document, name, release=release))
    show({"file": str(output)}, f"Wrote {output}.")


@command("page")
def page_image(document: Doc, page: int, output: Output, release: ReleaseOption = None) -> None:
    """Save a page as a PNG."""
    with open_base() as base:
        output.write_bytes(base.get_page_image(document, page, release=release))
    show({"file": str(output)}, f"Wrote {output}.")
