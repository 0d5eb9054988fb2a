import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from ibid.document import Parser
from ibid.errors import BadFileError, ModelError
from ibid.ingest import assemble
from ibid.ingest.drafts import Region
from ibid.ingest.pages import Source
from ibid.ingest.parsers import Plan
from ibid.ingest.parsers.choose import Native
from ibid.ingest.parsers.docling import Docling
from ibid.ingest.parsers.mineru import LocalMinerU
from ibid.ingest.pipeline import Job, run
from ibid.settings import Settings, silently
from tests.support import InProcess, Pdf, answers, body, free_port, texts, wait_until


@pytest.fixture(autouse=True)
def no_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("mineru.model.download.ModelRepo.local_dir", lambda self: tmp_path / "no weights")


@dataclass(frozen=True)
class Scripted:
    identity: Parser
    answer: list | None
    sees_scans = True

    def regions(self, pdf, pages):
        if self.answer is None:
            raise BadFileError("the parser crashed.")
        return [self.answer for _ in pages]


def run_plan(stores, pdf, plan):
    return run(Job(Source(stores[0].put(pdf), "pdf", *stores), plan), InProcess(), silently, 100)


def test_a_tier_that_is_not_installed_is_an_error_that_says_how_to_get_it(parse, samples):
    with pytest.raises(ModelError, match="mineru-models-download --tier standard"):
        parse(samples["en"], tier="advanced")


def test_a_fallback_happens_only_in_a_chain_and_is_recorded(parse, samples, stores):
    failing = Scripted(Parser(name="mineru", version="0"), None)
    with pytest.raises(BadFileError, match="crashed"):
        run_plan(stores, samples["en"].read_bytes(), Plan(None, (failing,)))
    recorded = run_plan(stores, samples["en"].read_bytes(), Plan(None, (failing, Native()))).parser
    assert (recorded.name, recorded.note) == ("native", "mineru: the parser crashed.")
    assert "not installed" in parse(samples["en"], parser="mineru,native", tier="basic").parser.note


def test_auto_sends_only_the_pages_that_fail_a_check_to_the_better_tier(stores):
    pdf = Pdf().prose(100).page()
    for y, text in ((200, "1,100          2,200"), (300, "3,300          4,400")):
        pdf.text(100 + y, y, text)
    unsolved = [Region(kind="table", bbox=(0.4, 0.2, 0.95, 0.4), markup="<table></table>")]
    first = Scripted(Parser(name="mineru", version="0", tier="flash"), unsolved)
    better = Scripted(Parser(name="mineru", version="0", tier="standard"), [])
    document = run_plan(stores, pdf.bytes(), Plan(None, (first,), better))
    assert [page.parser and page.parser.tier for page in document.pages] == [None, "standard"]
    assert document.parser.tier == "flash+standard" and not document.findings


def test_a_parsers_table_of_words_is_filled_with_the_pages_own_words(stores):
    pdf = Pdf().rows(200, ["Part|Material", "Casing|Iron", "Shaft|Steel"], rights=(300,)).bytes()
    rows = (("Part", "Material"), ("casing", "Iron"), ("Shaft", "{}"))
    html = "<table>" + "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in rows) + "</table>"

    def parsed(word):
        parser = Scripted(
            Parser(name="mineru", version=word),
            [Region(kind="table", bbox=(0.05, 0.2, 0.6, 0.3), markup=html.format(word))],
        )
        return run_plan(stores, pdf, Plan(None, (parser,)))

    assert texts(parsed("Steel").tables[0]) == ["Part|Material", "Casing|Iron", "Shaft|Steel"]
    assert "Steel" in body(parsed("Brass")) and "Brass" not in body(parsed("Brass"))


def test_a_real_mineru_server_gives_the_same_tables_as_a_local_run(parse, samples, tmp_path):
    port = free_port()
    command = [
        Path(sys.executable).with_name("mineru-api"),
        "--tier",
        "flash",
        "--port",
        str(port),
        "--api-key",
        "key",
        "--upload-dir",
        tmp_path,
    ]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(
            command,
            stdout=log,
            stderr=log,
            env=os.environ | {"MINERU_MODEL_SOURCE": "local", "MINERU_HOME": str(tmp_path)},
        )
    try:
        wait_until(lambda: server.poll() is not None or answers(f"http://127.0.0.1:{port}/v1/health"))
        settings = Settings(mineru_url=f"http://127.0.0.1:{port}", mineru_key="key")
        remote = parse(samples["zh"], settings=settings)
        with pytest.raises(ModelError, match="offers flash, but not standard"):
            parse(samples["zh"], tier="standard", settings=settings)
    finally:
        server.terminate()
        server.wait(30)
    assert (remote.parser.engine, remote.parser.tier) == ("server", "flash")
    assert list(map(texts, remote.tables)) == list(map(texts, parse(samples["zh"]).tables))


@pytest.mark.parametrize("form", ["content_list.json", "content_list_v2.json"])
def test_saved_output_of_mineru_4_lays_out_the_pdf_beside_it(parse, write, samples, form):
    from mineru.parser import parse as mineru_parse
    from mineru.render import render_content_list, render_content_list_v2

    middle = mineru_parse(samples["zh"], tier="flash", ocr_mode="txt").middle_json
    saved = (render_content_list_v2 if "v2" in form else render_content_list)(middle)
    write(f"report_{form}", json.dumps(saved).replace("8,642,975", "9,999,999"))
    document = parse(write("report.pdf", samples["zh"].read_bytes()))
    assert document.parser.engine.startswith("saved output") and not document.holds
    assert "8,642,975,310.27" in body(document) and document.tables[1].pages == [4, 5]


def test_saved_output_that_is_not_a_content_list_is_refused(parse, write, samples):
    write("report_content_list.json", '[{"type": "text"}]')
    with pytest.raises(BadFileError, match=r"report_content_list\.json beside it"):
        parse(write("report.pdf", samples["en"].read_bytes()))


def docling_ends_with(status, monkeypatch):
    result = SimpleNamespace(status=status, errors=[SimpleNamespace(error_message="Page 2 timed out")], document=None)
    converter = SimpleNamespace(convert=lambda path, raises_on_error: result)
    monkeypatch.setattr("ibid.ingest.parsers.docling._converter", lambda: converter)
    monkeypatch.setattr("ibid.ingest.parsers.docling.regions_of", lambda document, count: [[]] * count)


@pytest.mark.parametrize("status", ["partial_success", "failure"])
def test_a_docling_run_that_lacks_pages_is_an_error_with_its_cause(stores, monkeypatch, status):
    docling_ends_with(status, monkeypatch)
    with pytest.raises(BadFileError, match="Page 2 timed out"):
        run_plan(stores, Pdf().prose(100).bytes(), Plan(None, (Docling(Parser(name="docling", version=status)),)))


def test_a_docling_run_that_lacks_pages_is_not_cached(stores, monkeypatch):
    pdf, plan = Pdf().prose(100).bytes(), Plan(None, (Docling(Parser(name="docling", version="0")), Native()))
    used = []
    for status in ("partial_success", "success"):
        docling_ends_with(status, monkeypatch)
        used.append(run_plan(stores, pdf, plan).parser.name)
    assert used == ["native", "docling"]


def test_a_base_keeps_its_first_parser_until_another_is_asked_for(base, samples):
    def parsers():
        return [document.parser.name for document in base.list_documents().documents]

    base.add(samples["en"], parser="native")
    base.add(samples["standard"])
    assert parsers() == ["native", "native"]
    assert base.add(samples["en"], parser="mineru").parsed == 1
    assert not base.add([samples["en"], samples["standard"]]).changed
    assert parsers() == ["native", "mineru"]


def test_after_an_upgrade_status_lists_what_is_stale_and_reparse_reuses_the_layout(quick, samples, monkeypatch):
    (base := quick).add(samples["en"])
    assert base.status().stale == []
    monkeypatch.setattr(assemble, "STAGES_VERSION", 99)
    monkeypatch.setattr(LocalMinerU, "regions", None)  # MinerU must not run again
    assert "to ibid 99" in base.status().stale[0].reason
    assert not base.add(samples["en"]).changed
    report = base.reparse()
    assert (report.parsed, report.embedded, report.changed, base.status().stale) == (1, 0, True, [])
