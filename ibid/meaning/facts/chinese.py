"""Whose a Chinese company report or broker report is."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ibid.document import Facts
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.names import without_legal_form
from ibid.meaning.facts.titles import Title
from ibid.text import fold, has_han

PROFILE_PAGES = 20  # the company's profile follows the notices, the contents and the definitions
MAX_LABEL = 50  # characters
FAR_MORE = 3  # times as often

_NAME = r"[\u4e00-\u9fffA-Z]"
_COMPANY = re.compile(
    rf"(?:^|(?<=[\s:|]))({_NAME}(?:{_NAME}|[()]){{1,28}}?(?:股份有限公司|有限责任公司|有限公司))", re.MULTILINE
)
_IN_ANOTHER_ROLE = re.compile(r"保荐|承销|会计师|律师|审计机构|评级机构|受托")
_OWN = r"(?:公司|发行人|本行|本公司)?的?(?:法定)?"
_SHORT_NAME = re.compile(rf"{_OWN}(?:[AHB]股)?(?:公司|股票|证券|中文|[外英]文)(?:名称)?(?:简称|缩写)")
_SHORT = re.compile(r"[*\w&. -]{2,24}")
_ENGLISH_NAME = re.compile(rf"{_OWN}[外英]文(?:名称|全称)")
_CODE = re.compile(rf"{_OWN}(?:[AHB]股)?(?:公司|股票|证券|股份)代[码号]")
_NO_VALUE = re.compile(r"代码|简称|名称|缩写|代表人|地址|交易所|公司的|不适用|^无$|^\W*$")
_COVERED = re.compile(rf"({_NAME}{{2,12}})[ |]*\(?\s*(\d{{3,6}})(?:[. ]?(?:S[HZ]|HK|BJ|CH)|(?<!\D(?:19|20)\d\d)\))")
_BROKER = re.compile(r"(?<![\u4e00-\u9fff])([\u4e00-\u9fff]{2,4}?(?:证券|国际))(?:股份|有限|研究|经济|\()")


def chinese_facts(front: Front, title: Title) -> Facts:
    if title.kind == "research":
        return _research(front)
    lines = front.lines if title.kind else [line for line in front.cover_lines if line in front.title]
    companies = (_COMPANY.search(line) for line in lines if not _IN_ANOTHER_ROLE.search(line))
    organisation = next((company[1] for company in companies if company), "")
    fields = list(_fields(front, PROFILE_PAGES if title.kind else 1))
    names = [value for label, value in fields if _SHORT_NAME.fullmatch(label) and _SHORT.fullmatch(value)]
    # Later ones are those of its subsidiaries and shareholders.
    english = [value for label, value in fields if _ENGLISH_NAME.fullmatch(label) and value.isascii()][:1]
    english = english or _english_beside(organisation, front)
    codes = [code for label, value in fields if _CODE.fullmatch(label) for code in re.findall(r"\b\d{4,6}\b", value)]
    return {
        "organisation": organisation,
        "aliases": [*names, without_legal_form(organisation), *map(without_legal_form, english), *english],
        "ticker": codes,
    }


def _fields(front: Front, pages: int) -> Iterator[tuple[str, str]]:
    """Each label with its value: after a colon, in the next cell, or in the column under it."""
    for label, value in (*_in_lines(front.lines_of(pages)), *_in_columns(front, pages)):
        if not _NO_VALUE.search(fold(value)):
            yield re.sub(r"\(.*?\)|\s", "", fold(label)).upper(), value.strip()


def _in_lines(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        cells = [cell.strip() for cell in re.split(r"[:|]|\s(?=[\u4e00-\u9fffAHB]{2,8}:)", line)]
        yield from pairwise(cells)


def _in_columns(front: Front, pages: int) -> Iterator[tuple[str, str]]:
    """Only under a row that is all labels. In a form, what stands under a label is the next label."""
    tables = {block.table for block in front.blocks_of(pages)}
    for table in (table for table in front.document.tables if table.id in tables):
        rows = [[cell.text for cell in row] for row in table.rows]
        for index, labels in enumerate(rows[:2]):
            is_of_shares = {"股票简称", "股票代码"} <= set(labels) and not any(map(str.isdigit, labels))
            if is_of_shares:
                yield from (pair for row in rows[index + 1 :] for pair in zip(labels, row, strict=False))


def _english_beside(organisation: str, front: Front) -> list[str]:
    """A cover often has the English name in the line under the Chinese one, or over it."""
    lines = front.cover_lines
    beside = (
        line.strip("() ")
        for index, own in enumerate(lines)
        if organisation and own.strip() == organisation
        for line in lines[max(index - 1, 0) : index + 2]
    )
    return [line for line in beside if line.isascii() and without_legal_form(line) != line][:1]


def _research(front: Front) -> Facts:
    covered = [(_used_part(name, front), code) for name, code in _COVERED.findall(front.cover) if has_han(name)]
    names = [
        name for name in _BROKER.findall(front.everything) if not re.search("中国证券|的|本|该|及|和|在|香港证券", name)
    ]
    brokers = Counter(name for name in names if all(name != company for company, _ in covered))
    # A broker's overseas arm has a name of its own, which starts alike.
    publisher = [name for name, _ in brokers.most_common(3) if name[0] == brokers.most_common(1)[0][0][0]]
    subject = max((name for name, _ in covered if name not in publisher), key=front.everything.count, default="")
    # A report on an industry lists several companies, and is about none of them.
    if len({name for name, _ in covered} - {*publisher}) > 1 and not _heads_the_cover(subject, front):
        subject = ""
    codes = re.findall(r"(?<![\d.])(\d{3,6})[. ](?:S[HZ]|HK|BJ|CH)\b", front.cover)
    others = {code for name, code in covered if name != subject and name not in publisher}
    own = [code for name, code in covered if name == subject]
    return {
        "organisation": subject,
        "ticker": [code for code in codes + own if code in own or code not in others][:3] if subject else [],
        "publisher": publisher,
    }


def _heads_the_cover(name: str, front: Front) -> bool:
    """In the title, or alone with its code in a line."""
    labels = (line for line in front.cover_lines if len(line) <= MAX_LABEL and "|" not in line[1:])
    alone = (found[0][0] for line in labels if len(found := _COVERED.findall(line)) == 1)
    return name in front.title or any(name in printed for printed in alone)


def _used_part(printed: str, front: Front) -> str:
    """Chinese has no spaces, so the words before a name come with it. They go where the rest is used far more."""
    ends = [printed[start:] for start in range(len(printed) - 2)] or [printed]
    uses = [front.everything.count(end) for end in ends]
    return next(end for end, count in zip(ends, uses, strict=True) if FAR_MORE * count >= uses[-1])
