"""axe-core on every view, and the keyboard's focus at phone width."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from edge.contract.messages import HistoryItem, HistoryMessage
from edge.puzzle.layout import with_digits
from tests.dashboard.looks import blanks, button, cell, expect_grid, places
from tests.support.browser import LAPTOP, PHONE
from tests.support.dashboard import PUZZLE, Dashboard, jpeg, made_up_result
from tests.support.puzzles import generated, known_grid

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


def answer_history(device, puzzle):
    item = HistoryItem(status="solved", id="old", seq=1, grids=[known_grid(puzzle)], thumbnail=jpeg(""))
    message = HistoryMessage(request=device.next_command("history")[1], results=[item], more=False)
    device.say("history", message, retain=False)


@pytest.mark.parametrize("screen", [PHONE | {"color_scheme": "dark"}, LAPTOP], ids=["dark phone", "light laptop"])
def test_axe_finds_nothing_in_any_view(open_page, broker, device, tmp_path, screen):
    entries = with_digits(SMALL.rules.layout.blank, [(BLANKS[0], SMALL.solution[BLANKS[0]] % 4 + 1)])
    device.report(camera="down", storage="memory")
    device.show(made_up_result(generated=SMALL, entries=entries, doubtful=places(SMALL, BLANKS[1])))
    with Dashboard(broker, tmp_path, password="open") as dashboard:
        page = open_page(dashboard.url, **screen)
        expect_accessible(page)
        page.locator("#password").fill("open")
        page.keyboard.press("Enter")
        cell(page, BLANKS[2]).click()
        button(page, "Take away").click()
        expect_accessible(page)
        button(page, "Correct").click()
        page.locator("#switcher").click()
        expect_accessible(page)
        page.keyboard.press("Escape")
        for view in ("Aim", "Health", "History"):
            button(page, view).click()
            if view == "History":
                answer_history(device, SMALL)
                expect(page.locator(".past")).to_have_count(1)
            expect_accessible(page)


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

    button(page, "History").press("Enter")
    answer_history(device, SMALL)
    page.locator(".past").press("Enter")
    expect(cell(page, 0)).to_be_focused()
    page.locator("#offer").press("Enter")  # The button goes, and so do the cells.
    expect_grid(page, PUZZLE, PUZZLE.solution)
    expect(cell(page, 0)).to_be_focused()
    button(page, "Capture").focus()
    device.say("availability", "offline")
    expect(button(page, "Capture")).to_be_disabled()
    expect(button(page, "Capture")).to_be_focused()
