"""axe-core on every view, and the keyboard's focus at phone width."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from edge.contract.messages import HistoryItem, HistoryMessage
from edge.puzzle.layout import with_digits
from tests.dashboard.looks import add_sheets, blanks, button, cell, expect_grid, key, places, right, wrong
from tests.support.browser import LAPTOP, PHONE
from tests.support.dashboard import PUZZLE, Dashboard, jpeg, made_up_result
from tests.support.puzzles import generated, known_grid, known_result

SMALL = generated(size=4)  # The time that axe-core takes goes by the number of cells.
BLANKS = blanks(SMALL)
# The focused element's name, if it is hidden or covered at its middle.
OBSCURED = """() => {
    const focused = document.activeElement;
    const box = focused.getBoundingClientRect();
    const atMiddle = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return focused.contains(atMiddle) ? null : focused.outerHTML.slice(0, 80);
}"""


def expect_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize("screen", [PHONE | {"color_scheme": "dark"}, LAPTOP], ids=["dark phone", "light laptop"])
def test_axe_finds_nothing_in_any_view(open_page, broker, start_daemon, tmp_path, screen):
    def visit(*names):
        for name in names:
            button(page, name).click()
        expect_accessible(page)

    entries = with_digits(SMALL.rules.layout.blank, wrong(SMALL, BLANKS[:1]) + right(SMALL, BLANKS[2:]))
    start_daemon(known_result(known_grid(SMALL, entries=entries, doubtful=places(SMALL, BLANKS[1]))))
    with Dashboard(broker, tmp_path, password="open") as dashboard:
        page = open_page(dashboard.url, **screen)
        expect_accessible(page)
        page.locator("#password").fill("open")
        page.keyboard.press("Enter")
        cell(page, BLANKS[2]).click()
        visit("Take away")
        page.locator("#switcher").click()
        expect_accessible(page)
        visit("Correct", "Rules")
        visit("Close", "Done", "New")
        page.keyboard.press("Escape")
        for index, digit in right(SMALL, BLANKS[:2]):
            cell(page, index).click()
            key(page, digit).click()
        expect(page.locator("#panel")).to_contain_text("Well done")
        button(page, "Games").click()
        for shelf, shown in (("Record", ".chart"), ("Scans", ".past"), ("Played", ".game")):
            button(page, shelf).click()
            expect(page.locator(shown).first).to_be_visible()
            expect_accessible(page)
        visit("Replay")
        button(page, "Class").click()
        add_sheets(page, ("desk.jpg", jpeg("")))
        expect(page.locator("#pile-rows tr")).to_have_count(1)
        for view in ("Class", "Aim", "Health"):
            visit(view)


def test_the_focus_is_never_covered_or_lost_on_a_phone(open_page, dashboard, device):
    device.report(camera="down")
    device.show(made_up_result(seq=2))
    page = open_page(dashboard.url, viewport=PHONE["viewport"])
    expect_grid(page, PUZZLE, PUZZLE.solution)
    page.locator("#switcher").press("Enter")
    for direction, end in (("Tab", "auto"), ("Shift+Tab", "switcher")):
        while page.evaluate("document.activeElement.id") != end:
            page.keyboard.press(direction)
            assert page.evaluate(OBSCURED) is None

    button(page, "Games").press("Enter")
    button(page, "Scans").press("Enter")
    item = HistoryItem(status="solved", id="old", seq=1, grids=[known_grid(SMALL)], thumbnail=jpeg(""))
    message = HistoryMessage(request=device.next_command("history")[1], results=[item], more=False)
    device.say("history", message, retain=False)
    page.locator(".past").press("Enter")
    expect(cell(page, 0)).to_be_focused()
    page.locator("#offer").press("Enter")  # The button goes, and so do the cells.
    expect_grid(page, PUZZLE, PUZZLE.solution)
    expect(cell(page, 0)).to_be_focused()
    button(page, "Capture").focus()
    device.say("availability", "offline")
    expect(button(page, "Capture")).to_be_disabled()
    expect(button(page, "Capture")).to_be_focused()
