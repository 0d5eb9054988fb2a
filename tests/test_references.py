"""A reference gives the section that it means, or an error with the candidates."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.errors import NotFoundError, UsageError
from ibid.meaning.notes import notes_of_row, notes_of_table
from ibid.meaning.sections import find_part
from tests.documents import document_of
from tests.support import PROSE

TEXT = PROSE + "."
STATEMENT = [
    ["", "Note", "2024"],
    ["Revenue", "2", "120"],
    ["Debt", "3, 12", "7"],
    ["Commitments (Notes 1 and 3)", "", ""],
    ["Senior Notes 2.5% due 2030", "", "3"],
    ["Tax", "2(a)", "12"],
]
REPORT = document_of(
    *("# PART I", "## Item 1. Business", TEXT, "### 2. Our markets", TEXT, "## Item 1A. Risk Factors", TEXT),
    *("### Summary of risk factors", TEXT, "# PART II", "## Item 1. Legal Proceedings", TEXT, "## Item 8. Statements"),
    "Notes to Consolidated Financial Statements",
    *({"type": "list", "text": entry} for entry in ("1. Policies", "2. Revenue", "3. Debt")),
    STATEMENT,
    "### Notes to Consolidated Financial Statements",
    *("#### 1. Policies", TEXT, "##### 1. Cash", TEXT, "##### 2. Stock", TEXT),
    *("#### 2. Revenue", TEXT, "### A heading in large print", "Still about revenue."),
    *("3. Debt", TEXT, "---", "#### 3. Debt (continued)", "More debt.", "#### 4. Leases", TEXT),
    *("## Item 9. Disagreements", "None.", "# Schedule I", "## Notes to Condensed Financial Statements"),
    *("### 1. Basis", TEXT, "### 2. Dividends received", TEXT),
)
CHINESE = document_of(
    *("# 第二节 公司简介", "## 七、其他资料", TEXT, "# 第十节 财务报告", "## 五、管理层的责任", TEXT),
    [["项目", "附注", "2024年"], ["货币资金", "七、1", "5"], ["存货", "七(2)、3", "6"], ["应收账款", "2", "7"]],
    *("## 四、公司基本情况", TEXT, "## 五、重要会计政策", "### 1. 会计期间", TEXT, "### 2. 记账本位币", TEXT),
    *(
        "## 六、税项",
        TEXT,
        "## 七、合并财务报表项目注释",
        "### 1、货币资金",
        TEXT,
        "### 2、存货",
        "#### (1) 分类",
        TEXT,
    ),
    *(
        "3、1年内到期的非流动负债",
        TEXT,
        "## 八、母公司财务报表主要项目注释",
        "### 1、应收账款",
        TEXT,
        "# 第十一节 备查文件",
    ),
)
LAW = document_of(
    *(
        "# Chapter II Rights",
        "## Article 1 Scope",
        TEXT,
        "## Article 13 Information",
        TEXT,
        "## Article 13a More",
        TEXT,
    ),
    *("## § 5 Haftung", TEXT, "## 第二十一条 罚则", TEXT, "# Annex B Forms", "## B.1 Layout", TEXT),
)
STANDARD = document_of(
    "# 5 要求", "## 5.2 温升", TEXT, "### 5.2.1 绕组", TEXT, "## 5.20 噪声", TEXT, "# 附录A 示例", TEXT
)


@pytest.mark.parametrize(
    ("document", "names", "title"),
    [
        (REPORT, ["Note 2", "note 2", "NOTE 2.", "(Note 2)", "see Note 2", "Note2", "Note 2 — Revenue"], "2. Revenue"),
        (REPORT, ["Note 2 to the consolidated financial statements", "Note 2(a)", "附注2"], "2. Revenue"),
        (REPORT, ["Note 3", "Item 8, Note 3"], "3. Debt"),
        (REPORT, ["Note 1"], "1. Policies"),
        (REPORT, ["Schedule I, Note 2"], "2. Dividends received"),
        (REPORT, ["Item 1A", "item 1a.", "1A", "Part I, Item 1A", "Risk Factors"], "Item 1A. Risk Factors"),
        (REPORT, ["Part II, Item 1", "Item 1 of Part 2", "Item 1 Legal"], "Item 1. Legal Proceedings"),
        (CHINESE, ["附注2", "附注七、2", "七、2", "附註七（2）", "附注 七.2", "注释2", "Note 2"], "2、存货"),
        (CHINESE, ["附注3", "附注七、3"], "3、1年内到期的非流动负债"),
        (CHINESE, ["附注五、2", "附注五(二)"], "2. 记账本位币"),
        (CHINESE, ["附注五"], "五、重要会计政策"),
        (CHINESE, ["附注七、2(1)"], "(1) 分类"),
        (CHINESE, ["附注八、1"], "1、应收账款"),
        (CHINESE, ["第十节", "第10节"], "第十节 财务报告"),
        (CHINESE, ["第二节 七"], "七、其他资料"),
        (
            LAW,
            ["Art. 13", "Article 13", "art 13", "Art. 13(2)(a)", "第十三条", "第13条第2款"],
            "Article 13 Information",
        ),
        (LAW, ["Art. 13a"], "Article 13a More"),
        (LAW, ["§ 5", "§5", "Section 5", "§ 5 Abs. 2"], "§ 5 Haftung"),
        (LAW, ["第21条", "Article 21"], "第二十一条 罚则"),
        (LAW, ["Chapter 2", "第二章"], "Chapter II Rights"),
        (LAW, ["Appendix B", "附录B"], "Annex B Forms"),
        (LAW, ["B.1", "clause B.1"], "B.1 Layout"),
        (STANDARD, ["第5.2条", "5.2", "５．２", "5.2条", "clause 5.2", "§ 5.2", "5.2 温升", "温升"], "5.2 温升"),
        (STANDARD, ["第5章", "第五章", "Clause 5"], "5 要求"),
        (STANDARD, ["附录 A", "Annex A"], "附录A 示例"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_references_as_people_write_them(document, names, title):
    assert {name: find_part(document, name).section.title for name in names} == dict.fromkeys(names, title)


@pytest.mark.parametrize(
    ("document", "name", "error", "candidate"),
    [
        (REPORT, "Item 1", UsageError, "Item 1. Legal Proceedings"),
        (REPORT, "Note 12", NotFoundError, "4. Leases"),
        (REPORT, "Note 2 Leases", NotFoundError, "2. Revenue"),
        (REPORT, "Art. 4", NotFoundError, "4. Leases"),
        (CHINESE, "附注七、9", NotFoundError, "2、存货"),
        (CHINESE, "第七章", NotFoundError, "七、其他资料"),
        (LAW, "Art. 3", NotFoundError, "Article 1 Scope"),
        (STANDARD, "第5.3条", NotFoundError, "5.2 温升"),
        (STANDARD, "Note 5", NotFoundError, "5 要求"),
        (document_of("# Note 12. Debt", TEXT), "Note 1", NotFoundError, "Note 12"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_or_absent_reference_lists_the_candidates(document, name, error, candidate):
    with pytest.raises(error, match=candidate):
        find_part(document, name)


def test_a_note_runs_to_the_next_whatever_the_outline_says():
    last = {name: find_part(REPORT, name).blocks[-1].text for name in ("Note 2", "Note 3", "Note 4")}
    assert last == {"Note 2": "Still about revenue.", "Note 3": "More debt.", "Note 4": TEXT}
    assert len(find_part(REPORT, "Note 4").blocks) == 2


def test_a_number_that_other_notes_have_too_is_warned_of():
    assert "2. Dividends received" in find_part(REPORT, "Note 2").warning
    assert "2. 记账本位币" in find_part(CHINESE, "附注2").warning
    assert find_part(CHINESE, "附注七、2").warning is None


def test_a_note_says_so_if_the_next_was_not_found():
    document = document_of("# Note 1. Policies", TEXT, "# Note 3. Debt", TEXT)
    assert "may run on" in find_part(document, "Note 1").warning


def test_rows_name_their_notes():
    def named(document):
        found = notes_of_table(document, document.tables[0])
        return {row: [(link.reference, link.title) for link in links] for row, links in found.items()}

    assert named(REPORT) == {
        1: [("Note 2", "2. Revenue")],
        2: [("Note 3", "3. Debt"), ("Note 12", None)],
        3: [("Note 1", "1. Policies"), ("Note 3", "3. Debt")],
        5: [("Note 2", "2. Revenue")],
    }
    assert named(CHINESE) == {
        1: [("附注七、1", "1、货币资金")],
        2: [("附注七、2", "2、存货"), ("附注七、3", "3、1年内到期的非流动负债")],
        3: [("附注七、2", "2、存货")],
    }
    debt = notes_of_row(REPORT, REPORT.tables[0], 2)[0]
    assert find_part(REPORT, debt.section).blocks[-1].text == "More debt."


def test_a_parent_s_statement_points_to_the_parent_s_notes():
    table = document_of([["项目", "附注"], ["应收账款", "1"]]).tables[0]
    table = table.but(scope="parent", fragments=CHINESE.tables[0].fragments)
    assert [link.reference for link in notes_of_row(CHINESE, table, 1)] == ["附注八、1"]


@given(st.lists(st.sampled_from([*"12a.、(七)第条§ ,-", "Note", "附注", "Item", "of", "Part", "ii"]), max_size=8))
def test_any_name_gives_a_section_or_a_clear_error(pieces):
    for document in (REPORT, CHINESE, LAW):
        try:
            assert find_part(document, "".join(pieces)).blocks
        except (NotFoundError, UsageError) as error:
            assert "section" in str(error)


def test_a_table_leads_to_its_note_in_a_base(quick, write):
    statement = "| Item | Note | 2024 |\n|---|---|---|\n| Revenue | 2 | 120 |\n"
    notes = f"# Notes to the financial statements\n\n## 1. Policies\n\n{TEXT}\n\n## 2. Revenue\n\n{TEXT} It rose.\n"
    quick.add(write("report.md", f"# Income statement\n\n{statement}\n{notes}"))
    (note,) = quick.get_table("report.md", "t1").notes
    assert (note.row, note.label, note.reference) == (2, "Revenue", "Note 2")
    assert quick.read_section("report.md", note.reference).text.endswith("It rose.")


@pytest.mark.parametrize(
    "swallowed",
    [[["Year", "Due"], ["2025", "7"], ["NOTE 2. Leases", ""]], "It is all repaid. NOTE 2. Leases We rent our shops."],
)
def test_a_heading_that_the_parser_took_into_the_block_before_still_starts_its_note(swallowed):
    document = document_of("# NOTE 1. Debt", TEXT, swallowed, "Rents rose. " + TEXT, "# NOTE 3. Tax", TEXT)
    first, second = find_part(document, "Note 1"), find_part(document, "Note 2")
    assert [[block.id for block in part.blocks] for part in (first, second)] == [["b1", "b2", "b3"], ["b3", "b4"]]
    assert "starts inside" in second.warning


def test_a_heading_that_was_parsed_as_text_is_known_by_the_gap_that_it_fills():
    document = document_of(
        *("# Item 4. Mines", "Item 5 of this report says more.", "Item 9. Other"),
        *("ITEM 5. MARKET", TEXT, "# Item 6. Data", TEXT),
    )
    blocks = {name: [block.id for block in find_part(document, name).blocks] for name in ("Item 4", "Item 5")}
    assert blocks == {"Item 4": ["b1", "b2", "b3"], "Item 5": ["b4", "b5"]}


def test_a_table_s_own_footnote_is_no_note_to_the_accounts():
    table = (
        document_of([["项目", "人数"], ["生产人员（附注1）", "5"]]).tables[0].but(fragments=CHINESE.tables[0].fragments)
    )
    assert notes_of_row(CHINESE, table, 1) == []


NOTES = "# Notes to the consolidated financial statements"


def three(form, *after):
    titles = enumerate(["Policies", "Debt", "Tax"], 1)
    return [item for number, title in titles for item in (form.format(number, title), TEXT, *after)]


@pytest.mark.parametrize(
    "items",
    [
        [NOTES, *three("## ({}) {}")],
        [NOTES, *three("## {} {}")],
        [NOTES, "1.", "## Policies", TEXT, "2.", "## Debt", TEXT, "3.", "## Tax", TEXT],
        ["Pumps, Inc. and Subsidiaries\nNotes to Financial Statements", *three("{}. {}")],
        [NOTES, "1. Policies 51", "2. Debt 53", "3. Tax 54", *["Page"] * 20, *three("## {}. {}")],
        ["See accompanying notes to financial statements", "(1) Unaudited", NOTES, *three("## {}. {}")],
        [*[{"type": "furniture", "text": "PART II"}] * 2, *three("# Note {}: {}", "# PART II")],
        ["# 綜合財務報表附註", *three("## {}. {}")],
    ],
)
def test_notes_are_found_however_they_are_headed(items):
    document = document_of(*items)
    texts = [" ".join(block.text for block in find_part(document, f"Note {n}").blocks) for n in (1, 2, 3)]
    assert [re.findall("Policies|Debt|Tax", text) for text in texts] == [["Policies"], ["Debt"], ["Tax"]]


EXCERPT = document_of(
    [["", "Note", "2024"], ["Taxation", "6A", "12"], ["Inventories", "12", "7"]],
    "## Notes to the consolidated financial statements",
    *("### 2. Segments", "There are two.", "### 6. Taxation", "#### 6A. Income tax", "It rose."),
    *("#### 6B. Deferred tax", "It fell.", "### 12. Inventories", "They are at cost."),
)
CHINESE_EXCERPT = document_of(
    *(
        "## 第十节 财务报告",
        "### 七、合并财务报表项目注释",
        "#### 1、货币资金",
        "无受限资金。",
        "#### 10、存货",
        "按成本计量。",
    )
)


@pytest.mark.parametrize(
    ("document", "name", "texts"),
    [
        (EXCERPT, "Note 6A", ["6A. Income tax", "It rose."]),
        (EXCERPT, "Note 6(b)", ["6B. Deferred tax", "It fell."]),
        (EXCERPT, "Note 12", ["12. Inventories", "They are at cost."]),
        (CHINESE_EXCERPT, "附注七、10", ["10、存货", "按成本计量。"]),
        (CHINESE_EXCERPT, "附注1", ["1、货币资金", "无受限资金。"]),
    ],
)
def test_notes_that_are_short_lettered_or_far_apart(document, name, texts):
    assert [block.text for block in find_part(document, name).blocks] == texts


def test_a_row_points_to_a_lettered_part_of_a_note():
    (link,) = notes_of_row(EXCERPT, EXCERPT.tables[0], 1)
    assert (link.reference, link.title) == ("Note 6A", "6A. Income tax")
