import json
from typing import get_args

import pytest

from ibid import KnowledgeBase
from ibid.errors import BadFileError, NotFoundError, UsageError
from ibid.index.indexer import index_vectors
from ibid.store.vectors import Scan
from tests.support import words_in


def report(company, year, sales):
    return (
        f"# {company} {year} Annual Report\n\n## Results\n\nNet sales were ${sales} million, helped by orders "
        "from water utilities.\n\n"
        f"## People\n\nWe employ {sales + 7} people.\n\n## Legal notice\n\nForward-looking statements involve "
        "uncertainty and may prove wrong.\n"
    )


def standard(year, volts):
    return (
        f"# GB/T 99999-{year}\n\n国家标准\n\n## 5.1 耐压\n\n绕组应能承受{volts} kV的工频电压。\n\n## 5.2 标志\n\n"
        f"铭牌应标明代号SGD_X{year}。\n"
    )


@pytest.fixture(scope="module")
def library(tmp_path_factory, models):
    """Files whose names say nothing."""
    folder = tmp_path_factory.mktemp("library")
    contents = [
        report("Northwind Valves, Inc.", 2023, 410),
        report("Northwind Valves, Inc.", 2024, 455),
        report("Southbank Motors Ltd.", 2024, 920),
        standard(2010, 2),
        standard(2020, 3),
        "# 食堂菜单\n\n周一供应红烧茄子和米饭。\n",
    ]
    for number, content in enumerate(contents, 1):
        (folder / f"{number:03}.md").write_text(content)
    with KnowledgeBase(folder / ".ibid", create=True, models=models) as base:
        base.add(folder)
        yield base


def names(result, count=None):
    return [hit.document.name for hit in result.hits[:count]]


@pytest.mark.parametrize(
    ("question", "page", "words"),
    [
        ("示例电气2024年的营收是多少？", 2, "8,642,975,310.27"),
        ("示例電氣打算怎麼分紅", 3, "3.20"),
        ("8642975310.27", 2, "8,642,975,310.27"),
        ("What was Example Pumps' capex in FY2024?", 4, "(1,146)"),
        ("Q/SLDQ 001 第5.2.2条", 2, "1000"),
        ("ｇｂ／ｔ２０８４０．２", 2, "20840.2"),
        ("示例电气的资产总计", 5, "资产总计"),
    ],
)
def test_the_first_hit_has_the_answer_inside_its_box(sample_base, samples, question, page, words):
    hit = sample_base.search(question).hits[0]
    path = next(path for path in samples.values() if path.name == hit.document.name)
    assert hit.page == page and words in hit.text and hit.origin == "native"
    assert any(words in words_in(path, place.page, place.bbox) for place in hit.boxes)


def test_a_late_row_is_highlighted_on_its_own_page(sample_base, samples):
    best = sample_base.search("示例电气的商誉").hits[0].highlights[0]
    assert best.boxes[0].page == 5 and words_in(samples["zh"], 5, best.boxes[0].bbox).split()[0] == "商誉"


def test_explain_shows_each_stages_rank(sample_base):
    explained = sample_base.search("cash flow statement capex", explain=True).hits[0].explain
    assert (explained.bm25, explained.label, explained.fused) == (1, 1, 1) and explained.dense and explained.reranker


def test_scores_fall_and_a_question_without_an_answer_gets_low_ones(sample_base):
    answered = [hit.score for hit in sample_base.search("Which foundries supply the castings?").hits]
    assert answered == sorted(answered, reverse=True) and 0.5 < answered[0] <= 1 and answered[-1] < 0.2
    for question in ("How long do penguins sleep?", "红烧肉应该炖多久"):
        assert sample_base.search(question).hits[0].score < 0.2


def test_the_vectors_find_what_shares_no_word(sample_base):
    hit = sample_base.search("铸件供应商罢工会延误交货", documents=["example-pumps-2024.pdf"], explain=True).hits[0]
    assert "foundries" in hit.text and hit.explain.bm25 is None


@pytest.mark.parametrize("exact_up_to", [0, 10**6], ids=["hnsw", "exact"])
def test_a_filter_returns_k_hits_whenever_k_match(sample_base, monkeypatch, exact_up_to):
    monkeypatch.setattr("ibid.search.view.MAX_EXACT", exact_up_to)
    assert names(sample_base.search("营业收入", k=8, where={"kind": "Standard"})) == ["Q-SLDQ-001-2024.pdf"] * 8
    assert names(sample_base.search("zzz", k=200, documents=["example-pumps-2024"])) == ["example-pumps-2024.pdf"] * 5
    assert sample_base.search("营业收入", where={"year": "1999"}).hits == []


def test_hnsw_finds_what_the_exact_scan_finds(sample_base, monkeypatch):
    view = sample_base.readers.at(None).view
    monkeypatch.setattr("ibid.store.vectors.INDEXED_FROM", 0)
    index_vectors(sample_base.parts.database, view.release.config)
    query = sample_base.parts.models.embedder(view.release.config.profile.embedder).embed(["现金流"], queries=True)[0]
    found = [sorted(view.vectors.nearest(query, view.chunk_sets[:2], 5, scan)) for scan in get_args(Scan)]
    assert found[0] == found[1] == found[2] and len(found[0]) == 5


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"query": "  "}, UsageError),
        ({"k": 0}, UsageError),
        ({"where": {"colour": "red"}}, UsageError),
        ({"documents": ["no.pdf"]}, NotFoundError),
        ({"release": "r9"}, NotFoundError),
    ],
)
def test_a_wrong_search_is_an_error_and_not_an_empty_result(sample_base, options, error):
    with pytest.raises(error):
        sample_base.search(**{"query": "sales"} | options)


@pytest.mark.parametrize("query", ["'; DROP TABLE chunks; --", "?", "a\0b", "%s {0} \\", "的", "长" * 2000])
def test_any_text_is_a_query(sample_base, query):
    assert len(sample_base.search(query, k=2).hits) == 2


def test_routing_favours_the_company_and_year_that_are_named(library):
    assert names(library.search("Northwind Valves net sales in FY2023"), 1) == ["001.md"]
    assert names(library.search("Northwind Valves net sales in FY2024"), 1) == ["002.md"]
    assert names(library.search("southbank motors net sales"), 1) == ["003.md"]


def test_a_wrong_guess_does_not_hide_the_answer(library):
    assert "006.md" in names(library.search("Southbank Motors 红烧茄子"), 3)


def test_a_comparison_gets_hits_from_both_sides(library):
    assert {"002.md", "003.md"} <= set(
        names(library.search("Net sales of Northwind Valves and Southbank Motors in 2024"), 4)
    )
    assert {"001.md", "002.md"} <= set(names(library.search("Northwind Valves employees, 2023 against 2024"), 4))


def test_per_document_names_those_without_a_hit(library):
    result = library.search("net sales", per_document=1)
    assert sorted(names(result)) == ["001.md", "002.md", "003.md"] and all(
        "Net sales" in hit.text for hit in result.hits
    )
    assert sorted(document.name for document in result.without_hits) == ["004.md", "005.md", "006.md"]


def test_the_newer_edition_comes_first_unless_a_year_is_named(library):
    newest, named = (library.search(f"GB/T 99999{year} 绕组耐压").hits[0] for year in ("", "-2010"))
    assert (newest.document.name, newest.superseded_by) == ("005.md", None)
    assert (named.document.name, named.superseded_by) == ("004.md", "GB/T 99999-2020")


def test_an_exact_identifier_comes_first_even_in_the_older_edition(library):
    assert "SGD_X2010" in library.search("sgd_x2010").hits[0].text


def test_duplicates_give_way_to_other_hits(library):
    assert sum("Forward-looking" in hit.text for hit in library.search("forward-looking statements", k=5).hits) == 1


def test_facts_that_are_set_route_and_filter(base, write):
    base.add(
        write("a.md", "# Notes\n\nOutput rose to 40 tonnes."), facts={"organisation": "Quarry One", "Desk": "metals"}
    )
    base.add(write("b.md", "# Notes\n\nOutput rose to 90 tonnes."))
    base.set_facts("b.md", {"aliases": ["Deepmine"]})
    assert names(base.search("Deepmine output"), 1) == ["b.md"] and names(base.search("Quarry One output"), 1) == [
        "a.md"
    ]
    assert names(base.search("output", where={"desk": "METALS"})) == ["a.md"]


def test_a_bases_own_glossary_and_labels_apply_from_the_next_build(base, write):
    base.add(write("a.md", "# Upkeep\n\nGrease the impeller monthly.\n\n# Paint\n\nThe casing is blue.\n"))
    (base.folder / "labels.toml").write_text('[labels.care]\ntitles = ["upkeep"]\nasked_as = ["servicing"]')
    (base.folder / "glossary.toml").write_text('[[terms]]\nasked = ["zork"]\nprinted = ["casing"]')
    assert base.status().notes and base.search("zork", explain=True).hits[0].explain.bm25 is None
    assert base.build().embedded == 0
    assert [hit.section for hit in base.search("zork", explain=True).hits if hit.explain.bm25] == [["Paint"]]
    assert base.search("servicing", explain=True).hits[0].explain.label == 1
    assert base.search("zork", explain=True, release="r1").hits[0].explain.bm25 is None


def test_eval_counts_pages_and_lists_misses(sample_base, write):
    asked = [
        {"question": "Example Pumps capex", "document": "example-pumps-2024.pdf", "pages": [4]},
        {"question": "绝缘电阻", "document": "Q-SLDQ-001-2024.pdf"},
        {"question": "Example Pumps capex", "document": "absent.pdf", "pages": [1]},
    ]
    text = "\r\n\r\n".join(json.dumps(item, ensure_ascii=False) for item in asked)
    result = sample_base.evaluate(write("q.jsonl", text.encode("utf-8-sig"))).model_dump()
    assert (result["questions"], result["hit@1"], result["mrr"], result["unknown_documents"]) == (
        3,
        0.6667,
        0.6667,
        ["absent.pdf"],
    )
    assert set(result["stages"]) == {"bm25", "dense", "fused", "reranker"} and len(result["misses"]) == 1
    with pytest.raises(BadFileError, match=r"q\.jsonl, line 2: document"):
        sample_base.evaluate(write("q.jsonl", json.dumps(asked[0]) + '\n{"question": "x"}'))


def test_a_line_item_is_found_by_its_name_in_the_other_language(sample_base):
    hit = sample_base.search("Example Pumps 资本开支", explain=True).hits[0]
    assert "(1,146)" in hit.text
    assert hit.explain.bm25 == 1
