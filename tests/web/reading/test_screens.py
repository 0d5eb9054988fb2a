"""An analyst's screens."""

import io
import re
from dataclasses import replace

import docx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.offices import saved
from tests.web.browsing import PHONE, spills_sideways, violations
from tests.web.reading.steps import downloaded, tab_to, words_under_the_mark

MEMO = "Example Pumps had net sales of $12,486 million in 2024. Its 2024 capex was $1.5 billion. Acme sold 7 million."


def test_a_search_says_what_the_base_lacks(read):
    page = read("/#/search?q=What was Contoso's revenue in FY2024?")
    expect(page.get_by_text("Not in the base: Contoso.")).to_be_in_viewport()


def test_a_search_for_a_line_item_leads_with_the_number(read):
    page = read("/#/search?q=Example Pumps capex in FY2023")
    page.get_by_role("button", name="USD 987 million").click()
    expect(page.get_by_role("heading", name="987,000,000 USD")).to_be_visible()


def test_back_from_a_document_shows_the_hit_that_was_chosen(read):
    page = read("/#/search?q=net sales")
    page.locator(".hit h2 button").last.click()
    page.get_by_role("link", name="Open the document").last.click()
    expect(page.locator(".document")).to_be_visible()
    page.go_back()
    expect(page.locator(".side .viewer")).to_be_visible()
    expect(page.locator(".hit[aria-current]")).to_be_in_viewport()


def test_a_nil_shows_its_dash_and_an_empty_cell_stays_empty(read):
    page = read("/#/search?q=Curlew levy")
    for table in (page.locator(".hit").first, page.locator(".flow")):
        expect(table.locator("tr.marked td")).to_have_text(["Curlew levy", "12", "—", ""])


def test_an_excerpt_does_not_end_inside_a_number(read):
    page = read("/#/search?q=Plover toll reviewed")
    expect(page.locator(".hit .prose").first).to_contain_text("1,234,567,890.12…")


def test_a_number_that_has_slid_partly_under_the_names_cannot_be_misread(read):
    page = read("/#/numbers?item=revenue&organisation=Example Pumps", viewport=PHONE)
    first = page.locator(".digits").first
    first.evaluate("""(digits) => {
        const table = digits.closest("table");
        table.style.width = "200%";
        const [own, names] = [digits, table.querySelector("th")].map((one) => one.getBoundingClientRect());
        table.parentElement.scrollLeft += own.left + own.width / 2 - names.right;
    }""")
    expect(first).to_have_css("filter", re.compile("blur"))
    page.locator(".figures").evaluate("(table) => { table.parentElement.scrollLeft = 0 }")
    expect(first).to_have_css("filter", "none")


def test_numbers_are_gathered_charted_opened_and_downloaded(read):
    page = read("/#/numbers")
    tab_to(page, page.get_by_role("combobox", name="Items"))
    page.keyboard.type("revenue\n")
    expect(page.get_by_role("row", name="Example Pumps")).to_contain_text(re.compile("10,958.*11,732.*12,486"))
    page.get_by_role("combobox", name="Organisations").fill("mills")
    page.get_by_role("option", name="Sample Mills").click()
    expect(page.get_by_role("row", name="Example Pumps")).to_be_hidden()
    heights = [bar.bounding_box()["height"] for bar in page.locator(".column-bar").all()]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 820 / 700, 950 / 700], abs=0.02)

    page.get_by_role("button", name="Restated").click()
    assert "820" in words_under_the_mark(page)
    page.get_by_role("button", name="mills-2023.pdf").click()
    page.reload()
    assert "800" in words_under_the_mark(page)

    book = openpyxl.load_workbook(io.BytesIO(downloaded(page, page.get_by_role("button", name="Download to Excel"))))
    assert 950_000_000 in {cell for sheet in book for row in sheet.values for cell in row}


def test_a_pasted_memo_is_coloured_by_its_verdicts_beside_their_sources(read):
    page = read("/#/check")
    page.get_by_role("textbox", name="Memo", exact=True).fill(MEMO)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".claim")).to_have_class(["claim good", "claim bad", "claim warn"])
    assert words_under_the_mark(page) == "(1,146)"

    tab_to(page, page.locator(".claim.good"))
    page.keyboard.press("Enter")
    page.reload()
    assert "12,486" in words_under_the_mark(page)
    page.get_by_role("link", name="Edit the memo").click()
    expect(page.get_by_role("textbox", name="Memo", exact=True)).to_have_value(MEMO)


def test_a_dropped_word_memo_is_checked_and_explained_in_chinese(read):
    (memo := docx.Document()).add_paragraph(MEMO)
    page = read("/#/check", locale="zh-CN")
    dropped = page.evaluate_handle(
        """(bytes) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([new Uint8Array(bytes)], "memo.docx"));
            return dropped;
        }""",
        list(saved(memo.save)),
    )
    page.locator("textarea").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("region", name="所选说法")).to_contain_text("为 11.46 亿 USD。")


def test_two_versions_of_a_section_stand_side_by_side(site, read):
    page = read(f"/#/document/{site.document('policy.md')}")
    page.get_by_role("main").get_by_role("link", name="Compare").click()
    page.get_by_label("Before: section").select_option(label="\u2003Leave")
    expect(page.locator(".names h2")).to_have_text([re.compile(f"Version {n} · Leave") for n in (1, 2)])
    expect(page.locator(".before del")).to_have_text("20")
    expect(page.locator(".after ins")).to_have_text("25")
    page.get_by_role("button", name="Show both on their pages").click()
    expect(page.get_by_role("region", name="Before").locator("mark")).to_have_text("20")
    expect(page.get_by_role("region", name="After").locator("mark")).to_have_text("25")


def test_two_documents_are_chosen_by_keyboard_and_their_tables_compared(read):
    page = read("/#/compare")
    for side, name in (("Before", "mills-2023"), ("After", "mills-2024")):
        tab_to(page, page.get_by_role("combobox", name=f"{side}: document"))
        page.keyboard.type(name)
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text([re.compile(name)])
        page.keyboard.press("Enter")
    expect(page.locator(".after").get_by_role("row", name="Net sales")).to_contain_text("820")
    expect(page.locator(".before").get_by_role("row", name="Net sales")).to_contain_text("800")


@pytest.mark.parametrize("looks", [{}, {"color_scheme": "dark", "viewport": PHONE, "locale": "zh-CN"}], ids=str)
def test_every_screen_passes_axe_and_fits_its_width(site, read, looks):
    report, policy = site.document("example-pumps-2024.pdf"), site.document("policy.md")
    hit = site.base.search("示例电气2024年的营收").hits[0]
    page = read("/#/check", **looks)
    page.locator("textarea").fill(MEMO)
    page.keyboard.press("Control+Enter")
    screens = {
        None: ".claim",
        "search?q=Example Pumps capex in 2024": ".hit",
        f"hit/{hit.id}": ".text-layer",
        f"document/{report}?show=text&page=4": ".flow table",
        "numbers?item=revenue&item=gross_margin": ".column-bar",
        f"compare?before={policy}@v1&after={policy}&change=0": ".flow mark",
        "documents": "tbody a",
    }
    faults = {}
    for address, sign in screens.items():
        if address:
            page.goto(f"{site.url}/#/{address}")
        expect(page.locator(sign).first).to_be_attached()
        faults[address] = violations(page) + ["spills sideways"] * spills_sideways(page)
    assert faults == {address: [] for address in screens}


def test_on_a_phone_a_hit_opens_legibly_and_back_leads_to_the_list(read):
    page = read("/#/search?q=示例电气2024年的营收", viewport=PHONE, locale="zh-CN")
    label = page.locator(".hit tr.marked td").first.bounding_box()
    assert label["width"] > label["height"]
    page.locator(".hit h2 button").first.click()
    expect(page.locator(".box.place").first).to_be_in_viewport()
    assert page.locator(".sheet").first.bounding_box()["width"] > 600
    page.go_back()
    expect(page.locator(".side")).to_be_hidden()


def test_a_list_of_20000_documents_is_paged_sorted_and_filtered_by_the_server(site, read, monkeypatch):
    # Publishing so many takes a minute, so the server is handed the release.
    active = site.base.readers.releases.active()
    one = active.listings[site.document("board.md")]
    entries = (one.entry.but(id=f"d{number:010}", name=f"minutes-{number:05}.md") for number in range(20_000))
    crowded = replace(active, listings={entry.id: replace(one, entry=entry) for entry in entries})
    monkeypatch.setattr(site.base.readers.releases, "active", lambda: crowded)
    monkeypatch.setattr(site.base.readers.releases, "named", lambda name: crowded)

    page, sizes = read("/#/compare", site.base.create_token("archivist", collections=["board"])), []
    page.on("response", lambda got: "/v1/" in got.url and sizes.append(int(got.headers["content-length"])))
    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_text("20,000 documents")).to_be_visible()
    names = page.get_by_role("rowheader")
    expect(names).to_have_count(100)
    page.get_by_role("button", name="Next").click()
    expect(names.first).to_have_text("minutes-00100.md")
    page.get_by_role("button", name="Name").click()
    expect(names.first).to_have_text("minutes-19999.md")
    page.get_by_role("searchbox").fill("12345")
    expect(names).to_have_text(["minutes-12345.md"])
    assert 0 < max(sizes) < 100_000
