"""Originals and tables as files, and urls over HTTP."""

import csv
import io
from urllib.parse import unquote

import httpx
import openpyxl
import pytest

from ibid import KnowledgeBase
from ibid.errors import UsageError
from ibid.text import workbook
from tests.support import InProcess, ibid, serving

NAME = '港口 "a;b".html'
PAGE = """<script>alert(1)</script><p>Harbour dues.</p><table><tr><th>Item</th><th>2024</th></tr>
<tr><td>=1+1</td><td>1,250</td></tr><tr><td>&lt;r&gt;a &amp; b&lt;/r&gt;</td><td>3.5%</td></tr></table>"""


@pytest.fixture(scope="module")
def harbour(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("harbour")
    (folder / NAME).write_text(PAGE, "utf-8")
    with KnowledgeBase(folder / "base", create=True, models=models, workers=InProcess) as base:
        assert base.add(folder / NAME).complete
        yield base


@pytest.fixture(scope="module")
def http(harbour):
    document, token = harbour.list_documents().documents[0].id, harbour.create_token("reader")
    with (
        serving(harbour.folder, harbour.folder.parent / "log") as url,
        httpx.Client(base_url=f"{url}/v1/documents/{document}", headers={"Authorization": f"Bearer {token}"}) as client,
    ):
        yield client


def cell_url(http):
    return http.get("tables/t1?format=cells").json()["cells"][1][1]["url"]


def test_the_original_is_an_attachment_that_no_browser_runs(http):
    response = http.get("file")
    assert response.content == PAGE.encode()
    assert response.headers["content-type"] == "application/octet-stream"
    kind, plain, whole = response.headers["content-disposition"].split("; ")
    assert (kind, plain) == ("attachment", 'filename="__ _a_b_.html"')
    assert unquote(whole) == f"filename*=UTF-8''{NAME}"


def test_files_and_urls_are_only_for_the_document_s_readers(http, harbour):
    other = {"Authorization": f"Bearer {harbour.create_token('other', collections=['other'])}"}
    statuses = [http.get(path, headers=other).status_code for path in ("file", "tables/t1/file", cell_url(http))]
    assert statuses == [404] * 3


def test_the_command_saves_the_original(harbour, tmp_path):
    ibid("original", NAME, "-o", tmp_path / "copy.html", "--base", harbour.folder)
    assert (tmp_path / "copy.html").read_text("utf-8") == PAGE


def test_a_workbook_s_numbers_link_to_their_cells_and_its_text_stays_text(http):
    sheet = openpyxl.load_workbook(io.BytesIO(http.get("tables/t1/file").content)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [("=1+1", "s"), ("<r>a & b</r>", "s")]
    assert [cell.value for cell in sheet["B"][1:]] == [1250, 0.035]
    assert "| 3.5% |" in http.get(sheet["B3"].hyperlink.target).text


def test_csv_has_urls_if_they_are_asked_for(http):
    def rows(query):
        return list(csv.reader(io.StringIO(http.get(f"tables/t1/file?{query}").content.decode("utf-8-sig"))))[:2]

    assert rows("format=csv") == [["Item", "2024"], ["'=1+1", "1250"]]
    assert rows("format=csv&links=true") == [["Item", "2024", "2024 url"], ["'=1+1", "1250", cell_url(http)]]


def test_a_url_that_names_a_release_shows_the_same(http):
    root, _, link = cell_url(http).partition("/at/")
    assert "1,250" in http.get(f"{root}/v1/releases/r1/hits/{link.rpartition('-')[0]}/page").text


def test_a_spreadsheet_that_tries_a_link_is_not_refused_and_learns_nothing(http):
    url, office = cell_url(http), {"User-Agent": "Mozilla/4.0 (compatible; ms-office; MSOffice 16)"}
    assert httpx.get(url, headers=office).raise_for_status().text == httpx.get(url + "x", headers=office).text
    assert httpx.get(str(http.base_url) + "file", headers=office).status_code == 401


def test_links_past_a_sheet_s_limit_are_counted(harbour, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_LINKS", 1)
    book = openpyxl.load_workbook(io.BytesIO(harbour.export_table(NAME, "t1").read()))
    assert [bool(cell.hyperlink) for cell in book["t1"]["B"][1:]] == [True, False]
    assert "no link for 1 " in book["source"]["B"][-1].value


def test_what_a_sheet_cannot_hold_is_marked_or_refused():
    with workbook.Workbook() as book:
        (sheet := book.sheet("a")).write(0, 0, "x" * 40_000)
        with pytest.raises(UsageError, match="Ask for CSV"):
            sheet.write(0, workbook.MAX_COLUMNS, 1)
    assert openpyxl.load_workbook(io.BytesIO(book.content)).active["A1"].value.endswith(workbook.CUT)
