"""A name without the words that cannot narrow it, which are told by their form and their place, and by no list.

A noun may narrow an item wherever it stands, and so may any word inside its noun phrase. The sentence's verb does not.
"""

from dataclasses import dataclass
from itertools import takewhile

from ibid.meaning.memos.claims import Core
from ibid.meaning.memos.clauses import name_of
from ibid.meaning.memos.lexicon import EPITHETS, HEDGES, NARROWING, PARTICLES, TITLES
from ibid.meaning.memos.tokens import Token
from ibid.text import has_han
from ibid.text.quantities import FRACTIONS
from ibid.text.word_classes import can_be_a_verb, english, is_adverb, is_ing_form, is_past, tags_of

# The word splitter's tags: adjectives, adverbs and conjunctions; and then verbs, particles, directions and idioms.
_OF_A_MANNER = frozenset(["a", "ad", "d", "c", "z", "zg"])
_OF_A_PREDICATE = _OF_A_MANNER | {"v", "vd", "vi", "ul", "uz", "ud", "f", "i", "l"}
_RESULTS = tuple("出得下到获上")  # with which a verb ends that has the item as its object: 交出, 拿下
_PRONOUNS = ("it", "they", "he", "she")
_BEFORE_A_VERB = ("also", "still", "again", "then")
_BEFORE_A_LEVEL = ("at", "near", "around", "在", "于", "为", "达", "有")


def core_of(clause: list[Token], named: list[Token]) -> Core | None:
    """`named` are those of the clause's tokens that its name is made of. None where all their words may matter."""
    loose: list[Token] = []
    may_be_a_deal = False
    for at, token in enumerate(clause):
        if token.kind != "word" or token not in named or NARROWING.search(token.text.lower()):
            continue
        word = _Word(token, clause[:at], clause[at + 1 :], loose)
        if word.is_a_manner or word.is_who_speaks:
            loose.append(token)
        elif word.is_the_verb and not word.may_be_a_change:
            loose.append(token)
            may_be_a_deal |= not word.gives_a_level
    name = name_of([token for token in named if token not in loose])
    return Core(name, " ".join(token.text for token in loose), may_be_a_deal) if loose and name else None


def says_how(chinese: Token, before: list[Token]) -> bool:
    """As 成功 does in 公司成功实现. With nobody before it, such a word may be a company's name."""
    has_a_subject = any(token.subjects or token.plays("whole") for token in before)
    return has_a_subject and _OF_A_MANNER.issuperset(tags_of(chinese.text))


@dataclass(frozen=True)
class _Word:
    """One that no list has, in its clause."""

    token: Token
    before: list[Token]
    after: list[Token]
    loose: list[Token]  # those before it that cannot narrow the item

    @property
    def is_a_manner(self) -> bool:
        """An adverb, a verb's particle, or an adjective that is said of the number."""
        text, last, following = self.token.text, self.before[-1:], self.after[:1]
        if has_han(text):
            if any(token.kind == "item" for token in self.before):
                return _OF_A_MANNER.issuperset(tags_of(text))
            return says_how(self.token, self.before) and any(token.plays("reports") for token in following)
        if text in PARTICLES:
            return any(token in self.loose for token in last)
        is_before_the_number = any(token.text in ("a", "an") for token in last) and any(t.stated for t in following)
        return text.islower() and (is_adverb(text) or is_before_the_number or self._is_in_the_predicate)

    @property
    def is_who_speaks(self) -> bool:
        """Of a word in "the software giant", or in "CFO Jane Doe said that"."""
        earlier = list(takewhile(_is_a_word, reversed(self.before)))[::-1]
        later = list(takewhile(_is_a_word, self.after))
        opener, rest = self.before[: len(self.before) - len(earlier)][-1:], self.after[len(later) :]
        if any(token.text.lower() == "the" for token in opener) and not self.token.text[0].isupper():
            return any(token.text in EPITHETS for token in (self.token, *later))
        is_a_person = [*earlier, self.token][0].text.lower() in TITLES
        return is_a_person and any(token.text == "that" for token in rest[:2])

    @property
    def is_the_verb(self) -> bool:
        return self._is_a_chinese_verb if has_han(self.token.text) else self._is_an_english_verb

    @property
    def may_be_a_change(self) -> bool:
        """As in "the margin crumbled 4%"."""
        number = next((token.stated for token in self.after if token.stated), None)
        return bool(number and number.unit in FRACTIONS) and self._follows_the_item and not self._between

    @property
    def gives_a_level(self) -> bool:
        """As "debt hung at" does. "Repaid debt of", "debt was repaid" and "inventory reserves at" may not."""
        text = self.token.text
        is_passive = is_past(text) and any(token.plays("copula") for token in self.before[-2:])
        leads_to_it = any(token.text in _BEFORE_A_LEVEL for token in self._between)
        return self._follows_the_item and leads_to_it and not (is_passive or text.endswith("s"))

    @property
    def _follows_the_item(self) -> bool:
        return any(token.is_content and token not in self.loose for token in self.before)

    @property
    def _between(self) -> list[Token]:
        """It and the number, if that follows, but for hedges."""
        number = next((at for at, token in enumerate(self.after) if token.stated), 0)
        return [token for token in self.after[:number] if not token.plays(*HEDGES) or token.text in _BEFORE_A_LEVEL]

    @property
    def _is_in_the_predicate(self) -> bool:
        """Between the item's verb and its number, as in "margins proved thin at" and "sales hit a fresh record of"."""
        since_the_item = list(takewhile(lambda token: token.kind != "item", reversed(self.before)))
        if len(since_the_item) == len(self.before) or is_past(self.token.text):
            return False
        follows_a_verb = any(token in self.loose or token.plays("neutral") for token in since_the_item[-1:])
        is_attached = any(token.plays("link", "of", "from") for token in since_the_item)
        is_the_last = all(token.kind == "role" and not _is_finite(token) for token in self._between)
        marks = [token.text for token in self._between]
        leads_to_it = "at" in marks or "of" in marks[1:]  # and not "showed a gap of"
        return follows_a_verb and is_the_last and leads_to_it and not is_attached

    @property
    def _is_an_english_verb(self) -> bool:
        """As against a participle in a name: "recurring revenue", "dividends declared were"."""
        text = self.token.text
        said = [t for t in self.before if not (t.kind == "time" or t.text in _BEFORE_A_VERB or is_adverb(t.text))]
        last, following = next(reversed(said), None), next((t for t in self.after if t.text not in PARTICLES), None)
        if last and last.text == "to" and len(said) > 1 and can_be_a_verb(text):
            return True
        has_another_verb = any(map(_is_finite, self._between))
        if following and following.is_content and not is_adverb(following.text):
            has_an_object = any(token.plays("of") for token in self._between) and not has_another_verb
            has_a_subject = last is not None and (
                last.kind == "subject" or last.plays("whole") or last.text.lower() in _PRONOUNS or last in self.loose
            )
            follows_an_adverb = len(self.before) == 1 and is_adverb(self.before[0].text)  # ", easily funding"
            return has_an_object and ((is_past(text) and has_a_subject) or (is_ing_form(text) and follows_an_adverb))
        if last and last.is_content and has_another_verb:
            return False
        is_a_present = text.endswith("s") and can_be_a_verb(english().get(text, text))
        leads_to_a_level = bool(last and last.kind == "item" and following and following.text in _BEFORE_A_LEVEL)
        return is_past(text) or is_ing_form(text) or (is_a_present and leads_to_a_level)

    @property
    def _is_a_chinese_verb(self) -> bool:
        """Between the item and its number, or before the item in a form that no modifier has."""
        tags, following = tags_of(self.token.text), self.after[:1]
        if not _OF_A_PREDICATE.issuperset(tags):
            return False
        if any(token.kind == "item" for token in self.before):
            return not any(token.kind == "item" for token in following)
        return "v" in tags and (self.token.text.endswith(_RESULTS) or any(token.text == "了" for token in following))


def _is_a_word(token: Token) -> bool:
    return token.kind == "word"


def _is_finite(token: Token) -> bool:
    return token.plays("copula") or (token.kind != "item" and is_past(token.text.partition(" ")[0]))
