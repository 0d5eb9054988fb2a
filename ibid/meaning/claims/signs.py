"""Has a claimed number the printed sign? An outflow may be quoted without its own, but a loss is no income."""

import re

from ibid.meaning.claims.amounts import Check, Number, doubt
from ibid.meaning.claims.evidence import Figure
from ibid.meaning.claims.rows import Named, timeless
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
    r"|provided|generated|cash flows?|results?)\b|利润|溢利|盈利|收益|损益|净额|现金流|增[长加减速]"
)
# Among costs, and on the way from profit to cash, these incomes are printed as deductions.
_DEDUCTED = re.compile(r"^(?:net )?(?:interest income|gains? (?:on|from)|expected return|利息收入)")
_EXPENSE = re.compile(r"(?:\bexpenses?|\bprovision for income taxes|费用)$")
_RECONCILES = re.compile(r"(?i)reconcile")
_BEFORE_TAX = re.compile(r"\b(?:before|after|net of)\b.*|pre-?tax")
_WRONG = Check(("sign",))


def compare_signs(claim: Number, figure: Figure, named: Named | None, flow: str | None) -> Check:
    """`flow` is that of the line item which the claim's row names."""
    if not figure.printed.value:
        return Check()
    return _in_cell(claim, figure, named, flow) if figure.is_cell else _in_words(claim, figure)


def is_outflow(label: str) -> bool:
    """Whether a row is of costs or payments, which people quote without their sign."""
    return bool(_OUTFLOW.search(_BEFORE_TAX.sub("", fold(label)))) and not is_two_way(label)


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


def _in_cell(claim: Number, figure: Figure, named: Named | None, flow: str | None) -> Check:
    stated, is_negative = claim.stated, figure.printed.value < 0
    label = fold(named.label.text if named else _first_cell(figure))
    asks_opposite = named is not None and named.direction < 0
    if _FALL.search(label) and not is_two_way(label) and not _RESULT.search(label):
        # A row called "Net loss" holds a loss, whether it prints 5 or (5).
        if asks_opposite:
            return _same(stated.value < 0)
        return _same(stated.sign in (None, "down", "loss") or (stated.value < 0) == is_negative)
    if asks_opposite:  # the "loss" of "income (loss)" is 5 or -5, as one likes
        return _same(is_negative and stated.sign not in ("+", "up"))
    if stated.sign:
        return _same((stated.value < 0) == is_negative)
    return _unsigned(claim, figure, label, flow, row_is_named=named is not None) if is_negative else Check()


def _unsigned(claim: Number, figure: Figure, label: str, flow: str | None, *, row_is_named: bool) -> Check:
    """For a negative figure that is quoted without a sign."""
    bracketed, name = figure.printed.sign == "()", _BEFORE_TAX.sub("", label)
    fine = Check(notes=(f"It is printed {'in brackets, ' * bracketed}as a negative number.",))
    if flow == "net" or (row_is_named and is_two_way(label)) or figure.printed.unit in FRACTIONS:
        return fine if claim.is_bare and bracketed and not row_is_named else _WRONG
    says_amount = not (row_is_named or claim.is_bare)  # and nothing of what it is, so it passes for a gain
    if says_amount and (is_two_way(label) or not _OUTFLOW.search(name)):
        return doubt("It is printed as a negative number. State the sign, or name the row.") if bracketed else _WRONG
    if flow == "out" or _OUTFLOW.search(name):
        is_refund = row_is_named and _EXPENSE.search(name) and _is_positive_in_other_periods(figure)
        return (
            doubt("It is negative where the row's other periods are positive. State the sign.") if is_refund else fine
        )
    if not bracketed:
        return _WRONG
    if row_is_named and _RESULT.search(name) and not _DEDUCTED.search(label):
        return doubt("It is printed in brackets, which in such a row may mean a loss. State the sign.")
    assert figure.spot.table
    group = (figure.spot.cells[0].group or "").rpartition(" / ")[2]
    above = [figure.spot.table.columns[figure.spot.columns[0]], "" if _RECONCILES.search(group) else group]
    if row_is_named and any(map(is_two_way, above)) and not label.startswith("balance"):
        return doubt("It is printed in brackets, under a heading where the sign matters. State the sign.")
    return fine


def _is_positive_in_other_periods(figure: Figure) -> bool:
    spot = figure.spot
    assert spot.table
    own = timeless(spot.table.columns[spot.columns[0]])
    others = zip(spot.table.columns, spot.table.rows[spot.row], strict=True)
    return any((cell.value or 0) > 0 and cell.period and timeless(title) == own for title, cell in others)


def _first_cell(figure: Figure) -> str:
    spot = figure.spot
    return spot.table.rows[spot.row][0].text if spot.table else ""


def _same(agrees: bool) -> Check:
    return Check() if agrees else _WRONG
