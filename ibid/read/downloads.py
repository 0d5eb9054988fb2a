"""What is taken out as a file: a document's original, and a table."""

import shutil
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Annotated, Literal, get_args

from pydantic import Field

from ibid.errors import UsageError
from ibid.read.operations import Doc, ReleaseName, operation
from ibid.read.reader import Readers
from ibid.read.tables import TableName, find_table, linked_row, table_warnings
from ibid.text.export import to_csv, to_xlsx

FileFormat = Literal["xlsx", "csv"]
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    source: bytes | Path  # an original stays on disk, so that its size costs no memory
    warnings: tuple[str, ...] = ()

    @classmethod
    def spreadsheet(cls, stem: str, content: bytes | str, warnings: tuple[str, ...] = ()) -> "Download":
        """A workbook's bytes, or the text of a CSV file."""
        if isinstance(content, bytes):
            return cls(f"{stem}.xlsx", XLSX, content, warnings)
        # Without the mark, Excel reads a CSV file in the system's own encoding.
        return cls(f"{stem}.csv", "text/csv", content.encode("utf-8-sig"), warnings)

    def read(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.source.read_bytes()

    def save(self, path: str | Path) -> None:
        if isinstance(self.source, bytes):
            Path(path).write_bytes(self.source)
        else:
            shutil.copyfile(self.source, path)


def check_format(name: str) -> None:
    if name not in get_args(FileFormat):
        raise UsageError(f"{name!r} is not a format of such a file. Use xlsx or csv.")


@operation("GET /documents/{document}/file", for_agents=False)
def get_file(readers: Readers, document: Doc, *, release: ReleaseName = None) -> Download:
    """The original file, byte for byte."""
    entry = readers.at(release).entry(document)
    # Under its own type, a browser could run a document's HTML or SVG with the reader's cookie.
    return Download(entry.name, "application/octet-stream", readers.home.blobs.path(entry.content.sha256))


@operation("GET /documents/{document}/tables/{table}/file", for_agents=False)
def export_table(
    readers: Readers,
    document: Doc,
    table: TableName,
    *,
    format: FileFormat = "xlsx",
    links: Annotated[bool, Field(description="In CSV, add the numbers' urls in columns of their own")] = False,
    release: ReleaseName = None,
) -> Download:
    """A table as a workbook, in which each number links to its cell, or as CSV."""
    check_format(format)
    reader = readers.at(release)
    entry = reader.entry(document)
    _, parsed = reader.open(entry.id)
    found = find_table(parsed, table, entry.name)
    linked = found.but(rows=[linked_row(readers, entry, found, row) for row in range(len(found.rows))])
    warnings = table_warnings(parsed, found)
    content = to_csv(linked, links=links) if format == "csv" else to_xlsx(linked, entry.name, warnings)
    return Download.spreadsheet(f"{PurePath(entry.name).stem}-{found.id}", content, tuple(warnings))
