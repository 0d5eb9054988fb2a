"""The command that shows what changed between two documents."""

import textwrap

from ibid.cli.app import show, warn
from ibid.cli.operations import reader_command
from ibid.read.comparisons import Change, Cited, Compared, Comparison, Tally, compare_sections


@reader_command(compare_sections, "compare", arguments=("after",))
def compare(found: Comparison) -> None:
    """Show what changed between two documents, two versions of one, or a section of each."""
    for warning in found.warnings:
        warn(f"Warning: {warning}")
    head = [f"Before: {_side(found.before)}", f"After:  {_side(found.after)}"]
    head += [f"Paragraphs: {_tally(found.counts.paragraphs)}", f"Table rows: {_tally(found.counts.rows)}"]
    if found.renumbered:
        more = found.counts.renumbered - len(found.renumbered)
        pairs = [f"{old} → {new}" for old, new in found.renumbered] + [f"and {more} more"] * bool(more)
        head.append(f"Renumbered: {', '.join(pairs)}")
    show(found, lambda: "\n\n".join(["\n".join(head), *map(_change, found.changes)]))


def _side(side: Compared) -> str:
    name = f"{side.document.name} v{side.document.version}"
    if not side.section:
        return name
    return f"{name}, {side.section.title}" + (f", page {side.section.page}" if side.section.page else "")


def _tally(tally: Tally) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in tally if count) or "none"


def _change(change: Change) -> str:
    cited = [one for one in (change.before, change.after) if one]
    kind = change.kind.capitalize() + " and moved" * bool(change.moved)
    about = ", ".join(filter(None, [kind, " → ".join(filter(None, map(_place, cited))), change.under]))
    return about + "\n" + textwrap.indent("\n".join([change.text, *(one.url for one in cited)]), "   ")


def _place(cited: Cited) -> str:
    return f"page {cited.page}" if cited.page else cited.locator.describe() if cited.locator else ""
