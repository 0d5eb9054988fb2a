"""A header whose names are numbers, as sizes, classes and rates are, looks like the first row."""

import re

from ibid.ingest.tables.names import repeating_blocks
from ibid.ingest.tables.patterns import Kind
from ibid.ingest.tables.phrases import Phrase
from ibid.ingest.tables.stacks import Line, rises
from ibid.ingest.tables.units import is_unit_line
from ibid.pdf.geometry import Rule
from ibid.text.numbers import CURRENCY_SIGN

MAX_BLANK = 2  # ems between two lines of a header
_MONEY = re.compile(f"{CURRENCY_SIGN}|,")


def is_header_of_numbers(above: Line, line: Line, row: Line, rules: list[Rule]) -> bool:
    """Whether a table's first line with figures names its columns. `row` is its second."""
    figures = [phrase for phrase in line if phrase.kind in (Kind.AMOUNT, Kind.MEASURE)]
    if len(figures) < 2:
        return False
    size = row[0].size
    adjacent = bool(above) and line[0].top - above[0].bottom < MAX_BLANK * size
    names_above = sum(phrase.x1 > figures[0].x0 for phrase in above) if adjacent else 0
    unlabelled = (line[0] in figures and row[0].kind is Kind.TEXT) or is_unit_line(line[0].text)
    if unlabelled and names_above and repeating_blocks([figure.text for figure in figures]):
        return True

    def is_underlined(own: Line) -> bool:
        return _is_ruled(figures, own[0].y, own[0].bottom + size, rules)

    if not is_underlined(line) or is_underlined(row):
        return False
    among_words = any(phrase.kind is Kind.TEXT and phrase.x0 > figures[0].x1 for phrase in line)
    if names_above and among_words and rises(figures) and not _is_ruled(figures, above[0].y, line[0].y, rules):
        return True  # the last line of the names above it: "$10,000–" over "14,999"
    if names_above >= len(figures) or any(_MONEY.search(figure.text) for figure in figures):
        return False
    stressed = all(phrase.bold for phrase in line) and not row[0].bold
    return rises(figures) or (names_above > 0 and (unlabelled or stressed))


def _is_ruled(figures: list[Phrase], top: float, bottom: float, rules: list[Rule]) -> bool:
    between = [rule for rule in rules if top < rule.at < bottom]
    return all(any(rule.start < figure.x < rule.end for rule in between) for figure in figures)
