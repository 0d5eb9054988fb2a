"""Commands that change what a base holds."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ibid.catalog.documents import in_words
from ibid.cli.app import (
    Doc,
    ExpectedRelease,
    ExpectedVersion,
    RayOption,
    command,
    open_base,
    options,
    progress_bars,
    show,
    warn,
    working_base,
)
from ibid.errors import IbidError, NotFoundError, UsageError
from ibid.read.operations import pairs

if TYPE_CHECKING:
    from ibid.base.batch import AddReport
    from ibid.base.planning import Step
    from ibid.releases.pruning import Pruned
    from ibid.releases.reports import FileReport, Published
    from ibid.releases.review import Reviewed

TierOption = Annotated[str | None, typer.Option(help="MinerU's tier: flash, basic, standard, advanced, or auto.")]
ParserOption = Annotated[
    str | None,
    typer.Option(help="mineru, native or docling. In a list such as mineru,native the later ones are fallbacks."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]
Reason = Annotated[str, typer.Option("--reason", help="Why; it is recorded.")]
By = Annotated[str | None, typer.Option("--by", help="Who; by default your account's name.")]

FINDINGS_SHOWN = 5  # for each file


@command()
def add(
    paths: Annotated[list[str], typer.Argument(metavar="PATH|URL...", help="Files, folders and URLs.")],
    tier: TierOption = None,
    parser: ParserOption = None,
    collection: Annotated[list[str] | None, typer.Option(help="Put them in this collection.")] = None,
    facts: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Give them this fact.")] = None,
    no_release: Annotated[bool, typer.Option("--no-release", help="Only prepare them for `release build`.")] = False,
    ray: RayOption = None,
) -> None:
    """Parse, check and publish files."""
    given = pairs(facts)
    if not any("://" in path or Path(path).expanduser().exists() for path in paths):
        raise NotFoundError(f"{', '.join(paths)}: there is no such file or folder. Check the path.")
    with working_base(ray, create=True) as base, progress_bars() as progress:
        report = base.add(
            paths,
            parser=parser,
            tier=tier,
            collections=collection or (),
            facts=given,
            publish=not no_release,
            progress=progress,
        )
    show_report(report)


@command()
def sync(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    watch: Annotated[bool, typer.Option("--watch", help="Keep at it, until Ctrl-C.")] = False,
    dry_run: DryRun = False,
    allow_removals: Annotated[
        bool, typer.Option("--allow-removals", help="Go on even if a whole subfolder or most of the folder is gone.")
    ] = False,
    ray: RayOption = None,
) -> None:
    """Mirror a folder in one release: new, changed, moved and deleted files."""
    if watch and dry_run:
        raise UsageError("Choose --watch or --dry-run, not both.")
    if not folder.expanduser().is_dir():
        raise NotFoundError(f"{folder} is not a folder, so nothing was removed. If it is a share, mount it.")
    with working_base(ray, create=True) as base:
        for outcome in base.watch(folder, allow_removals=allow_removals) if watch else ():
            if isinstance(outcome, IbidError):
                warn(f"Waiting: {outcome}")
            else:
                with suppress(typer.Exit):
                    show_report(outcome, outcome.plan)
                sys.stdout.flush()
        with progress_bars() as progress:
            report = base.sync(folder, dry_run=dry_run, allow_removals=allow_removals, progress=progress)
    if dry_run:
        skipped = [
            f"{'fail' if file.status == 'failed' else 'skip':9} {file.path}: {file.reason}" for file in report.files
        ]
        show(report, "\n".join([*map(_step, report.plan), *skipped, *report.notes]) or "No file has changed.")
    else:
        show_report(report, report.plan)


def _step(step: "Step") -> str:
    line = f"{step.action:9} {f'{step.source} -> ' if step.source else ''}{step.path}"
    if step.collections is None or step.collections == step.before:
        return line
    before = "" if step.before is None else f"{in_words(step.before)} -> "
    return f"{line} [{before}{_placement(step.collections, step.placed_by)}]"


def _placement(collections: list[str], by: str | None) -> str:
    return in_words(collections) + (f", by {by}" if by and by != "default" else "")


@command()
def reparse(
    document: Annotated[str | None, typer.Argument(metavar="[DOC]")] = None,
    tier: TierOption = None,
    parser: ParserOption = None,
    ray: RayOption = None,
) -> None:
    """Parse again what is stale, or with another parser or tier."""
    with working_base(ray) as base, progress_bars() as progress:
        report = base.reparse(document, parser=parser, tier=tier, progress=progress)
    show_report(report)


@command()
def remove(
    documents: Annotated[list[str], typer.Argument(metavar="DOC...")],
    purge: Annotated[bool, typer.Option("--purge", help="Erase one for good, with every release that has it.")] = False,
    dry_run: DryRun = False,
    expected_version: ExpectedVersion = None,
    expected_release: ExpectedRelease = None,
) -> None:
    """Publish a release without these documents. Earlier releases keep them."""
    if purge and (expected_version is not None or expected_release):
        raise UsageError("--purge erases every version, so it expects none. Look first with --dry-run.")
    if (purge and len(documents) > 1) or (dry_run and not purge):
        raise UsageError("--purge takes one document, and --dry-run goes with --purge.")
    with open_base() as base:
        if purge:
            show_pruned(base.purge(documents[0], dry_run=dry_run), dry_run)
        else:
            show_published(base.remove(documents, expected_version=expected_version, expected_release=expected_release))


def show_pruned(pruned: "Pruned", dry_run: bool) -> None:
    names = ", ".join(pruned.dropped) or "no release"
    lines = [
        f"That would drop {names}." if dry_run else f"Dropped {names}; {pruned.freed / 2**20:,.1f} MB of files freed."
    ]
    lines += [f"{'It would erase' if dry_run else 'Erased'} what came from {path}" for path in pruned.erased]
    lines += [f"The same bytes stay as {twin.path} ({twin.document or 'waiting'})." for twin in pruned.twins]
    show(pruned, "\n".join(lines))


@command("set")
def set_facts(
    document: Doc,
    facts: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...")],
    expected_version: ExpectedVersion = None,
    expected_release: ExpectedRelease = None,
) -> None:
    """Override a document's facts. An empty value removes one, and collection=C moves the document."""
    with open_base() as base:
        show_published(
            base.set_facts(document, pairs(facts), expected_version=expected_version, expected_release=expected_release)
        )


@command()
def correct(
    document: Doc,
    target: Annotated[str, typer.Argument(help="A block such as b41, or a table such as t3.")],
    text: Annotated[str, typer.Option("--text", help="The right text.")],
    reason: Reason,
    row: Annotated[int | None, typer.Option(help="Of the cell, from 1, header included.")] = None,
    column: Annotated[int | None, typer.Option(help="Of the cell, from 1.")] = None,
    by: By = None,
    expected_text: Annotated[str | None, typer.Option(help="Refuse unless this still stands there.")] = None,
    expected_version: ExpectedVersion = None,
) -> None:
    """Change the text of a block or a cell, and publish that."""
    with open_base() as base:
        _show_review(
            base.correct(
                document,
                target,
                text,
                reason=reason,
                row=row,
                column=column,
                by=by,
                expected_text=expected_text,
                expected_version=expected_version,
            )
        )


@command()
def accept(
    document: Doc,
    findings: Annotated[list[str], typer.Argument(metavar="FINDING...")],
    reason: Reason,
    by: By = None,
    expected_version: ExpectedVersion = None,
) -> None:
    """Pass findings that you have looked at."""
    with open_base() as base:
        _show_review(base.accept(document, findings, reason=reason, by=by, expected_version=expected_version))


def _show_review(reviewed: "Reviewed") -> None:
    show(
        reviewed,
        f"Recorded. {reviewed.holds} finding(s) still hold the file." if reviewed.holds else _outcome(reviewed),
        failed=bool(reviewed.refused),
    )


def show_published(published: "Published") -> None:
    show(published, _outcome(published), failed=bool(published.refused))


def show_report(report: "AddReport", plan: Sequence["Step"] = ()) -> None:
    lines = [_step(step) for step in plan if step.action in ("move", "remove")]
    for file in report.files:
        line = _file(file)
        if options.json and file.status in ("failed", "held"):
            warn(line)
        lines += [line] * (file.status != "unchanged")
        lines += [
            f"{'':10}{f.severity}, {f'page {f.page}' if f.page else f.gate}: {f.message}"
            for f in file.findings[:FINDINGS_SHOWN]
            if f.message not in (file.reason or "")
        ]
        lines += [f"{'':10}and {len(file.findings) - FINDINGS_SHOWN} more: see `ibid findings`"] * (
            len(file.findings) > FINDINGS_SHOWN
        )
    counts = ", ".join(f"{count} {status}" for status, count in Counter(file.status for file in report.files).items())
    work = f"{counts or 'No files'}; {report.parsed} parsed, {report.embedded} passages embedded."
    lines += [*remarks(report), f"{work} {_release(report)}"]
    show(report, "\n".join(lines), failed=not report.complete)


def _file(file: "FileReport") -> str:
    line = f"{file.status:9} {file.path}" + (f": {file.reason}" if file.reason else "")
    if file.status in ("added", "held", "staged", "failed") and file.collections not in (None, ["default"]):
        line += f" [{_placement(file.collections or [], file.placed_by)}]"
    return line


def remarks(published: "Published") -> list[str]:
    lines = []
    for change in published.access:
        lines.append(f"{'access':9} {change}")
        if change.restore:
            lines.append(f"{'':10}Only those who have all collections can read it now. To restore it: {change.restore}")
    return lines + published.notes


def _outcome(published: "Published") -> str:
    return "\n".join([*remarks(published), _release(published)])


def _release(published: "Published") -> str:
    if published.refused:
        return f"Built {published.release}, but did not activate it. {published.refused}"
    if published.changed:
        return f"Published {published.release}."
    return f"No new release: {published.release} stays active." if published.release else "There is no release yet."
