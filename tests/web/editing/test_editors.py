"""Editors at work in one base. Each test has documents of its own."""

from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from ibid import KnowledgeBase
from tests.support import SPOILT, InProcess, collections_of, readable, serving
from tests.web.browsing import PHONE, spills_sideways, violations

PRICES = "The prices of the year.\n\n| Item | Price |\n|---|---|\n| Pump | 10 |\n| Valve | 4 |\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory, models):
    folder, numbers = tmp_path_factory.mktemp("editors"), count()
    with KnowledgeBase(folder / "base", create=True, models=models, workers=InProcess) as base:

        def add(name, text=PRICES, collections=("ops",)):
            (folder / name).write_text(text, "utf-8")
            return base.add(folder / name, collections=collections).files[0].document

        def token(name, scope="write", **options):
            return base.create_token(f"{name}{next(numbers)}", scope=scope, **options)

        with serving(base.folder, folder / "log") as url:
            yield SimpleNamespace(base=base, url=url, add=add, token=token)


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("(element) => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("Tab does not reach it")


def type_correction(page, text, reason):
    page.get_by_role("button", name="Correct", exact=True).click()
    page.get_by_label("Right text").fill(text)
    page.get_by_label("Reason").fill(reason)


def test_two_editors_correct_one_cell_and_the_second_keeps_what_was_typed(site, visit):
    document = site.add("cells.md")
    ann, bo = (visit(site.url, site.token(name), f"/#/document/{document}") for name in ("ann", "bo"))
    for page, text in ((ann, "11"), (bo, "12")):
        page.get_by_role("gridcell", name="10").click()
        type_correction(page, text, f"it is {text}")
    ann.keyboard.press("Enter")
    expect(ann.locator(".correction-note")).to_contain_text("it is 11")

    bo.keyboard.press("Enter")
    expect(bo.get_by_role("alert")).to_contain_text("It now reads:11")
    expect(bo.get_by_role("dialog")).to_contain_text("Corrected by ann")
    expect(bo.get_by_label("Right text")).to_have_value("12")
    assert violations(bo) == []
    bo.get_by_role("button", name="Replace it with my text").click()
    expect(bo.get_by_role("gridcell", name="12 (corrected)").first).to_be_visible()
    cell = site.base.get_table(document, "t1", format="cells").cells[1][1]
    assert [(made.old, made.review.reason) for made in cell.corrections] == [("10", "it is 11"), ("11", "it is 12")]


def test_a_block_is_corrected_twice_and_markup_stays_text(site, visit):
    document, markup = site.add("blocks.md"), "<img src=x onerror=alert(1)>"
    page = visit(site.url, site.token("ann"), f"/#/document/{document}")
    page.get_by_text("The prices of the year.").click()
    for notes, text in enumerate(("Prices.", f"Prices {markup}"), 1):
        type_correction(page, text, markup)
        page.keyboard.press("Enter")
        expect(page.locator(".correction-note")).to_have_count(notes)
    expect(page.locator(".correction-note").first).to_contain_text(markup)
    assert page.locator("img").count() == 0
    assert site.base.document(document).blocks[0].text == f"Prices {markup}"


def test_two_editors_set_facts_and_neither_loses_any(site, visit):
    document = site.add("facts.md")
    ann, bo = (visit(site.url, site.token(name), f"/#/document/{document}?edit=facts") for name in ("ann", "bo"))
    bo.get_by_label("Year").fill("2023")
    bo.get_by_label("Publisher").fill("Example Press")
    ann.get_by_label("Title").fill("Price list")
    ann.get_by_label("Year").fill("2024")
    ann.keyboard.press("Enter")
    expect(ann.get_by_text("Published in")).to_be_visible()

    bo.keyboard.press("Enter")
    expect(bo.get_by_role("alert")).to_contain_text("nothing was saved")
    expect(bo.get_by_label("Year")).to_have_accessible_description("Somebody has meanwhile set this to “2024”.")
    assert violations(bo) == []
    bo.reload()
    expect(bo.get_by_label("Year")).to_have_value("2023")
    bo.get_by_role("button", name="Save").click()
    expect(bo.get_by_text("Published in")).to_be_visible()
    facts = site.base.versions(document).document.facts
    assert (facts["title"], facts["year"], facts["publisher"]) == ("Price list", "2023", "Example Press")


def test_a_document_is_moved_replaced_and_removed_by_a_limited_editor(site, visit):
    document = site.add("life.md")
    site.add("minutes.md", "Secret.", ["board"])
    page = visit(site.url, site.token("ann", collections=["ops", "sales"]), f"/#/document/{document}?edit=collections")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("sales").check()
    dialog.get_by_label("ops").uncheck()
    expect(dialog).to_contain_text("only to “ops” lose every version")
    expect(dialog).not_to_contain_text("board")
    assert violations(page) == []
    dialog.get_by_role("button", name="Move", exact=True).click()
    expect(dialog).to_be_hidden()
    assert collections_of(site.base)["life.md"] == ["sales"]

    page.get_by_role("button", name="Versions").click()
    dialog.locator("input[type=file]").set_input_files(file("other name.md", "New prices."))
    expect(dialog).to_contain_text("everyone with access to “sales”")
    dialog.get_by_role("button", name="Upload other name.md").click()
    expect(dialog.locator(".activity")).to_contain_text("taken the place of version 1")
    expect(dialog.locator(".versions a")).to_have_text(["Version 2", "Version 1", "Compare with the present one"])
    assert violations(page) == []

    dialog.get_by_role("button", name="Remove").click()
    dialog.get_by_role("button", name="Remove the document").click()
    expect(page.get_by_text("life.md is removed")).to_be_visible()
    assert "life.md" not in readable(site.base)


def test_uploads_say_what_they_replace_and_keep_their_refusals_on_a_chinese_phone(site, visit):
    site.add("known.md")
    page = visit(site.url, site.token("ann"), "/#/upload", locale="zh-CN", viewport=PHONE, color_scheme="dark")
    files = [file("known.md", "Other prices."), file("login.pdf", "<html>Sign in</html>"), file("a.zip", "x")]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("替换“ops”中的第 1 版")).to_be_visible()
    held_back = []
    page.route("**/v1/documents", lambda route: held_back.append(route), times=1)
    page.get_by_role("button", name="上传 2 个文件").click()
    expect(page.locator(".activity li", has_text="发送中").get_by_role("progressbar")).to_be_visible()

    page.get_by_role("link", name="发布", exact=True).click()
    expect(page.locator(".release").first).to_be_visible()
    assert (violations(page), spills_sideways(page)) == ([], False)
    held_back[0].fulfill(status=429, headers={"Retry-After": "1"}, json={})  # so it is sent again
    page.get_by_role("link", name="2 个被拒收").click()
    page.reload()
    expect(page.get_by_role("alert").first).to_contain_text("被存成 .pdf 的网页")
    expect(page.locator(".activity li", has_text="known.md")).to_contain_text("已替换")
    assert (violations(page), spills_sideways(page)) == ([], False)


def test_a_failed_upload_is_dismissed(site, visit):
    page = visit(site.url, site.token("ann"), "/#/upload")
    page.locator("input[type=file]").set_input_files(file("blank.txt", " \n"))
    page.get_by_role("button", name="Upload 1 file").click()
    line = page.locator(".activity li", has_text="blank.txt")
    expect(line).to_contain_text("Failed")
    line.get_by_role("button", name="Dismiss blank.txt").click()
    expect(line).to_contain_text("Cancelled")
    assert site.base.status().failed == []


def test_a_held_version_is_discarded_on_a_chinese_phone(site, visit):
    site.add("limits.txt", "The limit is 10 bar.")
    site.add("limits.txt", SPOILT)
    page = visit(site.url, site.token("ann", collections=["ops"]), "/#/review", locale="zh-CN", viewport=PHONE)
    page.get_by_role("link", name="limits.txt").click()
    expect(page.get_by_role("button", name="文字是乱码")).to_be_visible()
    expect(page.get_by_text("读者看到的是第 1 版")).to_be_visible()
    assert (violations(page), spills_sideways(page)) == ([], False)
    page.get_by_role("button", name="丢弃").click()
    page.get_by_role("dialog").get_by_role("button", name="丢弃").click()
    expect(page.get_by_text("没有被暂扣的文件")).to_be_visible()
    assert readable(site.base)["limits.txt"] == "The limit is 10 bar."


def test_a_hold_is_corrected_and_rolled_back_by_keyboard_alone(site, visit):
    site.add("first.txt", "So that there is a release to go back to.")
    site.add("keys.txt", SPOILT)
    page = visit(site.url, site.token("chief", "admin"), "/#/review", color_scheme="dark")

    def press(role, name):
        tab_to(page, page.get_by_role(role, name=name).last)
        page.keyboard.press("Enter")

    press("link", "keys.txt")
    press("button", SPOILT)
    expect(page.get_by_label("Right text")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("The limit is 16 bar.")
    page.keyboard.press("Tab")
    page.keyboard.type("read from the paper\n")
    expect(page.get_by_text("This document is published")).to_be_visible()

    press("link", "Releases")
    press("button", "Roll back to")
    expect(page.get_by_role("region", name="Returns to the review queue")).to_contain_text("keys.txt")
    assert violations(page) == []
    assert "keys.txt" in readable(site.base)
    press("button", "Roll back to")
    expect(page.get_by_role("link", name="Review 1 Held")).to_be_visible()
    assert "keys.txt" not in readable(site.base)
    site.base.discard("keys.txt")


def test_a_rollback_asks_again_if_somebody_has_published_meanwhile(site, visit):
    site.add("early.md")
    site.add("shown.md")
    page = visit(site.url, site.token("chief", "admin"), "/#/releases")
    page.get_by_role("button", name="Roll back to").click()
    expect(page.get_by_role("region", name="Takes out")).to_contain_text("shown.md")
    site.base.correct("early.md", "t1", "11", row=2, column=2, reason="a test", by="bo")
    page.get_by_role("dialog").get_by_role("button", name="Roll back to").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing was changed")
    expect(page.get_by_role("region", name="Undoes corrections")).to_contain_text("11 → 10 · Corrected by bo")
    assert "11" in readable(site.base)["early.md"]
