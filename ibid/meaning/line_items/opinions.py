"""A broker's rating and target price, from the first page of its report."""

import re
from collections.abc import Iterator

from ibid.document import Block, Document
from ibid.meaning.line_items.ledger import Opinion, TargetPrice, Words
from ibid.text import fold
from ibid.text.quantities import quantities

FIRST_BLOCKS = 40  # of a report without pages
REACH = 14  # characters between the words "target price" and its figure

_RATINGS = (
    r"(?:强烈|谨慎|审慎)?(?:推荐|增持)|买入|持有|中性|减持|卖出|回避"
    r"|(?:跑赢|跑输|优于|弱于|强于|同步)(?:大市|行业|市场)|strong buy|buy|hold|sell|neutral|accumulate|reduce"
    r"|(?:over|under|equal)[- ]?weight|(?:out|under|market |sector )perform"
)
_CHANGE = r"维持|首次(?:覆盖|评级)?|[上下]调|调[高低]|maintain(?:ed)?|unchanged|initiat\w+|(?:up|down)graded?"
_RATING_LINE = re.compile(
    rf"(?:(?:投资|公司|股票)?评级|rating|recommendation|[ah港]股)?[ :|]*(?:\((?:{_CHANGE})\))?[ :|]*"
    rf"(?P<rating>{_RATINGS})[ /]*(?:\(?(?:{_CHANGE})\)?)?"
)
_RATING_IN_PROSE = re.compile(
    rf"(?:给予|维持|重申|[上下]调[至为]|调[高低][至为])(?:(?!行业|板块)[^,。;]){{0,16}}?(?P<rating>{_RATINGS})\W?的?(?:投资)?评级"
    rf"|\b(?:maintain|reiterate|(?:up|down)grade to|initiate (?:with|at)|rating:)"
    rf"(?: our| an?)? \W?(?P<english>{_RATINGS})\b"
)
_TARGET = re.compile(r"目标价格?|target price|price target")
# Between the words and their figure. With anything else there, the figure is another: an old target, a multiple.
_BEFORE_FIGURE = re.compile(r"(?:[ :|]|\([^()\d]*\)|[上下]调|调整|为|[至到]|of|is|at|to)*")
_IS_OLD = re.compile(r"(?:前值|前次|原|此前|previous(?:ly)?|prior|from)\W{0,3}$")


def opinion_of(document: Document) -> Opinion:
    first_page = document.pages[0].page if document.pages else None
    blocks = [block for block in document.blocks if block.page == first_page][: None if first_page else FIRST_BLOCKS]
    by_currency: dict[str | None, list[TargetPrice]] = {}
    for price in (price for block in blocks for price in _target_prices(block)):
        by_currency.setdefault(price.currency, []).append(price)
    # Two prices in one currency are an old and a new one, or two classes of shares, and neither is sure.
    prices = [some[0] for currency, some in by_currency.items() if currency and len({one.amount for one in some}) == 1]
    return Opinion(rating=_rating(blocks), target_prices=prices)


def _rating(blocks: list[Block]) -> str | None:
    """A sector's rating may stand in a line of its own too, so a sentence that gives one comes first."""
    texts = [fold(line) for block in blocks for line in block.text.split("\n")]
    in_prose = [match["rating"] or match["english"] for text in texts for match in _RATING_IN_PROSE.finditer(text)]
    in_lines = [match["rating"] for text in texts if (match := _RATING_LINE.fullmatch(text))]
    named = set(in_prose or in_lines)
    return next(iter(named)).title() if len(named) == 1 else None


def _target_prices(block: Block) -> Iterator[TargetPrice]:
    text = fold(block.text)
    figures = quantities(text) if _TARGET.search(text) else []
    for words in _TARGET.finditer(text):
        if _IS_OLD.search(text, 0, words.start()):
            continue
        after = [one for one in figures if 0 <= one[1] - words.end() <= REACH]
        after = [one for one in after if _BEFORE_FIGURE.fullmatch(text, words.end(), one[1])]
        before = [
            one for one in figures if one[2] <= words.start() and text[one[2] : words.start()].strip() in ("", "的")
        ]
        for price, start, stop in (after or before)[:1]:
            digits = re.search(r"\d[\d,.]*\d|\d", text[start:stop])
            place = block.text.find(digits[0]) if digits else -1
            if price.currency and not price.unit and price.factor == 1 and digits and place >= 0:
                where = Words(block.id, place, place + len(digits[0]), block.page, text[start:stop].strip())
                yield TargetPrice(float(price.value), price.currency, where)
