"""Which documents are one organisation's, and where a text names it."""

import random

import pytest

from ibid.meaning.facts.organisations import Organisations

FACTS = {
    "a1": {"organisation": "Art Valve Works, Inc.", "aliases": ["Art", "AVW"], "ticker": "COST"},
    "a2": {"organisation": "ART VALVE WORKS INC"},
    "a3": {"aliases": ["AVW"]},
    "b1": {
        "organisation": "上海示例电气设备股份有限公司",
        "aliases": ["示例电气", "Sample Electric"],
        "ticker": "600000",
    },
    "b2": {"organisation": "示例电气", "ticker": "600000"},
    "b3": {"organisation": "SEEC Ltd.", "ticker": "600000"},
    "c1": {"organisation": "Delta Air", "aliases": ["Delta"]},
    "c2": {"organisation": "Delta Apparel", "aliases": ["Delta"]},
    "d1": {"organisation": "7K Company"},
    "e1": {"organisation": "Léger & Sons Ltd", "ticker": "2020"},
    "f1": {"organisation": "Inter Corporation"},
    "none": {"kind": "standard"},
}
KNOWN = Organisations(FACTS)


def named(text):
    return [(text[one.start : one.stop], sorted(one.documents)) for one in KNOWN.named_in(text)]


def test_documents_are_grouped_under_the_fullest_name():
    assert {one.name: sorted(one.documents) for one in KNOWN.all} == {
        "Art Valve Works, Inc.": ["a1", "a2", "a3"],
        "上海示例电气设备股份有限公司": ["b1", "b2", "b3"],
        "Delta Air": ["c1"],
        "Delta Apparel": ["c2"],
        "7K Company": ["d1"],
        "Léger & Sons Ltd": ["e1"],
        "Inter Corporation": ["f1"],
    }


def test_the_groups_do_not_depend_on_the_documents_order():
    draw = random.Random(1)
    for _ in range(20):
        assert Organisations(dict(draw.sample(list(FACTS.items()), len(FACTS)))).all == KNOWN.all


def test_a_name_that_two_share_joins_neither_to_the_other():
    assert len(Organisations(FACTS | {"c3": {"organisation": "Delta"}}).all) == len(KNOWN.all) + 1


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("art valve works", ["a1"]),
        ("The Art Valve Works Company", ["a1"]),
        ("cost", ["a1"]),
        ("示例電氣", ["b1"]),
        ("上海示例", ["b1"]),
        ("600000.SH", ["b1"]),
        ("Sample Electric Co., Ltd.", ["b1"]),
        ("Delta", ["c1", "c2"]),
        ("Leger and Sons", ["e1"]),
        ("Valve", []),
        ("", []),
    ],
)
def test_any_name_finds_its_organisation(name, documents):
    assert [min(one.documents) for one in KNOWN.called(name)] == documents


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Inter internal interest", ["Inter"]),
        ("  ﬁrst,  Ｉｎｔｅｒ's and Delta Air Inc. rose", ["Ｉｎｔｅｒ", "Delta Air Inc"]),
        ("the art of cost control", []),
        ("COST and Art", ["COST", "Art"]),
        ("7K earned $7K, or 1.7K", ["7K"]),
        ("LegerandSons, leger and sons in 2020 (2020.HK)", ["leger and sons", "2020"]),
        ("示例電氣（600000）赚了600000元，即600,000", ["示例電氣", "600000"]),
        ("上海示例电气设备股份有限公司的", ["上海示例电气设备股份有限公司"]),
        ("in ter", []),
    ],
)
def test_spans_are_those_of_the_text_as_given(text, names):
    assert [words for words, _ in named(text)] == names


def test_a_shared_name_has_the_documents_of_both():
    assert named("Delta and Delta Apparel") == [("Delta", ["c1", "c2"]), ("Delta Apparel", ["c2"])]


def test_a_name_is_not_cut_out_of_other_words(quick, write):
    quick.add(write("a.md", "# Notes\n\nWe keep notes."), facts={"organisation": "Inter Corporation"})
    reader = quick.readers.at(None)
    question = "Inter internal controls"
    route = reader.view.router.route(question, reader.visible, reader.organisations.named_in(question))
    assert route.topic == "internal controls"
