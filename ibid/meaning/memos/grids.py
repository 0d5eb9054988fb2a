"""The claims of a table. Each cell is read as a sentence that begins with its row's and its column's words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ibid.meaning.memos.claims import NumericClaim, Topic
from ibid.meaning.memos.clauses import name_of
from ibid.meaning.memos.context import Context, item_in
from ibid.meaning.memos.layout import Grid, Span
from ibid.meaning.memos.lexicon import CHANGE_NOUNS, SHIFTS
from ibid.meaning.memos.plain import Plain, plain
from ibid.meaning.memos.sentences import Sentence
from ibid.meaning.memos.tokens import Names, Token, tokens_of
from ibid.meaning.periods import Mention
from ibid.text.quantities import FRACTIONS
from ibid.text.units import Stated, stated_in, whole_unit

_NO_CLAIMS = re.compile(r"#|no\.?|rank|pages?|notes?|refs?\.?|sources?|序号|排名|页码|附注|来源")
_CORNERS = re.compile(
    r"(?:fiscal )?(?:year|quarter|period)s?|company|name|segment|parameter|年份|年度|期间|季度|公司|名称|参数"
)


@dataclass(frozen=True, slots=True)
class _Cell:
    text: Plain
    tokens: list[Token]
    unit: Stated | None
    rest: list[Plain]  # of one that is longer than any sentence

    @property
    def is_figure(self) -> bool:
        """A label may hold a number too, but does not begin with one."""
        first = next((token for token in self.tokens if token.kind != "role"), None)
        return bool(first and first.stated)

    @property
    def words(self) -> list[Token]:
        """As a label."""
        kept = (token for token in self.tokens if not token.plays("stop", "and", "aside", "or", "negation"))
        return [replace(t, kind="word", stated=None) if t.stated else t for t in kept if t.text != "%"]

    @property
    def periods(self) -> tuple[Mention, ...]:
        return next((token.periods for token in self.tokens if token.periods), ())

    @property
    def is_of_changes(self) -> bool:
        return any(token.plays("compares", *CHANGE_NOUNS) for token in self.tokens)


def claims_in_grid(text: str, grid: Grid, names: Names, context: Context) -> Iterator[NumericClaim]:
    header, *body = [[_cell(text, span, names) for span in row] for row in grid.rows]
    if any(cell.is_figure for cell in header[1:]):  # a list of names and values, without a header
        header, body = [_cell("", (0, 0), names)] * len(header), [header, *body]
    context = replace(context, unit=header[0].unit or context.unit, last_name="")
    group: list[Token] = []
    above: list[Token] = []  # the last label that had a name
    for row in body:
        if len(row) > 1 and not any(cell.tokens for cell in row[1:]):
            group = row[0].words
            continue
        first = next((at for at, cell in enumerate(row) if at and cell.is_figure), 1)
        labels = [
            cell for at, cell in enumerate(row[:first]) if not _is_idle(header, at) and not whole_unit(cell.text.cased)
        ]
        label = [token for cell in labels for token in cell.words]
        if _leans_on_its_neighbour(label):
            label = [*_named(above), *label]
        elif name_of(label):
            above = label
        units = (
            whole_unit(cell.text.cased) or (cell.unit if cell in labels else None) for cell in row if not cell.is_figure
        )
        in_row = _under(group, context)
        row_unit = next(filter(None, units), None)
        for at, cell in enumerate(row):
            if at and at < len(header) and not _is_idle(header, at) and any(token.stated for token in cell.tokens):
                unit = row_unit if row_unit and not header[at].is_of_changes else header[at].unit or in_row.unit
                yield from _claims(cell, _opening(label, header, at), replace(in_row, unit=unit))
            for piece in cell.rest:
                yield from map(piece.placed, Sentence(piece.cased, tokens_of(piece, names), in_row).claims())


def _cell(text: str, span: Span, names: Names) -> _Cell:
    own, *rest = plain(text, *span).pieces()
    tokens = tokens_of(own, names, in_cell=True)
    is_in_percent = any(token.text == "%" for token in tokens)  # as "Change %" is
    return _Cell(own, tokens, stated_in(own.cased) or whole_unit("%" if is_in_percent else own.cased), rest)


def _is_idle(header: list[_Cell], at: int) -> bool:
    return at < len(header) and bool(_NO_CLAIMS.fullmatch(header[at].text.folded))


def _leans_on_its_neighbour(label: list[Token]) -> bool:
    """As "YoY growth", "% of sales" and "Margin" do on the row above, or the column before."""
    if label and label[0].plays("share_of"):
        return True
    is_change = any(token.plays("compares", *CHANGE_NOUNS) for token in label)
    return (is_change and not name_of(label)) or name_of(label).lower() == "margin"


def _named(words: list[Token]) -> list[Token]:
    return [token for token in words if token.is_content or token.subjects]


def _under(group: list[Token], context: Context) -> Context:
    """A row without figures heads those below it."""
    context = context.about(tuple(subject for token in group for subject in token.subjects))
    words = name_of([token for token in group if token.kind != "item"])
    context = context.on(Topic(words, "binds", is_carried=True)) if words else context
    context = context.on_the_basis_of(group).past(group)
    return replace(context.at(context.meant_by(group)), implied=item_in(group) or context.implied)


def _opening(label: list[Token], header: list[_Cell], at: int) -> list[Token]:
    column = header[at]
    words = [] if whole_unit(column.text.cased) else column.words
    if column.is_of_changes and not column.periods and not any(token.periods for token in label):
        words = [*words, *_compared(header, at)]
    if _leans_on_its_neighbour(words) and not name_of(label):
        words = [*next((_named(cell.words) for cell in reversed(header[1:at]) if name_of(cell.words)), []), *words]
    corner = [token for token in header[0].words if token.kind in ("item", "time", "subject")]
    if _CORNERS.fullmatch(header[0].text.folded) or item_in([*label, *words]):
        corner = [token for token in corner if token.kind != "item"]
    return [*corner, *label, *words]


def _compared(header: list[_Cell], at: int) -> list[Token]:
    """A column of changes compares the two periods before it, or the one before it with the one after."""
    column = header[at]
    dated = [cell for cell in header[1:at] if cell.periods]
    is_between = len([cell for cell in header if cell.is_of_changes]) > 1 and not header[at - 2].periods
    pair = sorted(dated[-1:] if is_between else dated[-2:], key=lambda cell: _order(cell.periods[0]))
    if column.tokens[0].plays("compounded") or column.tokens[-1].plays("compounded"):
        every = sorted(dated, key=lambda cell: _order(cell.periods[0]))
        pair = every[:1] + every[1:][-1:]
    elif len(dated) > 2 and not is_between and len([cell for cell in header if cell.is_of_changes]) == 1:
        pair = sorted(dated, key=lambda cell: _order(cell.periods[0]))[-2:]
    tokens = [next(token for token in cell.tokens if token.periods) for cell in pair]
    if len(tokens) < 2 or any(token.plays(*SHIFTS) for token in column.tokens):
        return tokens[-1:]
    return [
        tokens[1],
        Token("role", 0, 0, "versus", frozenset(["versus"])),
        tokens[0],
        Token("role", 0, 0, "change", frozenset(["change_noun"])),
    ]


def _order(said: Mention) -> tuple[int, int]:
    day = max(said.dates, default=None)
    return (day.year, day.month) if day else (max(said.years, default=0), 3 * max(said.quarters, default=4))


def _claims(cell: _Cell, opening: list[Token], context: Context) -> Iterator[NumericClaim]:
    before = [replace(token, start=at - len(opening), stop=at - len(opening) + 1) for at, token in enumerate(opening)]
    if not cell.is_figure:  # a comment, which is about its row
        before = [*before, Token("role", 0, 0, ":", frozenset(["stop"]))]
        context = replace(context, guess="It stands in a table's comment.", unit=None)
    tokens = [_in_its_unit(token, context.unit) for token in cell.tokens]
    yield from map(cell.text.placed, Sentence(cell.text.cased, [*before, *tokens], context).claims())


def _in_its_unit(token: Token, unit: Stated | None) -> Token:
    """Whether a number is a percentage decides what it is taken for, so that cannot wait for its row to be found."""
    stated = token.stated
    if stated and unit and unit.measure in FRACTIONS and not (stated.unit or stated.currencies):
        return replace(token, stated=replace(stated, unit=unit.measure))
    return token
