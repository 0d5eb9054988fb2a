"""What a reader does and sees on more than one screen."""

import pytest
from playwright.sync_api import expect


def marked_box(page, number):
    """The cited place as it is drawn, in fractions of that page."""
    sheet = page.get_by_role("group", name=f"Page {number}", exact=True)
    expect(sheet.locator("canvas")).to_be_attached()
    expect(sheet.locator(".box.place").first).to_be_in_viewport()
    measure = """(sheet) => {
        const [page, box] = [sheet, sheet.querySelector(".box.place")].map((one) => one.getBoundingClientRect());
        const [across, down] = [(x) => (x - page.left) / page.width, (y) => (y - page.top) / page.height];
        return [across(box.left), down(box.top), across(box.right), down(box.bottom)];
    }"""
    return pytest.approx(tuple(sheet.evaluate(measure)), abs=0.003)


def words_under_the_mark(page):
    """As PDF.js has them, so that this does not rest on ibid's own boxes."""
    expect(page.locator(".sheet:has(.box.place) .text-layer span").first).to_be_attached()
    return page.locator(".sheet:has(.box.place)").first.evaluate("""(sheet) => {
        const box = sheet.querySelector(".box.place").getBoundingClientRect();
        return [...sheet.querySelectorAll(".text-layer span")].filter((span) => {
            const { left, right, top, bottom } = span.getBoundingClientRect();
            const [x, y] = [(left + right) / 2, (top + bottom) / 2];
            return box.left < x && x < box.right && box.top < y && y < box.bottom;
        }).map((span) => span.textContent).join(" ").trim();
    }""")


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("(element) => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("Tab does not lead there")


def downloaded(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_bytes()


def cited(page):
    return page.get_by_role("group", name="What is marked")
