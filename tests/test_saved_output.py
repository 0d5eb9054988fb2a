import shutil

import pytest

from ibid.errors import BadFileError
from ibid.ingest.parsers.saved import SavedOutput, layout_for
from ibid.ingest.sources.files import find_files
from ibid.pdf.fonts import install_fallback_font
from tests.support import Pdf, texts


@pytest.fixture(scope="module")
def output(samples, tmp_path_factory):
    from mineru.parser import parse
    from mineru.parser.writer import FileBasedDataWriter

    install_fallback_font()  # ibid's comes first, as in a worker: later it would release the one that MinerU installs
    folder = tmp_path_factory.mktemp("output")
    parse(samples["zh"], tier="flash", ocr_mode="txt").save(FileBasedDataWriter(str(folder)))
    return folder


@pytest.fixture
def pdf(output, samples, tmp_path):
    return shutil.copy(samples["zh"], shutil.copytree(output, tmp_path / "saved") / "report.pdf")


def added(path):
    return [found.path.name for found in find_files([path]) if not found.skipped]


def test_the_output_is_recorded_as_the_parser_of_the_pdf_beside_it(parse, pdf):
    parser = parse(pdf).parser
    assert (parser.engine[:12], parser.version[:2], parser.tier) == ("saved output", "4.", "flash")


def test_the_output_gives_the_tables_of_a_fresh_parse(parse, pdf, samples):
    assert list(map(texts, parse(pdf).tables)) == list(map(texts, parse(samples["zh"]).tables))


def test_the_flash_tiers_output_is_not_trusted_on_scans(pdf):
    assert not SavedOutput.from_bytes(SavedOutput.read(layout_for(pdf)).to_bytes()).sees_scans


def test_by_products_are_not_documents(pdf):
    pdf.with_name("notes.md").write_text("Mine.")
    assert added(pdf.parent) == ["notes.md", "report.pdf"]


def test_naming_the_layout_adds_its_pdf(pdf):
    assert added(pdf.with_name("middle_json.json")) == ["report.pdf"]


def test_output_between_two_pdfs_is_used_for_neither(pdf):
    other = shutil.copy(pdf, pdf.with_name("other.pdf"))
    assert (layout_for(pdf), layout_for(other)) == (None, None)


def test_by_products_between_two_pdfs_are_not_documents(pdf):
    shutil.copy(pdf, pdf.with_name("other.pdf"))
    assert added(pdf.parent) == ["other.pdf", "report.pdf"]


def test_of_the_web_pages_two_pdfs_only_the_source_is_a_document(pdf):
    shutil.copy(pdf, pdf.with_name("origin.pdf"))
    assert added(pdf.rename(pdf.with_name("source.pdf")).parent) == ["source.pdf"]


def test_without_its_pdf_the_markdown_is_a_document(pdf):
    pdf.unlink()
    assert "markdown.md" in added(pdf.parent)


def test_without_its_pdf_the_pieces_of_pages_are_no_documents(pdf):
    pdf.unlink()
    (pdf.parent / "images" / "own-scan.png").write_bytes(b"picture")
    assert added(pdf.parent) == ["markdown.md", "own-scan.png"]


def test_the_output_for_another_pdf_is_refused(parse, pdf):
    longer = Pdf()
    for _ in range(8):
        longer.prose(100).page()
    pdf.write_bytes(longer.bytes())
    with pytest.raises(BadFileError, match="is for a PDF of 5 pages"):
        parse(pdf)


def test_damaged_output_is_refused_by_its_name(parse, pdf):
    pdf.with_name("middle_json.json").write_text('{"pages": 3}')
    with pytest.raises(BadFileError, match=r"middle_json\.json beside it"):
        parse(pdf)
