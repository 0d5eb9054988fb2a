"""Commands that move a base or a release between machines, and keep it in order."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ibid.cli.app import columns, command, open_base, options, show
from ibid.cli.changing import DryRun, show_pruned, show_published
from ibid.cli.releases import release
from ibid.errors import NotFoundError

if TYPE_CHECKING:
    from ibid.base import KnowledgeBase


@command("export", release)
def export_release(
    name: Annotated[str, typer.Argument(metavar="R")],
    file: Path,
    since: Annotated[str | None, typer.Option(metavar="R", help="Leave out what this release has.")] = None,
    models: Annotated[bool, typer.Option("--models", help="Include the models that queries need.")] = False,
) -> None:
    """Write a release as a bundle for a server."""
    with open_base() as base:
        base.export_release(name, file, since=since, models=models)
    _show_file(file)


@command("import", release)
def import_release(file: Path) -> None:
    """Check a bundle and switch to it, with no parsing or embedding."""
    with _base_for(file) as base:
        show_published(base.import_release(file))


@command(parent=release)
def prune(
    keep: Annotated[int, typer.Option(min=1, help="The newest releases that stay.")] = 10, dry_run: DryRun = False
) -> None:
    """Drop old releases, never the active one, and free what only they needed."""
    with open_base() as base:
        show_pruned(base.prune(keep, dry_run=dry_run), dry_run)


@command()
def backup(file: Path) -> None:
    """Write the whole base into one file. It may be in use meanwhile."""
    with open_base() as base:
        base.backup(file)
    _show_file(file)


@command()
def restore(file: Path) -> None:
    """Make a new base from a backup."""
    with _base_for(file) as base:
        base.restore(file)
        active = base.list_documents().release
    aside = [f"The backup's own settings are in {path}." for path in base.folder.glob("*.restored")]
    show(
        {"base": str(base.folder), "release": active},
        "\n".join([f"Restored {base.folder}; {active or 'no release'} is active.", *aside]),
    )


@command()
def doctor() -> None:
    """Check the set-up, and say what to do about whatever is broken."""
    from ibid.base.doctor import diagnose

    checks = diagnose(options.base)
    rows = [("ok" if check.ok else "FAILED", check.name, check.detail) for check in checks]
    show(checks, columns(rows), failed=not all(check.ok for check in checks))


def _base_for(file: Path) -> "KnowledgeBase":
    if not file.is_file():
        raise NotFoundError(f"{file}: there is no such file. Check the path.")
    return open_base(create=True)


def _show_file(file: Path) -> None:
    show({"file": str(file), "bytes": (size := file.stat().st_size)}, f"Wrote {file} ({size / 2**20:,.1f} MB).")
