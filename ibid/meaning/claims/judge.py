"""A claim is weighed against what stands in its place, then on other pages, and else is not found."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ibid.document import Document
from ibid.errors import UsageError
from ibid.meaning.claims.amounts import Number, change_in, compare, doubt, is_comparable, number_in
from ibid.meaning.claims.evidence import Evidence, Figure, Spot
from ibid.meaning.claims.judgement import (
    MAX_SHOWN,
    Claim,
    Judgement,
    cannot_tell,
    contradicted,
    described,
    on_other_pages,
)
from ibid.meaning.claims.places import Place
from ibid.meaning.claims.rows import Rows, is_period
from ibid.meaning.claims.signs import compare_signs
from ibid.meaning.claims.verdicts import Weighed, confirmation, contradiction, distance
from ibid.meaning.claims.words import nearest_text, occurrences
from ibid.meaning.items import ItemNames
from ibid.meaning.names import key_of
from ibid.text import fold, normalise, shorten
from ibid.text.numbers import without_struck

_SHORT_MILLIONS = re.compile(r"(-?[\d.,]+)m")
_HAS_AMOUNT = re.compile(r"[$€£¥₹] ?\d|\d ?(?:%|[mb]illion|[万亿元])")
_NOT_VERBATIM = "These words are not in the document. To check their figure, give it alone, with its row and column."
_NOTES = re.compile(r"notes?(?: no\.?)?|附注.{0,3}")
_COUNT_OF_THINGS = re.compile(r"(?P<number>\d[\d,]*) (?P<things>[^\W\d][^\d]*)")


class Judge:
    """Of the claims about one document, which must have its meaning. Keep it for the next claim."""

    def __init__(self, document: Document, items: ItemNames) -> None:
        self._evidence = Evidence(document)
        self._rows = Rows(self._evidence, items)

    def judge(self, claim: Claim) -> Judgement:
        quote = without_struck(normalise(claim.quote)).strip("\"'“”‘’ ").removesuffix(".").removesuffix("。")
        if not fold(quote).strip("| "):  # nothing is found everywhere
            raise UsageError("A quote needs words or a number.")
        claim = Claim(quote, claim.page, (claim.row or "").strip() or None, (claim.column or "").strip() or None)
        number = number_in(quote, self._evidence)
        if not number:
            return self._of_count(claim) or self._of_change(claim) or self._of_words(claim)
        judgement = self._of_number(claim, number)
        if judgement.verdict != "confirmed" and (short := _SHORT_MILLIONS.fullmatch(quote)):
            as_millions = self.judge(replace(claim, quote=f"{short[1]} million"))
            if any(cell.currency for spot in as_millions.matches[:1] for cell in spot.cells):
                return as_millions  # money is not measured in metres
        if judgement.verdict != "confirmed" and re.fullmatch(r"[\d.]+[A-Za-z]", quote):
            as_name = self._of_words(claim)  # 3M and 6b are names too
            return as_name if as_name.verdict == "confirmed" else judgement
        return judgement

    def label_at(self, spot: Spot) -> str:
        label = self._rows.label_at(spot)
        has_figures = spot.table and any(cell.value is not None for cell in spot.table.rows[spot.row][1:])
        return label.text if has_figures or len(label.texts) < 2 else label.texts[1]

    def _place(self, claim: Claim, page: int | None) -> Place:
        calendar = self._evidence.document.calendar
        place = Place(self._rows, calendar, claim.row, claim.column, page)
        if claim.row and claim.column and not place.named and (is_period(claim.column) or is_period(claim.row)):
            turned = Place(self._rows, calendar, claim.column, claim.row, page)  # a table may have its years as rows
            if any(turned.of(cell) for row in turned.rows for cell in _cells_of(row)):
                return turned
        return place

    def _of_count(self, claim: Claim) -> Judgement | None:
        """ "42 stores" is 42 in the row "Stores", where that row's numbers stand as they are printed."""
        counted = _COUNT_OF_THINGS.fullmatch(claim.quote)
        if not counted or key_of(claim.row or counted["things"]) != key_of(counted["things"]):
            return None
        judgement = self.judge(replace(claim, quote=counted["number"], row=counted["things"]))
        cells = [cell for spot in judgement.matches[:1] for cell in spot.cells]
        is_count = any(cell.amount == cell.value and not cell.currency for cell in cells)
        return judgement if is_count and judgement.status == "found" else None

    def _of_change(self, claim: Claim) -> Judgement | None:
        """A sentence that has these very words comes first."""
        number = change_in(claim.quote, self._evidence)
        return self._of_number(claim, number) if number and self._of_words(claim).verdict != "confirmed" else None

    def _of_words(self, claim: Claim) -> Judgement:
        wanted = fold(claim.quote)
        found = list(occurrences(self._evidence, wanted))
        here, anywhere = self._place(claim, claim.page), self._place(claim, None)
        whole = [spot for spot, objection in found if not objection]
        placed = [(spot, standing) for spot in whole if spot.is_on(claim.page) and (standing := here.of(spot))]
        if sure := [spot for spot, standing in placed if not standing.doubt]:
            return Judgement("confirmed", "found", "It is there.", sure)
        if placed:
            return cannot_tell(placed[0][1].doubt or "", placed[0][0])
        for spot, objection in found:
            if objection and spot.is_on(claim.page) and here.of(spot):
                return contradicted(objection, spot)
        there = [s for row in here.rows for s in _cells_of(row) if (at := here.of(s)) and not at.doubt and s.text]
        if claim.column and len(there) == 1 and wanted not in fold(there[0].text):
            if there[0].cells[0].value is not None and any(map(str.isdigit, wanted)):
                return cannot_tell(f"There stands {described(there[0])}. Give one number and its unit alone.", there[0])
            return contradicted(f"There stands {described(there[0])}.", there[0])
        if misplaced := [spot for spot in whole if spot.is_on(claim.page)]:
            return cannot_tell(self._misplaced(claim, here, misplaced[0]), misplaced[0])
        if elsewhere := [spot for spot in whole if (at := anywhere.of(spot)) and not at.doubt]:
            return on_other_pages(claim.page, elsewhere)
        why = _NOT_VERBATIM if _HAS_AMOUNT.search(wanted) else "It is not in the document."
        return cannot_tell(why, nearest_text(self._evidence, claim.page, wanted))

    def _of_number(self, claim: Claim, number: Number) -> Judgement:
        place = self._place(claim, claim.page)
        here = list(self._weigh(claim, number, place, claim.page))
        if holding := [each for each in here if each.check.holds]:
            return confirmation(claim, number, holding, here)
        if possible := [each for each in here if not each.check.differs]:
            best = min(possible, key=lambda each: len(each.check.doubts))
            return cannot_tell(f"{described(best.spot)} may be meant. {' '.join(best.check.doubts)}", best.spot)
        there = [each for each in here if _contradicts(each, number, place)]
        if claim.page is not None and (claim.row or not there):
            anywhere = self._weigh(claim, number, self._place(claim, None), None)
            elsewhere = [each for each in anywhere if each.check.holds]
            exact = [each for each in elsewhere if not each.check.rounded]
            if elsewhere:
                return on_other_pages(claim.page, [each.spot for each in exact or elsewhere])
        return contradiction(number, there) if there else self._not_found(claim, number, place)

    def _weigh(self, claim: Claim, number: Number, place: Place, page: int | None) -> Iterator[Weighed]:
        evidence, flow = self._evidence, self._rows.flow(claim.row) if claim.row else None
        figures: Iterable[Figure] = evidence.figures(page, in_prose=not place)
        if place.row:
            figures = (figure for row in place.rows for figure in evidence.in_row(row) if figure.spot.is_on(page))
            figures = (figure for figure in figures if place.column or not _refers_to_a_note(figure.spot))
        for figure in figures:
            check = compare(number, figure, evidence)
            if ("digits" in check.differs and not place.row) or not (standing := place.of(figure.spot)):
                continue
            if "digits" not in check.differs:
                check += compare_signs(number, figure, standing.named, flow)
            if standing.doubt:
                check += doubt(standing.doubt)
            if any(cell.doubtful for cell in figure.spot.cells):
                check += doubt("OCR is unsure of its characters. Look at the page.")
            yield Weighed(figure, standing, check)

    def _not_found(self, claim: Claim, number: Number, place: Place) -> Judgement:
        figures = list(self._evidence.figures(claim.page))
        if same := [figure for figure in figures if not compare(number, figure, self._evidence).differs and place]:
            return cannot_tell(self._misplaced(claim, place, same[0].spot), same[0].spot)
        nearest = min(figures, key=lambda figure: distance(number, figure), default=None)
        why = _missing(claim, place) or "It is not in the document."
        return cannot_tell(
            why, nearest.spot if nearest else nearest_text(self._evidence, claim.page, fold(claim.quote))
        )

    def _misplaced(self, claim: Claim, place: Place, spot: Spot) -> str:
        if not spot.table:
            return f"{_missing(claim, place)} It stands in a sentence: leave out row and column to check that.".strip()
        row, column = (shorten(name, MAX_SHOWN) for name in (self.label_at(spot), spot.table.columns[spot.columns[-1]]))
        return f"{_missing(claim, place)} It stands in the row “{row}”, under “{column}”.".strip()


def _contradicts(weighed: Weighed, number: Number, place: Place) -> bool:
    """Whether a figure that differs is surely the one meant: by its row, or else because all but one thing agrees."""
    check = weighed.check
    if weighed.standing.doubt:
        return False
    if "digits" in check.differs:
        return bool(place.row) and is_comparable(number, weighed.figure)
    return bool(place) or (len(check.differs) == 1 and not check.doubts)


def _refers_to_a_note(spot: Spot) -> bool:
    heading = spot.table.columns[spot.columns[0]] if spot.table else ""
    return spot.cells[0].amount is None and bool(_NOTES.fullmatch(fold(heading.rpartition(" / ")[2])))


def _missing(claim: Claim, place: Place) -> str:
    where = "in the document" if claim.page is None else f"on page {claim.page}"
    if claim.row and not place.named:
        return f"No row {where} is called “{claim.row}”."
    return f"No such figure stands in that {'row and ' * bool(claim.row)}column." if claim.column else ""


def _cells_of(row: Spot) -> list[Spot]:
    return [replace(row, columns=(column,)) for column in range(len(row.table.columns) if row.table else 0)]
