"""A document's earlier versions, as far as the principal may read them."""

import re

from ibid.catalog import releases
from ibid.catalog.manifest import Entry
from ibid.errors import NotFoundError
from ibid.read.reader import Reader, Readers

_PINNED = re.compile(r"(?i)(?P<name>.+)@(?:v(?P<version>[0-9]{1,9})|(?P<release>r[0-9]{1,9}))")


def pinned(readers: Readers, reader: Reader, given: str) -> tuple[Reader, Entry]:
    """A document of the reader's release, or with "@v2" or "@r5" after its name, that version or release's."""
    if not (match := _PINNED.fullmatch(given)):
        return reader, reader.entry(given)
    if match["release"]:
        then = readers.at(match["release"])
        try:
            return then, then.entry(match["name"])
        except NotFoundError:  # it may have had another name
            if (document := reader.entry(match["name"]).id) in then.ids:
                return then, then.entry(document)
            raise
    entry = reader.entry(match["name"])
    return _version(readers, reader, entry, int(match["version"]))


def unpinned(given: str) -> str:
    return match["name"] if (match := _PINNED.fullmatch(given)) else given


def previous(readers: Readers, reader: Reader, entry: Entry) -> tuple[Reader, Entry]:
    if earlier := [version for version in _kept(readers, entry) if version < entry.version]:
        return _version(readers, reader, entry, max(earlier))
    raise NotFoundError(
        f"There is no earlier version of {entry.name}. Name the document to compare it with.",
        "no-earlier-version",
        name=entry.name,
    )


def _version(readers: Readers, reader: Reader, entry: Entry, version: int) -> tuple[Reader, Entry]:
    if version == entry.version:
        return reader, entry
    if version not in (kept := _kept(readers, entry)):
        there_are = ", ".join(f"v{number}" for number in sorted({*kept, entry.version}))
        raise NotFoundError(
            f"There is no version {version} of {entry.name}. Name one of {there_are}.",
            "no-version",
            name=entry.name,
            version=version,
        )
    then = readers.at(f"r{kept[version]}")
    return then, then.entry(entry.id)


def _kept(readers: Readers, entry: Entry) -> dict[int, int]:
    """For each version, the newest release that listed it anew, which has its last corrections."""
    with readers.home.database.connection() as connection:
        listed = releases.versions_of(connection, entry.id)
    return {one.entry.version: one.release for one in reversed(listed) if readers.principal.may_read(one.readers)}
