import shutil
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support import Pdf, serving

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=120_000)


@contextmanager
def browsing(url, **options):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page, faults = browser.new_page(base_url=url, **options), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def site(sample_base, tmp_path_factory):
    with serving(sample_base.folder, tmp_path_factory.mktemp("web") / "log") as url:
        yield url, sample_base.create_token("web-tests")


def drawn(page):
    """The stressed box, in fractions of its page's picture."""
    page.wait_for_function("() => document.querySelector('.page img')?.naturalWidth")
    box, image = page.locator(".box.strong").first.bounding_box(), page.locator(".page img").first.bounding_box()
    x, y = (box["x"] - image["x"]) / image["width"], (box["y"] - image["y"]) / image["height"]
    return pytest.approx((x, y, x + box["width"] / image["width"], y + box["height"] / image["height"]), abs=0.003)


def test_a_search_by_keyboard_leads_to_the_page_the_table_and_the_cell(site, sample_base):
    url, token = site
    question = "Example Pumps capex in 2024"
    hit = sample_base.search(question).hits[0]
    with browsing(url) as page:
        page.goto(f"/signin?token={token}")
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.keyboard.type(question)
        page.keyboard.press("Enter")
        expect(page.locator(".hit").first).to_contain_text("(1,146)")
        assert hit.highlights[0].boxes[0].bbox == drawn(page)
        expect(page.locator("footer")).to_contain_text("MinerU")
        page.get_by_role("link", name="Open the document").first.press("Enter")
        page.get_by_role("button", name="(987)").first.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("2023 · Value -987 × 1,000,000")
        assert sample_base.document(hit.document.id).tables[1].rows[6][2].bbox == drawn(page)


def test_a_shared_link_survives_signing_in_on_a_narrow_chinese_screen(site, sample_base):
    url, token = site
    hit = sample_base.search("示例电气2024年的营收").hits[0]
    with browsing(url, locale="zh-CN", viewport={"width": 360, "height": 700}) as page:
        page.goto(hit.url.removeprefix(sample_base.settings.base_url))
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(".hit")).to_contain_text("第 2 页")
        expect(page.locator(".box")).to_have_count(len(hit.boxes))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_cell_s_url_leads_a_browser_to_the_cell(site, sample_base):
    url, token = site
    match = sample_base.verify_quote("example-pumps-2024.pdf", quote="(1,146)").matches[0]
    with browsing(url) as page:
        page.goto(f"/signin?token={token}")
        page.goto(match.url.removeprefix(sample_base.settings.base_url))
        expect(page.locator(".hit")).to_contain_text("(1,146)")
        assert match.cell.bbox == drawn(page)
        page.get_by_role("link", name="Open the document").click()
        with page.expect_download() as started:
            page.get_by_role("link", name="CSV").click()
        assert "-1146" in started.value.path().read_text("utf-8-sig")


def test_a_file_is_uploaded_held_corrected_and_rolled_back_and_its_text_stays_text(base, write, tmp_path):
    base.add(write("first.txt", "The casing is blue."))
    markup = "<img src=x onerror=alert(1)>"
    upload = {"name": f"{markup}.txt", "mimeType": "text/plain", "buffer": "The limit is 犌犅犜犛犐犆 bar.".encode()}
    with serving(base.folder, tmp_path / "log") as url, browsing(url) as page:
        page.goto(f"/signin?token={base.create_token('qa', scope='admin')}&next=/%23/upload")
        page.get_by_label("Files").set_input_files(upload)
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("tbody")).to_contain_text("held")
        page.get_by_role("link", name=markup).click()
        page.get_by_role("button", name="not readable").click()
        page.locator("button.block").click()
        page.get_by_label("Right text").fill(f"The limit is 16 bar. {markup}")
        page.locator(".cell").get_by_label("Reason").fill("read from the paper")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_have_text("Recorded.")
        page.goto("/#/search?q=limit")
        expect(page.locator(".pane")).to_contain_text(f"16 bar. {markup}")
        assert page.locator("img").count() == 0
        page.get_by_role("link", name="Releases").click()
        page.get_by_role("button", name="Changes").click()
        expect(page.get_by_role("status")).to_contain_text(f"+ {markup}.txt")
        page.get_by_role("button", name="Roll back").click()
        expect(page.locator("tbody")).to_contain_text("r1 Active")
    assert base.status().release == "r1"


def test_a_file_that_is_held_for_having_no_text_shows_its_page(quick, write, tmp_path):
    quick.add(write("a.pdf", Pdf().picture(Image.linear_gradient("L"), 50, 50, 450, 300).bytes()))
    with serving(quick.folder, tmp_path / "log") as url, browsing(url) as page:
        page.goto(f"/signin?token={quick.create_token('qa', scope='admin')}&next=/%23/review")
        page.get_by_role("button", name="No text was found").click()
        expect(page.get_by_alt_text("Page 1")).not_to_have_js_property("naturalWidth", 0)
