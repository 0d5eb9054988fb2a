"""A floor under the search's quality on real documents and questions. It skips without ../shared."""

import json

from ibid import KnowledgeBase

# Short ones, from the halves that were tuned on.
DOCUMENTS = {
    "general": ["2303.05039v2.pdf", "2401.18059v1.pdf"],
    "zh": [f"中芯国际_研报_{broker}.pdf" for broker in ("东方证券", "中原证券", "光大证券", "兴证国际")],
    "filings": ["FOOTLOCKER_2022_8K_dated-2022-05-20.pdf"],
}


def test_the_right_page_is_found_as_often_as_it_was(corpora, models, tmp_path):
    asked = [
        line
        for folder, names in DOCUMENTS.items()
        for line in (corpora / folder / "questions.jsonl").read_text("utf-8").splitlines()
        if json.loads(line)["document"] in names
    ]
    (tmp_path / "questions.jsonl").write_text("\n".join(asked), "utf-8")
    files = [corpora / folder / "documents" / name for folder, names in DOCUMENTS.items() for name in names]
    with KnowledgeBase(tmp_path / "base", create=True, models=models) as base:
        assert base.add(files).complete
        result = base.evaluate(tmp_path / "questions.jsonl")
    assert result.questions == 19
    assert result.hit_at_1 >= 0.6  # each floor leaves room for two questions
    assert result.hit_at_5 >= 0.84
