"""Steps that a person takes on the explorer's page."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    press(page, "Enter")


def click(page, *places):
    for name in places:
        page.locator("#boards").get_by_role("button", name=name, exact=True).click()
