"""Addresses, links and signing in."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import violations
from tests.web.reading.steps import words_under_the_mark


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def test_a_view_survives_a_wrong_token_signing_in_a_reload_and_back(site, read):
    page = read(address := "/#/search?q=net+sales&year=2023", token=None)
    assert violations(page) == []
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That token is not valid.")
    sign_in(page, site.token)
    expect(page.locator(".hit").first).to_contain_text("mills-2023.pdf")
    assert page.url == site.url + address
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]

    page.get_by_label("Year").select_option("2024")
    expect(page.locator(".hit").first).to_contain_text("2024.pdf")
    page.reload()
    expect(page.locator("select.set")).to_have_value("2024")
    page.go_back()
    expect(page.locator(".hit").first).to_contain_text("mills-2023.pdf")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_a_copied_link_keeps_its_marked_row_for_somebody_who_has_yet_to_sign_in(site, read):
    page = read("/#/search?q=Example Pumps acquisitions net of cash", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Link to this hit").first.click()
    expect(page.get_by_text("The link is copied.")).to_be_visible()

    other = read(page.evaluate("navigator.clipboard.readText()"), token=None)
    sign_in(other, site.token)
    marked = words_under_the_mark(other)
    assert "(315)" in marked
    assert "Depreciation" not in marked


def test_a_link_to_a_superseded_version_says_so_and_offers_the_present_one(site, read):
    page = read(f"/at/{site.superseded}")
    expect(page.get_by_text("This is version 1")).to_be_visible()
    expect(page.locator(".flow")).to_contain_text("20 days")
    page.get_by_role("link", name="Open the present version").click()
    expect(page.locator(".flow")).to_contain_text("25 days")
    expect(page.get_by_text("This is version 1")).to_be_hidden()


def test_a_forbidden_link_gets_the_same_page_as_a_dead_one(site, read):
    def shown(address):
        page = read(address)
        expect(page.get_by_text("leads nowhere")).to_be_visible()
        return page.locator("main").inner_text()

    hit = site.base.search("Falcon merger").hits[0]
    assert shown(hit.url) == shown("/at/d0000000000-1-abcdef")
    assert shown(f"/v1/documents/{hit.document.id}/file") == shown("/nothing")


@pytest.mark.parametrize(("locale", "said"), [("en-US", "does not answer"), ("zh-CN", "服务器没有响应")])
def test_a_failed_search_keeps_its_box_and_can_be_tried_again(read, locale, said):
    page = read(locale=locale)
    page.route("**/v1/search", lambda route: route.abort(), times=1)
    page.get_by_role("searchbox").fill("days of leave")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(said)
    expect(page.get_by_role("searchbox")).to_have_value("days of leave")
    page.get_by_role("alert").get_by_role("button").click()
    expect(page.locator(".hit").first).to_contain_text("25 days")


def test_an_error_is_in_the_chosen_language_and_names_no_command(read):
    page = read("/#/search?q=leave&release=r99")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("alert")).not_to_contain_text("ibid release")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("[一-鿿]"))
