"""Has a claimed number the printed sign? An outflow may be quoted without its own, but a loss is no income."""

import re

from ibid.meaning.claims.amounts import Check, Number, doubt
from ibid.meaning.claims.evidence import Figure
from ibid.meaning.claims.rows import Named
from ibid.meaning.names import is_two_way
from ibid.text import fold
from ibid.text.quantities import FRACTIONS

_FALL = re.compile(r"\b(?:loss(?:es)?|deficit|decreases?|declines?|reductions?|used)\b|亏损|损失|减少|下降")
_OUTFLOW = re.compile(
    r"\b(?:expenses?|costs?|expenditures?|tax(?:es)?|paid|(?:re)?payments?|(?:re)?purchases?|repurchased|dividends?"
    r"|acquisitions?|additions|depreciation|amorti[sz]ation|impairments?|allowances?|treasury|less|charges?)\b"
    r"|费用|成本|支出|支付|折旧|摊销|减值|准备|库存股|^减:"
)
_RESULT = re.compile(
    r"\b(?:income|profits?|earnings|gains?|ebit(?:da)?|eps|margin|growth|returns?|increases?"
    r"|provided|generated|cash flows?)\b|利润|收益|损益|净额|现金流|增[长加减速]"
)
_BEFORE_TAX = re.compile(r"\b(?:before|after|net of)\b.*|pre-?tax")
_WRONG = Check(("sign",))


def compare_signs(claim: Number, figure: Figure, row: str | None, named: Named | None, flow: str | None) -> Check:
    """`flow` is that of the line item which the claim's row names."""
    if not figure.printed.value:
        return Check()
    return _in_cell(claim, figure, fold(row or ""), named, flow) if figure.is_cell else _in_words(claim, figure)


def _in_words(claim: Number, figure: Figure) -> Check:
    stated, printed = claim.stated, figure.printed
    text = fold(figure.spot.text)
    if printed.sign == "()" and text.startswith("(") and text.endswith(")"):
        note = "It is printed in brackets, which in a sentence need not mean a minus."
        return Check(notes=(note,)) if stated.sign in (None, "()") else doubt(note)
    if not stated.sign:
        worded = printed.sign in ("down", "loss")
        return Check(notes=(f"It is printed as “{figure.spot.text}”.",)) if worded else _same(printed.value > 0)
    if not printed.sign:
        return doubt("No sign or direction is printed with it.")
    return _same((stated.value < 0) == (printed.value < 0))


def _in_cell(claim: Number, figure: Figure, row: str, named: Named | None, flow: str | None) -> Check:
    stated, is_negative = claim.stated, figure.printed.value < 0
    label = fold(named.label.text if named else _first_cell(figure))
    says_fall = bool(_FALL.search(row)) and not is_two_way(row) and not _RESULT.search(_FALL.sub("", row))
    is_fall = bool(_FALL.search(label)) and not is_two_way(label) and not _RESULT.search(label)
    if says_fall:
        # "Net loss" is 5 or -5, as one likes. It is wrong only where the row shows an income.
        shows_fall = is_negative or is_fall or not (named and named.direction < 0)
        return _same(
            shows_fall and (stated.value > 0 or is_negative or is_fall) and not (stated.sign == "+" and is_negative)
        )
    if is_fall and named and named.direction < 0:
        is_negative = True  # "net income" was asked for, and the row is called "Net loss"
    if stated.sign:
        return _same((stated.value < 0) == is_negative or (is_fall and stated.sign in ("down", "loss")))
    return _unsigned(claim, figure, row, label, flow) if is_negative else Check()


def _unsigned(claim: Number, figure: Figure, row: str, label: str, flow: str | None) -> Check:
    """For a negative figure that is quoted without a sign."""
    bracketed = figure.printed.sign == "()"
    fine = Check(notes=(f"It is printed {'in brackets, ' * bracketed}as a negative number.",))
    name = _BEFORE_TAX.sub("", row or label)
    if flow == "net" or (row and is_two_way(row)):
        return _WRONG
    if flow == "out" or (_OUTFLOW.search(name) and not is_two_way(label)):
        return fine
    if (row and (_RESULT.search(name) or is_two_way(label))) or not bracketed:
        return _WRONG
    if claim.stated.unit in FRACTIONS:
        return _WRONG
    spot = figure.spot
    above = (
        [spot.table.columns[spot.columns[0]], (spot.cells[0].group or "").rpartition(" / ")[2]] if spot.table else []
    )
    if row and any(is_two_way(name) and not name.lower().startswith("adjustments") for name in above):
        return doubt("It is printed in brackets, under a heading where the sign matters. State the sign.")
    return fine


def _first_cell(figure: Figure) -> str:
    spot = figure.spot
    return spot.table.rows[spot.row][0].text if spot.table else ""


def _same(agrees: bool) -> Check:
    return Check() if agrees else _WRONG
