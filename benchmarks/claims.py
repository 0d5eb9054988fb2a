"""`verify_quote` on claims from filers' XBRL tags: true ones in people's spellings, and ones with one thing changed.

python -m benchmarks.claims BASE FOLDER [--only NAME...] [--misses]

Each claim has a tag's row and period, and no page. It has the tag's sign, but no minus where the page prints none: tags
and print differ in that. A changed claim that happens to be true is drawn again: one that
another tag of that row and period supports, or a changed sign of digits that the PDF prints both ways. Figures that are
not tagged are not looked at, so a claim that one of them makes true counts as wrongly confirmed.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pypdfium2

from ibid import KnowledgeBase

CLAIMS = 1000
CHANGES = ("digit", "scale", "sign", "period", "row", "currency")
NEIGHBOURS = 25  # tags on each side from which a wrong row or period is taken, as a slip of the eye would
USUAL_NAMES = {
    "Revenues": ["Revenues", "revenue"],
    "RevenueFromContractWithCustomerExcludingAssessedTax": ["Revenues", "sales"],
    "GrossProfit": ["gross profit"],
    "OperatingIncomeLoss": ["operating profit"],
    "IncomeTaxExpenseBenefit": ["income tax expense"],
    "ResearchAndDevelopmentExpense": ["R&D"],
    "SellingGeneralAndAdministrativeExpense": ["SG&A"],
    "EarningsPerShareDiluted": ["diluted EPS"],
    "InventoryNet": ["inventory"],
    "NetCashProvidedByUsedInOperatingActivities": ["operating cash flow"],
    "PaymentsToAcquirePropertyPlantAndEquipment": ["capex"],
    "PaymentsToAcquireProductiveAssets": ["capex"],
}
# Each spelling with its power of ten. {s} is the sign, and {n} the number.
MONEY = [
    ("{s}{symbol}{n} million", 6), ("{s}{symbol}{n}m", 6), ("{s}{code} {n} million", 6), ("{s}{n} million {name}", 6),
    ("{s}{symbol}{n} billion", 9), ("{s}{symbol}{n}B", 9), ("{s}{code} {n}bn", 9), ("{s}{n} billion", 9),
    ("{s}{symbol}{n}", 0), ("{s}{n}亿{chinese}", 8),
]  # fmt: skip
SPELLINGS = {
    "USD": MONEY,
    "USD/shares": [("{s}{symbol}{n}", 0), ("{s}{symbol}{n} per share", 0), ("{s}{code} {n}", 0), ("{s}{n}", 0)],
    "shares": [("{s}{n} million shares", 6), ("{s}{n} million", 6), ("{s}{n} shares", 0)],
    "pure": [("{s}{n}%", -2), ("{s}{n} per cent", -2), ("{s}{n} percent", -2)],
}
CURRENCIES = [
    {"symbol": "$", "code": "USD", "name": "US dollars", "chinese": "美元"},
    {"symbol": "€", "code": "EUR", "name": "euros", "chinese": "欧元"},
    {"symbol": "R$", "code": "CHF", "name": "Canadian dollars", "chinese": "港元"},
    {"symbol": "£", "code": "RMB", "name": "yen", "chinese": "元"},
]


@dataclass(frozen=True)
class Tag:
    row: str
    text: str
    concept: str
    value: Decimal
    unit: str
    end: date
    months: int
    whole_company: bool


@dataclass(frozen=True)
class Filing:
    name: str
    tags: list[Tag]
    year: int
    year_end: date  # of that fiscal year, to within some days
    lines: list[str]


@dataclass(frozen=True)
class Claim:
    filing: str
    quote: str
    row: str
    column: str
    change: str | None = None


def read_filing(path: Path) -> Filing:
    facts, *numbers = map(json.loads, path.read_text("utf-8").splitlines())
    tags = []
    for n in numbers:
        end = date.fromisoformat(n["end"])
        months = round((end - date.fromisoformat(n["start"])).days / 30.4) if n["start"] else 0
        concept, value = n["concept"].partition(":")[2], Decimal(str(n["value"]))
        tags.append(Tag(n["row"], n["text"], concept, value, n["unit"], end, months, n["whole_company"]))
    last = Counter(tag.end for tag in tags if tag.end >= max(t.end for t in tags if t.months >= 3)).most_common(1)[0][0]
    months_left = 0 if facts["part"] == "FY" else 12 - 3 * int(facts["part"][1])
    name = path.name.removesuffix(".numbers.jsonl") + ".pdf"
    printed = "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path.with_name(name)))
    year_end = date.fromordinal(last.toordinal() + round(30.4 * months_left))
    return Filing(name, tags, int(facts["year"]), year_end, printed.splitlines())


def period_words(filing: Filing, tag: Tag, chance: random.Random) -> str:
    quarters_back = round((filing.year_end - tag.end).days / 91.3)
    year, quarter = filing.year - quarters_back // 4, 4 - quarters_back % 4
    day = chance.choice([f"{tag.end:%B} {tag.end.day}, {tag.end.year}", f"{tag.end.day} {tag.end:%b %Y}", str(tag.end)])
    ways = {
        0: [day, f"as of {day}"],
        3: [f"three months ended {day}", f"Q{quarter} FY{year}", f"quarter ended {day}", f"Q{quarter} {year}"],
        6: [f"six months ended {day}", f"H1 {year}", f"first half of fiscal {year}"],
        9: [f"nine months ended {day}", f"9M FY{year}"],
        12: [f"FY{year}", f"fiscal {year}", f"year ended {day}", str(year), f"FY{year % 100}"],
    }
    return chance.choice(ways.get(tag.months, [f"{tag.months} months ended {day}"]))


def claim_from(filing: Filing, place: int, change: str | None, chance: random.Random) -> Claim | None:
    """None where this tag cannot be changed so, or the changed claim may be true."""
    tag = said = filing.tags[place]
    near = filing.tags[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
    form, power = chance.choice(SPELLINGS.get(tag.unit, [("{s}{n} million", 6)]))
    number = abs(tag.value).scaleb(-power).normalize()
    if power >= 6 and chance.random() < 0.7:  # rounded, to three or four digits
        number = number.quantize(Decimal(1).scaleb(min(number.adjusted() - chance.choice([2, 3]), 0)), ROUND_HALF_UP)
        number = number.normalize() if number.scaleb(power) == abs(tag.value) else number
    bracketed = _in_brackets(filing, tag)
    digits, sign, currency = f"{number:,f}", "-" * (tag.value < 0 and bracketed is not False), CURRENCIES[0]
    if change == "digit":
        at = chance.choice([index for index, character in enumerate(digits) if character.isdigit()])
        digits = digits[:at] + chance.choice([d for d in "123456789" if d != digits[at]]) + digits[at + 1 :]
    elif change == "scale":
        others = [other for other in SPELLINGS.get(tag.unit, []) if other[1] != power]
        if not others:
            return None
        form, power = chance.choice(others)
    elif change == "sign":
        if bracketed is None:
            return None
        sign = "+" if bracketed else "-"
    elif change == "period":
        other = chance.choice(near)
        said = replace(tag, end=other.end, months=other.months)
    elif change == "row":
        said = replace(tag, row=chance.choice(near).row, whole_company=False)
    elif change == "currency":
        currency = chance.choice(CURRENCIES[1:])
        if not re.search("symbol|code|name|chinese", form):
            return None
    if change in ("digit", "scale", "period", "row") and _is_supported(filing, said, digits, power):
        return None
    if not said.row.strip() or not tag.value:
        return None
    usual = (
        USUAL_NAMES.get(said.concept, []) if said.whole_company and not change and _is_the_total(filing, tag) else []
    )
    row = chance.choice([said.row, said.row.lower(), *usual, *usual])
    quote = form.format(s=sign, n=digits, **currency)
    return Claim(filing.name, quote, row, period_words(filing, said, chance), change)


def _in_brackets(filing: Filing, tag: Tag) -> bool | None:
    """By PDFium's text, in the lines that have the end of its label, or else in any. None if they differ."""
    number = re.compile(rf"(\([$ ]*)?(?<![\d.,]){re.escape(tag.text)}(?![.,]?\d)")
    lines = [line for line in filing.lines if tag.text in line and number.search(line)]
    own = [line for line in lines if _letters(tag.row)[-10:] in _letters(line)]
    found = {bool(bracket) for line in own or lines for bracket in number.findall(line)}
    return found.pop() if len(found) == 1 else None


def _is_the_total(filing: Filing, tag: Tag) -> bool:
    same = (
        t for t in filing.tags if t.whole_company and (t.concept, t.end, t.months) == (tag.concept, tag.end, tag.months)
    )
    return len({other.value for other in same}) == 1


def _is_supported(filing: Filing, said: Tag, digits: str, power: int) -> bool:
    number = Decimal(digits.replace(",", ""))
    half_step = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1 + power)
    return any(
        abs(abs(tag.value) - number.scaleb(power)) <= half_step
        and _letters(tag.row) == _letters(said.row)
        and _is_of_period(tag, said)
        for tag in filing.tags
    )


def _is_of_period(tag: Tag, said: Tag) -> bool:
    """A day names the balance and the flows that end on it, and a year names the balance at its beginning."""
    if "beginning" in tag.row.lower() and said.months and round((said.end - tag.end).days / 30.4) == said.months:
        return True
    return tag.end == said.end and (tag.months == said.months or 0 in (tag.months, said.months))


def _letters(text: str) -> str:
    return re.sub(r"\(\d\)|[^a-z0-9]", "", text.lower())


def claims(filings: list[Filing], *, changed: bool, seed: int) -> Iterator[Claim]:
    chance = random.Random(seed + changed)
    places = [(filing, place) for filing in filings for place in range(len(filing.tags))]
    for index in range(CLAIMS):
        change = CHANGES[index % len(CHANGES)] if changed else None
        while not (claim := claim_from(*chance.choice(places), change, chance)):
            continue
        yield claim


def measure(filings: list[Filing], verify: Callable[[Claim], tuple[str, str]], *, seed: int, misses: bool) -> None:
    for changed in (False, True):
        verdicts: Counter[str] = Counter()
        for claim in sorted(claims(filings, changed=changed, seed=seed), key=lambda claim: claim.filing):
            verdict, message = verify(claim)
            verdicts[verdict] += 1
            if misses and (verdict == "confirmed") == changed:
                print(claim.filing[:9], claim.change, claim.quote, claim.row, claim.column, verdict, message, sep=" | ")
        print("changed" if changed else "true", dict(verdicts))


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("base")
    cli.add_argument("folder", type=Path)
    cli.add_argument("--only", nargs="+", default=[""], help="the filings whose names start so")
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--misses", action="store_true")
    options = cli.parse_args()
    paths = [
        path for path in sorted(options.folder.glob("*.numbers.jsonl")) if path.name.startswith(tuple(options.only))
    ]
    with KnowledgeBase(options.base) as base:

        def through_the_base(claim: Claim) -> tuple[str, str]:
            answer = base.verify_quote(claim.filing, quote=claim.quote, row=claim.row, column=claim.column)
            return answer.verdict, answer.message

        measure(list(map(read_filing, paths)), through_the_base, seed=options.seed, misses=options.misses)
