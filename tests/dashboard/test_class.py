"""Printing a booklet and marking the pile, in Chromium."""

import csv
import re

import pypdfium2
from playwright.sync_api import expect

from edge.contract.classroom import MarkedPage, MarkedPuzzle
from tests.dashboard.looks import add_sheets, blanks, button, downloaded, expect_in_view, expect_picture, right, wrong
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, jpeg

BLANKS = blanks(PUZZLE)
PILE_SIZE = 100


def table_of(page):
    with downloaded(page, "Table (CSV)").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_booklet_is_printed_and_its_sheets_come_back_marked(open_page, dashboard, start_daemon, photo_of):
    start_daemon()
    page = open_page(dashboard.url + "#view=class", **PHONE)
    form = page.locator("#booklet-form")
    form.get_by_label("Puzzles").fill("2")
    form.get_by_label("Difficulty").select_option("Gentle")
    form.get_by_label("Answers at the back").check()
    booklet = downloaded(page, "Make the PDF").read_bytes()
    assert len(pypdfium2.PdfDocument(booklet)) == 3

    formula = "=1+1 <img id=planted>.jpg"
    filled = photo_of(PUZZLE, formula, wrong(PUZZLE, BLANKS[:2]) + right(PUZZLE, BLANKS[2:-3]))
    add_sheets(page, ("booklet.pdf", booklet), filled, ("notes.jpg", b"\x00\x01 no picture"))
    rows = page.locator("#pile-rows tr")
    expect(rows).to_have_count(4)
    expect(page.locator("#pile-summary")).to_contain_text(re.compile(r"3 marked.*1 not checked · 1\sanswer page"))
    page.reload()
    expect(rows.locator("td:first-of-type")).to_have_text(["1", "2", "-", "-"])
    expect_picture(rows.first.locator("img"))
    expect(rows.nth(2).locator("td")).to_have_text(["-", "2", "3", "0"])
    expect(rows.nth(2)).to_contain_text(formula)
    expect(rows.last).to_contain_text("Not checked")
    expect_in_view(page)

    table = table_of(page)
    assert [row["wrong"] for row in table] == ["0", "0", "2", ""]
    assert table[2]["file"] == f"./{formula}"
    sheets = pypdfium2.PdfDocument(downloaded(page, "Marked sheets (PDF)").read_bytes())
    assert len(sheets) == 3
    assert sheets[2].render().to_numpy().std() > 10
    rows.nth(2).get_by_role("button").tap()
    expect_picture(page.locator("#large"))
    button(page, "Close").tap()
    page.on("dialog", lambda question: question.accept())
    button(page, "Clear").tap()
    expect(rows).to_have_count(0)


def test_a_hundred_sheets_all_get_their_row_although_the_broker_restarts(open_page, dashboard, device, broker):
    page = open_page(dashboard.url + "#view=class")
    add_sheets(page, *((f"{number}.jpg", jpeg(str(number))) for number in range(PILE_SIZE)))
    restarts_at = {30, 60}
    number = None
    while number != PILE_SIZE - 1:
        sheet, request = device.next_command("mark")
        number = next(each for each in range(PILE_SIZE) if sheet.payload == jpeg(str(each)))
        if number in restarts_at:  # Its answer is lost.
            restarts_at.remove(number)
            broker.restart()
            device.say("availability", "online")
        else:
            rows = [MarkedPuzzle(number=number, status="solved", finished=True)]
            device.say("marked", MarkedPage(request=request, rows=rows), retain=False)
    expect(page.locator("#pile-summary")).to_have_text("100 marked · 100 all correct")
    assert [(row["file"], row["number"]) for row in table_of(page)] == [(f"{n}.jpg", str(n)) for n in range(PILE_SIZE)]
