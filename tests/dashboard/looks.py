"""Ways to look at the page, and to touch it."""

import mimetypes
import re

from playwright.sync_api import expect

from edge.contract.grid import Cell


def cell(page, index):
    return page.locator(f'[role="gridcell"][data-index="{index}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def key(page, symbol):
    return page.locator(f'#keypad [value="{symbol}"]')


def blanks(puzzle):
    return [index for index in puzzle.rules.layout.cells if not puzzle.givens[index]]


def places(puzzle, *indexes):
    return [Cell.at(index, puzzle.rules.layout.columns) for index in indexes]


def tap_in(page, index, symbol):
    cell(page, index).tap()
    key(page, symbol).tap()


def expect_grid(page, puzzle, digits):
    layout = puzzle.rules.layout
    symbols = [layout.symbol(digits[index]).strip(".") for index in layout.cells]
    expect(page.locator("#grid .symbol")).to_have_text(symbols)


def expect_words(page, index, pattern):
    """What a screen reader says of the cell matches the pattern."""
    expect(cell(page, index)).to_have_attribute("aria-label", re.compile(pattern))


def expect_saved(page):
    """The device has confirmed every move and correction."""
    expect(page.locator("#grid")).to_have_attribute("aria-busy", "false")


def expect_picture(image):
    """Shown, and a picture that the browser can decode."""
    expect(image).to_be_visible()
    expect(image).not_to_have_js_property("naturalWidth", 0)


def expect_in_view(page, *selectors):
    """Whole and at once, on a page that does not scroll sideways."""
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def upload(page, *files):
    """Each is a path, or a name with its bytes."""
    expect(button(page, "Upload")).to_be_enabled()
    page.set_input_files("#upload-file", [_as_file(file) for file in files])


def add_sheets(page, *files):
    expect(button(page, "Add sheets")).to_be_enabled()
    page.set_input_files("#sheets-file", [_as_file(file) for file in files])


def drop(page, *paths):
    """As from a file manager, which Playwright has no call for."""
    session = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 300, "data": dragged})


def _as_file(file):
    name, content = file if isinstance(file, tuple) else (file.name, file.read_bytes())
    return {"name": name, "mimeType": mimetypes.guess_type(name)[0] or "", "buffer": content}


def right(puzzle, indexes):
    """Moves, each a cell and a digit."""
    return [(index, puzzle.solution[index]) for index in indexes]


def wrong(puzzle, indexes):
    return [(index, digit % len(puzzle.rules.layout.symbols) + 1) for index, digit in right(puzzle, indexes)]


def downloaded(page, name):
    """The file that the button of this name saves."""
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()
