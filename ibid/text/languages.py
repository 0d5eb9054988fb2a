"""Which language a text is in, as far as stemming needs to know, and the parts of its compounds."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from ibid.text import HAN, fold

ENGLISH = "english"  # also that of the Latin words in a Chinese text, and of a text that gives no sign
MIN_SHARE = 0.1  # of a text's words that are function words; prose has three times that
MIN_SIGNS = 4  # different function words, by which a document departs from English, and a passage from its document
MIN_PART = 4  # letters of a compound's part
MAX_COMPOUND = 40  # letters

_DATA = tomllib.loads(files("ibid").joinpath("data/languages.toml").read_text("utf-8"))
FUNCTION_WORDS = {language: frozenset(fold(known["function_words"]).split()) for language, known in _DATA.items()}
JOINTS: dict[str, list[str]] = {language: known["joints"] for language, known in _DATA.items() if "joints" in known}
_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")  # a single letter is as often a symbol


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def languages_of(passages: Sequence[str]) -> list[str]:
    """The language of each of a document's passages. A table or a heading has that of the whole."""
    words = [Counter(words_of(passage)) for passage in passages]
    whole: Counter[str] = Counter()
    for own in words:
        whole.update(own)
    counts = {language: sum(whole[word] for word in known) for language, known in FUNCTION_WORDS.items()}
    usual = max(counts, key=counts.__getitem__)
    if counts[usual] < MIN_SHARE * whole.total() or len(FUNCTION_WORDS[usual] & whole.keys()) < MIN_SIGNS:
        usual = ENGLISH
    return [_departing(own, usual, MIN_SIGNS) for own in words]


def language_of(text: str, among: Sequence[str] = tuple(FUNCTION_WORDS)) -> str:
    """Of a question or a sentence. Without a sign of another, it is the first of those that it may be in."""
    return _departing(words_of(text), among[0], 2, among)


def _departing(words: Iterable[str], usual: str, needed: int, among: Iterable[str] = FUNCTION_WORDS) -> str:
    different = set(words)
    signs = {language: len(FUNCTION_WORDS[language] & different) for language in among}
    best = max(signs, key=signs.__getitem__)
    return best if signs[best] >= max(needed, 2 * signs[usual]) else usual


def splits(word: str, language: str) -> Iterator[tuple[str, str]]:
    """The ways in which a word might be a compound, the longest last part first."""
    for cut in range(MIN_PART, len(word) - MIN_PART + 1) if len(word) <= MAX_COMPOUND else ():
        for joint in JOINTS.get(language, ()):
            if word[:cut].endswith(joint) and cut - len(joint) >= MIN_PART:
                yield word[: cut - len(joint)], word[cut:]
