"""A PDF's parse changes only together with STAGES_VERSION, by which a base knows that its parses are stale.

To renew the stored parses: RENEW_GOLDEN=1 pytest tests/test_golden.py
"""

import json
import os
from pathlib import Path

import pytest

from ibid.ingest.assemble import STAGES_VERSION
from tests.support import Pdf
from tests.typeset import amended, in_columns, white, with_glyphs

STORED = Path(__file__).parent / "golden"
RENEW = "renew the stored parses with `RENEW_GOLDEN=1 pytest tests/test_golden.py`"
BOX_PLACES = 3
BOX_TOLERANCE = 0.0015  # processors differ in the last bits, which can tip a rounding


def report():
    pdf = Pdf()
    for number, title in enumerate(["1 Traffic", "2 Results", "3 Tariff"], 1):
        pdf.text(55, 40, "Harbour report", 8).text(297, 810, str(number), 8)
        pdf.text(55, 120, title, 14, bold=True).prose(150, 3)
        if number == 2:
            rows = ["|2023|2024", "Dues|1,100|1,250", "Rents|(200)|310", "Total|900|1,560"]
            pdf.text(60, 230, "(in thousands of dollars)", 9).rows(250, rows)
        if number == 3:
            amended(pdf, 55, 230, "The toll is |30|45 dollars.")
            white(pdf.grid(260, ["Service|Unit|Fee", "Lifting|hour|12.5", "Storage||80"]), 220.5, 349, "1")
        pdf.page()
    return pdf.bytes()


def chinese():
    pdf = Pdf().text(60, 120, "一、经营情况", 12).text(60, 150, "本年完成吞吐量1,250万吨，同比增长12.5%。")
    pdf.text(440, 190, "单位：万元").grid(200, ["项目|本期|上期", "营业收入|1,250.50|1,100.00", "净利润|310.25|-20.00"])
    return in_columns(pdf.page(), 500, 100, ["港口今年新建了三个泊位，货物吞吐量比去", "年增长一成。"]).bytes()


def hebrew():
    return with_glyphs([*"םילקש 1,250 ויה תוסנכהה"])


def outline(document):
    """Each part of the parse without its boxes, and then those. Versions of libraries are left out."""
    parts, boxes = [], []
    for page in document.pages:
        parts.append(page.model_dump(exclude={"parser": {"version"}}, exclude_defaults=True))
    for item in (*document.blocks, *document.sections, *document.findings):
        parts.append(item.model_dump(exclude={"bbox", "lines"}, exclude_defaults=True))
        boxes.append(getattr(item, "bbox", None))
    for table in document.tables:
        parts.append(table.model_dump(exclude={"rows", "fragments"}, exclude_defaults=True))
        for cell in (cell for row in table.rows for cell in row):
            parts.append(cell.model_dump(exclude={"bbox", "rest"}, exclude_defaults=True))
            boxes.append(cell.bbox)
    return {
        "parts": [" | ".join(f"{name}={value!r}" for name, value in part.items()) for part in parts],
        "boxes": [" ".join(f"{edge:.{BOX_PLACES}f}" for edge in box) for box in boxes if box],
    }


def comparable(parse):
    return parse["parts"], [float(edge) for box in parse["boxes"] for edge in box.split()]


@pytest.mark.parametrize(
    ("make", "parser"), [(report, "native"), (report, "mineru"), (chinese, "mineru"), (hebrew, "native")]
)
def test_a_parse_changes_only_with_the_stages_version(parse, write, make, parser):
    document = parse(write("a.pdf", make()), parser=parser, tier="flash" if parser == "mineru" else None)
    now, path = {"stages": STAGES_VERSION, **outline(document)}, STORED / f"{make.__name__}-{parser}.json"
    stored = json.loads(path.read_text("utf-8")) if path.exists() else {"stages": None}
    # Renewing alone cannot hide a change: the version must have been raised.
    if stored["stages"] != STAGES_VERSION and os.environ.get("RENEW_GOLDEN"):
        path.write_text(json.dumps(stored := now, ensure_ascii=False, indent=1) + "\n", "utf-8")
    if stored["stages"] != STAGES_VERSION:
        pytest.fail(f"No parse is stored for STAGES_VERSION {STAGES_VERSION}: {RENEW}.")
    parts, edges = comparable(stored)
    assert comparable(now) == (parts, pytest.approx(edges, abs=BOX_TOLERANCE)), (
        f"The parse has changed. If that is meant, raise STAGES_VERSION in ibid/ingest/assemble.py and {RENEW}. "
        f"If only a library or this test's file has changed, delete {path.name} before renewing."
    )
