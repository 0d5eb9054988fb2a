"""The notes that a table's rows point to: in a column of their own, or as "(Note 7)" or 七、44 in a label."""

import re
from collections.abc import Iterator, Sequence

from ibid.document import Data, Document, Table
from ibid.meaning.notes.series import Series, notes_named, series_of
from ibid.meaning.references import HAN_NUMBER, WORDS, read_reference
from ibid.text import fold

MAX_RANGE = 10  # notes in "Notes 3 to 5"

_ITEM = r"\d{1,3}(?:\.\d\d?)?[a-z]?(?![\d%]|[.,]\d{3})(?: ?\(\w{1,3}\))*"
_IN_A_CHAPTER = rf"\(?{HAN_NUMBER}\)?(?:[ 、.,-]*(?:注释)?(?:{_ITEM}|\((?:\d{{1,3}}|{HAN_NUMBER})\)))?"
_ONE = rf"(?:{_IN_A_CHAPTER}|{_ITEM}|\(\d{{1,3}}\))"
_AND = r" ?(?:,? and|[,、/&;和及]|to|-) ?"
_LIST = rf"{_ONE}(?:{_AND}(?:note |附注)?{_ONE})*"
_COLUMN = re.compile(rf"(?:{WORDS['notes']['column']}) ?\(?({HAN_NUMBER})?\)?")
_IN_A_CELL = re.compile(rf"(?:notes? ?|附注 ?|注释 ?)?({_LIST})")
# "Notes 5.25% due 2030" are bonds, and 注1 is a footnote to the table.
_IN_A_LABEL = re.compile(rf"(?:(?:\(|see |, |- ?|refer to )notes? |附注 ?)({_LIST})(?= ?(?:$|[).;:,-]))")
_BEHIND_A_LABEL = re.compile(rf" ({HAN_NUMBER}、 ?\d{{1,3}})$")
_PARTS = re.compile(rf"(?P<range>to|-)? ?(?P<one>{_ONE})")


class NoteLink(Data):
    reference: str  # "Note 7" or 附注七、44
    section: str | None  # null where the document has no such note
    title: str | None
    page: int | None


def notes_of_row(document: Document, table: Table, row: int) -> list[NoteLink]:
    """`row` is an index of `table.rows`. For several rows, `notes_of_table` is quicker."""
    return _linked(document, table, [row]).get(row, [])


def notes_of_table(document: Document, table: Table) -> dict[int, list[NoteLink]]:
    """By the index of each row that points to any."""
    return _linked(document, table, range(table.header_rows, len(table.rows)))


def _linked(document: Document, table: Table, rows: Sequence[int]) -> dict[int, list[NoteLink]]:
    headers = (_COLUMN.fullmatch(fold(name).rpartition(" / ")[2]) for name in table.columns)
    columns = {column: match[1] or "" for column, match in enumerate(headers) if match and column}
    cited = {row: own for row in rows if (own := list(dict.fromkeys(_cited(table, row, columns))))}
    if not cited or not (series := _series_for(document, table)):
        return {}
    return {row: [_link(series, table, printed) for printed in own] for row, own in cited.items()}


def _cited(table: Table, row: int, columns: dict[int, str]) -> Iterator[str]:
    """`columns` are those for notes, each with the chapter that its header names."""
    for column, cell in enumerate(table.rows[row]):
        text = fold(cell.text)
        if column in columns:
            yield from _each(match[1], columns[column]) if (match := _IN_A_CELL.fullmatch(text)) else ()
        else:
            for match in (*_IN_A_LABEL.finditer(text), *_BEHIND_A_LABEL.finditer(text)):
                yield from (one for one in _each(match[1], "") if not _is_a_footnote(table, match[0], one))


def _is_a_footnote(table: Table, printed: str, number: str) -> bool:
    """Outside the statements, a table may call its own footnotes 附注1 and "Note 1"."""
    if any(re.match(rf"(?:notes?|附注) ?\(?{re.escape(number)}(?!\d)", fold(note)) for note in table.footnotes):
        return True
    return "附注" in printed and number.isdigit() and not table.label


def _each(listed: str, chapter: str) -> Iterator[str]:
    """In 七、44、45 the chapter holds for both."""
    last = ""
    for match in _PARTS.finditer(listed):
        one = match["one"]
        if own := re.match(rf"\(?({HAN_NUMBER})\)?[ 、.,-]*(?:注释)?(.*)", one):
            chapter, one = (own[1], own[2]) if own[2] or not chapter else (chapter, own[1])
        is_a_range = match["range"] and last.isdigit() and one.isdigit() and 0 < int(one) - int(last) <= MAX_RANGE
        if match["range"] and not is_a_range:  # 7-2 is a part of note 7
            continue
        for number in map(str, range(int(last) + 1, int(one) + 1)) if is_a_range else [one]:
            yield "、".join(filter(None, [chapter, number]))
        last = one


def _series_for(document: Document, table: Table) -> Series | None:
    """Statements stand before their notes. Other tables, in none, mean the company's own."""
    at = next(index for index, block in enumerate(document.blocks) if block.id == table.fragments[0].block)
    every = series_of(document)
    return next((series for series in every if at < series.stop), every[0] if every else None)


def _link(series: Series, table: Table, printed: str) -> NoteLink:
    reference = read_reference(printed)
    found = notes_named(series, reference.steps, of_the_parent=table.scope == "parent") if reference else []
    if len(found) != 1:
        prefix = "Note " if series.notes[0].reference.isascii() else "附注"
        return NoteLink(reference=prefix + printed, section=None, title=None, page=None)
    (note, _), section = found[0], found[0][0].part.section
    return NoteLink(reference=note.reference, section=section.id, title=section.title, page=section.page)
