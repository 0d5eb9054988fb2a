"""A text as bare letters and the joints between them, in which a phrase is found however it was set.

Postings cannot do this: they hold stems, and lose a Chinese word that a space or a page break cuts in two.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ibid.document import Block, Document, Table
from ibid.meaning.flow import hyphens_at_line_ends, in_reading_order
from ibid.text import HAN, RAISED, fold, normalise

# What may stand before a letter, as bits. A hyphen at a line's end is both GLUED and HYPHEN.
GLUED, APART, HYPHEN, WALL = 1, 2, 4, 8
MINUS = 16  # a hyphen right before it, also at the start of a cell
_EDGE = APART | HYPHEN | WALL

Bytes = NDArray[np.uint8]
Positions = NDArray[np.int64]

# Control characters, which normalised text does not have.
_LINE_END_HYPHEN, _WALL = "\x01", "\x02"
_UNSPACED = re.compile(f"[{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\uac00-\ud7af]")
_RAISED_WORD = re.compile(f"(?<![A-Za-z0-9])[{''.join(filter(str.isalpha, RAISED))}]+")
_LETTER, _DIGIT, _SIGN, _SPACE = range(4)


class _Folded(dict[int, str]):
    """One character at a time, so that a phrase folds alike whatever stands around it."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = " " if character.isspace() else fold(character)
        return self[code]


# Neither ™ nor a Chinese comma is part of the word or number before it.
_FOLDED = _Folded({ord(mark): mark for mark in (_LINE_END_HYPHEN, _WALL, "™")} | {ord("，"): ", "})


class Piece(NamedTuple):
    """A block's text, or that of a table's cell."""

    block: Block
    text: str
    table: Table | None = None
    row: int = 0
    column: int = 0


@dataclass(frozen=True)
class Spelling:
    letters: Bytes  # folded UTF-8, without spaces and hyphens
    joints: Bytes  # before each of those bytes, and after the last

    def find(self, phrase: "Phrase") -> Positions:
        """Where it starts. No two occurrences overlap."""
        length = len(phrase.letters)
        starts = np.flatnonzero(self.letters[: max(len(self.letters) - length + 1, 0)] == phrase.letters[0])
        for index in range(1, length):
            if not len(starts := starts[self.letters[starts + index] == phrase.letters[index]]):
                return starts
        for index, wanted in enumerate(phrase.joints):
            starts = starts[self.joints[starts + index] & wanted > 0]
        if (np.diff(starts) >= length).all():
            return starts
        apart = [starts[0]]
        for start in starts[1:]:
            apart += [start] * bool(start >= apart[-1] + length)
        return np.array(apart)


@dataclass(frozen=True)
class Phrase:
    letters: Bytes
    joints: Bytes  # those that will do

    @classmethod
    def of(cls, text: str) -> Self | None:
        """Whole words, unless it ends with a *. None if it has nothing to look for."""
        text = _unraised(normalise(text))
        spelling, _ = _spelled(text.removesuffix("*").translate(_FOLDED))
        joints = (spelling.joints & (GLUED | _EDGE)).astype(np.uint8)
        joints[0], joints[-1] = spelling.joints[0] & MINUS or _EDGE, _EDGE
        if text.endswith("*"):
            joints[-1] |= GLUED
        return cls(spelling.letters, joints) if len(spelling.letters) else None


class SpelledDocument:
    """With the way back from its letters to its blocks and cells."""

    def __init__(self, document: Document) -> None:
        self.pieces: list[Piece] = []
        self._marked: list[str] = []
        for piece, is_walled in _pieces(document):
            self.pieces.append(piece)
            self._marked.append(_marked(piece) + (_WALL if is_walled else " "))
        folded = [text.translate(_FOLDED) for text in self._marked]
        self._starts = np.cumsum([0, *map(len, folded)])
        self.spelling, self._origins = _spelled("".join(folded))
        self._folded_ends = cache(self._measure)

    def parts(self, start: int, stop: int) -> list[tuple[Piece, int, int]]:
        """The pieces that these letters are in, each with their start and stop in its text."""
        origins = self._origins[start:stop].tolist()
        found = []
        for index, group in groupby(origins, lambda origin: int(self._starts.searchsorted(origin, "right")) - 1):
            own = np.array(list(group))[[0, -1]] - self._starts[index]
            first, last = self._folded_ends(index).searchsorted(own, "right").tolist()
            found.append((self.pieces[index], first, last + 1))
        return found

    def word_end(self, stop: int) -> int:
        """Where the word ends that goes on at this letter."""
        while self.spelling.joints[stop] == GLUED:
            stop += 1
        return stop

    def _measure(self, index: int) -> Positions:
        """Where each character of a piece ends once it is folded."""
        return np.cumsum([len(_FOLDED[ord(character)]) for character in self._marked[index]])


def _pieces(document: Document) -> Iterator[tuple[Piece, bool]]:
    """Each with whether a phrase must end in it, as at the edge of a cell or a heading."""
    fragments = {part.block: (table, part) for table in document.tables for part in table.fragments}
    blocks = in_reading_order(document.blocks)
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.id in fragments:
            table, part = fragments[block.id]
            for row in range(part.start, part.stop):
                cells = enumerate(table.rows[row])
                yield from ((Piece(block, cell.text, table, row, column), True) for column, cell in cells if cell.text)
        else:
            yield Piece(block, block.text), not (following and _is_prose(block) and _is_prose(following))


def _is_prose(block: Block) -> bool:
    return block.type in ("text", "list", "code")


def _marked(piece: Piece) -> str:
    """As long as its text, with the hyphens at line ends marked."""
    text = _unraised(piece.text)
    if piece.table:  # a cell does not record its lines
        return re.sub(r"(?<=[^\W\d_])-(?=\n)", _LINE_END_HYPHEN, text) if "\n" in text else text
    hyphens = hyphens_at_line_ends(piece.block)
    return _LINE_END_HYPHEN.join(
        text[start + 1 : stop] for start, stop in zip([-1, *hyphens], [*hyphens, None], strict=True)
    )


def _unraised(text: str) -> str:
    """A whole word that is raised is still that word. A raised letter behind one is a footnote's mark."""
    return text if text.isascii() else _RAISED_WORD.sub(lambda word: unicodedata.normalize("NFKC", word[0]), text)


def _spelled(folded: str) -> tuple[Spelling, Positions]:
    """With the place in the text of each byte."""
    codes = np.frombuffer(folded.encode("utf-32-le", "replace"), "<u4")
    kinds = _kinds(codes)
    kept = np.flatnonzero(kinds != _SPACE)
    own = codes[kept]

    def has_before(character: str) -> NDArray[np.bool_]:
        found = np.zeros(len(kept) + 1, bool)
        found[kept.searchsorted(np.flatnonzero(codes == ord(character)))] = True
        return found

    # Each rule overrules those before it.
    in_word = _in_words(codes, kinds)
    joints = np.full(len(kept) + 1, APART, np.uint8)
    joints[1:-1][(np.diff(kept) == 1) & in_word[kept[1:]] & in_word[kept[:-1]]] = GLUED
    joints[has_before("-")] = HYPHEN
    joints[has_before(_LINE_END_HYPHEN)] = GLUED | HYPHEN
    joints[has_before(_WALL)] = WALL
    joints[:-1][(kept > 0) & (codes[kept - 1] == ord("-"))] |= MINUS

    widths = 1 + (own >= 0x80).astype(np.int64) + (own >= 0x800) + (own >= 0x10000)
    letters = np.frombuffer(own.tobytes().decode("utf-32-le").encode(), np.uint8)
    of_bytes = np.full(len(letters) + 1, GLUED, np.uint8)
    of_bytes[np.append(0, np.cumsum(widths))] = joints
    return Spelling(letters, of_bytes), np.repeat(kept, widths)


def _kinds(codes: NDArray[Any]) -> Bytes:
    table = np.zeros(int(codes.max(initial=0)) + 1, np.uint8)
    table[codes] = 1
    used = np.flatnonzero(table)
    table[used] = [_kind(chr(code)) for code in used.tolist()]
    return table[codes]


def _kind(character: str) -> int:
    if character in (" ", "-", _LINE_END_HYPHEN, _WALL):
        return _SPACE
    if character.isdecimal():
        return _DIGIT
    is_letter = unicodedata.category(character)[0] in "LM"
    return _LETTER if is_letter and not _UNSPACED.match(character) else _SIGN


def _in_words(codes: NDArray[Any], kinds: Bytes) -> NDArray[np.bool_]:
    """Letters, digits, and the marks inside a number: 500 is not in 1,500 or 2.500."""
    padded = np.pad(kinds == _DIGIT, 4)

    def digit_at(step: int) -> NDArray[np.bool_]:
        return padded[4 + step :][: len(codes)]

    between_digits = digit_at(-1) & digit_at(1)
    groups_thousands = (codes == ord(",")) & digit_at(2) & digit_at(3) & ~digit_at(4)
    return (kinds <= _DIGIT) | (between_digits & ((codes == ord(".")) | groups_thousands))
