"""Listings known by their type. Its spaces line up like gutters, so they are set aside before columns are sought."""

from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from ibid.document import Box, union
from ibid.ingest.drafts import Draft, lines_of
from ibid.ingest.layout.code import has_code
from ibid.ingest.layout.lines import PrintedLine, printed_lines
from ibid.ingest.layout.mending import WRITTEN
from ibid.ingest.layout.paragraphs import SIZE_STEP
from ibid.pdf.geometry import Word, box_of
from ibid.pdf.page import NativePage
from ibid.text import has_han

MIN_LENGTH = 3  # characters of a word whose width tells something
MIN_WORDS = 8  # different ones of that length; fewer can be even by chance
MIN_PITCH = 0.48  # ems a character; proportional type is narrower on average
PITCH_TOLERANCE = 0.06  # of the usual width of a character
WIDTH_TOLERANCE = 0.03  # ems
MIN_EQUAL_PAIRS, EQUAL_SHARE = 4, 0.5  # of the pairs of words that are equally long
SMALL_PRINT = 9  # points; typewriters write larger
SIZE_TOLERANCE = 0.03
MAX_GAP = 2.2  # ems of white inside a listing: an empty line
MIN_HEIGHT, MAX_QUOTED_HEIGHT = 2, 5  # ems: two lines; code that is quoted in the middle of a sentence
TYPED_SHARE = 0.6  # of a page's words; more, and the type is that of its prose
MIN_CODE_LINES = 3  # that show such a page to be a listing all the same


@dataclass(slots=True)
class _Run:
    words: list[Word]
    box: Box
    size: float

    def takes(self, line: PrintedLine) -> bool:
        reach = MAX_GAP * self.size
        near = line.words[0].top - self.box[3] < reach and line.x0 < self.box[2] + reach and self.box[0] < line.x1
        return near and self.has_size(line.size)

    def has_size(self, size: float) -> bool:
        return abs(size - self.size) < SIZE_TOLERANCE * self.size


def without_listings(
    page: NativePage, parsed: list[Draft], loose: list[Word]
) -> tuple[list[Draft], list[Word], list[Draft]]:
    """The parser's blocks and the loose words, less the listings among them; and the listings."""
    written = [draft for draft in parsed if draft.kind in (*WRITTEN, "code")]
    words = [*(word for draft in written for word in draft.words), *loose]
    # Chinese fonts give all Latin letters one width, and OCR only guesses at widths.
    if any(has_han(word.text) or word.confidence is not None for word in words):
        return parsed, loose, []
    listings = [Draft("code", lines_of(found), page.number, page.frame) for found in _listings(words)]
    taken = {word for listing in listings for word in listing.words}
    if not taken or _is_typed(page, listings, taken):
        return parsed, loose, []
    kept = []
    for draft in parsed:
        if taken.isdisjoint(draft.words):
            kept.append(draft)
        elif rest := [word for word in draft.words if word not in taken]:
            kept.append(replace(draft, lines=lines_of(rest)))
    return kept, [word for word in loose if word not in taken], listings


def _listings(words: list[Word]) -> list[list[Word]]:
    runs: list[_Run] = []
    for line in printed_lines(words):
        if _even_share(line.words) <= 0.5:
            continue
        if run := next((run for run in reversed(runs) if run.takes(line)), None):
            run.words += line.words
            run.box = union([run.box, box_of(line.words)])
        else:
            runs.append(_Run(list(line.words), box_of(line.words), line.size))
    found: list[list[Word]] = []
    for run in filter(_is_listing, runs):
        inside = [word for word in words if word.is_in(run.box)]
        if all(run.has_size(word.size) for word in set(inside) - set(run.words)) and _is_even(inside):
            found.append(inside)
            words = [word for word in words if not word.is_in(run.box)]
    return [listing for listing in found if listing]


def _is_listing(run: _Run) -> bool:
    height = (run.box[3] - run.box[1]) / run.size
    has_lines = height > (MAX_QUOTED_HEIGHT if run.words[0].text[0].islower() else MIN_HEIGHT)
    return has_lines and len({word.text for word in _telling(run.words)}) >= MIN_WORDS


def _is_even(words: list[Word]) -> bool:
    """Different words of one length are equally wide, however the letters are spread."""
    plain = {word.text: word for word in words if word.text.isalpha() and not word.text.isupper()}
    different = sorted(plain.values(), key=lambda word: len(word.text))
    pairs = [(a, b) for a, b in pairwise(different) if len(a.text) == len(b.text)]
    equal = sum(abs((a.x1 - a.x0) - (b.x1 - b.x0)) < WIDTH_TOLERANCE * a.size for a, b in pairs)
    return equal >= max(MIN_EQUAL_PAIRS, EQUAL_SHARE * len(pairs))


def _is_typed(page: NativePage, listings: list[Draft], taken: set[Word]) -> bool:
    """Whether the type is that of the page's prose. A listing has code, or is small print under larger headings."""
    code_lines = sum(has_code([line.text]) for listing in listings for line in listing.lines)
    size = median(word.size for word in taken)
    is_small = size < SMALL_PRINT and any(word.bold and word.size > SIZE_STEP * size for word in page.words)
    return len(taken) > TYPED_SHARE * len(page.words) and code_lines < MIN_CODE_LINES and not is_small


def _telling(words: list[Word]) -> list[Word]:
    """Digits have one width in any font, and capitals nearly."""
    return [word for word in words if len(word.text) >= MIN_LENGTH and any(map(str.islower, word.text))]


def _even_share(words: list[Word]) -> float:
    """The share of words whose characters have the usual width. All, where none tells."""
    pitches = [(word.x1 - word.x0) / len(word.text) / word.size for word in _telling(words)]
    if not pitches:
        return 1
    usual = median(pitches)
    return sum(abs(pitch - usual) < PITCH_TOLERANCE * usual for pitch in pitches) / len(pitches) * (usual > MIN_PITCH)
