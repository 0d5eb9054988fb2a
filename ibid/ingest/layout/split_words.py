"""Words that kerning has split, as in "Equit y". The document's own vocabulary tells them from two words."""

import re
from collections import Counter
from itertools import pairwise

from ibid.ingest.drafts import DraftPage, Line

MAX_FRAGMENT = 3  # letters in the shorter piece; two longer ones may be a compound that is spelt both ways
MAX_PIECES = 4
MIN_WORD = 5  # letters
_ONE_LETTER_WORDS = frozenset("ai")
_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]+(?![\w'’-])")


def mend_split_words(pages: list[DraftPage]) -> None:
    lines = [
        line for page in pages for draft in page.drafts if draft.kind not in ("code", "formula") for line in draft.lines
    ]
    _mend_read_words(lines)
    worded = [(line, words) for line in lines if (words := _WORD.findall(line.text.lower()))]
    counts = Counter(word for _, words in worded for word in words)
    pairs = Counter(pair for _, words in worded for pair in pairwise(words) if pair[0] + pair[1] in counts)

    def is_split(head: str, tail: str) -> bool:
        """The whole is the usual spelling, and neither piece is a word anywhere else."""
        short, long = sorted((head, tail), key=len)
        times = pairs[head, tail]
        stray = counts[short] == times or (short == tail and len(short) == 1)
        usual = counts[head + tail] > times and len(head + tail) >= MIN_WORD
        return (
            usual and counts[long] == times and stray and len(short) <= MAX_FRAGMENT and short not in _ONE_LETTER_WORDS
        )

    split = {pair for pair in pairs if is_split(*pair)}
    for line, words in worded if split else ():
        for head, tail in split.intersection(pairwise(words)):
            line.text = re.sub(rf"(?i)\b({head}) ({tail})\b", _closed_up, line.text)


def _mend_read_words(lines: list[Line]) -> None:
    """OCR sees spaces inside the words of large print. The document's real text knows the word, and not its pieces."""
    read = [line for line in lines if line.confidence is not None]
    known = {word for line in lines if read and line.confidence is None for word in _WORD.findall(line.text.lower())}
    known = {word for word in known if len(word) > 1 or word in _ONE_LETTER_WORDS}
    for line in read if known else ():
        pieces = line.text.split(" ")
        for count in range(MAX_PIECES, 1, -1):
            for start in reversed(range(len(pieces) - count + 1)):
                run = pieces[start : start + count]
                is_whole = "".join(run).lower().rstrip(",.:?") in known and "".join(run[1:]).islower()
                if is_whole and not known.issuperset(piece.lower().rstrip(",.:?") for piece in run):
                    pieces[start : start + count] = ["".join(run)]
        line.text = " ".join(pieces)


def _closed_up(match: re.Match[str]) -> str:
    """A capital after small letters starts a word of its own."""
    return match[0] if match[1][-1].islower() and match[2][0].isupper() else match[1] + match[2]
