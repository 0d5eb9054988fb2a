"""Corrections and acceptances, from one parse of a document to the next."""

from ibid.catalog import parses
from ibid.catalog.manifest import Content, Parsed
from ibid.document import Correction
from ibid.ingest.review import carry_over
from ibid.releases.canonicals import Canonicals
from ibid.releases.draft import Draft


def with_reviews(canonicals: Canonicals, parsed: Parsed, old: Content) -> Parsed:
    """A parse takes over what people have corrected and accepted in an earlier one."""
    new = parsed.content
    if not old.reviews or old.canonical == new.canonical:
        return parsed
    if not new.reviews and (old.parse, old.parser) == (new.parse, new.parser):
        return canonicals.stored(canonicals.cached(old.canonical), old, parsed.name)
    document = carry_over(canonicals.cached(old.canonical), canonicals.cached(new.canonical))
    return canonicals.stored(document, new, parsed.name)


def without_corrections(draft: Draft, parsed: Parsed, undone: list[Correction]) -> Parsed:
    """A waiting file, made again from its parse without the corrections that it took over and that are `undone`."""
    document, unwanted = draft.canonicals.cached(parsed.content.canonical), {(c.review, c.new) for c in undone}
    left = [record for record in document.corrections if (record.review, record.new) not in unwanted]
    if len(left) < len(document.corrections):
        for plain in parses.canonicals(draft.connection, [parsed.content.parse]):
            again = carry_over(document.but(corrections=left), draft.canonicals.cached(plain))
            return draft.canonicals.stored(again, parsed.content, parsed.name)
    return parsed
