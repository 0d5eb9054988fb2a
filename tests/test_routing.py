"""The latest documents, and companies by their names in another script."""

import numpy as np
import pytest

from ibid import KnowledgeBase
from ibid.search.recency import recency

DOCUMENTS = {
    "a22": {"organisation": "Verona Corp.", "kind": "10-K", "year": "2022", "date": "2022-12-31"},
    "a23": {"organisation": "Verona Corp.", "kind": "10-K", "year": "2023", "date": "2023-12-31"},
    "q24": {"organisation": "Verona Corp.", "kind": "10-Q", "year": "2024", "quarter": "2", "date": "2024-06-30"},
    "notice": {"organisation": "Verona Corp.", "kind": "8-K", "date": "2024-09-01"},
    "b19": {"organisation": "Kestrel Ltd", "kind": "10-K", "year": "2019", "ticker": "KSRL"},
    "note1": {"organisation": "岚拓科技", "kind": "research", "date": "2025-02-01"},
    "note2": {"organisation": "岚拓科技", "kind": "research", "date": "2025-05-01"},
    "bank": {"organisation": "朗辰银行股份有限公司"},
    "minutes_2020": {},
    "minutes_2021": {},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("routing")
    with KnowledgeBase(folder / ".ibid", create=True, models=models) as base:
        for number, (name, facts) in enumerate(DOCUMENTS.items()):
            extra = "对手有红隼（Kestrel）。" * (name == "bank")
            (path := folder / f"{name}.md").write_text(f"Revenue was {number + 10}. 收入和目标价如上。{extra}", "utf-8")
            base.add(path, facts=facts)
        yield base


def preferred(base, question):
    reader = base.readers.at(None)
    weights = reader.view.router.route(question, reader.visible, reader.names_in(question).known).weights
    return sorted(entry.name[:-3] for entry, weight in zip(reader.view.entries, weights, strict=True) if weight == 1)


@pytest.mark.parametrize(
    ("question", "documents"),
    [
        ("Verona revenue", ["a22", "a23"]),
        ("Verona's latest revenue", ["q24"]),
        ("Verona revenue in the most recent fiscal year", ["a23"]),
        ("Verona's latest 10-K", ["a23"]),
        ("Verona's latest 8-K", ["notice"]),
        ("Verona's latest report for 2022", ["a22"]),
        ("When must Verona pay at the latest?", ["a22", "a23"]),
        ("岚拓科技最新的目标价", ["note2"]),
        ("岚拓科技目前的目标价", ["note2"]),
        ("岚拓科技 current target price", ["note2"]),
        ("How many people does Verona employ now?", ["q24"]),
        ("Verona's current ratio", ["a22", "a23"]),
        ("ksrl revenue", ["b19"]),
        ("latest annual report", ["a23", "b19"]),
        ("the latest minutes", ["minutes_2021"]),
    ],
)
def test_the_latest_is_each_organisations_newest_of_the_kind_asked_for(library, question, documents):
    assert preferred(library, question) == documents


def test_a_brokers_note_is_outdated_sooner_than_a_report():
    times, owners = np.array([2025.0, 2025.25] * 2), np.array([1, 1, 2, 2])
    old_note, _, old_report, _ = recency(np.ones(4), times, owners, opinions=owners == 1)
    assert old_note < 0.8 * old_report


@pytest.mark.parametrize(
    ("question", "document", "note"),
    [
        ("What is Lantuo's revenue?", "note", "Lantuo is taken to mean 岚拓科技."),
        ("Lang Chen Bank revenue", "bank", "Lang Chen Bank is taken to mean 朗辰银行股份有限公司."),
        ("红隼的收入", "b19", "红隼 is taken to mean Kestrel Ltd."),
        ("维罗纳2022年的收入", "a22", "维罗纳 is taken to mean Verona Corp."),
    ],
    ids=["pinyin", "with its trade", "printed beside the other", "by its sound"],
)
def test_a_name_in_another_script_finds_the_company_and_says_so(library, question, document, note):
    result = library.search(question, rerank=False)
    assert result.note == note
    assert result.hits[0].document.name.startswith(document)


def test_a_groups_bank_is_not_taken_for_its_insurer(library):
    result = library.search("Lang Chen Insurance revenue", rerank=False)
    assert result.not_in_base == ["Lang Chen Insurance"]
    assert result.note.endswith("under its Chinese name: ask with that.")
