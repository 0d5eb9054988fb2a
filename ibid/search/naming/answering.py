"""Whether documents answer for a name, as for a segment, product or person, or only mention it in passing."""

import re
from functools import cache

from ibid.meaning.facts.words import words_of
from ibid.search.naming.lexicon import lexicon
from ibid.search.naming.printed import Passage, Topic
from ibid.text import fold, has_han

OFTEN = 10  # chunks of one document
LABEL_ROOM = 24  # characters of a heading or a cell beside the name; a Chinese one counts three times
OUTSIDE = 0.1  # of the sentences with a name
NEAR = 3  # words between a name and its figure; Chinese may have four times as many characters
_OFFERING = re.compile(
    r"\bwe (?:\w+ ){0,3}(?:sell|offer|manufacture|make|develop|launched|introduced)\b|\bprograms?\b|推出|主要产品"
)
_BRANDS = re.compile(r"\b(?:brands|trademarks)\b|品牌|商标")


def has_figures_for(passages: list[Passage], topic: Topic) -> bool:
    """It has a section, a row or a column of its own, or a sentence gives its figure."""
    return any(
        _heads(passage)
        or _is_in_table(passage, topic)
        or any(_gives_figure(one, passage) for one in passage.sentences())
        for passage in passages
    )


def speaks_of(passages: list[Passage], topic: Topic) -> bool:
    """It has a section of its own, or stands in a sentence or a table on the topic."""
    return any(
        _heads(passage) or _is_in_table(passage, topic) or any(map(topic.is_in, passage.sentences()))
        for passage in passages
    )


def is_their_own(passages: list[Passage], most_in_one_text: int) -> bool:
    """A person, or something that a document calls its own or names often, and never a competitor or a supplier."""
    if not passages:
        return False
    sentences, name = [one for passage in passages for one in passage.sentences()], passages[0].name.pattern
    if any(re.search(rf"(?:{name})\W?(?:先生|女士)", sentence) for sentence in sentences):
        return True
    if is_another_company(passages, by_legal_form=False):
        return False
    owned = re.compile(
        rf"(?:\bour |\bsubsidiary,? |(?:子公司|孙公司|旗下).{{0,6}})(?:{name})"
        rf"|(?:{name}) ?(?:®|tm\b|(?:segment|brand|division|subsidiary)\b)"
    )
    is_named_often = min(most_in_one_text, len(passages)) >= OFTEN and not is_another_company(passages)
    return is_named_often or any(map(owned.search, sentences))


def is_another_company(passages: list[Passage], *, by_legal_form: bool = True) -> bool:
    """Enough of what is said of it calls it a competitor or a supplier, or it is printed with a legal form."""
    sentences = [(sentence, passage.name) for passage in passages for sentence in passage.sentences()]
    outside = sum(lexicon().outsiders.are_in(sentence) for sentence, _ in sentences)
    in_full = (
        re.search(rf"(?:{name.pattern})(?:[\w()]{{0,8}}有限公司|,? (?:inc|corp|ltd|plc)\b)", sentence)
        for sentence, name in sentences
    )
    return outside > OUTSIDE * len(sentences) or (by_legal_form and any(in_full))


def is_offered(passages: list[Passage]) -> bool:
    return any(_OFFERING.search(sentence) for passage in passages for sentence in passage.sentences())


def is_among_brands(passages: list[Passage]) -> bool:
    sentences = [sentence for passage in passages for sentence in passage.sentences()]
    headers = [fold(passage.chunk.text).partition("| --- ")[0] for passage in passages if passage.chunk.kind == "table"]
    return any(map(_BRANDS.search, [*sentences, *headers]))


def is_a_person(name: str, passages: list[Passage]) -> bool:
    """It is printed with a title, or signs for the company."""
    last = re.escape(name.split()[-1])
    titled = re.compile(rf"\b(?:mr|ms|mrs|dr|prof)\.? (?:\w+ )?{last}\b|/s/ (?:[\w.]+ ){{1,2}}{last}\b")
    return "&" not in name and any(titled.search(fold(passage.chunk.text)) for passage in passages)


def is_in_small_letters(name: str, passage: Passage) -> bool:
    """Whether it is printed as ordinary words. An address on the web does not count."""
    words = r"\W{1,3}".join(re.escape(word.key) for word in words_of(name))
    return name.islower() and bool(re.search(rf"(?<![\w./@-]){words}(?![\w@/]|\.\w)", passage.chunk.text))


def has_label(passage: Passage) -> bool:
    """Whether a heading or a cell is little more than the name."""
    return any(_is_label(label, passage) for label in passage.labels())


def _is_label(text: str, passage: Passage) -> bool:
    rest = passage.name.sub("", text)
    return len(rest) + 2 * sum(map(has_han, rest)) <= LABEL_ROOM


def _heads(passage: Passage) -> bool:
    headings = map(fold, passage.chunk.section[-3:])
    return any(passage.name.search(heading) and _is_label(heading, passage) for heading in headings)


def _is_in_table(passage: Passage, topic: Topic) -> bool:
    chunk = passage.chunk
    return chunk.kind == "table" and has_label(passage) and topic.is_in(f"{chunk.context}\n{chunk.text}")


def _gives_figure(sentence: str, passage: Passage) -> bool:
    name, figure = passage.name.pattern, _figure()
    together = (
        rf"(?:{name})(?:'s)? (?:\w+ ){{0,{NEAR - 1}}}{figure}|{figure} (?:of|for|at) (?:the )?(?:{name})"
        rf"|(?:{name})[^,、;。|]{{0,{4 * NEAR}}}(?:{lexicon().figures.pattern.pattern})"
    )
    return any(map(str.isdigit, sentence)) and re.search(together, sentence) is not None


@cache
def _figure() -> str:
    return rf"\b(?:{'|'.join(sorted(lexicon().figures.english))})s?\b"
