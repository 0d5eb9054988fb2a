"""Guesses at the organisations that a text names in Latin letters, in any letter case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from ibid.meaning.facts.organisations import Named
from ibid.search.naming.guesses import JOINT, KNOWN, TIME, Guess, Role, Shape
from ibid.search.naming.lexicon import is_common, is_proper, lexicon
from ibid.text import HAN, fold
from ibid.text.languages import ENGLISH, language_of

MAX_WORDS = 5  # of a name
CONTEXT = 60  # characters on either side that tell a name's role
MISSPELT = 0.85  # the likeness from which a word is a topic with a slip in it
MIN_MISSPELT = 6  # letters
MAX_TOPIC = 24
TITLE_CASE = 0.7  # of the words have capitals; from there on capitals say nothing

_LETTER = rf"[^\W_{HAN}]"
_WORD = re.compile(rf"(?!(?<=['’])[sS]\b){_LETTER}+(?:(?:[&.-]|['’](?![sS]\b)){_LETTER}+)*|&")
_LEGAL = re.compile(r"inc|incorporated|corp|corporation|ltd|plc|llc|gmbh|holdings")
_LEGAL_WITH_CAPITAL = re.compile(r"co|company|limited|group|ag|se|s\.?a|n\.?v|l\.?p|s\.p\.a|ab|asa|oyj")
_MORE_OF_A_NAME = re.compile(
    rf"(?P<words>(?: [A-Z][A-Za-z]+){{1,3}}?)(?:(?P<legal>,? (?i:{_LEGAL.pattern})\b)|(?=['’]))"
)
_POSSESSIVE = re.compile(r"\.?(?:['’]s\b|(?<=s)['’](?= )| ?的)")
_SENTENCE_START = re.compile(r"(?:^|[.?!:;。？！：；\n])[\s\"“(*•-]*$")
_CLAUSE_START = re.compile(r"\b(?:that|which|when|where|whether|if|because) $")
_INTRODUCED = re.compile(r"\.? \((?:formerly|previously|aka|nyse|nasdaq|ticker)\b")
_HELPING_VERB = re.compile(r"\b(?:does|did|do|has|have|had|is|was|will|would|can|should) (?:the )?$")
_NEXT_WORDS = re.compile(r"\.?(?: \([^()]*\))? (?:(?:[a-z]+ly|also|still|not) )?([a-z]+)")
_COMPARING = re.compile(r"\b(?:than|versus|vs\.?|against|compared? (?:to|with)|relative to) (?:that of |the )?$")
_AND = r"(?:['’]s)? ?(?:,|,? ?and|,? ?or|with|to|vs\.?|versus|[/、和与跟及比]) ?"
_AFTER_KNOWN = re.compile(rf"{KNOWN}{_AND}$")
_BEFORE_KNOWN = re.compile(rf"{_AND}{KNOWN}")
_ALSO_CALLED = re.compile(rf"(?:['’]s)? ?\([^()]*{KNOWN}|,? (?:formerly|previously|now|aka|a\.k\.a)\b[^,?]*{KNOWN}")
_NO_SLOT = re.compile(
    r"(?:\b(?:in|to|from|with|on|under|per|as|into|through|using|via|including|excluding|called|named)(?: the)?"
    rf"|\b(?:an?|its|their|his|her|our|your|my|this|that|each|every)|['’]s|{KNOWN}|[(\"“]) ?$"
)
_WHOSE = re.compile(rf"(?:\b(?:for|of|at)|{TIME}) $")
_OF_A_NAME = re.compile(
    rf"\b(?P<first>\w+)(?: (?P<second>\w+|{TIME}+))? "
    r"(?:(?:von|de|di|van) |d['’])(?P<name>[A-Z][\w&-]+(?: [A-Z][\w&-]+)?)"
)
_DETERMINER = re.compile(r"\b(?:the|an?|its|their|his|her|our|your|my|this|each|every|which|what|any|many|much) $")


@dataclass(frozen=True)
class _Word:
    typed: str
    start: int
    stop: int
    opens_sentence: bool
    has_capital: bool  # that tells something: inside a sentence, or inside the word

    @property
    def key(self) -> str:
        return fold(self.typed)

    @property
    def is_topic(self) -> bool:
        topics = lexicon().topics
        if re.sub("[.&-]", "", self.key) in topics or all(part in topics for part in self.key.split("-")):
            return True
        return not self.has_capital and len(self.key) >= MIN_MISSPELT and _is_misspelt_topic(self.key)

    @property
    def is_odd(self) -> bool:
        """Whether it is no ordinary word, no place and no topic."""
        if self.is_topic or self.key in lexicon().places or not any(map(str.isalpha, self.key)):
            return False
        is_ordinary = all(is_common(part) or part.isdigit() for part in self.key.split("-"))
        is_abbreviation = self.has_capital and self.typed.isupper() and len(self.typed) > 1
        return is_abbreviation or not is_ordinary


def guesses_in(text: str) -> list[Guess]:
    """`text` has its known names and its periods marked."""
    words = _words(text)
    found = [guess for run in _runs(words, text) for guess in _in_run(run, text)]
    if foreign := list(_foreign_owners(text)):
        legal = [guess for guess in found if guess.shape == Shape.LEGAL]
        return legal + [one for one in foreign if not any(other.start <= one.start < other.stop for other in legal)]
    if found and (language_of(text) != ENGLISH or _has_no_english(words)):  # whose nouns would all look like names
        return [guess for guess in found if guess.shape == Shape.LEGAL]
    return _with_shared_roles(found, text)


def _foreign_owners(text: str) -> Iterator[Guess]:
    """In other languages a name is told only after a figure, as in "Umsatz von X"."""
    for match in _OF_A_NAME.finditer(text):
        figures = {fold(word) for word in match.group("first", "second") if word}
        if figures & lexicon().foreign_figures.english:
            words = tuple(match["name"].split())
            yield Guess(*match.span("name"), Shape.NAME, Role.OWNER, words, words)


def longer_name(text: str, named: Named) -> int | None:
    """Where a name ends that only begins with a known one, as "Acme Hospitality Trust" does with "Acme"."""
    found = _MORE_OF_A_NAME.match(text, named.stop)
    if not found:
        return None
    words = found["words"].lower().split()
    is_company = found["legal"] or (not lexicon().trades.english.isdisjoint(words))
    return found.end("words") if is_company else None


def _words(text: str) -> list[_Word]:
    matches, known = list(_WORD.finditer(text)), lexicon()
    opening = [bool(_SENTENCE_START.search(text[max(one.start() - CONTEXT, 0) : one.start()])) for one in matches]
    inner = [one[0] for one, opens in zip(matches, opening, strict=True) if not opens]
    plain = [word for word in inner if word.lower() in known.topics.english or word.lower() in known.asking.english]
    is_cased = sum(word[0].isupper() for word in plain) <= TITLE_CASE * len(plain)
    return [
        _Word(one[0], *one.span(), opens, is_cased and any(map(str.isupper, one[0][1:] if opens else one[0])))
        for one, opens in zip(matches, opening, strict=True)
    ]


def _runs(words: list[_Word], text: str) -> Iterator[list[_Word]]:
    """Neighbouring words that neither ask nor join. Those with capitals stay apart from those without."""
    run: list[_Word] = []
    for word, after in zip(words, [*words[1:], None], strict=False):
        if run and not _continues(run, word, after, text):
            yield run
            run = []
        if run or not (_is_filler(word) or word.key == "&"):
            run.append(word)
    if run:
        yield run


def _is_filler(word: _Word) -> bool:
    return word.key in lexicon().asking.english or not any(map(str.isalpha, word.key))


def _continues(run: list[_Word], word: _Word, after: _Word | None, text: str) -> bool:
    last, between = run[-1], text[run[-1].stop : word.start]
    if _is_legal(word) and between in (" ", ", ", "., ", ".,", ". "):
        return True
    if between != " " or _is_legal(last):
        return False
    if word.key == "&" or (word.key == "of" and last.key in lexicon().trades.english):  # Bank of X
        return after is not None and not _is_filler(after)
    if last.key in ("&", "of"):
        return True
    is_capitalised = last.has_capital or (last.opens_sentence and word.has_capital)
    return not _is_filler(word) and word.has_capital == is_capitalised


def _is_legal(word: _Word) -> bool:
    return bool(_LEGAL.fullmatch(word.key) or (word.has_capital and _LEGAL_WITH_CAPITAL.fullmatch(word.key)))


def _in_run(run: list[_Word], text: str) -> Iterator[Guess]:
    """A run that owns something or has a legal form is one name. In any other, names stand between the topics."""
    if _is_legal(run[-1]) or _POSSESSIVE.match(text, run[-1].stop) or _is_name_by_capitals(run):
        pieces = [run]
    else:
        pieces = [[]]
        for word in run:
            is_break = word.is_topic or (
                pieces[-1]
                and not word.has_capital
                and word.key in lexicon().doing.english
                and _is_verb(word, pieces[-1], text)
            )
            if is_break:
                pieces.append([])
            else:
                pieces[-1].append(word)
    for piece in pieces:
        if piece and (guess := _guess(piece, text)):
            yield guess


def _is_name_by_capitals(run: list[_Word]) -> bool:
    """ "Capital One" is, and "Customer Loyalty Liabilities" is not."""
    return (
        run[-1].has_capital
        and run[-1].key not in lexicon().figures
        and not any(word.is_topic and word.typed.isupper() for word in run)
    )


def _guess(words: list[_Word], text: str) -> Guess | None:
    known = lexicon()
    following = _NEXT_WORDS.match(text[words[-1].stop : words[-1].stop + CONTEXT].lower())
    is_part = words[-1].key in known.parts.english or (following and following[1] in known.parts.english)
    own = [word for word in words if not _is_legal(word) and word.key not in ("&", "of")]
    if is_part or all(word.is_topic or word.key in known.places for word in own):
        return None
    if (
        _role(text, words[0].start, words[-1].stop) == Role.NONE
        and not _is_legal(words[-1])
        and not any(word.has_capital for word in words)
    ):
        return None
    odd = [word for word in own if word.is_odd]
    words = _trimmed(words, odd)
    start, stop = words[0].start, words[-1].stop
    if len(words) > MAX_WORDS or _ALSO_CALLED.match(text, stop):
        return None
    is_name = bool(odd) or words[-1].has_capital
    has_determiner = bool(_DETERMINER.search(text[max(start - CONTEXT, 0) : start].lower()))
    if _is_legal(words[-1]) and (is_name or not has_determiner):
        shape = Shape.LEGAL
    elif is_name:
        has_trade = len(words) > 1 and any(word.key in known.trades.english for word in words)
        shape = Shape.COMPANY if has_trade else Shape.NAME
    elif has_determiner or not _could_be_a_name_in_small_letters(words, text):
        return None
    else:
        shape = Shape.WORDS
    typed, proper = tuple(word.typed for word in words), tuple(word.typed for word in odd)
    return Guess(start, stop, shape, _role(text, start, stop), typed, proper, text.startswith(("'", "’"), stop))


def _could_be_a_name_in_small_letters(words: list[_Word], text: str) -> bool:
    """It owns something, or else stands right at a topic or a period, in a text whose writer uses no capitals."""
    start, stop = words[0].start, words[-1].stop
    if _POSSESSIVE.match(text, stop):
        return True
    if _role(text, start, stop) == Role.OWNER:  # "did hiring increase", "did tariffs reduce"
        return not words[-1].key.endswith(("ing", "ion", "ment", "s"))
    if words[0].typed.islower() and text.lstrip()[:1].isupper():
        return False
    following = _NEXT_WORDS.match(text[stop : stop + CONTEXT].lower())
    is_before_topic = text[stop:].lstrip().startswith(TIME) or (following and following[1] in lexicon().topics)
    before = text[max(start - CONTEXT, 0) : start].lower()
    return bool(is_before_topic or _WHOSE.search(before) or _AFTER_KNOWN.search(before))


def _trimmed(words: list[_Word], odd: list[_Word]) -> list[_Word]:
    """Without capitals to go by, a name is its odd words with the trade and the legal form after them."""
    if not odd:
        verbs = [index for index, word in enumerate(words[1:-1], 1) if word.key.endswith("ed") and not word.has_capital]
        return words[max(verbs, default=-1) + 1 :]
    first, last = words.index(odd[0]), words.index(odd[-1])
    while first and (_is_capitalised(words[first - 1]) or {words[first - 1].key, words[first].key} & {"&", "of"}):
        first -= 1
    ends = (
        index
        for index, word in enumerate(words)
        if word.has_capital or _is_legal(word) or word.key in lexicon().trades.english
    )
    return words[first : max([last, *ends]) + 1]


def _is_capitalised(word: _Word) -> bool:
    opens_with_a_name = word.opens_sentence and word.typed.istitle() and not word.is_topic
    return word.has_capital or (opens_with_a_name and word.key not in lexicon().doing)


def _role(text: str, start: int, stop: int) -> Role:
    before, after = text[max(start - CONTEXT, 0) : start].lower(), text[stop : stop + CONTEXT].lower()
    owns = bool(_POSSESSIVE.match(f"{text[stop - 1].lower()}{after}", 1))
    if _COMPARING.search(before) or _AFTER_KNOWN.search(before) or _BEFORE_KNOWN.match(after):
        return Role.COMPARED
    if owns:
        return Role.COMPARED if before.endswith(" and ") else Role.OWNER
    verb = following[1] if (following := _NEXT_WORDS.match(after)) else ""
    is_asked_of = _HELPING_VERB.search(before) and (verb in ("a", "an") or _is_verb_after_helper(verb, before))
    opens_a_clause = _SENTENCE_START.search(before) or _CLAUSE_START.search(before)
    is_told_of = opens_a_clause and verb in lexicon().doing and re.search("[dts]$", verb)
    if is_asked_of or is_told_of or _INTRODUCED.match(after):
        return Role.OWNER
    return Role.NONE if _NO_SLOT.search(before) else Role.SLOT


def _is_verb_after_helper(word: str, before: str) -> bool:
    return word in lexicon().doing and (not re.search(r"\b(?:is|was) (?:the )?$", before) or word.endswith("ing"))


def _is_verb(word: _Word, subject: list[_Word], text: str) -> bool:
    """The "pay" of "did easy pay report" is none, since another follows."""
    following = _NEXT_WORDS.match(text[word.stop : word.stop + CONTEXT].lower())
    is_last = not (following and following[1] in lexicon().doing)
    return is_last and _role(text, subject[0].start, subject[-1].stop) == Role.OWNER


def _with_shared_roles(guesses: list[Guess], text: str) -> list[Guess]:
    """In "X and Y's revenue" each is compared with the other."""
    shared = list(guesses)
    for index, (first, second) in enumerate(pairwise(guesses)):
        are_names = min(first.shape, second.shape) >= Shape.NAME
        if are_names and shared[index].role and JOINT.fullmatch(text, first.stop, second.start):
            role = max(shared[index].role, second.role)
            shared[index : index + 2] = [replace(first, role=role), replace(second, role=role)]
    return shared


def _has_no_english(words: list[_Word]) -> bool:
    has_english = any(word.is_topic or word.key in lexicon().asking.english for word in words if len(word.key) > 3)
    has_foreign = any(word.typed.islower() and not is_common(word.key) for word in words)
    return len(words) > MAX_WORDS - 2 and has_foreign and not has_english


@lru_cache(maxsize=1 << 12)
def _is_misspelt_topic(key: str) -> bool:
    """Or two that are run together."""
    topics = lexicon().topics
    if len(key) > MAX_TOPIC or not key.isalpha():
        return False
    is_compound = any(key[:cut] in topics.english and key[cut:] in topics for cut in range(3, len(key) - 2))
    alike = [word for word in topics.english if word[0] == key[0]]
    is_alike = is_compound or bool(get_close_matches(key, alike, 1, MISSPELT))
    return is_alike and not is_proper(key) and (is_compound or not is_common(key))
