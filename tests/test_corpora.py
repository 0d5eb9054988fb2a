"""Real documents. These skip without ../shared."""

import json
import re
import unicodedata

import pytest

from tests.support import body


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def comparable(text):
    return re.sub("[‐‑‒–—―−]", "-", "".join(unicodedata.normalize("NFKC", text).split()))


@pytest.mark.parametrize("folder", ["standards", "awkward"])
def test_each_expected_string_is_on_its_page(parse, corpora, folder):
    for case in lines(corpora / folder / "expect.jsonl"):
        if "refuse" not in case:
            document = parse(corpora / folder / case["file"], pages=(case["page"],))
            text = "".join(block.text for block in document.blocks)
            assert [s for s in case["strings"] if comparable(s) not in comparable(text)] == [], case["file"]
            assert not any(never in text for never in case.get("never", [])) and not document.holds


def test_tables_join_over_pages_and_their_neighbours_do_not(parse, corpora):
    for case in lines(corpora / "crosspage.jsonl"):
        pages = tuple(
            range(case["pages"][0] - 2, case["pages"][-1] + 3)
        )  # with enough around them to know the furniture
        tables = parse(corpora / "zh/documents" / case["document"], pages=pages).tables
        first, last = (
            {
                table.id
                for table in tables
                for row in table.rows
                if comparable(end["label"]) in comparable("".join(cell.text for cell in row))
                and (end["value"], end["page"]) in [(cell.text, cell.page) for cell in row]
            }
            for end in (case["first"], case["last"])
        )
        assert first and last and bool(first & last) == case["join"], case


def test_saved_output_of_mineru_3_is_fused_and_its_merged_tables_have_their_pages(parse, corpora):
    document = parse(corpora / "mineru/long/report_origin.pdf", pages=tuple(range(15, 25)))
    (sheet,) = [table for table in document.tables if table.label == "balance_sheet"]
    assert document.parser.engine.startswith("saved output") and not document.holds
    assert (sheet.pages, sheet.rows[2][0].page, sheet.rows[-1][0].page) == ([17, 18, 19], 17, 19)
    assert "48,029,335" in body(document)
