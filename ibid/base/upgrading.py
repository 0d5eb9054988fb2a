"""The part of migration 5 that needs the base's settings."""

from contextlib import suppress

from ibid.access.placing import ruling_for
from ibid.base.parts import Parts
from ibid.catalog import audit, places, state
from ibid.catalog.places import FilePlace
from ibid.catalog.releases import Release
from ibid.errors import UsageError
from ibid.settings import Settings


def note_rules(parts: Parts) -> None:
    """Record what the rules say today. Otherwise all would count as new, and override what people have chosen."""
    with parts.database.connection() as connection:
        if state.read(connection).rules_noted or (parts.home.joined and not parts.settings.rules):
            return
    # A rule that is wrong stops `add` and `sync`, and must not stop reading.
    with suppress(UsageError), parts.publisher.locked() as connection:
        if state.read(connection).rules_noted:
            return
        active = parts.releases.active()
        noted = [_noted(place, active, parts.settings) for place in places.outside_uploads(connection)]
        places.save(connection, noted)
        for place in noted:
            if place.present and place.collections and place.ruled.collections not in ([], place.collections):
                kept = f"{place.path} stays in {', '.join(place.collections)}, against the rule {place.ruled.pattern!r}"
                audit.record(connection, "migration 5", "place", kept)
        state.mark_rules_noted(connection)


def _noted(place: FilePlace, active: Release | None, settings: Settings) -> FilePlace:
    """A rule that a file has not got yet stays new to it."""
    ruling = ruling_for(place.path, settings.rules)
    listing = active and active.listings.get(place.document or "")
    entry = listing.entry if listing else place.kept
    has = place.facts | (entry.set_facts if entry else {})
    got = {
        "collections": ruling.collections if place.chosen else [],
        "facts": {key: value for key, value in ruling.facts.items() if key in has},
    }
    return place.but(ruled=ruling.model_copy(update=got))
