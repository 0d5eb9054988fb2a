"""Pages on which the flash tier has nothing to find: one column of prose and tables."""

import re
from collections.abc import Callable

from ibid.document import Box
from ibid.ingest.drafts import DraftPage
from ibid.ingest.layout.code import has_code
from ibid.ingest.layout.figures import is_logo, marks_of
from ibid.ingest.layout.furniture import set_apart
from ibid.ingest.layout.fusion import MATHS, fuse
from ibid.ingest.layout.health import Health
from ibid.ingest.layout.order import stand_abreast
from ibid.ingest.parsers.choose import Native
from ibid.pdf.page import NativePage
from ibid.text import HAN

_TICK = re.compile(f"√(?=[{HAN}□√])")


def plain_reading(page: NativePage, health: Health, save_picture: Callable[[Box], str]) -> DraftPage | None:
    """The page by ibid's own layout, if that is plainly right. A first page has its title and stamps to find."""
    if page.number == 1 or health.layer != "healthy" or not page.runs_rightwards or not _is_only_writing(page):
        return None
    read = fuse(page, health, [], save_picture)
    head, foot = set_apart(read.drafts)
    body = [draft for draft in read.drafts if draft not in (*head, *foot) and draft.kind != "image"]
    if read.findings or stand_abreast(body) or has_code([line.text for draft in body for line in draft.lines]):
        return None
    read.page = read.page.model_copy(update={"parser": Native().identity})
    return read


def _is_only_writing(page: NativePage) -> bool:
    pictures = [box for box in page.pictures if not is_logo(box, page.frame)]
    drawn = pictures or page.slanted or marks_of(page)
    return not drawn and not any(word.turned for word in page.words) and not _has_maths(page)


def _has_maths(page: NativePage) -> bool:
    """Chinese reports tick their boxes with a root sign."""
    text = "".join(word.text for word in page.words)
    return bool(MATHS.search(_TICK.sub("", text)))
