"""The line items with which a search's answer leads."""

from collections.abc import Collection
from itertools import islice

from ibid.document import listed
from ibid.meaning.line_items.numbers import Number
from ibid.meaning.line_items.questions import question_in
from ibid.meaning.line_items.wanted import wanted_by
from ibid.read.numbers.answering import Answering
from ibid.read.numbers.shelves import Shelves
from ibid.read.reader import Reader, Readers
from ibid.releases.meanings import keeps_line_items

MAX_LEADING = 16  # with more, it is a question for get_numbers, and a part of them would mislead
MAX_ORGANISATIONS = 8


def leading_numbers(readers: Readers, reader: Reader, text: str, among: Collection[str] | None) -> list[Number]:
    """`among` are the documents that the search is limited to. Without an organisation's name, they must be one's."""
    names, known = readers.releases.vocabulary(reader.config).item_names, reader.organisations
    if not keeps_line_items(reader.config) or not names.mentioned(text):
        return []
    named = known.named_in(text)
    if named:
        organisations = {one for words in named for one in words.organisations}
    else:
        organisations = {one for one in known.all if among is None or not one.documents.isdisjoint(among)}
    is_clear = all(len(words.organisations) == 1 for words in named) if named else len(organisations) == 1
    if not is_clear or len(organisations) > MAX_ORGANISATIONS:
        return []

    documents = {
        one for organisation in organisations for one in organisation.documents if among is None or one in among
    }
    publishers = _publishers_in(text, reader, documents)
    question = question_in(text, names, [*((words.start, words.stop) for words in named), *publishers.values()])
    if not question or not documents:
        return []
    shelves = Shelves(readers, reader, sorted(publishers or documents), of_parent=question.of_parent)
    results = (
        result
        for shelf in shelves.of([])
        for item, periods in question.items.items()
        for result in Answering(shelf, wanted_by(item, names), periods).results()
    )
    numbers = list(islice((one for one in results if isinstance(one, Number)), MAX_LEADING + 1))
    return numbers if len(numbers) <= MAX_LEADING else []


def _publishers_in(text: str, reader: Reader, documents: set[str]) -> dict[str, tuple[int, int]]:
    """The documents whose publisher it names, and where."""
    names = ((one, name) for one in documents for name in listed(reader.entry(one).facts, "publisher"))
    return {one: (start, start + len(name)) for one, name in names if (start := text.lower().find(name.lower())) >= 0}
