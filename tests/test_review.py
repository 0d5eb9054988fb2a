import pytest

from ibid.errors import UsageError
from tests.support import Pdf

SPOILT = "# Limits\n\nThe limit is 犌犅犜犛犐犆 bar.\n\n# Colour\n\nThe casing is blue."


def test_a_held_version_leaves_the_previous_one_in_until_it_is_corrected(base, write):
    base.add(write("a.md", "# Limits\n\nThe limit is 10 bar.\n\n# Colour\n\nThe casing is blue."))
    report = base.add(write("a.md", SPOILT))
    assert (report.files[0].status, report.changed, report.complete) == ("held", False, False)
    assert "10 bar" in base.search("limit").hits[0].text
    (finding,) = base.findings("a.md")[0].findings
    result = base.correct("a.md", finding.block, "The limit is 16 bar.", reason="read from the page", by="qa")
    assert (result.release, result.holds, result.embedded) == ("r2", 0, 1)
    hit = base.search("limit").hits[0]
    assert ("16 bar" in hit.text, hit.origin, hit.document.version) == (True, "corrected", 2)
    (record,) = base.findings("a.md")[0].corrections
    assert (record.review.by, record.review.reason, record.old) == (
        "qa",
        "read from the page",
        "The limit is 犌犅犜犛犐犆 bar.",
    )
    assert base.add(write("a.md", SPOILT)).files[0].status == "unchanged"


def test_an_accepted_finding_publishes_the_file_and_stays_on_record(base, write):
    assert base.add(write("a.md", SPOILT)).release is None
    (finding,) = base.findings()[0].findings
    with pytest.raises(UsageError, match="reason"):
        base.accept("a.md", [finding.id], reason=" ")
    assert base.accept("a.md", [finding.id], reason="it is printed so", by="qa").release == "r1"
    assert base.findings("a.md")[0].findings[0].accepted.by == "qa" and base.status().held == []
    assert base.search("limit").hits[0].origin == "native"


def test_a_cells_correction_settles_its_total_and_survives_a_new_parse(base, write):
    def statement(water):
        rows = ["|2024|2023", f"Water|{water}|1,000", "Mining|1,200|1,100", "Total|2,300|2,100"]
        return write("a.pdf", Pdf().prose(100).rows(300, rows).bytes())

    base.add(statement("1,700"))
    assert "add up to 2,900" in base.search("Water").hits[0].warnings[0]
    base.correct("a.pdf", "t1", "1,100", row=2, column=2, reason="a misprint")
    base.reparse(parser="native")
    cell = base.document("a.pdf").tables[0].rows[1][1]
    assert (cell.value, cell.raw, cell.origin) == (1100, "1,700", "corrected")
    assert base.list_documents().documents[0].parser.name == "native" and base.search("Water").hits[0].warnings == []
    assert base.document("a.pdf", release="r1").tables[0].rows[1][1].value == 1700

    report = base.add(statement("1,150"))
    assert "correction-lost" in [finding.gate for finding in report.files[0].findings]
    assert base.document("a.pdf").tables[0].rows[1][1].value == 1150


def test_doubtful_ocr_is_a_warning_that_the_hit_carries(parse, samples):
    from ibid.index.chunks import chunk_document
    from ibid.text.labels import built_in_labels

    document = parse(samples["en"])
    blocks = [
        b.model_copy(update={"origin": "ocr", "confidence": 0.41}) if "foundries" in b.text else b
        for b in document.blocks
    ]
    chunks = chunk_document(document.model_copy(update={"blocks": blocks}), built_in_labels())
    assert [(chunk.origin, "0.41" in chunk.warnings[0]) for chunk in chunks if chunk.warnings] == [("ocr", True)]
