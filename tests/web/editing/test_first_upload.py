"""From an empty folder, through a page that is held, to a release."""

import re

from PIL import ImageFont
from playwright.sync_api import expect

from ibid import KnowledgeBase
from ibid.pdf.fonts import cjk_font
from tests.support import Pdf, serving
from tests.test_unread_scripts import picture_of
from tests.web.browsing import violations

KOREAN = ["항만 이사회는 2024 년에 새 부두를 승인했습니다", "화물은 지난해보다 12 퍼센트 늘었습니다"]


def report():
    """Its table runs over two pages and does not add up, and its third page is a scan that OCR cannot read."""
    rows = [f"Division {letter}|100|90" for letter in "ABCDEFGHIJKL"]
    first = ["Division|2024|2023", "Water|1,700|1,000", *rows[:8]]
    second = ["Division|2024|2023", *rows[8:], "Total|2,300|2,080"]
    scan = picture_of(KOREAN, ImageFont.truetype(cjk_font(), 30))
    pdf = Pdf().prose(100).grid(480, first).page().grid(60, second).prose(400).page()
    return pdf.picture(scan, 20, 60, 560, 64).bytes()


def test_a_first_upload_is_held_for_a_page_reviewed_and_released(visit, write, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    with serving(folder, log := tmp_path / "log") as url:
        page = visit(
            url, path=re.search(r"/signin\?code=\S+", log.read_text())[0], viewport={"width": 1400, "height": 900}
        )
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose files").press("Enter")
        assert violations(page) == []
        chooser.value.set_files(write("report.pdf", report()))
        page.get_by_label("New collection").fill("ports")
        page.keyboard.press("Enter")
        expect(page.get_by_text("everyone with access to “ports”")).to_be_visible()
        expect(page.get_by_text("New document in “ports”")).to_be_visible()
        page.get_by_role("button", name="Upload 1 file").click()
        expect(page.locator(".activity")).to_contain_text("Held")

        page.get_by_role("link", name="Review it").click()
        expect(page.get_by_text("still held by 1 finding")).to_be_visible()
        expect(page.get_by_label("Page number")).to_have_value("3")
        expect(page.get_by_role("button", name="Next page")).to_be_disabled()
        page.get_by_role("button", name="Previous page").click()
        read = page.get_by_role("region", name="What ibid has read")
        expect(read).to_contain_text("the whole table, pages 1 to 2")
        assert violations(page) == []

        read.get_by_role("gridcell", name="1,700").click()
        page.get_by_label("Right text").fill("1,100")
        read.get_by_label("Reason").fill("a misprint")
        page.keyboard.press("Enter")
        expect(read.get_by_role("gridcell", name="1,100 (corrected)")).to_be_focused()
        findings = page.get_by_role("region", name="Findings")
        expect(findings).not_to_contain_text("add up to")
        expect(page.get_by_text("still held by 1 finding")).to_be_visible()

        findings.get_by_label("Reason").fill("a greeting, of no importance")
        page.keyboard.press("Enter")
        expect(page.get_by_text("This document is published")).to_be_visible()
        page.get_by_role("link", name="Upload").click()
        expect(page.locator(".activity .badge")).to_have_text("Added")
        page.get_by_role("link", name="Releases").click()
        expect(page.locator(".release")).to_contain_text(re.compile(r"r1 Active\s*browser-.*Added\s*report\.pdf"))
        with KnowledgeBase(folder) as base:
            assert base.restricted_to(["ports"]).document("report.pdf").tables[0].rows[1][1].value == 1100
