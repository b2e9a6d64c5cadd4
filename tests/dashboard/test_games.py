"""Games, scans, the record and new puzzles, in Chromium."""

import csv
import re
from datetime import datetime

from playwright.sync_api import expect

from edge.contract.games import LevelRecord, RecordMessage
from edge.contract.messages import HistoryItem, HistoryMessage
from edge.contract.result import Result
from edge.puzzle.layout import with_digits
from edge.puzzle.links import exports
from tests.dashboard.looks import blanks, button, downloaded, expect_grid, expect_in_view, expect_saved, right, tap_in
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, jpeg
from tests.support.puzzles import generated, known_grid, known_result

SMALL = generated(size=4)


def test_a_game_is_one_card_to_resume_replay_start_again_and_export(open_page, dashboard, start_daemon):
    start_daemon(Result(status="no_grid"), known_result(known_grid(SMALL)))
    page = open_page(dashboard.url, **PHONE)
    moves = right(SMALL, blanks(SMALL))
    for move in moves[:-1]:
        tap_in(page, *move)
    expect_saved(page)
    button(page, "Games").tap()
    cards = page.locator(".game")
    expect(cards).to_contain_text(["1 left"])
    button(page, "Resume").tap()
    tap_in(page, *moves[-1])
    expect(page.locator("#headline")).to_have_text("Finished, and all correct")

    button(page, "Games").tap()
    button(page, "Replay").tap()
    for made in range(3):
        expect_grid(page, SMALL, with_digits(SMALL.givens, moves[:made]))
        button(page, "Next").tap()
    expect_in_view(page, "#grid", "#replay")
    page.get_by_role("slider").press("End")
    expect_grid(page, SMALL, SMALL.solution)

    button(page, "Games").tap()
    button(page, "Start again").tap()
    expect_grid(page, SMALL, SMALL.givens)
    page.reload()
    expect(page.locator("#clock")).to_be_visible()
    expect_grid(page, SMALL, SMALL.givens)
    button(page, "Games").tap()
    expect(cards).to_contain_text([f"{len(moves)} left", "Finished"])
    with downloaded(page, "CSV").open(encoding="utf-8-sig") as file:
        assert [row["finished"] for row in csv.DictReader(file)] == ["false", "true"]
    page.locator("#games summary").tap()
    filters = page.locator("#games-filters")
    filters.get_by_label("Show").select_option("Finished")
    expect(cards).to_contain_text(["Finished"])
    expect(cards).to_have_count(1)
    filters.get_by_label("Size").select_option("6")
    expect(page.locator("#games-note")).to_have_text("Nothing matches these filters.")

    button(page, "Record").tap()
    expect(page.locator("#totals dd")).to_have_text(["1", "1", "1 day", "1 day"])
    button(page, "Scans").tap()
    page.locator("#scans summary").tap()
    page.locator("#scans-filters").get_by_label("Show").select_option("Never a game")
    expect(page.locator(".past b")).to_have_text(["No grid in view"])


def test_a_list_owns_up_to_a_failure_pages_by_keyboard_and_asks_for_local_days(open_page, dashboard, device):
    def answer(seqs, more):
        asked, request = device.next_command("history")
        items = [HistoryItem(status="no_grid", id=f"r{seq}", seq=seq, thumbnail=jpeg("")) for seq in seqs]
        device.say("history", HistoryMessage(request=request, results=items, more=more), retain=False)
        return asked.json

    page = open_page(dashboard.url + "#view=scans", timezone_id="Pacific/Auckland")
    device.refuse(device.next_command("history")[1], "The card is slow")
    expect(page.locator("#scans-note")).to_have_text("Could not fetch the list. The card is slow")
    button(page, "Refresh").click()
    answer(range(45, 25, -1), more=True)
    expect(page.locator(".past")).to_have_count(20)
    button(page, "Show older").press("Enter")
    assert answer(range(25, 5, -1), more=False)["before"] == 26
    expect(page.locator(".past").nth(20)).to_be_focused()

    for name in ("From", "To"):
        page.locator("#scans-filters").get_by_label(name, exact=True).fill("2026-12-20")
        asked = answer([7], more=False)
        expect(page.locator(".past")).to_have_count(1)
    bounds = [datetime.fromisoformat(asked[key]) for key in ("since", "until")]
    assert bounds == [datetime.fromisoformat(f"2026-12-{day}T00:00+13:00") for day in (20, 21)]


def test_the_record_has_a_bar_for_each_level_and_technique(open_page, dashboard, device):
    levels = [
        LevelRecord(kind="classic", size=9, difficulty=level, timed=2, total_s=total_s, best_s=100)
        for level, total_s in (("easy", 600), ("hard", 2400))
    ]
    device.say("record", RecordMessage(finished=4, levels=levels, techniques={"naked_pair": 1, "xy_chain": 3}))
    page = open_page(dashboard.url + "#view=record", **PHONE)
    expect(page.locator(".bars span")).to_have_text(["Classic · Easy", "Classic · Hard", "XY-chain", "Naked pair"])
    expect(page.locator(".bars b")).to_have_text(["5:00", "20:00", "3 hints", "1 hint"])
    easy, hard, *_ = (bar.bounding_box()["width"] for bar in page.locator(".bars i").all())
    assert round(hard / easy, 1) == 4


def test_a_new_puzzle_hides_its_answer_and_text_or_a_link_can_be_pasted(open_page, dashboard, start_daemon):
    start_daemon(reveal="solution")
    page = open_page(dashboard.url, **PHONE)
    button(page, "New").tap()
    form = page.locator("#new-form")
    form.get_by_label("Size").select_option("6")
    form.get_by_label("Difficulty").select_option("Gentle")
    button(page, "Start").tap()
    expect(page.locator("#summary")).to_contain_text(re.compile(r"Classic 6\s.\s6 · Gentle"))
    expect(page.locator("#headline")).to_have_text("Ready to play")
    expect(page.locator("#grid .solution")).to_have_count(0)

    button(page, "Check").tap()
    jigsaw = generated("jigsaw")
    button(page, "New").tap()
    page.locator("#pasted").fill(exports(known_grid(jigsaw))["sudokupad"])
    button(page, "Open").tap()
    expect_grid(page, jigsaw, jigsaw.givens)

    paste = """text => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }"""
    page.evaluate(paste, "".join(map(str, PUZZLE.givens)))
    expect_grid(page, PUZZLE, PUZZLE.givens)
    page.evaluate(paste, "<img id=planted> is no puzzle")
    expect(page.locator("#uploads .poor")).to_be_visible()
    expect(page.locator("#planted")).to_have_count(0)
    expect_grid(page, PUZZLE, PUZZLE.givens)


def test_a_new_variant_is_played_by_keyboard_at_once_and_listed_by_its_marks(
    open_page, dashboard, start_daemon, broker, photo_of
):
    daemon = start_daemon()
    page = open_page(dashboard.url)
    expect(button(page, "New")).to_be_enabled()
    button(page, "New").press("Enter")
    page.locator("#new-form").get_by_label("Kind").select_option("thermometer")
    button(page, "Start").press("Enter")
    expect(page.get_by_role("gridcell").first).to_be_focused()
    page.get_by_role("gridcell", name="blank").first.click()
    page.keyboard.press("1")
    broker.publish_file(daemon.topic("cmd/scan"), photo_of(PUZZLE))  # The first that this device has ever made.
    expect(page.locator("#offer")).to_have_text("New scan")
    button(page, "Games").click()
    expect(page.get_by_role("group", name="Thermometer · Easy")).to_be_visible()
