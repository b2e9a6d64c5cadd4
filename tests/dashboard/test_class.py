"""Printing a booklet and marking the pile, in Chromium."""

import csv
import re

import pypdfium2
from playwright.sync_api import expect

from edge.contract.classroom import MarkedPage, MarkedPuzzle
from tests.dashboard.looks import (
    add_sheets,
    blanks,
    button,
    downloaded,
    drop,
    expect_in_view,
    expect_picture,
    right,
    wrong,
)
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


def say_marked(device, request, page=1, pages=1):
    rows = [MarkedPuzzle(number=page, status="solved", finished=True)]
    device.say("marked", MarkedPage(request=request, page=page, pages=pages, rows=rows), retain=False)


def test_a_dropped_folder_stands_for_its_files(open_page, dashboard, device, tmp_path):
    names = ["2.jpg", "10.jpg", "late/1.jpg"]
    for folder in ("pile/late", "empty"):
        (tmp_path / folder).mkdir(parents=True)
    for name in (*names, ".DS_Store"):
        (tmp_path / "pile" / name).write_bytes(jpeg(name))
    page = open_page(dashboard.url + "#view=class")
    expect(button(page, "Add sheets")).to_be_enabled()
    drop(page, tmp_path / "pile", tmp_path / "empty")
    for name in names:
        sheet, request = device.next_command("mark")
        assert sheet.payload == jpeg(name)
        say_marked(device, request)
    expect(page.locator("#pile-summary")).to_have_text("3 marked · 3 all correct · 1 not checked")
    expect(page.locator("#pile-rows tr").last).to_contain_text("an empty folder")


def test_a_long_pdf_waits_its_turn_outlasts_a_restart_and_has_a_row_for_every_page(
    open_page, dashboard, device, broker
):
    page = open_page(dashboard.url + "#view=class")
    page.clock.install()
    page.reload()
    add_sheets(page, ("feeder.pdf", b"%PDF"))
    _, request = device.next_command("mark")
    for turn in range(1, 5):  # It waits behind somebody else's file for longer than an answer may take.
        say_marked(device, "another", turn, 4)
        device.refuse(None, f"Turn {turn}")
        expect(page.locator("#toast")).to_have_text(f"Turn {turn}")
        page.clock.fast_forward(15_000)
    say_marked(device, request, 1, 4)
    rows = page.locator("#pile-rows tr")
    expect(rows).to_have_count(1)
    assert len(device.recorder.messages("+/+/cmd/mark/+")) == 1

    sent_before = device.recorder.mark()
    broker.restart()  # Page 2 is lost, and the device marks on.
    device.say("availability", "online")
    device.wait_for("cmd/mark/+", since=sent_before)
    say_marked(device, request, 3, 4)
    expect(rows).to_have_count(2)
    device.refuse(request, "It is damaged")
    expect(rows.locator("td:first-of-type")).to_have_text(["1", "-", "3", "-"])
    assert [(row["page"], row["status"]) for row in table_of(page)][1::2] == [("2", "error"), ("4", "error")]
