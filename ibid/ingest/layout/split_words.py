"""Words that kerning has split, as in "Equit y". The document's own vocabulary tells them from two words."""

import re
from collections import Counter
from itertools import pairwise

from ibid.ingest.drafts import DraftPage

MAX_FRAGMENT = 3  # letters in the shorter piece; two longer ones may be a compound that is spelt both ways
MIN_WORD = 5  # letters
_ONE_LETTER_WORDS = frozenset("ai")
_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]+(?![\w'’-])")


def mend_split_words(pages: list[DraftPage]) -> None:
    lines = [
        line for page in pages for draft in page.drafts if draft.kind not in ("code", "formula") for line in draft.lines
    ]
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


def _closed_up(match: re.Match[str]) -> str:
    """A capital after small letters starts a word of its own."""
    return match[0] if match[1][-1].islower() and match[2][0].isupper() else match[1] + match[2]
