"""The command that finds every occurrence of a phrase."""

from ibid.cli.app import columns, show
from ibid.cli.operations import reader_command
from ibid.read.occurrences import Occurrence, Occurrences, find_all


@reader_command(find_all, "find", dashes=True)
def find(found: Occurrences) -> None:
    """Count a word or phrase in each document, and list where it stands."""
    parts = [found.note or f"{found.total} in {found.documents_found} of {found.documents_searched} documents"]
    if found.documents:
        rows = [(one.count, one.name, one.organisation, one.period) for one in found.documents]
        parts.append(columns([("COUNT", "NAME", "ORGANISATION", "PERIOD"), *rows]))
    parts += map(_occurrence_text, found.occurrences)
    if found.next_offset is not None:
        parts.append(f"These are the first {len(found.occurrences)}. For more, raise --limit or name a --document.")
    show(found, "\n\n".join(parts))


def _occurrence_text(one: Occurrence) -> str:
    place = f"page {one.page}" if one.page else one.locator.describe() if one.locator else None
    about = ", ".join(filter(None, [one.document, place, one.table and f"table {one.table}"]))
    return f"{about}\n   {one.context}\n   {one.url}"
