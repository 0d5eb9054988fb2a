"""The facts of a Chinese company report or broker report."""

import re
from collections import Counter

from ibid.document import Facts
from ibid.meaning.facts.dates import QUARTER, dates_in, quarter_of
from ibid.meaning.facts.front import Front
from ibid.meaning.facts.names import without_legal_form
from ibid.text import fold

PROFILE_PAGES = 14  # the company's profile follows the notices and the contents

_NAME = r"[\u4e00-\u9fffA-Z]"
_COMPANY = re.compile(
    rf"(?:^|(?<=[\s:|]))({_NAME}(?:{_NAME}|[()]){{1,28}}?(?:股份有限公司|有限责任公司|有限公司))", re.MULTILINE
)
_SHORT_NAME = re.compile(r"(?:公司|股票|证券|中文|外文名称|英文)(?:简称|缩写)\s*[:|]\s*([*\w]{2,12})")
_CODE = re.compile(r"(?:公司|股票|证券|股份)代[码號号]\s*[:|]\s*(\d{4,6})")
_COVERED = re.compile(rf"({_NAME}{{2,8}})[ |]*\(?\s*(\d{{3,6}})(?:[. ]?(?:S[HZ]|HK|BJ|CH)|\))")
_REPORT = re.compile(r"((?:19|20)\d\d)年?度?(年度|半年度|中期|第[一三]季度|年)(?:财务)?报告?")
_BROKER = re.compile(r"(?<![\u4e00-\u9fff])([\u4e00-\u9fff]{2,4}?(?:证券|国际))(?:股份|有限|研究|经济|\()")


def chinese_facts(front: Front) -> Facts:
    cover = fold(front.cover).replace(" ", "")
    if re.search("招股(?:说明|意向)书|募集说明书", cover):
        kind = "prospectus"
    elif re.search("证券研究报告|分析师|执业证书|投资评级", cover):
        return _research(front)
    else:
        kind = ""
    facts: Facts = {"kind": kind}
    if not kind and (report := _REPORT.search(cover) or _REPORT.search(fold(front.text).replace(" ", ""))):
        quarter = QUARTER.search(report[2].replace("中期", "半年度"))
        facts = {
            "kind": "interim report" if quarter else "annual report",
            "year": report[1],
            "quarter": str(quarter_of(quarter)) if quarter else "",
        }
    company = _COMPANY.search(front.cover) or (_COMPANY.search(front.text) if facts["kind"] else None)
    profile = "\n".join(front.lines_of(PROFILE_PAGES)) if facts["kind"] else front.cover
    names, codes = _SHORT_NAME.findall(profile), _CODE.findall(profile)
    for table in front.document.tables[:12] if facts["kind"] else ():
        for column, name in enumerate(table.columns):
            cells = [
                row[column].text
                for row in table.rows[table.header_rows :]
                if row[column].text not in ("", "不适用", "无")
            ]
            names += cells if name == "股票简称" else []
            codes += cells if name == "股票代码" else []
    names = [name for name in names if not re.search("代码|简称|不适用", name)]
    organisation = company[1] if company else ""
    return facts | {
        "organisation": organisation,
        "aliases": [*names, without_legal_form(organisation)],
        "ticker": [c for c in codes if c.isdigit()],
    }


def _research(front: Front) -> Facts:
    covered = _COVERED.findall(front.cover)
    names = [
        name for name in _BROKER.findall(front.everything) if not re.search("中国证券|的|本|该|及|和|在|香港证券", name)
    ]
    brokers = Counter(name for name in names if all(name != company for company, _ in covered))
    # A broker's overseas arm has a name of its own, which starts alike.
    publisher = [name for name, _ in brokers.most_common(3) if name[0] == brokers.most_common(1)[0][0][0]]
    subject = max((name for name, _ in covered if name not in publisher), key=front.everything.count, default="")
    codes = re.findall(r"(?<![\d.])(\d{3,6})[. ](?:S[HZ]|HK|BJ|CH)\b", front.cover) + [
        code for name, code in covered if name == subject
    ]
    dated = re.findall(r"(?m)^(?:.{0,16}[|:期]\s*)?20\d\d ?[年./-] ?\d\d? ?[月./-] ?\d\d?日?(?: ?\|.*)?$", front.cover)
    dates = dates_in(fold("\n".join(dated))) or dates_in(fold(front.cover))
    return {
        "kind": "research",
        "organisation": subject,
        "ticker": codes[:3] if subject else [],
        "publisher": publisher,
        "date": max(dates, default=""),
    }
