"""What the web app reads of a document: its overview, its text in parts, and the marks of a link."""

import re
import runpy
from pathlib import Path

import pytest

from ibid.errors import NotFoundError
from ibid.read.browsing import browse_documents, list_facets
from ibid.read.flow import get_flow
from ibid.read.marks import find_spot, get_marks
from ibid.read.overview import get_overview

ROOT = Path(__file__).parents[1]
REPORT = "example-pumps-2024.pdf"
SHEET = "Part,Stock\n" + "".join(f"P{row},{row * 7}\n" for row in range(2, 801))


def test_the_parts_of_a_text_have_every_row_once_and_each_has_the_header(quick, write):
    quick.add(write("parts.csv", SHEET))
    count = get_flow(quick.readers, "parts.csv").parts
    parts = [get_flow(quick.readers, "parts.csv", part=part).blocks[0].table.rows for part in range(count)]
    assert count > 1
    assert {rows[0].number for rows in parts} == {1}
    assert [row.number for rows in parts for row in rows[1:]] == list(range(2, 801))
    for number in (2, parts[0][-1].number, parts[1][1].number, 800):
        found = get_flow(quick.readers, "parts.csv", block="t1", row=number)
        assert number in [row.number for row in found.blocks[0].table.rows]
    with pytest.raises(NotFoundError):
        get_flow(quick.readers, "parts.csv", part=count)


def test_a_hit_s_marks_are_the_boxes_of_its_highlights(sample_base):
    hits = [hit for question in ("capex in 2024", "foundries", "营收") for hit in sample_base.search(question).hits]
    highlighted = [(hit, highlight) for hit in hits for highlight in hit.highlights]
    assert {bool(highlight.row) for _, highlight in highlighted} == {True, False}
    for hit, highlight in highlighted:
        mark = f"r{highlight.row}" if highlight.row else str(hit.text.index(highlight.text))
        marks = get_marks(sample_base.readers, hit.id, mark=mark)
        assert marks.places == highlight.boxes
        assert marks.url == f"{hit.url}?mark={mark}"


def test_a_sentence_that_is_repeated_is_marked_where_its_hit_has_it(quick, write):
    filler = "".join(f"Step {number} is done by hand, with care and without haste.\n\n" for number in range(60))
    quick.add(write("steps.md", f"Wear gloves.\n\n{filler}Wear gloves.\n\nThen oil the Heron bearing."))
    hit = quick.search("Heron bearing").hits[0]
    (words,) = get_marks(quick.readers, hit.id, mark=str(hit.text.index("Wear gloves."))).words
    assert words.block == quick.document("steps.md").blocks[-2].id


def test_a_point_on_a_page_leads_to_the_url_of_its_cell(sample_base):
    match = sample_base.verify_quote(REPORT, quote="(987)").matches[0]
    x0, y0, x1, y1 = match.cell.bbox
    spot = find_spot(sample_base.readers, REPORT, match.page, (x0 + x1) / 2, (y0 + y1) / 2)
    assert match.url.endswith(get_overview(sample_base.readers, REPORT).spot_id.format(spot))
    assert find_spot(sample_base.readers, REPORT, match.page, 0.5, 0.8) is None


def test_an_overview_says_what_has_become_of_its_version(quick, write):
    def standing():
        return get_overview(quick.readers, "a.csv", release="r1").standing

    quick.add([write("a.csv", "Part,Stock\nSeal,7\n"), write("b.txt", "Other.")])
    cell = get_overview(quick.readers, "a.csv").spot_id.format("t1r2c2")
    assert standing() == "present"
    quick.correct("a.csv", "t1", "8", row=2, column=2, reason="counted")
    assert standing() == "corrected"
    assert get_marks(quick.readers, cell).table.rows[-1].cells[1].text == "8"
    quick.add(write("a.csv", "Part,Stock\nSeal,9\n"))
    assert standing() == "replaced"
    assert get_marks(quick.readers, cell).table.rows[-1].cells[1].text == "8"
    quick.remove("a.csv")
    assert standing() == "removed"


def test_browsing_tells_nothing_of_other_collections(quick, write):
    quick.add(write("pump-2023.md", "Pumps."), collections=["ops"], facts={"publisher": "Works"})
    quick.add(write("merger-2024.txt", "Falcon."), collections=["board"], facts={"publisher": "Counsel"})
    ops = quick.restricted_to(["ops"]).readers
    assert list_facets(quick.readers).values["publisher"] == ["Counsel", "Works"]
    assert not re.search("(?i)counsel|board|2024|text", list_facets(ops).model_dump_json())
    assert browse_documents(quick.readers, words="COUNSEL merger").total == 1
    assert browse_documents(ops, words="counsel").total == 0


def test_the_server_still_writes_each_sentence_that_the_web_app_translates():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "ibid").rglob("*.py"))
    table = (ROOT / "web/src/shared/sentences.ts").read_text("utf-8")
    sentences = re.findall(r'\[\s*"(.+?)",\s*"', table)
    assert len(sentences) > 100
    words = [part.strip(" .,“”()") for sentence in sentences for part in sentence.split("{}")]
    assert [part for part in words if part not in source] == []


@pytest.mark.parametrize("version", ["18.20.4", "20.18.0", "20.19.0", "21.7.0", "22.11.0", "24.1.0"])
def test_the_build_uses_the_machine_s_node_only_if_it_is_new_enough(tmp_path, monkeypatch, version):
    has_usable_node = runpy.run_path(str(ROOT / "web/bundle.py"))["has_usable_node"]
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not has_usable_node()
    for program in ("node", "npm"):
        (tmp_path / program).write_text(f"#!/bin/sh\necho v{version}\n")
        (tmp_path / program).chmod(0o755)
    assert has_usable_node() == (version in ("20.19.0", "24.1.0"))
