"""Checking a number against its page."""

import re

from playwright.sync_api import expect

from tests.web.reading.steps import cited, downloaded, marked_box, tab_to, words_under_the_mark

REPORT = "example-pumps-2024.pdf"


def test_the_keyboard_alone_leads_from_a_question_to_the_row_and_the_cell(site, read):
    page = read()
    expect(page.get_by_role("searchbox", name="Question")).to_be_focused()
    page.keyboard.type("Example Pumps capex in 2024\n")
    expect(page.locator(".hit tr.marked").first).to_contain_text("(1,146)")
    expect(page.locator(".hit tr.marked").first).to_be_in_viewport(ratio=0.9)
    assert "(1,146)" in words_under_the_mark(page)

    tab_to(page, page.get_by_role("link", name="Open the document").first)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(REPORT)
    tab_to(page, cited(page).locator("tbody td").first)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(cited(page).get_by_role("status")).to_contain_text("-987,000,000 USD · FY2023")
    assert site.base.verify_quote(REPORT, quote="(987)").matches[0].cell.bbox == marked_box(page, 4)


def test_a_mark_outlives_zooming_turning_and_rotating(site, read):
    match = site.base.verify_quote(REPORT, quote="(1,146)").matches[0]
    page, (x0, y0, x1, y1) = read(match.url), match.cell.bbox
    assert words_under_the_mark(page) == "(1,146)"
    expect(page.get_by_role("button", name="Next page")).to_be_disabled()

    width = page.locator(".box.place").bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("(was) => document.querySelector('.box.place').offsetWidth > 1.2 * was", arg=width)
    assert match.cell.bbox == marked_box(page, 4)

    page.get_by_label("Page number").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Previous page")).to_be_disabled()
    page.get_by_role("button", name="Back to the marked place").click()
    assert match.cell.bbox == marked_box(page, 4)

    page.get_by_role("button", name="Rotate").click()
    expect(page.locator(".upright").first).to_have_css("rotate", "90deg")
    assert marked_box(page, 4) == (1 - y1, x0, 1 - y0, x1)


def test_a_page_s_text_is_selected_found_and_clicked_and_its_files_are_downloaded(site, read, samples):
    page = read(f"/#/document/{site.document(REPORT)}")
    page.locator(".text-layer").get_by_text("Example Pumps, Inc.", exact=True).first.click(click_count=3)
    assert page.evaluate("getSelection().toString()").strip() == "Example Pumps, Inc."

    page.keyboard.press("Control+f")
    page.keyboard.type("net income\n")
    expect(page.locator(".find")).to_contain_text("1 / 2")
    expect(page.get_by_label("Page number")).to_have_value("3")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Page number")).to_have_value("4")

    page.locator(".text-layer").get_by_text("(315)").click()
    expect(cited(page).get_by_role("status")).to_contain_text("-315,000,000 USD · FY2024")
    assert "-1146" in downloaded(page, page.get_by_role("link", name="CSV")).decode("utf-8-sig")
    assert downloaded(page, page.get_by_role("link", name="Download the original")) == samples["en"].read_bytes()


def test_a_row_comes_with_its_header_from_the_page_before(site, read):
    page = read(site.base.verify_quote("valves.pdf", quote="127").matches[0].url)
    expect(cited(page).get_by_role("columnheader")).to_have_text(["Valve", "Bore", "Weight"])
    page.get_by_role("button", name="Header on p. 1").click()
    expect(page.locator("[data-page='1'] .box.label")).to_be_in_viewport()


def test_a_long_report_opens_at_its_hit_without_loading_all_its_pages(site, read):
    page, sizes = read(), []
    page.on("response", lambda got: "/file" in got.url and sizes.append(int(got.headers["content-length"])))
    page.goto(site.base.search("Kestrel turbine").hits[0].url)
    assert "Kestrel" in words_under_the_mark(page)
    expect(page.get_by_label("Page number")).to_have_value("217")
    assert page.locator(".sheet").count() <= 3
    assert 0 < sum(sizes) < len(site.base.get_file("long.pdf").read()) / 5

    page.get_by_role("button", name="Both").click()
    expect(page.locator(".flow mark")).to_be_in_viewport()
    page.get_by_role("button", name="Next page").click()
    expect(page).to_have_url(re.compile("page=218"))
    page.reload()
    expect(page.get_by_label("Page number")).to_have_value("218")


def test_the_server_s_pictures_stand_in_for_a_file_that_cannot_be_fetched(site, read):
    page = read()
    page.route("**/file?*", lambda route: route.abort())
    page.goto(site.base.verify_quote(REPORT, quote="(1,146)").matches[0].url)
    expect(page.get_by_alt_text("Page 4")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".box.place")).to_be_in_viewport()


def test_a_hit_deep_in_a_sheet_opens_among_its_rows_under_their_header(read):
    page = read("/#/search?q=Zephyr impeller stock")
    page.get_by_role("link", name="Open the document").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("parts.xlsx")
    expect(page.locator(".flow tr.marked").first).to_contain_text("Zephyr")
    for cell in ("Zephyr impeller", "P417", "P419"):
        expect(page.get_by_role("gridcell", name=cell)).to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="Stock")).to_be_in_viewport()

    page.locator(".flow").press("End")
    expect(page.get_by_role("gridcell", name="P600")).to_be_attached()
    expect(page.get_by_role("grid")).to_have_count(1)


def test_a_hit_in_a_word_file_opens_marked_among_its_paragraphs(read):
    page = read("/#/search?q=Heron bearing")
    expect(page.locator(".flow mark").first).to_have_text("Grease the Heron bearing weekly.")
    expect(page.locator(".flow").get_by_text("Step 34")).to_be_in_viewport()


def test_markdown_is_read_without_its_signs_and_its_text_stays_text(site, read):
    text = read(f"/#/document/{site.document('policy.md')}").get_by_role("group", name="Parsed text")
    expect(text.get_by_role("heading")).to_have_text(["Policy", "Leave", "Desks"])
    expect(text.locator("pre")).to_have_text("ask first")
    expect(text).to_contain_text("<img src=x>")
    expect(text).not_to_contain_text(re.compile("[#`]"))
    expect(text.locator("img")).to_have_count(0)


def test_the_text_s_place_is_in_the_address_and_finding_starts_there(site, read):
    page = read(f"/#/document/{site.document(REPORT)}?show=text", viewport={"width": 1300, "height": 400})
    page.locator('[data-pages~="4"]').first.evaluate("(block) => block.scrollIntoView()")
    page.wait_for_url("**page=4*")
    page.keyboard.press("Control+f")
    page.keyboard.type("net income\n")
    expect(page.locator(".find")).to_contain_text("2 / 2")
