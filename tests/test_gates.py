"""Each gate fires when a real parse is damaged in its way."""

import math

import pytest
from PIL import Image, ImageDraw

from ibid.ingest.gates import check
from ibid.ingest.pages import Source, finish, read_window
from ibid.ingest.parsers.mineru import LocalMinerU
from tests.support import Pdf


@pytest.fixture(scope="module")
def parsed(stores):
    chart = Image.new("RGB", (300, 200), "white")
    ImageDraw.Draw(chart).ellipse((60, 10, 240, 190), fill="teal")
    pdf = Pdf().prose(100, 9).text(55, 260, "Tested to GB/T 20840.2").picture(chart, 100, 300, 300, 200)
    pdf.grid(690, ["Item|2024|2023", "Cash|1,100|1,050", "Debt|2,200|2,100"]).page().grid(
        60, ["Leases|3,300|2,900", "Other|41|38"]
    )
    source = Source(stores[0].put(pdf.bytes()), "pdf", *stores)
    pages = read_window(source, parser := LocalMinerU("flash"), [1, 2])
    return finish(source, pages, parser.identity), {page.page.page: page.evidence for page in pages}


def with_block(document, starts, **changes):
    def changed(block):
        return block.model_copy(update=changes) if (block.text or block.type).startswith(starts) else block

    return {"blocks": [changed(block) for block in document.blocks]}


def with_table(document, **changes):
    return {"tables": [document.tables[0].model_copy(update=changes)]}


DAMAGE = {
    "missing-page": lambda d: {"pages": d.pages[:1]},
    "ink-without-content": lambda d: {"blocks": [block for block in d.blocks if block.page == 1]},
    "lost-text": lambda d: with_block(d, "The board", raw="The board"),
    "lost-numbers": lambda d: with_block(d, "Tested", raw="Tested to GB/T /"),
    "rubbish": lambda d: with_block(d, "Tested", raw="Tested to GB/T 20840.2 犌犅犜\x93\x97"),
    "table-gap": lambda d: with_table(d, rows=d.tables[0].rows[:-1]),
    "image-file": lambda d: with_block(d, "image", image="0" * 64),
    "box-outside-page": lambda d: with_block(d, "Tested", bbox=(0.1, 0.9, 0.4, 1.2)),
    "not-a-number": lambda d: with_block(d, "Tested", bbox=(0.1, math.nan, 0.4, 0.5)),
    "source-hash": lambda d: {"sha256": "0" * 64},
    "no-text": lambda d: {"blocks": []},
}


def test_the_whole_parse_passes(parsed, stores):
    assert check(*parsed, stores[0].fault) == [] and parsed[0].tables[0].pages == [1, 2]


@pytest.mark.parametrize("gate", DAMAGE)
def test_damage_holds_the_document(parsed, stores, gate):
    document, evidence = parsed
    found = check(document.model_copy(update=DAMAGE[gate](document)), evidence, stores[0].fault)
    assert (gate, "hold") in [(finding.gate, finding.severity) for finding in found]


def test_a_number_that_left_its_table_is_a_finding(parsed, stores):
    document, evidence = parsed
    damaged = document.model_copy(update=with_block(document, "Leases", raw="Leases\t3,300\t2,900\nOther\t\t38"))
    (found,) = [finding for finding in check(damaged, evidence, stores[0].fault) if finding.gate == "table-numbers"]
    assert found.page == 2 and "41" in found.message


def test_text_that_the_parser_left_out_is_recovered_in_its_place(stores):
    class Forgetful(LocalMinerU):
        def regions(self, pdf, pages):
            return [
                [region for region in page if not 0.25 < region.bbox[1] < 0.35] for page in super().regions(pdf, pages)
            ]

    pdf = Pdf().prose(100).text(55, 260, "Tested to GB/T 20840.2").text(55, 400, "Signed in March.")
    source = Source(stores[0].put(pdf.bytes()), "pdf", *stores)
    document = finish(source, read_window(source, parser := Forgetful("flash", "forgetful"), [1]), parser.identity)
    assert [block.text[:6] for block in document.blocks] == ["The bo", "Tested", "Signed"] and not document.findings
