"""A release keeps the meaning that it was made with, and the next one gets today's without a parse."""

import io
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from ibid.errors import IbidError, NotFoundError, StoreError
from ibid.meaning.interpreting import MEANING_VERSION
from ibid.meaning.tables.amounts import Counted
from ibid.text.export import records, to_csv, to_xlsx
from tests.support import Pdf

REPORT = "# Tonnage dues\n\n(in thousands)\n\n| Item | 2024 |\n|---|---|\n| Dues | $1,250 |\n| Berths | 12 |\n"


@pytest.fixture
def ports(quick, write):
    quick.add([write("ports.md", REPORT)])
    return quick


@pytest.fixture
def no_parsing(ports, monkeypatch):
    monkeypatch.setattr("ibid.ingest.pipeline.run", lambda *_: pytest.fail("It was parsed again."))


def cell(base, row=1, release=None):
    return base.get_table("ports.md", "t1", format="cells", release=release).cells[row][1]


def test_correcting_the_unit_changes_the_amounts_of_the_new_release_only(ports, no_parsing):
    line = next(block for block in ports.document("ports.md").blocks if block.text == "(in thousands)")
    ports.correct("ports.md", line.id, "(in millions)", reason="a misprint")
    assert (cell(ports, release="r1").amount, cell(ports).amount) == (1_250_000, 1_250_000_000)


def test_a_base_s_own_labels_and_unit_words_reach_its_documents(ports, no_parsing):
    (ports.folder / "labels.toml").write_text("[labels.dues]\ntitles = ['tonnage dues']\n")
    (ports.folder / "units.toml").write_text("[kinds]\ncount = ['^berths$']\n")
    assert "`ibid release build`" in ports.status().notes[0]
    ports.build()
    assert [ports.list_tables("ports.md", release=name).tables[0].label for name in ("r1", "r2")] == [None, "dues"]
    assert [cell(ports, 2, name).currency for name in ("r1", "r2")] == ["USD", None]
    assert ports.status().notes == []


def test_a_base_s_own_spelling_of_a_unit_is_read(quick, write):
    (quick.folder / "units.toml").write_text('[spellings]\nkpln = "thousand PLN"\n')
    quick.add([write("ports.md", REPORT.replace("in thousands", "kPLN").replace("$", ""))])
    assert (cell(quick).amount, cell(quick).currency) == (1_250_000, "PLN")


def test_a_wrong_file_of_unit_words_is_named(ports):
    (ports.folder / "units.toml").write_text("[kinds]\ncount = ['(']\n")
    with pytest.raises(IbidError, match=r"units\.toml is wrong.*not a regular expression"):
        ports.build()


def test_a_newer_stage_leaves_a_release_alone_and_status_says_what_to_run(ports, no_parsing, monkeypatch):
    for module in ("releases.config", "releases.verifying", "base.status"):
        monkeypatch.setattr(f"ibid.{module}.MEANING_VERSION", MEANING_VERSION + 1)
    monkeypatch.setattr("ibid.meaning.tables.amounts._scaled", lambda *_: Counted())
    assert "`ibid release build` works them out again" in ports.status().notes[0]
    ports.build()
    assert (cell(ports, release="r1").amount, cell(ports, release="r2").amount) == (1_250_000, None)
    assert [ports.verify(name).ok for name in ("r1", "r2")] == [True, True]


def test_documents_from_before_the_layer_get_their_meaning_from_a_build(quick):
    quick.restore(Path(__file__).with_name("stored") / "backup-format-1-schema-4.zip")
    before = quick.status().release
    assert any("works them out again" in note for note in quick.status().notes)
    quick.build()
    assert [quick.document("plain.txt", release=name).calendar is None for name in (before, None)] == [True, False]
    assert quick.verify().ok


def test_a_bundle_and_a_backup_carry_the_meaning(ports, open_base, tmp_path):
    ports.export_release("r1", tmp_path / "r1.zip")
    ports.backup(tmp_path / "all.zip")
    (server := open_base("server")).import_release(tmp_path / "r1.zip")
    (restored := open_base("restored")).restore(tmp_path / "all.zip")
    assert [cell(base).amount for base in (server, restored)] == [1_250_000, 1_250_000]


def test_a_damaged_meaning_is_refused_and_found_by_verify(ports):
    with ports.parts.database.connection() as connection:
        connection.execute("UPDATE chunk_sets SET meaning = 'x'")
    with pytest.raises(StoreError, match="meaning is missing or damaged"):
        cell(ports)
    assert "its meaning" in ports.verify().problems[0]


def test_a_cell_s_url_shows_it_marked_on_its_page(quick, write):
    quick.add([write("a.pdf", Pdf().grid(100, ["Item|2024", "Dues|1,250", "Rents|310"]).bytes())], parser="native")
    dues = quick.get_table("a.pdf", "t1", format="cells").cells[1][1]
    assert [place.bbox for place in quick.get_hit(dues.url).boxes] == [dues.bbox]
    marked, plain = quick.get_hit_page(dues.url), quick.get_page_image("a.pdf", 1)
    assert Image.open(io.BytesIO(marked)).tobytes() != Image.open(io.BytesIO(plain)).tobytes()


def test_without_pages_a_cell_s_url_gives_its_place_and_words(ports):
    shown = ports.get_hit_page(cell(ports).url)
    assert ("ports.md, line 7" in shown, "| Dues | $1,250 |" in shown) == (True, True)


def test_a_cell_s_url_is_only_for_its_document_s_readers(ports):
    with pytest.raises(NotFoundError):
        ports.restricted_to(["others"]).get_hit(cell(ports).url)


def test_the_url_of_a_cell_that_is_not_there_finds_nothing(ports):
    with pytest.raises(NotFoundError):
        ports.get_hit(cell(ports).url.replace("t1r2", "t1r9"))


def test_exports_follow_the_document_s_decimal_mark_and_keep_a_cell_s_own_words(parse, write):
    rows = ["Hafen | Umsatz", "---|---", "Nord | 384.000", "Süd | 1.216.000,5", "Ost | 3 Mio. €"]
    text = "Umsatz der Häfen\n\n" + "".join(f"| {row} |\n" for row in rows)
    (table,) = parse(write("a.md", text)).tables
    assert [record["Umsatz"] for record in records(table)] == [384000, 1216000.5, "3 Mio. €"]
    assert to_csv(table).split("\n")[1:3] == ["Nord,384000", "Süd,1216000.5"]


def test_a_workbook_lists_what_each_number_means(ports):
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(ports.document("ports.md").tables[0], "ports.md")))["numbers"]
    assert [c.value for c in sheet[2]][:8] == ["Dues", "2024", "$1,250", 1_250_000, "USD", "FY2024", "2024-12-31", 12]
