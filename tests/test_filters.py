"""Facts that people set, filters on facts, and how better facts reach a base's documents."""

import random

import httpx
import pytest

from ibid.errors import IbidError, UsageError
from ibid.meaning.facts.ranges import matcher_for
from ibid.meaning.interpreting import MEANING_VERSION
from ibid.read.operations import pairs
from tests.support import ibid, serving
from tests.test_serve import call, over_http

FILES = {
    "a21.md": "# Northwind Valve Works, Inc.\n\n# Annual Report 2021\n\nNorthwind Valve Works sold valves.",
    "a23.md": "# Northwind Valve Works, Inc.\n\n# Annual Report 2023\n\nNorthwind Valve Works sold more valves.",
    "q2.md": "# 示例电气股份有限公司\n\n# 2023年半年度报告\n\n公司简称：示例电气\n\n公司代码：600000",
    "note.md": "证券研究报告\n\n2024年5月11日\n\n示例电气（600000.SH）\n\n资料来源：样例证券研究所",
    "pump.md": "# P-200 Datasheet\n\nIt pumps.",
}


@pytest.fixture
def filled(quick, write):
    quick.add([write(name, text) for name, text in FILES.items()])
    return quick


def names(base, where):
    return [document.name for document in base.list_documents(where=where).documents]


def facts_of(base, name, release=None):
    return base.list_documents(where={"name": name}, release=release).documents[0].facts


def test_filters_take_ranges_and_the_usual_names(filled):
    expected = {
        "year=2022..2023": ["a23.md", "q2.md"],
        "year=2021-2023": ["a21.md", "a23.md", "q2.md"],
        "year=..2021": ["a21.md"],
        "year>=2024": ["note.md"],
        "year=<2023": ["a21.md"],
        "year=FY2021": ["a21.md"],
        "period=2023H1": ["q2.md"],
        "period=FY2023": ["a23.md"],
        "period=FY2023 Q3..FY2024": ["a23.md"],
        "quarter=Q2": ["q2.md"],
        "date=2024-05": ["note.md"],
        "date=2024-05-11..2024-06-30": ["note.md"],
        "kind=10-K": ["a21.md", "a23.md"],
        "kind=Form 10K": ["a21.md", "a23.md"],
        "kind=年报": ["a21.md", "a23.md"],
        "kind=Annual Reports": ["a21.md", "a23.md"],
        "kind=半年报": ["q2.md"],
        "kind=研报": ["note.md"],
        "organisation=NORTHWIND VALVE WORKS INC": ["a21.md", "a23.md"],
        "organisation=示例电气股份有限公司": ["note.md", "q2.md"],
    }
    assert {asked: names(filled, pairs([asked])) for asked in expected} == expected


def test_a_range_of_years_holds_exactly_the_years_between_its_ends():
    draw = random.Random(1)
    for _ in range(300):
        low, high, year = (draw.randint(1990, 2030) for _ in range(3))
        within = matcher_for("year", f"{low}{draw.choice(['..', '-', ' to ', '至'])}{high}")
        assert within(str(year)) == (low <= year <= high)


def test_a_persons_own_facts_take_ranges_and_the_usual_names_too(filled):
    filled.set_facts("pump.md", {"kw": "7.5", "kind": "10-K", "lot": "1-9"})
    filled.set_facts("q2.md", {"kw": "75", "lot": "5"})
    asked = [{"kw": "5..10"}, {"lot": "1-9"}, {"kind": "annual report", "kw": ">0"}]
    assert [names(filled, where) for where in asked] == [["pump.md"]] * 3


def test_two_companies_with_one_alias_stay_apart(filled):
    filled.set_facts("a21.md", {"organisation": "Delta Air", "aliases": "Delta"})
    filled.set_facts("a23.md", {"organisation": "Delta Apparel", "aliases": "Delta"})
    assert names(filled, {"organisation": "Delta Air"}) == ["a21.md"]


def test_an_empty_result_says_which_values_there_are(filled):
    listed = filled.list_documents(where={"organisation": "Acme"})
    assert listed.note.endswith("organisation are: Northwind Valve Works, Inc.; 示例电气股份有限公司.")
    found = filled.search("valves", where={"year": "2022", "kind": "10-K"})
    assert "With kind=10-K, year can be: 2021; 2023." in found.note
    assert "note" not in filled.search("valves", where={"year": "2021"}).model_dump()


def test_an_empty_result_tells_nothing_of_others_documents(filled):
    filled.set_facts("a21.md", {"collection": "secret", "organisation": "Falcon", "aliases": "Pump Co", "deal": "x"})
    filled.set_facts("pump.md", {"organisation": "Pump Co"})
    outsider = filled.restricted_to(["default"])
    asked = [{"organisation": "Falcon"}, {"year": "1999"}, {"collection": "other"}, {"name": "b"}, {"aliases": "b"}]
    notes = [outsider.list_documents(where=where).note.partition(". ")[2] for where in asked]
    assert [word for word in ("Falcon", "2021", "secret", "a21") if word in " ".join(notes)] == []
    with pytest.raises(UsageError, match="No document has a fact 'deal'"):
        outsider.list_documents(where={"deal": "y"})


def test_the_command_line_shows_which_values_there_are(filled):
    assert "year are: 2021; 2023; 2024." in ibid("documents", "--where", "year<=2000", "--base", filled.folder)


def test_rest_and_mcp_say_which_values_there_are(filled, tmp_path):
    token, expected = filled.create_token("t"), filled.list_documents(where={"year": "..2000"}).note
    with serving(filled.folder, tmp_path / "log") as url:
        rest = httpx.get(f"{url}/v1/documents?where=year=..2000", headers={"Authorization": f"Bearer {token}"})
        mcp = call(over_http(url, token), "search_knowledge", {"query": "valves", "where": {"year": "..2000"}})
    assert rest.json()["note"] == mcp.structured_content["note"] == expected


def test_a_year_quarter_or_date_that_is_none_is_refused(filled, write):
    for key, value in [("year", "20x4"), ("year", "24"), ("quarter", "5"), ("date", "2024-02-30")]:
        with pytest.raises(UsageError, match=f"is not a {key}"):
            filled.set_facts("pump.md", {key: value})
        with pytest.raises(UsageError, match=f"is not a {key}"):
            filled.add(write("new.md", "New."), facts={key: value})
        with pytest.raises(UsageError, match=f"is not a {key}"):
            filled.list_documents(where={key: value})


def test_year_quarter_and_period_follow_each_other(filled):
    def after(name, **given):
        filled.set_facts(name, given)
        return tuple(facts_of(filled, name).get(key) for key in ("year", "quarter", "period"))

    assert after("q2.md", year="FY2022") == ("2022", "2", "FY2022 Q2")
    assert after("q2.md", quarter="Q3") == ("2022", "3", "FY2022 Q3")
    assert after("pump.md", year="2020") == ("2020", None, "FY2020")
    assert after("a21.md", period="FY2019 Q1") == ("2019", "1", "FY2019 Q1")
    assert after("a23.md", year="") == (None, None, None)
    assert after("note.md", date="2025年1月2日") == ("2025", None, None)
    assert facts_of(filled, "q2.md", "r1")["period"] == "FY2023 Q2"


def test_a_replaced_organisation_leaves_the_aliases(filled):
    filled.set_facts("q2.md", {"organisation": "Southwind Ltd"})
    assert facts_of(filled, "q2.md")["aliases"] == ["Southwind"]
    assert names(filled, {"organisation": ["示例电气", "600000"]}) == ["note.md"]


def test_another_spelling_of_an_organisation_keeps_its_ticker(filled):
    filled.set_facts("q2.md", {"organisation": "示例电气"})
    assert facts_of(filled, "q2.md")["ticker"] == "600000"


def test_a_bases_own_kinds_reach_its_documents_without_a_parse(filled, monkeypatch):
    monkeypatch.setattr("ibid.ingest.pipeline.run", lambda *_: pytest.fail("It was parsed again."))
    own = '[kinds.datasheet]\nnames = ["datasheet", "规格书"]\n[kinds."annual report"]\nasked_as = ["yearbook"]'
    (filled.folder / "kinds.toml").write_text(own, "utf-8")
    filled.build()
    assert names(filled, {"kind": "规格书"}) == ["pump.md"]
    assert names(filled, {"kind": "yearbook"}) == names(filled, {"kind": "10-K"}) == ["a21.md", "a23.md"]
    assert "kind" not in facts_of(filled, "pump.md", "r1")


def test_a_wrong_file_of_kinds_is_named(filled):
    (filled.folder / "kinds.toml").write_text("[kinds.memo]\nheadlines = ['(']")
    with pytest.raises(IbidError, match=r"kinds\.toml is wrong"):
        filled.build()


def test_a_newer_stage_reaches_old_documents_but_no_old_release_and_no_persons_fact(filled, monkeypatch):
    filled.set_facts("a21.md", {"year": "2020"})
    monkeypatch.setattr("ibid.ingest.pipeline.run", lambda *_: pytest.fail("It was parsed again."))
    monkeypatch.setattr("ibid.releases.config.MEANING_VERSION", MEANING_VERSION + 1)
    monkeypatch.setattr("ibid.meaning.interpreting.read_facts", lambda *_: {"kind": "better", "year": "1999"})
    filled.build()
    assert facts_of(filled, "a21.md") == {"kind": "better", "year": "2020", "period": "FY2020"}
    assert facts_of(filled, "a21.md", "r2")["kind"] == "annual report"


def test_a_moved_file_has_the_facts_of_its_new_name(quick, write):
    path = write("minutes_2020.md", "We met.")
    quick.sync(path.parent)
    path.rename(path.with_name("minutes_2021.md"))
    quick.sync(path.parent)
    assert facts_of(quick, "minutes_2021.md")["year"] == "2021"
