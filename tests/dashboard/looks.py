"""Ways to look at the page."""

from playwright.sync_api import expect


def cell(page, index):
    return page.get_by_role("gridcell").nth(index)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_grid(page, digits):
    expect(page.get_by_role("gridcell")).to_have_text([digit.strip("0") for digit in digits])


def expect_picture(image):
    """Shown, and a picture that the browser can decode."""
    expect(image).to_be_visible()
    expect(image).not_to_have_js_property("naturalWidth", 0)
