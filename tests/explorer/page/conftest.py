import contextlib
import os
import shutil

import pytest
from exploring import exploring
from playwright.sync_api import sync_playwright

NAMES = (os.environ.get("SPRAGUE_BROWSER", "chromium"), "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, NAMES)), None)):
        pytest.skip("no Chromium is on PATH or in SPRAGUE_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def catalogue():
    with exploring() as server:
        yield server.address


@pytest.fixture
def page(browser):
    context, faults = (
        browser.new_context(viewport={"width": 1300, "height": 900}, has_touch=True),
        [],
    )
    opened = context.new_page()
    opened.on("pageerror", faults.append)
    opened.on("dialog", faults.append)
    yield opened
    opened.goto("about:blank")  # The server then stops its work for this page.
    context.close()
    assert faults == []


@pytest.fixture
def open_rule(page, tmp_path):
    """Opens the page on a rule file with this text, and returns the file."""
    with contextlib.ExitStack() as stack:

        def opened(source, *arguments):
            (path := tmp_path / "rule.py").write_text(source)
            page.goto(stack.enter_context(exploring(path, *arguments)).address)
            return path

        yield opened
