"""What was chosen stays on the board, and is of its own sheet: in Chromium, against the real daemon."""

import re

from playwright.sync_api import expect

from edge.contract.messages import GameMessage
from edge.contract.result import Result
from edge.puzzle.layout import with_digits
from tests.dashboard.looks import blanks, button, cell, expect_grid, expect_saved, right, tap_in, upload, wrong
from tests.support.browser import LAPTOP, PHONE
from tests.support.dashboard import PUZZLE, made_up_result
from tests.support.puzzles import generated, known_grid, known_result

BLANKS = blanks(PUZZLE)
OTHER = generated("classic", 2)


def test_copies_of_one_puzzle_each_show_their_own_sheet(open_page, dashboard, start_daemon, photo_of):
    start_daemon()
    careful = right(PUZZLE, BLANKS[:10])
    careless = wrong(PUZZLE, BLANKS[10:12]) + right(PUZZLE, BLANKS[12:20])
    page = open_page(dashboard.url)
    upload(page, photo_of(PUZZLE, "careful.jpg", careful), photo_of(PUZZLE, "careless.jpg", careless))
    lines = page.locator("#uploads button")
    expect(lines.last).to_contain_text("mistakes")
    for line, written, headline in [
        (None, careful, "No mistakes so far"),
        (lines.last, careless, "2 mistakes"),
        (lines.first, careful, "No mistakes so far"),
    ]:
        if line:
            line.click()
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, written))
        expect(page.locator("#clock")).to_be_visible()
        expect(page.locator("#headline")).to_have_text(headline)

    other_browser = open_page(dashboard.url)
    upload(other_browser, photo_of(PUZZLE, "blank.jpg"))
    expect(other_browser.locator("#headline")).to_have_text("Ready to play")
    expect_grid(other_browser, PUZZLE, PUZZLE.givens)
    expect(page.locator("#offer")).to_have_text("New scan")
    expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, careful))

    page.reload()  # The photo is no longer the latest, and is still no thumbnail.
    page.wait_for_function("() => document.getElementById('snapshot').naturalWidth > 600")


def test_an_earlier_photo_shows_as_it_was_and_leads_to_the_game(open_page, dashboard, start_daemon, photo_of):
    start_daemon()
    early, late = right(PUZZLE, BLANKS[:10]), right(PUZZLE, BLANKS[:13])
    page = open_page(dashboard.url)
    upload(page, photo_of(PUZZLE, "early.jpg", early), photo_of(PUZZLE, "late.jpg", late))
    for _ in ("as the later one arrives", "when it is opened afresh"):
        expect(button(page, "Open its game")).to_be_visible()
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, early))
        page.reload()
    button(page, "Open its game").click()
    expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, late))


def test_a_batch_waits_out_a_broker_restart_and_leaves_the_opened_page_alone(
    open_page, dashboard, start_daemon, broker, photo_of
):
    start_daemon()
    puzzles = [generated("classic", seed) for seed in range(1, 7)]
    page = open_page(dashboard.url)
    held_back = []
    page.route("**/scan?*", lambda route: held_back.append(route))
    upload(page, *(photo_of(puzzle, f"{number}.jpg") for number, puzzle in enumerate(puzzles)))
    lines = page.locator("#uploads button")
    for number in (0, 1, 2):
        expect(lines.nth(number)).to_contain_text("Reading")
        while len(held_back) <= number:
            page.wait_for_timeout(50)
        if number < 2:
            held_back[number].continue_()
    lines.nth(1).click()
    page.unroute_all()
    broker.restart()
    expect(lines).to_have_text([re.compile("Solved")] * len(puzzles))
    expect_grid(page, puzzles[1], puzzles[1].givens)


def test_back_retraces_the_puzzles_that_were_opened(open_page, dashboard, start_daemon, broker, photo_of):
    daemon = start_daemon(*(known_result(known_grid(puzzle)) for puzzle in (PUZZLE, OTHER)))
    page = open_page(dashboard.url + "#view=scans", **PHONE)
    page.locator(".past").last.tap()
    [move] = right(PUZZLE, BLANKS[:1])
    tap_in(page, *move)
    expect_saved(page)
    button(page, "Games").tap()
    button(page, "Scans").tap()
    page.locator(".past").first.tap()
    expect_grid(page, OTHER, OTHER.givens)
    third = generated("jigsaw")
    broker.publish_file(daemon.topic("cmd/scan"), photo_of(third))
    page.get_by_role("button", name="New scan").tap()
    expect_grid(page, third, third.givens)
    page.go_back()
    expect_grid(page, OTHER, OTHER.givens)
    for _ in range(3):
        page.go_back()
    expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, [move]))


def test_controls_stay_put_while_scans_and_messages_come(open_page, dashboard, device):
    def places():
        return [page.locator(control).bounding_box() for control in ("#offer-slot", "#keypad", "#undo", "#share")]

    for screen in (PHONE, LAPTOP):
        device.show(made_up_result("first", solution=None))
        page = open_page(dashboard.url, **screen)
        cell(page, BLANKS[0]).click()
        before = places()
        device.show(made_up_result("first", solution=None, unchecked_marks=["arrows"] * 20))
        expect(page.locator("#panel")).to_contain_text("arrows")
        device.show(made_up_result("second", OTHER))
        expect(page.locator("#offer")).to_have_text("New scan")
        assert places() == before


def test_a_game_at_the_desk_stays_on_show_through_a_poor_photo_and_an_empty_one(open_page, dashboard, device):
    def play(moves, scan):
        grid = known_grid(PUZZLE, entries=with_digits(PUZZLE.rules.layout.blank, moves), solution=None)
        counts = {"left": 1, "elapsed_s": 65, "hints_used": 0, "revision": len(moves)}
        device.say("game", GameMessage(id="desk", grid=grid, finished=False, result=scan, **counts))
        expect_grid(page, PUZZLE, with_digits(PUZZLE.givens, moves))

    moves = right(PUZZLE, BLANKS[:4])
    device.show(made_up_result("first", solution=None))
    page = open_page(dashboard.url)
    expect_grid(page, PUZZLE, PUZZLE.givens)
    play(moves[:1], "first")
    device.show(made_up_result("under a hand", status="unreadable", solution=None))
    play(moves[:2], "under a hand")
    expect(page.locator("#headline")).to_have_text("No mistakes so far")
    expect(page.locator("#clock")).to_have_text("1:05")
    device.show(Result(status="no_grid", id="under an arm"))
    expect(page.locator("#headline")).to_have_text("No grid in view")
    play(moves[:3], "under a hand")
    cell(page, moves[3][0]).click()
    page.keyboard.press(str(moves[3][1]))
    assert device.next_command("move")[0].json["game"] == "desk"
