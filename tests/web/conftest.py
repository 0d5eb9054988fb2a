import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browsing import PATIENCE

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens `url` + `path` with cookies of its own, signed in if there is a token.

    The test fails if the page throws, breaks its content security policy, or asks another host for anything.
    """
    contexts, faults = [], []

    def opened(url, token=None, path="/", **options):
        contexts.append(context := browser.new_context(base_url=url, **options))
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url))
        if token:
            context.request.post(f"{url}/signin", form={"token": token}, max_redirects=0)
        page.goto(url + path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
